#include "scev/steps.h"

#include "ir/gep.h"
#include "scev/node.h"
#include "scev/scene.h"
#include "scev/translate.h"

enum { LONGEST_WALK = 24, MOST_CONDITIONS_READ = 16 };

static unsigned settle_by_step(unsigned steps, Range step)
{
    unsigned same = step.smin >= 0 ? STEPS_UP : step.smax < 0 ? STEPS_DOWN : 0;
    if (step.smax == 0 && step.smin < 0) /* to fall by nothing is to fall */
        same = STEPS_DOWN;
    return same && (steps & (same | STEPS_OFFSET)) ? steps | same | STEPS_OFFSET : steps;
}

/* A counter that starts in one half of the numbers, and moves toward the end of that half that it
 * does not pass, stays in that half, where the two orders agree. */
unsigned steps_settle(unsigned steps, Range start, Range step)
{
    steps = settle_by_step(steps, step);
    bool rises = step.smin >= 0, falls = step.smax <= 0;
    bool is_low = start.smin >= 0, is_high = start.smax < 0;
    if ((steps & STEPS_SIGNED) && ((rises && is_low) || (falls && is_high)))
        steps |= STEPS_OFFSET;
    if ((steps & STEPS_OFFSET) && ((falls && is_low) || (rises && is_high)))
        steps |= STEPS_SIGNED;
    return settle_by_step(steps, step);
}

unsigned steps_within(Range start, Range step, Int last_round)
{
    Int mask = int_mask(start.width), sign = int_sign_bit(start.width), rise, fall;
    if (__builtin_mul_overflow(step.smax > 0 ? (Int)step.smax : 0, last_round, &rise) ||
        __builtin_mul_overflow(step.smin < 0 ? -(Int)step.smin : 0, last_round, &fall))
        return 0;
    unsigned steps = 0;
    if (rise <= mask - start.umax && fall <= start.umin)
        steps |= STEPS_OFFSET;
    if (rise <= sign - 1 - (Int)start.smax && fall <= (Int)start.smin + sign)
        steps |= STEPS_SIGNED;
    return settle_by_step(steps, step);
}

ExprId steps_extend(Exprs *exprs, ExprId recurrence, unsigned steps, ExprKind extension,
                    ExprId start)
{
    const Expr *node = expr_at(exprs, recurrence);
    steps &= extension == EXPR_SEXT ? STEPS_SIGNED : STEPS_UNSIGNED;
    if (!steps || node->operand_count != 2 || !id_exists(start))
        return NO_EXPR;
    unsigned width = expr_width(exprs, start);
    ExprId step = node->operands[1];
    if (steps & STEPS_UP)
        step = expr_resize(exprs, EXPR_ZEXT, step, width);
    else if (steps == STEPS_DOWN)
        step = expr_scale(exprs, expr_resize(exprs, EXPR_ZEXT, expr_scale(exprs, step, -1), width),
                          -1);
    else
        step = expr_resize(exprs, EXPR_SEXT, step, width);
    return expr_recurrence(exprs, node->loop, start, step);
}

/* ---- One instruction that adds something invariant ---- */

typedef struct {
    ValueId from; /* NO_VALUE if the instruction is no such */
    Range amount;
    unsigned steps; /* those that its flags uphold */
} Move;

/* Is the overflow that `call` reports known not to have happened at the point? */
static bool is_checked(Translation *translation, const Value *call, ValueId at)
{
    const Function *function = translation->function;
    ConditionWalk walk = conditions_at(translation->evolution->values, at);
    Condition condition;
    for (unsigned i = 0; i < MOST_CONDITIONS_READ && conditions_next(&walk, &condition); i++) {
        Opcode op;
        unsigned flag;
        if (condition.predicate == ICMP_EQ && !id_exists(condition.right) &&
            checked_arithmetic(function, value_at(function, condition.left), 1, &op, &flag) == call)
            return true;
    }
    return false;
}

static unsigned steps_of_flags(Opcode op, unsigned flags, Range amount)
{
    unsigned steps = flags & FLAG_NUW ? (op == OP_SUB ? STEPS_DOWN : STEPS_UP) : 0;
    /* The smallest number is its own negation, so to subtract it is not to add that. */
    if ((flags & FLAG_NSW) && !(op == OP_SUB && range_has(amount, int_sign_bit(amount.width))))
        steps |= op == OP_GEP ? STEPS_OFFSET : STEPS_SIGNED;
    return settle_by_step(steps, amount);
}

/* `used_at` is where the result is put to use, or NO_VALUE. */
static Move move_of(Translation *translation, ValueId id, LoopId loop, ValueId used_at)
{
    const Function *function = translation->function;
    Exprs *exprs = translation->exprs;
    const Value *value = value_at(function, id), *call;
    Opcode op = value->op;
    unsigned flags = no_wrap_flags(value), from = 0;
    if (op == OP_OR && flags) {
        op = OP_ADD;
    } else if ((call = checked_arithmetic(function, value, 0, &op, &flags))) {
        value = call;
        flags = id_exists(used_at) && is_checked(translation, call, used_at) ? flags : 0;
    }
    if (op != OP_ADD && op != OP_SUB && op != OP_GEP)
        return (Move){.from = NO_VALUE};

    if (op == OP_ADD && !expr_is_invariant(exprs, translate_operand(translation, value, 1), loop))
        from = 1;
    ExprId amount = op == OP_GEP ? translate_offset(translation, value)
                                 : translate_operand(translation, value, !from);
    if (!expr_is_invariant(exprs, amount, loop))
        return (Move){.from = NO_VALUE};
    Range range = range_without_facts(translation->evolution, amount, id);
    if (op == OP_SUB)
        range = range_binary(OP_SUB, 0, range_constant(0, range.width), range);
    return (Move){operand(function, value, from), range, steps_of_flags(op, flags, range)};
}

/* ---- From a phi round to itself ---- */

typedef struct {
    Translation *translation;
    ValueId phi, latch_end;
    unsigned budget;
} Lap;

/* The moves on each path from the phi to `id`, after which the path gains `later`. They make one
 * step if they agree in kind and, if that is signed, their total is a signed number too. An
 * unsigned total is one anyway: it is the distance between two values that are not poison. */
static unsigned steps_of_paths(Lap *lap, ValueId id, Range later)
{
    Translation *translation = lap->translation;
    const Function *function = translation->function;
    const Value *value = value_at(function, id);
    if (id_equal(id, lap->phi))
        return STEPS_ALL;
    if (lap->budget == 0 || is_header_phi(translation, value) ||
        !id_equal(loop_of(translation->loops, value->block), translation->local_loop))
        return 0;
    lap->budget--;
    if (value->op == OP_PHI || value->op == OP_SELECT) {
        unsigned steps = STEPS_ALL;
        for (uint32_t i = value->op == OP_SELECT; steps && i < value->operand_count; i++)
            steps &= steps_of_paths(lap, operand(function, value, i), later);
        return steps;
    }
    Move move = move_of(translation, id, translation->local_loop, lap->latch_end);
    if (!id_exists(move.from) || !move.steps)
        return 0;
    if (later.umax != 0) {
        if (!(range_no_wrap(OP_ADD, later, move.amount) & FLAG_NSW))
            move.steps &= STEPS_UP | STEPS_DOWN;
        move.amount = range_binary(OP_ADD, 0, later, move.amount);
    }
    return move.steps & steps_of_paths(lap, move.from, move.amount);
}

unsigned steps_of_increment(Translation *translation, ValueId phi, ValueId next)
{
    const Loop *loop = loop_at(translation->loops, translation->local_loop);
    Lap lap = {translation, phi, block_terminator(translation->function, loop->round_end),
               LONGEST_WALK};
    unsigned width = translate_width(translation, value_at(translation->function, phi)->type);
    return steps_of_paths(&lap, next, range_constant(0, width));
}

/* ---- From a phi to the values that are computed from it ---- */

static unsigned steps_of_value(Translation *translation, ValueId id, LoopId loop, unsigned budget);

/* Would the step of the counter `id`, times `factor` and at this width, be a signed number? */
static bool scaled_step_fits(Translation *translation, ValueId id, LoopId loop, Range factor)
{
    ExprId start, step;
    if (!expr_as_affine(translation->exprs, translate_value(translation, id), loop, &start, &step))
        return false;
    step = expr_resize(translation->exprs, EXPR_SEXT, step, factor.width);
    return id_exists(step) &&
           (range_no_wrap(OP_MUL, range_without_facts(translation->evolution, step, NO_VALUE),
                          factor) &
            FLAG_NSW);
}

/* `counter * invariant`, `counter << constant` and `invariant - counter`. */
static unsigned steps_of_multiple(Translation *translation, const Value *value, LoopId loop,
                                  unsigned budget)
{
    const Function *function = translation->function;
    unsigned width = type_int_width(value->type), from = value->op == OP_SUB;
    ExprId other = translate_operand(translation, value, !from);
    if (!expr_is_invariant(translation->exprs, other, loop))
        return 0;
    Range factor = from ? range_constant(int_mask(width), width)
                        : range_without_facts(translation->evolution, other, NO_VALUE);
    if (value->op == OP_SHL) {
        if (!range_is_constant(factor) || factor.umin >= width - 1)
            return 0;
        factor = range_constant((Int)1 << factor.umin, width);
    }
    ValueId counter = operand(function, value, from);
    unsigned inner = steps_of_value(translation, counter, loop, budget), steps = 0;
    if (value->flags & FLAG_NUW)
        steps = (inner & STEPS_UP ? (from ? STEPS_DOWN : STEPS_UP) : 0) |
                (inner & STEPS_DOWN ? (from ? STEPS_UP : STEPS_DOWN) : 0);
    if ((value->flags & FLAG_NSW) && (inner & STEPS_SIGNED) &&
        scaled_step_fits(translation, counter, loop, factor))
        steps |= STEPS_SIGNED;
    return steps;
}

/* `&invariant[counter]` */
static unsigned steps_of_element(Translation *translation, const Value *gep, LoopId loop,
                                 unsigned budget)
{
    Exprs *exprs = translation->exprs;
    unsigned width = translate_width(translation, gep->type), steps = 0, counters = 0;
    if (!(gep->flags & FLAG_NSW) ||
        !expr_is_invariant(exprs, translate_operand(translation, gep, 0), loop))
        return 0;
    GepWalk walk = gep_walk(translation->function, gep);
    for (GepTerm term; gep_next(&walk, &term);) {
        if (!id_exists(term.index))
            continue;
        ExprId index = translate_value(translation, term.index);
        if (expr_is_invariant(exprs, index, loop))
            continue;
        if (counters++ || !id_exists(index) || expr_width(exprs, index) > width ||
            !scaled_step_fits(translation, term.index, loop, range_constant(term.scale, width)))
            return 0;
        steps = steps_of_value(translation, term.index, loop, budget);
    }
    return !walk.failed && (steps & STEPS_SIGNED) ? STEPS_OFFSET : 0;
}

/* Any narrow step is a signed number at the greater width. */
static unsigned steps_of_cast(const Value *cast, unsigned inner)
{
    if (cast->op == OP_TRUNC)
        return cast->flags & FLAG_NUW ? inner & (STEPS_UP | STEPS_DOWN) : 0;
    if (cast->op == OP_SEXT)
        return inner & STEPS_SIGNED;
    bool is_kept = inner & (cast->flags & FLAG_NNEG ? STEPS_ALL : STEPS_UNSIGNED);
    return is_kept ? STEPS_SIGNED | STEPS_OFFSET : 0;
}

/* An operation that does not wrap keeps a straight line straight. */
static unsigned steps_of_value(Translation *translation, ValueId id, LoopId loop, unsigned budget)
{
    const Function *function = translation->function;
    const Value *value = value_at(function, id);
    if (budget-- == 0 || !loop_contains(translation->loops, loop, value->block) ||
        !expr_is_recurrence_of(translation->exprs, translate_value(translation, id), loop))
        return 0;
    if (is_header_phi(translation, value))
        return id_equal(loop_of(translation->loops, value->block), loop)
                   ? translation->marks[id.index] & STEPS_ALL
                   : 0;
    Move move = move_of(translation, id, loop, NO_VALUE);
    if (id_exists(move.from)) {
        unsigned kept =
            (move.steps & STEPS_SIGNED) | (move.steps & STEPS_UNSIGNED ? STEPS_UNSIGNED : 0);
        return kept ? kept & steps_of_value(translation, move.from, loop, budget) : 0;
    }
    if (value->op == OP_SUB || value->op == OP_MUL || value->op == OP_SHL)
        return steps_of_multiple(translation, value, loop, budget);
    if (value->op == OP_GEP)
        return steps_of_element(translation, value, loop, budget);
    if (value->operand_count != 1)
        return 0;
    const Value *source = operand_value(function, value, 0);
    unsigned inner = steps_of_value(translation, value_id(function, source), loop, budget);
    if (value->op >= OP_TRUNC && value->op <= OP_SEXT)
        return steps_of_cast(value, inner);
    bool is_copy = value->op == OP_PHI || value->op == OP_BITCAST || value->op == OP_PTRTOINT;
    return is_copy && translate_width(translation, source->type) ==
                          translate_width(translation, value->type)
               ? inner
               : 0;
}

unsigned steps_by_flags(Evolution *evolution, ValueId value, LoopId loop)
{
    return steps_of_value(translation_of(evolution), value, loop, LONGEST_WALK);
}
