/* Dominance frontiers, by the method of Cooper, Harvey and Kennedy (2001). Linear in the graph and
 * the result, which in a deep nest of loops is quadratic in the graph. */
#ifndef IRF_CFG_FRONTIER_H
#define IRF_CFG_FRONTIER_H

#include "cfg/dom.h"

/* Leads from each node to those, in rising order, of which it dominates a predecessor but which it
 * does not strictly dominate. Has no nodes if it would have more than `most_edges` edges. */
Graph frontiers_build(const DomTree *tree, const Graph *predecessors, uint32_t most_edges,
                      Arena *out);

#endif
