/* Bump allocation. A region owns memory, a track is a list of its chunks, and an arena is a
 * position on a track.
 *
 * Pass `Arena *` to keep what is allocated. Pass `Arena` by value for scratch: what the callee
 * takes is released when it returns. While such a copy is in use, its original must not allocate.
 * Allocation never returns null: it fails through the region's trap. */
#ifndef IRF_SUPPORT_ARENA_H
#define IRF_SUPPORT_ARENA_H

#include <assert.h>
#include <string.h>

#include "support/error.h"
#include "support/region.h"
#include "support/sanitizers.h"

enum { ARENA_ALIGNMENT = CHUNK_ALIGNMENT };

typedef struct {
    char *next;
    size_t room; /* a multiple of ARENA_ALIGNMENT */
    Chunk *chunk;
    Trap *trap;
} Arena;

/* An arena at the start of a track, which is zeroed before its first use. Neither it nor the region
 * may move while the arena is in use. */
static inline Arena arena_on_track(Chunk *track, Region *region, Trap *trap)
{
    track->region = region;
    return (Arena){.chunk = track, .trap = trap};
}

static inline Arena arena_in(Region *region, Trap *trap)
{
    return arena_on_track(&region->track, region, trap);
}

/* Moves to a chunk with room for `count` items. For `arena_take` only. */
void arena_grow(Arena *arena, size_t count, size_t size);

static inline void *arena_take(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes >= arena->room)
        arena_grow(arena, count, size);
    char *block = arena->next;
    size_t taken = (bytes | (ARENA_ALIGNMENT - 1)) + 1;
    arena->next += taken;
    arena->room -= taken;
    MARK_UNUSABLE(block, taken); /* the padding shows overruns */
    MARK_FRESH(block, bytes);
    return block;
}

static inline void *arena_take_filled(Arena *arena, size_t count, size_t size, int byte)
{
    return memset(arena_take(arena, count, size), byte, count * size);
}

static inline void *arena_take_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_take(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

/* `count` items: uninitialised, zeroed, with every bit set (each id is "none"), or copied. */
#define NEW_RAW(arena, T, count) ((T *)arena_take(arena, count, sizeof(T)))
#define NEW(arena, T, count) ((T *)arena_take_filled(arena, count, sizeof(T), 0))
#define NEW_NONE(arena, T, count) ((T *)arena_take_filled(arena, count, sizeof(T), 0xff))
#define NEW_COPY(arena, T, items, count) ((T *)arena_take_copy(arena, items, count, sizeof(T)))

#endif
