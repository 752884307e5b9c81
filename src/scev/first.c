/* The count of the first of several ways out of a loop. */
#include "scev/exit.h"
#include "scev/node.h"

ExitCount exit_exactly(Exprs *exprs, ExprId exact, Int max)
{
    ExitCount count = exit_bounded(max, BLOCKED_COUNT_TOO_LARGE, NO_VALUE);
    Int bits;
    if (max == 0 && id_exists(exact) && !expr_is(exprs, exact, EXPR_CONSTANT))
        exact = expr_constant(exprs, 0, expr_width(exprs, exact));
    bool is_constant = expr_as_constant(exprs, exact, &bits);
    if (is_constant && bits > max) /* the counter overflows first */
        return exit_bounded(max, BLOCKED_COUNTER_MAY_WRAP, NO_VALUE);
    if (id_exists(exact)) {
        count.exact = count.symbolic_max = exact;
        count.max = is_constant ? bits : max;
        count.obstacle = NO_RULE;
    }
    return count;
}

static unsigned widest(const Exprs *exprs, const ExitCount *parts, uint32_t count)
{
    unsigned width = 1;
    for (const ExitCount *part = parts; part < parts + count; part++) {
        ExprId expr = id_exists(part->when) ? part->when : part->symbolic_max;
        unsigned own = id_exists(expr) ? expr_width(exprs, expr) : int_bit_length(part->max);
        width = MAX_OF(width, own);
    }
    return width;
}

/* All ones stands for "never", which is right if the loop has a bound. If no other exit comes
 * first, a call that does not return must cut it short. */
static ExprId round_or_never(Exprs *exprs, const ExitCount *part, unsigned width)
{
    if (!id_exists(part->when))
        return expr_resize(exprs, EXPR_ZEXT, part->exact, width);
    ExprId one = expr_constant(exprs, 1, expr_width(exprs, part->unless));
    ExprId bit = expr_extreme(exprs, EXPR_UMIN, one, part->unless);
    ExprId never = expr_scale(exprs, expr_resize(exprs, EXPR_ZEXT, bit, width), -1);
    return expr_extreme(exprs, EXPR_UMAX, never, expr_resize(exprs, EXPR_ZEXT, part->when, width));
}

static ExprId least_of(Exprs *exprs, const ExprId *rounds, uint32_t count, bool is_sequential)
{
    if (count == 0 || is_sequential)
        return count ? expr_first_of(exprs, rounds, count) : NO_EXPR;
    ExprId least = rounds[0];
    for (uint32_t i = 1; i < count; i++)
        least = expr_extreme(exprs, EXPR_UMIN, least, rounds[i]);
    return least;
}

/* The bound, and the obstacle that tells most: reason/rules/scev.def lists those last. */
static ExitCount least_bound(const ExitCount *parts, uint32_t count)
{
    ExitCount first = exit_never();
    for (const ExitCount *part = parts; part < parts + count; part++) {
        first.never &= part->never;
        if (part->bounded && (!first.bounded || part->max < first.max)) {
            first.bounded = true;
            first.max = part->max;
            first.rests_on = part->rests_on;
        } else if (part->bounded && part->max == first.max && !part->rests_on) {
            first.rests_on = 0;
        }
        if (part->obstacle > first.obstacle) {
            first.obstacle = part->obstacle;
            first.obstacle_site = part->obstacle_site;
        }
    }
    return first;
}

ExitCount exit_first_of(const Counting *counting, const ExitCount *parts, uint32_t count,
                        bool is_sequential)
{
    if (count == 1 && !(parts[0].bounded && id_exists(parts[0].when)))
        return parts[0];
    Exprs *exprs = counting->exprs;
    ExitCount first = least_bound(parts, count);
    bool is_exact = true;
    uint8_t all_rest_on = 0;
    for (const ExitCount *part = parts; part < parts + count; part++) {
        is_exact &= part->never || id_exists(part->exact) || id_exists(part->when);
        all_rest_on |= part->rests_on;
    }
    if (!first.bounded) {
        first.rests_on = first.never ? all_rest_on : 0;
        return first;
    }

    unsigned width = widest(exprs, parts, count);
    ExprId few[MOST_PARTS];
    ExprId *rounds = count <= MOST_PARTS ? few : NEW_RAW(exprs->arena, ExprId, count);
    uint32_t used = 0;
    for (const ExitCount *part = parts; part < parts + count; part++) {
        if (is_exact ? part->never : !id_exists(part->symbolic_max))
            continue;
        rounds[used++] = is_exact ? round_or_never(exprs, part, width)
                                  : expr_resize(exprs, EXPR_ZEXT, part->symbolic_max, width);
        first.symbolic_rests_on |= part->rests_on | part->symbolic_rests_on;
    }
    first.symbolic_max = first.max == 0 ? expr_constant(exprs, 0, width)
                                        : least_of(exprs, rounds, used, is_sequential);
    if (!is_exact && first.max != 0)
        return first;
    ExitCount exact = exit_exactly(exprs, first.symbolic_max, first.max);
    exact.rests_on = first.max == 0 ? first.rests_on : all_rest_on;
    return exact;
}
