#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "die.h"
#include "progress.h"

/* Global, because a signal handler takes no context. */
static char temporary[PATH_MAX + sizeof ".irfacts-XXXXXX"];

static void remove_temporary(void)
{
    if (temporary[0])
        unlink(temporary);
}

static void remove_and_raise(int number)
{
    remove_temporary();
    raise(number);
}

static void remove_temporary_at_end(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGBUS, SIGABRT};
    struct sigaction action = {.sa_handler = remove_and_raise, .sa_flags = SA_RESETHAND}, before;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    atexit(remove_temporary);
}

static _Noreturn void cannot_write(const Output *output)
{
    int cause = errno;
    die(output->name, "cannot write the output: %s%s", strerror(cause),
        cause == ENOSPC || cause == EDQUOT ? "; free some space, or write elsewhere" : "");
}

static mode_t mode_of_new_files(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* With the last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Where a chain of links ends. Unlike `realpath`, it does not need a file to be there. */
static char *follow_links(const char *path)
{
    char *name = allocated_or_die(strdup(path)), link[PATH_MAX];
    for (ssize_t length; (length = readlink(name, link, sizeof link)) > 0;) {
        char *next;
        int folder = link[0] == '/' ? 0 : folder_length(name);
        if (asprintf(&next, "%.*s%.*s", folder, name, (int)length, link) < 0)
            die(PROGRAM, "out of memory");
        free(name);
        name = next;
    }
    return name;
}

/* `old` is null if there is no such file yet. A link is followed, and stays a link. */
static void open_beside(Output *output, const struct stat *old)
{
    output->target = follow_links(output->name);
    if (old && access(output->target, W_OK) != 0)
        cannot_write(output);
    snprintf(temporary, sizeof temporary, "%.*s.irfacts-XXXXXX", folder_length(output->target),
             output->target);
    remove_temporary_at_end();
    output->descriptor = mkstemp(temporary);
    if (output->descriptor < 0)
        return;
    if (old)
        (void)!fchown(output->descriptor, old->st_uid, old->st_gid); /* as far as we may */
    fchmod(output->descriptor, old ? old->st_mode & ACCESSPERMS : mode_of_new_files());
}

/* The open descriptor that the path names, or -1. The file behind it, such as a log that the shell
 * appends to, is not ours to replace. */
static int descriptor_named(const char *path)
{
    if (!path || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    const char *number = path + folder_length(path);
    bool is_listed = strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
                     strncmp(path, "/proc/self/fd/", strlen("/proc/self/fd/")) == 0;
    char *end;
    long descriptor = strtol(number, &end, 10);
    return is_listed && end != number && !*end && descriptor <= INT_MAX ? (int)descriptor : -1;
}

Output output_open(const char *path)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on the size of files is an error like any other */
    Output output = {.name = path ? path : "<stdout>", .descriptor = descriptor_named(path)};
    if (output.descriptor >= 0) {
        output.is_terminal = isatty(output.descriptor);
        return output;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        cannot_write(&output);
    if (exists && !S_ISREG(old.st_mode))
        output.descriptor = open(path, O_WRONLY);
    else
        open_beside(&output, exists ? &old : NULL);
    if (output.descriptor < 0)
        cannot_write(&output);
    return output;
}

static bool write_output(void *context, const char *bytes, size_t length)
{
    const Output *output = context;
    if (output->is_terminal)
        progress_erase();
    while (length) {
        ssize_t written = write(output->descriptor, bytes, length);
        if (written < 0 && errno != EINTR)
            cannot_write(output);
        bytes += written < 0 ? 0 : written;
        length -= written < 0 ? 0 : (size_t)written;
    }
    return true;
}

IrfSink output_sink(Output *output)
{
    return (IrfSink){write_output, output};
}

static bool write_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

IrfSink stream_sink(FILE *stream)
{
    return (IrfSink){write_stream, stream};
}

void output_commit(Output *output)
{
    if (output->target &&
        (close(output->descriptor) != 0 || rename(temporary, output->target) != 0))
        cannot_write(output);
    temporary[0] = '\0';
}
