/* Hands out the items of one run to the threads. Each thread has a lane of its own, and takes from
 * the others only when that has nothing ready: to move a line of cache between cores can take
 * longer than to fetch it from memory. Linear in the items and their prerequisites. */
#ifndef IRF_SUPPORT_SCHEDULE_H
#define IRF_SUPPORT_SCHEDULE_H

#include <stdatomic.h>

#include "support/arena.h"

/* What is known of the items. Zero means that any thread may take any item at any time. */
typedef struct {
    /* By item, from 0 to 255. Each thread has an equal stretch of these, so it meets the same data
     * in every run. */
    const uint8_t *homes;
    /* Item i must wait for the items `before[first[i]]` to `before[first[i + 1] - 1]`, all below i.
     * These need homes. */
    const uint32_t *first, *before;
} Workload;

/* Each place is filled once, when an item is ready, and taken once. */
typedef struct {
    _Alignas(64) atomic_uint taken;
    atomic_uint filled;
    uint32_t size;
    atomic_uint *places; /* an item plus one; null if each item is its own place */
} Lane;

typedef struct {
    Lane *lanes;
    uint32_t lane_count, batch;
    const uint8_t *homes;
    uint32_t *first, *after; /* who waits for each item; null if none does */
    atomic_uint *waiting_for;
} Schedule;

/* `lanes` has room for one for each thread. */
Schedule schedule_new(uint32_t count, Workload workload, Lane *lanes, uint32_t threads,
                      Arena *arena);

/* Some places of one lane. If there are none, more may become ready unless `is_over`. */
typedef struct {
    const Lane *lane;
    uint32_t next, end;
    bool is_over;
} Batch;

Batch schedule_take(const Schedule *schedule, uint32_t thread);

static inline uint32_t batch_pop(Batch *batch)
{
    uint32_t place = batch->next++;
    return batch->lane->places ? batch->lane->places[place] - 1 : place;
}

/* Makes ready what waited only for this item. */
void schedule_finish(const Schedule *schedule, uint32_t item);

#endif
