/* Attributes that hold, but must not be written, because they would change what another attribute
 * means. The sets of a call and of its callee apply together, so that other attribute may stand in
 * another function. One pass over the module. */
#ifndef IRF_REWRITE_CLASHES_H
#define IRF_REWRITE_CLASHES_H

#include "solve/solve.h"

typedef struct Clashes Clashes;

const Clashes *clashes_find(const Solution *solution, Arena *arena);

/* Those of the new attributes that may be written. The function is as it was read. */
AttrSet clashes_avoid(const Clashes *clashes, const Function *function, const NewAttrs *news);

#endif
