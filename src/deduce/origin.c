#include "deduce/origin.h"

#include "effects/object.h"

static uint32_t size_of(const Function *function, TypeId id)
{
    const Type *type = function_type_at(function, id);
    return type->has_size ? pointer_bytes(type->size) : 0;
}

/* The variable of a thread dies with it, and its address belongs to that thread. An alias may
 * name an expression that is poison. */
static PointerFacts facts_of_global(const Function *function, const Value *value)
{
    const Global *global = global_at(function->module, value->global);
    PointerFacts facts = {.defined = !global_may_be_poison(global)};
    if (global->linkage == LINKAGE_EXTERN_WEAK || global->is_absolute ||
        global->kind > GLOBAL_FUNCTION)
        return facts;
    facts.nonnull = !null_is_valid(function, value->type);
    if (global->kind == GLOBAL_VARIABLE) {
        facts.bytes = facts.bytes_or_null = size_of(function, global->content_type);
        facts.align_log2 = global->has_align ? global->align_log2 : 0;
        facts.lasting = !global->is_thread_local;
    }
    return facts;
}

/* A load from a slot outside its lifetime gives poison, and does not trap. But `stackrestore` may
 * release a slot that is not part of the frame. */
static PointerFacts facts_of_slot(const Function *function, const Value *slot)
{
    bool is_in_frame = id_equal(slot->block, ENTRY_BLOCK) && slot->operand_count == 0 &&
                       !(slot->flags & (FLAG_INALLOCA | FLAG_AFTER_STACKSAVE));
    uint32_t bytes = is_in_frame ? size_of(function, slot->slot.type) : 0;
    return (PointerFacts){
        bytes, bytes,      slot->slot.align_log2, !null_is_valid(function, slot->type),
        true,  is_in_frame};
}

/* An allocator may fail, so its block is there only if the result is not null. */
static PointerFacts facts_of_result(const Effects *effects, const Value *call)
{
    const Function *function = effects->function;
    const CallEffects *callee = effects_of_call(effects, call);
    AttrSet set = effects_call_attrs(effects, call, AT_RESULT);
    const RareAttrs *rare = call_site(function, call)->attrs->function->rare;
    if (!rare || !rare->alloc_size[0])
        rare = callee->callee->function->rare;
    uint64_t size = 0;
    if (allocation_size(function, call, rare, &size) && size <= INT32_MAX)
        set.dereferenceable_or_null = MAX_OF(set.dereferenceable_or_null, size);
    PointerFacts facts =
        pointer_of_attrs(&set, null_is_valid(function, call->type) ||
                                   callee->flags & ATTR_BIT(NULL_POINTER_IS_VALID));
    if (!facts.nonnull && effects_differ_on_null(effects, call))
        facts.bytes = 0;
    return facts;
}

/* An `inttoptr` of a known number has that address, but no bytes: its object is not known. */
static PointerFacts facts_of_number(const Function *function, const Value *cast)
{
    const Value *number = operand_value(function, cast, 0);
    if (number->op == OP_PTRTOINT && operand_value(function, number, 0)->op == OP_GLOBAL &&
        id_equal(operand_value(function, number, 0)->type, cast->type) &&
        type_int_width(number->type) >= function_type_at(function, cast->type)->width) {
        PointerFacts same = facts_of_global(function, operand_value(function, number, 0));
        return (PointerFacts){
            .align_log2 = same.align_log2, .nonnull = same.nonnull, .defined = same.defined};
    }
    Int address = 0;
    if (!value_as_int(function, operand(function, cast, 0), &address) ||
        !id_equal(cast->type, TYPE(PTR)))
        return (PointerFacts){0};
    address =
        int_truncate(address, MIN_OF(function_type_at(function, cast->type)->index_width, 64U));
    return (PointerFacts){
        .align_log2 = (uint8_t)MIN_OF(int_trailing_zeros(address, 0), (unsigned)MOST_ALIGN_LOG2),
        .nonnull = address != 0,
        .defined = true};
}

Demand origin_facts(const Effects *effects, ValueId pointer)
{
    const Function *function = effects->function;
    const Value *value = value_at(function, pointer);
    switch (value->op) {
    case OP_LOAD:
        if (!value->access.promises)
            return (Demand){pointer};
        return (Demand){
            pointer,
            pointer_of_attrs(load_promises(function, value), null_is_valid(function, value->type)),
            RULE_LOAD_PROMISES};
    case OP_CALL:
    case OP_INVOKE:
        return (Demand){pointer, facts_of_result(effects, value), RULE_RESULT_OF_CALL};
    case OP_ALLOCA:
        return (Demand){pointer, facts_of_slot(function, value), RULE_ADDRESS_OF_OBJECT};
    case OP_GLOBAL:
        return (Demand){pointer, facts_of_global(function, value), RULE_ADDRESS_OF_OBJECT};
    case OP_NULL: {
        PointerFacts facts = NULL_POINTER_FACTS;
        facts.lasting = !null_is_valid(function, value->type);
        return (Demand){pointer, facts, RULE_CONSTANT_POINTER};
    }
    case OP_POISON:
        return (Demand){pointer,
                        {ANY_BYTES, ANY_BYTES, ANY_ALIGN_LOG2, true, false, true},
                        RULE_CONSTANT_POINTER};
    case OP_INTTOPTR:
        return (Demand){pointer, facts_of_number(function, value), RULE_CONSTANT_POINTER};
    default:
        return (Demand){pointer};
    }
}
