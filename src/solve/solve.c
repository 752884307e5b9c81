#include "solve/run.h"
#include "support/clock.h"

const char *const solve_phase_name[SOLVE_PHASES] = {
    [SOLVE_CALL_GRAPH] = "call graph",  [SOLVE_UPWARD] = "callees first",
    [SOLVE_DOWNWARD] = "callers first", [SOLVE_AGAIN] = "callees again",
    [SOLVE_LOOPS] = "loops and calls",  [SOLVE_POINTERS] = "pointers"};

const AttrList *own_attrs(const Function *function, const AttrList *known, Arena *arena)
{
    AttrList own = {function->attrs->function, function->attrs->result, known->parameters,
                    known->parameter_count};
    return NEW_COPY(arena, AttrList, &own, 1);
}

static const Function *run_body(const Run *run, FunctionId id, Worker *worker)
{
    Body *body = &run->solution->functions[id.index].body;
    if (!body->function)
        *body = body_promote(function_at(run->module, id), &run->solution->program->flows[id.index],
                             &worker->keep, worker->scratch);
    return body->function;
}

const Live *run_live(const Run *run, FunctionId id, uint32_t horizon, Arena *arena, Worker *worker)
{
    FunctionState *state = &run->states[id.index];
    const Cfg *cfg = &run->solution->program->flows[id.index].cfg;
    Summaries summaries = {run->module, run->solution->summaries.of, run->graph.rank, horizon,
                           run->before};
    if (!state->live.effects)
        state->live = live_new(run_body(run, id, worker), cfg, &summaries, arena);
    else if (state->is_stale)
        live_update(&state->live, cfg, &summaries, worker->scratch);
    state->is_stale = false;
    return &state->live;
}

static void prepare_recursive(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    if (run->graph.nodes[item].is_recursive)
        run_body(run, (FunctionId){item}, worker);
}

/* A body is prepared when it is first needed, so that it is still in the cache then. But a
 * recursion starts on one thread, so the others prepare its bodies now. */
static void find_calls(Run *run, Crew *crew)
{
    run->graph = call_graph_build(run->module, crew);
    if (crew->count > 1 && run->graph.component_count < run->graph.definition_count)
        for_each_function(run->module, crew, prepare_recursive, run);

    Arena *keep = &crew->workers[0].keep;
    uint32_t count = run->module->function_count;
    uint32_t *first_node = run->solution->first_node = NEW(keep, uint32_t, count + 1);
    bool *is_closed = run->solution->is_closed = NEW_RAW(keep, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        is_closed[i] = run->graph.nodes[i].is_closed;
        first_node[i + 1] = first_node[i] + run->before[i].is_deduced +
                            (is_closed[i] ? run->module->functions[i].argument_count : 0);
    }
    run->solution->targets = targets_find(run->module, is_closed, keep);
}

const Solution *solve(const Program *program, SolveOptions options, Crew *crew)
{
    static void (*const phases[SOLVE_PHASES])(Run *, Crew *) = {
        [SOLVE_CALL_GRAPH] = find_calls,   [SOLVE_UPWARD] = sweep_upward,
        [SOLVE_DOWNWARD] = sweep_downward, [SOLVE_AGAIN] = sweep_again,
        [SOLVE_LOOPS] = sweep_loops,       [SOLVE_POINTERS] = solve_pointers};
    double start = clock_seconds();
    crew_wake(crew);
    Arena *keep = &crew->workers[0].keep;
    const Module *module = &program->module;
    uint32_t count = module->function_count;
    Solution *solution = NEW_RAW(keep, Solution, 1);
    *solution =
        (Solution){program, summaries_declared(module, keep), NEW(keep, FunctionFacts, count), 1};
    for (uint32_t i = 0; options.traced && i < count; i++)
        if (module->functions[i].is_defined)
            solution->functions[i].trace = NEW(keep, Trace, 1);

    Run run = {solution, module, options, .before = NEW_RAW(keep, Summary, count),
               .states = NEW(keep, FunctionState, count)};
    for (int phase = 0; phase < SOLVE_PHASES; phase++) {
        memcpy(run.before, solution->summaries.of, count * sizeof(Summary));
        phases[phase](&run, crew);
        solution->next_pass += 2 * count;
        double end = clock_seconds();
        solution->seconds[phase] = end - start;
        start = end;
    }
    return solution;
}

Analysis *solution_analyse_uncounted(const Solution *solution, FunctionId id, Arena *arena,
                                     Trace *trace)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    const Function *function = facts->body.function;
    Analysis *analysis = analysis_new(
        facts->body, &solution->program->flows[id.index], own_attrs(function, facts->known, arena),
        effects_new(function, &solution->summaries, arena), arena, trace);
    analysis->sites = facts->sites;
    return analysis;
}

Analysis *solution_analyse(const Solution *solution, FunctionId id, Arena *arena, Trace *trace)
{
    Analysis *analysis = solution_analyse_uncounted(solution, id, arena, trace);
    analysis_count_loops(analysis);
    return analysis;
}
