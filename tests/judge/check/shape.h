/* Dominators, loops and post-dominators straight from their definitions, by taking blocks away and
 * seeing what can still be reached. For functions of up to 64 blocks. */
#ifndef IRF_JUDGE_SHAPE_H
#define IRF_JUDGE_SHAPE_H

#include "cfg/flow.h"
#include "check/verdict.h"

enum { SHAPE_BLOCKS = 64 };

typedef uint64_t BlockSet;

typedef struct {
    const Function *function;
    BlockSet reachable;
    BlockSet successors[SHAPE_BLOCKS], predecessors[SHAPE_BLOCKS];
    BlockSet dominated[SHAPE_BLOCKS];
    BlockSet loops[SHAPE_BLOCKS]; /* by header; empty for other blocks */
} Shape;

static inline bool blocks_have(BlockSet set, BlockId block)
{
    return set >> block.index & 1;
}

void shape_build(Shape *shape, const Function *function);
/* Is `value` defined whenever the instruction `at` starts? */
bool shape_precedes(const Shape *shape, ValueId value, ValueId at);
/* Compares the flow, and both post-dominator trees, with the shape. */
void shape_check(const Shape *shape, const Flow *flow, Verdict *verdict, Arena scratch);

#endif
