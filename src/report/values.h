/* What is known of each integer and pointer of one defined function: the `values` command, and the
 * layout of `opt`'s `print<scalar-evolution>`. */
#ifndef IRF_REPORT_VALUES_H
#define IRF_REPORT_VALUES_H

#include "report/json.h"
#include "solve/solve.h"

/* One element of the "functions" array. */
void report_values_json(Json *json, const Solution *solution, FunctionId id, Arena scratch);
void report_values_text(Buffer *out, const Solution *solution, FunctionId id, Arena scratch);

/* As there, each value lists every loop of its nest, so the layout is quadratic by nature. */
void print_scalar_evolution(Buffer *out, const Solution *solution, FunctionId id, Arena scratch);

/* For both: the expression of a value of the analysed body, or another that stands for it, with the
 * value's no-wrap flags where it is its own. */
void put_expression_of(Buffer *out, const Analysis *analysis, ValueId value, ExprId expr,
                       unsigned flags);

#endif
