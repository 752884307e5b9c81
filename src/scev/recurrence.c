/* Chains of recurrences (Bachmann, Wang and Zima 1994): to make them, and to evaluate them. */
#include "scev/modular.h"
#include "scev/node.h"

ExprId node_recurrence(Exprs *exprs, LoopId loop, const ExprId *operands, uint32_t count)
{
    while (count > 1 && expr_is_zero(exprs, operands[count - 1]))
        count--;
    if (count == 1 || !id_exists(operands[0]))
        return operands[0];
    return node_make(exprs, EXPR_RECURRENCE, expr_width(exprs, operands[0]), operands, count, loop);
}

ExprId node_step(Exprs *exprs, const Expr *recurrence)
{
    return node_recurrence(exprs, recurrence->loop, recurrence->operands + 1,
                           recurrence->operand_count - 1);
}

ExprId expr_recurrence(Exprs *exprs, LoopId loop, ExprId start, ExprId step)
{
    if (!expr_is_invariant(exprs, start, loop))
        return NO_EXPR;
    if (expr_is_invariant(exprs, step, loop))
        return node_recurrence(exprs, loop, (ExprId[]){start, step}, 2);
    if (!expr_is_recurrence_of(exprs, step, loop))
        return NO_EXPR;
    const Expr *chain = expr_at(exprs, step);
    if (chain->operand_count == EXPR_MAX_OPERANDS)
        return NO_EXPR;
    ExprId operands[EXPR_MAX_OPERANDS] = {start};
    memcpy(operands + 1, chain->operands, chain->operand_count * sizeof(ExprId));
    return node_recurrence(exprs, loop, operands, chain->operand_count + 1);
}

bool expr_as_affine(const Exprs *exprs, ExprId id, LoopId loop, ExprId *start, ExprId *step)
{
    if (!expr_is_recurrence_of(exprs, id, loop) || expr_at(exprs, id)->operand_count != 2)
        return false;
    *start = expr_at(exprs, id)->operands[0];
    *step = expr_at(exprs, id)->operands[1];
    return true;
}

/* `n` choose `k`, modulo 2^width. The twos of k! are divided out of a product that is wider by as
 * many bits; its odd part has an inverse. */
static ExprId binomial(Exprs *exprs, ExprId n, unsigned k, unsigned width)
{
    Int number, odd = 1;
    if (expr_as_constant(exprs, n, &number))
        return expr_constant(exprs, modular_binomial(number, k), width);
    unsigned twos = 0;
    for (unsigned i = 2; i <= k; i++) {
        twos += (unsigned)__builtin_ctz(i);
        odd *= i >> __builtin_ctz(i);
    }
    unsigned wide = width + twos;
    if (wide > INT_MAX_WIDTH)
        return NO_EXPR;
    ExprId top = expr_resize(exprs, EXPR_ZEXT, n, wide), product = top;
    for (unsigned i = 1; i < k; i++)
        product = expr_mul(exprs, product, expr_add_constant(exprs, top, -(Int)i));
    ExprId halved = expr_udiv(exprs, product, expr_constant(exprs, (Int)1 << twos, wide));
    return expr_scale(exprs, expr_resize(exprs, EXPR_ZEXT, halved, width), modular_inverse(odd));
}

ExprId expr_in_round(Exprs *exprs, ExprId recurrence, ExprId round)
{
    const Expr *chain = expr_at(exprs, recurrence);
    assert(chain->kind == EXPR_RECURRENCE);
    ExprId total = chain->operands[0];
    for (uint32_t i = 1; i < chain->operand_count && id_exists(total); i++) {
        ExprId times = binomial(exprs, round, i, chain->width);
        total = expr_add(exprs, total, expr_mul(exprs, chain->operands[i], times));
    }
    return total;
}
