/* The meaning of each instruction that neither calls nor transfers control. */
#ifndef IRF_JUDGE_INSTRUCTION_H
#define IRF_JUDGE_INSTRUCTION_H

#include "machine/machine.h"

/* Has no operands if `value` is not arithmetic on integers or pointers that we model. */
Operation operation_decode(const Machine *machine, const Function *function, const Value *value);

Datum operation_run(Machine *machine, const Frame *frame, const Operation *operation);
/* For all that is no Operation, constant expressions included. */
Datum instruction_run(Machine *machine, const Frame *frame, const Value *value);

#endif
