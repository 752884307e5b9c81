/* The poison that the callee of an indirect call may make of an argument, by an attribute such as
 * `nonnull` without `noundef`. Any function of the call's type may be that callee, unless we see
 * all its callers. One pass over the parameters of the module. */
#ifndef IRF_DEDUCE_TARGETS_H
#define IRF_DEDUCE_TARGETS_H

#include "ir/module.h"

typedef struct {
    Map by_parameter; /* from a function type and a position, to an index into `sets` */
    VEC(AttrSet) sets;
} Targets;

/* `is_closed` is by FunctionId. */
Targets targets_find(const Module *module, const bool *is_closed, Arena *keep);

/* The attributes that may make such poison, of all those functions together. */
const AttrSet *targets_parameter(const Targets *targets, const CallSite *site, Position position);

#endif
