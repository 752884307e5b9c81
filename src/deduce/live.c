#include "deduce/live.h"

static bool never_returns(const Effects *effects, const Value *value)
{
    return op_is_call(value->op) && effects_of_call(effects, value)->flags & ATTR_BIT(NORETURN);
}

static uint32_t end_of(const Effects *effects, BlockId id)
{
    const Block *block = block_at(effects->function, id);
    if (effects->of_block[id.index] & (MAY_STOP | MAY_UNWIND))
        for (uint32_t i = block->first; i < block->end; i++)
            if (effects->of_value[i] & (MAY_STOP | MAY_UNWIND) &&
                never_returns(effects, &effects->function->values[i]))
                return i + 1;
    return block->end;
}

BlockList live_successors(const Live *live, BlockId block)
{
    const Function *function = live->effects->function;
    BlockList all = block_successors(function, block);
    ValueId last = block_terminator(function, block);
    if (live->ends[block.index] <= last.index)
        return (BlockList){NULL, 0};
    if (all.count != 2)
        return all;
    const Value *terminator = value_at(function, last);
    if (terminator->op == OP_INVOKE) {
        uint32_t first = never_returns(live->effects, terminator);
        uint32_t end = effects_may(live->effects, last, MAY_UNWIND) ? 2 : 1;
        return (BlockList){all.items + first, end - first};
    }
    Int condition = 0;
    if (terminator->op == OP_BR && value_as_int(function, operand(function, terminator, 0), &condition))
        return (BlockList){all.items + !condition, 1};
    return all;
}

Live live_find(const Effects *effects, Arena *arena)
{
    uint32_t *ends = NEW(arena, uint32_t, effects->function->block_count);
    Live live = {effects, ends};
    Arena scratch = *arena;
    BlockId *waiting = NEW_RAW(&scratch, BlockId, effects->function->block_count);
    uint32_t count = 0;
    waiting[count++] = ENTRY_BLOCK;
    ends[0] = end_of(effects, ENTRY_BLOCK);
    while (count) {
        BlockList successors = live_successors(&live, waiting[--count]);
        for (uint32_t i = 0; i < successors.count; i++) {
            BlockId next = successors.items[i];
            if (!ends[next.index]) {
                ends[next.index] = end_of(effects, next);
                waiting[count++] = next;
            }
        }
    }
    return live;
}

void live_explain(const Live *live, Trace *trace)
{
    const Effects *effects = live->effects;
    const Function *function = effects->function;
    for (BlockId block = {0}; trace && block.index < function->block_count; block.index++) {
        if (!live_block(live, block) ||
            live_successors(live, block).count == block_at(function, block)->successor_count)
            continue;
        ValueId last = {live->ends[block.index] - 1};
        const Value *value = value_at(function, last);
        trace_rule(trace, RULE_DEAD_CODE, last);
        if (op_is_call(value->op))
            effects_cite_attr(effects, value, AT_FUNCTION,
                              never_returns(effects, value) ? ATTR_NORETURN : ATTR_NOUNWIND, trace);
    }
}
