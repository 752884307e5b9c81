/* Number theory modulo a power of two. */
#ifndef IRF_SCEV_MODULAR_H
#define IRF_SCEV_MODULAR_H

#include "support/int.h"

/* The number that gives 1 when multiplied by `odd`, at any width. By Newton's method: an odd number
 * is its own inverse in three bits, and each step doubles the bits that are right. */
static inline Int modular_inverse(Int odd)
{
    assert(odd & 1);
    Int inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/* `n` choose `k`, modulo 2^128. */
static inline Int modular_binomial(Int n, unsigned k)
{
    if (n < k)
        return 0;
    Int above = 1, below = 1;
    unsigned twos = 0;
    for (unsigned i = 1; i <= k; i++) {
        unsigned gained = int_trailing_zeros(n - i + 1, INT_MAX_WIDTH);
        unsigned lost = int_trailing_zeros(i, INT_MAX_WIDTH);
        above *= (n - i + 1) >> (gained % INT_MAX_WIDTH);
        below *= i >> (lost % INT_MAX_WIDTH);
        twos += gained - lost;
    }
    return twos < INT_MAX_WIDTH ? above * modular_inverse(below) << twos : 0;
}

/* The distance from zero of a number that is read as signed. */
static inline Int modular_magnitude(Int bits, unsigned width)
{
    return int_is_negative(bits, width) ? int_negate(bits, width) : bits;
}

#endif
