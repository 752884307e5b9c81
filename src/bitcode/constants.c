#include "bitcode/constants.h"

#include "bitcode/attrs.h"

enum { ASM_SIDE_EFFECT = 1, ASM_MAY_UNWIND = 8 };

static bool is_asm(uint32_t code)
{
    return code == CONSTANT_ASM || code == CONSTANT_ASM_1 || code == CONSTANT_ASM_2 ||
           code == CONSTANT_ASM_3;
}

static void read_asm(Constant *constant, const Record *record)
{
    uint64_t bits = record_field(record, constant->code == CONSTANT_ASM); /* after a type */
    constant->code = CONSTANT_ASM;
    constant->asm_flags = (bits & ASM_SIDE_EFFECT ? FLAG_SIDE_EFFECT : 0) |
                          (bits & ASM_MAY_UNWIND ? FLAG_MAY_UNWIND : 0);
}

void list_constants(const BitcodeFile *file, Stream *stream, Record *record, Constants *constants,
                    Arena *arena)
{
    TypeId type = TYPE_I(32);
    for (Entry entry; stream_next(stream, &entry);) {
        if (entry.code == CONSTANT_SET_TYPE) {
            stream_read(stream, entry.abbrev, record);
            type = file_type(file, record_field(record, 0), &stream->bits);
            TypeKind kind = type_at(file->module->types, type)->kind;
            if (kind == TYPE_VOID || kind == TYPE_FUNCTION)
                damaged(stream->bits.trap, entry.start, "a constant has a type without values");
            continue;
        }
        Constant *constant = vec_extend(arena, constants);
        *constant = (Constant){.type = type,
                               .code = entry.code < CONSTANT_CODE_COUNT ? (uint8_t)entry.code : 0,
                               .place = {entry.abbrev, stream->bits.at}};
        if (entry.code == CONSTANT_INTEGER) {
            stream_read(stream, entry.abbrev, record);
            constant->place.at = signed_of_field(record_field(record, 0));
        } else if (is_asm(entry.code)) {
            stream_read(stream, entry.abbrev, record);
            read_asm(constant, record);
        } else {
            stream_skip(stream, entry.abbrev);
        }
    }
}

Constant *constant_numbered(const ConstantScope *scope, uint64_t number)
{
    const BitcodeFile *file = scope->file;
    if (number - file->module->global_count < file->constants.count)
        return &file->constants.items[number - file->module->global_count];
    if (number - scope->first_local < scope->local.count)
        return &scope->local.items[number - scope->first_local];
    return NULL;
}

bool constant_as_int(const BitcodeFile *file, const Constant *constant, Int *bits, Arena scratch)
{
    unsigned width = type_int_width(constant->type);
    if (width == 0)
        return false;
    if (constant->code == CONSTANT_INTEGER) {
        *bits = (Int)(SignedInt)(int64_t)constant->place.at;
    } else if (constant->code == CONSTANT_NULL) {
        *bits = 0;
    } else if (constant->code == CONSTANT_WIDE_INTEGER) {
        Record record = file_record(file, constant->place, &scratch);
        *bits = wide_of_fields(record.items, record.count);
    } else {
        return false;
    }
    *bits = int_truncate(*bits, width);
    return true;
}

/* One bit for each of the first fields that is an operand. */
static const uint8_t operand_fields[CONSTANT_CODE_COUNT] = {
    [CONSTANT_BINARY] = 0x6,
    [CONSTANT_UNARY] = 0x2,
    [CONSTANT_CAST] = 0x4,
    [CONSTANT_SELECT] = 0x7,
    [CONSTANT_EXTRACTELEMENT] = 0xa,
    [CONSTANT_INSERTELEMENT] = 0xb,
    [CONSTANT_SHUFFLE] = 0x7,
    [CONSTANT_TYPED_SHUFFLE] = 0xe,
    [CONSTANT_COMPARE] = 0x6,
    [CONSTANT_BLOCK_ADDRESS] = 0x2,
    [CONSTANT_DSO_LOCAL_EQUIVALENT] = 0x2,
    [CONSTANT_NO_CFI] = 0x2,
    [CONSTANT_PTRAUTH_1] = 0xf,
    [CONSTANT_PTRAUTH] = 0x1f,
};

/* Where the pairs of a type and an operand start in a GEP, which are its last fields; else 0. */
static uint64_t first_gep_pair(uint8_t code, const Record *record)
{
    switch (code) {
    case CONSTANT_PLAIN_GEP:
    case CONSTANT_INBOUNDS_GEP:
        return 1;
    case CONSTANT_GEP_WITH_INDEX:
    case CONSTANT_GEP:
        return 2;
    case CONSTANT_GEP_WITH_RANGE:
        return 3 + range_field_count(record, 3, record_field(record, 2));
    default:
        return 0;
    }
}

ConstantOperands constant_operands(const Constant *constant, const Record *record, Arena *arena)
{
    if (constant->code == CONSTANT_AGGREGATE)
        return (ConstantOperands){record->count, record->items};
    ConstantOperands operands = {0, NEW_RAW(arena, uint64_t, record->count + 8)};
    uint64_t first_pair = first_gep_pair(constant->code, record);
    for (uint64_t i = first_pair + 1; first_pair && i < record->count; i += 2)
        operands.numbers[operands.count++] = record->items[i];
    for (unsigned fields = operand_fields[constant->code]; fields; fields &= fields - 1)
        operands.numbers[operands.count++] = record_field(record, (unsigned)__builtin_ctz(fields));
    return operands;
}

void constant_check_depth(const Constant *constant, unsigned depth, Trap *trap)
{
    if (depth > LIMIT_NESTING)
        fail(trap, ERROR_LIMIT, constant->place.at / 8,
             "a constant is nested over %d deep, or holds itself; simplify it", LIMIT_NESTING);
}

static bool is_plain_data(uint8_t code)
{
    return code == CONSTANT_NULL || code == CONSTANT_INTEGER || code == CONSTANT_WIDE_INTEGER ||
           code == CONSTANT_FLOAT || code == CONSTANT_STRING || code == CONSTANT_C_STRING ||
           code == CONSTANT_DATA || code == CONSTANT_ASM;
}

/* Is it defined if its operands are? An expression may make poison of them. */
static bool only_gathers(uint8_t code)
{
    return code == CONSTANT_AGGREGATE || code == CONSTANT_BLOCK_ADDRESS ||
           code == CONSTANT_DSO_LOCAL_EQUIVALENT || code == CONSTANT_NO_CFI ||
           code == CONSTANT_PTRAUTH_1 || code == CONSTANT_PTRAUTH;
}

static bool has_code(const ConstantScope *scope, uint64_t number, uint8_t code)
{
    const Constant *constant = constant_numbered(scope, number);
    return constant && constant->code == code;
}

/* A scalable vector of one value is stored as a shuffle that repeats lane 0 of an insertion there.
 * If the shuffle's operands are such, this leaves only that value. */
static bool narrow_to_splat(const ConstantScope *scope, ConstantOperands *operands, Arena *arena)
{
    if (!has_code(scope, operands->numbers[0], CONSTANT_INSERTELEMENT) ||
        !has_code(scope, operands->numbers[2], CONSTANT_NULL))
        return false;
    const Constant *insertion = constant_numbered(scope, operands->numbers[0]);
    Record record = file_record(scope->file, insertion->place, arena);
    ConstantOperands parts = constant_operands(insertion, &record, arena);
    if (!has_code(scope, parts.numbers[2], CONSTANT_NULL))
        return false;
    *operands = (ConstantOperands){1, &parts.numbers[1]};
    return true;
}

static bool survey(const ConstantScope *scope, uint64_t number, unsigned depth, Arena scratch)
{
    const Module *module = scope->file->module;
    if (number < module->global_count) {
        atomic_store_explicit(&module->globals[number].has_hidden_use, true, memory_order_relaxed);
        return !global_may_be_poison(&module->globals[number]);
    }
    Constant *constant = constant_numbered(scope, number);
    if (!constant)
        damaged(scratch.trap, scope->file->module_block.start,
                "a constant is used but not defined");
    if (is_plain_data(constant->code))
        return true;
    if (constant->survey == SURVEY_PENDING) {
        constant_check_depth(constant, depth, scratch.trap);
        Record record = file_record(scope->file, constant->place, &scratch);
        ConstantOperands operands = constant_operands(constant, &record, &scratch);
        bool is_defined = constant->code == CONSTANT_SHUFFLE
                              ? narrow_to_splat(scope, &operands, &scratch)
                              : only_gathers(constant->code);
        for (uint32_t i = 0; i < operands.count; i++)
            is_defined &= survey(scope, operands.numbers[i], depth + 1, scratch);
        constant->survey = is_defined ? SURVEY_DEFINED : SURVEY_UNSURE;
    }
    return constant->survey == SURVEY_DEFINED;
}

bool constant_survey(const ConstantScope *scope, uint64_t number, Arena scratch)
{
    return survey(scope, number, 0, scratch);
}
