#include "ir/gep.h"

GepWalk gep_walk(const Function *function, const Value *gep)
{
    assert(gep->op == OP_GEP);
    const Type *result = function_type_at(function, gep->type);
    if (result->kind != TYPE_POINTER)
        return (GepWalk){.failed = true};
    uint64_t largest_scale = (uint64_t)int_mask(MIN_OF(result->index_width - 1, 64U));
    return (GepWalk){function, gep, 1, gep->gep.source, false, largest_scale};
}

bool gep_next(GepWalk *walk, GepTerm *term)
{
    if (walk->failed || walk->next >= walk->gep->operand_count)
        return false;
    const Function *function = walk->function;
    bool is_first = walk->next == 1; /* it steps over whole objects, not into one */
    ValueId index = operand(function, walk->gep, walk->next++);
    const Type *type = function_type_at(function, walk->type);

    if (!is_first && type->kind == TYPE_STRUCT) {
        Int member;
        walk->failed = !type->has_size || !value_as_int(function, index, &member) ||
                       member >= type->member_count || type->offsets[member] > walk->largest_scale;
        if (walk->failed)
            return false;
        *term = (GepTerm){NO_VALUE, type->offsets[member]};
        walk->type = type->members[member];
        return true;
    }
    bool in_vector = !is_first && type->kind == TYPE_VECTOR;
    walk->failed = !is_first && type->kind != TYPE_ARRAY && !in_vector;
    if (!is_first && !walk->failed)
        walk->type = type->element;
    const Type *element = function_type_at(function, walk->type);
    /* The elements of a vector are packed, so padded ones have no stride to speak of. */
    walk->failed |= !element->has_size || element->stride > walk->largest_scale ||
                    (in_vector && element->width != 8 * element->stride);
    *term = (GepTerm){index, element->stride};
    return !walk->failed;
}
