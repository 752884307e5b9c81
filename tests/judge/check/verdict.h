/* What a check has found to be false. */
#ifndef IRF_JUDGE_VERDICT_H
#define IRF_JUDGE_VERDICT_H

#include "machine/machine.h"

/* A zeroed one has found nothing. Only the first fault counts. */
typedef struct {
    const char *kind; /* the question that was answered wrongly */
    Buffer text;
} Verdict;

/* Takes `%s`, `%u` (a uint64_t), `%U` (an Int), `%D` (a SignedInt), `%v` (a ValueId of `function`),
 * `%b` (a BlockId), `%x` (a Datum) and `%f` (a Formula *). */
void condemn(Verdict *verdict, const char *kind, const Function *function, const char *format, ...);

void put_datum(Buffer *out, Datum datum);
extern const char *const ending_spelling[];

#endif
