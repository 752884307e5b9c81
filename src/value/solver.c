/* Solves the graph, one strongly connected component at a time (Tarjan 1972), inputs first.
 *
 * A cycle starts from "no value" and grows until it holds still, with widening at the phis that
 * close it; then it is narrowed again. Components and the order within them depend only on the
 * graph, so the answers do not depend on which node was asked for first. */
#include <stdlib.h>

#include "value/graph.h"

enum {
    EXACT_CHANGES = 2, /* of a phi, before it is widened: its first value, and one more */
    WIDENINGS_OF_BITS = 6,
    MOST_SWEEPS = 24,
    NARROWING_SWEEPS = 2,
};

typedef struct {
    Node **nodes;
    uint32_t count;
} Component;

/* ---- Explanations ---- */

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
    Trace *trace = values->trace;
    Topic topic = topic_of_value(TOPIC_RANGE, values->function, value);
    topic.other = block.index;
    AttrRange cover = known_is_empty(known) ? (AttrRange){0} : range_cover(known->range);
    trace_conclude(trace, mark, topic, (Figures){cover.first, cover.last});
    if (!id_exists(block) && (known->bits.zeros | known->bits.ones)) {
        trace_rule(trace, RULE_BITS_WITH_RANGE, NO_VALUE);
        trace_cite(trace, topic);
        trace_conclude(trace, mark, topic_of_value(TOPIC_BITS, values->function, value),
                       (Figures){known->bits.zeros, known->bits.ones});
    }
}

/* Evaluates a node again, to hear its rules. Inputs that come round a loop are not cited: they have
 * no step yet, and the rule of induction stands for them. */
static void explain(Values *values, const Node *node)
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

/* ---- Cycles ---- */

/* Does the node read one that a sweep comes to later? Every cycle has such a node. */
static bool closes_cycle(const Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->state == NODE_OPEN && node->inputs[i]->rank >= node->rank)
            return true;
    return false;
}

/* A carry moves up one bit in each round, so all bits from the lowest that changed are given up. If
 * they go on changing, so are the rest. */
static Bits widen_bits(Bits previous, Bits next, unsigned changes)
{
    Int changed = (previous.zeros ^ next.zeros) | (previous.ones ^ next.ones);
    Int kept = changed && changes > WIDENINGS_OF_BITS ? 0 : (changed & -changed) - 1;
    return (Bits){next.zeros & kept, next.ones & kept};
}

/* Makes the node cover `next` too. True if that changed it. */
static bool grow(Node *node, Known next)
{
    known_unite(&next, &node->known);
    if (known_equal(&next, &node->known))
        return false;
    if (++node->changes > EXACT_CHANGES) {
        next.range = range_widen(node->known.range, next.range);
        next.bits = widen_bits(node->known.bits, next.bits, node->changes);
    }
    node->known = next;
    return true;
}

static bool grow_until_still(Values *values, Component component)
{
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool changed = false;
        for (uint32_t i = 0; i < component.count; i++) {
            Node *node = component.nodes[i];
            if (node->closes)
                changed |= grow(node, node_evaluate(values, node, NULL));
            else
                node->known = node_evaluate(values, node, NULL);
        }
        if (!changed && sweep > 0)
            return true;
    }
    return false;
}

/* What is known is true by now, and so is all that follows from it. */
static bool narrow(Values *values, Component component)
{
    bool changed = false;
    for (uint32_t i = 0; i < component.count; i++) {
        Node *node = component.nodes[i];
        Known next = node_evaluate(values, node, NULL);
        if (node->closes) {
            known_intersect(&next, &node->known);
            changed |= !known_equal(&next, &node->known);
        }
        node->known = next;
    }
    return changed;
}

static int by_rank(const void *a, const void *b)
{
    uint64_t first = (*(Node *const *)a)->rank, second = (*(Node *const *)b)->rank;
    return (first > second) - (first < second);
}

static void solve_cycle(Values *values, Component component)
{
    qsort((void *)component.nodes, component.count, sizeof(Node *), by_rank);
    for (uint32_t i = 0; i < component.count; i++) {
        Node *node = component.nodes[i];
        node->known = known_of_range(range_empty(values_width(values, node->value)));
        node->closes = closes_cycle(node);
        node->changes = 0;
    }
    if (!grow_until_still(values, component))
        for (uint32_t i = 0; i < component.count; i++)
            component.nodes[i]->known = known_nothing(component.nodes[i]->known.range.width);
    for (unsigned sweep = 0; sweep < NARROWING_SWEEPS && narrow(values, component); sweep++)
        continue;
}

/* ---- Components ---- */

static bool reads_itself(const Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] == node)
            return true;
    return false;
}

/* The component is all that was opened since its root. */
static void solve_component(Values *values, Node *root)
{
    Solver *solver = values->solver;
    Component component = {solver->open.items + root->number, solver->open.count - root->number};
    solver->open.count = root->number;
    if (component.count == 1 && !reads_itself(root)) {
        root->closes = false;
        root->known = node_evaluate(values, root, NULL);
    } else {
        solve_cycle(values, component);
    }
    for (uint32_t i = 0; i < component.count; i++) {
        if (values->trace)
            explain(values, component.nodes[i]);
        component.nodes[i]->state = NODE_SOLVED;
    }
}

static void open_node(Values *values, Node *node)
{
    Solver *solver = values->solver;
    graph_connect(values, node);
    node->state = NODE_OPEN;
    node->number = node->lowest = solver->open.count;
    node->next_input = 0;
    vec_push(values->arena, &solver->open, node);
    vec_push(values->arena, &solver->path, node);
}

void graph_solve(Values *values, Node *node)
{
    Solver *solver = values->solver;
    assert(solver->path.count == 0 && node->state == NODE_NEW);
    open_node(values, node);
    while (solver->path.count) {
        node = vec_last(&solver->path);
        if (node->next_input == node->input_count) {
            solver->path.count--;
            if (node->lowest == node->number)
                solve_component(values, node);
            continue;
        }
        Node *next = node->inputs[node->next_input];
        if (next->state == NODE_NEW) {
            open_node(values, next);
            continue;
        }
        if (next->state == NODE_OPEN)
            node->lowest = MIN_OF(node->lowest, next->lowest);
        node->next_input++;
    }
}
