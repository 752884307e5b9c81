/* Carries pointer facts along the links of sites.h, through the whole module: from all callers to a
 * local function, from all returns to its callers, and round loops and recursions.
 *
 * It starts by assuming everything and takes away what some site does not give. That is sound by
 * induction on the run: each pointer that reaches a node has come from a site whose source held
 * before. A node changes a bounded number of times, so this is linear. */
#ifndef IRF_DEDUCE_SPREAD_H
#define IRF_DEDUCE_SPREAD_H

#include "deduce/sites.h"

typedef struct {
    const Module *module;
    const Summaries *summaries;
    const Function *const *bodies; /* by FunctionId; null for a declaration */
    const Sites *sites;            /* by FunctionId */
    const uint32_t *first_node;    /* by FunctionId, and one more */
    Trace *const *traces;          /* by FunctionId; null in a normal run */
    uint32_t *pass;                /* the next pass of the traces */
} SpreadInputs;

/* Completes the facts of every site, and gives those of every result and parameter, by node. */
const PointerFacts *spread_facts(const SpreadInputs *inputs, Arena *keep, Arena scratch);

/* The attributes that the facts of a node allow at its position. */
AttrSet spread_attrs(PointerFacts facts, Position position, const AttrSet *function);

#endif
