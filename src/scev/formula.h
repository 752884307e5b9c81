/* A copy of one expression that needs nothing but its function: it outlives the Evolution, prints
 * in LLVM's notation, and can be walked and evaluated. Linear in its size. */
#ifndef IRF_SCEV_FORMULA_H
#define IRF_SCEV_FORMULA_H

#include "scev/expr.h"

/* The meaning of each kind is in expr.h. */
typedef struct {
    uint8_t kind, width;
    uint32_t operand_count;
    const uint32_t *operands; /* indices of earlier nodes */
    union {
        Int constant;
        /* EXPR_VALUE: an integer, or a pointer that stands for its address. In the count of a loop
         * it may be an instruction of that loop, which then gives the same on every round. */
        ValueId value;
        struct {
            BlockId header; /* of the recurrence's loop */
            ValueId phi;    /* a phi that follows the recurrence unless it is poison, or NO_VALUE */
        };
    };
} FormulaNode;

/* A tree, no deeper than EXPR_MAX_DEPTH + 1, in postorder: the root is last. */
typedef struct {
    const Function *function;
    const FormulaNode *nodes;
    uint32_t count;
} Formula;

/* Null for NO_EXPR. */
const Formula *formula_of(const Exprs *exprs, ExprId expr, Arena *out);

static inline const FormulaNode *formula_root(const Formula *formula)
{
    return &formula->nodes[formula->count - 1];
}

static inline const FormulaNode *formula_operand(const Formula *formula, const FormulaNode *node,
                                                 uint32_t index)
{
    assert(index < node->operand_count);
    return &formula->nodes[node->operands[index]];
}

/* Is it a constant? If so, sets `bits`. False for null. */
static inline bool formula_as_constant(const Formula *formula, Int *bits)
{
    if (!formula || formula_root(formula)->kind != EXPR_CONSTANT)
        return false;
    *bits = formula_root(formula)->constant;
    return true;
}

/* `numbers` has an item for each node. On entry it holds the number of each EXPR_VALUE, and for
 * each EXPR_RECURRENCE the round, from 0, that its loop is in or ended in. On return it holds the
 * number of every node. The result is the root's. */
Int formula_evaluate(const Formula *formula, Int *numbers);

typedef struct {
    bool is_pointer;   /* it is that of a pointer, whose base then needs no `ptrtoint` */
    bool as_count;     /* a constant that stands alone is written unsigned */
    const char *flags; /* what to write after the outermost operator, such as "<nuw>"; or null */
    /* Spells the values, for a function whose names are not its own; null for `put_value_name`. */
    void (*put_name)(Buffer *out, const void *context, ValueId value);
    const void *context;
} FormulaStyle;

/* In LLVM's notation. */
void put_formula(Buffer *out, const Formula *formula, FormulaStyle style);

#endif
