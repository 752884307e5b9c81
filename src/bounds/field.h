/* The range of a few masked bits, given a test on the bits that they are computed from. When a loop
 * is unrolled, its remainder `((x >> 5) + 1) & 7` is often guarded by `(x & 224) != 224`. O(1). */
#ifndef IRF_BOUNDS_FIELD_H
#define IRF_BOUNDS_FIELD_H

#include "value/condition.h"

/* `range` is what is known so far. The `extra` conditions hold besides those at `at`. */
Range field_narrow(Values *values, ValueId value, Range range, ValueId at, const Condition *extra,
                   uint32_t extra_count);

#endif
