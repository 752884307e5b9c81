/* What one instruction does with poison, and which values are free of it. */
#include "value/condition_index.h"
#include "value/poison_tables.h"

bool poison_spreads(const Function *function, const Value *user, uint32_t index)
{
    if (user->op != OP_CALL)
        return operand_mask_has(op_info[user->op].spreads_poison, index);
    const IntrinsicInfo *info = &intrinsic_info[value_intrinsic(function, user)];
    return index < info->argument_count && operand_mask_has(info->spreads_poison, index);
}

static bool demands_defined(const AttrSet *set)
{
    return attrs_have(set, NOUNDEF) || set->dereferenceable;
}

static bool call_demands_defined(const Values *values, const Value *call, Position position)
{
    return demands_defined(attrs_at(call_site(values->function, call)->attrs, position)) ||
           demands_defined(attrs_at(effects_of_call(values->effects, call)->callee, position));
}

/* A copy or a fill needs a defined length and, unless that is zero, defined addresses. */
static bool is_extent_or_address(const Function *function, const Value *call, uint32_t index)
{
    enum { LENGTH = 2 };
    Intrinsic intrinsic = call_site(function, call)->intrinsic;
    if (intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET_INLINE || index > LENGTH)
        return false;
    Int length = 0;
    return index == LENGTH ||
           (value_is_pointer(function, operand(function, call, index)) &&
            value_as_int(function, operand(function, call, LENGTH), &length) && length);
}

bool poison_operand_is_ub(Values *values, const Value *user, uint32_t index)
{
    if (user->op == OP_RET)
        return demands_defined(values->own->result);
    if (!op_is_call(user->op))
        return operand_mask_has(op_info[user->op].ub_on_poison, index);
    const CallSite *site = call_site(values->function, user);
    if (index >= site->argument_count)
        return index == user->operand_count - 1;
    return site->intrinsic == INTRINSIC_ASSUME ||
           is_extent_or_address(values->function, user, index) ||
           call_demands_defined(values, user, (Position)index);
}

/* A divisor may be undef in part, as long as it cannot be zero. */
static bool undef_operand_is_ub(Values *values, const Value *user, uint32_t index)
{
    return op_info[user->op].form != FORM_INT_BINARY && poison_operand_is_ub(values, user, index);
}

/* ---- Where poison arises ---- */

/* Is it plain from its form that the value is below `limit`? */
static bool is_plainly_below(const Function *function, ValueId id, Int limit)
{
    const Value *value = value_at(function, id);
    Int bound = 0;
    if (value->op == OP_AND || value->op == OP_UREM)
        return value_as_int(function, operand(function, value, 1), &bound) &&
               bound - (value->op == OP_UREM) < limit;
    return value_as_int(function, id, &bound) && bound < limit;
}

static bool may_make_poison(const AttrSet *set)
{
    return set->range || set->align_log2 || (set->flags & POISONING_ATTRS);
}

static bool can_arise_in_intrinsic(const Values *values, const Value *call)
{
    const Function *function = values->function;
    const CallSite *site = call_site(function, call);
    const AttrList *callee = effects_of_call(values->effects, call)->callee;
    for (Position i = AT_RESULT; i < (Position)site->argument_count; i++)
        if (may_make_poison(attrs_at(site->attrs, i)) || may_make_poison(attrs_at(callee, i)))
            return true;
    switch (site->intrinsic) {
    case INTRINSIC_ABS:
    case INTRINSIC_CTLZ:
    case INTRINSIC_CTTZ:
        return !is_plainly_below(function, operand(function, call, 1), 1);
    case INTRINSIC_VSCALE:
    case INTRINSIC_THREADLOCAL_ADDRESS:
        return true;
    default:
        return false;
    }
}

uint32_t poison_input_count(const Function *function, const Value *value)
{
    if (value->op == OP_CALL) {
        const IntrinsicInfo *info = &intrinsic_info[value_intrinsic(function, value)];
        return info->only_computes ? info->argument_count : 0;
    }
    return value->op < OP_ALLOCA && value->op != OP_FREEZE ? value->operand_count : 0;
}

/* For a value with no inputs: does the module rule out both undef and poison? */
static bool is_stated_defined(const Values *values, const Value *value)
{
    const Function *function = values->function;
    switch (value->op) {
    case OP_INT:
    case OP_NULL:
    case OP_GLOBAL:
    case OP_ASM:
    case OP_FREEZE:
    case OP_ALLOCA:
        return true;
    case OP_OPAQUE:
        return value->flags & FLAG_DEFINED;
    case OP_ARGUMENT:
        return demands_defined(attrs_at(values->own, (Position)value_id(function, value).index));
    case OP_LOAD:
        return demands_defined(load_promises(function, value));
    default:
        return op_is_call(value->op) && call_demands_defined(values, value, AT_RESULT);
    }
}

bool poison_can_arise(Values *values, ValueId id)
{
    const Function *function = values->function;
    const Value *value = value_at(function, id);
    if (is_stated_defined(values, value) || value->op == OP_UNDEF)
        return false;
    if (!poison_input_count(function, value) || (value->flags & FLAGS_MAKING_POISON))
        return true;
    switch (value->op) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return !is_plainly_below(function, operand(function, value, 1),
                                 type_int_width(value->type));
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
        return !is_plainly_below(
            function, operand(function, value, value->operand_count - 1),
            function_type_at(function, operand_value(function, value, 0)->type)->length);
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_ADDRSPACECAST:
        return true;
    case OP_SHUFFLEVECTOR:
        return value->operand_count < 3 ||
               !is_stated_defined(values, operand_value(function, value, 2));
    case OP_CALL:
        return can_arise_in_intrinsic(values, value);
    default:
        return false;
    }
}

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
        is_stated_defined(values, value) ? 0 : poison_input_count(values->function, value);
    uint8_t *own = &taints->of_value[id.index];
    for (uint32_t i = 0; i < count && (*own & TAINT_BOTH) != TAINT_BOTH; i++) {
        ValueId input = operand(values->function, value, i);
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

bool never_undef_or_poison(Values *values, ValueId value)
{
    return never_undef_or_poison_at(values, value, NO_VALUE);
}
