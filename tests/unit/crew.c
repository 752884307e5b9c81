/* Threads: each item runs once, after its prerequisites, and the earliest error wins. */
#include <stdatomic.h>

#include "harness/harness.h"

enum { THREADS = 5, ITEMS = 3000, MOST_NEEDS = 3, ROUNDS = 20 };

typedef struct {
    Crew crew;
    Workload needs;
    atomic_uint runs[ITEMS];
    atomic_bool too_early;
    uint32_t fail_from;
} Trial;

static void do_item(void *context, uint32_t item, Worker *worker)
{
    Trial *trial = context;
    if (item >= trial->fail_from && item % 7 == 0)
        fail(&worker->trap, ERROR_INPUT, item, "item %u fails", item);
    const Workload *needs = &trial->needs;
    for (uint32_t i = needs->first ? needs->first[item] : 0;
         needs->first && i < needs->first[item + 1]; i++)
        if (!trial->runs[needs->before[i]])
            trial->too_early = true;
    trial->runs[item]++;
}

static void run_items(void *context)
{
    Trial *trial = context;
    memset(trial->runs, 0, sizeof trial->runs);
    crew_run_as(&trial->crew, ITEMS, trial->needs, do_item, trial);
}

static Workload random_needs(uint64_t *seed, Arena *arena)
{
    uint32_t *first = NEW(arena, uint32_t, ITEMS + 1);
    uint32_t *before = NEW(arena, uint32_t, ITEMS * MOST_NEEDS);
    for (uint32_t item = 1; item < ITEMS; item++) {
        first[item + 1] = first[item] + random_below(seed, MOST_NEEDS + 1);
        for (uint32_t i = first[item]; i < first[item + 1]; i++)
            before[i] = item - 1 - random_below(seed, MIN_OF(item, 20U));
    }
    uint8_t *homes = NEW(arena, uint8_t, ITEMS);
    for (uint32_t item = 0; item < ITEMS; item++)
        homes[item] = (uint8_t)random_next(seed);
    return (Workload){homes, first, before};
}

/* Uneven, so that some threads must take from others. */
static Workload rising_homes(Arena *arena)
{
    uint8_t *homes = NEW(arena, uint8_t, ITEMS);
    for (uint32_t item = 0; item < ITEMS; item++)
        homes[item] = (uint8_t)(item * item * 256 / (ITEMS * ITEMS));
    return (Workload){homes};
}

static void items_run_once_and_failures_come_back(Crew *crew)
{
    Arena *arena = &crew->workers[0].keep;
    Trial *trial = NEW(arena, Trial, 1);
    assert_true(crew_init(&trial->crew, THREADS));
    Trap *trap = &trial->crew.workers[0].trap;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        trial->needs = round % 2   ? random_needs(&seed, arena)
                       : round % 4 ? rising_homes(arena)
                                   : (Workload){0};
        trial->fail_from = 7 * random_below(&seed, ITEMS / 7);
        assert_false(trap_run(trap, run_items, trial));
        assert_true(trial->needs.first || trap->error.offset == trial->fail_from);

        trial->fail_from = ITEMS;
        assert_true(trap_run(trap, run_items, trial));
        assert_false(trial->too_early);
        for (uint32_t item = 0; item < ITEMS; item++)
            assert_int_equal(trial->runs[item], 1);
        if (round % 3 == 0)
            crew_rest(&trial->crew);
    }
    crew_release(&trial->crew);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(items_run_once_and_failures_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
