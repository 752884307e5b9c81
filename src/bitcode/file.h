/* What is kept of a bitcode file beside the module, for reading bodies and metadata later and for
 * writing the file back. The file refers to types, values, attributes and metadata by position;
 * here those are "numbers", as against the module's "ids". */
#ifndef IRF_BITCODE_FILE_H
#define IRF_BITCODE_FILE_H

#include "bitcode/stream.h"
#include "ir/builder.h"

/* Where a record's fields start, so that it can be read again. */
typedef struct {
    const Abbrev *abbrev;
    uint64_t at;
} RecordPlace;

typedef enum { SURVEY_PENDING, SURVEY_DEFINED, SURVEY_UNSURE } Survey;

/* A constant as its block lists it. It becomes a value only if an instruction uses it. */
typedef struct {
    TypeId type;
    uint8_t code;
    _Atomic uint8_t survey; /* threads that race on one of the module's store the same */
    uint16_t asm_flags;
    RecordPlace place; /* for CONSTANT_INTEGER, `at` is the integer itself */
} Constant;

typedef VEC(Constant) Constants;

typedef struct {
    Position position;
    const AttrSet *set;
    RecordPlace place;
} AttrGroup;

typedef struct {
    AttrList attrs;
    RecordPlace place;
} StoredAttrList;

/* Finds the metadata of one block by number: first its strings, then its records. */
typedef struct {
    Extent block;
    AbbrevList abbrevs;
    const char *characters;
    VEC(uint32_t) string_ends;
    VEC(uint32_t) records; /* bits from the start of the block */
} MetaIndex;

/* A defined function's `reader_data`. All but the first two are set when the body is read. */
typedef struct {
    Extent block;
    FunctionId function;
    uint32_t first_result;  /* the number of the first instruction that has a value */
    uint64_t constants_end; /* the bit after its own constants, or where they would be */
    /* Only records lie between the first instruction and this point: no block, no abbreviation. */
    uint64_t plain_end;
    AbbrevList abbrevs;
    Extent metadata;
    const MetaIndex *index; /* of `metadata`; null where a scan on demand is cheap enough */
} StoredBody;

enum { KEPT_METADATA_KINDS = 64 }; /* LLVM numbers the kinds that it defines first */

typedef struct {
    Module *module;
    bool is_wrapped;
    Extent whole; /* from the magic number on, without a wrapper */
    Extent module_block, type_block, group_block, list_block, metadata_block;
    BlockInfo info;
    Str names; /* the string table */

    VEC(TypeId) types;
    VEC(AttrGroup) groups;
    Map group_by_number;
    uint64_t last_group_number;
    VEC(StoredAttrList) lists; /* number 0 is the empty list */
    unsigned least_release;    /* the oldest that has every encoding seen */
    uint8_t memory_version;    /* of the `memory` attribute, as the file has it */

    Constants constants; /* numbered after the globals */
    VEC(StoredBody) bodies;
    bool has_debug_calls; /* it declares an `llvm.dbg.*` function */
    VEC(uint8_t) bundle_kinds;
    uint8_t attachments[KEPT_METADATA_KINDS];
    uint64_t debug_kind, absolute_symbol_kind;
    MetaIndex metadata;
} BitcodeFile;

static inline const BitcodeFile *file_of(const Module *module)
{
    return module->reader_data;
}

static inline Stream file_open(const BitcodeFile *file, Extent block, Arena *arena)
{
    return stream_open(file->module->input, block, &file->info, arena);
}

/* Between two bits that each start a byte. */
static inline Str file_bytes(const BitcodeFile *file, uint64_t start, uint64_t end)
{
    return (Str){file->module->input.bytes + start / 8, (end - start) / 8};
}

static inline Record file_record(const BitcodeFile *file, RecordPlace place, Arena *arena)
{
    Stream stream = file_open(file, file->whole, arena);
    Record record = {.arena = arena};
    stream.bits.at = place.at;
    stream_read(&stream, place.abbrev, &record);
    return record;
}

/* `bits` is where the number was read. */
static inline TypeId file_type(const BitcodeFile *file, uint64_t number, const BitCursor *bits)
{
    if (number >= file->types.count)
        damaged(bits->trap, bits->at, "a record names a type that is not defined");
    return file->types.items[number];
}

static inline uint32_t file_value_count(const BitcodeFile *file)
{
    return file->module->global_count + file->constants.count;
}

static inline void file_needs_release(BitcodeFile *file, unsigned release)
{
    file->least_release = MAX_OF(file->least_release, release);
}

/* Does this distance back, in the place of an operand, lead to a value that is defined later? */
static inline bool is_later_value(uint64_t distance)
{
    return (uint32_t)distance - 1 >= INT32_MAX;
}

/* An argument of such a type names metadata or a block, not a value. */
static inline bool is_named_otherwise(TypeId type)
{
    return type.index == TYPE_INDEX_METADATA || type.index == TYPE_INDEX_LABEL;
}

/* An alignment is stored as one more than its logarithm, or 0 if it is not stated. */
static inline uint8_t align_of_field(uint64_t field, uint8_t usual, const BitCursor *bits)
{
    if (field > 33)
        damaged(bits->trap, bits->at, "an alignment is over 2^32");
    return field ? (uint8_t)(field - 1) : usual;
}

/* Positions inside a function or among metadata are kept in 32 bits. */
static inline void check_block_size(Extent block, Trap *trap)
{
    if (block.end - block.start > 8 * (uint64_t)LIMIT_BITCODE_BLOCK_BYTES)
        fail(trap, ERROR_LIMIT, block.start / 8,
             "a function or the metadata takes over %d MiB; split the module",
             LIMIT_BITCODE_BLOCK_BYTES >> 20);
}

/* Reads the type table, once the module's `types` has its data layout. */
void read_types(BitcodeFile *file, Arena *keep, Arena scratch);

#endif
