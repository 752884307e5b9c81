#include "batch.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "lines.h"
#include "progress.h"

enum { MOST_THREADS = 256, SLOTS_PER_THREAD = 8, STACK_BYTES = 1 << 20 };

typedef struct {
    char *path; /* null while the slot is free, or its task is still running */
    Task task;
    char *text;
    size_t length;
} Result;

typedef struct {
    const Invocation *invocation;
    unsigned threads_per_file;

    /* A list may come slowly down a pipe, so waiting for a name must not hold up the output. */
    pthread_mutex_t input_lock;
    Lines list; /* without a file if there is none */
    size_t taken;

    pthread_mutex_t output_lock;
    pthread_cond_t has_room;
    Result *slots; /* file number i has slot i modulo `slot_count` */
    size_t slot_count, written;
    IrfSink sink;
    Times *times;
    Status status;
} Batch;

/* The next name, to be freed, and its number. Null at the end. */
static char *take_file(Batch *batch, size_t *number)
{
    const Invocation *invocation = batch->invocation;
    pthread_mutex_lock(&batch->input_lock);
    *number = batch->taken++;
    char *path = NULL;
    if (*number < invocation->file_count)
        path = allocated_or_die(strdup(invocation->files[*number]));
    else if (batch->list.file)
        path = lines_next(&batch->list);
    pthread_mutex_unlock(&batch->input_lock);
    return path;
}

static Result run_file(const Batch *batch, char *path)
{
    Result result = {.path = path};
    FILE *stream = allocated_or_die(open_memstream(&result.text, &result.length));
    IrfSink sink = stream_sink(stream);
    result.task = task_run(batch->invocation, path, batch->threads_per_file, sink);
    irf_module_delete(result.task.module);
    if (result.task.error.status != IRF_OK) {
        rewind(stream);
        if (batch->invocation->request.format == IRF_JSON)
            irf_error_write(&result.task.error, task_name(&result.task), IRF_JSON, sink);
    }
    fclose(stream);
    allocated_or_die(result.text);
    return result;
}

/* Writes every result whose turn has come. */
static void hand_in(Batch *batch, size_t number, const Result *result)
{
    pthread_mutex_lock(&batch->output_lock);
    while (number - batch->written >= batch->slot_count)
        pthread_cond_wait(&batch->has_room, &batch->output_lock);
    batch->slots[number % batch->slot_count] = *result;
    for (Result *next; (next = &batch->slots[batch->written % batch->slot_count])->path;) {
        batch->sink.write(batch->sink.context, next->text, next->length);
        Status status = task_conclude(&next->task, batch->invocation, batch->times);
        batch->status = status > batch->status ? status : batch->status;
        free(next->text);
        free(next->path);
        next->path = NULL;
        batch->written++;
        progress_count_file();
    }
    pthread_cond_broadcast(&batch->has_room);
    pthread_mutex_unlock(&batch->output_lock);
}

static void *work(void *context)
{
    size_t number;
    for (char *path; (path = take_file(context, &number));) {
        Result result = run_file(context, path);
        hand_in(context, number, &result);
    }
    return NULL;
}

static unsigned thread_count(const Invocation *invocation)
{
    unsigned count = invocation->options.threads;
    cpu_set_t cores;
    if (count == 0)
        count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
    return count < MOST_THREADS ? count : MOST_THREADS;
}

/* By default each thread reserves a stack of 8 MiB and a heap of 64, which under `ulimit -v` would
 * leave no room for the modules. A thread that cannot start leaves its share to the rest. */
static void work_on_threads(Batch *batch, unsigned count)
{
    mallopt(M_ARENA_MAX, 1);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t others[MOST_THREADS];
    unsigned started = 0;
    while (started + 1 < count && pthread_create(&others[started], &attributes, work, batch) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(batch);
    while (started)
        pthread_join(others[--started], NULL);
}

static Status run_files(const Invocation *invocation, IrfSink sink, Times *times)
{
    unsigned threads = thread_count(invocation), hands = threads;
    if (!invocation->list && invocation->file_count < threads)
        hands = (unsigned)invocation->file_count;
    Batch batch = {
        .invocation = invocation,
        .threads_per_file = threads / hands,
        .input_lock = PTHREAD_MUTEX_INITIALIZER,
        .list = invocation->list ? lines_open(invocation->list, invocation->list_separator)
                                 : (Lines){0},
        .output_lock = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
        .slots = allocated_or_die(calloc(hands, SLOTS_PER_THREAD * sizeof(Result))),
        .slot_count = hands * SLOTS_PER_THREAD,
        .sink = sink,
        .times = times,
    };
    work_on_threads(&batch, hands);
    free(batch.slots);
    if (batch.list.file)
        fclose(batch.list.file);
    return batch.status;
}

static bool add_results(void *stream, const char *bytes, size_t length)
{
    if (length && ftell(stream) > 0)
        fputc(',', stream);
    if (fwrite(bytes, 1, length, stream) != length)
        die(PROGRAM, "out of memory");
    return true;
}

/* Code scanning takes one log, so the findings of all the files are held to the end. */
static Status run_files_into_log(Invocation invocation, IrfSink sink, Times *times)
{
    char *results = NULL;
    size_t length = 0;
    FILE *stream = allocated_or_die(open_memstream(&results, &length));
    invocation.request.format = IRF_SARIF_RESULTS;
    Status status = run_files(&invocation, (IrfSink){add_results, stream}, times);
    fclose(stream);
    if (!results || !irf_sarif_write(results, length, sink))
        die(PROGRAM, "out of memory");
    free(results);
    return status;
}

Status batch_run(const Invocation *invocation, IrfSink sink, Times *times)
{
    if (invocation->request.format == IRF_SARIF)
        return run_files_into_log(*invocation, sink, times);
    return run_files(invocation, sink, times);
}
