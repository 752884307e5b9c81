#include "support/error.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

bool trap_run(Trap *trap, void (*job)(void *context), void *context)
{
    jmp_buf here;
    jmp_buf *outer = trap->target;
    trap->target = &here;
    if (setjmp(here)) {
        trap->target = outer;
        return false;
    }
    job(context);
    trap->target = outer;
    return true;
}

void fail(Trap *trap, ErrorKind kind, size_t offset, const char *format, ...)
{
    Error error = {.kind = kind, .offset = offset};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    fail_with(trap, &error);
}

void fail_with(Trap *trap, const Error *error)
{
    assert(trap->target);
    trap->error = *error;
    longjmp(*trap->target, 1);
}
