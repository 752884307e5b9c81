#include "scev/evolution.h"

#include "scev/exit.h"
#include "scev/node.h"
#include "scev/translate.h"
#include "value/poison.h"

enum { LARGEST_EXIT_VALUE = 48, MOST_UNDEF_SOURCES = 24 };

Evolution *evolution_new(Values *values)
{
    Evolution evolution = {
        .values = values,
        .function = values->function,
        .flow = values->flow,
        .arena = values->arena,
        .trace = values->trace,
        .exprs = {.function = values->function, .flow = values->flow, .arena = values->arena},
    };
    return NEW_COPY(values->arena, Evolution, &evolution, 1);
}

ExprId evolution_of(Evolution *evolution, ValueId value)
{
    return translate_value(translation_of(evolution), value);
}

ExprId evolution_extended(Evolution *evolution, ValueId value, ExprKind extension, unsigned width)
{
    return translate_resized(translation_of(evolution), value, extension, width);
}

/* A loop that has been left took as many backedges as its exact count says. */
ExprId evolution_after_loops(Evolution *evolution, ExprId expr, LoopId scope, uint8_t *rests_on)
{
    Exprs *exprs = &evolution->exprs;
    if (!id_exists(expr) || !expr_at(exprs, expr)->has_recurrence ||
        expr_at(exprs, expr)->operand_count > EXPR_MAX_OPERANDS)
        return expr;
    const Expr *node = expr_at(exprs, expr);
    ExprId result = expr, operands[EXPR_MAX_OPERANDS];
    bool has_changed = false;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[i] = evolution_after_loops(evolution, node->operands[i], scope, rests_on);
        has_changed |= !id_equal(operands[i], node->operands[i]);
    }
    if (has_changed)
        result = expr_rebuild(exprs, node, operands);
    if (node->kind == EXPR_RECURRENCE && expr_is_recurrence_of(exprs, result, node->loop) &&
        !loop_encloses(&evolution->flow->loops, node->loop, scope)) {
        const LoopCount *count = count_ahead(evolution, node->loop);
        ExprId rounds = count ? count->exact : NO_EXPR;
        ExprId last = id_exists(rounds) ? expr_in_round(exprs, result, rounds) : NO_EXPR;
        if (id_exists(last) && expr_at(exprs, last)->size <= LARGEST_EXIT_VALUE) {
            *rests_on |= count->rests_on;
            result = last;
        }
    }
    return id_exists(result) ? result : expr;
}

ExprId evolution_seen_from(Evolution *evolution, ExprId expr, LoopId scope)
{
    uint8_t rests_on = 0;
    for (unsigned level = 0; level < EXPR_MAX_DEPTH; level++) { /* a count may hold recurrences */
        ExprId next = evolution_after_loops(evolution, expr, scope, &rests_on);
        if (id_equal(next, expr))
            break;
        expr = next;
    }
    return expr;
}

/* ---- Ranges and order ---- */

ValueId evolution_entry(const Evolution *evolution, LoopId loop)
{
    BlockId header = loop_at(&evolution->flow->loops, loop)->header;
    return (ValueId){block_at(evolution->function, header)->first};
}

Range evolution_range_of(Evolution *evolution, ExprId expr, ValueId at)
{
    Scene scene;
    scene_start(&scene, evolution, at);
    return scene_range(&scene, expr);
}

/* An expression takes all uses of a value to be equal, which those of undef need not be. That does
 * no harm where each source that may be undef is used once. */
static bool uses_undef_once(Evolution *evolution, ValueId root)
{
    const Function *function = evolution->function;
    ValueId sources[MOST_UNDEF_SOURCES] = {root};
    if (never_undef(evolution->values, root))
        return true;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const Value *value = value_at(function, sources[next]);
        ExprId expr = evolution_of(evolution, sources[next]);
        if (expr_is(&evolution->exprs, expr, EXPR_VALUE) &&
            id_equal(expr_at(&evolution->exprs, expr)->value, sources[next]))
            continue;
        Int step;
        ValueId increment =
            value->op == OP_PHI ? counter_plain_increment(function, value, &step) : NO_VALUE;
        if (value->op == OP_SELECT ||
            (value->op == OP_PHI && value->operand_count > 1 && !id_exists(increment)))
            return false;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            ValueId source = operand(function, value, i);
            if (id_equal(source, increment) || never_undef(evolution->values, source))
                continue;
            for (uint32_t j = 0; j < count; j++)
                if (id_equal(sources[j], source))
                    return false;
            if (count == MOST_UNDEF_SOURCES)
                return false;
            sources[count++] = source;
        }
    }
    return true;
}

/* A comparison stands for itself, but the expressions of its sides may decide it. */
static Range range_by_expression(Evolution *evolution, ValueId id, ValueId at)
{
    const Function *function = evolution->function;
    const Value *value = value_at(function, id);
    if (!id_exists(at) && value_is_instruction(function, id))
        at = id;
    if (value->op != OP_ICMP)
        return evolution_range_of(evolution, evolution_of(evolution, id), at);
    ValueId a = operand(function, value, 0), b = operand(function, value, 1);
    if (!values_width(evolution->values, a) || !never_undef(evolution->values, id))
        return range_full(1);
    if (evolution_prove(evolution, value->predicate, a, b, at))
        return range_constant(1, 1);
    return evolution_prove(evolution, predicate_inverse(value->predicate), a, b, at)
               ? range_constant(0, 1)
               : range_full(1);
}

Range evolution_range(Evolution *evolution, ValueId value, ValueId at)
{
    Trace *trace = evolution->trace;
    const Function *function = evolution->function;
    TraceMark mark = trace_open(trace);
    Range range = values_range_at(evolution->values, value, at);
    ExprId expr = evolution_of(evolution, value);
    if (!id_exists(expr) || range_is_empty(range) || range_is_constant(range) ||
        (expr_is(&evolution->exprs, expr, EXPR_VALUE) && value_at(function, value)->op != OP_ICMP))
        return range;

    TraceMark attempt = trace_open(trace);
    Range both = range_intersect(range, range_by_expression(evolution, value, at));
    if (range_equal(both, range) || range_is_empty(both) || !uses_undef_once(evolution, value)) {
        trace_discard(trace, attempt);
        return range;
    }
    Topic topic = topic_of_value(TOPIC_RANGE, function, value);
    topic.other = id_exists(at) ? value_at(function, at)->block.index : NO_INDEX;
    AttrRange cover = range_cover(both);
    trace_rule(trace, RULE_RANGE_OF_EXPRESSION, value);
    trace_conclude(trace, mark, topic, (Figures){cover.first, cover.last});
    trace_cite(trace, topic);
    return both;
}

bool evolution_prove(Evolution *evolution, Predicate predicate, ValueId a, ValueId b, ValueId at)
{
    if (values_prove(evolution->values, predicate, a, b, at))
        return true;
    Trace *trace = evolution->trace;
    TraceMark mark = trace_open(trace);
    ExprId left = evolution_of(evolution, a), right = evolution_of(evolution, b);
    Scene scene;
    scene_start(&scene, evolution, at);
    if (!scene_proves(&scene, predicate, left, right)) {
        trace_discard(trace, mark);
        return false;
    }
    Topic topic =
        topic_with_detail(topic_of_pair(TOPIC_ORDER, evolution->function, a, b), predicate);
    trace_rule(trace, RULE_ORDER_OF_EXPRESSIONS, a);
    trace_conclude(trace, mark, topic, NO_FIGURES);
    trace_cite(trace, topic);
    return true;
}
