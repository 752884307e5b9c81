/* Reading a small file whole, for callers that can do without it. */
#ifndef IRF_SUPPORT_FILE_H
#define IRF_SUPPORT_FILE_H

#include "support/str.h"

/* Fills `bytes` from the start of the file. False if that fails, or if the file is shorter. */
bool file_fill(int descriptor, char *bytes, size_t length);

/* Null bytes unless it is a regular file of at most `largest` bytes that can be read. */
Str file_content(const char *path, size_t largest, Arena *arena);

#endif
