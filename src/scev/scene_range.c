/* The range of an expression: from those of its operands, and from the facts of the scene.
 *
 * At level 0 no fact is used. At each higher level facts are, with the ranges of their sides taken
 * from the level below, so that no argument goes round in a circle. */
#include "scev/count.h"
#include "scev/modular.h"
#include "scev/node.h"
#include "scev/scene.h"

enum { TOP_LEVEL = 2 };

static Range range_at_level(Scene *scene, ExprId expr, unsigned level);

/* Knowledge that contradicts itself is of code that never runs. It is dropped, since a leaf that is
 * never computed may still stand in a count. */
static Range narrowed(Range range, Range by)
{
    if (by.umin <= range.umin && by.umax >= range.umax && by.smin <= range.smin &&
        by.smax >= range.smax)
        return range;
    Range both = range_intersect(range, by);
    return range_is_empty(both) ? range : both;
}

/* ---- Sums are added up as arcs, which wrap for free ---- */

/* The numbers `first`, `first + 1` ... `first + span`, modulo 2^width. */
typedef struct {
    Int first, span;
} Arc;

#define WHOLE_CIRCLE ((Arc){0, ~(Int)0})

static bool arc_is_whole(Arc arc, unsigned width)
{
    return arc.span >= int_mask(width);
}

/* `total + factor * part` */
static Arc add_multiple(Arc total, Int factor, const Range *part)
{
    Arc own = {part->umin, part->umax - part->umin};
    if ((Int)part->smax - (Int)part->smin < own.span)
        own = (Arc){(Int)part->smin, (Int)part->smax - (Int)part->smin};
    Int size = modular_magnitude(factor, part->width), span = own.span;
    if ((size != 1 && __builtin_mul_overflow(span, size, &span)) ||
        __builtin_add_overflow(total.span, span, &total.span))
        return WHOLE_CIRCLE;
    total.first += factor * own.first - (size == factor ? 0 : span);
    return total;
}

static Range range_of_arc(Arc arc, unsigned width)
{
    Int mask = int_mask(width);
    return arc.span >= mask
               ? range_full(width)
               : range_wrapping(arc.first & mask, (arc.first + arc.span) & mask, width);
}

/* As `add_multiple`. A range with a hole at zero and one at the sign bit takes two arcs. */
static Range range_with_multiple(Arc total, Int factor, const Range *part)
{
    unsigned width = part->width;
    if (part->umin == 0 || part->smin >= 0 || part->smax < 0)
        return range_of_arc(add_multiple(total, factor, part), width);
    Range low = range_unsigned(part->umin, (Int)part->smax, width);
    Range high = range_unsigned(int_truncate((Int)part->smin, width), part->umax, width);
    return range_union(range_of_arc(add_multiple(total, factor, &low), width),
                       range_of_arc(add_multiple(total, factor, &high), width));
}

/* ---- From the operands ---- */

/* Atoms that `origin` lacks came in with a fact, and are taken from the level below. */
static Arc arc_of_terms(Scene *scene, const Form *sum, const Form *origin, unsigned level)
{
    Arc total = {sum->constant, 0};
    for (const Term *term = sum->terms;
         term < sum->terms + sum->count && !arc_is_whole(total, sum->width); term++) {
        bool is_own = origin && (origin == sum || form_factor_of(origin, term->atom));
        Range atom = range_at_level(scene, term->atom, level - !is_own);
        total = add_multiple(total, term->factor, &atom);
    }
    return total;
}

static Range range_of_form(Scene *scene, const Form *sum, unsigned level)
{
    if (sum->count != 1)
        return range_of_arc(arc_of_terms(scene, sum, sum, level), sum->width);
    Range atom = range_at_level(scene, sum->terms[0].atom, level);
    return range_with_multiple((Arc){sum->constant, 0}, sum->terms[0].factor, &atom);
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
    Range start = range_at_level(scene, node->operands[0], level);
    Arc total = add_multiple((Arc){0, 0}, 1, &start);
    for (uint32_t i = 1; i < node->operand_count; i++) {
        Int most = i == 1 ? count->max : modular_binomial(count->max, i);
        Range times = range_unsigned(0, MIN_OF(most, int_mask(width)), width);
        Range step = range_at_level(scene, node->operands[i], level);
        if (!range_is_constant(step))
            times = range_binary(OP_MUL, 0, times, step);
        total = add_multiple(total, range_is_constant(step) ? step.umin : 1, &times);
    }
    return range_of_arc(total, width);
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
    if (node->kind == EXPR_RECURRENCE)
        return range_of_recurrence(scene, node, level);
    Range range = range_at_level(scene, node->operands[0], level);
    if (kind_is_cast(node->kind))
        return range_cast(casts[node->kind], 0, range, node->width);
    for (uint32_t i = 1; i < node->operand_count; i++)
        range = combine(node->kind, range, range_at_level(scene, node->operands[i], level));
    return range;
}

/* ---- From the facts ---- */

/* A fact bounds each of its sides, and the gap `right - left`. */
typedef enum { PART_LEFT, PART_RIGHT, PART_GAP } Part;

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
    Arc apart = add_multiple(add_multiple((Arc){0, 0}, 1, &right), int_mask(left.width), &left);
    Range gap = range_unsigned(least, most, left.width);
    return arc_is_whole(apart, left.width) ? gap
                                           : range_intersect(gap, range_of_arc(apart, left.width));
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

/* The multiple of `part` to take from `sum` so that fewer atoms stay, or 0. */
static Int eliminate(const Form *sum, const Form *part, Sum *rest)
{
    for (const Term *term = part->terms; term < part->terms + part->count; term++) {
        Int whole = form_factor_of(sum, term->atom);
        Int times = whole ? ratio(whole, term->factor, sum->width) : 0;
        if (!times)
            continue;
        if (sum->count == 1 && part->count == 1) {
            sum_start(rest, sum->width, true);
            rest->constant = int_truncate(sum->constant - times * part->constant, sum->width);
            return times;
        }
        sum_start_difference(rest, sum, part, times);
        if (!rest->failed && rest->count < sum->count)
            return times;
    }
    return 0;
}

static uint32_t count_shared(const Form *a, const Form *b)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++)
            shared += id_equal(a->terms[i].atom, b->terms[j].atom);
    return shared;
}

typedef struct {
    Scene *scene;
    const Form *origin; /* the sum that was asked about, if its atoms are smaller than it is */
    const Form *sum;
    unsigned level;
    Range range;
} Refiner;

static void refine(Refiner *refiner);

/* The sum may be a multiple of one part of the fact, plus a rest that is simpler. */
static void refine_by_part(Refiner *refiner, const Fact *fact, Part part, const Form *form)
{
    Scene *scene = refiner->scene;
    const Form *sum = refiner->sum;
    Sum rest;
    Int times = eliminate(sum, form, &rest);
    if (!times)
        return;
    scene->budget--;
    Form others = sum_form(&rest);
    Arc total = arc_of_terms(scene, &others, refiner->origin, refiner->level);
    if (rest.count > 1 && sum == refiner->origin && refiner->level == TOP_LEVEL) {
        Refiner next = {scene, sum, &others, refiner->level, range_of_arc(total, sum->width)};
        refine(&next);
        total = add_multiple((Arc){0, 0}, 1, &next.range);
    }
    if (arc_is_whole(total, sum->width))
        return;
    Range known = range_of_part(scene, fact, part, refiner->level - 1);
    if (range_is_empty(known) || range_is_full(known))
        return;
    Range better = narrowed(refiner->range, range_with_multiple(total, times, &known));
    if ((scene->evolution->trace || fact->is_inner) && !range_equal(better, refiner->range))
        scene_note(scene, fact);
    refiner->range = better;
}

/* To a longer sum, a part of one atom adds nothing that the range of that atom does not. */
static void refine_if_new(Refiner *refiner, const Fact *fact, Part part, const Form *form)
{
    if (refiner->scene->budget && (form->count > 1 || refiner->sum->count == 1))
        refine_by_part(refiner, fact, part, form);
}

/* A part is tried only if the sum has more than half of its atoms. */
static void refine_by_fact(Refiner *refiner, const Fact *fact)
{
    Exprs *exprs = refiner->scene->exprs;
    const Form *left = form_of(exprs, fact->left), *right = form_of(exprs, fact->right);
    uint32_t in_left = count_shared(left, refiner->sum),
             in_right = count_shared(right, refiner->sum);
    if (in_left + in_right == 0)
        return;
    if (2 * in_left > left->count)
        refine_if_new(refiner, fact, PART_LEFT, left);
    if (2 * in_right > right->count)
        refine_if_new(refiner, fact, PART_RIGHT, right);
    bool says_more =
        id_exists(fact->largest_gap) || fact->predicate == ICMP_NE || (left->count && right->count);
    if (!says_more || !refiner->scene->budget ||
        2 * (in_left + in_right + count_shared(left, right)) <= left->count + right->count)
        return;
    Sum gap;
    sum_start_difference(&gap, right, left, 1);
    Form difference = sum_form(&gap);
    if (!gap.failed)
        refine_if_new(refiner, fact, PART_GAP, &difference);
}

static void refine(Refiner *refiner)
{
    Scene *scene = refiner->scene;
    const Form *sum = refiner->sum;
    uint64_t atoms = form_atoms(sum);
    const Fact *end = scene->facts + scene->fact_count;
    for (const Fact *fact = scene->facts; fact < end && scene->budget; fact++)
        if ((atoms & (sum->count == 1 ? fact->lone_atoms : fact->atoms)) &&
            fact->width == sum->width && !(fact->is_structural && sum->count == 1) &&
            !range_is_constant(refiner->range))
            refine_by_fact(refiner, fact);
}

static Range refined(Scene *scene, const Form *sum, bool is_atom, unsigned level, Range range)
{
    Refiner refiner = {scene, is_atom ? NULL : sum, sum, level, range};
    refine(&refiner);
    return refiner.range;
}

/* Moves the bounds inward to numbers that the sum can be: its lowest bits may be fixed, and a leaf
 * may have a known divisor. */
static Range round_inward(Scene *scene, const Expr *node, const Form *sum, Range range)
{
    Int factors = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        factors |= sum->terms[i].factor;
    Int fixed = int_mask(int_trailing_zeros(factors, sum->width));
    if (fixed && ((range.umin ^ sum->constant) | (range.umax ^ sum->constant) |
                  ((Int)range.smin ^ sum->constant) | ((Int)range.smax ^ sum->constant)) &
                     fixed)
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
    if (node->kind == EXPR_VALUE && level == 0)
        return range_of_leaf(scene, node);
    const Form *form = form_of(scene->exprs, expr);
    bool is_atom = form_is_atom(form, expr);
    Range range = !is_atom                   ? range_of_form(scene, form, level)
                  : node->kind == EXPR_VALUE ? range_at_level(scene, expr, 0)
                                             : range_of_operator(scene, node, level);
    if (level > 0)
        range = refined(scene, form, is_atom, level, range);
    return round_inward(scene, node, form, range);
}

static Range range_at_level(Scene *scene, ExprId expr, unsigned level)
{
    const Expr *node = expr_at(scene->exprs, expr);
    if (node->kind == EXPR_CONSTANT)
        return range_constant(node->constant, node->width);
    if (!(node->leaves & scene->leaves))
        level = 0;
    uint32_t key = expr.index * (TOP_LEVEL + 1) + level;
    uint32_t slot = (node->fingerprint * (TOP_LEVEL + 1) + level) % RANGE_CACHE_SIZE;
    if ((scene->cached >> slot & 1) && scene->cache_keys[slot] == key)
        return scene->cache[slot];
    Range range = compute_range(scene, expr, level);
    scene->cached |= (uint64_t)1 << slot;
    scene->cache_keys[slot] = key;
    return scene->cache[slot] = range;
}

Range scene_plain_range(Scene *scene, ExprId expr)
{
    return range_at_level(scene, expr, 0);
}

Range scene_range_as_studied(Scene *scene, ExprId expr)
{
    return range_at_level(scene, expr, TOP_LEVEL);
}

Range scene_range_of_sum(Scene *scene, const Sum *sum)
{
    if (sum->failed)
        return range_full(sum->width);
    Form form = sum_form(sum);
    Range range = range_of_form(scene, &form, TOP_LEVEL);
    return sum->count > 1 ? refined(scene, &form, false, TOP_LEVEL, range) : range;
}

Range scene_range(Scene *scene, ExprId expr)
{
    scene_study(scene, expr);
    return scene_range_as_studied(scene, expr);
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
