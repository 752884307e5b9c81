/* How a call of a function turns out: whether it comes back, and with what. Linear. */
#ifndef IRF_DEDUCE_OUTCOME_H
#define IRF_DEDUCE_OUTCOME_H

#include "deduce/draft.h"
#include "deduce/live.h"
#include "value/values.h"

/* Adds `willreturn`, `returned`, and the `range` and `noundef` of the result. A new range is
 * allocated from `keep`. The context must know which loops have been proved to end. */
void outcome_deduce(Draft *draft, Values *values, const Live *live, Arena *keep);

/* Is it only a loop that is not known to end that keeps the function from being `willreturn`? */
bool outcome_waits_on_loop(Values *values, const Live *live);

/* Narrows the `range` of the set to a range that is not empty, if an attribute can state it. */
bool attrs_narrow_range(AttrSet *set, Range range, Arena *keep);

/* Does the set turn some values of that range into poison? `range` is null for other than an
 * integer. Then `noundef` does not hold behind it merely because it holds before. */
bool attrs_may_poison(const AttrSet *set, const Range *range);

#endif
