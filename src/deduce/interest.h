/* Which pointers the walk of sites.h must follow: those from which some site takes its pointer. In
 * most functions they are few. Linear. */
#ifndef IRF_DEDUCE_INTEREST_H
#define IRF_DEDUCE_INTEREST_H

#include "deduce/sites.h"

enum {
    INTEREST_NEEDED = 1,  /* a site takes it, or a pointer that is computed from it */
    INTEREST_WATCHED = 2, /* its uses may tell more of a needed pointer than the definition does */
};

typedef struct {
    uint8_t *of;    /* by value; the walk adds the GEPs of watched pointers */
    ValueId *joins; /* the needed phis and selects */
    uint32_t join_count;
    bool has_sites, has_null;
} Interest;

Interest interest_find(const SiteInputs *inputs, Arena *arena);

/* Do the arguments of this call have sites? Those of most intrinsics need no attributes. */
static inline bool call_has_sites(const CallSite *site)
{
    return !site->intrinsic || intrinsic_moves_memory(site->intrinsic);
}

/* How many arguments of the call flow into nodes. */
static inline uint32_t linked_arguments(const SiteInputs *inputs, const CallSite *site)
{
    if (!id_exists(site->callee) || !inputs->is_closed[site->callee.index])
        return 0;
    return function_at(inputs->live->effects->function->module, site->callee)->argument_count;
}

/* Is it the address of a stack slot or a constant, whose facts anyone can see? */
static inline bool pointer_is_evident(const Function *function, ValueId root)
{
    return value_is_constant(function, root) || value_at(function, root)->op == OP_ALLOCA;
}

#endif
