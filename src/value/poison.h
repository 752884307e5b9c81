/* Where poison and undef come from, where they go, and where they make a run undefined.
 *
 * A vector or aggregate counts as poison if all of it is, and as free of poison if none of it is.
 * Tables are built on first use, in time linear in the function. With a trace, each question that
 * is answered with yes cites the step that proves it. */
#ifndef IRF_VALUE_POISON_H
#define IRF_VALUE_POISON_H

#include "value/values.h"

/* If this operand is poison, is the result? */
bool poison_spreads(const Function *function, const Value *user, uint32_t index);
/* Is it undefined behaviour to run the instruction with poison as this operand? */
bool poison_operand_is_ub(Values *values, const Value *user, uint32_t index);

/* In any defined run. */
bool never_poison(Values *values, ValueId value);
/* No bit of it is undef, though it may be poison. */
bool never_undef(Values *values, ValueId value);

/* Whenever the instruction `at` runs, or everywhere for NO_VALUE. Earlier uses count, and later
 * ones that must run. The second is what `noundef` asks. */
bool never_poison_at(Values *values, ValueId value, ValueId at);
bool never_undef_or_poison_at(Values *values, ValueId value, ValueId at);

/* Each time the value is computed: if it is poison, the run has undefined behaviour. */
bool poison_is_ub(Values *values, ValueId value);

/* If `a` is poison, so is `b`, at every point that both definitions dominate. Linear in the values
 * that the two are computed from. */
bool poison_implies(Values *values, ValueId a, ValueId b);

/* If `a` is poison when `at` runs, then the `i1` value `test` is poison or is `truth`. It looks at
 * a bounded number of values, so it may be asked for every instruction. */
bool poison_implies_unless(Values *values, ValueId a, ValueId test, bool truth, ValueId at);

#endif
