/* The comparisons that are true at a point, because a branch or switch that dominates it went one
 * way, or an `assume` or a guard has run. Trees of and, or, not and select are taken apart, and so
 * is the phi that ends a short-circuit test. A side computed within such a test need not dominate
 * the point; it stands for its latest value.
 *
 * To branch on poison or undef is undefined, so neither side of such a comparison is poison, and it
 * is true of every choice for an undef part. The index is built on first use, in linear time. To
 * start a walk costs a binary search and each step O(1); a caller bounds the steps it takes. */
#ifndef IRF_VALUE_CONDITION_H
#define IRF_VALUE_CONDITION_H

#include "value/values.h"

/* `left predicate right`, on values for which `values_width` is not 0. A truth value that is no
 * comparison is compared with zero. */
typedef struct {
    Predicate predicate;
    ValueId left, right; /* `right` is NO_VALUE for zero or null */
    ValueId site;        /* the branch, switch or call that makes it true */
    bool same_sign;      /* so it holds in the signed and in the unsigned order */
} Condition;

typedef struct {
    const struct Conditions *conditions;
    uint32_t next;
    bool by_value;
} ConditionWalk;

/*     ConditionWalk walk = conditions_about(values, value, at);
 *     for (Condition condition; conditions_next(&walk, &condition);) ...
 *
 * Both walks yield the nearest condition first. `conditions_about` yields those that have the value
 * on one side, turned so that it is `left`. */
ConditionWalk conditions_at(Values *values, ValueId at);
ConditionWalk conditions_about(Values *values, ValueId value, ValueId at);
bool conditions_next(ConditionWalk *walk, Condition *condition);

enum { MOST_CONDITIONS = 16 };

typedef struct {
    uint32_t count;
    Condition items[MOST_CONDITIONS]; /* any more are left out */
} ConditionList;

/* What the terminator of `from` adds, to the conditions that hold at it, by going to `to`. */
void conditions_of_edge(Values *values, BlockId from, BlockId to, ConditionList *list);
/* What follows if the `i1` value `test`, which `site` uses, is `truth`. */
void conditions_of_test(Values *values, ValueId test, bool truth, ValueId site,
                        ConditionList *list);

/* The same condition with its sides exchanged; `right` must exist. */
static inline Condition condition_swapped(Condition condition)
{
    return (Condition){predicate_swapped(condition.predicate), condition.right, condition.left,
                       condition.site, condition.same_sign};
}

/* Notes in the trace that a proof uses the condition. */
void condition_note(const Values *values, const Condition *condition);

#endif
