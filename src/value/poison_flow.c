/* Which values poison is sure to flow into, and what its presence in one value says of another. */
#include "value/graph.h"
#include "value/overflow.h"
#include "value/poison_tables.h"

/* ---- Walks ---- */

/* A breadth-first walk over values. A new stamp forgets the last walk in O(1). */
typedef struct {
    uint32_t *stamps, stamp;
    VEC(ValueId) reached;
} Walk;

/* The cone of a value is the value, and all whose poison would make it poison. */
typedef struct Cones {
    Walk cone, other;
} Cones;

static Cones *cones_of(Values *values)
{
    Poison *poison = poison_tables(values);
    if (!poison->cones) {
        poison->cones = NEW(values->arena, Cones, 1);
        poison->cones->cone.stamps = NEW(values->arena, uint32_t, values->function->value_count);
        poison->cones->other.stamps = NEW(values->arena, uint32_t, values->function->value_count);
    }
    return poison->cones;
}

static void walk_restart(Walk *walk)
{
    walk->stamp++;
    walk->reached.count = 0;
}

static bool walk_has(const Walk *walk, ValueId value)
{
    return walk->stamps[value.index] == walk->stamp;
}

static void walk_add(Values *values, Walk *walk, ValueId value)
{
    if (walk_has(walk, value))
        return;
    walk->stamps[value.index] = walk->stamp;
    vec_push(values->arena, &walk->reached, value);
}

/* Adds the values whose poison goes straight into this one. */
static void walk_back(Values *values, Walk *walk, ValueId id)
{
    const Function *function = values->function;
    const Value *value = value_at(function, id);
    uint32_t count = value->op == OP_PHI ? 0 : poison_input_count(function, value);
    for (uint32_t i = 0; i < count; i++)
        if (poison_spreads(function, value, i) && operand_value(function, value, i)->op != OP_INT)
            walk_add(values, walk, operand(function, value, i));
    const Joins *joins = values->poison->joins;
    for (uint32_t i = joins->first_of_join[id.index];
         i < joins->items.count && id_equal(joins->items.items[i].join, id); i++)
        walk_add(values, walk, joins->items.items[i].source);
}

/* Returns how many steps it took. */
static uint32_t walk_cone(Values *values, Walk *walk, uint32_t most_steps)
{
    uint32_t steps = 0;
    for (; steps < walk->reached.count && steps < most_steps; steps++)
        walk_back(values, walk, walk->reached.items[steps]);
    return steps;
}

/* ---- Joins ---- */

enum { MOST_SOURCES = 4, STEPS_FOR_A_CHOICE = 16, SPARE_STEPS_FOR_A_VALUE = 4 };

typedef struct {
    ValueId items[MOST_SOURCES];
    uint32_t count;
} Sources;

/* Cuts `sources` down to the nearest values that are in their cone and in that of `choice`. A long
 * search is paid for from `*spare`, which the whole function shares. */
static void keep_common(Values *values, Sources *sources, ValueId choice, uint32_t *spare)
{
    Cones *cones = cones_of(values);
    uint32_t most_steps = STEPS_FOR_A_CHOICE + *spare / 2;
    walk_restart(&cones->cone);
    for (uint32_t i = 0; i < sources->count; i++)
        walk_add(values, &cones->cone, sources->items[i]);
    uint32_t first_steps = walk_cone(values, &cones->cone, most_steps), steps = 0;

    sources->count = 0;
    walk_restart(&cones->other);
    walk_add(values, &cones->other, choice);
    for (; steps < cones->other.reached.count && steps < most_steps; steps++) {
        ValueId value = cones->other.reached.items[steps];
        if (!walk_has(&cones->cone, value))
            walk_back(values, &cones->other, value);
        else if (sources->count < MOST_SOURCES && !value_is_constant(values->function, value))
            sources->items[sources->count++] = value;
    }
    *spare -= MIN_OF(*spare, MAX_OF(first_steps, steps));
}

/* Over an edge that retreats, a phi takes the value of an earlier round, which says nothing of the
 * present one. Over other edges, the source cannot change until the phi does. */
static void add_join(Values *values, ValueId id, uint32_t *spare)
{
    const Function *function = values->function;
    const Value *join = value_at(function, id);
    uint32_t first = join->op == OP_SELECT;
    for (uint32_t i = first; i < join->operand_count; i++)
        if (value_is_constant(function, operand(function, join, i)) ||
            (join->op == OP_PHI &&
             cfg_edge_retreats(&values->flow->cfg, phi_source(function, join, i), join->block)))
            return;
    if (first == join->operand_count)
        return;

    Sources sources = {{operand(function, join, first)}, 1};
    for (uint32_t i = first + 1; i < join->operand_count && sources.count; i++)
        keep_common(values, &sources, operand(function, join, i), spare);
    Joins *joins = values->poison->joins;
    joins->first_of_join[id.index] = joins->items.count;
    for (uint32_t i = 0; i < sources.count; i++) {
        uint32_t *head = &joins->first_of_source[sources.items[i].index];
        vec_push(values->arena, &joins->items, (Join){id, sources.items[i], *head});
        *head = joins->items.count - 1;
    }
}

const Joins *poison_joins(Values *values)
{
    Poison *poison = poison_tables(values);
    if (poison->joins)
        return poison->joins;
    const Function *function = values->function;
    poison->joins = NEW(values->arena, Joins, 1);
    poison->joins->first_of_join = NEW_NONE(values->arena, uint32_t, function->value_count);
    poison->joins->first_of_source = NEW_NONE(values->arena, uint32_t, function->value_count);
    uint32_t spare = SPARE_STEPS_FOR_A_VALUE * function->value_count;
    const Cfg *cfg = &values->flow->cfg;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const Block *block = block_at(function, cfg->order[i]);
        for (ValueId id = {block->first}; id.index < block->end; id.index++)
            if (value_at(function, id)->op == OP_SELECT || value_at(function, id)->op == OP_PHI)
                add_join(values, id, &spare);
    }
    return poison->joins;
}

/* ---- Implication ---- */

/* Where ranges are taken: at `at` under more conditions, or else where each value is computed. */
typedef struct {
    Values *values;
    ValueId at;
    const ConditionList *assumed;
} Setting;

static const Known *known_operand(const Setting *setting, ValueId id, uint32_t index)
{
    Values *values = setting->values;
    ValueId input = operand(values->function, value_at(values->function, id), index);
    uint32_t place = conditions_place(values, id_exists(setting->at) ? setting->at : id);
    Node *node = graph_node_under(values, input, place, setting->assumed);
    const Known *known = node_known(values, node);
    if (values->trace)
        node_cite(values, node);
    return known;
}

static bool cast_is_harmless(const Value *cast, Range from)
{
    if (cast->op == OP_ZEXT)
        return from.smin >= 0;
    return !(cast->flags & (FLAG_NUW | FLAG_NSW) & ~range_fits(from, type_int_width(cast->type)));
}

static bool binary_is_harmless(const Value *value, const Known *a, const Known *b)
{
    unsigned width = a->range.width, wraps = value->flags & (FLAG_NUW | FLAG_NSW);
    switch (value->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        return !(wraps & ~range_no_wrap(value->op, a->range, b->range));
    case OP_SHL:
        return b->range.umax < width && !(wraps & ~range_no_wrap(OP_SHL, a->range, b->range));
    case OP_LSHR:
    case OP_ASHR:
        return b->range.umax < width && (!(value->flags & FLAG_EXACT) ||
                                         b->range.umax <= bits_trailing_zeros(a->bits, width));
    case OP_OR:
        return (a->bits.zeros | b->bits.zeros) == int_mask(width);
    case OP_ICMP:
        return (a->range.smin >= 0 && b->range.smin >= 0) ||
               (a->range.smax < 0 && b->range.smax < 0);
    default:
        return false;
    }
}

/* Do the ranges of its operands keep the instruction from making poison of its own? */
static bool is_harmless(const Setting *setting, ValueId id)
{
    const Function *function = setting->values->function;
    const Value *value = value_at(function, id);
    bool is_cast = value->op == OP_ZEXT || value->op == OP_TRUNC;
    if ((!is_cast && value->op != OP_ICMP && op_info[value->op].form != FORM_INT_BINARY) ||
        !type_int_width(value->type) || !values_width(setting->values, operand(function, value, 0)))
        return false;
    const Known *a = known_operand(setting, id, 0);
    bool harmless = is_cast ? cast_is_harmless(value, a->range)
                            : binary_is_harmless(value, a, known_operand(setting, id, 1));
    return harmless && because_of(setting->values->trace, RULE_FLAGS_HOLD, id, true);
}

/* If the value is poison, is one of its inputs poison as a whole? An input with parts may have
 * poison in just one, unless it is the pair that an overflow intrinsic makes of two scalars. */
static bool only_passes_poison_on(const Setting *setting, ValueId id)
{
    Values *values = setting->values;
    const Function *function = values->function;
    const Value *value = value_at(function, id);
    uint32_t count = poison_input_count(function, value);
    for (uint32_t i = 0; i < count; i++) {
        const Value *input = operand_value(function, value, i);
        bool is_pair = overflow_of(function, input).op &&
                       !has_parts(function, operand_value(function, input, 0));
        if (has_parts(function, input) && !is_pair)
            return false;
        if (value->op == OP_PHI &&
            cfg_edge_retreats(&values->flow->cfg, phi_source(function, value, i), value->block))
            return false;
    }
    return count && (!poison_can_arise(values, id) || is_harmless(setting, id));
}

/* Every way in which `a` can be poison must start in the cone of `b`. Past a phi, an input may not
 * dominate the point at which we ask, so what holds there says nothing of it. */
static bool implies(Setting setting, ValueId a, ValueId b, uint32_t most_steps)
{
    Values *values = setting.values;
    const Function *function = values->function;
    (void)poison_joins(values);
    Cones *cones = cones_of(values);
    walk_restart(&cones->cone);
    walk_add(values, &cones->cone, b);
    /* Neither side of a comparison that the test has relied on is poison. */
    for (uint32_t i = 0; i < setting.assumed->count; i++) {
        const Condition *condition = &setting.assumed->items[i];
        walk_add(values, &cones->cone, condition->left);
        if (id_exists(condition->right))
            walk_add(values, &cones->cone, condition->right);
    }
    (void)walk_cone(values, &cones->cone, most_steps);

    Walk *walk = &cones->other;
    walk_restart(walk);
    walk_add(values, walk, a);
    ConditionList none = {0};
    for (uint32_t step = 0; step < walk->reached.count; step++) {
        ValueId id = walk->reached.items[step];
        const Value *value = value_at(function, id);
        if (walk_has(&cones->cone, id)) {
            trace_rule(values->trace, RULE_POISON_SHARED, id);
            continue;
        }
        if (!(poison_taints(values, id) & TAINT_POISON))
            continue;
        if (step >= most_steps || value->operand_count > most_steps)
            return false;
        Setting here = setting;
        if (id_exists(here.at) && !flow_precedes(function, values->flow, id, here.at))
            here = (Setting){values, NO_VALUE, &none};
        if (only_passes_poison_on(&here, id)) {
            for (uint32_t i = 0; i < poison_input_count(function, value); i++)
                walk_add(values, walk, operand(function, value, i));
        } else if (!never_poison_at(values, id, here.at)) {
            return because_of(values->trace, BLOCKED_POISON_OF_ITS_OWN, id, false);
        }
    }
    return because(values->trace, RULE_POISON_PASSED_ON, true);
}

bool poison_implies(Values *values, ValueId a, ValueId b)
{
    TraceMark mark = trace_open(values->trace);
    Topic topic = topic_of_pair(TOPIC_IMPLIES_POISON, values->function, a, b);
    ConditionList none = {0};
    if (!implies((Setting){values, NO_VALUE, &none}, a, b, UINT32_MAX)) {
        trace_give_up(values->trace, mark, topic);
        return false;
    }
    trace_conclude(values->trace, mark, topic, NO_FIGURES);
    trace_cite(values->trace, topic);
    return true;
}

enum { STEPS_FOR_A_TEST = 128 };

/* If an operand is undef, one choice for it may fail the test and another make `a` poison. But then
 * a choice that passes the test was open too, with the same poison. */
bool poison_implies_unless(Values *values, ValueId a, ValueId test, bool truth, ValueId at)
{
    ConditionList otherwise;
    conditions_of_test(values, test, !truth, at, &otherwise);
    return implies((Setting){values, at, &otherwise}, a, test, STEPS_FOR_A_TEST);
}
