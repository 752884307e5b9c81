#include "cfg/cycles.h"

/* A cycle while it is still being put together. */
typedef struct {
    uint32_t set;        /* union-find: towards the outermost cycle found so far */
    uint32_t place;      /* in `outermost` */
    uint32_t last_child; /* or NO_INDEX */
    BlockId last_block;
} Growing;

typedef struct {
    Graph predecessors;
    Search search;
    uint32_t *subtree; /* by preorder number: the size of the block's subtree in the search */
    Cycle *cycles;
    Growing *growing;
    uint32_t count, extra_entries;
    BlockId *next;
    uint32_t *innermost;
    VEC(uint32_t) outermost;
    VEC(BlockId) stack;
    Arena *arena;
} Finder;

/* The search of LLVM's cycle analysis takes a block's last successor first. */
static Search search_last_first(const Graph *graph, Arena *arena)
{
    BlockId *targets = NEW_RAW(arena, BlockId, graph->first[graph->node_count]);
    for (uint32_t b = 0; b < graph->node_count; b++) {
        for (uint32_t e = graph->first[b]; e < graph->first[b + 1]; e++)
            targets[e] = graph->targets[graph->first[b] + graph->first[b + 1] - 1 - e];
    }
    return graph_search(&(Graph){graph->node_count, graph->first, targets}, ENTRY_BLOCK, arena);
}

/* Pushes the predecessors that the search found under `header`, which so lie in its cycle. True if
 * the block has a reachable one elsewhere. */
static bool push_sources(Finder *finder, BlockId header, BlockId block)
{
    uint32_t first = finder->search.number[header.index];
    BlockList sources = graph_targets(&finder->predecessors, block);
    bool is_entry = false;
    for (uint32_t i = sources.count; i-- > 0;) {
        uint32_t number = finder->search.number[sources.items[i].index];
        if (number - first < finder->subtree[first])
            vec_push(finder->arena, &finder->stack, sources.items[i]);
        else
            is_entry |= number != NO_INDEX;
    }
    return is_entry;
}

static void go_back_from(Finder *finder, Cycle *cycle, BlockId block)
{
    if (push_sources(finder, cycle->entries.items[0], block)) {
        vec_push(finder->arena, &cycle->entries, block);
        finder->extra_entries++;
    }
}

static uint32_t outermost_found(Growing *growing, uint32_t cycle)
{
    while (growing[cycle].set != cycle)
        cycle = growing[cycle].set = growing[growing[cycle].set].set;
    return cycle;
}

static void append(Finder *finder, uint32_t cycle, BlockId first, BlockId last, uint32_t count)
{
    finder->next[finder->growing[cycle].last_block.index] = first;
    finder->growing[cycle].last_block = last;
    finder->cycles[cycle].block_count += count;
}

static void adopt(Finder *finder, uint32_t parent, uint32_t child)
{
    Growing *outer = &finder->growing[parent], *inner = &finder->growing[child];
    Cycle *cycle = &finder->cycles[child];
    uint32_t moved = vec_pop(&finder->outermost);
    finder->outermost.items[inner->place] = moved;
    finder->growing[moved].place = inner->place;
    inner->set = cycle->parent = parent;
    if (outer->last_child == NO_INDEX)
        finder->cycles[parent].first_child = child;
    else
        finder->cycles[outer->last_child].next_sibling = child;
    outer->last_child = child;

    append(finder, parent, cycle->entries.items[0], inner->last_block, cycle->block_count);
    for (uint32_t i = 0; i < cycle->entries.count; i++)
        go_back_from(finder, &finder->cycles[parent], cycle->entries.items[i]);
}

static void grow_cycle(Finder *finder, BlockId header)
{
    uint32_t id = finder->count++;
    Cycle *cycle = &finder->cycles[id];
    *cycle = (Cycle){
        .block_count = 1, .first_child = NO_INDEX, .next_sibling = NO_INDEX, .parent = NO_INDEX};
    vec_push(finder->arena, &cycle->entries, header);
    finder->growing[id] = (Growing){.set = id, .last_child = NO_INDEX, .last_block = header};
    finder->innermost[header.index] = id;
    while (finder->stack.count) {
        BlockId block = vec_pop(&finder->stack);
        if (finder->innermost[block.index] == NO_INDEX) {
            finder->innermost[block.index] = id;
            append(finder, id, block, block, 1);
            go_back_from(finder, cycle, block);
            continue;
        }
        uint32_t inner = outermost_found(finder->growing, finder->innermost[block.index]);
        if (inner != id)
            adopt(finder, id, inner);
    }
    finder->growing[id].place = finder->outermost.count;
    vec_push(finder->arena, &finder->outermost, id);
}

bool cycles_build(CycleForest *forest, const Function *function, uint32_t most_entries, Arena *out)
{
    uint32_t count = function->block_count;
    Graph successors = graph_of_function(function, out);
    Finder finder = {.predecessors = graph_reverse(&successors, (BlockList){0}, out),
                     .search = search_last_first(&successors, out),
                     .subtree = NEW(out, uint32_t, count),
                     .cycles = NEW_RAW(out, Cycle, count),
                     .growing = NEW_RAW(out, Growing, count),
                     .next = NEW_NONE(out, BlockId, count),
                     .innermost = NEW_NONE(out, uint32_t, count),
                     .arena = out};
    for (uint32_t number = finder.search.count; number-- > 1;) {
        BlockId block = finder.search.preorder[number];
        finder.subtree[finder.search.parent[number]] += ++finder.subtree[number];
        push_sources(&finder, block, block);
        if (finder.stack.count)
            grow_cycle(&finder, block);
        if (finder.extra_entries > most_entries)
            return false;
    }

    *forest = (CycleForest){finder.cycles, NO_INDEX, finder.next, finder.innermost};
    for (uint32_t i = finder.outermost.count; i-- > 0;) {
        finder.cycles[finder.outermost.items[i]].next_sibling = forest->first;
        forest->first = finder.outermost.items[i];
    }
    for (uint32_t c = finder.count; c-- > 0;) {
        Cycle *cycle = &finder.cycles[c];
        cycle->depth = cycle->parent == NO_INDEX ? 1 : finder.cycles[cycle->parent].depth + 1;
    }
    return true;
}

uint32_t cycle_after(const CycleForest *forest, uint32_t cycle)
{
    if (forest->cycles[cycle].first_child != NO_INDEX)
        return forest->cycles[cycle].first_child;
    while (cycle != NO_INDEX && forest->cycles[cycle].next_sibling == NO_INDEX)
        cycle = forest->cycles[cycle].parent;
    return cycle == NO_INDEX ? NO_INDEX : forest->cycles[cycle].next_sibling;
}

bool cycle_has_entry(const Cycle *cycle, BlockId block)
{
    for (uint32_t i = 0; i < cycle->entries.count; i++) {
        if (id_equal(cycle->entries.items[i], block))
            return true;
    }
    return false;
}
