/* The expression of one instruction, from those of its operands. Flags that make the result poison
 * are ignored or relied on as it suits: an expression says nothing of a value that is poison. */
#include "ir/gep.h"
#include "scev/node.h"
#include "scev/scene.h"
#include "scev/sum.h"
#include "scev/translate.h"

static const struct {
    uint8_t op, flag;
} checked_operations[] = {
    {OP_ADD, FLAG_NSW}, {OP_ADD, FLAG_NUW}, {OP_SUB, FLAG_NSW},
    {OP_SUB, FLAG_NUW}, {OP_MUL, FLAG_NSW}, {OP_MUL, FLAG_NUW},
};
_Static_assert(INTRINSIC_UMUL_WITH_OVERFLOW - INTRINSIC_SADD_WITH_OVERFLOW == 5, "in that order");

const Value *checked_arithmetic(const Function *function, const Value *value, uint32_t field,
                                Opcode *op, unsigned *flag)
{
    if (value->op != OP_EXTRACTVALUE || value->field.index != field)
        return NULL;
    const Value *call = operand_value(function, value, 0);
    unsigned row = value_intrinsic(function, call) - INTRINSIC_SADD_WITH_OVERFLOW;
    if (row >= COUNT_OF(checked_operations))
        return NULL;
    *op = checked_operations[row].op;
    *flag = checked_operations[row].flag;
    return call;
}

static bool operand_is_natural(Translation *translation, const Value *user, uint32_t index)
{
    ValueId id = operand(translation->function, user, index);
    const Value *value = value_at(translation->function, id);
    translate_trust(translation, value, value->op == OP_ZEXT ? 0 : MARK_BY_FLAGS);
    return values_range(translation->evolution->values, id).smin >= 0;
}

static ExprId translate_arithmetic(Translation *translation, const Value *value, Opcode op)
{
    Exprs *exprs = translation->exprs;
    if ((op == OP_SDIV || op == OP_SREM) &&
        !(operand_is_natural(translation, value, 1) && operand_is_natural(translation, value, 0)))
        return NO_EXPR;
    ExprId a = translate_operand(translation, value, 0);
    ExprId b = translate_operand(translation, value, 1);
    switch (op) {
    case OP_ADD:
        return expr_add(exprs, a, b);
    case OP_SUB:
        return expr_sub(exprs, a, b);
    case OP_MUL:
        return expr_mul(exprs, a, b);
    case OP_UDIV:
    case OP_SDIV:
        return expr_udiv(exprs, a, b);
    default:
        return expr_urem(exprs, a, b);
    }
}

ExprId translate_offset(Translation *translation, const Value *gep)
{
    Exprs *exprs = translation->exprs;
    unsigned width = translate_width(translation, gep->type);
    if (gep->flags & FLAG_CONSTANT_OFFSET)
        return expr_constant(exprs, (Int)(SignedInt)gep->gep.offset, width);
    Sum sum;
    sum_start(&sum, width, false);
    GepWalk walk = gep_walk(translation->function, gep);
    for (GepTerm term; gep_next(&walk, &term);)
        sum_add(exprs, &sum,
                id_exists(term.index) ? translate_resized(translation, term.index, EXPR_SEXT, width)
                                      : expr_constant(exprs, 1, width),
                term.scale);
    return walk.failed ? NO_EXPR : sum_finish(exprs, &sum);
}

/* `zext nneg` is `sext` too, which may carry further into a counter. */
static ExprId translate_extension(Translation *translation, const Value *cast, unsigned width)
{
    ValueId source = operand(translation->function, cast, 0);
    ExprKind extension = cast->op == OP_SEXT ? EXPR_SEXT : EXPR_ZEXT;
    ExprId wide = translate_resized(translation, source, extension, width);
    if (!(cast->flags & FLAG_NNEG) || !id_exists(wide) ||
        !expr_at(translation->exprs, wide)->has_recurrence ||
        expr_is(translation->exprs, wide, EXPR_RECURRENCE))
        return wide;
    translate_trust(translation, cast, MARK_BY_FLAGS);
    ExprId as_signed = translate_resized(translation, source, EXPR_SEXT, width);
    return expr_is(translation->exprs, as_signed, EXPR_RECURRENCE) ? as_signed : wide;
}

static ExprId translate_call(Translation *translation, const Value *call)
{
    static const uint8_t extremes[INTRINSIC_COUNT] = {[INTRINSIC_SMAX] = EXPR_SMAX,
                                                      [INTRINSIC_SMIN] = EXPR_SMIN,
                                                      [INTRINSIC_UMAX] = EXPR_UMAX,
                                                      [INTRINSIC_UMIN] = EXPR_UMIN};
    const Function *function = translation->function;
    Exprs *exprs = translation->exprs;
    Intrinsic intrinsic = value_intrinsic(function, call);
    if (intrinsic == INTRINSIC_EXPECT || intrinsic == INTRINSIC_EXPECT_WITH_PROBABILITY)
        return translate_operand(translation, call, 0);
    if (intrinsic == INTRINSIC_ABS) {
        ExprId a = translate_operand(translation, call, 0);
        return expr_extreme(exprs, EXPR_SMAX, a, expr_scale(exprs, a, -1));
    }
    if (extremes[intrinsic] || intrinsic == INTRINSIC_USUB_SAT || intrinsic == INTRINSIC_UADD_SAT) {
        ExprId a = translate_operand(translation, call, 0);
        ExprId b = translate_operand(translation, call, 1);
        if (intrinsic == INTRINSIC_USUB_SAT)
            return expr_sub(exprs, a, expr_extreme(exprs, EXPR_UMIN, a, b));
        if (intrinsic != INTRINSIC_UADD_SAT)
            return expr_extreme(exprs, extremes[intrinsic], a, b);
        ExprId room = expr_add_constant(exprs, expr_scale(exprs, b, -1), -1);
        return expr_add(exprs, expr_extreme(exprs, EXPR_UMIN, a, room), b);
    }
    ValueId returned = effects_returned_argument(translation->evolution->values->effects, call);
    return id_exists(returned) && id_equal(value_at(function, returned)->type, call->type)
               ? translate_value(translation, returned)
               : NO_EXPR;
}

ExprId translate_instruction(Translation *translation, const Value *value)
{
    const Function *function = translation->function;
    unsigned width = translate_width(translation, value->type), flag;
    Opcode op = value->op;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
        return translate_arithmetic(translation, value, op);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return translate_bitwise(translation, value);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
        return translate_extension(translation, value, width);
    case OP_BITCAST:
        return translate_operand(translation, value, 0);
    case OP_GEP: {
        ExprId base = translate_operand(translation, value, 0);
        return expr_add(translation->exprs, base, translate_offset(translation, value));
    }
    case OP_SELECT:
        return translate_select(translation, value);
    case OP_PHI:
        return is_header_phi(translation, value) ? translate_counter(translation, value)
                                                 : translate_join(translation, value);
    case OP_EXTRACTVALUE: {
        const Value *call = checked_arithmetic(function, value, 0, &op, &flag);
        return call ? translate_arithmetic(translation, call, op) : NO_EXPR;
    }
    case OP_CALL:
    case OP_INVOKE:
        return translate_call(translation, value);
    default:
        return NO_EXPR;
    }
}
