#include "deduce/draft.h"

Draft *draft_new(const Function *function, const AttrList *known, Arena *arena)
{
    uint32_t count = function->argument_count;
    Draft *draft = arena_take(arena, 1, sizeof(Draft) + ((size_t)count + 2) * sizeof(AttrSet));
    const AttrSet **parameters = NEW_RAW(arena, const AttrSet *, count);
    draft->list = (AttrList){&draft->sets[0], &draft->sets[1], parameters, count};
    for (Position position = AT_FUNCTION; position < (Position)count; position++)
        *draft_at(draft, position) = *attrs_at(known, position);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = draft_at(draft, (Position)i);
    return draft;
}

Figures attr_figures(const AttrSet *set, Attr attr)
{
    switch (attr) {
    case ATTR_ALIGN:
        return (Figures){(Int)1 << set->align_log2, 0};
    case ATTR_DEREFERENCEABLE:
        return (Figures){set->dereferenceable, 0};
    case ATTR_DEREFERENCEABLE_OR_NULL:
        return (Figures){set->dereferenceable_or_null, 0};
    case ATTR_RANGE:
        return (Figures){set->range->first, set->range->last};
    case ATTR_CAPTURES:
        return (Figures){set->captures_denied, 0};
    case ATTR_MEMORY:
        return (Figures){set->memory_denied, 0};
    default:
        return NO_FIGURES;
    }
}

void trace_attr(Trace *trace, TraceMark mark, Topic topic, const AttrSet *set)
{
    if (!trace)
        return;
    if (attrs_stated(set) >> topic.detail & 1)
        trace_conclude(trace, mark, topic, attr_figures(set, (Attr)topic.detail));
    else
        trace_give_up(trace, mark, topic);
}
