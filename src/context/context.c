#include "context/context.h"

#include "context/forward.h"

Context *context_new(const Function *function, const Flow *flow, const Effects *effects,
                     Bitset counted, Arena *arena, Trace *trace)
{
    Context *context = NEW_RAW(arena, Context, 1);
    *context = (Context){function, flow, effects, counted, .arena = arena, .trace = trace};
    return context;
}

static bool may_be_cut(const Context *context, BlockId block)
{
    return context->effects->of_block[block.index] & (MAY_STOP | MAY_UNWIND);
}

static const ValueId *find_segment_ends(const Context *context)
{
    const Function *function = context->function;
    ValueId *ends = NEW_RAW(context->arena, ValueId, function->instruction_end);
    for (BlockId b = {0}; b.index < function->block_count; b.index++) {
        if (!may_be_cut(context, b))
            continue;
        ValueId end = block_terminator(function, b);
        for (ValueId at = {end.index + 1}; at.index-- > block_at(function, b)->first;) {
            if (effects_may(context->effects, at, MAY_STOP | MAY_UNWIND))
                end = at;
            ends[at.index] = end;
        }
    }
    return ends;
}

void context_build_all(Context *context)
{
    if (!context->segment_ends)
        context->segment_ends = find_segment_ends(context);
    if (!context->forward)
        context->forward = forward_build(context);
    if (context->flow->loops.count)
        context_loop_effects(context, (LoopId){0});
}

/* An argument or a constant stands for the first instruction. */
static ValueId start_of(const Context *context, ValueId a)
{
    const Function *function = context->function;
    return value_is_instruction(function, a) ? a : (ValueId){function->argument_count};
}

static BlockId block_of(const Context *context, ValueId instruction)
{
    return value_at(context->function, instruction)->block;
}

ValueId context_segment_end(Context *context, ValueId a)
{
    a = start_of(context, a);
    if (!may_be_cut(context, block_of(context, a)))
        return block_terminator(context->function, block_of(context, a));
    if (!context->segment_ends)
        context->segment_ends = find_segment_ends(context);
    return context->segment_ends[a.index];
}

BlockId context_next_block(Context *context, BlockId block)
{
    if (block_at(context->function, block)->successor_count == 0)
        return NO_BLOCK;
    if (!context->forward)
        context->forward = forward_build(context);
    return context->forward->next[block.index];
}

ValueId context_next(Context *context, ValueId a)
{
    if (!value_is_instruction(context->function, a))
        return start_of(context, a);
    if (!op_is_terminator(value_at(context->function, a)->op))
        return effects_may_not_continue(context->effects, a) ? NO_VALUE : (ValueId){a.index + 1};
    BlockId next = context_next_block(context, block_of(context, a));
    return id_exists(next) ? (ValueId){block_at(context->function, next)->first} : NO_VALUE;
}

static bool follows_in_segment(Context *context, ValueId a, ValueId b)
{
    return a.index <= b.index && b.index <= context_segment_end(context, a).index;
}

/* Is `b` sure to start after control has left the block of `a`? */
static bool follows_block(Context *context, ValueId a, ValueId b)
{
    const Function *function = context->function;
    BlockId from = block_of(context, a), to = block_of(context, b);
    if (!id_exists(to) ||
        !id_equal(context_segment_end(context, a), block_terminator(function, from)) ||
        !follows_in_segment(context, (ValueId){block_at(function, to)->first}, b))
        return false;
    BlockId next = context_next_block(context, from);
    return id_exists(next) && dom_dominates(&context->forward->tree, to, next);
}

bool context_will_run(Context *context, ValueId a, ValueId b)
{
    a = start_of(context, a);
    return follows_in_segment(context, a, b) || follows_block(context, a, b);
}

/* Given that `to` is sure to be entered after `from`: is that before `from` is entered again?
 *
 * The path between them takes no edge of an irreducible cycle, unless `willreturn` let us keep
 * those. So to come back to `from` it must pass the header of its loop, which `to` then
 * post-dominates. If `to` lies on every round, the path did not take a backedge to get there: it
 * left the loop, at an exit from which the header is sure to run again. */
static bool comes_before_repeat(const Context *context, BlockId from, BlockId to)
{
    const Flow *flow = context->flow;
    if (flow->loops.has_irreducible && forward_cycles_end(context))
        return id_equal(from, ENTRY_BLOCK);
    LoopId loop = loop_of(&flow->loops, from);
    if (!id_exists(loop) ||
        !dom_dominates(&context->forward->tree, to, loop_at(&flow->loops, loop)->header))
        return true;
    return flow_on_every_round(flow, loop, to) &&
           !bitset_has(context->forward->reentered, loop.index);
}

bool context_will_run_on(Context *context, ValueId a, ValueId b)
{
    a = start_of(context, a);
    return follows_in_segment(context, a, b) ||
           (follows_block(context, a, b) &&
            comes_before_repeat(context, block_of(context, a), block_of(context, b)));
}

bool context_starts_every_round(Context *context, LoopId loop, ValueId b)
{
    const LoopForest *loops = &context->flow->loops;
    ValueId start = {block_at(context->function, loop_at(loops, loop)->header)->first};
    return loop_contains(loops, loop, block_of(context, b)) &&
           context_will_run_on(context, start, b);
}

unsigned context_loop_effects(Context *context, LoopId loop)
{
    const LoopForest *loops = &context->flow->loops;
    if (!context->loop_effects) {
        uint8_t *effects = NEW(context->arena, uint8_t, loops->count);
        for (BlockId block = {0}; block.index < context->function->block_count; block.index++) {
            if (id_exists(loop_of(loops, block)))
                effects[loop_of(loops, block).index] |= context->effects->of_block[block.index];
        }
        for (uint32_t l = loops->count; l-- > 0;) {
            if (id_exists(loops->loops[l].parent))
                effects[loops->loops[l].parent.index] |= effects[l];
        }
        context->loop_effects = effects;
    }
    return context->loop_effects[loop.index];
}

Rule context_loop_ends(Context *context, LoopId loop)
{
    if (context->counted.words && bitset_has(context->counted, loop.index))
        return RULE_ENDS_BY_COUNT;
    if (forward_cycles_end(context))
        return RULE_ENDS_BY_WILLRETURN;
    if (context_loop_must_progress(context, loop) &&
        !(context_loop_effects(context, loop) & MAY_PROGRESS))
        return RULE_ENDS_BY_PROGRESS;
    return NO_RULE;
}
