#include "machine/arithmetic.h"

/* A sum, difference or product without any limit of width, under each reading of its operands. */
typedef struct {
    SignedInt as_unsigned, as_signed;
} Exact;

static Answer unless(bool poison, uint64_t bits, unsigned width)
{
    return (Answer){low_bits(bits, width), poison ? GIVES_POISON : GIVES_VALUE};
}

static inline Exact exactly(Opcode op, uint64_t a, uint64_t b, unsigned width)
{
    SignedInt x = as_signed(a, width), y = as_signed(b, width);
    if (op == OP_ADD)
        return (Exact){(SignedInt)a + b, x + y};
    if (op == OP_SUB)
        return (Exact){(SignedInt)a - b, x - y};
    return (Exact){(SignedInt)((Int)a * b), x * y};
}

static inline Answer wrapped(Exact exact, unsigned flags, unsigned width)
{
    bool poison = (flags & FLAG_NUW && !fits_unsigned(exact.as_unsigned, width)) ||
                  (flags & FLAG_NSW && !fits_signed(exact.as_signed, width));
    return unless(poison, (uint64_t)exact.as_unsigned, width);
}

static Answer divide(const Operation *operation, uint64_t a, uint64_t b)
{
    unsigned width = operation->width;
    bool is_signed = operation->op == OP_SDIV || operation->op == OP_SREM;
    int64_t x = as_signed(a, width), y = as_signed(b, width);
    if (b == 0 || (is_signed && y == -1 && !fits_signed(-(SignedInt)x, width)))
        return (Answer){0, GIVES_UB};
    uint64_t rest = is_signed ? (uint64_t)(x % y) : a % b;
    if (operation->op == OP_UREM || operation->op == OP_SREM)
        return unless(false, rest, width);
    return unless(operation->flags & FLAG_EXACT && rest, is_signed ? (uint64_t)(x / y) : a / b,
                  width);
}

static Answer shift(const Operation *operation, uint64_t a, uint64_t b)
{
    unsigned width = operation->width;
    if (b >= width)
        return (Answer){0, GIVES_POISON};
    if (operation->op == OP_SHL) {
        SignedInt factor = (SignedInt)1 << b;
        return wrapped((Exact){a * factor, as_signed(a, width) * factor}, operation->flags, width);
    }
    uint64_t bits = operation->op == OP_LSHR ? a >> b : (uint64_t)(as_signed(a, width) >> b);
    return unless(operation->flags & FLAG_EXACT && a >> b << b != a, bits, width);
}

bool compares(Predicate predicate, uint64_t a, uint64_t b, unsigned width)
{
    bool less = predicate & AS_SIGNED ? as_signed(a, width) < as_signed(b, width) : a < b;
    return predicate & (less ? IF_LESS : a == b ? IF_EQUAL : IF_GREATER);
}

static uint64_t reversed(uint64_t bits, unsigned width, unsigned group)
{
    uint64_t result = 0;
    for (unsigned at = 0; at < width; at += group)
        result = result << group | low_bits(bits >> at, group);
    return result;
}

/* For the ten intrinsics from `sadd.with.overflow` on, which alternate signed and unsigned. */
static Answer checked(Intrinsic intrinsic, uint64_t a, uint64_t b, unsigned width)
{
    static const Opcode ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_ADD, OP_SUB};
    unsigned row = intrinsic - INTRINSIC_SADD_WITH_OVERFLOW;
    bool is_signed = row % 2 == 0;
    Exact exact = exactly(ops[row / 2], a, b, width);
    SignedInt number = is_signed ? exact.as_signed : exact.as_unsigned;
    bool fits = is_signed ? fits_signed(number, width) : fits_unsigned(number, width);
    uint64_t bits = low_bits((uint64_t)number, width);
    if (fits)
        return (Answer){bits, GIVES_VALUE};
    if (intrinsic < INTRINSIC_SADD_SAT)
        return (Answer){bits | (uint64_t)1 << width, GIVES_VALUE};
    uint64_t largest = low_bits(UINT64_MAX, width) >> is_signed;
    return unless(false, number < 0 ? ~largest : largest, width);
}

bool arithmetic_knows(Intrinsic intrinsic, unsigned width)
{
    if (intrinsic >= INTRINSIC_SADD_WITH_OVERFLOW && intrinsic <= INTRINSIC_UMUL_WITH_OVERFLOW)
        return width < 64;
    return intrinsic == INTRINSIC_EXPECT ||
           (intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_USUB_SAT);
}

static Answer call_intrinsic(const Operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    unsigned width = operation->width;
    int64_t x = as_signed(a, width), y = as_signed(b, width);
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
        return unless(b && !fits_signed(-(SignedInt)x, width), x < 0 ? -a : a, width);
    case INTRINSIC_SCMP:
        return unless(false, (uint64_t)((x > y) - (x < y)), operation->result_width);
    case INTRINSIC_UCMP:
        return unless(false, (uint64_t)((a > b) - (a < b)), operation->result_width);
    case INTRINSIC_CTPOP:
        return unless(false, (uint64_t)__builtin_popcountll(a), width);
    case INTRINSIC_CTLZ:
        return unless(b && !a, a ? __builtin_clzll(a) - (64 - width) : width, width);
    case INTRINSIC_CTTZ:
        return unless(b && !a, a ? (unsigned)__builtin_ctzll(a) : width, width);
    case INTRINSIC_BSWAP:
        return unless(false, reversed(a, width, 8), width);
    case INTRINSIC_BITREVERSE:
        return unless(false, reversed(a, width, 1), width);
    case INTRINSIC_FSHL:
        return unless(false, (uint64_t)(((Int)a << width | b) << c % width >> width), width);
    case INTRINSIC_FSHR:
        return unless(false, (uint64_t)(((Int)a << width | b) >> c % width), width);
    default:
        return checked(operation->intrinsic, a, b, width);
    }
}

Answer arithmetic(const Operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    unsigned width = operation->width, flags = operation->flags;
    switch (operation->op) {
    case OP_ADD:
        return wrapped(exactly(OP_ADD, a, b, width), flags, width);
    case OP_SUB:
    case OP_MUL:
        return wrapped(exactly(operation->op, a, b, width), flags, width);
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
        return wrapped((Exact){a, as_signed(a, width)}, flags, operation->result_width);
    case OP_ZEXT:
    case OP_PTRTOINT:
        return unless(flags & FLAG_NNEG && as_signed(a, width) < 0, a, operation->result_width);
    case OP_SEXT:
        return unless(false, (uint64_t)as_signed(a, width), operation->result_width);
    case OP_ICMP:
        return unless(flags & FLAG_SAMESIGN && as_signed(a ^ b, width) < 0,
                      compares(operation->predicate, a, b, width), 1);
    default:
        return call_intrinsic(operation, a, b, c);
    }
}
