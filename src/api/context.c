/* What must have run, and must still run, whenever an instruction does. */
#include "api/module.h"

ContextReach call_reach(const Call *call, unsigned only)
{
    if (only & IRF_ONLY_FORWARD && only & IRF_ONLY_BACKWARD)
        call_refuse(call, "a context cannot be only forward and only backward; leave both out");
    return (ContextReach){.forward = !(only & IRF_ONLY_BACKWARD),
                          .backward = !(only & IRF_ONLY_FORWARD),
                          .across_blocks = !(only & IRF_ONLY_BLOCK),
                          .into_callees = !(only & (IRF_ONLY_BLOCK | IRF_ONLY_FUNCTION))};
}

void call_need_instruction(Call *call, const Function *function, ValueId value)
{
    if (!value_is_instruction(function, value))
        call_refuse(call, "only an instruction runs, not an argument or a constant");
    const Flow *flow = &call->module->program.flows[function->id.index];
    if (!cfg_is_reachable(&flow->cfg, value_at(function, value)->block))
        call_refuse(call, "that instruction never runs: no path leads to its block");
}

static Context *context_of(Call *call)
{
    call_need_instruction(call, call->function, (ValueId){call->index});
    Answers *answers = call_answers(call);
    if (!answers->context)
        answers->context = solution_context(call_solution(call), call->function->id, call->keep);
    return answers->context;
}

static void test_runs(Call *call)
{
    const IrfValue *other = call->question;
    ValueId a = {call->index}, b = {other->index};
    Context *context = context_of(call);
    IrfBlock block = irf_value_block(*other);
    if (!id_exists(block) || !irf_block_is_reachable(block))
        return;
    if (other->function.index == call->subject.index)
        *(bool *)call->answer = context_has_run(context, a, b) || context_will_run(context, a, b);
    else
        *(bool *)call->answer =
            solution_runs(call_solution(call), call->function->id, a,
                          (FunctionId){other->function.index}, b, &call->arena, NULL);
}

bool irf_value_runs_with(IrfValue self, IrfValue other, IrfError *error)
{
    bool runs = false;
    call_run(ABOUT(self, .question = &other, .answer = &runs), test_runs, error);
    return runs;
}

typedef struct {
    unsigned only;
    IrfContextItem *items;
    size_t capacity, count;
} Listing;

static void list_context(Call *call)
{
    Listing *listing = call->answer;
    ContextReach reach = call_reach(call, listing->only);
    Context *context = context_of(call);
    ContextItems found =
        context_list(call_solution(call), context, (ValueId){call->index}, reach, &call->arena);
    for (size_t i = 0; i < found.count && i < listing->capacity; i++) {
        ContextItem item = found.items[i];
        IrfFunction function = {call->module, item.function.index};
        listing->items[i] = (IrfContextItem){{function, item.instruction.index}, item.has_run};
    }
    listing->count = found.count;
}

size_t irf_value_context(IrfValue self, unsigned only, IrfContextItem *items, size_t capacity,
                         IrfError *error)
{
    Listing listing = {only, items, capacity, 0};
    call_run(ABOUT(self, .answer = &listing), list_context, error);
    return listing.count;
}
