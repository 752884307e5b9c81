/* Finds the module in the file, and reads all of it but the bodies, whose places it notes. */
#include "bitcode/bitcode.h"

#include "bitcode/attrs.h"
#include "bitcode/constants.h"
#include "bitcode/metadata.h"
#include "ir/name.h"

enum { OLDEST_BITCODE_RELEASE = 11, VERSION_WITH_STRING_TABLE = 2, FREE_EXPANSION = 1 << 22 };

typedef struct {
    BitcodeFile *file;
    Module *module;
    Arena *keep, *work;
    Arena scratch;
    Stream stream;
    Record record;
    Str layout;
    bool has_version;
    uint32_t global_room, function_room; /* as the survey has counted them */
    uint32_t definitions;
    uint64_t spent;
    uint32_t *initializers; /* by global: one more than its number, or 0 */
    VEC(Extent) constant_blocks, body_blocks;
    VEC(uint64_t) roots; /* the numbers of the constants that globals name */
} Outliner;

bool is_bitcode(Str input)
{
    return input.length >= 4 &&
           (load_word(input.bytes) == BITCODE_MAGIC || load_word(input.bytes) == WRAPPER_MAGIC);
}

static _Noreturn void refuse(const Outliner *outliner, const char *message)
{
    fail(outliner->keep->trap, ERROR_INPUT, outliner->stream.bits.at / 8, "%s", message);
}

static void require(const Outliner *outliner, bool holds, const char *otherwise)
{
    if (!holds)
        damaged(outliner->keep->trap, outliner->stream.bits.at, otherwise);
}

/* Functions share signatures, and names may overlap in the string table. So a small file could
 * stand for any number of parameters and characters. */
static void spend(Outliner *outliner, uint64_t amount)
{
    outliner->spent += amount;
    if (outliner->spent > outliner->file->whole.end + FREE_EXPANSION)
        fail(outliner->keep->trap, ERROR_LIMIT, NO_OFFSET,
             "the bitcode has more parameters and characters of names than it has bits; use text");
}

static void unwrap(Outliner *outliner)
{
    BitcodeFile *file = outliner->file;
    Str input = outliner->module->input;
    uint64_t offset = 0, size = input.length;
    file->is_wrapped = load_word(input.bytes) == WRAPPER_MAGIC;
    if (file->is_wrapped) {
        offset = load_word(input.bytes + 4 * WRAPPER_OFFSET);
        size = load_word(input.bytes + 4 * WRAPPER_SIZE);
        require(outliner, offset + size <= input.length, "it is cut short of its wrapper's size");
        require(outliner,
                offset >= 4 * WRAPPER_WORDS && offset % 4 == 0 && size >= 4 &&
                    load_word(input.bytes + offset) == BITCODE_MAGIC,
                "its wrapper holds no bitcode");
    }
    file->whole =
        (Extent){8 * offset + 32, 8 * (offset + size / 4 * 4), BLOCK_ID_COUNT, TOP_LEVEL_ID_WIDTH};
}

/* "LLVM19.1.7" gives 19. Apple and others number their own way, and give 0. */
static unsigned release_of_producer(Str producer)
{
    unsigned release = 0;
    if (!str_has_prefix(producer, STR("LLVM")))
        return 0;
    for (size_t i = 4; i < producer.length && i < 7; i++) {
        if (producer.bytes[i] < '0' || producer.bytes[i] > '9')
            break;
        release = 10 * release + (unsigned)(producer.bytes[i] - '0');
    }
    return MIN_OF(release, NEWEST_RELEASE);
}

/* The file cannot hold what is newer than its producer, whatever release was asked for. */
static void read_identification(Outliner *outliner, Extent block)
{
    Module *module = outliner->module;
    Record *record = &outliner->record;
    Stream stream = file_open(outliner->file, block, outliner->work);
    for (Entry entry; stream_next_record(&stream, &entry, record);) {
        if (entry.code == IDENTIFICATION_EPOCH && record_field(record, 0) != 0)
            refuse(outliner, "the bitcode is of a later epoch than LLVM 22; use a newer irfacts");
        if (entry.code != IDENTIFICATION_PRODUCER)
            continue;
        unsigned release =
            release_of_producer(record_text(record, 0, record->count, outliner->work));
        if (release && (!module->release || release < module->release))
            module->release = release;
    }
}

static void read_string_table(Outliner *outliner, Extent block)
{
    Stream stream = file_open(outliner->file, block, outliner->work);
    for (Entry entry; stream_next_record(&stream, &entry, &outliner->record);)
        outliner->file->names = outliner->record.blob;
}

/* Archivers may pad the file, so it ends where no block starts. */
static void find_blocks(Outliner *outliner)
{
    BitcodeFile *file = outliner->file;
    Stream *stream = &outliner->stream;
    *stream = file_open(file, file->whole, outliner->work);
    bool has_names = false;
    while (stream->bits.at + 64 <= stream->bits.end &&
           bits_fixed(&stream->bits, TOP_LEVEL_ID_WIDTH) == ID_ENTER_BLOCK) {
        Extent block = stream_pass_block(stream);
        if (block.id == BLOCK_MODULE) {
            if (file->module_block.end)
                refuse(outliner, "the bitcode holds several modules; take one out with "
                                 "`llvm-modextract -n 0`");
            file->module_block = block;
        } else if (block.id == BLOCK_IDENTIFICATION) {
            read_identification(outliner, block);
        } else if (block.id == BLOCK_STRING_TABLE && !has_names) {
            read_string_table(outliner, block);
            has_names = true;
        }
    }
    require(outliner, file->module_block.end, "it holds no module, as if cut short");
}

static void read_shared_tables(Outliner *outliner)
{
    Module *module = outliner->module;
    module->types = NEW(outliner->keep, Types, 1);
    size_t offset = outliner->file->module_block.start / 8;
    DataLayout layout = outliner->layout.length
                            ? layout_parse(outliner->layout, offset, outliner->keep)
                            : layout_of_triple(module->triple, outliner->keep);
    types_init(module->types, layout, outliner->keep);
    read_types(outliner->file, outliner->keep, outliner->scratch);
    read_attrs(outliner->file, outliner->keep, outliner->scratch);
}

static Linkage linkage_of_field(uint64_t field)
{
    static const uint8_t linkages[] = {
        [1] = LINKAGE_REPLACEABLE,  [2] = LINKAGE_REPLACEABLE, [3] = LINKAGE_LOCAL,
        [4] = LINKAGE_REPLACEABLE,  [7] = LINKAGE_EXTERN_WEAK, [8] = LINKAGE_REPLACEABLE,
        [9] = LINKAGE_LOCAL,        [10] = LINKAGE_EQUIVALENT, [11] = LINKAGE_EQUIVALENT,
        [12] = LINKAGE_EQUIVALENT,  [13] = LINKAGE_LOCAL,      [14] = LINKAGE_LOCAL,
        [16] = LINKAGE_REPLACEABLE, [17] = LINKAGE_EQUIVALENT, [18] = LINKAGE_REPLACEABLE,
        [19] = LINKAGE_EQUIVALENT,
    };
    return field < COUNT_OF(linkages) ? linkages[field] : LINKAGE_REPLACEABLE;
}

/* Which field of each kind's record holds what; NO_FIELD for none. */
enum { NO_FIELD = UINT8_MAX };
static const struct {
    uint8_t address_space, align, visibility, thread_local, dso_local;
} global_layouts[] = {
    [GLOBAL_VARIABLE] = {VARIABLE_FIELD_BITS, VARIABLE_FIELD_ALIGN, VARIABLE_FIELD_VISIBILITY,
                         VARIABLE_FIELD_THREAD_LOCAL, VARIABLE_FIELD_DSO_LOCAL},
    [GLOBAL_FUNCTION] = {FUNCTION_FIELD_ADDRESS_SPACE, FUNCTION_FIELD_ALIGN,
                         FUNCTION_FIELD_VISIBILITY, NO_FIELD, FUNCTION_FIELD_DSO_LOCAL},
    [GLOBAL_ALIAS] = {ALIAS_FIELD_ADDRESS_SPACE, NO_FIELD, ALIAS_FIELD_VISIBILITY,
                      ALIAS_FIELD_THREAD_LOCAL, ALIAS_FIELD_DSO_LOCAL},
    [GLOBAL_IFUNC] = {ALIAS_FIELD_ADDRESS_SPACE, NO_FIELD, ALIAS_FIELD_VISIBILITY, NO_FIELD,
                      IFUNC_FIELD_DSO_LOCAL},
};

static Global *add_global(Outliner *outliner, GlobalKind kind)
{
    const BitcodeFile *file = outliner->file;
    const Record *record = &outliner->record;
    const BitCursor *bits = &outliner->stream.bits;
    uint64_t start = record_field(record, GLOBAL_FIELD_NAME);
    uint64_t length = record_field(record, GLOBAL_FIELD_NAME_LENGTH);
    require(outliner, length <= file->names.length && start <= file->names.length - length,
            "a name is not in the string table, as if the file were cut short");
    uint64_t align = record_field(record, global_layouts[kind].align);
    uint64_t space = record_field(record, global_layouts[kind].address_space);
    space >>= kind == GLOBAL_VARIABLE ? 2 : 0;
    Linkage linkage = linkage_of_field(record_field(record, GLOBAL_FIELD_LINKAGE));
    bool is_hidden = record_field(record, global_layouts[kind].visibility) != 0;

    Global *global = &outliner->module->globals[outliner->module->global_count++];
    *global = (Global){
        .name = {length ? file->names.bytes + start : NULL, length},
        .kind = kind,
        .linkage = linkage,
        .dso_local = record_field(record, global_layouts[kind].dso_local) == 1 ||
                     linkage == LINKAGE_LOCAL || (is_hidden && linkage != LINKAGE_EXTERN_WEAK),
        .is_thread_local = record_field(record, global_layouts[kind].thread_local) != 0,
        .is_defined = true,
        .has_align = align != 0,
        .align_log2 = align_of_field(align, 0, bits),
        .address_type = type_pointer(outliner->module->types, (uint32_t)space, outliner->keep),
        .content_type = file_type(file, record_field(record, GLOBAL_FIELD_TYPE), bits),
        .function = NO_FUNCTION,
    };
    return global;
}

/* The field is one more than the number of a constant, or 0. */
static bool add_root(Outliner *outliner, uint32_t index)
{
    uint64_t field = record_field(&outliner->record, index);
    if (field)
        vec_push(outliner->work, &outliner->roots, field - 1);
    return field != 0;
}

static void read_variable(Outliner *outliner)
{
    const Record *record = &outliner->record;
    Global *global = add_global(outliner, GLOBAL_VARIABLE);
    uint64_t bits = record_field(record, VARIABLE_FIELD_BITS);
    require(outliner, bits & 2, "a variable does not state its type");
    global->is_constant = bits & 1 && !record_field(record, VARIABLE_FIELD_EXTERNALLY_INITIALIZED);
    global->is_defined = add_root(outliner, VARIABLE_FIELD_INITIALIZER);
    outliner->initializers[outliner->module->global_count - 1] =
        (uint32_t)record_field(record, VARIABLE_FIELD_INITIALIZER);
}

static void read_alias(Outliner *outliner, GlobalKind kind)
{
    add_global(outliner, kind);
    vec_push(outliner->work, &outliner->roots, record_field(&outliner->record, ALIAS_FIELD_TARGET));
}

static void read_function(Outliner *outliner)
{
    const Record *record = &outliner->record;
    Global *global = add_global(outliner, GLOBAL_FUNCTION);
    const Type *signature = type_at(outliner->module->types, global->content_type);
    require(outliner, signature->kind == TYPE_FUNCTION && record->count > FUNCTION_FIELD_ATTRS,
            "a function is malformed");
    spend(outliner, signature->member_count);
    Module *module = outliner->module;
    global->function = (FunctionId){module->function_count++};
    global->is_defined = !record_field(record, FUNCTION_FIELD_IS_DECLARATION);
    add_root(outliner, FUNCTION_FIELD_PROLOGUE);
    add_root(outliner, FUNCTION_FIELD_PREFIX);
    add_root(outliner, FUNCTION_FIELD_PERSONALITY);
    Function *function = &module->functions[global->function.index];
    *function = (Function){
        .module = module,
        .id = global->function,
        .global = {module->global_count - 1},
        .signature = global->content_type,
        .attrs = file_attrs(outliner->file, record_field(record, FUNCTION_FIELD_ATTRS),
                            signature->member_count, &outliner->stream.bits),
        .convention = record_field(record, FUNCTION_FIELD_CONVENTION) & CONVENTION_MASK,
        .intrinsic = intrinsic_named(global->name, signature->member_count),
        .is_defined = global->is_defined,
        .subprogram = NO_META,
        .offset = outliner->stream.bits.at / 8,
        .argument_count = signature->member_count,
    };
    outliner->file->has_debug_calls |= function->intrinsic == INTRINSIC_DEBUG;
    if (!function->is_defined)
        return;
    require(outliner, outliner->definitions < outliner->file->bodies.count,
            "a function lacks its body");
    StoredBody *body = &outliner->file->bodies.items[outliner->definitions++];
    body->function = function->id;
    function->offset = body->block.start / 8;
    function->reader_data = body;
}

static void read_globals(Outliner *outliner)
{
    Module *module = outliner->module;
    module->globals = NEW_RAW(outliner->keep, Global, outliner->global_room);
    module->functions = NEW_RAW(outliner->keep, Function, outliner->function_room);
    outliner->initializers = NEW(outliner->work, uint32_t, outliner->global_room);
    Stream *stream = &outliner->stream;
    *stream = file_open(outliner->file, outliner->file->module_block, outliner->work);
    for (Entry entry;
         module->global_count < outliner->global_room && stream_next(stream, &entry);) {
        if (!is_global_record(entry.code)) {
            stream_skip(stream, entry.abbrev);
            continue;
        }
        stream_read(stream, entry.abbrev, &outliner->record);
        if (entry.code == MODULE_FUNCTION)
            read_function(outliner);
        else if (entry.code == MODULE_VARIABLE)
            read_variable(outliner);
        else
            read_alias(outliner, entry.code == MODULE_ALIAS ? GLOBAL_ALIAS : GLOBAL_IFUNC);
    }
    require(outliner, outliner->definitions == outliner->file->bodies.count,
            "a body has no function");
}

static void survey_record(Outliner *outliner, Entry entry)
{
    Record *record = &outliner->record;
    Str *text = entry.code == MODULE_TRIPLE            ? &outliner->module->triple
                : entry.code == MODULE_SOURCE_FILENAME ? &outliner->module->source_filename
                : entry.code == MODULE_DATA_LAYOUT     ? &outliner->layout
                                                       : NULL;
    outliner->global_room += is_global_record(entry.code);
    outliner->function_room += entry.code == MODULE_FUNCTION;
    if (!text && entry.code != MODULE_VERSION) {
        stream_skip(&outliner->stream, entry.abbrev);
        return;
    }
    stream_read(&outliner->stream, entry.abbrev, record);
    if (text)
        *text = record_text(record, 0, record->count, outliner->keep);
    else
        outliner->has_version = record_field(record, 0) == VERSION_WITH_STRING_TABLE;
}

static void read_metadata_kinds(Outliner *outliner, Extent block)
{
    BitcodeFile *file = outliner->file;
    Record *record = &outliner->record;
    Stream stream = file_open(file, block, outliner->work);
    for (Entry entry; stream_next_record(&stream, &entry, record);) {
        Arena scratch = outliner->scratch;
        Str name = record_text(record, 1, record->count, &scratch);
        uint64_t kind = record_field(record, 0);
        if (kind < KEPT_METADATA_KINDS)
            file->attachments[kind] = attachment_named(name);
        if (str_equal(name, STR("dbg")))
            file->debug_kind = kind;
        if (str_equal(name, STR("absolute_symbol")))
            file->absolute_symbol_kind = kind;
    }
}

static void read_bundle_tags(Outliner *outliner, Extent block)
{
    Record *record = &outliner->record;
    Stream stream = file_open(outliner->file, block, outliner->work);
    for (Entry entry; stream_next_record(&stream, &entry, record);) {
        Arena scratch = outliner->scratch;
        BundleKind kind = bundle_kind_named(record_text(record, 0, record->count, &scratch));
        vec_push(outliner->keep, &outliner->file->bundle_kinds, kind);
    }
}

/* A table comes once, and before anything that names its entries. */
static void note_table(Outliner *outliner, Extent *place, Extent block)
{
    require(outliner, !place->end && !outliner->global_room, "a table comes twice, or too late");
    *place = block;
}

static void survey_block(Outliner *outliner, Extent block)
{
    BitcodeFile *file = outliner->file;
    switch (block.id) {
    case BLOCK_INFO:
        require(outliner, !file->info.end, "shared abbreviations are defined twice");
        stream_read_block_info(file_open(file, block, outliner->keep), &file->info);
        break;
    case BLOCK_TYPES:
        note_table(outliner, &file->type_block, block);
        break;
    case BLOCK_ATTR_GROUPS:
        note_table(outliner, &file->group_block, block);
        break;
    case BLOCK_ATTR_LISTS:
        note_table(outliner, &file->list_block, block);
        break;
    case BLOCK_CONSTANTS:
        vec_push(outliner->work, &outliner->constant_blocks, block);
        break;
    case BLOCK_METADATA:
        require(outliner, !file->metadata_block.end, "the metadata is in two blocks");
        file->metadata_block = block;
        break;
    case BLOCK_METADATA_KINDS:
        read_metadata_kinds(outliner, block);
        break;
    case BLOCK_BUNDLE_TAGS:
        read_bundle_tags(outliner, block);
        break;
    case BLOCK_FUNCTION:
        check_block_size(block, outliner->keep->trap);
        vec_push(outliner->work, &outliner->body_blocks, block);
        break;
    default:
        break;
    }
}

/* Finds the blocks and counts the globals. The data layout, which types need, comes after them. */
static void survey_module(Outliner *outliner)
{
    BitcodeFile *file = outliner->file;
    Stream *stream = &outliner->stream;
    *stream = file_open(file, file->module_block, outliner->work);
    for (Entry entry; (entry = stream_step(stream)).kind != ENTRY_END;) {
        if (entry.kind == ENTRY_RECORD)
            survey_record(outliner, entry);
        else if (entry.kind == ENTRY_BLOCK_START)
            survey_block(outliner, stream_pass_block(stream));
    }
    if (!outliner->has_version)
        refuse(outliner, "the bitcode is older than LLVM 5; pass it through `opt` to renew it");
    file->bodies.count = outliner->body_blocks.count;
    file->bodies.items = NEW_RAW(outliner->keep, StoredBody, file->bodies.count);
    for (uint32_t i = 0; i < file->bodies.count; i++)
        file->bodies.items[i] = (StoredBody){.block = outliner->body_blocks.items[i]};
}

/* LLVM numbers unnamed globals in the order in which it prints them. */
static void name_globals(Outliner *outliner)
{
    static const GlobalKind printed[] = {GLOBAL_VARIABLE, GLOBAL_ALIAS, GLOBAL_IFUNC,
                                         GLOBAL_FUNCTION};
    Module *module = outliner->module;
    uint32_t unnamed = 0;
    for (size_t turn = 0; turn < COUNT_OF(printed); turn++) {
        for (uint32_t i = 0; i < module->global_count; i++) {
            Global *global = &module->globals[i];
            if (global->kind != printed[turn])
                continue;
            spend(outliner, global->name.length);
            global->name = name_spelled(global->name, &unnamed, outliner->keep);
            uint32_t *entry = strmap_entry(&module->global_by_name, outliner->keep, global->name);
            require(outliner, *entry == MAP_ABSENT, "two globals have one name");
            *entry = i;
        }
    }
}

static void read_module_constants(Outliner *outliner)
{
    BitcodeFile *file = outliner->file;
    for (uint32_t i = 0; i < outliner->constant_blocks.count; i++) {
        Stream stream = file_open(file, outliner->constant_blocks.items[i], outliner->keep);
        list_constants(file, &stream, &outliner->record, &file->constants, outliner->keep);
    }
    for (uint32_t i = 0; i < outliner->roots.count; i++)
        constant_survey(&(ConstantScope){.file = file}, outliner->roots.items[i],
                        outliner->scratch);
    read_tables(file, outliner->initializers, outliner->keep, outliner->scratch);
}

void bitcode_read_outline(Module *module, Worker *worker)
{
    Arena work = worker->work;
    BitcodeFile *file = NEW(&worker->keep, BitcodeFile, 1);
    file->module = module;
    file->least_release = OLDEST_BITCODE_RELEASE;
    file->debug_kind = file->absolute_symbol_kind = UINT64_MAX;
    module->is_bitcode = true;
    module->reader_data = file;
    module->lazy = &bitcode_lazy_reader;
    Outliner outliner = {file,  module,          &worker->keep,
                         &work, worker->scratch, .record = {.arena = &work}};
    unwrap(&outliner);
    find_blocks(&outliner);
    survey_module(&outliner);
    read_shared_tables(&outliner);
    if (!module->release)
        module->release = file->least_release;
    read_globals(&outliner);
    name_globals(&outliner);
    read_module_constants(&outliner);
    if (file->metadata_block.end)
        read_module_metadata(file, outliner.keep, outliner.scratch);
}
