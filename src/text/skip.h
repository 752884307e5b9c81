/* Passes over constants and metadata of which we keep nothing, or only the globals they name. */
#ifndef IRF_TEXT_SKIP_H
#define IRF_TEXT_SKIP_H

#include "text/parser.h"

/* A constant without its type. Only its brackets are checked. */
void skip_constant(Parser *p);

/* What comes before the operands of a constant expression. */
void skip_expression_words(Parser *p);

/* As `skip_constant`, but each global in it gets a hidden use. */
void skip_initializer(Parser *p);
/* The same. True if no part of the constant is undef or poison, or an expression that may be. */
bool skip_opaque_constant(Parser *p);

/* `@name`. NO_GLOBAL if there is none such. */
static inline GlobalId parse_global_name(Parser *p)
{
    return (GlobalId){find_name(p, &p->module->global_by_name, parse_name(p))};
}

__attribute__((cold)) _Noreturn void undefined_global(const Parser *p, const char *at);
/* `@name`, where it stands in no operand. NO_GLOBAL if the outline has not come to it yet. */
GlobalId parse_hidden_use(Parser *p);

/* What is left of an item in a list, up to the comma or the closing bracket. */
void skip_to_comma(Parser *p);

/* `!12`, `!"text"`, `!{...}` or `!DIThing(...)`. */
void skip_metadata(Parser *p);
/* `!12`, which must be defined, or a node written in place. */
MetaId parse_node(Parser *p);

#endif
