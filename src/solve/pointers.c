/* The last phase: the pointer facts of the whole module, and the list of what is new. */
#include "deduce/spread.h"
#include "solve/run.h"

static void find_sites(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionFacts *facts = &run->solution->functions[item];
    const Function *function = facts->body.function;
    if (!function)
        return;
    Arena work = worker->work;
    SiteInputs inputs = {run_live(run, function->id, 0, worker),
                         &run->solution->program->flows[item], run->solution->first_node,
                         run->solution->is_closed, facts->trace != NULL};
    facts->sites =
        sites_find(&inputs, &worker->keep, &work, run_trace(run, function->id, 0, worker));
}

static void spread(Run *run, Worker *worker)
{
    Solution *solution = run->solution;
    Arena work = worker->work;
    uint32_t count = run->module->function_count;
    const Function **bodies = NEW_RAW(&work, const Function *, count);
    Sites *sites = NEW_RAW(&work, Sites, count);
    Trace **traces = NEW_RAW(&work, Trace *, count);
    bool is_traced = false;
    for (uint32_t i = 0; i < count; i++) {
        bodies[i] = solution->functions[i].body.function;
        sites[i] = solution->functions[i].sites;
        traces[i] = solution->functions[i].trace;
        is_traced |= traces[i] != NULL;
    }
    solution->next_pass++;
    SpreadInputs inputs = {run->module,
                           &solution->summaries,
                           bodies,
                           sites,
                           run->solution->first_node,
                           is_traced ? traces : NULL,
                           &solution->next_pass};
    run->node_facts = spread_facts(&inputs, &worker->keep, worker->scratch);
}

static void add_node_facts(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    const Function *function = &run->module->functions[item];
    Summary *summary = &run->solution->summaries.of[item];
    Draft *draft = NULL;
    Position end = (Position)function->argument_count;
    for (Position position = AT_RESULT; position < end && body_speaks_for_function(function);
         position++) {
        const AttrSet *had = attrs_at(summary->attrs, position);
        AttrSet found = spread_attrs(
            run->node_facts[node_at(run->solution->first_node, function->id, position)], position,
            summary->attrs->function);
        found = attrs_beyond(&found, had);
        if (!attrs_stated(&found) || had->flags & ATTRS_OF_FIXED_POINTERS)
            continue;
        if (!draft)
            draft = draft_new(function, summary->attrs, &worker->keep);
        *draft_at(draft, position) = attrs_union(had, &found);
    }
    if (draft)
        summary->attrs = &draft->list;
    run->solution->functions[item].known = summary->attrs;
}

typedef struct {
    VEC(NewAttrs) list;
    Arena scratch, *keep;
} News;

static void add_news(News *news, ValueId call, Position position, const AttrSet *known,
                     const AttrSet *given)
{
    AttrSet added = attrs_beyond(known, given);
    if (attrs_stated(&added))
        vec_push(&news->scratch, &news->list,
                 (NewAttrs){call, position, NEW_COPY(news->keep, AttrSet, &added, 1)});
}

/* What the callee says of its parameter is not news at a call, and nor is what anyone can see of a
 * stack slot or a global. */
static void add_call_news(const Run *run, const FunctionFacts *facts, const Site *site, News *news)
{
    const Function *function = facts->body.function;
    const Value *call = value_at(function, site->user);
    if (site->is_evident || !op_is_call(call->op) || pointer_equal(site->facts, (PointerFacts){0}))
        return;
    const CallSite *at = call_site(function, call);
    Position position = (Position)site->operand;
    bool allows_null = null_is_valid(function, operand_value(function, call, site->operand)->type);
    PointerFacts given = pointer_of_attrs(attrs_at(at->attrs, position), allows_null);
    if (id_exists(at->callee)) {
        const AttrList *callee = run->solution->summaries.of[at->callee.index].attrs;
        given = pointer_both(given, pointer_of_attrs(attrs_at(callee, position), allows_null));
    } else if (value_at(function, call_target(function, call))->op == OP_ASM) {
        return;
    }
    given.lasting = true;
    if (pointer_equal(given, pointer_both(given, site->facts)))
        return;
    AttrSet known = pointer_attrs(site->facts), stated = pointer_attrs(given);
    add_news(news, body_original(&facts->body, site->user), position, &known, &stated);
}

static void list_news(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionFacts *facts = &run->solution->functions[item];
    const Function *function = facts->body.function;
    if (!function)
        return;
    News news = {.scratch = worker->scratch, .keep = &worker->keep};
    for (Position at = AT_FUNCTION;
         at < (Position)function->argument_count && facts->known != function->attrs; at++)
        add_news(&news, NO_VALUE, at, attrs_at(facts->known, at), attrs_at(function->attrs, at));
    for (uint32_t i = facts->sites.inflow_count; i < facts->sites.count; i++)
        add_call_news(run, facts, &facts->sites.items[i], &news);
    facts->attrs = NEW_COPY(news.keep, NewAttrs, news.list.items, news.list.count);
    facts->attr_count = news.list.count;
}

void solve_pointers(Run *run, Crew *crew)
{
    Arena *keep = &crew->workers[0].keep;
    uint32_t count = run->module->function_count;
    run->solution->first_node = NEW(keep, uint32_t, count + 1);
    run->solution->is_closed = NEW_RAW(keep, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        const Function *function = &run->module->functions[i];
        run->solution->first_node[i + 1] =
            run->solution->first_node[i] +
            (function->is_defined ? function->argument_count + 1 : 0);
        run->solution->is_closed[i] = run->graph.nodes[i].is_closed;
    }
    crew_run(crew, count, find_sites, run);
    spread(run, &crew->workers[0]);
    crew_run(crew, count, add_node_facts, run);
    crew_run(crew, count, list_news, run);
}
