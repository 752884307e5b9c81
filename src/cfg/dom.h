/* Dominator trees, numbered so that dominance takes constant time. Built in O(E log B) by the
 * simple form of Lengauer and Tarjan's algorithm (1979).
 * A built tree never changes, so any number of threads may query it. */
#ifndef IRF_CFG_DOM_H
#define IRF_CFG_DOM_H

#include "cfg/cfg.h"

typedef struct {
    BlockId idom;   /* NO_BLOCK for the root and for unreachable blocks */
    uint32_t first; /* preorder number; NO_INDEX if unreachable */
    uint32_t count; /* blocks in this subtree, itself included; 0 if unreachable */
    uint32_t depth; /* 0 for the root */
    BlockId leap;   /* an ancestor, so chosen that any other is O(log B) steps or leaps away */
} DomNode;

/* A subtree is a slice of `preorder`. In the tree of a Cfg, children come in reverse postorder, so
 * `preorder` has the source of each edge that does not retreat before its target. */
typedef struct {
    const DomNode *nodes;    /* by BlockId */
    const BlockId *preorder; /* the reachable blocks */
    uint32_t block_count;
} DomTree;

/* Of the graph that was searched. `predecessors` has at least its edges from reached nodes. */
DomTree dom_build(const Search *search, const Graph *predecessors, Arena *out);

static inline const DomNode *dom_node(const DomTree *tree, BlockId block)
{
    assert(block.index < tree->block_count);
    return &tree->nodes[block.index];
}

static inline BlockId dom_parent(const DomTree *tree, BlockId block)
{
    return dom_node(tree, block)->idom;
}

/* Does every path from the entry to `b` pass through `a`? A reachable block dominates itself.
 * False if either block is unreachable. */
static inline bool dom_dominates(const DomTree *tree, BlockId a, BlockId b)
{
    const DomNode *root = dom_node(tree, a);
    return dom_node(tree, b)->first - root->first < root->count; /* wraps if b precedes a */
}

/* The last block that dominates both, which are reachable. O(log B). */
static inline BlockId dom_common(const DomTree *tree, BlockId a, BlockId b)
{
    while (!dom_dominates(tree, a, b)) {
        const DomNode *node = dom_node(tree, a);
        a = dom_dominates(tree, node->leap, b) ? node->idom : node->leap;
    }
    return a;
}

#endif
