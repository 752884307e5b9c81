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

/* The same, split and kept, to be read only. */
typedef struct Form {
    Int constant;
    const Term *terms;
    uint32_t count;
    unsigned width;
} Form;

static inline Form sum_form(const Sum *sum)
{
    return (Form){sum->constant, sum->terms, sum->count, sum->width};
}

/* For `form_of` only. */
const Form *form_make(Exprs *exprs, ExprId expr);

/* An expression with too many terms is one atom. */
static inline const Form *form_of(Exprs *exprs, ExprId expr)
{
    const Form *form = expr_at(exprs, expr)->form;
    return form ? form : form_make(exprs, expr);
}

static inline bool form_is_atom(const Form *form, ExprId expr)
{
    return form->count == 1 && id_equal(form->terms[0].atom, expr);
}

/* A bit for each atom; atoms may share bits. */
static inline uint64_t form_atoms(const Form *form)
{
    uint64_t atoms = 0;
    for (uint32_t i = 0; i < form->count; i++)
        atoms |= (uint64_t)1 << form->terms[i].atom.index % 64;
    return atoms;
}

/* 0 if it has no such atom. */
static inline Int form_factor_of(const Form *form, ExprId atom)
{
    for (uint32_t i = 0; i < form->count; i++)
        if (id_equal(form->terms[i].atom, atom))
            return form->terms[i].factor;
    return 0;
}

/* Makes it zero. The terms are left untouched, which an initializer would not do. */
static inline void sum_start(Sum *sum, unsigned width, bool splits)
{
    sum->constant = 0;
    sum->width = width;
    sum->count = 0;
    sum->failed = false;
    sum->splits = splits;
}

/* Makes it `b - factor * a`. */
void sum_start_difference(Sum *sum, const Form *b, const Form *a, Int factor);

/* Adds `factor * expr`. */
void sum_add(Exprs *exprs, Sum *sum, ExprId expr, Int factor);
/* The same without taking the expression apart. */
void sum_add_atom(Sum *sum, ExprId atom, Int factor);
void sum_add_form(Sum *sum, const Form *form, Int factor);

/* The canonical expression. */
ExprId sum_finish(Exprs *exprs, const Sum *sum);

/* Is `a - b` a constant? */
bool expr_differ_by_constant(Exprs *exprs, ExprId a, ExprId b);

/* `q` such that `q * divisor` is the expression, term by term and modulo 2^width; or NO_EXPR. */
ExprId expr_divide_terms(Exprs *exprs, ExprId expr, Int divisor);

#endif
