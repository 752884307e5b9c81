#include "effects/effects.h"

#include "effects/library.h"
#include "ir/dialect.h"

enum {
    READ_WRITE = MEMORY_READ | MEMORY_WRITE,
    VOLATILE_EFFECTS = MAY_SYNC | MAY_PROGRESS,
    UNKNOWN_CODE = MAY_STOP | MAY_FREE | MAY_SYNC | MAY_READ | MAY_WRITE | MAY_PROGRESS,
};

/* The MEMORY_AT bits of that access to every kind of memory. */
#define MEMORY_ANYWHERE(access) (MEMORY_ALL_READS * (access))

bool instruction_is_volatile(const Function *function, const Value *instruction)
{
    if (!intrinsic_moves_memory(value_intrinsic(function, instruction)))
        return instruction->flags & FLAG_VOLATILE;
    Int flag = 1;
    value_as_int(function, operand(function, instruction, 3), &flag);
    return flag != 0;
}

bool pad_catches_all(const Function *function, const Value *pad)
{
    enum { MOST_CLAUSES = 256 }; /* of a `landingpad`, which any number of calls may share */
    for (uint32_t i = 0; i < MIN_OF(pad->operand_count, MOST_CLAUSES); i++) {
        const Value *clause = operand_value(function, pad, i);
        const Type *type = function_type_at(function, clause->type);
        if (clause->op == OP_NULL || (type->kind == TYPE_ARRAY && type->length == 0))
            return true;
    }
    return false;
}

bool invoke_may_skip_pad(const Function *function, const Value *invoke)
{
    const Value *pad = invoke_pad(function, invoke);
    return pad->op == OP_LANDINGPAD && !(pad->flags & FLAG_CLEANUP) &&
           !pad_catches_all(function, pad);
}

/* Whoever gives a bundle its meaning may do more than the callee does. */
static uint8_t access_of_bundles(const CallSite *site)
{
    uint8_t access = 0;
    for (uint32_t i = 0; i < site->bundle_count && site->intrinsic != INTRINSIC_ASSUME; i++)
        if (site->bundles[i].kind != BUNDLE_FUNCLET)
            access |= site->bundles[i].kind == BUNDLE_DEOPT ? MEMORY_READ : READ_WRITE;
    return access;
}

static inline CallEffects callee_of(const Effects *effects, const Summaries *summaries,
                                    const CallSite *site)
{
    if (!id_exists(site->callee))
        return (CallEffects){.callee = &no_attr_list};
    const Summary *summary = summary_of(summaries, site->callee);
    CallEffects call = {
        .callee = summary->attrs, .is_quiet = summary->is_quiet, .is_deduced = summary->is_deduced};
    if (summary->as_library) {
        const Function *callee = function_at(effects->function->module, site->callee);
        call.is_library = library_applies(effects->function, site->attrs->function, callee);
        call.callee = call.is_library ? summary->as_library : summary->attrs;
        call.is_quiet &= call.is_library;
        call.ends_in_length = call.is_library && summary->ends_in_length;
    }
    uint64_t flags = call.callee->function->flags | site->attrs->function->flags;
    call.never_calls_back =
        summary->is_defined ? summary->never_calls_back : (flags & ATTR_BIT(NOCALLBACK)) != 0;
    return call;
}

/* Objective-C attaches a second call, which may release the result and so run any code. */
static void add_attached_call(CallEffects *call, const CallSite *site)
{
    for (uint32_t i = 0; i < site->bundle_count; i++) {
        if (site->bundles[i].kind != BUNDLE_ATTACHED_CALL)
            continue;
        call->flags &=
            ~(ATTR_BIT(NOFREE) | ATTR_BIT(NOSYNC) | ATTR_BIT(WILLRETURN) | ATTR_BIT(NORECURSE));
        call->is_quiet = call->never_calls_back = false;
    }
}

/* Funclets also catch faults of the hardware, which `nounwind` does not rule out. */
static bool may_catch_faults(const Function *function, const Value *call)
{
    return call->op == OP_INVOKE && invoke_pad(function, call)->op != OP_LANDINGPAD;
}

/* Freeing counts as a write, and so does each access that can synchronise. So a call that only
 * reads does neither, unless it is `convergent`; nor does it make progress. The call or the callee
 * must say so alone, since the two may count such a write under different kinds of memory. */
static inline CallEffects call_effects(const Effects *effects, const Summaries *summaries,
                                       const Value *value)
{
    const CallSite *site = call_site(effects->function, value);
    CallEffects call = callee_of(effects, summaries, site);
    const AttrSet *at_call = site->attrs->function, *at_callee = call.callee->function;
    call.bundle_access = access_of_bundles(site);
    unsigned memory =
        (MEMORY_ALL & ~at_callee->memory_denied) | MEMORY_ANYWHERE(call.bundle_access);
    call.memory = (uint16_t)(memory & ~at_call->memory_denied);
    call.flags = at_call->flags | at_callee->flags;
    if (!(memory & MEMORY_ALL_WRITES) || !(~at_call->memory_denied & MEMORY_ALL_WRITES)) {
        bool is_alone = !(call.flags & ATTR_BIT(CONVERGENT));
        call.flags |= ATTR_BIT(NOFREE) | (is_alone ? ATTR_BIT(NOSYNC) : 0);
        call.is_quiet |= is_alone && call.flags & ATTR_BIT(WILLRETURN);
    }
    if (!id_exists(site->callee)) {
        const Value *target = value_at(effects->function, call_target(effects->function, value));
        if (target->op == OP_ASM && !(target->flags & FLAG_MAY_UNWIND))
            call.flags |= ATTR_BIT(NOUNWIND);
        if (target->op == OP_ASM && target->flags & FLAG_SIDE_EFFECT)
            call.is_quiet = false;
    } else if (intrinsic_moves_memory(site->intrinsic) &&
               instruction_is_volatile(effects->function, value)) {
        call.flags &= ~(ATTR_BIT(NOSYNC) | ATTR_BIT(WILLRETURN));
        call.memory |= MEMORY_AT(MEMORY_INACCESSIBLE, READ_WRITE);
        call.is_quiet = false;
    }
    add_attached_call(&call, site);
    if (call.flags & ATTR_BIT(NOUNWIND) && may_catch_faults(effects->function, value))
        call.flags &= ~ATTR_BIT(NOUNWIND);
    return call;
}

static unsigned effects_of_a_call(const CallEffects *call)
{
    bool returns = call->flags & ATTR_BIT(WILLRETURN);
    return (returns ? 0 : MAY_STOP) | (returns && call->is_quiet ? 0 : MAY_PROGRESS) |
           (call->flags & ATTR_BIT(NOUNWIND) ? 0 : MAY_UNWIND) |
           (call->flags & ATTR_BIT(NOFREE) ? 0 : MAY_FREE) |
           (call->flags & ATTR_BIT(NOSYNC) ? 0 : MAY_SYNC) |
           (call->memory & MEMORY_ALL_READS ? MAY_READ : 0) |
           (call->memory & MEMORY_ALL_WRITES ? MAY_WRITE : 0) |
           (call->flags & ATTR_BIT(RETURNS_TWICE) ? MAY_RETURN_TWICE : 0);
}

/* A volatile write may stop the program. A monotonic access orders nothing, but a loop may well
 * wait on one. */
static unsigned effects_of_access(const Module *module, const Value *access)
{
    unsigned found =
        (access->op != OP_STORE ? MAY_READ : 0) | (access->op != OP_LOAD ? MAY_WRITE : 0);
    if (access->flags & FLAG_VOLATILE) {
        bool may_stop = found & MAY_WRITE || module->release >= RELEASE_OF_STOPPING_LOADS;
        found |= VOLATILE_EFFECTS | (may_stop ? MAY_STOP : 0);
    }
    if (access->access.ordering != NOT_ATOMIC)
        found |= MAY_PROGRESS;
    bool is_signal_fence = access->op == OP_FENCE && access->access.single_thread;
    if (access->access.ordering > ORDER_MONOTONIC && !is_signal_fence)
        found |= MAY_SYNC | (module->release >= RELEASE_OF_SYNC_EFFECTS ? MAY_FREE : 0);
    return found;
}

static unsigned effects_of_instruction(const Module *module, const Value *value)
{
    switch (value->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
    case OP_FENCE:
        return effects_of_access(module, value);
    case OP_VA_ARG:
        return MAY_READ | MAY_WRITE;
    case OP_CATCHPAD: /* it may copy the exception, and `catchret` may destroy it */
    case OP_CATCHRET:
        return UNKNOWN_CODE;
    case OP_RESUME:
    case OP_CATCHSWITCH:
    case OP_CLEANUPRET:
        return value->flags & FLAG_UNWINDS_TO_CALLER ? MAY_UNWIND : 0;
    default:
        return 0;
    }
}

/* After `of_block` comes a copy that leaves out the calls whose summaries may change. */
static uint8_t *fixed_effects(const Effects *effects)
{
    return effects->of_block + effects->function->block_count;
}

static inline unsigned read_call(Effects *effects, const Summaries *summaries, ValueId id)
{
    const Value *value = value_at(effects->function, id);
    CallEffects call = call_effects(effects, summaries, value);
    effects->calls[value->call] = call;
    return effects->of_value[id.index] = (uint8_t)effects_of_a_call(&call);
}

Effects *effects_new(const Function *function, const Summaries *summaries, Arena *arena)
{
    uint8_t *of_value =
        NEW(arena, uint8_t, function->instruction_end + 2 * (size_t)function->block_count);
    Effects *effects = NEW_RAW(arena, Effects, 1);
    *effects = (Effects){function, of_value, of_value + function->instruction_end,
                         NEW_RAW(arena, CallEffects, function->call_count),
                         NEW_RAW(arena, ValueId, function->call_count)};
    const Value *values = function->values;
    for (uint32_t b = 0; b < function->block_count; b++) {
        unsigned fixed = 0, open = 0;
        for (uint32_t i = function->blocks[b].first, end = function->blocks[b].end; i < end; i++) {
            if (values[i].op < OP_LOAD || values[i].op == OP_BR)
                continue;
            if (!op_is_call(values[i].op)) {
                fixed |= of_value[i] =
                    (uint8_t)effects_of_instruction(function->module, &values[i]);
                continue;
            }
            effects->call_ids[effects->call_count++] = (ValueId){i};
            unsigned found = read_call(effects, summaries, (ValueId){i});
            *(effects->calls[values[i].call].is_deduced ? &open : &fixed) |= found;
        }
        fixed_effects(effects)[b] = (uint8_t)fixed;
        effects->of_function |= effects->of_block[b] = (uint8_t)(fixed | open);
    }
    return effects;
}

bool effects_update(Effects *effects, const Summaries *summaries)
{
    const Function *function = effects->function;
    memcpy(effects->of_block, fixed_effects(effects), function->block_count);
    uint64_t changed = 0;
    for (uint32_t i = 0; i < effects->call_count; i++) {
        const Value *value = value_at(function, effects->call_ids[i]);
        const CallEffects *call = &effects->calls[value->call];
        if (!call->is_deduced)
            continue;
        uint64_t before = call->flags;
        effects->of_block[value->block.index] |=
            (uint8_t)read_call(effects, summaries, effects->call_ids[i]);
        changed |= before ^ call->flags;
    }
    unsigned all = 0;
    for (uint32_t b = 0; b < function->block_count; b++)
        all |= effects->of_block[b];
    effects->of_function = (uint8_t)all;
    return changed & (ATTR_BIT(NORETURN) | ATTR_BIT(NOUNWIND));
}

static const uint64_t attr_of_access[READ_WRITE + 1] = {[0] = ATTR_BIT(READNONE),
                                                        [MEMORY_READ] = ATTR_BIT(READONLY),
                                                        [MEMORY_WRITE] = ATTR_BIT(WRITEONLY)};

AttrSet effects_call_attrs(const Effects *effects, const Value *call, Position position)
{
    const CallEffects *found = effects_of_call(effects, call);
    const AttrSet *at_call = attrs_at(call_site(effects->function, call)->attrs, position);
    AttrSet both = attrs_union(at_call, effects_callee_attrs(effects, call, position));
    if (position == AT_FUNCTION) {
        both.flags = found->flags;
        both.memory_denied = MEMORY_ALL & ~found->memory;
    } else if (attrs_have(&both, BYVAL)) {
        both = (AttrSet){.flags = ATTR_BIT(BYVAL) | ATTR_BIT(READONLY) | ATTR_BIT(NOFREE),
                         .pointee = both.pointee,
                         .captures_denied = CAPTURE_ALL};
    } else if (found->bundle_access && position != AT_RESULT) {
        unsigned access = attrs_access(&both) | (found->bundle_access & attrs_access(at_call));
        both.flags = (both.flags & ~ACCESS_ATTRS) | attr_of_access[access];
    }
    return both;
}

unsigned effects_argument_access(const Effects *effects, const Value *call, uint32_t argument)
{
    const CallSite *site = call_site(effects->function, call);
    const CallEffects *found = effects_of_call(effects, call);
    const AttrSet *at_call = attrs_at(site->attrs, (Position)argument);
    const AttrSet *at_callee = attrs_at(found->callee, (Position)argument);
    if ((at_call->flags | at_callee->flags) & ATTR_BIT(BYVAL))
        return MEMORY_READ;
    unsigned allowed = attrs_access(at_callee) | found->bundle_access;
    return attrs_access(at_call) & allowed & found->memory >> 2 * MEMORY_ARGUMENT;
}

unsigned effects_argument_captures(const Effects *effects, const Value *call, uint32_t argument)
{
    const CallEffects *found = effects_of_call(effects, call);
    const AttrSet *at_call =
        attrs_at(call_site(effects->function, call)->attrs, (Position)argument);
    const AttrSet *at_callee = attrs_at(found->callee, (Position)argument);
    if ((at_call->flags | at_callee->flags) & ATTR_BIT(BYVAL))
        return 0;
    AttrSet whole = {.flags = found->flags, .memory_denied = MEMORY_ALL & ~found->memory};
    /* The label to which a `callbr` goes is as good as a result. */
    return captures_possible(&whole, id_equal(call->type, TYPE(VOID)) && call->op != OP_CALLBR) &
           ~(unsigned)(at_call->captures_denied | at_callee->captures_denied);
}

ValueId effects_returned_argument(const Effects *effects, const Value *call)
{
    const Function *function = effects->function;
    uint32_t count =
        id_equal(call->type, TYPE(VOID)) ? 0 : call_site(function, call)->argument_count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t flags = effects_call_flags(effects, call, (Position)i);
        if (flags & ATTR_BIT(RETURNED) && !(flags & ATTRS_OF_COPIES) &&
            id_equal(operand_value(function, call, i)->type, call->type))
            return operand(function, call, i);
    }
    return NO_VALUE;
}
