#include "support/region.h"

#include <sys/mman.h>

#include "support/sanitizers.h"

/* To touch a huge page costs as much as two dozen small ones, and it holds 512. */
enum { SMALL_MAPPING = 128 << 10, HUGE_PAGE = 2 << 20 };
enum { CACHE_LINE = 64, SMALLEST_SPARE = 16 << 10, PROVIDED_BYTES = 256 << 10 };

static size_t rounded_up(size_t size, size_t unit)
{
    return ((size - 1) | (unit - 1)) + 1;
}

/* The lock is held, but not while the pages are cleared. False if memory has run out. */
static bool map_spare(Region *region, size_t wanted)
{
    size_t size = CACHE_LINE + wanted;
    bool is_huge = region->is_large || region->mappings || size > SMALL_MAPPING;
    size = rounded_up(size, is_huge ? HUGE_PAGE : SMALL_MAPPING);
    pthread_mutex_unlock(&region->lock);
    Chunk *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping != MAP_FAILED) {
        if (is_huge)
            madvise(mapping, size, MADV_HUGEPAGE);
        mapping->size = size;
    }
    pthread_mutex_lock(&region->lock);
    if (mapping == MAP_FAILED)
        return false;
    mapping->next = region->mappings;
    region->mappings = mapping;

    Chunk **last = &region->spares; /* older spares are used up first */
    while (*last)
        last = &(*last)->next;
    *last = (Chunk *)((char *)mapping + CACHE_LINE);
    **last = (Chunk){NULL, size - CACHE_LINE, region};
    region->spare_bytes += size - CACHE_LINE;
    return true;
}

/* Null if no spare is large enough. */
static Chunk *cut_spare(Region *region, size_t needed, size_t wanted)
{
    Chunk **link = &region->spares;
    while (*link && (*link)->size < needed)
        link = &(*link)->next;
    Chunk *chunk = *link;
    if (!chunk)
        return NULL;
    if (chunk->size < wanted + SMALLEST_SPARE) {
        *link = chunk->next;
    } else {
        *link = (Chunk *)((char *)chunk + wanted);
        **link = (Chunk){chunk->next, chunk->size - wanted, region};
        chunk->size = wanted;
    }
    region->spare_bytes -= chunk->size;
    return chunk;
}

Chunk *region_cut(Region *region, size_t needed, size_t wanted)
{
    wanted = rounded_up(wanted, CACHE_LINE);
    pthread_mutex_lock(&region->lock);
    Chunk *chunk = cut_spare(region, needed, wanted);
    if (!chunk && map_spare(region, wanted))
        chunk = cut_spare(region, needed, wanted);
    if (region->has_provider && region->spare_bytes < PROVIDED_BYTES &&
        pthread_equal(region->provider, pthread_self()))
        map_spare(region, PROVIDED_BYTES);
    pthread_mutex_unlock(&region->lock);
    return chunk;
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
