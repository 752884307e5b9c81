/* The control-flow graph of one function: predecessors, reachability and reverse postorder.
 * Successors are in the function itself. */
#ifndef IRF_CFG_CFG_H
#define IRF_CFG_CFG_H

#include "cfg/graph.h"

typedef struct {
    uint32_t block_count, reachable_count;
    const BlockId *order; /* the reachable blocks in reverse postorder */
    const uint32_t *rank; /* by BlockId: its place in `order`; NO_INDEX if it is unreachable */
    Graph predecessors;
} Cfg;

static inline bool cfg_is_reachable(const Cfg *cfg, BlockId block)
{
    assert(block.index < cfg->block_count);
    return cfg->rank[block.index] != NO_INDEX;
}

/* One item for each edge from a reachable block, in reverse postorder. */
static inline BlockList cfg_predecessors(const Cfg *cfg, BlockId block)
{
    return graph_targets(&cfg->predecessors, block);
}

/* Does this edge between reachable blocks go against the order? Every cycle has such an edge. */
static inline bool cfg_edge_retreats(const Cfg *cfg, BlockId from, BlockId to)
{
    return cfg->rank[to.index] <= cfg->rank[from.index];
}

#endif
