/* What the parts of the proofs share. */
#ifndef IRF_TESTS_PROOFS_PROOFS_H
#define IRF_TESTS_PROOFS_PROOFS_H

#include "proofs/encode.h"

/* One family of cases at one width. */
typedef struct {
    unsigned width;
    uint32_t stride; /* every so many cases are tried */
    unsigned effort; /* Z3's resource limit, which counts steps and not time */
    uint32_t proved, undecided, unchanged;
} Campaign;

/* Is the statement false for all values of its variables? */
typedef enum { REFUTED, PROVED, UNDECIDED } Outcome;
Outcome never_holds(Z3_context z3, Z3_ast statement, const Campaign *campaign, bool show_model);

/* Runs `body` with a context and a crew that last only as long as it does. `text` is IR in which
 * `$` stands for the campaign's width and `^` for twice that. */
typedef void CaseBody(Z3_context z3, const Program *program, Campaign *campaign, Crew *crew);
void campaign_run(Campaign *campaign, Str text, CaseBody *body);

/* Fails the test if the outcome is REFUTED. */
void campaign_record(Campaign *campaign, Outcome outcome, Str input, Str answer);

/* Splits the number of a case into choices: this takes the next one from a list. */
#define CHOOSE(number, list) ((list)[next_choice(number, COUNT_OF(list))])
uint32_t next_choice(uint64_t *number, uint32_t count);

extern const char *const predicate_words[10];

/* A function of arithmetic, comparisons and branches, with no loop. In programs.c. */
void put_random_function(Buffer *out, uint64_t seed);

typedef void Family(Campaign *campaign, Arena *arena);
Family prove_product_tests, prove_selects, prove_overflow_checks, prove_random_functions;
Family prove_counters, prove_loop_shapes;

#endif
