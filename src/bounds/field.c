#include "bounds/field.h"

enum { MOST_STEPS = 4, MOST_BITS = 5, CONDITIONS_TRIED = 3 };

/* An operation with a constant second operand. */
static bool is_step(const Function *function, const Value *value, Int *constant)
{
    return op_info[value->op].form == FORM_INT_BINARY &&
           value_as_int(function, operand(function, value, 1), constant);
}

/* The steps from `root` to the value, last first. 0 if there is no such chain. */
static uint32_t find_chain(const Function *function, ValueId value, ValueId root,
                           const Value **steps)
{
    Int constant;
    for (uint32_t count = 0; count < MOST_STEPS; count++) {
        steps[count] = value_at(function, value);
        if (!is_step(function, steps[count], &constant))
            break;
        value = operand(function, steps[count], 0);
        if (id_equal(value, root))
            return count + 1;
    }
    return 0;
}

static Range follow_chain(const Function *function, const Value **steps, uint32_t count, Bits bits,
                          Range range)
{
    for (Int constant; count-- > 0 && is_step(function, steps[count], &constant);)
        bits = bits_binary(steps[count]->op, 0, bits, bits_constant(constant, range.width),
                           range.width);
    return range_with_bits(range, bits);
}

/* Tries each setting of the tested bits that passes the test, with the other bits unknown. */
static Range narrow_by(Values *values, ValueId value, Range range, const Condition *test)
{
    const Function *function = values->function;
    const Value *masked = value_at(function, test->left), *steps[MOST_STEPS];
    Int mask, excluded;
    if (test->predicate != ICMP_NE || masked->op != OP_AND || !is_step(function, masked, &mask) ||
        int_count_ones(mask) > MOST_BITS || !id_exists(test->right) ||
        !value_as_int(function, test->right, &excluded))
        return range;
    uint32_t count = find_chain(function, value, operand(function, masked, 0), steps);
    if (!count)
        return range;
    Range found = range_empty(range.width);
    Int setting = 0;
    do {
        Bits bits = {.zeros = mask & ~setting, .ones = setting};
        if (setting != excluded)
            found = range_union(found, follow_chain(function, steps, count, bits, range));
        setting = (setting - mask) & mask;
    } while (setting);
    if (!range_equal(found, range)) {
        condition_note(values, test);
        trace_rule(values->trace, RULE_BOUND_BY_FIELD, value);
    }
    return found;
}

Range field_narrow(Values *values, ValueId value, Range range, ValueId at, const Condition *extra,
                   uint32_t extra_count)
{
    if (value_at(values->function, value)->op != OP_AND || range.umin > 0 ||
        range.umax >> MOST_BITS)
        return range;
    for (uint32_t i = 0; i < extra_count; i++)
        range = narrow_by(values, value, range, &extra[i]);
    ConditionWalk walk = conditions_at(values, at);
    Condition test;
    for (unsigned i = 0; i < CONDITIONS_TRIED && conditions_next(&walk, &test); i++)
        range = narrow_by(values, value, range, &test);
    return range;
}
