/* Programs for tests, from IR in a string. */
#ifndef IRF_TESTS_HARNESS_PROGRAM_H
#define IRF_TESTS_HARNESS_PROGRAM_H

#include "harness/harness.h"
#include "load/load.h"

static inline Arena *keep_of(Crew *crew)
{
    return &crew->workers[0].keep;
}

/* Text or bitcode. The bytes are copied; the program lives as long as the crew. */
const Program *program_of_bytes(Crew *crew, Str bytes, LoadOptions options);
const Program *program_of(Crew *crew, const char *text);

/* By names with their sigils. The test fails if there is none such. */
const Function *function_of(Crew *crew, const Program *program, const char *name);
ValueId value_of(Crew *crew, const Function *function, const char *name);
BlockId block_of(Crew *crew, const Function *function, const char *name);

#endif
