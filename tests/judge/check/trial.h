/* Puts one module on trial: analyses it, runs each function that can be called from outside on its
 * inputs, and checks every fact, the promoted bodies, and the output of `optimize` and
 * `instrument`. */
#ifndef IRF_JUDGE_TRIAL_H
#define IRF_JUDGE_TRIAL_H

#include "check/witness.h"

/* A function with more integer inputs than this gets a sample of them. */
enum { MOST_INPUTS = 300 };

typedef struct {
    uint64_t modules, functions;
    uint64_t functions_run;       /* those that some defined run went through */
    uint64_t entries, exhaustive; /* called from outside; and on every integer input */
    uint64_t facts, loops;
    uint64_t runs[UNDECIDED + 1]; /* by Ending */
} Tally;

/* Large, and good for any number of trials. It must be zeroed before the first. */
typedef struct {
    Crew *crew;
    Tally *tally;
    Verdict verdict;
    Program program, optimised_program, instrumented_program;
    const Solution *solution;
    Watch **watches;
    uint64_t seed;
    Machine analysed, original, optimised, instrumented, forgiving;
    Witness witness, forgiving_witness;
    bool is_promoted, is_exhaustive;
} Court;

/* All that it allocates is in the crew's `keep`. `seed` decides the inputs. */
void trial_run(Court *court, Str text, uint64_t seed);

#endif
