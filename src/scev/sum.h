/* An expression taken apart as `constant + factor * atom + ...`, modulo 2^width. Sums live on the
 * stack, so to add and compare them makes no new expression. */
#ifndef IRF_SCEV_SUM_H
#define IRF_SCEV_SUM_H

#include "scev/expr.h"

typedef struct {
    Int factor; /* never zero */
    ExprId atom;
} Term;

typedef struct {
    Int constant;
    unsigned width;
    uint32_t count;
    bool failed; /* it has too many terms, or was given NO_EXPR */
    bool splits; /* {a,+,c} is taken apart too, as a + c * {0,+,1} */
    Term terms[EXPR_MAX_OPERANDS];
} Sum;

/* Makes it zero. The terms are left untouched, which an initializer would not do. */
static inline void sum_start(Sum *sum, unsigned width, bool splits)
{
    sum->constant = 0;
    sum->width = width;
    sum->count = 0;
    sum->failed = false;
    sum->splits = splits;
}

/* Adds `factor * expr`. */
void sum_add(Exprs *exprs, Sum *sum, ExprId expr, Int factor);
/* The same without taking the expression apart. */
void sum_add_atom(Sum *sum, ExprId atom, Int factor);
void sum_add_sum(Sum *sum, const Sum *other, Int factor);

/* 0 if the sum has no such atom. */
Int sum_factor_of(const Sum *sum, ExprId atom);

/* The canonical expression. */
ExprId sum_finish(Exprs *exprs, const Sum *sum);

/* Is `a - b` a constant? If so, sets `difference`. */
bool expr_differ_by_constant(Exprs *exprs, ExprId a, ExprId b, Int *difference);

/* `q` such that `q * divisor` is the expression, term by term and modulo 2^width; or NO_EXPR. */
ExprId expr_divide_terms(Exprs *exprs, ExprId expr, Int divisor);

#endif
