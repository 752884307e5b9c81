/* Sets of integers, as unsigned and signed bounds together, and what each operation does to them.
 *
 * The two pairs of bounds describe up to two intervals: one of numbers whose sign bit is clear and
 * one of numbers whose sign bit is set. Each bound of a range is a member of it.
 *
 * A range describes a value unless the value is poison. So a result leaves out the operand pairs
 * that give poison or undefined behaviour, and is empty if all do. All is pure and takes O(1). */
#ifndef IRF_VALUE_RANGE_H
#define IRF_VALUE_RANGE_H

#include "ir/attr.h"
#include "ir/intrinsic.h"
#include "support/int.h"

typedef struct {
    Int umin, umax; /* empty if umin > umax */
    SignedInt smin, smax;
    unsigned width;
} Range;

static inline Range range_full(unsigned width)
{
    SignedInt largest = (SignedInt)int_mask(width - 1);
    return (Range){0, int_mask(width), -largest - 1, largest, width};
}

static inline Range range_empty(unsigned width)
{
    return (Range){1, 0, 1, 0, width};
}

static inline Range range_constant(Int bits, unsigned width)
{
    SignedInt number = int_signed(bits, width);
    return (Range){bits, bits, number, number, width};
}

/* Bounds are inclusive and must fit the width. Empty if `min > max`. */
static inline Range range_unsigned(Int min, Int max, unsigned width)
{
    if (min > max)
        return range_empty(width);
    Int sign = int_sign_bit(width);
    if ((min ^ max) & sign)
        return (Range){min, max, (SignedInt)-sign, (SignedInt)(sign - 1), width};
    Int extension = min & sign ? -sign : 0;
    return (Range){min, max, (SignedInt)(min | extension), (SignedInt)(max | extension), width};
}

Range range_signed(SignedInt min, SignedInt max, unsigned width);
/* `first`, `first + 1` ... `last`, wrapping if `last < first`. */
Range range_wrapping(Int first, Int last, unsigned width);

/* The shortest wrapping interval that covers a range, which must not be empty. It is all numbers
 * if `last + 1` is `first`, and then no attribute can state it. */
AttrRange range_cover(Range range);

bool range_is_within(Range range, AttrRange interval);

static inline bool range_is_empty(Range range)
{
    return range.umin > range.umax;
}

static inline bool range_is_full(Range range)
{
    return range.umin == 0 && range.umax == int_mask(range.width) &&
           (Int)range.smax - (Int)range.smin == range.umax;
}

static inline bool range_is_constant(Range range)
{
    return range.umin == range.umax;
}

static inline bool range_has(Range range, Int bits)
{
    SignedInt number = int_signed(bits, range.width);
    return range.umin <= bits && bits <= range.umax && range.smin <= number && number <= range.smax;
}

static inline bool range_equal(Range a, Range b)
{
    return a.umin == b.umin && a.umax == b.umax && a.smin == b.smin && a.smax == b.smax;
}

static inline Range range_union(Range a, Range b)
{
    assert(a.width == b.width);
    if (range_is_empty(a) || range_is_empty(b))
        return range_is_empty(a) ? b : a;
    return (Range){MIN_OF(a.umin, b.umin), MAX_OF(a.umax, b.umax), MIN_OF(a.smin, b.smin),
                   MAX_OF(a.smax, b.smax), a.width};
}

/* Moves four bounds inward until each is a member of the set that they describe together. */
void range_tighten(Range *loose);

static inline Range range_intersect(Range a, Range b)
{
    assert(a.width == b.width);
    if (b.umin <= a.umin && a.umax <= b.umax && b.smin <= a.smin && a.smax <= b.smax)
        return a;
    Range both = {MAX_OF(a.umin, b.umin), MIN_OF(a.umax, b.umax), MAX_OF(a.smin, b.smin),
                  MIN_OF(a.smax, b.smax), a.width};
    range_tighten(&both);
    return both;
}

/* The members whose sign bit is set, or those whose sign bit is clear. */
static inline Range range_half(Range range, bool negative)
{
    unsigned width = range.width;
    if (range_is_empty(range) || (negative ? range.smin >= 0 : range.smax < 0))
        return range_empty(width);
    if (negative)
        return (Range){int_truncate((Int)range.smin, width), range.umax, range.smin,
                       int_signed(range.umax, width), width};
    return (Range){range.umin, (Int)range.smax, (SignedInt)range.umin, range.smax, width};
}

/* Covers both, with each bound that `next` moves pushed to the end of its half. A sequence of
 * widenings comes to rest within six steps. */
Range range_widen(Range previous, Range next);

/* Any operation of FORM_INT_BINARY, with its ValueFlags. */
Range range_binary(Opcode op, unsigned flags, Range a, Range b);
/* OP_TRUNC, OP_ZEXT or OP_SEXT, with its ValueFlags. */
Range range_cast(Opcode op, unsigned flags, Range a, unsigned width);
/* Minimum, maximum, `abs`, three-way comparison, bit counts and saturating arithmetic; the full
 * range for any other. `b` is the second argument; `ctpop` ignores it. `width` is the result's. */
Range range_intrinsic(Intrinsic intrinsic, Range a, Range b, unsigned width);

/* Those of FLAG_NUW and FLAG_NSW that no pair of members breaks, for OP_ADD, OP_SUB, OP_MUL and
 * OP_SHL. */
unsigned range_no_wrap(Opcode op, Range a, Range b);
/* The same for a truncation to `width`. */
static inline unsigned range_fits(Range range, unsigned width)
{
    Range all = range_full(width);
    return (range.umax <= all.umax ? FLAG_NUW : 0U) |
           (range.smin >= all.smin && range.smax <= all.smax ? FLAG_NSW : 0U);
}

/* Is `x predicate y` true for every x of `a` and y of `b`? */
bool range_proves(Predicate predicate, Range a, Range b);
/* The members x of `a` for which some y of `b` makes `x predicate y` true. */
Range range_restrict(Predicate predicate, Range a, Range b);

#endif
