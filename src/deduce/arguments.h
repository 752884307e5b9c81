/* What all callers pass to the parameters of a local function that are not pointers: their ranges,
 * and whether they are defined. Each caller adds its calls; the order makes no difference. */
#ifndef IRF_DEDUCE_ARGUMENTS_H
#define IRF_DEDUCE_ARGUMENTS_H

#include <pthread.h>

#include "deduce/draft.h"
#include "deduce/live.h"
#include "value/values.h"

/* One argument of one call, for the trace. */
typedef struct Passing {
    const struct Passing *next;
    FunctionId caller;
    ValueId call;
    bool is_full, is_defined;
} Passing;

/* What has been passed to one parameter so far. */
typedef struct {
    Range range;                            /* of an integer */
    atomic_bool wants_range, wants_noundef; /* cleared once some call settles the matter */
    bool is_passed, may_be_undefined;
    const Passing *passings;
} Passed;

typedef struct {
    Passed **of; /* by FunctionId, then by parameter; null unless all its callers will be seen */
    pthread_mutex_t lock;
} Arguments;

/* What one call passes. The first is for an integer, and is false if that may be any number. Each
 * concludes or gives up the attribute of the call. */
bool argument_range(Values *values, const Value *call, uint32_t index, Range *range, Arena *keep);
bool argument_is_defined(Values *values, const Value *call, uint32_t index);

/* Null if the function has no parameter to learn about. */
Passed *arguments_expect(const Function *function, const AttrList *known, Arena *keep);

/* Has the function a call from which there is still something to learn? */
bool arguments_wanted(const Arguments *arguments, const Function *caller);

/* Adds what the calls of one function pass. Any number of threads may do so at once. */
void arguments_add(Arguments *arguments, Values *values, const Live *live, Arena *keep);

/* Once all callers are done, adds `range` and `noundef`. Gives the ATTR_BITs of what is new. */
uint64_t arguments_deduce(const Passed *passed, const Function *function, Draft *draft, Arena *keep,
                          Trace *trace);

#endif
