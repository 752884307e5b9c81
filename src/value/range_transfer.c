/* What each operation does to ranges. Where the operands have one sign each, nearly every operation
 * is monotone in both. So a result is found from the ends of each pair of halves. */
#include "value/bits.h"

/* ---- Addition, subtraction, multiplication and left shifts ---- */

typedef enum { TOO_SMALL = -1, FITS, TOO_LARGE } Fit;

/* The mathematical result of an operation, held to the numbers of a width. */
typedef struct {
    Int bits;
    Fit fit;
} Clamped;

/* The least and the greatest such result. */
typedef struct {
    Clamped min, max;
} Extremes;

/* A shift is by less than the width. */
static Clamped clamp_unsigned(Opcode op, Int a, Int b, Int largest)
{
    if (op == OP_SUB)
        return a < b ? (Clamped){0, TOO_SMALL} : (Clamped){a - b, FITS};
    Int result;
    bool is_huge = op == OP_ADD
                       ? __builtin_add_overflow(a, b, &result)
                       : __builtin_mul_overflow(a, op == OP_SHL ? (Int)1 << b : b, &result);
    return is_huge || result > largest ? (Clamped){largest, TOO_LARGE} : (Clamped){result, FITS};
}

static Int magnitude(SignedInt number)
{
    return number < 0 ? -(Int)number : (Int)number;
}

/* The result is sign-extended. */
static Clamped clamp_signed(Opcode op, SignedInt a, SignedInt b, Int sign_bit)
{
    Clamped too_small = {-sign_bit, TOO_SMALL}, too_large = {sign_bit - 1, TOO_LARGE};
    if (op == OP_ADD || op == OP_SUB) {
        SignedInt result;
        if (op == OP_ADD ? __builtin_add_overflow(a, b, &result)
                         : __builtin_sub_overflow(a, b, &result))
            return a < 0 ? too_small : too_large;
        if (result < (SignedInt)too_small.bits)
            return too_small;
        return result > (SignedInt)too_large.bits ? too_large : (Clamped){(Int)result, FITS};
    }
    bool negative = (a < 0) != (b < 0);
    Clamped size = clamp_unsigned(op, magnitude(a), magnitude(b), sign_bit - !negative);
    if (size.fit != FITS)
        return negative ? too_small : too_large;
    return (Clamped){negative ? -size.bits : size.bits, FITS};
}

static Extremes unsigned_extremes(Opcode op, const Range *a, const Range *b)
{
    Int largest = int_mask(a->width);
    bool falls = op == OP_SUB;
    return (Extremes){clamp_unsigned(op, a->umin, falls ? b->umax : b->umin, largest),
                      clamp_unsigned(op, a->umax, falls ? b->umin : b->umax, largest)};
}

static bool signed_is_less(Clamped a, Clamped b)
{
    return a.fit != b.fit ? a.fit < b.fit : (SignedInt)a.bits < (SignedInt)b.bits;
}

static Extremes signed_extremes(Opcode op, const Range *a, const Range *b)
{
    Int sign_bit = int_sign_bit(a->width);
    bool falls = op == OP_SUB;
    Extremes extremes = {clamp_signed(op, a->smin, falls ? b->smax : b->smin, sign_bit),
                         clamp_signed(op, a->smax, falls ? b->smin : b->smax, sign_bit)};
    if (op == OP_ADD || op == OP_SUB || (a->smin >= 0 && b->smin >= 0))
        return extremes;

    /* A product has its extremes at corners, but the signs decide at which. */
    Clamped corners[] = {extremes.min, extremes.max, clamp_signed(op, a->smin, b->smax, sign_bit),
                         clamp_signed(op, a->smax, b->smin, sign_bit)};
    for (unsigned i = 0; i < 4; i++) {
        if (signed_is_less(corners[i], extremes.min))
            extremes.min = corners[i];
        if (signed_is_less(extremes.max, corners[i]))
            extremes.max = corners[i];
    }
    return extremes;
}

static bool all_fit(Extremes extremes)
{
    return extremes.min.fit == FITS && extremes.max.fit == FITS;
}

static bool none_fits(Extremes extremes)
{
    return extremes.min.fit == TOO_LARGE || extremes.max.fit == TOO_SMALL;
}

static Range between_unsigned(Extremes extremes, unsigned width)
{
    return range_unsigned(extremes.min.bits, extremes.max.bits, width);
}

static Range between_signed(Extremes extremes, unsigned width)
{
    return range_signed((SignedInt)extremes.min.bits, (SignedInt)extremes.max.bits, width);
}

/* The results modulo 2^width: a run that starts at the least result and is as long as the distance
 * to the greatest. Each operand lies in one half. */
static Range wrapped_results(Opcode op, const Range *a, const Range *b)
{
    unsigned width = a->width;
    Int mask = int_mask(width), span_a = a->umax - a->umin, span_b = b->umax - b->umin;
    Int first = op == OP_ADD ? a->umin + b->umin : a->umin - b->umax, span = span_a + span_b;
    if (op == OP_MUL || op == OP_SHL) {
        Clamped scaled = clamp_unsigned(op, span_a, b->umin, mask);
        if (span_b || scaled.fit != FITS)
            return range_full(width);
        first = op == OP_MUL ? a->umin * b->umin : a->umin << b->umin;
        span = scaled.bits;
    }
    return range_wrapping(first & mask, (first + span) & mask, width);
}

static Range arithmetic(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    unsigned width = a->width;
    Extremes as_unsigned = unsigned_extremes(op, a, b), as_signed = signed_extremes(op, a, b);
    if (((flags & FLAG_NUW) && none_fits(as_unsigned)) ||
        ((flags & FLAG_NSW) && none_fits(as_signed)))
        return range_empty(width);
    if (all_fit(as_signed) && !(flags & FLAG_NUW) && !all_fit(as_unsigned))
        return between_signed(as_signed, width);

    Range result =
        all_fit(as_unsigned) ? between_unsigned(as_unsigned, width) : wrapped_results(op, a, b);
    if ((flags & FLAG_NUW) && !all_fit(as_unsigned))
        result = range_intersect(result, between_unsigned(as_unsigned, width));
    if ((flags & FLAG_NSW) || all_fit(as_signed))
        result = range_intersect(result, between_signed(as_signed, width));
    return result;
}

/* A shift by the width or more is poison. */
static Range valid_shifts(Range amount)
{
    return range_intersect(amount, range_unsigned(0, amount.width - 1, amount.width));
}

unsigned range_no_wrap(Opcode op, Range a, Range b)
{
    if (op == OP_SHL)
        b = valid_shifts(b);
    if (range_is_empty(a) || range_is_empty(b))
        return FLAG_NUW | FLAG_NSW;
    return (all_fit(unsigned_extremes(op, &a, &b)) ? FLAG_NUW : 0U) |
           (all_fit(signed_extremes(op, &a, &b)) ? FLAG_NSW : 0U);
}

/* ---- Division and right shifts ---- */

typedef struct {
    Int min, max;
} Sizes;

/* The absolute values in one half. */
static Sizes sizes_of(const Range *half, bool is_signed)
{
    if (is_signed && half->smin < 0)
        return (Sizes){magnitude(half->smax), magnitude(half->smin)};
    return (Sizes){half->umin, half->umax};
}

/* The numbers of these sizes and this sign that the width has. */
static Range with_sign(Sizes sizes, bool negative, unsigned width)
{
    Int max = MIN_OF(sizes.max, int_sign_bit(width) - !negative);
    if (sizes.min > max)
        return range_empty(width);
    return negative ? range_signed((SignedInt)-max, (SignedInt)-sizes.min, width)
                    : range_unsigned(sizes.min, max, width);
}

static Sizes quotients(Sizes a, Sizes b, bool is_exact)
{
    return (Sizes){a.min / b.max + (is_exact && a.min % b.max), a.max / b.min};
}

/* A remainder is below its divisor and never above its dividend. While the quotient stays the
 * same, it rises with the dividend and falls with the divisor. */
static Sizes remainders(Sizes a, Sizes b)
{
    Sizes quotient = quotients(a, b, false);
    if (quotient.min == quotient.max)
        return (Sizes){a.min - quotient.min * b.max, a.max - quotient.min * b.min};
    return (Sizes){0, MIN_OF(a.max, b.max - 1)};
}

/* A zero divisor is undefined behaviour, and so is the one signed quotient that does not fit. */
static Range division(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    bool is_signed = op == OP_SDIV || op == OP_SREM, is_quotient = op == OP_UDIV || op == OP_SDIV;
    Sizes dividend = sizes_of(a, is_signed), divisor = sizes_of(b, is_signed);
    if (divisor.max == 0)
        return range_empty(a->width);
    divisor.min += divisor.min == 0;
    Sizes result = is_quotient ? quotients(dividend, divisor, flags & FLAG_EXACT)
                               : remainders(dividend, divisor);
    if (!is_signed)
        return range_unsigned(result.min, result.max, a->width);
    return with_sign(result, (a->smin < 0) != (is_quotient && b->smin < 0), a->width);
}

static Range shift_right(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    if (op == OP_ASHR && a->smin < 0)
        return range_signed(a->smin >> b->umin, a->smax >> b->umax, a->width);
    Int least = a->umin >> b->umax;
    least += (flags & FLAG_EXACT) && least << b->umax != a->umin;
    return range_unsigned(least, a->umax >> b->umin, a->width);
}

/* ---- Bitwise operations ---- */

static Range bitwise(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    unsigned width = a->width;
    Int mask = int_mask(width);
    if (op == OP_XOR && b->umin == mask)
        return range_unsigned(mask - a->umax, mask - a->umin, width);

    /* `and` only clears bits and `or` only sets them; without carries no sum is exceeded. */
    Int min = op == OP_OR ? MAX_OF(a->umin, b->umin) : 0;
    Int max = op == OP_AND ? MIN_OF(a->umax, b->umax)
                           : clamp_unsigned(OP_ADD, a->umax, b->umax, mask).bits;
    Bits bits = bits_binary(op, flags, bits_of_range(*a), bits_of_range(*b), width);
    Range result = range_with_bits(range_unsigned(min, max, width), bits);
    if (flags & FLAG_DISJOINT)
        result = range_intersect(result, arithmetic(OP_ADD, FLAG_NUW | FLAG_NSW, a, b));
    return result;
}

/* ---- Intrinsics ---- */

static Range choice(Intrinsic intrinsic, const Range *a, const Range *b)
{
    if ((a->smin < 0) != (b->smin < 0)) {
        bool picks_negative = intrinsic == INTRINSIC_SMIN || intrinsic == INTRINSIC_UMAX;
        return (a->smin < 0) == picks_negative ? *a : *b;
    }
    if (intrinsic == INTRINSIC_SMIN || intrinsic == INTRINSIC_UMIN)
        return range_unsigned(MIN_OF(a->umin, b->umin), MIN_OF(a->umax, b->umax), a->width);
    return range_unsigned(MAX_OF(a->umin, b->umin), MAX_OF(a->umax, b->umax), a->width);
}

static Range three_way(unsigned order, const Range *a, const Range *b, unsigned width)
{
    Range result = range_empty(width);
    if (!range_proves((Predicate)(order | ICMP_UGE), *a, *b))
        result = range_constant(int_mask(width), width);
    if (!range_proves(ICMP_NE, *a, *b))
        result = range_union(result, range_constant(0, width));
    if (!range_proves((Predicate)(order | ICMP_ULE), *a, *b))
        result = range_union(result, range_constant(1, width));
    return result;
}

static Range bit_count(Intrinsic intrinsic, Range a, bool zero_is_poison)
{
    unsigned width = a.width;
    if (zero_is_poison)
        a = range_unsigned(MAX_OF(a.umin, 1), a.umax, width);
    if (range_is_empty(a))
        return a;
    if (intrinsic == INTRINSIC_CTLZ)
        return range_unsigned(width - int_bit_length(a.umax), width - int_bit_length(a.umin),
                              width);

    /* Below a shared prefix, the least member has a 0 where the greatest has a 1. */
    unsigned varying = int_bit_length(a.umin ^ a.umax);
    Int low = int_mask(varying);
    if (intrinsic == INTRINSIC_CTTZ) {
        unsigned of_least = int_trailing_zeros(a.umin, width);
        if (!varying)
            return range_constant(of_least, width);
        return range_unsigned(0, MAX_OF(of_least, varying - 1), width);
    }
    unsigned shared = int_count_ones(a.umin & ~low);
    return range_unsigned(shared + ((a.umin & low) != 0), shared + varying - ((~a.umax & low) != 0),
                          width);
}

static Range intrinsic_on_halves(Intrinsic intrinsic, const Range *a, const Range *b,
                                 unsigned width)
{
    switch (intrinsic) {
    case INTRINSIC_SMAX:
    case INTRINSIC_SMIN:
    case INTRINSIC_UMAX:
    case INTRINSIC_UMIN:
        return choice(intrinsic, a, b);
    case INTRINSIC_ABS: {
        Sizes sizes = sizes_of(a, true);
        return b->umin ? with_sign(sizes, false, width)
                       : range_unsigned(sizes.min, sizes.max, width);
    }
    case INTRINSIC_SCMP:
    case INTRINSIC_UCMP:
        return three_way(intrinsic == INTRINSIC_SCMP ? AS_SIGNED : 0, a, b, width);
    case INTRINSIC_CTPOP:
    case INTRINSIC_CTLZ:
    case INTRINSIC_CTTZ:
        return bit_count(intrinsic, *a, b->umin != 0);
    case INTRINSIC_UADD_SAT:
        return between_unsigned(unsigned_extremes(OP_ADD, a, b), width);
    case INTRINSIC_USUB_SAT:
        return between_unsigned(unsigned_extremes(OP_SUB, a, b), width);
    case INTRINSIC_SADD_SAT:
        return between_signed(signed_extremes(OP_ADD, a, b), width);
    case INTRINSIC_SSUB_SAT:
        return between_signed(signed_extremes(OP_SUB, a, b), width);
    default:
        return range_full(width);
    }
}

/* ---- Whole ranges ---- */

typedef struct {
    Range items[2];
    unsigned count;
} Halves;

static void split(Halves *halves, const Range *range)
{
    halves->count = 0;
    if (range_is_empty(*range))
        return;
    if (range->smax >= 0)
        halves->items[halves->count++] = range_half(*range, false);
    if (range->smin < 0)
        halves->items[halves->count++] = range_half(*range, true);
}

static Range binary_on_halves(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    switch (op) {
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
        return division(op, flags, a, b);
    case OP_LSHR:
    case OP_ASHR:
        return shift_right(op, flags, a, b);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return bitwise(op, flags, a, b);
    default:
        return arithmetic(op, flags, a, b);
    }
}

Range range_binary(Opcode op, unsigned flags, Range a, Range b)
{
    assert(op_info[op].form == FORM_INT_BINARY && a.width == b.width);
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        b = valid_shifts(b);
    if (range_is_empty(a) || range_is_empty(b))
        return range_empty(a.width);
    bool permutes =
        (op == OP_ADD || op == OP_SUB || op == OP_XOR) && !(flags & FLAGS_MAKING_POISON);
    if (permutes && (range_is_full(a) || range_is_full(b)))
        return range_full(a.width);

    bool swaps = (op == OP_MUL || op == OP_XOR) && range_is_constant(a);
    Halves left, right;
    split(&left, swaps ? &b : &a);
    split(&right, swaps ? &a : &b);
    Range result = range_empty(a.width);
    for (unsigned i = 0; i < left.count; i++)
        for (unsigned j = 0; j < right.count; j++)
            result =
                range_union(result, binary_on_halves(op, flags, &left.items[i], &right.items[j]));
    return result;
}

Range range_intrinsic(Intrinsic intrinsic, Range a, Range b, unsigned width)
{
    if (intrinsic == INTRINSIC_CTPOP)
        b = range_constant(0, 1);
    Halves left, right;
    split(&left, &a);
    split(&right, &b);
    Range result = range_empty(width);
    for (unsigned i = 0; i < left.count; i++)
        for (unsigned j = 0; j < right.count; j++)
            result = range_union(
                result, intrinsic_on_halves(intrinsic, &left.items[i], &right.items[j], width));
    return result;
}

static Range truncate_half(const Range *half, unsigned width)
{
    Int mask = int_mask(width);
    if (half->umax - half->umin >= mask)
        return range_full(width);
    return range_wrapping(half->umin & mask, half->umax & mask, width);
}

Range range_cast(Opcode op, unsigned flags, Range a, unsigned width)
{
    if (op == OP_ZEXT && (flags & FLAG_NNEG))
        a = range_half(a, false);
    if (op == OP_TRUNC && (flags & (FLAG_NUW | FLAG_NSW))) {
        Range all = range_full(width);
        if (flags & FLAG_NUW)
            a = range_intersect(a, range_unsigned(0, all.umax, a.width));
        if (flags & FLAG_NSW)
            a = range_intersect(a, range_signed(all.smin, all.smax, a.width));
    }
    if (range_is_empty(a))
        return range_empty(width);
    if (op == OP_ZEXT)
        return range_unsigned(a.umin, a.umax, width);
    if (op == OP_SEXT)
        return (Range){int_truncate((Int)int_signed(a.umin, a.width), width),
                       int_truncate((Int)int_signed(a.umax, a.width), width), a.smin, a.smax,
                       width};

    Halves halves;
    split(&halves, &a);
    Range result = range_empty(width);
    for (unsigned i = 0; i < halves.count; i++)
        result = range_union(result, truncate_half(&halves.items[i], width));
    return result;
}
