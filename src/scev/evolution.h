/* Scalar evolution of one function: the expression of each value, and what follows from it.
 *
 * Three kinds of fact are kept apart. "This value equals this expression unless it is poison"
 * belongs to a value. "This expression does not wrap here" belongs to a point. "This recurrence
 * does not wrap" belongs to an expression and its loop.
 *
 * Nothing is computed until it is asked for, and each question takes amortised constant time, times
 * a logarithm. Questions use the loop counts that are known (count.h). Once every loop is counted,
 * in the order of their ids, no answer depends on the order of the questions.
 *
 * A point `at` is an instruction at which the operands are defined, as in value/values.h. */
#ifndef IRF_SCEV_EVOLUTION_H
#define IRF_SCEV_EVOLUTION_H

#include "scev/expr.h"
#include "value/values.h"

typedef struct Evolution {
    Values *values;
    const Function *function;
    const Flow *flow;
    Arena *arena;
    Trace *trace;
    Exprs exprs;

    /* Built on demand, each by the file of its name. */
    struct Translation *translation;
    struct Counts *counts;
} Evolution;

/* O(1). It works on the function of `values`, with its arena and its trace. */
Evolution *evolution_new(Values *values);

/* What the value equals unless it is poison. NO_EXPR if it is no integer or pointer that we
 * analyse. An instruction that computes the same on every round of a loop is invariant in it. */
ExprId evolution_of(Evolution *evolution, ValueId value);

/* The same for its extension, by EXPR_ZEXT or EXPR_SEXT, to a greater width. The flags of the
 * instructions that compute it carry the extension inward, through counters too. */
ExprId evolution_extended(Evolution *evolution, ValueId value, ExprKind extension, unsigned width);

/* The expression as seen from within `scope`, or from outside all loops if that is NO_LOOP: each
 * recurrence of a loop that has ended there gives way to its last value, if that is known. */
ExprId evolution_seen_from(Evolution *evolution, ExprId expr, LoopId scope);

/* Under the conditions that hold at a point. NO_VALUE means wherever it is defined. */
Range evolution_range_of(Evolution *evolution, ExprId expr, ValueId at);

/* `values_range_at`, `values_prove` and `values_no_wrap`, and then what expressions add to them.
 * They cost several times as much. */
Range evolution_range(Evolution *evolution, ValueId value, ValueId at);
bool evolution_prove(Evolution *evolution, Predicate predicate, ValueId a, ValueId b, ValueId at);
unsigned evolution_no_wrap(Evolution *evolution, Opcode op, ValueId a, ValueId b, ValueId at,
                           unsigned wanted);

/* Those of FLAG_NUW and FLAG_NSW that hold of the outermost operator of the value's expression
 * where the value is defined: of a sum or product in every order of its terms, of a recurrence in
 * every round that starts. Concludes or gives up TOPIC_NO_WRAP for each flag in `wanted`. */
unsigned evolution_flags(Evolution *evolution, ValueId value, unsigned wanted);

#endif
