#include "cfg/dom.h"

/* A node, by its preorder number in the search. Every field is such a number too. */
typedef struct {
    uint32_t semi;     /* its semidominator */
    uint32_t ancestor; /* in the forest of finished nodes, with paths compressed */
    uint32_t best;     /* the node of least `semi` on the path that `ancestor` skips */
    uint32_t idom;
    uint32_t bucket, next_in_bucket; /* the nodes whose semidominator it is */
} Vertex;

/* The node of least semidominator between `v` and the unfinished nodes, which are those up to
 * `current`. Halves the path on the way. */
static uint32_t evaluate(Vertex *vertices, uint32_t v, uint32_t current)
{
    uint32_t best = v;
    for (; v > current; v = vertices[v].ancestor) {
        Vertex *vertex = &vertices[v];
        if (vertex->ancestor > current) {
            const Vertex *above = &vertices[vertex->ancestor];
            if (vertices[above->best].semi < vertices[vertex->best].semi)
                vertex->best = above->best;
            vertex->ancestor = above->ancestor;
        }
        if (vertices[vertex->best].semi < vertices[best].semi)
            best = vertex->best;
    }
    return best;
}

static const Vertex *find_dominators(const Search *search, const Graph *predecessors, Arena *arena)
{
    Vertex *vertices = NEW_RAW(arena, Vertex, search->count);
    for (uint32_t v = 0; v < search->count; v++)
        vertices[v] = (Vertex){v, search->parent[v], v, search->parent[v], NO_INDEX, NO_INDEX};

    for (uint32_t w = search->count; w-- > 0;) {
        Vertex *vertex = &vertices[w];
        for (uint32_t v = vertex->bucket; v != NO_INDEX; v = vertices[v].next_in_bucket) {
            uint32_t best = evaluate(vertices, v, w);
            vertices[v].idom = vertices[best].semi < w ? best : w;
        }
        BlockList sources = graph_targets(predecessors, search->preorder[w]);
        for (uint32_t i = 0; i < sources.count; i++) {
            uint32_t v = search->number[sources.items[i].index];
            if (v == NO_INDEX)
                continue;
            uint32_t semi = vertices[evaluate(vertices, v, w)].semi;
            vertex->semi = MIN_OF(vertex->semi, semi);
        }
        if (vertex->semi != search->parent[w]) { /* otherwise the parent is the dominator */
            vertex->next_in_bucket = vertices[vertex->semi].bucket;
            vertices[vertex->semi].bucket = w;
        }
    }
    for (uint32_t w = 1; w < search->count; w++) {
        if (vertices[w].idom != vertices[w].semi)
            vertices[w].idom = vertices[vertices[w].idom].idom;
    }
    return vertices;
}

/* Myers's skew-binary jump pointers (1983): two leaps of one length merge into a longer one. */
static BlockId leap_below(const DomNode *nodes, BlockId parent)
{
    const DomNode *near = &nodes[parent.index], *middle = &nodes[near->leap.index];
    uint32_t far_depth = nodes[middle->leap.index].depth;
    return near->depth - middle->depth == middle->depth - far_depth ? middle->leap : parent;
}

DomTree dom_build(const Search *search, const Graph *predecessors, Arena *out)
{
    uint32_t size = predecessors->node_count;
    DomNode *nodes = NEW_RAW(out, DomNode, size);
    BlockId *preorder = NEW_RAW(out, BlockId, search->count);
    for (uint32_t b = 0; b < size; b++)
        nodes[b] = (DomNode){.idom = NO_BLOCK, .first = NO_INDEX, .leap = NO_BLOCK};

    Arena scratch = *out;
    const Vertex *vertices = find_dominators(search, predecessors, &scratch);
    for (uint32_t w = search->count - 1; w > 0; w--) {
        DomNode *node = &nodes[search->preorder[w].index];
        node->idom = search->preorder[vertices[w].idom];
        nodes[node->idom.index].count += ++node->count;
    }

    BlockId root = preorder[0] = search->preorder[0];
    nodes[root.index] = (DomNode){.idom = NO_BLOCK, .count = search->count, .leap = root};
    uint32_t *next_free = NEW_RAW(&scratch, uint32_t, size); /* for the block's next child */
    next_free[root.index] = 1;
    for (uint32_t i = 1; i < search->count; i++) {
        BlockId block = search->order[i];
        DomNode *node = &nodes[block.index];
        node->first = next_free[node->idom.index];
        node->depth = nodes[node->idom.index].depth + 1;
        node->leap = leap_below(nodes, node->idom);
        next_free[node->idom.index] += node->count;
        next_free[block.index] = node->first + 1;
        preorder[node->first] = block;
    }
    return (DomTree){nodes, preorder, size};
}
