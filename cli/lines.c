#include "lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "die.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

Lines lines_open(const char *path, char separator)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        die(path, "cannot open the file: %s", strerror(errno));
    return (Lines){path, file, separator, 0};
}

static void trim_text_line(const Lines *lines, char *line, size_t length)
{
    if (memchr(line, '\0', length))
        die(lines->path,
            "line %zu has a zero byte; save the file as UTF-8, or for names from "
            "`find -print0` add -0",
            lines->number);
    if (length && line[length - 1] == '\r')
        line[--length] = '\0';
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (lines->number == 1 && strncmp(line, BYTE_ORDER_MARK, mark) == 0)
        memmove(line, line + mark, length - mark + 1);
}

char *lines_next(Lines *lines)
{
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length;
         (length = getdelim(&line, &capacity, lines->separator, lines->file)) > 0;) {
        lines->number++;
        if (line[length - 1] == lines->separator)
            line[--length] = '\0';
        if (lines->separator == '\n')
            trim_text_line(lines, line, (size_t)length);
        if (line[0])
            return line;
    }
    if (!feof(lines->file))
        die(lines->path, "cannot read the file: %s", strerror(errno));
    free(line);
    return NULL;
}
