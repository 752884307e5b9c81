/* The count of one exit: what the files that work it out share.
 *
 * Every round that takes a backedge has passed each test that is counted here, and did not branch
 * on poison there. If a test is never reached, the loop takes no backedge and any count will do. So
 * a count may use all that is known where the test stands. */
#ifndef IRF_SCEV_EXIT_H
#define IRF_SCEV_EXIT_H

#include "scev/count.h"
#include "scev/scene.h"

enum { MOST_PARTS = 24 }; /* tests of one exit */

typedef struct {
    Evolution *evolution;
    Exprs *exprs;
    LoopId loop;
    const Loop *shape;
    BlockId only_exit;        /* the one block from which a defined run can leave, or NO_BLOCK */
    ValueId dead_branch;      /* a branch to `unreachable` that `only_exit` ignores, or NO_VALUE */
    Assumptions *assumptions; /* null unless the count is to be predicated */
} Counting;

/* The loop goes on while `left stay right`. */
typedef struct {
    Predicate stay;
    ExprId left, right;
    ValueId left_value, right_value; /* NO_VALUE where no flags may be relied on */
    ValueId condition;               /* the instruction that computes the test */
    ValueId at;                      /* the terminator that acts on it */
    uint8_t trust;                   /* the MARKS_OF_TRUST of its sides */
    bool same_sign;
    bool is_whole;       /* the exit is taken by this test and no other */
    bool is_always_used; /* no earlier test can keep its poison from the branch */
} Test;

/* A test whose left side is an affine recurrence, with all that is needed to solve it. */
typedef struct {
    const Counting *counting;
    Scene *scene;
    Test test;
    ExprId start, step;
    uint8_t rests_on;
} Race;

static inline ExitCount exit_blocked(Rule obstacle, ValueId site)
{
    return (ExitCount){.block = NO_BLOCK,
                       .exact = NO_EXPR,
                       .symbolic_max = NO_EXPR,
                       .when = NO_EXPR,
                       .unless = NO_EXPR,
                       .obstacle = obstacle,
                       .obstacle_site = site};
}

static inline ExitCount exit_never(void)
{
    ExitCount count = exit_blocked(NO_RULE, NO_VALUE);
    count.never = true;
    return count;
}

static inline ExitCount exit_bounded(Int max, Rule obstacle, ValueId site)
{
    ExitCount count = exit_blocked(obstacle, site);
    count.bounded = true;
    count.max = max;
    return count;
}

/* Does it say anything of when the exit is taken? */
static inline bool exit_tells(const ExitCount *count)
{
    return count->bounded || count->never || id_exists(count->when);
}

/* count.c: the count of a loop that may not have had its turn. Null if that would nest too deep. */
const LoopCount *count_ahead(Evolution *evolution, LoopId loop);
/* evolution.c: the point at which the loop's header starts. */
ValueId evolution_entry(const Evolution *evolution, LoopId loop);
/* As `evolution_seen_from`. Adds what the counts that it uses rest on. */
ExprId evolution_after_loops(Evolution *evolution, ExprId expr, LoopId scope, uint8_t *rests_on);

/* first.c: in this round, exactly, which is at most `max`. `exact` may be NO_EXPR: too large. */
ExitCount exit_exactly(Exprs *exprs, ExprId exact, Int max);
/* The first of several ways out, which are tried in this order. */
ExitCount exit_first_of(const Counting *counting, const ExitCount *parts, uint32_t count,
                        bool is_sequential);

/* exit.c */
Counting counting_of(Evolution *evolution, LoopId loop, Assumptions *assumptions);
ExitCount exit_count(const Counting *counting, BlockId block);
/* The MARKS_OF_TRUST of a value that has been translated, if it is in the loop. */
uint8_t trust_within(const Counting *counting, ValueId value);

ExitCount count_branch(const Counting *counting, ValueId branch, bool stay_if); /* clause.c */
ExitCount test_count(const Counting *counting, Test test);                      /* test.c */

/* race.c: has the loop no way out but this test, and no way to stop? */
bool test_is_only_way_out(const Counting *counting, const Test *test);
/* May the race take for granted that its test ends the loop? If so, it now rests on
 * progress. */
bool race_must_end(Race *race);
/* May it take for granted that the counter is never left to overflow? */
bool race_cannot_overflow(Race *race);
/* The Steps of the left or right side, from the bound that other exits give or from flags, that
 * include one of `wanted`; or 0. */
unsigned race_steps(Race *race, bool of_right, unsigned wanted);
/* In a predicated count, assumes it and gives true. */
bool race_assume(Race *race, Assumption assumption);
/* `distance / stride`, in its simplest form. */
ExprId race_quotient(Race *race, ExprId distance, ExprId stride);

ExitCount count_until_equal(Race *race); /* equality.c */
ExitCount count_while_equal(Race *race);
ExitCount count_while_ordered(Race *race); /* ordered.c */

/* simulate.c: runs the loop, if `decider` depends on constants alone. It is a truth value that
 * keeps the loop going while it is `stay_if`, or a switch. */
ExitCount count_by_running(const Counting *counting, ValueId decider, bool stay_if);

#endif
