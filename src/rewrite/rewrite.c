#include "rewrite/rewrite.h"

#include "rewrite/annotate.h"
#include "rewrite/flags.h"
#include "rewrite/fold.h"
#include "rewrite/heap_to_stack.h"

#define AS_SPELLING(name, spelling) spelling,
const char *const rewrite_spelling[REWRITE_COUNT] = {IRF_REWRITES(AS_SPELLING)};

FunctionEdits rewrite_function(const Solution *solution, FunctionId id, unsigned kinds, Arena *keep,
                               Arena *work, Trace *trace)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    FunctionEdits edits = {0};
    if (facts->body.original->attrs->function->flags & (ATTR_BIT(OPTNONE) | ATTR_BIT(NAKED)))
        return edits;
    if (kinds & REWRITE_BIT(ATTRS))
        annotations_add(facts, &edits, keep);
    if (!(kinds & ~REWRITE_BIT(ATTRS)))
        return edits;
    Analysis *analysis = solution_analyse_uncounted(solution, id, work, trace);
    if (kinds & REWRITE_BIT(FLAGS))
        flags_add(analysis, &edits, keep);
    Folder folder = {analysis, facts->body.original, &edits, keep,
                     bitset_new(work, facts->body.original->instruction_end)};
    if (kinds & (REWRITE_BIT(SELECTS) | REWRITE_BIT(OVERFLOWS) | REWRITE_BIT(COMPARISONS)))
        folds_add(&folder, kinds);
    if (kinds & REWRITE_BIT(HEAP_TO_STACK))
        heap_to_stack_add(&folder);
    return edits;
}

typedef struct {
    const Solution *solution;
    unsigned kinds;
    FunctionEdits *functions;
} Rewriting;

static void rewrite_one(void *context, uint32_t item, Worker *worker)
{
    const Rewriting *rewriting = context;
    Arena work = worker->work;
    if (rewriting->solution->program->module.functions[item].is_defined)
        rewriting->functions[item] = rewrite_function(rewriting->solution, (FunctionId){item},
                                                      rewriting->kinds, &worker->keep, &work, NULL);
}

Edits rewrite_module(const Solution *solution, unsigned kinds, Crew *crew)
{
    uint32_t count = solution->program->module.function_count;
    Rewriting rewriting = {solution, kinds, NEW(&crew->workers[0].keep, FunctionEdits, count)};
    for_each_function(&solution->program->module, crew, rewrite_one, &rewriting);
    return (Edits){.functions = rewriting.functions};
}
