/* The range of an expression: from those of its operands, and from the facts of the scene.
 *
 * At level 0 no fact is used. At each higher level facts are, with the ranges of their sides taken
 * from the level below, so that no argument goes round in a circle. */
#include "scev/count.h"
#include "scev/modular.h"
#include "scev/node.h"
#include "scev/scene.h"

enum { TOP_LEVEL = 2, MOST_FACTS_CHAINED = 2 };

static Range range_at_level(Scene *scene, ExprId expr, unsigned level);

/* Knowledge that contradicts itself is of code that never runs. It is dropped, since a leaf that is
 * never computed may still stand in a count. */
static Range narrowed(Range range, Range by)
{
    Range both = range_intersect(range, by);
    return range_is_empty(both) ? range : both;
}

/* `total + factor * part` */
static Range add_multiple(Range total, Int factor, Range part)
{
    unsigned width = total.width;
    Int size = modular_magnitude(factor, width);
    if (size != 1)
        part = range_binary(OP_MUL, 0, part, range_constant(size, width));
    if (size == factor && total.umax == 0)
        return part;
    return range_binary(size == factor ? OP_ADD : OP_SUB, 0, total, part);
}

/* ---- From the operands ---- */

/* Atoms that `origin` lacks came in with a fact, and are taken from the level below. */
static Range range_of_terms(Scene *scene, const Sum *sum, const Sum *origin, unsigned level)
{
    Range total = range_constant(sum->constant, sum->width);
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        bool is_own = origin && (origin == sum || sum_factor_of(origin, term->atom));
        total =
            add_multiple(total, term->factor, range_at_level(scene, term->atom, level - !is_own));
        if (range_is_full(total))
            return total;
    }
    return total;
}

static Range range_of_leaf(Scene *scene, const Expr *leaf)
{
    bool is_inner = scene_is_inner(scene, leaf->value);
    if (is_inner && scene->shuns_inner)
        return range_full(leaf->width);
    Range range =
        values_range_at(scene->evolution->values, leaf->value, scene_point_for(scene, leaf->value));
    scene->used_inner |= is_inner && !range_is_full(range);
    return range_is_empty(range) ? range_full(leaf->width) : range;
}

static Range range_of_recurrence(Scene *scene, const Expr *node, unsigned level)
{
    unsigned width = node->width;
    const LoopCount *count = scene_count(scene, node->loop);
    if (!count || count->max > int_mask(width) ||
        int_bit_length(count->max) * (node->operand_count - 1) > INT_MAX_WIDTH)
        return range_full(width);
    Range total = range_at_level(scene, node->operands[0], level);
    for (uint32_t i = 1; i < node->operand_count; i++) {
        Int most = i == 1 ? count->max : modular_binomial(count->max, i);
        Range times = range_unsigned(0, MIN_OF(most, int_mask(width)), width);
        Range step = range_at_level(scene, node->operands[i], level);
        total = range_is_constant(step)
                    ? add_multiple(total, step.umin, times)
                    : add_multiple(total, 1, range_binary(OP_MUL, 0, times, step));
    }
    return total;
}

static Range combine(ExprKind kind, Range a, Range b)
{
    static const uint8_t intrinsics[] = {[EXPR_UMAX] = INTRINSIC_UMAX,
                                         [EXPR_SMAX] = INTRINSIC_SMAX,
                                         [EXPR_UMIN] = INTRINSIC_UMIN,
                                         [EXPR_SMIN] = INTRINSIC_SMIN,
                                         [EXPR_UMIN_SEQ] = INTRINSIC_UMIN};
    if (kind_is_extreme(kind))
        return range_intrinsic(intrinsics[kind], a, b, a.width);
    if (kind != EXPR_UDIV)
        return range_binary(kind == EXPR_ADD ? OP_ADD : OP_MUL, 0, a, b);
    Range quotient = range_binary(OP_UDIV, 0, a, b);
    return b.umin == 0 ? range_union(quotient, range_constant(0, a.width)) : quotient;
}

static Range range_of_operator(Scene *scene, const Expr *node, unsigned level)
{
    static const uint8_t casts[] = {
        [EXPR_TRUNC] = OP_TRUNC, [EXPR_ZEXT] = OP_ZEXT, [EXPR_SEXT] = OP_SEXT};
    if (node->kind == EXPR_VALUE)
        return range_of_leaf(scene, node);
    if (node->kind == EXPR_RECURRENCE)
        return range_of_recurrence(scene, node, level);
    Range range = range_at_level(scene, node->operands[0], level);
    if (node->kind <= EXPR_SEXT)
        return range_cast(casts[node->kind], 0, range, node->width);
    for (uint32_t i = 1; i < node->operand_count; i++)
        range = combine(node->kind, range, range_at_level(scene, node->operands[i], level));
    return range;
}

/* ---- From the facts ---- */

typedef enum { PART_LEFT, PART_RIGHT, PART_GAP, PARTS } Part;

static Range range_of_part(Scene *scene, const Fact *fact, Part part, unsigned level)
{
    Predicate predicate = fact->predicate;
    Range left = range_at_level(scene, fact->left, level);
    Range right = range_at_level(scene, fact->right, level);
    if (part == PART_LEFT)
        return range_restrict(predicate, left, right);
    if (part == PART_RIGHT)
        return range_restrict(predicate_swapped(predicate), right, left);

    Int least = !(predicate & IF_EQUAL), most = predicate == ICMP_EQ ? 0 : int_mask(left.width);
    if (!predicate_is_equality(predicate)) {
        bool is_signed = predicate & AS_SIGNED;
        if (is_signed ? right.smax < left.smin : right.umax < left.umin)
            return range_empty(left.width);
        most = is_signed ? (Int)right.smax - (Int)left.smin : right.umax - left.umin;
    }
    if (id_exists(fact->largest_gap)) {
        Int largest = range_at_level(scene, fact->largest_gap, level).umax;
        most = MIN_OF(most, largest);
    }
    return range_intersect(range_unsigned(least, most, left.width),
                           range_binary(OP_SUB, 0, right, left));
}

/* How often `part` goes into `whole`, both read as signed; 0 if not a whole number of times. */
static Int ratio(Int whole, Int part, unsigned width)
{
    Int above = modular_magnitude(whole, width), below = modular_magnitude(part, width);
    if (below != 1) {
        if (above < below || above % below)
            return 0;
        above /= below;
    }
    bool is_negative = int_is_negative(whole, width) != int_is_negative(part, width);
    return is_negative ? int_negate(above, width) : above;
}

/* The multiple of `part` to take from `sum` so that an atom goes and at most `most` stay, or 0. */
static Int eliminate(const Sum *sum, const Sum *part, uint32_t most, Sum *rest)
{
    for (const Term *term = part->terms; term < part->terms + part->count; term++) {
        Int times = ratio(sum_factor_of(sum, term->atom), term->factor, sum->width);
        if (!times)
            continue;
        sum_start(rest, sum->width, true);
        sum_add_sum(rest, sum, 1);
        sum_add_sum(rest, part, -times);
        if (!rest->failed && rest->count <= most)
            return times;
    }
    return 0;
}

typedef struct {
    Scene *scene;
    const Sum *origin; /* the sum that was asked about, if its atoms are smaller than it is */
    unsigned level;
} Refiner;

static Range refine(const Refiner *refiner, const Sum *sum, Range range, unsigned depth);

/* `sum` is a multiple of one part of the fact, plus a rest that is simpler. */
static Range refine_by_fact(const Refiner *refiner, const Fact *fact, const Sum *sum, Range range,
                            unsigned depth)
{
    Scene *scene = refiner->scene;
    Sum parts[PARTS], rest;
    for (Part part = PART_LEFT; part < PARTS; part++)
        sum_start(&parts[part], sum->width, true);
    sum_add(scene->exprs, &parts[PART_LEFT], fact->left, 1);
    sum_add(scene->exprs, &parts[PART_RIGHT], fact->right, 1);
    sum_add_sum(&parts[PART_GAP], &parts[PART_RIGHT], 1);
    sum_add_sum(&parts[PART_GAP], &parts[PART_LEFT], -1);
    bool has_own_gap = id_exists(fact->largest_gap) || fact->predicate == ICMP_NE ||
                       (parts[PART_LEFT].count && parts[PART_RIGHT].count);

    Part end = has_own_gap ? PARTS : PART_GAP;
    for (Part part = PART_LEFT; part < end && scene->budget; part++) {
        if (parts[part].failed || (parts[part].count == 1 && sum->count > 1))
            continue; /* that fact is in the range of the atom */
        bool may_trade = part == PART_GAP && depth > 1 && sum->count > 1;
        Int times = eliminate(sum, &parts[part], sum->count - !may_trade, &rest);
        if (!times)
            continue;
        scene->budget--;
        Range known = range_of_part(scene, fact, part, refiner->level - 1);
        if (range_is_empty(known) || range_is_full(known))
            continue;
        Range others = range_of_terms(scene, &rest, refiner->origin, refiner->level);
        if (rest.count > 1)
            others = refine(refiner, &rest, others, depth - 1);
        Range better = narrowed(range, add_multiple(others, times, known));
        if ((scene->evolution->trace || fact->is_inner) && !range_equal(better, range))
            scene_note(scene, fact);
        range = better;
    }
    return range;
}

static Range refine(const Refiner *refiner, const Sum *sum, Range range, unsigned depth)
{
    Scene *scene = refiner->scene;
    uint64_t leaves = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        leaves |= expr_at(scene->exprs, sum->terms[i].atom)->leaves;
    for (uint32_t i = 0; depth && i < scene->fact_count && scene->budget; i++) {
        const Fact *fact = &scene->facts[i];
        if ((fact->leaves & leaves) && expr_width(scene->exprs, fact->left) == sum->width)
            range = refine_by_fact(refiner, fact, sum, range, depth);
    }
    return range;
}

static Range range_of_sum(Scene *scene, const Sum *sum, unsigned level)
{
    Range range = range_of_terms(scene, sum, sum, level);
    if (level == 0 || sum->count < 2)
        return range;
    return refine(&(Refiner){scene, sum, level}, sum, range, MOST_FACTS_CHAINED);
}

/* Moves the bounds inward to numbers that the sum can be: its lowest bits may be fixed, and a leaf
 * may have a known divisor. */
static Range round_inward(Scene *scene, const Expr *node, const Sum *sum, Range range)
{
    Int factors = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        factors |= sum->terms[i].factor;
    Int fixed = int_mask(int_trailing_zeros(factors, sum->width));
    if (fixed)
        return narrowed(
            range, range_with_bits(range, (Bits){~sum->constant & fixed, sum->constant & fixed}));
    if (node->kind != EXPR_VALUE || !(node->leaves & scene->equated))
        return range;
    Int multiple = scene_multiple_of_leaf(scene, node);
    if (multiple <= 1 || range.umin > range.umax - range.umax % multiple)
        return range;
    Int least = range.umin + (multiple - range.umin % multiple) % multiple;
    return narrowed(range, range_unsigned(least, range.umax - range.umax % multiple, range.width));
}

static Range compute_range(Scene *scene, ExprId expr, unsigned level)
{
    const Expr *node = expr_at(scene->exprs, expr);
    Sum sum;
    sum_start(&sum, node->width, true);
    sum_add(scene->exprs, &sum, expr, 1);
    if (sum.failed)
        return range_of_operator(scene, node, level);
    bool is_atom = sum.count == 1 && id_equal(sum.terms[0].atom, expr);
    Range range = !is_atom                            ? range_of_terms(scene, &sum, &sum, level)
                  : node->kind == EXPR_VALUE && level ? range_at_level(scene, expr, 0)
                                                      : range_of_operator(scene, node, level);
    if (level > 0)
        range = refine(&(Refiner){scene, is_atom ? NULL : &sum, level}, &sum, range,
                       MOST_FACTS_CHAINED);
    return round_inward(scene, node, &sum, range);
}

static Range range_at_level(Scene *scene, ExprId expr, unsigned level)
{
    const Expr *node = expr_at(scene->exprs, expr);
    if (node->kind == EXPR_CONSTANT)
        return range_constant(node->constant, node->width);
    if (!(node->leaves & scene->leaves))
        level = 0;
    uint32_t key = expr.index * (TOP_LEVEL + 1) + level, slot = key % RANGE_CACHE_SIZE;
    if ((scene->cached >> slot & 1) && scene->cache_keys[slot] == key)
        return scene->cache[slot];
    Range range = compute_range(scene, expr, level);
    scene->cached |= 1U << slot;
    scene->cache_keys[slot] = key;
    return scene->cache[slot] = range;
}

Range scene_range_of_part(Scene *scene, ExprId expr)
{
    return range_at_level(scene, expr, TOP_LEVEL);
}

Range scene_range_of_sum(Scene *scene, const Sum *sum)
{
    return sum->failed ? range_full(sum->width) : range_of_sum(scene, sum, TOP_LEVEL);
}

Range scene_range(Scene *scene, ExprId expr)
{
    scene_study(scene, expr);
    return scene_range_of_part(scene, expr);
}

Range range_without_facts(Evolution *evolution, ExprId expr, ValueId at)
{
    Int bits;
    if (expr_as_constant(&evolution->exprs, expr, &bits))
        return range_constant(bits, expr_width(&evolution->exprs, expr));
    Scene scene;
    scene_start(&scene, evolution, at);
    return range_at_level(&scene, expr, 0);
}
