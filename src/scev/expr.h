/* Expressions over the values of one function: arithmetic modulo 2^width, and recurrences.
 *
 * Expressions are shared and canonical, so equal ids mean equal numbers. They carry no flags. A
 * pointer stands for its address. None is larger or deeper than a fixed limit, so each operation
 * takes constant time; past the limit it gives NO_EXPR, as it does for an operand that is NO_EXPR.
 *
 * The operands of one expression must all be defined at some one point of the function. */
#ifndef IRF_SCEV_EXPR_H
#define IRF_SCEV_EXPR_H

#include "cfg/flow.h"
#include "ir/module.h"
#include "support/map.h"
#include "support/vec.h"

// clang-format off
typedef struct { uint32_t index; } ExprId;
// clang-format on
#define NO_EXPR ((ExprId){NO_INDEX})

/* Operands are sorted by kind, in this order. */
typedef enum {
    EXPR_CONSTANT,
    EXPR_TRUNC,
    EXPR_ZEXT,
    EXPR_SEXT,
    EXPR_ADD,
    EXPR_MUL,
    EXPR_UDIV,       /* by zero, it gives zero */
    EXPR_RECURRENCE, /* {a,+,b,+,c} is a + b*k + c*k*(k-1)/2 in round k, from 0, of its loop */
    EXPR_UMAX,
    EXPR_SMAX,
    EXPR_UMIN,
    EXPR_SMIN,
    EXPR_UMIN_SEQ, /* as EXPR_UMIN, but operands after one that is zero may be poison */
    EXPR_VALUE,
} ExprKind;

enum { EXPR_MAX_SIZE = 400, EXPR_MAX_DEPTH = 24, EXPR_MAX_OPERANDS = 24 };

typedef struct {
    uint8_t kind, width, depth;
    bool has_recurrence;
    uint32_t size;  /* nodes, were it written out */
    uint32_t scope; /* where it is first defined: see `expr_is_invariant` */
    uint32_t operand_count;
    const ExprId *operands;
    uint32_t fingerprint;    /* of its structure, so that it does not depend on the order of ids */
    const struct Form *form; /* kept for sum.h */
    uint64_t leaves;         /* a bit for each value and loop in it; those may share bits */
    union {
        Int constant;
        ValueId value; /* EXPR_VALUE */
        struct {
            LoopId loop; /* after the loop, a recurrence has its value of the last round */
            ValueId phi; /* the first phi found to follow it, or NO_VALUE; only good for a name */
        };
    };
} Expr;

typedef struct {
    const Function *function;
    const Flow *flow;
    Arena *arena;
    VEC(Expr *) nodes;
    Map by_hash;
    uint32_t recent_constants[16]; /* guesses, which spare most constants the map */
} Exprs;

/* The node never moves. */
static inline const Expr *expr_at(const Exprs *exprs, ExprId id)
{
    assert(id.index < exprs->nodes.count);
    return exprs->nodes.items[id.index];
}

static inline unsigned expr_width(const Exprs *exprs, ExprId id)
{
    return expr_at(exprs, id)->width;
}

/* Is it a constant? If so, sets `bits`. False for NO_EXPR. */
static inline bool expr_as_constant(const Exprs *exprs, ExprId id, Int *bits)
{
    if (!id_exists(id) || expr_at(exprs, id)->kind != EXPR_CONSTANT)
        return false;
    *bits = expr_at(exprs, id)->constant;
    return true;
}

/* Scopes follow the dominator tree in preorder, two to a block. The even one is that of what is
 * fixed before the block starts. */
static inline uint32_t scope_before(const Flow *flow, BlockId block)
{
    return 2 * dom_node(&flow->dom, block)->first;
}

/* Is an expression that is defined in the loop the same on every round? False for NO_EXPR. */
static inline bool expr_is_invariant(const Exprs *exprs, ExprId id, LoopId loop)
{
    BlockId header = loop_at(&exprs->flow->loops, loop)->header;
    return id_exists(id) && expr_at(exprs, id)->scope <= scope_before(exprs->flow, header);
}

/* Is it {start,+,step} in this loop? If so, sets both; they are invariant. False for NO_EXPR. */
bool expr_as_affine(const Exprs *exprs, ExprId id, LoopId loop, ExprId *start, ExprId *step);

/* `bits` is truncated to the width. */
ExprId expr_constant(Exprs *exprs, Int bits, unsigned width);
/* The value itself. `fixed_in` is NO_LOOP, or a loop around its definition on whose every round it
 * is the same. */
ExprId expr_value(Exprs *exprs, ValueId value, unsigned width, LoopId fixed_in);

ExprId expr_add(Exprs *exprs, ExprId a, ExprId b);
ExprId expr_add_constant(Exprs *exprs, ExprId a, Int bits);
ExprId expr_sub(Exprs *exprs, ExprId a, ExprId b);
ExprId expr_mul(Exprs *exprs, ExprId a, ExprId b);
ExprId expr_scale(Exprs *exprs, ExprId a, Int factor);
ExprId expr_udiv(Exprs *exprs, ExprId a, ExprId b);
ExprId expr_urem(Exprs *exprs, ExprId a, ExprId b);
/* One of the five kinds of minimum and maximum. */
ExprId expr_extreme(Exprs *exprs, ExprKind kind, ExprId a, ExprId b);
/* EXPR_UMIN_SEQ of any number of operands of one width. Only this may pass the limit on size. */
ExprId expr_first_of(Exprs *exprs, const ExprId *operands, uint32_t count);
/* Truncates, or else extends by `extension`, which is EXPR_ZEXT or EXPR_SEXT. */
ExprId expr_resize(Exprs *exprs, ExprKind extension, ExprId a, unsigned width);

/* `start` in round 0, and `step` more after each round. `start` must be invariant. NO_EXPR unless
 * `step` is invariant too, or is a recurrence of the same loop. */
ExprId expr_recurrence(Exprs *exprs, LoopId loop, ExprId start, ExprId step);
/* The value of a recurrence in the round `round`, an unsigned number of any width. */
ExprId expr_in_round(Exprs *exprs, ExprId recurrence, ExprId round);

/* The operator of `model`, which is no leaf, applied to other operands. */
ExprId expr_rebuild(Exprs *exprs, const Expr *model, const ExprId *operands);

#endif
