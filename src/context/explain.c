/* Retraces an answer of the context for the trace, by walking the paths between its two ends. */
#include "context/forward.h"

/* A proof lists the calls and loops of this many instructions on the way. */
enum { STEPS_LISTED = 512 };

typedef struct ContextWalk {
    uint32_t *seen; /* by BlockId: the number of the last walk that queued it */
    BlockId *queue;
    uint32_t number, queued, steps;
    bool holds; /* if not, the walk looks for the nearest obstacle and notes nothing else */
} Walk;

static ValueId first_of(const Context *context, BlockId block)
{
    return (ValueId){block_at(context->function, block)->first};
}

static void note_visible_effect(const Context *context, const Loop *loop)
{
    for (uint32_t i = 0; i < MIN_OF(loop->blocks.count, STEPS_LISTED); i++) {
        if (!(context->effects->of_block[loop->blocks.items[i].index] & MAY_PROGRESS))
            continue;
        ValueId at = first_of(context, loop->blocks.items[i]);
        while (!effects_may(context->effects, at, MAY_PROGRESS))
            at.index++;
        trace_rule(context->trace, BLOCKED_LOOP_HAS_EFFECT, at);
        return;
    }
}

void context_explain_loop(Context *context, LoopId loop)
{
    if (!context->trace)
        return;
    const Loop *shape = loop_at(&context->flow->loops, loop);
    Rule rule = context_loop_ends(context, loop);
    trace_rule(context->trace, rule ? rule : BLOCKED_LOOP_MAY_SPIN,
               first_of(context, shape->header));
    if (rule == NO_RULE || rule == RULE_ENDS_BY_COUNT)
        trace_cite(context->trace,
                   topic_of_loop(TOPIC_LOOP_ENDS, context->function, shape->header));
    if (rule == NO_RULE && context_loop_must_progress(context, loop))
        note_visible_effect(context, shape);
}

/* If the instruction is a call, notes why it hands on control. */
static void note_call(const Context *context, ValueId at)
{
    const Value *value = value_at(context->function, at);
    if (!op_is_call(value->op) || value_intrinsic(context->function, value))
        return;
    effects_explain(context->effects, at, MAY_STOP, context->trace);
    if (!effects_may(context->effects, at, MAY_UNWIND))
        effects_explain(context->effects, at, MAY_UNWIND, context->trace);
}

void context_explain_calls(const Context *context, LoopId loop)
{
    BlockList blocks = loop_at(&context->flow->loops, loop)->blocks;
    for (uint32_t i = 0, steps = 0; context->trace && i < blocks.count && steps < STEPS_LISTED;
         i++) {
        const Block *block = block_at(context->function, blocks.items[i]);
        for (ValueId at = {block->first}; at.index < block->end && steps++ < STEPS_LISTED;
             at.index++)
            note_call(context, at);
    }
}

/* These return false once the walk is over. */
static bool pass_instruction(Context *context, ValueId at)
{
    Walk *walk = context->walk;
    const Value *value = value_at(context->function, at);
    if (effects_may_not_continue(context->effects, at)) {
        bool stops = effects_may(context->effects, at, MAY_STOP);
        effects_explain(context->effects, at, stops ? MAY_STOP : MAY_UNWIND, context->trace);
        return false;
    }
    if (!walk->holds)
        return true;
    if (value->op == OP_UNREACHABLE)
        trace_rule(context->trace, RULE_UNREACHABLE_NOT_REACHED, at);
    note_call(context, at);
    return ++walk->steps < STEPS_LISTED;
}

static bool pass_retreating_edge(Context *context, BlockId from, BlockId to)
{
    if (!dom_dominates(&context->flow->dom, to, from)) {
        if (context->walk->holds || !forward_cycles_end(context))
            trace_rule(context->trace,
                       context->walk->holds ? RULE_ENDS_BY_WILLRETURN : BLOCKED_CYCLE_MAY_SPIN,
                       block_terminator(context->function, from));
        return forward_cycles_end(context);
    }
    LoopId loop = loop_of(&context->flow->loops, to);
    bool ends = context_loop_ends(context, loop) != NO_RULE;
    if (ends == context->walk->holds)
        context_explain_loop(context, loop);
    return ends || context->walk->holds;
}

static bool pass_block(Context *context, ValueId at, ValueId goal)
{
    Walk *walk = context->walk;
    BlockId block = value_at(context->function, at)->block;
    for (; at.index < block_at(context->function, block)->end; at.index++) {
        if (id_equal(at, goal))
            return true;
        if (!pass_instruction(context, at))
            return false;
    }
    BlockList successors = forward_successors(context, block);
    for (uint32_t i = 0; i < successors.count; i++) {
        BlockId to = successors.items[i];
        if (cfg_edge_retreats(&context->flow->cfg, block, to) &&
            !pass_retreating_edge(context, block, to))
            return false;
        if (walk->seen[to.index] != walk->number)
            walk->queue[walk->queued++] = to;
        walk->seen[to.index] = walk->number;
    }
    return true;
}

/* True if it followed every path, to `goal` or out of the function. */
static bool walk_paths(Context *context, ValueId start, ValueId goal, bool holds)
{
    if (!context->walk) {
        uint32_t count = context->function->block_count;
        context->walk = NEW(context->arena, Walk, 1);
        context->walk->seen = NEW(context->arena, uint32_t, count);
        context->walk->queue = NEW_RAW(context->arena, BlockId, count);
    }
    Walk *walk = context->walk;
    *walk = (Walk){walk->seen, walk->queue, .number = walk->number + 1, .holds = holds};
    bool goes_on = pass_block(context, start, goal);
    for (uint32_t i = 0; goes_on && i < walk->queued; i++)
        goes_on = pass_block(context, first_of(context, walk->queue[i]), goal);
    return goes_on;
}

void context_explain(Context *context, ValueId a, ValueId b)
{
    Trace *trace = context->trace;
    Topic topic = topic_of_pair(TOPIC_RUNS, context->function, a, b);
    ValueId start = value_is_instruction(context->function, a) ? a : first_of(context, ENTRY_BLOCK);
    TraceMark mark = trace_open(trace);
    if (context_has_run(context, start, b) && !id_equal(start, b)) {
        trace_rule(trace, RULE_RUNS_BEFORE, b);
        trace_conclude(trace, mark, topic, NO_FIGURES);
    } else if (context_will_run(context, start, b)) {
        trace_rule(trace, RULE_RUNS_AFTER, b);
        walk_paths(context, start, b, true);
        trace_conclude(trace, mark, topic, NO_FIGURES);
    } else {
        if (walk_paths(context, start, b, false))
            trace_rule(trace, BLOCKED_PATH_AVOIDS, b);
        trace_give_up(trace, mark, topic);
    }
    trace_cite(trace, topic);
}
