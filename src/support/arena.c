#include "support/arena.h"

#include <sys/mman.h>

#include "support/int.h"

/* To touch a huge page costs as much as two dozen small ones, and it holds 512. It is cleared
 * whole, though, so chunks start small and fill one page before they take the next. */
enum { SMALL_MAPPING = 128 << 10, HUGE_PAGE = 2 << 20 };
enum { SMALLEST_CHUNK = 64 << 10, LARGEST_CHUNK = 16 << 20 };

Arena arena_on_track(Region *region, unsigned track, Trap *trap)
{
    assert(track < REGION_TRACKS);
    region->tracks[track].region = region;
    return (Arena){.chunk = &region->tracks[track], .trap = trap};
}

void region_release(Region *region)
{
    for (Chunk *mapping = region->mappings, *next; mapping; mapping = next) {
        next = mapping->next;
        MARK_FRESH(mapping, mapping->size);
        munmap(mapping, mapping->size);
    }
    *region = (Region){0};
}

static size_t rounded_up(size_t size, size_t unit)
{
    return ((size - 1) | (unit - 1)) + 1;
}

/* Gives up what was spare. False if memory has run out. */
static bool map_spare(Region *region, size_t wanted)
{
    size_t size = sizeof(Chunk) + wanted;
    bool is_huge = region->is_large || region->mappings || size > SMALL_MAPPING;
    size = rounded_up(size, is_huge ? HUGE_PAGE : SMALL_MAPPING);
    Chunk *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    if (is_huge)
        madvise(mapping, size, MADV_HUGEPAGE);
    *mapping = (Chunk){region->mappings, size, region};
    region->mappings = mapping;
    region->spare = (char *)(mapping + 1);
    region->spare_size = size - sizeof(Chunk);
    return true;
}

void region_prepare(Region *region)
{
    if (!region->mappings)
        map_spare(region, SMALLEST_CHUNK);
}

static _Noreturn void out_of_memory(const Arena *arena)
{
    fail(arena->trap, ERROR_MEMORY, NO_OFFSET, "out of memory");
}

/* The extra eighth serves later, larger requests, so that a series of them takes linear memory. */
static Chunk *cut_chunk(const Arena *arena, size_t needed)
{
    Region *region = arena->chunk->region;
    size_t size = MAX_OF(needed, MIN_OF(arena->chunk->size, (size_t)LARGEST_CHUNK));
    size = rounded_up(MAX_OF(size + size / 8, (size_t)SMALLEST_CHUNK), ARENA_ALIGNMENT);
    if (region->spare_size < needed && !map_spare(region, size))
        out_of_memory(arena);
    Chunk *chunk = (Chunk *)region->spare;
    *chunk = (Chunk){NULL, MIN_OF(size, region->spare_size), region};
    region->spare += chunk->size;
    region->spare_size -= chunk->size;
    return chunk;
}

void arena_grow(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        out_of_memory(arena);
    size_t needed = sizeof(Chunk) + bytes + ARENA_ALIGNMENT;

    /* Chunks past the current one are free: a scratch copy has left them behind. */
    Chunk **link = &arena->chunk->next;
    while (*link && (*link)->size < needed)
        link = &(*link)->next;
    Chunk *chunk = *link;
    if (chunk)
        *link = chunk->next;
    else
        chunk = cut_chunk(arena, needed);
    chunk->next = arena->chunk->next;
    arena->chunk->next = chunk;
    *arena = (Arena){(char *)(chunk + 1), chunk->size - sizeof(Chunk), chunk, arena->trap};
}
