/* What each instruction of one function may do besides computing its result. For a call that is
 * what the call site and the callee's summary leave open. One pass to build; queries are O(1). */
#ifndef IRF_EFFECTS_EFFECTS_H
#define IRF_EFFECTS_EFFECTS_H

#include "effects/summaries.h"
#include "reason/trace.h"

typedef enum {
    MAY_STOP = 1 << 0,   /* neither hand on control nor unwind: exit, spin, `longjmp` */
    MAY_UNWIND = 1 << 1, /* to the caller; an `invoke`, to its unwind successor */
    MAY_FREE = 1 << 2,
    MAY_SYNC = 1 << 3, /* with another thread, which may then free or write anything */
    MAY_READ = 1 << 4,
    MAY_WRITE = 1 << 5,
    MAY_PROGRESS = 1 << 6,     /* do what `mustprogress` counts: volatile, atomics, I/O, or stop */
    MAY_RETURN_TWICE = 1 << 7, /* `setjmp` and its kin */
} Effect;

typedef struct {
    const AttrList *callee; /* what the call may assume of its callee; `no_attr_list` if nothing */
    uint64_t flags;         /* the function attributes of call site and callee together */
    uint16_t memory;        /* the accesses that it may make, as MEMORY_AT bits */
    uint8_t bundle_access;  /* MEMORY_READ and MEMORY_WRITE: what its bundles may do anywhere */
    bool is_quiet;          /* as in Summary */
    bool never_calls_back;  /* likewise */
    bool is_deduced;        /* likewise */
    bool ends_in_length;    /* likewise */
    bool is_library;        /* `callee` is the summary's `as_library` */
} CallEffects;

typedef struct {
    const Function *function;
    uint8_t *of_value;  /* Effect bits, for values below `instruction_end` */
    uint8_t *of_block;  /* of all the instructions of a block together */
    CallEffects *calls; /* indexed like the function's `calls` */
    ValueId *call_ids;  /* the calls, in order */
    uint32_t call_count;
    uint8_t of_function; /* of all blocks together, unreachable ones included */
} Effects;

/* Summaries are read now; later changes to them do not show. */
Effects *effects_new(const Function *function, const Summaries *summaries, Arena *arena);

/* Reads the summaries of the callees again. Linear in the calls and blocks. True if a call has
 * changed in whether it can return or unwind. */
bool effects_update(Effects *effects, const Summaries *summaries);

/* May the instruction have any of the effects in `mask`? */
static inline bool effects_may(const Effects *effects, ValueId instruction, unsigned mask)
{
    assert(instruction.index < effects->function->instruction_end);
    return (effects->of_value[instruction.index] & mask) != 0;
}

/* Has this `landingpad` a clause that every exception matches? */
bool pad_catches_all(const Function *function, const Value *pad);

/* An exception that matches no clause enters a `landingpad` only if that has `cleanup`. */
bool invoke_may_skip_pad(const Function *function, const Value *invoke);

/* May control fail to reach the next instruction, or a successor of this terminator? `ret` and
 * `unreachable` have no effects: they have no successors. */
static inline bool effects_may_not_continue(const Effects *effects, ValueId instruction)
{
    const Value *value = value_at(effects->function, instruction);
    return effects_may(effects, instruction, MAY_STOP) ||
           (effects_may(effects, instruction, MAY_UNWIND) &&
            (value->op != OP_INVOKE || invoke_may_skip_pad(effects->function, value)));
}

static inline const CallEffects *effects_of_call(const Effects *effects, const Value *call)
{
    assert(op_is_call(call->op));
    return &effects->calls[call->call];
}

/* Has just one of caller and callee `null_pointer_is_valid`? Then `dereferenceable` rules out null
 * on one side only, and does not carry over. */
static inline bool effects_differ_on_null(const Effects *effects, const Value *call)
{
    return (effects->function->attrs->function->flags ^ effects_of_call(effects, call)->flags) &
           ATTR_BIT(NULL_POINTER_IS_VALID);
}

/* Is it undefined behaviour if poison or undef comes out of the set? */
static inline bool attrs_demand_defined(const AttrSet *set)
{
    return attrs_have(set, NOUNDEF) || set->dereferenceable;
}

/* The ATTR_BITs that the call site or the callee has at `position`. Cheaper than the whole set. */
static inline uint64_t effects_call_flags(const Effects *effects, const Value *call,
                                          Position position)
{
    return attrs_at(call_site(effects->function, call)->attrs, position)->flags |
           attrs_at(effects_of_call(effects, call)->callee, position)->flags;
}

/* Can the call's own flags and attributes make poison of a result of which `known` holds? */
static inline bool call_poisons_result(const Function *function, const Value *call,
                                       const AttrSet *known)
{
    const AttrSet *own = call_site(function, call)->attrs->result;
    return call->flags & FLAGS_MAKING_POISON ||
           own->flags & POISONING_ATTRS & ~(known->flags & ATTR_BIT(NONNULL)) ||
           own->align_log2 > known->align_log2 ||
           (own->range && !attrs_imply(known, own, ATTR_RANGE));
}

/* What the callee says at `position` that holds at this call. The call's own flags and attributes
 * may make poison of a result that the body or the library gave defined, so then only what is
 * stated counts. */
static inline const AttrSet *effects_callee_attrs(const Effects *effects, const Value *call,
                                                  Position position)
{
    const CallEffects *found = effects_of_call(effects, call);
    const CallSite *site = call_site(effects->function, call);
    if (position == AT_RESULT && id_exists(site->callee) &&
        !attrs_have(site->attrs->result, NOUNDEF) &&
        call_poisons_result(effects->function, call, found->callee->result))
        return function_at(effects->function->module, site->callee)->attrs->result;
    return attrs_at(found->callee, position);
}

/* All that the call site and the callee say at `position`. Of a `byval` argument the callee sees a
 * copy, so the set then says only what holds of the caller's pointer. */
AttrSet effects_call_attrs(const Effects *effects, const Value *call, Position position);

/* May a callee reach memory through an argument of this type? Any struct or array counts. */
static inline bool type_may_point(const Types *types, TypeId id)
{
    if (id.index < TYPE_INDEX_FREE)
        return id.index == TYPE_INDEX_PTR;
    TypeKind kind = type_at(types, type_scalar(types, id))->kind;
    return kind == TYPE_POINTER || kind == TYPE_STRUCT || kind == TYPE_ARRAY;
}

/* MEMORY_READ and MEMORY_WRITE: what the call may do through such an argument. */
unsigned effects_argument_access(const Effects *effects, const Value *call, uint32_t argument);

/* The CAPTURE bits that a function with these attributes has the means for. One that only reads,
 * and gives back neither a result nor an exception, can tell of an address only by not returning.
 */
static inline unsigned captures_possible(const AttrSet *function, bool is_void)
{
    if (!is_void || ~function->memory_denied & MEMORY_ALL_WRITES || !attrs_have(function, NOUNWIND))
        return CAPTURE_ALL;
    return attrs_have(function, WILLRETURN) ? 0 : CAPTURE_ADDRESS;
}

/* The CAPTURE bits that the call may capture of that pointer argument. */
unsigned effects_argument_captures(const Effects *effects, const Value *call, uint32_t argument);

/* The first instruction after the phis of the block to which an `invoke` unwinds. */
static inline const Value *invoke_pad(const Function *function, const Value *invoke)
{
    const Value *pad =
        &function->values[block_at(function, block_successor(function, invoke->block, 1))->first];
    while (pad->op == OP_PHI)
        pad++;
    return pad;
}

/* Is it a volatile access, or such an intrinsic with its flag set? */
bool instruction_is_volatile(const Function *function, const Value *instruction);

/* The argument that the call is known to return, or NO_VALUE. */
ValueId effects_returned_argument(const Effects *effects, const Value *call);

/* Notes why the call has `attr` at `position`: the IR states it, the library promises it, or it
 * was deduced for the callee, which is then cited. */
void effects_cite_attr(const Effects *effects, const Value *call, Position position, Attr attr,
                       Trace *trace);

/* For one of MAY_STOP, MAY_UNWIND, MAY_FREE and MAY_SYNC. If the instruction may have the effect,
 * notes that obstacle. If it is a call that cannot, notes why not. */
void effects_explain(const Effects *effects, ValueId instruction, Effect effect, Trace *trace);

#endif
