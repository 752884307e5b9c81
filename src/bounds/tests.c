/* The tests that every round with a backedge has passed, and which of them are worth a search. */
#include "bounds/bounder.h"

/* The one successor by which a round can go on to a backedge; NO_BLOCK if there are several. */
static BlockId way_on(const Bounder *bounder)
{
    const Loop *loop = bounder->loop;
    if (loop->latches.count == 1)
        return loop->header;
    BlockList successors = block_successors(bounder->function, loop->round_end);
    BlockId only = NO_BLOCK;
    for (uint32_t i = 0; i < successors.count; i++) {
        if (!loop_contains(bounder->loops, bounder->id, successors.items[i]))
            continue;
        if (id_exists(only) && !id_equal(only, successors.items[i]))
            return NO_BLOCK;
        only = successors.items[i];
    }
    return only;
}

static void add_test(Bounder *bounder, Condition test)
{
    if (bounder->test_count < MOST_TESTS &&
        (bounder_varies(bounder, test.left) || bounder_varies(bounder, test.right)))
        bounder->tests[bounder->test_count++] = test;
}

/* Those that hold at a point and are made in the loop, in `since` or after it. */
static void add_tests_at(Bounder *bounder, const Point *point, BlockId since)
{
    enum { MOST_LOOKED_AT = 24 };
    const DomTree *dom = &bounder->values->flow->dom;
    for (uint32_t i = 0; i < point->extra_count; i++)
        add_test(bounder, point->extra[i]);
    ConditionWalk walk = conditions_at(bounder->values, point->at);
    Condition test;
    for (unsigned i = 0; i < MOST_LOOKED_AT && conditions_next(&walk, &test); i++) {
        if (!bounder_varies(bounder, test.site) ||
            !dom_dominates(dom, since, value_at(bounder->function, test.site)->block))
            break;
        add_test(bounder, test);
    }
}

/* To leave a scope, clang sets a number, runs the cleanups, and switches on the number. If a test
 * says what such a phi is, control came by an edge on which it can be that. */
static void add_tests_behind(Bounder *bounder, Condition test)
{
    enum { MOST_SOURCES = 32 };
    const Function *function = bounder->function;
    const Flow *flow = bounder->values->flow;
    const Value *phi = value_at(function, test.left);
    Int wanted, given;
    if (test.predicate != ICMP_EQ || phi->op != OP_PHI || phi->operand_count > MOST_SOURCES ||
        !id_exists(test.right) || !value_as_int(function, test.right, &wanted) ||
        !id_equal(loop_of(bounder->loops, phi->block), bounder->id) ||
        bounder_is_counter(bounder, test.left) || bounder->loop->has_irreducible)
        return;
    BlockId common = NO_BLOCK;
    uint32_t possible = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = phi_source(function, phi, i);
        if (cfg_is_reachable(&flow->cfg, from) &&
            !(value_as_int(function, operand(function, phi, i), &given) && given != wanted))
            common = possible++ ? dom_common(&flow->dom, common, from) : from;
    }
    if (possible == 0 || possible == phi->operand_count)
        return;
    Point point = possible == 1 ? point_on_edge(&bounder->maximiser.points, common, phi->block)
                                : point_before(&bounder->maximiser.points,
                                               block_terminator(function, common));
    add_tests_at(bounder, &point, dom_parent(&flow->dom, phi->block));
}

void bounder_gather_tests(Bounder *bounder)
{
    BlockId last = bounder->loop->round_end, next = way_on(bounder);
    bounder->round_end = id_exists(next) ? point_on_edge(&bounder->maximiser.points, last, next)
                                         : point_before(&bounder->maximiser.points,
                                                        block_terminator(bounder->function, last));
    bounder->test_count = 0;
    add_tests_at(bounder, &bounder->round_end, bounder->loop->header);
    for (uint32_t i = 0; i < bounder->test_count; i++)
        add_tests_behind(bounder, bounder->tests[i]);
}

/* Does its range say all that is known of it? Not of a choice, a difference or a few bits. */
static bool is_simple_end(const Function *function, ValueId id)
{
    enum { SMALL_MASK = 64 };
    const Value *value = value_at(function, id);
    Opcode core = value_at(function, core_of(function, id))->op;
    Int mask = 0;
    return core != OP_SELECT && core != OP_SUB &&
           !(value->op == OP_AND && value_as_int(function, operand(function, value, 1), &mask) &&
             mask < SMALL_MASK);
}

static bool is_constant_end(const Function *function, ValueId id)
{
    return !id_exists(id) || value_is_constant(function, id);
}

/* The count of `i != n` takes every number of its width if the counter may start past its limit.
 * Overflow may rule that out. */
static bool may_have_wrapped(const LoopCount *count, const Condition *test)
{
    return test->predicate == ICMP_NE && count->max >= UINT8_MAX &&
           int_is_power_of_two(count->max + 1);
}

/* If a counter with a fixed step runs between a constant and a simple value, scalar evolution has
 * found all that the test can tell. That is so of most loops. */
bool bounder_is_plain_test(const Bounder *bounder, const Condition *test)
{
    const Function *function = bounder->function;
    ValueId counter = core_of(function, test->left), limit = test->right;
    if (!bounder_is_counter(bounder, counter) && id_exists(limit)) {
        counter = core_of(function, limit);
        limit = test->left;
    }
    if (!bounder->is_counted || !bounder_is_counter(bounder, counter) ||
        id_exists(bounder->maximiser.cell.load) || may_have_wrapped(bounder->count, test))
        return false;
    ValueId start = bounder_start_of(bounder, counter);
    ValueId next = bounder_next_of(bounder, counter);
    if (!id_exists(start) || !id_exists(next) || !id_equal(core_of(function, next), counter) ||
        (bounder_varies(bounder, limit) &&
         value_at(function, core_of(function, limit))->op == OP_PHI))
        return false;
    return is_constant_end(function, limit)
               ? is_simple_end(function, start)
               : is_constant_end(function, start) && is_simple_end(function, limit);
}
