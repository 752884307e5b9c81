/* The deduced attributes as edits: those that the module's release can spell, and that may stand
 * beside the ones that are there. None is weaker than one that it replaces. Linear. */
#ifndef IRF_REWRITE_ANNOTATE_H
#define IRF_REWRITE_ANNOTATE_H

#include "ir/edit.h"
#include "rewrite/clashes.h"

void annotations_add(const FunctionFacts *facts, const Clashes *clashes, FunctionEdits *edits,
                     Arena *keep);

#endif
