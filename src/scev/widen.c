/* Carries an extension inward. `sext (add nsw a, b)` is `sext a + sext b` unless it is poison, so
 * this needs no proof that poison is undefined behaviour: the fact belongs to that one value. */
#include "scev/count.h"
#include "scev/node.h"
#include "scev/scene.h"
#include "scev/translate.h"

enum { MOST_WIDENED = 12 };

typedef struct {
    Translation *translation;
    ExprKind extension;
    unsigned width, budget;
} Widening;

static ExprId widen_value(Widening *widening, ValueId id);

/* Without flags: a recurrence that its loop's bound keeps from wrapping, or a number whose sign bit
 * is clear, for which `zext` is the canonical extension. */
static ExprId widen_by_range(Widening *widening, ExprId narrow)
{
    Evolution *evolution = widening->translation->evolution;
    Exprs *exprs = &evolution->exprs;
    ExprKind extension = widening->extension;
    const Expr *node = expr_at(exprs, narrow);
    const LoopCount *count =
        node->kind == EXPR_RECURRENCE ? evolution_known_count(evolution, node->loop) : NULL;
    if (count && count->bounded && node->operand_count == 2) {
        unsigned steps =
            steps_within(range_without_facts(evolution, node->operands[0], NO_VALUE),
                         range_without_facts(evolution, node->operands[1], NO_VALUE), count->max);
        ExprId start = widen_by_range(widening, node->operands[0]);
        ExprId wide = steps_extend(exprs, narrow, steps, extension, start);
        if (id_exists(wide)) {
            widening->translation->trust |= count->rests_on ? MARK_BY_FLAGS : 0;
            return wide;
        }
    }
    LoopId home = widening->translation->home;
    /* A range from within the loop may rest on its flags, which the count would have to admit. */
    bool precedes_loop =
        !id_exists(home) ||
        node->scope < scope_before(evolution->flow, loop_at(&evolution->flow->loops, home)->header);
    if (extension == EXPR_SEXT && !node->has_recurrence && precedes_loop &&
        range_without_facts(evolution, narrow, NO_VALUE).smin >= 0)
        extension = EXPR_ZEXT;
    return expr_resize(exprs, extension, narrow, widening->width);
}

static ExprId widen_counter(Widening *widening, const Value *phi, ExprId narrow)
{
    Translation *translation = widening->translation;
    Evolution *evolution = translation->evolution;
    unsigned steps = translation->marks[value_id(translation->function, phi).index] & STEPS_ALL;
    ExprId start, step;
    if (!steps || !expr_as_affine(translation->exprs, narrow,
                                  loop_of(translation->loops, phi->block), &start, &step))
        return NO_EXPR;
    ValueId first = phi_start(translation->function, translation->loops, phi),
            at = value_id(translation->function, phi);
    steps = steps_settle(steps, range_without_facts(evolution, start, at),
                         range_without_facts(evolution, step, at));
    start = id_exists(first) ? widen_value(widening, first) : widen_by_range(widening, start);
    return steps_extend(translation->exprs, narrow, steps, widening->extension, start);
}

static ExprId widen_arithmetic(Widening *widening, const Value *value)
{
    const Function *function = widening->translation->function;
    Exprs *exprs = widening->translation->exprs;
    Int amount = 0;
    if (value->op == OP_SHL && (!value_as_int(function, operand(function, value, 1), &amount) ||
                                amount >= type_int_width(value->type)))
        return NO_EXPR;
    ExprId a = widen_value(widening, operand(function, value, 0));
    if (value->op == OP_SHL)
        return expr_scale(exprs, a, (Int)1 << amount);
    ExprId b = widen_value(widening, operand(function, value, 1));
    if (value->op == OP_MUL)
        return expr_mul(exprs, a, b);
    return value->op == OP_SUB ? expr_sub(exprs, a, b) : expr_add(exprs, a, b);
}

static ExprId widen_by_flags(Widening *widening, const Value *value, ExprId narrow)
{
    const Function *function = widening->translation->function;
    bool is_signed = widening->extension == EXPR_SEXT;
    bool is_exact = no_wrap_flags(value) & (is_signed ? FLAG_NSW : FLAG_NUW);
    switch (value->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_OR:
        return is_exact ? widen_arithmetic(widening, value) : NO_EXPR;
    case OP_TRUNC: {
        ValueId source = operand(function, value, 0);
        if (!is_exact || type_int_width(value_at(function, source)->type) < widening->width)
            return is_exact ? widen_value(widening, source) : NO_EXPR;
        return expr_resize(widening->translation->exprs, widening->extension,
                           translate_value(widening->translation, source), widening->width);
    }
    case OP_SEXT:
        return is_signed ? widen_value(widening, operand(function, value, 0)) : NO_EXPR;
    case OP_ZEXT: {
        Widening inner = *widening;
        inner.extension = EXPR_ZEXT;
        ExprId wide = widen_value(&inner, operand(function, value, 0));
        widening->budget = inner.budget;
        return wide;
    }
    case OP_PHI:
        if (is_header_phi(widening->translation, value))
            return widen_counter(widening, value, narrow);
        return value->operand_count == 1 ? widen_value(widening, operand(function, value, 0))
                                         : NO_EXPR;
    default:
        return NO_EXPR;
    }
}

static ExprId widen_value(Widening *widening, ValueId id)
{
    Translation *translation = widening->translation;
    const Value *value = value_at(translation->function, id);
    ExprId narrow = translate_value(translation, id), wide = NO_EXPR;
    if (!id_exists(narrow))
        return NO_EXPR;
    if (expr_at(translation->exprs, narrow)->operand_count && widening->budget) {
        widening->budget--;
        wide = widen_by_flags(widening, value, narrow);
        bool is_copy = value->op == OP_SEXT || value->op == OP_ZEXT;
        translate_trust(translation, value, id_exists(wide) && !is_copy ? MARK_BY_FLAGS : 0);
    }
    return id_exists(wide) ? wide : widen_by_range(widening, narrow);
}

ExprId translate_resized(Translation *translation, ValueId value, ExprKind extension,
                         unsigned width)
{
    ExprId expr = translate_value(translation, value);
    if (!id_exists(expr) || expr_width(translation->exprs, expr) >= width)
        return expr_resize(translation->exprs, extension, expr, width);
    return widen_value(&(Widening){translation, extension, width, MOST_WIDENED}, value);
}
