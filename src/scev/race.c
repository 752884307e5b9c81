/* What the solvers of a race may take for granted, and what the count then rests on. */
#include "scev/exit.h"
#include "scev/steps.h"

enum { MOST_INNER_LOOPS = 16 };

/* An earlier count is no such promise: it bounds the backedges, but lets an inner loop spin. */
static bool is_promised_to_end(Context *context, LoopId loop)
{
    return attrs_have(context->function->attrs->function, WILLRETURN) ||
           (context_loop_must_progress(context, loop) &&
            !(context_loop_effects(context, loop) & MAY_PROGRESS));
}

/* A cycle that spins within the loop would keep it from going round and round. */
static bool inner_cycles_end(const Counting *counting, uint8_t *rests_on)
{
    Evolution *evolution = counting->evolution;
    Context *context = evolution->values->context;
    const Loop *shape = counting->shape;
    bool all_end = !shape->has_irreducible && shape->end - counting->loop.index <= MOST_INNER_LOOPS;
    uint8_t needed = 0;
    for (LoopId inner = {counting->loop.index + 1}; all_end && inner.index < shape->end;
         inner.index++) {
        bool is_promised = is_promised_to_end(context, inner);
        const LoopCount *count =
            is_promised && (*rests_on & RESTS_ON_PROGRESS) ? NULL : count_ahead(evolution, inner);
        bool is_counted = count && count->bounded;
        all_end = is_counted || is_promised;
        needed |= is_counted ? count->rests_on : RESTS_ON_PROGRESS;
    }
    if (all_end) {
        *rests_on |= needed;
        return true;
    }
    *rests_on |= RESTS_ON_PROGRESS; /* a promise of the function covers all its cycles */
    return (evolution->function->attrs->function->flags &
            (ATTR_BIT(WILLRETURN) | ATTR_BIT(MUSTPROGRESS))) &&
           is_promised_to_end(context, counting->loop);
}

static bool is_only_way_out(const Counting *counting, BlockId block)
{
    Context *context = counting->evolution->values->context;
    return id_equal(block, counting->only_exit) &&
           !(context_loop_effects(context, counting->loop) & (MAY_STOP | MAY_UNWIND));
}

bool test_is_only_way_out(const Counting *counting, const Test *test)
{
    return test->is_whole &&
           is_only_way_out(counting, value_at(counting->evolution->function, test->at)->block);
}

static bool leaves_only_at(const Counting *counting, BlockId block, uint8_t *rests_on)
{
    if (!is_only_way_out(counting, block) || !inner_cycles_end(counting, rests_on))
        return false;
    context_explain_calls(counting->evolution->values->context, counting->loop);
    if (id_exists(counting->dead_branch))
        *rests_on |= because_of(counting->evolution->trace, RULE_DEAD_END_NEVER_TAKEN,
                                counting->dead_branch, RESTS_ON_UB);
    return true;
}

bool evolution_leaves_only_at(Evolution *evolution, LoopId loop, BlockId block, uint8_t *rests_on)
{
    Counting counting = counting_of(evolution, loop, NULL);
    return leaves_only_at(&counting, block, rests_on);
}

/* Nothing but the test keeps the loop from running for ever. */
static bool runs_until_test(Race *race, uint8_t rests_on)
{
    Evolution *evolution = race->scene->evolution;
    BlockId block = value_at(evolution->function, race->test.at)->block;
    if (!race->test.is_whole || !leaves_only_at(race->counting, block, &rests_on))
        return false;
    trace_rule(evolution->trace, RULE_ONLY_WAY_OUT, race->test.condition);
    race->rests_on |= rests_on;
    return true;
}

bool race_must_end(Race *race)
{
    Context *context = race->scene->evolution->values->context;
    if (!is_promised_to_end(context, race->counting->loop) ||
        !runs_until_test(race, RESTS_ON_PROGRESS))
        return false;
    race->scene->rests_on |= race->rests_on; /* the scene may be told what follows, for good */
    context_explain_loop(context, race->counting->loop);
    return true;
}

bool race_cannot_overflow(Race *race)
{
    return runs_until_test(race, RESTS_ON_UB);
}

unsigned race_steps(Race *race, bool of_right, unsigned wanted)
{
    Scene *scene = race->scene;
    Evolution *evolution = scene->evolution;
    ExprId counter = of_right ? race->test.right : race->test.left;
    ValueId value = of_right ? race->test.right_value : race->test.left_value;
    const Expr *node = expr_at(scene->exprs, counter);
    Range start = scene_range(scene, node->operands[0]);
    Range step = scene_range(scene, node->operands[1]);
    unsigned steps = steps_settle(scene_steps(scene, counter), start, step);
    if (steps & wanted)
        return because_of(evolution->trace, RULE_TOO_FEW_ROUNDS_TO_WRAP, value, steps);
    if (id_exists(value))
        steps = steps_settle(steps | steps_by_flags(evolution, value, node->loop), start, step);
    if (!(steps & wanted))
        return 0;
    race->rests_on |= RESTS_ON_UB;
    return because_of(evolution->trace, RULE_OVERFLOW_REACHES_EXIT, value, steps);
}

bool race_assume(Race *race, Assumption assumption)
{
    Assumptions *assumptions = race->counting->assumptions;
    if (!assumptions || !id_exists(assumption.left))
        return false;
    if (assumption.kind == ASSUME_COMPARISON)
        scene_assume(race->scene, assumption.predicate, assumption.left, assumption.right);
    vec_push(race->scene->evolution->arena, assumptions, assumption);
    return true;
}

ExprId race_quotient(Race *race, ExprId distance, ExprId stride)
{
    Exprs *exprs = race->scene->exprs;
    Int size;
    if (expr_as_constant(exprs, stride, &size) && size > 1) {
        ExprId quotient = expr_divide_terms(exprs, distance, size);
        if (id_exists(quotient) &&
            scene_range(race->scene, quotient).umax <= int_mask(expr_width(exprs, stride)) / size)
            return quotient;
    }
    return expr_udiv(exprs, distance, stride);
}
