/* The state of one run of the solver, shared by its phases. */
#ifndef IRF_SOLVE_RUN_H
#define IRF_SOLVE_RUN_H

#include "deduce/arguments.h"
#include "effects/call_graph.h"
#include "solve/solve.h"

/* What a function's summary has gained since its callers read it. */
enum { GAINED_WILLRETURN = 1, GAINED_RESULT = 2 };

typedef struct {
    Live live;
    bool is_stale; /* a callee's summary has changed since `live` was made */
    uint8_t gained;
} FunctionState;

typedef struct {
    Solution *solution;
    const Module *module;
    SolveOptions options;
    CallGraph graph;
    Workload callees_first; /* by rank in the graph */
    Summary *before;        /* by FunctionId: the summaries at the start of the phase */
    Arguments arguments;
    FunctionState *states; /* by FunctionId */
    const PointerFacts *node_facts;
} Run;

/* The effects and live code of a function, brought up to date. It reads the new summaries of the
 * functions whose rank is below `horizon`, and of all others those from the start of the phase.
 * The first call takes them from `arena`. */
const Live *run_live(const Run *run, FunctionId id, uint32_t horizon, Arena *arena, Worker *worker);

/* The trace of the function, in the pass of that number within the phase; or null. */
static inline Trace *run_trace(const Run *run, FunctionId id, uint32_t pass, Worker *worker)
{
    Trace *trace = run->solution->functions[id.index].trace;
    trace_begin_pass(trace, &worker->keep, run->solution->next_pass + pass);
    return trace;
}

/* What a body may assume of itself. What was deduced of the function as a whole is left out, so
 * that no loop seems to end because the function returns, when it is the other way round. */
const AttrList *own_attrs(const Function *function, const AttrList *known, Arena *arena);

/* In recursion.c: sets `before` to the conduct of each function of a recursive component. */
void recursion_settle(Run *run, uint32_t component, Worker *worker);

/* In sweeps.c. */
void sweep_upward(Run *run, Crew *crew);
void sweep_downward(Run *run, Crew *crew);
void sweep_again(Run *run, Crew *crew);
void sweep_loops(Run *run, Crew *crew);

/* In pointers.c: spreads the pointer facts, and then lists all that the input did not say. */
void solve_pointers(Run *run, Crew *crew);

#endif
