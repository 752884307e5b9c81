/* How large a linear sum of values can be at a point. A search of a bounded number of steps.
 *
 * It takes out the term that is defined last, as in Fourier-Motzkin elimination: by the term's
 * definition, by a condition on it, or by its range. At a phi or a select it looks at each case.
 *
 * An undef value may differ from use to use, but no branch may depend on that. So a run takes the
 * same path as one in which each value is frozen where it is defined, and we speak of that run. */
#ifndef IRF_BOUNDS_MAXIMUM_H
#define IRF_BOUNDS_MAXIMUM_H

#include "bounds/cell.h"
#include "bounds/linear.h"
#include "bounds/point.h"

typedef struct {
    Values *values;
    LoopId loop;         /* its header's phis are left as they are */
    const Linear *given; /* if not null, a sum that is known not to be negative */
    int steps_left;
    unsigned depth;
    Cell cell;
    bool saw_quotient, saw_wrap, saw_choice; /* so more might follow if a floor were given */
    Points points;
} Maximiser;

/* Which answers are worth the search. It stops at one of `enough` or less, and does not go through
 * the cases of a phi or select once one of them gives `useless` or more. */
typedef struct {
    SignedInt enough, useless;
} Aim;

#define AIM_AT_MOST(limit) ((Aim){limit, (limit) + 1})
#define AIM_BELOW(limit) ((Aim){-NO_LIMIT, limit})

void maximiser_start(Maximiser *maximiser, Values *values, LoopId loop);

/* A number that the sum does not exceed: NO_LIMIT if none is found, and -NO_LIMIT if no run comes
 * to the point. If one is found, no term of the sum is poison. Each term's definition must dominate
 * the point. */
SignedInt maximum_of(Maximiser *maximiser, const Linear *sum, const Point *point, Aim aim);

#endif
