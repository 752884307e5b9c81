/* The count of a loop from those of its exits, and the table that keeps it. */
#include "scev/count.h"

#include "scev/exit.h"
#include "scev/node.h"

enum { MOST_COUNTED_AHEAD = 2, LARGEST_TRIP_MULTIPLE = 1 << 30, LARGEST_ODD_FACTOR_TRIED = 31 };

typedef enum {
    UNCOUNTED,
    COUNTED_AHEAD, /* for the sake of a loop around it; it is counted again in its turn */
    COUNTED,
} CountState;

typedef struct Counts {
    LoopCount *items;
    uint8_t *states;
    unsigned ahead; /* loops that are being counted out of turn */
} Counts;

static Counts *counts_of(Evolution *evolution)
{
    if (!evolution->counts) {
        uint32_t count = evolution->flow->loops.count;
        Counts counts = {NEW_RAW(evolution->arena, LoopCount, count),
                         NEW(evolution->arena, uint8_t, count), 0};
        evolution->counts = NEW_COPY(evolution->arena, Counts, &counts, 1);
    }
    return evolution->counts;
}

const LoopCount *evolution_known_count(const Evolution *evolution, LoopId loop)
{
    const Counts *counts = evolution->counts;
    return counts && counts->states[loop.index] == COUNTED ? &counts->items[loop.index] : NULL;
}

static LoopCount summarise(const Counting *counting, ExitCount *exits, uint32_t count)
{
    const Function *function = counting->evolution->function;
    ValueId site = block_terminator(function, counting->shape->header);
    if (counting->shape->has_unlisted_exit)
        exits[count] = exit_blocked(BLOCKED_EXIT_MAY_BE_SKIPPED, site);
    ExitCount first =
        exit_first_of(counting, exits, count + counting->shape->has_unlisted_exit, true);
    if (first.never)
        first = exit_blocked(BLOCKED_NO_WAY_OUT, site);
    if (first.bounded && !id_exists(first.symbolic_max))
        first.symbolic_max =
            expr_constant(counting->exprs, first.max, MAX_OF(int_bit_length(first.max), 32));
    return (LoopCount){.exact = first.exact,
                       .symbolic_max = first.symbolic_max,
                       .max = first.max,
                       .bounded = first.bounded,
                       .ends = first.bounded,
                       .rests_on = first.bounded ? first.rests_on : 0,
                       .symbolic_rests_on = first.rests_on | first.symbolic_rests_on,
                       .obstacle = first.obstacle,
                       .obstacle_site = id_exists(first.obstacle_site) ? first.obstacle_site : site,
                       .exits = exits,
                       .exit_count = count};
}

static ExitCount count_exit(const Counting *counting, BlockId block)
{
    Evolution *evolution = counting->evolution;
    if (!loop_may_be_reentered(evolution->values->context, counting->loop))
        return exit_count(counting, block);
    ExitCount count = exit_blocked(BLOCKED_LOOP_MAY_BE_REENTERED, NO_VALUE);
    count.block = block;
    return count;
}

/* Each assumption is kept only with a count that needs it. */
static LoopCount count_exits(const Counting *counting)
{
    const Loop *shape = counting->shape;
    Assumptions *assumptions = counting->assumptions;
    ExitCount *exits = NEW_RAW(counting->evolution->arena, ExitCount, shape->exit_count + 1);
    uint32_t count = 0;
    for (const Edge *edge = shape->exits; edge < shape->exits + shape->exit_count; edge++) {
        if (count && id_equal(exits[count - 1].block, edge->from))
            continue;
        uint32_t assumed = assumptions ? assumptions->count : 0;
        exits[count] = count_exit(counting, edge->from);
        if (assumptions && !exit_tells(&exits[count]))
            assumptions->count = assumed;
        count++;
    }
    return summarise(counting, exits, count);
}

/* A bound that one exit gives may keep the counter of another from wrapping. */
static void count_again_with_bound(const Counting *counting, LoopCount *count)
{
    ExitCount *exits = (ExitCount *)count->exits;
    bool has_gained = false;
    for (ExitCount *exit = exits; exit < exits + count->exit_count; exit++) {
        if (exit->obstacle != BLOCKED_COUNTER_MAY_WRAP &&
            exit->obstacle != BLOCKED_STEP_MAY_NOT_BE_POSITIVE)
            continue;
        ExitCount again = count_exit(counting, exit->block);
        if (id_exists(again.exact) || (again.bounded && !exit->bounded)) {
            *exit = again;
            has_gained = true;
        }
    }
    if (has_gained)
        *count = summarise(counting, exits, count->exit_count);
}

/* ---- The trace: the exits that bear on a topic are counted once more, for their notes ---- */

static void retell_exit(const Counting *counting, const ExitCount *exit)
{
    count_exit(counting, exit->block);
    Evolution *evolution = counting->evolution;
    if (!exit->never)
        trace_rule(evolution->trace, RULE_EXIT_ON_EVERY_ROUND,
                   block_terminator(evolution->function, exit->block));
}

static void tell_obstacles(const Counting *counting, const LoopCount *count)
{
    Trace *trace = counting->evolution->trace;
    trace_rule(trace, count->obstacle, count->obstacle_site);
    for (const ExitCount *exit = count->exits; exit < count->exits + count->exit_count; exit++)
        if (exit->obstacle && !id_equal(exit->obstacle_site, count->obstacle_site))
            trace_rule(trace, exit->obstacle, exit->obstacle_site);
}

static void tell_bound(const Counting *counting, const LoopCount *count)
{
    Evolution *evolution = counting->evolution;
    Trace *trace = evolution->trace;
    Topic bound = topic_of_loop(TOPIC_MAX_COUNT, evolution->function, counting->shape->header);
    Topic ends = topic_of_loop(TOPIC_LOOP_ENDS, evolution->function, counting->shape->header);
    TraceMark mark = trace_open(trace);
    if (!count->bounded) {
        tell_obstacles(counting, count);
        trace_give_up(trace, mark, bound);
        trace_cite(trace, bound);
        trace_give_up(trace, mark, ends);
        return;
    }
    const ExitCount *best = NULL;
    for (const ExitCount *exit = count->exits; exit < count->exits + count->exit_count; exit++)
        if (exit->bounded &&
            (!best || exit->max < best->max || (exit->max == best->max && !exit->rests_on)))
            best = exit;
    assert(best);
    retell_exit(counting, best);
    trace_conclude(trace, mark, bound, (Figures){count->max, 0});
    trace_cite(trace, bound);
    trace_rule(trace, RULE_BOUNDED_LOOP_ENDS, NO_VALUE);
    trace_conclude(trace, mark, ends, NO_FIGURES);
}

static void tell_exact(const Counting *counting, const LoopCount *count)
{
    Evolution *evolution = counting->evolution;
    Topic topic = topic_of_loop(TOPIC_EXACT_COUNT, evolution->function, counting->shape->header);
    TraceMark mark = trace_open(evolution->trace);
    if (!id_exists(count->exact)) {
        tell_obstacles(counting, count);
        trace_give_up(evolution->trace, mark, topic);
        return;
    }
    for (const ExitCount *exit = count->exits; exit < count->exits + count->exit_count; exit++)
        if (!exit->obstacle || id_exists(exit->when))
            retell_exit(counting, exit);
    if (count->exit_count > 1)
        trace_rule(evolution->trace, RULE_FIRST_OF_EXITS, NO_VALUE);
    trace_conclude(evolution->trace, mark, topic, NO_FIGURES);
}

/* ---- The table ---- */

LoopCount *evolution_count(Evolution *evolution, LoopId loop)
{
    Counts *counts = counts_of(evolution);
    LoopCount *count = &counts->items[loop.index];
    if (counts->states[loop.index] == COUNTED)
        return count;
    Counting counting = counting_of(evolution, loop, NULL);
    TraceMark mark = trace_open(evolution->trace);
    LoopCount first = count_exits(&counting);
    trace_discard(evolution->trace, mark);
    if (evolution->trace) {
        tell_bound(&counting, &first);
        tell_exact(&counting, &first);
    }
    *count = first;
    counts->states[loop.index] = COUNTED;
    if (!first.bounded || id_exists(first.exact))
        return count;

    LoopCount second = first; /* it is told while the table still holds what it was found from */
    count_again_with_bound(&counting, &second);
    trace_discard(evolution->trace, mark);
    if (evolution->trace && second.max < first.max)
        tell_bound(&counting, &second);
    if (evolution->trace && id_exists(second.exact))
        tell_exact(&counting, &second);
    *count = second;
    return count;
}

const LoopCount *count_ahead(Evolution *evolution, LoopId loop)
{
    Counts *counts = counts_of(evolution);
    if (counts->states[loop.index] == UNCOUNTED) {
        if (counts->ahead == MOST_COUNTED_AHEAD)
            return NULL;
        Counting counting = counting_of(evolution, loop, NULL);
        TraceMark mark = trace_open(evolution->trace);
        counts->ahead++;
        counts->items[loop.index] = count_exits(&counting);
        counts->ahead--;
        counts->states[loop.index] = COUNTED_AHEAD;
        trace_discard(evolution->trace, mark);
    }
    return &counts->items[loop.index];
}

LoopCount evolution_predicated_count(Evolution *evolution, LoopId loop, Assumptions *assumptions)
{
    const LoopCount *known = evolution_count(evolution, loop);
    if (id_exists(known->exact))
        return *known;
    Counting counting = counting_of(evolution, loop, assumptions);
    TraceMark mark = trace_open(evolution->trace);
    LoopCount count = count_exits(&counting);
    trace_discard(evolution->trace, mark);
    return count;
}

uint32_t evolution_trip_multiple(Evolution *evolution, LoopId loop)
{
    Exprs *exprs = &evolution->exprs;
    const LoopCount *count = evolution_count(evolution, loop);
    Int multiple = 1, constant;
    if (expr_as_constant(exprs, count->exact, &constant) && constant < UINT32_MAX)
        return (uint32_t)constant + 1;
    ExprId trips = expr_add_constant(exprs, count->exact, 1);
    if (!id_exists(trips))
        return 1;
    unsigned width = expr_width(exprs, trips);
    Scene scene;
    scene_start(&scene, evolution, evolution_entry(evolution, loop));
    while (2 * multiple <= MIN_OF(LARGEST_TRIP_MULTIPLE, int_mask(width)) &&
           scene_divides(&scene, 2 * multiple, trips))
        multiple *= 2;
    /* If `trips` has wrapped to zero it stands for 2^width, which has no odd divisor. */
    for (Int odd = 3; count->max < int_mask(width) && odd <= LARGEST_ODD_FACTOR_TRIED; odd += 2)
        while (odd * multiple <= LARGEST_TRIP_MULTIPLE &&
               scene_divides(&scene, odd * multiple, trips))
            multiple *= odd;
    return (uint32_t)multiple;
}
