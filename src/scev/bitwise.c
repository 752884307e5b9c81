/* The shifts and masks that are arithmetic in disguise. */
#include "scev/node.h"
#include "scev/sum.h"
#include "scev/translate.h"

/* The `count` bits of `a` from bit `first` on, as a number of that width. */
static ExprId bit_field(Exprs *exprs, ExprId a, unsigned first, unsigned count)
{
    if (!id_exists(a))
        return NO_EXPR;
    Int unit = (Int)1 << first;
    ExprId shifted = first ? expr_divide_terms(exprs, a, unit) : a; /* right but for its top bits */
    if (!id_exists(shifted))
        shifted = expr_udiv(exprs, a, expr_constant(exprs, unit, expr_width(exprs, a)));
    return expr_resize(exprs, EXPR_ZEXT, shifted, count);
}

/* `a & mask`, if the ones of the mask are all in a row. */
static ExprId keep_bits(Exprs *exprs, ExprId a, Int mask, unsigned width)
{
    if (mask == 0)
        return expr_constant(exprs, 0, width);
    unsigned first = int_trailing_zeros(mask, width), count = int_bit_length(mask) - first;
    if (mask >> first != int_mask(count))
        return NO_EXPR;
    Int unit = (Int)1 << first;
    if (first + count == width) {
        if (id_exists(expr_divide_terms(exprs, a, unit)))
            return a;
        return expr_scale(exprs, expr_udiv(exprs, a, expr_constant(exprs, unit, width)), unit);
    }
    ExprId field = bit_field(exprs, a, first, count);
    return expr_scale(exprs, expr_resize(exprs, EXPR_ZEXT, field, width), unit);
}

/* With a signed shift it is arithmetic only if the bits that it drops are zero, as after `shl`. */
static ExprId shift_right_signed(Exprs *exprs, ExprId a, unsigned amount, unsigned width)
{
    ExprId quotient = expr_divide_terms(exprs, a, (Int)1 << amount);
    return expr_resize(exprs, EXPR_SEXT, expr_resize(exprs, EXPR_SEXT, quotient, width - amount),
                       width);
}

static ExprId translate_shift(Translation *translation, const Value *shift, Int amount,
                              unsigned width)
{
    Exprs *exprs = translation->exprs;
    if (amount >= width)
        return NO_EXPR;
    ExprId a = translate_operand(translation, shift, 0);
    if (shift->op == OP_SHL)
        return expr_scale(exprs, a, (Int)1 << amount);
    if (shift->op == OP_ASHR)
        return shift_right_signed(exprs, a, (unsigned)amount, width);
    return expr_udiv(exprs, a, expr_constant(exprs, (Int)1 << amount, width));
}

/* To flip every bit that may be set is to subtract from them. To flip the sign bit is to add it. */
static ExprId translate_xor(Translation *translation, const Value *value, Int bits, unsigned width)
{
    const Function *function = translation->function;
    Exprs *exprs = translation->exprs;
    const Value *source = operand_value(function, value, 0);
    Int possible = int_mask(width);
    if (source->op == OP_AND)
        value_as_int(function, operand(function, source, 1), &possible);
    if ((possible & ~bits) == 0)
        return expr_sub(exprs, expr_constant(exprs, bits, width),
                        translate_operand(translation, value, 0));
    if (bits == int_sign_bit(width))
        return expr_add_constant(exprs, translate_operand(translation, value, 0), bits);
    return NO_EXPR;
}

ExprId translate_bitwise(Translation *translation, const Value *value)
{
    const Function *function = translation->function;
    Exprs *exprs = translation->exprs;
    unsigned width = type_int_width(value->type);
    bool is_sum = (value->flags & FLAG_DISJOINT) || (width == 1 && value->op == OP_XOR);
    translate_trust(translation, value, value->flags & FLAG_DISJOINT ? MARK_BY_FLAGS : 0);
    if (is_sum || (width == 1 && value->op >= OP_AND)) {
        ExprId a = translate_operand(translation, value, 0);
        ExprId b = translate_operand(translation, value, 1);
        return is_sum ? expr_add(exprs, a, b)
                      : expr_extreme(exprs, value->op == OP_AND ? EXPR_UMIN : EXPR_UMAX, a, b);
    }
    Int bits;
    if (value->op == OP_AND && value_as_int(function, operand(function, value, 0), &bits))
        return keep_bits(exprs, translate_operand(translation, value, 1), bits, width);
    if (value->op == OP_OR ||
        !expr_as_constant(exprs, translate_operand(translation, value, 1), &bits))
        return NO_EXPR;
    if (value->op == OP_AND)
        return keep_bits(exprs, translate_operand(translation, value, 0), bits, width);
    return value->op == OP_XOR ? translate_xor(translation, value, bits, width)
                               : translate_shift(translation, value, bits, width);
}
