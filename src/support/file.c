#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_fill(int descriptor, char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(pread(descriptor, bytes + done, length - done, (off_t)done));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

/* The memory is taken first, so that no descriptor is open if that fails. */
Str file_content(const char *path, size_t largest, Arena *arena)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size > largest)
        return (Str){0};
    size_t length = (size_t)status.st_size;
    char *bytes = NEW_RAW(arena, char, length);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (Str){0};
    bool is_read = file_fill(descriptor, bytes, length);
    close(descriptor);
    return is_read ? (Str){bytes, length} : (Str){0};
}
