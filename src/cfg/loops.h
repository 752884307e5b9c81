/* The natural loops of one function, as a forest. Almost linear to build, however deep the nest.
 *
 * A loop need not be in simplified form: it may have several latches, and several edges into its
 * header. Unreachable blocks are in no loop. */
#ifndef IRF_CFG_LOOPS_H
#define IRF_CFG_LOOPS_H

#include "cfg/dom.h"

/* Loops are numbered in preorder: each before those within it, siblings in reverse postorder. */
// clang-format off
typedef struct { uint32_t index; } LoopId;
// clang-format on
#define NO_LOOP ((LoopId){NO_INDEX})

typedef struct {
    BlockId from, to;
} Edge;

/* An edge is listed as an exit of at most this many of the loops that it leaves: the innermost. */
enum { EXIT_LEVELS = 16 };

typedef struct {
    BlockId header;
    LoopId parent;
    uint32_t depth; /* 1 for an outermost loop */
    uint32_t end;   /* the loops within it are those after it and before this index */
    /* With those of inner loops. The header is first, an inner loop is a slice, and only an edge
     * that retreats goes backward. */
    BlockList blocks;
    BlockList latches; /* each once */
    BlockId round_end; /* the last block that dominates every latch */
    BlockId entering;  /* the header's only predecessor outside the loop, or NO_BLOCK */
    const Edge *exits; /* in the order of `blocks` */
    uint32_t exit_count;
    bool must_progress;     /* each latch has `llvm.loop.mustprogress`, and is in no inner loop */
    bool has_unlisted_exit; /* see EXIT_LEVELS */
    bool has_irreducible;   /* a cycle that is no natural loop lies within it, at any depth */
} Loop;

typedef struct {
    const Loop *loops;
    uint32_t count;
    const LoopId *innermost; /* by BlockId, unless there is no loop */
    bool has_irreducible;    /* anywhere in the function */
} LoopForest;

LoopForest loops_build(const Function *function, const Cfg *cfg, const DomTree *dom, Arena *out,
                       Arena scratch);

static inline const Loop *loop_at(const LoopForest *forest, LoopId id)
{
    assert(id.index < forest->count);
    return &forest->loops[id.index];
}

/* The innermost loop of a block. NO_LOOP if there is none, and for NO_BLOCK. */
static inline LoopId loop_of(const LoopForest *forest, BlockId block)
{
    return forest->count && id_exists(block) ? forest->innermost[block.index] : NO_LOOP;
}

/* Is `inner` the loop `outer`, or within it? False if `inner` is NO_LOOP. */
static inline bool loop_encloses(const LoopForest *forest, LoopId outer, LoopId inner)
{
    return inner.index >= outer.index && inner.index < loop_at(forest, outer)->end;
}

/* False for NO_BLOCK, so it may be asked of the block of any value. */
static inline bool loop_contains(const LoopForest *forest, LoopId loop, BlockId block)
{
    return loop_encloses(forest, loop, loop_of(forest, block));
}

/* NO_LOOP if the block is no header. */
static inline LoopId loop_headed_by(const LoopForest *forest, BlockId block)
{
    LoopId loop = loop_of(forest, block);
    return id_exists(loop) && id_equal(loop_at(forest, loop)->header, block) ? loop : NO_LOOP;
}

/* 0 for NO_LOOP. */
static inline uint32_t loop_depth(const LoopForest *forest, LoopId loop)
{
    return id_exists(loop) ? loop_at(forest, loop)->depth : 0;
}

#endif
