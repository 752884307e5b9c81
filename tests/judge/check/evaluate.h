/* The number that a formula stands for at one moment of a run. */
#ifndef IRF_JUDGE_EVALUATE_H
#define IRF_JUDGE_EVALUATE_H

#include "machine/machine.h"
#include "scev/formula.h"

typedef struct {
    const Frame *frame;
    const uint32_t *rounds; /* by header: the backedges taken since its loop was last entered */
    /* Stands for a value that is poison or undef. An equation must hold whatever that is. */
    uint64_t filler;
    bool used_filler;
} Moment;

Int evaluate(Moment *moment, const Formula *formula, const FormulaNode *node);

/* Has the outermost operator, in some order of its terms or in some round so far, left the signed
 * or the unsigned numbers? `signed_step` reads the step of an unsigned recurrence as signed. */
bool evaluate_wraps(Moment *moment, const Formula *formula, bool is_signed, bool signed_step);

#endif
