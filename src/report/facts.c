#include "report/facts.h"

#include "explain/words.h"
#include "ir/name.h"
#include "report/json_ir.h"

size_t facts_attr_count(const FunctionFacts *facts)
{
    size_t count = 0;
    for (uint32_t i = 0; i < facts->attr_count; i++)
        count += int_count_ones(attrs_stated(facts->attrs[i].added));
    return count;
}

Tally facts_tally(const Solution *solution, Selection selection)
{
    Tally tally = {0};
    for (FunctionId id = {selection.first}; id.index < selection.end; id.index++) {
        const FunctionFacts *facts = solution_facts(solution, id);
        const Function *function = function_at(selection.module, id);
        tally.functions += function->is_defined;
        tally.has_debug_info |= function->is_defined && id_exists(function->subprogram);
        tally.irreducible += solution->program->flows[id.index].loops.has_irreducible;
        tally.attrs += facts_attr_count(facts);
        tally.loops += facts->loop_count;
        for (uint32_t i = 0; i < facts->loop_count; i++) {
            tally.exact += facts->loops[i].exact != NULL;
            tally.bounded += facts->loops[i].bounded;
        }
    }
    return tally;
}

static void write_count(Json *json, const LoopFacts *loop)
{
    if (loop->exact) {
        put_formula(json_open_string(json, "exact"), loop->exact, (FormulaStyle){.as_count = true});
        json_close_string(json);
    } else {
        json_null(json, "exact");
    }
    json_max(json, loop);
    json_bool(json, "ends", loop->ends);
    json_open_array(json, "rests_on");
    if (loop->rests_on & RESTS_ON_UB)
        json_string(json, NULL, "no-ub");
    if (loop->rests_on & RESTS_ON_PROGRESS)
        json_string(json, NULL, "progress");
    json_close_array(json);
    if (loop->bounded || loop->obstacle == NO_RULE)
        json_null(json, "obstacle");
    else
        json_string(json, "obstacle", rule_info[loop->obstacle].name);
}

/* With IR names, as in the rest of the record: to learn those of the source, the function would
 * have to be read again. */
static void write_reason(Json *json, const Solution *solution, FunctionId function,
                         const LoopFacts *loop, Arena *arena)
{
    if (loop->bounded) {
        json_null(json, "reason");
        return;
    }
    Words words = words_of(solution, function, arena);
    words.has_variables = false;
    put_loop_obstacle(json_open_string(json, "reason"), &words, loop);
    json_close_string(json);
}

static void write_loops(Json *json, const Function *function, const void *context, Arena *work,
                        Arena scratch)
{
    (void)scratch;
    const Solution *solution = context;
    const FunctionFacts *facts = solution_facts(solution, function->id);
    const Flow *flow = &solution->program->flows[function->id.index];
    for (LoopId id = {0}; id.index < facts->loop_count; id.index++) {
        const LoopFacts *loop = &facts->loops[id.index];
        json_open_object(json, NULL);
        json_function_name(json, "function", function);
        json_block_name(json, "header", function, loop->header);
        json_number(json, "depth", loop->depth);
        Arena arena = *work;
        json_place(json, "source", place_of_loop(function, flow, id, &arena));
        write_count(json, loop);
        write_reason(json, solution, function->id, loop, &arena);
        json_close_object(json);
    }
}

/* These records are most of the output, and they differ only near the end. So their common start
 * is written once, and copied. The text of an attribute needs no escapes. */
static void write_attrs(Json *json, const Function *function, const void *context, Arena *work,
                        Arena scratch)
{
    (void)scratch;
    const FunctionFacts *facts = solution_facts(context, function->id);
    if (facts->attr_count == 0)
        return;
    Buffer start = {.arena = work};
    Json record = json_new(&start, work);
    json_open_object(&record, NULL);
    json_function_name(&record, "function", function);
    size_t after_function = start.length;
    for (const NewAttrs *news = facts->attrs; news < facts->attrs + facts->attr_count; news++) {
        start.length = after_function;
        put_position_name(json_open_string(&record, "position"), function, news->call,
                          news->position);
        json_close_string(&record);
        put_char(json_value(&record, "attr"), '"');
        for (uint64_t rest = attrs_stated(news->added); rest; rest &= rest - 1) {
            put_str(json_value(json, NULL), buffer_text(&start));
            put_attr(json->out, news->added, (Attr)__builtin_ctzll(rest));
            put(json->out, "\"}");
        }
    }
}

void report_facts_json(Json *json, const Solution *solution, Selection selection, Crew *crew)
{
    json_open_array(json, "loops");
    report_each(json, selection, write_loops, solution, crew);
    json_close_array(json);
    json_open_array(json, "attrs");
    report_each(json, selection, write_attrs, solution, crew);
    json_close_array(json);
}
