/* What the arguments for a bound share. Private to this folder. */
#ifndef IRF_BOUNDS_BOUNDER_H
#define IRF_BOUNDS_BOUNDER_H

#include "bounds/bounds.h"
#include "bounds/maximum.h"

/* A search for a loop's start goes through many cases only while it may end below this. */
enum { SMALL_COUNT = 1 << 24 };
#define AIM_SMALL AIM_BELOW(SMALL_COUNT)

enum { MOST_TESTS = 10, MOST_EDGES = 8, MOST_COUNTERS = 12 };

typedef struct {
    Evolution *evolution;
    Values *values;
    const Function *function;
    const LoopForest *loops;
    Trace *trace;
    LoopId id;
    const Loop *loop;
    LoopCount *count;
    bool is_counted; /* scalar evolution has found a bound */

    Point round_end; /* every round that takes a backedge comes here */
    uint32_t test_count;
    Condition tests[MOST_TESTS]; /* made in the loop, and true there */
    uint32_t stuck_count;
    Summand stuck[MOST_EDGES]; /* counters that were not found to fall, times 1 or -1 */
    Maximiser maximiser;
} Bounder;

/* Starts an attempt, which must end in one of the two calls below. */
TraceMark bounder_begin(Bounder *bounder);
/* The loop takes at most `max` backedges. Keeps that if it is news. `rests_on` may hold
 * RESTS_ON_RANGES, if the proof used what is known of values in the loop. */
enum { RESTS_ON_RANGES = 1 << 7 };
void bounder_offer(Bounder *bounder, TraceMark mark, SignedInt max, unsigned rests_on);

static inline void bounder_abandon(Bounder *bounder, TraceMark mark)
{
    trace_discard(bounder->trace, mark);
}

/* The most that a sum of header phis and invariants can be as the loop is entered. */
SignedInt bounder_on_entry(Bounder *bounder, const Linear *sum, Aim aim);

/* The value that a header phi takes on every backedge; NO_VALUE if there are several. */
static inline ValueId bounder_next_of(const Bounder *bounder, ValueId phi)
{
    return phi_common_operand(bounder->function, bounder->loops, value_at(bounder->function, phi),
                              true);
}

/* The value that it takes on the loop's one entry; NO_VALUE if there are several. */
static inline ValueId bounder_start_of(const Bounder *bounder, ValueId phi)
{
    return phi_start(bounder->function, bounder->loops, value_at(bounder->function, phi));
}

/* In the rounds that take a backedge. */
static inline Range bounder_range(Bounder *bounder, ValueId value)
{
    return point_range(&bounder->maximiser.points, &bounder->round_end, value);
}

/* False for a counter that is read or set anew on each round. */
bool bounder_may_move(const Bounder *bounder, ValueId counter);

/* Sets `round_end` and `tests`. */
void bounder_gather_tests(Bounder *bounder);

/* Has scalar evolution found all that the test can tell? It is only a guess. */
bool bounder_is_plain_test(const Bounder *bounder, const Condition *test);

/* False for NO_VALUE. */
static inline bool bounder_varies(const Bounder *bounder, ValueId value)
{
    return id_exists(value) &&
           loop_contains(bounder->loops, bounder->id, value_at(bounder->function, value)->block);
}

static inline bool bounder_is_counter(const Bounder *bounder, ValueId value)
{
    const Value *phi = value_at(bounder->function, value);
    return (phi->op == OP_PHI && id_equal(phi->block, bounder->loop->header)) ||
           id_equal(value, bounder->maximiser.cell.load);
}

/* The header's phis, one at a time from 0; NO_VALUE after the last that we look at. */
static inline ValueId bounder_counter(const Bounder *bounder, uint32_t index)
{
    ValueId id = {block_at(bounder->function, bounder->loop->header)->first + index};
    return index < MOST_COUNTERS && value_at(bounder->function, id)->op == OP_PHI ? id : NO_VALUE;
}

/* RESTS_ON_UB if a promise in the loop, such as `nsw` or an `assume`, may have had a say in what is
 * known of its tests; otherwise 0. */
unsigned bounder_trust(Bounder *bounder);

/* The arguments. Each offers what it finds. */
void bound_by_tests(Bounder *bounder); /* slack.c */
void bound_by_pairs_of_tests(Bounder *bounder);
void bound_by_objects(Bounder *bounder);
void bound_by_overflow(Bounder *bounder);
void bound_by_equality(Bounder *bounder); /* equality.c */
void bound_by_ring(Bounder *bounder);
void bound_by_orbit(Bounder *bounder); /* orbit.c */
void bound_by_state(Bounder *bounder); /* state.c */

#endif
