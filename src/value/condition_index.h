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

/* A mention as it is collected. The newest for a value leads to the others. */
typedef struct {
    Mention mention;
    uint32_t previous;
} Found;

/* Most values are never asked about, so the mentions of one are put in order only when it is. */
typedef struct {
    uint32_t first; /* in `mentions`; until then, the newest in `found` */
    uint32_t count : 31, is_ordered : 1;
} MentionList;

typedef struct Conditions {
    const uint32_t *block_shifts; /* by block: from the index of an instruction to its place */
    VEC(Condition) items;         /* by the start of their scopes */
    VEC(Scope) scopes;
    VEC(Found) found;
    uint32_t value_count; /* no value from this on is mentioned */
    MentionList *lists;   /* by value */
    uint32_t ordered_count;
    Mention *mentions; /* for each value, by the start of their scopes */
    Scope *mention_scopes;
} Conditions;

Conditions *conditions_build(Values *values);

static inline Conditions *conditions_index(Values *values)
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

/* The nearest condition that holds at the place, or NO_INDEX. */
uint32_t conditions_find(const Conditions *conditions, uint32_t place);

/* For `conditions_find_mention` only. */
uint32_t conditions_search(Conditions *conditions, MentionList *list, uint32_t place);

static inline bool conditions_mention(const Conditions *conditions, ValueId value)
{
    return value.index < conditions->value_count && conditions->lists[value.index].count;
}

/* The nearest mention of the value whose scope holds the place, or NO_INDEX. */
static inline uint32_t conditions_find_mention(Conditions *conditions, ValueId value,
                                               uint32_t place)
{
    if (!conditions_mention(conditions, value))
        return NO_INDEX;
    return conditions_search(conditions, &conditions->lists[value.index], place);
}

/* The mention's condition, turned so that the side that it is about is `left`. */
Condition conditions_of_mention(const Conditions *conditions, uint32_t mention);

/* The one variable operand of a cast, or of an operation with a constant that can be undone in
 * part. NO_VALUE for any other value. */
static inline ValueId layer_below(const Values *values, ValueId value)
{
    static const uint64_t with_constant = 1ULL << OP_ADD | 1ULL << OP_SUB | 1ULL << OP_AND |
                                          1ULL << OP_UDIV | 1ULL << OP_SDIV | 1ULL << OP_UREM |
                                          1ULL << OP_SREM | 1ULL << OP_LSHR | 1ULL << OP_ASHR;
    const Function *function = values->function;
    const Value *layer = value_at(function, value);
    bool is_layer =
        layer->op >= OP_TRUNC
            ? layer->op <= OP_SEXT && values_width(values, operand(function, layer, 0))
            : (with_constant >> layer->op & 1) && operand_value(function, layer, 1)->op == OP_INT;
    return is_layer ? operand(function, layer, 0) : NO_VALUE;
}

#endif
