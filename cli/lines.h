/* A file of claims or of names, read an item at a time. These calls die if they cannot read. */
#ifndef IRFACTS_CLI_LINES_H
#define IRFACTS_CLI_LINES_H

#include <stdio.h>

typedef struct {
    const char *path;
    FILE *file;
    char separator;
    size_t number; /* of the line that was last read, from 1 */
} Lines;

/* `-` is standard input. */
Lines lines_open(const char *path, char separator);

/* The next line that is not empty, to be freed; null at the end. If newlines separate them, a
 * byte order mark and the CR of a CRLF are left out. */
char *lines_next(Lines *lines);

#endif
