/* What a loop's branches are computed from: the flags that they trust, and a bound for a loop that
 * must end, from the number of states that decide when it does.
 *
 * Suppose that the way a round goes is a function of some of the header's phis alone. If those took
 * the same values twice, the loop would repeat itself for ever. So with `w` bits among them, at
 * most 2^w rounds start. Poison and undef add no states: no branch may depend on them, so the run
 * takes the path of one in which they are all zero. */
#include "bounds/bounder.h"
#include "effects/object.h"
#include "scev/translate.h"

enum { MOST_VALUES = 96, MOST_BLOCKS = 48, MOST_BITS = 112 };

typedef struct {
    Bounder *bounder;
    ValueId items[MOST_VALUES]; /* what the loop computes on the way to its branches */
    uint32_t count;
    bool is_full, has_every_branch;
    unsigned bits;
} Slice;

static void start_slice(Slice *slice, Bounder *bounder)
{
    slice->bounder = bounder;
    slice->count = slice->bits = 0;
    slice->is_full = slice->has_every_branch = false;
}

static void add_value(Slice *slice, ValueId value)
{
    if (!bounder_varies(slice->bounder, value))
        return;
    for (uint32_t i = 0; i < slice->count; i++) {
        if (id_equal(slice->items[i], value))
            return;
    }
    slice->is_full |= slice->count == MOST_VALUES;
    if (!slice->is_full)
        slice->items[slice->count++] = value;
}

/* An `invoke` that cannot unwind has one way on. */
static bool add_branch(Slice *slice, BlockId block)
{
    const Function *function = slice->bounder->function;
    const Value *branch = value_at(function, block_terminator(function, block));
    if (branch->op != OP_INVOKE && branch->operand_count)
        add_value(slice, operand(function, branch, 0));
    return branch->op == OP_BR || branch->op == OP_SWITCH || branch->op == OP_INVOKE;
}

static bool add_every_branch(Slice *slice)
{
    BlockList blocks = slice->bounder->loop->blocks;
    if (slice->has_every_branch || blocks.count > MOST_BLOCKS)
        return slice->has_every_branch;
    slice->has_every_branch = true;
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (!add_branch(slice, blocks.items[i]))
            return false;
    }
    return true;
}

/* The other branches do not matter if each round makes every exit test, and cannot get stuck. */
static bool add_exits(Slice *slice)
{
    const Bounder *bounder = slice->bounder;
    const Loop *loop = bounder->loop;
    if (loop->end != bounder->id.index + 1 || loop->has_irreducible || loop->latches.count > 1 ||
        loop->exit_count > MOST_BLOCKS)
        return add_every_branch(slice);
    for (uint32_t i = 0; i < loop->exit_count; i++) {
        if (!flow_on_every_round(bounder->values->flow, bounder->id, loop->exits[i].from))
            return add_every_branch(slice);
        if (!add_branch(slice, loop->exits[i].from))
            return false;
    }
    return true;
}

/* Is the result decided by the operands, and for a phi by the path? Not so for `freeze`, nor for
 * floating-point results, whose NaNs and zeros may differ. */
static bool is_determined(Slice *slice, ValueId id)
{
    Bounder *bounder = slice->bounder;
    const Value *value = value_at(bounder->function, id);
    if (function_type_at(bounder->function, value->type)->kind == TYPE_FLOATING)
        return false;
    switch (value->op) {
    case OP_PHI:
        if (!bounder_is_counter(bounder, id))
            return add_every_branch(slice);
        slice->bits += values_width(bounder->values, id);
        return values_width(bounder->values, id) > 0;
    case OP_LOAD:
        return aliases_load_is_fixed(translation_of(bounder->evolution)->aliases, id, bounder->id);
    case OP_CALL:
        return intrinsic_info[value_intrinsic(bounder->function, value)].only_computes;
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

static bool close_slice(Slice *slice)
{
    const Function *function = slice->bounder->function;
    for (uint32_t i = 0; i < slice->count; i++) {
        const Value *value = value_at(function, slice->items[i]);
        if (value->operand_count > MOST_VALUES || !is_determined(slice, slice->items[i]))
            return false;
        for (uint32_t o = 0; o < value->operand_count; o++)
            add_value(slice, operand(function, value, o));
    }
    return !slice->is_full && slice->bits <= MOST_BITS;
}

void bound_by_state(Bounder *bounder)
{
    Context *context = bounder->values->context;
    Rule ends = context_loop_ends(context, bounder->id);
    if (ends == NO_RULE || ends == RULE_ENDS_BY_COUNT ||
        (context_loop_effects(context, bounder->id) & (MAY_STOP | MAY_UNWIND)))
        return;
    Slice slice;
    start_slice(&slice, bounder);
    TraceMark mark = bounder_begin(bounder);
    if (!add_exits(&slice) || !close_slice(&slice)) {
        bounder_abandon(bounder, mark);
        return;
    }
    bool reads = context_loop_effects(context, bounder->id) & MAY_READ;
    context_explain_loop(context, bounder->id);
    trace_rule(bounder->trace, RULE_BOUND_FEW_STATES, NO_VALUE);
    bounder_offer(bounder, mark, (SignedInt)int_mask(slice.bits),
                  RESTS_ON_PROGRESS | (reads ? RESTS_ON_UB : 0));
}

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
    start_slice(&slice, bounder);
    bool trusts = !add_every_branch(&slice);
    for (uint32_t i = 0; i < bounder->test_count; i++)
        trusts |= value_at(bounder->function, bounder->tests[i].site)->op == OP_CALL;
    for (uint32_t i = 0; i < slice.count && !trusts; i++) {
        const Value *value = value_at(bounder->function, slice.items[i]);
        trusts = is_trusting(bounder, value) || value->operand_count > MOST_VALUES;
        for (uint32_t o = 0; !trusts && value->op != OP_LOAD && o < value->operand_count; o++)
            add_value(&slice, operand(bounder->function, value, o));
    }
    return trusts || slice.is_full ? RESTS_ON_UB : 0;
}
