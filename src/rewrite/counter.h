/* Where scalar evolution is worth its cost. It takes twenty times as long to ask as plain ranges,
 * and in real code nearly all that it adds to them is about the phis at the head of a loop. */
#ifndef IRF_REWRITE_COUNTER_H
#define IRF_REWRITE_COUNTER_H

#include "solve/analysis.h"

/* The loop at whose head the value is a phi, or NO_LOOP. */
static inline LoopId counter_loop(const Analysis *analysis, ValueId id)
{
    const Value *value = value_at(analysis->function, id);
    return value->op == OP_PHI ? loop_headed_by(&analysis->flow->loops, value->block) : NO_LOOP;
}

#endif
