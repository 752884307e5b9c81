/* Who uses each value of a function. Linear to build. */
#ifndef IRF_IR_USES_H
#define IRF_IR_USES_H

#include "ir/function.h"

typedef struct {
    ValueId user; /* an instruction or a constant expression */
    uint32_t operand;
} Use;

typedef struct {
    const uint32_t *first; /* by value, and one more */
    const Use *uses;
} Uses;

typedef struct {
    const Use *items; /* in the order of their users */
    uint32_t count;
} UseList;

Uses uses_build(const Function *function, Arena *out);

static inline UseList uses_of(const Uses *uses, ValueId value)
{
    uint32_t first = uses->first[value.index];
    return (UseList){uses->uses + first, uses->first[value.index + 1] - first};
}

#endif
