/* What an instruction demands of the pointers that it uses: a run that reaches it with any other
 * pointer has undefined behaviour. Also what the outcome of a test says. Linear in the operands. */
#ifndef IRF_DEDUCE_DEMAND_H
#define IRF_DEDUCE_DEMAND_H

#include "deduce/pointer.h"
#include "value/values.h"

/* What a pointer must be. The facts of a GEP are carried back to its base, which poison would not
 * allow; so a GEP gets a demand only where it must not be poison either. */
typedef struct {
    ValueId pointer;
    PointerFacts facts;
    Rule rule;
    uint32_t argument; /* for RULE_PASSED_AS and RULE_COPIED */
} Demand;

typedef struct {
    const Effects *effects;
    Values *values; /* to bound the length of a copy; may be null */
    Arena *arena;
    VEC(Demand) found; /* the answer to the last question */
} Demands;

/* A volatile access may be meant for an address that is not memory, so it demands nothing. */
static inline Demand demand_of_access(const Function *function, const Value *access)
{
    Demand demand = {access_address(function, access), .rule = RULE_ACCESSED};
    if (access->flags & FLAG_VOLATILE)
        return demand;
    const Type *type = function_type_at(function, access_type(function, access));
    uint32_t bytes = type->has_size ? pointer_bytes(type->size) : 0;
    bool nonnull = bytes && !null_is_valid(function, value_at(function, demand.pointer)->type);
    if (bytes)
        demand.facts =
            (PointerFacts){bytes, bytes, access->access.align_log2, nonnull, true, false};
    return demand;
}

/* These two set `found`. */
void demands_of_instruction(Demands *demands, const Value *instruction);
void demands_of_condition(Demands *demands, ValueId condition, bool outcome);

/* A demand that has told us something, in a list that runs from the latest to the first. */
typedef struct Evidence {
    const struct Evidence *earlier;
    ValueId at;
    Demand demand;
} Evidence;

const Evidence *evidence_add(const Evidence *earlier, ValueId at, const Demand *demand,
                             Arena *arena);

/* Notes each piece that bears on the attribute; with `one_suffices`, only as many as it needs. */
void evidence_note(const Evidence *evidence, Attr attr, bool one_suffices, const Effects *effects,
                   Trace *trace);

#endif
