#include "check/evaluate.h"

static Int operand_number(Moment *moment, const Formula *formula, const FormulaNode *node,
                          uint32_t index)
{
    return evaluate(moment, formula, formula_operand(formula, node, index));
}

static Int value_number(Moment *moment, ValueId value)
{
    Datum datum = moment->frame->values[value.index];
    if (datum.state == DEFINED)
        return datum.bits;
    moment->used_filler = true;
    return datum.state == MURKY ? datum.bits : moment->filler;
}

/* Runs the chain of sums round by round; the affine case, which is common, in one step. */
static Int recurrence_number(Moment *moment, const Formula *formula, const FormulaNode *node)
{
    Int terms[EXPR_MAX_OPERANDS];
    assert(node->operand_count >= 2);
    uint32_t rounds = moment->rounds[node->header.index];
    for (uint32_t i = 0; i < node->operand_count; i++)
        terms[i] = operand_number(moment, formula, node, i);
    if (node->operand_count == 2)
        return terms[0] + terms[1] * rounds;
    while (rounds-- > 0)
        for (uint32_t i = 0; i + 1 < node->operand_count; i++)
            terms[i] += terms[i + 1];
    return terms[0];
}

static Int combine(ExprKind kind, Int a, Int b, unsigned width)
{
    switch (kind) {
    case EXPR_ADD:
        return a + b;
    case EXPR_MUL:
        return a * b;
    case EXPR_UDIV:
        return b ? a / b : 0;
    case EXPR_UMAX:
        return MAX_OF(a, b);
    case EXPR_SMAX:
        return int_signed(a, width) > int_signed(b, width) ? a : b;
    case EXPR_SMIN:
        return int_signed(a, width) < int_signed(b, width) ? a : b;
    default:
        return MIN_OF(a, b);
    }
}

Int evaluate(Moment *moment, const Formula *formula, const FormulaNode *node)
{
    if (node->kind == EXPR_CONSTANT)
        return node->constant;
    if (node->kind == EXPR_VALUE)
        return int_truncate(value_number(moment, node->value), node->width);
    if (node->kind == EXPR_RECURRENCE)
        return int_truncate(recurrence_number(moment, formula, node), node->width);
    Int number = operand_number(moment, formula, node, 0);
    if (node->kind == EXPR_SEXT)
        number = (Int)int_signed(number, formula_operand(formula, node, 0)->width);
    for (uint32_t i = 1; i < node->operand_count; i++)
        number = combine(node->kind, number, operand_number(moment, formula, node, i), node->width);
    return int_truncate(number, node->width);
}

/* A number of up to 128 bits, under either reading. */
typedef struct {
    Int size;
    bool is_negative;
} Magnitude;

static Magnitude magnitude_of(Int bits, unsigned width, bool is_signed)
{
    bool is_negative = is_signed && as_signed(bits, width) < 0;
    return (Magnitude){low_bits(is_negative ? -bits : bits, width), is_negative};
}

static Int largest_size(unsigned width, bool is_signed, bool is_negative)
{
    return (int_mask(width) >> is_signed) + is_negative;
}

static bool recurrence_wraps(const Moment *moment, const FormulaNode *node, Int *terms,
                             bool is_signed, bool signed_step)
{
    /* An affine recurrence moves one way only, so its last round tells. */
    unsigned width = node->width;
    uint32_t rounds = moment->rounds[node->header.index];
    uint32_t leap = node->operand_count == 2 ? rounds : 1;
    for (; rounds > 0; rounds -= leap) {
        Magnitude step = magnitude_of(terms[1], width, is_signed || signed_step);
        Int above_least = terms[0] ^ (is_signed ? int_sign_bit(width) : 0), distance;
        if (__builtin_mul_overflow(step.size, leap, &distance) ||
            distance > low_bits(step.is_negative ? above_least : ~above_least, width))
            return true;
        for (uint32_t i = 0; i + 1 < node->operand_count; i++)
            terms[i] += terms[i + 1];
    }
    return false;
}

/* Some order takes all the gains first, and some all the losses. */
static bool sum_wraps(const FormulaNode *node, const Int *terms, bool is_signed)
{
    Int totals[2] = {0, 0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Magnitude term = magnitude_of(terms[i], node->width, is_signed);
        Int *total = &totals[term.is_negative];
        if (__builtin_add_overflow(*total, term.size, total) ||
            *total > largest_size(node->width, is_signed, term.is_negative))
            return true;
    }
    return false;
}

/* Some order takes the zeros last. */
static bool product_wraps(const FormulaNode *node, const Int *terms, bool is_signed)
{
    Magnitude product = {1, false};
    unsigned factors = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Magnitude term = magnitude_of(terms[i], node->width, is_signed);
        if (term.size && __builtin_mul_overflow(product.size, term.size, &product.size))
            return true;
        product.is_negative ^= term.is_negative;
        factors += term.size != 0;
    }
    return factors > 1 && product.size > largest_size(node->width, is_signed, product.is_negative);
}

bool evaluate_wraps(Moment *moment, const Formula *formula, bool is_signed, bool signed_step)
{
    const FormulaNode *root = formula_root(formula);
    Int terms[EXPR_MAX_OPERANDS];
    for (uint32_t i = 0; i < root->operand_count; i++)
        terms[i] = operand_number(moment, formula, root, i);
    if (root->kind == EXPR_RECURRENCE)
        return recurrence_wraps(moment, root, terms, is_signed, signed_step);
    if (root->kind == EXPR_MUL)
        return product_wraps(root, terms, is_signed);
    return root->kind == EXPR_ADD && sum_wraps(root, terms, is_signed);
}
