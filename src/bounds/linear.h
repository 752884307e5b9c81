/* Linear sums of values, in unbounded arithmetic: nothing here wraps. Each operation is O(1). */
#ifndef IRF_BOUNDS_LINEAR_H
#define IRF_BOUNDS_LINEAR_H

#include "scev/phi.h"
#include "value/values.h"

/* Which number a value's bits stand for. A pointer stands for its address. */
typedef enum {
    READ_UNSIGNED = 1,
    READ_SIGNED = 2,
    READ_EITHER = READ_UNSIGNED | READ_SIGNED, /* its sign bit is known to be clear */
} Reading;

typedef struct {
    ValueId value; /* never an integer constant */
    uint8_t reading;
    bool may_be_poison; /* then nothing may be assumed of it, but it may still cancel out */
    int64_t factor;
} Summand;

enum { MOST_SUMMANDS = 6, WIDEST_TERM = 64 };

/* A zeroed sum is 0. */
typedef struct {
    SignedInt constant;
    uint32_t count;
    bool failed; /* it outgrew these limits, or holds a value that is no number of ours */
    Summand terms[MOST_SUMMANDS];
} Linear;

/* Beyond every sum that has not failed. */
#define NO_LIMIT ((SignedInt)1 << 120)

void linear_add_constant(Linear *sum, SignedInt constant);
/* For a value that is not poison. NO_VALUE stands for zero. */
void linear_add_value(Linear *sum, const Values *values, ValueId value, Reading reading,
                      int64_t factor);
void linear_add_term(Linear *sum, Summand term);
void linear_add(Linear *sum, const Linear *other, int64_t factor);
/* The sum with one value in the place of another. If that is needed, NO_VALUE makes it fail. */
Linear linear_replaced(const Linear *sum, const Values *values, ValueId old, ValueId replacement);
/* The sum with each phi of `block` replaced by its operand for the edge from `from`. */
Linear linear_on_edge(const Values *values, const Linear *sum, BlockId from, BlockId block);
/* Removes a term, and returns it. */
Summand linear_take(Linear *sum, uint32_t index);

/* The index of the term that is defined last. The definitions must all dominate one point. */
uint32_t linear_latest(const Linear *sum, const Values *values);

/* Where a definition stands in that order. Constants come first, and then arguments. */
static inline uint64_t definition_order(const Values *values, ValueId value)
{
    BlockId block = value_at(values->function, value)->block;
    if (!id_exists(block))
        return (uint64_t)value_is_argument(values->function, value) << 32 | value.index;
    return ((uint64_t)dom_node(&values->flow->dom, block)->first + 2) << 32 | value.index;
}

static inline Reading reading_of(Predicate predicate)
{
    return predicate & AS_SIGNED ? READ_SIGNED : READ_UNSIGNED;
}

/* Rounds down. The divisor is positive. */
static inline SignedInt floor_divide(SignedInt dividend, SignedInt divisor)
{
    if (divisor == 1)
        return dividend;
    return dividend < 0 ? -((divisor - 1 - dividend) / divisor) : dividend / divisor;
}

#endif
