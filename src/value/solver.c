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
    uint32_t clock; /* counts evaluations */
} Component;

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

/* Makes `next` cover what the node has too. */
static void grow(Node *node, Known *next)
{
    known_unite(next, &node->known);
    if (!known_equal(next, &node->known) && ++node->changes > EXACT_CHANGES) {
        next->range = range_widen(node->known.range, next->range);
        next->bits = widen_bits(node->known.bits, next->bits, node->changes);
    }
}

static bool is_stale(const Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->state == NODE_OPEN &&
            node->inputs[i]->changed_at >= node->evaluated_at)
            return true;
    return false;
}

/* Evaluates each node whose inputs have changed. While it narrows, all that is known is true, and
 * so is all that follows from it. True if a node that closes the cycle changed. */
static bool sweep(Values *values, Component *component, bool narrows)
{
    bool changed = false;
    for (uint32_t i = 0; i < component->count; i++) {
        Node *node = component->nodes[i];
        if (!is_stale(node))
            continue;
        Known next = node_evaluate(values, node, NULL);
        node->evaluated_at = ++component->clock;
        if (node->closes && narrows)
            known_intersect(&next, &node->known);
        else if (node->closes)
            grow(node, &next);
        if (known_equal(&next, &node->known))
            continue;
        node->known = next;
        node->changed_at = component->clock;
        changed |= node->closes;
    }
    return changed;
}

/* Nodes that do not close the cycle follow from those that do, earlier in the same sweep. */
static bool grow_until_still(Values *values, Component *component)
{
    for (unsigned count = 0; count < MOST_SWEEPS; count++)
        if (!sweep(values, component, false) && count > 0)
            return true;
    return false;
}

/* A counter does not come to rest by itself, so it is widened at once. */
static bool has_counter(const Values *values, const Component *component)
{
    for (uint32_t i = 0; i < component->count; i++) {
        Opcode op = value_at(values->function, component->nodes[i]->value)->op;
        if (op == OP_ADD || op == OP_GEP)
            return true;
    }
    return false;
}

static int by_rank(const void *a, const void *b)
{
    uint64_t first = (*(Node *const *)a)->rank, second = (*(Node *const *)b)->rank;
    return (first > second) - (first < second);
}

/* Most cycles have three or four nodes. */
static void sort_by_rank(Node **nodes, uint32_t count)
{
    enum { FEW = 16 };
    if (count > FEW) {
        qsort((void *)nodes, count, sizeof(Node *), by_rank);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        Node *node = nodes[i];
        uint32_t place = i;
        for (; place > 0 && nodes[place - 1]->rank > node->rank; place--)
            nodes[place] = nodes[place - 1];
        nodes[place] = node;
    }
}

static void solve_cycle(Values *values, Component *component)
{
    sort_by_rank(component->nodes, component->count);
    bool widens_at_once = has_counter(values, component);
    for (uint32_t i = 0; i < component->count; i++) {
        Node *node = component->nodes[i];
        node->known = known_empty(values_width(values, node->value));
        node->closes = closes_cycle(node);
        node->changes = widens_at_once;
        node->evaluated_at = node->changed_at = 0;
    }
    bool is_still = grow_until_still(values, component);
    for (uint32_t i = 0; i < component->count; i++) {
        Node *node = component->nodes[i];
        if (!is_still)
            node->known = known_nothing(node->known.range.width);
        if (!is_still || node->closes)
            node->evaluated_at = 0;
    }
    for (unsigned count = 0; count < NARROWING_SWEEPS && sweep(values, component, true); count++)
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

static void mark_solved(Values *values, Node *node)
{
    if (values->trace)
        node_explain(values, node);
    node->state = NODE_SOLVED;
}

static void solve_alone(Values *values, Node *node)
{
    node->closes = false;
    node->known = node_evaluate(values, node, NULL);
    mark_solved(values, node);
}

/* The component is all that was opened since its root. */
static void solve_component(Values *values, Node *root)
{
    Solver *solver = values->solver;
    Component component = {solver->open.items + root->number, solver->open.count - root->number};
    solver->open.count = root->number;
    if (component.count == 1 && !reads_itself(root)) {
        solve_alone(values, root);
        return;
    }
    solve_cycle(values, &component);
    for (uint32_t i = 0; i < component.count; i++)
        mark_solved(values, component.nodes[i]);
}

static void open_node(Values *values, Node *node)
{
    Solver *solver = values->solver;
    graph_connect(values, node);
    uint32_t ready = 0;
    while (ready < node->input_count && node->inputs[ready]->state == NODE_SOLVED)
        ready++;
    if (ready == node->input_count) {
        solve_alone(values, node);
        return;
    }
    node->state = NODE_OPEN;
    node->number = node->lowest = solver->open.count;
    node->next_input = ready;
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
