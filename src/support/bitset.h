/* Sets of small indices, one bit each. */
#ifndef IRF_SUPPORT_BITSET_H
#define IRF_SUPPORT_BITSET_H

#include "support/arena.h"

typedef struct {
    uint64_t *words;
} Bitset;

static inline Bitset bitset_new(Arena *arena, size_t size)
{
    return (Bitset){NEW(arena, uint64_t, size / 64 + 1)};
}

static inline bool bitset_has(Bitset set, uint32_t index)
{
    return set.words[index / 64] >> index % 64 & 1;
}

/* True if the index is new. */
static inline bool bitset_add(Bitset set, uint32_t index)
{
    bool is_new = !bitset_has(set, index);
    set.words[index / 64] |= (uint64_t)1 << index % 64;
    return is_new;
}

#endif
