/* Control flow. Only post-dominators, frontiers and cycles are left to work out on demand. */
#include "api/module.h"
#include "cfg/cycles.h"
#include "cfg/frontier.h"
#include "cfg/postdom.h"

/* Frontiers and the entries of cycles can be quadratic in the function. */
enum { MOST_EDGES = 1 << 26 };

typedef enum { FRONTIER, CONTROLLERS, RELATION_COUNT } Relation;

/* Each part is null until it is asked for. */
typedef struct Trees {
    const PostDom *postdoms[2]; /* by PostDomPaths */
    Graph relations[RELATION_COUNT];
    const IrfBlock *related[RELATION_COUNT]; /* the targets of each, as handles */
    const IrfCycle **cycles;                 /* by BlockId */
} Trees;

_Static_assert((int)IRF_ALL_PATHS == (int)PATHS_ALL, "the public choice is that of postdom.h");

static BlockId id_of(IrfBlock block)
{
    return (BlockId){block.index};
}

static IrfBlock block_in(IrfFunction function, BlockList list, uint32_t index)
{
    return (IrfBlock){function, index < list.count ? list.items[index].index : IRF_NONE};
}

static BlockList successors_of(IrfBlock block)
{
    return block_successors(function_of(block.function), id_of(block));
}

uint32_t irf_block_successor_count(IrfBlock self)
{
    return successors_of(self).count;
}

IrfBlock irf_block_successor(IrfBlock self, uint32_t index)
{
    return block_in(self.function, successors_of(self), index);
}

static BlockList predecessors_of(IrfBlock block)
{
    return cfg_predecessors(&flow_of(block.function)->cfg, id_of(block));
}

uint32_t irf_block_predecessor_count(IrfBlock self)
{
    return predecessors_of(self).count;
}

IrfBlock irf_block_predecessor(IrfBlock self, uint32_t index)
{
    return block_in(self.function, predecessors_of(self), index);
}

bool irf_block_is_reachable(IrfBlock self)
{
    return cfg_is_reachable(&flow_of(self.function)->cfg, id_of(self));
}

IrfBlock irf_block_dominator(IrfBlock self)
{
    return (IrfBlock){self.function, dom_parent(&flow_of(self.function)->dom, id_of(self)).index};
}

bool irf_block_dominates(IrfBlock self, IrfBlock other)
{
    return self.function.index == other.function.index &&
           dom_dominates(&flow_of(self.function)->dom, id_of(self), id_of(other));
}

static Trees *trees_of(Call *call)
{
    Answers *answers = call_answers(call);
    if (!answers->trees)
        answers->trees = NEW(call->keep, Trees, 1);
    return answers->trees;
}

static const PostDom *postdom_of(Call *call, IrfPaths paths)
{
    if (paths != IRF_RETURNING_PATHS && paths != IRF_ALL_PATHS)
        call_refuse(call, "paths are IRF_RETURNING_PATHS or IRF_ALL_PATHS");
    const PostDom **known = &trees_of(call)->postdoms[paths];
    if (!*known) {
        PostDom built = postdom_build(call->function, (PostDomPaths)paths, call->keep);
        *known = NEW_COPY(call->keep, PostDom, &built, 1);
    }
    return *known;
}

static void find_postdom(Call *call)
{
    *(const PostDom **)call->answer = postdom_of(call, *(const IrfPaths *)call->question);
}

/* Null on failure. A built tree never changes, so it is read without the lock. */
static const PostDom *postdom_for(IrfBlock block, IrfPaths paths, IrfError *error)
{
    const PostDom *postdom = NULL;
    call_run(ABOUT(block, .question = &paths, .answer = &postdom), find_postdom, error);
    return postdom;
}

IrfBlock irf_block_post_dominator(IrfBlock self, IrfPaths paths, IrfError *error)
{
    const PostDom *postdom = postdom_for(self, paths, error);
    BlockId parent = postdom ? postdom_parent(postdom, id_of(self)) : NO_BLOCK;
    bool is_block = parent.index < irf_function_block_count(self.function);
    return (IrfBlock){self.function, is_block ? parent.index : IRF_NONE};
}

bool irf_block_post_dominates(IrfBlock self, IrfBlock other, IrfPaths paths, IrfError *error)
{
    const PostDom *postdom = postdom_for(self, paths, error);
    return postdom && self.function.index == other.function.index &&
           dom_dominates(&postdom->tree, id_of(self), id_of(other));
}

static IrfBlock *handles_of(Call *call, BlockList list)
{
    IrfBlock *handles = NEW_RAW(call->keep, IrfBlock, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        handles[i] = block_in(call->subject, list, i);
    return handles;
}

static _Noreturn void too_tangled(const Call *call)
{
    fail(call->arena.trap, ERROR_LIMIT, NO_OFFSET, "the answer would have more than %d blocks",
         MOST_EDGES);
}

static void find_related(Call *call)
{
    Relation relation = *(const Relation *)call->question;
    Trees *trees = trees_of(call);
    Graph *graph = &trees->relations[relation];
    if (!trees->related[relation]) {
        const Flow *flow = flow_of(call->subject);
        *graph =
            relation == FRONTIER
                ? frontiers_build(&flow->dom, &flow->cfg.predecessors, MOST_EDGES, call->keep)
                : control_dependence_build(postdom_of(call, IRF_ALL_PATHS), MOST_EDGES, call->keep);
        if (graph->node_count == 0)
            too_tangled(call);
        trees->related[relation] =
            handles_of(call, (BlockList){graph->targets, graph->first[graph->node_count]});
    }
    *(IrfBlocks *)call->answer = (IrfBlocks){trees->related[relation] + graph->first[call->index],
                                             graph_targets(graph, (BlockId){call->index}).count};
}

static IrfBlocks related_to(IrfBlock block, Relation relation, IrfError *error)
{
    IrfBlocks blocks = {0};
    call_run(ABOUT(block, .question = &relation, .answer = &blocks), find_related, error);
    return blocks;
}

IrfBlocks irf_block_frontier(IrfBlock self, IrfError *error)
{
    return related_to(self, FRONTIER, error);
}

IrfBlocks irf_block_controllers(IrfBlock self, IrfError *error)
{
    return related_to(self, CONTROLLERS, error);
}

static const IrfCycle **cycles_by_block(Call *call)
{
    CycleForest forest;
    if (!cycles_build(&forest, call->function, MOST_EDGES, &call->arena))
        too_tangled(call);
    uint32_t block_count = call->function->block_count;
    const IrfCycle **made = NEW(&call->arena, const IrfCycle *, block_count);
    for (uint32_t i = forest.first; i != NO_INDEX; i = cycle_after(&forest, i)) {
        const Cycle *cycle = &forest.cycles[i];
        BlockList entries = {cycle->entries.items, cycle->entries.count};
        IrfCycle public = {cycle->parent == NO_INDEX ? NULL : made[cycle->parent],
                           {handles_of(call, entries), entries.count}};
        made[i] = NEW_COPY(call->keep, IrfCycle, &public, 1);
    }
    const IrfCycle **by_block = NEW(call->keep, const IrfCycle *, block_count);
    for (uint32_t i = 0; i < block_count; i++)
        if (forest.innermost[i] != NO_INDEX)
            by_block[i] = made[forest.innermost[i]];
    return by_block;
}

static void find_cycle(Call *call)
{
    Trees *trees = trees_of(call);
    if (!trees->cycles)
        trees->cycles = cycles_by_block(call);
    *(const IrfCycle **)call->answer = trees->cycles[call->index];
}

const IrfCycle *irf_block_cycle(IrfBlock self, IrfError *error)
{
    const IrfCycle *cycle = NULL;
    call_run(ABOUT(self, .answer = &cycle), find_cycle, error);
    return cycle;
}

static const Loop *loop_behind(IrfLoop handle)
{
    return loop_at(&flow_of(handle.function)->loops, (LoopId){handle.index});
}

uint32_t irf_function_loop_count(IrfFunction self)
{
    return flow_of(self)->loops.count;
}

IrfLoop irf_function_loop(IrfFunction self, uint32_t index)
{
    return (IrfLoop){self, index < irf_function_loop_count(self) ? index : IRF_NONE};
}

IrfLoop irf_block_loop(IrfBlock self)
{
    return (IrfLoop){self.function, loop_of(&flow_of(self.function)->loops, id_of(self)).index};
}

IrfLoop irf_loop_parent(IrfLoop self)
{
    return (IrfLoop){self.function, loop_behind(self)->parent.index};
}

uint32_t irf_loop_depth(IrfLoop self)
{
    return loop_behind(self)->depth;
}

IrfBlock irf_loop_header(IrfLoop self)
{
    return (IrfBlock){self.function, loop_behind(self)->header.index};
}

uint32_t irf_loop_block_count(IrfLoop self)
{
    return loop_behind(self)->blocks.count;
}

IrfBlock irf_loop_block(IrfLoop self, uint32_t index)
{
    return block_in(self.function, loop_behind(self)->blocks, index);
}

bool irf_loop_contains(IrfLoop self, IrfBlock block)
{
    return self.function.index == block.function.index &&
           loop_contains(&flow_of(self.function)->loops, (LoopId){self.index}, id_of(block));
}

static void find_loop_place(Call *call)
{
    Place place =
        place_of_loop(call->function, flow_of(call->subject), (LoopId){call->index}, &call->arena);
    *(IrfPlace *)call->answer = call_intern_place(call, place);
}

IrfPlace irf_loop_place(IrfLoop self, IrfError *error)
{
    IrfPlace place = {.file = ""};
    call_run(ABOUT(self, .answer = &place), find_loop_place, error);
    return place;
}
