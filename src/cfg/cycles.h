/* All cycles, irreducible ones too, as a forest (Havlak 1997). A cycle is a strongly connected set
 * of blocks; without its header, what is still strongly connected forms the cycles within it.
 * Headers, and the order of every list, are as in LLVM.
 *
 * Almost linear in the graph and the entries of all cycles, which may be quadratic in the graph. */
#ifndef IRF_CFG_CYCLES_H
#define IRF_CFG_CYCLES_H

#include "cfg/graph.h"
#include "support/vec.h"

typedef struct {
    VEC(BlockId) entries; /* the header first; a natural loop has no other */
    uint32_t block_count; /* with those of inner cycles: that many from the header, by `next` */
    uint32_t depth;       /* 1 for an outermost cycle */
    uint32_t first_child, next_sibling; /* NO_INDEX for none */
    uint32_t parent;
} Cycle;

typedef struct {
    const Cycle *cycles;
    uint32_t first;            /* the first outermost cycle, or NO_INDEX */
    const BlockId *next;       /* by BlockId */
    const uint32_t *innermost; /* by BlockId; NO_INDEX for a block in no cycle */
} CycleForest;

/* False if the cycles have more than `most_entries` entries besides their headers. */
bool cycles_build(CycleForest *forest, const Function *function, uint32_t most_entries, Arena *out);

/* The cycle after this one in preorder, or NO_INDEX. */
uint32_t cycle_after(const CycleForest *forest, uint32_t cycle);

/* Is the block one of the cycle's entries? Linear in those. */
bool cycle_has_entry(const Cycle *cycle, BlockId block);

#endif
