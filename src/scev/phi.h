/* The operands of a phi, by the edges that they come on. Each question takes constant time, so a
 * very wide phi gives NO_VALUE. */
#ifndef IRF_SCEV_PHI_H
#define IRF_SCEV_PHI_H

#include "cfg/loops.h"

enum { WIDEST_PHI_SEARCHED = 64 };

/* NO_VALUE for NO_BLOCK too. */
static inline ValueId phi_operand_from(const Function *function, const Value *phi, BlockId from)
{
    for (uint32_t i = 0; i < MIN_OF(phi->operand_count, WIDEST_PHI_SEARCHED); i++)
        if (id_equal(phi_source(function, phi, i), from))
            return operand(function, phi, i);
    return NO_VALUE;
}

/* Of a header's phi, the value that it takes on the loop's one entry; NO_VALUE if it has several.
 */
static inline ValueId phi_start(const Function *function, const LoopForest *loops, const Value *phi)
{
    return phi_operand_from(function, phi, loop_at(loops, loop_of(loops, phi->block))->entering);
}

/* Of a header's phi, the one value that it takes on all backedges, or on all the other edges. */
static inline ValueId phi_common_operand(const Function *function, const LoopForest *loops,
                                         const Value *phi, bool on_backedges)
{
    if (phi->operand_count > WIDEST_PHI_SEARCHED)
        return NO_VALUE;
    LoopId loop = loop_of(loops, phi->block);
    ValueId found = NO_VALUE;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (loop_contains(loops, loop, phi_source(function, phi, i)) != on_backedges)
            continue;
        if (id_exists(found) && !id_equal(found, operand(function, phi, i)))
            return NO_VALUE;
        found = operand(function, phi, i);
    }
    return found;
}

#endif
