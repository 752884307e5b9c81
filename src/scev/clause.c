/* Takes the condition of a branch apart into tests, and puts their counts together. */
#include "scev/exit.h"
#include "scev/node.h"
#include "scev/translate.h"

enum { MOST_ALTERNATIVES_NESTED = 3 };

/* The loop goes on only if `condition` is `stay_if` at the terminator `at`. */
typedef struct {
    ValueId condition, at;
    bool stay_if;
} Clause;

typedef struct {
    const Counting *counting;
    unsigned nesting;
    bool may_be_poison; /* even in a round that goes on */
    bool is_sequential;
    uint32_t waiting_count, part_count;
    Clause waiting[MOST_PARTS];
    ExitCount parts[MOST_PARTS + 1];
    bool is_incomplete;
} Conjunction;

static ExitCount count_clause(const Counting *counting, Clause clause, unsigned nesting,
                              bool may_be_poison);

static void require(Conjunction *all, Clause clause)
{
    if (all->waiting_count + all->part_count < MOST_PARTS)
        all->waiting[all->waiting_count++] = clause;
    else
        all->is_incomplete = true;
}

/* Is it `a and b` or `a or b`, perhaps written as a select? */
static bool as_logic(const Function *function, const Value *value, Opcode *op, ValueId *second)
{
    Int bits;
    if (value->op == OP_AND || value->op == OP_OR) {
        *op = value->op;
        *second = operand(function, value, 1);
        return true;
    }
    for (uint32_t arm = 1; value->op == OP_SELECT && arm <= 2; arm++) {
        if (value_as_int(function, operand(function, value, arm), &bits) && bits == (arm == 1)) {
            *op = arm == 1 ? OP_OR : OP_AND;
            *second = operand(function, value, 3 - arm);
            return true;
        }
    }
    return false;
}

/* The clause that a branch makes by leaving for `away`, if it does. */
static bool as_early_way(const Function *function, BlockId block, BlockId away, Clause *clause)
{
    ValueId branch = block_terminator(function, block);
    if (value_at(function, branch)->op != OP_BR || block_at(function, block)->successor_count != 2)
        return false;
    bool if_true = id_equal(block_successor(function, block, 0), away);
    bool if_false = id_equal(block_successor(function, block, 1), away);
    *clause = (Clause){operand(function, value_at(function, branch), 0), branch, if_false};
    return if_true != if_false;
}

/* `a && b` before optimisation: a phi that is "leave" on each edge but one. A round that goes on
 * has come by that edge, and so has passed by the branches that lead to the others. */
static bool require_short_circuit(Conjunction *all, const Value *phi, Clause clause)
{
    const Function *function = all->counting->evolution->function;
    const Flow *flow = all->counting->evolution->flow;
    LoopId loop = all->counting->loop;
    if (phi->operand_count > MOST_PARTS || id_equal(phi->block, all->counting->shape->header) ||
        !id_equal(loop_of(&flow->loops, phi->block), loop) || all->counting->shape->has_irreducible)
        return false;
    uint32_t open = NO_INDEX;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Int bits;
        if (value_as_int(function, operand(function, phi, i), &bits) && bits != clause.stay_if)
            continue;
        if (open != NO_INDEX)
            return false;
        open = i;
    }
    if (open == NO_INDEX || !cfg_is_reachable(&flow->cfg, phi_source(function, phi, open)))
        return false;
    BlockId last = phi_source(function, phi, open), fork = dom_parent(&flow->dom, phi->block);
    require(all, (Clause){operand(function, phi, open), block_terminator(function, last),
                          clause.stay_if});
    uint32_t found = 1;
    for (unsigned i = 0; i < MOST_PARTS && !id_equal(last, fork); i++) {
        last = dom_parent(&flow->dom, last);
        Clause early;
        if (id_equal(loop_of(&flow->loops, last), loop) &&
            as_early_way(function, last, phi->block, &early)) {
            require(all, early);
            found++;
        }
    }
    all->is_incomplete |= found < phi->operand_count;
    all->is_sequential = true;
    return true;
}

/* The truth value that a number was made from, by extensions and `llvm.expect`; or NO_VALUE. */
static ValueId truth_behind(const Function *function, ValueId id)
{
    for (unsigned i = 0; i < MOST_PARTS; i++) {
        const Value *value = value_at(function, id);
        Intrinsic intrinsic = value_intrinsic(function, value);
        bool is_copy =
            intrinsic == INTRINSIC_EXPECT || intrinsic == INTRINSIC_EXPECT_WITH_PROBABILITY;
        if (!is_copy && value->op != OP_ZEXT && value->op != OP_SEXT)
            return id_equal(value->type, TYPE_I(1)) ? id : NO_VALUE;
        id = operand(function, value, 0);
    }
    return NO_VALUE;
}

/* The same clause on a truth value of which this one is a copy or the negation. */
static bool unwrap(const Function *function, Clause *clause)
{
    const Value *value = value_at(function, clause->condition);
    Int bits = 0;
    bool has_constant =
        value->operand_count == 2 && value_as_int(function, operand(function, value, 1), &bits);
    bool is_test = value->op == OP_ICMP && predicate_is_equality(value->predicate) &&
                   has_constant && bits == 0;
    bool is_flip = value->op == OP_XOR && has_constant;
    if (!is_test && !is_flip && value->op != OP_TRUNC &&
        value_intrinsic(function, value) != INTRINSIC_EXPECT)
        return false;
    ValueId inner = truth_behind(function, operand(function, value, 0));
    if (!id_exists(inner))
        return false;
    clause->condition = inner;
    clause->stay_if ^= is_test ? value->predicate == ICMP_EQ : is_flip && bits;
    return true;
}

/* Replaces the clause by simpler ones, if it can. */
static bool take_apart(Conjunction *all, Clause clause)
{
    const Function *function = all->counting->evolution->function;
    const Value *value = value_at(function, clause.condition);
    if (!loop_contains(&all->counting->evolution->flow->loops, all->counting->loop, value->block))
        return false;
    Opcode op;
    ValueId second;
    if (value->op == OP_PHI)
        return require_short_circuit(all, value, clause);
    if (unwrap(function, &clause)) {
        require(all, clause);
        return true;
    }
    if (!as_logic(function, value, &op, &second) || (op == OP_AND) != clause.stay_if)
        return false;
    all->is_sequential |= value->op == OP_SELECT;
    if (!id_equal(second, operand(function, value, 0)))
        require(all, (Clause){second, clause.at, clause.stay_if});
    require(all, (Clause){operand(function, value, 0), clause.at, clause.stay_if});
    return true;
}

/* The loop goes on while either holds. It leaves when both first fail in the same round. */
static ExitCount count_alternatives(const Conjunction *all, Clause clause, ValueId second)
{
    const Counting *counting = all->counting;
    const Function *function = counting->evolution->function;
    const Value *value = value_at(function, clause.condition);
    Clause clauses[] = {{operand(function, value, 0), clause.at, clause.stay_if},
                        {second, clause.at, clause.stay_if}};
    ExitCount counts[2];
    for (unsigned i = 0; i < 2; i++) {
        bool other_is_constant = value_is_constant(function, clauses[!i].condition);
        counts[i] =
            count_clause(counting, clauses[i], all->nesting + 1,
                         all->may_be_poison || (i && value->op == OP_SELECT && !other_is_constant));
    }
    for (unsigned i = 0; i < 2; i++) {
        if (counts[i].never)
            return counts[i];
        if (value_at(function, clauses[i].condition)->op == OP_INT)
            return counts[!i];
    }
    if (!id_exists(counts[0].exact) || !id_equal(counts[0].exact, counts[1].exact))
        return exit_blocked(BLOCKED_EXIT_NEEDS_BOTH, clause.condition);
    counts[0].rests_on |= counts[1].rests_on;
    return counts[0];
}

/* The test `x does not overflow`, as a comparison. */
static bool overflow_as_test(Evolution *evolution, const Value *value, Test *test)
{
    Exprs *exprs = &evolution->exprs;
    Opcode op;
    unsigned flag;
    const Value *call = checked_arithmetic(evolution->function, value, 1, &op, &flag);
    Int bits;
    if (!call || !value_as_int(evolution->function, operand(evolution->function, call, 1), &bits))
        return false;
    test->left_value = operand(evolution->function, call, 0);
    test->left = evolution_of(evolution, test->left_value);
    unsigned width = expr_width(exprs, test->left);
    Int mask = int_mask(width), sign = int_sign_bit(width), limit;
    if (op == OP_MUL) {
        if (flag == FLAG_NSW || bits == 0)
            return false;
        test->stay = ICMP_ULE;
        limit = mask / bits;
    } else {
        bool rises = (op == OP_ADD) != (flag == FLAG_NSW && (bits & sign));
        test->stay = (rises ? ICMP_ULE : ICMP_UGE) | (flag == FLAG_NSW ? AS_SIGNED : 0);
        limit = (order_flip(test->stay, width) ^ mask) + (op == OP_ADD ? -bits : bits);
    }
    test->right = expr_constant(exprs, limit, width);
    test->stay = predicate_inverse(test->stay);
    return true;
}

/* The test that is true if the condition is. */
static Test test_of(const Counting *counting, ValueId condition)
{
    Evolution *evolution = counting->evolution;
    const Function *function = evolution->function;
    const Value *value = value_at(function, condition);
    Test test = {.left_value = NO_VALUE, .right_value = NO_VALUE, .condition = condition};
    if (value->op == OP_ICMP) {
        test.stay = value->predicate;
        test.same_sign = value->flags & FLAG_SAMESIGN;
        test.left_value = operand(function, value, 0);
        test.right_value = operand(function, value, 1);
        test.left = evolution_of(evolution, test.left_value);
        test.right = evolution_of(evolution, test.right_value);
    } else if (!overflow_as_test(evolution, value, &test)) {
        test.stay = ICMP_NE;
        test.left = evolution_of(evolution, condition);
        test.right = expr_constant(&evolution->exprs, 0, 1);
        test.trust = trust_within(counting, condition);
    }
    test.trust |=
        trust_within(counting, test.left_value) | trust_within(counting, test.right_value);
    return test;
}

static ExitCount count_part(const Conjunction *all, Clause clause, bool is_whole)
{
    const Counting *counting = all->counting;
    Evolution *evolution = counting->evolution;
    Opcode op;
    ValueId second;
    ExitCount count;
    if (all->nesting < MOST_ALTERNATIVES_NESTED &&
        as_logic(evolution->function, value_at(evolution->function, clause.condition), &op,
                 &second) &&
        !expr_is_invariant(counting->exprs, evolution_of(evolution, clause.condition),
                           counting->loop) &&
        (op == OP_AND) != clause.stay_if) {
        count = count_alternatives(all, clause, second);
    } else {
        Test test = test_of(counting, clause.condition);
        test.stay = clause.stay_if ? test.stay : predicate_inverse(test.stay);
        test.at = clause.at;
        test.is_whole = is_whole;
        test.is_always_used = !all->is_sequential && all->nesting == 0;
        if (all->may_be_poison) {
            test.left_value = test.right_value = NO_VALUE;
            test.same_sign = false;
        }
        count = test_count(counting, test);
    }
    if (count.never || id_exists(count.exact))
        return count;
    ExitCount run = count_by_running(counting, clause.condition, clause.stay_if);
    return run.bounded ? run : count;
}

static ExitCount count_clause(const Counting *counting, Clause clause, unsigned nesting,
                              bool may_be_poison)
{
    Conjunction all;
    memset(&all, 0, offsetof(Conjunction, waiting));
    all.counting = counting;
    all.nesting = nesting;
    all.may_be_poison = may_be_poison;
    all.is_incomplete = false;
    require(&all, clause);
    for (unsigned steps = 0; all.waiting_count; steps++) {
        Clause next = all.waiting[--all.waiting_count];
        if (steps < 4 * MOST_PARTS && take_apart(&all, next))
            continue;
        bool is_whole = !nesting && !all.waiting_count && !all.part_count && !all.is_incomplete;
        all.parts[all.part_count] = count_part(&all, next, is_whole);
        all.part_count++;
    }
    if (all.is_incomplete)
        all.parts[all.part_count++] = exit_blocked(BLOCKED_COUNT_TOO_LARGE, clause.condition);
    return exit_first_of(counting, all.parts, all.part_count, all.is_sequential);
}

ExitCount count_branch(const Counting *counting, ValueId branch, bool stay_if)
{
    const Function *function = counting->evolution->function;
    Clause clause = {operand(function, value_at(function, branch), 0), branch, stay_if};
    return count_clause(counting, clause, 0, false);
}
