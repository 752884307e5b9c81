/* Whether a bound that used ranges within the loop may rest on undefined behaviour. */
#include "bounds/slice.h"
#include "effects/object.h"

/* The range of a load from a constant table takes it that the load is in bounds. */
static bool is_trusting(const Bounder *bounder, const Value *value)
{
    if (value->op != OP_LOAD)
        return value->flags & FLAGS_MAKING_POISON;
    ValueId object = object_of(bounder->function, operand(bounder->function, value, 0));
    return id_exists(object) && value_at(bounder->function, object)->op == OP_GLOBAL &&
           global_at(bounder->function->module, value_at(bounder->function, object)->global)->bytes;
}

unsigned bounder_trust(Bounder *bounder)
{
    Slice slice;
    slice_start(&slice, bounder);
    bool trusts = !slice_add_every_branch(&slice);
    for (uint32_t i = 0; i < bounder->test_count; i++)
        trusts |= value_at(bounder->function, bounder->tests[i].site)->op == OP_CALL;
    for (uint32_t i = 0; i < slice.count && !trusts; i++) {
        const Value *value = value_at(bounder->function, slice.items[i]);
        trusts = is_trusting(bounder, value) || value->operand_count > MOST_SLICED;
        for (uint32_t o = 0; !trusts && value->op != OP_LOAD && o < value->operand_count; o++)
            slice_add_value(&slice, operand(bounder->function, value, o));
    }
    return trusts || slice.is_full ? RESTS_ON_UB : 0;
}
