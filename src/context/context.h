/* The must-be-executed context: what has run, and what must still run, whenever an instruction of
 * one function does. The tables are built at the first question, in O(E log B); after that each
 * question takes constant time.
 *
 * Backward it is the dominator tree. Forward it is the post-dominator tree of a graph in which each
 * instruction that may not hand on control, and each cycle that may not end, leads to the exit. A
 * path that is sure to reach `unreachable` is undefined, so it is left out.
 *
 * Questions leave no notes in the trace: a proof that uses an answer calls `context_cite`. Nothing
 * is claimed of unreachable blocks. */
#ifndef IRF_CONTEXT_CONTEXT_H
#define IRF_CONTEXT_CONTEXT_H

#include "cfg/flow.h"
#include "effects/effects.h"
#include "support/bitset.h"

typedef struct {
    const Function *function;
    const Flow *flow;
    const Effects *effects;
    Bitset counted;
    Arena *arena;
    Trace *trace;

    /* Built on demand. */
    const ValueId *segment_ends; /* by instruction, in blocks of several segments */
    const uint8_t *loop_effects;
    const struct ForwardTree *forward;
    struct ContextWalk *walk;
} Context;

/* `counted` holds each LoopId whose TOPIC_LOOP_ENDS is proved, and must not change; its words may
 * be null. The lazy tables come from `arena`. */
Context *context_new(const Function *function, const Flow *flow, const Effects *effects,
                     Bitset counted, Arena *arena, Trace *trace);

/* Builds every lazy table now, so that questions take nothing more from the arena. */
void context_build_all(Context *context);

/* Whenever instruction `a` starts, has `b` run in this call of the function? True for `a` itself.
 * In a loop `b` may have run in an earlier round only if `b` lies in a loop that `a` is not in. */
static inline bool context_has_run(const Context *context, ValueId a, ValueId b)
{
    return id_equal(a, b) || flow_precedes(context->function, context->flow, b, a);
}

/* Whenever `a` starts, is `b` sure to start, then or later? True for `a` itself. */
bool context_will_run(Context *context, ValueId a, ValueId b);

/* The same, and before `a` runs again: so `b` sees this very value of `a`. An argument stands for
 * the start of the function, here and above. */
bool context_will_run_on(Context *context, ValueId a, ValueId b);

/* Does `b` start in every round of the loop that starts, the last one included? For the rounds
 * that take a backedge, see `flow_on_every_round`. */
bool context_starts_every_round(Context *context, LoopId loop, ValueId b);

/* The forward context is a tree of segments. A segment is a run of instructions in one block of
 * which only the last may fail to hand on control. This is the last one of the segment of `a`. */
ValueId context_segment_end(Context *context, ValueId a);

/* The first block that is sure to be entered once the terminator of `block` starts, or NO_BLOCK. */
BlockId context_next_block(Context *context, BlockId block);

/* The parent of `a` in that tree: the next instruction that is sure to start, or NO_VALUE.
 * Following it never leads in a circle. */
ValueId context_next(Context *context, ValueId a);

/* The Effect bits of all the instructions of a loop together. */
unsigned context_loop_effects(Context *context, LoopId loop);

/* May a `longjmp` lead back into an earlier round of the loop? */
static inline bool loop_may_be_reentered(Context *context, LoopId loop)
{
    return context->effects->of_function & MAY_RETURN_TWICE &&
           context_loop_effects(context, loop) & MAY_RETURN_TWICE;
}

/* Why the loop cannot take its backedges for ever once it is entered: RULE_ENDS_BY_COUNT,
 * RULE_ENDS_BY_WILLRETURN (which rests on UB) or RULE_ENDS_BY_PROGRESS; NO_RULE if it may. An inner
 * loop or a call may still keep it from reaching an exit. */
Rule context_loop_ends(Context *context, LoopId loop);

/* Does the function or the loop's own metadata say `mustprogress`? */
static inline bool context_loop_must_progress(const Context *context, LoopId loop)
{
    return attrs_have(context->function->attrs->function, MUSTPROGRESS) ||
           loop_at(&context->flow->loops, loop)->must_progress;
}

/* Notes why the loop ends, or the obstacle. */
void context_explain_loop(Context *context, LoopId loop);

/* Of a loop that can neither stop nor unwind, notes why its calls return. */
void context_explain_calls(const Context *context, LoopId loop);

/* Concludes TOPIC_RUNS for `a` and `b`, or gives it up, and cites it. For `context_cite` only. */
__attribute__((cold)) void context_explain(Context *context, ValueId a, ValueId b);

/* Cites that `b` has run or will run whenever `a` does; if that is not so, what stands in the way.
 */
static inline void context_cite(Context *context, ValueId a, ValueId b)
{
    if (context->trace)
        context_explain(context, a, b);
}

#endif
