#include "solve/run.h"
#include "support/clock.h"

const char *const solve_phase_name[SOLVE_PHASES] = {
    [SOLVE_CALL_GRAPH] = "call graph", [SOLVE_LOCALS] = "local variables",
    [SOLVE_UPWARD] = "callees first",  [SOLVE_DOWNWARD] = "callers first",
    [SOLVE_AGAIN] = "callees again",   [SOLVE_LOOPS] = "loops",
    [SOLVE_POINTERS] = "pointers"};

const AttrList *own_attrs(const Function *function, const AttrList *known, Arena *arena)
{
    AttrList own = {function->attrs->function, function->attrs->result, known->parameters,
                    known->parameter_count};
    return NEW_COPY(arena, AttrList, &own, 1);
}

const Live *run_live(const Run *run, FunctionId id, uint32_t horizon, Worker *worker)
{
    FunctionFacts *facts = &run->solution->functions[id.index];
    const Cfg *cfg = &run->solution->program->flows[id.index].cfg;
    Summaries summaries = {run->module, run->solution->summaries.of, run->graph.rank, horizon,
                           run->before};
    if (facts->live.effects)
        live_update(&facts->live, cfg, &summaries, worker->scratch);
    else
        facts->live =
            live_new(facts->body.function, cfg, &summaries, &worker->keep, worker->scratch);
    return &facts->live;
}

static void find_calls(Run *run, Crew *crew)
{
    run->graph = call_graph_build(run->module, crew);
}

static void promote(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    const Function *function = &run->module->functions[item];
    if (function->is_defined)
        run->solution->functions[item].body = body_promote(
            function, &run->solution->program->flows[item], &worker->keep, worker->scratch);
}

static void promote_locals(Run *run, Crew *crew)
{
    crew_run(crew, run->module->function_count, promote, run);
}

const Solution *solve(const Program *program, SolveOptions options, Crew *crew)
{
    static void (*const phases[SOLVE_PHASES])(Run *, Crew *) = {
        [SOLVE_CALL_GRAPH] = find_calls,  [SOLVE_LOCALS] = promote_locals,
        [SOLVE_UPWARD] = sweep_upward,    [SOLVE_DOWNWARD] = sweep_downward,
        [SOLVE_AGAIN] = sweep_again,      [SOLVE_LOOPS] = sweep_loops,
        [SOLVE_POINTERS] = solve_pointers};
    double start = clock_seconds();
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
               .gained = NEW(keep, uint8_t, count)};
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

Analysis *solution_analyse(const Solution *solution, FunctionId id, Arena *arena, Trace *trace)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    const Function *function = facts->body.function;
    Analysis *analysis =
        analysis_new(facts->body, &solution->program->flows[id.index],
                     own_attrs(function, facts->known, arena), facts->live.effects, arena, trace);
    analysis->sites = facts->sites;
    analysis_count_loops(analysis);
    return analysis;
}
