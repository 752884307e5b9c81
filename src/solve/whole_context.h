/* The must-be-executed context of an instruction across calls, once the module is solved. Linear in
 * the functions that it enters. Instructions are those of the functions as they were read. */
#ifndef IRF_SOLVE_WHOLE_CONTEXT_H
#define IRF_SOLVE_WHOLE_CONTEXT_H

#include "solve/solve.h"

typedef struct {
    bool forward, backward;
    bool across_blocks, into_callees;
} ContextReach;

#define WHOLE_CONTEXT ((ContextReach){true, true, true, true})

typedef struct {
    FunctionId function;
    ValueId instruction;
    ValueId through; /* the call of the first function within which it runs, or NO_VALUE */
    bool has_run;    /* otherwise it will */
} ContextItem;

typedef VEC(ContextItem) ContextItems;

/* Within one defined function, as it was read. */
Context *solution_context(const Solution *solution, FunctionId id, Arena *arena);

/* `start` and what will run, in order; then what has run, latest first; then what runs in callees.
 * Each instruction is listed once. */
ContextItems context_list(const Solution *solution, Context *context, ValueId start,
                          ContextReach reach, Arena *arena);

/* Whenever `a` of `function` runs, has `b` of `other` run, or will it? With a `trace`, on which a
 * pass has begun, its last step then has the proof or the obstacle. */
bool solution_runs(const Solution *solution, FunctionId function, ValueId a, FunctionId other,
                   ValueId b, Arena *arena, Trace *trace);

#endif
