/* Whether a bound that used ranges within the loop may rest on undefined behaviour. */
#include "bounds/slice.h"
#include "effects/object.h"

/* The range of a result leaves out the operands that make it poison. */
static bool may_make_poison(const Function *function, const Value *value)
{
    Intrinsic intrinsic = value_intrinsic(function, value);
    Int bits = 0;
    if (value->flags & FLAGS_MAKING_POISON)
        return true;
    if (value->op == OP_SHL || value->op == OP_LSHR || value->op == OP_ASHR)
        return !value_as_int(function, operand(function, value, 1), &bits) ||
               bits >= type_int_width(value->type);
    if (intrinsic == INTRINSIC_ABS || intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ)
        return !value_as_int(function, operand(function, value, 1), &bits) || bits;
    return false;
}

/* The range of a load from a constant table takes it that the load is in bounds. */
static bool is_trusting(const Bounder *bounder, const Value *value)
{
    if (value->op != OP_LOAD)
        return may_make_poison(bounder->function, value);
    ValueId object = object_of(bounder->function, operand(bounder->function, value, 0));
    return id_exists(object) && value_at(bounder->function, object)->op == OP_GLOBAL &&
           global_at(bounder->function->module, value_at(bounder->function, object)->global)->bytes;
}

/* An `assume` narrows ranges whether or not a branch depends on it. If a block has one, that is
 * the nearest condition at its end. */
static bool has_assumption(const Bounder *bounder)
{
    const Function *function = bounder->function;
    BlockList blocks = bounder->loop->blocks;
    for (uint32_t i = 0; i < blocks.count; i++) {
        ConditionWalk walk =
            conditions_at(bounder->values, block_terminator(function, blocks.items[i]));
        Condition nearest;
        if (conditions_next(&walk, &nearest) && bounder_varies(bounder, nearest.site) &&
            value_at(function, nearest.site)->op == OP_CALL)
            return true;
    }
    return false;
}

unsigned bounder_trust(Bounder *bounder)
{
    Slice slice;
    slice_start(&slice, bounder);
    bool trusts = !slice_add_every_branch(&slice) || has_assumption(bounder);
    for (uint32_t i = 0; i < slice.count && !trusts; i++) {
        const Value *value = value_at(bounder->function, slice.items[i]);
        trusts = is_trusting(bounder, value) || value->operand_count > MOST_SLICED;
        for (uint32_t o = 0; !trusts && value->op != OP_LOAD && o < value->operand_count; o++)
            slice_add_value(&slice, operand(bounder->function, value, o));
    }
    return trusts || slice.is_full ? RESTS_ON_UB : 0;
}
