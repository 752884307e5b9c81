/* The two post-dominator trees, and control dependence. Each tree is a DomTree whose root is a
 * stand-in for the exit, numbered after the blocks. O(E log B). */
#ifndef IRF_CFG_POSTDOM_H
#define IRF_CFG_POSTDOM_H

#include "cfg/dom.h"

typedef enum {
    /* Paths that end in `ret`, or in a terminator that unwinds to the caller. Blocks that have no
     * such path are not in the tree, and do not weaken it for the others. */
    PATHS_THAT_RETURN,
    /* LLVM's tree, which holds every block: each one without successors is a root, and so is one
     * chosen block of each region that has no way out. With many hundreds of those, the
     * choice may differ from LLVM's, which is quadratic. */
    PATHS_ALL,
} PostDomPaths;

typedef struct {
    DomTree tree;
    BlockId exit;
    BlockList roots; /* the blocks with an edge to the exit */
    Graph onward;    /* the function's edges, and those */
    Search search;   /* backward from the exit */
} PostDom;

PostDom postdom_build(const Function *function, PostDomPaths paths, Arena *out);

/* A block, `exit`, or NO_BLOCK if the block is not in the tree. */
static inline BlockId postdom_parent(const PostDom *postdom, BlockId block)
{
    return dom_parent(&postdom->tree, block);
}

/* Leads from each block to those whose terminators decide whether it runs: its frontier in the
 * tree. `most_edges` is as in cfg/frontier.h. */
Graph control_dependence_build(const PostDom *postdom, uint32_t most_edges, Arena *out);

#endif
