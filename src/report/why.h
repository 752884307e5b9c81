/* A proof as an indented tree, and as the same tree in JSON. */
#ifndef IRF_REPORT_WHY_H
#define IRF_REPORT_WHY_H

#include "explain/proof.h"
#include "report/json.h"

void report_proof_text(Buffer *out, const Proof *proof);
/* One object. */
void report_proof_json(Json *json, const Program *program, const Proof *proof);

#endif
