/* Counts of `counter != limit` and `counter == limit`, for an invariant limit. */
#include "scev/exit.h"
#include "scev/modular.h"
#include "scev/node.h"
#include "scev/steps.h"

static ExitCount conclude(Race *race, Rule rule, ExprId exact)
{
    Scene *scene = race->scene;
    if (!id_exists(exact))
        return exit_blocked(BLOCKED_COUNT_TOO_LARGE, NO_VALUE);
    Range range = scene_range(scene, exact);
    if (range_is_constant(range))
        exact = expr_constant(scene->exprs, range.umin, range.width);
    return because_of(scene->evolution->trace, rule, race->test.condition,
                      exit_exactly(scene->exprs, exact, range.umax));
}

/* The least k for which `k * stride` is `distance` modulo 2^width, if there is one. */
static ExprId solve_congruence(Race *race, ExprId distance, Int stride)
{
    Exprs *exprs = race->scene->exprs;
    unsigned width = expr_width(exprs, distance), twos = int_trailing_zeros(stride, width);
    Int inverse = int_truncate(modular_inverse(stride >> twos % INT_MAX_WIDTH), width - twos);
    return race_quotient(race, expr_scale(exprs, distance, inverse),
                         expr_constant(exprs, (Int)1 << twos % INT_MAX_WIDTH, width));
}

static unsigned steps_onward(bool falls)
{
    return STEPS_SIGNED | STEPS_OFFSET | (falls ? STEPS_DOWN : STEPS_UP);
}

/* A counter that cannot wrap, and that nothing else stops, must land on its limit. */
static bool must_land(Race *race, bool falls)
{
    Race attempt = *race;
    if (!test_is_only_way_out(race->counting, &race->test) ||
        !race_steps(&attempt, false, steps_onward(falls)) || !race_cannot_overflow(&attempt))
        return false;
    *race = attempt;
    return true;
}

static ExitCount count_constant_stride(Race *race, ExprId distance, ExprId stride, bool falls)
{
    Scene *scene = race->scene;
    Exprs *exprs = scene->exprs;
    Int size = expr_at(exprs, stride)->constant, power = size & -size;
    if (scene_divides(scene, size, distance))
        return conclude(race, RULE_LANDS_ON_LIMIT, race_quotient(race, distance, stride));
    bool is_constant = expr_is(exprs, distance, EXPR_CONSTANT);
    if (!is_constant && must_land(race, falls))
        return conclude(race, RULE_MUST_LAND_ON_LIMIT, race_quotient(race, distance, stride));
    if (scene_divides(scene, power, distance))
        return conclude(race, RULE_WRAPS_ONTO_LIMIT, solve_congruence(race, distance, size));
    if (is_constant)
        return because_of(scene->evolution->trace, RULE_TEST_ALWAYS_PASSES, race->test.condition,
                          exit_never());

    unsigned width = expr_width(exprs, stride);
    ExprId missed_by = expr_urem(exprs, distance, expr_constant(exprs, power, width));
    if (race_must_end(race) || race_assume(race, (Assumption){ASSUME_COMPARISON, ICMP_EQ, missed_by,
                                                              expr_constant(exprs, 0, width)}))
        return conclude(race, RULE_MUST_LAND_ON_LIMIT, solve_congruence(race, distance, size));
    ExitCount count = exit_blocked(BLOCKED_MAY_STEP_OVER_LIMIT, NO_VALUE);
    count.unless = missed_by;
    count.when = id_exists(missed_by) ? solve_congruence(race, distance, size) : NO_EXPR;
    if (!id_exists(count.when) || !race_steps(race, false, steps_onward(falls)))
        return count;
    /* It cannot wrap, so it lands on the limit only if that is whole steps away. */
    count.unless = expr_urem(exprs, distance, stride);
    count.when = id_exists(count.unless) ? race_quotient(race, distance, stride) : NO_EXPR;
    count.bounded = true;
    count.max = int_mask(width) / size + 1;
    return because_of(scene->evolution->trace, RULE_LANDS_OR_NEVER, race->test.condition, count);
}

/* A stride of zero leaves at once or never. Division by zero gives the former. */
static ExitCount count_variable_stride(Race *race, ExprId distance, ExprId stride, bool falls)
{
    Scene *scene = race->scene;
    bool may_be_zero = scene_range(scene, stride).umin == 0;
    if (may_be_zero && !race_must_end(race))
        return exit_blocked(BLOCKED_STEP_MAY_BE_ZERO, NO_VALUE);
    if (!must_land(race, falls) && !(scene_is_power_of_two(scene, stride) && race_must_end(race)))
        return exit_blocked(BLOCKED_MAY_STEP_OVER_LIMIT, NO_VALUE);
    if (may_be_zero)
        stride = expr_extreme(scene->exprs, EXPR_UMAX, stride,
                              expr_constant(scene->exprs, 1, expr_width(scene->exprs, stride)));
    return conclude(race, RULE_MUST_LAND_ON_LIMIT, expr_udiv(scene->exprs, distance, stride));
}

ExitCount count_until_equal(Race *race)
{
    Exprs *exprs = race->scene->exprs;
    Range step = scene_range(race->scene, race->step);
    bool falls = step.smin < 0 && step.smax <= 0;
    ExprId distance = falls ? expr_sub(exprs, race->start, race->test.right)
                            : expr_sub(exprs, race->test.right, race->start);
    ExprId stride =
        range_is_constant(step) ? expr_constant(exprs, step.umin, step.width) : race->step;
    stride = expr_scale(exprs, stride, falls ? -1 : 1);
    if (!id_exists(distance) || !id_exists(stride))
        return exit_blocked(BLOCKED_COUNT_TOO_LARGE, NO_VALUE);
    if (expr_is_zero(exprs, distance))
        return conclude(race, RULE_TEST_FAILS_AT_ONCE, distance);
    if (range_is_constant(step) && step.umin != 0)
        return count_constant_stride(race, distance, stride, falls);
    if (step.smin == -1 && step.smax == 1 && step.umin == 1) /* it is its own inverse */
        return conclude(race, RULE_LANDS_ON_LIMIT, expr_mul(exprs, distance, stride));
    if (step.smin < 0 && !falls)
        return exit_blocked(BLOCKED_MAY_STEP_OVER_LIMIT, NO_VALUE);
    return count_variable_stride(race, distance, stride, falls);
}

/* A counter that moves equals its limit in the first round at most. */
ExitCount count_while_equal(Race *race)
{
    Exprs *exprs = race->scene->exprs;
    ExprId apart = expr_sub(exprs, race->start, race->test.right);
    if (!id_exists(apart))
        return exit_blocked(BLOCKED_COUNT_TOO_LARGE, NO_VALUE);
    if (scene_range(race->scene, race->step).umin == 0 &&
        scene_range(race->scene, apart).umin == 0 && !race_must_end(race))
        return exit_blocked(BLOCKED_STEP_MAY_BE_ZERO, NO_VALUE);
    ExprId one = expr_constant(exprs, 1, expr_width(exprs, apart));
    return conclude(race, RULE_EQUAL_ONCE,
                    expr_sub(exprs, one, expr_extreme(exprs, EXPR_UMIN, one, apart)));
}
