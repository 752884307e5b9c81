/* The functions of the C library and the intrinsics with effects, as their standards have them.
 * Each sets the result of its frame. One that is not modelled leaves the run undecided. */
#ifndef IRF_JUDGE_LIBRARY_H
#define IRF_JUDGE_LIBRARY_H

#include "machine/machine.h"

void library_call(Machine *machine, Frame *frame);
Ending library_call_intrinsic(Machine *machine, Frame *frame);

#endif
