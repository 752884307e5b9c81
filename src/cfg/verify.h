/* The rules of valid IR that concern control flow: nothing branches to the entry, each phi has one
 * value for each edge into its block, and a definition dominates its uses. Linear. */
#ifndef IRF_CFG_VERIFY_H
#define IRF_CFG_VERIFY_H

#include "cfg/flow.h"

/* Fails with ERROR_INPUT, through the trap of `scratch`, at the first instruction at fault. */
void flow_verify(const Function *function, const Flow *flow, Arena scratch);

#endif
