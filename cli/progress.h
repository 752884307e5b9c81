/* A line on the terminal that says what is going on, once nothing else has been shown for half a
 * second. The terminal belongs to the whole process, so this keeps its state to itself. */
#ifndef IRFACTS_CLI_PROGRESS_H
#define IRFACTS_CLI_PROGRESS_H

#include <stddef.h>

/* Does nothing unless standard error is a terminal. */
void progress_start(void);
/* `activity` must last: "reading". */
void progress_set_activity(const char *activity);
void progress_count_file(void);
/* Call it before anything else goes to the terminal, and at the end. */
void progress_erase(void);

#endif
