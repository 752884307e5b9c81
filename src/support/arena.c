#include "support/arena.h"

#include "support/int.h"

/* Chunks start small, since a huge page is cleared whole, and many tracks should share it. */
enum { SMALLEST_CHUNK = 64 << 10, LARGEST_CHUNK = 16 << 20 };

static _Noreturn void out_of_memory(const Arena *arena)
{
    fail(arena->trap, ERROR_MEMORY, NO_OFFSET, "out of memory");
}

/* What is taken beyond the need serves later, larger requests, so that a series of them takes
 * linear memory. */
static Chunk *new_chunk(const Arena *arena, size_t needed)
{
    size_t last = MIN_OF(arena->chunk->size, (size_t)LARGEST_CHUNK);
    size_t usual = MAX_OF(last + last / 32, (size_t)SMALLEST_CHUNK);
    Chunk *chunk = region_cut(arena->chunk->region, needed, MAX_OF(needed + needed / 8, usual));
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
    Chunk **link = &arena->chunk->next;
    while (*link && (*link)->size < needed)
        link = &(*link)->next;
    Chunk *chunk = *link;
    if (chunk)
        *link = chunk->next;
    else
        chunk = new_chunk(arena, needed);
    chunk->next = arena->chunk->next;
    arena->chunk->next = chunk;
    *arena = (Arena){(char *)(chunk + 1), chunk->size - sizeof(Chunk), chunk, arena->trap};
}
