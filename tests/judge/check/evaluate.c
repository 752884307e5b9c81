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

static bool fits(SignedInt number, unsigned width, bool is_signed)
{
    return is_signed ? fits_signed(number, width) : fits_unsigned(number, width);
}

static bool recurrence_wraps(const Moment *moment, const FormulaNode *node, SignedInt *terms,
                             bool is_signed, bool signed_step)
{
    /* An affine recurrence moves one way only, so its last round tells. */
    uint32_t rounds = moment->rounds[node->header.index];
    uint32_t leap = node->operand_count == 2 ? rounds : 1;
    for (; rounds > 0; rounds -= leap) {
        uint64_t step = low_bits((uint64_t)terms[1], node->width);
        terms[0] +=
            (is_signed || signed_step ? as_signed(step, node->width) : (SignedInt)step) * leap;
        if (!fits(terms[0], node->width, is_signed))
            return true;
        for (uint32_t i = 1; i + 1 < node->operand_count; i++)
            terms[i] += terms[i + 1];
    }
    return false;
}

bool evaluate_wraps(Moment *moment, const Formula *formula, bool is_signed, bool signed_step)
{
    const FormulaNode *root = formula_root(formula);
    if (root->width > 64)
        return false;
    SignedInt terms[EXPR_MAX_OPERANDS], gains = 0, losses = 0, product = 1;
    bool product_wraps = false;
    unsigned factors = 0;
    for (uint32_t i = 0; i < root->operand_count; i++) {
        Int bits = operand_number(moment, formula, root, i);
        terms[i] = is_signed ? int_signed(bits, root->width) : (SignedInt)bits;
        *(terms[i] < 0 ? &losses : &gains) += terms[i];
        /* Some order takes the zeros last. */
        if (terms[i] && root->kind == EXPR_MUL) {
            product_wraps |= __builtin_mul_overflow(product, terms[i], &product);
            factors++;
        }
    }
    if (root->kind == EXPR_RECURRENCE)
        return recurrence_wraps(moment, root, terms, is_signed, signed_step);
    if (root->kind == EXPR_MUL)
        return factors > 1 && (product_wraps || !fits(product, root->width, is_signed));
    return root->kind == EXPR_ADD &&
           !(fits(gains, root->width, is_signed) && fits(losses, root->width, is_signed));
}
