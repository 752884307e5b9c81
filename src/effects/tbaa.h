/* Type-based alias metadata, in the struct-path form that clang writes. Each tag is decoded once.
 */
#ifndef IRF_EFFECTS_TBAA_H
#define IRF_EFFECTS_TBAA_H

#include "ir/module.h"
#include "support/vec.h"

/* Start one as `Tbaa tbaa = {.module = module, .arena = arena}`. */
typedef struct {
    const Module *module;
    Arena *arena;
    Map by_tag;
    VEC(const struct TypePath *) paths;
} Tbaa;

/* Is it undefined for accesses with these tags to touch the same byte? False for NO_META. */
bool tbaa_keeps_apart(Tbaa *tbaa, MetaId a, MetaId b);

#endif
