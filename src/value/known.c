#include "value/known.h"

static uint32_t odd_factor(Int number)
{
    Int odd = number ? number >> int_trailing_zeros(number, 0) : 0;
    return odd <= UINT32_MAX ? (uint32_t)odd : 1;
}

static uint32_t common_factor(uint32_t a, uint32_t b)
{
    if (a == 1 || b == 1)
        return 1;
    return a == 0 || a == b ? b : (uint32_t)int_gcd(a, b);
}

static uint32_t product_factor(uint32_t a, uint32_t b)
{
    uint32_t product;
    return __builtin_mul_overflow(a, b, &product) ? MAX_OF(a, b) : product;
}

/* Both divide the value, so their least common multiple does. */
static uint32_t joint_factor(uint32_t a, uint32_t b)
{
    if (a == b || b == 1)
        return a;
    if (a == 1 || a == 0 || b == 0)
        return a * b;
    return product_factor(a / common_factor(a, b), b);
}

Known known_constant(Int bits, unsigned width)
{
    Int size = int_is_negative(bits, width) ? int_negate(bits, width) : bits;
    return (Known){range_constant(bits, width), bits_constant(bits, width), odd_factor(bits),
                   odd_factor(size)};
}

/* Moves the ends of each half inward to multiples of `step`, read as unsigned. */
static Range round_inward(Range range, Int step)
{
    Range result = range_empty(range.width);
    for (unsigned negative = 0; negative < 2; negative++) {
        Range half = range_half(range, negative);
        Int max = half.umax - half.umax % step;
        if (max >= half.umin)
            result = range_union(
                result, range_unsigned(max - (max - half.umin) / step * step, max, range.width));
    }
    return result;
}

void known_settle(Known *known)
{
    unsigned width = known->range.width;
    Bits leading = bits_of_range(known->range);
    bool has_more = (known->bits.zeros & ~leading.zeros) | (known->bits.ones & ~leading.ones);
    if (has_more)
        known->range = range_with_bits(known->range, known->bits);
    if (known->unsigned_factor > 1 && known->range.umin < known->range.umax) {
        known->range = round_inward(known->range, known_multiple(known));
        has_more = true;
    }
    if (range_is_constant(known->range)) {
        *known = known_constant(known->range.umin, width);
    } else if (known_is_empty(known)) {
        *known = known_empty(width);
    } else {
        known->bits = has_more ? bits_intersect(known->bits, bits_of_range(known->range)) : leading;
        if (known->range.smin >= 0)
            known->unsigned_factor = known->signed_factor =
                joint_factor(known->unsigned_factor, known->signed_factor);
    }
}

Known known_of_range(Range range)
{
    Known known = {range, NO_BITS, 1, 1};
    known_settle(&known);
    return known;
}

Int known_multiple(const Known *known)
{
    if (range_is_constant(known->range))
        return known->range.umin;
    unsigned width = known->range.width, zeros = bits_trailing_zeros(known->bits, width);
    if (zeros == width)
        return 0;
    bool fits = int_bit_length(known->unsigned_factor) + zeros <= width;
    return (Int)(fits ? known->unsigned_factor : 1) << zeros;
}

void known_unite(Known *known, const Known *other)
{
    known->range = range_union(known->range, other->range);
    known->bits = bits_union(known->bits, other->bits);
    known->unsigned_factor = common_factor(known->unsigned_factor, other->unsigned_factor);
    known->signed_factor = common_factor(known->signed_factor, other->signed_factor);
}

void known_intersect(Known *known, const Known *other)
{
    known->range = range_intersect(known->range, other->range);
    known->bits = bits_intersect(known->bits, other->bits);
    known->unsigned_factor = joint_factor(known->unsigned_factor, other->unsigned_factor);
    known->signed_factor = joint_factor(known->signed_factor, other->signed_factor);
    known_settle(known);
}

void known_restrict(Known *known, Predicate predicate, const Known *other)
{
    if (predicate == ICMP_EQ) {
        known_intersect(known, other);
        return;
    }
    Range range = range_restrict(predicate, known->range, other->range);
    if (range_equal(range, known->range))
        return;
    known->range = range;
    known_settle(known);
}

/* An odd factor survives only where nothing wraps. A remainder is a difference of multiples. */
static uint32_t factor_of(Opcode op, uint32_t a, uint32_t b)
{
    if (op == OP_MUL)
        return product_factor(a, b);
    return op == OP_SHL ? a : common_factor(a, b);
}

static void add_factors(Known *result, Opcode op, unsigned flags, const Known *a, const Known *b)
{
    uint32_t as_unsigned = factor_of(op, a->unsigned_factor, b->unsigned_factor);
    uint32_t as_signed = factor_of(op, a->signed_factor, b->signed_factor);
    if (as_unsigned == 1 && as_signed == 1)
        return;
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL)
        flags |= range_no_wrap(op, a->range, b->range);
    if ((flags & FLAG_NUW) || op == OP_UREM)
        result->unsigned_factor = as_unsigned;
    if ((flags & FLAG_NSW) || op == OP_SREM)
        result->signed_factor = as_signed;
}

static bool is_multiple_of(const Known *a, Opcode op, Int divisor)
{
    unsigned width = a->range.width, zeros = int_trailing_zeros(divisor, width);
    uint32_t factor = op == OP_UREM ? a->unsigned_factor : a->signed_factor;
    return divisor && !int_is_negative(divisor, width) &&
           zeros <= bits_trailing_zeros(a->bits, width) && factor % (divisor >> zeros) == 0;
}

/* A sum that may wrap, or an `xor`, can be anything if one of its operands can. */
static bool can_be_anything(Opcode op, unsigned flags, const Known *a, const Known *b)
{
    return (op == OP_ADD || op == OP_SUB || op == OP_XOR) && !(flags & (FLAG_NUW | FLAG_NSW)) &&
           (known_says_nothing(a) || known_says_nothing(b)) && !known_is_empty(a) &&
           !known_is_empty(b);
}

Known known_binary(Opcode op, unsigned flags, const Known *a, const Known *b)
{
    unsigned width = a->range.width;
    if (can_be_anything(op, flags, a, b))
        return known_nothing(width);
    /* A mask may clear nothing, and operands with no bit in common merely add up. */
    if (op == OP_AND && (a->bits.zeros | b->bits.ones) == int_mask(width))
        return *a;
    if ((op == OP_OR || op == OP_XOR) && (a->bits.zeros | b->bits.zeros) == int_mask(width)) {
        op = OP_ADD;
        flags = FLAG_NUW | FLAG_NSW;
    }
    if ((op == OP_UREM || op == OP_SREM) && range_is_constant(b->range) && !known_is_empty(a) &&
        is_multiple_of(a, op, b->range.umin))
        return known_constant(0, width);

    Known result = {range_binary(op, flags, a->range, b->range), NO_BITS, 1, 1};
    if (!known_is_empty(&result)) {
        result.bits = bits_binary(op, flags, a->bits, b->bits, width);
        add_factors(&result, op, flags, a, b);
    }
    known_settle(&result);
    return result;
}

Known known_cast(Opcode op, unsigned flags, const Known *a, unsigned width)
{
    unsigned from = a->range.width;
    if (from == width)
        return *a;
    Known result = {range_cast(op, flags, a->range, width), bits_cast(op, a->bits, from, width), 1,
                    1};
    if (op == OP_ZEXT || (flags & FLAG_NUW) || (op == OP_TRUNC && a->range.umax <= int_mask(width)))
        result.unsigned_factor = a->unsigned_factor;
    if (op == OP_SEXT || (flags & (FLAG_NSW | FLAG_NNEG)))
        result.signed_factor = a->signed_factor;
    known_settle(&result);
    return result;
}

/* The dividends whose quotient by a positive `divisor` lies in `result`. For a signed division
 * that is said only of quotients that are all positive. */
static Known dividends(Range result, Int divisor, bool is_signed)
{
    unsigned width = result.width;
    if (divisor == 0 || (is_signed && (result.smin <= 0 || int_is_negative(divisor, width))))
        return known_nothing(width);
    Int largest = int_mask(width - is_signed), last_quotient = largest / divisor;
    if (result.umin > last_quotient)
        return known_empty(width);
    Int max = result.umax >= last_quotient ? largest : (result.umax + 1) * divisor - 1;
    return known_of_range(range_unsigned(result.umin * divisor, max, width));
}

/* A truncation that lost nothing is undone by an extension; any other gives the low bits. */
static Known before_truncation(const Known *operand, unsigned flags, const Known *result)
{
    unsigned width = operand->range.width;
    flags |= range_fits(operand->range, result->range.width);
    if (flags & FLAG_NUW)
        return known_cast(OP_ZEXT, 0, result, width);
    if (flags & FLAG_NSW)
        return known_cast(OP_SEXT, 0, result, width);
    return (Known){range_unsigned(result->range.umin, int_mask(width), width), result->bits, 1, 1};
}

/* The dividend differs from the remainder by a multiple of the divisor. */
static Known before_remainder(Opcode op, const Known *divisor, const Known *result)
{
    unsigned width = result->range.width;
    Known before = known_nothing(width);
    before.bits = bits_binary(op, 0, result->bits, divisor->bits, width);
    if (op == OP_UREM)
        before.unsigned_factor = common_factor(divisor->unsigned_factor, result->unsigned_factor);
    else
        before.signed_factor = common_factor(divisor->signed_factor, result->signed_factor);
    return before;
}

static Known before_operation(const Known *operand, Opcode op, unsigned flags, Int constant,
                              const Known *result)
{
    unsigned width = operand->range.width;
    Known other = known_constant(constant, width);
    switch (op) {
    case OP_ZEXT:
    case OP_SEXT:
        return known_cast(OP_TRUNC, op == OP_ZEXT ? FLAG_NUW : FLAG_NSW, result, width);
    case OP_TRUNC:
        return before_truncation(operand, flags, result);
    case OP_ADD:
    case OP_SUB:
        return known_binary(op == OP_ADD ? OP_SUB : OP_ADD, flags, result, &other);
    case OP_AND:
        return (Known){range_unsigned(result->range.umin, int_mask(width), width),
                       {result->bits.zeros & constant, result->bits.ones},
                       1,
                       1};
    case OP_UDIV:
    case OP_SDIV:
        return dividends(result->range, constant, op == OP_SDIV);
    case OP_LSHR:
    case OP_ASHR:
        return dividends(result->range, constant < width ? (Int)1 << constant : 0, op == OP_ASHR);
    case OP_UREM:
    case OP_SREM:
        return before_remainder(op, &other, result);
    default:
        return known_nothing(width);
    }
}

void known_restrict_operand(Known *known, Opcode op, unsigned flags, Int constant,
                            const Known *result)
{
    Known before = known_is_empty(result) ? known_empty(known->range.width)
                                          : before_operation(known, op, flags, constant, result);
    known_intersect(known, &before);
}
