/* All that is known of one value: its range, its bits and its odd factors, each used to sharpen the
 * others. Pure, like its parts. For this layer only. */
#ifndef IRF_VALUE_KNOWN_H
#define IRF_VALUE_KNOWN_H

#include "value/bits.h"

typedef struct {
    Range range;
    Bits bits;
    /* An odd number that divides the value, read as unsigned and as signed; 0 if the value is 0. */
    uint32_t unsigned_factor, signed_factor;
} Known;

Known known_of_range(Range range);
Known known_constant(Int bits, unsigned width);

static inline Known known_nothing(unsigned width)
{
    return (Known){range_full(width), NO_BITS, 1, 1};
}

static inline Known known_empty(unsigned width)
{
    return (Known){range_empty(width), {int_mask(width), int_mask(width)}, 0, 0};
}

static inline bool known_is_empty(const Known *known)
{
    return range_is_empty(known->range);
}

static inline bool known_says_nothing(const Known *known)
{
    return !(known->bits.zeros | known->bits.ones) && known->unsigned_factor == 1 &&
           known->signed_factor == 1 && range_is_full(known->range);
}

static inline bool known_equal(const Known *a, const Known *b)
{
    return range_equal(a->range, b->range) && a->bits.zeros == b->bits.zeros &&
           a->bits.ones == b->bits.ones && a->unsigned_factor == b->unsigned_factor &&
           a->signed_factor == b->signed_factor;
}

/* As `values_multiple`. */
Int known_multiple(const Known *known);

/* These change their first argument. `known_settle` lets the parts sharpen each other, after one of
 * them was set by hand. */
void known_settle(Known *known);
void known_unite(Known *known, const Known *other);
void known_intersect(Known *known, const Known *other);
/* To the values x for which some y of `other` makes `x predicate y` true. */
void known_restrict(Known *known, Predicate predicate, const Known *other);
/* To the values x for which `x op constant`, or the cast of x, fits `result`. */
void known_restrict_operand(Known *known, Opcode op, unsigned flags, Int constant,
                            const Known *result);

Known known_binary(Opcode op, unsigned flags, const Known *a, const Known *b);
/* The width may also stay as it is. */
Known known_cast(Opcode op, unsigned flags, const Known *a, unsigned width);

#endif
