/* The state of writing a module: the input is copied, and patches take the place of parts of it.
 * Functions are done one at a time, in the order of the input. */
#ifndef IRF_TEXT_WRITER_H
#define IRF_TEXT_WRITER_H

#include "ir/edit.h"
#include "text/parser.h"

typedef struct {
    Span replaced; /* of the input; empty for an insertion */
    Span text;     /* of the writer's `texts` */
    uint32_t order;
} Patch;

typedef struct {
    const Module *module;
    Str line_end;
    Parser parser; /* to find places with */

    /* Of the function in hand. */
    const Function *function;
    VEC(Patch) patches;
    Buffer texts;

    /* Attribute groups that we add. */
    StrMap group_by_recipe;
    uint32_t next_group;
    Buffer groups;
} Writer;

/* What is put to the buffer, until the next patch, takes the place of the bytes from `start` to
 * `end`. Insertions at one place keep their order. A patch within another is void. */
Buffer *patch(Writer *w, const char *start, const char *end);

static inline const char *instruction_start(const Writer *w, ValueId instruction)
{
    return w->parser.start + w->function->offset + w->function->origins[instruction.index].offset;
}

/* Puts the parser on the word after any `%name =`. */
void seek_operation(Writer *w, ValueId instruction);

/* Each after a space. */
void put_flags(Buffer *out, Opcode op, uint16_t flags);

/* All the EDIT_ATTRS of one call, or of the function itself, in the order of their places in the
 * text: result, parameters, function. */
void patch_attributes(Writer *w, const Edit *const *edits, uint32_t count);

/* The edits that add, replace or remove instructions. */
void patch_instructions(Writer *w, const FunctionEdits *edits, Arena scratch);

/* With the file's own line ends, the last line too. */
void put_lines(const Writer *w, Buffer *out, Str lines);

#endif
