/* Many files: each thread takes the next one, and the results go out in the order of the input.
 * Only a fixed number of results wait at a time, so memory does not grow with the number of files.
 * A file that cannot be read is reported, and the rest go on. */
#ifndef IRFACTS_CLI_BATCH_H
#define IRFACTS_CLI_BATCH_H

#include "output.h"
#include "task.h"

Status batch_run(const Invocation *invocation, IrfSink sink, Times *times);

#endif
