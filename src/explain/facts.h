/* The facts that `report` lists, as claims, so that each can be explained. */
#ifndef IRF_EXPLAIN_FACTS_H
#define IRF_EXPLAIN_FACTS_H

#include "explain/claim.h"
#include "source/place.h"

/* The count and bound of each loop, then each new attribute. Of a loop without a bound it claims
 * one, which does not hold, so that `why` tells the obstacle. */
Claims claims_of_function(const Solution *solution, FunctionId id, Arena *arena);

/* Of such a claim. */
Place place_of_fact(const Program *program, const Claim *claim, Arena *arena);

/* Those on a source line, given as `a.c:41`. False if the text is not of that form; it fails with
 * ERROR_ARGUMENT if the line has none. */
bool claims_on_line(const Solution *solution, Str text, Claims *claims, Arena *arena);

#endif
