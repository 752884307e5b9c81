/* The sweeps over the call graph. Each function is one item for the crew, and waits for its
 * callees or its callers, except along the calls that close a cycle. So even a giant recursion is
 * spread over the threads, and what a function reads does not depend on their timing. */
#include "deduce/conduct.h"
#include "deduce/entry.h"
#include "deduce/outcome.h"
#include "solve/run.h"

static void keep_loops(FunctionFacts *facts, const Analysis *analysis, Arena *keep)
{
    const LoopForest *forest = &analysis->flow->loops;
    LoopFacts *loops = NEW_RAW(keep, LoopFacts, forest->count);
    for (uint32_t i = 0; i < forest->count; i++) {
        const LoopCount *count = &analysis->counts[i];
        loops[i] = (LoopFacts){
            .header = forest->loops[i].header,
            .depth = forest->loops[i].depth,
            .exact = formula_of(&analysis->evolution->exprs, count->exact, keep),
            .first_exit = count->exit_count > 1
                              ? formula_of(&analysis->evolution->exprs, count->exits[0].exact, keep)
                              : NULL,
            .max = count->max,
            .bounded = count->bounded,
            .ends = count->ends,
            .bounded_by_first_exit =
                count->exit_count && count->exits[0].bounded && count->exits[0].max <= count->max,
            .rests_on = count->rests_on,
            .obstacle = count->obstacle,
            .obstacle_site = count->obstacle_site};
    }
    facts->loops = loops;
    facts->loop_count = forest->count;
}

/* The work on one function in one sweep. */
typedef struct {
    Run *run;
    FunctionId id;
    const Function *function;
    const Flow *flow;
    const Live *live;
    Draft *draft;
    Arena work, *keep;
    Trace *trace;
} Visit;

static Visit visit_start(Run *run, FunctionId id, uint32_t horizon, Trace *trace, Worker *worker)
{
    const Live *live = run_live(run, id, horizon, &worker->keep, worker);
    return (Visit){run,
                   id,
                   live->effects->function,
                   &run->solution->program->flows[id.index],
                   live,
                   .work = worker->work,
                   .keep = &worker->keep,
                   .trace = trace};
}

static Analysis *visit_analyse(Visit *visit, const AttrList *known)
{
    return analysis_new(visit->run->solution->functions[visit->id.index].body, visit->flow,
                        own_attrs(visit->function, known, &visit->work), visit->live->effects,
                        &visit->work, visit->trace);
}

static void visit_count(const Visit *visit, Analysis *analysis)
{
    analysis_count_loops(analysis);
    keep_loops(&visit->run->solution->functions[visit->id.index], analysis, visit->keep);
}

/* Counting is dear, so it waits for the last sweep unless an attribute may rest on it. */
static void visit_conclude(const Visit *visit, Analysis *analysis)
{
    if (!attrs_have(visit->draft->list.function, WILLRETURN) &&
        outcome_waits_on_loop(analysis->values, visit->live))
        visit_count(visit, analysis);
    outcome_deduce(visit->draft, analysis->values, visit->live, visit->keep);
}

static void visit_entry(const Visit *visit, Analysis *analysis)
{
    if (entry_deduce(visit->draft, analysis->values, visit->live) && !analysis->counts) {
        visit_count(visit, analysis);
        entry_deduce(visit->draft, analysis->values, visit->live);
    }
}

/* The inputs of any counts that the function has are out of date. */
static void forget_counts(const Run *run, FunctionId id)
{
    run->solution->functions[id.index].loop_count = 0;
}

static void note_gains(const Visit *visit)
{
    const AttrList *before = visit->run->before[visit->id.index].attrs,
                   *after = &visit->draft->list;
    bool returns = (before->function->flags ^ after->function->flags) & ATTR_BIT(WILLRETURN);
    bool result = before->result->range != after->result->range ||
                  before->result->flags != after->result->flags;
    visit->run->states[visit->id.index].gained |=
        (returns ? GAINED_WILLRETURN : 0) | (result ? GAINED_RESULT : 0);
}

typedef VEC(uint32_t) Items;

/* Those of the defined functions in this order. A lone thread needs none. */
static const uint8_t *homes_of(const Run *run, const FunctionId *order, bool backward, Crew *crew)
{
    if (crew->count == 1)
        return NULL;
    uint32_t count = run->graph.definition_count;
    uint8_t *homes = NEW_RAW(&crew->workers[0].keep, uint8_t, count);
    for (uint32_t i = 0; i < count; i++)
        homes[backward ? count - 1 - i : i] = run->module->homes[order[i].index];
    return homes;
}

static void wait_for_callees(const CallGraph *graph, FunctionId id, uint32_t item, Items *before,
                             Arena *arena)
{
    FunctionList callees = graph->nodes[id.index].callees;
    for (uint32_t i = 0; i < callees.count; i++)
        if (graph->rank[callees.items[i].index] < item)
            vec_push(arena, before, graph->rank[callees.items[i].index]);
}

/* The first function of a component settles the conduct of them all, so it waits for all their
 * callees, and they for it. */
static Workload callees_first(const Run *run, Crew *crew)
{
    Arena *arena = &crew->workers[0].keep;
    const CallGraph *graph = &run->graph;
    uint32_t *first = NEW(arena, uint32_t, graph->definition_count + 1);
    Items before = {0};
    for (uint32_t item = 0; item < graph->definition_count; item++) {
        uint32_t component = graph->nodes[graph->order[item].index].component;
        uint32_t start = graph->first[component];
        uint32_t end = item == start ? graph->first[component + 1] : item + 1;
        for (uint32_t member = item; member < end; member++)
            wait_for_callees(graph, graph->order[member], item, &before, arena);
        if (item != start)
            vec_push(arena, &before, start);
        first[item + 1] = before.count;
    }
    return (Workload){homes_of(run, graph->order, false, crew), first, before.items};
}

/* ---- From callees to callers ---- */

static void visit_upward(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionId id = run->graph.order[item];
    const CallNode *node = &run->graph.nodes[id.index];
    const Function *original = function_at(run->module, id);
    if (!run->before[id.index].is_deduced)
        return;
    if (node->is_recursive && item == run->graph.first[node->component])
        recursion_settle(run, node->component, worker);

    run->states[id.index].is_stale = node->is_recursive;
    Visit visit = visit_start(run, id, item, run_trace(run, id, 2 * item + 1, worker), worker);
    run->states[id.index].is_stale = node->is_recursive; /* some of its callees come later */
    Summary summary = run->before[id.index];
    visit.draft = draft_new(original, summary.attrs, visit.keep);
    if (!node->is_recursive) {
        Conduct conduct = {0};
        conduct_add(&conduct, visit.live, visit.flow, &run->graph, worker->scratch, visit.trace);
        summary = conduct_summary(&conduct, original, visit.draft);
    }
    Analysis *analysis = visit_analyse(&visit, original->attrs);
    visit_conclude(&visit, analysis);
    visit_entry(&visit, analysis);
    summary.attrs = &visit.draft->list;
    run->solution->summaries.of[id.index] = summary;
}

void sweep_upward(Run *run, Crew *crew)
{
    if (crew->count > 1)
        run->callees_first = callees_first(run, crew);
    crew_run_as(crew, run->graph.definition_count, run->callees_first, visit_upward, run);
}

/* ---- From callers to callees ---- */

/* A cycle of calls through a closed function passes through one of its callers. */
static bool callers_rule_out_recursion(const Run *run, FunctionId id, Trace *trace)
{
    const CallNode *node = &run->graph.nodes[id.index];
    const Summary *summaries = run->solution->summaries.of;
    if (!node->is_closed || node->is_recursive || !node->callers.count ||
        attrs_have(summaries[id.index].attrs->function, NORECURSE))
        return false;
    for (uint32_t i = 0; i < node->callers.count; i++)
        if (!attrs_have(summaries[node->callers.items[i].index].attrs->function, NORECURSE))
            return false;
    TraceMark mark = trace_open(trace);
    trace_rule(trace, RULE_CALLERS_DO_NOT_RECURSE, NO_VALUE);
    for (uint32_t i = 0; trace && i < node->callers.count; i++)
        if (!attrs_have(function_at(run->module, node->callers.items[i])->attrs->function,
                        NORECURSE))
            trace_cite(trace, topic_of_attr(node->callers.items[i], NO_VALUE, AT_FUNCTION,
                                            ATTR_NORECURSE));
    trace_conclude(trace, mark, topic_of_attr(id, NO_VALUE, AT_FUNCTION, ATTR_NORECURSE),
                   NO_FIGURES);
    return true;
}

/* Could these new attributes of the parameters change the result, or whether there is one? */
static bool arguments_matter(const Run *run, const Function *function, const AttrList *known,
                             uint64_t news)
{
    TypeId result = result_type(function);
    if (news & ATTR_BIT(RANGE)) {
        bool was_counted = run->solution->functions[function->id.index].loop_count;
        forget_counts(run, function->id);
        if (type_int_width(result) || (was_counted && !attrs_have(known->function, WILLRETURN)))
            return true;
    }
    return news && !id_equal(result, TYPE(VOID)) && !attrs_have(known->result, NOUNDEF);
}

static void visit_downward(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionId id = run->graph.order[run->graph.definition_count - 1 - item];
    const Function *function = function_at(run->module, id);
    Trace *trace = run_trace(run, id, item, worker);
    const AttrList *known = run->before[id.index].attrs;
    const Passed *passed = run->arguments.of[id.index];
    bool is_norecurse = callers_rule_out_recursion(run, id, trace), matters = false;
    Draft *draft = NULL;
    if (passed || is_norecurse) {
        draft = draft_new(function, known, &worker->keep);
        draft_at(draft, AT_FUNCTION)->flags |= is_norecurse ? ATTR_BIT(NORECURSE) : 0;
        run->solution->summaries.of[id.index].attrs = known = &draft->list;
        matters = passed &&
                  arguments_matter(run, function, known,
                                   arguments_deduce(passed, function, draft, &worker->keep, trace));
    }
    if (!matters && !arguments_wanted(&run->arguments, function))
        return;

    Visit visit = visit_start(run, id, 0, trace, worker);
    visit.draft = draft;
    Analysis *analysis = visit_analyse(&visit, known);
    if (matters) {
        visit_conclude(&visit, analysis);
        note_gains(&visit);
    }
    arguments_add(&run->arguments, analysis->values, visit.live, visit.keep);
}

void sweep_downward(Run *run, Crew *crew)
{
    const CallGraph *graph = &run->graph;
    Arena *keep = &crew->workers[0].keep;
    run->arguments =
        (Arguments){NEW(keep, Passed *, run->module->function_count), PTHREAD_MUTEX_INITIALIZER};
    uint32_t count = graph->definition_count, *first = NEW(keep, uint32_t, count + 1);
    Items before = {0};
    for (uint32_t item = 0; item < count; item++) {
        FunctionId id = graph->order[count - 1 - item];
        const CallNode *node = &graph->nodes[id.index];
        bool all_come_first = node->is_closed;
        for (uint32_t i = 0; node->is_closed && i < node->callers.count; i++) {
            uint32_t caller = count - 1 - graph->rank[node->callers.items[i].index];
            all_come_first &= caller < item;
            if (caller < item && crew->count > 1)
                vec_push(keep, &before, caller);
        }
        first[item + 1] = before.count;
        if (all_come_first)
            run->arguments.of[id.index] =
                arguments_expect(function_at(run->module, id), run->before[id.index].attrs, keep);
    }
    Workload callers_first = {homes_of(run, graph->order, true, crew), first, before.items};
    crew_run_as(crew, count, callers_first, visit_downward, run);
}

/* ---- From callees to callers again, where a callee has gained what the caller can use ---- */

static void visit_again(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionId id = run->graph.order[item];
    const Function *original = function_at(run->module, id);
    FunctionList callees = run->graph.nodes[id.index].callees;
    unsigned gained = 0;
    for (uint32_t i = 0; i < callees.count; i++)
        if (run->graph.rank[callees.items[i].index] < item)
            gained |= run->states[callees.items[i].index].gained;
    if (gained) {
        run->states[id.index].is_stale = true;
        forget_counts(run, id);
    }
    bool has_result = !id_equal(result_type(original), TYPE(VOID));
    if (!(gained & GAINED_WILLRETURN || (gained && has_result)) ||
        !run->before[id.index].is_deduced)
        return;

    Visit visit = visit_start(run, id, item, run_trace(run, id, item, worker), worker);
    const AttrList *known = run->before[id.index].attrs;
    visit.draft = draft_new(original, known, visit.keep);
    Analysis *analysis = visit_analyse(&visit, known);
    visit_conclude(&visit, analysis);
    if (gained & GAINED_WILLRETURN)
        visit_entry(&visit, analysis);
    note_gains(&visit);
    run->solution->summaries.of[id.index].attrs = &visit.draft->list;
}

void sweep_again(Run *run, Crew *crew)
{
    bool has_gains = false;
    for (uint32_t i = 0; i < run->module->function_count; i++)
        has_gains |= run->states[i].gained;
    if (has_gains)
        crew_run_as(crew, run->graph.definition_count, run->callees_first, visit_again, run);
}

/* ---- In any order: the loops that have no counts yet, and the sites of pointers ---- */

static void visit_last(Run *run, FunctionId id, Worker *worker)
{
    FunctionFacts *facts = &run->solution->functions[id.index];
    Arena work = worker->work;
    const Live *live = run_live(run, id, 0, &work, worker);
    Visit visit = {
        run,  id,           facts->body.function,  &run->solution->program->flows[id.index],
        live, .work = work, .keep = &worker->keep, .trace = run_trace(run, id, 0, worker)};
    const AttrList *known = run->before[id.index].attrs;
    if (!run->options.without_loops && facts->loop_count != visit.flow->loops.count)
        visit_count(&visit, visit_analyse(&visit, known));
    SiteInputs inputs = {live,
                         visit.flow,
                         run->solution->first_node,
                         run->solution->is_closed,
                         &run->solution->targets,
                         known,
                         visit.trace != NULL};
    facts->sites = sites_find(&inputs, visit.keep, &work, visit.trace);
}

typedef struct {
    Run *run;
    FunctionId *order;
} LastSweep;

static void visit_in_turn(void *context, uint32_t item, Worker *worker)
{
    const LastSweep *sweep = context;
    visit_last(sweep->run, sweep->order[item], worker);
}

/* The dearest functions go first, so that no thread is left alone with one at the end. */
void sweep_loops(Run *run, Crew *crew)
{
    enum { MANY_LOOPS = 8, MANY_VALUES = 2048 };
    uint32_t count = run->graph.definition_count, front = 0, back = count;
    LastSweep sweep = {run, NEW_RAW(&crew->workers[0].keep, FunctionId, count)};
    for (FunctionId id = {run->module->function_count}; id.index--;) {
        const Function *function = function_at(run->module, id);
        bool is_dear = run->solution->program->flows[id.index].loops.count >= MANY_LOOPS ||
                       function->value_count >= MANY_VALUES;
        if (function->is_defined)
            sweep.order[is_dear ? front++ : --back] = id;
    }
    Workload workload = {homes_of(run, sweep.order, false, crew)};
    crew_run_as(crew, count, workload, visit_in_turn, &sweep);
}
