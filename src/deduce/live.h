/* The code of a function that can run. It leaves out what follows a call that does not return, the
 * handlers of calls that cannot throw, and the far side of a branch on a constant. Linear. */
#ifndef IRF_DEDUCE_LIVE_H
#define IRF_DEDUCE_LIVE_H

#include "cfg/cfg.h"
#include "effects/call_graph.h"
#include "effects/effects.h"

typedef struct {
    Effects *effects;
    uint32_t *ends; /* by BlockId: the instructions below this index can start; 0 if none */
} Live;

/* Finds the effects too. */
Live live_new(const Function *function, const Cfg *cfg, const Summaries *summaries, Arena *arena);

/* Reads the summaries of the callees again. */
void live_update(Live *live, const Cfg *cfg, const Summaries *summaries, Arena scratch);

static inline bool live_block(const Live *live, BlockId block)
{
    return live->ends[block.index] != 0;
}

static inline bool live_instruction(const Live *live, ValueId instruction)
{
    return instruction.index <
           live->ends[value_at(live->effects->function, instruction)->block.index];
}

/* Those successors of a live block that control can pass to. They are a slice of all of them. */
BlockList live_successors(const Live *live, BlockId block);

/* Notes the facts by which code was left out. With `graph`, those of the calls within a recursion
 * are still being proved. */
void live_explain(const Live *live, const CallGraph *graph, Trace *trace);

#endif
