/* The control flow of one function: dominators, both post-dominator trees, frontiers, control
 * dependence, loops and irreducible cycles. A relation that would be far larger than the function,
 * as the frontiers of a very deep nest are, is left out, so that the output stays linear. */
#ifndef IRF_REPORT_CFG_H
#define IRF_REPORT_CFG_H

#include "cfg/flow.h"
#include "report/json.h"

void report_cfg_text(Buffer *out, const Function *function, const Flow *flow, Arena scratch);
/* One element of the array of functions. */
void report_cfg_json(Json *json, const Function *function, const Flow *flow, Arena scratch);
/* One graph, for Graphviz. */
void report_cfg_dot(Buffer *out, const Function *function, const Flow *flow, Arena scratch);

#endif
