#include "support/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "support/buckets.h"
#include "support/clock.h"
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
    *crew = (Crew){.workers = aligned_alloc(_Alignof(Worker), threads * sizeof(Worker)),
                   .region.is_large = true};
    crew->count = crew->workers ? threads : 0;
    for (uint32_t i = 0; i < crew->count; i++) {
        Worker *worker = &crew->workers[i];
        *worker = (Worker){.index = i};
        Arena *arenas[COUNT_OF(worker->tracks)] = {&worker->keep, &worker->work, &worker->scratch,
                                                   &worker->spool, &worker->errand};
        for (size_t k = 0; k < COUNT_OF(arenas); k++)
            *arenas[k] = arena_on_track(&worker->tracks[k], &crew->region, &worker->trap);
    }
    return crew->workers != NULL;
}

void crew_release(Crew *crew)
{
    crew_rest(crew);
    region_release(&crew->region);
    free(crew->workers);
    *crew = (Crew){0};
}

/* The order in which items become ready. Each place of `queue` is filled once and taken once. */
typedef struct {
    uint32_t *first, *after; /* who waits for each item */
    atomic_uint *waiting_for;
    atomic_uint *queue; /* an item plus one */
    _Alignas(64) atomic_uint queued;
} Schedule;

/* One run. */
typedef struct {
    uint32_t count, batch;
    CrewJob *job;
    void *context;
    Schedule *schedule;       /* null without prerequisites */
    atomic_uint first_failed; /* `count` while all is well */
    Error error;
    _Alignas(64) atomic_uint next;
} Shift;

typedef struct {
    struct Pool *pool;
    Worker *worker;
    pthread_t thread;
    Shift *shift;
    uint32_t item; /* the one in hand */
} Hand;

typedef struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t called;
    atomic_uint calls; /* counts the shifts, and the order to stop */
    atomic_bool must_stop;
    Shift *_Atomic shift; /* null once the caller has run out of items */
    atomic_uint busy;     /* other threads that may be looking at it */
    cpu_set_t cores;      /* that the caller may use */
    uint32_t hand_count;
    Hand hands[];
} Pool;

/* Waking takes long, so a thread that must wait spins at first. It does not yield: on a busy core
 * that would give away milliseconds. `*since` starts as zero. */
static bool may_spin(double *since)
{
    const double patience = 200e-6;
    double now = clock_seconds();
    if (*since == 0)
        *since = now;
    return now - *since < patience;
}

static void wait_a_moment(double *since)
{
    if (!may_spin(since))
        nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
}

static void take_batches(void *context)
{
    Hand *hand = context;
    Shift *shift = hand->shift;
    for (uint32_t start; (start = atomic_fetch_add(&shift->next, shift->batch)) < shift->count;)
        for (uint32_t item = start; item < start + shift->batch && item < shift->first_failed;
             item++) {
            hand->item = item;
            shift->job(shift->context, item, hand->worker);
        }
}

static void make_ready(Schedule *schedule, uint32_t item)
{
    atomic_store_explicit(&schedule->queue[schedule->queued++], item + 1, memory_order_release);
}

/* Every item becomes ready in the end, so a place that is taken will be filled. */
static void take_ready_items(void *context)
{
    Hand *hand = context;
    Shift *shift = hand->shift;
    Schedule *schedule = shift->schedule;
    for (uint32_t place; (place = shift->next++) < shift->count;) {
        for (double since = 0; !schedule->queue[place]; wait_a_moment(&since))
            if (shift->first_failed < shift->count)
                return;
        uint32_t item = hand->item = schedule->queue[place] - 1;
        shift->job(shift->context, item, hand->worker);
        for (uint32_t i = schedule->first[item]; i < schedule->first[item + 1]; i++)
            if (--schedule->waiting_for[schedule->after[i]] == 0)
                make_ready(schedule, schedule->after[i]);
    }
}

static void work(Hand *hand, Shift *shift)
{
    Trap *trap = &hand->worker->trap;
    hand->shift = shift;
    if (trap_run(trap, shift->schedule ? take_ready_items : take_batches, hand))
        return;
    pthread_mutex_lock(&hand->pool->lock);
    if (hand->item < shift->first_failed) {
        shift->error = trap->error;
        shift->first_failed = hand->item;
    }
    pthread_mutex_unlock(&hand->pool->lock);
}

static uint32_t wait_for_call(Pool *pool, uint32_t heard)
{
    for (double since = 0; pool->calls == heard && may_spin(&since);) {
    }
    if (pool->calls == heard) {
        pthread_mutex_lock(&pool->lock);
        while (pool->calls == heard)
            pthread_cond_wait(&pool->called, &pool->lock);
        pthread_mutex_unlock(&pool->lock);
    }
    return pool->calls;
}

static void call_all(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->calls++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->called);
}

static void *serve(void *context)
{
    Hand *hand = context;
    Pool *pool = hand->pool;
    sched_setaffinity(0, sizeof pool->cores, &pool->cores);
    for (uint32_t heard = 0; heard = wait_for_call(pool, heard), !pool->must_stop;) {
        pool->busy++;
        Shift *shift = pool->shift;
        if (shift)
            work(hand, shift);
        pool->busy--;
    }
    return NULL;
}

/* A new thread may be put on its creator's core, and stay there for longer than a whole run. */
static void start_elsewhere(const Pool *pool, pthread_attr_t *attributes)
{
    cpu_set_t others = pool->cores;
    CPU_CLR(sched_getcpu(), &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

/* A thread that cannot start leaves its share to the rest. */
static Pool *pool_with(Crew *crew, uint32_t hand_count)
{
    Pool *pool = crew->pool;
    if (!pool) {
        pool = crew->pool = malloc(sizeof(Pool) + crew->count * sizeof(Hand));
        if (!pool)
            fail(&crew->workers[0].trap, ERROR_MEMORY, NO_OFFSET, "out of memory");
        *pool = (Pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .hand_count = 1};
        crew->region.provider = pthread_self();
        crew->region.has_provider = true;
        sched_getaffinity(0, sizeof pool->cores, &pool->cores);
        for (uint32_t i = 0; i < crew->count; i++)
            pool->hands[i] = (Hand){.pool = pool, .worker = &crew->workers[i]};
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    start_elsewhere(pool, &attributes);
    for (; pool->hand_count < hand_count; pool->hand_count++) {
        Hand *hand = &pool->hands[pool->hand_count];
        if (pthread_create(&hand->thread, &attributes, serve, hand) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    return pool;
}

void crew_wake(Crew *crew)
{
    if (crew->count > 1)
        pool_with(crew, crew->count);
}

void crew_rest(Crew *crew)
{
    Pool *pool = crew->pool;
    if (!pool)
        return;
    pool->must_stop = true;
    call_all(pool);
    for (uint32_t i = 1; i < pool->hand_count; i++)
        pthread_join(pool->hands[i].thread, NULL);
    free(pool);
    crew->pool = NULL;
    crew->region.has_provider = false;
}

static void schedule_init(Schedule *schedule, uint32_t count, Prerequisites needs, Arena *arena)
{
    Buckets by_need = buckets_new(count, arena);
    for (uint32_t i = 0; i < needs.first[count]; i++)
        buckets_count(by_need, needs.before[i]);
    schedule->first = by_need.first;
    schedule->after = NEW_RAW(arena, uint32_t, buckets_close(by_need));
    schedule->waiting_for = NEW_RAW(arena, atomic_uint, count);
    schedule->queue = NEW(arena, atomic_uint, count);
    for (uint32_t item = 0; item < count; item++) {
        for (uint32_t i = needs.first[item]; i < needs.first[item + 1]; i++)
            schedule->after[buckets_place(by_need, needs.before[i])] = item;
        atomic_init(&schedule->waiting_for[item], needs.first[item + 1] - needs.first[item]);
        if (needs.first[item + 1] == needs.first[item])
            make_ready(schedule, item);
    }
}

void crew_run_after(Crew *crew, uint32_t count, Prerequisites prerequisites, CrewJob *job,
                    void *context)
{
    enum { BATCHES_PER_THREAD = 64 };
    Worker *caller = &crew->workers[0];
    uint32_t hand_count = MIN_OF(crew->count, count);
    if (hand_count <= 1) {
        for (uint32_t item = 0; item < count; item++)
            job(context, item, caller);
        return;
    }
    Pool *pool = pool_with(crew, hand_count);
    Schedule schedule = {0};
    Shift shift = {count,   1 + count / (hand_count * BATCHES_PER_THREAD), job,
                   context, prerequisites.first ? &schedule : NULL,        count};
    if (shift.schedule)
        schedule_init(&schedule, count, prerequisites, &caller->keep);
    pool->shift = &shift;
    call_all(pool);
    work(&pool->hands[0], &shift);
    pool->shift = NULL;
    for (double since = 0; pool->busy;)
        wait_a_moment(&since);
    if (shift.first_failed < count)
        fail_with(&caller->trap, &shift.error);
}

void crew_run(Crew *crew, uint32_t count, CrewJob *job, void *context)
{
    crew_run_after(crew, count, (Prerequisites){0}, job, context);
}
