/* Comparisons between expressions, by a lower bound on their true difference: the gap. */
#include "scev/count.h"
#include "scev/modular.h"
#include "scev/node.h"
#include "scev/scene.h"
#include "scev/steps.h"

enum { LONGEST_CHAIN = 2, WIDEST_GAP = 120 }; /* sums of a few gaps fit a SignedInt */

static Range range_of_difference(Scene *scene, ExprId a, ExprId b)
{
    Sum sum;
    sum_start_difference(&sum, form_of(scene->exprs, b), form_of(scene->exprs, a), 1);
    return scene_range_of_sum(scene, &sum);
}

/* The true `b - a` is the wrapped one or 2^width less. It is at least `floor`. */
static SignedInt raise_gap(SignedInt floor, Range wrapped)
{
    SignedInt modulus = (SignedInt)1 << wrapped.width, least = (SignedInt)wrapped.umin;
    if (wrapped.smax >= 0 && wrapped.smax - modulus >= floor)
        least -= modulus;
    else if (wrapped.smin < 0 && (SignedInt)wrapped.umax - modulus >= floor)
        least = wrapped.smin;
    return MAX_OF(floor, least);
}

static SignedInt gap_by_ranges(Scene *scene, bool is_signed, ExprId a, ExprId b)
{
    if (id_equal(a, b))
        return 0;
    Range low = scene_range_as_studied(scene, a), high = scene_range_as_studied(scene, b);
    SignedInt floor = is_signed ? high.smin - low.smax : (SignedInt)(high.umin - low.umax);
    return raise_gap(floor, range_of_difference(scene, a, b));
}

/* In one half of the numbers the two orders agree. */
static bool holds_in_order(Scene *scene, const Fact *fact, bool is_signed)
{
    if (predicate_is_equality(fact->predicate))
        return fact->predicate == ICMP_EQ;
    if (!(fact->predicate & AS_SIGNED) == !is_signed)
        return true;
    Range left = scene_range_as_studied(scene, fact->left);
    Range right = scene_range_as_studied(scene, fact->right);
    return is_signed ? right.smin >= 0 || left.smax < 0 : left.smin >= 0 || right.smax < 0;
}

typedef struct {
    Scene *scene;
    bool is_signed;
} Order;

static SignedInt find_gap(const Order *order, ExprId a, ExprId b, SignedInt wanted, unsigned depth);

/* Is the gap at least `wanted`, through a fact `x <= y` in which x is a constant away from `a`, or
 * y from `b`? */
static bool bridge(const Order *order, const Fact *fact, bool is_turned, ExprId a, ExprId b,
                   SignedInt wanted, unsigned depth)
{
    Scene *scene = order->scene;
    ExprId x = is_turned ? fact->right : fact->left, y = is_turned ? fact->left : fact->right;
    bool starts_near =
        !expr_is(scene->exprs, x, EXPR_CONSTANT) && expr_differ_by_constant(scene->exprs, a, x);
    bool ends_near = !starts_near && !expr_is(scene->exprs, y, EXPR_CONSTANT) &&
                     expr_differ_by_constant(scene->exprs, y, b);
    if ((!starts_near && !ends_near) || !holds_in_order(scene, fact, order->is_signed))
        return false;
    scene->budget -= scene->budget > 0;
    wanted -= !(fact->predicate & IF_EQUAL);
    wanted -= gap_by_ranges(scene, order->is_signed, starts_near ? a : y, starts_near ? x : b);
    return find_gap(order, starts_near ? y : a, starts_near ? b : x, wanted, depth - 1) >= wanted;
}

/* What is below each operand of a minimum is below the minimum; and the same for a maximum. */
static bool holds_for_each(const Order *order, ExprId a, ExprId b, SignedInt wanted, unsigned depth)
{
    const Exprs *exprs = order->scene->exprs;
    bool splits_b = expr_is(exprs, b, EXPR_SMIN) || expr_is(exprs, b, EXPR_UMIN);
    if (!splits_b && !expr_is(exprs, a, EXPR_SMAX) && !expr_is(exprs, a, EXPR_UMAX))
        return false;
    const Expr *node = expr_at(exprs, splits_b ? b : a);
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (find_gap(order, splits_b ? a : node->operands[i], splits_b ? node->operands[i] : b,
                     wanted, depth - 1) < wanted)
            return false;
    return true;
}

/* A lower bound on `b - a`. The search stops once that is `wanted`. */
static SignedInt find_gap(const Order *order, ExprId a, ExprId b, SignedInt wanted, unsigned depth)
{
    Scene *scene = order->scene;
    SignedInt gap = gap_by_ranges(scene, order->is_signed, a, b);
    if (gap >= wanted || depth == 0)
        return gap;
    uint64_t leaves = expr_at(scene->exprs, a)->leaves | expr_at(scene->exprs, b)->leaves;
    for (uint32_t i = 0; i < scene->fact_count && scene->budget; i++) {
        const Fact *fact = &scene->facts[i];
        if (!(fact->leaves & leaves))
            continue;
        for (unsigned is_turned = 0; is_turned <= (fact->predicate == ICMP_EQ); is_turned++) {
            if (bridge(order, fact, is_turned, a, b, wanted, depth)) {
                scene_note(scene, fact);
                return wanted;
            }
        }
    }
    return scene->budget && holds_for_each(order, a, b, wanted, depth) ? wanted : gap;
}

static bool is_stated(Scene *scene, Predicate predicate, ExprId a, ExprId b)
{
    for (const Fact *fact = scene->facts; fact < scene->facts + scene->fact_count; fact++) {
        if (id_equal(fact->left, a) && id_equal(fact->right, b) &&
            (fact->predicate | (predicate & IF_EQUAL)) == predicate) {
            scene_note(scene, fact);
            return true;
        }
    }
    return false;
}

/* Within the question in hand. */
static bool proves(Scene *scene, Predicate predicate, ExprId a, ExprId b)
{
    if (id_equal(a, b))
        return predicate & IF_EQUAL;
    if (order_is_greater(predicate))
        return proves(scene, predicate_swapped(predicate), b, a);
    if (is_stated(scene, predicate, a, b))
        return true;
    Range first = scene_range_as_studied(scene, a), second = scene_range_as_studied(scene, b);
    if (range_proves(predicate, first, second))
        return true;
    if (range_proves(predicate_inverse(predicate), first, second))
        return false;
    if (predicate_is_equality(predicate))
        return range_proves(predicate, range_of_difference(scene, a, b),
                            range_constant(0, first.width));
    if (first.width > WIDEST_GAP)
        return false;
    Order order = {scene, predicate & AS_SIGNED};
    SignedInt wanted = !(predicate & IF_EQUAL) && range_has(range_of_difference(scene, a, b), 0);
    return find_gap(&order, a, b, wanted, LONGEST_CHAIN) >= wanted;
}

bool scene_proves(Scene *scene, Predicate predicate, ExprId a, ExprId b)
{
    if (!id_exists(a) || !id_exists(b))
        return false;
    TraceMark mark = trace_open(scene->evolution->trace);
    uint8_t rested_on = scene->rests_on;
    scene_study(scene, a);
    scene_study(scene, b);
    if (proves(scene, predicate, a, b))
        return true;
    if (scene->rests_on == rested_on) /* else the cache holds what these notes explain */
        trace_discard(scene->evolution->trace, mark);
    return false;
}

/* A counter that moves less than 2^width in all has wrapped only if it ends behind its start. */
unsigned scene_steps_until(Scene *scene, ExprId recurrence, ExprId last_round)
{
    Exprs *exprs = scene->exprs;
    const Expr *node = expr_at(exprs, recurrence);
    Range start = scene_range_as_studied(scene, node->operands[0]);
    Range step = scene_range_as_studied(scene, node->operands[1]);
    Int most = scene_range_as_studied(scene, last_round).umax, travel;
    unsigned steps = steps_within(start, step, most);
    bool rises = step.smin >= 0;
    if ((!rises && step.smax >= 0) ||
        __builtin_mul_overflow(most, rises ? (Int)step.smax : -(Int)step.smin, &travel) ||
        travel > int_mask(node->width) || ((steps & STEPS_OFFSET) && (steps & STEPS_SIGNED)))
        return steps;
    ExprId last = expr_in_round(exprs, recurrence, last_round);
    Predicate order = rises ? ICMP_ULE : ICMP_UGE;
    if (id_exists(last) && !(steps & STEPS_OFFSET) && proves(scene, order, node->operands[0], last))
        steps |= STEPS_OFFSET;
    if (id_exists(last) && !(steps & STEPS_SIGNED) &&
        proves(scene, order | AS_SIGNED, node->operands[0], last))
        steps |= STEPS_SIGNED;
    return steps_settle(steps, start, step);
}

unsigned scene_steps(Scene *scene, ExprId recurrence)
{
    const Expr *node = expr_at(scene->exprs, recurrence);
    const LoopCount *count = scene_count(scene, node->loop);
    if (!count)
        return 0;
    unsigned steps = steps_within(scene_range_as_studied(scene, node->operands[0]),
                                  scene_range_as_studied(scene, node->operands[1]), count->max);
    if (!id_exists(count->symbolic_max) || ((steps & STEPS_OFFSET) && (steps & STEPS_SIGNED)) ||
        expr_at(scene->exprs, count->symbolic_max)->size > LARGEST_STUDIED_COUNT)
        return steps;
    scene_trust_symbolic_max(scene, count);
    return steps | scene_steps_until(scene, recurrence, count->symbolic_max);
}
