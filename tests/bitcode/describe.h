/* All that a reader made of a module, as text that does not depend on the format or on ids.
 * Declarations of intrinsics are left out, because LLVM changes them as it reads. */
#ifndef IRF_TESTS_DESCRIBE_H
#define IRF_TESTS_DESCRIBE_H

#include "ir/module.h"

Str describe_module(const Module *module, Arena *out, Arena scratch);

#endif
