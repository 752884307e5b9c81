#include "cfg/frontier.h"

#include "support/vec.h"

Graph frontiers_build(const DomTree *tree, const Graph *predecessors, uint32_t most_edges,
                      Arena *out)
{
    uint32_t count = predecessors->node_count;
    uint32_t *first = NEW_RAW(out, uint32_t, count + 1);
    BlockId *last_join = NEW_NONE(out, BlockId, count);
    VEC(BlockId) owners = {0}; /* for each node, those in whose frontier it lies */
    vec_reserve(out, &owners, count);
    for (BlockId join = {0}; join.index < count; join.index++) {
        first[join.index] = owners.count;
        BlockList sources = graph_targets(predecessors, join);
        for (uint32_t i = 0; i < sources.count; i++) {
            BlockId at = sources.items[i];
            if (!dom_node(tree, at)->count)
                continue;
            while (!id_equal(at, dom_parent(tree, join)) && !id_equal(last_join[at.index], join)) {
                last_join[at.index] = join;
                vec_push(out, &owners, at);
                at = dom_parent(tree, at);
            }
        }
        if (owners.count > most_edges)
            return (Graph){0};
    }
    first[count] = owners.count;
    return graph_reverse(&(Graph){count, first, owners.items}, (BlockList){0}, out);
}
