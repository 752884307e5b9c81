/* Sees through local variables: a copy of a function in which each part of a stack slot whose
 * address does not escape is an SSA value. Almost linear.
 *
 * The copy has the same id, arguments and blocks, so the same Flow. Its values are renumbered: the
 * slots, their accesses and their lifetime markers are gone, and phis are new. */
#ifndef IRF_LOCALS_PROMOTE_H
#define IRF_LOCALS_PROMOTE_H

#include "cfg/flow.h"

typedef struct {
    const Function *function; /* what the analyses read: `original` itself if it has no such slot */
    const Function *original;
    const ValueId *sources; /* by value of the copy: its original, or the slot of a new value */
    const ValueId *copies;  /* by value of the original */
} Body;

/* For a verified function with a body. */
Body body_promote(const Function *original, const Flow *flow, Arena *out, Arena scratch);

/* The function as it is. */
static inline Body body_unchanged(const Function *original)
{
    return (Body){.function = original, .original = original};
}

/* For a value that only the copy has, such as a new phi, the `alloca` of the original whose
 * contents it stands for. NO_VALUE for all others. A new instruction has the Origin of that slot.
 */
static inline ValueId body_slot_of(const Body *body, ValueId value)
{
    if (!body->sources || value_at(body->function, value)->op == OP_ALLOCA)
        return NO_VALUE;
    ValueId source = body->sources[value.index];
    return value_at(body->original, source)->op == OP_ALLOCA ? source : NO_VALUE;
}

/* The original of a value of the copy. NO_VALUE for a new one. */
static inline ValueId body_original(const Body *body, ValueId value)
{
    if (!body->sources)
        return value;
    return id_exists(body_slot_of(body, value)) ? NO_VALUE : body->sources[value.index];
}

/* The value of the copy that equals a value of the original: for a dropped load, the value that it
 * reads. NO_VALUE for any other dropped instruction. */
static inline ValueId body_value(const Body *body, ValueId original)
{
    return body->copies ? body->copies[original.index] : original;
}

#endif
