/* What one test, or one edge, says. The index over a whole function is in condition_index.c. */
#include "value/condition.h"

#include "support/map.h"

/* ---- Switches ---- */

/* The cases of a switch that lead to one block: their extremes in both orders. */
typedef struct {
    ValueId umin, umax, smin, smax;
} CaseBounds;

typedef struct Switches {
    Map by_edge;
    VEC(CaseBounds) bounds;
} Switches;

static bool case_is_less(const Function *function, ValueId a, ValueId b, bool is_signed)
{
    const Value *first = value_at(function, a);
    Int flip = is_signed ? int_sign_bit(type_int_width(first->type)) : 0;
    return (function->integers[first->integer] ^ flip) <
           (function->integers[value_at(function, b)->integer] ^ flip);
}

static void add_case(Values *values, BlockId from, BlockId to, ValueId label)
{
    const Function *function = values->function;
    Switches *switches = values->switches;
    uint32_t *index = map_entry(&switches->by_edge, values->arena, map_key(from.index, to.index));
    if (*index == MAP_ABSENT) {
        *index = switches->bounds.count;
        vec_push(values->arena, &switches->bounds, (CaseBounds){label, label, label, label});
        return;
    }
    CaseBounds *bounds = &switches->bounds.items[*index];
    bounds->umin = case_is_less(function, label, bounds->umin, false) ? label : bounds->umin;
    bounds->umax = case_is_less(function, bounds->umax, label, false) ? label : bounds->umax;
    bounds->smin = case_is_less(function, label, bounds->smin, true) ? label : bounds->smin;
    bounds->smax = case_is_less(function, bounds->smax, label, true) ? label : bounds->smax;
}

/* All edges of a switch are gathered when the first is asked for. */
static CaseBounds case_bounds(Values *values, const Value *choice, BlockId to)
{
    if (!values->switches)
        values->switches = NEW(values->arena, Switches, 1);
    const Function *function = values->function;
    uint64_t key = map_key(choice->block.index, to.index);
    if (map_get(&values->switches->by_edge, key) == MAP_ABSENT)
        for (uint32_t i = 1; i < choice->operand_count; i++)
            add_case(values, choice->block, block_successor(function, choice->block, i),
                     operand(function, choice, i));
    return values->switches->bounds.items[map_get(&values->switches->by_edge, key)];
}

static void list_add(ConditionList *list, Condition condition)
{
    if (list->count < MOST_CONDITIONS)
        list->items[list->count++] = condition;
}

__attribute__((noinline)) static void add_switch_edge(Values *values, const Value *choice,
                                                      BlockId to, ConditionList *list)
{
    const Function *function = values->function;
    ValueId site = value_id(function, choice), tested = operand(function, choice, 0);
    if (!values_width(values, tested))
        return;
    if (id_equal(block_successor(function, choice->block, 0), to)) {
        for (uint32_t i = 1; i < choice->operand_count && i <= MOST_CONDITIONS; i++)
            if (!id_equal(block_successor(function, choice->block, i), to))
                list_add(list,
                         (Condition){ICMP_NE, tested, operand(function, choice, i), site, false});
        return;
    }
    CaseBounds bounds = case_bounds(values, choice, to);
    if (id_equal(bounds.umin, bounds.umax)) {
        list_add(list, (Condition){ICMP_EQ, tested, bounds.umin, site, false});
        return;
    }
    list_add(list, (Condition){ICMP_UGE, tested, bounds.umin, site, false});
    list_add(list, (Condition){ICMP_ULE, tested, bounds.umax, site, false});
    if (!id_equal(bounds.smin, bounds.umin)) {
        list_add(list, (Condition){ICMP_SGE, tested, bounds.smin, site, false});
        list_add(list, (Condition){ICMP_SLE, tested, bounds.smax, site, false});
    }
}

/* ---- Tests ---- */

enum { MOST_TESTS = 48, SHORT_CIRCUIT_BLOCKS = 8 };

/* An `i1` value that is known to be `truth`. */
typedef struct {
    ValueId value, site;
    bool truth;
} Test;

/* A queue that is never emptied, so its size bounds the work. */
typedef struct {
    uint32_t count;
    Test items[MOST_TESTS];
} Tests;

static void tests_add(Tests *tests, ValueId value, bool truth, ValueId site)
{
    if (tests->count < MOST_TESTS)
        tests->items[tests->count++] = (Test){value, site, truth};
}

static bool is_truth(const Function *function, ValueId value, bool truth)
{
    Int bits;
    return value_as_int(function, value, &bits) && bits == truth;
}

/* False unless a two-way branch decides whether the edge is taken. */
static inline bool test_of_edge(const Function *function, BlockId from, BlockId to, Test *test)
{
    ValueId site = block_terminator(function, from);
    const Value *branch = value_at(function, site);
    if (branch->op != OP_BR || branch->operand_count == 0)
        return false;
    *test = (Test){operand(function, branch, 0), site,
                   id_equal(block_successor(function, from, 0), to)};
    return test->truth != id_equal(block_successor(function, from, 1), to);
}

/* If every operand of a phi but one is the opposite constant, control came by that one edge. The
 * edge must go forward: then what led to it is not computed again before the phi is. */
static bool split_phi(const Values *values, const Value *phi, Test test, Tests *tests)
{
    const Function *function = values->function;
    const Cfg *cfg = &values->flow->cfg;
    if (phi->operand_count > MOST_TESTS)
        return false;
    uint32_t taken = NO_INDEX;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (is_truth(function, operand(function, phi, i), !test.truth))
            continue;
        if (taken != NO_INDEX)
            return false;
        taken = i;
    }
    if (taken == NO_INDEX || cfg_edge_retreats(cfg, phi_source(function, phi, taken), phi->block))
        return false;

    tests_add(tests, operand(function, phi, taken), test.truth, test.site);
    BlockId from = phi_source(function, phi, taken), to = phi->block;
    BlockId fork = dom_parent(&values->flow->dom, to);
    for (unsigned step = 0; step < SHORT_CIRCUIT_BLOCKS; step++) {
        Test earlier;
        if (test_of_edge(function, from, to, &earlier))
            tests_add(tests, earlier.value, earlier.truth, earlier.site);
        BlockList before = cfg_predecessors(cfg, from);
        if (id_equal(from, fork) || before.count != 1)
            break;
        to = from;
        from = before.items[0];
    }
    return true;
}

/* If one arm is the opposite constant, the other was chosen. */
static bool split_select(const Function *function, const Value *select, Test test, Tests *tests)
{
    for (uint32_t arm = 1; arm <= 2; arm++)
        if (is_truth(function, operand(function, select, 3 - arm), !test.truth)) {
            tests_add(tests, operand(function, select, 0), arm == 1, test.site);
            tests_add(tests, operand(function, select, arm), test.truth, test.site);
            return true;
        }
    return false;
}

/* C widens a truth value and compares it with zero again, often by way of `llvm.expect`. This is
 * that truth value, or NO_VALUE. */
static inline ValueId widened_truth(const Function *function, const Value *compare)
{
    ValueId inner = operand(function, compare, 0);
    for (unsigned depth = 0; depth < 4; depth++) {
        const Value *value = value_at(function, inner);
        if (type_int_width(value->type) == 1)
            return predicate_is_equality(compare->predicate) &&
                           is_truth(function, operand(function, compare, 1), false)
                       ? inner
                       : NO_VALUE;
        if (value->op != OP_ZEXT && value->op != OP_SEXT &&
            value_intrinsic(function, value) != INTRINSIC_EXPECT)
            break;
        inner = operand(function, value, 0);
    }
    return NO_VALUE;
}

/* Queues the tests that this one comes down to. False if there are none. */
static bool split(const Values *values, Test test, Tests *tests)
{
    const Function *function = values->function;
    const Value *value = value_at(function, test.value);
    switch (value->op) {
    case OP_AND:
    case OP_OR:
        if (test.truth != (value->op == OP_AND))
            return false;
        tests_add(tests, operand(function, value, 0), test.truth, test.site);
        tests_add(tests, operand(function, value, 1), test.truth, test.site);
        return true;
    case OP_XOR:
        if (!is_truth(function, operand(function, value, 1), true))
            return false;
        tests_add(tests, operand(function, value, 0), !test.truth, test.site);
        return true;
    case OP_CALL:
        if (value_intrinsic(function, value) != INTRINSIC_EXPECT)
            return false;
        tests_add(tests, operand(function, value, 0), test.truth, test.site);
        return true;
    case OP_SELECT:
        return split_select(function, value, test, tests);
    case OP_PHI:
        return split_phi(values, value, test, tests);
    case OP_ICMP: {
        ValueId inner = widened_truth(function, value);
        if (id_exists(inner))
            tests_add(tests, inner, test.truth == (value->predicate == ICMP_NE), test.site);
        return id_exists(inner);
    }
    default:
        return value->op == OP_INT;
    }
}

/* Pointers are compared by their addresses. If a pointer has other bits too, the sign of its
 * address is not the top bit of its width, so only the unsigned order is that of our ranges. */
__attribute__((noinline)) static bool compares_addresses(const Values *values, const Value *compare)
{
    const Function *function = values->function;
    ValueId left = operand(function, compare, 0);
    bool reads_sign = (compare->predicate & AS_SIGNED) || (compare->flags & FLAG_SAMESIGN);
    return values_width(values, left) &&
           (!reads_sign ||
            type_is_plain_number(function->module->types, value_at(function, left)->type));
}

static inline Condition condition_of(const Values *values, Test test)
{
    const Function *function = values->function;
    const Value *value = value_at(function, test.value);
    if (value->op != OP_ICMP || (!type_int_width(operand_value(function, value, 0)->type) &&
                                 !compares_addresses(values, value)))
        return (Condition){test.truth ? ICMP_NE : ICMP_EQ, test.value, NO_VALUE, test.site, false};
    return (Condition){test.truth ? value->predicate : predicate_inverse(value->predicate),
                       operand(function, value, 0), operand(function, value, 1), test.site,
                       (value->flags & FLAG_SAMESIGN) != 0};
}

static void add_tree(const Values *values, Test root, ConditionList *list)
{
    Tests tests;
    tests.count = 0;
    tests_add(&tests, root.value, root.truth, root.site);
    for (uint32_t i = 0; i < tests.count; i++)
        if (!split(values, tests.items[i], &tests))
            list_add(list, condition_of(values, tests.items[i]));
}

/* Most tests are one comparison of values that are not widened truths. */
static inline void add_test(const Values *values, Test test, ConditionList *list)
{
    const Value *value = value_at(values->function, test.value);
    if (value->op == OP_ICMP && !id_exists(widened_truth(values->function, value)))
        list_add(list, condition_of(values, test));
    else
        add_tree(values, test, list);
}

void conditions_of_test(Values *values, ValueId test, bool truth, ValueId site, ConditionList *list)
{
    list->count = 0;
    if (type_int_width(value_at(values->function, test)->type) == 1)
        add_test(values, (Test){test, site, truth}, list);
}

void conditions_of_edge(Values *values, BlockId from, BlockId to, ConditionList *list)
{
    const Function *function = values->function;
    const Value *terminator = value_at(function, block_terminator(function, from));
    Test test;
    list->count = 0;
    if (terminator->op == OP_SWITCH)
        add_switch_edge(values, terminator, to, list);
    else if (test_of_edge(function, from, to, &test))
        add_test(values, test, list);
}

void condition_note(const Values *values, const Condition *condition)
{
    const Value *site = value_at(values->function, condition->site);
    Rule rule = site->op == OP_SELECT ? RULE_CONDITION_OF_SELECT : RULE_CONDITION_OF_BRANCH;
    if (value_intrinsic(values->function, site) == INTRINSIC_ASSUME)
        rule = RULE_CONDITION_ASSUMED;
    trace_rule(values->trace, rule, condition->site);
}
