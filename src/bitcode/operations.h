/* How bitcode numbers operations, comparisons and flags. In each table, 0 is for no such number. */
#ifndef IRF_BITCODE_OPERATIONS_H
#define IRF_BITCODE_OPERATIONS_H

#include "ir/opcode.h"

enum { BINARY_CODES = 13, CAST_CODES = 14, FCMP_CODES = 16, FIRST_ICMP_CODE = 32, ICMP_CODES = 10 };

extern const uint8_t int_binary_ops[BINARY_CODES], float_binary_ops[BINARY_CODES];
extern const uint8_t cast_ops[CAST_CODES], icmp_predicates[ICMP_CODES];

/* What each of the lowest bits of an operation's field of flags stands for. */
extern const uint8_t flag_bits[OP_COUNT][3];

static inline uint16_t flags_of_field(Opcode op, uint64_t field)
{
    return (field & 1 ? flag_bits[op][0] : 0) | (field & 2 ? flag_bits[op][1] : 0) |
           (field & 4 ? flag_bits[op][2] : 0);
}

/* For those of the flags that the release has. */
uint64_t field_of_flags(Opcode op, uint16_t flags, unsigned release);

#endif
