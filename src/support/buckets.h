/* Sorting by a small key, in two passes: count every item, close, then place every item. Items with
 * one key keep their order. In the end those of key k lie from `first[k]` up to `first[k + 1]`. */
#ifndef IRF_SUPPORT_BUCKETS_H
#define IRF_SUPPORT_BUCKETS_H

#include "support/arena.h"

typedef struct {
    uint32_t *first;
    uint32_t key_count;
} Buckets;

static inline Buckets buckets_new(uint32_t key_count, Arena *arena)
{
    return (Buckets){NEW(arena, uint32_t, (size_t)key_count + 2), key_count};
}

/* Counts stand two places on, so that placing leaves each start in its place. */
static inline void buckets_count(Buckets buckets, uint32_t key)
{
    assert(key < buckets.key_count);
    buckets.first[(size_t)key + 2]++;
}

/* Returns the number of items. */
static inline uint32_t buckets_close(Buckets buckets)
{
    uint32_t total = 0;
    for (size_t key = 0; key < buckets.key_count; key++)
        buckets.first[key + 2] = total += buckets.first[key + 2];
    return total;
}

/* The index of the next item with this key. */
static inline uint32_t buckets_place(Buckets buckets, uint32_t key)
{
    return buckets.first[(size_t)key + 1]++;
}

#endif
