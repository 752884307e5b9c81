/* The grammar of attributes. A word that we do not know is taken for one of a later release, and
 * passed over with its arguments. */
#ifndef IRF_TEXT_ATTRS_H
#define IRF_TEXT_ATTRS_H

#include "text/parser.h"

typedef enum {
    ON_VALUE,    /* a parameter, an argument or a result */
    ON_FUNCTION, /* after a parameter list, where `#N` may stand too */
    IN_GROUP,    /* in `attributes #N = { ... }` */
} AttrPlace;

/* Adds the next attribute to `set`. False if none comes next. Groups are not attributes. */
bool parse_attribute(Parser *p, AttrPlace place, AttrSet *set);

/* As many attributes as come next, as a shared set. */
const AttrSet *parse_attributes(Parser *p, AttrPlace place);

const AttrSet *parse_some_value_attributes(Parser *p);
const AttrSet *parse_some_function_attributes(Parser *p);

/* These two do the same, faster. They need the parser's memos. */
ALWAYS_INLINE const AttrSet *parse_value_attributes(Parser *p)
{
    const char *at = p->at;
    if (!char_is(*at, CHAR_LETTER) && *at != '"')
        return &no_attrs;
    if (!starts_with(at, "noundef ") || !char_is(at[8], CHAR_OPERAND) || !p->memos->noundef)
        return parse_some_value_attributes(p);
    p->token_end = at + 7;
    p->at = at + 8;
    return p->memos->noundef;
}

ALWAYS_INLINE const AttrSet *parse_function_attributes(Parser *p)
{
    if (char_is(*p->at, CHAR_LETTER) || *p->at == '"' || *p->at == '#')
        return parse_some_function_attributes(p);
    return &no_attrs;
}

static inline bool at_group_reference(const Parser *p)
{
    return p->at[0] == '#' && is_digit(p->at[1]);
}

/* `#N`. Null for a group that is not defined, or not yet: it counts as empty. */
const AttrGroup *parse_group_reference(Parser *p);
/* `#N = { ... }`, after `attributes`. */
void parse_group_definition(Parser *p);

/* The shared list whose parameters are on the parser's stack from `base`. Pops them. */
const AttrList *attr_list_of(Parser *p, const AttrSet *function, const AttrSet *result,
                             uint32_t base);

#endif
