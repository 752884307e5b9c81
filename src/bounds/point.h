/* A place on one path through a function, and the ranges of values there. It knows more than an
 * instruction does: the edge that is taken, and the arms that selects have chosen. All is O(1), but
 * for the questions that it puts to value/values.h. */
#ifndef IRF_BOUNDS_POINT_H
#define IRF_BOUNDS_POINT_H

#include "value/condition.h"

enum { MOST_EXTRA_CONDITIONS = 4, RANGES_KEPT = 32 };

/* Just before the instruction `at`; with a block `to`, on the edge that leads there from `at`. */
typedef struct Point {
    ValueId at;
    BlockId to;
    uint32_t serial;
    uint32_t extra_count; /* conditions of the edge, and of selects */
    Condition extra[MOST_EXTRA_CONDITIONS];
    ValueId chosen; /* the condition of the last select that was split, or NO_VALUE */
    bool chosen_truth;
    const struct Point *later; /* where the question was asked, if that still tells of this point */
    BlockId unrolled;          /* the last header whose backedge was followed to get here */
} Point;

/* Numbers the points, and keeps recent ranges by those numbers. */
typedef struct {
    Values *values;
    uint32_t count;
    uint64_t kept_keys[RANGES_KEPT];
    Range kept[RANGES_KEPT];
} Points;

void points_start(Points *points, Values *values);

Point point_before(Points *points, ValueId instruction);
Point point_on_edge(Points *points, BlockId from, BlockId to);
/* The same place, where the `i1` condition of the select is `truth`. */
Point point_in_arm(Points *points, const Point *point, ValueId select, bool truth);

/* A value that need not be defined there gets the range that it has everywhere. */
Range point_range(Points *points, const Point *point, ValueId value);

static inline bool point_defines(const Values *values, const Point *point, ValueId value)
{
    return flow_precedes(values->function, values->flow, value, point->at);
}

/* Turns the condition so that `value` is on its left. False if it is on neither side. */
static inline bool turn_towards(Condition *condition, ValueId value)
{
    if (id_equal(condition->right, value))
        *condition = condition_swapped(*condition);
    return id_equal(condition->left, value);
}

/* The value under a few casts and operations with constants. */
ValueId core_of(const Function *function, ValueId id);

#endif
