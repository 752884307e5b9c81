/* What the definition of a pointer says of it, whatever is done with it later. O(1). */
#ifndef IRF_DEDUCE_ORIGIN_H
#define IRF_DEDUCE_ORIGIN_H

#include "deduce/demand.h"

/* For any pointer but a GEP, a phi or a select. The rule is NO_RULE if nothing is known. */
Demand origin_facts(const Effects *effects, ValueId pointer);

#endif
