/* Failure, and the way out of it. Bad input and exhausted memory jump to the nearest `trap_run`.
 * Nothing leaks on the way, because all memory belongs to arenas. */
#ifndef IRF_SUPPORT_ERROR_H
#define IRF_SUPPORT_ERROR_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    ERROR_NONE,
    ERROR_SYSTEM,   /* a file could not be read or written */
    ERROR_INPUT,    /* the module is not valid IR */
    ERROR_LIMIT,    /* the module is past one of limits.h */
    ERROR_ARGUMENT, /* a claim, a name or an option makes no sense */
    ERROR_MEMORY,
} ErrorKind;

#define NO_OFFSET SIZE_MAX

typedef struct {
    ErrorKind kind;
    size_t offset;     /* the byte of the input at fault, or NO_OFFSET */
    char message[400]; /* what is wrong, and what to do */
} Error;

/* One for each thread. */
typedef struct {
    jmp_buf *target;
    Error error;
} Trap;

/* Runs `job(context)`. False, with `trap->error` set, if it fails. Calls may nest. */
bool trap_run(Trap *trap, void (*job)(void *context), void *context);

__attribute__((format(printf, 4, 5), cold)) _Noreturn void
fail(Trap *trap, ErrorKind kind, size_t offset, const char *format, ...);

/* Passes on an error that an inner `trap_run`, or another thread, has caught. */
__attribute__((cold)) _Noreturn void fail_with(Trap *trap, const Error *error);

#endif
