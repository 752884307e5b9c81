/* The ways in which a counter may be known not to wrap. Each says that the counter, as a number of
 * mathematics, is its start plus its step times the round. */
#ifndef IRF_SCEV_STEPS_H
#define IRF_SCEV_STEPS_H

#include "scev/evolution.h"

typedef enum {
    STEPS_SIGNED = 1 << 0, /* counter and step are signed, as with `add nsw` */
    STEPS_UP = 1 << 1,     /* both are unsigned, as with `add nuw` */
    STEPS_DOWN = 1 << 2,   /* the unsigned counter falls by the negated step, as with `sub nuw` */
    STEPS_OFFSET = 1 << 3, /* the counter is unsigned and the step signed, as with `nusw` */
    STEPS_UNSIGNED = STEPS_UP | STEPS_DOWN | STEPS_OFFSET,
    STEPS_ALL = STEPS_SIGNED | STEPS_UNSIGNED,
} Steps;

/* Its FLAG_NUW and FLAG_NSW. An `or disjoint` is an addition with both. */
static inline unsigned no_wrap_flags(const Value *value)
{
    return value->flags & FLAG_DISJOINT ? FLAG_NUW | FLAG_NSW
                                        : value->flags & (FLAG_NUW | FLAG_NSW);
}

/* Adds those that follow from the signs of the start and the step. */
unsigned steps_settle(unsigned steps, Range start, Range step);

/* What holds in the rounds up to `last_round`, by the ranges alone. */
unsigned steps_within(Range start, Range step, Int last_round);

/* The extension of a recurrence that keeps to these Steps, or NO_EXPR if they do not say enough.
 * `start` is that of its start. */
ExprId steps_extend(Exprs *exprs, ExprId recurrence, unsigned steps, ExprKind extension,
                    ExprId start);

/* What the flags of the instructions that compute `value` say of it, in the rounds of the loop in
 * which it is not poison. Its expression is an affine recurrence of that loop. */
unsigned steps_by_flags(Evolution *evolution, ValueId value, LoopId loop);

/* The same for the phi of a header, from the value that it takes on a backedge. Only for a local
 * translation. */
unsigned steps_of_increment(struct Translation *translation, ValueId phi, ValueId next);

#endif
