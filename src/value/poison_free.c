/* Which values are never poison or undef: because nothing that they are computed from can be, or
 * because a use that objects has run, or must. */
#include "value/condition_index.h"
#include "value/poison_tables.h"

/* ---- Taints ---- */

enum { TAINT_BOTH = TAINT_POISON | TAINT_UNDEF, TAINT_SEEN = 4 };

typedef struct {
    ValueId user;
    uint32_t next;
} Reader;

/* A value is tainted if a source of taint is among all that it is computed from, round loops too. A
 * question settles every value that it reaches, so each is visited once. */
typedef struct Taints {
    uint8_t *of_value;
    uint32_t *first_reader; /* by value, among the values of the present question */
    VEC(Reader) readers;
    VEC(ValueId) reached, tainted;
} Taints;

static unsigned own_taints(Values *values, ValueId id)
{
    const Value *value = value_at(values->function, id);
    if (value->op == OP_UNDEF || value->op == OP_POISON)
        return value->op == OP_UNDEF ? TAINT_UNDEF : TAINT_POISON;
    if (!poison_can_arise(values, id))
        return 0;
    bool is_computed = poison_input_count(values->function, value) && value->op != OP_SHUFFLEVECTOR;
    return is_computed ? TAINT_POISON : TAINT_BOTH;
}

static void reach(Values *values, Taints *taints, ValueId id)
{
    taints->of_value[id.index] = (uint8_t)(TAINT_SEEN | own_taints(values, id));
    taints->first_reader[id.index] = NO_INDEX;
    vec_push(values->arena, &taints->reached, id);
}

static void read_inputs(Values *values, Taints *taints, ValueId id)
{
    const Value *value = value_at(values->function, id);
    uint32_t count =
        poison_ruled_out(values, value) ? 0 : poison_input_count(values->function, value);
    uint8_t *own = &taints->of_value[id.index];
    for (uint32_t i = 0; i < count && (*own & TAINT_BOTH) != TAINT_BOTH; i++) {
        ValueId input = operand(values->function, value, i);
        if (value_at(values->function, input)->op == OP_INT)
            continue;
        if (!taints->of_value[input.index])
            reach(values, taints, input);
        *own |= taints->of_value[input.index];
        vec_push(values->arena, &taints->readers, (Reader){id, taints->first_reader[input.index]});
        taints->first_reader[input.index] = taints->readers.count - 1;
    }
    if (*own & TAINT_BOTH)
        vec_push(values->arena, &taints->tainted, id);
}

static void spread_taints(Values *values, Taints *taints)
{
    while (taints->tainted.count) {
        ValueId id = vec_pop(&taints->tainted);
        uint32_t next = taints->first_reader[id.index];
        for (; next != NO_INDEX; next = taints->readers.items[next].next) {
            ValueId user = taints->readers.items[next].user;
            if (taints->of_value[id.index] & ~taints->of_value[user.index]) {
                taints->of_value[user.index] |= taints->of_value[id.index];
                vec_push(values->arena, &taints->tainted, user);
            }
        }
    }
}

unsigned poison_taints(Values *values, ValueId value)
{
    const Function *function = values->function;
    if (!poison_input_count(function, value_at(function, value)))
        return own_taints(values, value);
    Poison *poison = poison_tables(values);
    if (!poison->taints) {
        poison->taints = NEW(values->arena, Taints, 1);
        poison->taints->of_value = NEW(values->arena, uint8_t, function->value_count);
        poison->taints->first_reader = NEW_RAW(values->arena, uint32_t, function->value_count);
    }
    Taints *taints = poison->taints;
    if (!taints->of_value[value.index]) {
        taints->readers.count = taints->reached.count = 0;
        reach(values, taints, value);
        for (uint32_t i = 0; i < taints->reached.count; i++)
            read_inputs(values, taints, taints->reached.items[i]);
        spread_taints(values, taints);
    }
    return taints->of_value[value.index] & TAINT_BOTH;
}

/* ---- Questions ---- */

enum { MOST_USES_TRIED = 32 };

static bool conclude_never(Values *values, TraceMark mark, ValueId value, bool is_proved)
{
    if (!is_proved) {
        trace_discard(values->trace, mark);
        return false;
    }
    Topic topic = topic_of_value(TOPIC_NEVER_POISON, values->function, value);
    trace_conclude(values->trace, mark, topic, NO_FIGURES);
    trace_cite(values->trace, topic);
    return true;
}

/* A divisor may be undef in part, as long as it cannot be zero. */
static bool undef_operand_is_ub(Values *values, const Value *user, uint32_t index)
{
    return op_info[user->op].form != FORM_INT_BINARY && poison_operand_is_ub(values, user, index);
}

/* Does the use see the value that `at` sees? An earlier use that dominates `at` does. So does a
 * later one that `at` dominates, since the value cannot change unless `at` runs again. */
static bool runs_on_same_value(Values *values, ValueId at, ValueId user)
{
    if (value_is_instruction(values->function, at) && context_has_run(values->context, at, user))
        return true;
    return flow_precedes(values->function, values->flow, at, user) &&
           context_will_run_on(values->context, at, user);
}

/* A use that must run whenever the value is computed, or whenever `at` runs, if that exists. */
static bool has_demanding_use(Values *values, ValueId value, ValueId at, unsigned taints)
{
    const Function *function = values->function;
    if (value_is_constant(function, value))
        return false;
    UseList uses = poison_uses(values, value);
    for (uint32_t i = 0; i < uses.count && i < MOST_USES_TRIED; i++) {
        Use use = uses.items[i];
        const Value *user = value_at(function, use.user);
        if (!(taints & TAINT_UNDEF ? undef_operand_is_ub(values, user, use.operand)
                                   : poison_operand_is_ub(values, user, use.operand)))
            continue;
        ValueId from = id_exists(at) && runs_on_same_value(values, at, use.user) ? at : NO_VALUE;
        if (!id_exists(from) && (taints & TAINT_UNDEF) &&
            runs_on_same_value(values, value, use.user))
            from = value;
        if (id_exists(from)) {
            context_cite(values->context, from, use.user);
            return because_of(values->trace, RULE_POISON_IS_UB, use.user, true);
        }
    }
    return false;
}

static bool is_branched_on(Values *values, ValueId value, ValueId at)
{
    uint32_t place = conditions_place(values, at);
    if (place == NO_INDEX)
        return false;
    uint32_t mention = conditions_find_mention(values->conditions, value, place);
    if (mention == NO_INDEX)
        return false;
    ValueId site = conditions_of_mention(values->conditions, mention).site;
    return op_is_terminator(value_at(values->function, site)->op) &&
           because_of(values->trace, RULE_POISON_IS_UB, site, true);
}

/* Where a value only flows into a use that objects, a part of it may be undef, and a part of a
 * vector or aggregate may be poison. */
static bool is_free_of(Values *values, ValueId value, ValueId at, unsigned taints)
{
    unsigned found = poison_taints(values, value) & taints;
    if (!found)
        return because(values->trace, RULE_NO_SOURCE_OF_POISON, true);
    if ((found & TAINT_UNDEF) || has_parts(values->function, value_at(values->function, value)))
        return has_demanding_use(values, value, at, TAINT_BOTH);
    return is_branched_on(values, value, at) || poison_is_ub(values, value) ||
           (id_exists(at) && has_demanding_use(values, value, at, found));
}

bool never_undef(Values *values, ValueId value)
{
    return !(poison_taints(values, value) & TAINT_UNDEF);
}

bool never_poison_at(Values *values, ValueId value, ValueId at)
{
    TraceMark mark = trace_open(values->trace);
    return conclude_never(values, mark, value, is_free_of(values, value, at, TAINT_POISON));
}

bool never_undef_or_poison_at(Values *values, ValueId value, ValueId at)
{
    TraceMark mark = trace_open(values->trace);
    return conclude_never(values, mark, value, is_free_of(values, value, at, TAINT_BOTH));
}

bool never_poison(Values *values, ValueId value)
{
    return never_poison_at(values, value, NO_VALUE);
}
