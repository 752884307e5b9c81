/* The irfacts command. It uses the public header alone. */
#include <stdlib.h>

#include "batch.h"
#include "progress.h"

int main(int argument_count, char **arguments)
{
    Invocation invocation = invocation_parse(argument_count, arguments);
    Output output = output_open(invocation.output);
    progress_start();
    Times times = {0};
    Task task;
    Status status;
    bool is_batch = invocation.list || invocation.file_count > 1;
    if (is_batch) {
        status = batch_run(&invocation, output_sink(&output), &times);
    } else {
        task = task_run(&invocation, invocation.files[0], invocation.options.threads,
                        output_sink(&output));
        status = task_conclude(&task, &invocation, &times);
    }
    if (is_batch || status != STATUS_ERROR)
        output_commit(&output);
    progress_erase();
    if (invocation.show_time)
        times_print(&times);
    exit(status); /* which frees a module faster than deleting it would */
}
