/* The forward context, block by block. Private to this folder. */
#ifndef IRF_CONTEXT_FORWARD_H
#define IRF_CONTEXT_FORWARD_H

#include "context/context.h"

typedef struct ForwardTree {
    /* An ancestor of a block is sure to be entered once that block is. The root is a stand-in for
     * the exit, numbered after the blocks. Blocks that lead only to `unreachable` are not in it. */
    DomTree tree;
    const BlockId *next; /* by BlockId: as `context_next_block` */
    Bitset reentered;    /* by LoopId: after some exit, the loop may be sure to start again */
} ForwardTree;

const ForwardTree *forward_build(Context *context);

/* The successors to which the terminator can go. */
BlockList forward_successors(const Context *context, BlockId block);

/* `willreturn` ends every cycle in the function. */
static inline bool forward_cycles_end(const Context *context)
{
    return attrs_have(context->function->attrs->function, WILLRETURN);
}

#endif
