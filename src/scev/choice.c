/* The selects, and the phis that join paths, that are a minimum, a maximum, or no choice at all. */
#include "scev/node.h"
#include "scev/translate.h"

enum { MOST_JOINED = 16 };

/* `a < b ? a + x : b + x` is `min(a, b) + x`, and with the arms exchanged it is the maximum. If `a`
 * or `b` is poison, so is the choice. */
static ExprId choose_by_order(Translation *translation, const Value *test, ExprId yes, ExprId no)
{
    Exprs *exprs = translation->exprs;
    unsigned width = expr_width(exprs, yes);
    ExprKind extension = test->predicate & AS_SIGNED ? EXPR_SEXT : EXPR_ZEXT;
    ExprId a = translate_operand(translation, test, 0), b = translate_operand(translation, test, 1);
    if (!id_exists(a) || !id_exists(b) || expr_width(exprs, a) > width)
        return NO_EXPR;
    a = expr_resize(exprs, extension, a, width);
    b = expr_resize(exprs, extension, b, width);
    Predicate order = test->predicate;
    for (unsigned exchanged = 0; exchanged < 2; exchanged++) {
        ExprId rest = expr_sub(exprs, yes, exchanged ? b : a);
        if (id_exists(rest) && id_equal(rest, expr_sub(exprs, no, exchanged ? a : b)))
            return expr_add(exprs, expr_extreme(exprs, extreme_picking(order), a, b), rest);
        order = predicate_swapped(order);
    }
    return NO_EXPR;
}

/* Is `whole` an unsigned minimum with `part` among its operands? */
static bool is_minimum_with(const Exprs *exprs, ExprId whole, ExprId part)
{
    const Expr *node = expr_at(exprs, whole);
    bool is_minimum = node->kind == EXPR_UMIN || node->kind == EXPR_UMIN_SEQ;
    for (uint32_t i = 0; is_minimum && i < node->operand_count; i++)
        if (id_equal(node->operands[i], part) || is_minimum_with(exprs, node->operands[i], part))
            return true;
    return false;
}

/* `x == 0 ? c + y : x + y` is `umax(x, c) + y` if c is 0 or 1, and `x == 0 ? 0 : umin(x, y)` is a
 * sequential minimum. */
static ExprId choose_by_zero(Translation *translation, const Value *test, ExprId if_zero,
                             ExprId otherwise)
{
    Exprs *exprs = translation->exprs;
    unsigned width = expr_width(exprs, if_zero);
    if (!expr_is_zero(exprs, translate_operand(translation, test, 1)))
        return NO_EXPR;
    ExprId x = translate_operand(translation, test, 0);
    if (!id_exists(x) || expr_width(exprs, x) > width)
        return NO_EXPR;
    x = expr_resize(exprs, EXPR_ZEXT, x, width);
    ExprId rest = expr_sub(exprs, otherwise, x), floor = expr_sub(exprs, if_zero, rest);
    Int bits;
    if (expr_as_constant(exprs, floor, &bits) && bits <= 1)
        return expr_add(exprs, expr_extreme(exprs, EXPR_UMAX, x, floor), rest);
    if (expr_is_zero(exprs, if_zero) && is_minimum_with(exprs, otherwise, x))
        return expr_extreme(exprs, EXPR_UMIN_SEQ, x, otherwise);
    return NO_EXPR;
}

/* Between truth values, `c ? x : k` is `k + (c and x - k)`, with a sequential `and`. */
static ExprId choose_truth(Translation *translation, ValueId condition, ExprId yes, ExprId no)
{
    Exprs *exprs = translation->exprs;
    ExprId chosen = translate_value(translation, condition);
    bool is_negated = !expr_is(exprs, no, EXPR_CONSTANT);
    ExprId constant = is_negated ? yes : no, other = is_negated ? no : yes;
    if (!expr_is(exprs, constant, EXPR_CONSTANT))
        return NO_EXPR;
    ExprId both = expr_extreme(exprs, EXPR_UMIN_SEQ, expr_add_constant(exprs, chosen, is_negated),
                               expr_sub(exprs, other, constant));
    return expr_add(exprs, constant, both);
}

static ExprId choose(Translation *translation, ValueId condition, ExprId yes, ExprId no)
{
    const Value *test = value_at(translation->function, condition);
    Int truth;
    if (!id_exists(yes) || !id_exists(no) || !id_equal(test->type, TYPE_I(1)))
        return NO_EXPR;
    if (id_equal(yes, no))
        return yes;
    if (expr_as_constant(translation->exprs, translate_value(translation, condition), &truth))
        return truth ? yes : no;
    if (expr_width(translation->exprs, yes) == 1)
        return choose_truth(translation, condition, yes, no);
    if (test->op != OP_ICMP)
        return NO_EXPR;
    if (!predicate_is_equality(test->predicate))
        return choose_by_order(translation, test, yes, no);
    return test->predicate == ICMP_EQ ? choose_by_zero(translation, test, yes, no)
                                      : choose_by_zero(translation, test, no, yes);
}

ExprId translate_select(Translation *translation, const Value *select)
{
    ExprId yes = translate_operand(translation, select, 1);
    ExprId no = translate_operand(translation, select, 2);
    return choose(translation, operand(translation->function, select, 0), yes, no);
}

/* Is the edge from `source` into the join taken only after that successor of `fork`? */
static bool comes_by(const Translation *translation, BlockId fork, uint32_t successor,
                     BlockId source, BlockId join)
{
    BlockId next = block_successor(translation->function, fork, successor);
    if (id_equal(source, fork))
        return id_equal(next, join);
    return flow_edge_dominates(translation->exprs->flow, fork, next, source);
}

/* In an irreducible cycle, an operand may be of an earlier lap. */
static bool joins_paths_of_one_lap(const Translation *translation, const Value *phi)
{
    const Cfg *cfg = &translation->exprs->flow->cfg;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId source = phi_source(translation->function, phi, i);
        if (cfg_is_reachable(cfg, source) && cfg_edge_retreats(cfg, source, phi->block))
            return false;
    }
    return true;
}

ValueId join_condition(const Translation *translation, const Value *phi, uint32_t *yes)
{
    const Function *function = translation->function;
    if (phi->operand_count != 2 || !joins_paths_of_one_lap(translation, phi))
        return NO_VALUE;
    BlockId fork = dom_parent(&translation->exprs->flow->dom, phi->block);
    const Value *branch = value_at(function, block_terminator(function, fork));
    for (*yes = 0; branch->op == OP_BR && branch->operand_count == 1 && *yes < 2; ++*yes)
        if (comes_by(translation, fork, 0, phi_source(function, phi, *yes), phi->block) &&
            comes_by(translation, fork, 1, phi_source(function, phi, !*yes), phi->block))
            return operand(function, branch, 0);
    return NO_VALUE;
}

/* A phi after a branch that decides between its values is a select, if both are known there. */
static ExprId choose_by_branch(Translation *translation, const Value *phi, const ExprId *arms)
{
    const Flow *flow = translation->exprs->flow;
    uint32_t latest = scope_before(flow, dom_parent(&flow->dom, phi->block)) + 1, yes;
    if (expr_at(translation->exprs, arms[0])->scope > latest ||
        expr_at(translation->exprs, arms[1])->scope > latest)
        return NO_EXPR;
    ValueId condition = join_condition(translation, phi, &yes);
    return id_exists(condition) ? choose(translation, condition, arms[yes], arms[!yes]) : NO_EXPR;
}

ExprId translate_join(Translation *translation, const Value *phi)
{
    const Cfg *cfg = &translation->exprs->flow->cfg;
    if (phi->operand_count > MOST_JOINED || !joins_paths_of_one_lap(translation, phi))
        return NO_EXPR;
    ExprId arms[MOST_JOINED];
    uint32_t count = 0;
    bool all_equal = true;
    for (uint32_t i = 0; i < phi->operand_count && (all_equal || phi->operand_count == 2); i++) {
        if (!cfg_is_reachable(cfg, phi_source(translation->function, phi, i)))
            continue;
        arms[count] = translate_operand(translation, phi, i);
        if (!id_exists(arms[count]))
            return NO_EXPR;
        all_equal &= id_equal(arms[count], arms[0]);
        count++;
    }
    if (all_equal)
        return count ? arms[0] : NO_EXPR;
    return phi->operand_count == 2 ? choose_by_branch(translation, phi, arms) : NO_EXPR;
}
