/* Puts the file together again: the input's blocks, the edited bodies, and the tables with their
 * new entries. Then mends all that holds a position or a digest of them. The symbol table for
 * linkers and the ThinLTO summary hold neither, and edits leave true what they say. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bitcode/attrs.h"
#include "bitcode/bitcode.h"
#include "bitcode/writer.h"

enum { TABLE_ID_WIDTH = 2, HASH_WORDS = 5, WRAPPED_FILE_WORDS = 4 };

typedef struct {
    uint32_t first, end; /* among the pieces of `bodies`; none if the body is as it was */
    uint32_t shift;      /* how many words later than in the input its block starts */
} WrittenBody;

typedef struct {
    Writer writer;
    Emitter out;
    uint64_t *lists;     /* by FunctionId: one more than the number of its new attributes, or 0 */
    WrittenBody *bodies; /* by FunctionId */
    uint32_t functions_seen, bodies_seen;
    bool has_attr_tables;
    Blank names_offset; /* its word is null if the module does not say where its names are */
    uint32_t old_names_offset;
} Assembly;

static bool changes_numbers(EditRun run)
{
    for (; run.next < run.end; run.next++) {
        assert((*run.next)->kind != EDIT_TEXT);
        if ((*run.next)->kind >= EDIT_INSERT)
            return true;
    }
    return false;
}

static void write_function(Assembly *assembly, const Function *function, const FunctionEdits *edits,
                           Arena scratch)
{
    Writer *writer = &assembly->writer;
    const Edit **sorted = edits_in_order(edits, &scratch);
    EditRun run = {sorted, sorted + edits->count};
    EditRun own = take_edits_at(&run, NO_VALUE);
    if (own.next < own.end)
        assembly->lists[function->id.index] =
            1 +
            list_with_edits(writer, file_list_number(writer->file, function->attrs), own, scratch);
    if (run.next == run.end)
        return;
    WrittenBody *body = &assembly->bodies[function->id.index];
    body->first = writer->bodies.pieces.count;
    if (!changes_numbers(run) || !rebuild_body(writer, function, edits, run, scratch))
        patch_body(writer, function, run, scratch);
    emit_flush(&writer->bodies);
    body->end = writer->bodies.pieces.count;
}

static void emit_new_records(Emitter *out, const NewRecords *records)
{
    for (uint32_t i = 0; i < records->count; i++)
        emit_new_record(out, records->items[i].code, records->items[i].fields,
                        records->items[i].count);
}

/* The block, if the input has it, with more records at its end. */
static void emit_table(Assembly *assembly, Extent block, uint32_t id, const NewRecords *added,
                       Arena scratch)
{
    Emitter *out = &assembly->out;
    if (!block.end && !added->count)
        return;
    OpenBlock table = emit_block_start(out, id, block.end ? block.id_width : TABLE_ID_WIDTH);
    if (block.end) {
        Copier copier = copier_open(assembly->writer.file, block, out, &scratch);
        for (Entry entry; copier_next(&copier, &entry);) {
            if (id != BLOCK_TYPES || entry.code != TYPE_CODE_COUNT) {
                copier_keep(&copier, entry);
                continue;
            }
            uint64_t count = record_field(copier_cut_record(&copier, entry), 0) + added->count;
            emit_new_record(out, TYPE_CODE_COUNT, &count, 1);
        }
    }
    emit_new_records(out, added);
    emit_block_end(out, table);
}

/* They go together, where the lists were or before the first global, which is after any types. */
static void emit_attr_tables(Assembly *assembly, Arena scratch)
{
    const Writer *writer = &assembly->writer;
    if (assembly->has_attr_tables)
        return;
    assembly->has_attr_tables = true;
    emit_table(assembly, writer->file->group_block, BLOCK_ATTR_GROUPS, &writer->new_groups,
               scratch);
    emit_table(assembly, writer->file->list_block, BLOCK_ATTR_LISTS, &writer->new_lists, scratch);
}

static void emit_body(Assembly *assembly, Extent block)
{
    const Writer *writer = &assembly->writer;
    Emitter *out = &assembly->out;
    FunctionId function = writer->file->bodies.items[assembly->bodies_seen++].function;
    WrittenBody *body = &assembly->bodies[function.index];
    OpenBlock copy = emit_block_start(out, block.id, block.id_width);
    body->shift = (uint32_t)(copy.first_word - block.start / 32);
    if (body->first == body->end)
        emit_words(out, file_bytes(writer->file, block.start, block.end));
    for (uint32_t i = body->first; i < body->end; i++)
        emit_words(out, writer->bodies.pieces.items[i]);
    emit_block_close(out, copy);
}

/* The record has the number of a function, and the word at which its body starts. */
static bool shift_body_offset(void *context, Record *record)
{
    const Assembly *assembly = context;
    const Module *module = assembly->writer.module;
    if (record->count < 2 || record->items[0] >= module->global_count)
        return true;
    FunctionId function = module->globals[record->items[0]].function;
    if (id_exists(function))
        record->items[1] = (uint32_t)(record->items[1] + assembly->bodies[function.index].shift);
    return true;
}

/* The block follows another, so it starts on a word, and its header takes two. */
static void emit_body_offsets(Assembly *assembly, Extent block, Arena scratch)
{
    uint32_t shift = (uint32_t)(emitted_words(&assembly->out) + 2 - block.start / 32);
    emit_changed_block(assembly->writer.file, block, NAME_BODY_OFFSET, shift_body_offset, assembly,
                       &assembly->out, scratch);
    if (assembly->names_offset.word)
        fill_blank(assembly->names_offset, assembly->old_names_offset + shift);
}

static void assemble_block(Assembly *assembly, Extent block, Arena scratch)
{
    const Writer *writer = &assembly->writer;
    if (block.id == BLOCK_FUNCTION)
        emit_body(assembly, block);
    else if (block.id == BLOCK_NAMES)
        emit_body_offsets(assembly, block, scratch);
    else if (block.id == BLOCK_TYPES && writer->new_types.count)
        emit_table(assembly, block, BLOCK_TYPES, &writer->new_types, scratch);
    else if (block.id == BLOCK_ATTR_LISTS)
        emit_attr_tables(assembly, scratch);
    else if (block.id != BLOCK_ATTR_GROUPS)
        emit_block_copy(writer->file, block, &assembly->out);
}

/* LLVM leaves 32 bits for it, to fill in as we do. Without those, readers do not miss it. */
static void emit_names_offset(Assembly *assembly, Entry entry, const Record *record)
{
    const Abbrev *abbrev = entry.abbrev;
    if (!abbrev || abbrev->code.kind != FIELD_LITERAL || abbrev->field_count != 1 || abbrev->tail ||
        abbrev->fields[0].payload != UINT32_MAX)
        return;
    emit_fixed(&assembly->out, entry.abbrev_id, assembly->out.id_width);
    assembly->names_offset = emit_blank(&assembly->out);
    assembly->old_names_offset = (uint32_t)record->items[0];
}

/* ThinLTO keys its cache by the hash, so it must change with the module; nothing checks how it is
 * made. The old one is part of the new, for the names in the string table that it covers. */
static void renew_hash(Emitter *out, Record *hash, Arena scratch)
{
    emit_flush(out);
    XXH128_hash_t *digests = NEW_RAW(&scratch, XXH128_hash_t, out->pieces.count + 2);
    size_t count = 0;
    digests[count++] = XXH3_128bits(hash->items, hash->count * sizeof(uint64_t));
    digests[count++] = XXH3_128bits(&out->pending, sizeof out->pending);
    for (uint32_t i = 0; i < out->pieces.count; i++)
        digests[count++] = XXH3_128bits(out->pieces.items[i].bytes, out->pieces.items[i].length);
    for (uint32_t i = 0; i < hash->count && i < HASH_WORDS; i++)
        hash->items[i] = (uint32_t)XXH3_64bits_withSeed(digests, count * sizeof *digests, i);
}

static void assemble_record(Assembly *assembly, Copier *copier, Entry entry, Arena *scratch)
{
    uint64_t list = entry.code == MODULE_FUNCTION ? assembly->lists[assembly->functions_seen++] : 0;
    if (is_global_record(entry.code) && !assembly->has_attr_tables) {
        copier_catch_up(copier, entry);
        emit_attr_tables(assembly, *scratch);
    }
    if (list) {
        copier_cut_record(copier, entry)->items[FUNCTION_FIELD_ATTRS] = list - 1;
        emit_record(&assembly->out, entry, &copier->record);
    } else if (entry.code == MODULE_NAMES_OFFSET) {
        emit_names_offset(assembly, entry, copier_cut_record(copier, entry));
    } else if (entry.code == MODULE_HASH) {
        Record *hash = copier_cut_record(copier, entry);
        renew_hash(&assembly->out, hash, *scratch);
        emit_record(&assembly->out, entry, hash);
    } else {
        copier_keep(copier, entry);
    }
}

static void assemble_module(Assembly *assembly, Arena scratch)
{
    const BitcodeFile *file = assembly->writer.file;
    Emitter *out = &assembly->out;
    OpenBlock module = {.length = emit_blank(out)};
    module.first_word = emitted_words(out);
    Copier copier = copier_open(file, file->module_block, out, &scratch);
    for (Entry entry; copier_next(&copier, &entry);) {
        if (entry.kind == ENTRY_RECORD) {
            assemble_record(assembly, &copier, entry, &scratch);
        } else {
            Extent block = copier_cut_block(&copier, entry);
            assemble_block(assembly, block, scratch);
        }
    }
    emit_block_end(out, module);
}

/* All before the module's contents keeps its place, so a position in the output less one in the
 * input is the shift of an offset, whatever that is counted from. */
static void assemble(Assembly *assembly, Arena scratch)
{
    const BitcodeFile *file = assembly->writer.file;
    Emitter *out = &assembly->out;
    Blank size = {0};
    if (file->is_wrapped) {
        emit_words(out, file_bytes(file, 0, 32 * WRAPPER_SIZE));
        size = emit_blank(out);
    }
    emit_words(out, file_bytes(file, 32 * emitted_words(out), file->module_block.start - 32));
    assemble_module(assembly, scratch);
    emit_words(out, file_bytes(file, file->module_block.end, file->whole.end));
    if (file->is_wrapped) {
        fill_blank(size, (uint32_t)(4 * emitted_words(out) - (file->whole.start - 32) / 8));
        while (emitted_words(out) % WRAPPED_FILE_WORDS)
            emit_fixed(out, 0, 32);
    }
    emit_flush(out);
}

void bitcode_write(const Module *module, const Edits *edits, Buffer *out, Worker *worker)
{
    Arena work = worker->work;
    Assembly assembly = {
        .writer = {file_of(module), module, &worker->keep, &work, .bodies = {.arena = &work}},
        .out = {.arena = &work},
        .lists = NEW(&work, uint64_t, module->function_count),
        .bodies = NEW(&work, WrittenBody, module->function_count),
    };
    bool is_edited = false;
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (edits->functions[i].count)
            write_function(&assembly, &module->functions[i], &edits->functions[i], worker->scratch);
        is_edited |= edits->functions[i].count != 0;
    }
    if (!is_edited) {
        put_str(out, module->input);
        return;
    }
    assemble(&assembly, worker->scratch);
    for (uint32_t i = 0; i < assembly.out.pieces.count; i++)
        put_str(out, assembly.out.pieces.items[i]);
}
