/* Bounds from a rank: a linear sum of the header's phis and of invariants that falls on every
 * round, and cannot fall below some floor. Private to this folder.
 *
 * The floor comes from a slack: a sum that is not negative in any round that takes a backedge. We
 * guess the rank from the slack, which needs no proof, and then prove its floor, fall and start. */
#ifndef IRF_BOUNDS_RANKING_H
#define IRF_BOUNDS_RANKING_H

#include "bounds/bounder.h"

typedef struct {
    Linear sum;             /* no term of it is poison */
    const Linear *opposite; /* null, or another such sum that confines the rank from above */
    const Point *point;     /* where, in each such round, that is so */
    Rule rule;              /* why, about `site` */
    ValueId site;
    const Condition *tests[2]; /* from which it comes; or null */
    unsigned rests_on;
} Slack;

/* Follows the loop's instructions back from a sum to the header's phis, and drops what leads
 * nowhere. False if it finds no phi. */
bool rank_guess(const Bounder *bounder, const Linear *slack, Linear *rank);

/* The Readings in which flags may keep the counter's step from wrapping. It is only a guess. */
unsigned rank_unwrapped_readings(const Bounder *bounder, ValueId counter);

/* For a rank that is confined as the round starts. False if it proves no bound at all. */
bool rank_try(Bounder *bounder, const Slack *slack, const Linear *rank);

/* For a slack that speaks of the values that the phis are about to take. */
bool rank_try_ahead(Bounder *bounder, const Slack *slack);

#endif
