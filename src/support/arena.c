#include "support/arena.h"

#include <sys/mman.h>

/* The first chunk is small, so that a small module touches little memory. Later ones are made of
 * huge pages: to touch one costs as much as two dozen small pages, and it holds 512. */
enum { SMALLEST_CHUNK = 128 << 10, LARGEST_CHUNK = 16 << 20, HUGE_PAGE = 2 << 20 };

struct Chunk {
    Chunk *next;
    size_t size; /* this header included */
};
_Static_assert(sizeof(Chunk) % ARENA_ALIGNMENT == 0, "blocks follow the header");

Arena arena_in(Region *region, Trap *trap)
{
    return (Arena){.following = &region->chunks, .trap = trap};
}

void region_release(Region *region)
{
    while (region->chunks) {
        Chunk *chunk = region->chunks;
        region->chunks = chunk->next;
        MARK_FRESH(chunk, chunk->size);
        munmap(chunk, chunk->size);
    }
}

static _Noreturn void out_of_memory(const Arena *arena)
{
    fail(arena->trap, ERROR_MEMORY, NO_OFFSET, "out of memory");
}

/* Null if memory has run out. */
static Chunk *map_pages(size_t size)
{
    Chunk *chunk = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED)
        return NULL;
    if (size >= HUGE_PAGE)
        madvise(chunk, size, MADV_HUGEPAGE);
    chunk->size = size;
    return chunk;
}

void regions_share_page(Region *regions, const uint8_t *sixteenths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (regions[i].chunks)
            return;
    char *next = (char *)map_pages(HUGE_PAGE);
    for (size_t i = 0; next && i < count; next += regions[i++].chunks->size) {
        regions[i].chunks = (Chunk *)next;
        regions[i].chunks->size = sixteenths[i] * (HUGE_PAGE / 16);
    }
}

static Chunk *map_chunk(const Arena *arena, size_t needed, size_t previous_size)
{
    size_t size = previous_size < LARGEST_CHUNK / 2 ? 2 * previous_size : LARGEST_CHUNK;
    if (size < needed)
        size = needed;
    if (size > SMALLEST_CHUNK)
        size = ((size - 1) | (HUGE_PAGE - 1)) + 1;
    Chunk *chunk = map_pages(size);
    if (!chunk)
        out_of_memory(arena);
    return chunk;
}

void arena_grow(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        out_of_memory(arena);
    size_t needed = sizeof(Chunk) + bytes + ARENA_ALIGNMENT;

    /* Chunks past the current one are free: a scratch copy has left them behind. */
    Chunk **link = arena->following;
    while (*link && (*link)->size < needed)
        link = &(*link)->next;
    Chunk *chunk = *link;
    if (chunk) {
        *link = chunk->next;
    } else {
        const Chunk *current = arena->next ? (const Chunk *)arena->following : NULL;
        chunk = map_chunk(arena, needed, current ? current->size : SMALLEST_CHUNK / 2);
    }
    chunk->next = *arena->following;
    *arena->following = chunk;
    arena->following = &chunk->next;
    arena->next = (char *)(chunk + 1);
    arena->room = chunk->size - sizeof(Chunk);
}
