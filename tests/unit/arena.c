/* Arenas: blocks never overlap, from any thread, and scratch memory is used again. */
#include "harness/harness.h"

enum { THREADS = 4, BLOCKS = 2000 };

typedef struct {
    Crew crew;
    uint32_t *blocks[BLOCKS];
} Trial;

/* Mostly small, and now and then over a huge page. */
static uint32_t words_of(uint32_t item)
{
    uint64_t seed = item;
    return 1 + random_below(&seed, item % 500 ? 1U << item % 14 : 1U << 20);
}

static void fill_block(void *context, uint32_t item, Worker *worker)
{
    Trial *trial = context;
    Arena scratch = worker->scratch;
    NEW_NONE(&scratch, uint32_t, words_of(item + 1));
    uint32_t *block = trial->blocks[item] = NEW_RAW(&worker->keep, uint32_t, words_of(item));
    for (uint32_t i = 0, count = words_of(item); i < count; i++)
        block[i] = item;
}

static void fill_blocks(void *context)
{
    crew_run(&((Trial *)context)->crew, BLOCKS, fill_block, context);
}

static void threads_get_blocks_of_their_own(Crew *crew)
{
    Trial *trial = NEW(&crew->workers[0].keep, Trial, 1);
    assert_true(crew_init(&trial->crew, THREADS));
    assert_true(trap_run(&trial->crew.workers[0].trap, fill_blocks, trial));
    uint32_t wrong = 0;
    for (uint32_t item = 0; item < BLOCKS; item++)
        for (uint32_t i = 0, count = words_of(item); i < count; i++)
            wrong += trial->blocks[item][i] != item;
    assert_int_equal(wrong, 0);
    crew_release(&trial->crew);
}

static void growing_scratch_takes_linear_memory(Crew *crew)
{
    enum { LARGEST = 8 << 20, STEP = 4 << 10 };
    for (size_t size = STEP; size <= LARGEST; size += STEP) {
        Arena scratch = crew->workers[0].scratch;
        NEW_RAW(&scratch, char, size)[size - 1] = 0;
    }
    size_t mapped = 0;
    for (const Chunk *mapping = crew->region.mappings; mapping; mapping = mapping->next)
        mapped += mapping->size;
    assert_in_range(mapped, LARGEST, 16 * LARGEST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(threads_get_blocks_of_their_own),
                                       TEST(growing_scratch_takes_linear_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
