/* The grammar of types. Typed pointers are read as `ptr`, and leave their pointee in the parser. */
#ifndef IRF_TEXT_TYPES_H
#define IRF_TEXT_TYPES_H

#include "ir/dialect.h"
#include "text/parser.h"

TypeId parse_any_type(Parser *p);

ALWAYS_INLINE TypeId parse_type(Parser *p)
{
    const char *at = p->at;
    uint32_t head = (uint32_t)word_at(at);
    const ShortType *known = &p->text->keywords.short_types[short_type_slot(head)];
    if (!LIKELY(known->head == head && !char_is(at[known->next_token], CHAR_BLANK | CHAR_SUFFIX)))
        return parse_any_type(p);
    needs_release(p, known->release);
    p->token_end = at + known->length;
    p->at = at + known->next_token;
    return (TypeId){known->type};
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
