/* One instruction as a line of IR, for people to read. */
#ifndef IRF_IR_PRINT_H
#define IRF_IR_PRINT_H

#include "ir/module.h"

/* Text input gives the instruction as it is written, without metadata or indentation. For bitcode
 * it is put together from what we keep, so attributes and rare details are missing. `function`
 * must be the one that was read, not a promoted copy. */
void put_instruction(Buffer *out, const Function *function, ValueId instruction);

#endif
