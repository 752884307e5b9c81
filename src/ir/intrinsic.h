/* The intrinsics that we know. Any other is a call of which only its attributes tell us. */
#ifndef IRF_IR_INTRINSIC_H
#define IRF_IR_INTRINSIC_H

#include "ir/opcode.h"
#include "support/str.h"

/* Columns: name, spelling between "llvm." and the type suffixes, number of arguments, arguments
 * whose poison makes the result poison, whether it only computes: it touches no memory and
 * returns. A declaration with another number of arguments is not the intrinsic. */
// clang-format off
#define IRF_INTRINSICS(X)                                                     \
    X(ASSUME,             "assume",                  1, 0,           false)   \
    X(EXPECT,             "expect",                  2, ARG0,        true)    \
    X(EXPECT_WITH_PROBABILITY, "expect.with.probability", 3, ARG0,   true)    \
    X(GUARD,              "experimental.guard",      1, 0,           false)   \
    X(LIFETIME_START,     "lifetime.start",          1, 0,           false)   \
    X(LIFETIME_END,       "lifetime.end",            1, 0,           false)   \
    X(SIZED_LIFETIME_START, "lifetime.start",        2, 0,           false)   \
    X(SIZED_LIFETIME_END, "lifetime.end",            2, 0,           false)   \
    X(MEMCPY,             "memcpy",                  4, 0,           false)   \
    X(MEMCPY_INLINE,      "memcpy.inline",           4, 0,           false)   \
    X(MEMMOVE,            "memmove",                 4, 0,           false)   \
    X(MEMSET,             "memset",                  4, 0,           false)   \
    X(MEMSET_INLINE,      "memset.inline",           4, 0,           false)   \
    X(SMAX,               "smax",                    2, ARG0 | ARG1, true)    \
    X(SMIN,               "smin",                    2, ARG0 | ARG1, true)    \
    X(UMAX,               "umax",                    2, ARG0 | ARG1, true)    \
    X(UMIN,               "umin",                    2, ARG0 | ARG1, true)    \
    X(ABS,                "abs",                     2, ARG0,        true)    \
    X(SCMP,               "scmp",                    2, ARG0 | ARG1, true)    \
    X(UCMP,               "ucmp",                    2, ARG0 | ARG1, true)    \
    X(CTPOP,              "ctpop",                   1, ARG0,        true)    \
    X(CTLZ,               "ctlz",                    2, ARG0,        true)    \
    X(CTTZ,               "cttz",                    2, ARG0,        true)    \
    X(BSWAP,              "bswap",                   1, ARG0,        true)    \
    X(BITREVERSE,         "bitreverse",              1, ARG0,        true)    \
    X(FSHL,               "fshl",                    3, ARGS,        true)    \
    X(FSHR,               "fshr",                    3, ARGS,        true)    \
    X(SADD_WITH_OVERFLOW, "sadd.with.overflow",      2, ARG0 | ARG1, true)    \
    X(UADD_WITH_OVERFLOW, "uadd.with.overflow",      2, ARG0 | ARG1, true)    \
    X(SSUB_WITH_OVERFLOW, "ssub.with.overflow",      2, ARG0 | ARG1, true)    \
    X(USUB_WITH_OVERFLOW, "usub.with.overflow",      2, ARG0 | ARG1, true)    \
    X(SMUL_WITH_OVERFLOW, "smul.with.overflow",      2, ARG0 | ARG1, true)    \
    X(UMUL_WITH_OVERFLOW, "umul.with.overflow",      2, ARG0 | ARG1, true)    \
    X(SADD_SAT,           "sadd.sat",                2, ARG0 | ARG1, true)    \
    X(UADD_SAT,           "uadd.sat",                2, ARG0 | ARG1, true)    \
    X(SSUB_SAT,           "ssub.sat",                2, ARG0 | ARG1, true)    \
    X(USUB_SAT,           "usub.sat",                2, ARG0 | ARG1, true)    \
    X(PTRMASK,            "ptrmask",                 2, ARG0 | ARG1, true)    \
    X(CANONICALIZE,       "canonicalize",            1, 0,           true)    \
    X(CEIL,               "ceil",                    1, 0,           true)    \
    X(COS,                "cos",                     1, 0,           true)    \
    X(EXP,                "exp",                     1, 0,           true)    \
    X(EXP2,               "exp2",                    1, 0,           true)    \
    X(FABS,               "fabs",                    1, 0,           true)    \
    X(FLOOR,              "floor",                   1, 0,           true)    \
    X(LOG,                "log",                     1, 0,           true)    \
    X(LOG10,              "log10",                   1, 0,           true)    \
    X(LOG2,               "log2",                    1, 0,           true)    \
    X(NEARBYINT,          "nearbyint",               1, 0,           true)    \
    X(RINT,               "rint",                    1, 0,           true)    \
    X(ROUND,              "round",                   1, 0,           true)    \
    X(ROUNDEVEN,          "roundeven",               1, 0,           true)    \
    X(SIN,                "sin",                     1, 0,           true)    \
    X(SQRT,               "sqrt",                    1, 0,           true)    \
    X(TRUNC,              "trunc",                   1, 0,           true)    \
    X(COPYSIGN,           "copysign",                2, 0,           true)    \
    X(MAXIMUM,            "maximum",                 2, 0,           true)    \
    X(MAXNUM,             "maxnum",                  2, 0,           true)    \
    X(MINIMUM,            "minimum",                 2, 0,           true)    \
    X(MINNUM,             "minnum",                  2, 0,           true)    \
    X(POW,                "pow",                     2, 0,           true)    \
    X(POWI,               "powi",                    2, 0,           true)    \
    X(LDEXP,              "ldexp",                   2, 0,           true)    \
    X(FMA,                "fma",                     3, 0,           true)    \
    X(FMULADD,            "fmuladd",                 3, 0,           true)    \
    X(IS_FPCLASS,         "is.fpclass",              2, 0,           true)    \
    X(VSCALE,             "vscale",                  0, 0,           true)    \
    X(THREADLOCAL_ADDRESS, "threadlocal.address",    1, 0,           true)    \
    X(STACKSAVE,          "stacksave",               0, 0,           false)   \
    X(STACKRESTORE,       "stackrestore",            1, 0,           false)   \
    X(SETJMP,             "eh.sjlj.setjmp",          1, 0,           false)   \
    X(COROUTINE_BEGIN,    "coro.begin",              2, 0,           false)   \
    X(SIDEEFFECT,         "sideeffect",              0, 0,           false)   \
    X(DONOTHING,          "donothing",               0, 0,           true)    \
    X(TRAP,               "trap",                    0, 0,           false)   \
    X(UBSANTRAP,          "ubsantrap",               1, 0,           false)

#define AS_ENUM(name, ...) INTRINSIC_##name,
typedef enum {
    NOT_INTRINSIC,
    INTRINSIC_OTHER, /* named "llvm.*", but not in the table */
    INTRINSIC_DEBUG, /* "llvm.dbg.*": readers take its calls for debug records, not instructions */
    IRF_INTRINSICS(AS_ENUM) INTRINSIC_COUNT
} Intrinsic;
#undef AS_ENUM
// clang-format on

typedef struct {
    const char *spelling;
    uint8_t argument_count, spreads_poison;
    bool only_computes;
} IntrinsicInfo;

extern const IntrinsicInfo intrinsic_info[INTRINSIC_COUNT];

/* The name of an intrinsic without its type suffixes. */
Str intrinsic_stem(Str name);

/* Is it `llvm.memcpy`, `llvm.memmove` or `llvm.memset`? They end in a length and a flag. */
static inline bool intrinsic_moves_memory(Intrinsic intrinsic)
{
    return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE;
}

/* What a function of this name, without its sigil, and this many parameters is. */
Intrinsic intrinsic_named(Str name, uint32_t parameter_count);

#endif
