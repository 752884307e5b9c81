/* Memory from the system, cut into chunks for arenas and given back all at once. Any number of
 * threads may cut from one region. */
#ifndef IRF_SUPPORT_REGION_H
#define IRF_SUPPORT_REGION_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { CHUNK_ALIGNMENT = 16 };

/* The header of a block of memory. An empty one heads a list. */
typedef struct Chunk {
    _Alignas(CHUNK_ALIGNMENT) struct Chunk *next;
    size_t size; /* this header included */
    struct Region *region;
} Chunk;

/* A zeroed one is empty. */
typedef struct Region {
    Chunk track; /* for `arena_in` */
    pthread_mutex_t lock;
    Chunk *mappings, *spares;
    size_t spare_bytes;
    bool is_large; /* it is worth a huge page from the start */

    /* The kernel keeps freed pages at hand on the core that freed them. Other cores get cold ones,
     * which under a hypervisor can take milliseconds to touch. So while threads share a region,
     * the one that will release it maps pages ahead of the others' need. */
    bool has_provider;
    pthread_t provider;
} Region;

/* A chunk of about `wanted` bytes, and at least `needed`. Null if memory has run out. */
Chunk *region_cut(Region *region, size_t needed, size_t wanted);
void region_release(Region *region);

#endif
