/* The exit statuses, and the way out after an error that leaves nothing more to do. */
#ifndef IRFACTS_CLI_DIE_H
#define IRFACTS_CLI_DIE_H

#define PROGRAM "irfacts"

/* A greater status takes precedence. */
typedef enum { STATUS_SUCCESS, STATUS_OBJECTION, STATUS_ERROR } Status;

/* Prints `PLACE: error: ...` to standard error, and exits with STATUS_ERROR. */
__attribute__((format(printf, 2, 3))) _Noreturn void die(const char *place, const char *format,
                                                         ...);

/* Passes on what an allocation returned, unless that is null. */
void *allocated_or_die(void *memory);

#endif
