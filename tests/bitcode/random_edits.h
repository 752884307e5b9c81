/* Edits of every kind that bitcode takes, which leave a module valid but change its meaning. They
 * depend only on the seed and on what `describe_module` shows. */
#ifndef IRF_TESTS_RANDOM_EDITS_H
#define IRF_TESTS_RANDOM_EDITS_H

#include "load/load.h"

Edits random_edits(const Program *program, uint64_t seed, Arena *arena);

#endif
