/* Brings one test into the form `counter stay limit`, and hands it to its solver. */
#include "scev/exit.h"
#include "scev/node.h"
#include "scev/translate.h"

/* ---- Counters under an extension ---- */

static bool is_extended_counter(const Race *race, ExprId expr)
{
    const Exprs *exprs = race->scene->exprs;
    ExprId start, step;
    return (expr_is(exprs, expr, EXPR_ZEXT) || expr_is(exprs, expr, EXPR_SEXT)) &&
           expr_as_affine(exprs, expr_at(exprs, expr)->operands[0], race->counting->loop, &start,
                          &step);
}

/* Is `limit` on that side of the end of the narrow numbers, or may the race assume so? */
static bool is_within(Race *race, Predicate side, ExprId limit, ExprId end, bool else_endless)
{
    if (scene_proves(race->scene, side, limit, end))
        return true;
    if (!else_endless || !race_must_end(race))
        return false;
    scene_assume(race->scene, side, limit, end);
    return true;
}

/* Compares before the extension, if the limit is a narrow number too. A limit beyond the far end
 * would keep the loop going for ever; one before the near end is as good as that end. */
static bool narrow_test(Race *race)
{
    Exprs *exprs = race->scene->exprs;
    Test *test = &race->test;
    const Expr *cast = expr_at(exprs, test->left);
    unsigned narrow = expr_width(exprs, cast->operands[0]);
    bool is_signed = cast->kind == EXPR_SEXT, is_order = !predicate_is_equality(test->stay);
    Predicate sense = is_order ? test->stay & AS_SIGNED : is_signed ? AS_SIGNED : 0;
    bool is_aligned = !is_signed || sense; /* the narrow numbers are one run in that order */
    Int flip = is_signed ? int_sign_bit(narrow) : 0;
    ExprId limit = test->right;
    for (unsigned is_top = 0; is_top < 2; is_top++) {
        ExprId end = expr_constant(exprs, is_top ? int_mask(narrow) ^ flip : flip, narrow);
        end = expr_resize(exprs, cast->kind, end, cast->width);
        Predicate side = (is_top ? ICMP_ULE : ICMP_UGE) | (is_aligned ? sense : AS_SIGNED);
        bool is_far = is_aligned && (test->stay & (is_top ? IF_LESS : IF_GREATER));
        if (is_within(race, side, limit, end, is_far))
            continue;
        if (!is_aligned || is_far || (test->stay & IF_EQUAL))
            return false;
        limit = expr_extreme(exprs, extreme_picking(side), limit, end);
    }
    test->right = expr_resize(exprs, EXPR_ZEXT, limit, narrow);
    test->left = cast->operands[0];
    test->stay = is_signed ? test->stay : test->stay & ~AS_SIGNED;
    test->left_value = test->right_value = NO_VALUE;
    test->same_sign = false;
    return id_exists(test->right);
}

/* The expression with each extended counter made a wide one, where it is known not to wrap or the
 * count may assume so. */
static ExprId widen_counters(Race *race, ExprId expr, bool may_assume)
{
    Exprs *exprs = race->scene->exprs;
    const Expr *node = expr_at(exprs, expr);
    if (!node->has_recurrence || expr_is_invariant(exprs, expr, race->counting->loop) ||
        node->kind == EXPR_RECURRENCE || node->operand_count > EXPR_MAX_OPERANDS)
        return expr;
    if (is_extended_counter(race, expr)) {
        ExprId counter = node->operands[0], start = expr_at(exprs, counter)->operands[0];
        bool is_signed = node->kind == EXPR_SEXT;
        scene_study(race->scene, counter);
        unsigned steps = scene_steps(race->scene, counter);
        AssumptionKind kind = is_signed ? ASSUME_NO_SIGNED_WRAP : ASSUME_NO_UNSIGNED_WRAP;
        if (!(steps & (is_signed ? STEPS_SIGNED : STEPS_UNSIGNED)) && may_assume &&
            race_assume(race, (Assumption){.kind = kind, .left = counter}))
            steps = is_signed ? STEPS_SIGNED : STEPS_OFFSET;
        ExprId wide = steps_extend(exprs, counter, steps, node->kind,
                                   expr_resize(exprs, node->kind, start, node->width));
        return id_exists(wide) ? wide : expr;
    }
    ExprId operands[EXPR_MAX_OPERANDS];
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = widen_counters(race, node->operands[i], may_assume);
    ExprId rebuilt = expr_rebuild(exprs, node, operands);
    return id_exists(rebuilt) ? rebuilt : expr;
}

/* ---- The form of the test ---- */

static void exchange_sides(Test *test)
{
    Test old = *test;
    test->stay = predicate_swapped(old.stay);
    test->left = old.right;
    test->right = old.left;
    test->left_value = old.right_value;
    test->right_value = old.left_value;
}

/* A bare counter is best, then anything else with a recurrence, then anything that varies. */
static unsigned rank_as_counter(const Counting *counting, ExprId expr)
{
    if (expr_is_invariant(counting->exprs, expr, counting->loop))
        return 0;
    return 1 + expr_at(counting->exprs, expr)->has_recurrence +
           expr_is_recurrence_of(counting->exprs, expr, counting->loop);
}

/* The value that keeps the side from being a counter or a constant: its last leaf that varies. */
static ValueId culprit(const Counting *counting, ExprId expr, ValueId otherwise)
{
    const Expr *node = expr_at(counting->exprs, expr);
    if (expr_is_invariant(counting->exprs, expr, counting->loop))
        return otherwise;
    for (uint32_t i = 0; i < node->operand_count; i++)
        otherwise = culprit(counting, node->operands[i], otherwise);
    return node->kind == EXPR_VALUE ? node->value : otherwise;
}

static ExitCount without_counter(const Counting *counting, ValueId site)
{
    Opcode op = value_at(counting->evolution->function, site)->op;
    return exit_blocked(op == OP_LOAD || op_is_call(op) ? BLOCKED_EXIT_DEPENDS_ON_DATA
                                                        : BLOCKED_NOT_A_COUNTER,
                        site);
}

/* The test comes out the same in every round. */
static ExitCount count_invariant(Race *race)
{
    Scene *scene = race->scene;
    Test *test = &race->test;
    Trace *trace = scene->evolution->trace;
    ExprId zero = expr_constant(scene->exprs, 0, expr_width(scene->exprs, test->left));
    if (scene_proves(scene, test->stay, test->left, test->right))
        return because_of(trace, RULE_TEST_ALWAYS_PASSES, test->condition, exit_never());
    if (scene_proves(scene, predicate_inverse(test->stay), test->left, test->right) ||
        race_must_end(race))
        return because_of(trace, RULE_TEST_FAILS_AT_ONCE, test->condition,
                          exit_exactly(scene->exprs, zero, 0));

    ExitCount count = exit_blocked(BLOCKED_TEST_NEVER_CHANGES, test->condition);
    const Value *condition = value_at(scene->evolution->function, test->condition);
    ExprId truth = evolution_of(scene->evolution, test->condition);
    if (test->stay == ICMP_NE)
        count.unless = expr_sub(scene->exprs, test->left, test->right);
    else if (condition->op == OP_ICMP &&
             expr_is_invariant(scene->exprs, truth, race->counting->loop))
        count.unless = expr_add_constant(scene->exprs, truth, test->stay != condition->predicate);
    else if (test->stay == ICMP_EQ && expr_width(scene->exprs, test->left) == 1)
        count.unless =
            expr_add_constant(scene->exprs, expr_sub(scene->exprs, test->left, test->right), 1);
    if (id_exists(count.unless))
        count.when = because_of(trace, RULE_TEST_IS_FIXED, test->condition, zero);
    return count;
}

static ExitCount count_race(Race *race)
{
    const Counting *counting = race->counting;
    Exprs *exprs = counting->exprs;
    Test *test = &race->test;
    if (rank_as_counter(counting, test->right) > rank_as_counter(counting, test->left))
        exchange_sides(test);
    if (predicate_is_equality(test->stay) && rank_as_counter(counting, test->right)) {
        ExprId difference = expr_sub(exprs, test->left, test->right);
        if (!id_exists(difference))
            return exit_blocked(BLOCKED_COUNT_TOO_LARGE, test->condition);
        test->left = difference;
        test->right = expr_constant(exprs, 0, expr_width(exprs, difference));
        test->left_value = test->right_value = NO_VALUE;
        if (expr_is_invariant(exprs, difference, counting->loop))
            return exit_blocked(BLOCKED_TEST_NEVER_CHANGES, test->condition);
    }
    if (!expr_is_recurrence_of(exprs, test->left, counting->loop))
        test->left = widen_counters(race, test->left, false);
    if (is_extended_counter(race, test->left) && !rank_as_counter(counting, test->right)) {
        Race narrow = *race;
        if (narrow_test(&narrow))
            *race = narrow;
    }
    if (counting->assumptions)
        test->left = widen_counters(race, test->left, true);
    if (!expr_as_affine(exprs, test->left, counting->loop, &race->start, &race->step)) {
        ValueId site = culprit(counting, test->left, NO_VALUE);
        return id_exists(site) ? without_counter(counting, site)
                               : exit_blocked(BLOCKED_COUNTER_MAY_WRAP, test->condition);
    }
    ExitCount count = test->stay == ICMP_NE   ? count_until_equal(race)
                      : test->stay == ICMP_EQ ? count_while_equal(race)
                                              : count_while_ordered(race);
    if (count.obstacle == BLOCKED_LIMIT_CHANGES)
        count.obstacle_site = culprit(counting, test->right, test->condition);
    return count;
}

static void cite_counter(const Counting *counting, ExprId expr)
{
    Evolution *evolution = counting->evolution;
    const Expr *node = expr_at(counting->exprs, expr);
    for (uint32_t i = 0; i < node->operand_count; i++)
        cite_counter(counting, node->operands[i]);
    if (expr_is_recurrence_of(counting->exprs, expr, counting->loop) && id_exists(node->phi))
        trace_cite(evolution->trace,
                   topic_of_value(TOPIC_EVOLUTION, evolution->function, node->phi));
    if (node->kind != EXPR_VALUE || !expr_is_invariant(counting->exprs, expr, counting->loop))
        return;
    const Value *value = value_at(evolution->function, node->value);
    if (!loop_contains(&evolution->flow->loops, counting->loop, value->block))
        return;
    if (value->op == OP_LOAD)
        aliases_load_is_fixed(translation_of(evolution)->aliases, node->value, counting->loop);
    trace_rule(evolution->trace, RULE_SAME_IN_EVERY_ROUND, node->value);
}

static ExitCount count_with(const Counting *counting, const Test *test, Scene *scene)
{
    Evolution *evolution = counting->evolution;
    Race race = {.counting = counting, .scene = scene, .test = *test};
    scene->loop = counting->loop;
    scene->defined[0] = test->left_value;
    scene->defined[1] = test->right_value;
    if (evolution->trace) {
        cite_counter(counting, test->left);
        cite_counter(counting, test->right);
    }
    bool is_fixed =
        !rank_as_counter(counting, test->left) && !rank_as_counter(counting, test->right);
    ExitCount count = is_fixed ? count_invariant(&race) : count_race(&race);
    count.rests_on = race.rests_on | scene->rests_on;
    if (count.obstacle && !id_exists(count.obstacle_site))
        count.obstacle_site = test->condition;
    return count;
}

/* Does the count need what is only known within the loop, where that may come from flags? */
static bool needs_inner(const Counting *counting, const Test *test, const ExitCount *count,
                        Scene *scene)
{
    Evolution *evolution = counting->evolution;
    TraceMark mark = trace_open(evolution->trace);
    scene_start(scene, evolution, evolution_entry(evolution, counting->loop));
    scene->shuns_inner = true;
    ExitCount plain = count_with(counting, test, scene);
    trace_discard(evolution->trace, mark);
    return plain.rests_on != count->rests_on || plain.never != count->never ||
           plain.bounded != count->bounded || plain.max != count->max ||
           !id_equal(plain.exact, count->exact) || !id_equal(plain.when, count->when);
}

static ExitCount count_in_scene(const Counting *counting, const Test *test)
{
    Evolution *evolution = counting->evolution;
    Scene scene;
    scene_start(&scene, evolution, test->at);
    ExitCount count = count_with(counting, test, &scene);
    if (!exit_tells(&count))
        return count;
    if (test->trust & MARK_BY_FLAGS)
        trace_rule(evolution->trace, RULE_TEST_IS_DEFINED, test->condition);
    if (test->trust)
        count.rests_on |= RESTS_ON_UB;
    else if (scene.used_inner && !(count.rests_on & RESTS_ON_UB) && !counting->assumptions &&
             needs_inner(counting, test, &count, &scene))
        count.rests_on |=
            because_of(evolution->trace, RULE_TEST_IS_DEFINED, test->condition, RESTS_ON_UB);
    return count;
}

/* Takes the exact count of `seen`, whose recurrences of other loops have given way to their last
 * values, and the better of the two bounds. */
static ExitCount better_of(Exprs *exprs, ExitCount count, ExitCount seen)
{
    if (!seen.bounded)
        return seen.never ? seen : count;
    if (!count.bounded)
        return seen;
    ExprId exact = id_exists(seen.exact) ? seen.exact : count.exact;
    ExitCount both = exit_exactly(exprs, exact, MIN_OF(count.max, seen.max));
    both.rests_on = count.rests_on | seen.rests_on;
    return id_exists(exact) ? both : count;
}

ExitCount test_count(const Counting *counting, Test test)
{
    Evolution *evolution = counting->evolution;
    Exprs *exprs = counting->exprs;
    if (!id_exists(test.left) || !id_exists(test.right))
        return exit_blocked(BLOCKED_NOT_A_COUNTER, test.condition);
    unsigned left = rank_as_counter(counting, test.left);
    unsigned right = rank_as_counter(counting, test.right);
    if (MAX_OF(left, right) == 1)
        return without_counter(counting,
                               culprit(counting, left ? test.left : test.right, test.condition));

    ExitCount count = count_in_scene(counting, &test);
    Test seen = test;
    uint8_t rests_on = 0;
    seen.left = evolution_after_loops(evolution, test.left, counting->loop, &rests_on);
    seen.right = evolution_after_loops(evolution, test.right, counting->loop, &rests_on);
    if (id_equal(seen.left, test.left) && id_equal(seen.right, test.right))
        return count;
    ExitCount later = count_in_scene(counting, &seen);
    later.rests_on |= rests_on;
    return better_of(exprs, count, later);
}
