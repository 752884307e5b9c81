#include "support/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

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

/* One run. */
typedef struct {
    uint32_t count;
    CrewJob *job;
    void *context;
    Schedule schedule;
    atomic_uint first_failed; /* `count` while all is well */
    Error error;
} Shift;

typedef struct {
    _Alignas(64) struct Pool *pool;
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
    Lane *lanes; /* by worker, after the hands */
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

static void take_items(void *context)
{
    Hand *hand = context;
    Shift *shift = hand->shift;
    for (double since = 0;;) {
        Batch batch = schedule_take(&shift->schedule, hand->worker->index);
        if (batch.next < batch.end)
            since = 0;
        else if (batch.is_over || shift->first_failed < shift->count)
            return;
        else
            wait_a_moment(&since);
        while (batch.next < batch.end && (hand->item = batch_pop(&batch)) < shift->first_failed) {
            shift->job(shift->context, hand->item, hand->worker);
            schedule_finish(&shift->schedule, hand->item);
        }
    }
}

static void work(Hand *hand, Shift *shift)
{
    Trap *trap = &hand->worker->trap;
    hand->shift = shift;
    if (trap_run(trap, take_items, hand))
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
        size_t size = sizeof(Pool) + crew->count * (sizeof(Hand) + sizeof(Lane));
        pool = crew->pool = aligned_alloc(_Alignof(Pool), size);
        if (!pool)
            fail(&crew->workers[0].trap, ERROR_MEMORY, NO_OFFSET, "out of memory");
        *pool = (Pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .hand_count = 1,
                       .lanes = (Lane *)&pool->hands[crew->count]};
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

void crew_run_as(Crew *crew, uint32_t count, Workload workload, CrewJob *job, void *context)
{
    Worker *caller = &crew->workers[0];
    uint32_t hand_count = MIN_OF(crew->count, count);
    if (hand_count <= 1) {
        for (uint32_t item = 0; item < count; item++)
            job(context, item, caller);
        return;
    }
    Pool *pool = pool_with(crew, hand_count);
    Shift shift = {count, job, context,
                   schedule_new(count, workload, pool->lanes, crew->count, &caller->keep), count};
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
    crew_run_as(crew, count, (Workload){0}, job, context);
}
