#include "harness/harness.h"

#include <stdio.h>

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

Str file_text(const char *path, Arena *arena)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot open %s", path);
    Buffer text = {.arena = arena};
    char piece[BUFSIZ];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file));)
        put_str(&text, (Str){piece, length});
    fclose(file);
    return str_copy(arena, buffer_text(&text));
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
