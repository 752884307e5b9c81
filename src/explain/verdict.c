/* Checks claims: each kind goes to the layer that knows. */
#include "explain/claim.h"

#include "cfg/postdom.h"
#include "rewrite/flags.h"
#include "rewrite/rewrite.h"
#include "solve/whole_context.h"
#include "value/poison.h"

static Body claim_body(const Solution *solution, const Claim *claim)
{
    const Function *function = function_at(&solution->program->module, claim->function);
    return function->is_defined ? solution_facts(solution, claim->function)->body
                                : body_unchanged(function);
}

static bool attr_holds(const Solution *solution, const Claim *claim, Arena *work, Trace *trace)
{
    const AttrQuestion *question = &claim->attr;
    if (!attrs_stated(&question->wanted))
        return because(trace, RULE_SAYS_NOTHING, true);
    bool holds = solution_has_attr(solution, question, work, trace);
    Body body = claim_body(solution, claim);
    ValueId call = id_exists(question->call) ? body_value(&body, question->call) : NO_VALUE;
    trace_cite(trace, topic_of_attr(claim->function, call, question->position, question->attr));
    return holds;
}

static bool loop_holds(const Solution *solution, const Claim *claim, Trace *trace)
{
    const FunctionFacts *facts = solution_facts(solution, claim->function);
    const LoopForest *forest = &solution->program->flows[claim->function.index].loops;
    const LoopFacts *loop = &facts->loops[loop_of(forest, claim->block).index];
    TopicKind kind = claim->kind == CLAIM_ENDS      ? TOPIC_LOOP_ENDS
                     : claim->kind >= CLAIM_AT_MOST ? TOPIC_MAX_COUNT
                                                    : TOPIC_EXACT_COUNT;
    trace_cite(trace, topic_of_loop(kind, facts->body.function, claim->block));
    Int count;
    switch (claim->kind) {
    case CLAIM_EXACT:
        return loop->exact != NULL;
    case CLAIM_EXACT_IS:
        return formula_as_constant(loop->exact, &count) && count == claim->number;
    case CLAIM_AT_MOST:
        return loop->bounded && loop->max <= claim->number;
    default:
        return claim->kind == CLAIM_ENDS && loop->ends;
    }
}

static bool ipdom_holds(const Solution *solution, const Claim *claim, Arena *work, Trace *trace)
{
    const Function *function = claim_body(solution, claim).function;
    PostDom tree =
        postdom_build(function, claim->kind == CLAIM_IPDOM ? PATHS_THAT_RETURN : PATHS_ALL, work);
    BlockId parent = postdom_parent(&tree, claim->block);
    ValueId end = block_terminator(function, claim->block);
    if (!id_equal(claim->other_block, id_equal(parent, tree.exit) ? EXIT_CLAIMED : parent))
        return because_of(trace, BLOCKED_OTHER_POSTDOM, end, false);
    if (parent.index >= function->block_count)
        return because_of(trace, RULE_NO_COMMON_WAY_OUT, end, true);
    return because_of(trace, RULE_IN_POSTDOM_TREE, (ValueId){block_at(function, parent)->first},
                      true);
}

static bool context_holds(const Solution *solution, const Claim *claim, Arena *work, Trace *trace)
{
    bool holds = solution_runs(solution, claim->function, claim->value, claim->other_function,
                               claim->other, work, trace);
    if (trace)
        trace_cite(trace, vec_last(&trace->steps).topic);
    return holds;
}

static bool is_rewritten(const Solution *solution, const Claim *claim, ValueId value, Arena *work,
                         Trace *trace)
{
    unsigned kinds = REWRITES_OF_OPTIMIZE & ~(unsigned)REWRITES_OF_ANNOTATE;
    FunctionEdits edits = rewrite_function(solution, claim->function, kinds, work, work, trace);
    for (uint32_t i = 0; i < edits.count; i++) {
        const Edit *edit = &edits.items[i];
        if (id_equal(edit->at, claim->value) &&
            (edit->kind == EDIT_REPLACE || edit->kind == EDIT_REMOVE)) {
            const Function *function = claim_body(solution, claim).function;
            trace_cite(trace, topic_of_value(TOPIC_REWRITE, function, value));
            return true;
        }
    }
    return because_of(trace, BLOCKED_NO_REWRITE, value, false);
}

static bool range_holds(Analysis *analysis, ValueId value, AttrRange claimed)
{
    Range known = evolution_range(analysis->evolution, value, NO_VALUE);
    Int after = int_truncate(claimed.last + 1, claimed.width);
    if (after == claimed.first)
        return because(analysis->trace, RULE_SAYS_NOTHING, true);
    return range_is_within(known, claimed) ||
           because_of(analysis->trace, BLOCKED_RANGE_TOO_WIDE, value, false);
}

static bool flag_holds(Analysis *analysis, ValueId value, const Claim *claim)
{
    bool of_instruction = claim->kind == CLAIM_FLAG;
    bool can_have_it = of_instruction
                           ? id_equal(body_original(&analysis->body, value), claim->value) &&
                                 value_is_instruction(analysis->function, value)
                           : values_width(analysis->values, value) != 0;
    if (!can_have_it)
        return because_of(analysis->trace, BLOCKED_TAKES_NO_FLAG, value, false);
    TraceMark mark = trace_open(analysis->trace);
    unsigned proved = of_instruction ? flags_prove(analysis, value, claim->flag)
                                     : evolution_flags(analysis->evolution, value, claim->flag);
    trace_discard(analysis->trace, mark);
    Topic topic =
        topic_of_value(of_instruction ? TOPIC_FLAG : TOPIC_NO_WRAP, analysis->function, value);
    trace_cite(analysis->trace, topic_with_detail(topic, claim->flag));
    return proved & claim->flag;
}

static bool value_holds(const Solution *solution, const Claim *claim, Arena *work, Trace *trace)
{
    Body body = claim_body(solution, claim);
    ValueId value = body_value(&body, claim->value);
    ValueId other = claim->kind == CLAIM_IMPLIES_POISON ? body_value(&body, claim->other) : value;
    if (!id_exists(value) || !id_exists(other))
        return because(trace, BLOCKED_LOCAL_VARIABLE, false);
    if (claim->kind == CLAIM_REWRITE)
        return is_rewritten(solution, claim, value, work, trace);
    Analysis *analysis = solution_analyse(solution, claim->function, work, trace);
    switch (claim->kind) {
    case CLAIM_UB_IF_POISON:
        return poison_is_ub(analysis->values, value) ||
               because_of(trace, BLOCKED_POISON_UNUSED, value, false);
    case CLAIM_IMPLIES_POISON:
        return poison_implies(analysis->values, value, other) ||
               because_of(trace, BLOCKED_POISON_APART, other, false);
    case CLAIM_FLAG:
    case CLAIM_SCEV_FLAG:
        return flag_holds(analysis, value, claim);
    default:
        return range_holds(analysis, value, claim->range);
    }
}

static bool check(const Solution *solution, const Claim *claim, Arena *work, Trace *trace)
{
    if (claim->kind == CLAIM_ATTR)
        return attr_holds(solution, claim, work, trace);
    if (claim->kind == CLAIM_CONTEXT)
        return context_holds(solution, claim, work, trace);
    if (claim_is_of_loop(claim))
        return loop_holds(solution, claim, trace);
    if (claim->kind >= CLAIM_IPDOM)
        return ipdom_holds(solution, claim, work, trace);
    return value_holds(solution, claim, work, trace);
}

bool claim_holds(const Solution *solution, const Claim *claim, Arena *work, Trace *trace)
{
    TraceMark mark = trace_open(trace);
    bool holds = check(solution, claim, work, trace);
    Topic root = {TOPIC_NONE, 0, claim->function, NO_INDEX, NO_INDEX};
    if (holds)
        trace_conclude(trace, mark, root, NO_FIGURES);
    else
        trace_give_up(trace, mark, root);
    return holds;
}

bool claims_hold(const Solution *solution, Claims claims, Arena work)
{
    for (uint32_t i = 0; i < claims.count; i++) {
        Arena fresh = work;
        if (!claim_holds(solution, &claims.items[i], &fresh, NULL))
            return false;
    }
    return true;
}
