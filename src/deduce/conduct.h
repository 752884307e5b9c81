/* What a function never does: unwind, free, synchronise, return, touch a kind of memory, or keep,
 * read, write or free a pointer that it is given. One pass, or a few if a loop mixes pointers.
 *
 * These are safety facts: a run that breaks one does so at some first moment. So they may be
 * assumed of the calls within a recursion while they are proved of its bodies. */
#ifndef IRF_DEDUCE_CONDUCT_H
#define IRF_DEDUCE_CONDUCT_H

#include "cfg/flow.h"
#include "deduce/draft.h"
#include "deduce/live.h"
#include "effects/call_graph.h"

/* What may be done with a pointer: its CAPTURE bits, and these. */
enum {
    USE_ACCESS_SHIFT = 8,
    USE_READ = MEMORY_READ << USE_ACCESS_SHIFT,
    USE_WRITE = MEMORY_WRITE << USE_ACCESS_SHIFT,
    USE_FREE = 1 << 10,
    USE_ALL = (1 << 11) - 1,
};

/* What a function may do as a whole: its MEMORY_AT bits, and these. */
enum {
    DOES_UNWIND = 1 << 12,
    DOES_FREE = 1 << 13,
    DOES_SYNC = 1 << 14,
    DOES_RETURN = 1 << 15,
    DOES_RETURN_ALIAS = 1 << 16, /* return a pointer to anything but a new block of its own */
    DOES_PROGRESS = 1 << 17,     /* the opposite of a Summary's `is_quiet` */
    DOES_CALL_BACK = 1 << 18,
    DOES_RECURSE = 1 << 19,
    DOES_ALL = (1 << 20) - 1,
};

/* Later parameters get no such facts. */
enum { TRACKED_ARGUMENTS = 56 };

/* A zeroed one is that of a function that does nothing. */
typedef struct {
    uint32_t does;
    uint16_t uses[TRACKED_ARGUMENTS];
    bool is_abandoned; /* it is `conduct_unknown` */
} Conduct;

/* Adds what the body may do, given the summaries of its callees. True if that is news. With a
 * trace, each fact is concluded or given up. */
bool conduct_add(Conduct *conduct, const Live *live, const Flow *flow, const CallGraph *graph,
                 Arena scratch, Trace *trace);

/* The conduct of a function of which nothing is known. */
Conduct conduct_unknown(void);

/* Sets `draft` to the function's stated attributes and those that its conduct gives. */
Summary conduct_summary(const Conduct *conduct, const Function *function, Draft *draft);

#endif
