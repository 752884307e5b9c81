/* The kinds of value, and what is known about each. */
#ifndef IRF_IR_OPCODE_H
#define IRF_IR_OPCODE_H

#include <stdbool.h>
#include <stdint.h>

/* Operand masks. The last bit stands for every later operand too. */
enum { ARG0 = 1 << 0, ARG1 = 1 << 1, ARG2 = 1 << 2, ARGS = 0xff };

typedef enum {
    FORM_LEAF, /* no operands: an argument or a constant */
    FORM_INT_BINARY,
    FORM_FLOAT_MATH,
    FORM_CAST,
    FORM_OTHER,
    FORM_TERMINATOR,
} OpForm;

/* Columns: name, spelling, form, operands whose poison makes the whole result poison, operands
 * whose poison is immediate UB. A missing bit loses precision; a wrong bit is unsound.
 * Operands are in the order of the text, except where a comment says otherwise. */
// clang-format off
#define IRF_OPCODES(X)                                                                            \
    X(ARGUMENT,       "argument",        LEAF,       0,           0)                              \
    X(INT,            "integer",         LEAF,       0,           0)    /* up to 128 bits */      \
    X(NULL,           "null",            LEAF,       0,           0)                              \
    X(UNDEF,          "undef",           LEAF,       0,           0)                              \
    X(POISON,         "poison",          LEAF,       0,           0)                              \
    X(GLOBAL,         "global",          LEAF,       0,           0)    /* its address */         \
    X(ASM,            "asm",             LEAF,       0,           0)                              \
    X(OPAQUE,         "constant",        LEAF,       0,           0)    /* any other, metadata */ \
    X(ADD,            "add",             INT_BINARY, ARG0 | ARG1, 0)                              \
    X(SUB,            "sub",             INT_BINARY, ARG0 | ARG1, 0)                              \
    X(MUL,            "mul",             INT_BINARY, ARG0 | ARG1, 0)                              \
    X(UDIV,           "udiv",            INT_BINARY, ARG0 | ARG1, ARG1)                           \
    X(SDIV,           "sdiv",            INT_BINARY, ARG0 | ARG1, ARG1)                           \
    X(UREM,           "urem",            INT_BINARY, ARG0 | ARG1, ARG1)                           \
    X(SREM,           "srem",            INT_BINARY, ARG0 | ARG1, ARG1)                           \
    X(SHL,            "shl",             INT_BINARY, ARG0 | ARG1, 0)                              \
    X(LSHR,           "lshr",            INT_BINARY, ARG0 | ARG1, 0)                              \
    X(ASHR,           "ashr",            INT_BINARY, ARG0 | ARG1, 0)                              \
    X(AND,            "and",             INT_BINARY, ARG0 | ARG1, 0)                              \
    X(OR,             "or",              INT_BINARY, ARG0 | ARG1, 0)                              \
    X(XOR,            "xor",             INT_BINARY, ARG0 | ARG1, 0)                              \
    X(FNEG,           "fneg",            FLOAT_MATH, ARG0,        0)                              \
    X(FADD,           "fadd",            FLOAT_MATH, ARG0 | ARG1, 0)                              \
    X(FSUB,           "fsub",            FLOAT_MATH, ARG0 | ARG1, 0)                              \
    X(FMUL,           "fmul",            FLOAT_MATH, ARG0 | ARG1, 0)                              \
    X(FDIV,           "fdiv",            FLOAT_MATH, ARG0 | ARG1, 0)                              \
    X(FREM,           "frem",            FLOAT_MATH, ARG0 | ARG1, 0)                              \
    X(TRUNC,          "trunc",           CAST,       ARG0,        0)                              \
    X(ZEXT,           "zext",            CAST,       ARG0,        0)                              \
    X(SEXT,           "sext",            CAST,       ARG0,        0)                              \
    X(FPTRUNC,        "fptrunc",         CAST,       ARG0,        0)                              \
    X(FPEXT,          "fpext",           CAST,       ARG0,        0)                              \
    X(FPTOUI,         "fptoui",          CAST,       ARG0,        0)                              \
    X(FPTOSI,         "fptosi",          CAST,       ARG0,        0)                              \
    X(UITOFP,         "uitofp",          CAST,       ARG0,        0)                              \
    X(SITOFP,         "sitofp",          CAST,       ARG0,        0)                              \
    X(PTRTOINT,       "ptrtoint",        CAST,       ARG0,        0)                              \
    X(PTRTOADDR,      "ptrtoaddr",       CAST,       ARG0,        0)                              \
    X(INTTOPTR,       "inttoptr",        CAST,       ARG0,        0)                              \
    X(BITCAST,        "bitcast",         CAST,       ARG0,        0)                              \
    X(ADDRSPACECAST,  "addrspacecast",   CAST,       ARG0,        0)                              \
    X(ICMP,           "icmp",            OTHER,      ARG0 | ARG1, 0)                              \
    X(FCMP,           "fcmp",            OTHER,      ARG0 | ARG1, 0)                              \
    X(SELECT,         "select",          OTHER,      ARG0,        0)    /* an arm only if chosen */ \
    X(PHI,            "phi",             OTHER,      0,           0)                              \
    X(FREEZE,         "freeze",          OTHER,      0,           0)                              \
    X(GEP,            "getelementptr",   OTHER,      ARGS,        0)                              \
    X(EXTRACTVALUE,   "extractvalue",    OTHER,      ARG0,        0)                              \
    X(INSERTVALUE,    "insertvalue",     OTHER,      0,           0)                              \
    X(EXTRACTELEMENT, "extractelement",  OTHER,      ARG0 | ARG1, 0)                              \
    X(INSERTELEMENT,  "insertelement",   OTHER,      ARG2,        0)                              \
    X(SHUFFLEVECTOR,  "shufflevector",   OTHER,      0,           0)                              \
    X(ALLOCA,         "alloca",          OTHER,      0,           0)    /* a count, unless it is 1 */ \
    X(LOAD,           "load",            OTHER,      0,           ARG0)                           \
    X(STORE,          "store",           OTHER,      0,           ARG1) /* value, address */      \
    X(CMPXCHG,        "cmpxchg",         OTHER,      0,           ARG0)                           \
    X(ATOMICRMW,      "atomicrmw",       OTHER,      0,           ARG0)                           \
    X(FENCE,          "fence",           OTHER,      0,           0)                              \
    X(VA_ARG,         "va_arg",          OTHER,      0,           0)                              \
    X(CALL,           "call",            OTHER,      0,           0)    /* see CallSite */        \
    X(LANDINGPAD,     "landingpad",      OTHER,      0,           0)    /* its clauses */         \
    X(CATCHPAD,       "catchpad",        OTHER,      0,           0)                              \
    X(CLEANUPPAD,     "cleanuppad",      OTHER,      0,           0)                              \
    X(RET,            "ret",             TERMINATOR, 0,           0)                              \
    X(BR,             "br",              TERMINATOR, 0,           ARG0) /* the condition, if any */ \
    X(SWITCH,         "switch",          TERMINATOR, 0,           ARG0) /* then each case's value */ \
    X(INDIRECTBR,     "indirectbr",      TERMINATOR, 0,           ARG0)                           \
    X(INVOKE,         "invoke",          TERMINATOR, 0,           0)                              \
    X(CALLBR,         "callbr",          TERMINATOR, 0,           0)                              \
    X(RESUME,         "resume",          TERMINATOR, 0,           0)                              \
    X(CATCHSWITCH,    "catchswitch",     TERMINATOR, 0,           0)                              \
    X(CATCHRET,       "catchret",        TERMINATOR, 0,           0)                              \
    X(CLEANUPRET,     "cleanupret",      TERMINATOR, 0,           0)                              \
    X(UNREACHABLE,    "unreachable",     TERMINATOR, 0,           0)

#define AS_ENUM(name, ...) OP_##name,
typedef enum { IRF_OPCODES(AS_ENUM) OP_COUNT } Opcode;
#undef AS_ENUM
// clang-format on

typedef struct {
    const char *spelling;
    uint8_t form, spreads_poison, ub_on_poison;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

static inline bool operand_mask_has(uint8_t mask, uint32_t operand)
{
    return mask >> (operand < 7 ? operand : 7) & 1;
}

static inline bool op_is_call(Opcode op)
{
    return op == OP_CALL || op == OP_INVOKE || op == OP_CALLBR;
}

static inline bool op_is_terminator(Opcode op)
{
    return op >= OP_RET;
}

typedef enum {
    FLAG_NUW = 1 << 0,
    FLAG_NSW = 1 << 1, /* on a GEP, `nusw`; `inbounds` sets it too */
    FLAG_EXACT = 1 << 2,
    FLAG_DISJOINT = 1 << 3,
    FLAG_NNEG = 1 << 4,
    FLAG_SAMESIGN = 1 << 5,
    FLAG_INBOUNDS = 1 << 6,
    FLAG_FAST_MATH = 1 << 7, /* `nnan` or `ninf` */
    FLAGS_MAKING_POISON = (1 << 8) - 1,

    FLAG_VOLATILE = 1 << 8,
    FLAG_TAIL = 1 << 9,
    FLAG_MUSTTAIL = 1 << 10,
    FLAG_UNWINDS_TO_CALLER = 1 << 11, /* on `resume` always; on `cleanupret` and `catchswitch` */
    FLAG_CLEANUP = 1 << 11,           /* on `landingpad` */
    FLAG_CONSTANT_OFFSET = 1 << 12,   /* on a GEP: `gep.offset` is the whole offset, unwrapped */
    FLAG_INALLOCA = 1 << 12,          /* on `alloca`: it is `inalloca` or `swifterror` */
    FLAG_INVARIANT = 1 << 12,         /* on `load`: it has `!invariant.load` */
    FLAG_AFTER_STACKSAVE = 1 << 13,   /* on `alloca` in the entry block */
    FLAG_DEFINED = 1 << 13,           /* on OP_OPAQUE: no part of it is undef or poison */
    FLAG_ZERO = 1 << 14,              /* on OP_OPAQUE: every bit is zero */
    FLAG_SIDE_EFFECT = 1 << 13,       /* on OP_ASM */
    FLAG_MAY_UNWIND = 1 << 14,        /* on OP_ASM */
} ValueFlag;

/* An integer comparison is the set of outcomes for which it is true, and the order it uses. */
typedef enum {
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
    AS_SIGNED = 8,

    ICMP_EQ = IF_EQUAL,
    ICMP_NE = IF_LESS | IF_GREATER,
    ICMP_ULT = IF_LESS,
    ICMP_ULE = IF_LESS | IF_EQUAL,
    ICMP_UGT = IF_GREATER,
    ICMP_UGE = IF_GREATER | IF_EQUAL,
    ICMP_SLT = AS_SIGNED | ICMP_ULT,
    ICMP_SLE = AS_SIGNED | ICMP_ULE,
    ICMP_SGT = AS_SIGNED | ICMP_UGT,
    ICMP_SGE = AS_SIGNED | ICMP_UGE,
} Predicate;

/* Null for a number that is no predicate. */
extern const char *const predicate_spelling[16];

/* True exactly when `predicate` is false. */
static inline Predicate predicate_inverse(Predicate predicate)
{
    return (Predicate)(predicate ^ (IF_LESS | IF_EQUAL | IF_GREATER));
}

/* The same test with its operands exchanged. */
static inline Predicate predicate_swapped(Predicate predicate)
{
    bool one_sided = !(predicate & IF_LESS) != !(predicate & IF_GREATER);
    return one_sided ? (Predicate)(predicate ^ (IF_LESS | IF_GREATER)) : predicate;
}

static inline bool predicate_is_equality(Predicate predicate)
{
    return predicate == ICMP_EQ || predicate == ICMP_NE;
}

typedef enum {
    NOT_ATOMIC,
    ORDER_UNORDERED,
    ORDER_MONOTONIC,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQ_REL,
    ORDER_SEQ_CST,
} Ordering;

/* A `cmpxchg` has one for success and one for failure. */
static inline Ordering ordering_of_both(Ordering success, Ordering failure)
{
    if (success == ORDER_RELEASE && failure == ORDER_ACQUIRE)
        return ORDER_ACQ_REL;
    return success > failure ? success : failure;
}

#endif
