/* The meaning of a function as terms of Z3, by the LangRef and with none of the library's
 * reasoning. It covers integers, poison and undefined behaviour, and no memory or undef.
 *
 * A function may have one loop, whose phis each move by a fixed step. The terms then describe one
 * round of it, together with the code before it and, if that round leaves, the code after. */
#ifndef IRF_TESTS_PROOFS_ENCODE_H
#define IRF_TESTS_PROOFS_ENCODE_H

#include <z3.h>

#include "harness/program.h"
#include "scev/formula.h"

typedef struct {
    Z3_ast bits, is_poison;
    Z3_ast overflowed; /* the second field of an overflow intrinsic */
} Term;

typedef struct {
    Z3_context z3;
    const Function *function;
    const Flow *flow;
    Term *terms;     /* by value; those of the arguments depend only on their names */
    Z3_ast *entered; /* by block */
    Z3_ast round;
    Z3_ast is_undefined;
    Z3_ast repeats; /* it takes the backedge */
    Term result;
} Run;

/* Of the program's first defined function. `round` is null, or has ROUND_BITS more bits than the
 * counters, so that it can pass their period. */
Run run_encode(Z3_context z3, const Program *program, Z3_ast round, Arena *arena);
enum { ROUND_BITS = 1 };

/* The values in the formula must be defined before the loop. */
Z3_ast formula_encode(const Run *run, const Formula *formula, Arena *arena);

Z3_ast z3_and(Z3_context z3, Z3_ast a, Z3_ast b);
Z3_ast z3_or(Z3_context z3, Z3_ast a, Z3_ast b);
Z3_ast z3_number(Z3_context z3, Int bits, unsigned width);
Z3_ast z3_resize(Z3_context z3, Z3_ast bits, unsigned width, bool is_signed);

#endif
