#include "support/map.h"

#define XXH_INLINE_ALL /* so that there is no library to load at start-up */
#include <xxhash.h>

enum { FIRST_CAPACITY = 32 };

static uint32_t next_capacity(uint32_t capacity, const Arena *arena)
{
    if (capacity > INT32_MAX / 2)
        fail(arena->trap, ERROR_LIMIT, NO_OFFSET, "a table has more than 2^29 entries");
    return capacity ? 2 * capacity : FIRST_CAPACITY;
}

void map_grow(Map *map, Arena *arena)
{
    Map grown = {.count = map->count, .capacity = next_capacity(map->capacity, arena)};
    grown.slots = NEW_NONE(arena, MapSlot, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value != MAP_ABSENT)
            *map_probe(&grown, map->slots[i].key) = map->slots[i];
    *map = grown;
}

struct StrMapSlot {
    Str key;
    uint32_t hash, value;
};

static StrMapSlot *strmap_probe(const StrMap *map, Str key, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        StrMapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->value == MAP_ABSENT || (slot->hash == hash && str_equal(slot->key, key)))
            return slot;
    }
}

static uint32_t hash_of(Str key)
{
    return (uint32_t)XXH3_64bits(key.bytes, key.length);
}

static void strmap_grow(StrMap *map, Arena *arena)
{
    StrMap grown = {.count = map->count, .capacity = next_capacity(map->capacity, arena)};
    grown.slots = NEW_NONE(arena, StrMapSlot, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const StrMapSlot *slot = &map->slots[i];
        if (slot->value != MAP_ABSENT)
            *strmap_probe(&grown, slot->key, slot->hash) = *slot;
    }
    *map = grown;
}

uint32_t strmap_get(const StrMap *map, Str key)
{
    return map->count ? strmap_probe(map, key, hash_of(key))->value : MAP_ABSENT;
}

uint32_t *strmap_entry(StrMap *map, Arena *arena, Str key)
{
    if (2 * map->count >= map->capacity)
        strmap_grow(map, arena);
    uint32_t hash = hash_of(key);
    StrMapSlot *slot = strmap_probe(map, key, hash);
    if (slot->value == MAP_ABSENT) {
        map->count++;
        slot->key = key;
        slot->hash = hash;
    }
    return &slot->value;
}
