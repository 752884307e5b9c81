#include "deduce/draft.h"
#include "deduce/entry.h"
#include "deduce/spread_graph.h"

/* A pointer that advances round a cycle loses a few bytes each time. After this many changes a node
 * gives up its bytes at once. */
enum { MOST_CHANGES = 12 };

static void set_floors(Network *network, const Function *function)
{
    const AttrList *known = network->inputs->summaries->of[function->id.index].attrs;
    for (Position position = AT_RESULT;
         position < nodes_end(network->inputs->first_node, function->id); position++) {
        TypeId type = position < 0 ? result_type(function) : function->values[position].type;
        if (type_is_pointer(function->module->types, type))
            network->nodes[node_at(network->inputs->first_node, function->id, position)].floor =
                pointer_of_attrs(attrs_at(known, position), null_is_valid(function, type));
    }
}

static void add_links(Network *network, uint32_t function, Arena *arena)
{
    const Sites *sites = &network->inputs->sites[function];
    for (const Site *site = sites->items; site != sites->items + sites->count; site++) {
        uint32_t source = network_node(network, function, site->source);
        uint32_t target = network_node(network, function, site->target);
        if (target == NO_INDEX)
            continue;
        Node *node = &network->nodes[target];
        if (!node->is_fed)
            node->incoming = ALL_POINTER_FACTS;
        node->is_fed = true;
        if (source == NO_INDEX) {
            node->incoming =
                pointer_either(node->incoming, network_site_facts(network, site, NO_INDEX));
        } else {
            vec_push(arena, &network->links,
                     (Link){site, target, network->nodes[source].first_out});
            network->nodes[source].first_out = network->links.count - 1;
        }
    }
}

static void build(Network *network, Arena *keep, Arena *arena)
{
    const SpreadInputs *inputs = network->inputs;
    uint32_t count = inputs->module->function_count;
    network->first_join = NEW_RAW(arena, uint32_t, count + 1);
    network->first_join[0] = inputs->first_node[count];
    for (uint32_t i = 0; i < count; i++)
        network->first_join[i + 1] = network->first_join[i] + inputs->sites[i].join_count;
    network->node_count = network->first_join[count];
    network->facts = NEW_RAW(keep, PointerFacts, network->node_count);
    network->nodes = NEW_RAW(arena, Node, network->node_count);
    for (uint32_t i = 0; i < network->node_count; i++)
        network->nodes[i] = (Node){.first_out = NO_INDEX};
    for (uint32_t i = 0; i < count; i++) {
        if (inputs->bodies[i]) {
            set_floors(network, inputs->bodies[i]);
            add_links(network, i, arena);
        }
    }
}

/* True if the facts of the node have changed. */
static bool lower(Network *network, uint32_t index, PointerFacts arriving)
{
    Node *node = &network->nodes[index];
    PointerFacts incoming = pointer_either(node->incoming, arriving);
    if (pointer_equal(incoming, node->incoming))
        return false;
    if (node->changes >= MOST_CHANGES && (incoming.bytes != node->incoming.bytes ||
                                          incoming.bytes_or_null != node->incoming.bytes_or_null))
        incoming.bytes = incoming.bytes_or_null = 0;
    node->incoming = incoming;
    PointerFacts before = network->facts[index];
    network->facts[index] = pointer_both(node->floor, incoming);
    return !pointer_equal(before, network->facts[index]);
}

/* Each node is queued at most once at a time, so the queue is a ring. */
static void settle(Network *network, Arena scratch)
{
    uint32_t *queue = NEW_RAW(&scratch, uint32_t, network->node_count), head = 0, waiting = 0;
    for (uint32_t i = 0; i < network->node_count; i++) {
        Node *node = &network->nodes[i];
        network->facts[i] = pointer_both(node->floor, node->incoming);
        node->is_waiting = node->first_out != NO_INDEX;
        if (node->is_waiting)
            queue[waiting++] = i;
    }
    for (; waiting; waiting--, head = head + 1 < network->node_count ? head + 1 : 0) {
        uint32_t source = queue[head];
        Node *node = &network->nodes[source];
        node->is_waiting = false;
        node->changes += node->changes < MOST_CHANGES;
        for (uint32_t i = node->first_out; i != NO_INDEX; i = network->links.items[i].next) {
            const Link *link = &network->links.items[i];
            Node *target = &network->nodes[link->target];
            if (lower(network, link->target, network_site_facts(network, link->site, source)) &&
                !target->is_waiting) {
                target->is_waiting = true;
                queue[(head + waiting++) % network->node_count] = link->target;
            }
        }
    }
}

const PointerFacts *spread_facts(const SpreadInputs *inputs, Arena *keep, Arena scratch)
{
    Network network = {.inputs = inputs};
    build(&network, keep, &scratch);
    settle(&network, scratch);
    if (inputs->traces)
        spread_explain(&network, keep, scratch);
    for (uint32_t function = 0; function < inputs->module->function_count; function++) {
        const Sites *sites = &inputs->sites[function];
        for (Site *site = sites->items; site != sites->items + sites->count; site++)
            site->facts =
                network_site_facts(&network, site, network_node(&network, function, site->source));
    }
    return network.facts;
}

AttrSet spread_attrs(PointerFacts facts, Position position, const AttrSet *function)
{
    bool may_be_freed = position >= 0 && !objects_last_through(function);
    return pointer_attrs(may_be_freed ? pointer_after_free(facts) : facts);
}
