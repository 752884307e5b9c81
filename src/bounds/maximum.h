/* How large a linear sum of values can be at a point. A search of a bounded number of steps.
 *
 * It takes out the term that is defined last, as in Fourier-Motzkin elimination: by the term's
 * definition, by a condition on it, or by its range. At a phi or a select it looks at each case.
 *
 * An undef value may differ from use to use, but no branch may depend on that. So a run takes the
 * same path as one in which each value is frozen where it is defined, and we speak of that run. */
#ifndef IRF_BOUNDS_MAXIMUM_H
#define IRF_BOUNDS_MAXIMUM_H

#include "bounds/cell.h"
#include "bounds/linear.h"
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

typedef struct {
    Values *values;
    LoopId loop;         /* its header's phis are left as they are */
    const Linear *given; /* if not null, a sum that is known not to be negative */
    int steps_left;
    unsigned depth;
    uint32_t points;
    Cell cell;
    bool saw_quotient, saw_wrap, saw_choice; /* so more might follow if a floor were given */
    uint64_t kept_keys[RANGES_KEPT];
    Range kept[RANGES_KEPT];
} Maximiser;

/* Which answers are worth the search. It stops at one of `enough` or less, and does not go through
 * the cases of a phi or select once one of them gives `useless` or more. */
typedef struct {
    SignedInt enough, useless;
} Aim;

#define AIM_AT_MOST(limit) ((Aim){limit, (limit) + 1})
#define AIM_BELOW(limit) ((Aim){-NO_LIMIT, limit})

void maximiser_start(Maximiser *maximiser, Values *values, LoopId loop);

Point point_before(Maximiser *maximiser, ValueId instruction);
Point point_on_edge(Maximiser *maximiser, BlockId from, BlockId to);

/* Of any value that the loop has computed by then. */
Range maximiser_range(Maximiser *maximiser, const Point *point, ValueId value);

/* A number that the sum does not exceed: NO_LIMIT if none is found, and -NO_LIMIT if no run comes
 * to the point. If one is found, no term of the
 * sum is poison. Each term's definition must dominate the point. */
SignedInt maximum_of(Maximiser *maximiser, const Linear *sum, const Point *point, Aim aim);

/* The sum with each phi of `block` replaced by its operand for the edge from `from`. */
Linear linear_on_edge(const Values *values, const Linear *sum, BlockId from, BlockId block);

/* The value under a few casts and operations with constants. */
ValueId core_of(const Function *function, ValueId id);

/* NO_VALUE if the phi has too many operands to search. */
ValueId phi_operand_from(const Function *function, const Value *phi, BlockId from);

#endif
