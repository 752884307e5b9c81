/* Small random control-flow graphs, as sets and as IR, for tests against naive definitions. */
#ifndef IRF_TESTS_HARNESS_GRAPHS_H
#define IRF_TESTS_HARNESS_GRAPHS_H

#include "harness/program.h"

enum { MOST_TEST_BLOCKS = 12, MOST_TEST_SUCCESSORS = 3 };

typedef uint32_t BlockSet;
#define ONLY(block) ((BlockSet)1 << (block))

typedef struct {
    uint32_t count;
    uint32_t successor_count[MOST_TEST_BLOCKS];
    uint32_t successors[MOST_TEST_BLOCKS][MOST_TEST_SUCCESSORS];
    BlockSet returning; /* the other blocks without successors end in `unreachable` */
} TestGraph;

/* Mostly forward edges, so that there are natural loops, irreducible cycles and dead blocks. */
static inline TestGraph random_graph(uint64_t *seed)
{
    TestGraph graph = {.count = 2 + random_below(seed, MOST_TEST_BLOCKS - 1)};
    for (uint32_t b = 0; b < graph.count; b++) {
        static const uint8_t counts[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 3};
        bool ends = b + 1 == graph.count && random_below(seed, 8);
        graph.successor_count[b] = ends ? 0 : counts[random_below(seed, sizeof counts)];
        for (uint32_t s = 0; s < graph.successor_count[b]; s++) {
            uint32_t ahead = b + 1 + random_below(seed, s ? 4 : 2);
            graph.successors[b][s] = ahead < graph.count && random_below(seed, s ? 2 : 8)
                                         ? ahead
                                         : 1 + random_below(seed, graph.count - 1);
        }
        if (graph.successor_count[b] == 0 && random_below(seed, 4))
            graph.returning |= ONLY(b);
    }
    return graph;
}

/* For a function of type void whose blocks are `%bN`, with an argument `i8 %x`. */
static inline void put_test_terminator(Buffer *out, const TestGraph *graph, uint32_t block)
{
    if (graph->successor_count[block] == 0) {
        put(out, graph->returning & ONLY(block) ? "  ret void\n" : "  unreachable\n");
        return;
    }
    put_format(out, "  switch i8 %%x, label %%b%u [", graph->successors[block][0]);
    for (uint32_t s = 1; s < graph->successor_count[block]; s++)
        put_format(out, " i8 %u, label %%b%u", s, graph->successors[block][s]);
    put(out, " ]\n");
}

static inline BlockSet successors_of(const TestGraph *graph, BlockSet blocks)
{
    BlockSet found = 0;
    for (uint32_t b = 0; b < graph->count; b++) {
        for (uint32_t s = 0; (blocks & ONLY(b)) && s < graph->successor_count[b]; s++)
            found |= ONLY(graph->successors[b][s]);
    }
    return found;
}

/* By paths, of no edges too, that touch no block of `avoided`. */
static inline BlockSet reached_from(const TestGraph *graph, BlockSet start, BlockSet avoided)
{
    BlockSet reached = start & ~avoided;
    for (uint32_t round = 0; round < graph->count; round++)
        reached |= successors_of(graph, reached) & ~avoided;
    return reached;
}

#endif
