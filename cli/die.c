#include "die.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "progress.h"

void die(const char *place, const char *format, ...)
{
    progress_erase();
    fprintf(stderr, "%s: error: ", place);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(STATUS_ERROR);
}

void *allocated_or_die(void *memory)
{
    if (!memory)
        die(PROGRAM, "out of memory");
    return memory;
}
