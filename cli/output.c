#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "invocation.h"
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
    progress_erase();
    die(output->name, "cannot write the output: %s%s", strerror(cause),
        cause == ENOSPC || cause == EDQUOT ? "; free some space, or write elsewhere" : "");
}

static mode_t mode_of_new_files(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* `old` is null if there is no such file yet. A link is followed, and stays a link. */
static void open_beside(Output *output, const struct stat *old)
{
    output->target = old ? realpath(output->name, NULL) : strdup(output->name);
    if (!output->target || (old && access(output->target, W_OK) != 0))
        cannot_write(output);
    const char *slash = strrchr(output->target, '/');
    snprintf(temporary, sizeof temporary, "%.*s.irfacts-XXXXXX",
             slash ? (int)(slash + 1 - output->target) : 0, output->target);
    remove_temporary_at_end();
    output->descriptor = mkstemp(temporary);
    if (output->descriptor >= 0)
        fchmod(output->descriptor, old ? old->st_mode & ACCESSPERMS : mode_of_new_files());
}

Output output_open(const char *path)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on the size of files is an error like any other */
    if (!path || strcmp(path, "/dev/stdout") == 0)
        return (Output){"<stdout>", STDOUT_FILENO, NULL, isatty(STDOUT_FILENO)};
    Output output = {.name = path};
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
