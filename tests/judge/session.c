#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "generate/generate.h"
#include "padded.h"

enum { CPU_SECONDS_PER_TRIAL = 10, MOST_REDUCTION_TRIALS = 1500 };

typedef struct {
    const Docket *docket;
    Record *record;
    Court court;
} Sitting;

Record *record_new(void)
{
    void *memory =
        mmap(NULL, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void note_failure(Record *record, const char *kind, Str message)
{
    snprintf(record->kind, sizeof record->kind, "%s", kind);
    snprintf(record->message, sizeof record->message, "%.*s", STR_ARGS(message));
}

static Str read_file(const char *path, Arena *arena)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(arena->trap, ERROR_SYSTEM, NO_OFFSET, "cannot open %s", path);
    Buffer out = {.arena = arena};
    char block[4096];
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        put_str(&out, (Str){block, length});
    fclose(file);
    return padded(&out);
}

static void try_one(void *context)
{
    Sitting *sitting = context;
    const Docket *docket = sitting->docket;
    Court *court = &sitting->court;
    Arena *keep = &court->crew->workers->keep;
    Tape tape = docket->tape ? *docket->tape : (Tape){.seed = sitting->record->seed};
    Str text = docket->path ? read_file(docket->path, keep) : generate_module(&tape, keep);
    trial_run(court, text, sitting->record->seed);
    if (court->verdict.kind)
        note_failure(sitting->record, court->verdict.kind, buffer_text(&court->verdict.text));
    else if (docket->review)
        docket->review(court, text, sitting->record);
}

static _Noreturn void sit(const Docket *docket, Record *record)
{
    Sitting *sitting = calloc(1, sizeof *sitting);
    Crew crew;
    if (!sitting || !crew_init(&crew, 1))
        abort();
    Worker *worker = crew.workers;
    sitting->docket = docket;
    sitting->record = record;
    sitting->court.crew = &crew;
    sitting->court.tally = &record->tally;
    for (record->seed = docket->first; record->seed < docket->end; record->seed++) {
        if (docket->functions && record->tally.functions_run >= docket->functions)
            break;
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_PER_TRIAL},
                  NULL);
        worker->keep = arena_on_track(worker->tracks, &crew.region, &worker->trap);
        if (!trap_run(&worker->trap, try_one, sitting))
            note_failure(record, "error", str_of(worker->trap.error.message));
        if (record->kind[0])
            break;
    }
    _exit(0);
}

bool session_run(const Docket *docket, Record *record)
{
    record->kind[0] = 0;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        /* A reduction would repeat the message of a failed assertion many times. */
        if (docket->tape)
            close(STDERR_FILENO);
        sit(docket, record);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        note_failure(
            record, "crash",
            str_of(WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it did not finish"));
    return !record->kind[0];
}

/* Also fills the tape with the choices of its seed. */
static void generate(Tape *tape, FILE *out)
{
    Trap trap = {0};
    Region region = {0};
    Arena arena = arena_in(&region, &trap);
    Str text = generate_module(tape, &arena);
    if (out)
        fwrite(text.bytes, 1, text.length, out);
    tape->length = MIN_OF(tape->length, tape->position);
    tape->seed = 0;
    region_release(&region);
}

void session_print_module(Tape *tape)
{
    generate(tape, stdout);
}

typedef struct {
    Tape *best;
    Record *record, kept;
    unsigned trials;
} Reduction;

/* Takes a span of choices out, or makes them zero. */
static bool try_without(Reduction *reduction, uint32_t start, uint32_t length, bool zeroes)
{
    Tape tape = *reduction->best;
    if (zeroes) {
        memset(tape.choices + start, 0, length);
        if (memcmp(tape.choices, reduction->best->choices, tape.length) == 0)
            return false;
    } else {
        tape.length -= length;
        memmove(tape.choices + start, tape.choices + start + length, tape.length - start);
    }
    if (reduction->trials++ >= MOST_REDUCTION_TRIALS)
        return false;
    Docket docket = {.first = reduction->kept.seed, .end = reduction->kept.seed + 1, .tape = &tape};
    if (session_run(&docket, reduction->record) ||
        strcmp(reduction->record->kind, reduction->kept.kind) != 0)
        return false;
    generate(&tape, NULL);
    *reduction->best = tape;
    memcpy(reduction->kept.message, reduction->record->message, sizeof reduction->kept.message);
    return true;
}

void session_reduce(Tape *tape, Record *record)
{
    static const uint8_t spans[] = {128, 64, 32, 16, 1, 8, 6, 5, 4, 3, 2, 1};
    Reduction reduction = {tape, record, *record, 0};
    *tape = (Tape){.seed = record->seed};
    generate(tape, NULL);
    for (unsigned i = 0; i < COUNT_OF(spans); i++) {
        uint32_t span = spans[i], stride = span > 8 ? span / 4 : 1;
        for (uint32_t start = 0; start < tape->length; start += stride) {
            uint32_t length = MIN_OF(span, tape->length - start);
            if (!try_without(&reduction, start, length, false) && (span == 1 || span > 8))
                try_without(&reduction, start, length, true);
        }
    }
    *record = reduction.kept;
}
