/* What each operation does to ranges. Where the operands have one sign each, nearly every operation
 * is monotone in both. So a result is found from the ends of each pair of halves. */
#include "value/bits.h"

/* ---- Addition, subtraction, multiplication and left shifts ---- */

typedef enum { TOO_SMALL = -1, FITS, TOO_LARGE } Fit;

/* A mathematical result, and how it lies to the numbers of the width. A sum or difference that does
 * not fit has its wrapped bits; those of a product then mean nothing. Signed bits are extended. */
typedef struct {
    Int bits;
    Fit fit;
} Outcome;

/* The least and the greatest. */
typedef struct {
    Outcome min, max;
} Extremes;

static inline Outcome unsigned_sum(bool subtracts, Int a, Int b, Int mask)
{
    if (subtracts)
        return (Outcome){(a - b) & mask, a < b ? TOO_SMALL : FITS};
    Int bits = (a + b) & mask;
    return (Outcome){bits, bits < a ? TOO_LARGE : FITS};
}

/* It has wrapped if it moved the wrong way. */
static inline Outcome signed_sum(bool subtracts, SignedInt a, SignedInt b, unsigned width)
{
    SignedInt sum =
        int_signed(int_truncate(subtracts ? (Int)a - (Int)b : (Int)a + (Int)b, width), width);
    if ((b < 0) == subtracts)
        return (Outcome){(Int)sum, sum < a ? TOO_LARGE : FITS};
    return (Outcome){(Int)sum, sum > a ? TOO_SMALL : FITS};
}

/* A shift is by less than the width. */
static inline Outcome unsigned_product(Opcode op, Int a, Int b, Int largest)
{
    Int bits;
    bool is_huge = __builtin_mul_overflow(a, op == OP_SHL ? int_mask((unsigned)b) + 1 : b, &bits);
    return (Outcome){bits, is_huge || bits > largest ? TOO_LARGE : FITS};
}

static Int magnitude(SignedInt number)
{
    return number < 0 ? -(Int)number : (Int)number;
}

static Outcome signed_product(Opcode op, SignedInt a, SignedInt b, unsigned width)
{
    bool negative = (a < 0) != (b < 0);
    Outcome size = unsigned_product(op, magnitude(a), magnitude(b), int_mask(width - 1) + negative);
    return negative ? (Outcome){-size.bits, size.fit == FITS ? FITS : TOO_SMALL} : size;
}

static inline Extremes unsigned_extremes(Opcode op, const Range *a, const Range *b)
{
    Int mask = int_mask(a->width);
    if (op == OP_ADD)
        return (Extremes){unsigned_sum(false, a->umin, b->umin, mask),
                          unsigned_sum(false, a->umax, b->umax, mask)};
    if (op == OP_SUB)
        return (Extremes){unsigned_sum(true, a->umin, b->umax, mask),
                          unsigned_sum(true, a->umax, b->umin, mask)};
    return (Extremes){unsigned_product(op, a->umin, b->umin, mask),
                      unsigned_product(op, a->umax, b->umax, mask)};
}

static bool is_less(Outcome a, Outcome b)
{
    return a.fit != b.fit ? a.fit < b.fit : (SignedInt)a.bits < (SignedInt)b.bits;
}

/* A product has its extremes at corners, but the signs decide at which. */
static Extremes signed_products(Opcode op, const Range *a, const Range *b)
{
    unsigned width = a->width;
    if (b->smin >= 0)
        return (Extremes){signed_product(op, a->smin, a->smin < 0 ? b->smax : b->smin, width),
                          signed_product(op, a->smax, a->smax < 0 ? b->smin : b->smax, width)};
    Outcome least[] = {signed_product(op, a->smax, a->smax < 0 ? b->smax : b->smin, width),
                       signed_product(op, a->smin, a->smin < 0 ? b->smax : b->smin, width)};
    Outcome greatest[] = {signed_product(op, a->smin, a->smin < 0 ? b->smin : b->smax, width),
                          signed_product(op, a->smax, a->smax < 0 ? b->smin : b->smax, width)};
    return (Extremes){least[is_less(least[1], least[0])],
                      greatest[is_less(greatest[0], greatest[1])]};
}

static inline Extremes signed_extremes(Opcode op, const Range *a, const Range *b)
{
    if (op == OP_ADD)
        return (Extremes){signed_sum(false, a->smin, b->smin, a->width),
                          signed_sum(false, a->smax, b->smax, a->width)};
    if (op == OP_SUB)
        return (Extremes){signed_sum(true, a->smin, b->smax, a->width),
                          signed_sum(true, a->smax, b->smin, a->width)};
    return signed_products(op, a, b);
}

static inline bool all_fit(Extremes extremes)
{
    return extremes.min.fit == FITS && extremes.max.fit == FITS;
}

/* Sets `*min` and `*max`, which start as the ends of one reading of the width, to bounds on the
 * results. With `is_flagged`, those that do not fit are poison. False if wrapping leaves none. */
static inline bool bound_results(Extremes extremes, bool is_sum, bool is_flagged, Int *min,
                                 Int *max)
{
    bool all_wrap = extremes.min.fit == extremes.max.fit && extremes.min.fit != FITS;
    if (all_wrap && is_flagged) {
        *min = 1;
        *max = 0;
        return true;
    }
    bool wrap_alike = all_wrap && is_sum;
    if (!is_flagged && !wrap_alike && !all_fit(extremes))
        return false;
    if (extremes.min.fit == FITS || wrap_alike)
        *min = extremes.min.bits;
    if (extremes.max.fit == FITS || wrap_alike)
        *max = extremes.max.bits;
    return true;
}

/* False if the results wrap in both readings, so that `*result` is the full range. */
static inline __attribute__((always_inline)) bool
arithmetic(Opcode op, unsigned flags, const Range *a, const Range *b, Range *result)
{
    bool is_sum = op == OP_ADD || op == OP_SUB;
    Int umin = 0, umax = int_mask(a->width), smax = int_mask(a->width - 1), smin = ~smax;
    bool is_bounded =
        bound_results(unsigned_extremes(op, a, b), is_sum, flags & FLAG_NUW, &umin, &umax);
    is_bounded |= bound_results(signed_extremes(op, a, b), is_sum, flags & FLAG_NSW, &smin, &smax);
    *result = (Range){umin, umax, (SignedInt)smin, (SignedInt)smax, a->width};
    range_tighten(result);
    return is_bounded;
}

static bool sum(Opcode op, unsigned flags, const Range *a, const Range *b, Range *result)
{
    return op == OP_ADD ? arithmetic(OP_ADD, flags, a, b, result)
                        : arithmetic(OP_SUB, flags, a, b, result);
}

/* Multiples of one number that wrap still lie in a run that starts at the first of them. */
static bool product(Opcode op, unsigned flags, const Range *a, const Range *b, Range *result)
{
    if (arithmetic(op == OP_MUL ? OP_MUL : OP_SHL, flags, a, b, result))
        return true;
    Int mask = int_mask(a->width);
    Outcome span = unsigned_product(op, a->umax - a->umin, b->umin, mask);
    if (b->umin != b->umax || span.fit != FITS)
        return false;
    Int first = unsigned_product(op, a->umin, b->umin, mask).bits;
    *result = range_wrapping(first & mask, (first + span.bits) & mask, a->width);
    return true;
}

static Int saturated(Outcome outcome, Int least, Int greatest)
{
    if (outcome.fit == FITS)
        return outcome.bits;
    return outcome.fit == TOO_SMALL ? least : greatest;
}

static Range saturating(Opcode op, bool is_signed, const Range *a, const Range *b)
{
    Extremes extremes = is_signed ? signed_extremes(op, a, b) : unsigned_extremes(op, a, b);
    Int greatest = int_mask(a->width - is_signed), least = is_signed ? ~greatest : 0;
    Int min = saturated(extremes.min, least, greatest),
        max = saturated(extremes.max, least, greatest);
    return is_signed ? range_signed((SignedInt)min, (SignedInt)max, a->width)
                     : range_unsigned(min, max, a->width);
}

/* A shift by the width or more is poison. */
static Range valid_shifts(Range amount)
{
    if (amount.umax < amount.width)
        return amount;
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
                           : saturated(unsigned_sum(false, a->umax, b->umax, mask), 0, mask);
    Bits bits = bits_binary(op, flags, bits_of_range(*a), bits_of_range(*b), width);
    Range result = range_with_bits(range_unsigned(min, max, width), bits);
    Range total;
    if ((flags & FLAG_DISJOINT) && sum(OP_ADD, FLAG_NUW | FLAG_NSW, a, b, &total))
        result = range_intersect(result, total);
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
        return saturating(OP_ADD, false, a, b);
    case INTRINSIC_USUB_SAT:
        return saturating(OP_SUB, false, a, b);
    case INTRINSIC_SADD_SAT:
        return saturating(OP_ADD, true, a, b);
    case INTRINSIC_SSUB_SAT:
        return saturating(OP_SUB, true, a, b);
    default:
        return range_full(width);
    }
}

/* ---- Whole ranges ---- */

typedef struct {
    const Range *items; /* the range itself if it lies in one half */
    unsigned count;
    Range parts[2];
} Halves;

static inline void split(Halves *halves, const Range *range)
{
    halves->items = range;
    halves->count = !range_is_empty(*range);
    if (halves->count && range->smin < 0 && range->smax >= 0) {
        halves->parts[0] = range_half(*range, false);
        halves->parts[1] = range_half(*range, true);
        halves->items = halves->parts;
        halves->count = 2;
    }
}

static Range binary_on_halves(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    Range result;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
        (void)sum(op, flags, a, b, &result);
        return result;
    case OP_MUL:
    case OP_SHL:
        (void)product(op, flags, a, b, &result);
        return result;
    case OP_LSHR:
    case OP_ASHR:
        return shift_right(op, flags, a, b);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return bitwise(op, flags, a, b);
    default:
        return division(op, flags, a, b);
    }
}

static Range binary_by_halves(Opcode op, unsigned flags, const Range *a, const Range *b)
{
    Halves left, right;
    split(&left, a);
    split(&right, b);
    Range result = binary_on_halves(op, flags, left.items, right.items);
    for (unsigned pair = 1; pair < left.count * right.count; pair++)
        result = range_union(result, binary_on_halves(op, flags, &left.items[pair % left.count],
                                                      &right.items[pair / left.count]));
    return result;
}

/* Is zero missing from between members of both signs? Only halves carry that through a product. */
static bool skips_zero(const Range *range)
{
    return range->umin > 0 && range->smin < 0 && range->smax > 0;
}

/* The distance between its ends, in the reading that makes that shorter. */
static Int span_of(const Range *range)
{
    return MIN_OF(range->umax - range->umin, (Int)range->smax - (Int)range->smin);
}

/* Most operations need not be split: their extremes show at once. */
Range range_binary(Opcode op, unsigned flags, Range a, Range b)
{
    assert(op_info[op].form == FORM_INT_BINARY && a.width == b.width);
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        b = valid_shifts(b);
    if (range_is_empty(a) || range_is_empty(b))
        return range_empty(a.width);
    bool swaps = (op == OP_MUL || op == OP_XOR) && range_is_constant(a);
    const Range *left = swaps ? &b : &a, *right = swaps ? &a : &b;
    Range result;
    if (op == OP_ADD || op == OP_SUB) {
        if (sum(op, flags, left, right, &result) || span_of(&a) >= int_mask(a.width) - span_of(&b))
            return result;
    } else if ((op == OP_MUL || op == OP_SHL) && !skips_zero(&a) && !skips_zero(&b)) {
        if (product(op, flags, left, right, &result) || range_is_full(a) || range_is_full(b))
            return result;
    } else if ((op == OP_XOR && (range_is_full(a) || range_is_full(b))) ||
               ((op == OP_AND || op == OP_OR) && range_is_full(a) && range_is_full(b))) {
        return range_full(a.width);
    }
    return binary_by_halves(op, flags, left, right);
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

static Range truncate_run(const Range *run, unsigned width)
{
    Int mask = int_mask(width);
    if (run->umax - run->umin >= mask)
        return range_full(width);
    return range_wrapping(run->umin & mask, run->umax & mask, width);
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

    if (a.smin >= 0 || range_is_full(a))
        return truncate_run(&a, width);
    Halves halves;
    split(&halves, &a);
    Range result = range_empty(width);
    for (unsigned i = 0; i < halves.count; i++)
        result = range_union(result, truncate_run(&halves.items[i], width));
    return result;
}
