/* The graph of spread.h, shared with the code that explains its result. */
#ifndef IRF_DEDUCE_SPREAD_GRAPH_H
#define IRF_DEDUCE_SPREAD_GRAPH_H

#include "deduce/spread.h"

typedef struct {
    PointerFacts floor;    /* what holds whatever flows in */
    PointerFacts incoming; /* of all the sites that lead here */
    uint32_t first_out;    /* in `links`, or NO_INDEX */
    uint8_t changes;
    bool is_fed, is_waiting;
} Node;

/* A site with a source and a target. */
typedef struct {
    const Site *site;
    uint32_t target, next;
} Link;

typedef struct {
    const SpreadInputs *inputs;
    uint32_t *first_join; /* by FunctionId, and one more: the number of its first phi or select */
    Node *nodes;
    PointerFacts *facts; /* by node */
    uint32_t node_count;
    VEC(Link) links;
} Network;

static inline uint32_t network_node(const Network *network, uint32_t function, uint32_t node)
{
    return node != NO_INDEX && node & JOIN_NODE
               ? network->first_join[function] + (node & ~JOIN_NODE)
               : node;
}

/* `source` is NO_INDEX if the site has none. */
static inline PointerFacts network_site_facts(const Network *network, const Site *site,
                                              uint32_t source)
{
    return site_facts(site, source == NO_INDEX ? (PointerFacts){0} : network->facts[source]);
}

/* Runs before the sites are completed. */
void spread_explain(const Network *network, Arena *keep, Arena scratch);

#endif
