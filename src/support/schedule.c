#include "support/schedule.h"

#include <limits.h>

#include "support/buckets.h"
#include "support/int.h"

enum { BATCHES_PER_THREAD = 64 };

static Lane *lane_of(const Schedule *schedule, uint32_t item)
{
    return &schedule->lanes[schedule->homes[item] * schedule->lane_count >> CHAR_BIT];
}

static void make_ready(const Schedule *schedule, uint32_t item)
{
    Lane *lane = lane_of(schedule, item);
    atomic_store_explicit(&lane->places[lane->filled++], item + 1, memory_order_release);
}

static void note_prerequisites(Schedule *schedule, uint32_t count, Workload workload, Arena *arena)
{
    Buckets by_need = buckets_new(count, arena);
    for (uint32_t i = 0; i < workload.first[count]; i++)
        buckets_count(by_need, workload.before[i]);
    schedule->first = by_need.first;
    schedule->after = NEW_RAW(arena, uint32_t, buckets_close(by_need));
    schedule->waiting_for = NEW_RAW(arena, atomic_uint, count);
    for (uint32_t item = 0; item < count; item++) {
        for (uint32_t i = workload.first[item]; i < workload.first[item + 1]; i++)
            schedule->after[buckets_place(by_need, workload.before[i])] = item;
        atomic_init(&schedule->waiting_for[item], workload.first[item + 1] - workload.first[item]);
    }
}

/* No other thread looks yet, so this needs no atomic step. */
static void fill_lanes(const Schedule *schedule, uint32_t count, Workload workload, Arena *arena)
{
    for (uint32_t item = 0; item < count; item++)
        lane_of(schedule, item)->size++;
    for (Lane *lane = schedule->lanes; lane < schedule->lanes + schedule->lane_count; lane++)
        lane->places = NEW(arena, atomic_uint, lane->size);
    for (uint32_t item = 0; item < count; item++) {
        if (workload.first && workload.first[item] < workload.first[item + 1])
            continue;
        Lane *lane = lane_of(schedule, item);
        uint32_t place = atomic_load_explicit(&lane->filled, memory_order_relaxed);
        atomic_init(&lane->places[place], item + 1);
        atomic_init(&lane->filled, place + 1);
    }
}

Schedule schedule_new(uint32_t count, Workload workload, Lane *lanes, uint32_t threads,
                      Arena *arena)
{
    assert(workload.homes || !workload.first);
    Schedule schedule = {lanes, workload.homes ? threads : 1,
                         workload.first ? 1 : 1 + count / (threads * BATCHES_PER_THREAD),
                         workload.homes};
    for (uint32_t i = 0; i < schedule.lane_count; i++)
        lanes[i] = (Lane){.size = workload.homes ? 0 : count};
    if (workload.homes)
        fill_lanes(&schedule, count, workload, arena);
    if (workload.first)
        note_prerequisites(&schedule, count, workload, arena);
    return schedule;
}

Batch schedule_take(const Schedule *schedule, uint32_t thread)
{
    bool is_over = true;
    for (uint32_t i = 0; i < schedule->lane_count; i++) {
        Lane *lane = &schedule->lanes[(thread + i) % schedule->lane_count];
        uint32_t next = lane->taken;
        while (next < lane->size && (!lane->places || lane->places[next])) {
            uint32_t end = MIN_OF(next + schedule->batch, lane->size);
            if (atomic_compare_exchange_weak(&lane->taken, &next, end))
                return (Batch){lane, next, end, false};
        }
        is_over &= next == lane->size;
    }
    return (Batch){.is_over = is_over};
}

void schedule_finish(const Schedule *schedule, uint32_t item)
{
    if (!schedule->first)
        return;
    for (uint32_t i = schedule->first[item]; i < schedule->first[item + 1]; i++)
        if (--schedule->waiting_for[schedule->after[i]] == 0)
            make_ready(schedule, schedule->after[i]);
}
