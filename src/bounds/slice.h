/* The values of a loop from which some of its branches are computed. There is a fixed limit on
 * their number. Private to this folder. */
#ifndef IRF_BOUNDS_SLICE_H
#define IRF_BOUNDS_SLICE_H

#include "bounds/bounder.h"

enum { MOST_SLICED = 96, MOST_SLICED_BLOCKS = 48 };

/* Its user walks `items`, and adds the operands that it cares about on the way. */
typedef struct {
    Bounder *bounder;
    ValueId items[MOST_SLICED];
    uint32_t count;
    bool is_full; /* a value was left out */
    bool has_every_branch;
} Slice;

void slice_start(Slice *slice, Bounder *bounder);

/* Does nothing for a value from outside the loop. */
void slice_add_value(Slice *slice, ValueId value);

/* Add what decides the way on. False if no value does, or there are too many blocks. */
bool slice_add_branch(Slice *slice, BlockId block);
bool slice_add_every_branch(Slice *slice);

#endif
