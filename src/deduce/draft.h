/* The attributes of one function while they are being deduced. */
#ifndef IRF_DEDUCE_DRAFT_H
#define IRF_DEDUCE_DRAFT_H

#include "ir/module.h"
#include "reason/trace.h"

typedef struct {
    AttrList list;  /* a view of `sets` */
    AttrSet sets[]; /* the function, its result, and then each parameter */
} Draft;

Draft *draft_new(const Function *function, const AttrList *known, Arena *arena);

/* The draft whose `list` this is, to change it in place while no other thread reads it. */
static inline Draft *draft_of(const AttrList *list)
{
    return (Draft *)list;
}

static inline AttrSet *draft_at(Draft *draft, Position position)
{
    assert(position < (Position)draft->list.parameter_count);
    return &draft->sets[position - AT_FUNCTION];
}

/* On a parameter with one of these, attributes of the pointer's value are part of the calling
 * convention, or speak of another pointer than the caller's. */
#define ATTRS_OF_FIXED_POINTERS (ATTRS_OF_COPIES | ATTR_BIT(BYREF) | ATTR_BIT(SWIFTERROR))

/* May `noundef` stand on a value of this type? */
static inline bool type_can_be_undefined(const Function *function, TypeId type)
{
    TypeKind kind = function_type_at(function, type)->kind;
    return kind != TYPE_VOID && kind != TYPE_SPECIAL && kind != TYPE_TARGET;
}

static inline TypeId result_type(const Function *function)
{
    return function_type_at(function, function->signature)->element;
}

static inline Topic topic_of_own_attr(const Function *function, Position position, Attr attr)
{
    return topic_of_attr(function->id, NO_VALUE, position, attr);
}

/* The figures of a step that concludes this attribute of the set. */
Figures attr_figures(const AttrSet *set, Attr attr);

/* Makes a step of the notes since `mark`: a proof if `set` states the attribute. */
void trace_attr(Trace *trace, TraceMark mark, Topic topic, const AttrSet *set);

#endif
