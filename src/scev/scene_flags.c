/* The facts that hold because a value is not poison: expressions have lost its flags. */
#include "scev/node.h"
#include "scev/scene.h"
#include "scev/translate.h"
#include "value/poison.h"

enum { MOST_SOURCES_READ = 16 };

static void assume_range(Scene *scene, ExprId expr, Range range)
{
    if (range_is_empty(range) || range_is_full(range) ||
        range_equal(range_union(range, scene_plain_range(scene, expr)), range))
        return;
    AttrRange cover = range_cover(range);
    Exprs *exprs = scene->exprs;
    Fact *fact = scene_add_fact(scene, cover.first <= cover.last ? ICMP_ULE : ICMP_SLE,
                                expr_constant(exprs, cover.first, range.width), expr);
    if (fact)
        fact->largest_gap = expr_constant(exprs, cover.last - cover.first, range.width);
}

/* What the value is in the first round of the loop, or NO_EXPR. */
static ExprId first_of(Scene *scene, ValueId value, LoopId loop)
{
    ExprId expr = evolution_of(scene->evolution, value);
    if (expr_is_recurrence_of(scene->exprs, expr, loop))
        return expr_at(scene->exprs, expr)->operands[0];
    return expr_is_invariant(scene->exprs, expr, loop) ? expr : NO_EXPR;
}

/* Adds the fact `from order to`, where `to` is `from + gain`. With a constant gain it is put as a
 * limit on `to` alone: that lies at least so far from the end of its type. */
static void assume_move(Scene *scene, Predicate order, ExprId from, ExprId to, Range gain)
{
    if (range_is_constant(gain)) {
        Int end = int_truncate(order_flip(order, gain.width) + gain.umin, gain.width);
        if (range_proves(order, range_constant(end, gain.width), scene_plain_range(scene, to)))
            return;
        from = expr_constant(scene->exprs, end, gain.width);
    }
    scene_add_fact(scene, order, from, to);
}

/* A sum that does not wrap lies on one side of each of its terms. */
static void assume_order(Scene *scene, const Value *value, ExprId expr, LoopId loop)
{
    Evolution *evolution = scene->evolution;
    ValueId first = operand(evolution->function, value, 0);
    ExprId a = first_of(scene, first, loop);
    ExprId gain = value->op == OP_ADD
                      ? first_of(scene, operand(evolution->function, value, 1), loop)
                      : expr_sub(scene->exprs, expr, a);
    if (!id_exists(a) || !id_exists(gain))
        return;
    Range gains = scene_plain_range(scene, gain);
    bool rises = gains.smin >= 0;
    bool falls = gains.smax <= 0 && !range_has(gains, int_sign_bit(gains.width));
    if (value->flags & FLAG_NUW)
        assume_move(scene, value->op == OP_SUB ? ICMP_UGE : ICMP_ULE, a, expr, gains);
    if ((value->flags & FLAG_NUW) && value->op == OP_ADD && !range_is_constant(gains))
        scene_add_fact(scene, ICMP_ULE, gain, expr);
    if ((value->flags & FLAG_NSW) && (rises || falls) &&
        !(value->op == OP_GEP && (value->flags & FLAG_NUW)))
        assume_move(scene, (rises ? ICMP_ULE : ICMP_UGE) | (value->op == OP_GEP ? 0 : AS_SIGNED), a,
                    expr, gains);
}

/* What translation has lost of a value that is not poison. */
static void assume_flags(Scene *scene, ValueId id, ExprId expr, LoopId loop)
{
    Evolution *evolution = scene->evolution;
    const Value *value = value_at(evolution->function, id);
    if (value->op == OP_ZEXT || value->op == OP_SEXT) {
        ExprId narrow = first_of(scene, operand(evolution->function, value, 0), loop);
        ExprKind extension = value->op == OP_ZEXT ? EXPR_ZEXT : EXPR_SEXT;
        if (!expr_is(scene->exprs, expr, EXPR_ZEXT))
            scene_add_fact(
                scene, ICMP_EQ, expr,
                expr_resize(scene->exprs, extension, narrow, type_int_width(value->type)));
    }
    bool has_flags = value->flags & FLAGS_MAKING_POISON;
    if (has_flags && (value->op == OP_ADD || value->op == OP_SUB || value->op == OP_GEP))
        assume_order(scene, value, expr, loop);
    bool is_counter = expr_is_recurrence_of(scene->exprs, evolution_of(evolution, id), loop);
    if (!is_counter &&
        (has_flags || value->op == OP_PHI || value->op == OP_SELECT || value->op == OP_CALL))
        assume_range(scene, expr,
                     values_range_at(evolution->values, id, scene_point_for(scene, id)));
}

void scene_assume_defined(Scene *scene, ValueId root)
{
    LoopId loop = scene->loop;
    Evolution *evolution = scene->evolution;
    const Function *function = evolution->function;
    const Loop *shape = loop_at(&evolution->flow->loops, loop);
    ValueId sources[MOST_SOURCES_READ] = {root};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const Value *value = value_at(function, sources[next]);
        ExprId expr = evolution_of(evolution, sources[next]);
        if (!id_exists(expr) || expr_at(scene->exprs, expr)->operand_count == 0)
            continue;
        expr = first_of(scene, sources[next], loop);
        uint32_t known = scene->fact_count;
        if (id_exists(expr) && expr_at(scene->exprs, expr)->operand_count &&
            !(scene->shuns_inner && scene_is_inner(scene, sources[next])))
            assume_flags(scene, sources[next], expr, loop);
        while (known < scene->fact_count)
            scene->facts[known++].is_inner = scene_is_inner(scene, sources[next]);
        bool is_counter = value->op == OP_PHI && id_equal(value->block, shape->header);
        for (uint32_t i = 0;
             i < MIN_OF(value->operand_count, WIDEST_PHI_REREAD) && count < MOST_SOURCES_READ; i++)
            if (!value_is_constant(function, operand(function, value, i)) &&
                (is_counter ? id_equal(phi_source(function, value, i), shape->entering)
                            : value->operand_count == 1 || poison_spreads(function, value, i)))
                sources[count++] = operand(function, value, i);
    }
}
