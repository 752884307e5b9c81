/* How bitcode numbers operations, comparisons and flags. In each table, 0 is for no such number. */
#ifndef IRF_BITCODE_OPERATIONS_H
#define IRF_BITCODE_OPERATIONS_H

#include "ir/opcode.h"

enum { BINARY_CODES = 13, CAST_CODES = 14, FCMP_CODES = 16, FIRST_ICMP_CODE = 32, ICMP_CODES = 10 };

extern const uint8_t int_binary_ops[BINARY_CODES], float_binary_ops[BINARY_CODES];
extern const uint8_t cast_ops[CAST_CODES], icmp_predicates[ICMP_CODES];

/* An operation's field of flags. */
typedef struct {
    uint8_t width;   /* any higher bit is that of a later release */
    uint8_t bits[4]; /* what each of the lowest stands for */
} FlagField;

extern const FlagField flag_fields[OP_COUNT];

static inline uint16_t flags_of_field(Opcode op, uint64_t field)
{
    const uint8_t *bits = flag_fields[op].bits;
    return (field & 1 ? bits[0] : 0) | (field & 2 ? bits[1] : 0) | (field & 4 ? bits[2] : 0) |
           (field & 8 ? bits[3] : 0);
}

/* For those of the flags that the release has. */
uint64_t field_of_flags(Opcode op, uint16_t flags, unsigned release);

#endif
