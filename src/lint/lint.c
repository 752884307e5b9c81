#include "lint/linter.h"

#include "ir/name.h"
#include "value/condition.h"

#define AS_ROW(name, ...) {__VA_ARGS__},
const LintInfo lint_info[LINT_COUNT] = {IRF_LINTS(AS_ROW)};

Analysis *linter_analysis(Linter *linter)
{
    if (!linter->analysis)
        linter->analysis =
            solution_analyse(linter->solution, linter->function->id, linter->work, NULL);
    return linter->analysis;
}

const Effects *linter_effects(Linter *linter)
{
    if (!linter->effects)
        linter->effects = effects_new(linter->function, &linter->solution->summaries, linter->work);
    return linter->effects;
}

bool linter_is_dead(Linter *linter, ValueId instruction)
{
    enum { MOST_LOOKED_AT = 64 };
    Values *values = linter_analysis(linter)->values;
    ConditionWalk walk = conditions_at(values, instruction);
    Condition condition;
    for (int i = 0; i < MOST_LOOKED_AT && conditions_next(&walk, &condition); i++) {
        Range left = values_range_at(values, condition.left, condition.site);
        Range right = id_exists(condition.right)
                          ? values_range_at(values, condition.right, condition.site)
                          : range_constant(0, left.width);
        /* What the fault itself implies of a pointer must not hide it. */
        bool is_fair = !value_is_pointer(linter->function, condition.left) ||
                       value_is_constant(linter->function, condition.left);
        if (is_fair && range_proves(predicate_inverse(condition.predicate), left, right))
            return true;
    }
    return false;
}

static Remark take_remark(Linter *linter, ValueId instruction)
{
    const Body *body = &linter->words.body;
    Remark remark = {.message = str_copy(linter->keep, buffer_text(&linter->message))};
    linter->message.length = 0;
    ValueId original = body_original(body, instruction);
    if (!id_exists(original)) /* a new phi */
        original = (ValueId){
            block_at(body->original, value_at(body->function, instruction)->block)->first};
    remark.place = place_of_value(body->original, original, linter->keep);
    put_value_name(&linter->message, body->original, original);
    remark.instruction = str_copy(linter->keep, buffer_text(&linter->message));
    linter->message.length = 0;
    return remark;
}

void linter_fault(Linter *linter, ValueId instruction)
{
    linter->fault = take_remark(linter, instruction);
}

void linter_cause(Linter *linter, LintKind kind, ValueId instruction)
{
    Finding finding = {kind, linter->function->id, linter->fault, take_remark(linter, instruction)};
    if (!finding.cause.place.line)
        finding.cause.place = finding.fault.place;
    vec_push(linter->keep, &linter->findings, finding);
}

typedef struct {
    const Solution *solution;
    FunctionId only;
    Findings *by_function;
} Job;

static void lint_function(void *context, uint32_t index, Worker *worker)
{
    const Job *job = context;
    FunctionId id = {index};
    const Function *function = solution_facts(job->solution, id)->body.function;
    if (!function || (id_exists(job->only) && !id_equal(id, job->only)))
        return;
    Arena work = worker->work;
    Linter linter = {.solution = job->solution,
                     .function = function,
                     .flow = &job->solution->program->flows[index],
                     .words = words_of(job->solution, id, &work),
                     .keep = &worker->keep,
                     .work = &work,
                     .message = {.arena = &work}};
    lint_null(&linter);
    lint_overflow(&linter);
    lint_poison(&linter);
    lint_arrays(&linter);
    job->by_function[index] = linter.findings;
}

/* Inlining, unrolling and templates make copies of one piece of source. */
static bool is_new(StrMap *seen, const Finding *finding, Arena *arena)
{
    Place place = finding->fault.place;
    if (!place.line)
        return true;
    Buffer key = {.arena = arena};
    put_format(&key, "%d %u %u %.*s", finding->kind, place.line, place.column,
               STR_ARGS(place.file));
    uint32_t *known = strmap_entry(seen, arena, buffer_text(&key));
    bool is_first = *known == MAP_ABSENT;
    *known = 0;
    return is_first;
}

Findings lint_module(const Solution *solution, FunctionId only, Crew *crew)
{
    Worker *first = &crew->workers[0];
    uint32_t count = solution->program->module.function_count;
    Job job = {solution, only, NEW(&first->keep, Findings, count)};
    for_each_function(&solution->program->module, crew, lint_function, &job);

    Findings all = {0};
    Arena scratch = first->scratch;
    StrMap seen = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < job.by_function[i].count; k++)
            if (is_new(&seen, &job.by_function[i].items[k], &scratch))
                vec_push(&first->keep, &all, job.by_function[i].items[k]);
    return all;
}
