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

/* The store that alone in the loop changes what the load reads, and writes just that: the same
 * type, at an address that is the same on every round. NO_VALUE if there is none such. If there is,
 * notes why in the trace. */
ValueId aliases_only_store(Aliases *aliases, ValueId load, LoopId loop);

/* The value that such a load would read as the loop is entered, if a store shortly before shows it;
 * otherwise NO_VALUE. */
ValueId aliases_value_on_entry(Aliases *aliases, ValueId load, LoopId loop);

/* Are these plain loads or stores of one type, at one offset from one pointer? */
bool accesses_coincide(const Function *function, const Value *a, const Value *b);

#endif
