/* Truncation and extension in canonical form. To carry an extension into a sum takes a proof that
 * the sum does not wrap, which is in widen.c. */
#include "scev/node.h"

/* Truncation commutes with sums and products. It moves inward unless that would multiply it. */
static ExprId truncate_operands(Exprs *exprs, const Expr *node, unsigned width)
{
    ExprId operands[EXPR_MAX_OPERANDS];
    unsigned new_casts = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[i] = expr_resize(exprs, EXPR_ZEXT, node->operands[i], width);
        new_casts += expr_is(exprs, operands[i], EXPR_TRUNC) &&
                     !kind_is_cast(expr_at(exprs, node->operands[i])->kind);
    }
    if (new_casts > 1 && node->kind != EXPR_RECURRENCE)
        return NO_EXPR;
    return expr_rebuild(exprs, node, operands);
}

static ExprId truncate(Exprs *exprs, ExprId expr, unsigned width)
{
    const Expr *node = expr_at(exprs, expr);
    if (kind_is_cast(node->kind))
        return expr_resize(exprs, node->kind, node->operands[0], width);
    if (node->kind == EXPR_ADD || node->kind == EXPR_MUL || node->kind == EXPR_RECURRENCE) {
        ExprId moved = truncate_operands(exprs, node, width);
        if (id_exists(moved))
            return moved;
    }
    return node_make(exprs, EXPR_TRUNC, width, &expr, 1, NO_LOOP);
}

ExprId expr_resize(Exprs *exprs, ExprKind extension, ExprId a, unsigned width)
{
    if (!id_exists(a) || expr_width(exprs, a) == width)
        return a;
    const Expr *node = expr_at(exprs, a);
    if (node->kind == EXPR_CONSTANT) {
        bool is_signed = extension == EXPR_SEXT;
        Int bits = is_signed ? (Int)int_signed(node->constant, node->width) : node->constant;
        return expr_constant(exprs, bits, width);
    }
    if (width < node->width)
        return truncate(exprs, a, width);
    assert(extension == EXPR_ZEXT || extension == EXPR_SEXT);
    if (node->kind == EXPR_ZEXT || node->kind == extension) /* `zext` clears the sign bit */
        return expr_resize(exprs, node->kind, node->operands[0], width);
    return node_make(exprs, extension, width, &a, 1, NO_LOOP);
}
