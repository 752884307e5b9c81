/* What the files of the bitcode writer share. Bodies are written first, because they decide which
 * types and attributes the tables before them need. */
#ifndef IRF_BITCODE_WRITER_H
#define IRF_BITCODE_WRITER_H

#include "bitcode/emit.h"
#include "ir/edit.h"

typedef struct {
    uint32_t code, count;
    const uint64_t *fields;
} NewRecord;

typedef VEC(NewRecord) NewRecords;

typedef struct {
    const BitcodeFile *file;
    const Module *module;
    Arena *keep;  /* for the module's types */
    Arena *arena; /* lasts until the output is written */
    Emitter bodies;

    NewRecords new_types, new_groups, new_lists;
    Map type_numbers; /* by TypeId; made when it is first needed */
    StrMap group_by_recipe, list_by_groups;
} Writer;

/* Edits of one function, as `edits_in_order` gives them. */
typedef struct {
    const Edit *const *next, *const *end;
} EditRun;

/* Takes the edits at the head of `run` that are at `at`. */
static inline EditRun take_edits_at(EditRun *run, ValueId at)
{
    EditRun taken = {run->next, run->next};
    while (run->next < run->end && id_equal((*run->next)->at, at))
        taken.end = ++run->next;
    return taken;
}

static inline void add_new_record(Writer *writer, NewRecords *records, uint32_t code,
                                  const uint64_t *fields, uint32_t count)
{
    NewRecord record = {code, count, NEW_COPY(writer->arena, uint64_t, fields, count)};
    vec_push(writer->arena, records, record);
}

/* The number of a list that is list `number` with each EDIT_ATTRS of the run applied. */
uint64_t list_with_edits(Writer *writer, uint64_t number, EditRun run, Arena scratch);

/* Applies the edits that change an instruction's record in place. */
void patch_record(Writer *writer, Opcode op, Record *record, EditRun run, Arena scratch);

/* These write the contents of a function's block to `writer->bodies`. The first applies only edits
 * in place, and copies the rest in bulk. The second applies all, and writes each record anew; it
 * returns false, with nothing written, if the file's types do not allow that. */
void patch_body(Writer *writer, const Function *function, EditRun run, Arena scratch);
bool rebuild_body(Writer *writer, const Function *function, const FunctionEdits *edits, EditRun run,
                  Arena scratch);

#endif
