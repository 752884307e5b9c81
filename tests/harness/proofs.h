/* What every proof must satisfy, checked for every fact of a module. */
#ifndef IRF_TESTS_PROOFS_H
#define IRF_TESTS_PROOFS_H

#include "explain/proof.h"

/* The first line that leaves the proof hanging, or null. A proof must end in rules, with nothing
 * missing on the way; a claim that is not proved must name an obstacle, or prove less. */
const ProofLine *proof_loose_end(const Proof *proof);

/* Prints each fault and returns their number: facts that the plain and the traced run do not share,
 * and facts without a whole proof. */
uint32_t proof_faults(const Solution *plain, const Solution *traced, const char *file,
                      Worker *worker);

#endif
