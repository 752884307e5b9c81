/* What the user asked for: the command line, read and checked. */
#ifndef IRFACTS_CLI_INVOCATION_H
#define IRFACTS_CLI_INVOCATION_H

#include <irfacts.h>
#include <stdio.h>

/* A greater status takes precedence. */
typedef enum { STATUS_SUCCESS, STATUS_OBJECTION, STATUS_ERROR } Status;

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

/* Prints `PLACE: error: ...` to standard error, and exits with STATUS_ERROR. */
__attribute__((format(printf, 2, 3))) _Noreturn void die(const char *place, const char *format,
                                                         ...);

/* `-` is standard input. Dies if the file cannot be opened. */
FILE *open_or_die(const char *path);

/* Passes on what an allocation returned, unless that is null. */
void *allocated_or_die(void *memory);

#endif
