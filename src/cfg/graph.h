/* Directed graphs whose nodes are blocks, or stand-ins numbered after them, and depth-first search.
 * Everything here is linear. */
#ifndef IRF_CFG_GRAPH_H
#define IRF_CFG_GRAPH_H

#include "ir/function.h"
#include "support/arena.h"

typedef struct {
    const BlockId *items;
    uint32_t count;
} BlockList;

typedef struct {
    uint32_t node_count;
    const uint32_t *first; /* by node, and one more */
    const BlockId *targets;
} Graph;

static inline BlockList graph_targets(const Graph *graph, BlockId node)
{
    assert(node.index < graph->node_count);
    uint32_t first = graph->first[node.index];
    return (BlockList){graph->targets + first, graph->first[node.index + 1] - first};
}

static inline BlockList block_successors(const Function *function, BlockId id)
{
    const Block *block = block_at(function, id);
    if (block->successor_count == 0)
        return (BlockList){NULL, 0};
    return (BlockList){function->block_refs + block->first_successor, block->successor_count};
}

/* Every block with its successors. */
Graph graph_of_function(const Function *function, Arena *out);

/* The edges that leave `sources`, turned round, in that order. Null items stand for every node. */
Graph graph_reverse(const Graph *graph, BlockList sources, Arena *out);

/* A depth-first search, which takes each node's edges in order. */
typedef struct {
    uint32_t count;    /* of the nodes reached */
    BlockId *preorder; /* those nodes as they were found */
    BlockId *order;    /* and in reverse postorder */
    uint32_t *number;  /* by node: its place in `preorder`; NO_INDEX if it was not reached */
    uint32_t *parent;  /* by that number: the number of the node from which it was found */
} Search;

Search graph_search(const Graph *graph, BlockId root, Arena *out);

#endif
