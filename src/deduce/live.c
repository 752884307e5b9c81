#include "deduce/live.h"

#include "support/bitset.h"

static bool never_returns(const Effects *effects, const Value *value)
{
    return op_is_call(value->op) && effects_of_call(effects, value)->flags & ATTR_BIT(NORETURN);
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
    if (terminator->op == OP_BR &&
        value_as_int(function, operand(function, terminator, 0), &condition))
        return (BlockList){all.items + !condition, 1};
    return all;
}

/* Sets the end of each reachable block as if it were live. True if an edge may have been lost. */
static bool cut_blocks(const Live *live, const Cfg *cfg)
{
    const Effects *effects = live->effects;
    const Function *function = effects->function;
    bool is_cut = false;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const Block *block = &function->blocks[i];
        const Value *last = &function->values[block->end - 1];
        live->ends[i] = cfg->rank[i] == NO_INDEX ? 0 : block->end;
        if (block->successor_count == 2)
            is_cut |= last->op == OP_INVOKE
                          ? !(effects->of_value[block->end - 1] & MAY_UNWIND)
                          : value_is_constant(function, operand(function, last, 0));
    }
    for (uint32_t i = 0; i < effects->call_count; i++) {
        ValueId id = effects->call_ids[i];
        const Value *call = value_at(function, id);
        if (never_returns(effects, call) && id.index < live->ends[call->block.index]) {
            live->ends[call->block.index] = id.index + 1;
            is_cut |= block_at(function, call->block)->successor_count != 0;
        }
    }
    return is_cut;
}

static void find_ends(const Live *live, const Cfg *cfg, Arena scratch)
{
    if (!cut_blocks(live, cfg))
        return;
    Bitset reached = bitset_new(&scratch, cfg->block_count);
    BlockId *waiting = NEW_RAW(&scratch, BlockId, cfg->block_count);
    uint32_t count = 0;
    waiting[count++] = ENTRY_BLOCK;
    (void)bitset_add(reached, 0);
    while (count) {
        BlockList successors = live_successors(live, waiting[--count]);
        for (uint32_t i = 0; i < successors.count; i++)
            if (bitset_add(reached, successors.items[i].index))
                waiting[count++] = successors.items[i];
    }
    for (uint32_t i = 0; i < cfg->block_count; i++)
        live->ends[i] = bitset_has(reached, i) ? live->ends[i] : 0;
}

Live live_new(const Function *function, const Cfg *cfg, const Summaries *summaries, Arena *arena)
{
    Live live = {effects_new(function, summaries, arena),
                 NEW_RAW(arena, uint32_t, function->block_count)};
    find_ends(&live, cfg, *arena);
    return live;
}

void live_update(Live *live, const Cfg *cfg, const Summaries *summaries, Arena scratch)
{
    if (effects_update(live->effects, summaries))
        find_ends(live, cfg, scratch);
}

void live_explain(const Live *live, const CallGraph *graph, Trace *trace)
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
        if (!op_is_call(value->op))
            continue;
        if (graph && call_graph_recurs(graph, function->id, call_site(function, value)->callee))
            trace_rule(trace, RULE_BY_INDUCTION, last);
        else
            effects_cite_attr(effects, value, AT_FUNCTION,
                              never_returns(effects, value) ? ATTR_NORETURN : ATTR_NOUNWIND, trace);
    }
}
