#include "value/bits.h"

static Bits complement(Bits known)
{
    return (Bits){known.ones, known.zeros};
}

/* How many of the lowest bits are known at all. */
static unsigned known_low_bits(Bits known, unsigned width)
{
    return int_trailing_zeros(int_truncate(~(known.zeros | known.ones), width), width);
}

/* The lowest `count` bits are those of `bits`. */
static Bits low_bits(Int bits, unsigned count)
{
    return bits_constant(int_truncate(bits, count), count);
}

/* Raises `*number` to the next that fits, if there is one. Some bit at or above the highest wrong
 * one must go from 0 to 1; the lowest that can does, and all below it are as small as they may be.
 */
static inline bool raise_to_fit(Int *number, Bits known, Int mask)
{
    Int wrong = (*number & known.zeros) | (~*number & known.ones);
    if (!wrong)
        return true;
    Int can_rise = ~*number & ~known.zeros & mask & ~int_mask(int_bit_length(wrong) - 1);
    Int rises = can_rise & -can_rise;
    *number = (*number & -rises) | rises | known.ones;
    return rises != 0;
}

/* The two ends of a half, each moved inward. False if they cross. */
static bool fit_half(Int *min, Int *max, Bits known, Int mask)
{
    Int from_top = mask - *max;
    bool fits = raise_to_fit(min, known, mask) && raise_to_fit(&from_top, complement(known), mask);
    *max = mask - from_top;
    return fits && *min <= *max;
}

Range range_with_bits(Range range, Bits known)
{
    unsigned width = range.width;
    Int mask = int_mask(width);
    if ((known.zeros & known.ones) || range_is_empty(range))
        return range_empty(width);
    if (range.smin >= 0 || range.smax < 0)
        return fit_half(&range.umin, &range.umax, known, mask)
                   ? range_unsigned(range.umin, range.umax, width)
                   : range_empty(width);
    Int low_max = (Int)range.smax, high_min = (Int)range.smin & mask;
    bool has_low = fit_half(&range.umin, &low_max, known, mask);
    if (!fit_half(&high_min, &range.umax, known, mask))
        return has_low ? range_unsigned(range.umin, low_max, width) : range_empty(width);
    if (!has_low)
        return range_unsigned(high_min, range.umax, width);
    return (Range){range.umin, range.umax, int_signed(high_min, width), (SignedInt)low_max, width};
}

/* Carries only grow with the operands, so one is known where the least and the greatest sum agree.
 * A bit of the sum is known if its carry and both operand bits are. */
static Bits add(Bits a, Bits b, bool carry, Int mask)
{
    Int open_a = ~(a.zeros | a.ones), open_b = ~(b.zeros | b.ones);
    Int least = a.ones + b.ones + carry, greatest = least + open_a + open_b;
    Int known = ~((least ^ greatest) | open_a | open_b) & mask;
    return (Bits){~least & known, least & known};
}

/* With each factor as 2^t times a rest, the product of the rests is known as far as both are. */
static Bits multiply(Bits a, Bits b, unsigned width)
{
    unsigned count = MIN_OF(known_low_bits(a, width) + bits_trailing_zeros(b, width),
                            known_low_bits(b, width) + bits_trailing_zeros(a, width));
    return low_bits(a.ones * b.ones, MIN_OF(count, width));
}

/* The remainder differs from the dividend by a multiple of the divisor. */
static Bits remainder_of(Bits a, Bits b, unsigned width)
{
    Int low = int_mask(bits_trailing_zeros(b, width));
    return (Bits){a.zeros & low, a.ones & low};
}

/* The dividend is the quotient times the divisor, so their trailing zeros add up. */
static Bits exact_quotient(Bits a, Bits b, unsigned width)
{
    unsigned of_dividend = bits_trailing_zeros(a, width);
    unsigned of_divisor = int_trailing_zeros(b.ones, width); /* at most */
    return low_bits(0, of_dividend > of_divisor ? of_dividend - of_divisor : 0);
}

static Bits shift_by(Opcode op, Bits a, unsigned amount, unsigned width)
{
    Int mask = int_mask(width);
    if (op == OP_SHL)
        return (Bits){(a.zeros << amount | int_mask(amount)) & mask, a.ones << amount & mask};
    if (op == OP_LSHR)
        return (Bits){a.zeros >> amount | (mask & ~(mask >> amount)), a.ones >> amount};
    return (Bits){(Int)(int_signed(a.zeros, width) >> amount) & mask,
                  (Int)(int_signed(a.ones, width) >> amount) & mask};
}

/* Amounts of the width or more give poison, and are left out. */
static Bits shift(Opcode op, Bits a, Bits amount, unsigned width)
{
    Int mask = int_mask(width), last = MIN_OF(~amount.zeros & mask, width - 1);
    if (amount.ones == last)
        return shift_by(op, a, (unsigned)last, width);
    Bits result = {mask, mask};
    for (Int by = amount.ones; by <= last && (result.zeros | result.ones); by++)
        if (bits_have(amount, by))
            result = bits_union(result, shift_by(op, a, (unsigned)by, width));
    return result;
}

Bits bits_binary(Opcode op, unsigned flags, Bits a, Bits b, unsigned width)
{
    switch (op) {
    case OP_ADD:
        return add(a, b, false, int_mask(width));
    case OP_SUB:
        return add(a, complement(b), true, int_mask(width));
    case OP_MUL:
        return multiply(a, b, width);
    case OP_UDIV:
    case OP_SDIV:
        return flags & FLAG_EXACT ? exact_quotient(a, b, width) : NO_BITS;
    case OP_UREM:
    case OP_SREM:
        return remainder_of(a, b, width);
    case OP_AND:
        return (Bits){a.zeros | b.zeros, a.ones & b.ones};
    case OP_OR:
        return (Bits){a.zeros & b.zeros, a.ones | b.ones};
    case OP_XOR:
        return (Bits){(a.zeros & b.zeros) | (a.ones & b.ones),
                      (a.zeros & b.ones) | (a.ones & b.zeros)};
    default:
        assert(op == OP_SHL || op == OP_LSHR || op == OP_ASHR);
        return shift(op, a, b, width);
    }
}

Bits bits_cast(Opcode op, Bits a, unsigned from, unsigned to)
{
    Int mask = int_mask(to);
    if (op == OP_SEXT)
        return (Bits){(Int)int_signed(a.zeros, from) & mask, (Int)int_signed(a.ones, from) & mask};
    return (Bits){(a.zeros | ~int_mask(from)) & mask, a.ones & mask};
}

/* Reverses the order of the groups of `size` bits. */
static Int reverse(Int bits, unsigned size, unsigned width)
{
    Int reversed = 0;
    for (unsigned done = 0; done + size <= width; done += size, bits >>= size)
        reversed = reversed << size | int_truncate(bits, size);
    return reversed;
}

static Bits funnel(const Bits *arguments, bool leftward, unsigned width)
{
    Bits high = arguments[0], low = arguments[1], amount = arguments[2];
    if (known_low_bits(amount, width) < width)
        return NO_BITS;
    unsigned by = (unsigned)(amount.ones % width);
    if (by == 0)
        return leftward ? high : low;
    unsigned left = leftward ? by : width - by;
    return bits_binary(OP_OR, 0, shift_by(OP_SHL, high, left, width),
                       shift_by(OP_LSHR, low, width - left, width), width);
}

Bits bits_intrinsic(Intrinsic intrinsic, const Bits *arguments, unsigned width)
{
    switch (intrinsic) {
    case INTRINSIC_BSWAP:
    case INTRINSIC_BITREVERSE: {
        unsigned size = intrinsic == INTRINSIC_BSWAP ? 8 : 1;
        return (Bits){reverse(arguments[0].zeros, size, width),
                      reverse(arguments[0].ones, size, width)};
    }
    case INTRINSIC_FSHL:
    case INTRINSIC_FSHR:
        return funnel(arguments, intrinsic == INTRINSIC_FSHL, width);
    case INTRINSIC_SMAX:
    case INTRINSIC_SMIN:
    case INTRINSIC_UMAX:
    case INTRINSIC_UMIN:
        return bits_union(arguments[0], arguments[1]);
    case INTRINSIC_ABS:
        return bits_union(arguments[0],
                          bits_binary(OP_SUB, 0, bits_constant(0, width), arguments[0], width));
    default:
        return NO_BITS;
    }
}
