/* A run that never comes to a post-dominator of its start must stop in an instruction, leave the
 * function, go round some cycle for ever, or reach `unreachable`. The last is undefined. For each
 * of the others the graph has an edge to the exit, which is then a path that avoids the block. */
#include "context/forward.h"

typedef struct {
    Context *context;
    BlockId exit;
    Bitset leads_out;  /* by BlockId: its terminator gets an edge to the exit */
    Bitset cut_rounds; /* by LoopId: each backedge gets one */
} Cuts;

BlockList forward_successors(const Context *context, BlockId block)
{
    ValueId terminator = block_terminator(context->function, block);
    BlockList successors = block_successors(context->function, block);
    if (value_at(context->function, terminator)->op == OP_INVOKE &&
        !effects_may(context->effects, terminator, MAY_UNWIND))
        successors.count = 1;
    return successors;
}

static Opcode terminator_op(const Cuts *cuts, BlockId block)
{
    const Function *function = cuts->context->function;
    return value_at(function, block_terminator(function, block))->op;
}

/* A loop that may spin needs an edge to the exit somewhere on every round. Little is sure to run
 * after an exit test anyway, so that is the best place: the body then leads back to the header. */
static void cut_loop(Cuts *cuts, LoopId id)
{
    const Flow *flow = cuts->context->flow;
    const Loop *loop = loop_at(&flow->loops, id);
    for (uint32_t i = loop->exit_count; i-- > 0;) {
        BlockId test = loop->exits[i].from;
        if (id_equal(loop_of(&flow->loops, test), id) && flow_on_every_round(flow, id, test) &&
            terminator_op(cuts, test) != OP_INVOKE &&
            terminator_op(cuts, loop->exits[i].to) != OP_UNREACHABLE) {
            bitset_add(cuts->leads_out, test.index);
            return;
        }
    }
    bitset_add(cuts->cut_rounds, id.index);
}

static bool edge_may_spin(const Cuts *cuts, BlockId from, BlockId to)
{
    const Flow *flow = cuts->context->flow;
    if (!cfg_edge_retreats(&flow->cfg, from, to))
        return false;
    if (dom_dominates(&flow->dom, to, from))
        return bitset_has(cuts->cut_rounds, loop_of(&flow->loops, to).index);
    return !forward_cycles_end(cuts->context);
}

/* May the terminator of a reachable block be the last thing that is sure to run? */
static bool terminator_leads_out(const Cuts *cuts, BlockId block)
{
    const Context *context = cuts->context;
    ValueId id = block_terminator(context->function, block);
    const Value *terminator = value_at(context->function, id);
    if (terminator->op == OP_RET || (terminator->flags & FLAG_UNWINDS_TO_CALLER) ||
        bitset_has(cuts->leads_out, block.index) || effects_may_not_continue(context->effects, id))
        return true;
    BlockList successors = forward_successors(context, block);
    for (uint32_t i = 0; i < successors.count; i++) {
        if (edge_may_spin(cuts, block, successors.items[i]))
            return true;
    }
    return false;
}

static bool is_one_segment(Context *context, BlockId id)
{
    const Block *block = block_at(context->function, id);
    return context_segment_end(context, (ValueId){block->first}).index == block->end - 1;
}

/* A block with an edge to the exit needs no other. */
static Graph cut_graph(Cuts *cuts, Arena *arena)
{
    Context *context = cuts->context;
    const Cfg *cfg = &context->flow->cfg;
    uint32_t *first = NEW_RAW(arena, uint32_t, cfg->block_count + 2), count = 0;
    BlockId *targets =
        NEW_RAW(arena, BlockId, cfg->predecessors.first[cfg->block_count] + cfg->block_count);
    for (BlockId block = {0}; block.index < cfg->block_count; block.index++) {
        first[block.index] = count;
        if (!cfg_is_reachable(cfg, block))
            continue;
        if (terminator_leads_out(cuts, block))
            bitset_add(cuts->leads_out, block.index);
        if (bitset_has(cuts->leads_out, block.index) || !is_one_segment(context, block)) {
            targets[count++] = cuts->exit;
            continue;
        }
        BlockList successors = forward_successors(context, block);
        for (uint32_t i = 0; i < successors.count; i++)
            targets[count++] = successors.items[i];
    }
    first[cfg->block_count] = first[cfg->block_count + 1] = count;
    return (Graph){cfg->block_count + 1, first, targets};
}

/* The terminator's own parent. The block's differs if something before it may stop. */
static BlockId next_block(const Cuts *cuts, const DomTree *tree, BlockId block)
{
    if (!cfg_is_reachable(&cuts->context->flow->cfg, block) ||
        bitset_has(cuts->leads_out, block.index))
        return NO_BLOCK;
    BlockId next = dom_parent(tree, block);
    if (id_equal(next, cuts->exit)) {
        next = NO_BLOCK;
        BlockList successors = forward_successors(cuts->context, block);
        for (uint32_t i = 0; i < successors.count; i++) {
            BlockId successor = successors.items[i];
            if (dom_node(tree, successor)->count)
                next = id_exists(next) ? dom_common(tree, next, successor) : successor;
        }
    }
    return id_equal(next, cuts->exit) ? NO_BLOCK : next;
}

static bool is_reentered(const Loop *loop, const DomTree *tree)
{
    for (uint32_t i = 0; i < loop->exit_count; i++) {
        if (dom_dominates(tree, loop->header, loop->exits[i].to))
            return true;
    }
    return loop->has_unlisted_exit;
}

const ForwardTree *forward_build(Context *context)
{
    const LoopForest *loops = &context->flow->loops;
    uint32_t count = context->function->block_count;
    Arena *arena = context->arena;
    Cuts cuts = {context, {count}, bitset_new(arena, count), bitset_new(arena, loops->count)};
    for (LoopId loop = {0}; loop.index < loops->count; loop.index++) {
        if (context_loop_ends(context, loop) == NO_RULE)
            cut_loop(&cuts, loop);
    }
    Graph onward = cut_graph(&cuts, arena);
    Graph backward = graph_reverse(&onward, (BlockList){0}, arena);
    Search search = graph_search(&backward, cuts.exit, arena);

    ForwardTree *forward = NEW_RAW(arena, ForwardTree, 1);
    forward->tree = dom_build(&search, &onward, arena);
    BlockId *next = NEW_RAW(arena, BlockId, count);
    for (uint32_t b = 0; b < count; b++)
        next[b] = next_block(&cuts, &forward->tree, (BlockId){b});
    forward->next = next;
    forward->reentered = bitset_new(arena, loops->count);
    for (uint32_t l = 0; l < loops->count; l++) {
        if (is_reentered(&loops->loops[l], &forward->tree))
            bitset_add(forward->reentered, l);
    }
    return forward;
}
