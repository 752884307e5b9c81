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

/* Of its eight bits, the first are `fast` as old releases had it, `nnan` and `ninf`. */
#define FAST_MATH FLAG_FAST_MATH, FLAG_FAST_MATH, FLAG_FAST_MATH

// clang-format off
const FlagField flag_fields[OP_COUNT] = {
    [OP_ADD]   = {2, {FLAG_NUW, FLAG_NSW}}, [OP_SUB]  = {2, {FLAG_NUW, FLAG_NSW}},
    [OP_MUL]   = {2, {FLAG_NUW, FLAG_NSW}}, [OP_SHL]  = {2, {FLAG_NUW, FLAG_NSW}},
    [OP_TRUNC] = {2, {FLAG_NUW, FLAG_NSW}}, [OP_OR]   = {1, {FLAG_DISJOINT}},
    [OP_UDIV]  = {1, {FLAG_EXACT}},         [OP_SDIV] = {1, {FLAG_EXACT}},
    [OP_LSHR]  = {1, {FLAG_EXACT}},         [OP_ASHR] = {1, {FLAG_EXACT}},
    [OP_ZEXT]  = {1, {FLAG_NNEG}},          [OP_ICMP] = {1, {FLAG_SAMESIGN}},
    [OP_GEP]   = {3, {FLAG_INBOUNDS | FLAG_NSW, FLAG_NSW, FLAG_NUW}},
    [OP_FNEG]  = {8, {FAST_MATH}}, [OP_FADD]  = {8, {FAST_MATH}}, [OP_FSUB]    = {8, {FAST_MATH}},
    [OP_FMUL]  = {8, {FAST_MATH}}, [OP_FDIV]  = {8, {FAST_MATH}}, [OP_FREM]    = {8, {FAST_MATH}},
    [OP_FCMP]  = {8, {FAST_MATH}}, [OP_FPEXT] = {8, {FAST_MATH}}, [OP_FPTRUNC] = {8, {FAST_MATH}},
    [OP_PHI]   = {8, {FAST_MATH}}, [OP_CALL]  = {8, {FAST_MATH}}, [OP_SELECT]  = {8, {FAST_MATH}},
    [OP_SITOFP] = {8, {FAST_MATH}}, [OP_UITOFP] = {9, {FLAG_NNEG, FAST_MATH}},
};
// clang-format on

uint64_t field_of_flags(Opcode op, uint16_t flags, unsigned release)
{
    flags |= flags & FLAG_INBOUNDS ? FLAG_NSW : 0;
    uint64_t field = 0;
    const uint8_t *bits = flag_fields[op].bits;
    for (unsigned bit = 0; bit < sizeof flag_fields[op].bits && bits[bit]; bit++)
        if (dialect_flags(op, flags & bits[bit], release) == bits[bit])
            field |= 1U << bit;
    return field;
}
