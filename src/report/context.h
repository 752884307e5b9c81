/* The output of `context`: what must have run, and must still run, whenever an instruction does.
 * `start` is an instruction of the function as it was read, or NO_VALUE for its first. */
#ifndef IRF_REPORT_CONTEXT_H
#define IRF_REPORT_CONTEXT_H

#include "report/json.h"
#include "solve/whole_context.h"

void report_context_text(Buffer *out, const Solution *solution, FunctionId function, ValueId start,
                         ContextReach reach, Arena scratch);
/* The members "function", "block", "instruction", "has_run" and "will_run" of an open object. */
void report_context_json(Json *json, const Solution *solution, FunctionId function, ValueId start,
                         ContextReach reach, Arena scratch);

#endif
