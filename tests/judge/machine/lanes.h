/* Short vectors and flat aggregates, whose lanes are poison or undef each on its own. The lanes
 * stand side by side in one Datum, the first lowest. At most one of them is a pointer. */
#ifndef IRF_JUDGE_LANES_H
#define IRF_JUDGE_LANES_H

#include "machine/memory.h"

enum { MAX_LANES = 4 };

typedef struct {
    unsigned count;   /* 0 for a type that is not modelled as lanes */
    bool is_in_bytes; /* in memory each lane has bytes of its own */
    TypeId types[MAX_LANES];
    uint8_t widths[MAX_LANES], shifts[MAX_LANES], offsets[MAX_LANES];
} Lanes;

Lanes lanes_of(const Machine *machine, TypeId id);

Datum lanes_any(Machine *machine, TypeId type, Datum pointer, uint64_t roll);
/* The reader keeps of such a constant only whether it is well defined, so no fact can tell it from
 * the one that this makes up. */
Datum lanes_constant(Machine *machine, const Value *constant);

/* Does the type have a pointer lane? If so, replaces `*whole` by that lane. */
bool lanes_find_pointer(const Machine *machine, TypeId type, Datum *whole);

/* Is it an instruction for `lanes_run`? */
bool lanes_are_involved(const Machine *machine, const Function *function, const Value *value);
Datum lanes_run(Machine *machine, const Frame *frame, const Value *value);

Datum lanes_load(Machine *machine, Datum pointer, Access access);
void lanes_store(Machine *machine, Datum pointer, Access access, Datum whole);

#endif
