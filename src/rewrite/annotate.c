#include "rewrite/annotate.h"

#include "ir/dialect.h"

void annotations_add(const FunctionFacts *facts, const Clashes *clashes, FunctionEdits *edits,
                     Arena *keep)
{
    const Function *function = facts->body.original;
    vec_reserve(keep, edits, facts->attr_count);
    for (const NewAttrs *news = facts->attrs; news != facts->attrs + facts->attr_count; news++) {
        const AttrList *list = id_exists(news->call)
                                   ? call_site(function, value_at(function, news->call))->attrs
                                   : function->attrs;
        AttrSet wanted = clashes_avoid(clashes, function, news);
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
