/* May a loop change what a load reads? From distinct objects, captures, memory attributes and
 * type-based alias metadata. A question looks at a bounded number of the loop's writes. */
#ifndef IRF_EFFECTS_ALIAS_H
#define IRF_EFFECTS_ALIAS_H

#include "cfg/flow.h"
#include "effects/effects.h"

typedef struct Aliases Aliases;

/* O(1): the tables are built on demand, in `arena`. */
Aliases *aliases_new(const Effects *effects, const Flow *flow, Arena *arena, Trace *trace);

/* Does nothing in the loop change what the load reads, as long as its address stays the same? The
 * proof assumes that there is no undefined behaviour. If it is so, notes why in the trace. */
bool aliases_load_is_fixed(Aliases *aliases, ValueId load, LoopId loop);

/* The first instruction of the loop that may change it, the load itself if it is volatile or
 * atomic, or NO_VALUE. Leaves no note. */
ValueId aliases_first_change(Aliases *aliases, ValueId load, LoopId loop);

#endif
