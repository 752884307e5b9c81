/* All that lies outside the module: the memory that a run starts with, other
 * threads, and functions without a body. Such a function does, as the run's seed decides, any of
 * the things that its declaration allows: halt, unwind, `longjmp`, write, free, capture, call back.
 */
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

/* Uses the pointers among a call's variable arguments, or in its operand bundles. */
void world_take_extras(Machine *machine, const Frame *caller, const Value *call,
                       const Function *callee);

/* Does every allocation fail, in this run? */
bool world_lacks_memory(const Machine *machine);

/* Other threads get their turn: they may write and free what they can reach. */
void world_synchronise(Machine *machine);
/* What a volatile or atomic access reads, now that a device or another thread has had its chance.
 */
Datum world_overwrites(Machine *machine, const Value *access, Datum pointer, TypeId type,
                       Datum old);
/* A device sees a volatile access. One that writes may halt the program. */
void world_device(Machine *machine, Datum pointer, Datum shown, bool writes);

#endif
