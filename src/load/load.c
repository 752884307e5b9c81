#include "load/load.h"

#include "bitcode/bitcode.h"
#include "cfg/verify.h"
#include "ir/verify.h"
#include "load/foreign.h"
#include "text/text.h"

/* One thread's reader. It stays in the worker's `work` arena from body to body. */
typedef struct {
    Arena arrays;
    Builder builder;
    TextReader *text; /* one of these two */
    BodyReader *bitcode;
} BodyReading;

typedef struct {
    Module *module;
    Flow *flows;
    BodyReading **readings; /* by worker; null until it takes a body */
} Loading;

static BodyReading *reading_of(Loading *loading, Worker *worker)
{
    BodyReading **slot = &loading->readings[worker->index];
    if (*slot)
        return *slot;
    Arena arrays = worker->work;
    BodyReading *reading = *slot = NEW(&arrays, BodyReading, 1);
    reading->arrays = arrays;
    reading->builder = builder_new(loading->module, &worker->keep, &reading->arrays);
    if (loading->module->is_bitcode)
        reading->bitcode = bitcode_body_reader(&reading->builder);
    else
        reading->text = text_reader_new(&reading->builder);
    return reading;
}

static void load_body(void *context, uint32_t item, Worker *worker)
{
    Loading *loading = context;
    Function *function = &loading->module->functions[item];
    if (!function->is_defined)
        return;
    BodyReading *reading = reading_of(loading, worker);
    if (reading->bitcode)
        bitcode_read_body(reading->bitcode, function, worker->scratch);
    else
        text_read_body(reading->text, function, worker->scratch);
    verify_body(function, worker->scratch);
    loading->flows[item] = flow_build(function, &worker->keep, worker->scratch);
    flow_verify(function, &loading->flows[item], worker->scratch);
}

/* Each thread gets a stretch of the input, since neighbours tend to call one another. */
static const uint8_t *find_homes(const Module *module, Arena *arena)
{
    size_t first = SIZE_MAX, last = 0;
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (module->functions[i].is_defined) {
            first = MIN_OF(first, module->functions[i].offset);
            last = MAX_OF(last, module->functions[i].offset);
        }
    }
    uint8_t *homes = NEW_RAW(arena, uint8_t, module->function_count), home = 0;
    for (uint32_t i = 0; i < module->function_count; homes[i++] = home)
        if (module->functions[i].is_defined)
            home = (uint8_t)((module->functions[i].offset - first) * 256 / (last - first + 1));
    return homes;
}

static void load_bodies(Program *program, Crew *crew)
{
    Worker *first = &crew->workers[0];
    Module *module = &program->module;
    verify_outline(module, first->scratch);
    Loading loading = {module, NEW(&first->keep, Flow, module->function_count),
                       NEW(&first->keep, BodyReading *, crew->count)};
    module->homes = find_homes(module, &first->keep);
    for_each_function(module, crew, load_body, &loading);
    for (uint32_t i = 0; i < module->function_count; i++)
        module->has_invariants |= module->functions[i].has_invariants;
    program->flows = loading.flows;
}

typedef struct {
    Program *program;
    Crew *crew;
    Guesses guesses;
} TextLoading;

static void read_text(void *context)
{
    const TextLoading *loading = context;
    Module *module = &loading->program->module;
    Worker *first = &loading->crew->workers[0];
    text_read_outline(module, loading->guesses, loading->crew);
    do
        load_bodies(loading->program, loading->crew);
    while (text_declare_intrinsics(module, first));
    text_settle_dialect(module, first->scratch);
}

/* Each attempt reuses the memory of the first. */
static void load_text(Program *program, Crew *crew)
{
    Worker *first = &crew->workers[0];
    const char *advice = foreign_file_advice(program->module.input);
    if (advice)
        fail(&first->trap, ERROR_INPUT, NO_OFFSET, "%s", advice);
    Program blank = *program;
    Arena keeps[LIMIT_THREADS];
    for (uint32_t i = 0; i < crew->count; i++)
        keeps[i] = crew->workers[i].keep;
    TextLoading loading = {program, crew, GUESS_NODES_AND_BODIES};
    for (; loading.guesses != GUESS_NOTHING; loading.guesses--) {
        if (trap_run(&first->trap, read_text, &loading))
            return;
        *program = blank;
        for (uint32_t i = 0; i < crew->count; i++)
            crew->workers[i].keep = keeps[i];
    }
    read_text(&loading);
}

void program_load(Program *program, Str input, LoadOptions options, Crew *crew)
{
    *program = (Program){.module = {.input = input, .is_bitcode = is_bitcode(input)}};
    if (input.length > LIMIT_FILE_BYTES)
        fail(&crew->workers[0].trap, ERROR_LIMIT, NO_OFFSET,
             "the file is larger than 2 GiB; split it, with llvm-split for one");
    crew_wake(crew);
    if (program->module.is_bitcode) {
        program->module.release = options.release;
        bitcode_read_outline(&program->module, &crew->workers[0]);
        load_bodies(program, crew);
    } else {
        load_text(program, crew);
        if (options.release)
            program->module.release = options.release;
    }
}

void program_write(const Program *program, const Edits *edits, Buffer *out, Crew *crew)
{
    if (program->module.is_bitcode)
        bitcode_write(&program->module, edits, out, &crew->workers[0]);
    else
        text_write(&program->module, edits, out, &crew->workers[0]);
}
