/* Finds the parts of stack slots that only plain loads and stores of one type touch. One pass.
 * Private to this folder. */
#ifndef IRF_LOCALS_SLOTS_H
#define IRF_LOCALS_SLOTS_H

#include "cfg/flow.h"
#include "ir/module.h"
#include "support/vec.h"

/* The writes to a slot or a part. */
typedef struct {
    uint32_t last; /* index into `write_blocks`, or NO_INDEX */
    BlockId scope; /* a write here comes before every read; the entry if there is no such block */
} Writes;

typedef struct {
    BlockId block;
    uint32_t previous;
} WriteBlock;

typedef struct {
    ValueId alloca;
    uint32_t size;
    uint32_t first_part, part_count; /* a list through `next` */
    Writes markers;                  /* `llvm.lifetime.*`, copies and fills */
    bool starts_dead;                /* it has a `llvm.lifetime.start` */
    bool escapes;                    /* so no part of it is promoted */
    bool stays;                      /* some part is not promoted */
} Slot;

typedef struct {
    uint32_t slot, next;
    uint32_t offset, size;
    TypeId type;
    Writes stores;
    bool stays;      /* in memory */
    bool is_copied;  /* elsewhere by a `memcpy`, so its stores are still needed */
    bool is_exposed; /* some load has no store before it in its block */
} Part;

/* A load or store of a part; or a lifetime marker, a copy or a fill of a slot. */
typedef struct {
    ValueId instruction;
    uint32_t target;
} Event;

/* Where a pointer points. */
typedef struct {
    uint32_t slot; /* NO_INDEX if into no slot */
    uint32_t offset;
} Place;

typedef struct {
    const Function *function;
    const Flow *flow;
    Arena *arena;
    Place *places; /* by value */
    VEC(Slot) slots;
    uint32_t escaped_count;
    VEC(Part) parts;
    VEC(WriteBlock) write_blocks;
    VEC(Event) transfers; /* the copies and fills among the events */
    VEC(Event) events;    /* in preorder of the dominator tree, and then in unreachable blocks */
} Slots;

/* False if there is nothing to promote. */
bool slots_find(Slots *found, const Function *function, const Flow *flow, Arena *arena);

/* Does a copy or a fill that is an event write the whole part with a known number? A pointer counts
 * only if it is null. */
bool slots_fill_of(const Slots *found, const Value *call, const Part *part, Int *bits);

static inline bool intrinsic_starts_lifetime(Intrinsic intrinsic)
{
    return intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_SIZED_LIFETIME_START;
}

#endif
