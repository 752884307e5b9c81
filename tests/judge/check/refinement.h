/* Is one run an allowed replacement for another? */
#ifndef IRF_JUDGE_REFINEMENT_H
#define IRF_JUDGE_REFINEMENT_H

#include "check/verdict.h"

/* Both machines have just run the same input, and the run of `source` is defined. Compares how they
 * end, their results, what the outside world saw, and the memory of the input. */
void check_refinement(const Machine *source, const Machine *target, const char *kind,
                      Verdict *verdict);

#endif
