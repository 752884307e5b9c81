/* The control-flow graph of one function: predecessors, reachability and reverse postorder.
 * Successors are in the function itself. Linear to build. */
#ifndef IRF_CFG_CFG_H
#define IRF_CFG_CFG_H

#include "ir/function.h"
#include "support/arena.h"

typedef struct {
    const BlockId *items;
    uint32_t count;
} BlockList;

typedef struct {
    uint32_t block_count, reachable_count;
    const BlockId *order; /* the reachable blocks in reverse postorder */
    const uint32_t *rank; /* by BlockId: its place in `order`; NO_INDEX if it is unreachable */
    const uint32_t *first_predecessor; /* by BlockId, and one more */
    const BlockId *predecessors;
} Cfg;

Cfg cfg_build(const Function *function, Arena *out, Arena scratch);

static inline bool cfg_is_reachable(const Cfg *cfg, BlockId block)
{
    assert(block.index < cfg->block_count);
    return cfg->rank[block.index] != NO_INDEX;
}

/* One item for each edge from a reachable block, in reverse postorder. */
static inline BlockList cfg_predecessors(const Cfg *cfg, BlockId block)
{
    assert(block.index < cfg->block_count);
    uint32_t first = cfg->first_predecessor[block.index];
    return (BlockList){cfg->predecessors + first, cfg->first_predecessor[block.index + 1] - first};
}

static inline BlockList block_successors(const Function *function, BlockId id)
{
    const Block *block = block_at(function, id);
    if (block->successor_count == 0)
        return (BlockList){NULL, 0};
    return (BlockList){function->block_refs + block->first_successor, block->successor_count};
}

/* Does this edge between reachable blocks go against the order? Every cycle has such an edge. */
static inline bool cfg_edge_retreats(const Cfg *cfg, BlockId from, BlockId to)
{
    return cfg->rank[to.index] <= cfg->rank[from.index];
}

#endif
