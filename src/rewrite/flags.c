#include "rewrite/flags.h"

#include "ir/dialect.h"
#include "ir/gep.h"
#include "rewrite/counter.h"
#include "value/poison.h"

static const uint8_t flags_of_op[OP_COUNT] = {
    [OP_ADD] = FLAG_NUW | FLAG_NSW,   [OP_SUB] = FLAG_NUW | FLAG_NSW,
    [OP_MUL] = FLAG_NUW | FLAG_NSW,   [OP_SHL] = FLAG_NUW | FLAG_NSW,
    [OP_TRUNC] = FLAG_NUW | FLAG_NSW, [OP_ZEXT] = FLAG_NNEG,
    [OP_UITOFP] = FLAG_NNEG,          [OP_GEP] = FLAG_NUW,
};

typedef struct {
    Analysis *analysis;
    bool is_thorough; /* ask scalar evolution even where it seldom knows more */
} Prover;

/* The numbers with which a counter may reach `at` in its first round. */
static Range first_round(Analysis *analysis, ValueId counter, LoopId loop, ValueId at)
{
    const Function *function = analysis->function;
    const Value *phi = value_at(function, counter);
    BlockId entering = loop_at(&analysis->flow->loops, loop)->entering;
    TraceMark mark = trace_open(analysis->trace);
    Range range = range_empty(values_width(analysis->values, counter));
    for (uint32_t i = 0; i < phi->operand_count && i < 2; i++)
        if (id_equal(phi_source(function, phi, i), entering))
            range = range_intersect(
                values_range_at(analysis->values, counter, at),
                values_range_at(analysis->values, operand(function, phi, i), counter));
    trace_discard(analysis->trace, mark);
    return range;
}

/* An expression takes all uses of a value to be equal, which those of undef need not be. */
static bool may_ask_evolution(const Prover *prover, ValueId value)
{
    return (prover->is_thorough || id_exists(counter_loop(prover->analysis, value))) &&
           never_undef(prover->analysis->values, value);
}

static bool is_nonnegative(const Prover *prover, ValueId value, ValueId at)
{
    Analysis *analysis = prover->analysis;
    if (!values_width(analysis->values, value))
        return false;
    TraceMark mark = trace_open(analysis->trace);
    if (values_range_at(analysis->values, value, at).smin >= 0)
        return true;
    trace_discard(analysis->trace, mark);
    if (!may_ask_evolution(prover, value) ||
        (!prover->is_thorough &&
         first_round(analysis, value, counter_loop(analysis, value), at).smin < 0))
        return false;
    return evolution_range(counter_evolution(analysis, value), value, at).smin >= 0;
}

static unsigned prove_truncation(const Prover *prover, ValueId id, unsigned wanted)
{
    Analysis *analysis = prover->analysis;
    const Value *cast = value_at(analysis->function, id);
    ValueId from = operand(analysis->function, cast, 0);
    if (!values_width(analysis->values, from))
        return 0;
    unsigned width = type_int_width(cast->type);
    unsigned proved = range_fits(values_range_at(analysis->values, from, id), width) & wanted;
    if (proved != wanted && may_ask_evolution(prover, from))
        proved = range_fits(evolution_range(counter_evolution(analysis, from), from, id), width);
    return because(analysis->trace, RULE_FLAG_FITS, proved & wanted);
}

/* With `nusw`, offsets that are not negative wrap neither as signed nor as unsigned numbers. */
static bool only_rises(const Prover *prover, ValueId id)
{
    Analysis *analysis = prover->analysis;
    const Function *function = analysis->function;
    const Value *gep = value_at(function, id);
    if (!(gep->flags & FLAG_NSW) || !values_width(analysis->values, id))
        return false;
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);)
        if (id_exists(term.index) && !is_nonnegative(prover, term.index, id))
            return false;
    return !walk.failed;
}

/* An operation on numbers that are not negative cannot pass the unsigned limit without passing the
 * signed one first, unless it subtracts. So there `nsw` gives `nuw`. */
static bool nsw_gives_nuw(const Prover *prover, ValueId id)
{
    Analysis *analysis = prover->analysis;
    const Value *value = value_at(analysis->function, id);
    return value->op != OP_SUB && (value->flags & FLAG_NSW) &&
           (value->op == OP_SHL ||
            is_nonnegative(prover, operand(analysis->function, value, 1), id)) &&
           is_nonnegative(prover, operand(analysis->function, value, 0), id);
}

/* The flags for which `a op b` may be worth a question. One operand must be a counter, and the
 * first round must not break them. */
static unsigned hopeful_flags(Analysis *analysis, ValueId id, ValueId a, ValueId b)
{
    const Value *value = value_at(analysis->function, id);
    LoopId loop = counter_loop(analysis, a);
    if (!id_exists(loop) && !id_exists(counter_loop(analysis, b)))
        return 0;
    Int constant = 0;
    if (!id_exists(loop) || !value_as_int(analysis->function, b, &constant))
        return FLAG_NUW | FLAG_NSW;
    Range start = first_round(analysis, a, loop, id);
    return range_no_wrap(value->op, start, range_constant(constant, start.width));
}

static unsigned prove_arithmetic(const Prover *prover, ValueId id, unsigned wanted)
{
    Analysis *analysis = prover->analysis;
    const Value *value = value_at(analysis->function, id);
    ValueId a = operand(analysis->function, value, 0), b = operand(analysis->function, value, 1);
    if (!type_int_width(value->type))
        return 0;
    unsigned proved = values_no_wrap(analysis->values, value->op, a, b, id, wanted);
    if (proved == wanted)
        return proved;
    TraceMark mark = trace_open(analysis->trace);
    if ((wanted & FLAG_NUW) && nsw_gives_nuw(prover, id))
        return because(analysis->trace, RULE_FLAG_FROM_NSW, proved | FLAG_NUW);
    trace_discard(analysis->trace, mark);
    unsigned open = wanted & ~proved;
    if (!prover->is_thorough)
        open &= hopeful_flags(analysis, id, a, b);
    if (!open || !never_undef(analysis->values, a) || !never_undef(analysis->values, b))
        return proved;
    counter_evolution(analysis, a); /* either may be the counter */
    return proved | evolution_no_wrap(counter_evolution(analysis, b), value->op, a, b, id, open);
}

static unsigned prove(const Prover *prover, ValueId id, unsigned wanted)
{
    Analysis *analysis = prover->analysis;
    const Value *value = value_at(analysis->function, id);
    switch (value->op) {
    case OP_TRUNC:
        return prove_truncation(prover, id, wanted);
    case OP_ZEXT:
    case OP_UITOFP:
        return is_nonnegative(prover, operand(analysis->function, value, 0), id)
                   ? because(analysis->trace, RULE_FLAG_NOT_NEGATIVE, FLAG_NNEG)
                   : 0;
    case OP_GEP:
        return only_rises(prover, id) ? because(analysis->trace, RULE_FLAG_FROM_NSW, FLAG_NUW) : 0;
    default:
        return prove_arithmetic(prover, id, wanted);
    }
}

/* Proves one flag again, so that its step holds only the notes that it needs. */
static void explain(const Prover *prover, ValueId id, unsigned flag, bool holds)
{
    Analysis *analysis = prover->analysis;
    Trace *trace = analysis->trace;
    TraceMark mark = trace_open(trace);
    Topic topic = topic_with_detail(topic_of_value(TOPIC_FLAG, analysis->function, id), flag);
    if (!holds) {
        trace_rule(trace, BLOCKED_FLAG_MAY_BREAK, id);
        trace_give_up(trace, mark, topic);
        return;
    }
    if (value_at(analysis->function, id)->flags & flag)
        trace_rule(trace, RULE_FLAG_STATED, id);
    else
        (void)prove(prover, id, flag);
    trace_conclude(trace, mark, topic, NO_FIGURES);
}

static unsigned find_flags(const Prover *prover, ValueId instruction, unsigned wanted)
{
    Analysis *analysis = prover->analysis;
    const Value *value = value_at(analysis->function, instruction);
    unsigned held = value->flags & wanted, open = wanted & ~held & flags_of_op[value->op];
    if (open && id_exists(value->block) && cfg_is_reachable(&analysis->flow->cfg, value->block)) {
        TraceMark mark = trace_open(analysis->trace);
        held |= prove(prover, instruction, open);
        trace_discard(analysis->trace, mark);
    }
    for (unsigned rest = analysis->trace ? wanted : 0; rest; rest &= rest - 1)
        explain(prover, instruction, rest & -rest, held & rest & -rest);
    return held;
}

unsigned flags_prove(Analysis *analysis, ValueId instruction, unsigned wanted)
{
    return find_flags(&(Prover){analysis, true}, instruction, wanted);
}

static void explain_edit(Analysis *analysis, ValueId id, unsigned flags)
{
    TraceMark mark = trace_open(analysis->trace);
    Topic topic = topic_of_value(TOPIC_FLAG, analysis->function, id);
    for (unsigned rest = flags; rest; rest &= rest - 1)
        trace_cite(analysis->trace, topic_with_detail(topic, rest & -rest));
    trace_conclude(analysis->trace, mark, topic_of_value(TOPIC_REWRITE, analysis->function, id),
                   NO_FIGURES);
}

void flags_add(Analysis *analysis, FunctionEdits *edits, Arena *keep)
{
    const Function *function = analysis->function;
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        const Value *value = value_at(function, id);
        uint16_t wanted = (uint16_t)(flags_of_op[value->op] & ~value->flags);
        ValueId original = wanted ? body_original(&analysis->body, id) : NO_VALUE;
        if (!id_exists(original))
            continue;
        wanted = dialect_flags(value->op, wanted, function->module->release);
        uint16_t proved = (uint16_t)find_flags(&(Prover){analysis, false}, id, wanted);
        if (!proved)
            continue;
        vec_push(keep, edits, (Edit){.kind = EDIT_FLAGS, .at = original, .flags = proved});
        if (analysis->trace)
            explain_edit(analysis, id, proved);
    }
}
