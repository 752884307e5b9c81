/* How often a loop's bound is the true one: ours, and that of `opt-22`. A loop counts if every
 * input of its module was run to a decision, nothing else decides its rounds, and it always ends.
 */
#ifndef IRF_JUDGE_PRECISION_H
#define IRF_JUDGE_PRECISION_H

#include "session.h"

/* For `Docket.review`. It runs `opt-22` once for each module that has such a loop. */
void precision_review(const Court *court, Str text, Record *record);
void precision_print(const Precision *precision);

#endif
