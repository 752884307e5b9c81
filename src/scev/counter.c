/* The phis of a loop's header that follow a recurrence. */
#include "scev/node.h"
#include "scev/translate.h"

enum { MOST_ENDED_LOOPS = 2 };

/* A local expression with each phi of the loop replaced by its recurrence. NO_EXPR if anything else
 * in it varies, or a phi depends on itself: then all on that cycle fail, whichever is first. */
static ExprId resolve(Translation *translation, ExprId local, LoopId loop)
{
    Exprs *exprs = translation->exprs;
    if (!id_exists(local) || expr_is_invariant(exprs, local, loop))
        return local;
    const Expr *node = expr_at(exprs, local);
    if (node->kind == EXPR_VALUE) {
        const Value *value = value_at(translation->function, node->value);
        if (value->op != OP_PHI ||
            !id_equal(value->block, loop_at(translation->loops, loop)->header) ||
            (translation->marks[node->value.index] & MARK_OPEN))
            return NO_EXPR;
        ExprId final = translate_value(translation, node->value);
        return id_equal(final, local) ? NO_EXPR : final;
    }
    ExprId operands[EXPR_MAX_OPERANDS];
    if (node->operand_count > EXPR_MAX_OPERANDS)
        return NO_EXPR;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[i] = resolve(translation, node->operands[i], loop);
        if (!id_exists(operands[i]))
            return NO_EXPR;
    }
    return expr_rebuild(exprs, node, operands);
}

static bool is_backedge(const Translation *translation, const Value *phi, uint32_t index)
{
    return loop_contains(translation->loops, loop_of(translation->loops, phi->block),
                         phi_source(translation->function, phi, index));
}

/* The one expression that the phi takes on all backedges, or on all the other edges. */
static ExprId common_incoming(Translation *translation, const Value *phi, bool on_backedges)
{
    const Function *function = translation->function;
    const Flow *flow = translation->exprs->flow;
    ExprId common = NO_EXPR;
    bool agree = true;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId source = phi_source(function, phi, i);
        if (is_backedge(translation, phi, i) != on_backedges ||
            !cfg_is_reachable(&flow->cfg, source))
            continue;
        if (!on_backedges && cfg_edge_retreats(&flow->cfg, source, phi->block) &&
            !flow_precedes(function, flow, operand(function, phi, i), value_id(function, phi)))
            return NO_EXPR; /* in an irreducible cycle, it may be computed from the phi */
        ExprId incoming = translate_operand(translation, phi, i);
        agree &= !id_exists(common) || id_equal(incoming, common);
        common = incoming;
    }
    return agree ? common : NO_EXPR;
}

static unsigned count_ended_loops(const Exprs *exprs, ExprId expr, LoopId loop)
{
    const Expr *node = expr_at(exprs, expr);
    unsigned count =
        node->kind == EXPR_RECURRENCE && !loop_encloses(&exprs->flow->loops, node->loop, loop);
    for (uint32_t i = 0; node->has_recurrence && i < node->operand_count; i++)
        count += count_ended_loops(exprs, node->operands[i], loop);
    return count;
}

/* Where loop after loop counts on from the last, the start is named rather than spelled out. */
static ExprId start_of(Translation *translation, const Value *phi, LoopId loop)
{
    Exprs *exprs = translation->exprs;
    ExprId start = common_incoming(translation, phi, false);
    if (!id_exists(start) || count_ended_loops(exprs, start, loop) <= MOST_ENDED_LOOPS)
        return start;
    ValueId first = phi_start(translation->function, translation->loops, phi);
    return id_exists(first) ? expr_value(exprs, first, expr_width(exprs, start), NO_LOOP) : start;
}

/* A phi that takes last round's value of a recurrence is that recurrence, one step behind, if its
 * start fits. */
static ExprId one_round_behind(Translation *translation, const Value *phi, ExprId ahead,
                               LoopId loop)
{
    Exprs *exprs = translation->exprs;
    ExprId first = ahead, step = NO_EXPR;
    if (!expr_is_invariant(exprs, ahead, loop) &&
        !expr_as_affine(exprs, ahead, loop, &first, &step))
        return NO_EXPR;
    ExprId start = common_incoming(translation, phi, false);
    if (!id_exists(step))
        return id_equal(start, first) ? start : NO_EXPR;
    return id_equal(expr_add(exprs, start, step), first) ? expr_recurrence(exprs, loop, start, step)
                                                         : NO_EXPR;
}

/* Keeps what the flags on the way round say, and the phi as a name for the recurrence. */
static void record_counter(Translation *translation, const Value *phi, ExprId recurrence)
{
    const Function *function = translation->function;
    Trace *trace = translation->evolution->trace;
    ValueId id = value_id(function, phi), next = NO_VALUE;
    Expr *node = translation->exprs->nodes.items[recurrence.index];
    unsigned steps = node->operand_count == 2 ? STEPS_ALL : 0;
    TraceMark mark = trace_open(trace);
    translation->local_loop = node->loop;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (is_backedge(translation, phi, i) && !id_equal(next, operand(function, phi, i))) {
            next = operand(function, phi, i);
            steps &= steps_of_increment(translation, id, next);
        }
    }
    translation->local_loop = NO_LOOP;
    translation->marks[id.index] |= (uint8_t)steps;
    if (!id_exists(node->phi))
        node->phi = id;
    trace_discard(trace, mark);
    trace_rule(trace, RULE_COUNTER_STEPS, next);
    trace_conclude(trace, mark, topic_of_value(TOPIC_EVOLUTION, function, id), NO_FIGURES);
}

ValueId counter_plain_increment(const Function *function, const Value *phi, Int *step)
{
    for (uint32_t i = 0; phi->operand_count == 2 && i < 2; i++) {
        const Value *next = operand_value(function, phi, i);
        if (next->operand_count < 2 || operand_value(function, next, 0) != phi)
            continue;
        if (next->op == OP_GEP && (next->flags & FLAG_CONSTANT_OFFSET))
            *step = (Int)(SignedInt)next->gep.offset;
        else if (next->op != OP_ADD || !value_as_int(function, operand(function, next, 1), step))
            continue;
        return operand(function, phi, i);
    }
    return NO_VALUE;
}

/* The step is what the local expression of the next value has beyond the phi. */
static ExprId follow_backedges(Translation *translation, const Value *phi, LoopId loop)
{
    Exprs *exprs = translation->exprs;
    uint32_t waiting = translation->stack.count;
    translation->local_loop = loop;
    ExprId next = common_incoming(translation, phi, true);
    ExprId itself = translate_value(translation, value_id(translation->function, phi));
    translation->local_loop = NO_LOOP;
    if (translation->stack.count > waiting)
        return NO_EXPR;
    ExprId step = resolve(translation, expr_sub(exprs, next, itself), loop);
    if (id_exists(step))
        return expr_recurrence(exprs, loop, start_of(translation, phi, loop), step);
    if (translation->stack.count > waiting)
        return NO_EXPR;
    return one_round_behind(translation, phi, resolve(translation, next, loop), loop);
}

/* By induction: if the phi is not poison in one round, it is the expression of its operand in the
 * round before, and that is the phi plus the step. */
ExprId translate_counter(Translation *translation, const Value *phi)
{
    Exprs *exprs = translation->exprs;
    ValueId id = value_id(translation->function, phi);
    LoopId loop = loop_of(translation->loops, phi->block);
    uint32_t waiting = translation->stack.count;
    translation->marks[id.index] = MARK_OPEN;
    Int step;
    ExprId counter;
    if (id_exists(counter_plain_increment(translation->function, phi, &step)))
        counter =
            expr_recurrence(exprs, loop, start_of(translation, phi, loop),
                            expr_constant(exprs, step, translate_width(translation, phi->type)));
    else
        counter = follow_backedges(translation, phi, loop);
    if (translation->stack.count == waiting && expr_is_recurrence_of(exprs, counter, loop))
        record_counter(translation, phi, counter);
    if (translation->stack.count == waiting)
        translation->marks[id.index] &= (uint8_t)~MARK_OPEN;
    return counter;
}
