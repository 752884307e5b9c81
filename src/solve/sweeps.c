/* The three sweeps over the call graph. Each function is one item for the crew, and waits for its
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
    Summaries summaries;
    Live live;
    Draft *draft; /* null if nothing may leave the body */
    Arena work, *keep;
    Trace *trace;
} Visit;

static void visit_start(Visit *visit, Run *run, FunctionId id, uint32_t horizon, Worker *worker)
{
    *visit = (Visit){run, id, run->solution->functions[id.index].body.function,
                     &run->solution->program->flows[id.index], run_summaries(run, horizon),
                     .work = worker->work, .keep = &worker->keep};
    visit->live = live_find(effects_new(visit->function, &visit->summaries, &visit->work), &visit->work);
}

static Analysis *visit_analyse(Visit *visit, const AttrList *known)
{
    return analysis_new(visit->run->solution->functions[visit->id.index].body, visit->flow,
                        own_attrs(visit->function, known, &visit->work), visit->live.effects,
                        &visit->work, visit->trace);
}

/* Counts the loops, and deduces what rests on them and on values. */
static void visit_conclude(Visit *visit, Analysis *analysis)
{
    if (visit->flow->loops.count) {
        analysis_count_loops(analysis);
        keep_loops(&visit->run->solution->functions[visit->id.index], analysis, visit->keep);
    }
    if (visit->draft) {
        outcome_deduce(visit->draft, analysis->values, &visit->live, visit->keep);
        entry_deduce(visit->draft, analysis->values, &visit->live);
    }
}

static void visit_publish(const Visit *visit)
{
    if (visit->draft)
        visit->run->solution->summaries.of[visit->id.index].attrs = &visit->draft->list;
}

static void note_gains(const Visit *visit)
{
    if (!visit->draft)
        return;
    const AttrList *before = visit->run->before[visit->id.index].attrs, *after = &visit->draft->list;
    bool returns = (before->function->flags ^ after->function->flags) & ATTR_BIT(WILLRETURN);
    bool result = before->result->range != after->result->range || before->result->flags != after->result->flags;
    visit->run->gained[visit->id.index] |= (returns ? GAINED_WILLRETURN : 0) | (result ? GAINED_RESULT : 0);
}

typedef VEC(uint32_t) Items;

static void wait_for_callees(const CallGraph *graph, FunctionId id, uint32_t item, Items *before, Arena *arena)
{
    FunctionList callees = graph->nodes[id.index].callees;
    for (uint32_t i = 0; i < callees.count; i++)
        if (graph->rank[callees.items[i].index] < item)
            vec_push(arena, before, graph->rank[callees.items[i].index]);
}

/* The first function of a component settles the conduct of them all, so it waits for all their
 * callees, and they for it. */
static Prerequisites callees_first(const CallGraph *graph, Arena *arena)
{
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
    return (Prerequisites){first, before.items};
}

static void run_callees_first(Run *run, CrewJob *job, Crew *crew)
{
    Prerequisites order = crew->count > 1 ? callees_first(&run->graph, &crew->workers[0].keep) : (Prerequisites){0};
    crew_run_after(crew, run->graph.definition_count, order, job, run);
}

/* ---- From callees to callers ---- */

static void visit_upward(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionId id = run->graph.order[item];
    const CallNode *node = &run->graph.nodes[id.index];
    const Function *original = function_at(run->module, id);
    bool speaks = body_speaks_for_function(original);
    if (!speaks && !run->solution->program->flows[id.index].loops.count)
        return;
    if (node->is_recursive && item == run->graph.first[node->component])
        recursion_settle(run, node->component, worker);

    Visit visit;
    visit_start(&visit, run, id, item, worker);
    visit.trace = run_trace(run, id, 2 * item + 1, worker);
    Summary summary = run->before[id.index];
    if (speaks) {
        visit.draft = draft_new(original, summary.attrs, visit.keep);
        if (!node->is_recursive) {
            Conduct conduct = {0};
            conduct_add(&conduct, &visit.live, visit.flow, &run->graph, worker->scratch, visit.trace);
            summary = conduct_summary(&conduct, original, visit.draft);
        }
        run->solution->summaries.of[id.index] = summary;
    }
    visit_conclude(&visit, visit_analyse(&visit, original->attrs));
    visit_publish(&visit);
}

void sweep_upward(Run *run, Crew *crew)
{
    run_callees_first(run, visit_upward, crew);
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
        if (!attrs_have(function_at(run->module, node->callers.items[i])->attrs->function, NORECURSE))
            trace_cite(trace, topic_of_attr(node->callers.items[i], NO_VALUE, AT_FUNCTION, ATTR_NORECURSE));
    trace_conclude(trace, mark, topic_of_attr(id, NO_VALUE, AT_FUNCTION, ATTR_NORECURSE), NO_FIGURES);
    return true;
}

/* Could these new attributes of the parameters change a count or the result? */
static bool arguments_matter(const Run *run, const Function *function, const AttrList *known, uint64_t news)
{
    TypeId result = result_type(function);
    if (news & ATTR_BIT(RANGE) && (run->solution->program->flows[function->id.index].loops.count || type_int_width(result)))
        return true;
    return news && !id_equal(result, TYPE(VOID)) && !attrs_have(known->result, NOUNDEF);
}

static void visit_downward(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionId id = run->graph.order[run->graph.definition_count - 1 - item];
    const Function *function = run->solution->functions[id.index].body.function;
    Trace *trace = run_trace(run, id, item, worker);
    const AttrList *known = run->before[id.index].attrs;
    const Passed *passed = run->arguments.of[id.index];
    bool is_norecurse = callers_rule_out_recursion(run, id, trace), matters = false;
    Draft *draft = NULL;
    if (passed || is_norecurse) {
        draft = draft_new(function, known, &worker->keep);
        draft_at(draft, AT_FUNCTION)->flags |= is_norecurse ? ATTR_BIT(NORECURSE) : 0;
        run->solution->summaries.of[id.index].attrs = known = &draft->list;
        matters = passed && arguments_matter(run, function, known, arguments_deduce(passed, function, draft, &worker->keep, trace));
    }
    if (!matters && !arguments_wanted(&run->arguments, function))
        return;

    Visit visit;
    visit_start(&visit, run, id, 0, worker);
    visit.trace = trace;
    visit.draft = draft;
    Analysis *analysis = visit_analyse(&visit, known);
    if (matters) {
        visit_conclude(&visit, analysis);
        note_gains(&visit);
    }
    arguments_add(&run->arguments, analysis->values, &visit.live, visit.keep);
}

void sweep_downward(Run *run, Crew *crew)
{
    const CallGraph *graph = &run->graph;
    Arena *keep = &crew->workers[0].keep;
    run->arguments = (Arguments){NEW(keep, Passed *, run->module->function_count), PTHREAD_MUTEX_INITIALIZER};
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
            run->arguments.of[id.index] = arguments_expect(run->solution->functions[id.index].body.function,
                                                           run->before[id.index].attrs, keep);
    }
    crew_run_after(crew, count, (Prerequisites){first, before.items}, visit_downward, run);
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
            gained |= run->gained[callees.items[i].index];
    bool speaks = body_speaks_for_function(original);
    bool has_loop = run->solution->program->flows[id.index].loops.count;
    bool has_result = speaks && !id_equal(result_type(original), TYPE(VOID));
    if (!(gained & GAINED_WILLRETURN && speaks) && !(gained & GAINED_RESULT && (has_loop || has_result)))
        return;

    Visit visit;
    visit_start(&visit, run, id, item, worker);
    visit.trace = run_trace(run, id, item, worker);
    const AttrList *known = run->before[id.index].attrs;
    visit.draft = speaks ? draft_new(original, known, visit.keep) : NULL;
    visit_conclude(&visit, visit_analyse(&visit, known));
    note_gains(&visit);
    visit_publish(&visit);
}

void sweep_again(Run *run, Crew *crew)
{
    run_callees_first(run, visit_again, crew);
}
