/* The `nuw`, `nsw` and `nneg` that an instruction may take. Amortised constant time for each.
 *
 * A flag is added only where no run breaks it unless the result is poison already. So no value of
 * any run changes, and all the flags of one module hold together with every other fact. */
#ifndef IRF_REWRITE_FLAGS_H
#define IRF_REWRITE_FLAGS_H

#include "ir/edit.h"
#include "solve/analysis.h"

/* Those of the ValueFlags in `wanted` that an instruction of `analysis->function` has, or may take.
 * Concludes or gives up TOPIC_FLAG for each flag in `wanted`. */
unsigned flags_prove(Analysis *analysis, ValueId instruction, unsigned wanted);

/* An edit for each instruction that may take a new flag which the module's release can spell.
 * It asks scalar evolution only about counters, so it may leave out a flag that the above proves.
 */
void flags_add(Analysis *analysis, FunctionEdits *edits, Arena *keep);

#endif
