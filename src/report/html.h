/* The report as one self-contained page: the source with its facts beside it, a table of loops,
 * each proof, and pictures of the control flow.
 *
 * The facts go into the page as JSON, and its script builds the document from text nodes, so
 * nothing from the input can become markup. Source files are read from where the debug information
 * says they are. Without them the page shows the IR, and without Graphviz no pictures. */
#ifndef IRF_REPORT_HTML_H
#define IRF_REPORT_HTML_H

#include "solve/solve.h"

/* `solution` is traced. `only` is a function, or NO_FUNCTION for all. `out` must not allocate from
 * the worker's `work` or `scratch`. */
void report_html(Buffer *out, const Solution *solution, Str file, FunctionId only, Worker *worker);

#endif
