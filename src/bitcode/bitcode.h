/* Reads and writes the bitcode of LLVM 11 to 22, in time linear in the input. The format is that
 * of LLVM's "Bitcode File Format". Metadata is decoded only on demand. */
#ifndef IRF_BITCODE_BITCODE_H
#define IRF_BITCODE_BITCODE_H

#include "ir/builder.h"
#include "ir/edit.h"
#include "support/crew.h"

/* Does it start as bitcode does, bare or in a wrapper? */
bool is_bitcode(Str input);

/* Reads all of `module->input` but the bodies. Sets `module->release` to that of the file, unless
 * it is set already to an older one. */
void bitcode_read_outline(Module *module, Worker *worker);

/* What one thread needs to read bodies. It lives in the builder's `arrays`. */
typedef struct BodyReader BodyReader;
BodyReader *bitcode_body_reader(Builder *builder);
void bitcode_read_body(BodyReader *reader, Function *function, Arena scratch);

/* The input with the edits applied, none of which is EDIT_TEXT. `out` must not allocate from the
 * worker's `work` or `scratch` arena. */
void bitcode_write(const Module *module, const Edits *edits, Buffer *out, Worker *worker);

#endif
