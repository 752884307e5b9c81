/* Where scalar evolution is worth its cost. It takes twenty times as long to ask as plain ranges,
 * and in real code nearly all that it adds to them is about the phis at the head of a loop. */
#ifndef IRF_REWRITE_COUNTER_H
#define IRF_REWRITE_COUNTER_H

#include "bounds/bounds.h"
#include "solve/analysis.h"

/* The loop at whose head the value is a phi, or NO_LOOP. */
static inline LoopId counter_loop(const Analysis *analysis, ValueId id)
{
    const Value *value = value_at(analysis->function, id);
    return value->op == OP_PHI ? loop_headed_by(&analysis->flow->loops, value->block) : NO_LOOP;
}

/* Scalar evolution, with the loop of this value counted if it is a counter. Most loops are never
 * asked about, and to count them all would double the cost of the rewrites. */
static inline Evolution *counter_evolution(Analysis *analysis, ValueId id)
{
    if (!analysis->evolution)
        analysis->evolution = evolution_new(analysis->values);
    Evolution *evolution = analysis->evolution;
    LoopId loop = counter_loop(analysis, id);
    if (id_exists(loop) && !evolution_known_count(evolution, loop))
        bounds_tighten(evolution, loop, evolution_count(evolution, loop));
    return evolution;
}

#endif
