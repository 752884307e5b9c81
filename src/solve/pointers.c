/* The last phase: the pointer facts of the whole module, and the list of what is new. */
#include "deduce/spread.h"
#include "solve/run.h"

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

static AttrSet attrs_of_node(const Run *run, FunctionId id, Position position)
{
    PointerFacts facts = run->node_facts[node_at(run->solution->first_node, id, position)];
    return spread_attrs(facts, position, run->before[id.index].attrs->function);
}

/* A parameter without a node gains only what its attributes imply. */
static void add_node_facts(const Run *run, const Function *function)
{
    const AttrList *known = run->before[function->id.index].attrs;
    Position linked = nodes_end(run->solution->first_node, function->id);
    Draft *draft = draft_of(known);
    for (Position position = AT_RESULT; position < (Position)function->argument_count; position++) {
        AttrSet *had = draft_at(draft, position);
        if ((position >= 0 && !value_is_pointer(function, (ValueId){(uint32_t)position})) ||
            had->flags & ATTRS_OF_FIXED_POINTERS)
            continue;
        AttrSet found = position < linked
                            ? attrs_of_node(run, function->id, position)
                            : pointer_attrs(pointer_of_attrs(
                                  had, null_is_valid(function, function->values[position].type)));
        *had = attrs_union(had, &found);
    }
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

/* What the callee says of its parameter is not news at a call. */
static void add_call_news(const Run *run, const FunctionFacts *facts, const Site *site, News *news)
{
    PointerFacts stated = site->stated;
    if (site->target != NO_INDEX && site_has_news(site, site->facts, stated)) {
        const Function *function = facts->body.function;
        FunctionId callee = call_site(function, value_at(function, site->user))->callee;
        AttrSet gained = attrs_of_node(run, callee, (Position)site->operand);
        stated = pointer_both(stated, pointer_of_attrs(&gained, true));
    }
    if (!site_has_news(site, site->facts, stated))
        return;
    AttrSet known = pointer_attrs(site->facts), given = pointer_attrs(stated);
    add_news(news, body_original(&facts->body, site->user), (Position)site->operand, &known,
             &given);
}

static void list_news(void *context, uint32_t item, Worker *worker)
{
    Run *run = context;
    FunctionFacts *facts = &run->solution->functions[item];
    const Function *function = &run->module->functions[item];
    facts->known = run->before[item].attrs;
    News news = {.scratch = worker->scratch, .keep = &worker->keep};
    if (run->before[item].is_deduced) {
        add_node_facts(run, function);
        for (Position at = AT_FUNCTION; at < (Position)function->argument_count; at++)
            add_news(&news, NO_VALUE, at, attrs_at(facts->known, at),
                     attrs_at(function->attrs, at));
    }
    for (uint32_t i = facts->sites.inflow_count; i < facts->sites.count; i++)
        add_call_news(run, facts, &facts->sites.items[i], &news);
    if (news.list.count)
        facts->attrs = NEW_COPY(news.keep, NewAttrs, news.list.items, news.list.count);
    facts->attr_count = news.list.count;
}

void solve_pointers(Run *run, Crew *crew)
{
    spread(run, &crew->workers[0]);
    for_each_function(run->module, crew, list_news, run);
}
