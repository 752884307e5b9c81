/* Integers of a fixed width from 1 to 128 bits. The bits above the width are always zero. */
#ifndef IRF_SUPPORT_INT_H
#define IRF_SUPPORT_INT_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Int;
__extension__ typedef __int128 SignedInt;

enum { INT_MAX_WIDTH = 128 };

/* A shift of 128 bits by a variable amount takes several times as long as a look-up. */
extern const Int int_masks[INT_MAX_WIDTH + 1];

/* All ones: the largest unsigned value. Zero for a width of 0. */
static inline Int int_mask(unsigned width)
{
    assert(width <= INT_MAX_WIDTH);
    return int_masks[width];
}

/* The bits of the smallest signed value. */
static inline Int int_sign_bit(unsigned width)
{
    assert(width >= 1 && width <= INT_MAX_WIDTH);
    return int_masks[width - 1] + 1;
}

static inline Int int_truncate(Int bits, unsigned width)
{
    return bits & int_mask(width);
}

static inline bool int_is_negative(Int bits, unsigned width)
{
    return (bits & int_sign_bit(width)) != 0;
}

static inline SignedInt int_signed(Int bits, unsigned width)
{
    Int sign = int_sign_bit(width);
    return (SignedInt)((bits ^ sign) - sign);
}

static inline Int int_negate(Int bits, unsigned width)
{
    return int_truncate(-bits, width);
}

static inline bool int_is_power_of_two(Int bits)
{
    return bits && !(bits & (bits - 1));
}

/* How many bits it takes to write the number: 0 for zero. */
static inline unsigned int_bit_length(Int bits)
{
    uint64_t high = (uint64_t)(bits >> 64), low = (uint64_t)bits;
    if (high)
        return 128 - (unsigned)__builtin_clzll(high);
    return low ? 64 - (unsigned)__builtin_clzll(low) : 0;
}

/* `width` for zero. */
static inline unsigned int_trailing_zeros(Int bits, unsigned width)
{
    return bits ? int_bit_length(bits & -bits) - 1 : width;
}

static inline unsigned int_count_ones(Int bits)
{
    return (unsigned)(__builtin_popcountll((uint64_t)(bits >> 64)) +
                      __builtin_popcountll((uint64_t)bits));
}

static inline Int int_gcd(Int a, Int b)
{
    while (b) {
        Int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* These evaluate an argument twice. */
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

#endif
