#include "machine/arithmetic.h"

static Answer unless(bool poison, Int bits, unsigned width)
{
    return (Answer){low_bits(bits, width), poison ? GIVES_POISON : GIVES_VALUE};
}

static inline Int combined(Opcode op, Int a, Int b)
{
    return op == OP_ADD ? a + b : op == OP_SUB ? a - b : a * b;
}

static inline bool wraps_unsigned(Opcode op, Int a, Int b, unsigned width)
{
    Int exact;
    bool is_beyond = op == OP_ADD   ? __builtin_add_overflow(a, b, &exact)
                     : op == OP_SUB ? __builtin_sub_overflow(a, b, &exact)
                                    : __builtin_mul_overflow(a, b, &exact);
    return is_beyond || !fits_unsigned(exact, width);
}

static inline bool wraps_signed(Opcode op, Int a, Int b, unsigned width)
{
    SignedInt x = as_signed(a, width), y = as_signed(b, width), exact;
    bool is_beyond = op == OP_ADD   ? __builtin_add_overflow(x, y, &exact)
                     : op == OP_SUB ? __builtin_sub_overflow(x, y, &exact)
                                    : __builtin_mul_overflow(x, y, &exact);
    return is_beyond || !fits_signed(exact, width);
}

static inline Answer wrapping(Opcode op, Int a, Int b, unsigned flags, unsigned width)
{
    bool poison = (flags & FLAG_NUW && wraps_unsigned(op, a, b, width)) ||
                  (flags & FLAG_NSW && wraps_signed(op, a, b, width));
    return unless(poison, combined(op, a, b), width);
}

static Answer divide(const Operation *operation, Int a, Int b)
{
    unsigned width = operation->width;
    bool is_signed = operation->op == OP_SDIV || operation->op == OP_SREM;
    SignedInt x = as_signed(a, width), y = as_signed(b, width);
    if (b == 0 || (is_signed && y == -1 && a == int_sign_bit(width)))
        return (Answer){0, GIVES_UB};
    Int rest = is_signed ? (Int)(x % y) : a % b;
    if (operation->op == OP_UREM || operation->op == OP_SREM)
        return unless(false, rest, width);
    return unless(operation->flags & FLAG_EXACT && rest, is_signed ? (Int)(x / y) : a / b, width);
}

static Answer shift(const Operation *operation, Int a, Int b)
{
    unsigned width = operation->width;
    if (b >= width)
        return (Answer){0, GIVES_POISON};
    if (operation->op == OP_SHL) {
        Int moved = low_bits(a << b, width);
        bool loses_sign = as_signed(moved, width) >> b != as_signed(a, width);
        return unless((operation->flags & FLAG_NUW && moved >> b != a) ||
                          (operation->flags & FLAG_NSW && loses_sign),
                      moved, width);
    }
    Int bits = operation->op == OP_LSHR ? a >> b : (Int)(as_signed(a, width) >> b);
    return unless(operation->flags & FLAG_EXACT && a >> b << b != a, bits, width);
}

bool compares(Predicate predicate, Int a, Int b, unsigned width)
{
    bool less = predicate & AS_SIGNED ? as_signed(a, width) < as_signed(b, width) : a < b;
    return predicate & (less ? IF_LESS : a == b ? IF_EQUAL : IF_GREATER);
}

static Int reversed(Int bits, unsigned width, unsigned group)
{
    Int result = 0;
    for (unsigned at = 0; at < width; at += group)
        result = result << group | low_bits(bits >> at, group);
    return result;
}

/* For the ten intrinsics from `sadd.with.overflow` on, which alternate signed and unsigned. */
static Answer checked(Intrinsic intrinsic, Int a, Int b, unsigned width)
{
    static const Opcode ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_ADD, OP_SUB};
    unsigned row = intrinsic - INTRINSIC_SADD_WITH_OVERFLOW;
    bool is_signed = row % 2 == 0;
    Opcode op = ops[row / 2];
    Int bits = low_bits(combined(op, a, b), width);
    if (!(is_signed ? wraps_signed(op, a, b, width) : wraps_unsigned(op, a, b, width)))
        return (Answer){bits, GIVES_VALUE};
    if (intrinsic < INTRINSIC_SADD_SAT)
        return (Answer){bits | (Int)1 << width, GIVES_VALUE};
    Int largest = int_mask(width) >> is_signed;
    bool falls = is_signed ? as_signed(a, width) < 0 : op == OP_SUB;
    return unless(false, falls ? ~largest : largest, width);
}

bool arithmetic_knows(Intrinsic intrinsic, unsigned width)
{
    if (intrinsic >= INTRINSIC_SADD_WITH_OVERFLOW && intrinsic <= INTRINSIC_UMUL_WITH_OVERFLOW)
        return width < INT_MAX_WIDTH;
    return intrinsic == INTRINSIC_EXPECT ||
           (intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_USUB_SAT);
}

static Answer call_intrinsic(const Operation *operation, Int a, Int b, Int c)
{
    unsigned width = operation->width;
    SignedInt x = as_signed(a, width), y = as_signed(b, width);
    switch (operation->intrinsic) {
    case INTRINSIC_EXPECT:
        return unless(false, a, width);
    case INTRINSIC_SMAX:
        return unless(false, x > y ? a : b, width);
    case INTRINSIC_SMIN:
        return unless(false, x < y ? a : b, width);
    case INTRINSIC_UMAX:
        return unless(false, a > b ? a : b, width);
    case INTRINSIC_UMIN:
        return unless(false, a < b ? a : b, width);
    case INTRINSIC_ABS:
        return unless(b && a == int_sign_bit(width), x < 0 ? -a : a, width);
    case INTRINSIC_SCMP:
        return unless(false, (Int)((x > y) - (x < y)), operation->result_width);
    case INTRINSIC_UCMP:
        return unless(false, (Int)((a > b) - (a < b)), operation->result_width);
    case INTRINSIC_CTPOP:
        return unless(false, int_count_ones(a), width);
    case INTRINSIC_CTLZ:
        return unless(b && !a, width - int_bit_length(a), width);
    case INTRINSIC_CTTZ:
        return unless(b && !a, int_trailing_zeros(a, width), width);
    case INTRINSIC_BSWAP:
        return unless(false, reversed(a, width, 8), width);
    case INTRINSIC_BITREVERSE:
        return unless(false, reversed(a, width, 1), width);
    case INTRINSIC_FSHL:
        return unless(false, a << c % width | b >> 1 >> (width - 1 - c % width), width);
    case INTRINSIC_FSHR:
        return unless(false, a << 1 << (width - 1 - c % width) | b >> c % width, width);
    default:
        return checked(operation->intrinsic, a, b, width);
    }
}

Answer arithmetic(const Operation *operation, Int a, Int b, Int c)
{
    unsigned width = operation->width, flags = operation->flags;
    switch (operation->op) {
    case OP_ADD:
        return wrapping(OP_ADD, a, b, flags, width);
    case OP_SUB:
    case OP_MUL:
        return wrapping(operation->op, a, b, flags, width);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
        return divide(operation, a, b);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return shift(operation, a, b);
    case OP_AND:
        return unless(false, a & b, width);
    case OP_OR:
        return unless(flags & FLAG_DISJOINT && a & b, a | b, width);
    case OP_XOR:
        return unless(false, a ^ b, width);
    case OP_TRUNC:
        return unless(
            (flags & FLAG_NUW && !fits_unsigned(a, operation->result_width)) ||
                (flags & FLAG_NSW && !fits_signed(as_signed(a, width), operation->result_width)),
            a, operation->result_width);
    case OP_ZEXT:
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
        return unless(flags & FLAG_NNEG && as_signed(a, width) < 0, a, operation->result_width);
    case OP_SEXT:
        return unless(false, (Int)as_signed(a, width), operation->result_width);
    case OP_ICMP: /* of a pointer it sees only the address, which is `width` bits */
        a = low_bits(a, width);
        b = low_bits(b, width);
        return unless(flags & FLAG_SAMESIGN && as_signed(a ^ b, width) < 0,
                      compares(operation->predicate, a, b, width), 1);
    default:
        return call_intrinsic(operation, a, b, c);
    }
}
