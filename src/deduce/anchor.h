/* Each pointer as another plus a distance, so that what is learnt of one address serves its
 * neighbours. The table is filled by whoever walks the function, definitions before uses. */
#ifndef IRF_DEDUCE_ANCHOR_H
#define IRF_DEDUCE_ANCHOR_H

#include "deduce/pointer.h"

typedef struct {
    ValueId base; /* what is left without the constant steps forward */
    ValueId root; /* what is left without any GEP */
    Distance from_base, from_root;
} Anchor;

typedef struct {
    const Function *function;
    Anchor *of; /* by value; set only for those that `anchor_derives` */
} Anchors;

/* With those of the constant expressions defined. */
Anchors anchors_new(const Function *function, Arena *arena);

static inline bool anchor_derives(const Value *value)
{
    return value->op == OP_GEP || value->op == OP_BITCAST;
}

/* For a value that `anchor_derives`. */
void anchor_define(Anchors *anchors, ValueId id);

static inline Anchor anchor_of(const Anchors *anchors, ValueId id)
{
    if (anchor_derives(value_at(anchors->function, id)))
        return anchors->of[id.index];
    return (Anchor){id, id, NO_DISTANCE, NO_DISTANCE};
}

#endif
