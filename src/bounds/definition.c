#include "bounds/definition.h"

#include "ir/gep.h"
#include "scev/steps.h"

enum { LARGEST_SHIFT = 40 };

static void promise(Congruence *result, Reading reading, unsigned width)
{
    result->least = reading == READ_SIGNED ? -(SignedInt)int_sign_bit(width) : 0;
    result->most = (SignedInt)int_mask(width - (reading == READ_SIGNED));
}

/* With `nusw` the address is the unsigned base plus signed offsets; with `nuw`, unsigned ones. */
static bool offset_address(const Values *values, const Value *gep, Congruence *result)
{
    const Function *function = values->function;
    const Type *pointer = function_type_at(function, gep->type);
    if (pointer->index_width != pointer->width)
        return false;
    linear_add_value(&result->sum, values, operand(function, gep, 0), READ_UNSIGNED, 1);
    if ((gep->flags & FLAG_NSW) ||
        ((gep->flags & FLAG_NUW) && (gep->flags & FLAG_CONSTANT_OFFSET) && gep->gep.offset >= 0))
        promise(result, READ_UNSIGNED, pointer->width);
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);) {
        if (term.scale >> LARGEST_SHIFT ||
            (id_exists(term.index) && values_width(values, term.index) > pointer->width))
            return false;
        if (id_exists(term.index))
            linear_add_value(&result->sum, values, term.index, READ_SIGNED, (int64_t)term.scale);
        else
            linear_add_constant(&result->sum, term.scale);
    }
    return !walk.failed;
}

/* The constant by which the instruction multiplies its first operand, or 0. */
static int64_t multiplier(const Function *function, const Value *value, Reading reading)
{
    unsigned width = type_int_width(value->type);
    Int bits;
    if (!value_as_int(function, operand(function, value, 1), &bits))
        return 0;
    if (value->op == OP_SHL)
        return bits < MIN_OF(width, LARGEST_SHIFT) ? (int64_t)1 << bits : 0;
    SignedInt factor = reading == READ_SIGNED ? int_signed(bits, width) : (SignedInt)bits;
    return factor >> LARGEST_SHIFT == 0 || factor >> LARGEST_SHIFT == -1 ? (int64_t)factor : 0;
}

static bool is_all_ones(const Values *values, ValueId value)
{
    Int bits;
    return value_as_int(values->function, value, &bits) &&
           bits == int_mask(values_width(values, value));
}

/* Without a flag, a constant is best read as signed: `x + -1` takes one away. */
static bool arithmetic(const Values *values, const Value *value, Reading reading, bool has_flag,
                       Linear *sum)
{
    const Function *function = values->function;
    ValueId left = operand(function, value, 0);
    if (value->op == OP_TRUNC) {
        linear_add_value(sum, values, left, reading, 1);
        return true;
    }
    ValueId right = operand(function, value, 1);
    Reading second = has_flag || !value_is_constant(function, right) ? reading : READ_SIGNED;
    if (value->op == OP_MUL || value->op == OP_SHL) {
        int64_t factor = multiplier(function, value, second);
        linear_add_value(sum, values, left, reading, factor);
        return factor != 0;
    }
    if (value->op == OP_XOR) {
        linear_add_value(sum, values, left, READ_SIGNED, -1);
        linear_add_constant(sum, -1);
        return is_all_ones(values, right);
    }
    linear_add_value(sum, values, left, reading, 1);
    linear_add_value(sum, values, right, second, value->op == OP_SUB ? -1 : 1);
    return value->op != OP_OR || has_flag;
}

static bool flagged_arithmetic(const Values *values, const Value *value, Reading reading,
                               Congruence *result)
{
    unsigned flags = no_wrap_flags(value);
    unsigned promised =
        (flags & FLAG_NUW ? READ_UNSIGNED : 0) | (flags & FLAG_NSW ? READ_SIGNED : 0);
    if (promised && !(promised & reading))
        reading = (Reading)promised;
    if (promised)
        promise(result, reading, type_int_width(value->type));
    return arithmetic(values, value, reading, promised != 0, &result->sum);
}

bool congruence_of(const Values *values, ValueId id, Reading reading, Congruence *result)
{
    const Value *value = value_at(values->function, id);
    result->sum.constant = result->sum.count = result->sum.failed = 0;
    result->least = -NO_LIMIT;
    result->most = NO_LIMIT;
    if (values_width(values, id) > WIDEST_TERM)
        return false;
    switch (value->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_OR:
    case OP_XOR:
    case OP_TRUNC:
        return flagged_arithmetic(values, value, reading, result) && !result->sum.failed;
    case OP_GEP:
        return offset_address(values, value, result) && !result->sum.failed;
    case OP_PTRTOINT:
        linear_add_value(&result->sum, values, operand(values->function, value, 0), READ_UNSIGNED,
                         1);
        return !result->sum.failed &&
               type_is_plain_number(values->function->module->types,
                                    operand_value(values->function, value, 0)->type);
    case OP_ZEXT:
    case OP_SEXT:
        reading = value->op == OP_SEXT ? READ_SIGNED : READ_UNSIGNED;
        linear_add_value(&result->sum, values, operand(values->function, value, 0),
                         value->flags & FLAG_NNEG ? READ_EITHER : reading, 1);
        return !result->sum.failed;
    default:
        return false;
    }
}

/* ---- Limits ---- */

typedef struct {
    const Values *values;
    ValueId left, right;
    Range first;
    bool upper;
    Limits *limits;
} Site;

static Limit *add_limit(const Site *site, ValueId value, Reading reading, SignedInt constant)
{
    Limit *limit = &site->limits->items[site->limits->count++];
    limit->scale = 1;
    limit->sum.constant = constant;
    limit->sum.count = limit->sum.failed = 0;
    linear_add_value(&limit->sum, site->values, value, reading, 1);
    return limit;
}

/* A mask takes away at most the bits that it clears. */
static void limit_and(const Site *site)
{
    Int mask;
    bool is_constant = value_as_int(site->values->function, site->right, &mask);
    if (site->upper) {
        add_limit(site, site->left, READ_UNSIGNED, 0);
        if (!is_constant)
            add_limit(site, site->right, READ_UNSIGNED, 0);
    } else if (is_constant) {
        Int cleared = ~mask & int_mask(int_bit_length(site->first.umax));
        add_limit(site, site->left, READ_UNSIGNED, -(SignedInt)cleared);
    }
}

static void limit_or(const Site *site)
{
    Limit *limit = add_limit(site, site->left, READ_UNSIGNED, 0);
    if (site->upper)
        linear_add_value(&limit->sum, site->values, site->right, READ_UNSIGNED, 1);
}

/* `divisor * quotient` falls short of the dividend by a remainder. Only `sdiv` rounds upward, and
 * only a negative dividend. */
static void limit_quotient(const Site *site, const Value *value, Reading reading)
{
    Int divisor;
    if (!value_as_int(site->values->function, site->right, &divisor)) {
        if (site->upper && reading == READ_UNSIGNED)
            add_limit(site, site->left, reading, 0);
        return;
    }
    if (value->op == OP_LSHR || value->op == OP_ASHR)
        divisor = divisor < MIN_OF(site->first.width, LARGEST_SHIFT) ? (Int)1 << divisor : 0;
    else if (value->op == OP_SDIV && int_is_negative(divisor, site->first.width))
        return;
    if (divisor == 0 || divisor >> LARGEST_SHIFT)
        return;
    SignedInt remainder = value->flags & FLAG_EXACT ? 0 : (SignedInt)divisor - 1;
    bool rounds_up = value->op == OP_SDIV && site->first.smin < 0;
    SignedInt slack = site->upper ? (rounds_up ? remainder : 0) : -remainder;
    add_limit(site, site->left, reading, slack)->scale = (int64_t)divisor;
}

static void limit_remainder(const Site *site)
{
    if (!site->upper)
        return;
    add_limit(site, site->left, READ_UNSIGNED, 0);
    add_limit(site, site->right, READ_UNSIGNED, -1);
}

/* The result is one of the operands, and a minimum is at most each. */
static void limit_extreme(const Site *site, Intrinsic intrinsic, Reading reading)
{
    add_limit(site, site->left, reading, 0);
    add_limit(site, site->right, reading, 0);
    site->limits->one_holds =
        site->upper != (intrinsic == INTRINSIC_SMIN || intrinsic == INTRINSIC_UMIN);
}

static void limit_saturated_difference(const Site *site)
{
    linear_add_value(&add_limit(site, site->left, READ_UNSIGNED, 0)->sum, site->values, site->right,
                     READ_UNSIGNED, -1);
    if (site->upper)
        add_limit(site, NO_VALUE, READ_UNSIGNED, 0);
    site->limits->one_holds = site->upper;
}

bool has_limits(const Function *function, const Value *value)
{
    Intrinsic intrinsic = value_intrinsic(function, value);
    return (value->op >= OP_UDIV && value->op <= OP_UREM) ||
           (value->op >= OP_LSHR && value->op <= OP_OR) || intrinsic == INTRINSIC_USUB_SAT ||
           (intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_UMIN);
}

void limits_of(const Values *values, Summand term, Range first, Limits *limits)
{
    const Function *function = values->function;
    const Value *value = value_at(function, term.value);
    Intrinsic intrinsic = value_intrinsic(function, value);
    Site site = {
        values, operand(function, value, 0), operand(function, value, 1), first, term.factor > 0,
        limits};
    bool is_signed = value->op == OP_SDIV || value->op == OP_ASHR || intrinsic == INTRINSIC_SMAX ||
                     intrinsic == INTRINSIC_SMIN;
    Reading reading = is_signed ? READ_SIGNED : READ_UNSIGNED;
    limits->count = limits->one_holds = 0;
    /* Read as unsigned, a value is never less than read as signed. */
    if (!(term.reading & reading) && site.upper == is_signed)
        return;
    if (value->op == OP_AND)
        limit_and(&site);
    else if (value->op == OP_OR)
        limit_or(&site);
    else if (value->op == OP_UREM)
        limit_remainder(&site);
    else if (value->op != OP_CALL)
        limit_quotient(&site, value, reading);
    else if (intrinsic == INTRINSIC_USUB_SAT)
        limit_saturated_difference(&site);
    else
        limit_extreme(&site, intrinsic, reading);
}
