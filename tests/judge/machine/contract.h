/* Whether a value or a finished call keeps to a set of attributes. The interpreter asks this of
 * the attributes that a module states, and the checks ask it of those that we deduce. */
#ifndef IRF_JUDGE_CONTRACT_H
#define IRF_JUDGE_CONTRACT_H

#include "machine/machine.h"

#define NO_BREACH ATTR_COUNT

typedef struct {
    Attr attr;
    Position position;
} Breach;

/* Of `nonnull`, `align` and `range`, whose breach makes poison. */
Attr contract_poisons(const Machine *machine, const AttrSet *set, Datum datum);
/* Of `noundef` and the two kinds of `dereferenceable`, whose breach is undefined behaviour. */
Attr contract_forbids(const Machine *machine, const AttrSet *set, Datum datum);
/* The value as it is once the set has had its say. The run may end. */
Datum contract_apply(Machine *machine, const AttrSet *set, Datum datum);

/* Of the attributes that speak of what a call does, and of how it ends. */
Breach contract_conduct(const Machine *machine, const Frame *frame, const AttrList *attrs,
                        Ending ending);

#endif
