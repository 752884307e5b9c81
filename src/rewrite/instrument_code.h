/* Writes checks as lines of IR. Each ends in a call of `@irfacts.check`, with a truth value, a
 * message and the number that was seen. */
#ifndef IRF_REWRITE_INSTRUMENT_CODE_H
#define IRF_REWRITE_INSTRUMENT_CODE_H

#include "rewrite/instrument.h"

/* The code for one function. */
typedef struct {
    const Body *body;
    const Function *function; /* as it was read */
    const Flow *flow;
    FunctionEdits *edits;
    Buffer *messages; /* definitions of globals */
    Arena *keep, *work;

    uint32_t name_count;
    Buffer lines;        /* not yet placed */
    bool has_counters;   /* each loop has a stack slot that counts its backedges */
    ValueId *first_load; /* by value of the copy: a dropped load that reads it */
    ValueId *next_load;  /* by value of the original */
} Coder;

/* False if there is no place for calls: it is `naked`, or has funclets. */
bool code_fits_function(const Function *function);

/* False, and nothing is written, if the check cannot be made where it belongs. */
bool code_check(Coder *coder, const Check *check);

#endif
