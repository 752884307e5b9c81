#include "progress.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 10, QUIET_TICKS = 5 };

#define ERASE_LINE "\r\033[K"

static struct {
    pthread_mutex_t lock;
    unsigned quiet_ticks; /* the line is on show from QUIET_TICKS on */
    _Atomic(const char *) activity;
    atomic_size_t files;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER, .activity = "working"};

static void *tick(void *unused)
{
    for (unsigned ticks = 1;; ticks++) {
        usleep(1000000 / TICKS_PER_SECOND);
        pthread_mutex_lock(&state.lock);
        if (++state.quiet_ticks >= QUIET_TICKS) {
            double seconds = (double)ticks / TICKS_PER_SECOND;
            if (state.files)
                fprintf(stderr, ERASE_LINE "irfacts: %zu files done, %.1f s", state.files, seconds);
            else
                fprintf(stderr, ERASE_LINE "irfacts: %s, %.1f s", state.activity, seconds);
        }
        pthread_mutex_unlock(&state.lock);
    }
    return unused;
}

void progress_start(void)
{
    const char *terminal = getenv("TERM");
    pthread_t thread;
    if (isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0) &&
        pthread_create(&thread, NULL, tick, NULL) == 0)
        pthread_detach(thread);
}

void progress_set_activity(const char *activity)
{
    state.activity = activity;
}

void progress_count_file(void)
{
    state.files++;
}

void progress_erase(void)
{
    pthread_mutex_lock(&state.lock);
    if (state.quiet_ticks >= QUIET_TICKS)
        fputs(ERASE_LINE, stderr);
    state.quiet_ticks = 0;
    pthread_mutex_unlock(&state.lock);
}
