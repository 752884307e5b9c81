/* Spells types. */
#include "ir/type.h"

/* Bitcode can share parts so that a small type has a huge spelling. */
enum { DEEPEST = 16, MOST_PARTS = 4096 };

typedef struct {
    Buffer *out;
    const Types *types;
    unsigned depth, parts;
} Speller;

static void spell(Speller *speller, TypeId id);

static void spell_members(Speller *speller, const Type *type)
{
    for (uint32_t i = 0; i < type->member_count && speller->parts <= MOST_PARTS; i++) {
        put(speller->out, i ? ", " : "");
        spell(speller, type->members[i]);
    }
}

static void spell_compound(Speller *speller, const Type *type)
{
    Buffer *out = speller->out;
    if (type->kind == TYPE_FUNCTION) {
        spell(speller, type->element);
        put(out, " (");
        spell_members(speller, type);
        put(out, !type->vararg ? ")" : type->member_count ? ", ...)" : "...)");
    } else if (type->kind == TYPE_STRUCT) {
        put(out, type->packed ? "<{" : "{");
        put(out, type->member_count ? " " : "");
        spell_members(speller, type);
        put(out, type->member_count ? " " : "");
        put(out, type->packed ? "}>" : "}");
    } else {
        put(out, type->kind == TYPE_ARRAY ? "[" : type->scalable ? "<vscale x " : "<");
        put_unsigned(out, type->length);
        put(out, " x ");
        spell(speller, type->element);
        put(out, type->kind == TYPE_ARRAY ? "]" : ">");
    }
}

static void spell(Speller *speller, TypeId id)
{
    const Type *type = type_at(speller->types, id);
    if (++speller->parts > MOST_PARTS || speller->depth == DEEPEST) {
        put(speller->out, "...");
    } else if (type->name.length) {
        put(speller->out, type->kind == TYPE_STRUCT ? "%" : "");
        put_str(speller->out, type->name);
    } else if (type->kind == TYPE_INTEGER) {
        put_char(speller->out, 'i');
        put_unsigned(speller->out, type->width);
    } else if (type->kind == TYPE_POINTER) {
        put(speller->out, "ptr");
        if (type->address_space)
            put_format(speller->out, " addrspace(%u)", type->address_space);
    } else {
        speller->depth++;
        spell_compound(speller, type);
        speller->depth--;
    }
}

void put_type(Buffer *out, const Types *types, TypeId id)
{
    spell(&(Speller){out, types, 0, 0}, id);
}
