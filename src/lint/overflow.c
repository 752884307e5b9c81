/* Tests for overflow that overflow first. */
#include "lint/linter.h"

static Range range_at(Linter *linter, ValueId value, ValueId at)
{
    return values_range_at(linter_analysis(linter)->values, value, at);
}

static bool is_same(Linter *linter, ValueId a, ValueId b)
{
    const Function *function = linter->function;
    return id_equal(a, b) || (value_at(function, a)->op == value_at(function, b)->op &&
                              id_equal(linter_first(linter, a), linter_first(linter, b)));
}

static void report_test(Linter *linter, ValueId test, ValueId operation)
{
    if (linter_inlined_apart(linter, test, operation) || linter_is_dead(linter, test))
        return;
    bool is_pointer = value_at(linter->function, operation)->op == OP_GEP;
    put(&linter->message, is_pointer ? "this tests whether an address has wrapped, which the "
                                       "optimiser assumes it never does"
                                     : "this tests whether a signed result has overflowed, which "
                                       "the optimiser assumes it never does");
    linter_fault(linter, test);
    put(&linter->message,
        is_pointer ? "the behaviour is undefined here already; compare the offset with the size"
                   : "the behaviour is undefined here already; test the operands first, or use "
                     "__builtin_add_overflow and its kin");
    linter_cause(linter, LINT_OVERFLOW_TEST, operation);
}

/* `p + n < p`, where `n` cannot be negative. With a signed `n` it may be a test of the sign. */
static bool steps_forward_from(Linter *linter, const Value *gep, ValueId base, ValueId test)
{
    const Function *function = linter->function;
    if (gep->op != OP_GEP || !(gep->flags & FLAG_INBOUNDS) || gep->operand_count != 2 ||
        !is_same(linter, operand(function, gep, 0), base) || !value_is_pointer(function, base))
        return false;
    ValueId index = operand(function, gep, 1);
    const Value *offset = value_at(function, index);
    if (!type_int_width(offset->type))
        return false;
    /* Before release 20, clang does not mark an unsigned index. A signed one is mostly widened. */
    return gep->flags & FLAG_NUW || range_at(linter, index, test).smin >= 0 ||
           (offset->op != OP_SEXT && offset->op != OP_SUB && offset->op != OP_INT);
}

/* The guard of `for (i = x; i < x + n; i++)` leads straight into its loop. */
static bool guards_loop(const Linter *linter, ValueId test)
{
    const Function *function = linter->function;
    BlockList successors = block_successors(function, value_at(function, test)->block);
    for (uint32_t i = 0; i < successors.count && i < 2; i++) {
        BlockId next = successors.items[i];
        if (block_at(function, next)->successor_count == 1 &&
            !id_exists(loop_headed_by(&linter->flow->loops, next)))
            next = block_successor(function, next, 0);
        if (id_exists(loop_headed_by(&linter->flow->loops, next)))
            return true;
    }
    return false;
}

/* `x + y < x` asks whether the sum has wrapped, and so does `x - y > x`. Other comparisons of the
 * two do only if the sign of `y` is known, and `y` may be a macro's business if it is not. */
static bool steps_from(Linter *linter, const Value *sum, Predicate predicate, ValueId start,
                       ValueId test)
{
    const Function *function = linter->function;
    if ((sum->op != OP_ADD && sum->op != OP_SUB) || !(sum->flags & FLAG_NSW))
        return false;
    bool is_second = sum->op == OP_ADD && is_same(linter, operand(function, sum, 1), start);
    if (!is_second && !is_same(linter, operand(function, sum, 0), start))
        return false;
    ValueId step = operand(function, sum, !is_second);
    Range from = range_at(linter, start, test), by = range_at(linter, step, test);
    if (range_no_wrap(sum->op, from, by) & FLAG_NSW)
        return false;
    bool goes_up = (sum->op == OP_ADD) == (by.smax > 0);
    bool asks_if_wrapped = predicate == (goes_up ? ICMP_SLT : ICMP_SGT);
    if (by.smin < 0 && by.smax > 0)
        return asks_if_wrapped && !linter_is_generated(linter, test) &&
               !guards_loop(linter, test) &&
               value_at(function, (ValueId){test.index + 1})->op != OP_SELECT;
    bool asks_if_not = predicate == (goes_up ? ICMP_SGE : ICMP_SLE);
    return asks_if_wrapped || ((asks_if_not || !range_has(by, 0)) && !guards_loop(linter, test));
}

/* `a + b < 0`, where neither is negative. */
static bool cannot_turn_negative(Linter *linter, const Value *sum, ValueId zero, ValueId test)
{
    const Function *function = linter->function;
    Int bits = 1;
    if ((sum->op != OP_ADD && sum->op != OP_MUL) || !(sum->flags & FLAG_NSW) ||
        !value_as_int(function, zero, &bits) || bits || linter_is_generated(linter, test))
        return false;
    Range a = range_at(linter, operand(function, sum, 0), test);
    Range b = range_at(linter, operand(function, sum, 1), test);
    /* A counter that only `nsw` keeps from being negative is not being tested for overflow. */
    bool of_counter = operand_value(function, sum, 0)->op == OP_PHI ||
                      operand_value(function, sum, 1)->op == OP_PHI;
    return a.smin >= 0 && b.smin >= 0 && !of_counter && !(range_no_wrap(sum->op, a, b) & FLAG_NSW);
}

/* `a * b / b != a`: the product, if `quotient` undoes it and is compared with the other factor. */
static ValueId product_undone(Linter *linter, const Value *quotient, ValueId factor)
{
    const Function *function = linter->function;
    if (quotient->op != OP_SDIV)
        return NO_VALUE;
    const Value *product = operand_value(function, quotient, 0);
    if (product->op != OP_MUL || !(product->flags & FLAG_NSW))
        return NO_VALUE;
    for (uint32_t side = 0; side < 2; side++)
        if (is_same(linter, operand(function, product, side), factor) &&
            is_same(linter, operand(function, product, !side), operand(function, quotient, 1)))
            return value_id(function, product);
    return NO_VALUE;
}

/* The operation whose overflow the comparison looks for on one side; NO_VALUE if it does not. */
static ValueId overflow_tested(Linter *linter, const Value *test, uint32_t side)
{
    const Function *function = linter->function;
    ValueId at = value_id(function, test), other = operand(function, test, !side);
    const Value *result = operand_value(function, test, side);
    Predicate predicate = side ? predicate_swapped(test->predicate) : test->predicate;
    if (value_is_constant(function, value_id(function, result)))
        return NO_VALUE;
    if (predicate_is_equality(predicate))
        return product_undone(linter, result, other);
    bool asks_if_less =
        (predicate & ~AS_SIGNED) == ICMP_ULT || (predicate & ~AS_SIGNED) == ICMP_UGE;
    bool is_test;
    if (!(predicate & AS_SIGNED))
        is_test = asks_if_less && steps_forward_from(linter, result, other, at);
    else
        is_test = type_int_width(result->type) &&
                  (steps_from(linter, result, predicate, other, at) ||
                   (asks_if_less && cannot_turn_negative(linter, result, other, at)));
    return is_test ? value_id(function, result) : NO_VALUE;
}

void lint_overflow(Linter *linter)
{
    const Function *function = linter->function;
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        const Value *value = value_at(function, id);
        if (value->op != OP_ICMP || !cfg_is_reachable(&linter->flow->cfg, value->block))
            continue;
        for (uint32_t side = 0; side < 2; side++) {
            ValueId operation = overflow_tested(linter, value, side);
            if (id_exists(operation))
                report_test(linter, id, operation);
        }
    }
}
