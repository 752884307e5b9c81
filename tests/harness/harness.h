/* What every unit test needs: cmocka, memory, and seeded random numbers. */
#ifndef IRF_TESTS_HARNESS_H
#define IRF_TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* ours is a function; tests use `fail_msg` */
#undef fail_msg
#define fail_msg(format, ...) (print_error(format "\n", ##__VA_ARGS__), _fail(__FILE__, __LINE__))

#include "support/crew.h"
#include "support/str.h"

/* Runs `void function(Crew *)` with a crew of one. An error of the library fails the test. */
#define TEST(function)                                     \
    {                                                      \
#function, harness_run, NULL, NULL, &(HarnessTest) \
        {                                                  \
            function                                       \
        }                                                  \
    }

typedef struct {
    void (*body)(Crew *crew);
} HarnessTest;

void harness_run(void **state);

/* The test fails if it cannot be read. */
Str file_text(const char *path, Arena *arena);

void assert_str_equal(Str actual, const char *expected);

/* The next number of the sequence that `*seed` stands in. */
uint64_t random_next(uint64_t *seed);

static inline uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    return (uint32_t)(random_next(seed) % bound);
}

#endif
