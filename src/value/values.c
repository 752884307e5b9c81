#include "value/values.h"

#include "value/graph.h"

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

enum { MOST_REVISITED = 2 };

/* A value may be computed before the test on its operand. The operands are still what they were, so
 * it can be worked out again from what is known of them at the place. True if that says more. */
static bool revisit(Values *values, ValueId id, uint32_t place, unsigned depth, Known *known)
{
    const Node *definition = values->solver->definitions[id.index];
    const Value *value = value_at(values->function, id);
    OpForm form = op_info[value->op].form;
    if ((form != FORM_INT_BINARY && form != FORM_CAST) || definition->input_count == 0)
        return false;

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
        is_sharper |= depth > 1 && revisit(values, from, place, depth - 1, &operands[i].known);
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

/* The result is in the graph, or in `storage`. */
static const Known *known_at(Values *values, ValueId value, ValueId at, Known *storage)
{
    const Function *function = values->function;
    assert(values_width(values, value));
    Int bits;
    if (value_as_int(function, value, &bits)) {
        *storage = known_constant(bits, type_int_width(value_at(function, value)->type));
        return storage;
    }
    uint32_t place = conditions_place(values, at);
    Node *node = graph_node(values, value, place);
    const Known *known = node_known(values, node);
    TraceMark mark = trace_open(values->trace);
    if (place != NO_INDEX && values->conditions->count &&
        !id_equal(value_at(function, value)->block, value_at(function, at)->block)) {
        *storage = *known;
        if (revisit(values, value, place, MOST_REVISITED, storage))
            known = storage;
    }
    if (values->trace)
        cite_within(values, mark, node, id_exists(at) ? value_at(function, at)->block : NO_BLOCK,
                    known);
    return known;
}

Range values_range_at(Values *values, ValueId value, ValueId at)
{
    Known storage;
    return known_at(values, value, at, &storage)->range;
}

Bits values_bits_at(Values *values, ValueId value, ValueId at)
{
    Known storage;
    return known_at(values, value, at, &storage)->bits;
}

Int values_multiple_at(Values *values, ValueId value, ValueId at)
{
    Known storage;
    return known_multiple(known_at(values, value, at, &storage));
}

bool values_nonzero_at(Values *values, ValueId value, ValueId at)
{
    Known storage;
    TraceMark mark = trace_open(values->trace);
    if (known_at(values, value, at, &storage)->range.umin > 0)
        return true;
    trace_discard(values->trace, mark);
    return false;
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
    Range before = values_range_at(values, value, block_terminator(values->function, from));
    Node *node = graph_node_on_edge(values, value, from, to);
    Range range = range_intersect(before, node_known(values, node)->range);
    if (values->trace && !range_equal(range, before))
        node_cite(values, node);
    return range;
}
