#include "ir/opcode.h"

#define AS_ROW(name, spelling, form, ...) [OP_##name] = {spelling, FORM_##form, __VA_ARGS__},
const OpInfo op_info[OP_COUNT] = {IRF_OPCODES(AS_ROW)};

const char *const predicate_spelling[16] = {
    [ICMP_EQ] = "eq",   [ICMP_NE] = "ne",   [ICMP_ULT] = "ult", [ICMP_ULE] = "ule",
    [ICMP_UGT] = "ugt", [ICMP_UGE] = "uge", [ICMP_SLT] = "slt", [ICMP_SLE] = "sle",
    [ICMP_SGT] = "sgt", [ICMP_SGE] = "sge",
};
