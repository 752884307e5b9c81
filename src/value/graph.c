#include "value/graph.h"

#include "value/overflow.h"
#include "value/poison_tables.h"

/* The order of the nodes at one place. Conditions of the index come first, by their own order. */
static const uint32_t rank_of_arm = 1U << 30, rank_of_definition = 1U << 31;

static uint64_t rank_at(uint32_t place, uint32_t order)
{
    return (uint64_t)place << 32 | order;
}

static Node *node_new(Values *values, ValueId value)
{
    Node *node = NEW_RAW(values->arena, Node, 1);
    node->inputs = NULL;
    node->input_count = 0;
    node->value = value;
    node->condition.site = NO_VALUE;
    node->mention = node->revisited_under = NO_INDEX;
    node->revisited = NULL;
    node->state = NODE_NEW;
    return node;
}

__attribute__((noinline)) static Solver *solver_new(Values *values)
{
    values->solver = NEW(values->arena, Solver, 1);
    values->solver->definitions = NEW(values->arena, Node *, values->function->value_count);
    return values->solver;
}

static inline Solver *solver_of(Values *values)
{
    return values->solver ? values->solver : solver_new(values);
}

/* Many nodes are integers, which need no solving. */
static Node *definition_new(Values *values, ValueId value)
{
    Node *node = node_new(values, value);
    Int bits;
    if (value_as_int(values->function, value, &bits)) {
        node->known = known_constant(bits, values_width(values, value));
        node->state = NODE_SOLVED;
    }
    return node;
}

static inline Node *definition_node(Values *values, ValueId value)
{
    Node **slot = &solver_of(values)->definitions[value.index];
    if (!*slot)
        *slot = definition_new(values, value);
    return *slot;
}

static Node *mention_node(Values *values, ValueId value, uint32_t mention)
{
    const Conditions *conditions = values->conditions;
    Solver *solver = solver_of(values);
    if (!solver->restrictions)
        solver->restrictions = NEW(values->arena, Node *, conditions->found.count);
    if (!solver->restrictions[mention]) {
        Node *node = node_new(values, value);
        node->mention = mention;
        node->condition = conditions_of_mention(conditions, mention);
        node->layers = conditions->mentions[mention].layers;
        node->rank = rank_at(conditions->mention_scopes[mention].start, mention);
        solver->restrictions[mention] = node;
    }
    return solver->restrictions[mention];
}

Node *graph_node(Values *values, ValueId value, uint32_t place)
{
    uint32_t mention =
        place == NO_INDEX ? NO_INDEX : conditions_find_mention(values->conditions, value, place);
    return mention == NO_INDEX ? definition_node(values, value)
                               : mention_node(values, value, mention);
}

static void connect_restriction(Values *values, Node *node, Node *base)
{
    node->inputs = NEW_RAW(values->arena, Node *, 2);
    node->inputs[node->input_count++] = base;
    if (id_exists(node->condition.right))
        node->inputs[node->input_count++] = graph_node(
            values, node->condition.right, conditions_place(values, node->condition.site));
}

/* How many layers lie between a side of a condition and the value; more than MOST_LAYERS if the
 * value is not below it. */
static unsigned layers_between(const Values *values, ValueId side, ValueId value)
{
    unsigned layers = 0;
    for (; layers <= MOST_LAYERS && id_exists(side); layers++, side = layer_below(values, side))
        if (id_equal(side, value))
            return layers;
    return MOST_LAYERS + 1;
}

/* Puts a node on top of `base` for each condition that bears on its value. They are not shared. */
static Node *restrict_by(Values *values, Node *base, const ConditionList *list, uint64_t rank)
{
    for (uint32_t i = 0; i < list->count; i++) {
        Condition condition = list->items[i];
        unsigned layers = layers_between(values, condition.left, base->value);
        unsigned on_right = layers_between(values, condition.right, base->value);
        if (MIN_OF(layers, on_right) > MOST_LAYERS)
            continue;
        Node *node = node_new(values, base->value);
        node->condition = on_right < layers ? condition_swapped(condition) : condition;
        node->layers = (uint8_t)MIN_OF(layers, on_right);
        node->rank = rank + i;
        connect_restriction(values, node, base);
        base = node;
    }
    return base;
}

Node *graph_node_under(Values *values, ValueId value, uint32_t place, const ConditionList *list)
{
    return restrict_by(values, graph_node(values, value, place), list, 0);
}

Node *graph_node_on_edge(Values *values, ValueId value, BlockId from, BlockId to)
{
    uint32_t place = conditions_place(values, block_terminator(values->function, from));
    Node *node = graph_node(values, value, place);
    if (place == NO_INDEX || value_is_constant(values->function, value) ||
        block_at(values->function, from)->successor_count == 1)
        return node;
    ConditionList list;
    conditions_of_edge(values, from, to, &list);
    return restrict_by(values, node, &list, rank_at(place, rank_of_definition + 1));
}

static void connect_phi(Values *values, Node *node, const Value *phi)
{
    const Function *function = values->function;
    node->inputs = NEW_RAW(values->arena, Node *, phi->operand_count);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = phi_source(function, phi, i);
        if (cfg_is_reachable(&values->flow->cfg, from))
            node->inputs[node->input_count++] =
                graph_node_on_edge(values, operand(function, phi, i), from, phi->block);
    }
}

/* A select may test one choice for an undef value and yield another. So its condition speaks of an
 * arm only if that is never undef. */
static void restrict_arms(Values *values, Node *node, const Value *select, uint32_t place)
{
    ValueId test = operand(values->function, select, 0);
    for (uint32_t arm = 1; arm <= 2; arm++) {
        Node *input = node->inputs[arm];
        if (value_is_constant(values->function, input->value))
            continue;
        ConditionList list;
        conditions_of_test(values, test, arm == 1, node->value, &list);
        Node *restricted = restrict_by(values, input, &list, rank_at(place, rank_of_arm));
        if (restricted != input && !(poison_taints(values, input->value) & TAINT_UNDEF))
            node->inputs[arm] = restricted;
    }
}

/* The values that the definition is computed from are the first `count` operands of `from`. */
typedef struct {
    const Value *from;
    uint32_t count;
} Operands;

static Operands operands_of(Values *values, const Value *value)
{
    const Function *function = values->function;
    Operands all = {value, value->operand_count}, none = {value, 0};
    switch (value->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
    case OP_INTTOPTR:
    case OP_BITCAST:
    case OP_ICMP:
    case OP_SELECT:
    case OP_GEP:
        return all;
    case OP_FREEZE:
        return poison_taints(values, operand(function, value, 0)) ? none : all;
    case OP_EXTRACTVALUE: {
        const Value *pair = operand_value(function, value, 0);
        return overflow_of(function, pair).op ? (Operands){pair, 2} : none;
    }
    case OP_CALL: {
        const IntrinsicInfo *info = &intrinsic_info[value_intrinsic(function, value)];
        return info->only_computes ? (Operands){value, info->argument_count} : none;
    }
    default:
        return op_info[value->op].form == FORM_INT_BINARY ? all : none;
    }
}

/* A definition has either all its inputs, or none if one of them is of a type that we leave out. */
static void connect_definition(Values *values, Node *node)
{
    const Function *function = values->function;
    const Value *value = value_at(function, node->value);
    if (id_exists(value->block) && !cfg_is_reachable(&values->flow->cfg, value->block))
        return;
    Operands operands = operands_of(values, value);
    for (uint32_t i = 0; i < operands.count; i++)
        if (!values_width(values, operand(function, operands.from, i)))
            return;
    if (!operands.count && value->op != OP_PHI)
        return;

    uint32_t place = conditions_place(values, node->value);
    node->rank = rank_at(place, rank_of_definition);
    if (value->op == OP_PHI) {
        connect_phi(values, node, value);
        return;
    }
    node->inputs = NEW_RAW(values->arena, Node *, operands.count);
    node->input_count = operands.count;
    for (uint32_t i = 0; i < operands.count; i++)
        node->inputs[i] = graph_node(values, operand(function, operands.from, i), place);
    if (value->op == OP_SELECT && place != NO_INDEX)
        restrict_arms(values, node, value, place);
}

void graph_connect(Values *values, Node *node)
{
    if (!node_is_restriction(node)) {
        connect_definition(values, node);
    } else if (node->mention != NO_INDEX) {
        uint32_t parent = values->conditions->mention_scopes[node->mention].parent;
        connect_restriction(values, node,
                            parent == NO_INDEX ? definition_node(values, node->value)
                                               : mention_node(values, node->value, parent));
    }
}
