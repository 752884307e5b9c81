/* Control flow and the context of one defined function, in the layouts of the printers of `opt`
 * 22. Some of those layouts are quadratic by nature. */
#ifndef IRF_REPORT_PRINT_FLOW_H
#define IRF_REPORT_PRINT_FLOW_H

#include "solve/solve.h"

/* A name as some of those layouts write it: no sigil, no quotes. */
void put_raw_function(Buffer *out, const Function *function, Arena scratch);
void put_raw_block(Buffer *out, const Function *function, BlockId block, Arena scratch);

void print_domtree(Buffer *out, const Function *function, const Flow *flow, Arena scratch);
void print_postdomtree(Buffer *out, const Function *function, const Flow *flow, Arena scratch);
void print_domfrontier(Buffer *out, const Function *function, const Flow *flow, Arena scratch);
void print_loops(Buffer *out, const Function *function, const Flow *flow, Arena scratch);
void print_cycles(Buffer *out, const Function *function, const Flow *flow, Arena scratch);

void print_mustexecute(Buffer *out, const Solution *solution, FunctionId id, Arena scratch);
void print_must_be_executed_contexts(Buffer *out, const Solution *solution, FunctionId id,
                                     Arena scratch);

#endif
