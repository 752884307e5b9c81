/* Edits that change one record and no number: attributes, flags and `tail`. */
#include "bitcode/numbering.h"
#include "bitcode/operations.h"
#include "bitcode/writer.h"

enum { CALL_FIELD_ATTRS, CALL_FIELD_BITS };

/* A GEP starts with its flags. Other operations have them, if at all, after three fields, or four
 * if the first operand has a type. */
static void add_flags(Opcode op, Record *record, uint64_t field)
{
    uint32_t index = op == OP_GEP ? 0 : 3 + is_later_value(record->items[0]);
    if (index == record->count)
        vec_push(record->arena, record, 0);
    record->items[index] |= field;
}

void patch_record(Writer *writer, Opcode op, Record *record, EditRun run, Arena scratch)
{
    if (run.next < run.end && (*run.next)->kind == EDIT_ATTRS)
        record->items[CALL_FIELD_ATTRS] =
            list_with_edits(writer, record->items[CALL_FIELD_ATTRS], run, scratch);
    for (; run.next < run.end; run.next++) {
        const Edit *edit = *run.next;
        if (edit->kind == EDIT_DROP_TAIL && op == OP_CALL)
            record->items[CALL_FIELD_BITS] &= ~(uint64_t)CALL_TAIL;
        uint64_t field =
            edit->kind == EDIT_FLAGS ? field_of_flags(op, edit->flags, writer->module->release) : 0;
        if (field)
            add_flags(op, record, field);
    }
}

static bool has_blobs(const AbbrevList *abbrevs)
{
    for (uint32_t i = 0; i < abbrevs->count; i++)
        if (abbrevs->items[i]->tail == FIELD_BLOB)
            return true;
    return false;
}

void patch_body(Writer *writer, const Function *function, EditRun run, Arena scratch)
{
    const StoredBody *body = function->reader_data;
    Copier copier = copier_open(writer->file, body->block, &writer->bodies, &scratch);
    uint64_t *at = &copier.stream.bits.at;
    uint64_t plain_start = instruction_start(function, (ValueId){function->argument_count});
    uint64_t plain_end = has_blobs(&body->abbrevs) ? 0 : body->plain_end;
    for (;;) {
        ValueId edited =
            run.next < run.end ? (*run.next)->at : (ValueId){function->instruction_end};
        uint64_t edited_start = instruction_start(function, edited);
        if (*at >= plain_start && *at < plain_end)
            *at = MIN_OF(edited_start, plain_end);
        Entry entry;
        if (!copier_next(&copier, &entry))
            break;
        if (entry.start != edited_start) {
            copier_keep(&copier, entry);
            continue;
        }
        Record *record = copier_cut_record(&copier, entry);
        patch_record(writer, value_at(function, edited)->op, record, take_edits_at(&run, edited),
                     scratch);
        emit_record(&writer->bodies, entry, record);
    }
    emit_end_mark(&writer->bodies);
}
