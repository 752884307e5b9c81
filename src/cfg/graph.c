#include "cfg/graph.h"

#include "support/buckets.h"

Graph graph_of_function(const Function *function, Arena *out)
{
    uint32_t count = function->block_count, edges = 0;
    uint32_t *first = NEW_RAW(out, uint32_t, count + 1);
    for (uint32_t b = 0; b < count; b++) {
        first[b] = edges;
        edges += function->blocks[b].successor_count;
    }
    first[count] = edges;

    BlockId *targets = NEW_RAW(out, BlockId, edges);
    for (uint32_t b = 0; b < count; b++) {
        BlockList successors = block_successors(function, (BlockId){b});
        for (uint32_t i = 0; i < successors.count; i++)
            targets[first[b] + i] = successors.items[i];
    }
    return (Graph){count, first, targets};
}

Graph graph_reverse(const Graph *graph, BlockList sources, Arena *out)
{
    uint32_t count = graph->node_count;
    uint32_t source_count = sources.items ? sources.count : count;
    Buckets by_target = buckets_new(count, out);
    for (uint32_t s = 0; s < source_count; s++) {
        BlockList edges = graph_targets(graph, sources.items ? sources.items[s] : (BlockId){s});
        for (uint32_t i = 0; i < edges.count; i++)
            buckets_count(by_target, edges.items[i].index);
    }
    BlockId *targets = NEW_RAW(out, BlockId, buckets_close(by_target));
    for (uint32_t s = 0; s < source_count; s++) {
        BlockId source = sources.items ? sources.items[s] : (BlockId){s};
        BlockList edges = graph_targets(graph, source);
        for (uint32_t i = 0; i < edges.count; i++)
            targets[buckets_place(by_target, edges.items[i].index)] = source;
    }
    return (Graph){count, by_target.first, targets};
}

Search graph_search(const Graph *graph, BlockId root, Arena *out)
{
    uint32_t size = graph->node_count;
    Search search = {.count = 1,
                     .preorder = NEW_RAW(out, BlockId, size),
                     .order = NEW_RAW(out, BlockId, size),
                     .number = NEW_NONE(out, uint32_t, size),
                     .parent = NEW_RAW(out, uint32_t, size)};
    Arena scratch = *out;
    uint32_t *next_edge = NEW_RAW(&scratch, uint32_t, size); /* by number */
    search.preorder[0] = root;
    search.number[root.index] = 0;
    search.parent[0] = NO_INDEX;
    next_edge[0] = graph->first[root.index];

    search.order += size;
    for (uint32_t at = 0; at != NO_INDEX;) {
        BlockId node = search.preorder[at];
        if (next_edge[at] == graph->first[node.index + 1]) {
            *--search.order = node;
            at = search.parent[at];
            continue;
        }
        BlockId target = graph->targets[next_edge[at]++];
        if (search.number[target.index] != NO_INDEX)
            continue;
        search.parent[search.count] = at;
        at = search.count++;
        search.preorder[at] = target;
        search.number[target.index] = at;
        next_edge[at] = graph->first[target.index];
    }
    return search;
}
