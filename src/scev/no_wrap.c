/* No-wrap facts: of an operation at a point, and of the expression of a value. */
#include "scev/exit.h"
#include "scev/node.h"
#include "scev/scene.h"
#include "scev/translate.h"
#include "value/poison.h"

enum { BOTH_FLAGS = FLAG_NUW | FLAG_NSW, MOST_TERMS_FOLLOWED = 16, MOST_TWINS = 64 };

/* ---- An operation at a point ---- */

/* A sum or difference has not wrapped if it lies on the side of `a` that the sign of `b` says. */
static unsigned no_wrap_by_order(Scene *scene, Opcode op, ExprId a, ExprId b, unsigned wanted)
{
    ExprId result = op == OP_ADD ? expr_add(scene->exprs, a, b) : expr_sub(scene->exprs, a, b);
    unsigned flags = 0;
    if ((wanted & FLAG_NUW) && (op == OP_ADD ? scene_proves(scene, ICMP_ULE, a, result)
                                             : scene_proves(scene, ICMP_ULE, b, a)))
        flags |= FLAG_NUW;
    Range amount = scene_range(scene, b);
    bool rises = (amount.smin >= 0) == (op == OP_ADD);
    if ((wanted & FLAG_NSW) && (amount.smin >= 0 || amount.smax < 0) &&
        scene_proves(scene, rises ? ICMP_SLE : ICMP_SGE, a, result))
        flags |= FLAG_NSW;
    return flags;
}

static unsigned no_wrap_in_scene(Scene *scene, Opcode op, ExprId a, ExprId b, unsigned wanted)
{
    unsigned flags = wanted & range_no_wrap(op, scene_range(scene, a), scene_range(scene, b));
    if (flags != wanted && (op == OP_ADD || op == OP_SUB))
        flags |= no_wrap_by_order(scene, op, a, b, wanted & ~flags);
    return flags;
}

unsigned evolution_no_wrap(Evolution *evolution, Opcode op, ValueId a, ValueId b, ValueId at,
                           unsigned wanted)
{
    unsigned flags = values_no_wrap(evolution->values, op, a, b, at, wanted);
    /* An expression takes all uses of a value to be equal, which those of undef need not be. */
    if (flags == wanted || !never_undef(evolution->values, a) || !never_undef(evolution->values, b))
        return flags;
    ExprId left = evolution_of(evolution, a), right = evolution_of(evolution, b);
    if (!id_exists(left) || !id_exists(right))
        return flags;
    TraceMark mark = trace_open(evolution->trace);
    Scene scene;
    scene_start(&scene, evolution, at);
    unsigned more = no_wrap_in_scene(&scene, op, left, right, wanted & ~flags);
    if (more)
        trace_rule(evolution->trace, RULE_EXPRESSION_CANNOT_WRAP, at);
    else
        trace_discard(evolution->trace, mark);
    return flags | more;
}

/* ---- Sums and products ---- */

/* In every order: the terms that may be positive fit together, and so do those that may not. */
static unsigned flags_by_ranges(Scene *scene, const Expr *node)
{
    Opcode op = node->kind == EXPR_ADD ? OP_ADD : OP_MUL;
    if (node->operand_count == 2)
        return no_wrap_in_scene(scene, op, node->operands[1], node->operands[0], BOTH_FLAGS);
    Range neutral = range_constant(op == OP_MUL, node->width), total = neutral;
    unsigned flags = BOTH_FLAGS;
    for (uint32_t i = 0; flags && i < node->operand_count; i++) {
        Range term = scene_range(scene, node->operands[i]);
        flags &= range_no_wrap(op, total, term);
        total = range_union(total, range_binary(op, 0, total, term));
    }
    return flags;
}

typedef struct {
    Evolution *evolution;
    ExprKind kind;
    uint32_t count;
    ExprId terms[MOST_TERMS_FOLLOWED];
} Terms;

/* The flags of an instruction, as those of an operator of this kind. An `inbounds` offset that is
 * not negative does not wrap. */
static unsigned flags_as(Evolution *evolution, ValueId id, ExprKind kind, ExprId *second)
{
    Translation *translation = translation_of(evolution);
    const Value *value = value_at(evolution->function, id);
    unsigned flags = no_wrap_flags(value);
    if (kind == EXPR_ADD && value->op == OP_GEP) {
        *second = translate_offset(translation, value);
        bool rises = id_exists(*second) && evolution_range_of(evolution, *second, id).smin >= 0;
        return (flags & FLAG_NUW) || (flags && rises) ? FLAG_NUW : 0;
    }
    if (!flags || value->operand_count != 2)
        return 0;
    *second = translate_operand(translation, value, 1);
    Int bits = 0;
    bool is_constant = expr_as_constant(&evolution->exprs, *second, &bits);
    unsigned width = type_int_width(value->type);
    if (kind == EXPR_MUL && value->op == OP_SHL && is_constant && bits + 1 < width) {
        *second = expr_constant(&evolution->exprs, (Int)1 << bits, width);
        return flags;
    }
    if (kind == EXPR_ADD && value->op == OP_SUB) {
        bool may_be_least =
            range_has(evolution_range_of(evolution, *second, id), int_sign_bit(width));
        *second = expr_scale(&evolution->exprs, *second, -1);
        return may_be_least ? 0 : flags & FLAG_NSW;
    }
    bool is_sum = value->op == OP_ADD || value->op == OP_OR;
    return (kind == EXPR_ADD ? is_sum : value->op == OP_MUL) ? flags : 0;
}

/* Lists the operands that the tree of instructions at `id` combines, and gives the flags that all
 * of those instructions have. */
static unsigned collect_terms(Terms *terms, ValueId id, ExprId expr, unsigned depth)
{
    Evolution *evolution = terms->evolution;
    if (!id_exists(expr) || terms->count == MOST_TERMS_FOLLOWED || depth == MOST_TERMS_FOLLOWED)
        return 0;
    if (!expr_is(&evolution->exprs, expr, terms->kind)) {
        terms->terms[terms->count++] = expr;
        return BOTH_FLAGS;
    }
    ExprId second;
    unsigned flags = id_exists(id) ? flags_as(evolution, id, terms->kind, &second) : 0;
    if (!flags)
        return 0;
    const Value *value = value_at(evolution->function, id);
    ValueId first = operand(evolution->function, value, 0);
    ValueId other = operand(evolution->function, value, value->operand_count - 1);
    flags &= collect_terms(terms, first, evolution_of(evolution, first), depth + 1);
    other = id_equal(evolution_of(evolution, other), second) ? other : NO_VALUE;
    return flags ? flags & collect_terms(terms, other, second, depth + 1) : 0;
}

/* Unsigned terms only grow a sum, so `nuw` on each instruction covers every order and grouping.
 * That is not so for `nsw`, nor for a product, which a zero may bring back. */
static unsigned flags_by_poison(Evolution *evolution, ValueId id, ExprId expr)
{
    const Expr *node = expr_at(&evolution->exprs, expr);
    Terms terms = {.evolution = evolution, .kind = node->kind};
    unsigned flags = collect_terms(&terms, id, expr, 0);
    bool is_as_written =
        terms.count == 2 && node->operand_count == 2 && node_has_operand(node, terms.terms[0]) &&
        node_has_operand(node, terms.terms[1]) &&
        id_equal(terms.terms[0], terms.terms[1]) == id_equal(node->operands[0], node->operands[1]);
    if (!is_as_written)
        flags &= node->kind == EXPR_ADD ? FLAG_NUW : 0;
    for (uint32_t i = 0; flags && i < terms.count; i++)
        if (expr_is(&evolution->exprs, terms.terms[i], EXPR_RECURRENCE) &&
            !node_has_operand(node, terms.terms[i]))
            flags = 0; /* it was merged with other terms */
    if (!flags || !poison_is_ub(evolution->values, id))
        return 0;
    return because_of(evolution->trace, RULE_OVERFLOW_WOULD_BE_UNDEFINED, id, flags);
}

/* ---- Recurrences ---- */

static unsigned flags_of_steps(unsigned steps)
{
    return (steps & STEPS_UP ? FLAG_NUW : 0) | (steps & STEPS_SIGNED ? FLAG_NSW : 0);
}

/* What the flags say of a value that no round of the loop can leave poison. */
static unsigned steps_if_never_poison(Evolution *evolution, ValueId id, LoopId loop)
{
    unsigned steps = steps_by_flags(evolution, id, loop);
    if (!steps || !context_starts_every_round(evolution->values->context, loop, id) ||
        !poison_is_ub(evolution->values, id))
        return 0;
    return because_of(evolution->trace, RULE_OVERFLOW_WOULD_BE_UNDEFINED, id, steps);
}

/* A phi is poison in a later round only if its increment was in a round that took a backedge. */
static unsigned steps_of_phi(Evolution *evolution, ValueId id, LoopId loop)
{
    const Function *function = evolution->function;
    const Value *phi = value_at(function, id);
    unsigned steps = steps_if_never_poison(evolution, id, loop);
    if (steps || phi->op != OP_PHI || phi->operand_count > WIDEST_PHI_REREAD)
        return steps;
    steps = steps_by_flags(evolution, id, loop);
    for (uint32_t i = 0; steps && i < phi->operand_count; i++) {
        BlockId source = phi_source(function, phi, i);
        if (loop_contains(&evolution->flow->loops, loop, source) &&
            !never_poison_at(evolution->values, operand(function, phi, i),
                             block_terminator(function, source)))
            return 0;
    }
    return steps ? because_of(evolution->trace, RULE_OVERFLOW_WOULD_BE_UNDEFINED, id, steps) : 0;
}

/* What a phi says of a recurrence that is a constant away from it: one that does not wrap stays on
 * one side of its start, which may leave room for the constant in every round. */
static unsigned steps_beside(Scene *scene, ValueId phi, ExprId expr)
{
    Evolution *evolution = scene->evolution;
    LoopId loop = expr_at(scene->exprs, expr)->loop;
    ExprId own = evolution_of(evolution, phi), first, step;
    Int apart;
    if (!expr_as_affine(scene->exprs, own, loop, &first, &step) ||
        !expr_differ_by_constant(scene->exprs, expr, own) ||
        !expr_as_constant(scene->exprs, expr_sub(scene->exprs, expr, own), &apart))
        return 0;
    Range starts = scene_range(scene, first), strides = scene_range(scene, step);
    unsigned steps = steps_settle(steps_of_phi(evolution, phi, loop), starts, strides);
    if (apart == 0 || !steps)
        return steps;
    Range passed = scene_range(scene, own);
    if ((steps & STEPS_SIGNED) && (strides.smin >= 0 || strides.smax <= 0))
        passed = range_restrict(strides.smin >= 0 ? ICMP_SGE : ICMP_SLE, passed, starts);
    unsigned flags = range_no_wrap(OP_ADD, passed, range_constant(apart, passed.width));
    return steps &
           ((flags & FLAG_NUW ? STEPS_UNSIGNED : 0) | (flags & FLAG_NSW ? STEPS_SIGNED : 0));
}

/* The fact belongs to the recurrence, so any value that follows it may prove it. */
static unsigned flags_of_recurrence(Scene *scene, ValueId id, ExprId expr)
{
    Evolution *evolution = scene->evolution;
    const Expr *node = expr_at(scene->exprs, expr);
    if (node->operand_count != 2)
        return 0;
    Range start = scene_range(scene, node->operands[0]),
          step = scene_range(scene, node->operands[1]);
    scene_study(scene, expr);
    unsigned steps = steps_settle(scene_steps(scene, expr), start, step);
    if (flags_of_steps(steps))
        trace_rule(evolution->trace, RULE_TOO_FEW_ROUNDS_TO_WRAP, id);
    if (flags_of_steps(steps) != BOTH_FLAGS && !id_equal(id, node->phi))
        steps |= steps_if_never_poison(evolution, id, node->loop);

    ValueId twin = evolution_entry(evolution, node->loop);
    for (unsigned i = 0; value_at(evolution->function, twin)->op == OP_PHI && i < MOST_TWINS &&
                         flags_of_steps(steps) != BOTH_FLAGS;
         i++, twin.index++)
        steps |= steps_beside(scene, twin, expr);
    return flags_of_steps(steps_settle(steps, start, step));
}

static unsigned flags_of_value(Evolution *evolution, ValueId id, unsigned wanted)
{
    ExprId expr = evolution_of(evolution, id);
    if (!id_exists(expr) || !value_is_instruction(evolution->function, id))
        return 0;
    const Expr *node = expr_at(&evolution->exprs, expr);
    Scene scene;
    if (node->kind == EXPR_RECURRENCE) {
        scene_start(&scene, evolution, evolution_entry(evolution, node->loop));
        return flags_of_recurrence(&scene, id, expr);
    }
    if (node->kind != EXPR_ADD && node->kind != EXPR_MUL)
        return 0;
    scene_start(&scene, evolution, id);
    unsigned flags = flags_by_ranges(&scene, node);
    if (flags & wanted)
        trace_rule(evolution->trace, RULE_EXPRESSION_CANNOT_WRAP, id);
    return (flags & wanted) == wanted ? flags : flags | flags_by_poison(evolution, id, expr);
}

unsigned evolution_flags(Evolution *evolution, ValueId value, unsigned wanted)
{
    Trace *trace = evolution->trace;
    if (!trace)
        return wanted & flags_of_value(evolution, value, wanted);
    unsigned flags = 0;
    for (unsigned flag = FLAG_NUW; flag <= FLAG_NSW; flag *= 2) {
        if (!(wanted & flag))
            continue;
        Topic topic =
            topic_with_detail(topic_of_value(TOPIC_NO_WRAP, evolution->function, value), flag);
        TraceMark mark = trace_open(trace);
        flags |= flag & flags_of_value(evolution, value, flag);
        if (flags & flag) {
            trace_conclude(trace, mark, topic, NO_FIGURES);
        } else {
            trace_discard(trace, mark);
            trace_rule(trace, BLOCKED_EXPRESSION_MAY_WRAP, value);
            trace_give_up(trace, mark, topic);
        }
    }
    return flags;
}
