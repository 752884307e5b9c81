/* Counts of `counter < limit` and its kin.
 *
 * To treat all eight as one, numbers are read as places: their bits are flipped so that the test is
 * the unsigned "less". The counter then runs upward from `start`, by `stride`, toward `limit`. */
#include "scev/exit.h"
#include "scev/modular.h"
#include "scev/node.h"
#include "scev/steps.h"

enum { MOST_LAPS = 64 };

typedef struct {
    Int first, last;
} Places;

typedef struct {
    Race *race;
    Scene *scene;
    Exprs *exprs;
    Predicate order; /* strict */
    Int top;         /* the last place */
    ExprId start, limit, stride;
    Places starts, limits, strides;
    Int most_rounds; /* before the counter would wrap, if it is known not to */
    bool is_inclusive, limit_varies;
} Track;

static Places places_of(const Track *track, ExprId expr)
{
    Range range = scene_range(track->scene, expr);
    Int flip = order_flip(track->order, range.width), mask = int_mask(range.width);
    bool is_signed = track->order & AS_SIGNED;
    Int low = (is_signed ? (Int)range.smin & mask : range.umin) ^ flip;
    Int high = (is_signed ? (Int)range.smax & mask : range.umax) ^ flip;
    return (Places){MIN_OF(low, high), MAX_OF(low, high)};
}

static Int forward(const Track *track)
{
    return track->order & IF_LESS ? 1 : ~(Int)0;
}

static ExprId distance_between(const Track *track, ExprId from, ExprId to)
{
    return track->order & IF_LESS ? expr_sub(track->exprs, to, from)
                                  : expr_sub(track->exprs, from, to);
}

/* From the start to `limit`, or zero if that lies behind. */
static ExprId distance_ahead(const Track *track, ExprId limit)
{
    ExprKind later = extreme_picking(predicate_swapped(track->order));
    return distance_between(track, track->start,
                            expr_extreme(track->exprs, later, track->start, limit));
}

static ExprId number_at(const Track *track, Int place)
{
    unsigned width = expr_width(track->exprs, track->start);
    return expr_constant(track->exprs, place ^ order_flip(track->order, width), width);
}

static Int divide_up(Int distance, Int stride)
{
    if (stride == 1 || distance == 0)
        return distance;
    return (distance - 1) / stride + 1;
}

static ExitCount conclude(const Track *track, Rule rule, ExitCount count)
{
    return because_of(track->scene->evolution->trace, rule, track->race->test.condition, count);
}

static ExitCount after_rounds(const Track *track, Rule rule, Int rounds)
{
    ExprId exact = expr_constant(track->exprs, rounds, expr_width(track->exprs, track->start));
    return conclude(track, rule, exit_exactly(track->exprs, exact, rounds));
}

/* ---- Constants ---- */

/* Follows the counter from one end of the places that pass the test to where it lands next. */
static ExitCount count_constants(const Track *track)
{
    Int place = track->starts.first, stride = track->strides.first, top = track->top, rounds = 0;
    Int last_passing = track->limits.first - !track->is_inclusive;
    bool backward = stride > top / 2;
    for (unsigned lap = 0; lap < MOST_LAPS; lap++) {
        Int more = backward ? place / (top - stride + 1) : (last_passing - place) / stride;
        if (more >= top - rounds)
            break;
        rounds += more + 1;
        place = (place + (more + 1) * stride) & top;
        if (place > last_passing)
            return after_rounds(track, RULE_PASSES_LIMIT, rounds);
    }
    return exit_blocked(BLOCKED_COUNTER_MAY_WRAP, NO_VALUE);
}

/* ---- Keeping the counter on the track ---- */

static unsigned steps_along(const Track *track, bool against, Range step)
{
    bool rises = ((track->order & IF_LESS) != 0) != against;
    if (!(track->order & AS_SIGNED))
        return rises ? STEPS_UP : STEPS_DOWN;
    return (rises ? step.smin >= 0 : step.smax <= 0) ? STEPS_SIGNED : 0;
}

static void limit_rounds(Track *track, bool is_reached)
{
    Int rounds = (track->top - track->starts.first) / MAX_OF(track->strides.first, 1);
    rounds += !is_reached && rounds != ~(Int)0;
    track->most_rounds = MIN_OF(track->most_rounds, rounds);
}

/* Does each round that starts get as far as the test? */
static bool is_always_reached(const Track *track)
{
    const Race *race = track->race;
    Context *context = track->scene->evolution->values->context;
    return race->test.is_always_used &&
           context_starts_every_round(context, race->counting->loop, race->test.at);
}

/* A counter that moved the wrong way would pass the test until it overflowed. So if that is
 * undefined, the test must fail at once, whatever the stride is taken to be. */
static bool steps_either_way(Track *track)
{
    Race attempt = *track->race;
    unsigned wanted = track->order & AS_SIGNED ? STEPS_SIGNED : STEPS_OFFSET;
    if (track->limit_varies || !test_is_only_way_out(attempt.counting, &attempt.test) ||
        !race_steps(&attempt, false, wanted) || !race_cannot_overflow(&attempt))
        return false;
    *track->race = attempt;
    if (track->strides.first > track->top / 2 + 1)
        track->most_rounds = 0;
    return true;
}

/* Does the counter reach or pass the limit before it wraps? */
static bool stays_on_track(Track *track)
{
    Race *race = track->race;
    Trace *trace = track->scene->evolution->trace;
    Int room = track->top - track->limits.last;
    if (track->strides.last <= !track->is_inclusive ||
        track->strides.last - !track->is_inclusive <= room)
        return true;
    if (track->strides.first < track->strides.last && !track->limit_varies &&
        scene_proves(track->scene, ICMP_ULE,
                     expr_add_constant(track->exprs, track->stride, -(Int)!track->is_inclusive),
                     distance_between(track, track->limit, number_at(track, track->top))))
        return true;
    bool is_plain = !track->limit_varies && track->strides.first == track->strides.last;
    if (is_plain && !track->is_inclusive && track->strides.first &&
        scene_divides(track->scene, track->strides.first,
                      distance_between(track, track->start, track->limit))) {
        limit_rounds(track, true);
        return because_of(trace, RULE_LANDS_ON_LIMIT, race->test.condition, true);
    }

    if (race_steps(race, false, steps_along(track, false, scene_range(track->scene, race->step)))) {
        limit_rounds(track, is_always_reached(track));
        return true;
    }
    /* After it wraps, a stride that is a power of two brings only places that have passed. */
    if (steps_either_way(track) ||
        (!track->limit_varies && scene_is_power_of_two(track->scene, track->stride) &&
         race_must_end(race))) {
        limit_rounds(track, true);
        return true;
    }
    AssumptionKind kind =
        track->order & AS_SIGNED ? ASSUME_NO_SIGNED_WRAP : ASSUME_NO_UNSIGNED_WRAP;
    if (track->strides.last > track->top / 2 ||
        !race_assume(race, (Assumption){.kind = kind, .left = race->test.left}))
        return false;
    limit_rounds(track, true);
    return true;
}

/* A stride of zero leaves at once or never. */
static bool keeps_moving(Track *track)
{
    if (track->strides.first != 0)
        return true;
    Exprs *exprs = track->exprs;
    ExprId one = expr_constant(exprs, 1, expr_width(exprs, track->stride));
    if (track->limit_varies ||
        (!race_must_end(track->race) &&
         !race_assume(track->race, (Assumption){ASSUME_COMPARISON, ICMP_UGE, track->stride, one})))
        return false;
    track->stride = expr_extreme(exprs, EXPR_UMAX, track->stride, one);
    track->strides = (Places){1, MAX_OF(track->strides.last, 1)};
    return true;
}

/* `x <= n` is `x < n + 1` or `x - 1 < n`, if that does not wrap. Else it takes more bits. */
static bool make_strict(Track *track)
{
    Exprs *exprs = track->exprs;
    if (track->limits.last < track->top) {
        track->limit = expr_add_constant(exprs, track->limit, forward(track));
        track->limits = (Places){track->limits.first + 1, track->limits.last + 1};
    } else if (track->starts.first > 0) {
        track->start = expr_add_constant(exprs, track->start, -forward(track));
        track->starts = (Places){track->starts.first - 1, track->starts.last - 1};
    } else if (id_equal(track->limit, track->race->test.right) && !track->limit_varies &&
               race_must_end(track->race)) {
        scene_assume(track->scene, track->order, track->limit, number_at(track, track->top));
        track->limits = (Places){MIN_OF(track->limits.first, track->top - 1), track->top - 1};
        return make_strict(track);
    } else {
        unsigned width = 2 * expr_width(exprs, track->start);
        if (width > INT_MAX_WIDTH)
            return false;
        ExprKind extension = track->order & AS_SIGNED ? EXPR_SEXT : EXPR_ZEXT;
        track->start = expr_resize(exprs, extension, track->start, width);
        track->limit = expr_resize(exprs, extension, track->limit, width);
        track->stride = expr_resize(exprs, EXPR_ZEXT, track->stride, width);
        if (!id_exists(track->start) || !id_exists(track->limit))
            return false;
        track->order |= AS_SIGNED;
        track->top = int_mask(width);
        track->starts = places_of(track, track->start);
        track->limits = places_of(track, track->limit);
        return make_strict(track);
    }
    return id_exists(track->start) && id_exists(track->limit);
}

/* A limit that is a counter too, and comes toward this one, adds to the stride. It cannot wrap
 * while the test holds if there is room for one step of it behind the start. */
static bool add_oncoming_limit(Track *track, ExprId first, ExprId step)
{
    ExprId stride = expr_scale(track->exprs, step, -forward(track));
    if (!id_exists(stride))
        return false;
    Range strides = scene_range(track->scene, stride);
    if (strides.umax > track->top - track->strides.last)
        return false;
    if (strides.umax - !track->is_inclusive > track->starts.first &&
        !race_steps(track->race, true, steps_along(track, true, scene_range(track->scene, step))))
        return false;
    if (track->strides.first == 0) /* the counter may stand still, so its room limits nothing */
        track->most_rounds = ~(Int)0;
    track->limit = first;
    track->stride = expr_add(track->exprs, track->stride, stride);
    track->strides.first += strides.umin;
    track->strides.last += strides.umax;
    track->limit_varies = false;
    return true;
}

/* ---- The count ---- */

static ExprId rounds_to_cover(const Track *track, ExprId distance)
{
    Exprs *exprs = track->exprs;
    if (track->strides.last == 1 || !id_exists(distance))
        return distance;
    Range range = scene_range(track->scene, distance);
    if (track->strides.last - 1 <= track->top - range.umax) {
        ExprId padded = expr_add_constant(exprs, expr_add(exprs, distance, track->stride), -1);
        return race_quotient(track->race, padded, track->stride);
    }
    ExprId first = expr_constant(exprs, 1, range.width);
    if (range.umin == 0)
        first = expr_extreme(exprs, EXPR_UMIN, first, distance);
    return expr_add(exprs, first,
                    expr_udiv(exprs, expr_sub(exprs, distance, first), track->stride));
}

static ExitCount count_on_track(Track *track)
{
    Scene *scene = track->scene;
    Exprs *exprs = track->exprs;
    Int farthest = track->limits.last - MIN_OF(track->starts.first, track->limits.last);
    ExprId distance = distance_between(track, track->start, track->limit);
    if (!track->limit_varies && id_exists(distance)) {
        Int largest = scene_range(scene, distance).umax;
        farthest = MIN_OF(farthest, largest);
    }
    Int max = divide_up(farthest, track->strides.first);
    max = MIN_OF(max, track->most_rounds);
    if (track->limit_varies)
        return conclude(track, RULE_PASSES_ANY_LIMIT,
                        exit_bounded(max, BLOCKED_LIMIT_CHANGES, NO_VALUE));

    if (track->starts.last > track->limits.first &&
        !scene_proves(scene, track->order | IF_EQUAL, track->start, track->limit))
        distance = distance_ahead(track, track->limit);
    return conclude(track, RULE_PASSES_LIMIT,
                    exit_exactly(exprs, rounds_to_cover(track, distance), max));
}

/* A counter that runs backward leaves when it wraps, if it then lands beyond the limit. */
static ExitCount count_to_wrap(Track *track)
{
    Exprs *exprs = track->exprs;
    Int back = track->top - track->strides.first + 1;
    if (track->limit_varies || track->strides.first != track->strides.last || back == 0 ||
        back - !track->is_inclusive > track->top - track->limits.last)
        return exit_blocked(BLOCKED_COUNTER_MAY_WRAP, NO_VALUE);
    Int max = MIN_OF(track->starts.last, track->limits.last - !track->is_inclusive) / back + 1;
    ExprId place = distance_between(track, number_at(track, 0), track->start);
    ExprId rounds =
        expr_add_constant(exprs, expr_udiv(exprs, place, expr_scale(exprs, track->stride, -1)), 1);
    if (!scene_proves(track->scene, track->race->test.stay, track->start, track->limit)) {
        ExprId limit =
            expr_add_constant(exprs, track->limit, track->is_inclusive ? forward(track) : 0);
        ExprId one = expr_constant(exprs, 1, expr_width(exprs, track->start));
        rounds = expr_mul(exprs, rounds,
                          expr_extreme(exprs, EXPR_UMIN, one, distance_ahead(track, limit)));
    }
    return conclude(track, RULE_WRAPS_PAST_LIMIT, exit_exactly(exprs, rounds, max));
}

/* Names the step as the obstacle, if it is one value that is not known to be positive. */
static ExitCount blame_step(const Track *track, ExitCount otherwise)
{
    const Expr *stride = expr_at(track->exprs, track->stride);
    if (stride->kind == EXPR_ZEXT || stride->kind == EXPR_SEXT)
        stride = expr_at(track->exprs, stride->operands[0]);
    bool is_positive = track->strides.first > 0 &&
                       (track->strides.last <= track->top / 2 || !(track->order & AS_SIGNED));
    if (otherwise.bounded || is_positive || stride->kind != EXPR_VALUE)
        return otherwise;
    return exit_blocked(BLOCKED_STEP_MAY_NOT_BE_POSITIVE, stride->value);
}

static ExitCount count_in_order(Race *race)
{
    Exprs *exprs = race->scene->exprs;
    LoopId loop = race->counting->loop;
    Track track = {.race = race,
                   .scene = race->scene,
                   .exprs = exprs,
                   .order = race->test.stay & ~IF_EQUAL,
                   .top = int_mask(expr_width(exprs, race->start)),
                   .start = race->start,
                   .limit = race->test.right,
                   .most_rounds = ~(Int)0,
                   .is_inclusive = race->test.stay & IF_EQUAL,
                   .limit_varies = !expr_is_invariant(exprs, race->test.right, loop)};
    track.stride = expr_scale(exprs, race->step, forward(&track));
    if (!id_exists(track.stride))
        return exit_blocked(BLOCKED_COUNT_TOO_LARGE, NO_VALUE);
    Range strides = scene_range(race->scene, track.stride);
    track.strides = (Places){strides.umin, strides.umax};
    track.starts = places_of(&track, track.start);
    track.limits = places_of(&track, track.limit);
    if (track.starts.first > track.limits.last ||
        (track.starts.first == track.limits.last && !track.is_inclusive))
        return after_rounds(&track, RULE_TEST_FAILS_AT_ONCE, 0);
    if (track.is_inclusive && track.limits.first == track.top)
        return conclude(&track, RULE_TEST_ALWAYS_PASSES, exit_never());

    ExitCount other = exit_blocked(BLOCKED_COUNTER_MAY_WRAP, NO_VALUE);
    if (track.starts.first == track.starts.last && track.limits.first == track.limits.last &&
        range_is_constant(strides) && strides.umin)
        other = count_constants(&track);
    else if (strides.umin > track.top / 2)
        other = count_to_wrap(&track);
    if (id_exists(other.exact))
        return other;

    ExprId first, step;
    bool limit_counts = expr_as_affine(exprs, track.limit, loop, &first, &step);
    if (!stays_on_track(&track))
        return blame_step(&track, other);
    if (limit_counts)
        add_oncoming_limit(&track, first, step);
    if (!keeps_moving(&track))
        return blame_step(&track, exit_blocked(BLOCKED_STEP_MAY_BE_ZERO, NO_VALUE));
    if (limit_counts && !track.limit_varies) {
        Places firsts = places_of(&track, first);
        track.limits = (Places){firsts.first, MIN_OF(firsts.last, track.limits.last)};
    }
    if (track.is_inclusive && !make_strict(&track))
        return exit_blocked(BLOCKED_COUNT_TOO_LARGE, NO_VALUE);
    return count_on_track(&track);
}

/* Where both sides have one sign, the test may be read in the other order too. */
ExitCount count_while_ordered(Race *race)
{
    Race twin = *race;
    twin.test.stay ^= AS_SIGNED;
    ExitCount count = count_in_order(race);
    if (!race->test.same_sign || expr_is(race->scene->exprs, count.exact, EXPR_CONSTANT) ||
        count.never)
        return count;
    ExitCount second = count_in_order(&twin);
    if (!second.bounded || (count.bounded && second.max >= count.max) ||
        (id_exists(count.exact) && !id_exists(second.exact)))
        return count;
    *race = twin;
    race->rests_on |= RESTS_ON_UB;
    return second;
}
