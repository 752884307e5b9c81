/* Who calls whom, among the functions whose bodies speak for them, and the strongly connected
 * components of that graph (Tarjan 1972). Linear in the calls and constants of the module. */
#ifndef IRF_EFFECTS_CALL_GRAPH_H
#define IRF_EFFECTS_CALL_GRAPH_H

#include "ir/module.h"
#include "support/crew.h"

typedef struct {
    const FunctionId *items;
    uint32_t count;
} FunctionList;

typedef struct {
    /* Each once. The callees are those that `body_speaks_for_function`; a caller is any definition,
     * and the call may be in a block that cannot be reached. */
    FunctionList callees, callers;
    uint32_t component;
    bool is_recursive; /* it lies on a cycle of the graph */
    bool is_closed;    /* it is local, and each use of it is a call from one of `callers` */
} CallNode;

typedef struct {
    const CallNode *nodes; /* by FunctionId */
    /* The definitions, a component at a time, callees first. Within a component, too, a function
     * comes after its callees, but for the calls that close a cycle. */
    const FunctionId *order;
    const uint32_t *rank;  /* by FunctionId: its place in `order`; NO_INDEX for a declaration */
    const uint32_t *first; /* by component, and one more: where it starts in `order` */
    uint32_t definition_count, component_count;
} CallGraph;

CallGraph call_graph_build(const Module *module, Crew *crew);

/* Is this a call within a recursion? `callee` may be NO_FUNCTION. */
static inline bool call_graph_recurs(const CallGraph *graph, FunctionId caller, FunctionId callee)
{
    return id_exists(callee) && graph->nodes[callee.index].is_recursive &&
           graph->nodes[callee.index].component == graph->nodes[caller.index].component;
}

static inline FunctionList call_graph_members(const CallGraph *graph, uint32_t component)
{
    uint32_t first = graph->first[component];
    return (FunctionList){graph->order + first, graph->first[component + 1] - first};
}

#endif
