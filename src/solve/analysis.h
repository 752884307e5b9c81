/* The analyses of one function, each built on those before it: effects, context, values, scalar
 * evolution and loop counts. All but the effects are lazy. */
#ifndef IRF_SOLVE_ANALYSIS_H
#define IRF_SOLVE_ANALYSIS_H

#include "cfg/flow.h"
#include "context/context.h"
#include "deduce/sites.h"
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
    const LoopCount *counts; /* by LoopId; null until `analysis_count_loops` */
    Sites sites;             /* empty until the whole module is solved */
    Arena *arena;            /* where the lazy analyses grow */
    Trace *trace;            /* null in a normal run */
} Analysis;

/* O(1). `*arena` must stay where it is while the result is in use. `trace` may be null. */
Analysis *analysis_new(Body body, const Flow *flow, const AttrList *own, const Effects *effects,
                       Arena *arena, Trace *trace);

/* Counts every loop, and tells the context which of them end. */
void analysis_count_loops(Analysis *analysis);

/* Does that unless it is done. */
static inline Analysis *analysis_with_counts(Analysis *analysis)
{
    if (!analysis->counts)
        analysis_count_loops(analysis);
    return analysis;
}

/* For a comparison with null: is the other operand non-null there, unless it is poison? Then its
 * step is cited. Logarithmic. */
bool analysis_tests_nonnull(const Analysis *analysis, ValueId comparison);

#endif
