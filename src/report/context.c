#include "report/context.h"

#include "ir/name.h"
#include "ir/print.h"
#include "report/json_ir.h"
#include "support/printable.h"

/* The first item is the instruction itself. */
static ContextItems list(const Solution *solution, FunctionId function, ValueId start,
                         ContextReach reach, Arena *arena)
{
    Context *context = solution_context(solution, function, arena);
    if (!value_is_instruction(context->function, start))
        start.index = context->function->argument_count;
    return context_list(solution, context, start, reach, arena);
}

static void text_item(Buffer *out, const Module *module, ContextItem item, Arena scratch)
{
    const Function *function = function_at(module, item.function);
    put(out, "  ");
    if (id_exists(item.through)) {
        put_function_name(out, function);
        put_char(out, ':');
    }
    put_block_name(out, function, value_at(function, item.instruction)->block);
    put(out, ": ");
    Buffer text = {.arena = &scratch};
    put_instruction(&text, function, item.instruction);
    put_printable(out, buffer_text(&text));
    put_char(out, '\n');
}

static void text_items(Buffer *out, const Module *module, ContextItems items, bool has_run,
                       Arena scratch)
{
    uint32_t listed = 0;
    for (uint32_t i = 1; i < items.count; i++) {
        if (items.items[i].has_run == has_run) {
            text_item(out, module, items.items[i], scratch);
            listed++;
        }
    }
    if (!listed)
        put(out, "  nothing\n");
}

void report_context_text(Buffer *out, const Solution *solution, FunctionId function, ValueId start,
                         ContextReach reach, Arena scratch)
{
    const Module *module = &solution->program->module;
    ContextItems items = list(solution, function, start, reach, &scratch);
    put(out, "whenever this runs in ");
    put_function_name(out, function_at(module, function));
    put(out, ":\n");
    text_item(out, module, items.items[0], scratch);
    if (reach.backward) {
        put(out, "has run:\n");
        text_items(out, module, items, true, scratch);
    }
    if (reach.forward) {
        put(out, "will run:\n");
        text_items(out, module, items, false, scratch);
    }
}

static void json_item(Json *json, const Module *module, ContextItem item)
{
    const Function *function = function_at(module, item.function);
    json_function_name(json, "function", function);
    json_block_name(json, "block", function, value_at(function, item.instruction)->block);
    json_value_name(json, "instruction", function, item.instruction);
}

static void json_items(Json *json, const Module *module, ContextItems items, bool has_run)
{
    json_open_array(json, has_run ? "has_run" : "will_run");
    for (uint32_t i = 1; i < items.count; i++) {
        if (items.items[i].has_run != has_run)
            continue;
        json_open_object(json, NULL);
        json_item(json, module, items.items[i]);
        json_close_object(json);
    }
    json_close_array(json);
}

void report_context_json(Json *json, const Solution *solution, FunctionId function, ValueId start,
                         ContextReach reach, Arena scratch)
{
    const Module *module = &solution->program->module;
    ContextItems items = list(solution, function, start, reach, &scratch);
    json_item(json, module, items.items[0]);
    json_items(json, module, items, true);
    json_items(json, module, items, false);
}
