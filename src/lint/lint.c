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

bool linter_inlined_apart(Linter *linter, ValueId a, ValueId b)
{
    Place here = words_place(&linter->words, a), there = words_place(&linter->words, b);
    /* The optimiser gives no line to what it has merged or made up. */
    if (id_exists(linter->function->subprogram) && (!here.line || !there.line))
        return true;
    return !id_equal(here.inlined_at, there.inlined_at);
}

/* Is there work in the block that stands on the line of `place`, and not after it? */
static bool has_work_before(const Function *function, BlockId id, Place place, Arena *arena)
{
    enum { MOST_LOOKED_AT = 16 };
    const Block *block = block_at(function, id);
    uint32_t end = MIN_OF(block->end - 1, block->first + MOST_LOOKED_AT);
    for (ValueId at = {block->first}; at.index < end; at.index++) {
        Place work = place_of_value(function, at, arena);
        if (work.line == place.line && work.column <= place.column)
            return true;
    }
    return false;
}

/* Where the expression starts: in unoptimised code, at the load of its first variable. */
static ValueId leftmost(const Function *function, const Value *value)
{
    enum { MOST_STEPS = 8 };
    for (int steps = 0; steps < MOST_STEPS && value->operand_count && value->op != OP_PHI;
         steps++) {
        const Value *first = operand_value(function, value, 0);
        if (!id_exists(first->block) || first->op == OP_ALLOCA || op_is_call(value->op))
            break;
        value = first;
    }
    return value_id(function, value);
}

/* In what a person writes, a comparison stands after its left operand and before what it guards.
 * The body of a macro has the place of the macro's name, which is before its arguments; a test that
 * the compiler adds to `delete` or to a cast has the place of what it guards. */
bool linter_is_generated(Linter *linter, ValueId comparison)
{
    const Function *original = linter->words.body.original;
    Place place = words_place(&linter->words, comparison);
    if (!place.line || !place.column)
        return false;
    const Value *test = value_at(original, body_original(&linter->words.body, comparison));
    Place left = place_of_value(original, leftmost(original, test), linter->work);
    if (left.line == place.line && left.column > place.column)
        return true;
    BlockList successors = block_successors(original, test->block);
    for (uint32_t i = 0; i < successors.count && i < 2; i++)
        if (cfg_predecessors(&linter->flow->cfg, successors.items[i]).count == 1 &&
            has_work_before(original, successors.items[i], place, linter->work))
            return true;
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
    crew_run(crew, count, lint_function, &job);

    Findings all = {0};
    Arena scratch = first->scratch;
    StrMap seen = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < job.by_function[i].count; k++)
            if (is_new(&seen, &job.by_function[i].items[k], &scratch))
                vec_push(&first->keep, &all, job.by_function[i].items[k]);
    return all;
}
