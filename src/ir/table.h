/* What both readers need to fill in `Global.bytes`. */
#ifndef IRF_IR_TABLE_H
#define IRF_IR_TABLE_H

#include "ir/module.h"

/* Bytes and fields that may still be visited. A few bytes of input can stand for many zeros, so
 * all the tables of a module share one allowance. */
typedef struct {
    int64_t left;
} TableBudget;

TableBudget table_budget(const Module *module);

/* Is a constant of this type kept? If so, its bytes are paid for, and the type is nested at most
 * LIMIT_NESTING deep. */
bool table_is_kept(const Types *types, TypeId type, TableBudget *budget);

/* The low `size` bytes of `bits`, in the target's order. */
static inline void table_store(const Types *types, uint8_t *to, uint64_t size, Int bits)
{
    for (uint64_t i = 0; i < size; i++, bits >>= 8)
        to[types->layout.big_endian ? size - 1 - i : i] = (uint8_t)bits;
}

#endif
