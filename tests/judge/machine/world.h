/* All that lies outside the module: the memory that a run starts with, the C library, other
 * threads, and functions without a body. Such a function does, as the run's seed decides, any of
 * the things that its declaration allows: halt, unwind, write, free, capture, call back. */
#ifndef IRF_JUDGE_WORLD_H
#define IRF_JUDGE_WORLD_H

#include "machine/machine.h"

/* Gives each global variable its object. */
void world_load(Machine *machine, Arena *arena);
/* Fills memory, and points the pointers among `arguments` into it. */
void world_start(Machine *machine, const Function *function, Datum *arguments);

/* Does another definition stand in for this one, in this run? */
bool world_replaces(const Machine *machine, const Global *global);
/* Does the work of a frame that runs no body, and sets its result. */
Ending world_call(Machine *machine, Frame *frame);

/* Other threads get their turn: they may write and free what they can reach. */
void world_synchronise(Machine *machine);
/* A volatile access, which a device may answer. A store may halt the program. */
Datum world_device(Machine *machine, const Frame *frame, const Value *access);

#endif
