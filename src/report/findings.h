/* What `lint` found: as a compiler's warnings, as JSON, and as SARIF 2.1.0. `file` names the
 * module, and stands in where there is no debug information. */
#ifndef IRF_REPORT_FINDINGS_H
#define IRF_REPORT_FINDINGS_H

#include "lint/lint.h"
#include "report/json.h"

void report_findings_text(Buffer *out, const Module *module, Str file, Findings findings);
/* The elements of an array. */
void report_findings_json(Json *json, const Module *module, Findings findings);
void report_sarif_results(Json *json, const Module *module, Str file, Findings findings);
/* A whole log, on one line, around the results of any number of modules. */
void report_sarif_log(Json *json, Str results, const char *version);

#endif
