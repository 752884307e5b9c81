/* The command, run on one file. */
#ifndef IRFACTS_CLI_TASK_H
#define IRFACTS_CLI_TASK_H

#include "invocation.h"

enum { MOST_PHASES = 16 };

typedef struct {
    const char *names[MOST_PHASES]; /* null past the last */
    double seconds[MOST_PHASES];
} Times;

typedef struct {
    const char *path;
    IrfModule *module; /* null if it could not be read; the caller may delete it */
    IrfError error;
    IrfOutcome outcome;
    Times times;
} Task;

/* Prints nothing but through `sink`, so any thread may call it. */
Task task_run(const Invocation *invocation, const char *path, unsigned threads, IrfSink sink);

/* `path`, or a name for standard input. */
const char *task_name(const Task *task);

/* Prints what went wrong, if anything did, and adds the task's times to `total`. */
Status task_conclude(const Task *task, const Invocation *invocation, Times *total);

void times_print(const Times *times);

#endif
