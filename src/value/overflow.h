/* The six `*.with.overflow` intrinsics, as the operation and the flag that each of them tests. */
#ifndef IRF_VALUE_OVERFLOW_H
#define IRF_VALUE_OVERFLOW_H

#include "ir/function.h"

typedef struct {
    uint8_t op;   /* 0 for a value that is no such call */
    uint8_t flag; /* FLAG_NUW or FLAG_NSW */
} Overflow;

static inline Overflow overflow_of(const Function *function, const Value *value)
{
    static const Overflow table[INTRINSIC_COUNT] = {
        [INTRINSIC_SADD_WITH_OVERFLOW] = {OP_ADD, FLAG_NSW},
        [INTRINSIC_UADD_WITH_OVERFLOW] = {OP_ADD, FLAG_NUW},
        [INTRINSIC_SSUB_WITH_OVERFLOW] = {OP_SUB, FLAG_NSW},
        [INTRINSIC_USUB_WITH_OVERFLOW] = {OP_SUB, FLAG_NUW},
        [INTRINSIC_SMUL_WITH_OVERFLOW] = {OP_MUL, FLAG_NSW},
        [INTRINSIC_UMUL_WITH_OVERFLOW] = {OP_MUL, FLAG_NUW},
    };
    return table[value_intrinsic(function, value)];
}

#endif
