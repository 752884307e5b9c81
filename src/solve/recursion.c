/* The conduct of functions that call one another. Each starts as doing nothing, and is looked at
 * again whenever a callee turns out to do more. */
#include "deduce/conduct.h"
#include "solve/run.h"

/* A function that would be looked at more often than this is taken to do anything, so that one
 * with very many callees in its component is not scanned once for each. */
enum { MOST_SCANS = 24 };

typedef struct {
    Conduct conduct;
    Draft *draft;
    uint32_t scans;
    bool is_waiting;
} Member;

typedef struct {
    Run *run;
    Worker *worker;
    uint32_t first; /* rank */
    FunctionList functions;
    Member *members;
    uint32_t *queue, head, waiting; /* a ring */
} Recursion;

static bool scan(const Recursion *recursion, uint32_t index, Trace *trace)
{
    const Run *run = recursion->run;
    FunctionId id = recursion->functions.items[index];
    run->states[id.index].is_stale = true;
    const Live *live =
        run_live(run, id, recursion->first, &recursion->worker->keep, recursion->worker);
    return conduct_add(&recursion->members[index].conduct, live,
                       &run->solution->program->flows[id.index], &run->graph,
                       recursion->worker->scratch, trace);
}

static void publish(const Recursion *recursion, uint32_t index)
{
    FunctionId id = recursion->functions.items[index];
    const Member *member = &recursion->members[index];
    recursion->run->before[id.index] =
        conduct_summary(&member->conduct, function_at(recursion->run->module, id), member->draft);
}

static void enqueue(Recursion *recursion, uint32_t index)
{
    if (recursion->members[index].is_waiting || recursion->members[index].scans > MOST_SCANS)
        return;
    recursion->members[index].is_waiting = true;
    recursion->queue[(recursion->head + recursion->waiting++) % recursion->functions.count] = index;
}

static void settle_next(Recursion *recursion)
{
    const CallGraph *graph = &recursion->run->graph;
    uint32_t index = recursion->queue[recursion->head];
    recursion->head = (recursion->head + 1) % recursion->functions.count;
    recursion->waiting--;
    Member *member = &recursion->members[index];
    member->is_waiting = false;
    if (member->scans++ == MOST_SCANS)
        member->conduct = conduct_unknown();
    else if (!scan(recursion, index, NULL))
        return;
    publish(recursion, index);
    FunctionList callers = graph->nodes[recursion->functions.items[index].index].callers;
    for (uint32_t i = 0; i < callers.count; i++) {
        uint32_t caller = graph->rank[callers.items[i].index] - recursion->first;
        if (caller < recursion->functions.count)
            enqueue(recursion, caller);
    }
}

void recursion_settle(Run *run, uint32_t component, Worker *worker)
{
    Arena work = worker->work;
    FunctionList functions = call_graph_members(&run->graph, component);
    Recursion recursion = {run,
                           worker,
                           run->graph.first[component],
                           functions,
                           NEW(&work, Member, functions.count),
                           NEW_RAW(&work, uint32_t, functions.count)};
    for (uint32_t i = 0; i < functions.count; i++) {
        const Function *function = function_at(run->module, functions.items[i]);
        recursion.members[i].draft = draft_new(function, function->attrs, &worker->keep);
        publish(&recursion, i);
        enqueue(&recursion, i);
    }
    while (recursion.waiting)
        settle_next(&recursion);
    for (uint32_t i = 0; i < functions.count; i++) {
        Trace *trace = run_trace(run, functions.items[i], 2 * recursion.first, worker);
        if (trace)
            scan(&recursion, i, trace);
    }
}
