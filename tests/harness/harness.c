#include "harness/harness.h"

#include "support/map.h"

typedef struct {
    const HarnessTest *test;
    Crew crew;
} Run;

static void run_body(void *context)
{
    Run *run = context;
    run->test->body(&run->crew);
}

void harness_run(void **state)
{
    Run run = {.test = *state};
    assert_true(crew_init(&run.crew, 1));
    Trap *trap = &run.crew.workers[0].trap;
    if (!trap_run(trap, run_body, &run))
        fail_msg("at byte %zu: %s", trap->error.offset, trap->error.message);
    crew_release(&run.crew);
}

void assert_str_equal(Str actual, const char *expected)
{
    if (!str_equal(actual, str_of(expected)))
        fail_msg("got      \"%.*s\"\nexpected \"%s\"", STR_ARGS(actual), expected);
}

uint64_t random_next(uint64_t *seed)
{
    *seed += 0x9e3779b97f4a7c15U;
    return hash_mix(hash_mix(0, *seed), *seed);
}
