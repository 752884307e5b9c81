/* The rules of valid IR that concern types and the order of instructions, for text and bitcode
 * alike. What passes is safe to analyse: each operand has the type that its instruction expects.
 * Rules that no analysis relies on are left to LLVM. Linear. See also cfg/verify.h. */
#ifndef IRF_IR_VERIFY_H
#define IRF_IR_VERIFY_H

#include "ir/module.h"

/* May `member` be an element of a vector, array or struct, or a parameter of a function? */
bool type_may_hold(const Types *types, TypeKind container, TypeId member);
/* Not `void`, `label`, `metadata` or a function type. */
bool type_has_values(const Types *types, TypeId type);
bool type_may_be_returned(const Types *types, TypeId result);

/* Checks that each function's attributes suit its type. A function with the name of an intrinsic
 * but not its type becomes INTRINSIC_OTHER, so this comes before the bodies are read. */
void verify_outline(Module *module, Arena scratch);

/* These fail with ERROR_INPUT, through the trap of `scratch`. */
void verify_body(const Function *function, Arena scratch);

#endif
