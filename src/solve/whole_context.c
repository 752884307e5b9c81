#include "solve/whole_context.h"

/* A function that is sure to be called, and perhaps to return. */
typedef struct {
    FunctionId function;
    ValueId through;
    bool has_run, returns;
} Call;

typedef struct {
    const Solution *solution;
    ContextReach reach;
    ContextItems items;
    VEC(Call) calls;
    Map queued, listed; /* sets, of calls and of instructions */
    Arena *arena;
} Lister;

Context *solution_context(const Solution *solution, FunctionId id, Arena *arena)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    Bitset counted = bitset_new(arena, facts->loop_count);
    for (uint32_t l = 0; l < facts->loop_count; l++) {
        if (facts->loops[l].ends)
            bitset_add(counted, l);
    }
    const Function *function = function_at(&solution->program->module, id);
    return context_new(function, &solution->program->flows[id.index],
                       effects_new(function, &solution->summaries, arena), counted, arena, NULL);
}

static bool is_new(Map *set, uint32_t high, uint32_t low, Arena *arena)
{
    uint32_t *entry = map_entry(set, arena, map_key(high, low));
    bool absent = *entry == MAP_ABSENT;
    *entry = 0;
    return absent;
}

/* `within` describes the call of the function that holds the instruction, and `returns` whether
 * the instruction itself is sure to complete. The linker may swap out a body that is not exact. */
static void add(Lister *lister, const Function *function, ValueId at, Call within, bool returns)
{
    if (is_new(&lister->listed, function->id.index, at.index, lister->arena))
        vec_push(lister->arena, &lister->items,
                 (ContextItem){function->id, at, within.through, within.has_run});
    const Value *value = value_at(function, at);
    if (!lister->reach.into_callees || !op_is_call(value->op) ||
        !id_exists(call_site(function, value)->callee))
        return;
    const Function *callee = function_at(function->module, call_site(function, value)->callee);
    returns &= value->op == OP_CALL;
    if (body_speaks_for_function(callee) &&
        is_new(&lister->queued, callee->id.index, returns, lister->arena))
        vec_push(lister->arena, &lister->calls,
                 (Call){callee->id, id_exists(within.through) ? within.through : at, within.has_run,
                        returns});
}

static void add_forward(Lister *lister, Context *context, ValueId at, Call within)
{
    for (; id_exists(at); at = context_next(context, at)) {
        add(lister, context->function, at, within, !effects_may_not_continue(context->effects, at));
        if (!lister->reach.across_blocks && op_is_terminator(value_at(context->function, at)->op))
            break;
    }
}

/* What stands before the value index `end` in `block`, and then the blocks that dominate it. */
static void add_backward(Lister *lister, Context *context, BlockId block, uint32_t end, Call within)
{
    for (;;) {
        while (end-- > block_at(context->function, block)->first)
            add(lister, context->function, (ValueId){end}, within, true);
        block = dom_parent(&context->flow->dom, block);
        if (!id_exists(block) || !lister->reach.across_blocks)
            return;
        end = block_at(context->function, block)->end;
    }
}

/* A callee that returns has also run whatever dominates every `ret`. */
static void add_callee(Lister *lister, Call call)
{
    Context *context = solution_context(lister->solution, call.function, lister->arena);
    const Function *function = context->function;
    add_forward(lister, context, (ValueId){function->argument_count}, call);
    BlockId last = NO_BLOCK;
    for (uint32_t i = 0; call.returns && i < context->flow->cfg.reachable_count; i++) {
        BlockId block = context->flow->cfg.order[i];
        if (value_at(function, block_terminator(function, block))->op == OP_RET)
            last = id_exists(last) ? dom_common(&context->flow->dom, last, block) : block;
    }
    if (id_exists(last))
        add_backward(lister, context, last, block_at(function, last)->end, call);
}

ContextItems context_list(const Solution *solution, Context *context, ValueId start,
                          ContextReach reach, Arena *arena)
{
    Lister lister = {solution, reach, .arena = arena};
    Call within = {.through = NO_VALUE};
    if (reach.forward) {
        add_forward(&lister, context, start, within);
    } else {
        is_new(&lister.listed, context->function->id.index, start.index, arena);
        vec_push(arena, &lister.items,
                 (ContextItem){context->function->id, start, NO_VALUE, false});
    }
    within.has_run = true;
    if (reach.backward)
        add_backward(&lister, context, value_at(context->function, start)->block, start.index,
                     within);
    for (uint32_t i = 0; i < lister.calls.count; i++)
        add_callee(&lister, lister.calls.items[i]);
    return lister.items;
}

/* An instruction that the copy has dropped runs exactly when the next one that it keeps does. */
static ValueId anchor(const Body *body, ValueId original)
{
    while (!id_exists(body_value(body, original)) ||
           !id_equal(body_original(body, body_value(body, original)), original))
        original.index++;
    return body_value(body, original);
}

/* `b` is NO_VALUE if nothing of the function leads to what was asked for. */
static void explain(const Solution *solution, FunctionId function, ValueId a, ValueId b,
                    bool is_call, Arena *arena, Trace *trace)
{
    Analysis *analysis = solution_analyse(solution, function, arena, trace);
    a = anchor(&analysis->body, a);
    b = id_exists(b) ? anchor(&analysis->body, b) : b;
    TraceMark mark = trace_open(trace);
    if (!id_exists(b)) {
        trace_rule(trace, BLOCKED_NO_SURE_CALL, a);
        trace_give_up(trace, mark, topic_of_value(TOPIC_RUNS, analysis->function, a));
        return;
    }
    context_cite(analysis->context, a, b);
    if (is_call) {
        trace_rule(trace, RULE_RUNS_IN_CALLEE, b);
        trace_conclude(trace, mark, topic_of_pair(TOPIC_RUNS, analysis->function, a, b),
                       NO_FIGURES);
    }
    trace_discard(trace, mark);
}

bool solution_runs(const Solution *solution, FunctionId function, ValueId a, FunctionId other,
                   ValueId b, Arena *arena, Trace *trace)
{
    Context *context = solution_context(solution, function, arena);
    ValueId start = value_is_argument(context->function, a) ? context_next(context, a) : a;
    ContextItems items = context_list(solution, context, start, WHOLE_CONTEXT, arena);
    bool is_own = id_equal(function, other);
    bool holds = is_own && value_is_argument(context->function, b);
    ValueId through = NO_VALUE;
    for (uint32_t i = 0; !holds && i < items.count; i++) {
        holds = id_equal(items.items[i].function, other) && id_equal(items.items[i].instruction, b);
        if (holds)
            through = items.items[i].through;
    }
    if (trace)
        explain(solution, function, a, is_own && !id_exists(through) ? b : through,
                id_exists(through), arena, trace);
    return holds;
}
