#include "deduce/outcome.h"

#include "value/poison.h"

typedef struct {
    Draft *draft;
    Values *values;
    const Live *live;
    VEC(ValueId) returns; /* the `ret`s that can run */
} Outcome;

/* ---- willreturn ---- */

static ValueId first_that_may_stop(const Live *live)
{
    const Effects *effects = live->effects;
    unsigned mask = MAY_STOP | MAY_RETURN_TWICE;
    for (uint32_t block = 0; effects->of_function & mask && block < effects->function->block_count;
         block++) {
        if (!(effects->of_block[block] & mask))
            continue;
        for (ValueId id = {effects->function->blocks[block].first}; id.index < live->ends[block];
             id.index++)
            if (effects_may(effects, id, mask))
                return id;
    }
    return NO_VALUE;
}

static LoopId first_that_may_circle(const Outcome *outcome)
{
    const LoopForest *loops = &outcome->values->flow->loops;
    for (LoopId loop = {0}; loop.index < loops->count; loop.index++)
        if (live_block(outcome->live, loop_at(loops, loop)->header) &&
            context_loop_ends(outcome->values->context, loop) == NO_RULE)
            return loop;
    return NO_LOOP;
}

bool outcome_waits_on_loop(Values *values, const Live *live)
{
    const LoopForest *loops = &values->flow->loops;
    return loops->count && !loops->has_irreducible && !id_exists(first_that_may_stop(live)) &&
           id_exists(first_that_may_circle(&(Outcome){.values = values, .live = live}));
}

static void explain_return(const Outcome *outcome)
{
    Values *values = outcome->values;
    const Function *function = values->function;
    trace_rule(values->trace, RULE_EVERYTHING_ENDS, NO_VALUE);
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end; id.index++)
        if (live_instruction(outcome->live, id))
            effects_explain(values->effects, id, MAY_STOP, values->trace);
    for (LoopId loop = {0}; loop.index < values->flow->loops.count; loop.index++)
        if (live_block(outcome->live, loop_at(&values->flow->loops, loop)->header))
            context_explain_loop(values->context, loop);
    live_explain(outcome->live, NULL, values->trace);
}

/* Nothing is assumed of a call within a recursion: it lacks the attribute until it is proved. */
static bool will_return(const Outcome *outcome)
{
    Values *values = outcome->values;
    Trace *trace = values->trace;
    ValueId stop = first_that_may_stop(outcome->live);
    if (id_exists(stop)) {
        if (effects_may(values->effects, stop, MAY_RETURN_TWICE))
            return because_of(trace, BLOCKED_RETURNS_TWICE, stop, false);
        effects_explain(values->effects, stop, MAY_STOP, trace);
        return false;
    }
    if (values->flow->loops.has_irreducible)
        return because(trace, BLOCKED_TANGLED_CYCLE, false);
    LoopId loop = first_that_may_circle(outcome);
    if (trace && id_exists(loop))
        context_explain_loop(values->context, loop);
    else if (trace)
        explain_return(outcome);
    return !id_exists(loop);
}

static void deduce_willreturn(const Outcome *outcome)
{
    AttrSet *set = draft_at(outcome->draft, AT_FUNCTION);
    if (attrs_have(set, WILLRETURN))
        return;
    Trace *trace = outcome->values->trace;
    TraceMark mark = trace_open(trace);
    set->flags |= will_return(outcome) ? ATTR_BIT(WILLRETURN) : 0;
    trace_attr(trace, mark,
               topic_of_own_attr(outcome->values->function, AT_FUNCTION, ATTR_WILLRETURN), set);
}

/* ---- returned ---- */

/* A walk from the returned values back to their sources, each visited once. */
typedef struct {
    const Effects *effects;
    Arena *arena;
    Bitset seen;
    VEC(ValueId) waiting, own_calls;
    ValueId argument; /* the only one met so far */
} Trail;

static void visit(Trail *trail, ValueId value)
{
    if (bitset_add(trail->seen, value.index))
        vec_push(trail->arena, &trail->waiting, value);
}

/* False if the value may be other than the argument or poison. Undef is not enough: the argument
 * might be poison. A call of the function itself waits until the argument is known. */
static bool follow(Trail *trail, ValueId id)
{
    const Function *function = trail->effects->function;
    const Value *value = value_at(function, id);
    if (value->op == OP_ARGUMENT && !id_exists(trail->argument)) {
        trail->argument = id;
    } else if (value->op == OP_PHI || value->op == OP_SELECT) {
        for (uint32_t i = value->op == OP_SELECT; i < value->operand_count; i++)
            visit(trail, operand(function, value, i));
    } else if (op_is_call(value->op) &&
               id_equal(call_site(function, value)->callee, function->id)) {
        vec_push(trail->arena, &trail->own_calls, id);
    } else if (op_is_call(value->op) &&
               id_exists(effects_returned_argument(trail->effects, value))) {
        visit(trail, effects_returned_argument(trail->effects, value));
    } else {
        return value->op == OP_POISON;
    }
    return true;
}

static ValueId returned_argument(const Outcome *outcome)
{
    const Function *function = outcome->values->function;
    Arena *arena = outcome->values->arena;
    Trail trail = {outcome->live->effects, arena, bitset_new(arena, function->value_count),
                   .argument = NO_VALUE};
    for (uint32_t i = 0; i < outcome->returns.count; i++)
        visit(&trail, operand(function, value_at(function, outcome->returns.items[i]), 0));
    while (trail.waiting.count || (trail.own_calls.count && id_exists(trail.argument))) {
        if (!trail.waiting.count)
            visit(&trail, operand(function, value_at(function, vec_pop(&trail.own_calls)),
                                  trail.argument.index));
        else if (!follow(&trail, vec_pop(&trail.waiting)))
            return NO_VALUE;
    }
    return trail.argument;
}

static void deduce_returned(const Outcome *outcome)
{
    const Function *function = outcome->values->function;
    bool has_candidate = false;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (attrs_have(draft_at(outcome->draft, (Position)i), RETURNED))
            return;
        has_candidate |= id_equal(function->values[i].type, result_type(function));
    }
    ValueId argument = has_candidate ? returned_argument(outcome) : NO_VALUE;
    if (!id_exists(argument))
        return;
    AttrSet *set = draft_at(outcome->draft, (Position)argument.index);
    if (set->flags & (ATTRS_OF_FIXED_POINTERS | ATTR_BIT(SRET)))
        return;
    Trace *trace = outcome->values->trace;
    TraceMark mark = trace_open(trace);
    set->flags |= because(trace, RULE_EVERY_RETURN_GIVES_IT, ATTR_BIT(RETURNED));
    trace_attr(trace, mark, topic_of_own_attr(function, (Position)argument.index, ATTR_RETURNED),
               set);
}

/* ---- The result's range, and whether it is defined ---- */

bool attrs_narrow_range(AttrSet *set, Range range, Arena *keep)
{
    if (range_is_empty(range))
        return false;
    AttrRange cover = range_cover(range);
    if (int_truncate(cover.last + 1, cover.width) == cover.first)
        return false;
    AttrSet found = {.range = &cover};
    if (!attrs_beyond(&found, set).range)
        return false;
    set->range = NEW_COPY(keep, AttrRange, &cover, 1);
    return true;
}

bool attrs_may_poison(const AttrSet *set, const Range *range)
{
    if (set->flags & POISONING_ATTRS || set->align_log2)
        return true;
    if (!set->range || !range || range_is_empty(*range))
        return set->range != NULL;
    AttrRange cover = range_cover(*range);
    return !attrs_imply(&(AttrSet){.range = &cover}, set, ATTR_RANGE);
}

static Range deduce_range(const Outcome *outcome, unsigned width, Arena *keep)
{
    Values *values = outcome->values;
    const Function *function = values->function;
    TraceMark mark = trace_open(values->trace);
    trace_rule(values->trace, RULE_EVERY_RETURN, NO_VALUE);
    Range range = range_empty(width);
    ValueId ret = NO_VALUE;
    for (uint32_t i = 0; i < outcome->returns.count && !range_is_full(range); i++) {
        ret = outcome->returns.items[i];
        range = range_union(
            range, values_range_at(values, operand(function, value_at(function, ret), 0), ret));
    }
    AttrSet *set = draft_at(outcome->draft, AT_RESULT);
    if (!attrs_narrow_range(set, range, keep)) {
        trace_discard(values->trace, mark);
        if (set->range)
            return range;
        trace_rule(values->trace, BLOCKED_MAY_RETURN_ANYTHING, ret);
    }
    trace_attr(values->trace, mark, topic_of_own_attr(function, AT_RESULT, ATTR_RANGE), set);
    return range;
}

/* A phi is defined if each operand is at the end of its own block, where more uses may vouch for
 * it. That may be assumed of the phis that are in hand: a first undefined value comes from
 * elsewhere. */
static bool is_defined_at(Values *values, Trail *phis, ValueId value, ValueId at)
{
    if (never_undef_or_poison_at(values, value, at))
        return true;
    if (value_at(values->function, value)->op != OP_PHI)
        return because_of(values->trace, BLOCKED_MAY_BE_UNDEFINED, value, false);
    if (!phis->seen.words)
        phis->seen = bitset_new(phis->arena, values->function->value_count);
    visit(phis, value);
    return true;
}

static bool returns_defined(const Outcome *outcome, const Range *range)
{
    Values *values = outcome->values;
    const Function *function = values->function;
    if (attrs_may_poison(function->attrs->result, range))
        return because(values->trace, BLOCKED_ATTRIBUTE_MAY_POISON, false);
    Trail phis = {.arena = values->arena};
    for (uint32_t i = 0; i < outcome->returns.count; i++) {
        ValueId ret = outcome->returns.items[i];
        if (!is_defined_at(values, &phis, operand(function, value_at(function, ret), 0), ret))
            return false;
    }
    while (phis.waiting.count) {
        const Value *phi = value_at(function, vec_pop(&phis.waiting));
        if (phi->flags & FLAGS_MAKING_POISON)
            return because_of(values->trace, BLOCKED_MAY_BE_UNDEFINED, value_id(function, phi),
                              false);
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            BlockId from = phi_source(function, phi, i);
            ValueId input = operand(function, phi, i), end = block_terminator(function, from);
            if (live_instruction(outcome->live, end) &&
                !is_defined_at(values, &phis, input, id_equal(input, end) ? NO_VALUE : end))
                return false;
        }
    }
    return because(values->trace, RULE_EVERY_RETURN, true);
}

static void deduce_noundef(const Outcome *outcome, const Range *range)
{
    const Function *function = outcome->values->function;
    AttrSet *set = draft_at(outcome->draft, AT_RESULT);
    if (attrs_have(set, NOUNDEF) || !type_can_be_undefined(function, result_type(function)))
        return;
    Trace *trace = outcome->values->trace;
    TraceMark mark = trace_open(trace);
    set->flags |= returns_defined(outcome, range) ? ATTR_BIT(NOUNDEF) : 0;
    trace_attr(trace, mark, topic_of_own_attr(function, AT_RESULT, ATTR_NOUNDEF), set);
}

void outcome_deduce(Draft *draft, Values *values, const Live *live, Arena *keep)
{
    const Function *function = values->function;
    Outcome outcome = {draft, values, live};
    deduce_willreturn(&outcome);
    if (id_equal(result_type(function), TYPE(VOID)))
        return;
    for (uint32_t block = 0; block < function->block_count; block++)
        if (live->ends[block] && function->values[live->ends[block] - 1].op == OP_RET)
            vec_push(values->arena, &outcome.returns, (ValueId){live->ends[block] - 1});
    deduce_returned(&outcome);
    unsigned width = type_int_width(result_type(function));
    Range range = width ? deduce_range(&outcome, width, keep) : range_empty(1);
    deduce_noundef(&outcome, width ? &range : NULL);
}
