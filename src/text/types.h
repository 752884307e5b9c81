/* The grammar of types. Typed pointers are read as `ptr`, and leave their pointee in the parser. */
#ifndef IRF_TEXT_TYPES_H
#define IRF_TEXT_TYPES_H

#include "ir/dialect.h"
#include "text/parser.h"

TypeId parse_any_type(Parser *p);

/* Three spellings are most of all types in a file, so they are tried first. */
ALWAYS_INLINE TypeId parse_type(Parser *p)
{
    const char *at = p->at;
    TypeId type;
    if (char_is(at[4], CHAR_BLANK | CHAR_SUFFIX))
        return parse_any_type(p);
    if (starts_with(at, "ptr ")) {
        needs_release(p, RELEASE_OF_OPAQUE_POINTERS);
        type = TYPE(PTR);
    } else if (starts_with(at, "i64 ")) {
        type = TYPE_I(64);
    } else if (starts_with(at, "i32 ")) {
        type = TYPE_I(32);
    } else {
        return parse_any_type(p);
    }
    p->token_end = at + 3;
    p->at = at + 4;
    return type;
}

/* Passes over a type without making it. */
void skip_type(Parser *p);

/* Is the next token `iN`? */
static inline bool at_integer_type(const Parser *p)
{
    return p->at[0] == 'i' && is_digit(p->at[1]);
}

/* `%name = type ...` */
void parse_type_definition(Parser *p);
/* After the last definition: checks that each named type has one, and lays them out. */
void finish_type_definitions(Parser *p, Arena scratch);

TypeId pointer_type(Parser *p, uint32_t address_space);
/* The type `shape`, whose members are those on the parser's stack from `base`. Pops them. */
TypeId type_with_stacked_members(Parser *p, Type shape, uint32_t base);

#endif
