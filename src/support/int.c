#include "support/int.h"

#define ONE_MASK(width) (((Int)1 << (width)) - 1)
#define FOUR_MASKS(width) \
    ONE_MASK(width), ONE_MASK((width) + 1), ONE_MASK((width) + 2), ONE_MASK((width) + 3)
#define SIXTEEN_MASKS(width) \
    FOUR_MASKS(width), FOUR_MASKS((width) + 4), FOUR_MASKS((width) + 8), FOUR_MASKS((width) + 12)

const Int int_masks[INT_MAX_WIDTH + 1] = {
    SIXTEEN_MASKS(0),  SIXTEEN_MASKS(16), SIXTEEN_MASKS(32),  SIXTEEN_MASKS(48), SIXTEEN_MASKS(64),
    SIXTEEN_MASKS(80), SIXTEEN_MASKS(96), SIXTEEN_MASKS(112), ~(Int)0,
};
