#include "rewrite/fold.h"

#include "rewrite/counter.h"
#include "rewrite/folder.h"
#include "rewrite/rewrite.h"
#include "value/condition.h"
#include "value/poison.h"

/* ---- Comparisons ---- */

typedef enum { UNDECIDED, ALWAYS_FALSE, ALWAYS_TRUE } Decision;

static Decision decide_by_values(Analysis *analysis, ValueId id)
{
    Range range = values_range(analysis->values, id);
    if (!range_is_constant(range))
        return UNDECIDED;
    return range.umin ? ALWAYS_TRUE : ALWAYS_FALSE;
}

/* A test that is the only way out of its loop is hardly ever decided. */
static bool checks_counter(const Analysis *analysis, ValueId id)
{
    const Function *function = analysis->function;
    const Value *compare = value_at(function, id);
    LoopId loop = counter_loop(analysis, operand(function, compare, 0));
    if (!id_exists(loop))
        loop = counter_loop(analysis, operand(function, compare, 1));
    if (!id_exists(loop))
        return false;
    const Loop *around = loop_at(&analysis->flow->loops, loop);
    if (around->exit_count != 1)
        return true;
    const Value *branch = value_at(function, block_terminator(function, around->exits[0].from));
    return branch->op != OP_BR || !id_equal(operand(function, branch, 0), id);
}

static bool is_proved(Analysis *analysis, Predicate predicate, ValueId id)
{
    const Value *compare = value_at(analysis->function, id);
    ValueId a = operand(analysis->function, compare, 0),
            b = operand(analysis->function, compare, 1);
    if (checks_counter(analysis, id))
        return evolution_prove(analysis_with_counts(analysis)->evolution, predicate, a, b, id);
    return values_prove(analysis->values, predicate, a, b, id);
}

/* Against a constant the range has said it all, unless an earlier test took out that very number or
 * came after the operand was computed. */
static bool may_be_related(Analysis *analysis, ValueId id)
{
    const Function *function = analysis->function;
    const Value *compare = value_at(function, id);
    ValueId a = operand(function, compare, 0), b = operand(function, compare, 1);
    if (!value_is_constant(function, b) || checks_counter(analysis, id))
        return true;
    const Value *left = value_at(function, a);
    if (op_info[left->op].form != FORM_OTHER && !id_equal(left->block, compare->block))
        return true;
    ConditionWalk walk = conditions_about(analysis->values, a, id);
    return conditions_next(&walk, &(Condition){0});
}

static Decision decide(Analysis *analysis, ValueId id)
{
    const Value *compare = value_at(analysis->function, id);
    if (predicate_is_equality(compare->predicate) && analysis_tests_nonnull(analysis, id))
        return compare->predicate == ICMP_NE ? ALWAYS_TRUE : ALWAYS_FALSE;
    Decision decision = decide_by_values(analysis, id);
    if (decision != UNDECIDED || !may_be_related(analysis, id))
        return decision;
    if (is_proved(analysis, compare->predicate, id))
        return ALWAYS_TRUE;
    return is_proved(analysis, predicate_inverse(compare->predicate), id) ? ALWAYS_FALSE
                                                                          : UNDECIDED;
}

/* Where an operand is poison the comparison is too, and any constant may stand for that. */
static void fold_comparison(Folder *folder, ValueId id, ValueId original)
{
    Analysis *analysis = folder->analysis;
    const Value *compare = value_at(analysis->function, id);
    if (!values_width(analysis->values, operand(analysis->function, compare, 0)))
        return;
    TraceMark mark = trace_open(analysis->trace);
    Decision decision = decide(analysis, id);
    if (decision == UNDECIDED) {
        trace_discard(analysis->trace, mark);
        return;
    }
    folder_remove(folder, original, edit_integer(TYPE_I(1), decision == ALWAYS_TRUE));
    folder_conclude(folder, mark, decision == ALWAYS_TRUE ? RULE_FOLD_TRUE : RULE_FOLD_FALSE, id);
}

/* ---- Selects ---- */

/* `select c, x, false` and `and c, x` differ only where x is poison and c is false; `select c,
 * true, x` and `or c, x` only where x is poison and c is true. */
static void fold_select(Folder *folder, ValueId id, ValueId original)
{
    Analysis *analysis = folder->analysis;
    const Function *function = analysis->function;
    const Value *select = value_at(function, id);
    Int constant = 0;
    bool is_and = value_as_int(function, operand(function, select, 2), &constant) && constant == 0;
    if (!is_and && !(value_as_int(function, operand(function, select, 1), &constant) && constant))
        return;

    uint32_t arm = is_and ? 1 : 2;
    NewInstruction plain = {.op = is_and ? OP_AND : OP_OR};
    if (!edit_operand(folder->original, original, 0, &plain.operands[0]) ||
        !edit_operand(folder->original, original, arm, &plain.operands[1]))
        return;
    TraceMark mark = trace_open(analysis->trace);
    if (!poison_implies_unless(analysis->values, operand(function, select, arm),
                               operand(function, select, 0), is_and, id)) {
        trace_give_up(analysis->trace, mark, topic_of_value(TOPIC_REWRITE, function, id));
        return;
    }
    folder_replace(folder, original, plain);
    folder_conclude(folder, mark, RULE_FOLD_SELECT, id);
}

void folds_add(Analysis *analysis, unsigned kinds, FunctionEdits *edits, Arena *keep)
{
    const Function *function = analysis->function, *original = analysis->body.original;
    Folder folder = {analysis, original, edits, keep,
                     bitset_new(analysis->arena, original->instruction_end)};
    if (kinds & REWRITE_BIT(OVERFLOWS))
        fold_overflows(&folder);

    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        const Value *value = value_at(function, id);
        if (type_int_width(value->type) != 1 ||
            !cfg_is_reachable(&analysis->flow->cfg, value->block))
            continue;
        ValueId source = body_original(&analysis->body, id);
        if (!id_exists(source) || bitset_has(folder.edited, source.index))
            continue;
        if (value->op == OP_ICMP && (kinds & REWRITE_BIT(COMPARISONS)))
            fold_comparison(&folder, id, source);
        else if (value->op == OP_SELECT && (kinds & REWRITE_BIT(SELECTS)))
            fold_select(&folder, id, source);
    }
}
