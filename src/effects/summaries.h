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
    /* It does nothing that `mustprogress` counts as progress, and calls only what must return.
     * With `as_library`, this is one of the standard's promises. */
    bool is_quiet;
    /* A call of it never leads to code that we cannot see and that may call into the module. */
    bool never_calls_back;
    /* With `as_library`: its last argument is the number of bytes behind each pointer argument. */
    bool ends_in_length;
    bool is_defined;
    bool is_deduced; /* its body speaks for it, so this summary may change */
} Summary;

typedef struct {
    const Module *module;
    Summary *of; /* by FunctionId; only `solve` changes it */

    /* While threads are at work on `of`, each reads it only for the functions that it has waited
     * for: those whose rank is below its horizon. For the others it reads `before`. */
    const uint32_t *rank; /* by FunctionId; null if all of `of` may be read */
    uint32_t horizon;
    const Summary *before;
} Summaries;

/* All that is known before any body is analysed. */
Summaries summaries_declared(const Module *module, Arena *keep);

static inline const Summary *summary_of(const Summaries *summaries, FunctionId id)
{
    bool is_ready = !summaries->rank || summaries->rank[id.index] < summaries->horizon;
    return is_ready ? &summaries->of[id.index] : &summaries->before[id.index];
}

/* Does more happen than the body shows? So it is with assembly, with a coroutine that has yet to be
 * split, and with a guard, which on failure returns whatever the runtime computes. Only some kinds
 * of coroutine come with `presplitcoroutine` from their front end. */
static inline bool body_is_opaque(const Function *function)
{
    return function->has_hidden_exit ||
           function->attrs->function->flags & (ATTR_BIT(NAKED) | ATTR_BIT(PRESPLITCOROUTINE));
}

/* May callers rely on what is deduced from the body in view? Not if another body may run, nor if
 * its author forbids it. */
static inline bool body_speaks_for_function(const Function *function)
{
    return function->is_defined && global_is_exact(function->module, function_global(function)) &&
           !body_is_opaque(function) && !attrs_have(function->attrs->function, NOIPA);
}

#endif
