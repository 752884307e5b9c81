#include "bitcode/operations.h"

#include "ir/dialect.h"

const uint8_t int_binary_ops[] = {OP_ADD, OP_SUB,  OP_MUL,  OP_UDIV, OP_SDIV, OP_UREM, OP_SREM,
                                  OP_SHL, OP_LSHR, OP_ASHR, OP_AND,  OP_OR,   OP_XOR};
const uint8_t float_binary_ops[BINARY_CODES] = {OP_FADD, OP_FSUB, OP_FMUL, 0, OP_FDIV, 0, OP_FREM};
const uint8_t cast_ops[] = {OP_TRUNC,    OP_ZEXT,    OP_SEXT,          OP_FPTOUI,   OP_FPTOSI,
                            OP_UITOFP,   OP_SITOFP,  OP_FPTRUNC,       OP_FPEXT,    OP_PTRTOINT,
                            OP_INTTOPTR, OP_BITCAST, OP_ADDRSPACECAST, OP_PTRTOADDR};
const uint8_t icmp_predicates[] = {ICMP_EQ,  ICMP_NE,  ICMP_UGT, ICMP_UGE, ICMP_ULT,
                                   ICMP_ULE, ICMP_SGT, ICMP_SGE, ICMP_SLT, ICMP_SLE};

/* The bits are `fast` as old releases had it, `nnan` and `ninf`. */
#define FAST_MATH FLAG_FAST_MATH, FLAG_FAST_MATH, FLAG_FAST_MATH

// clang-format off
const uint8_t flag_bits[OP_COUNT][3] = {
    [OP_ADD]  = {FLAG_NUW, FLAG_NSW}, [OP_SUB]   = {FLAG_NUW, FLAG_NSW},
    [OP_MUL]  = {FLAG_NUW, FLAG_NSW}, [OP_SHL]   = {FLAG_NUW, FLAG_NSW},
    [OP_UDIV] = {FLAG_EXACT},         [OP_SDIV]  = {FLAG_EXACT},
    [OP_LSHR] = {FLAG_EXACT},         [OP_ASHR]  = {FLAG_EXACT},
    [OP_OR]   = {FLAG_DISJOINT},      [OP_TRUNC] = {FLAG_NUW, FLAG_NSW},
    [OP_ZEXT] = {FLAG_NNEG},          [OP_UITOFP] = {FLAG_NNEG},
    [OP_ICMP] = {FLAG_SAMESIGN},      [OP_GEP]   = {FLAG_INBOUNDS | FLAG_NSW, FLAG_NSW, FLAG_NUW},
    [OP_FNEG] = {FAST_MATH}, [OP_FADD]  = {FAST_MATH}, [OP_FSUB]    = {FAST_MATH},
    [OP_FMUL] = {FAST_MATH}, [OP_FDIV]  = {FAST_MATH}, [OP_FREM]    = {FAST_MATH},
    [OP_FCMP] = {FAST_MATH}, [OP_FPEXT] = {FAST_MATH}, [OP_FPTRUNC] = {FAST_MATH},
    [OP_PHI]  = {FAST_MATH}, [OP_CALL]  = {FAST_MATH}, [OP_SELECT]  = {FAST_MATH},
};
// clang-format on

uint64_t field_of_flags(Opcode op, uint16_t flags, unsigned release)
{
    flags |= flags & FLAG_INBOUNDS ? FLAG_NSW : 0;
    uint64_t field = 0;
    for (unsigned bit = 0; bit < 3 && flag_bits[op][bit]; bit++)
        if (dialect_flags(op, flags & flag_bits[op][bit], release) == flag_bits[op][bit])
            field |= 1U << bit;
    return field;
}
