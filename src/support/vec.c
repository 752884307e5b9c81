#include "support/vec.h"

void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t wanted,
               size_t size)
{
    if (wanted > INT32_MAX)
        fail(arena->trap, ERROR_LIMIT, NO_OFFSET, "a table has more than 2^31 entries");
    size_t doubled = count < 4 ? 8 : 2 * (size_t)count;
    size_t room = wanted > doubled ? wanted : doubled;
    void *grown = arena_take(arena, room, size);
    *capacity = (uint32_t)room;
    return count ? memcpy(grown, items, count * size) : grown;
}
