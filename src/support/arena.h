/* Bump allocation. A region owns memory, and has a few tracks that grow apart from each other but
 * share its pages. An arena is a position on a track. One thread at a time may use a region.
 *
 * Pass `Arena *` to keep what is allocated. Pass `Arena` by value for scratch: what the callee
 * takes is released when it returns. While such a copy is in use, its original must not allocate.
 * Allocation never returns null: it fails through the region's trap. */
#ifndef IRF_SUPPORT_ARENA_H
#define IRF_SUPPORT_ARENA_H

#include <assert.h>
#include <string.h>

#include "support/error.h"

/* The sanitizers cannot see into an arena unless they are told what it hands out. */
#if defined(IRF_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define MARK_UNUSABLE(block, bytes) __asan_poison_memory_region(block, bytes)
#define MARK_FRESH(block, bytes) __asan_unpoison_memory_region(block, bytes)
#elif defined(IRF_MEMORY_SANITIZER)
#include <sanitizer/msan_interface.h>
#define MARK_UNUSABLE(block, bytes) ((void)0)
#define MARK_FRESH(block, bytes) __msan_allocated_memory(block, bytes)
#else
#define MARK_UNUSABLE(block, bytes) ((void)0)
#define MARK_FRESH(block, bytes) ((void)0)
#endif

enum { ARENA_ALIGNMENT = 16, REGION_TRACKS = 5 };

typedef struct Chunk {
    _Alignas(ARENA_ALIGNMENT) struct Chunk *next;
    size_t size; /* this header included */
    struct Region *region;
} Chunk;

/* A zeroed one is empty. */
typedef struct Region {
    Chunk tracks[REGION_TRACKS]; /* empty chunks, which head the lists */
    Chunk *mappings;
    char *spare; /* mapped, and on no track yet */
    size_t spare_size;
    bool is_large; /* it is worth a huge page from the start */
} Region;

typedef struct {
    char *next;
    size_t room; /* a multiple of ARENA_ALIGNMENT */
    Chunk *chunk;
    Trap *trap;
} Arena;

/* An arena at the start of a track of `region`, which must not move while the arena is in use. */
Arena arena_on_track(Region *region, unsigned track, Trap *trap);
void region_release(Region *region);

static inline Arena arena_in(Region *region, Trap *trap)
{
    return arena_on_track(region, 0, trap);
}

/* Maps the first pages now, and has them cleared. If memory has run out, the first allocation will
 * say so. */
void region_prepare(Region *region);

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
