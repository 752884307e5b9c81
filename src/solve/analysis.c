#include "solve/analysis.h"

#include "bounds/bounds.h"

Analysis *analysis_new(Body body, const Flow *flow, const AttrList *own, const Effects *effects,
                       Arena *arena, Trace *trace)
{
    Analysis *analysis = NEW_RAW(arena, Analysis, 1);
    *analysis = (Analysis){body, body.function, flow, own, effects, .arena = arena, .trace = trace};
    analysis->context = context_new(body.function, flow, effects, (Bitset){0}, arena, trace);
    analysis->values =
        values_new(body.function, flow, effects, analysis->context, own, arena, trace);
    return analysis;
}

static void count_each_loop(Analysis *analysis)
{
    analysis->evolution = evolution_new(analysis->values);
    LoopCount *counts = NEW_RAW(analysis->arena, LoopCount, analysis->flow->loops.count);
    for (LoopId loop = {0}; loop.index < analysis->flow->loops.count; loop.index++) {
        LoopCount *count = evolution_count(analysis->evolution, loop);
        bounds_tighten(analysis->evolution, loop, count);
        counts[loop.index] = *count;
    }
    analysis->counts = counts;
}

/* A loop that is known to end lengthens the contexts around it, for all later questions. */
void analysis_count_loops(Analysis *analysis)
{
    count_each_loop(analysis);
    uint32_t loop_count = analysis->flow->loops.count;
    if (!loop_count)
        return;
    Bitset counted = bitset_new(analysis->arena, loop_count);
    for (uint32_t i = 0; i < loop_count; i++)
        if (analysis->counts[i].ends)
            (void)bitset_add(counted, i);
    analysis->context = context_new(analysis->function, analysis->flow, analysis->effects, counted,
                                    analysis->arena, analysis->trace);
    values_set_context(analysis->values, analysis->context);
}

bool analysis_tests_nonnull(const Analysis *analysis, ValueId comparison)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Site *site = sites_at(&analysis->sites, comparison, i);
        if (!site || !site->facts.nonnull)
            continue;
        trace_cite(analysis->trace, topic_of_site(analysis->function, site, ATTR_NONNULL));
        return true;
    }
    return false;
}
