#include "support/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "support/int.h"
#include "support/limits.h"
#include "support/vec.h"

enum { STACK_BYTES = 1 << 20 };

bool crew_init(Crew *crew, uint32_t threads)
{
    cpu_set_t cores;
    if (threads == 0)
        threads = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (uint32_t)CPU_COUNT(&cores);
    threads = MIN_OF(threads, (uint32_t)LIMIT_THREADS);
    crew->workers = aligned_alloc(_Alignof(Worker), threads * sizeof(Worker));
    crew->count = crew->workers ? threads : 0;
    for (uint32_t i = 0; i < crew->count; i++) {
        Worker *worker = &crew->workers[i];
        *worker = (Worker){.index = i};
        worker->keep = arena_in(&worker->regions[0], &worker->trap);
        worker->work = arena_in(&worker->regions[1], &worker->trap);
        worker->scratch = arena_in(&worker->regions[2], &worker->trap);
    }
    return crew->workers != NULL;
}

void crew_release(Crew *crew)
{
    for (uint32_t i = 0; i < crew->count; i++)
        for (size_t r = 0; r < COUNT_OF(crew->workers[i].regions); r++)
            region_release(&crew->workers[i].regions[r]);
    free(crew->workers);
    *crew = (Crew){0};
}

typedef struct {
    uint32_t count;
    Prerequisites prerequisites;
    CrewJob *job;
    void *context;
    atomic_bool *done; /* by item; null without prerequisites */
    atomic_uint next;
    atomic_uint first_failed; /* `count` while all is well */
} Shift;

typedef struct {
    Shift *shift;
    Worker *worker;
    pthread_t thread;
    uint32_t item; /* the one in hand */
    bool failed;
} Hand;

/* False if an earlier item has failed, so that this one is not wanted. Prerequisites are earlier
 * items, already in some thread's hands, so the wait ends. */
static bool wait_for_turn(Shift *shift, uint32_t item)
{
    if (shift->done) {
        const Prerequisites *needs = &shift->prerequisites;
        for (uint32_t i = needs->first[item]; i < needs->first[item + 1]; i++)
            while (!atomic_load(&shift->done[needs->before[i]]) && item < shift->first_failed)
                sched_yield();
    }
    return item < shift->first_failed;
}

static void take_items(void *context)
{
    Hand *hand = context;
    Shift *shift = hand->shift;
    while ((hand->item = shift->next++) < shift->count && wait_for_turn(shift, hand->item)) {
        shift->job(shift->context, hand->item, hand->worker);
        if (shift->done)
            atomic_store_explicit(&shift->done[hand->item], true, memory_order_release);
    }
}

static void *work(void *context)
{
    Hand *hand = context;
    hand->failed = !trap_run(&hand->worker->trap, take_items, hand);
    unsigned first = hand->shift->first_failed;
    while (hand->failed && hand->item < first)
        if (atomic_compare_exchange_weak(&hand->shift->first_failed, &first, hand->item))
            break;
    return NULL;
}

/* Returns how many hands are at work. A thread that cannot start leaves its share to the rest. */
static uint32_t start_threads(Hand *hands, uint32_t wanted)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    uint32_t started = 1;
    while (started < wanted &&
           pthread_create(&hands[started].thread, &attributes, work, &hands[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

void crew_run_after(Crew *crew, uint32_t count, Prerequisites prerequisites, CrewJob *job,
                    void *context)
{
    Worker *caller = &crew->workers[0];
    uint32_t wanted = MIN_OF(crew->count, count);
    if (wanted <= 1) {
        for (uint32_t item = 0; item < count; item++)
            job(context, item, caller);
        return;
    }
    Shift shift = {count, prerequisites, job, context, NULL, 0, count};
    if (prerequisites.first)
        shift.done = NEW(&caller->keep, atomic_bool, count);
    Hand hands[LIMIT_THREADS];
    for (uint32_t i = 0; i < wanted; i++)
        hands[i] = (Hand){.shift = &shift, .worker = &crew->workers[i]};
    uint32_t started = start_threads(hands, wanted);
    work(&hands[0]);
    for (uint32_t i = 1; i < started; i++)
        pthread_join(hands[i].thread, NULL);
    for (uint32_t i = 0; i < started; i++)
        if (hands[i].failed && hands[i].item == shift.first_failed)
            fail_with(&caller->trap, &hands[i].worker->trap.error);
}

void crew_run(Crew *crew, uint32_t count, CrewJob *job, void *context)
{
    crew_run_after(crew, count, (Prerequisites){0}, job, context);
}
