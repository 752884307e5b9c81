/* The making of nodes, for the files that know which forms are canonical. */
#ifndef IRF_SCEV_NODE_H
#define IRF_SCEV_NODE_H

#include "scev/expr.h"

/* The shared node with exactly these operands. `loop` is NO_LOOP except for a recurrence. */
ExprId node_make(Exprs *exprs, ExprKind kind, unsigned width, const ExprId *operands,
                 uint32_t count, LoopId loop);

/* Puts operands in their canonical order, which depends on their structure alone. */
void node_sort(const Exprs *exprs, ExprId *operands, uint32_t count);

/* A recurrence from its invariant operands. Zeros at the end are dropped. */
ExprId node_recurrence(Exprs *exprs, LoopId loop, const ExprId *operands, uint32_t count);

/* What a recurrence gains from one round to the next. */
ExprId node_step(Exprs *exprs, const Expr *recurrence);

static inline bool expr_is(const Exprs *exprs, ExprId id, ExprKind kind)
{
    return id_exists(id) && expr_at(exprs, id)->kind == kind;
}

static inline bool expr_is_zero(const Exprs *exprs, ExprId id)
{
    Int bits;
    return expr_as_constant(exprs, id, &bits) && bits == 0;
}

static inline bool expr_is_recurrence_of(const Exprs *exprs, ExprId id, LoopId loop)
{
    return expr_is(exprs, id, EXPR_RECURRENCE) && id_equal(expr_at(exprs, id)->loop, loop);
}

static inline bool expr_is_among(const ExprId *items, uint32_t count, ExprId wanted)
{
    for (uint32_t i = 0; i < count; i++)
        if (id_equal(items[i], wanted))
            return true;
    return false;
}

static inline bool node_has_operand(const Expr *node, ExprId operand)
{
    return expr_is_among(node->operands, node->operand_count, operand);
}

static inline bool kind_is_cast(ExprKind kind)
{
    return kind >= EXPR_TRUNC && kind <= EXPR_SEXT;
}

static inline bool kind_is_extreme(ExprKind kind)
{
    return kind >= EXPR_UMAX && kind <= EXPR_UMIN_SEQ;
}

/* The order in which a minimum or maximum stands to each of its operands. */
static inline Predicate extreme_order(ExprKind kind)
{
    static const Predicate orders[] = {[EXPR_UMAX] = ICMP_UGE,
                                       [EXPR_SMAX] = ICMP_SGE,
                                       [EXPR_UMIN] = ICMP_ULE,
                                       [EXPR_SMIN] = ICMP_SLE,
                                       [EXPR_UMIN_SEQ] = ICMP_ULE};
    assert(kind_is_extreme(kind));
    return orders[kind];
}

/* The reverse: the operator that picks `a` if `a order b`. */
static inline ExprKind extreme_picking(Predicate order)
{
    if (order & AS_SIGNED)
        return order & IF_LESS ? EXPR_SMIN : EXPR_SMAX;
    return order & IF_LESS ? EXPR_UMIN : EXPR_UMAX;
}

static inline bool order_is_greater(Predicate predicate)
{
    return (predicate & IF_GREATER) && !(predicate & IF_LESS);
}

/* The bits to flip so that numbers stand in an order as they do in the unsigned, rising one. */
static inline Int order_flip(Predicate order, unsigned width)
{
    return (order & AS_SIGNED ? int_sign_bit(width) : 0) ^
           (order & IF_GREATER ? int_mask(width) : 0);
}

/* The one of two numbers that a minimum or maximum picks. */
static inline Int extreme_of(ExprKind kind, Int a, Int b, unsigned width)
{
    Int flip = order_flip(extreme_order(kind), width);
    return (a ^ flip) < (b ^ flip) ? a : b;
}

#endif
