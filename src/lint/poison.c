/* Arithmetic on constants that has no result, where a result is needed. */
#include "lint/linter.h"

#include "value/poison.h"

static bool is_always_poison(const Function *function, const Value *value)
{
    unsigned width = type_int_width(value->type);
    Int left, right;
    if (op_info[value->op].form != FORM_INT_BINARY ||
        !value_as_int(function, operand(function, value, 1), &right))
        return false;
    if (value->op >= OP_SHL && value->op <= OP_ASHR && right >= width)
        return true;
    return value->flags & FLAGS_MAKING_POISON && right &&
           value_as_int(function, operand(function, value, 0), &left) &&
           range_is_empty(range_binary(value->op, value->flags, range_constant(left, width),
                                       range_constant(right, width)));
}

static bool is_among(const ValueId *values, uint32_t count, ValueId value)
{
    for (uint32_t i = 0; i < count; i++)
        if (id_equal(values[i], value))
            return true;
    return false;
}

/* The first use that objects to the poison, among the next instructions that are sure to run.
 * Failing that, the source itself. */
static ValueId fatal_use(Linter *linter, ValueId source)
{
    enum { MOST_STEPS = 256 };
    const Function *function = linter->function;
    Analysis *analysis = linter_analysis(linter);
    ValueId poisoned[MOST_STEPS + 1] = {source}, at = source;
    uint32_t count = 1;
    for (int steps = 0; steps < MOST_STEPS && id_exists(at); steps++) {
        const Value *user = value_at(function, at);
        bool spreads = false;
        for (uint32_t i = 0; i < MIN_OF(user->operand_count, (uint32_t)MOST_STEPS); i++) {
            if (!is_among(poisoned, count, operand(function, user, i)))
                continue;
            if (poison_operand_is_ub(analysis->values, user, i))
                return at;
            spreads |= poison_spreads(function, user, i);
        }
        if (spreads)
            poisoned[count++] = at;
        at = context_next(analysis->context, at);
    }
    return source;
}

static void check_poison(Linter *linter, ValueId id)
{
    if (linter_is_dead(linter, id) || !poison_is_ub(linter_analysis(linter)->values, id))
        return;
    const Value *value = value_at(linter->function, id);
    bool is_shift = value->op >= OP_SHL && value->op <= OP_ASHR;
    put(&linter->message, is_shift ? "this shift goes past the width of its type"
                                   : "this arithmetic always overflows");
    put(&linter->message, "; the optimiser may delete the path that leads here");
    linter_fault(linter, id);
    put(&linter->message, "its undefined result is needed here");
    linter_cause(linter, LINT_POISON_USE, fatal_use(linter, id));
}

/* The front end folds such arithmetic to `poison` itself, if it sees the constants. */
static void check_poison_operands(Linter *linter, const Value *user)
{
    const Function *function = linter->function;
    ValueId id = value_id(function, user);
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (operand_value(function, user, i)->op != OP_POISON || user->op == OP_PHI ||
            !poison_operand_is_ub(linter_analysis(linter)->values, user, i) ||
            linter_is_dead(linter, id) || linter_inlined_apart(linter, id, id))
            continue;
        put(&linter->message, "this needs a defined value; the optimiser may delete the path that "
                              "leads here");
        linter_fault(linter, id);
        put(&linter->message, "it gets the result of arithmetic on constants that has none");
        linter_cause(linter, LINT_POISON_USE, id);
        return;
    }
}

void lint_poison(Linter *linter)
{
    const Function *function = linter->function;
    bool has_poison = false;
    for (uint32_t i = function->instruction_end; i < function->value_count; i++)
        has_poison |=
            function->values[i].op == OP_POISON && type_int_width(function->values[i].type);
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        const Value *value = value_at(function, id);
        bool is_source = is_always_poison(function, value);
        if ((!is_source && !has_poison) || !cfg_is_reachable(&linter->flow->cfg, value->block))
            continue;
        if (is_source)
            check_poison(linter, id);
        else
            check_poison_operands(linter, value);
    }
}
