/* The type table. Only a named struct may be used before its record, so those are declared first.
 */
#include "bitcode/file.h"
#include "ir/dialect.h"
#include "ir/name.h"
#include "ir/verify.h"

enum { WIDEST_INTEGER = 1 << 24, ADDRESS_SPACES = 1 << 24 };

typedef struct {
    uint32_t code, count;
    const uint64_t *fields;
    Str name;
    BitCursor bits;
} TypeRecord;

static const TypeId plain_types[] = {
    [TYPE_CODE_FLOAT] = {TYPE_INDEX_FLOAT},         [TYPE_CODE_DOUBLE] = {TYPE_INDEX_DOUBLE},
    [TYPE_CODE_LABEL] = {TYPE_INDEX_LABEL},         [TYPE_CODE_HALF] = {TYPE_INDEX_HALF},
    [TYPE_CODE_X86_FP80] = {TYPE_INDEX_X86_FP80},   [TYPE_CODE_FP128] = {TYPE_INDEX_FP128},
    [TYPE_CODE_PPC_FP128] = {TYPE_INDEX_PPC_FP128}, [TYPE_CODE_METADATA] = {TYPE_INDEX_METADATA},
    [TYPE_CODE_TOKEN] = {TYPE_INDEX_TOKEN},         [TYPE_CODE_BFLOAT] = {TYPE_INDEX_BFLOAT},
    [TYPE_CODE_X86_AMX] = {TYPE_INDEX_X86_AMX},
};

static void require(const TypeRecord *record, bool holds)
{
    if (!holds)
        damaged(record->bits.trap, record->bits.at, "a type is malformed");
}

static uint64_t field(const TypeRecord *record, uint32_t index)
{
    require(record, index < record->count);
    return record->fields[index];
}

static TypeId part(const BitcodeFile *file, const TypeRecord *record, uint32_t index)
{
    TypeId id = file_type(file, field(record, index), &record->bits);
    require(record, id_exists(id));
    return id;
}

static TypeId held_part(const BitcodeFile *file, const TypeRecord *record, uint32_t index,
                        TypeKind container)
{
    TypeId id = part(file, record, index);
    require(record, type_may_hold(file->module->types, container, id));
    return id;
}

static Type with_members(Type shape, const BitcodeFile *file, const TypeRecord *record,
                         uint32_t first, Arena *arena)
{
    TypeId *members = NEW_RAW(arena, TypeId, record->count - first);
    for (uint32_t i = first; i < record->count; i++)
        members[i - first] = held_part(file, record, i, shape.kind);
    shape.members = members;
    shape.member_count = record->count - first;
    return shape;
}

/* Its fields: how many of them are types, those types, and then integers. */
static Type target_shape(const BitcodeFile *file, const TypeRecord *record, Arena *arena)
{
    uint64_t type_count = field(record, 0);
    Buffer name = {.arena = arena};
    put_format(&name, "target(\"%.*s\"", STR_ARGS(record->name));
    for (uint32_t i = 1; i < record->count; i++) {
        put(&name, ", ");
        if (i > type_count)
            put_unsigned(&name, field(record, i));
        else if (name.length < 1024)
            put_type(&name, file->module->types, part(file, record, i));
        else
            put_format(&name, "#%u", (unsigned)field(record, i)); /* names must not multiply */
    }
    put_char(&name, ')');
    return (Type){.kind = TYPE_TARGET, .name = buffer_text(&name)};
}

static Type vector_shape(const BitcodeFile *file, const TypeRecord *record)
{
    Type shape = {.kind = TYPE_VECTOR,
                  .length = field(record, 0),
                  .element = held_part(file, record, 1, TYPE_VECTOR),
                  .scalable = record->count > 2 && field(record, 2)};
    require(record, shape.length && shape.length <= UINT32_MAX);
    return shape;
}

static Type pointer_shape(const TypeRecord *record, uint32_t index)
{
    uint64_t space = index < record->count ? field(record, index) : 0;
    require(record, space < ADDRESS_SPACES);
    return (Type){.kind = TYPE_POINTER, .address_space = (uint32_t)space};
}

static Type shape_of(BitcodeFile *file, const TypeRecord *record, Arena *arena)
{
    switch (record->code) {
    case TYPE_CODE_INTEGER:
        require(record, field(record, 0) - 1 < WIDEST_INTEGER);
        return (Type){.kind = TYPE_INTEGER, .width = (uint32_t)field(record, 0)};
    case TYPE_CODE_TYPED_POINTER:
        file->module->has_typed_pointers = true;
        return pointer_shape(record, 1);
    case TYPE_CODE_POINTER:
        file_needs_release(file, RELEASE_OF_OPAQUE_POINTERS);
        return pointer_shape(record, 0);
    case TYPE_CODE_ARRAY:
        return (Type){.kind = TYPE_ARRAY,
                      .length = field(record, 0),
                      .element = held_part(file, record, 1, TYPE_ARRAY)};
    case TYPE_CODE_VECTOR:
        return vector_shape(file, record);
    case TYPE_CODE_X86_MMX: /* as LLVM has read it since release 20 */
        return (Type){.kind = TYPE_VECTOR, .length = 1, .element = TYPE_I(64)};
    case TYPE_CODE_OPAQUE:
        return (Type){.kind = TYPE_STRUCT, .opaque = true};
    case TYPE_CODE_STRUCT:
    case TYPE_CODE_NAMED_STRUCT:
        return with_members((Type){.kind = TYPE_STRUCT, .packed = field(record, 0)}, file, record,
                            1, arena);
    case TYPE_CODE_FUNCTION: {
        Type shape = {
            .kind = TYPE_FUNCTION, .vararg = field(record, 0), .element = part(file, record, 1)};
        require(record, type_may_be_returned(file->module->types, shape.element));
        return with_members(shape, file, record, 2, arena);
    }
    case TYPE_CODE_TARGET:
        return target_shape(file, record, arena);
    default:
        fail(arena->trap, ERROR_INPUT, record->bits.at / 8,
             "the bitcode has a kind of type (%u) that LLVM %d lacks; use a newer irfacts",
             record->code, USUAL_RELEASE);
    }
}

static bool is_named_struct(const TypeRecord *record)
{
    return record->code == TYPE_CODE_NAMED_STRUCT || record->code == TYPE_CODE_OPAQUE;
}

static TypeId define(BitcodeFile *file, const TypeRecord *record, TypeId declared, Arena *keep,
                     Arena scratch)
{
    if (record->code == TYPE_CODE_VOID)
        return TYPE(VOID);
    if (record->code < COUNT_OF(plain_types) && plain_types[record->code].index)
        return plain_types[record->code];
    Type shape = shape_of(file, record, &scratch);
    if (!is_named_struct(record))
        return type_intern(file->module->types, &shape, keep);
    type_define_struct(file->module->types, declared, &shape, keep);
    return declared;
}

void read_types(BitcodeFile *file, Arena *keep, Arena scratch)
{
    Types *types = file->module->types;
    VEC(TypeRecord) records = {0};
    Stream stream = file_open(file, file->type_block, &scratch);
    Record record = {.arena = &scratch};
    Buffer text = {.arena = &scratch};
    Str name = {0};
    uint32_t unnamed = 0;
    for (Entry entry; file->type_block.end && stream_next(&stream, &entry);) {
        if (entry.code == TYPE_CODE_NAME) {
            text.length = 0;
            stream_read_text(&stream, entry.abbrev, 0, &record, &text);
            name = str_copy(keep, buffer_text(&text));
            continue;
        }
        stream_read(&stream, entry.abbrev, &record);
        if (entry.code == TYPE_CODE_COUNT)
            continue;
        TypeRecord saved = {entry.code, record.count,
                            NEW_COPY(&scratch, uint64_t, record.items, record.count), name,
                            stream.bits};
        vec_push(&scratch, &records, saved);
        vec_push(keep, &file->types, NO_TYPE);
        if (is_named_struct(&saved))
            vec_last(&file->types) =
                type_declare_struct(types, name_spelled(name, &unnamed, keep), keep);
        name = (Str){0};
    }
    for (uint32_t i = 0; i < records.count; i++)
        file->types.items[i] = define(file, &records.items[i], file->types.items[i], keep, scratch);
    if (id_exists(types_lay_out(types, keep, scratch)))
        damaged(keep->trap, file->type_block.start, "a struct contains itself");
}
