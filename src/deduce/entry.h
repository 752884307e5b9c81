/* What a function demands of its parameters: what every path from its entry demands before it may
 * leave the function, stop, or circle for ever. A forward data flow over those paths alone, which
 * are short in most functions. Linear. */
#ifndef IRF_DEDUCE_ENTRY_H
#define IRF_DEDUCE_ENTRY_H

#include "deduce/draft.h"
#include "deduce/live.h"
#include "value/values.h"

/* Adds `nonnull`, `noundef`, `align` and the two `dereferenceable`s. The draft must already say
 * whether the function frees or synchronises. True if more would hold were its loops known to end.
 */
bool entry_deduce(Draft *draft, Values *values, const Live *live);

/* May `dereferenceable` stand on a parameter of a function with these attributes? LLVM takes it to
 * last for the whole call, so nothing must be able to free the object before the return. */
static inline bool objects_last_through(const AttrSet *function)
{
    return attrs_have(function, NOFREE) && attrs_have(function, NOSYNC);
}

#endif
