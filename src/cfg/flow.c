#include "cfg/flow.h"

/* Most functions are one block, and share these tables. */
static const uint32_t zeros[2];
static const BlockId entry_alone[1];
static const DomNode root_alone[1] = {{.idom = {NO_INDEX}, .count = 1}};
static const Flow straight_line = {
    .cfg = {1, 1, entry_alone, zeros, {1, zeros, entry_alone}},
    .dom = {root_alone, entry_alone, 1},
};

Flow flow_build(const Function *function, Arena *out, Arena scratch)
{
    uint32_t count = function->block_count;
    if (count == 1 && function->blocks[0].successor_count == 0)
        return straight_line;

    Graph successors = graph_of_function(function, &scratch);
    Search search = graph_search(&successors, ENTRY_BLOCK, &scratch);
    uint32_t *rank = NEW_NONE(out, uint32_t, count);
    for (uint32_t i = 0; i < search.count; i++)
        rank[search.order[i].index] = i;

    Flow flow;
    flow.cfg = (Cfg){.block_count = count, .reachable_count = search.count, .rank = rank};
    flow.cfg.order = NEW_COPY(out, BlockId, search.order, search.count);
    flow.cfg.predecessors =
        graph_reverse(&successors, (BlockList){search.order, search.count}, out);
    flow.dom = dom_build(&search, &flow.cfg.predecessors, out);
    flow.loops = loops_build(function, &flow.cfg, &flow.dom, out, scratch);
    return flow;
}

bool flow_edge_dominates(const Flow *flow, BlockId from, BlockId to, BlockId block)
{
    BlockList sources = cfg_predecessors(&flow->cfg, to);
    if (!dom_dominates(&flow->dom, to, block) || !sources.count ||
        !id_equal(sources.items[0], from))
        return false;
    if (sources.count == 1)
        return true;
    LoopId loop = loop_headed_by(&flow->loops, to); /* all the other edges must be backedges */
    return id_exists(loop) && id_exists(loop_at(&flow->loops, loop)->entering) &&
           !id_equal(sources.items[1], from);
}
