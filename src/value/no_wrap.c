/* Whether an operation can wrap at a point: by ranges, by the order of its operands, or because the
 * program has tested for that. A test holds of every choice for an undef part. */
#include "value/condition.h"
#include "value/overflow.h"

enum { MOST_WALKED = 8, MOST_CHECKS = 4 };

/* `a - b` does not wrap as unsigned if a >= b. As signed, if a >= b it lies between 0 and a bound
 * that holds when b >= 0 or a < 0; if a <= b, between 0 and one that holds when a >= 0 or b < 0. */
static unsigned difference_no_wrap(Values *values, ValueId a, ValueId b, const Range *first,
                                   const Range *second, ValueId at, unsigned wanted)
{
    unsigned proved = 0;
    if ((wanted & FLAG_NUW) && values_prove(values, ICMP_UGE, a, b, at))
        proved = FLAG_NUW | (first->smin >= 0 ? FLAG_NSW : 0U);
    if (!(wanted & ~proved & FLAG_NSW))
        return proved & wanted;
    if (((second->smin >= 0 || first->smax < 0) && values_prove(values, ICMP_SGE, a, b, at)) ||
        ((first->smin >= 0 || second->smax < 0) && values_prove(values, ICMP_SLE, a, b, at)))
        proved |= FLAG_NSW;
    return proved;
}

/* Is `room` the distance from `b` up to some number, in the reading of `flag`? */
static bool is_room_above(Values *values, ValueId room, ValueId b, unsigned flag, ValueId at)
{
    const Function *function = values->function;
    const Value *value = value_at(function, room);
    Int constant = 0;
    if (value->op == OP_XOR)
        return flag == FLAG_NUW && id_equal(operand(function, value, 0), b) &&
               value_as_int(function, operand(function, value, 1), &constant) &&
               constant == int_mask(type_int_width(value->type));
    return value->op == OP_SUB && id_equal(operand(function, value, 1), b) &&
           ((value->flags & flag) ||
            values_no_wrap(values, OP_SUB, operand(function, value, 0), b, at, flag));
}

/* If `a <= limit - b`, then `a + b <= limit`. A signed sum cannot fall too low either if one of its
 * operands is not negative. */
static unsigned sum_no_wrap(Values *values, ValueId a, ValueId b, ValueId at, unsigned wanted)
{
    ConditionWalk walk = conditions_about(values, a, at);
    Condition condition;
    for (unsigned i = 0; i < MOST_WALKED && conditions_next(&walk, &condition); i++) {
        unsigned flag = condition.predicate & AS_SIGNED ? FLAG_NSW : FLAG_NUW;
        if (!(wanted & flag) || (condition.predicate & IF_GREATER) || !id_exists(condition.right))
            continue;
        TraceMark mark = trace_open(values->trace);
        if (is_room_above(values, condition.right, b, flag, at) &&
            (flag == FLAG_NUW || values_range_at(values, a, at).smin >= 0 ||
             values_range_at(values, b, at).smin >= 0)) {
            condition_note(values, &condition);
            return because(values->trace, RULE_NO_WRAP_BY_ROOM, flag);
        }
        trace_discard(values->trace, mark);
    }
    return 0;
}

/* An overflow intrinsic has done the same operation, and its bit was found to be false. */
static unsigned checked_no_wrap(Values *values, Opcode op, ValueId a, ValueId b, ValueId at,
                                unsigned wanted)
{
    const Function *function = values->function;
    ConditionWalk walk = conditions_at(values, at);
    Condition condition;
    for (unsigned i = 0; i < MOST_CHECKS && conditions_next(&walk, &condition); i++) {
        const Value *bit = value_at(function, condition.left);
        if (id_exists(condition.right) || condition.predicate != ICMP_EQ ||
            bit->op != OP_EXTRACTVALUE || bit->field.index != 1)
            continue;
        const Value *call = operand_value(function, bit, 0);
        Overflow overflow = overflow_of(function, call);
        if (overflow.op != op || !(overflow.flag & wanted))
            continue;
        ValueId first = operand(function, call, 0), second = operand(function, call, 1);
        if ((id_equal(first, a) && id_equal(second, b)) ||
            (op != OP_SUB && id_equal(first, b) && id_equal(second, a))) {
            condition_note(values, &condition);
            return because_of(values->trace, RULE_NO_WRAP_BY_CHECK, operand(function, bit, 0),
                              overflow.flag);
        }
    }
    return 0;
}

unsigned values_no_wrap(Values *values, Opcode op, ValueId a, ValueId b, ValueId at,
                        unsigned wanted)
{
    TraceMark mark = trace_open(values->trace);
    Range first = values_range_at(values, a, at), second = values_range_at(values, b, at);
    unsigned proved = range_no_wrap(op, first, second) & wanted;
    if (proved)
        trace_rule(values->trace, RULE_NO_WRAP_BY_RANGES, NO_VALUE);
    if (op == OP_SUB && proved != wanted) {
        unsigned by_order = difference_no_wrap(values, a, b, &first, &second, at, wanted & ~proved);
        if (by_order)
            trace_rule(values->trace, RULE_NO_WRAP_BY_ORDER, NO_VALUE);
        proved |= by_order;
    }
    if (op == OP_ADD && proved != wanted && !value_is_constant(values->function, b))
        proved |= sum_no_wrap(values, a, b, at, wanted & ~proved) |
                  sum_no_wrap(values, b, a, at, wanted & ~proved);
    if (op != OP_SHL && proved != wanted)
        proved |= checked_no_wrap(values, op, a, b, at, wanted & ~proved);
    if (!proved)
        trace_discard(values->trace, mark);
    return proved;
}
