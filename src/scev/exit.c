/* Which exits of a loop can be counted, and the count of each by its terminator. */
#include "scev/exit.h"

#include "scev/translate.h"

/* To enter it is undefined. */
static bool is_dead_end(const Function *function, BlockId block)
{
    return value_at(function, (ValueId){block_at(function, block)->first})->op == OP_UNREACHABLE;
}

static BlockId only_exit_of(const Function *function, const Loop *shape, ValueId *dead_branch)
{
    BlockId only = NO_BLOCK;
    for (const Edge *edge = shape->exits; edge < shape->exits + shape->exit_count; edge++) {
        if (is_dead_end(function, edge->to) && shape->exit_count > 1) {
            *dead_branch = block_terminator(function, edge->from);
            continue;
        }
        if (id_exists(only) && !id_equal(only, edge->from))
            return NO_BLOCK;
        only = edge->from;
    }
    return shape->has_unlisted_exit ? NO_BLOCK : only;
}

Counting counting_of(Evolution *evolution, LoopId loop, Assumptions *assumptions)
{
    const Loop *shape = loop_at(&evolution->flow->loops, loop);
    ValueId dead_branch = NO_VALUE;
    BlockId only_exit = only_exit_of(evolution->function, shape, &dead_branch);
    return (Counting){evolution, &evolution->exprs, loop,       shape,
                      only_exit, dead_branch,       assumptions};
}

/* Might the value be computed, in this round, from one of an inner loop? */
static bool comes_from_inner_loop(const Counting *counting, ValueId root)
{
    enum { MOST_SOURCES = 24 };
    const Function *function = counting->evolution->function;
    const LoopForest *loops = &counting->evolution->flow->loops;
    ValueId sources[MOST_SOURCES] = {root};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const Value *value = value_at(function, sources[next]);
        if (!loop_contains(loops, counting->loop, value->block) || value->op == OP_LOAD ||
            (value->op == OP_PHI && id_equal(value->block, counting->shape->header)))
            continue;
        if (!id_equal(loop_of(loops, value->block), counting->loop) ||
            value->operand_count > MOST_SOURCES - count)
            return true;
        for (uint32_t i = 0; i < value->operand_count; i++)
            sources[count++] = operand(function, value, i);
    }
    return false;
}

/* The marks and the count of an inner loop say nothing of the flags around it, which they trust. */
uint8_t trust_within(const Counting *counting, ValueId value)
{
    Evolution *evolution = counting->evolution;
    if (!id_exists(value) || !loop_contains(&evolution->flow->loops, counting->loop,
                                            value_at(evolution->function, value)->block))
        return 0;
    bool has_inner_loop = counting->shape->end > counting->loop.index + 1;
    return (translation_of(evolution)->marks[value.index] & MARKS_OF_TRUST) |
           (has_inner_loop && comes_from_inner_loop(counting, value) ? MARK_BY_FLAGS : 0);
}

/* Each case that leaves is a test of its own. One that leads to `unreachable` is left out: a bound
 * holds without it, but to say just when the loop leaves is to trust that it is not taken. */
static ExitCount count_switch(const Counting *counting, BlockId block)
{
    Evolution *evolution = counting->evolution;
    const Function *function = evolution->function;
    ValueId at = block_terminator(function, block);
    const Value *choice = value_at(function, at);
    uint32_t leaving[MOST_PARTS], count = 0;
    bool is_simple = true, has_dead_end = false;
    for (uint32_t i = 0; i < choice->operand_count && is_simple; i++) {
        BlockId to = block_successor(function, block, i);
        has_dead_end |= is_dead_end(function, to);
        if (loop_contains(&evolution->flow->loops, counting->loop, to) || is_dead_end(function, to))
            continue;
        is_simple = i > 0 && count < MOST_PARTS;
        if (is_simple)
            leaving[count++] = i;
    }
    ExitCount parts[MOST_PARTS],
        result = exit_blocked(BLOCKED_NOT_A_COUNTER, operand(function, choice, 0));
    for (uint32_t i = 0; is_simple && i < count; i++) {
        Test test = {.stay = ICMP_NE,
                     .left = evolution_of(evolution, operand(function, choice, 0)),
                     .right = evolution_of(evolution, operand(function, choice, leaving[i])),
                     .left_value = operand(function, choice, 0),
                     .right_value = NO_VALUE,
                     .condition = at,
                     .at = at,
                     .is_whole = count == 1,
                     .is_always_used = true};
        test.trust = trust_within(counting, test.left_value);
        parts[i] = test_count(counting, test);
    }
    if (is_simple && count)
        result = exit_first_of(counting, parts, count, false);
    if (has_dead_end && (result.never || id_exists(result.exact) || id_exists(result.when)))
        result.rests_on |= because_of(evolution->trace, RULE_DEAD_END_NEVER_TAKEN, at, RESTS_ON_UB);
    ExitCount run = id_exists(result.exact) ? result : count_by_running(counting, at, true);
    return run.bounded ? run : result;
}

static ExitCount count_terminator(const Counting *counting, BlockId block)
{
    const Function *function = counting->evolution->function;
    const Flow *flow = counting->evolution->flow;
    ValueId at = block_terminator(function, block);
    const Value *terminator = value_at(function, at);
    if (terminator->op != OP_BR && terminator->op != OP_SWITCH)
        return exit_blocked(BLOCKED_EXIT_HAS_NO_TEST, at);
    bool stay_if = loop_contains(&flow->loops, counting->loop, block_successor(function, block, 0));
    Int bits;
    if (terminator->op == OP_BR &&
        value_as_int(function, operand(function, terminator, 0), &bits) && bits == stay_if)
        return exit_never();
    if (!flow_on_every_round(flow, counting->loop, block))
        return exit_blocked(BLOCKED_EXIT_MAY_BE_SKIPPED, at);
    if (terminator->op == OP_SWITCH)
        return count_switch(counting, block);
    return count_branch(counting, at, stay_if);
}

/* No defined run takes it: it leads to `unreachable`, or is for a call that cannot unwind. */
static bool is_never_taken(const Counting *counting, BlockId block, uint8_t *rests_on)
{
    Evolution *evolution = counting->evolution;
    const Function *function = evolution->function;
    ValueId at = block_terminator(function, block);
    bool cannot_unwind = value_at(function, at)->op == OP_INVOKE &&
                         !effects_may(evolution->values->effects, at, MAY_UNWIND);
    BlockList successors = block_successors(function, block);
    for (uint32_t i = 0; i < successors.count - cannot_unwind; i++) {
        if (loop_contains(&evolution->flow->loops, counting->loop, successors.items[i]))
            continue;
        if (!is_dead_end(function, successors.items[i]))
            return false;
        *rests_on = RESTS_ON_UB;
    }
    trace_rule(evolution->trace, RULE_EXIT_NEVER_TAKEN, at);
    return true;
}

ExitCount exit_count(const Counting *counting, BlockId block)
{
    ExitCount count = count_terminator(counting, block);
    uint8_t rests_on = 0;
    if (!count.bounded && !count.never && is_never_taken(counting, block, &rests_on)) {
        count = exit_never();
        count.rests_on = rests_on;
    }
    if (count.obstacle && !id_exists(count.obstacle_site))
        count.obstacle_site = block_terminator(counting->evolution->function, block);
    count.block = block;
    return count;
}
