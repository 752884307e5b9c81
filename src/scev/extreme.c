/* Minima and maxima in canonical form. */
#include "scev/node.h"

typedef struct {
    ExprKind kind;
    Int constant;
    uint32_t count;
    ExprId items[2 * EXPR_MAX_OPERANDS];
} Choices;

static void gather(const Exprs *exprs, Choices *choices, ExprId expr)
{
    const Expr *node = expr_at(exprs, expr);
    if (node->kind == EXPR_CONSTANT)
        choices->constant =
            extreme_of(choices->kind, choices->constant, node->constant, node->width);
    else if (node->kind == choices->kind)
        for (uint32_t i = 0; i < node->operand_count; i++)
            gather(exprs, choices, node->operands[i]);
    else if (!expr_is_among(choices->items, choices->count, expr))
        choices->items[choices->count++] = expr;
}

ExprId expr_extreme(Exprs *exprs, ExprKind kind, ExprId a, ExprId b)
{
    if (!id_exists(a) || !id_exists(b))
        return NO_EXPR;
    if (kind == EXPR_UMIN_SEQ)
        return expr_first_of(exprs, (ExprId[]){a, b}, 2);
    unsigned width = expr_width(exprs, a);
    Int winner = order_flip(extreme_order(kind), width), loser = winner ^ int_mask(width);
    Choices choices = {.kind = kind, .constant = loser};
    gather(exprs, &choices, a);
    gather(exprs, &choices, b);
    if (choices.constant == winner || choices.count == 0)
        return expr_constant(exprs, choices.constant, width);
    if (choices.count >= EXPR_MAX_OPERANDS)
        return NO_EXPR;
    if (choices.constant != loser)
        choices.items[choices.count++] = expr_constant(exprs, choices.constant, width);
    if (choices.count == 1)
        return choices.items[0];
    node_sort(exprs, choices.items, choices.count);
    return node_make(exprs, kind, width, choices.items, choices.count, NO_LOOP);
}

typedef VEC(ExprId) ExprList;

static void append_once(Exprs *exprs, ExprList *list, ExprId expr)
{
    uint32_t recent = MIN_OF(list->count, EXPR_MAX_OPERANDS); /* so that a long list stays linear */
    if (!expr_is_among(list->items + list->count - recent, recent, expr))
        vec_push(exprs->arena, list, expr);
}

/* Constants are never poison, so they stand apart in a plain minimum. */
ExprId expr_first_of(Exprs *exprs, const ExprId *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!id_exists(operands[i]) || expr_at(exprs, operands[i])->size > EXPR_MAX_SIZE)
            return count == 1 ? operands[0] : NO_EXPR;
    unsigned width = expr_width(exprs, operands[0]);
    ExprId few[EXPR_MAX_OPERANDS];
    ExprList list = {few, 0, EXPR_MAX_OPERANDS};
    Int least = int_mask(width);
    for (uint32_t i = 0; i < count; i++) {
        const Expr *node = expr_at(exprs, operands[i]);
        if (node->kind == EXPR_CONSTANT)
            least = MIN_OF(least, node->constant);
        else if (node->kind != EXPR_UMIN_SEQ)
            append_once(exprs, &list, operands[i]);
        else
            for (uint32_t j = 0; j < node->operand_count; j++)
                append_once(exprs, &list, node->operands[j]);
    }
    ExprId constant = expr_constant(exprs, least, width);
    if (list.count == 0 || least == 0)
        return constant;
    ExprId chain = list.count == 1
                       ? list.items[0]
                       : node_make(exprs, EXPR_UMIN_SEQ, width, list.items, list.count, NO_LOOP);
    ExprId both = expr_extreme(exprs, EXPR_UMIN, constant, chain);
    if (id_exists(both) || !id_exists(chain))
        return both;
    append_once(exprs, &list, constant);
    return node_make(exprs, EXPR_UMIN_SEQ, width, list.items, list.count, NO_LOOP);
}
