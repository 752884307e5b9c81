#include "task.h"

#include <string.h>
#include <unistd.h>

#include "output.h"
#include "progress.h"

static bool reads_standard_input(const Task *task)
{
    return strcmp(task->path, "-") == 0;
}

const char *task_name(const Task *task)
{
    return reads_standard_input(task) ? "<stdin>" : task->path;
}

static bool would_garble_terminal(const Invocation *invocation, const IrfModule *module)
{
    IrfCommand command = invocation->request.command;
    return (command == IRF_ANNOTATE || command == IRF_OPTIMIZE) && irf_module_is_bitcode(module) &&
           !invocation->output && isatty(STDOUT_FILENO);
}

Task task_run(const Invocation *invocation, const char *path, unsigned threads, IrfSink sink)
{
    Task task = {.path = path, .outcome.faulty_claim = SIZE_MAX};
    IrfOptions options = invocation->options;
    options.threads = threads;
    progress_set_activity("reading");
    task.module = reads_standard_input(&task)
                      ? irf_module_read(STDIN_FILENO, task_name(&task), &options, &task.error)
                      : irf_module_open(path, &options, &task.error);
    if (!task.module)
        return task;
    if (would_garble_terminal(invocation, task.module)) {
        task.error = (IrfError){IRF_ERROR_ARGUMENT, 0, 0, SIZE_MAX,
                                "the output is bitcode; name a file with -o, or pipe it on"};
        return task;
    }
    progress_set_activity("analysing");
    irf_module_run(task.module, &invocation->request, sink, &task.outcome, &task.error);
    for (unsigned i = 0; i < MOST_PHASES; i++)
        task.times.names[i] = irf_module_time(task.module, i, &task.times.seconds[i]);
    return task;
}

static void print_error(const Task *task, const Invocation *invocation)
{
    IrfError error = task->error;
    const char *name = task_name(task);
    size_t claim = task->outcome.faulty_claim;
    if (claim != SIZE_MAX && invocation->claim_lines[claim]) {
        name = invocation->claims_file;
        error.line = (uint32_t)invocation->claim_lines[claim];
        error.column = 1;
    }
    progress_erase();
    if (!irf_error_write(&error, name, IRF_TEXT, stream_sink(stderr)))
        fputs(PROGRAM ": error: out of memory\n", stderr);
}

Status task_conclude(const Task *task, const Invocation *invocation, Times *total)
{
    for (size_t i = 0; i < MOST_PHASES && task->times.names[i]; i++) {
        total->names[i] = task->times.names[i];
        total->seconds[i] += task->times.seconds[i];
    }
    if (task->error.status != IRF_OK) {
        print_error(task, invocation);
        return STATUS_ERROR;
    }
    size_t count = task->outcome.objections;
    if (count == 0 || !invocation->objections_fail)
        return STATUS_SUCCESS;
    if (invocation->request.command == IRF_REPORT) {
        progress_erase();
        fprintf(stderr,
                "%s: error: %zu %s no known bound; `irfacts why` says what would give one\n",
                task_name(task), count, count == 1 ? "loop has" : "loops have");
    }
    return STATUS_OBJECTION;
}

void times_print(const Times *times)
{
    double total = 0;
    for (size_t i = 0; i < MOST_PHASES && times->names[i]; i++) {
        fprintf(stderr, "%-16s %10.3f ms\n", times->names[i], 1000 * times->seconds[i]);
        total += times->seconds[i];
    }
    fprintf(stderr, "%-16s %10.3f ms\n", "total", 1000 * total);
}
