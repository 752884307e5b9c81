/* Hash tables to 32-bit indices, with linear probing. A zeroed table is empty. They cannot be
 * listed, so no result can depend on their order. */
#ifndef IRF_SUPPORT_MAP_H
#define IRF_SUPPORT_MAP_H

#include "support/str.h"

#define MAP_ABSENT UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t value; /* MAP_ABSENT in a free slot */
} MapSlot;

/* Keyed by an integer, such as two ids side by side. */
typedef struct {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

static inline uint64_t map_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Folds `word` into a running hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    Int product = (Int)(hash ^ word ^ 0x2d358dccaa6c78a5U) * 0x9e3779b97f4a7c15U;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline MapSlot *map_probe(const Map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1;
    for (uint32_t i = (uint32_t)hash_mix(0, key);; i++) {
        MapSlot *slot = &map->slots[i & mask];
        if (slot->key == key || slot->value == MAP_ABSENT)
            return slot;
    }
}

static inline uint32_t map_get(const Map *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->value : MAP_ABSENT;
}

void map_grow(Map *map, Arena *arena);

/* Where the value of `key` is kept. If that holds MAP_ABSENT, the caller must store another value
 * before the table is used again. */
static inline uint32_t *map_entry(Map *map, Arena *arena, uint64_t key)
{
    if (2 * map->count >= map->capacity)
        map_grow(map, arena);
    MapSlot *slot = map_probe(map, key);
    map->count += slot->value == MAP_ABSENT;
    slot->key = key;
    return &slot->value;
}

typedef struct StrMapSlot StrMapSlot;

/* Keyed by bytes, which must outlive the table. */
typedef struct {
    StrMapSlot *slots;
    uint32_t count, capacity;
} StrMap;

uint32_t strmap_get(const StrMap *map, Str key);
/* As `map_entry`. */
uint32_t *strmap_entry(StrMap *map, Arena *arena, Str key);

#endif
