/* What a caller may rely on, for each function of a module: its declared attributes, those that
 * LLVM gives an intrinsic, those of the library function of its name, and those deduced so far. */
#ifndef IRF_EFFECTS_SUMMARIES_H
#define IRF_EFFECTS_SUMMARIES_H

#include "ir/module.h"

typedef struct {
    const AttrList *attrs;
    /* `attrs` and what the standard promises, for calls that may take the function for the
     * library's. Null if its name or prototype is not in our table. */
    const AttrList *as_library;
} Summary;

typedef struct {
    const Module *module;
    Summary *of; /* by FunctionId; only `solve` changes it */
} Summaries;

/* All that is known before any body is analysed. */
Summaries summaries_declared(const Module *module, Arena *keep);

#endif
