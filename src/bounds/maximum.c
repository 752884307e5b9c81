#include "bounds/maximum.h"

#include <stdlib.h>

#include "bounds/definition.h"
#include "value/poison.h"

enum {
    STEPS_PER_QUESTION = 48,
    DEEPEST = 20,
    MOST_CASES = 12,
    CONDITIONS_TRIED = 4,
    SIBLINGS_TRIED = 4,
};

/* The taking out of one term. */
typedef struct {
    Maximiser *maximiser;
    const Linear *sum;
    const Point *point;
    Summand term;
    Linear rest;
    SignedInt least, most; /* of the term's value */
    SignedInt best;
    Aim aim;
    Condition differs; /* `term != other`, if it has a site; the sum is then their difference */
    TraceMark mark;
} Elimination;

static SignedInt search(Maximiser *maximiser, const Linear *asked, const Point *point, Aim aim);

void maximiser_start(Maximiser *maximiser, Values *values, LoopId loop)
{
    memset(maximiser, 0, offsetof(Maximiser, points));
    maximiser->values = values;
    maximiser->loop = loop;
    maximiser->cell = NO_CELL;
    points_start(&maximiser->points, values);
}

static bool is_sure(Values *values, const Summand *term, const Point *point)
{
    if (!term->may_be_poison)
        return true;
    for (uint32_t i = 0; i < point->extra_count; i++) {
        if (id_equal(point->extra[i].left, term->value) ||
            id_equal(point->extra[i].right, term->value))
            return true;
    }
    return point_defines(values, point, term->value) &&
           never_poison_at(values, term->value, point->at);
}

/* The most that `sign` times the sum can be, by the ranges of its terms alone. */
static SignedInt estimate(Maximiser *maximiser, const Linear *sum, int sign, const Point *point)
{
    SignedInt total = sign * sum->constant;
    for (uint32_t i = 0; i < sum->count; i++) {
        const Summand *term = &sum->terms[i];
        if (!is_sure(maximiser->values, term, point))
            return NO_LIMIT;
        Range range = point_range(&maximiser->points, point, term->value);
        if (term->reading == READ_EITHER)
            range = range_half(range, false);
        if (range_is_empty(range))
            return -NO_LIMIT;
        int64_t factor = sign * term->factor;
        if (term->reading == READ_SIGNED)
            total += factor * (factor > 0 ? range.smax : range.smin);
        else
            total += factor * (SignedInt)(factor > 0 ? range.umax : range.umin);
    }
    return total;
}

/* ---- Attempts ---- */

static bool is_open(const Elimination *step)
{
    return step->best > step->aim.enough && step->maximiser->steps_left > 0;
}

/* Adds one case to the maximum over all. NO_LIMIT once the others need not be looked at. */
static SignedInt with_case(const Elimination *step, SignedInt so_far, SignedInt found)
{
    return found >= step->aim.useless ? NO_LIMIT : MAX_OF(so_far, found);
}

/* The aim for one more case: it need not get below the others. */
static Aim aim_of_case(const Elimination *step, SignedInt so_far)
{
    return (Aim){MAX_OF(step->aim.enough, so_far), step->aim.useless};
}

static void begin_attempt(Elimination *step)
{
    step->mark = trace_open(step->maximiser->values->trace);
}

static void end_attempt(Elimination *step, SignedInt result)
{
    if (result < step->best) {
        step->best = result;
        step->aim.useless = MIN_OF(step->aim.useless, result);
        return;
    }
    trace_discard(step->maximiser->values->trace, step->mark);
}

/* The maximum of the sum, given a limit on the term: `scale` times it gives way to `limit`. */
static SignedInt with_limit(const Elimination *step, const Linear *limit, int64_t scale,
                            const Point *point)
{
    Linear sum = step->rest;
    if (scale != 1)
        linear_add(&sum, &step->rest, scale - 1);
    linear_add(&sum, limit, step->term.factor);
    SignedInt result =
        search(step->maximiser, &sum, point, scale == 1 ? step->aim : AIM_BELOW(NO_LIMIT));
    return result == NO_LIMIT || result == -NO_LIMIT ? result : floor_divide(result, scale);
}

/* The maximum of the sum, given that the term equals another value. */
static SignedInt with_value(const Elimination *step, ValueId value, const Point *point, Aim aim)
{
    Linear sum = step->rest;
    linear_add_value(&sum, step->maximiser->values, value, step->term.reading, step->term.factor);
    return search(step->maximiser, &sum, point, aim);
}

/* The value lies in [least, most] and is congruent to the sum. So it is at most the sum if that is
 * above `most - 2^width`, and at least the sum if that is below `least + 2^width`. */
static bool cannot_wrap(const Elimination *step, const Congruence *congruence)
{
    Maximiser *maximiser = step->maximiser;
    SignedInt modulus = (SignedInt)1 << values_width(maximiser->values, step->term.value);
    int sign = step->term.factor > 0 ? -1 : 1;
    SignedInt room = modulus - 1 + (sign < 0 ? -step->most : step->least);
    if ((sign < 0 ? -congruence->least : congruence->most) <= room)
        return because_of(maximiser->values->trace, RULE_BOUND_NO_OVERFLOW, step->term.value, true);
    TraceMark mark = trace_open(maximiser->values->trace);
    if (estimate(maximiser, &congruence->sum, sign, step->point) <= room)
        return true;
    trace_discard(maximiser->values->trace, mark);
    Linear turned = {0};
    linear_add(&turned, &congruence->sum, sign);
    bool holds = search(maximiser, &turned, step->point, AIM_AT_MOST(room)) <= room;
    maximiser->saw_wrap |= !holds;
    return holds;
}

/* True if the definition applies. It then loses nothing, and the term needs no other attempt. */
static bool try_congruence(Elimination *step)
{
    for (Reading reading = READ_UNSIGNED; reading <= READ_SIGNED; reading++) {
        Congruence congruence;
        if (!(step->term.reading & reading))
            continue;
        if (!congruence_of(step->maximiser->values, step->term.value, reading, &congruence))
            return false;
        begin_attempt(step);
        bool applies = cannot_wrap(step, &congruence);
        end_attempt(step, applies ? with_limit(step, &congruence.sum, 1, step->point) : NO_LIMIT);
        if (applies)
            return true;
    }
    return false;
}

static bool try_cell(Elimination *step)
{
    ValueId same = cell_value_of(&step->maximiser->cell, step->maximiser->values, step->term.value);
    if (!id_exists(same))
        return false;
    begin_attempt(step);
    end_attempt(step, with_value(step, same, step->point, step->aim));
    return true;
}

static void try_limits(Elimination *step, const Value *value)
{
    Maximiser *maximiser = step->maximiser;
    Limits limits;
    begin_attempt(step);
    ValueId first = operand(maximiser->values->function, value, 0);
    Range range = point_range(&maximiser->points, step->point, first);
    if (value->op == OP_SDIV && range.smin < 0) {
        Linear negated = {0};
        linear_add_value(&negated, maximiser->values, first, READ_SIGNED, -1);
        if (search(maximiser, &negated, step->point, AIM_AT_MOST(0)) <= 0)
            range = range_half(range, false);
    }
    limits_of(maximiser->values, step->term, range, &limits);
    maximiser->saw_choice |= limits.one_holds;
    SignedInt result = limits.one_holds ? -NO_LIMIT : NO_LIMIT;
    for (uint32_t i = 0; i < limits.count; i++) {
        maximiser->saw_quotient |= limits.items[i].scale > 1;
        SignedInt found =
            with_limit(step, &limits.items[i].sum, limits.items[i].scale, step->point);
        result = limits.one_holds ? MAX_OF(result, found) : MIN_OF(result, found);
    }
    end_attempt(step, result);
}

/* The arm that is chosen is the result, so it is not poison, and nor is the condition. */
static void try_select(Elimination *step, const Value *select)
{
    Values *values = step->maximiser->values;
    ValueId test = operand(values->function, select, 0);
    step->maximiser->saw_choice = true;
    SignedInt result = -NO_LIMIT;
    begin_attempt(step);
    for (uint32_t arm = 1; arm <= 2 && result < NO_LIMIT; arm++) {
        if (id_equal(step->point->chosen, test) && step->point->chosen_truth != (arm == 1))
            continue;
        Point point =
            point_in_arm(&step->maximiser->points, step->point, step->term.value, arm == 1);
        ValueId chosen = operand(values->function, select, arm);
        result =
            with_case(step, result, with_value(step, chosen, &point, aim_of_case(step, result)));
    }
    end_attempt(step, result);
}

/* ---- Phis ---- */

/* Control did not come by an edge on which some phi takes a constant that it is known not to be. */
static bool is_ruled_out(const Elimination *step, BlockId from, BlockId block)
{
    const Function *function = step->maximiser->values->function;
    ValueId id = {block_at(function, block)->first};
    for (unsigned tried = 0; tried < SIBLINGS_TRIED; tried++, id.index++) {
        const Value *phi = value_at(function, id);
        if (phi->op != OP_PHI)
            break;
        ValueId incoming = phi_operand_from(function, phi, from);
        TraceMark mark = trace_open(step->maximiser->values->trace);
        Int bits;
        if (id_exists(incoming) && value_as_int(function, incoming, &bits) &&
            !range_has(point_range(&step->maximiser->points, step->point, id), bits))
            return true;
        trace_discard(step->maximiser->values->trace, mark);
    }
    return false;
}

/* Nor did it come by an edge that makes a test the other way than a later edge does. */
static bool is_contradicted(Values *values, const Point *edge, const Point *later)
{
    for (uint32_t i = 0; i < edge->extra_count * later->extra_count; i++) {
        const Condition *a = &edge->extra[i / later->extra_count],
                        *b = &later->extra[i % later->extra_count];
        if (a->predicate != predicate_inverse(b->predicate) || !id_equal(a->left, b->left) ||
            !id_equal(a->right, b->right) || !point_defines(values, edge, a->left) ||
            !point_defines(values, later, a->left) ||
            (id_exists(a->right) &&
             (!point_defines(values, edge, a->right) || !point_defines(values, later, a->right))))
            continue;
        condition_note(values, a);
        condition_note(values, b);
        return true;
    }
    return false;
}

/* The other terms are defined before the block, or are its phis too. No edge into it retreats, so
 * what is known of them at later points holds on the edge too. */
static SignedInt on_edge(const Elimination *step, BlockId from, BlockId block, Aim aim)
{
    Maximiser *maximiser = step->maximiser;
    if (is_ruled_out(step, from, block))
        return -NO_LIMIT;
    Point point = point_on_edge(&maximiser->points, from, block);
    point.unrolled = step->point->unrolled;
    point.later = step->point->later ? step->point->later : step->point;
    if (is_contradicted(maximiser->values, &point, point.later))
        return -NO_LIMIT;
    Linear incoming = linear_on_edge(maximiser->values, step->sum, from, block);
    return search(maximiser, &incoming, &point, aim);
}

/* The first edge on which the term is a constant, or 0. That case is the quickest, and the most
 * likely to show that the others are not worth the search. */
static uint32_t quickest_edge(const Elimination *step, BlockList sources)
{
    const Function *function = step->maximiser->values->function;
    for (uint32_t i = 0; i < sources.count; i++) {
        ValueId incoming =
            phi_operand_from(function, value_at(function, step->term.value), sources.items[i]);
        if (id_exists(incoming) && value_is_constant(function, incoming))
            return i;
    }
    return 0;
}

static void try_edges(Elimination *step, BlockId block, BlockList sources)
{
    uint32_t first = quickest_edge(step, sources);
    SignedInt result = -NO_LIMIT;
    begin_attempt(step);
    for (uint32_t i = 0; i < sources.count && result < NO_LIMIT; i++) {
        BlockId from = sources.items[(first + i) % sources.count];
        result = with_case(step, result, on_edge(step, from, block, aim_of_case(step, result)));
    }
    end_attempt(step, result);
}

/* If no round raises the term, it is at most what it was when the loop was entered. */
static void try_start_of_loop(Elimination *step, const Loop *loop)
{
    Maximiser *maximiser = step->maximiser;
    Linear own = {0};
    linear_add_term(&own, step->term);
    /* Only in the last round is the value known to have a clear sign bit. */
    if (own.terms[0].reading == READ_EITHER) {
        Range range = values_range(maximiser->values, step->term.value);
        own.terms[0].reading = range.smin >= 0 ? READ_EITHER : READ_SIGNED;
    }
    bool never_rises = id_exists(loop->entering);
    begin_attempt(step);
    for (uint32_t i = 0; never_rises && i < loop->latches.count; i++) {
        Point point = point_on_edge(&maximiser->points, loop->latches.items[i], loop->header);
        point.unrolled = loop->header;
        Linear rise = linear_on_edge(maximiser->values, &own, loop->latches.items[i], loop->header);
        Summand before = own.terms[0];
        linear_add_term(&rise, (Summand){before.value, before.reading, true, -before.factor});
        never_rises = search(maximiser, &rise, &point, AIM_AT_MOST(0)) <= 0;
    }
    SignedInt result = NO_LIMIT;
    if (never_rises) {
        trace_rule(maximiser->values->trace, RULE_BOUND_ONE_WAY, step->term.value);
        Linear sum = linear_on_edge(maximiser->values, &own, loop->entering, loop->header);
        linear_add(&sum, &step->rest, 1);
        result = search(maximiser, &sum, step->point, step->aim);
    }
    end_attempt(step, result);
}

/* Of a phi alone, its range says as much, unless something more is given. */
static void try_phi(Elimination *step, const Value *phi)
{
    const Flow *flow = step->maximiser->values->flow;
    BlockList sources = cfg_predecessors(&flow->cfg, phi->block);
    if (sources.count > MOST_CASES || sources.count == 0)
        return;
    if (!cfg_edge_retreats(&flow->cfg, sources.items[sources.count - 1], phi->block)) {
        step->maximiser->saw_choice = true;
        if (step->rest.count || step->maximiser->given)
            try_edges(step, phi->block, sources);
        return;
    }
    LoopId loop = loop_headed_by(&flow->loops, phi->block);
    if (!id_exists(loop) || id_equal(loop, step->maximiser->loop) || step->rest.count == 0 ||
        id_equal(step->point->unrolled, phi->block))
        return;
    if (step->maximiser->given && !loop_encloses(&flow->loops, step->maximiser->loop, loop))
        return; /* its earlier rounds hold other rounds of our loop, of which nothing is given */
    try_start_of_loop(step, loop_at(&flow->loops, loop));
}

/* ---- Conditions ---- */

static const Summand *term_of(const Linear *sum, ValueId value)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        if (id_equal(sum->terms[i].value, value))
            return &sum->terms[i];
    }
    return NULL;
}

/* If `x - y` is at most 0 and is not 0, it is at most -1. */
static void try_difference(Elimination *step)
{
    if (step->best == step->rest.constant) {
        condition_note(step->maximiser->values, &step->differs);
        step->best -= llabs(step->term.factor);
    }
}

static void try_order(Elimination *step, const Condition *condition)
{
    Values *values = step->maximiser->values;
    bool upper = step->term.factor > 0;
    Reading reading = reading_of(condition->predicate);
    if (condition->predicate == ICMP_EQ ||
        (condition->same_sign && !(step->term.reading & reading)))
        reading = step->term.reading;
    if ((condition->predicate & (upper ? IF_GREATER : IF_LESS)) ||
        !(step->term.reading & reading) ||
        (!term_of(&step->rest, condition->right) &&
         step->maximiser->steps_left < STEPS_PER_QUESTION / 2))
        return;
    begin_attempt(step);
    condition_note(values, condition);
    Linear limit = {.constant = condition->predicate & IF_EQUAL ? 0 : upper ? -1 : 1};
    linear_add_value(&limit, values, condition->right, reading, 1);
    end_attempt(step, with_limit(step, &limit, 1, step->point));
}

/* The other side must be defined earlier, or the search would go in circles. */
static void try_condition(Elimination *step, const Condition *condition)
{
    Values *values = step->maximiser->values;
    if (!id_exists(condition->right) ||
        value_at(values->function, condition->right)->op == OP_INT ||
        !point_defines(values, step->point, condition->right) ||
        definition_order(values, condition->right) >= definition_order(values, step->term.value))
        return;
    const Summand *other = step->rest.terms;
    if (condition->predicate != ICMP_NE)
        try_order(step, condition);
    else if (step->rest.count == 1 && id_equal(other->value, condition->right) &&
             other->factor == -step->term.factor)
        step->differs = *condition;
}

static void try_conditions(Elimination *step, const Point *point)
{
    Values *values = step->maximiser->values;
    if (!is_open(step) || !point_defines(values, point, step->term.value))
        return;
    for (uint32_t i = 0; i < point->extra_count && is_open(step); i++) {
        Condition condition = point->extra[i];
        if (turn_towards(&condition, step->term.value))
            try_condition(step, &condition);
    }
    ConditionWalk walk = conditions_about(values, step->term.value, point->at);
    Condition condition;
    for (unsigned i = 0;
         i < CONDITIONS_TRIED && is_open(step) && conditions_next(&walk, &condition); i++)
        try_condition(step, &condition);
}

/* With `given = g * x + others >= 0`, `-g * x` is at most `others`. */
static void try_given(Elimination *step)
{
    Linear others = *step->maximiser->given;
    Summand own = linear_take(&others, linear_latest(&others, step->maximiser->values));
    if (!id_equal(own.value, step->term.value) || !(own.reading & step->term.reading) ||
        (own.factor > 0) == (step->term.factor > 0) || term_of(&others, own.value))
        return;
    Linear limit = {0};
    linear_add(&limit, &others, own.factor > 0 ? -1 : 1);
    begin_attempt(step);
    end_attempt(step,
                with_limit(step, &limit, own.factor > 0 ? own.factor : -own.factor, step->point));
}

/* ---- The search ---- */

/* Takes the latest value out of the sum, with both of its readings if they are the same number.
 * False if there is no need to go on. */
static bool take_latest(Elimination *step)
{
    Maximiser *maximiser = step->maximiser;
    step->rest = *step->sum;
    step->term = linear_take(&step->rest, linear_latest(&step->rest, maximiser->values));
    if (!is_sure(maximiser->values, &step->term, step->point))
        return false;
    step->term.may_be_poison = false;
    Range range = point_range(&maximiser->points, step->point, step->term.value);
    if (step->term.reading == READ_EITHER || range.smin >= 0) {
        range = range_half(range, false);
        step->term.reading = READ_EITHER;
    }
    if (range_is_empty(range)) {
        step->best = -NO_LIMIT;
        return false;
    }
    step->least = step->term.reading == READ_SIGNED ? range.smin : (SignedInt)range.umin;
    step->most = step->term.reading == READ_SIGNED ? range.smax : (SignedInt)range.umax;
    if (!term_of(&step->rest, step->term.value))
        return true;
    if (step->term.reading == READ_EITHER) {
        linear_add_term(&step->rest, step->term);
        step->best = search(maximiser, &step->rest, step->point, step->aim);
    } else {
        step->best = estimate(maximiser, step->sum, 1, step->point);
    }
    return false;
}

/* True if the definition is an equation, which leaves nothing for the term's range to add. */
static bool try_definition(Elimination *step)
{
    const Function *function = step->maximiser->values->function;
    const Value *value = value_at(function, step->term.value);
    if (try_congruence(step) || try_cell(step))
        return true;
    if (has_limits(function, value))
        try_limits(step, value);
    else if (value->op == OP_SELECT && id_equal(operand_value(function, value, 0)->type, TYPE_I(1)))
        try_select(step, value);
    else if (value->op == OP_PHI)
        try_phi(step, value);
    return false;
}

/* Conditions come first: they take few steps, and a definition may use up all that are left. Of a
 * term alone, its range says as much as they do. */
static void eliminate(Elimination *step)
{
    Maximiser *maximiser = step->maximiser;
    step->differs.site = NO_VALUE;
    if (step->rest.count)
        try_conditions(step, step->point);
    if (step->rest.count && step->point->later)
        try_conditions(step, step->point->later);
    if (step->best <= step->aim.enough)
        return;

    bool is_equated = try_definition(step);
    if (maximiser->given && maximiser->given->count && is_open(step))
        try_given(step);
    if (step->best > step->aim.enough) {
        SignedInt extreme = step->term.factor > 0 ? step->most : step->least;
        begin_attempt(step);
        end_attempt(step, is_equated
                              ? estimate(maximiser, step->sum, 1, step->point)
                              : with_limit(step, &(Linear){.constant = extreme}, 1, step->point));
    }
    if (id_exists(step->differs.site))
        try_difference(step);
}

/* A step `x + c` in the loop that its flags keep from wrapping is replaced without further ado:
 * what is known of it is known of `x` too. */
static bool fold_step(Maximiser *maximiser, Linear *sum)
{
    const Values *values = maximiser->values;
    uint32_t latest = linear_latest(sum, values);
    Summand term = sum->terms[latest];
    const Value *value = value_at(values->function, term.value);
    Congruence step;
    if (!(value->flags & (FLAG_NUW | FLAG_NSW)) || value->op == OP_TRUNC || term.may_be_poison ||
        term.reading == READ_EITHER ||
        !loop_contains(&values->flow->loops, maximiser->loop, value->block) ||
        !congruence_of(values, term.value, term.reading, &step) || step.sum.count != 1 ||
        !congruence_is_exact(&step, term.reading))
        return false;
    trace_rule(values->trace, RULE_BOUND_NO_OVERFLOW, term.value);
    linear_take(sum, latest);
    linear_add(sum, &step.sum, term.factor);
    return true;
}

static SignedInt search(Maximiser *maximiser, const Linear *asked, const Point *point, Aim aim)
{
    Linear folded = *asked, *sum = &folded;
    while (sum->count > 1 && !sum->failed && maximiser->steps_left > 0 && fold_step(maximiser, sum))
        maximiser->steps_left--;
    if (sum->failed || sum->count == 0)
        return sum->failed ? NO_LIMIT : sum->constant;
    if (maximiser->steps_left <= 0 || maximiser->depth == DEEPEST)
        return estimate(maximiser, sum, 1, point);
    maximiser->steps_left--;
    maximiser->depth++;
    Elimination step;
    step.maximiser = maximiser;
    step.sum = sum;
    step.point = point;
    step.best = NO_LIMIT;
    step.aim = aim;
    if (take_latest(&step))
        eliminate(&step);
    maximiser->depth--;
    return step.best;
}

SignedInt maximum_of(Maximiser *maximiser, const Linear *sum, const Point *point, Aim aim)
{
    maximiser->steps_left = STEPS_PER_QUESTION;
    return search(maximiser, sum, point, aim);
}
