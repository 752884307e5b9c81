#include "deduce/draft.h"
#include "deduce/entry.h"
#include "deduce/spread_graph.h"

/* A pointer that advances round a cycle loses a few bytes each time. After this many changes a node
 * gives up its bytes at once. */
enum { MOST_CHANGES = 12 };

PointerFacts graph_site_facts(const Graph *graph, const Site *site, uint32_t source)
{
    PointerFacts facts = site->facts;
    if (source != NO_INDEX) {
        PointerFacts start = graph->facts[source];
        PointerFacts moved = pointer_ahead(start, site->distance);
        facts = pointer_both(facts, site->is_unfreed ? moved : pointer_after_free(moved));
    }
    if (site->may_dangle) {
        facts.lasting = false;
        facts = pointer_after_free(facts);
    }
    if (site->needs_condition || site->needs_nonnull > facts.nonnull || site->needs_align_log2 > facts.align_log2)
        facts.defined = false;
    return facts;
}

static void set_floors(Graph *graph, const Function *function)
{
    const AttrList *known = graph->inputs->summaries->of[function->id.index].attrs;
    for (Position position = AT_RESULT; position < (Position)function->argument_count; position++) {
        TypeId type = position < 0 ? result_type(function) : function->values[position].type;
        if (type_is_pointer(function->module->types, type))
            graph->nodes[node_at(graph->inputs->first_node, function->id, position)].floor =
                pointer_of_attrs(attrs_at(known, position), null_is_valid(function, type));
    }
}

static void add_links(Graph *graph, uint32_t function, Arena *arena)
{
    const Sites *sites = &graph->inputs->sites[function];
    for (const Site *site = sites->items; site != sites->items + sites->count; site++) {
        uint32_t source = graph_node(graph, function, site->source);
        uint32_t target = graph_node(graph, function, site->target);
        if (target == NO_INDEX)
            continue;
        Node *node = &graph->nodes[target];
        if (!node->is_fed)
            node->incoming = ALL_POINTER_FACTS;
        node->is_fed = true;
        if (source == NO_INDEX) {
            node->incoming = pointer_either(node->incoming, graph_site_facts(graph, site, NO_INDEX));
        } else {
            vec_push(arena, &graph->links, (Link){site, target, graph->nodes[source].first_out});
            graph->nodes[source].first_out = graph->links.count - 1;
        }
    }
}

static void build(Graph *graph, Arena *keep, Arena *arena)
{
    const SpreadInputs *inputs = graph->inputs;
    uint32_t count = inputs->module->function_count;
    graph->first_join = NEW_RAW(arena, uint32_t, count + 1);
    graph->first_join[0] = inputs->first_node[count];
    for (uint32_t i = 0; i < count; i++)
        graph->first_join[i + 1] = graph->first_join[i] + inputs->sites[i].join_count;
    graph->node_count = graph->first_join[count];
    graph->facts = NEW_RAW(keep, PointerFacts, graph->node_count);
    graph->nodes = NEW_RAW(arena, Node, graph->node_count);
    for (uint32_t i = 0; i < graph->node_count; i++)
        graph->nodes[i] = (Node){.first_out = NO_INDEX};
    for (uint32_t i = 0; i < count; i++) {
        if (inputs->bodies[i]) {
            set_floors(graph, inputs->bodies[i]);
            add_links(graph, i, arena);
        }
    }
}

/* True if the facts of the node have changed. */
static bool lower(Graph *graph, uint32_t index, PointerFacts arriving)
{
    Node *node = &graph->nodes[index];
    PointerFacts incoming = pointer_either(node->incoming, arriving);
    if (pointer_equal(incoming, node->incoming))
        return false;
    if (node->changes >= MOST_CHANGES && (incoming.bytes != node->incoming.bytes || incoming.bytes_or_null != node->incoming.bytes_or_null))
        incoming.bytes = incoming.bytes_or_null = 0;
    node->incoming = incoming;
    PointerFacts before = graph->facts[index];
    graph->facts[index] = pointer_both(node->floor, incoming);
    return !pointer_equal(before, graph->facts[index]);
}

/* Each node is queued at most once at a time, so the queue is a ring. */
static void settle(Graph *graph, Arena scratch)
{
    uint32_t *queue = NEW_RAW(&scratch, uint32_t, graph->node_count), head = 0, waiting = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        Node *node = &graph->nodes[i];
        graph->facts[i] = pointer_both(node->floor, node->incoming);
        node->is_waiting = node->first_out != NO_INDEX;
        if (node->is_waiting)
            queue[waiting++] = i;
    }
    for (; waiting; waiting--, head = head + 1 < graph->node_count ? head + 1 : 0) {
        uint32_t source = queue[head];
        Node *node = &graph->nodes[source];
        node->is_waiting = false;
        node->changes += node->changes < MOST_CHANGES;
        for (uint32_t i = node->first_out; i != NO_INDEX; i = graph->links.items[i].next) {
            const Link *link = &graph->links.items[i];
            Node *target = &graph->nodes[link->target];
            if (lower(graph, link->target, graph_site_facts(graph, link->site, source)) && !target->is_waiting) {
                target->is_waiting = true;
                queue[(head + waiting++) % graph->node_count] = link->target;
            }
        }
    }
}

const PointerFacts *spread_facts(const SpreadInputs *inputs, Arena *keep, Arena scratch)
{
    Graph graph = {.inputs = inputs};
    build(&graph, keep, &scratch);
    settle(&graph, scratch);
    if (inputs->traces)
        spread_explain(&graph, keep, scratch);
    for (uint32_t function = 0; function < inputs->module->function_count; function++) {
        const Sites *sites = &inputs->sites[function];
        for (Site *site = sites->items; site != sites->items + sites->count; site++)
            site->facts = graph_site_facts(&graph, site, graph_node(&graph, function, site->source));
    }
    return graph.facts;
}

AttrSet spread_attrs(PointerFacts facts, Position position, const AttrSet *function)
{
    bool may_be_freed = position >= 0 && !objects_last_through(function);
    return pointer_attrs(may_be_freed ? pointer_after_free(facts) : facts);
}
