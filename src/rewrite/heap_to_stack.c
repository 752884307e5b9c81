#include "rewrite/heap_to_stack.h"

#include "effects/object.h"
#include "ir/uses.h"

enum {
    LARGEST_BLOCK = 128,    /* bytes */
    LARGEST_GROWTH = 1024,  /* of one frame */
    DEFAULT_ALIGN_LOG2 = 4, /* what `malloc` gives at most, on any target of ours */
    LARGEST_ALIGN_LOG2 = 8,
};

typedef struct {
    Analysis *analysis;
    const Function *function;
    Uses uses;
    uint32_t *owner; /* by value: the allocation that it is known to point into */
    uint64_t growth;

    /* The block in hand. */
    ValueId call;
    const RareAttrs *allocator;
    uint8_t align_log2;
    bool is_passed;        /* to a callee that may load from it */
    ValueId shows_address; /* a call that may keep its address, or NO_VALUE */
    VEC(ValueId) waiting, frees, tail_calls;
} Mover;

static const RareAttrs *allocator_of(const Effects *effects, const Value *call)
{
    const CallSite *site = call_site(effects->function, call);
    const RareAttrs *own = site->attrs->function->rare;
    const RareAttrs *rare =
        own && own->alloc_kind ? own : effects_of_call(effects, call)->callee->function->rare;
    return rare && rare->alloc_kind && rare->alloc_family.length ? rare : NULL;
}

static bool blocked(const Mover *mover, Rule obstacle, ValueId site)
{
    return because_of(mover->analysis->trace, obstacle, site, false);
}

/* The slot must be as aligned as the allocator, its attributes or its argument say. */
static bool find_alignment(Mover *mover, const Value *call)
{
    const Effects *effects = mover->analysis->effects;
    unsigned align_log2 =
        MAX_OF(effects_call_attrs(effects, call, AT_RESULT).align_log2, DEFAULT_ALIGN_LOG2);
    for (uint32_t i = 0; i < call_site(mover->function, call)->argument_count; i++) {
        if (!(effects_call_flags(effects, call, (Position)i) & ATTR_BIT(ALLOCALIGN)))
            continue;
        Int alignment = 0;
        value_as_int(mover->function, operand(mover->function, call, i), &alignment);
        if (!int_is_power_of_two(alignment))
            return false;
        align_log2 = MAX_OF(align_log2, int_bit_length(alignment) - 1);
    }
    mover->align_log2 = (uint8_t)align_log2;
    return align_log2 <= LARGEST_ALIGN_LOG2;
}

/* Only phis could carry a pointer of one round into the next, and we follow none: so two blocks of
 * one call are never in use at once, and may share a slot. Nor can a followed pointer be to any
 * other block, so a deallocation that we drop frees nothing else. */
static bool derive(Mover *mover, ValueId id)
{
    if (mover->owner[id.index] != NO_INDEX)
        return mover->owner[id.index] == mover->call.index;
    mover->owner[id.index] = mover->call.index;
    vec_push(mover->analysis->arena, &mover->waiting, id);
    return true;
}

static bool follow_free(Mover *mover, ValueId pointer, const Value *call)
{
    const RareAttrs *deallocator = allocator_of(mover->analysis->effects, call);
    ValueId id = value_id(mover->function, call);
    vec_push(mover->analysis->arena, &mover->frees, id);
    return (deallocator && deallocator->alloc_kind == ALLOC_FREE &&
            str_equal(deallocator->alloc_family, mover->allocator->alloc_family) &&
            id_equal(pointer, mover->call) && call->op == OP_CALL &&
            id_equal(call->type, TYPE(VOID))) ||
           blocked(mover, BLOCKED_BLOCK_FREED_ELSEWHERE, id);
}

/* Some intrinsics mean more of a slot than of a block, or outlast its round: `llvm.lifetime.start`
 * and `llvm.invariant.start`. So only those that copy or fill may have the pointer. */
static bool follow_call(Mover *mover, ValueId pointer, Use use)
{
    const Effects *effects = mover->analysis->effects;
    const Value *call = value_at(mover->function, use.user);
    const CallSite *site = call_site(mover->function, call);
    if (use.operand >= site->argument_count || call->flags & FLAG_MUSTTAIL ||
        (site->intrinsic && !intrinsic_moves_memory(site->intrinsic)))
        return blocked(mover, BLOCKED_BLOCK_ESCAPES, use.user);
    uint64_t flags = effects_call_flags(effects, call, (Position)use.operand);
    if (flags & ATTR_BIT(ALLOCPTR))
        return follow_free(mover, pointer, call);
    bool is_returned = flags & ATTR_BIT(RETURNED) && !(flags & ATTRS_OF_COPIES);
    unsigned captures = effects_argument_captures(effects, call, use.operand);
    if (!is_returned)
        captures |= captures >> CAPTURE_RESULT_SHIFT;
    if (captures & CAPTURE_PROVENANCE)
        return blocked(mover, BLOCKED_BLOCK_ESCAPES, use.user);
    if (effects_may(effects, use.user, MAY_FREE) && !(flags & ATTR_BIT(NOFREE)) &&
        effects_argument_access(effects, call, use.operand) & MEMORY_WRITE)
        return blocked(mover, BLOCKED_BLOCK_FREED_ELSEWHERE, use.user);
    effects_cite_attr(effects, call, (Position)use.operand, ATTR_CAPTURES, mover->analysis->trace);
    effects_cite_attr(effects, call, flags & ATTR_BIT(NOFREE) ? (Position)use.operand : AT_FUNCTION,
                      ATTR_NOFREE, mover->analysis->trace);
    if (captures & CAPTURE_ADDRESS & ~CAPTURE_IS_NULL)
        mover->shows_address = use.user;
    mover->is_passed |= !site->intrinsic;
    if (call->flags & FLAG_TAIL)
        vec_push(mover->analysis->arena, &mover->tail_calls, use.user);
    return !is_returned || derive(mover, use.user);
}

static bool follow_use(Mover *mover, ValueId pointer, Use use)
{
    const Value *user = value_at(mover->function, use.user);
    if (op_is_call(user->op))
        return follow_call(mover, pointer, use);
    if (user->op == OP_GEP || user->op == OP_BITCAST)
        return derive(mover, use.user);
    bool is_address =
        id_exists(access_address(mover->function, user)) && use.operand == (user->op == OP_STORE);
    return is_address || user->op == OP_ICMP || blocked(mover, BLOCKED_BLOCK_ESCAPES, use.user);
}

/* A block that is never freed keeps its address from all later objects, and a slot does not. */
static bool address_may_be_reused(const Mover *mover)
{
    if (!id_exists(mover->shows_address))
        return true;
    Context *context = analysis_with_counts(mover->analysis)->context;
    for (uint32_t i = 0; i < mover->frees.count; i++)
        if (context_will_run_on(context, mover->call, mover->frees.items[i]))
            return true;
    return blocked(mover, BLOCKED_BLOCK_ESCAPES, mover->shows_address);
}

/* The bytes that the program may use: an attribute of the result may promise more than were asked
 * for. 0 if they are not known. */
static uint64_t block_size(const Mover *mover, const Value *call)
{
    uint64_t size = 0;
    if (!allocation_size(mover->function, call, mover->allocator, &size) || !size)
        return 0;
    AttrSet result = effects_call_attrs(mover->analysis->effects, call, AT_RESULT);
    return MAX_OF(size, MAX_OF(result.dereferenceable, result.dereferenceable_or_null));
}

/* A slot may lie at address 0 where that is valid. The program takes it for a failure, unless the
 * allocator has promised never to give null. */
static bool may_break_nonnull(const Mover *mover, const Value *call)
{
    return null_is_valid(mover->function, call->type) &&
           effects_call_flags(mover->analysis->effects, call, AT_RESULT) & ATTR_BIT(NONNULL);
}

/* A new block holds undef, but a slot that is used again may hold poison from the last round. */
static bool needs_zeroing(const Mover *mover)
{
    const LoopForest *loops = &mover->analysis->flow->loops;
    return mover->allocator->alloc_kind & ALLOC_ZEROED || loops->has_irreducible ||
           id_exists(loop_of(loops, value_at(mover->function, mover->call)->block));
}

/* A load may have promised that the block's bytes never change, which those of such a slot do. */
static bool keeps_invariants(const Mover *mover)
{
    const Function *original = mover->analysis->body.original;
    bool may_promise =
        mover->is_passed ? original->module->has_invariants : original->has_invariants;
    return !may_promise || !needs_zeroing(mover) ||
           blocked(mover, BLOCKED_BLOCK_MAY_BE_INVARIANT, mover->call);
}

/* In a coroutine or beside `setjmp`, the frame does not follow the control flow that we see. */
static bool may_move(Mover *mover, const Value *call, uint64_t size)
{
    const Function *function = mover->function;
    if (call->op != OP_CALL || call->flags & FLAG_MUSTTAIL || !id_equal(call->type, TYPE(PTR)) ||
        function->module->has_typed_pointers ||
        function->module->types->layout.alloca_address_space || body_is_opaque(function) ||
        mover->analysis->effects->of_function & MAY_RETURN_TWICE || may_break_nonnull(mover, call))
        return blocked(mover, BLOCKED_FRAME_UNSUITED, mover->call);
    if (!size || size > LARGEST_BLOCK || mover->growth + size > LARGEST_GROWTH ||
        !find_alignment(mover, call))
        return blocked(mover, BLOCKED_BLOCK_NOT_SMALL, mover->call);
    if (!mover->owner) {
        mover->uses = uses_build(function, mover->analysis->arena);
        mover->owner = NEW_NONE(mover->analysis->arena, uint32_t, function->value_count);
    }
    mover->waiting.count = mover->frees.count = mover->tail_calls.count = 0;
    mover->shows_address = NO_VALUE;
    mover->is_passed = false;
    derive(mover, mover->call);
    while (mover->waiting.count) {
        ValueId pointer = vec_pop(&mover->waiting);
        UseList uses = uses_of(&mover->uses, pointer);
        for (uint32_t i = 0; i < uses.count; i++)
            if (!follow_use(mover, pointer, uses.items[i]))
                return false;
    }
    return keeps_invariants(mover) && address_may_be_reused(mover);
}

/* The slot is part of the frame, so the stack does not grow in a loop. */
static void move(Mover *mover, uint64_t size, Folder *folder)
{
    const Body *body = &mover->analysis->body;
    Trace *trace = mover->analysis->trace;
    ValueId call = body_original(body, mover->call);
    NewInstruction block = {.op = OP_ALLOCA, .align_log2 = mover->align_log2, .bytes = size};
    EditOperand slot = folder_insert(folder, (ValueId){body->original->argument_count}, block);
    if (needs_zeroing(mover))
        folder_insert(
            folder, call,
            (NewInstruction){
                .op = OP_STORE, .align_log2 = block.align_log2, .bytes = size, .operands = {slot}});
    folder_remove(folder, call, slot);
    for (uint32_t i = 0; i < mover->tail_calls.count; i++)
        vec_push(
            folder->keep, folder->edits,
            (Edit){.kind = EDIT_DROP_TAIL, .at = body_original(body, mover->tail_calls.items[i])});
    for (uint32_t i = 0; i < mover->frees.count; i++) {
        ValueId release = mover->frees.items[i];
        folder_remove(folder, body_original(body, release), (EditOperand){0});
        TraceMark mark = trace_open(trace);
        trace_rule(trace, RULE_FREES_MOVED_BLOCK, release);
        trace_cite(trace, topic_of_value(TOPIC_REWRITE, mover->function, mover->call));
        trace_conclude(trace, mark, topic_of_value(TOPIC_REWRITE, mover->function, release),
                       NO_FIGURES);
    }
    mover->growth += size;
}

void heap_to_stack_add(Folder *folder)
{
    Analysis *analysis = folder->analysis;
    const Function *function = analysis->function;
    Mover mover = {analysis, function};
    for (uint32_t i = 0; i < analysis->effects->call_count; i++) {
        ValueId id = analysis->effects->call_ids[i];
        const Value *call = value_at(function, id);
        mover.allocator = allocator_of(analysis->effects, call);
        if (!mover.allocator || !(mover.allocator->alloc_kind & ALLOC_NEW) ||
            !(mover.allocator->alloc_kind & (ALLOC_ZEROED | ALLOC_UNINITIALIZED)) ||
            !cfg_is_reachable(&analysis->flow->cfg, call->block))
            continue;
        mover.call = id;
        uint64_t size = block_size(&mover, call);
        TraceMark mark = trace_open(analysis->trace);
        if (!may_move(&mover, call, size)) {
            trace_give_up(analysis->trace, mark, topic_of_value(TOPIC_REWRITE, function, id));
            continue;
        }
        folder_conclude(folder, mark, RULE_BLOCK_STAYS_HERE, id);
        move(&mover, size, folder);
    }
}
