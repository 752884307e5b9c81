/* What every analysis needs to know of a function's control flow. Post-dominators, frontiers and
 * irreducible cycles are separate, for those who ask. */
#ifndef IRF_CFG_FLOW_H
#define IRF_CFG_FLOW_H

#include "cfg/loops.h"

typedef struct {
    Cfg cfg;
    DomTree dom;
    LoopForest loops;
} Flow;

/* For a function with a body, which need not be verified. No pointer into it is kept. */
Flow flow_build(const Function *function, Arena *out, Arena scratch);

/* Is `value` defined on every path to the start of `instruction`? An argument or a constant always
 * is. An `invoke` counts on its unwind edge too: it has run there, but it has no result. */
static inline bool flow_precedes(const Function *function, const Flow *flow, ValueId value,
                                 ValueId instruction)
{
    BlockId from = value_at(function, value)->block, to = value_at(function, instruction)->block;
    if (!id_exists(from))
        return true;
    return id_equal(from, to) ? value.index < instruction.index
                              : dom_dominates(&flow->dom, from, to);
}

/* Does every path from the entry to `block` take this edge? False if another edge joins the
 * same blocks. */
bool flow_edge_dominates(const Flow *flow, BlockId from, BlockId to, BlockId block);

/* Does every round of the loop that takes a backedge pass through `block`, to its end? */
static inline bool flow_on_every_round(const Flow *flow, LoopId loop, BlockId block)
{
    return loop_contains(&flow->loops, loop, block) &&
           dom_dominates(&flow->dom, block, loop_at(&flow->loops, loop)->round_end);
}

#endif
