/* A `getelementptr` as a sum of byte offsets, one for each index. */
#ifndef IRF_IR_GEP_H
#define IRF_IR_GEP_H

#include "ir/module.h"

/* The term is `index * scale`, with the index sign-extended or truncated to the pointer's index
 * width. For a struct member there is no index, and the term is `scale`. A scale is not negative as
 * a signed number of that width. */
typedef struct {
    ValueId index;
    uint64_t scale;
} GepTerm;

typedef struct {
    const Function *function;
    const Value *gep;
    uint32_t next; /* operand */
    TypeId type;   /* what the last term selected */
    bool failed;   /* a size is unknown or too large, or the GEP works on vectors */
    uint64_t largest_scale;
} GepWalk;

/*     GepWalk walk = gep_walk(function, gep);
 *     for (GepTerm term; gep_next(&walk, &term);) ...
 *     if (walk.failed) ...                             */
GepWalk gep_walk(const Function *function, const Value *gep);
bool gep_next(GepWalk *walk, GepTerm *term);

#endif
