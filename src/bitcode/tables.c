/* Lays out constant variables that are tables of integers, as they lie in memory. */
#include "bitcode/constants.h"
#include "ir/table.h"

typedef struct {
    ConstantScope scope;
    const Types *types;
    TableBudget budget; /* constants share their parts, so visits are paid for too */
} TableReader;

static bool store_data(const Types *types, uint8_t *to, const Type *array, const Record *record)
{
    const Type *element = type_at(types, array->element);
    if (array->kind != TYPE_ARRAY || record->count > array->length)
        return false;
    if (element->stride == 1) {
        for (uint32_t i = 0; i < record->count; i++)
            to[i] = (uint8_t)record->items[i];
        return true;
    }
    for (uint32_t i = 0; i < record->count; i++)
        table_store(types, to + i * element->stride, element->size, record->items[i]);
    return true;
}

/* `to` is zeroed, and has room for a value of type `id`. */
static bool store(TableReader *reader, uint8_t *to, TypeId id, uint64_t number, Arena scratch)
{
    const Constant *constant = constant_numbered(&reader->scope, number);
    const Type *type = type_at(reader->types, id);
    if (!constant || !id_equal(constant->type, id) || reader->budget.left < 0)
        return false;
    Int bits;
    if (constant_as_int(reader->scope.file, constant, &bits, scratch)) {
        table_store(reader->types, to, type->size, bits);
        return true;
    }
    if (constant->code == CONSTANT_NULL)
        return true;
    bool is_data = constant->code == CONSTANT_STRING || constant->code == CONSTANT_C_STRING ||
                   constant->code == CONSTANT_DATA;
    if (!is_data && constant->code != CONSTANT_AGGREGATE)
        return false;
    Record record = file_record(reader->scope.file, constant->place, &scratch);
    reader->budget.left -= record.count;
    if (is_data)
        return store_data(reader->types, to, type, &record);
    for (uint32_t i = 0; i < record.count; i++) {
        TypeId member = type_member(reader->types, id, i);
        if (!id_exists(member))
            return false;
        uint64_t offset = type->kind == TYPE_STRUCT ? type->offsets[i]
                                                    : i * type_at(reader->types, member)->stride;
        if (!store(reader, to + offset, member, record.items[i], scratch))
            return false;
    }
    return true;
}

void read_tables(const BitcodeFile *file, const uint32_t *initializers, Arena *keep, Arena scratch)
{
    Module *module = file->module;
    TableReader reader = {{.file = file}, module->types, table_budget(module)};
    for (uint32_t i = 0; i < module->global_count; i++) {
        Global *global = &module->globals[i];
        if (!global->is_constant || !initializers[i])
            continue;
        const Type *type = type_at(module->types, global->content_type);
        if (!table_is_kept(module->types, global->content_type, &reader.budget))
            continue;
        uint8_t *bytes = NEW(keep, uint8_t, type->stride);
        if (store(&reader, bytes, global->content_type, initializers[i] - 1, scratch))
            global->bytes = bytes;
    }
}
