#include "rewrite/flags.h"

#include "ir/dialect.h"
#include "ir/gep.h"
#include "value/poison.h"

static const uint8_t flags_of_op[OP_COUNT] = {
    [OP_ADD] = FLAG_NUW | FLAG_NSW,   [OP_SUB] = FLAG_NUW | FLAG_NSW,
    [OP_MUL] = FLAG_NUW | FLAG_NSW,   [OP_SHL] = FLAG_NUW | FLAG_NSW,
    [OP_TRUNC] = FLAG_NUW | FLAG_NSW, [OP_ZEXT] = FLAG_NNEG,
    [OP_UITOFP] = FLAG_NNEG,          [OP_GEP] = FLAG_NUW,
};

/* Expressions know more than plain ranges only of what a loop computes. They take all uses of a
 * value to be equal, which those of undef need not be. */
static bool comes_from_loop(const Analysis *analysis, ValueId value)
{
    return id_exists(loop_of(&analysis->flow->loops, value_at(analysis->function, value)->block)) &&
           never_undef(analysis->values, value);
}

static bool is_nonnegative(Analysis *analysis, ValueId value, ValueId at)
{
    if (!values_width(analysis->values, value))
        return false;
    TraceMark mark = trace_open(analysis->trace);
    if (values_range_at(analysis->values, value, at).smin >= 0)
        return true;
    trace_discard(analysis->trace, mark);
    return comes_from_loop(analysis, value) &&
           evolution_range(analysis->evolution, value, at).smin >= 0;
}

static unsigned flags_of_narrowing(Range from, unsigned width)
{
    Range all = range_full(width);
    return (from.umax <= all.umax ? FLAG_NUW : 0U) |
           (from.smin >= all.smin && from.smax <= all.smax ? FLAG_NSW : 0U);
}

static unsigned prove_truncation(Analysis *analysis, ValueId id, unsigned wanted)
{
    const Value *cast = value_at(analysis->function, id);
    ValueId from = operand(analysis->function, cast, 0);
    if (!values_width(analysis->values, from))
        return 0;
    Range range = comes_from_loop(analysis, from) ? evolution_range(analysis->evolution, from, id)
                                                  : values_range_at(analysis->values, from, id);
    return because(analysis->trace, RULE_FLAG_FITS,
                   flags_of_narrowing(range, type_int_width(cast->type)) & wanted);
}

/* With `nusw`, offsets that are not negative wrap neither as signed nor as unsigned numbers. */
static bool only_rises(Analysis *analysis, ValueId id)
{
    const Function *function = analysis->function;
    const Value *gep = value_at(function, id);
    if (!(gep->flags & FLAG_NSW) || !values_width(analysis->values, id))
        return false;
    Int largest_scale = int_mask(function_type_at(function, gep->type)->index_width - 1);
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);)
        if (term.scale > largest_scale ||
            (id_exists(term.index) && !is_nonnegative(analysis, term.index, id)))
            return false;
    return !walk.failed;
}

/* An operation on numbers that are not negative cannot pass the unsigned limit without passing the
 * signed one first, unless it subtracts. So there `nsw` gives `nuw`. */
static bool nsw_gives_nuw(Analysis *analysis, ValueId id)
{
    const Value *value = value_at(analysis->function, id);
    return value->op != OP_SUB && (value->flags & FLAG_NSW) &&
           (value->op == OP_SHL ||
            is_nonnegative(analysis, operand(analysis->function, value, 1), id)) &&
           is_nonnegative(analysis, operand(analysis->function, value, 0), id);
}

static unsigned prove_arithmetic(Analysis *analysis, ValueId id, unsigned wanted)
{
    const Value *value = value_at(analysis->function, id);
    ValueId a = operand(analysis->function, value, 0), b = operand(analysis->function, value, 1);
    if (!type_int_width(value->type))
        return 0;
    TraceMark mark = trace_open(analysis->trace);
    if ((wanted & FLAG_NUW) && nsw_gives_nuw(analysis, id))
        return because(analysis->trace, RULE_FLAG_FROM_NSW, FLAG_NUW);
    trace_discard(analysis->trace, mark);
    return evolution_no_wrap(analysis->evolution, value->op, a, b, id, wanted);
}

static unsigned prove(Analysis *analysis, ValueId id, unsigned wanted)
{
    const Value *value = value_at(analysis->function, id);
    switch (value->op) {
    case OP_TRUNC:
        return prove_truncation(analysis, id, wanted);
    case OP_ZEXT:
    case OP_UITOFP:
        return is_nonnegative(analysis, operand(analysis->function, value, 0), id)
                   ? because(analysis->trace, RULE_FLAG_NOT_NEGATIVE, FLAG_NNEG)
                   : 0;
    case OP_GEP:
        return only_rises(analysis, id) ? because(analysis->trace, RULE_FLAG_FROM_NSW, FLAG_NUW)
                                        : 0;
    default:
        return prove_arithmetic(analysis, id, wanted);
    }
}

/* Proves one flag again, so that its step holds only the notes that it needs. */
static void explain(Analysis *analysis, ValueId id, unsigned flag, bool holds)
{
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
        (void)prove(analysis, id, flag);
    trace_conclude(trace, mark, topic, NO_FIGURES);
}

unsigned flags_prove(Analysis *analysis, ValueId instruction, unsigned wanted)
{
    const Value *value = value_at(analysis->function, instruction);
    unsigned held = value->flags & wanted, open = wanted & ~held & flags_of_op[value->op];
    if (open && id_exists(value->block) && cfg_is_reachable(&analysis->flow->cfg, value->block)) {
        TraceMark mark = trace_open(analysis->trace);
        held |= prove(analysis, instruction, open);
        trace_discard(analysis->trace, mark);
    }
    for (unsigned rest = analysis->trace ? wanted : 0; rest; rest &= rest - 1)
        explain(analysis, instruction, rest & -rest, held & rest & -rest);
    return held;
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
        uint16_t proved = (uint16_t)flags_prove(analysis, id, wanted);
        if (!proved)
            continue;
        vec_push(keep, edits, (Edit){.kind = EDIT_FLAGS, .at = original, .flags = proved});
        if (analysis->trace)
            explain_edit(analysis, id, proved);
    }
}
