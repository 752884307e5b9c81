/* Ranges as sets. What the operations do to them is in range_transfer.c. */
#include "value/range.h"

void range_tighten(Range *loose)
{
    unsigned width = loose->width;
    Int mask = int_mask(width), sign = int_sign_bit(width);
    if (loose->smin > loose->smax || loose->umin > loose->umax) {
        *loose = range_empty(width);
        return;
    }
    /* The half with the sign bit clear is [umin, smax], and the other is [smin, umax]. */
    bool has_low = loose->smax >= 0 && loose->umin <= (Int)loose->smax;
    bool has_high = loose->smin < 0 && ((Int)loose->smin & mask) <= loose->umax;
    if (has_low && has_high)
        return;
    Int first = 1, last = 0;
    if (has_low) {
        first = loose->smin > 0 ? MAX_OF(loose->umin, (Int)loose->smin) : loose->umin;
        last = MIN_OF(loose->umax, (Int)loose->smax);
    } else if (has_high) {
        first = MAX_OF(loose->umin, (Int)loose->smin & mask);
        last = loose->smax < 0 ? MIN_OF(loose->umax, (Int)loose->smax & mask) : loose->umax;
    }
    Int extension = first & sign ? ~mask : 0;
    *loose = first > last ? range_empty(width)
                          : (Range){first, last, (SignedInt)(first | extension),
                                    (SignedInt)(last | extension), width};
}

Range range_signed(SignedInt min, SignedInt max, unsigned width)
{
    if (min > max)
        return range_empty(width);
    Int mask = int_mask(width);
    if (min < 0 && max >= 0)
        return (Range){0, mask, min, max, width};
    return (Range){(Int)min & mask, (Int)max & mask, min, max, width};
}

Range range_wrapping(Int first, Int last, unsigned width)
{
    if (first <= last)
        return range_unsigned(first, last, width);
    return range_union(range_unsigned(first, int_mask(width), width),
                       range_unsigned(0, last, width));
}

AttrRange range_cover(Range range)
{
    assert(!range_is_empty(range));
    unsigned width = range.width;
    if ((Int)range.smax - (Int)range.smin < range.umax - range.umin)
        return (AttrRange){int_truncate((Int)range.smin, width),
                           int_truncate((Int)range.smax, width), width};
    return (AttrRange){range.umin, range.umax, width};
}

bool range_is_within(Range range, AttrRange interval)
{
    Int mask = int_mask(range.width), length = (interval.last - interval.first) & mask;
    for (unsigned negative = 0; negative < 2 && length != mask; negative++) {
        Range half = range_half(range, negative);
        Int from = (half.umin - interval.first) & mask, to = (half.umax - interval.first) & mask;
        if (!range_is_empty(half) && (from > to || to > length))
            return false;
    }
    return true;
}

Range range_widen(Range previous, Range next)
{
    unsigned width = next.width;
    Range widened = range_empty(width);
    for (unsigned negative = 0; negative < 2; negative++) {
        Range old = range_half(previous, negative);
        Range both = range_union(old, range_half(next, negative));
        if (!range_is_empty(old)) {
            Range all = range_half(range_full(width), negative);
            both = range_unsigned(both.umin < old.umin ? all.umin : old.umin,
                                  both.umax > old.umax ? all.umax : old.umax, width);
        }
        widened = range_union(widened, both);
    }
    return widened;
}

bool range_proves(Predicate predicate, Range a, Range b)
{
    if (range_is_empty(a) || range_is_empty(b))
        return true;
    bool is_signed = predicate & AS_SIGNED;
    if (!(predicate & IF_LESS) && (is_signed ? a.smin < b.smax : a.umin < b.umax))
        return false;
    if (!(predicate & IF_GREATER) && (is_signed ? a.smax > b.smin : a.umax > b.umin))
        return false;
    return (predicate & IF_EQUAL) || range_is_empty(range_intersect(a, b));
}

/* Only a member at the end of a half can be taken out. */
static Range without(Range range, Int bits)
{
    if (!range_has(range, bits))
        return range;
    if (range_is_constant(range))
        return range_empty(range.width);
    SignedInt number = int_signed(bits, range.width);
    range.umin += range.umin == bits;
    range.umax -= range.umax == bits;
    range.smin += range.smin == number;
    range.smax -= range.smax == number;
    range_tighten(&range);
    return range;
}

Range range_restrict(Predicate predicate, Range a, Range b)
{
    if (range_is_empty(a) || range_is_empty(b))
        return range_empty(a.width);
    if (predicate == ICMP_EQ)
        return range_intersect(a, b);
    if (predicate == ICMP_NE)
        return range_is_constant(b) ? without(a, b.umin) : a;

    bool is_less = predicate & IF_LESS, is_strict = !(predicate & IF_EQUAL);
    if (predicate & AS_SIGNED) {
        if (is_strict && (is_less ? a.smin >= b.smax : a.smax <= b.smin))
            return range_empty(a.width);
        if (is_less)
            a.smax = MIN_OF(a.smax, b.smax - is_strict);
        else
            a.smin = MAX_OF(a.smin, b.smin + is_strict);
    } else {
        if (is_strict && (is_less ? a.umin >= b.umax : a.umax <= b.umin))
            return range_empty(a.width);
        if (is_less)
            a.umax = MIN_OF(a.umax, b.umax - is_strict);
        else
            a.umin = MAX_OF(a.umin, b.umin + is_strict);
    }
    range_tighten(&a);
    return a;
}
