#include "effects/call_graph.h"

#include "effects/summaries.h"
#include "support/vec.h"

/* The kind of a function: its linkage is local; its body speaks for it. */
enum { OTHER = 0, LOCAL = 1, SPEAKS = 2 };

typedef struct {
    const Module *module;
    CallNode *nodes;
    atomic_bool *is_named;  /* by FunctionId: some body has its address, other than to call it */
    uint32_t **last_caller; /* by worker, then by FunctionId */
    uint8_t *kinds;         /* by FunctionId */
    bool has_local;
} Survey;

static FunctionId function_addressed(const Function *function, const Value *value)
{
    const Global *global =
        value->op == OP_GLOBAL ? global_at(function->module, value->global) : NULL;
    return global && global->kind == GLOBAL_FUNCTION ? global->function : NO_FUNCTION;
}

/* Finds the operands that name a function, but for the targets of direct calls that we analyse. */
static void find_addresses(Survey *survey, const Function *function)
{
    bool is_seen = !body_is_opaque(function);
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const Value *user = &function->values[i];
        bool is_direct =
            is_seen && op_is_call(user->op) && id_exists(call_site(function, user)->callee);
        for (uint32_t j = 0; j + is_direct < user->operand_count; j++) {
            ValueId used = operand(function, user, j);
            if (!value_is_constant(function, used))
                continue;
            FunctionId named = function_addressed(function, value_at(function, used));
            if (id_exists(named))
                atomic_store_explicit(&survey->is_named[named.index], true, memory_order_relaxed);
        }
    }
}

/* How many operands name a local function. It reads no instruction, which is much faster. */
static uint32_t count_local_names(const Survey *survey, const Function *function, Arena scratch)
{
    uint32_t first = function->instruction_end, count = 0;
    bool *names_local = NEW_RAW(&scratch, bool, function->value_count - first + 1), any = false;
    names_local[0] = false;
    for (uint32_t i = first; i < function->value_count; i++) {
        FunctionId named = function_addressed(function, &function->values[i]);
        any |= names_local[i - first + 1] = id_exists(named) && survey->kinds[named.index] & LOCAL;
    }
    for (uint32_t i = 0; any && i < function->operand_count; i++)
        count += names_local[MAX_OF(function->operands[i].index + 1, first) - first];
    return count;
}

static void survey_function(void *context, uint32_t item, Worker *worker)
{
    Survey *survey = context;
    const Function *function = &survey->module->functions[item];
    if (!function->is_defined)
        return;
    uint32_t **last_caller = &survey->last_caller[worker->index];
    if (!*last_caller)
        *last_caller = NEW_NONE(&worker->keep, uint32_t, survey->module->function_count);
    Arena scratch = worker->scratch;
    FunctionId *callees = NEW_RAW(&scratch, FunctionId, function->call_count);
    uint32_t count = 0, local_calls = 0;
    for (uint32_t i = 0; i < function->call_count; i++) {
        FunctionId callee = function->calls[i].callee;
        if (!id_exists(callee) || survey->kinds[callee.index] == OTHER)
            continue;
        local_calls += survey->kinds[callee.index] & LOCAL;
        if ((*last_caller)[callee.index] == item)
            continue;
        (*last_caller)[callee.index] = item;
        if (survey->kinds[callee.index] & SPEAKS)
            callees[count++] = callee;
    }
    if (count)
        survey->nodes[item].callees =
            (FunctionList){NEW_COPY(&worker->keep, FunctionId, callees, count), count};
    if (survey->has_local &&
        (body_is_opaque(function) || count_local_names(survey, function, scratch) != local_calls))
        find_addresses(survey, function);
}

/* A compiler may lift a call of a `speculatable` function past the tests that guard it, so the
 * function must stay defined for other arguments than we see. */
static bool is_closed(const Survey *survey, const Function *function)
{
    return survey->kinds[function->id.index] == (LOCAL | SPEAKS) &&
           !survey->is_named[function->id.index] && !function_global(function)->has_hidden_use &&
           !attrs_have(function->attrs->function, SPECULATABLE);
}

static void find_callers(CallNode *nodes, uint32_t count, Arena *keep, Arena scratch)
{
    uint32_t *next = NEW(&scratch, uint32_t, count), total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += nodes[i].callees.count;
        for (uint32_t j = 0; j < nodes[i].callees.count; j++)
            nodes[nodes[i].callees.items[j].index].callers.count++;
    }
    FunctionId *callers = NEW_RAW(keep, FunctionId, total);
    for (uint32_t i = 0, start = 0; i < count; start += nodes[i++].callers.count) {
        nodes[i].callers.items = callers + start;
        next[i] = start;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < nodes[i].callees.count; j++)
            callers[next[nodes[i].callees.items[j].index]++] = (FunctionId){i};
}

typedef struct {
    uint32_t number, low; /* `number` is 0 until the search gets here */
    uint32_t next_callee;
    FunctionId parent;
} Visit;

typedef struct {
    CallGraph *graph;
    CallNode *nodes;
    FunctionId *order;
    uint32_t *rank, *first;
    Visit *visits;
    uint32_t visit_count;
    FunctionId *finished; /* those whose component is still open, in postorder */
    uint32_t finished_count;
} Search;

static void close_component(Search *search, FunctionId root)
{
    CallGraph *graph = search->graph;
    uint32_t start = search->finished_count, number = search->visits[root.index].number;
    while (start > 0 && search->visits[search->finished[start - 1].index].number >= number)
        start--;
    for (uint32_t i = start; i < search->finished_count; i++) {
        FunctionId member = search->finished[i];
        search->nodes[member.index].component = graph->component_count;
        search->nodes[member.index].is_recursive |= search->finished_count - start > 1;
        search->rank[member.index] = graph->definition_count;
        search->order[graph->definition_count++] = member;
    }
    search->first[++graph->component_count] = graph->definition_count;
    search->finished_count = start;
}

static void search_from(Search *search, FunctionId at)
{
    search->visits[at.index].parent = NO_FUNCTION;
    while (id_exists(at)) {
        Visit *visit = &search->visits[at.index];
        CallNode *node = &search->nodes[at.index];
        if (!visit->number)
            visit->number = visit->low = ++search->visit_count;
        if (visit->next_callee == node->callees.count) {
            search->finished[search->finished_count++] = at;
            if (visit->low == visit->number)
                close_component(search, at);
            at = visit->parent;
            continue;
        }
        FunctionId callee = node->callees.items[visit->next_callee];
        Visit *below = &search->visits[callee.index];
        if (!below->number) {
            below->parent = at;
            at = callee;
            continue;
        }
        if (search->rank[callee.index] == NO_INDEX)
            visit->low = MIN_OF(visit->low, below->low);
        node->is_recursive |= id_equal(callee, at);
        visit->next_callee++;
    }
}

CallGraph call_graph_build(const Module *module, Crew *crew)
{
    Arena *keep = &crew->workers[0].keep;
    uint32_t count = module->function_count;
    Survey survey = {module, NEW(keep, CallNode, count), NEW(keep, atomic_bool, count),
                     NEW(keep, uint32_t *, crew->count), NEW_RAW(keep, uint8_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        bool is_local = function_global(&module->functions[i])->linkage == LINKAGE_LOCAL;
        survey.kinds[i] =
            (is_local ? LOCAL : 0) | (body_speaks_for_function(&module->functions[i]) ? SPEAKS : 0);
        survey.has_local |= is_local;
    }
    for_each_function(module, crew, survey_function, &survey);

    Arena scratch = crew->workers[0].scratch;
    find_callers(survey.nodes, count, keep, scratch);
    CallGraph graph = {.nodes = survey.nodes};
    Search search = {.graph = &graph, .nodes = survey.nodes};
    graph.order = search.order = NEW_RAW(keep, FunctionId, count);
    graph.rank = search.rank = NEW_NONE(keep, uint32_t, count);
    graph.first = search.first = NEW(keep, uint32_t, count + 1);
    search.visits = NEW(&scratch, Visit, count);
    search.finished = NEW_RAW(&scratch, FunctionId, count);
    for (uint32_t i = 0; i < count; i++) {
        const Function *function = &module->functions[i];
        survey.nodes[i].is_closed = is_closed(&survey, function);
        if (function->is_defined && !search.visits[i].number)
            search_from(&search, function->id);
    }
    return graph;
}
