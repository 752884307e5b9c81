/* Tarjan's loop nesting (1974): inner loops are found first and collapsed into their headers. */
#include "cfg/loops.h"

#include "support/vec.h"

/* A block; or, if it is a header, its whole loop. */
typedef struct {
    BlockId outer; /* the header of the loop directly round it */
    BlockId set;   /* union-find: towards the outermost header found so far */
    uint32_t block_count, loop_count;
} Member;

typedef struct {
    const Function *function;
    const Cfg *cfg;
    const DomTree *dom;
    Member *members; /* by BlockId */
    Loop *loops;
    LoopForest forest;
} Nest;

static bool has_cycle(const Cfg *cfg)
{
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockList sources = cfg_predecessors(cfg, cfg->order[i]);
        if (sources.count && cfg->rank[sources.items[sources.count - 1].index] >= i)
            return true;
    }
    return false;
}

static BlockId outermost_found(Member *members, BlockId block)
{
    while (!id_equal(members[block.index].set, block)) {
        Member *member = &members[block.index];
        block = member->set = members[member->set.index].set;
    }
    return block;
}

/* Gathers what reaches a latch of `header`, if it has any. `stack` has room for every edge. */
static void collapse(Nest *nest, BlockId header, BlockId *stack)
{
    uint32_t height = 0;
    BlockList sources = cfg_predecessors(nest->cfg, header);
    for (uint32_t i = 0; i < sources.count; i++) {
        if (dom_dominates(nest->dom, header, sources.items[i]))
            stack[height++] = sources.items[i];
    }
    Member *loop = &nest->members[header.index];
    loop->loop_count = height > 0;
    nest->forest.count += height > 0;
    while (height) {
        BlockId block = outermost_found(nest->members, stack[--height]);
        if (id_equal(block, header))
            continue;
        Member *member = &nest->members[block.index];
        member->outer = member->set = header;
        loop->block_count += member->block_count;
        loop->loop_count += member->loop_count;
        sources = cfg_predecessors(nest->cfg, block);
        for (uint32_t i = 0; i < sources.count; i++)
            stack[height++] = sources.items[i];
    }
}

/* Numbers the loops, and gives each its slice of one array of blocks, which is returned. While a
 * loop is being filled, its `end` and its count of blocks say how far that has got. */
static BlockList lay_out(Nest *nest, Arena *out)
{
    const Cfg *cfg = nest->cfg;
    BlockId *blocks = NEW_RAW(out, BlockId, cfg->reachable_count);
    LoopId *innermost = NEW_NONE(out, LoopId, cfg->block_count);
    Loop top = {.blocks = {blocks, 0}};
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockId block = cfg->order[i];
        const Member *member = &nest->members[block.index];
        LoopId around = id_exists(member->outer) ? innermost[member->outer.index] : NO_LOOP;
        Loop *outer = id_exists(around) ? &nest->loops[around.index] : &top;
        BlockId *place = blocks + (outer->blocks.items - blocks) + outer->blocks.count;
        *place = block;
        outer->blocks.count += member->block_count;
        innermost[block.index] = member->loop_count ? (LoopId){outer->end} : around;
        if (member->loop_count) {
            nest->loops[outer->end] = (Loop){.header = block,
                                             .parent = around,
                                             .depth = outer->depth + 1,
                                             .end = outer->end + 1,
                                             .blocks = {place, 1}};
            outer->end += member->loop_count;
        }
    }
    nest->forest.innermost = innermost;
    return top.blocks;
}

/* The metadata of a latch that lies in an inner loop may be meant for that one. */
static void find_latches(const Nest *nest, LoopId id, Arena *out)
{
    Loop *loop = &nest->loops[id.index];
    BlockList sources = cfg_predecessors(nest->cfg, loop->header);
    BlockId *latches = NEW_RAW(out, BlockId, sources.count - 1);
    uint32_t count = 0;
    loop->entering = sources.items[0];
    loop->round_end = NO_BLOCK;
    loop->must_progress = true;
    for (uint32_t i = 1; i < sources.count; i++) {
        BlockId source = sources.items[i];
        if (id_equal(source, sources.items[i - 1]))
            continue;
        if (!dom_dominates(nest->dom, loop->header, source)) {
            loop->entering = NO_BLOCK;
            continue;
        }
        loop->round_end = count ? dom_common(nest->dom, loop->round_end, source) : source;
        loop->must_progress &= block_at(nest->function, source)->must_progress &&
                               id_equal(loop_of(&nest->forest, source), id);
        latches[count++] = source;
    }
    loop->latches = (BlockList){latches, count};
}

/* The innermost loop that holds both ends of an edge. Only a header is entered from outside. */
static LoopId loop_of_edge(const LoopForest *forest, BlockId from, BlockId to)
{
    LoopId loop = loop_of(forest, to);
    return !id_exists(loop) || loop_contains(forest, loop, from) ? loop
                                                                 : loop_at(forest, loop)->parent;
}

typedef struct {
    LoopId loop;
    Edge edge;
} Exit;

typedef struct {
    VEC(Exit) listed;
    uint32_t *unlisted_to; /* by LoopId: the least depth to which an unlisted exit goes */
    Arena *arena;
} Exits;

static void classify_edge(Nest *nest, Edge edge, Exits *exits)
{
    LoopId common = loop_of_edge(&nest->forest, edge.from, edge.to);
    if (cfg_edge_retreats(nest->cfg, edge.from, edge.to) &&
        !dom_dominates(nest->dom, edge.to, edge.from)) {
        nest->forest.has_irreducible = true;
        if (id_exists(common))
            nest->loops[common.index].has_irreducible = true;
    }
    LoopId left = loop_of(&nest->forest, edge.from);
    for (uint32_t level = 0; !id_equal(left, common); level++) {
        if (level == EXIT_LEVELS) {
            uint32_t *least = &exits->unlisted_to[left.index];
            *least = MIN_OF(*least, loop_depth(&nest->forest, common));
            break;
        }
        vec_push(exits->arena, &exits->listed, (Exit){left, edge});
        nest->loops[left.index].exit_count++;
        left = nest->loops[left.index].parent;
    }
}

static void classify_edges(Nest *nest, BlockList blocks, Arena *out, Arena scratch)
{
    Exits exits = {.unlisted_to = NEW_NONE(&scratch, uint32_t, nest->forest.count),
                   .arena = &scratch};
    for (uint32_t b = 0; b < blocks.count; b++) {
        BlockList successors = block_successors(nest->function, blocks.items[b]);
        for (uint32_t i = 0; i < successors.count; i++)
            classify_edge(nest, (Edge){blocks.items[b], successors.items[i]}, &exits);
    }

    Edge *edges = NEW_RAW(out, Edge, exits.listed.count);
    uint32_t *next = NEW_RAW(&scratch, uint32_t, nest->forest.count);
    for (uint32_t l = nest->forest.count, used = 0; l-- > 0;) {
        Loop *loop = &nest->loops[l];
        next[l] = used;
        loop->exits = edges + used;
        used += loop->exit_count;
        loop->has_unlisted_exit = exits.unlisted_to[l] < loop->depth;
        if (id_exists(loop->parent)) {
            uint32_t *least = &exits.unlisted_to[loop->parent.index];
            *least = MIN_OF(*least, exits.unlisted_to[l]);
            nest->loops[loop->parent.index].has_irreducible |= loop->has_irreducible;
        }
    }
    for (uint32_t i = 0; i < exits.listed.count; i++)
        edges[next[exits.listed.items[i].loop.index]++] = exits.listed.items[i].edge;
}

LoopForest loops_build(const Function *function, const Cfg *cfg, const DomTree *dom, Arena *out,
                       Arena scratch)
{
    if (!has_cycle(cfg))
        return (LoopForest){0};
    Nest nest = {function, cfg, dom, .members = NEW_RAW(&scratch, Member, cfg->block_count)};
    BlockId *stack = NEW_RAW(&scratch, BlockId, cfg->predecessors.first[cfg->block_count]);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        nest.members[b] = (Member){.outer = NO_BLOCK, .set = {b}, .block_count = 1};
    for (uint32_t i = cfg->reachable_count; i-- > 1;)
        collapse(&nest, cfg->order[i], stack);

    nest.forest.loops = nest.loops = NEW_RAW(out, Loop, nest.forest.count);
    BlockList blocks = lay_out(&nest, out);
    for (uint32_t l = 0; l < nest.forest.count; l++)
        find_latches(&nest, (LoopId){l}, out);
    classify_edges(&nest, blocks, out, scratch);
    return nest.forest;
}
