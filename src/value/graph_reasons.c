/* The steps of a proof for the nodes of the graph. Nothing here runs without a trace. */
#include "value/graph.h"

enum { MOST_CITED_CONDITIONS = 64 };

static void cite_definition(Values *values, const Node *node)
{
    if (node->state == NODE_SOLVED && !known_says_nothing(&node->known) &&
        (id_exists(value_at(values->function, node->value)->block) ||
         value_is_argument(values->function, node->value)))
        trace_cite(values->trace, topic_of_value(TOPIC_RANGE, values->function, node->value));
}

static void cite_chain(Values *values, const Node *node, bool with_other_sides)
{
    for (unsigned i = 0; node_is_restriction(node) && i < MOST_CITED_CONDITIONS; i++) {
        if (!known_equal(&node->known, &node->inputs[0]->known)) {
            condition_note(values, &node->condition);
            if (with_other_sides && node->input_count > 1)
                cite_chain(values, node->inputs[1], false);
        }
        node = node->inputs[0];
    }
    cite_definition(values, values->solver->definitions[node->value.index]);
}

void node_cite(Values *values, const Node *node)
{
    cite_chain(values, node, true);
}

void known_conclude(Values *values, TraceMark mark, ValueId value, BlockId block,
                    const Known *known)
{
    Topic topic = topic_of_value(TOPIC_RANGE, values->function, value);
    topic.other = block.index;
    AttrRange cover = known_is_empty(known) ? (AttrRange){0} : range_cover(known->range);
    trace_conclude(values->trace, mark, topic, (Figures){cover.first, cover.last});
}

/* The node is evaluated again, to hear its rules. Inputs that come round a loop are not cited: they
 * have no step yet, and the rule of induction stands for them. */
void node_explain(Values *values, const Node *node)
{
    if (node_is_restriction(node) || known_says_nothing(&node->known) ||
        value_is_constant(values->function, node->value))
        return;
    TraceMark mark = trace_open(values->trace);
    if (node->closes)
        trace_rule(values->trace, RULE_RANGE_BY_INDUCTION, NO_VALUE);
    else
        (void)node_evaluate(values, node, values->trace);
    for (uint32_t i = 0; i < node->input_count; i++)
        node_cite(values, node->inputs[i]);
    known_conclude(values, mark, node->value, NO_BLOCK, &node->known);
}
