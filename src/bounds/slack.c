/* Where slacks come from: a test, an access to an object of known size, or the end of a type. */
#include <stdlib.h>

#include "bounds/ranking.h"
#include "effects/object.h"
#include "value/poison.h"

enum { MOST_BLOCKS = 24, MOST_INSTRUCTIONS = 256, MOST_ADDRESSES = 16, MOST_TRIED = 6 };

/* A test that stands on one side of a short circuit may be on values that do not dominate the end
 * of the round. They were computed in this round all the same. */
static Point point_of_test(Bounder *bounder, const Condition *test)
{
    const Values *values = bounder->values;
    ValueId last = test->left;
    if (id_exists(test->right) &&
        definition_order(values, test->right) > definition_order(values, last))
        last = test->right;
    if (point_defines(bounder->values, &bounder->round_end, last))
        return bounder->round_end;
    return point_before(
        &bounder->maximiser.points,
        block_terminator(bounder->function, value_at(bounder->function, last)->block));
}

static bool is_zero(const Function *function, ValueId value)
{
    Int bits;
    return !id_exists(value) || value_at(function, value)->op == OP_NULL ||
           (value_as_int(function, value, &bits) && bits == 0);
}

/* The order that the test shows between its sides, or 0. To differ from zero is to be above it. */
static Predicate order_of(const Bounder *bounder, const Condition *test)
{
    if (!predicate_is_equality(test->predicate))
        return test->predicate;
    bool is_useful = test->predicate == ICMP_NE && is_zero(bounder->function, test->right) &&
                     !id_exists(bounder->count->exact);
    return is_useful ? ICMP_UGT : 0;
}

static void add_test(const Bounder *bounder, Slack *slack, const Condition *test)
{
    Predicate predicate = order_of(bounder, test);
    int sign = predicate & IF_GREATER ? 1 : -1;
    linear_add_constant(&slack->sum, predicate & IF_EQUAL ? 0 : -1);
    linear_add_value(&slack->sum, bounder->values, test->left, reading_of(predicate), sign);
    linear_add_value(&slack->sum, bounder->values, test->right, reading_of(predicate), -sign);
    slack->tests[slack->tests[0] != NULL] = test;
    slack->rule = RULE_BOUND_TEST_CONFINES;
    slack->site = test->site;
}

static void try_slack(Bounder *bounder, const Slack *slack)
{
    Linear rank;
    bool is_done = rank_guess(bounder, &slack->sum, &rank) && rank_try(bounder, slack, &rank);
    if ((!is_done || bounder->maximiser.saw_quotient) && !id_exists(bounder->count->exact))
        rank_try_ahead(bounder, slack);
}

static uint64_t square_root(uint64_t number)
{
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 31; bit; bit >>= 1) {
        if ((root | bit) * (root | bit) <= number)
            root |= bit;
    }
    return root;
}

/* If `x * x` does not overflow, `x` is at most the root of the most that the product can be. */
static void try_square(Bounder *bounder, ValueId side)
{
    const Value *square = bounder_varies(bounder, side) ? value_at(bounder->function, side) : NULL;
    if (!square || square->op != OP_MUL || !(square->flags & (FLAG_NUW | FLAG_NSW)) ||
        type_int_width(square->type) > WIDEST_TERM ||
        !id_equal(operand(bounder->function, square, 0), operand(bounder->function, square, 1)) ||
        !point_defines(bounder->values, &bounder->round_end, side))
        return;
    TraceMark mark = trace_open(bounder->trace);
    Range range = bounder_range(bounder, side);
    Int most = square->flags & FLAG_NSW ? (Int)MAX_OF(range.smax, 0) : range.umax;
    trace_discard(bounder->trace, mark);
    Slack slack = {.sum.constant = square_root((uint64_t)most),
                   .point = &bounder->round_end,
                   .rule = RULE_BOUND_SQUARE_CONFINES,
                   .site = side,
                   .rests_on = RESTS_ON_UB};
    linear_add_value(&slack.sum, bounder->values, operand(bounder->function, square, 0),
                     square->flags & FLAG_NSW ? READ_SIGNED : READ_UNSIGNED, -1);
    try_slack(bounder, &slack);
}

void bound_by_tests(Bounder *bounder)
{
    for (uint32_t i = 0; i < bounder->test_count; i++) {
        try_square(bounder, bounder->tests[i].left);
        try_square(bounder, bounder->tests[i].right);
        if (!order_of(bounder, &bounder->tests[i]) ||
            bounder_is_plain_test(bounder, &bounder->tests[i]))
            continue;
        Point point = point_of_test(bounder, &bounder->tests[i]);
        Slack slack = {.point = &point};
        add_test(bounder, &slack, &bounder->tests[i]);
        try_slack(bounder, &slack);
    }
}

/* In a merge, each round moves one of two counters. */
void bound_by_pairs_of_tests(Bounder *bounder)
{
    enum { MOST_PAIRED = 3 };
    const Condition *ordered[MOST_PAIRED];
    uint32_t count = 0;
    for (uint32_t i = 0; i < bounder->test_count && count < MOST_PAIRED; i++) {
        const Condition *test = &bounder->tests[i];
        if (predicate_is_equality(test->predicate) ||
            point_of_test(bounder, test).serial != bounder->round_end.serial)
            continue;
        for (uint32_t j = 0; j < count; j++) {
            Slack slack = {.point = &bounder->round_end};
            add_test(bounder, &slack, ordered[j]);
            add_test(bounder, &slack, test);
            try_slack(bounder, &slack);
        }
        ordered[count++] = test;
    }
}

typedef struct {
    uint32_t count;
    const Value *items[MOST_ADDRESSES];
} Accesses;

/* Those that run in each round that takes a backedge, at an address that varies. A volatile access
 * may reach outside every object. */
static void find_accesses(const Bounder *bounder, Accesses *accesses)
{
    const Function *function = bounder->function;
    accesses->count = 0;
    uint32_t steps = 0;
    BlockId id = bounder->loop->round_end;
    for (unsigned b = 0; b < MOST_BLOCKS && loop_contains(bounder->loops, bounder->id, id); b++) {
        const Block *block = block_at(function, id);
        for (uint32_t at = block->first; at < block->end && steps < MOST_INSTRUCTIONS;
             at++, steps++) {
            const Value *access = &function->values[at];
            if (accesses->count < MOST_ADDRESSES && !(access->flags & FLAG_VOLATILE) &&
                bounder_varies(bounder, access_address(function, access)) &&
                function_type_at(function, access_type(function, access))->size > 0)
                accesses->items[accesses->count++] = access;
        }
        id = dom_parent(&bounder->values->flow->dom, id);
    }
}

/* The ranks that have been tried, so that like ones are not. */
typedef struct {
    uint32_t count;
    struct {
        ValueId counter, object;
        int64_t factor;
        uint8_t reading;
    } items[MOST_TRIED];
} Tried;

static bool is_untried(const Bounder *bounder, Tried *tried, const Linear *rank, ValueId object)
{
    Summand term = rank->terms[linear_latest(rank, bounder->values)];
    int64_t factor = id_exists(object) ? term.factor : term.factor > 0;
    for (uint32_t i = 0; i < tried->count; i++) {
        if (id_equal(tried->items[i].counter, term.value) && tried->items[i].factor == factor &&
            tried->items[i].reading == term.reading && id_equal(tried->items[i].object, object))
            return false;
    }
    if (tried->count == MOST_TRIED)
        return false;
    tried->items[tried->count].counter = term.value;
    tried->items[tried->count].object = object;
    tried->items[tried->count].factor = factor;
    tried->items[tried->count++].reading = term.reading;
    return true;
}

/* Would an index with a step of one stay in the object for as long as the loop is known to run? */
static bool is_roomy(const Bounder *bounder, const Linear *rank, uint64_t size)
{
    Summand counter = rank->terms[linear_latest(rank, bounder->values)];
    return bounder->count->bounded && bounder->count->max <= size / (uint64_t)llabs(counter.factor);
}

/* An access through a pointer that is based on an object lies within that object, or is undefined.
 * So the address is no lower than the object's, and leaves room for `bytes` before its end. */
static void try_object(Bounder *bounder, ValueId address, uint64_t bytes, ValueId site,
                       Tried *tried)
{
    ValueId object = object_of(bounder->function, address);
    uint64_t size;
    if (!id_exists(object) || bounder_varies(bounder, object) ||
        !object_size(bounder->values->effects, object, &size))
        return;
    Linear sides[2] = {{0}};
    linear_add_value(&sides[1], bounder->values, address, READ_UNSIGNED, 1);
    linear_add_value(&sides[1], bounder->values, object, READ_UNSIGNED, -1);
    linear_add(&sides[0], &sides[1], -1);
    linear_add_constant(&sides[0], (SignedInt)size - bytes);
    for (unsigned side = 0; side < 2; side++) {
        Slack slack = {
            sides[side], &sides[!side],          &bounder->round_end, RULE_BOUND_OBJECT_CONFINES,
            site,        .rests_on = RESTS_ON_UB};
        Linear rank;
        if (!rank_guess(bounder, &slack.sum, &rank) || is_roomy(bounder, &rank, size) ||
            !is_untried(bounder, tried, &rank, object) || rank_try(bounder, &slack, &rank))
            return;
    }
}

/* With an offset that is not zero, `inbounds` gives poison outside the object, and what is tested
 * is not poison. */
static void try_tested_address(Bounder *bounder, ValueId side, Tried *tried)
{
    const Value *gep = bounder_varies(bounder, side) ? value_at(bounder->function, side) : NULL;
    if (gep && gep->op == OP_GEP && (gep->flags & FLAG_INBOUNDS) &&
        (gep->flags & FLAG_CONSTANT_OFFSET) && gep->gep.offset != 0 &&
        point_defines(bounder->values, &bounder->round_end, side))
        try_object(bounder, side, 0, side, tried);
}

void bound_by_objects(Bounder *bounder)
{
    const Function *function = bounder->function;
    Accesses accesses;
    Tried tried = {0};
    find_accesses(bounder, &accesses);
    for (uint32_t i = 0; i < accesses.count; i++) {
        const Value *access = accesses.items[i];
        try_object(bounder, access_address(function, access),
                   function_type_at(function, access_type(function, access))->size,
                   value_id(function, access), &tried);
    }
    for (uint32_t i = 0; i < bounder->test_count; i++) {
        try_tested_address(bounder, bounder->tests[i].left, &tried);
        try_tested_address(bounder, bounder->tests[i].right, &tried);
    }
}

/* A value that is not poison lies within its type. */
static void try_type(Bounder *bounder, ValueId value, const Point *point, Tried *tried)
{
    unsigned width = bounder_varies(bounder, value) ? values_width(bounder->values, value) : 0;
    if (!width || width > WIDEST_TERM)
        return;
    /* Up and down, as unsigned; and but for an address, as signed too. */
    unsigned ways = value_is_pointer(bounder->function, value) ? 2 : 4;
    for (unsigned way = 0; way < ways && !bounder->count->bounded; way++) {
        bool is_signed = way & 2, rises = !(way & 1);
        Slack slack = {.point = point,
                       .rule = RULE_BOUND_TYPE_CONFINES,
                       .site = value,
                       .rests_on = RESTS_ON_UB};
        slack.sum.constant = (SignedInt)(rises       ? int_mask(width - is_signed)
                                         : is_signed ? int_sign_bit(width)
                                                     : 0);
        linear_add_value(&slack.sum, bounder->values, value,
                         is_signed ? READ_SIGNED : READ_UNSIGNED, rises ? -1 : 1);
        Linear rank;
        if (!rank_guess(bounder, &slack.sum, &rank))
            return;
        Summand counter = rank.terms[linear_latest(&rank, bounder->values)];
        if ((rank_unwrapped_readings(bounder, counter.value) & counter.reading) &&
            is_untried(bounder, tried, &rank, NO_VALUE))
            rank_try(bounder, &slack, &rank);
    }
}

static void try_if_never_poison(Bounder *bounder, ValueId value, Tried *tried)
{
    TraceMark mark = trace_open(bounder->trace);
    bool is_sure = !bounder->count->bounded && bounder_varies(bounder, value) &&
                   point_defines(bounder->values, &bounder->round_end, value) &&
                   never_poison_at(bounder->values, value, bounder->round_end.at);
    trace_discard(bounder->trace, mark);
    if (is_sure)
        try_type(bounder, value, &bounder->round_end, tried);
}

/* What is tested or used as an address is not poison, so a counter behind it has not overflowed. */
void bound_by_overflow(Bounder *bounder)
{
    Tried tried = {0};
    for (uint32_t i = 0; i < bounder->test_count; i++) {
        Point point = point_of_test(bounder, &bounder->tests[i]);
        try_type(bounder, bounder->tests[i].left, &point, &tried);
        try_type(bounder, bounder->tests[i].right, &point, &tried);
    }
    Accesses accesses;
    find_accesses(bounder, &accesses);
    for (uint32_t i = 0; i < accesses.count; i++)
        try_type(bounder, access_address(bounder->function, accesses.items[i]), &bounder->round_end,
                 &tried);
    ValueId phi;
    for (uint32_t i = 0; id_exists(phi = bounder_counter(bounder, i)); i++) {
        ValueId next = bounder_next_of(bounder, phi);
        if (!id_exists(next) || !(value_at(bounder->function, next)->flags & (FLAG_NUW | FLAG_NSW)))
            continue;
        try_if_never_poison(bounder, phi, &tried);
        try_if_never_poison(bounder, next, &tried);
    }
}
