/* Bounds for `counter != limit`. With a constant step, from the distance between the two when the
 * loop is entered, which is often small though both are large, as after a vectorised loop. For an
 * index into a ring, from the size of the ring. */
#include "bounds/bounder.h"
#include "bounds/definition.h"

/* A value that is `counter + offset`, modulo its width. */
typedef struct {
    ValueId counter;
    SignedInt offset;
    bool by_flag; /* only because an `or` is `disjoint` */
} Shifted;

static bool as_shifted(const Bounder *bounder, ValueId value, Shifted *shifted)
{
    enum { MOST_STEPS = 4 };
    *shifted = (Shifted){value, 0};
    unsigned width = values_width(bounder->values, value);
    for (unsigned step = 0; step < MOST_STEPS && bounder_varies(bounder, shifted->counter);
         step++) {
        if (bounder_is_counter(bounder, shifted->counter) &&
            value_at(bounder->function, shifted->counter)->op == OP_PHI) {
            shifted->offset = int_signed(int_truncate((Int)shifted->offset, width), width);
            return true;
        }
        Congruence sum;
        if (!congruence_of(bounder->values, shifted->counter, READ_SIGNED, &sum) ||
            sum.sum.count != 1 || sum.sum.terms[0].factor != 1 ||
            values_width(bounder->values, sum.sum.terms[0].value) != width)
            return false;
        shifted->by_flag |= value_at(bounder->function, shifted->counter)->op == OP_OR;
        shifted->counter = sum.sum.terms[0].value;
        shifted->offset += sum.sum.constant;
    }
    return false;
}

typedef struct {
    const Condition *test;
    ValueId tested, limit, next;
    Shifted shifted;
    SignedInt step, stride; /* the second is the size of the first */
    unsigned rests_on;
} Approach;

static bool is_multiple(Bounder *bounder, ValueId value, Int stride)
{
    return !id_exists(value) ||
           values_multiple_at(bounder->values, value,
                              block_terminator(bounder->function, bounder->loop->entering)) %
                   stride ==
               0;
}

/* Only a power of two divides a number in both readings alike. */
static bool lands_on_limit(Bounder *bounder, const Approach *approach)
{
    if (approach->stride == 1)
        return true;
    if (!int_is_power_of_two((Int)approach->stride))
        return false;
    ValueId start = bounder_start_of(bounder, approach->shifted.counter);
    return id_exists(start) && approach->shifted.offset % approach->stride == 0 &&
           is_multiple(bounder, start, (Int)approach->stride) &&
           is_multiple(bounder, approach->limit, (Int)approach->stride);
}

static bool is_whole_test(const Function *function, const Approach *approach)
{
    const Value *branch = value_at(function, approach->test->site);
    const Value *test = branch->op == OP_BR ? operand_value(function, branch, 0) : branch;
    return test->op == OP_ICMP && id_equal(operand(function, test, 0), approach->test->left);
}

/* A counter that missed its limit would run on until it overflows, and the test would then branch
 * on poison, unless something else stopped the loop first. */
static bool cannot_miss(Bounder *bounder, const Approach *approach, Reading reading,
                        uint8_t *rests_on)
{
    ValueId counter = approach->shifted.counter;
    Congruence next;
    if (!is_whole_test(bounder->function, approach) ||
        (!id_equal(approach->tested, approach->next) && !id_equal(approach->tested, counter)) ||
        !congruence_of(bounder->values, approach->next, reading, &next))
        return false;
    return congruence_is_exact(&next, reading) && id_equal(next.sum.terms[0].value, counter) &&
           next.sum.constant == approach->step &&
           evolution_leaves_only_at(bounder->evolution, bounder->id,
                                    value_at(bounder->function, approach->test->site)->block,
                                    rests_on);
}

/* A bound of billions that is a little lower than the last tells nobody anything. */
static bool is_worth_proving(const LoopCount *count, SignedInt max)
{
    if (!count->bounded || max < 0)
        return max < NO_LIMIT;
    return (Int)max < (max >= SMALL_COUNT ? count->max / 8 : count->max);
}

/* If the distance is a multiple of the stride and is not negative, the test fails after that many
 * strides, whatever wraps on the way. Counter and limit are tested, so they are not poison. */
static bool try_reading(Bounder *bounder, const Approach *approach, Reading reading)
{
    int sign = approach->step > 0 ? 1 : -1;
    Linear distance = {.constant = -sign * approach->shifted.offset}, behind = {0};
    linear_add_value(&distance, bounder->values, approach->limit, reading, sign);
    linear_add_value(&distance, bounder->values, approach->shifted.counter, reading, -sign);
    linear_add(&behind, &distance, -1);

    TraceMark mark = bounder_begin(bounder);
    condition_note(bounder->values, approach->test);
    SignedInt most = bounder_on_entry(bounder, &distance, AIM_SMALL);
    SignedInt max = most == NO_LIMIT ? most : floor_divide(most, approach->stride);
    if (!is_worth_proving(bounder->count, max)) {
        bounder_abandon(bounder, mark);
        return false;
    }
    TraceMark attempt = trace_open(bounder->trace);
    if (lands_on_limit(bounder, approach) &&
        bounder_on_entry(bounder, &behind, AIM_AT_MOST(approach->stride - 1)) < approach->stride) {
        trace_rule(bounder->trace, RULE_BOUND_MEETS_LIMIT, approach->shifted.counter);
        bounder_offer(bounder, mark, max, approach->rests_on);
        return true;
    }
    trace_discard(bounder->trace, attempt);
    uint8_t rests_on = RESTS_ON_UB;
    if (!cannot_miss(bounder, approach, reading, &rests_on)) {
        bounder_abandon(bounder, mark);
        return false;
    }
    trace_rule(bounder->trace, RULE_BOUND_CANNOT_MISS_LIMIT, approach->shifted.counter);
    bounder_offer(bounder, mark, max, rests_on);
    return true;
}

/* False unless the test is `tested != limit` with an invariant limit, which is NO_VALUE for 0. */
static bool approach_of(const Bounder *bounder, const Condition *test, Approach *approach)
{
    bool is_left = bounder_varies(bounder, test->left);
    approach->test = test;
    approach->tested = is_left ? test->left : test->right;
    approach->limit = is_left ? test->right : test->left;
    return test->predicate == ICMP_NE && !bounder_varies(bounder, approach->limit);
}

void bound_by_equality(Bounder *bounder)
{
    for (uint32_t i = 0; i < bounder->test_count; i++) {
        const Condition *test = &bounder->tests[i];
        Approach approach;
        if (!approach_of(bounder, test, &approach) ||
            !as_shifted(bounder, approach.tested, &approach.shifted) ||
            (id_exists(bounder->count->exact) && bounder_is_plain_test(bounder, test)))
            continue;
        approach.next = bounder_next_of(bounder, approach.shifted.counter);
        Shifted next;
        if (!id_exists(approach.next) || !as_shifted(bounder, approach.next, &next) ||
            !id_equal(next.counter, approach.shifted.counter) || next.offset == 0)
            continue;
        approach.step = next.offset;
        approach.stride = next.offset < 0 ? -next.offset : next.offset;
        bool is_assumed = value_at(bounder->function, test->site)->op == OP_CALL;
        approach.rests_on =
            is_assumed || approach.shifted.by_flag || next.by_flag ? RESTS_ON_UB : 0;
        if (!try_reading(bounder, &approach, READ_UNSIGNED) &&
            !(value_at(bounder->function, approach.next)->flags & FLAG_NUW) &&
            !value_is_pointer(bounder->function, approach.tested))
            try_reading(bounder, &approach, READ_SIGNED);
    }
}

/* The number of places in the ring if `next` is `(counter + 1) % places`; otherwise 0. */
static Int ring_size(const Bounder *bounder, ValueId counter, ValueId next)
{
    const Value *value = value_at(bounder->function, next);
    Shifted moved;
    Int constant = 0;
    if ((value->op != OP_AND && value->op != OP_UREM) ||
        !value_as_int(bounder->function, operand(bounder->function, value, 1), &constant) ||
        !as_shifted(bounder, operand(bounder->function, value, 0), &moved) ||
        !id_equal(moved.counter, counter) || moved.offset != 1)
        return 0;
    if (value->op == OP_UREM)
        return constant;
    return int_is_power_of_two(constant + 1) ? constant + 1 : 0;
}

/* From its first step on, an index into a ring comes to each place in turn. */
void bound_by_ring(Bounder *bounder)
{
    for (uint32_t i = 0; i < bounder->test_count; i++) {
        const Condition *test = &bounder->tests[i];
        Approach approach;
        if (!approach_of(bounder, test, &approach) || !id_exists(approach.limit))
            continue;
        ValueId counter, tested = approach.tested;
        for (uint32_t c = 0; id_exists(counter = bounder_counter(bounder, c)); c++) {
            ValueId next = bounder_next_of(bounder, counter);
            bool is_own = id_exists(next) && (id_equal(tested, counter) || id_equal(tested, next));
            Int places = is_own ? ring_size(bounder, counter, next) : 0;
            if (!places)
                continue;
            TraceMark mark = bounder_begin(bounder);
            condition_note(bounder->values, test);
            trace_rule(bounder->trace, RULE_BOUND_RING, counter);
            Range at = bounder_range(bounder, approach.limit);
            bool starts_inside =
                id_equal(tested, next) || values_range(bounder->values, counter).umax < places;
            bounder_offer(bounder, mark,
                          at.umax < places ? (SignedInt)places - starts_inside : NO_LIMIT,
                          RESTS_ON_RANGES);
        }
    }
}
