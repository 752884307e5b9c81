/* The state of one pass for conduct.h, shared with the code that explains its result. */
#ifndef IRF_DEDUCE_CONDUCT_SCAN_H
#define IRF_DEDUCE_CONDUCT_SCAN_H

#include "deduce/conduct.h"

/* What a value may be based on. Each of the low bits is a parameter or, after those, the result of
 * one call of an allocator. */
typedef uint64_t Origins;
#define FROM_TRACKED (((Origins)1 << TRACKED_ARGUMENTS) - 1)
#define FROM_UNTRACKED ((Origins)1 << 60) /* a parameter without a bit */
#define FROM_PRIVATE ((Origins)1 << 61)   /* a stack slot or a constant: no caller sees an access */
#define FROM_SHARED ((Origins)1 << 62)    /* a global or an allocation */
#define FROM_UNKNOWN ((Origins)1 << 63)   /* anything, parameters that have escaped included */

/* Shared, and with a bit that no new block has. */
#define FROM_OLD_OBJECT (FROM_SHARED | FROM_PRIVATE)

/* The first instruction that may do something. Kept only for the trace. */
typedef struct {
    ValueId at;
    uint32_t subject; /* a bit of Origins, or NO_INDEX for the function */
    uint32_t bits;    /* of `uses` or `does` */
} Blame;

typedef struct {
    const Function *function;
    const Effects *effects;
    const Live *live;
    const CallGraph *graph;
    Origins *origins; /* by value */
    Origins arguments, allocations, returned;
    uint32_t next_bit;
    uint32_t does;
    uint16_t uses[TRACKED_ARGUMENTS];
    uint16_t unknown_uses; /* of pointers FROM_UNKNOWN */
    ValueId at;            /* the instruction in hand */
    VEC(Blame) blames;
    Arena *arena;
    Trace *trace;
    bool is_abandoned;
} ConductScan;

void conduct_explain(const ConductScan *scan, const Conduct *conduct);

#endif
