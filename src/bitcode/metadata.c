#include "bitcode/metadata.h"

#include "bitcode/constants.h"
#include "bitcode/debug.h"

typedef struct {
    MetaIndex index;
    Stream stream;
    Record record;
    Arena *out;
} Indexer;

/* The blob holds the lengths as VBR6 fields, and from the second field's offset the characters. */
static void index_strings(Indexer *indexer)
{
    Str blob = indexer->record.blob;
    uint64_t count = record_field(&indexer->record, 0), offset = record_field(&indexer->record, 1);
    BitCursor bits = indexer->stream.bits;
    if (!blob.length || offset > blob.length || count > offset * 8 / 6 ||
        meta_index_count(&indexer->index))
        damaged(bits.trap, bits.at, "the strings of the metadata are malformed");
    bits.at = 8 * (uint64_t)((const uint8_t *)blob.bytes - bits.bytes);
    uint32_t *ends = NEW_RAW(indexer->out, uint32_t, count);
    uint64_t room = blob.length - offset, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t length = bits_vbr(&bits, 6);
        if (length > room - end)
            damaged(bits.trap, bits.at, "a string of the metadata is longer than its table");
        ends[i] = (uint32_t)(end += length);
    }
    indexer->index.characters = blob.bytes + offset;
    indexer->index.string_ends.items = ends;
    indexer->index.string_ends.count = (uint32_t)count;
}

/* A large block says where its writer's index is: the distance from each record to the next. */
static void take_stored_index(Indexer *indexer)
{
    Stream *stream = &indexer->stream;
    uint64_t first = stream->bits.at;
    uint64_t distance = record_field(&indexer->record, 0) | record_field(&indexer->record, 1) << 32;
    stream->bits.at += MIN_OF(distance, stream->bits.end);
    Entry entry = stream_step(stream);
    const Abbrev *abbrev = entry.abbrev;
    if (entry.code != METADATA_INDEX || !abbrev || !abbrev->is_simple || abbrev->field_count ||
        abbrev->tail != FIELD_ARRAY)
        damaged(stream->bits.trap, first, "the index of the metadata is not where it should be");
    BitCursor bits = stream->bits;
    Field element = abbrev->element;
    uint32_t count = bits_count(&bits, element.width);
    vec_reserve(indexer->out, &indexer->index.records, count);
    uint32_t *records = indexer->index.records.items + indexer->index.records.count;
    uint32_t at = (uint32_t)(first - indexer->index.block.start);
    for (uint32_t i = 0; i < count; i++)
        records[i] = at += (uint32_t)bits_field(&bits, &element);
    indexer->index.records.count += count;
    stream->bits = bits;
}

static bool has_number(uint32_t code)
{
    return code != METADATA_NAME && code != METADATA_NAMED_LIST && code != METADATA_KIND &&
           code != METADATA_GLOBAL_ATTACHMENT && code != METADATA_STRINGS &&
           code != METADATA_INDEX_OFFSET && code != METADATA_INDEX;
}

/* Indexes up to the next record that is not part of the index, and reads that. */
static bool index_until_other(Indexer *indexer, Entry *entry)
{
    Stream *stream = &indexer->stream;
    MetaIndex *index = &indexer->index;
    while (stream_next(stream, entry)) {
        if (has_number(entry->code)) {
            *vec_extend(indexer->out, &index->records) =
                (uint32_t)(entry->start - index->block.start);
            stream_skip(stream, entry->abbrev);
            continue;
        }
        indexer->record.blob = (Str){0};
        stream_read(stream, entry->abbrev, &indexer->record);
        if (entry->code == METADATA_STRINGS)
            index_strings(indexer);
        else if (entry->code == METADATA_INDEX_OFFSET)
            take_stored_index(indexer);
        else
            return true;
    }
    index->abbrevs = stream->abbrevs;
    return false;
}

static Indexer start_index(const BitcodeFile *file, Extent block, Arena *out, Arena *scratch)
{
    check_block_size(block, out->trap);
    return (Indexer){{.block = block}, file_open(file, block, out), {.arena = scratch}, out};
}

const MetaIndex *index_metadata(const BitcodeFile *file, Extent block, Arena *arena)
{
    Indexer indexer = start_index(file, block, arena, arena);
    for (Entry entry; index_until_other(&indexer, &entry);)
        continue;
    return NEW_COPY(arena, MetaIndex, &indexer.index, 1);
}

MetaScope meta_scope(const BitcodeFile *file, const StoredBody *body, Arena *arena)
{
    MetaScope scope = {file, body, body ? body->index : NULL};
    if (body && !body->index && body->metadata.end)
        scope.local = index_metadata(file, body->metadata, arena);
    return scope;
}

/* The index that has the number, which becomes relative to it; null if there is none. */
static const MetaIndex *index_with(const MetaScope *scope, uint64_t *number)
{
    if (*number < meta_index_count(&scope->file->metadata))
        return &scope->file->metadata;
    *number -= meta_index_count(&scope->file->metadata);
    return scope->local && *number < meta_index_count(scope->local) ? scope->local : NULL;
}

static bool find_string(const MetaScope *scope, uint64_t number, Str *text)
{
    const MetaIndex *index = index_with(scope, &number);
    if (!index || number >= index->string_ends.count)
        return false;
    uint32_t start = number ? index->string_ends.items[number - 1] : 0;
    *text = (Str){index->characters + start, index->string_ends.items[number] - start};
    return true;
}

/* Leaves `stream` at the fields of the record. The code is 0 if there is none. */
static Entry find_record(const MetaScope *scope, uint64_t number, Stream *stream, Arena *arena)
{
    const MetaIndex *index = index_with(scope, &number);
    if (!index || number < index->string_ends.count)
        return (Entry){0};
    *stream = file_open(scope->file, index->block, arena);
    stream_use_abbrevs(stream, index->abbrevs);
    stream->bits.at += index->records.items[number - index->string_ends.count];
    return stream_step(stream);
}

uint32_t meta_record(const MetaScope *scope, uint64_t number, Record *record)
{
    Stream stream;
    Entry entry = find_record(scope, number, &stream, record->arena);
    if (entry.code)
        stream_read(&stream, entry.abbrev, record);
    return entry.code;
}

/* In a node, a reference is one more than a number, and 0 is null. */
static MetaItem decode_item(const MetaScope *scope, uint64_t reference, Arena scratch)
{
    MetaItem item = {.kind = ITEM_OTHER, .node = NO_META};
    if (find_string(scope, reference - 1, &item.string)) {
        item.kind = ITEM_STRING;
        return item;
    }
    Stream stream;
    Entry entry = find_record(scope, reference - 1, &stream, &scratch);
    if (entry.code == METADATA_VALUE) {
        Record value = {.arena = &scratch};
        stream_read(&stream, entry.abbrev, &value);
        const Constant *constant =
            constant_numbered(&(ConstantScope){.file = scope->file}, record_field(&value, 1));
        if (constant && constant_as_int(scope->file, constant, &item.integer, scratch)) {
            item.kind = ITEM_INT;
            item.width = type_int_width(constant->type);
        }
    } else if (entry.code) {
        item.node = meta_id(scope->file, scope->body, reference - 1);
        item.kind = id_exists(item.node) ? ITEM_NODE : ITEM_OTHER;
    }
    return item;
}

/* For each kind of node, which field holds what; 0 for none, as field 0 has only flags. */
static const struct {
    uint8_t code, kind;
    uint8_t line, column, scope, file, inlined_at, name, linkage_name, directory, type, elements;
} node_layouts[] = {
    {METADATA_LOCATION, META_LOCATION, .line = 1, .column = 2, .scope = 3, .inlined_at = 4},
    {METADATA_FILE, META_FILE, .name = 1, .directory = 2},
    {METADATA_SUBPROGRAM, META_SUBPROGRAM, .scope = 1, .name = 2, .linkage_name = 3, .file = 4,
     .line = 5},
    {METADATA_LEXICAL_BLOCK, META_BLOCK, .scope = 1, .file = 2},
    {METADATA_LEXICAL_BLOCK_FILE, META_BLOCK, .scope = 1, .file = 2},
    {METADATA_LOCAL_VARIABLE, META_VARIABLE, .scope = 1, .name = 2, .file = 3, .line = 4,
     .type = 5},
    {METADATA_DERIVED_TYPE, META_ALIAS, .name = 2, .type = 6},
    {METADATA_COMPOSITE_TYPE, META_RECORD, .elements = 11},
};

/* Since release 21 a flag may say that the offset is a reference to a constant. */
static void decode_derived_type(const MetaScope *scope, const Record *record, MetaNode *node)
{
    enum { TAG = 1, OFFSET = 9, OFFSET_IS_METADATA = 2 };
#define AS_ROW(spelling, number, kind) [number] = kind,
    static const uint8_t kinds[] = {IRF_DERIVED_TAGS(AS_ROW)};
    uint64_t tag = record_field(record, TAG);
    node->kind = tag < COUNT_OF(kinds) && kinds[tag] ? kinds[tag] : META_ALIAS;
    node->offset = record_field(record, OFFSET);
    if (record->items[0] & OFFSET_IS_METADATA && node->offset) {
        MetaItem item = decode_item(scope, node->offset, *record->arena);
        node->offset = item.kind == ITEM_INT ? (uint64_t)item.integer : UINT64_MAX;
    }
}

static MetaNode decode_fields(const MetaScope *scope, uint32_t code, Record *record)
{
    MetaNode node = EMPTY_META_NODE;
    size_t row = 0;
    while (row < COUNT_OF(node_layouts) && node_layouts[row].code != code)
        row++;
    if (row == COUNT_OF(node_layouts) || record->count == 0)
        return node;
    node.kind = node_layouts[row].kind;
    if (code == METADATA_DERIVED_TYPE)
        decode_derived_type(scope, record, &node);
    record->items[0] = 0;
    /* A location always has a scope, so that field is a plain number. */
    uint64_t outer = record_field(record, node_layouts[row].scope) - (code != METADATA_LOCATION);
    node.line = (uint32_t)record_field(record, node_layouts[row].line);
    node.column = (uint32_t)record_field(record, node_layouts[row].column);
    node.scope = meta_id(scope->file, scope->body, outer);
    node.file = meta_id(scope->file, scope->body, record_field(record, node_layouts[row].file) - 1);
    node.inlined_at =
        meta_id(scope->file, scope->body, record_field(record, node_layouts[row].inlined_at) - 1);
    node.type = meta_id(scope->file, scope->body, record_field(record, node_layouts[row].type) - 1);
    node.elements =
        meta_id(scope->file, scope->body, record_field(record, node_layouts[row].elements) - 1);
    find_string(scope, record_field(record, node_layouts[row].name) - 1, &node.name);
    find_string(scope, record_field(record, node_layouts[row].linkage_name) - 1,
                &node.linkage_name);
    find_string(scope, record_field(record, node_layouts[row].directory) - 1, &node.directory);
    return node;
}

static bool decode_node(const MetaScope *scope, uint64_t number, MetaNode *node, Arena *arena)
{
    Record record = {.arena = arena};
    uint32_t code = meta_record(scope, number, &record);
    if (code != METADATA_TUPLE && code != METADATA_DISTINCT_TUPLE) {
        *node = decode_fields(scope, code, &record);
        return code != 0 && code != METADATA_VALUE;
    }
    MetaItem *items = NEW_RAW(arena, MetaItem, record.count);
    for (uint32_t i = 0; i < record.count; i++)
        items[i] = decode_item(scope, record.items[i], *arena);
    *node = EMPTY_META_NODE;
    node->kind = META_TUPLE;
    node->items = items;
    node->item_count = record.count;
    return true;
}

/* The last body that starts at or before the byte; null if there is none. */
static const StoredBody *body_at_byte(const BitcodeFile *file, uint64_t byte)
{
    uint32_t low = 0, high = file->bodies.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (file->bodies.items[middle].block.start / 8 <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &file->bodies.items[low - 1] : NULL;
}

typedef struct {
    const BitcodeFile *file;
    MetaId id;
    MetaNode *node;
    Arena *arena;
    bool found;
} NodeQuery;

static void answer_node_query(void *context)
{
    NodeQuery *query = context;
    uint32_t number = query->id.index, shared = meta_index_count(&query->file->metadata);
    const StoredBody *body = number < shared ? NULL : body_at_byte(query->file, number - shared);
    MetaScope scope = meta_scope(query->file, body, query->arena);
    query->found = decode_node(&scope, body ? number - body->block.start / 8 : number, query->node,
                               query->arena);
}

bool survives_damage(Trap *trap, void (*job)(void *context), void *context)
{
    if (trap_run(trap, job, context))
        return true;
    if (trap->error.kind == ERROR_MEMORY)
        fail_with(trap, &trap->error);
    return false;
}

static bool read_node(const Module *module, MetaId id, MetaNode *node, Arena *arena)
{
    NodeQuery query = {file_of(module), id, node, arena, false};
    return id_exists(id) && survives_damage(arena->trap, answer_node_query, &query) && query.found;
}

const LazyReader bitcode_lazy_reader = {
    .node = read_node, .location = read_debug_location, .bindings = read_debug_bindings};

/* A flag is a tuple of a way to merge it, a name and a value. */
static void read_module_flag(BitcodeFile *file, uint64_t number, Arena scratch)
{
    MetaNode flag;
    if (decode_node(&(MetaScope){.file = file}, number, &flag, &scratch) && flag.item_count == 3 &&
        str_equal(flag.items[1].string, STR("SemanticInterposition")))
        file->module->semantic_interposition |= flag.items[2].integer != 0;
}

/* A global's number, then pairs of a kind and a node. */
static void read_global_attachment(BitcodeFile *file, const Record *record)
{
    uint64_t number = record_field(record, 0);
    for (uint32_t i = 1; i < record->count && number < file->module->global_count; i += 2)
        if (record->items[i] == file->absolute_symbol_kind)
            file->module->globals[number].is_absolute = true;
}

void read_module_metadata(BitcodeFile *file, Arena *keep, Arena scratch)
{
    Indexer indexer = start_index(file, file->metadata_block, keep, &scratch);
    const Record *record = &indexer.record;
    const uint64_t *flags = NULL;
    uint32_t flag_count = 0;
    Str name = {0};
    for (Entry entry; index_until_other(&indexer, &entry);) {
        if (entry.code == METADATA_GLOBAL_ATTACHMENT) {
            read_global_attachment(file, record);
        } else if (entry.code == METADATA_NAME) {
            name = record_text(record, 0, record->count, &scratch);
        } else if (entry.code == METADATA_NAMED_LIST && str_equal(name, STR("llvm.module.flags"))) {
            flag_count = record->count;
            flags = NEW_COPY(&scratch, uint64_t, record->items, flag_count);
        }
    }
    file->metadata = indexer.index;
    for (uint32_t i = 0; i < flag_count; i++)
        read_module_flag(file, flags[i], scratch);
}
