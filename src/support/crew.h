/* The threads that work on one module, each with memory of its own. */
#ifndef IRF_SUPPORT_CREW_H
#define IRF_SUPPORT_CREW_H

#include "support/schedule.h"

typedef struct {
    _Alignas(64) Arena keep; /* lives as long as the crew */
    Arena work;    /* a job copies this for what must last while it deals with one function */
    Arena scratch; /* passed by value */
    Arena spool;   /* a copy holds output until the caller passes it on */
    Arena errand;  /* a copy lasts through one call of the library, and all its runs */
    Trap trap;
    uint32_t index;
    Chunk tracks[5];
} Worker;

typedef struct {
    Worker *workers; /* the first one is the calling thread */
    uint32_t count;
    Region region;
    struct Pool *pool; /* the other threads, from the first run until `crew_rest` */
} Crew;

/* `threads` of 0 means one for each core. False if memory runs out. A crew must not move. */
bool crew_init(Crew *crew, uint32_t threads);
void crew_release(Crew *crew);

/* To start a thread takes as long as a small run, so the other threads stay at hand between runs.
 * These start them ahead of a run, and end them until the next. */
void crew_wake(Crew *crew);
void crew_rest(Crew *crew);

typedef void CrewJob(void *context, uint32_t item, Worker *worker);

/* Runs `job` on each item below `count`. The caller must be inside a
 * `trap_run` of the first worker. If jobs fail, that trap gets the error of the earliest item, so
 * the error does not depend on the number of threads. */
void crew_run(Crew *crew, uint32_t count, CrewJob *job, void *context);

/* The same, as `workload` says. If several jobs fail, the error is that of the earliest item only
 * if homes rise with the items and none has prerequisites. */
void crew_run_as(Crew *crew, uint32_t count, Workload workload, CrewJob *job, void *context);

#endif
