#include "rewrite/annotate.h"

#include "ir/dialect.h"

static bool has_writable_parameter(const AttrList *attrs)
{
    for (uint32_t i = 0; i < attrs->parameter_count; i++)
        if (attrs_have(attrs->parameters[i], WRITABLE))
            return true;
    return false;
}

/* LLVM's verifier refuses a parameter that is `writable` and that the function may not write. An
 * `initializes` parameter counts as written, too. */
static AttrSet compatible(AttrSet wanted, const AttrList *list, Position position)
{
    const AttrSet *given = attrs_at(list, position);
    if (given->flags & (ATTR_BIT(WRITABLE) | ATTR_BIT(INITIALIZES)) &&
        !(attrs_access(&wanted) & MEMORY_WRITE)) {
        bool is_read = attrs_access(&wanted) & MEMORY_READ;
        wanted.flags &= ~(ATTR_BIT(READONLY) | ATTR_BIT(READNONE));
        wanted.flags |= is_read ? 0 : ATTR_BIT(WRITEONLY);
    }
    if (position == AT_FUNCTION && has_writable_parameter(list))
        wanted.memory_denied &= (uint16_t)~MEMORY_AT(MEMORY_ARGUMENT, MEMORY_WRITE);
    return wanted;
}

void annotations_add(const FunctionFacts *facts, FunctionEdits *edits, Arena *keep)
{
    const Function *function = facts->body.original;
    vec_reserve(keep, edits, facts->attr_count);
    for (const NewAttrs *news = facts->attrs; news != facts->attrs + facts->attr_count; news++) {
        const AttrList *list = id_exists(news->call)
                                   ? call_site(function, value_at(function, news->call))->attrs
                                   : function->attrs;
        AttrSet wanted = compatible(*news->added, list, news->position);
        if (attrs_have(function->attrs->function, SANITIZE_MEMORY)) /* it is part of that ABI */
            wanted.flags &= ~ATTR_BIT(NOUNDEF);
        wanted = dialect_attrs(&wanted, news->position, function->module->release);
        AttrSet added = attrs_beyond(&wanted, attrs_at(list, news->position));
        if (!attrs_stated(&added))
            continue;
        bool is_same = memcmp(&added, news->added, sizeof added) == 0;
        vec_push(keep, edits,
                 (Edit){.kind = EDIT_ATTRS,
                        .at = news->call,
                        .position = news->position,
                        .attrs = is_same ? news->added : NEW_COPY(keep, AttrSet, &added, 1)});
    }
}
