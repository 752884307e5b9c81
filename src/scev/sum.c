#include "scev/sum.h"

#include "scev/modular.h"
#include "scev/node.h"

void sum_add_atom(Sum *sum, ExprId atom, Int factor)
{
    Int mask = int_mask(sum->width);
    for (uint32_t i = 0; i < sum->count; i++) {
        Term *term = &sum->terms[i];
        if (id_equal(term->atom, atom)) {
            term->factor = (term->factor + factor) & mask;
            if (term->factor == 0)
                *term = sum->terms[--sum->count];
            return;
        }
    }
    if (sum->count == EXPR_MAX_OPERANDS || !id_exists(atom))
        sum->failed = true;
    else if (factor & mask)
        sum->terms[sum->count++] = (Term){factor & mask, atom};
}

static void add_split_recurrence(Exprs *exprs, Sum *sum, const Expr *node, Int factor)
{
    ExprId parts[] = {expr_constant(exprs, 0, node->width), node->operands[1]};
    Int step = 1;
    if (expr_as_constant(exprs, parts[1], &step))
        parts[1] = expr_constant(exprs, 1, node->width);
    sum_add(exprs, sum, node->operands[0], factor);
    sum_add_atom(sum, node_recurrence(exprs, node->loop, parts, 2), factor * step);
}

void sum_add(Exprs *exprs, Sum *sum, ExprId expr, Int factor)
{
    if (!id_exists(expr)) {
        sum->failed = true;
        return;
    }
    const Expr *node = expr_at(exprs, expr);
    const ExprId *operands = node->operands;
    Int scale;
    if (node->kind == EXPR_CONSTANT) {
        sum->constant = int_truncate(sum->constant + factor * node->constant, sum->width);
    } else if (node->kind == EXPR_ADD) {
        for (uint32_t i = 0; i < node->operand_count; i++)
            sum_add(exprs, sum, operands[i], factor);
    } else if (node->kind == EXPR_MUL && expr_as_constant(exprs, operands[0], &scale)) {
        uint32_t rest = node->operand_count - 1;
        ExprId atom = rest == 1
                          ? operands[1]
                          : node_make(exprs, EXPR_MUL, node->width, operands + 1, rest, NO_LOOP);
        sum_add_atom(sum, atom, factor * scale);
    } else if (node->kind == EXPR_RECURRENCE && node->operand_count == 2 && sum->splits) {
        add_split_recurrence(exprs, sum, node, factor);
    } else {
        sum_add_atom(sum, expr, factor);
    }
}

void sum_add_form(Sum *sum, const Form *form, Int factor)
{
    sum->constant = int_truncate(sum->constant + factor * form->constant, sum->width);
    for (uint32_t i = 0; i < form->count; i++)
        sum_add_atom(sum, form->terms[i].atom, factor * form->terms[i].factor);
}

void sum_start_difference(Sum *sum, const Form *b, const Form *a, Int factor)
{
    sum_start(sum, b->width, true);
    sum->constant = b->constant;
    for (; sum->count < b->count; sum->count++)
        sum->terms[sum->count] = b->terms[sum->count];
    sum_add_form(sum, a, -factor);
}

const Form *form_make(Exprs *exprs, ExprId expr)
{
    Expr *node = exprs->nodes.items[expr.index];
    Sum sum;
    sum_start(&sum, node->width, true);
    sum_add(exprs, &sum, expr, 1);
    if (sum.failed) {
        sum_start(&sum, node->width, true);
        sum_add_atom(&sum, expr, 1);
    }
    Form *form = arena_take(exprs->arena, 1, sizeof(Form) + sum.count * sizeof(Term));
    *form = sum_form(&sum);
    form->terms = memcpy(form + 1, sum.terms, sum.count * sizeof(Term));
    return node->form = form;
}

/* The atom is no recurrence. */
static ExprId finish_term(Exprs *exprs, Term term)
{
    if (term.factor == 1)
        return term.atom;
    const Expr *atom = expr_at(exprs, term.atom);
    uint32_t count = atom->kind == EXPR_MUL ? atom->operand_count : 1;
    ExprId operands[EXPR_MAX_OPERANDS + 1] = {expr_constant(exprs, term.factor, atom->width)};
    if (count >= EXPR_MAX_OPERANDS)
        return NO_EXPR;
    memcpy(operands + 1, count > 1 ? atom->operands : &term.atom, count * sizeof(ExprId));
    return node_make(exprs, EXPR_MUL, atom->width, operands, count + 1, NO_LOOP);
}

/* The loop of the recurrence that is defined last, or NO_LOOP. */
static LoopId last_loop(const Exprs *exprs, const Sum *sum)
{
    const Expr *last = NULL;
    for (uint32_t i = 0; i < sum->count; i++) {
        const Expr *atom = expr_at(exprs, sum->terms[i].atom);
        if (atom->kind == EXPR_RECURRENCE && (!last || atom->scope > last->scope))
            last = atom;
    }
    return last ? last->loop : NO_LOOP;
}

/* Adds up the recurrences of the loop, operand by operand, and all that is invariant in it. */
static ExprId merge_recurrences(Exprs *exprs, const Sum *sum, LoopId loop)
{
    ExprId operands[EXPR_MAX_OPERANDS];
    uint32_t count = 0;
    for (uint32_t length = 1; count < length; count++) {
        Sum part;
        sum_start(&part, sum->width, false);
        part.constant = count ? 0 : sum->constant;
        for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
            const Expr *atom = expr_at(exprs, term->atom);
            if (expr_is_recurrence_of(exprs, term->atom, loop) && count < atom->operand_count) {
                length = MAX_OF(length, atom->operand_count);
                sum_add(exprs, &part, atom->operands[count], term->factor);
            } else if (count == 0 && expr_is_invariant(exprs, term->atom, loop)) {
                sum_add_atom(&part, term->atom, term->factor);
            }
        }
        operands[count] = sum_finish(exprs, &part);
    }
    return node_recurrence(exprs, loop, operands, count);
}

static bool is_merged(const Exprs *exprs, ExprId atom, LoopId loop)
{
    return id_exists(loop) &&
           (expr_is_recurrence_of(exprs, atom, loop) || expr_is_invariant(exprs, atom, loop));
}

/* The recurrences of the loop have cancelled and left `merged`, which may hold earlier ones. */
static ExprId finish_without(Exprs *exprs, const Sum *sum, LoopId loop, ExprId merged)
{
    Sum rest;
    sum_start(&rest, sum->width, false);
    sum_add(exprs, &rest, merged, 1);
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (!is_merged(exprs, term->atom, loop))
            sum_add_atom(&rest, term->atom, term->factor);
    return sum_finish(exprs, &rest);
}

ExprId sum_finish(Exprs *exprs, const Sum *sum)
{
    if (sum->failed)
        return NO_EXPR;
    ExprId operands[EXPR_MAX_OPERANDS + 1];
    uint32_t count = 0;
    LoopId loop = last_loop(exprs, sum);
    if (id_exists(loop)) {
        operands[count++] = merge_recurrences(exprs, sum, loop);
        if (!expr_is_recurrence_of(exprs, operands[0], loop))
            return finish_without(exprs, sum, loop, operands[0]);
    } else if (sum->constant || sum->count == 0) {
        operands[count++] = expr_constant(exprs, sum->constant, sum->width);
    }
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        if (is_merged(exprs, term->atom, loop))
            continue;
        operands[count] = finish_term(exprs, *term);
        if (!id_exists(operands[count]) || ++count > EXPR_MAX_OPERANDS)
            return NO_EXPR;
    }
    if (count == 1)
        return operands[0];
    node_sort(exprs, operands, count);
    return node_make(exprs, EXPR_ADD, sum->width, operands, count, NO_LOOP);
}

/* `factor * a + constant`. The commonest cases need no Sum. */
static ExprId scale_and_shift(Exprs *exprs, ExprId a, Int factor, Int constant)
{
    if (!id_exists(a))
        return a;
    const Expr *node = expr_at(exprs, a);
    constant = int_truncate(constant, node->width);
    if (factor == 1 && constant == 0)
        return a;
    if (node->kind == EXPR_CONSTANT)
        return expr_constant(exprs, factor * node->constant + constant, node->width);
    if (factor == 1 && node->kind == EXPR_RECURRENCE && node->operand_count == 2) {
        ExprId operands[] = {scale_and_shift(exprs, node->operands[0], 1, constant),
                             node->operands[1]};
        return node_recurrence(exprs, node->loop, operands, 2);
    }
    if (factor == 1 && node->kind != EXPR_ADD && node->kind != EXPR_RECURRENCE) {
        ExprId operands[] = {expr_constant(exprs, constant, node->width), a};
        return node_make(exprs, EXPR_ADD, node->width, operands, 2, NO_LOOP);
    }
    Sum sum;
    sum_start(&sum, node->width, false);
    sum.constant = constant;
    sum_add(exprs, &sum, a, factor);
    return sum_finish(exprs, &sum);
}

/* `a + factor * b`. */
static ExprId add_scaled(Exprs *exprs, ExprId a, ExprId b, Int factor)
{
    if (!id_exists(a) || !id_exists(b))
        return NO_EXPR;
    assert(expr_width(exprs, a) == expr_width(exprs, b));
    Int bits;
    if (expr_as_constant(exprs, b, &bits))
        return scale_and_shift(exprs, a, 1, factor * bits);
    if (expr_as_constant(exprs, a, &bits))
        return scale_and_shift(exprs, b, factor, bits);
    Sum sum;
    sum_start(&sum, expr_width(exprs, a), false);
    sum_add(exprs, &sum, a, 1);
    sum_add(exprs, &sum, b, factor);
    return sum_finish(exprs, &sum);
}

ExprId expr_add(Exprs *exprs, ExprId a, ExprId b)
{
    return add_scaled(exprs, a, b, 1);
}

ExprId expr_sub(Exprs *exprs, ExprId a, ExprId b)
{
    return add_scaled(exprs, a, b, ~(Int)0);
}

ExprId expr_add_constant(Exprs *exprs, ExprId a, Int bits)
{
    return scale_and_shift(exprs, a, 1, bits);
}

ExprId expr_scale(Exprs *exprs, ExprId a, Int factor)
{
    return scale_and_shift(exprs, a, factor, 0);
}

bool expr_differ_by_constant(Exprs *exprs, ExprId a, ExprId b)
{
    const Expr *first = expr_at(exprs, a), *second = expr_at(exprs, b);
    if (first->leaves != second->leaves || first->width != second->width)
        return false;
    const Form *minuend = form_of(exprs, a), *subtrahend = form_of(exprs, b);
    if (minuend->count != subtrahend->count)
        return false;
    for (const Term *term = minuend->terms; term < minuend->terms + minuend->count; term++)
        if (form_factor_of(subtrahend, term->atom) != term->factor)
            return false;
    return true;
}

static bool divide_signed(Int *bits, Int divisor, unsigned width)
{
    Int size = modular_magnitude(*bits, width);
    if (size % divisor)
        return false;
    *bits = int_is_negative(*bits, width) ? int_negate(size / divisor, width) : size / divisor;
    return true;
}

ExprId expr_divide_terms(Exprs *exprs, ExprId expr, Int divisor)
{
    if (!id_exists(expr))
        return NO_EXPR;
    Sum sum;
    sum_start(&sum, expr_width(exprs, expr), true);
    sum_add(exprs, &sum, expr, 1);
    sum.failed |= !divide_signed(&sum.constant, divisor, sum.width);
    for (uint32_t i = 0; i < sum.count && !sum.failed; i++)
        sum.failed = !divide_signed(&sum.terms[i].factor, divisor, sum.width);
    return sum_finish(exprs, &sum);
}
