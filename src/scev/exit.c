/* Takes the condition of an exit apart into tests, and puts their counts together. */
#include "scev/exit.h"

#include "scev/node.h"
#include "scev/translate.h"

enum { MOST_PARTS = 24, MOST_ALTERNATIVES_NESTED = 3 };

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

/* ---- Several ways out ---- */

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

/* The bound, and the obstacle that tells most: the table lists those last. */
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
    if (!first.bounded)
        return first;
    unsigned width = widest(exprs, parts, count);
    ExprId few[MOST_PARTS];
    ExprId *rounds = count <= MOST_PARTS ? few : NEW_RAW(exprs->arena, ExprId, count);
    bool is_exact = true;
    uint8_t all_rest_on = 0;
    for (const ExitCount *part = parts; part < parts + count; part++) {
        is_exact &= part->never || id_exists(part->exact) || id_exists(part->when);

        all_rest_on |= part->rests_on;
    }

    uint32_t used = 0;
    for (const ExitCount *part = parts; part < parts + count; part++)
        if (is_exact ? !part->never : id_exists(part->symbolic_max))
            rounds[used++] = is_exact ? round_or_never(exprs, part, width)
                                      : expr_resize(exprs, EXPR_ZEXT, part->symbolic_max, width);
    first.symbolic_max = first.max == 0 ? expr_constant(exprs, 0, width)
                                        : least_of(exprs, rounds, used, is_sequential);
    if (!is_exact && first.max != 0)
        return first;
    ExitCount exact = exit_exactly(exprs, first.symbolic_max, first.max);
    exact.rests_on = first.max == 0 ? first.rests_on : all_rest_on;
    return exact;
}

/* ---- The only way out ---- */

/* To enter it is undefined. */
static bool is_dead_end(const Function *function, BlockId block)
{
    return value_at(function, (ValueId){block_at(function, block)->first})->op == OP_UNREACHABLE;
}

static BlockId only_exit_of(const Function *function, const Loop *shape)
{
    BlockId only = NO_BLOCK;
    for (const Edge *edge = shape->exits; edge < shape->exits + shape->exit_count; edge++) {
        if (is_dead_end(function, edge->to) && shape->exit_count > 1)
            continue;
        if (id_exists(only) && !id_equal(only, edge->from))
            return NO_BLOCK;
        only = edge->from;
    }
    return shape->has_unlisted_exit ? NO_BLOCK : only;
}

Counting counting_of(Evolution *evolution, LoopId loop, Assumptions *assumptions)
{
    const Loop *shape = loop_at(&evolution->flow->loops, loop);
    return (Counting){
        evolution,  &evolution->exprs, loop, shape, only_exit_of(evolution->function, shape),
        assumptions};
}

bool test_is_only_way_out(const Counting *counting, const Test *test)
{
    Evolution *evolution = counting->evolution;
    return test->is_whole &&
           id_equal(value_at(evolution->function, test->at)->block, counting->only_exit) &&
           !(context_loop_effects(evolution->values->context, counting->loop) &
             (MAY_STOP | MAY_UNWIND));
}

/* ---- The parts of a condition ---- */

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

/* Of a value that has been translated. */
static uint8_t trust_of(const Counting *counting, ValueId value)
{
    Evolution *evolution = counting->evolution;
    bool is_inner = id_exists(value) && loop_contains(&evolution->flow->loops, counting->loop,
                                                      value_at(evolution->function, value)->block);
    return is_inner ? translation_of(evolution)->marks[value.index] & MARKS_OF_TRUST : 0;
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
        test.trust = trust_of(counting, condition);
    }
    test.trust |= trust_of(counting, test.left_value) | trust_of(counting, test.right_value);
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

/* Each case that leaves is a test of its own. */
static ExitCount count_switch(const Counting *counting, BlockId block)
{
    Evolution *evolution = counting->evolution;
    const Function *function = evolution->function;
    ValueId at = block_terminator(function, block);
    const Value *choice = value_at(function, at);
    uint32_t leaving[MOST_PARTS], count = 0;
    bool is_simple = true;
    for (uint32_t i = 0; i < choice->operand_count && is_simple; i++) {
        BlockId to = block_successor(function, block, i);
        if (loop_contains(&evolution->flow->loops, counting->loop, to) || is_dead_end(function, to))
            continue;
        is_simple = i > 0 && count < MOST_PARTS;
        if (is_simple)
            leaving[count++] = i;
    }
    ExitCount parts[MOST_PARTS],
        result = exit_blocked(BLOCKED_NOT_A_COUNTER, operand(function, choice, 0));
    for (uint32_t i = 0; is_simple && i < count; i++) {
        Test test = {.stay = ICMP_NE,
                     .left = evolution_of(evolution, operand(function, choice, 0)),
                     .right = evolution_of(evolution, operand(function, choice, leaving[i])),
                     .left_value = operand(function, choice, 0),
                     .right_value = NO_VALUE,
                     .condition = at,
                     .at = at,
                     .is_whole = count == 1,
                     .is_always_used = true};
        test.trust = trust_of(counting, test.left_value);
        parts[i] = test_count(counting, test);
    }
    if (is_simple && count)
        result = exit_first_of(counting, parts, count, false);
    ExitCount run = id_exists(result.exact) ? result : count_by_running(counting, at, true);
    return run.bounded ? run : result;
}

static ExitCount count_terminator(const Counting *counting, BlockId block)
{
    const Function *function = counting->evolution->function;
    const Flow *flow = counting->evolution->flow;
    ValueId at = block_terminator(function, block);
    const Value *terminator = value_at(function, at);
    if (terminator->op != OP_BR && terminator->op != OP_SWITCH)
        return exit_blocked(BLOCKED_EXIT_HAS_NO_TEST, at);
    bool stay_if = loop_contains(&flow->loops, counting->loop, block_successor(function, block, 0));
    Int bits;
    if (terminator->op == OP_BR &&
        value_as_int(function, operand(function, terminator, 0), &bits) && bits == stay_if)
        return exit_never();
    if (!flow_on_every_round(flow, counting->loop, block))
        return exit_blocked(BLOCKED_EXIT_MAY_BE_SKIPPED, at);
    if (terminator->op == OP_SWITCH)
        return count_switch(counting, block);
    return count_clause(counting, (Clause){operand(function, terminator, 0), at, stay_if}, 0,
                        false);
}

/* No defined run takes it: it leads to `unreachable`, or is for a call that cannot unwind. */
static bool is_never_taken(const Counting *counting, BlockId block, uint8_t *rests_on)
{
    Evolution *evolution = counting->evolution;
    const Function *function = evolution->function;
    ValueId at = block_terminator(function, block);
    bool cannot_unwind = value_at(function, at)->op == OP_INVOKE &&
                         !effects_may(evolution->values->effects, at, MAY_UNWIND);
    BlockList successors = block_successors(function, block);
    for (uint32_t i = 0; i < successors.count - cannot_unwind; i++) {
        if (loop_contains(&evolution->flow->loops, counting->loop, successors.items[i]))
            continue;
        if (!is_dead_end(function, successors.items[i]))
            return false;
        *rests_on = RESTS_ON_UB;
    }
    trace_rule(evolution->trace, RULE_EXIT_NEVER_TAKEN, at);
    return true;
}

ExitCount exit_count(const Counting *counting, BlockId block)
{
    ExitCount count = count_terminator(counting, block);
    uint8_t rests_on = 0;
    if (!count.bounded && !count.never && is_never_taken(counting, block, &rests_on)) {
        count = exit_never();
        count.rests_on = rests_on;
    }
    if (count.obstacle && !id_exists(count.obstacle_site))
        count.obstacle_site = block_terminator(counting->evolution->function, block);
    count.block = block;
    return count;
}
