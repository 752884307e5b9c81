/* Reads the block of one function: its constants, instructions, names and attachments. */
#include "bitcode/body.h"

#include "bitcode/metadata.h"
#include "ir/name.h"

/* Up to this size, a function's metadata may be scanned anew for each question about it. */
enum { LARGEST_UNINDEXED_BITS = 8 * 8192 };

BodyReader *bitcode_body_reader(Builder *builder)
{
    const BitcodeFile *file = file_of(builder->module);
    BodyReader *reader = NEW(builder->arrays, BodyReader, 1);
    reader->builder = builder;
    reader->file = reader->constants.file = file;
    reader->types = builder->module->types;
    reader->record.arena = reader->names.arena = builder->arrays;
    vec_reserve(builder->arrays, &reader->values, file_value_count(file) + 1024);
    memset(reader->values.items, 0xff, file_value_count(file) * sizeof(Operand));
    return reader;
}

static bool has_instructions(const BodyReader *reader)
{
    return reader->builder->blocks.count || reader->debug_calls.count;
}

static void read_constants(BodyReader *reader, Stream *stream)
{
    Arena *arrays = reader->builder->arrays;
    require(reader, !has_instructions(reader), "constants follow an instruction");
    list_constants(reader->file, stream, &reader->record, &reader->constants.local, arrays);
    reader->body->constants_end = stream->bits.end;
    reader->body->first_result = reader->constants.first_local + reader->constants.local.count;
    while (reader->values.count < reader->body->first_result)
        vec_push(arrays, &reader->values, (Operand){NO_VALUE, NO_TYPE});
}

static void escape_name(BodyReader *reader, size_t start)
{
    Buffer *names = &reader->names;
    Arena scratch = reader->scratch;
    Str raw = str_copy(&scratch, str_skip(buffer_text(names), start + 1));
    names->length = start;
    put_quoted_name(names, raw);
}

/* Names are stored in quotes, and lose those that they do not need when they are printed. */
static inline LocalName read_name(BodyReader *reader, Stream *stream, const Abbrev *abbrev)
{
    Buffer *names = &reader->names;
    size_t start = names->length;
    put_char(names, '"');
    stream_read_text(stream, abbrev, 1, &reader->record, names);
    require(reader, names->length > start + 1, "a name is empty");
    const char *raw = names->bytes + start + 1;
    size_t length = names->length - start - 1;
    if ((abbrev && abbrev->element.kind == FIELD_CHAR6 && abbrev->field_count == 1) ||
        (!memchr(raw, '"', length) && !memchr(raw, '\\', length)))
        put_char(names, '"');
    else
        escape_name(reader, start);
    return name_spelled_at((uint32_t)start);
}

static void read_names(BodyReader *reader, Stream *stream)
{
    Builder *builder = reader->builder;
    for (Entry entry; stream_next(stream, &entry);) {
        if (entry.code != NAME_OF_VALUE && entry.code != NAME_OF_BLOCK) {
            stream_skip(stream, entry.abbrev);
            continue;
        }
        LocalName name = read_name(reader, stream, entry.abbrev);
        uint64_t number = reader->record.items[0];
        require(reader, reader->names.length < NAME_IS_NUMBER, "the names take over 2 GiB");
        if (entry.code == NAME_OF_BLOCK) {
            require(reader, number < builder->blocks.count, "a name belongs to no block");
            builder->blocks.items[number].name = name;
        } else {
            ValueId id = number < reader->values.count ? reader->values.items[number].id : NO_VALUE;
            require(reader, id.index < builder->locals.count, "a name belongs to no value");
            builder->origins.items[id.index].name = name;
        }
    }
}

static inline void renumber(LocalName *name, uint32_t *next)
{
    if (name->bits & NAME_IS_NUMBER && name->bits != NO_NAME.bits)
        *name = name_numbered((*next)++);
}

/* Everything was given a number at first; now those that are left without a name close ranks. */
static void number_the_unnamed(Builder *builder)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < builder->function->argument_count; i++)
        renumber(&builder->origins.items[i].name, &next);
    for (Block *block = builder->blocks.items; block <= &vec_last(&builder->blocks); block++) {
        renumber(&block->name, &next);
        for (uint32_t i = block->first; i < block->end; i++)
            renumber(&builder->origins.items[i].name, &next);
    }
}

static void index_own_metadata(BodyReader *reader)
{
    StoredBody *body = reader->body;
    if (body->metadata.end && !body->index)
        body->index = index_metadata(reader->file, body->metadata, reader->builder->keep);
}

/* The instruction whose record comes in that place; NO_VALUE for a call of `llvm.dbg.*`. */
static ValueId instruction_in_place(const BodyReader *reader, uint64_t place)
{
    uint32_t low = 0, high = reader->debug_calls.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (reader->debug_calls.items[middle] == place)
            return NO_VALUE;
        if (reader->debug_calls.items[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t first = reader->builder->function->argument_count;
    require(reader, place - low < reader->builder->locals.count - first,
            "metadata is attached to no instruction");
    return (ValueId){first + (uint32_t)place - low};
}

static void attach(BodyReader *reader, ValueId instruction, uint64_t kind, uint64_t number)
{
    const BitcodeFile *file = reader->file;
    Attachment attachment = kind < KEPT_METADATA_KINDS ? file->attachments[kind] : ATTACHED_OTHER;
    if (attachment == ATTACHED_OTHER || !id_exists(instruction))
        return;
    if (attachment != ATTACHED_TBAA && number >= meta_index_count(&file->metadata))
        index_own_metadata(reader);
    builder_attach(reader->builder, instruction, attachment, meta_id(file, reader->body, number),
                   reader->scratch);
}

/* Each record has pairs of a kind and a node, after an instruction unless they are the function's.
 */
static void read_attachments(BodyReader *reader, Stream *stream)
{
    Record *record = &reader->record;
    for (Entry entry; stream_next(stream, &entry);) {
        stream_read(stream, entry.abbrev, record);
        const uint64_t *fields = record->items;
        if (entry.code != METADATA_ATTACHMENT)
            continue;
        if (record->count % 2) {
            ValueId instruction = instruction_in_place(reader, fields[0]);
            for (uint32_t i = 1; i < record->count; i += 2)
                attach(reader, instruction, fields[i], fields[i + 1]);
            continue;
        }
        for (uint32_t i = 0; i < record->count; i += 2)
            if (fields[i] == reader->file->debug_kind)
                reader->builder->function->subprogram =
                    meta_id(reader->file, reader->body, fields[i + 1]);
    }
}

static void read_inner_block(BodyReader *reader, Extent block)
{
    Stream stream = file_open(reader->file, block, &reader->scratch);
    if (block.id == BLOCK_CONSTANTS) {
        read_constants(reader, &stream);
    } else if (block.id == BLOCK_NAMES) {
        read_names(reader, &stream);
    } else if (block.id == BLOCK_ATTACHMENTS) {
        read_attachments(reader, &stream);
    } else if (block.id == BLOCK_METADATA) {
        require(reader, !reader->body->metadata.end, "a function's metadata is in two blocks");
        reader->body->metadata = block;
    }
}

/* A location follows its instruction. `*last` is the latest that was spelled out. */
static inline void read_record(BodyReader *reader, Entry entry, uint32_t *last, bool *is_locatable)
{
    Builder *builder = reader->builder;
    uint32_t offset = (uint32_t)(entry.start - reader->body->block.start);
    if (entry.code == BODY_LOCATION || entry.code == BODY_SAME_LOCATION) {
        stream_skip(&reader->stream, entry.abbrev);
        *last = entry.code == BODY_LOCATION ? offset : *last;
        if (*is_locatable)
            vec_last(&builder->origins).location = *last;
    } else if (is_debug_record(entry.code) || entry.code == BODY_BLOCK_ADDRESS_USERS) {
        stream_skip(&reader->stream, entry.abbrev);
    } else if (entry.code == BODY_BLOCK_COUNT) {
        stream_read(&reader->stream, entry.abbrev, &reader->record);
        uint64_t count = record_field(&reader->record, 0);
        require(reader, !reader->block_count && count < LIMIT_FUNCTION_VALUES,
                "the number of blocks is malformed");
        reader->block_count = (uint32_t)count;
        reader->body->constants_end = reader->stream.bits.at;
    } else {
        stream_read(&reader->stream, entry.abbrev, &reader->record);
        *is_locatable = read_instruction(reader, entry.code, offset);
    }
}

static void read_entries(BodyReader *reader)
{
    uint32_t last_location = NO_INDEX;
    bool is_locatable = false;
    for (;;) {
        Entry entry = stream_step(&reader->stream);
        if (entry.kind == ENTRY_RECORD) {
            read_record(reader, entry, &last_location, &is_locatable);
            continue;
        }
        if (!reader->body->plain_end && reader->builder->blocks.count)
            reader->body->plain_end = entry.start;
        if (entry.kind == ENTRY_END)
            return;
        if (entry.kind == ENTRY_BLOCK_START)
            read_inner_block(reader, stream_pass_block(&reader->stream));
    }
}

static void begin_body(BodyReader *reader, Function *function, Arena scratch)
{
    Builder *builder = reader->builder;
    const BitcodeFile *file = reader->file;
    reader->body =
        &file->bodies.items[(const StoredBody *)function->reader_data - file->bodies.items];
    reader->scratch = scratch;
    reader->stream = file_open(file, reader->body->block, builder->keep);
    while (reader->used_shared.count)
        reader->values.items[vec_pop(&reader->used_shared)].id = NO_VALUE;
    reader->values.count = file_value_count(file);
    builder_begin(builder, function);
    for (ValueId id = {0}; id.index < function->argument_count; id.index++)
        vec_push(builder->arrays, &reader->values, (Operand){id, builder_type(builder, id)});
    reader->body->first_result = reader->constants.first_local = reader->values.count;
    reader->next_name = function->argument_count;
    reader->constants.local.count = reader->block_count = reader->debug_calls.count = 0;
    reader->bundles.count = reader->bundle_operands.count = 0;
    reader->names.length = 0;
    reader->is_in_block = reader->has_backward_edge = false;
}

static void resolve_later_values(BodyReader *reader)
{
    Builder *builder = reader->builder;
    for (uint32_t i = 0; i < builder->forwards.count; i++) {
        Forward *forward = &builder->forwards.items[i];
        require(reader, forward->target < reader->values.count, "a value is used but not defined");
        Operand defined = reader->values.items[forward->target];
        require(reader, id_equal(defined.type, forward->type), "an operand has the wrong type");
        forward->target = defined.id.index;
    }
}

void bitcode_read_body(BodyReader *reader, Function *function, Arena scratch)
{
    Builder *builder = reader->builder;
    begin_body(reader, function, scratch);
    read_entries(reader);
    require(reader,
            reader->block_count && builder->blocks.count == reader->block_count &&
                !reader->is_in_block && !reader->bundles.count,
            "a function does not end with its last block");
    resolve_later_values(reader);
    if (reader->names.length) {
        number_the_unnamed(builder);
        function->name_text = str_copy(builder->keep, buffer_text(&reader->names)).bytes;
    }
    StoredBody *body = reader->body;
    body->abbrevs = reader->stream.abbrevs;
    /* Loops are what we ask about. */
    if (reader->has_backward_edge ||
        body->metadata.end - body->metadata.start > LARGEST_UNINDEXED_BITS)
        index_own_metadata(reader);
    builder_finish(builder);
}
