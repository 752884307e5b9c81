/* What is known of the integers and pointers of one function: ranges, bits, multiples and order.
 *
 * Nothing is computed until it is asked for. Answers are kept, and do not depend on the order of
 * the questions. All questions together take time linear in the function, times a logarithm.
 *
 * Each fact describes a value unless it is poison, and covers every choice for an undef part. A
 * pointer stands for its address. A point `at` is an instruction, just before it runs, that the
 * value's definition dominates; for a phi, the start of its block. NO_VALUE means everywhere.
 *
 * With a trace, each question that learns something cites the step that proves its answer. */
#ifndef IRF_VALUE_VALUES_H
#define IRF_VALUE_VALUES_H

#include "cfg/flow.h"
#include "context/context.h"
#include "effects/effects.h"
#include "reason/trace.h"
#include "value/bits.h"

typedef struct Values {
    const Function *function;
    const Flow *flow;
    const Effects *effects;
    Context *context;
    const AttrList *own; /* all that is known of the function's parameters and result */
    Arena *arena;
    Trace *trace;

    /* Built on demand. */
    struct Conditions *conditions;
    struct Switches *switches;
    struct Solver *solver;
    struct Poison *poison;
} Values;

/* O(1). Everything passed must outlive the result, which goes on allocating from `arena`. */
Values *values_new(const Function *function, const Flow *flow, const Effects *effects,
                   Context *context, const AttrList *own, Arena *arena, Trace *trace);

/* Takes a context that knows more, and forgets what was found with the old one. */
void values_set_context(Values *values, Context *context);

/* The width of an integer or pointer that we analyse. 0 for any other value, about which the
 * questions below must not be asked. */
static inline unsigned values_width(const Values *values, ValueId value)
{
    TypeId id = value_at(values->function, value)->type;
    if (id.index <= INT_MAX_WIDTH)
        return id.index;
    const Type *type = function_type_at(values->function, id);
    return type->kind == TYPE_POINTER && type->width <= INT_MAX_WIDTH ? type->width : 0;
}

/* Wherever the value is used. The conditions that guard its definition count. The range is empty
 * if the value is always poison or is never computed. */
Range values_range(Values *values, ValueId value);
Bits values_bits(Values *values, ValueId value);
/* A number that divides the value, read as unsigned: 1 if none is known, 0 if the value is 0. */
Int values_multiple(Values *values, ValueId value);

/* The same with the conditions that hold at a point. */
Range values_range_at(Values *values, ValueId value, ValueId at);
Bits values_bits_at(Values *values, ValueId value, ValueId at);
Int values_multiple_at(Values *values, ValueId value, ValueId at);

/* The range when control passes from a block to its successor `to`. */
Range values_range_on_edge(Values *values, ValueId value, BlockId from, BlockId to);

/* Is `a predicate b` true at the point, unless one of them is poison? From ranges, conditions, the
 * way that one is computed from the other, and chains of those, in a bounded number of steps. */
bool values_prove(Values *values, Predicate predicate, ValueId a, ValueId b, ValueId at);

/* Those of FLAG_NUW and FLAG_NSW in `wanted` that `a op b` would not break at the point, for
 * OP_ADD, OP_SUB, OP_MUL and OP_SHL. From ranges, the order of the operands, and tests for
 * overflow. */
unsigned values_no_wrap(Values *values, Opcode op, ValueId a, ValueId b, ValueId at,
                        unsigned wanted);

#endif
