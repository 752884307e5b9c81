#include "text/table.h"

#include "text/types.h"

enum { FREE_BUDGET = 16 << 20, DEEPEST_TABLE = 16 };

TableReader table_reader(Parser *p)
{
    return (TableReader){p, NEW_RAW(p->arrays, uint8_t, LARGEST_KEPT_TABLE),
                         FREE_BUDGET + p->module->input.length};
}

static bool spend(TableReader *reader, size_t cost)
{
    reader->budget -= MIN_OF(cost, reader->budget);
    return reader->budget > 0;
}

static bool has_only_integers(TableReader *reader, TypeId id, unsigned depth)
{
    const Type *type = type_at(reader->parser->module->types, id);
    if (depth > DEEPEST_TABLE || !spend(reader, 1))
        return false;
    if (type->kind == TYPE_ARRAY)
        return has_only_integers(reader, type->element, depth + 1);
    if (type->kind != TYPE_STRUCT)
        return type_int_width(id) != 0;
    for (uint32_t i = 0; i < type->member_count; i++)
        if (!has_only_integers(reader, type->members[i], depth + 1))
            return false;
    return true;
}

static bool fill_integer(Parser *p, const Type *type, uint8_t *bytes)
{
    Int bits = accept_word(p, "true");
    if (!bits && !accept_word(p, "false")) {
        if (!at_integer(p))
            return false;
        bits = int_truncate(parse_integer(p), type->width);
    }
    bool big_endian = p->module->types->layout.big_endian;
    for (uint64_t i = 0; i < type->size; i++, bits >>= 8)
        bytes[big_endian ? type->size - 1 - i : i] = (uint8_t)bits;
    return true;
}

static bool fill_string(Parser *p, const Type *type, uint8_t *bytes)
{
    Str text = parse_string(p);
    size_t count = 0;
    const char *at = text.bytes, *end = text.bytes + text.length;
    for (; at < end && count < type->size; count++) {
        if (*at != '\\' || at[1] == '\\' || hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0) {
            bytes[count] = (uint8_t)*at;
            at += starts_with(at, "\\\\") ? 2 : 1;
        } else {
            bytes[count] = (uint8_t)(16 * hex_digit(at[1]) + hex_digit(at[2]));
            at += 3;
        }
    }
    return at == end && count == type->length && id_equal(type->element, TYPE_I(8));
}

/* The recursion follows the type, whose depth `has_only_integers` has bounded. */
static bool fill(Parser *p, TypeId id, uint8_t *bytes)
{
    const Types *types = p->module->types;
    const Type *type = type_at(types, id);
    if (accept_word(p, "zeroinitializer"))
        return true;
    if (type->kind == TYPE_INTEGER)
        return fill_integer(p, type, bytes);
    bool is_array = type->kind == TYPE_ARRAY;
    if (is_array && accept_word(p, "c"))
        return fill_string(p, type, bytes);
    if ((type->packed && !accept_char(p, '<')) || !accept_char(p, is_array ? '[' : '{'))
        return false;
    for (uint64_t i = 0; i < (is_array ? type->length : type->member_count); i++) {
        TypeId member = is_array ? type->element : type->members[i];
        uint64_t offset = is_array ? i * type_at(types, member)->stride : type->offsets[i];
        if ((i && !accept_char(p, ',')) || *p->at == ']' || *p->at == '}' ||
            !id_equal(parse_type(p), member) || !fill(p, member, bytes + offset))
            return false;
    }
    return accept_char(p, is_array ? ']' : '}') && (!type->packed || accept_char(p, '>'));
}

const uint8_t *parse_table(TableReader *reader, TypeId id)
{
    Parser *p = reader->parser;
    const Type *type = type_at(p->module->types, id);
    if (!type->has_size || type->stride > LARGEST_KEPT_TABLE || !has_only_integers(reader, id, 0) ||
        !spend(reader, type->stride))
        return NULL;
    memset(reader->bytes, 0, type->stride);
    return fill(p, id, reader->bytes) ? NEW_COPY(p->keep, uint8_t, reader->bytes, type->stride)
                                      : NULL;
}
