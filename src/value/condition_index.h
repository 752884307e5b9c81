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
    const uint32_t *block_places;               /* by preorder number, and one more */
    uint32_t count, mention_count, value_count; /* constants are never mentioned */
    const Condition *items;                     /* by the start of their scopes */
    const Scope *scopes;
    const uint32_t *first_mention; /* by value, and one more; null if there is no condition */
    const Mention *mentions;       /* for each value, by the start of their scopes */
    const Scope *mention_scopes;
} Conditions;

const Conditions *conditions_build(Values *values);

static inline const Conditions *conditions_index(Values *values)
{
    return values->conditions ? values->conditions : conditions_build(values);
}

/* NO_INDEX, where no condition holds, for anything but a reachable instruction. */
uint32_t conditions_place(Values *values, ValueId at);

/* The nearest mention of the value whose scope holds the place, or NO_INDEX. */
uint32_t conditions_find_mention(const Conditions *conditions, ValueId value, uint32_t place);

/* The mention's condition, turned so that the side that it is about is `left`. */
Condition conditions_of_mention(const Conditions *conditions, uint32_t mention);

/* The one variable operand of a cast, or of an operation with a constant that can be undone in
 * part. NO_VALUE for any other value. */
ValueId layer_below(const Values *values, ValueId value);

#endif
