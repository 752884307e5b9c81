/* The numbers that a function's arguments and instructions have in its bitcode, worked out again
 * after it is read. Linear in the function. */
#ifndef IRF_BITCODE_NUMBERING_H
#define IRF_BITCODE_NUMBERING_H

#include "bitcode/file.h"

typedef struct {
    uint32_t first_argument, argument_count;
    uint32_t first_result;
    VEC(ValueId) results; /* the instructions that have a value */
} Numbering;

Numbering numbering_of(const Function *function, Arena *arena);

/* NO_VALUE for a constant, or a number that nothing has. */
static inline ValueId numbered_value(const Numbering *numbering, uint64_t number)
{
    if (number - numbering->first_argument < numbering->argument_count)
        return (ValueId){(uint32_t)number - numbering->first_argument};
    if (number - numbering->first_result < numbering->results.count)
        return numbering->results.items[number - numbering->first_result];
    return NO_VALUE;
}

static inline bool has_result(const Function *function, ValueId instruction)
{
    return value_at(function, instruction)->type.index != TYPE_INDEX_VOID;
}

/* The bit at which the instruction's record starts; none for the id after the last. */
static inline uint64_t instruction_start(const Function *function, ValueId instruction)
{
    if (instruction.index == function->instruction_end)
        return UINT64_MAX;
    return 8 * (uint64_t)function->offset + function->origins[instruction.index].offset;
}

#endif
