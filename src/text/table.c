#include "text/table.h"

#include "text/types.h"

static bool fill_integer(Parser *p, const Type *type, uint8_t *bytes)
{
    Int bits = accept_word(p, "true");
    if (!bits && !accept_word(p, "false")) {
        if (!at_integer(p))
            return false;
        bits = int_truncate(parse_integer(p), type->width);
    }
    table_store(p->module->types, bytes, type->size, bits);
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

/* The recursion follows the type, whose depth `table_is_kept` has bounded. */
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

const uint8_t *parse_table(Parser *p, TypeId type, TableBudget *budget)
{
    const Types *types = p->module->types;
    if (!table_is_kept(types, type, budget))
        return NULL;
    uint8_t *bytes = NEW(p->keep, uint8_t, type_at(types, type)->stride);
    return fill(p, type, bytes) ? bytes : NULL;
}
