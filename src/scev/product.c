/* Products, quotients and remainders in canonical form. */
#include "scev/node.h"
#include "scev/sum.h"

enum { MOST_MULTIPLIED_OPERANDS = 7 }; /* of two recurrences together */

typedef struct {
    Int constant;
    uint32_t count;
    ExprId items[2 * EXPR_MAX_OPERANDS];
} Factors;

static void gather(const Exprs *exprs, Factors *factors, ExprId expr)
{
    const Expr *node = expr_at(exprs, expr);
    if (node->kind == EXPR_CONSTANT)
        factors->constant *= node->constant;
    else if (node->kind != EXPR_MUL)
        factors->items[factors->count++] = expr;
    else
        for (uint32_t i = 0; i < node->operand_count; i++)
            gather(exprs, factors, node->operands[i]);
}

static ExprId scale_recurrence(Exprs *exprs, const Expr *recurrence, ExprId invariant)
{
    ExprId operands[EXPR_MAX_OPERANDS];
    for (uint32_t i = 0; i < recurrence->operand_count; i++)
        operands[i] = expr_mul(exprs, recurrence->operands[i], invariant);
    return node_recurrence(exprs, recurrence->loop, operands, recurrence->operand_count);
}

/* From one round to the next, f * g gains f * dg + df * (g + dg). */
static ExprId multiply_recurrences(Exprs *exprs, ExprId f, ExprId g)
{
    const Expr *first = expr_at(exprs, f), *second = expr_at(exprs, g);
    if (first->operand_count + second->operand_count > MOST_MULTIPLIED_OPERANDS)
        return NO_EXPR;
    ExprId df = node_step(exprs, first), dg = node_step(exprs, second);
    ExprId gain =
        expr_add(exprs, expr_mul(exprs, f, dg), expr_mul(exprs, df, expr_add(exprs, g, dg)));
    ExprId start = expr_mul(exprs, first->operands[0], second->operands[0]);
    return expr_recurrence(exprs, first->loop, start, gain);
}

/* Multiplies one factor into a recurrence among the others. False if none can be. */
static bool absorb_one(Exprs *exprs, Factors *factors)
{
    for (uint32_t i = 0; i < factors->count; i++) {
        const Expr *recurrence = expr_at(exprs, factors->items[i]);
        for (uint32_t j = 0; recurrence->kind == EXPR_RECURRENCE && j < factors->count; j++) {
            ExprId other = factors->items[j], product = NO_EXPR;
            if (expr_is_invariant(exprs, other, recurrence->loop))
                product = scale_recurrence(exprs, recurrence, other);
            else if (j > i && expr_is_recurrence_of(exprs, other, recurrence->loop))
                product = multiply_recurrences(exprs, factors->items[i], other);
            if (id_exists(product) && (factors->count == 2 || /* steps may wrap to zero */
                                       expr_is(exprs, product, EXPR_RECURRENCE))) {
                factors->items[i] = product;
                factors->items[j] = factors->items[--factors->count];
                return true;
            }
        }
    }
    return false;
}

ExprId expr_mul(Exprs *exprs, ExprId a, ExprId b)
{
    if (!id_exists(a) || !id_exists(b))
        return NO_EXPR;
    Int bits;
    if (expr_as_constant(exprs, a, &bits))
        return expr_scale(exprs, b, bits);
    if (expr_as_constant(exprs, b, &bits))
        return expr_scale(exprs, a, bits);

    Factors factors = {.constant = 1};
    gather(exprs, &factors, a);
    gather(exprs, &factors, b);
    if (factors.count > EXPR_MAX_OPERANDS)
        return NO_EXPR;
    do
        node_sort(exprs, factors.items, factors.count);
    while (absorb_one(exprs, &factors));
    ExprId product = factors.count == 1 ? factors.items[0]
                                        : node_make(exprs, EXPR_MUL, expr_width(exprs, a),
                                                    factors.items, factors.count, NO_LOOP);
    return expr_scale(exprs, product, factors.constant);
}

ExprId expr_udiv(Exprs *exprs, ExprId a, ExprId b)
{
    if (!id_exists(a) || !id_exists(b))
        return NO_EXPR;
    const Expr *dividend = expr_at(exprs, a);
    unsigned width = dividend->width;
    Int divisor, inner, both;
    if (expr_is_zero(exprs, a))
        return a;
    if (expr_as_constant(exprs, b, &divisor)) {
        if (divisor <= 1)
            return divisor ? a : b;
        if (dividend->kind == EXPR_CONSTANT)
            return expr_constant(exprs, dividend->constant / divisor, width);
        if (dividend->kind == EXPR_UDIV && expr_as_constant(exprs, dividend->operands[1], &inner)) {
            if (__builtin_mul_overflow(inner, divisor, &both) || both > int_mask(width))
                return expr_constant(exprs, 0, width);
            return expr_udiv(exprs, dividend->operands[0], expr_constant(exprs, both, width));
        }
    }
    return node_make(exprs, EXPR_UDIV, width, (ExprId[]){a, b}, 2, NO_LOOP);
}

ExprId expr_urem(Exprs *exprs, ExprId a, ExprId b)
{
    Int divisor;
    if (expr_as_constant(exprs, b, &divisor) && divisor > 1 && int_is_power_of_two(divisor)) {
        ExprId low = expr_resize(exprs, EXPR_ZEXT, a, int_bit_length(divisor) - 1);
        return expr_resize(exprs, EXPR_ZEXT, low, expr_width(exprs, b));
    }
    return expr_sub(exprs, a, expr_mul(exprs, expr_udiv(exprs, a, b), b));
}
