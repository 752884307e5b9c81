/* Which value each load of a promoted part reads: phis at iterated dominance frontiers (Cytron et
 * al. 1991), kept to the scope of each part. Private to this folder. */
#ifndef IRF_LOCALS_SSA_H
#define IRF_LOCALS_SSA_H

#include "locals/slots.h"

/* A phi or a constant. Its id follows those of the function's own values. */
typedef struct {
    Opcode op;
    uint32_t part;
    BlockId block;
    uint32_t next;     /* the next phi of the block, or NO_INDEX */
    ValueId *operands; /* one for each of the block's reachable predecessors, in their order */
    ValueId same_as;   /* NO_VALUE unless all operands are that one */
    bool is_live;
    uint32_t integer; /* of OP_INT: index into `integers` */
} Fresh;

typedef struct {
    VEC(Fresh) fresh;
    VEC(Int) integers;   /* the function's, and then new ones; empty if there is no new one */
    uint32_t *first_phi; /* by BlockId: index into `fresh`, or NO_INDEX */
    ValueId *read;       /* by value: what a promoted load reads; NO_VALUE for all others */
} Ssa;

/* Where phis would take more than linear room, it leaves parts in memory and says so in `slots`. */
Ssa ssa_build(Slots *slots);

#endif
