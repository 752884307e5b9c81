/* Constant bounds for loops that scalar evolution bounds loosely or not at all. Each loop takes a
 * bounded number of steps. The arguments are in slack.c, equality.c, orbit.c and state.c. */
#ifndef IRF_BOUNDS_BOUNDS_H
#define IRF_BOUNDS_BOUNDS_H

#include "scev/count.h"

/* Lowers `max`, and then sets `bounded`, `ends` and `rests_on` and concludes their topics. */
void bounds_tighten(Evolution *evolution, LoopId loop, LoopCount *count);

#endif
