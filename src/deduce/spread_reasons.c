/* The steps of the trace for the facts of spread.h. Nodes are told sources first, each in a pass of
 * its own. Where links form a cycle, the link that closes it is covered by the induction. */
#include "deduce/draft.h"
#include "deduce/spread_graph.h"

typedef struct {
    const Site *site;
    uint32_t function, next;
} Inlet;

typedef struct {
    uint32_t function;
    Position position; /* AT_FUNCTION for a phi or select */
    ValueId join;
    uint32_t first_inlet, next_inlet; /* the second is where the search goes on */
    bool is_seen, is_told;
} Place;

typedef struct {
    const Network *network;
    Place *places; /* by node */
    VEC(Inlet) inlets;
    Arena *keep;
} Teller;

static Trace *begin_pass(const Teller *teller, uint32_t function)
{
    const SpreadInputs *inputs = teller->network->inputs;
    trace_begin_pass(inputs->traces[function], teller->keep, (*inputs->pass)++);
    return inputs->traces[function];
}

static Topic topic_of_node(const Teller *teller, uint32_t node, Attr attr)
{
    const Place *place = &teller->places[node];
    const Function *function = teller->network->inputs->bodies[place->function];
    if (place->position != AT_FUNCTION)
        return topic_of_own_attr(function, place->position, attr);
    return topic_with_detail(topic_of_value(TOPIC_VALUE_ATTR, function, place->join), attr);
}

static void conclude(Trace *trace, TraceMark mark, Topic topic, PointerFacts facts)
{
    Attr attr = (Attr)topic.detail;
    if (!pointer_strength(facts, attr)) {
        trace_give_up(trace, mark, topic);
        return;
    }
    facts.defined = true;
    AttrSet set = pointer_attrs(facts);
    trace_conclude(trace, mark, topic, attr_figures(&set, attr));
}

static PointerFacts stated_of(const Teller *teller, const Place *place)
{
    const Function *function = teller->network->inputs->bodies[place->function];
    if (place->position == AT_FUNCTION)
        return (PointerFacts){0};
    return pointer_of_attrs(attrs_at(function->attrs, place->position),
                            null_is_valid(function, TYPE(PTR)));
}

static void cite_source(const Teller *teller, uint32_t source, Attr attr, Trace *trace)
{
    const Place *place = &teller->places[source];
    PointerFacts facts = teller->network->facts[source];
    if (attr == ATTR_DEREFERENCEABLE && !facts.bytes && facts.bytes_or_null)
        attr = ATTR_DEREFERENCEABLE_OR_NULL;
    uint32_t strength = pointer_strength(facts, attr);
    if (strength && strength <= pointer_strength(stated_of(teller, place), attr))
        trace_rule(trace, RULE_STATED_AT_SOURCE, NO_VALUE);
    else if (place->is_told)
        trace_cite(trace, topic_of_node(teller, source, attr));
    else if (strength)
        trace_rule(trace, RULE_BY_INDUCTION, NO_VALUE);
}

/* Bytes may come from one side as `dereferenceable_or_null`, and `nonnull` from the other. An
 * offset is defined because it stays within the bytes. */
static void note_link(const Teller *teller, const Function *function, const Site *site,
                      uint32_t source, Attr attr, Trace *trace)
{
    bool is_moved = !site->distance.is_exact || site->distance.bytes;
    trace_rule(trace, is_moved ? RULE_AT_AN_OFFSET : RULE_SAME_POINTER,
               operand(function, value_at(function, site->user), site->operand));
    if (source == NO_INDEX)
        return;
    PointerFacts of_source = teller->network->facts[source];
    if (attr == ATTR_DEREFERENCEABLE && !of_source.bytes && of_source.nonnull) {
        trace_cite(trace, topic_of_site(function, site, ATTR_DEREFERENCEABLE_OR_NULL));
        attr = ATTR_NONNULL;
    } else if (attr == ATTR_DEREFERENCEABLE && !of_source.bytes) {
        trace_cite(trace, topic_of_site(function, site, ATTR_NONNULL));
    }
    cite_source(teller, source, attr, trace);
    if (attr == ATTR_NOUNDEF && is_moved && of_source.bytes)
        cite_source(teller, source, ATTR_DEREFERENCEABLE, trace);
}

/* The walk has concluded what the site knows by itself. */
static void tell_site(const Teller *teller, uint32_t index, const Site *site)
{
    const Network *network = teller->network;
    const Function *function = network->inputs->bodies[index];
    uint32_t source = network_node(network, index, site->source);
    PointerFacts of_source = source == NO_INDEX ? (PointerFacts){0} : network->facts[source];
    PointerFacts facts = site_facts(site, of_source);
    bool may_be_freed =
        site->had_bytes || site->may_dangle || (of_source.bytes && !site->is_unfreed);
    Trace *trace = begin_pass(teller, index);
    for (uint32_t i = 0; i < POINTER_ATTR_COUNT; i++) {
        Attr attr = pointer_attr_kinds[i];
        uint32_t strength = pointer_strength(facts, attr);
        if (strength && strength == pointer_strength(site->facts, attr))
            continue;
        TraceMark mark = trace_open(trace);
        if (strength) {
            note_link(teller, function, site, source, attr, trace);
        } else {
            bool is_freed = attr >= ATTR_DEREFERENCEABLE && may_be_freed;
            trace_rule(trace, is_freed ? BLOCKED_MAY_HAVE_BEEN_FREED : BLOCKED_NOTHING_SHOWS_IT,
                       operand(function, value_at(function, site->user), site->operand));
            if (source != NO_INDEX && !pointer_strength(of_source, attr))
                cite_source(teller, source, attr, trace);
        }
        conclude(trace, mark, topic_of_site(function, site, attr), facts);
    }
}

static void tell_attr(const Teller *teller, uint32_t node, Attr attr, Trace *trace)
{
    const Network *network = teller->network;
    const Place *place = &teller->places[node];
    uint32_t strength = pointer_strength(network->facts[node], attr);
    if (strength && strength == pointer_strength(network->nodes[node].floor, attr))
        return;
    bool is_parameter = place->position >= 0;
    TraceMark mark = trace_open(trace);
    if (strength)
        trace_rule(trace,
                   is_parameter                   ? RULE_EVERY_CALLER
                   : place->position == AT_RESULT ? RULE_EVERY_RETURN
                                                  : RULE_EVERY_INPUT,
                   NO_VALUE);
    else if (is_parameter)
        trace_cite(trace, topic_of_node(teller, node, attr));
    for (uint32_t i = place->first_inlet; i != NO_INDEX; i = teller->inlets.items[i].next) {
        const Inlet *inlet = &teller->inlets.items[i];
        PointerFacts facts = network_site_facts(
            network, inlet->site, network_node(network, inlet->function, inlet->site->source));
        if (!strength && pointer_strength(facts, attr))
            continue;
        if (!strength)
            trace_rule(trace, is_parameter ? BLOCKED_A_CALLER_LACKS_IT : BLOCKED_AN_INPUT_LACKS_IT,
                       NO_VALUE);
        trace_cite(trace,
                   topic_of_site(network->inputs->bodies[inlet->function], inlet->site, attr));
        if (!strength)
            break;
    }
    conclude(trace, mark, topic_of_node(teller, node, attr), network->facts[node]);
}

static void tell_node(const Teller *teller, uint32_t node)
{
    Place *place = &teller->places[node];
    for (uint32_t i = place->first_inlet; i != NO_INDEX; i = teller->inlets.items[i].next)
        tell_site(teller, teller->inlets.items[i].function, teller->inlets.items[i].site);
    if (place->first_inlet != NO_INDEX) {
        Trace *trace = begin_pass(teller, place->function);
        for (uint32_t i = 0; i < POINTER_ATTR_COUNT; i++)
            tell_attr(teller, node, pointer_attr_kinds[i], trace);
    }
    place->is_told = true;
}

static void tell_from(const Teller *teller, uint32_t start, uint32_t *stack)
{
    uint32_t depth = 0;
    stack[depth++] = start;
    teller->places[start].is_seen = true;
    while (depth) {
        Place *place = &teller->places[stack[depth - 1]];
        if (place->next_inlet == NO_INDEX) {
            tell_node(teller, stack[--depth]);
            continue;
        }
        const Inlet *inlet = &teller->inlets.items[place->next_inlet];
        place->next_inlet = inlet->next;
        uint32_t source = network_node(teller->network, inlet->function, inlet->site->source);
        if (source != NO_INDEX && !teller->places[source].is_seen) {
            teller->places[source].is_seen = true;
            stack[depth++] = source;
        }
    }
}

static void find_places(Teller *teller, Arena *arena)
{
    const Network *network = teller->network;
    const SpreadInputs *inputs = network->inputs;
    uint32_t count = inputs->module->function_count;
    teller->places = NEW_RAW(arena, Place, network->node_count);
    for (uint32_t f = 0; f < count; f++) {
        Position position = AT_RESULT;
        for (uint32_t node = inputs->first_node[f]; node < inputs->first_node[f + 1]; node++)
            teller->places[node] = (Place){f, position++, NO_VALUE, NO_INDEX, NO_INDEX};
        for (uint32_t i = 0; i < inputs->sites[f].join_count; i++)
            teller->places[network->first_join[f] + i] =
                (Place){f, AT_FUNCTION, inputs->sites[f].joins[i], NO_INDEX, NO_INDEX};
    }
    for (uint32_t f = count; f-- > 0;) {
        for (uint32_t i = inputs->sites[f].count; i-- > 0;) {
            const Site *site = &inputs->sites[f].items[i];
            if (site->target == NO_INDEX)
                continue;
            Place *place = &teller->places[network_node(network, f, site->target)];
            vec_push(arena, &teller->inlets, (Inlet){site, f, place->first_inlet});
            place->first_inlet = place->next_inlet = teller->inlets.count - 1;
        }
    }
}

void spread_explain(const Network *network, Arena *keep, Arena scratch)
{
    Teller teller = {.network = network, .keep = keep};
    find_places(&teller, &scratch);
    uint32_t *stack = NEW_RAW(&scratch, uint32_t, network->node_count);
    for (uint32_t node = 0; node < network->node_count; node++)
        if (!teller.places[node].is_seen)
            tell_from(&teller, node, stack);
    for (uint32_t f = 0; f < network->inputs->module->function_count; f++)
        for (uint32_t i = 0; i < network->inputs->sites[f].count; i++)
            if (network->inputs->sites[f].items[i].target == NO_INDEX)
                tell_site(&teller, f, &network->inputs->sites[f].items[i]);
}
