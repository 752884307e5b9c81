/* What the LangRef says that each integer operation gives on concrete operands of up to 64 bits.
 * It shares no table with the analyses. */
#ifndef IRF_JUDGE_ARITHMETIC_H
#define IRF_JUDGE_ARITHMETIC_H

#include "ir/intrinsic.h"

typedef struct {
    uint8_t op, intrinsic, predicate;
    uint8_t width, result_width; /* of the first operand, and of the result */
    uint8_t operand_count;       /* 0 if this is no operation for `arithmetic` */
    bool on_pointers;
    uint16_t flags;
    uint16_t operands[3];
} Operation;

typedef enum { GIVES_VALUE, GIVES_POISON, GIVES_UB } Gives;

/* The overflow bit of a `*.with.overflow` stands just above the value. */
typedef struct {
    uint64_t bits;
    Gives gives;
} Answer;

static inline uint64_t low_bits(uint64_t bits, unsigned width)
{
    return bits & (UINT64_MAX >> (64 - width));
}

static inline int64_t as_signed(uint64_t bits, unsigned width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline bool fits_signed(SignedInt number, unsigned width)
{
    return number == as_signed((uint64_t)number, width);
}

static inline bool fits_unsigned(SignedInt number, unsigned width)
{
    return (Int)number >> width == 0;
}

bool arithmetic_knows(Intrinsic intrinsic, unsigned width);
bool compares(Predicate predicate, uint64_t a, uint64_t b, unsigned width);
Answer arithmetic(const Operation *operation, uint64_t a, uint64_t b, uint64_t c);

#endif
