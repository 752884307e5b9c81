#include "check/shape.h"

#include "cfg/postdom.h"

static BlockSet only(uint32_t block)
{
    return (BlockSet)1 << block;
}

/* All that `edges` lead to from `start`, without passing through `removed`. */
static BlockSet reach(const BlockSet *edges, BlockSet start, BlockSet removed)
{
    BlockSet seen = start & ~removed;
    for (BlockSet waiting = seen; waiting;) {
        BlockSet fresh = edges[__builtin_ctzll(waiting)] & ~seen & ~removed;
        waiting = (waiting & (waiting - 1)) | fresh;
        seen |= fresh;
    }
    return seen;
}

void shape_build(Shape *shape, const Function *function)
{
    *shape = (Shape){.function = function};
    for (uint32_t i = 0; i < function->block_count; i++) {
        for (uint32_t k = 0; k < function->blocks[i].successor_count; k++) {
            uint32_t target = block_successor(function, (BlockId){i}, k).index;
            shape->successors[i] |= only(target);
            shape->predecessors[target] |= only(i);
        }
    }
    shape->reachable = reach(shape->successors, only(0), 0);
    for (uint32_t i = 0; i < function->block_count; i++) {
        shape->dominated[i] = shape->reachable & ~reach(shape->successors, only(0), only(i));
        BlockSet latches = shape->predecessors[i] & shape->dominated[i];
        if (latches)
            shape->loops[i] =
                only(i) | reach(shape->predecessors, latches, only(i) | ~shape->reachable);
    }
}

bool shape_precedes(const Shape *shape, ValueId value, ValueId at)
{
    const Value *definition = value_at(shape->function, value);
    BlockId from = definition->block, to = value_at(shape->function, at)->block;
    if (!id_exists(from))
        return true;
    if (definition->op == OP_INVOKE)
        return false;
    return id_equal(from, to) ? value.index < at.index
                              : blocks_have(shape->dominated[from.index], to);
}

static void check_post_dominators(const Shape *shape, PostDomPaths paths, Verdict *verdict,
                                  Arena scratch)
{
    const Function *function = shape->function;
    PostDom postdom = postdom_build(function, paths, &scratch);
    BlockSet exits = 0;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const Value *last = value_at(function, block_terminator(function, (BlockId){i}));
        if (paths == PATHS_ALL ? !shape->successors[i]
                               : last->op == OP_RET || last->flags & FLAG_UNWINDS_TO_CALLER)
            exits |= only(i);
    }
    /* Which block stands for an endless region is a free choice, but it must be in one. */
    BlockSet endless = ~reach(shape->predecessors, exits, 0);
    for (uint32_t i = 0; paths == PATHS_ALL && i < postdom.roots.count; i++)
        exits |= only(postdom.roots.items[i].index) & endless;
    BlockSet leaving = reach(shape->predecessors, exits, 0) & shape->reachable;
    if (paths == PATHS_ALL && leaving != shape->reachable)
        condemn(verdict, "postdom_build", function, "a block reaches no root");
    for (uint32_t a = 0; a < function->block_count; a++) {
        BlockSet dominated = leaving & ~reach(shape->predecessors, exits, only(a));
        for (uint32_t b = 0; b < function->block_count; b++)
            if (shape->reachable & only(a) && shape->reachable & only(b) &&
                dom_dominates(&postdom.tree, (BlockId){a}, (BlockId){b}) != (dominated >> b & 1))
                condemn(verdict, "postdom_build", function, "wrong about %b after %b", (BlockId){a},
                        (BlockId){b});
    }
}

void shape_check(const Shape *shape, const Flow *flow, Verdict *verdict, Arena scratch)
{
    const Function *function = shape->function;
    for (uint32_t i = 0; i < function->block_count; i++) {
        BlockId a = {i};
        LoopId loop = loop_headed_by(&flow->loops, a);
        for (uint32_t k = 0; k < function->block_count; k++) {
            BlockId b = {k};
            if (dom_dominates(&flow->dom, a, b) != blocks_have(shape->dominated[i], b))
                condemn(verdict, "dom_dominates", function, "wrong about %b before %b", a, b);
            if ((id_exists(loop) && loop_contains(&flow->loops, loop, b)) !=
                blocks_have(shape->loops[i], b))
                condemn(verdict, "loop_contains", function, "wrong about %b in loop %b", b, a);
        }
    }
    check_post_dominators(shape, PATHS_THAT_RETURN, verdict, scratch);
    check_post_dominators(shape, PATHS_ALL, verdict, scratch);
}
