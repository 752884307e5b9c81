/* From bytes to a verified program, and from edits back to bytes, for text and bitcode alike.
 * Linear in the input. Each body is read, verified and given its control flow in one go, while it
 * is in the cache, and bodies are spread over the crew. */
#ifndef IRF_LOAD_LOAD_H
#define IRF_LOAD_LOAD_H

#include "cfg/flow.h"
#include "ir/edit.h"
#include "support/crew.h"

typedef struct {
    Module module;
    const Flow *flows; /* by FunctionId; zeroed for a declaration */
} Program;

typedef struct {
    unsigned release; /* the LLVM release to write for; 0 to work it out from the input */
} LoadOptions;

/* `input` is followed by INPUT_PADDING zero bytes, and must outlive the program, which must not
 * move. Memory comes from the crew. Call it inside a `trap_run` of the first worker: bad input
 * fails with the offset of the fault. `program->module.is_bitcode` is set even then. */
void program_load(Program *program, Str input, LoadOptions options, Crew *crew);

/* The input with the edits applied, in its own format and dialect. `out` must not allocate from a
 * worker's `work` or `scratch` arena. */
void program_write(const Program *program, const Edits *edits, Buffer *out, Crew *crew);

#endif
