/* Divisors of expressions. A power of two survives wrapping; an odd number does not. */
#include "scev/modular.h"
#include "scev/node.h"
#include "scev/scene.h"

enum { WIDEST_ODD_SUM = 64, MOST_EQUATIONS_CHAINED = 2 };

Int scene_multiple_of_leaf(Scene *scene, const Expr *leaf)
{
    bool is_inner = scene_is_inner(scene, leaf->value);
    if (is_inner && scene->shuns_inner)
        return 1;
    scene->used_inner |= is_inner;
    return values_multiple_at(scene->evolution->values, leaf->value,
                              scene_point_for(scene, leaf->value));
}

/* ---- Powers of two ---- */

static bool has_low_zeros(Scene *scene, ExprId expr, unsigned count);

/* How many of the lowest bits of an atom are zero, up to `wanted`. */
static unsigned low_zeros_of_atom(Scene *scene, const Expr *node, unsigned wanted)
{
    if (node->kind == EXPR_VALUE)
        return int_trailing_zeros(scene_multiple_of_leaf(scene, node), wanted);
    Int divisor;
    if (node->kind == EXPR_UDIV) {
        if (!expr_as_constant(scene->exprs, node->operands[1], &divisor) ||
            !int_is_power_of_two(divisor))
            return 0;
        unsigned needed = wanted + int_bit_length(divisor) - 1;
        return has_low_zeros(scene, node->operands[0], needed) ? wanted : 0;
    }
    bool is_product = node->kind == EXPR_MUL; /* any operand will do; elsewhere all must */
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (has_low_zeros(scene, node->operands[i], wanted) == is_product)
            return is_product ? wanted : 0;
    return is_product ? 0 : wanted;
}

/* Adds the lowest bits of `factor * expr` to a sum that is no wider, looking through casts. */
static void add_low_bits(Scene *scene, Sum *low, ExprId expr, Int factor)
{
    const Form *form = form_of(scene->exprs, expr);
    low->constant = int_truncate(low->constant + factor * form->constant, low->width);
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        const Expr *atom = expr_at(scene->exprs, term->atom);
        Int times = factor * term->factor;
        unsigned zeros = int_trailing_zeros(times, low->width);
        if (zeros >= low->width)
            continue;
        if (kind_is_cast(atom->kind) && expr_width(scene->exprs, atom->operands[0]) >= low->width)
            add_low_bits(scene, low, atom->operands[0], times);
        else if (low_zeros_of_atom(scene, atom, low->width - zeros) < low->width - zeros)
            sum_add_atom(low, term->atom, times);
    }
}

/* Takes from the sum the multiple of an equation's difference that removes one of its atoms. */
static void subtract_equation(Scene *scene, Sum *low, const Fact *fact)
{
    Sum zero;
    sum_start(&zero, low->width, true);
    add_low_bits(scene, &zero, fact->left, 1);
    add_low_bits(scene, &zero, fact->right, -1);
    for (const Term *term = zero.terms; !zero.failed && term < zero.terms + zero.count; term++) {
        Form own = sum_form(low), difference = sum_form(&zero);
        Int factor = form_factor_of(&own, term->atom);
        if (factor && (term->factor & 1)) {
            sum_add_form(low, &difference, -factor * modular_inverse(term->factor));
            scene_note(scene, fact);
            return;
        }
    }
}

/* The lowest `count` bits of the expression, without the terms known to leave them zero. */
static void find_low_bits(Scene *scene, Sum *low, ExprId expr, unsigned count)
{
    const Expr *node = expr_at(scene->exprs, expr);
    sum_start(low, MIN_OF(count, node->width), true);
    low->failed = scene->budget == 0 || node->size > EXPR_MAX_SIZE;
    if (!low->failed) {
        scene->budget--;
        add_low_bits(scene, low, expr, 1);
    }
}

static bool is_nothing(const Sum *sum)
{
    return !sum->failed && sum->count == 0 && sum->constant == 0;
}

static bool has_low_zeros(Scene *scene, ExprId expr, unsigned count)
{
    Sum low;
    find_low_bits(scene, &low, expr, count);
    return is_nothing(&low);
}

/* The same with the equations of the scene. */
static bool has_low_zeros_by_facts(Scene *scene, ExprId expr, unsigned count)
{
    const Expr *node = expr_at(scene->exprs, expr);
    Sum low;
    find_low_bits(scene, &low, expr, count);
    for (uint32_t i = 0; low.count && i < scene->fact_count; i++) {
        const Fact *fact = &scene->facts[i];
        if (fact->predicate == ICMP_EQ && (fact->leaves & node->leaves) && fact->width >= low.width)
            subtract_equation(scene, &low, fact);
    }
    return is_nothing(&low);
}

/* With `vscale_range`, `vscale` is a power of two. */
bool scene_is_power_of_two(Scene *scene, ExprId expr)
{
    const Function *function = scene->evolution->function;
    const Expr *node = expr_at(scene->exprs, expr);
    if (node->kind == EXPR_MUL || node->kind == EXPR_ZEXT || node->kind == EXPR_TRUNC) {
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (!scene_is_power_of_two(scene, node->operands[i]))
                return false;
        return true;
    }
    Range range = scene_range(scene, expr);
    if (range_is_constant(range) || node->kind != EXPR_VALUE)
        return range_is_constant(range) && !(range.umin & (range.umin - 1));
    const Value *value = value_at(function, node->value);
    const RareAttrs *rare = function->attrs->function->rare;
    Int bits;
    if (value->op == OP_SHL)
        return value_as_int(function, operand(function, value, 0), &bits) &&
               int_is_power_of_two(bits);
    return value_intrinsic(function, value) == INTRINSIC_VSCALE && rare && rare->vscale_min;
}

/* ---- Odd numbers ---- */

static bool has_odd_divisor(Scene *scene, Int odd, ExprId expr, unsigned depth);

/* Each term is a multiple, and the true sum of the terms is the wrapped one. */
static bool divides_terms(Scene *scene, Int odd, ExprId expr, const Form *sum, unsigned depth)
{
    unsigned width = sum->width;
    if (width > WIDEST_ODD_SUM || modular_magnitude(sum->constant, width) % odd)
        return false;
    SignedInt least = int_signed(sum->constant, width), most = least;
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        Int size = modular_magnitude(term->factor, width), lacking = odd / int_gcd(odd, size);
        if (size >> 32 || (lacking > 1 && !has_odd_divisor(scene, lacking, term->atom, depth)))
            return false;
        Range atom = scene_range_as_studied(scene, term->atom);
        SignedInt factor = int_signed(term->factor, width);
        least += factor * (SignedInt)(factor > 0 ? atom.umin : atom.umax);
        most += factor * (SignedInt)(factor > 0 ? atom.umax : atom.umin);
    }
    SignedInt modulus = (SignedInt)1 << width;
    Range wrapped = scene_range_as_studied(scene, expr);
    return least > (SignedInt)wrapped.umax - modulus && most < (SignedInt)wrapped.umin + modulus;
}

/* An equation such as `x - 6 * (x /u 6) == 0` gives the expression another form. */
static bool divides_by_equation(Scene *scene, Int odd, ExprId expr, unsigned depth)
{
    Exprs *exprs = scene->exprs;
    const Expr *node = expr_at(exprs, expr);
    for (uint32_t i = 0; depth && i < scene->fact_count; i++) {
        const Fact *fact = &scene->facts[i];
        if (fact->predicate != ICMP_EQ || !(fact->leaves & node->leaves) ||
            fact->width != node->width)
            continue;
        ExprId zero = expr_sub(exprs, fact->left, fact->right);
        ExprId forms[] = {expr_sub(exprs, expr, zero), expr_add(exprs, expr, zero)};
        for (unsigned j = 0; j < COUNT_OF(forms); j++) {
            if (id_exists(forms[j]) && has_odd_divisor(scene, odd, forms[j], depth - 1)) {
                scene_note(scene, fact);
                return true;
            }
        }
    }
    return false;
}

static bool divides_by_structure(Scene *scene, Int odd, ExprId expr, unsigned depth)
{
    const Expr *node = expr_at(scene->exprs, expr);
    if (node->kind == EXPR_VALUE)
        return scene_multiple_of_leaf(scene, node) % odd == 0;
    if (node->kind == EXPR_ZEXT || kind_is_extreme(node->kind)) {
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (!has_odd_divisor(scene, odd, node->operands[i], depth))
                return false;
        return true;
    }
    const Form *form = form_of(scene->exprs, expr);
    return !form_is_atom(form, expr) && divides_terms(scene, odd, expr, form, depth);
}

static bool has_odd_divisor(Scene *scene, Int odd, ExprId expr, unsigned depth)
{
    Int bits;
    if (expr_as_constant(scene->exprs, expr, &bits))
        return bits % odd == 0;
    if (scene->budget == 0)
        return false;
    scene->budget--;
    return divides_by_structure(scene, odd, expr, depth) ||
           divides_by_equation(scene, odd, expr, depth);
}

bool scene_divides(Scene *scene, Int divisor, ExprId expr)
{
    if (!id_exists(expr) || divisor == 1)
        return id_exists(expr);
    scene_study(scene, expr);
    unsigned twos = int_trailing_zeros(divisor, INT_MAX_WIDTH);
    Int odd = divisor >> (twos % INT_MAX_WIDTH);
    return (twos == 0 || has_low_zeros_by_facts(scene, expr, twos)) &&
           (odd == 1 || has_odd_divisor(scene, odd, expr, MOST_EQUATIONS_CHAINED));
}
