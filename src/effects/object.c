#include "effects/object.h"

enum { MOST_OFFSETS = 12, MOST_SOURCES = 16, MOST_OPERANDS = 64 };

static ValueId without_offsets(const Function *function, ValueId pointer)
{
    for (unsigned step = 0; step < MOST_OFFSETS; step++) {
        const Value *value = value_at(function, pointer);
        if (value->op != OP_GEP && value->op != OP_BITCAST)
            return pointer;
        pointer = operand(function, value, 0);
    }
    return NO_VALUE;
}

typedef struct {
    ValueId items[MOST_SOURCES];
    uint32_t count;
} Sources;

static bool add_source(const Function *function, Sources *sources, ValueId pointer)
{
    pointer = without_offsets(function, pointer);
    for (uint32_t i = 0; i < sources->count; i++) {
        if (id_equal(sources->items[i], pointer))
            return true;
    }
    if (!id_exists(pointer) || sources->count == MOST_SOURCES)
        return false;
    sources->items[sources->count++] = pointer;
    return true;
}

ValueId object_of(const Function *function, ValueId pointer)
{
    Sources sources;
    sources.count = 0;
    ValueId object = NO_VALUE;
    add_source(function, &sources, pointer);
    for (uint32_t s = 0; s < sources.count; s++) {
        const Value *value = value_at(function, sources.items[s]);
        if (value->op != OP_PHI && value->op != OP_SELECT) {
            if (id_exists(object))
                return NO_VALUE;
            object = sources.items[s];
            continue;
        }
        for (uint32_t i = value->op == OP_SELECT; i < value->operand_count; i++) {
            if (i > MOST_OPERANDS || !add_source(function, &sources, operand(function, value, i)))
                return NO_VALUE;
        }
    }
    return object;
}

/* `noalias` ends when a coroutine first suspends, though its body goes on. */
bool object_is_local(const Effects *effects, ValueId object)
{
    const Value *value = value_at(effects->function, object);
    if (value->op == OP_ARGUMENT)
        return !body_is_opaque(effects->function) &&
               attrs_at(effects->function->attrs, (Position)object.index)->flags &
                   (ATTR_BIT(NOALIAS) | ATTR_BIT(BYVAL));
    if (op_is_call(value->op))
        return effects_call_flags(effects, value, AT_RESULT) & ATTR_BIT(NOALIAS);
    return value->op == OP_ALLOCA;
}

static bool is_variable(const Function *function, const Value *value)
{
    return value->op == OP_GLOBAL &&
           global_at(function->module, value->global)->kind == GLOBAL_VARIABLE;
}

/* No argument and no global is based on a local object. A pointer that was loaded may be. */
bool objects_are_distinct(const Effects *effects, ValueId a, ValueId b)
{
    if (!id_exists(a) || !id_exists(b) || id_equal(a, b))
        return false;
    const Value *first = value_at(effects->function, a), *second = value_at(effects->function, b);
    if (object_is_local(effects, a))
        return second->op == OP_ARGUMENT || second->op == OP_GLOBAL || object_is_local(effects, b);
    if (object_is_local(effects, b))
        return first->op == OP_ARGUMENT || first->op == OP_GLOBAL;
    return is_variable(effects->function, first) && is_variable(effects->function, second);
}

static bool size_of_type(const Function *function, TypeId id, uint64_t *size)
{
    const Type *type = function_type_at(function, id);
    *size = type->stride;
    return type->has_size;
}

static bool multiply_by(const Function *function, ValueId factor, uint64_t *size)
{
    Int count;
    return value_as_int(function, factor, &count) && !__builtin_mul_overflow(*size, count, size);
}

bool allocation_size(const Function *function, const Value *call, const RareAttrs *allocator,
                     uint64_t *size)
{
    if (!allocator || !allocator->alloc_size[0])
        return false;
    *size = 1;
    for (unsigned i = 0; i < 2 && allocator->alloc_size[i]; i++) {
        uint32_t argument = allocator->alloc_size[i] - 1;
        if (argument >= call_site(function, call)->argument_count ||
            !multiply_by(function, operand(function, call, argument), size))
            return false;
    }
    return true;
}

/* `allocsize` promises at least that many bytes. Only the library's allocators promise no more. */
static bool size_of_result(const Effects *effects, const Value *call, uint64_t *size)
{
    const CallEffects *known = effects_of_call(effects, call);
    return known->is_library &&
           allocation_size(effects->function, call, known->callee->function->rare, size);
}

/* A variable that is only declared, or that the linker may replace, may be larger than its type. */
bool object_size(const Effects *effects, ValueId object, uint64_t *size)
{
    const Function *function = effects->function;
    const Value *value = value_at(function, object);
    if (value->op == OP_ALLOCA)
        return size_of_type(function, value->slot.type, size) &&
               (!value->operand_count || multiply_by(function, operand(function, value, 0), size));
    if (op_is_call(value->op))
        return size_of_result(effects, value, size);
    if (value->op == OP_ARGUMENT) {
        const AttrSet *set = attrs_at(function->attrs, (Position)object.index);
        return attrs_have(set, BYVAL) && size_of_type(function, set->pointee, size);
    }
    if (!is_variable(function, value))
        return false;
    const Global *global = global_at(function->module, value->global);
    return global->is_defined && !global_is_replaceable(function->module, global) &&
           size_of_type(function, global->content_type, size);
}
