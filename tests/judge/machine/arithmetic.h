/* What the LangRef says that each integer operation gives on concrete operands of up to 128 bits.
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
    Int bits;
    Gives gives;
} Answer;

static inline Int low_bits(Int bits, unsigned width)
{
    return bits & int_masks[width];
}

static inline SignedInt as_signed(Int bits, unsigned width)
{
    Int sign = int_masks[width - 1] + 1;
    return (SignedInt)((low_bits(bits, width) ^ sign) - sign);
}

static inline bool fits_signed(SignedInt number, unsigned width)
{
    return number == as_signed((Int)number, width);
}

static inline bool fits_unsigned(Int number, unsigned width)
{
    return number <= int_masks[width];
}

bool arithmetic_knows(Intrinsic intrinsic, unsigned width);
bool compares(Predicate predicate, Int a, Int b, unsigned width);
Answer arithmetic(const Operation *operation, Int a, Int b, Int c);

#endif
