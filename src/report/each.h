/* Writes something for each definition of a module, on all cores, in the order of the input. The
 * bytes do not depend on the number of threads, and only a window of them is held at a time. */
#ifndef IRF_REPORT_EACH_H
#define IRF_REPORT_EACH_H

#include "ir/module.h"
#include "report/json.h"
#include "support/crew.h"

/* The functions from `first` up to `end`. */
typedef struct {
    const Module *module;
    uint32_t first, end;
} Selection;

/* `only`, or all of them if that is NO_FUNCTION. */
static inline Selection select_functions(const Module *module, FunctionId only)
{
    return id_exists(only) ? (Selection){module, only.index, only.index + 1}
                           : (Selection){module, 0, module->function_count};
}

/* Writes any number of elements of the open array, or else text to `json->out`. What it takes from
 * either arena is released after it. */
typedef void FunctionWriter(Json *json, const Function *function, const void *context, Arena *work,
                            Arena scratch);

/* `json` must not allocate from the crew's `work` or `scratch`. */
void report_each(Json *json, Selection selection, FunctionWriter *writer, const void *context,
                 Crew *crew);

#endif
