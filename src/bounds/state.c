/* A bound for a loop that must end, from the number of states that decide when it does.
 *
 * Suppose that the way a round goes is a function of some of the header's phis alone. If those took
 * the same values twice, the loop would repeat itself for ever. So with `w` bits among them, at
 * most 2^w rounds start. Poison and undef add no states: no branch may depend on them, so the run
 * takes the path of one in which they are all zero. */
#include "bounds/slice.h"
#include "scev/translate.h"

enum { MOST_BITS = 112 };

/* The other branches do not matter if each round makes every exit test, and cannot get stuck. */
static bool add_exits(Slice *slice)
{
    const Bounder *bounder = slice->bounder;
    const Loop *loop = bounder->loop;
    if (loop->end != bounder->id.index + 1 || loop->has_irreducible || loop->latches.count > 1 ||
        loop->exit_count > MOST_SLICED_BLOCKS)
        return slice_add_every_branch(slice);
    for (uint32_t i = 0; i < loop->exit_count; i++) {
        if (!flow_on_every_round(bounder->values->flow, bounder->id, loop->exits[i].from))
            return slice_add_every_branch(slice);
        if (!slice_add_branch(slice, loop->exits[i].from))
            return false;
    }
    return true;
}

/* Is the result decided by the operands, and for a phi by the path? Not so for `freeze`, nor for
 * floating-point results, whose NaNs and zeros may differ, nor for a mask of a non-integral
 * pointer. */
static bool is_determined(Slice *slice, ValueId id)
{
    Bounder *bounder = slice->bounder;
    const Value *value = value_at(bounder->function, id);
    if (function_type_at(bounder->function, value->type)->kind == TYPE_FLOATING)
        return false;
    switch (value->op) {
    case OP_PHI:
        return bounder_is_counter(bounder, id) ? values_width(bounder->values, id) > 0
                                               : slice_add_every_branch(slice);
    case OP_LOAD:
        return aliases_load_is_fixed(translation_of(bounder->evolution)->aliases, id, bounder->id);
    case OP_CALL:
        return intrinsic_info[value_intrinsic(bounder->function, value)].only_computes &&
               type_is_plain_number(bounder->function->module->types, value->type);
    case OP_ICMP:
    case OP_SELECT:
    case OP_GEP:
    case OP_EXTRACTVALUE:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
        return true;
    default:
        return op_info[value->op].form == FORM_INT_BINARY;
    }
}

/* Adds all that the branches depend on, and the bits of the header's phis among that. */
static bool close_slice(Slice *slice, unsigned *bits)
{
    const Function *function = slice->bounder->function;
    for (uint32_t i = 0; i < slice->count; i++) {
        const Value *value = value_at(function, slice->items[i]);
        if (value->operand_count > MOST_SLICED || !is_determined(slice, slice->items[i]))
            return false;
        if (bounder_is_counter(slice->bounder, slice->items[i]))
            *bits += values_width(slice->bounder->values, slice->items[i]);
        for (uint32_t o = 0; o < value->operand_count; o++)
            slice_add_value(slice, operand(function, value, o));
    }
    return !slice->is_full && *bits <= MOST_BITS;
}

void bound_by_state(Bounder *bounder)
{
    Context *context = bounder->values->context;
    Rule ends = context_loop_ends(context, bounder->id);
    if (ends == NO_RULE || ends == RULE_ENDS_BY_COUNT ||
        (context_loop_effects(context, bounder->id) & (MAY_STOP | MAY_UNWIND)))
        return;
    Slice slice;
    unsigned bits = 0;
    slice_start(&slice, bounder);
    TraceMark mark = bounder_begin(bounder);
    if (!add_exits(&slice) || !close_slice(&slice, &bits)) {
        bounder_abandon(bounder, mark);
        return;
    }
    bool reads = context_loop_effects(context, bounder->id) & MAY_READ;
    context_explain_loop(context, bounder->id);
    context_explain_calls(context, bounder->id);
    trace_rule(bounder->trace, RULE_BOUND_FEW_STATES, NO_VALUE);
    bounder_offer(bounder, mark, (SignedInt)int_mask(bits),
                  RESTS_ON_PROGRESS | (reads ? RESTS_ON_UB : 0));
}
