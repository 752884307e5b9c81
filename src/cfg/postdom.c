#include "cfg/postdom.h"

#include "cfg/frontier.h"
#include "support/bitset.h"
#include "support/vec.h"

typedef struct {
    Graph successors, predecessors;
    Bitset covered; /* the blocks that reach a root */
    VEC(BlockId) stack, roots;
    int64_t steps_left; /* of the searches that follow LLVM's */
    Arena *arena;
} RootFinder;

static void cover(RootFinder *finder, BlockId root)
{
    if (bitset_add(finder->covered, root.index))
        vec_push(finder->arena, &finder->stack, root);
    while (finder->stack.count) {
        BlockList sources = graph_targets(&finder->predecessors, vec_pop(&finder->stack));
        for (uint32_t i = 0; i < sources.count; i++) {
            if (bitset_add(finder->covered, sources.items[i].index))
                vec_push(finder->arena, &finder->stack, sources.items[i]);
        }
    }
}

/* LLVM's choice: the last block found by a depth-first search that prefers the successor that
 * stands last in the function. `sorted` has successors in rising order. */
static BlockId furthest_from(RootFinder *finder, const Graph *sorted, BlockId start, BlockId *seen)
{
    BlockId last = start;
    vec_push(finder->arena, &finder->stack, start);
    while (finder->stack.count) {
        BlockId block = vec_pop(&finder->stack);
        if (id_equal(seen[block.index], start))
            continue;
        seen[block.index] = start;
        last = block;
        BlockList successors = graph_targets(sorted, block);
        for (uint32_t i = 0; i < successors.count; i++)
            vec_push(finder->arena, &finder->stack, successors.items[i]);
        finder->steps_left -= successors.count;
    }
    return last;
}

/* Those searches can be quadratic together. This walk gives the same block unless the search would
 * come to its path by another way first, and all that it passes then reaches the root. */
static BlockId end_of_walk(const Graph *sorted, BlockId start, BlockId *seen)
{
    for (BlockId block = start;;) {
        seen[block.index] = start;
        BlockList successors = graph_targets(sorted, block);
        uint32_t i = 0;
        while (i < successors.count && id_equal(seen[successors.items[i].index], start))
            i++;
        if (i == successors.count)
            return block;
        block = successors.items[i];
    }
}

/* A root that reaches another is not needed. It can only reach one that was chosen after it. */
static void drop_needless_roots(RootFinder *finder, uint32_t first)
{
    Bitset needless = bitset_new(finder->arena, finder->successors.node_count);
    finder->covered = bitset_new(finder->arena, finder->successors.node_count);
    for (uint32_t i = finder->roots.count; i-- > first;) {
        if (bitset_has(finder->covered, finder->roots.items[i].index))
            bitset_add(needless, finder->roots.items[i].index);
        cover(finder, finder->roots.items[i]);
    }
    for (uint32_t i = first; i < finder->roots.count;) {
        if (bitset_has(needless, finder->roots.items[i].index))
            finder->roots.items[i] = vec_pop(&finder->roots);
        else
            i++;
    }
}

static void add_endless_roots(RootFinder *finder)
{
    uint32_t count = finder->successors.node_count, first = finder->roots.count;
    finder->predecessors = graph_reverse(&finder->successors, (BlockList){0}, finder->arena);
    finder->covered = bitset_new(finder->arena, count);
    for (uint32_t i = 0; i < first; i++)
        cover(finder, finder->roots.items[i]);

    finder->steps_left = 16 * (int64_t)finder->successors.first[count] + (1 << 18);
    Graph sorted = {0};
    BlockId *seen = NULL;
    for (BlockId block = {0}; block.index < count; block.index++) {
        if (bitset_has(finder->covered, block.index))
            continue;
        if (!seen) {
            sorted = graph_reverse(&finder->predecessors, (BlockList){0}, finder->arena);
            seen = NEW_NONE(finder->arena, BlockId, count);
        }
        BlockId root = finder->steps_left > 0 ? furthest_from(finder, &sorted, block, seen)
                                              : end_of_walk(&sorted, block, seen);
        vec_push(finder->arena, &finder->roots, root);
        cover(finder, root);
    }
    if (finder->roots.count > first + 1)
        drop_needless_roots(finder, first);
}

static bool is_exit(const Function *function, BlockId block, PostDomPaths paths)
{
    if (paths == PATHS_ALL)
        return block_at(function, block)->successor_count == 0;
    const Value *terminator = value_at(function, block_terminator(function, block));
    return terminator->op == OP_RET || (terminator->flags & FLAG_UNWINDS_TO_CALLER);
}

/* `graph` with one more node, which has no edges, and an edge to it from each root. */
static Graph with_exit(const Graph *graph, BlockList roots, Arena *out)
{
    uint32_t count = graph->node_count, edges = 0;
    uint32_t *first = NEW_RAW(out, uint32_t, count + 2);
    BlockId *targets = NEW_RAW(out, BlockId, graph->first[count] + roots.count);
    Bitset is_root = bitset_new(out, count);
    for (uint32_t i = 0; i < roots.count; i++)
        bitset_add(is_root, roots.items[i].index);
    for (uint32_t b = 0; b < count; b++) {
        first[b] = edges;
        for (uint32_t e = graph->first[b]; e < graph->first[b + 1]; e++)
            targets[edges++] = graph->targets[e];
        if (bitset_has(is_root, b))
            targets[edges++].index = count;
    }
    first[count] = first[count + 1] = edges;
    return (Graph){count + 1, first, targets};
}

PostDom postdom_build(const Function *function, PostDomPaths paths, Arena *out)
{
    RootFinder finder = {.successors = graph_of_function(function, out), .arena = out};
    for (BlockId block = {0}; block.index < function->block_count; block.index++) {
        if (is_exit(function, block, paths))
            vec_push(out, &finder.roots, block);
    }
    if (paths == PATHS_ALL && finder.roots.count < function->block_count)
        add_endless_roots(&finder);

    PostDom postdom = {.exit = {function->block_count},
                       .roots = {finder.roots.items, finder.roots.count}};
    postdom.onward = with_exit(&finder.successors, postdom.roots, out);
    Graph backward = graph_reverse(&postdom.onward, (BlockList){0}, out);
    /* The exit's edges come last. In the order of the roots, they give LLVM's order of search. */
    BlockId *from_exit = (BlockId *)graph_targets(&backward, postdom.exit).items;
    for (uint32_t i = 0; i < postdom.roots.count; i++)
        from_exit[i] = postdom.roots.items[i];
    postdom.search = graph_search(&backward, postdom.exit, out);
    postdom.tree = dom_build(&postdom.search, &postdom.onward, out);
    return postdom;
}

Graph control_dependence_build(const PostDom *postdom, uint32_t most_edges, Arena *out)
{
    return frontiers_build(&postdom->tree, &postdom->onward, most_edges, out);
}
