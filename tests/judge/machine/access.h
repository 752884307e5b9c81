/* Loads, stores and atomic updates, and what devices and other threads make of them. */
#ifndef IRF_JUDGE_ACCESS_H
#define IRF_JUDGE_ACCESS_H

#include "machine/machine.h"

/* The success bit of a `cmpxchg` stands just above the value. */
Datum access_run(Machine *machine, const Frame *frame, const Value *access);

#endif
