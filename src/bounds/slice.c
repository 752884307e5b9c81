#include "bounds/slice.h"

void slice_start(Slice *slice, Bounder *bounder)
{
    slice->bounder = bounder;
    slice->count = 0;
    slice->is_full = slice->has_every_branch = false;
}

void slice_add_value(Slice *slice, ValueId value)
{
    if (!bounder_varies(slice->bounder, value))
        return;
    for (uint32_t i = 0; i < slice->count; i++) {
        if (id_equal(slice->items[i], value))
            return;
    }
    slice->is_full |= slice->count == MOST_SLICED;
    if (!slice->is_full)
        slice->items[slice->count++] = value;
}

/* Where that matters, the caller rules out that an `invoke` unwinds. */
bool slice_add_branch(Slice *slice, BlockId block)
{
    const Function *function = slice->bounder->function;
    const Value *branch = value_at(function, block_terminator(function, block));
    if (branch->op != OP_INVOKE && branch->operand_count)
        slice_add_value(slice, operand(function, branch, 0));
    return branch->op == OP_BR || branch->op == OP_SWITCH || branch->op == OP_INVOKE;
}

bool slice_add_every_branch(Slice *slice)
{
    BlockList blocks = slice->bounder->loop->blocks;
    if (slice->has_every_branch || blocks.count > MOST_SLICED_BLOCKS)
        return slice->has_every_branch;
    slice->has_every_branch = true;
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (!slice_add_branch(slice, blocks.items[i]))
            return false;
    }
    return true;
}
