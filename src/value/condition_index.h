/* The conditions of a function, by the points at which they hold and by the values that they say
 * something about. For this layer only. */
#ifndef IRF_VALUE_CONDITION_INDEX_H
#define IRF_VALUE_CONDITION_INDEX_H

#include "value/condition.h"

/* Instructions are numbered along the preorder of the dominator tree, so all that a point dominates
 * is an interval of places. Intervals nest, and so form a forest. */
typedef struct {
    uint32_t start, end;
    uint32_t parent;      /* the nearest that encloses it, or NO_INDEX */
    uint32_t jump, depth; /* a farther ancestor, so that a climb takes logarithmic time */
} Scope;

/* A condition bears on each of its sides, and on what a side is computed from in at most
 * MOST_LAYERS steps of `layer_below`. */
typedef struct {
    uint32_t condition;
    uint32_t nearest_side; /* the first of it and its ancestors with no layers, or NO_INDEX */
    bool is_right;
    uint8_t layers;
} Mention;

enum { MOST_LAYERS = 2 };

typedef struct Conditions {
    const uint32_t *block_shifts;               /* by block: from the index of an instruction to its place */
    uint32_t count, mention_count, value_count; /* no value from `value_count` on is mentioned */
    const Condition *items;                     /* by the start of their scopes */
    const Scope *scopes;
    const uint32_t *first_mention; /* by value, and one more */
    const Mention *mentions;       /* for each value, by the start of their scopes */
    const Scope *mention_scopes;
} Conditions;

const Conditions *conditions_build(Values *values);

static inline const Conditions *conditions_index(Values *values)
{
    return values->conditions ? values->conditions : conditions_build(values);
}

/* NO_INDEX, where no condition holds, for anything but a reachable instruction. */
static inline uint32_t conditions_place(Values *values, ValueId at)
{
    BlockId block = id_exists(at) ? value_at(values->function, at)->block : NO_BLOCK;
    if (!id_exists(block) || !cfg_is_reachable(&values->flow->cfg, block))
        return NO_INDEX;
    return conditions_index(values)->block_shifts[block.index] + at.index;
}

/* The last of the scopes from `first` to before `end` that holds the place, or NO_INDEX. */
uint32_t scopes_find(const Scope *scopes, uint32_t first, uint32_t end, uint32_t place);

/* The nearest mention of the value whose scope holds the place, or NO_INDEX. */
static inline uint32_t conditions_find_mention(const Conditions *conditions, ValueId value,
                                               uint32_t place)
{
    if (value.index >= conditions->value_count)
        return NO_INDEX;
    const uint32_t *first = &conditions->first_mention[value.index];
    return first[0] == first[1] ? NO_INDEX
                                : scopes_find(conditions->mention_scopes, first[0], first[1], place);
}

/* The mention's condition, turned so that the side that it is about is `left`. */
Condition conditions_of_mention(const Conditions *conditions, uint32_t mention);

/* The one variable operand of a cast, or of an operation with a constant that can be undone in
 * part. NO_VALUE for any other value. */
ValueId layer_below(const Values *values, ValueId value);

#endif
