/* What one instruction says of its result, as a linear sum of its operands. All is O(1).
 *
 * Each instruction here is poison if an operand is. So where the result is not poison, neither are
 * the terms of the sum. */
#ifndef IRF_BOUNDS_DEFINITION_H
#define IRF_BOUNDS_DEFINITION_H

#include "bounds/linear.h"

/* The result is congruent to `sum`, modulo 2 to the power of its width. */
typedef struct {
    Linear sum;
    SignedInt least, most; /* what the instruction's flags promise of the sum */
} Congruence;

/* For additions, offsets, multiples and casts. Where flags leave a choice, operands are read as
 * `reading`, which is not READ_EITHER. */
bool congruence_of(const Values *values, ValueId value, Reading reading, Congruence *result);

/* Do the flags promise that the result, in this reading, is the sum itself? */
static inline bool congruence_is_exact(const Congruence *congruence, Reading reading)
{
    return congruence->most < NO_LIMIT && (congruence->least < 0) == (reading == READ_SIGNED);
}

/* `scale` times the result is at most `sum`; or at least, for a lower limit. */
typedef struct {
    Linear sum;
    int64_t scale;
} Limit;

typedef struct {
    uint32_t count;
    bool one_holds; /* one of the limits holds, and we do not know which; otherwise all do */
    Limit items[2];
} Limits;

/* For masks, quotients, remainders, minima and maxima: the upper limits of a term with a positive
 * factor, or the lower limits of one with a negative factor. `first` is the range of operand 0. */
void limits_of(const Values *values, Summand term, Range first, Limits *limits);

/* Has `limits_of` anything to say of this instruction? */
bool has_limits(const Function *function, const Value *value);

#endif
