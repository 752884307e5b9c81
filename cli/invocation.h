/* What the user asked for: the command line, read and checked. */
#ifndef IRFACTS_CLI_INVOCATION_H
#define IRFACTS_CLI_INVOCATION_H

#include <irfacts.h>

#include "die.h"

typedef struct {
    IrfRequest request;
    IrfOptions options;
    char **files;
    size_t file_count;
    const char *list; /* a file that names more files, or null */
    char list_separator;
    const char *claims_file; /* or null */
    size_t *claim_lines;     /* by claim: its line in that file, or 0 */
    const char *output;      /* null for standard output */
    bool objections_fail;    /* they make the status STATUS_OBJECTION */
    bool show_time;
} Invocation;

/* Exits after `--help`, `--version` or a wrong call. */
Invocation invocation_parse(int argument_count, char **arguments);

#endif
