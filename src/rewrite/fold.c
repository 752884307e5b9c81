#include "rewrite/fold.h"

#include "rewrite/counter.h"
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

/* The block that comes next if the comparison is `truth`; NO_BLOCK unless its own block ends in a
 * branch on it. */
static BlockId outcome_of(const Function *function, ValueId id, bool truth)
{
    BlockId block = value_at(function, id)->block;
    const Value *last = value_at(function, block_terminator(function, block));
    bool decides =
        last->op == OP_BR && last->operand_count && id_equal(operand(function, last, 0), id);
    return decides ? block_successor(function, block, !truth) : NO_BLOCK;
}

/* The counter that the comparison tests; NO_VALUE if there is none, or if the test is the only way
 * out of its loop, which is hardly ever decided. */
static ValueId checked_counter(const Analysis *analysis, ValueId id)
{
    const Function *function = analysis->function;
    const Value *compare = value_at(function, id);
    ValueId counter = operand(function, compare, 0);
    if (!id_exists(counter_loop(analysis, counter)))
        counter = operand(function, compare, 1);
    if (!id_exists(counter_loop(analysis, counter)))
        return NO_VALUE;
    const Loop *loop = loop_at(&analysis->flow->loops, counter_loop(analysis, counter));
    bool is_only_exit = loop->exit_count == 1 && id_equal(loop->exits[0].from, compare->block) &&
                        id_exists(outcome_of(function, id, true));
    return is_only_exit ? NO_VALUE : counter;
}

/* Would this outcome, if it were the only one, always end the loop or the program? */
static bool ends_everything(const Analysis *analysis, ValueId id, bool truth)
{
    const Function *function = analysis->function;
    BlockId next = outcome_of(function, id, truth);
    LoopId loop = loop_of(&analysis->flow->loops, value_at(function, id)->block);
    return id_exists(next) &&
           ((id_exists(loop) && !loop_contains(&analysis->flow->loops, loop, next)) ||
            value_at(function, block_terminator(function, next))->op == OP_UNREACHABLE);
}

static bool is_always(Analysis *analysis, ValueId id, bool truth)
{
    const Value *compare = value_at(analysis->function, id);
    Predicate predicate = truth ? compare->predicate : predicate_inverse(compare->predicate);
    ValueId a = operand(analysis->function, compare, 0),
            b = operand(analysis->function, compare, 1);
    ValueId counter = checked_counter(analysis, id);
    if (!id_exists(counter) || ends_everything(analysis, id, truth))
        return values_prove(analysis->values, predicate, a, b, id);
    return evolution_prove(counter_evolution(analysis, counter), predicate, a, b, id);
}

static bool is_tested_before(Analysis *analysis, ValueId value, ValueId at)
{
    ConditionWalk walk = conditions_about(analysis->values, value, at);
    return conditions_next(&walk, &(Condition){0});
}

/* Against a constant the range has said it all, unless an earlier test took out that very number or
 * came after the operand was computed. */
static bool may_be_related(Analysis *analysis, ValueId id)
{
    const Function *function = analysis->function;
    const Value *compare = value_at(function, id);
    ValueId a = operand(function, compare, 0), b = operand(function, compare, 1);
    if (!value_is_constant(function, b))
        return true;
    const Value *left = value_at(function, a);
    return id_exists(checked_counter(analysis, id)) ||
           (op_info[left->op].form != FORM_OTHER && !id_equal(left->block, compare->block)) ||
           is_tested_before(analysis, a, id);
}

static Decision decide(Analysis *analysis, ValueId id)
{
    const Value *compare = value_at(analysis->function, id);
    if (predicate_is_equality(compare->predicate) && analysis_tests_nonnull(analysis, id))
        return compare->predicate == ICMP_NE ? ALWAYS_TRUE : ALWAYS_FALSE;
    Decision decision = decide_by_values(analysis, id);
    if (decision != UNDECIDED || !may_be_related(analysis, id))
        return decision;
    if (is_always(analysis, id, true))
        return ALWAYS_TRUE;
    return is_always(analysis, id, false) ? ALWAYS_FALSE : UNDECIDED;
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

void folds_add(Folder *folder, unsigned kinds)
{
    const Analysis *analysis = folder->analysis;
    const Function *function = analysis->function;
    if (kinds & REWRITE_BIT(OVERFLOWS))
        fold_overflows(folder);

    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        const Value *value = value_at(function, id);
        ValueId source = type_int_width(value->type) == 1 ? folder_original(folder, id) : NO_VALUE;
        if (!id_exists(source))
            continue;
        if (value->op == OP_ICMP && (kinds & REWRITE_BIT(COMPARISONS)))
            fold_comparison(folder, id, source);
        else if (value->op == OP_SELECT && (kinds & REWRITE_BIT(SELECTS)))
            fold_select(folder, id, source);
    }
}
