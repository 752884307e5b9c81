/* The bits of an integer that are known, and what each operation does to them. Like a range, they
 * describe a value unless it is poison. All is pure, and at worst linear in the width. */
#ifndef IRF_VALUE_BITS_H
#define IRF_VALUE_BITS_H

#include "value/range.h"

/* Zeroed, it says nothing. A bit in both masks means that no value fits. */
typedef struct {
    Int zeros, ones;
} Bits;

#define NO_BITS ((Bits){0, 0})

static inline Bits bits_constant(Int bits, unsigned width)
{
    return (Bits){int_truncate(~bits, width), bits};
}

static inline bool bits_have(Bits known, Int bits)
{
    return !(bits & known.zeros) && !(~bits & known.ones);
}

/* What is known of a value that fits either. */
static inline Bits bits_union(Bits a, Bits b)
{
    return (Bits){a.zeros & b.zeros, a.ones & b.ones};
}

/* What is known of a value that fits both. */
static inline Bits bits_intersect(Bits a, Bits b)
{
    return (Bits){a.zeros | b.zeros, a.ones | b.ones};
}

/* How many of the lowest bits are known to be zero. */
static inline unsigned bits_trailing_zeros(Bits known, unsigned width)
{
    return int_trailing_zeros(int_truncate(~known.zeros, width), width);
}

/* The leading bits that all members share. */
static inline Bits bits_of_range(Range range)
{
    Int mask = int_mask(range.width);
    if (range_is_empty(range))
        return (Bits){mask, mask};
    Int shared = mask & ~int_mask(int_bit_length(range.umin ^ range.umax));
    return (Bits){~range.umin & shared, range.umin & shared};
}

/* Moves each bound inward to a number that fits `known`. */
Range range_with_bits(Range range, Bits known);

/* Any operation of FORM_INT_BINARY, with its ValueFlags. */
Bits bits_binary(Opcode op, unsigned flags, Bits a, Bits b, unsigned width);
/* OP_TRUNC, OP_ZEXT or OP_SEXT. */
Bits bits_cast(Opcode op, Bits a, unsigned from, unsigned to);
/* Byte and bit reversal, funnel shifts, minimum, maximum and `abs`; nothing for any other. */
Bits bits_intrinsic(Intrinsic intrinsic, const Bits *arguments, unsigned width);

#endif
