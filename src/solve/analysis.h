/* The analyses of one function, each built on those before it: effects, context, values, scalar
 * evolution and loop counts. All but the effects and the counts are lazy. */
#ifndef IRF_SOLVE_ANALYSIS_H
#define IRF_SOLVE_ANALYSIS_H

#include "cfg/flow.h"
#include "context/context.h"
#include "effects/effects.h"
#include "locals/promote.h"
#include "scev/count.h"
#include "value/values.h"

typedef struct Analysis {
    Body body;
    const Function *function; /* `body.function`: every id below is one of its ids */
    const Flow *flow;
    const AttrList *own; /* what the body may assume of its own arguments and behaviour */
    const Effects *effects;
    Context *context;
    Values *values;
    Evolution *evolution;
    const LoopCount *counts; /* by LoopId */
    Arena *arena;            /* where the lazy analyses grow */
    Trace *trace;            /* null in a normal run */
} Analysis;

/* `*arena` must stay where it is while the result is in use. `trace` may be null. */
Analysis *analysis_new(Body body, const Flow *flow, const AttrList *own, const Summaries *summaries,
                       Arena *arena, Trace *trace);

#endif
