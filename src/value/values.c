#include "value/values.h"

#include "value/graph.h"
#include "value/poison_tables.h"

Values *values_new(const Function *function, const Flow *flow, const Effects *effects,
                   Context *context, const AttrList *own, Arena *arena, Trace *trace)
{
    Values *values = NEW_RAW(arena, Values, 1);
    *values = (Values){.function = function,
                       .flow = flow,
                       .effects = effects,
                       .context = context,
                       .own = own,
                       .arena = arena,
                       .trace = trace};
    return values;
}

void values_set_context(Values *values, Context *context)
{
    values->context = context;
    if (values->poison)
        values->poison->dooms = NULL;
}

enum { MOST_REVISITED = 2 };

static bool can_revisit(const Values *values, const Node *definition)
{
    OpForm form = op_info[value_at(values->function, definition->value)->op].form;
    return definition->input_count && (form == FORM_INT_BINARY || form == FORM_CAST);
}

/* A value may be computed before the test on its operand. The operands are still what they were, so
 * it can be worked out again from what is known of them at the place. True if that says more. */
static bool revisit(Values *values, const Node *definition, uint32_t place, unsigned depth,
                    Known *known)
{
    Node again, operands[2], *inputs[2] = {&operands[0], &operands[1]};
    bool is_sharper = false;
    for (uint32_t i = 0; i < definition->input_count; i++) {
        ValueId from = definition->inputs[i]->value;
        Node *node = graph_node(values, from, place);
        operands[i].known = *node_known(values, node);
        if (node != definition->inputs[i] &&
            !known_equal(&node->known, &definition->inputs[i]->known)) {
            is_sharper = true;
            if (values->trace)
                node_cite(values, node);
        }
        const Node *below = values->solver->definitions[from.index];
        is_sharper |= depth > 1 && can_revisit(values, below) &&
                      revisit(values, below, place, depth - 1, &operands[i].known);
    }
    if (!is_sharper)
        return false;
    again = *definition;
    again.inputs = inputs;
    Known result = node_evaluate(values, &again, NULL);
    known_intersect(known, &result);
    return true;
}

/* Makes a step for what holds in one block, and cites it. */
static void cite_within(Values *values, TraceMark mark, const Node *node, BlockId block,
                        const Known *known)
{
    const Node *definition = values->solver->definitions[node->value.index];
    if (known_equal(known, &definition->known)) {
        trace_discard(values->trace, mark);
        node_cite(values, definition);
        return;
    }
    node_cite(values, node);
    known_conclude(values, mark, node->value, block, known);
    Topic topic = topic_of_value(TOPIC_RANGE, values->function, node->value);
    topic.other = block.index;
    trace_cite(values->trace, topic);
}

static bool has_tested_input(const Values *values, const Node *definition, unsigned depth)
{
    for (uint32_t i = 0; i < definition->input_count; i++) {
        ValueId input = definition->inputs[i]->value;
        const Node *below = values->solver->definitions[input.index];
        if (conditions_mention(values->conditions, input) ||
            (depth > 1 && can_revisit(values, below) && has_tested_input(values, below, depth - 1)))
            return true;
    }
    return false;
}

/* The answer is the same wherever the nearest condition is, so the last one is kept. */
static const Known *known_again(Values *values, const Node *node, uint32_t place)
{
    const Conditions *conditions = values->conditions;
    Node *definition = values->solver->definitions[node->value.index];
    if (!can_revisit(values, definition) || !has_tested_input(values, definition, MOST_REVISITED))
        return &node->known;
    uint32_t nearest = conditions_find(conditions, place);
    if (nearest == NO_INDEX ||
        conditions->scopes.items[nearest].start <= conditions_place(values, node->value))
        return &node->known;
    if (!definition->revisited)
        definition->revisited = NEW_RAW(values->arena, Known, 1);
    if (definition->revisited_under != nearest || values->trace) {
        definition->revisited_under = nearest;
        *definition->revisited = node->known;
        (void)revisit(values, definition, place, MOST_REVISITED, definition->revisited);
    }
    return definition->revisited;
}

/* The result lasts until the next question. */
static const Known *known_at(Values *values, ValueId value, ValueId at)
{
    const Function *function = values->function;
    assert(values_width(values, value));
    uint32_t place = value_is_constant(function, value) ? NO_INDEX : conditions_place(values, at);
    Node *node = graph_node(values, value, place);
    const Known *known = node_known(values, node);
    TraceMark mark = trace_open(values->trace);
    if (place != NO_INDEX)
        known = known_again(values, node, place);
    if (values->trace)
        cite_within(values, mark, node, id_exists(at) ? value_at(function, at)->block : NO_BLOCK,
                    known);
    return known;
}

Range values_range_at(Values *values, ValueId value, ValueId at)
{
    Int bits;
    if (value_as_int(values->function, value, &bits))
        return range_constant(bits, type_int_width(value_at(values->function, value)->type));
    return known_at(values, value, at)->range;
}

Bits values_bits_at(Values *values, ValueId value, ValueId at)
{
    return known_at(values, value, at)->bits;
}

Int values_multiple_at(Values *values, ValueId value, ValueId at)
{
    return known_multiple(known_at(values, value, at));
}

Range values_range(Values *values, ValueId value)
{
    return values_range_at(values, value, NO_VALUE);
}

Bits values_bits(Values *values, ValueId value)
{
    return values_bits_at(values, value, NO_VALUE);
}

Int values_multiple(Values *values, ValueId value)
{
    return values_multiple_at(values, value, NO_VALUE);
}

Range values_range_on_edge(Values *values, ValueId value, BlockId from, BlockId to)
{
    if (cfg_predecessors(&values->flow->cfg, to).count == 1 &&
        cfg_is_reachable(&values->flow->cfg, from))
        return values_range_at(values, value, (ValueId){block_at(values->function, to)->first});
    Range before = values_range_at(values, value, block_terminator(values->function, from));
    if (range_is_constant(before) || block_at(values->function, from)->successor_count == 1)
        return before;
    Node *node = graph_node_on_edge(values, value, from, to);
    Range range = range_intersect(before, node_known(values, node)->range);
    if (values->trace && !range_equal(range, before))
        node_cite(values, node);
    return range;
}
