/* The allocated object that a pointer is based on. Each question looks at a bounded number of
 * values, and needs no table. */
#ifndef IRF_EFFECTS_OBJECT_H
#define IRF_EFFECTS_OBJECT_H

#include "effects/effects.h"

/* The one value from which the pointer comes by offsets, phis and selects; NO_VALUE if there are
 * several, or if they are too far away. Where a loop makes that value anew, the pointer may come
 * from an earlier round's. */
ValueId object_of(const Function *function, ValueId pointer);

/* Did this call of the function make the object, or is it promised sole access to it? */
bool object_is_local(const Effects *effects, ValueId object);

/* Can no access through one touch what an access through the other writes? False for NO_VALUE. */
bool objects_are_distinct(const Effects *effects, ValueId a, ValueId b);

/* Does the value point to the start of an object of at most `*size` bytes, if to any object? */
bool object_size(const Effects *effects, ValueId object, uint64_t *size);

/* Does a call ask for a constant number of bytes, by the `allocsize` of `allocator`? That may be
 * null. */
bool allocation_size(const Function *function, const Value *call, const RareAttrs *allocator,
                     uint64_t *size);

#endif
