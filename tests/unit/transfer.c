/* Every transfer function on ranges and bits, against plain arithmetic on every pair of members.
 * Small widths are exhaustive. At 64 and 128 bits, seeded ranges are tried at their corners. */
#include "harness/harness.h"
#include "support/vec.h"
#include "value/known.h"

typedef struct {
    const char *name;
    Opcode op;       /* OP_CALL for an intrinsic */
    unsigned detail; /* its flags, or the intrinsic */
    /* The percentage of inputs for which the answer must be the best that there is. */
    unsigned best_ranges, best_bits;
} Operation;

#define BOTH (FLAG_NUW | FLAG_NSW)
static const Operation operations[] = {
    {"add", OP_ADD, 0, 92, 100},
    {"add nuw", OP_ADD, FLAG_NUW, 73, 63},
    {"add nsw", OP_ADD, FLAG_NSW, 67, 77},
    {"add nuw nsw", OP_ADD, BOTH, 48, 52},
    {"sub", OP_SUB, 0, 92, 100},
    {"sub nuw", OP_SUB, FLAG_NUW, 73, 63},
    {"sub nsw", OP_SUB, FLAG_NSW, 67, 77},
    {"sub nuw nsw", OP_SUB, BOTH, 48, 52},
    {"mul", OP_MUL, 0, 50, 76},
    {"mul nuw", OP_MUL, FLAG_NUW, 50, 68},
    {"mul nsw", OP_MUL, FLAG_NSW, 68, 54},
    {"mul nuw nsw", OP_MUL, BOTH, 61, 63},
    {"shl", OP_SHL, 0, 38, 100},
    {"shl nuw", OP_SHL, FLAG_NUW, 46, 91},
    {"shl nsw", OP_SHL, FLAG_NSW, 61, 83},
    {"shl nuw nsw", OP_SHL, BOTH, 61, 83},
    {"udiv", OP_UDIV, 0, 75, 8},
    {"udiv exact", OP_UDIV, FLAG_EXACT, 73, 38},
    {"sdiv", OP_SDIV, 0, 97, 51},
    {"sdiv exact", OP_SDIV, FLAG_EXACT, 96, 41},
    {"urem", OP_UREM, 0, 65, 19},
    {"srem", OP_SREM, 0, 78, 46},
    {"lshr", OP_LSHR, 0, 81, 100},
    {"lshr exact", OP_LSHR, FLAG_EXACT, 76, 91},
    {"ashr", OP_ASHR, 0, 100, 100},
    {"ashr exact", OP_ASHR, FLAG_EXACT, 73, 92},
    {"and", OP_AND, 0, 87, 100},
    {"or", OP_OR, 0, 91, 100},
    {"or disjoint", OP_OR, FLAG_DISJOINT, 88, 100},
    {"xor", OP_XOR, 0, 89, 100},
    {"smax", OP_CALL, INTRINSIC_SMAX, 100, 34},
    {"smin", OP_CALL, INTRINSIC_SMIN, 100, 34},
    {"umax", OP_CALL, INTRINSIC_UMAX, 100, 34},
    {"umin", OP_CALL, INTRINSIC_UMIN, 100, 34},
    {"abs", OP_CALL, INTRINSIC_ABS, 100, 6},
    {"scmp", OP_CALL, INTRINSIC_SCMP, 100, 32},
    {"ucmp", OP_CALL, INTRINSIC_UCMP, 100, 32},
    {"ctpop", OP_CALL, INTRINSIC_CTPOP, 100, 0},
    {"ctlz", OP_CALL, INTRINSIC_CTLZ, 100, 0},
    {"cttz", OP_CALL, INTRINSIC_CTTZ, 100, 0},
    {"bitreverse", OP_CALL, INTRINSIC_BITREVERSE, 7, 100},
    {"sadd.sat", OP_CALL, INTRINSIC_SADD_SAT, 100, 36},
    {"uadd.sat", OP_CALL, INTRINSIC_UADD_SAT, 100, 19},
    {"ssub.sat", OP_CALL, INTRINSIC_SSUB_SAT, 100, 36},
    {"usub.sat", OP_CALL, INTRINSIC_USUB_SAT, 100, 19},
};

static const Predicate predicates[] = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                       ICMP_UGE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};

/* ---- The meaning of each operation ---- */

static bool compares(Predicate predicate, Int a, Int b, unsigned width)
{
    bool less = predicate & AS_SIGNED ? int_signed(a, width) < int_signed(b, width) : a < b;
    return predicate & (a == b ? IF_EQUAL : less ? IF_LESS : IF_GREATER);
}

static Int shift_signed(Int a, Int by, unsigned width)
{
    return int_truncate((Int)(int_signed(a, width) >> by), width);
}

/* The flags that the operation would break. Each is found by trying to undo it. */
static unsigned broken_flags(Opcode op, Int a, Int b, Int result, unsigned width)
{
    bool sign_a = int_is_negative(a, width), sign_b = int_is_negative(b, width);
    bool flips = sign_a != int_is_negative(result, width), as_unsigned = false, as_signed = false;
    if (op == OP_ADD || op == OP_SUB) {
        as_unsigned = op == OP_ADD ? result < a : a < b;
        as_signed = flips && (sign_a == sign_b) == (op == OP_ADD);
    } else if (op == OP_SHL) {
        as_unsigned = result >> b != a;
        as_signed = shift_signed(result, b, width) != a;
    } else if (op == OP_MUL && b != 0) {
        as_unsigned = result / b != a;
        as_signed = b == int_mask(width)
                        ? a == int_sign_bit(width)
                        : int_signed(result, width) / int_signed(b, width) != int_signed(a, width);
    }
    return (as_unsigned ? FLAG_NUW : 0U) | (as_signed ? FLAG_NSW : 0U);
}

static bool run_division(const Operation *operation, Int a, Int b, unsigned width, Int *result)
{
    bool is_signed = operation->op == OP_SDIV || operation->op == OP_SREM;
    if (b == 0 || (is_signed && a == int_sign_bit(width) && b == int_mask(width)))
        return false;
    Int quotient = is_signed ? (Int)(int_signed(a, width) / int_signed(b, width)) : a / b;
    Int rest = int_truncate(a - quotient * b, width);
    *result = operation->op == OP_UDIV || operation->op == OP_SDIV ? quotient : rest;
    return !(operation->detail & FLAG_EXACT) || rest == 0;
}

static bool run_instruction(const Operation *operation, Int a, Int b, unsigned width, Int *result)
{
    switch (operation->op) {
    case OP_ADD:
        *result = a + b;
        break;
    case OP_SUB:
        *result = a - b;
        break;
    case OP_MUL:
        *result = a * b;
        break;
    case OP_SHL:
        if (b >= width)
            return false;
        *result = a << b;
        break;
    case OP_LSHR:
    case OP_ASHR:
        if (b >= width)
            return false;
        *result = operation->op == OP_LSHR ? a >> b : shift_signed(a, b, width);
        return !operation->detail || !int_truncate(a, (unsigned)b);
    case OP_AND:
        *result = a & b;
        return true;
    case OP_OR:
        *result = a | b;
        return !operation->detail || !(a & b);
    case OP_XOR:
        *result = a ^ b;
        return true;
    default:
        return run_division(operation, a, b, width, result);
    }
    return !(operation->detail &
             broken_flags(operation->op, a, b, int_truncate(*result, width), width));
}

static Int saturate(Opcode op, unsigned flag, Int a, Int b, unsigned width)
{
    Int result = int_truncate(op == OP_ADD ? a + b : a - b, width);
    if (!(broken_flags(op, a, b, result, width) & flag))
        return result;
    if (flag == FLAG_NUW)
        return op == OP_ADD ? int_mask(width) : 0;
    return int_sign_bit(width) - !int_is_negative(a, width);
}

static Int mirror(Int bits, unsigned width)
{
    Int mirrored = 0;
    for (unsigned i = 0; i < width; i++)
        mirrored |= (bits >> i & 1) << (width - 1 - i);
    return mirrored;
}

static Int run_intrinsic(Intrinsic intrinsic, Int a, Int b, unsigned width)
{
    bool is_below = compares(ICMP_SLT, a, b, width);
    switch (intrinsic) {
    case INTRINSIC_SMAX:
    case INTRINSIC_SMIN:
        return is_below == (intrinsic == INTRINSIC_SMIN) ? a : b;
    case INTRINSIC_UMAX:
    case INTRINSIC_UMIN:
        return (a < b) == (intrinsic == INTRINSIC_UMIN) ? a : b;
    case INTRINSIC_ABS:
        return int_is_negative(a, width) ? -a : a;
    case INTRINSIC_SCMP:
    case INTRINSIC_UCMP:
        return (intrinsic == INTRINSIC_SCMP ? is_below : a < b) ? ~(Int)0 : a != b;
    case INTRINSIC_CTPOP:
        return int_count_ones(a);
    case INTRINSIC_CTLZ:
        return width - int_bit_length(a);
    case INTRINSIC_CTTZ:
        return int_trailing_zeros(a, width);
    case INTRINSIC_BITREVERSE:
        return mirror(a, width);
    case INTRINSIC_SADD_SAT:
    case INTRINSIC_SSUB_SAT:
        return saturate(intrinsic == INTRINSIC_SADD_SAT ? OP_ADD : OP_SUB, FLAG_NSW, a, b, width);
    default:
        return saturate(intrinsic == INTRINSIC_UADD_SAT ? OP_ADD : OP_SUB, FLAG_NUW, a, b, width);
    }
}

/* False for poison and undefined behaviour. A second argument that is a flag is set unless 0. */
static bool run(const Operation *operation, Int a, Int b, unsigned width, Int *result)
{
    bool is_defined = true;
    if (operation->op != OP_CALL) {
        is_defined = run_instruction(operation, a, b, width, result);
    } else {
        *result = run_intrinsic(operation->detail, a, b, width);
        if (operation->detail == INTRINSIC_ABS)
            is_defined = !b || a != int_sign_bit(width);
        if (operation->detail == INTRINSIC_CTLZ || operation->detail == INTRINSIC_CTTZ)
            is_defined = !b || a;
    }
    *result = int_truncate(*result, width);
    return is_defined;
}

static bool takes_flag(const Operation *operation)
{
    return operation->op == OP_CALL &&
           (operation->detail == INTRINSIC_ABS || operation->detail == INTRINSIC_CTLZ ||
            operation->detail == INTRINSIC_CTTZ);
}

static Range transfer_range(const Operation *operation, Range a, Range b)
{
    if (operation->op != OP_CALL)
        return range_binary(operation->op, operation->detail, a, b);
    if (takes_flag(operation))
        b = range_unsigned(b.umin != 0, b.umax != 0, 1);
    return range_intrinsic(operation->detail, a, b, a.width);
}

static Bits transfer_bits(const Operation *operation, Bits a, Bits b, unsigned width)
{
    if (operation->op != OP_CALL)
        return bits_binary(operation->op, operation->detail, a, b, width);
    return bits_intrinsic(operation->detail, (Bits[]){a, b}, width);
}

/* ---- Every range and every mask of a small width ---- */

enum { RANGE_WIDTH = 3, BITS_WIDTH = 4, UNARY_WIDTH = 4, MOST_MEMBERS = 16 };

typedef struct {
    Range range;
    Bits bits;
    uint32_t count;
    Int members[MOST_MEMBERS];
} Set;

typedef VEC(Set) Sets;

/* The least range round some numbers, worked out with none of the code under test. */
static void include(Range *range, Int bits)
{
    Range one = range_constant(bits, range->width);
    if (range_is_empty(*range))
        *range = one;
    *range = (Range){MIN_OF(range->umin, bits), MAX_OF(range->umax, bits),
                     MIN_OF(range->smin, one.smin), MAX_OF(range->smax, one.smax), range->width};
}

static void add_set(Sets *sets, Range range, Bits bits, Arena *arena)
{
    Set set = {.range = range_empty(range.width), .bits = bits};
    for (Int member = 0; member <= int_mask(range.width); member++)
        if (range_has(range, member) && bits_have(bits, member)) {
            include(&set.range, member);
            set.members[set.count++] = member;
        }
    if (set.count && (range_is_full(range) || range_equal(range, set.range)))
        vec_push(arena, sets, set);
}

static Sets all_ranges(unsigned width, Arena *arena)
{
    Sets sets = {0};
    Int mask = int_mask(width);
    for (Int code = 0; code >> 4 * width == 0; code++) {
        Range range = {code & mask, code >> width & mask,
                       int_signed(code >> 2 * width & mask, width),
                       int_signed(code >> 3 * width, width), width};
        add_set(&sets, range, NO_BITS, arena);
    }
    return sets;
}

static Sets all_masks(unsigned width, Arena *arena)
{
    Sets sets = {0};
    for (Int code = 0; code >> 2 * width == 0; code++)
        add_set(&sets, range_full(width), (Bits){int_truncate(code, width), code >> width}, arena);
    return sets;
}

static bool is_well_formed(Range range)
{
    return range_is_empty(range) || (range_has(range, range.umin) && range_has(range, range.umax) &&
                                     range.umax <= int_mask(range.width) &&
                                     range_has(range, int_truncate((Int)range.smin, range.width)) &&
                                     range_has(range, int_truncate((Int)range.smax, range.width)));
}

static bool same_set(Range a, Range b)
{
    return range_is_empty(a) ? range_is_empty(b) : range_equal(a, b);
}

/* Fails if the answer leaves out a result. True if no answer could be tighter. */
static bool check_pair(const Operation *operation, const Set *a, const Set *b, bool of_bits)
{
    unsigned width = a->range.width;
    Range range = of_bits ? range_full(width) : transfer_range(operation, a->range, b->range);
    Bits bits = of_bits ? transfer_bits(operation, a->bits, b->bits, width) : NO_BITS;
    Range best_range = range_empty(width);
    Bits best_bits = {int_mask(width), int_mask(width)};
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++) {
            Int result = 0;
            if (!run(operation, a->members[i], b->members[j], width, &result))
                continue;
            if (!range_has(range, result) || !bits_have(bits, result))
                fail_msg("%s %u, %u is left out", operation->name, (unsigned)a->members[i],
                         (unsigned)b->members[j]);
            include(&best_range, result);
            best_bits = bits_union(best_bits, bits_constant(result, width));
        }
    if (!is_well_formed(range))
        fail_msg("%s gives a bound that is no member", operation->name);
    if (!of_bits)
        return same_set(range, best_range);
    return range_is_empty(best_range) ||
           (bits.zeros == best_bits.zeros && bits.ones == best_bits.ones);
}

static unsigned percent_best(const Operation *operation, Sets sets, bool of_bits)
{
    uint32_t best = 0;
    for (uint32_t i = 0; i < sets.count; i++)
        for (uint32_t j = 0; j < sets.count; j++)
            best += check_pair(operation, &sets.items[i], &sets.items[j], of_bits);
    return sets.count ? best * 100 / (sets.count * sets.count) : 0;
}

static void operations_are_sound_and_tight(Crew *crew)
{
    Arena *arena = &crew->workers->keep;
    Sets ranges = all_ranges(RANGE_WIDTH, arena), masks = all_masks(BITS_WIDTH, arena);
    Sets narrow = all_ranges(2, arena), single = all_ranges(1, arena);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        const Operation *operation = &operations[i];
        unsigned of_ranges = percent_best(operation, ranges, false);
        unsigned of_bits = percent_best(operation, masks, true);
        print_message("%-12s best for %3u%% of ranges, %3u%% of bits\n", operation->name, of_ranges,
                      of_bits);
        assert_in_range(of_ranges, operation->best_ranges, 100);
        assert_in_range(of_bits, operation->best_bits, 100);
        (void)percent_best(operation, narrow, false);
        if (operation->op != OP_CALL)
            (void)percent_best(operation, single, false);
    }
}

static void check_predicate(Predicate predicate, const Set *a, const Set *b)
{
    unsigned width = a->range.width;
    Range best = range_empty(width);
    bool always = true;
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++) {
            bool holds = compares(predicate, a->members[i], b->members[j], width);
            always &= holds;
            if (holds)
                include(&best, a->members[i]);
        }
    assert_int_equal(range_proves(predicate, a->range, b->range), always);
    assert_true(same_set(best, range_restrict(predicate, a->range, b->range)));
}

static void check_no_wrap(Opcode op, const Set *a, const Set *b)
{
    unsigned width = a->range.width, broken = 0;
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++) {
            Int result = 0;
            if (run(&(Operation){.op = op}, a->members[i], b->members[j], width, &result))
                broken |= broken_flags(op, a->members[i], b->members[j], result, width);
        }
    assert_int_equal(range_no_wrap(op, a->range, b->range), BOTH & ~broken);
}

static void check_set_operations(const Set *a, const Set *b)
{
    Range either = a->range, both = range_empty(either.width);
    for (uint32_t i = 0; i < b->count; i++) {
        include(&either, b->members[i]);
        if (range_has(a->range, b->members[i]))
            include(&both, b->members[i]);
    }
    assert_true(same_set(either, range_union(a->range, b->range)));
    assert_true(same_set(both, range_intersect(a->range, b->range)));
    Range widened = range_widen(a->range, b->range);
    assert_true(same_set(widened, range_union(widened, either)));
}

static void comparisons_and_sets_are_exact(Crew *crew)
{
    static const Opcode wrapping[] = {OP_ADD, OP_SUB, OP_MUL, OP_SHL};
    Sets sets = all_ranges(RANGE_WIDTH, &crew->workers->keep);
    for (uint32_t pair = 0; pair < sets.count * sets.count; pair++) {
        const Set *a = &sets.items[pair / sets.count], *b = &sets.items[pair % sets.count];
        for (size_t i = 0; i < COUNT_OF(predicates); i++)
            check_predicate(predicates[i], a, b);
        for (size_t i = 0; i < COUNT_OF(wrapping); i++)
            check_no_wrap(wrapping[i], a, b);
        check_set_operations(a, b);
    }
}

static bool run_cast(Opcode op, unsigned flags, Int a, unsigned from, unsigned to, Int *result)
{
    *result = int_truncate(op == OP_SEXT ? (Int)int_signed(a, from) : a, to);
    return !((flags & FLAG_NUW) && *result != a) &&
           !((flags & FLAG_NSW) && int_signed(*result, to) != int_signed(a, from)) &&
           !((flags & FLAG_NNEG) && int_is_negative(a, from));
}

static const struct {
    Opcode op;
    unsigned flags, width;
} casts[] = {
    {OP_TRUNC, 0, 1},        {OP_TRUNC, 0, 3},    {OP_TRUNC, FLAG_NUW, 2},
    {OP_TRUNC, FLAG_NSW, 2}, {OP_TRUNC, BOTH, 3}, {OP_ZEXT, 0, 5},
    {OP_ZEXT, FLAG_NNEG, 6}, {OP_SEXT, 0, 5},     {OP_SEXT, 0, 128},
};

static void check_casts(const Set *set)
{
    for (size_t i = 0; i < COUNT_OF(casts); i++) {
        Range best = range_empty(casts[i].width);
        Bits bits = bits_cast(casts[i].op, set->bits, UNARY_WIDTH, casts[i].width);
        for (uint32_t j = 0; j < set->count; j++) {
            Int result = 0;
            if (run_cast(casts[i].op, casts[i].flags, set->members[j], UNARY_WIDTH, best.width,
                         &result))
                include(&best, result);
            assert_true(bits_have(bits, result));
        }
        if (!(set->bits.zeros | set->bits.ones))
            assert_true(
                same_set(best, range_cast(casts[i].op, casts[i].flags, set->range, best.width)));
    }
}

static void casts_and_conversions_are_exact(Crew *crew)
{
    Sets ranges = all_ranges(UNARY_WIDTH, &crew->workers->keep);
    Sets masks = all_masks(UNARY_WIDTH, &crew->workers->keep);
    for (uint32_t i = 0; i < masks.count; i++)
        check_casts(&masks.items[i]);
    for (uint32_t i = 0; i < ranges.count; i++) {
        const Set *set = &ranges.items[i];
        check_casts(set);
        AttrRange cover = range_cover(set->range);
        Range covered = range_wrapping(cover.first, cover.last, UNARY_WIDTH);
        assert_true(range_equal(range_union(covered, set->range), covered));
        assert_true(range_is_within(set->range, cover));
        cover.first = int_truncate(cover.first + 1, UNARY_WIDTH);
        assert_int_equal(range_is_within(set->range, cover), set->count == 1);
        for (uint32_t j = 0; j < masks.count; j++) {
            Range best = range_empty(UNARY_WIDTH);
            for (uint32_t k = 0; k < set->count; k++) {
                assert_true(bits_have(bits_of_range(set->range), set->members[k]));
                if (bits_have(masks.items[j].bits, set->members[k]))
                    include(&best, set->members[k]);
            }
            assert_true(same_set(best, range_with_bits(set->range, masks.items[j].bits)));
        }
    }
}

/* ---- Wide integers, and the parts together ---- */

static Int random_number(uint64_t *seed, unsigned width)
{
    Int wide = (Int)random_next(seed) << 64 | random_next(seed);
    Int near[] = {0, int_sign_bit(width), (Int)1 << random_below(seed, width), wide};
    Int number = near[random_below(seed, COUNT_OF(near))] + random_below(seed, 31) - 15;
    return int_truncate(random_below(seed, 4) ? number : number * 15, width);
}

static bool known_has(const Known *known, Int bits)
{
    unsigned width = known->range.width;
    Int size = int_is_negative(bits, width) ? int_negate(bits, width) : bits;
    Int multiple = known_multiple(known);
    return range_has(known->range, bits) && bits_have(known->bits, bits) &&
           (multiple ? bits % multiple : bits) == 0 &&
           (known->signed_factor ? size % known->signed_factor : size) == 0;
}

/* Something true of `member`. */
static Known random_known(uint64_t *seed, Int member, unsigned width)
{
    Known known = known_constant(member, width);
    for (uint32_t more = random_below(seed, 3); more > 0; more--) {
        Known other = known_constant(random_number(seed, width), width);
        known_unite(&known, &other);
    }
    return known;
}

static void check_random_binary(uint64_t *seed, unsigned width)
{
    const Operation *operation = &operations[random_below(seed, COUNT_OF(operations))];
    Int a = random_number(seed, width), b = random_number(seed, width), result = 0;
    Known left = random_known(seed, a, width), right = random_known(seed, b, width);
    if (!run(operation, a, b, width, &result))
        return;
    assert_true(range_has(transfer_range(operation, left.range, right.range), result));
    assert_true(bits_have(transfer_bits(operation, left.bits, right.bits, width), result));
    if (operation->op == OP_CALL)
        return;
    Known known = known_binary(operation->op, operation->detail, &left, &right);
    assert_true(known_has(&known, result));
    assert_int_equal(range_no_wrap(OP_MUL, left.range, right.range) &
                         broken_flags(OP_MUL, a, b, int_truncate(a * b, width), width),
                     0);
    known = random_known(seed, result, width);
    known_restrict_operand(&left, operation->op, operation->detail, b, &known);
    assert_true(known_has(&left, a));
}

static void check_random_cast(uint64_t *seed, unsigned width)
{
    size_t which = random_below(seed, COUNT_OF(casts));
    Opcode op = casts[which].op;
    unsigned flags = casts[which].flags, other = 1 + random_below(seed, width - 1);
    unsigned from = op == OP_TRUNC ? width : other, to = op == OP_TRUNC ? other : width;
    Int a = random_number(seed, from), result = 0;
    if (!run_cast(op, flags, a, from, to, &result))
        return;
    Known before = random_known(seed, a, from), after = known_cast(op, flags, &before, to);
    assert_true(known_has(&after, result));
    after = random_known(seed, result, to);
    known_restrict_operand(&before, op, flags, 0, &after);
    assert_true(known_has(&before, a));
}

static void check_random_shuffle(uint64_t *seed)
{
    enum { WIDTH = 32 };
    Int numbers[3];
    Bits bits[3];
    for (unsigned i = 0; i < 3; i++) {
        numbers[i] = random_number(seed, WIDTH);
        bits[i] = random_known(seed, numbers[i], WIDTH).bits;
    }
    Int both = numbers[0] << WIDTH | numbers[1], by = numbers[2] % WIDTH;
    assert_true(bits_have(bits_intrinsic(INTRINSIC_FSHL, bits, WIDTH), both << by >> WIDTH));
    assert_true(bits_have(bits_intrinsic(INTRINSIC_FSHR, bits, WIDTH), both >> by));
    assert_true(bits_have(bits_intrinsic(INTRINSIC_BSWAP, bits, WIDTH),
                          __builtin_bswap32((uint32_t)numbers[0])));
}

static void wide_integers_and_factors_are_sound(Crew *crew)
{
    (void)crew;
    static const unsigned widths[] = {5, 8, 32, 64, 65, 127, 128};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 400000; round++) {
        check_random_binary(&seed, widths[round % COUNT_OF(widths)]);
        check_random_cast(&seed, widths[round % COUNT_OF(widths)]);
        check_random_shuffle(&seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(operations_are_sound_and_tight),
        TEST(comparisons_and_sets_are_exact),
        TEST(casts_and_conversions_are_exact),
        TEST(wide_integers_and_factors_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
