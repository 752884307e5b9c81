/* Where the output goes. A regular file is written under another name and then renamed, so it
 * appears whole or not at all, and may be the input. Anything else is written as it comes. */
#ifndef IRFACTS_CLI_OUTPUT_H
#define IRFACTS_CLI_OUTPUT_H

#include <irfacts.h>
#include <stdio.h>

typedef struct {
    const char *name;
    int descriptor;
    char *target; /* what the temporary file is to become; null if there is none */
    bool is_terminal;
} Output;

/* Null means standard output. A process has one Output. These calls die if they cannot write. */
Output output_open(const char *path);
IrfSink output_sink(Output *output);
/* Without it, the temporary file is removed when the process ends. */
void output_commit(Output *output);

IrfSink stream_sink(FILE *stream);

#endif
