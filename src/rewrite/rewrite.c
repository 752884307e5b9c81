#include "rewrite/rewrite.h"

#include "rewrite/annotate.h"
#include "rewrite/flags.h"
#include "rewrite/fold.h"
#include "rewrite/heap_to_stack.h"

#define AS_SPELLING(name, spelling) spelling,
const char *const rewrite_spelling[REWRITE_COUNT] = {IRF_REWRITES(AS_SPELLING)};

static bool takes_edits(const Function *function)
{
    return function->is_defined &&
           !(function->attrs->function->flags & (ATTR_BIT(OPTNONE) | ATTR_BIT(NAKED)));
}

static void add_instruction_edits(const Solution *solution, FunctionId id, unsigned kinds,
                                  FunctionEdits *edits, Arena *keep, Arena *work, Trace *trace)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    Analysis *analysis = solution_analyse_uncounted(solution, id, work, trace);
    if (kinds & REWRITE_BIT(FLAGS))
        flags_add(analysis, edits, keep);
    Folder folder = {analysis, facts->body.original, edits, keep,
                     bitset_new(work, facts->body.original->instruction_end)};
    if (kinds & (REWRITE_BIT(SELECTS) | REWRITE_BIT(OVERFLOWS) | REWRITE_BIT(COMPARISONS)))
        folds_add(&folder, kinds);
    if (kinds & REWRITE_BIT(HEAP_TO_STACK))
        heap_to_stack_add(&folder);
}

FunctionEdits rewrite_function(const Solution *solution, FunctionId id, unsigned kinds, Arena *keep,
                               Arena *work, Trace *trace)
{
    FunctionEdits edits = {0};
    if (takes_edits(function_at(&solution->program->module, id)))
        add_instruction_edits(solution, id, kinds, &edits, keep, work, trace);
    return edits;
}

typedef struct {
    const Solution *solution;
    const Clashes *clashes; /* null unless attributes are wanted */
    unsigned kinds;
    FunctionEdits *functions;
} Rewriting;

static void rewrite_one(void *context, uint32_t item, Worker *worker)
{
    const Rewriting *rewriting = context;
    Arena work = worker->work;
    const Solution *solution = rewriting->solution;
    FunctionId id = {item};
    if (!takes_edits(function_at(&solution->program->module, id)))
        return;
    FunctionEdits edits = {0};
    if (rewriting->clashes)
        annotations_add(solution_facts(solution, id), rewriting->clashes, &edits, &worker->keep);
    if (rewriting->kinds & ~REWRITE_BIT(ATTRS))
        add_instruction_edits(solution, id, rewriting->kinds, &edits, &worker->keep, &work, NULL);
    rewriting->functions[item] = edits;
}

Edits rewrite_module(const Solution *solution, unsigned kinds, Crew *crew)
{
    uint32_t count = solution->program->module.function_count;
    Arena *keep = &crew->workers[0].keep;
    Rewriting rewriting = {solution,
                           kinds & REWRITE_BIT(ATTRS) ? clashes_find(solution, keep) : NULL, kinds,
                           NEW(keep, FunctionEdits, count)};
    for_each_function(&solution->program->module, crew, rewrite_one, &rewriting);
    return (Edits){.functions = rewriting.functions};
}
