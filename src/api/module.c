/* The life of a module, and the way that every call enters it. */
#include "api/module.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ir/dialect.h"
#include "support/clock.h"
#include "support/utf8.h"

_Static_assert((int)IRF_ERROR_MEMORY == (int)ERROR_MEMORY, "statuses follow the kinds of error");

const char *irf_version(void)
{
    return IRF_VERSION;
}

unsigned irf_abi_version(void)
{
    return IRF_ABI_VERSION;
}

static void find_line(Str text, IrfError *error)
{
    const char *place = text.bytes + MIN_OF(error->offset, text.length);
    const char *line = MIN_OF(text.bytes + utf8_mark_length(text), place);
    error->line = 1;
    for (const char *end; (end = memchr(line, '\n', (size_t)(place - line))); line = end + 1)
        error->line++;
    error->column = (uint32_t)(place - line) + 1;
}

static void publish_error(const IrfModule *module, const Error *fault, IrfError *error)
{
    *error = (IrfError){.status = (IrfStatus)fault->kind, .offset = fault->offset};
    snprintf(error->message, sizeof error->message, "%s", fault->message);
    if (fault->offset != NO_OFFSET && !module->program.module.is_bitcode)
        find_line(input_text(&module->input), error);
}

typedef struct {
    Call *call;
    void (*answer)(Call *call);
} Entry;

static void enter(void *context)
{
    Entry *entry = context;
    entry->answer(entry->call);
}

bool call_run(Call call, void (*answer)(Call *call), IrfError *error)
{
    IrfModule *module = call.module = call.subject.module;
    pthread_mutex_lock(&module->lock);
    Worker *worker = &module->crew.workers[0];
    call.function = id_exists(call.subject) ? function_of(call.subject) : NULL;
    call.arena = worker->errand;
    call.keep = &worker->keep;
    call.scratch = worker->scratch;
    bool done = trap_run(&worker->trap, enter, &(Entry){&call, answer});
    crew_rest(&module->crew);
    /* The lazy tables of these may have been left half built. */
    if (!done && worker->trap.error.kind == ERROR_MEMORY && call.function && module->answers) {
        module->answers[call.subject.index].analysis = NULL;
        module->answers[call.subject.index].context = NULL;
        module->answers[call.subject.index].words = NULL;
    }
    if (error && done)
        error->status = IRF_OK;
    else if (error)
        publish_error(module, &worker->trap.error, error);
    pthread_mutex_unlock(&module->lock);
    return done;
}

void call_refuse(const Call *call, const char *format, ...)
{
    Error error = {.kind = ERROR_ARGUMENT, .offset = NO_OFFSET};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    fail_with(call->arena.trap, &error);
}

const char *call_intern(Call *call, Str text)
{
    IrfModule *module = call->module;
    uint32_t index = strmap_get(&module->string_index, text);
    if (index == MAP_ABSENT) {
        Str copy = str_copy(call->keep, text);
        index = module->strings.count;
        vec_push(call->keep, &module->strings, copy.bytes);
        *strmap_entry(&module->string_index, call->keep, copy) = index;
    }
    return module->strings.items[index];
}

IrfPlace call_intern_place(Call *call, Place place)
{
    return (IrfPlace){call_intern(call, place.file), place.line, place.column};
}

typedef struct {
    void (*write)(Call *call, Buffer *out);
    const char *text;
} TextAnswer;

static void answer_with_text(Call *call)
{
    TextAnswer *answer = call->answer;
    Buffer out = {.arena = &call->arena};
    answer->write(call, &out);
    answer->text = call_intern(call, buffer_text(&out));
}

const char *call_for_text(Call call, void (*write)(Call *call, Buffer *out), IrfError *error)
{
    TextAnswer answer = {.write = write};
    call.answer = &answer;
    call_run(call, answer_with_text, error);
    return answer.text;
}

const Solution *call_traced_solution(Call *call)
{
    IrfModule *module = call->module;
    if (!module->traced_solution)
        module->traced_solution =
            solve(&module->program, (SolveOptions){.traced = true}, &module->crew);
    if (!module->solution)
        module->solution = module->traced_solution; /* it has the same facts */
    return module->traced_solution;
}

const Solution *call_solution(Call *call)
{
    IrfModule *module = call->module;
    if (!module->solution)
        module->solution = solve(&module->program, (SolveOptions){0}, &module->crew);
    return module->solution;
}

const Solution *call_solution_to_rewrite(Call *call)
{
    IrfModule *module = call->module;
    if (module->solution)
        return module->solution;
    if (!module->uncounted_solution)
        module->uncounted_solution =
            solve(&module->program, (SolveOptions){.without_loops = true}, &module->crew);
    return module->uncounted_solution;
}

Answers *call_answers(Call *call)
{
    IrfModule *module = call->module;
    if (!module->answers)
        module->answers = NEW(call->keep, Answers, module->program.module.function_count);
    return &module->answers[call->subject.index];
}

Analysis *call_analysis(Call *call)
{
    const Solution *solution = call_solution(call);
    Answers *answers = call_answers(call);
    if (!answers->analysis)
        answers->analysis = solution_analyse(solution, call->function->id, call->keep, NULL);
    return answers->analysis;
}

static void analyse(Call *call)
{
    call_solution(call);
}

bool irf_module_analyse(IrfModule *self, IrfError *error)
{
    return call_run((Call){.subject = WHOLE(self)}, analyse, error);
}

void module_clock(IrfModule *module, Phase phase, double *start)
{
    double now = clock_seconds();
    module->seconds[phase] += now - *start;
    *start = now;
}

/* The solver's phases stand between reading and rewriting. */
const char *irf_module_time(IrfModule *self, unsigned phase, double *seconds)
{
    static const char *const names[PHASE_COUNT] = {"input", "read", "rewrite", "output"};
    if (phase >= PHASE_COUNT + SOLVE_PHASES)
        return NULL;
    const char *name;
    pthread_mutex_lock(&self->lock);
    if (phase >= PHASE_REWRITE && phase < PHASE_REWRITE + SOLVE_PHASES) {
        const Solution *solution = self->solution ? self->solution : self->uncounted_solution;
        name = solve_phase_name[phase - PHASE_REWRITE];
        *seconds = solution ? solution->seconds[phase - PHASE_REWRITE] : 0;
    } else {
        unsigned own = phase < PHASE_REWRITE ? phase : phase - SOLVE_PHASES;
        name = names[own];
        *seconds = self->seconds[own];
    }
    pthread_mutex_unlock(&self->lock);
    return name;
}

/* One of `path`, `bytes` and `descriptor` says where the module is. */
typedef struct {
    const char *name, *path;
    const Str *bytes;
    int descriptor;
    IrfOptions options;
} Source;

static void load(Call *call)
{
    Source *source = call->answer;
    IrfModule *module = call->module;
    Trap *trap = call->arena.trap;
    unsigned release = source->options.llvm_release;
    if (release && (release < OLDEST_RELEASE || release > NEWEST_RELEASE))
        call_refuse(call, "cannot write for LLVM %u; name a release from %d to %d", release,
                    OLDEST_RELEASE, NEWEST_RELEASE);
    double start = clock_seconds();
    if (source->path && (source->descriptor = open(source->path, O_RDONLY | O_CLOEXEC)) < 0)
        fail_by_errno(trap, "cannot open the file");
    if (source->bytes)
        input_copy(&module->input, *source->bytes, trap);
    else
        input_read(&module->input, source->descriptor, source->path && source->options.map_file,
                   trap);
    module_clock(module, PHASE_INPUT, &start);
    /* Each thread has its own start and memory to pay for, which a small module does not repay. */
    enum { BYTES_PER_THREAD = 32 << 10 };
    if (source->options.threads == 0)
        module->crew.count =
            (uint32_t)MIN_OF(module->crew.count, 1 + module->input.length / BYTES_PER_THREAD);
    program_load(&module->program, input_text(&module->input), (LoadOptions){release},
                 &module->crew);
    module->name = str_copy(call->keep, str_of(source->name)).bytes;
    module_clock(module, PHASE_READ, &start);
}

static IrfModule *module_new(Source source, const IrfOptions *options, IrfError *error)
{
    source.options = options ? *options : (IrfOptions){0};
    IrfModule *module = calloc(1, sizeof *module);
    if (!module || !crew_init(&module->crew, source.options.threads)) {
        free(module);
        if (error)
            *error = (IrfError){IRF_ERROR_MEMORY, 0, 0, NO_OFFSET, "out of memory"};
        return NULL;
    }
    pthread_mutex_init(&module->lock, NULL);
    bool loaded = call_run((Call){.subject = WHOLE(module), .answer = &source}, load, error);
    if (source.path && source.descriptor >= 0)
        close(source.descriptor);
    if (loaded)
        return module;
    irf_module_delete(module);
    return NULL;
}

IrfModule *irf_module_open(const char *path, const IrfOptions *options, IrfError *error)
{
    return module_new((Source){.name = path, .path = path, .descriptor = -1}, options, error);
}

IrfModule *irf_module_read(int descriptor, const char *name, const IrfOptions *options,
                           IrfError *error)
{
    return module_new((Source){.name = name, .descriptor = descriptor}, options, error);
}

IrfModule *irf_module_parse(const void *bytes, size_t length, const char *name,
                            const IrfOptions *options, IrfError *error)
{
    return module_new((Source){.name = name, .bytes = &(Str){bytes, length}}, options, error);
}

void irf_module_delete(IrfModule *self)
{
    if (!self)
        return;
    crew_release(&self->crew);
    input_release(&self->input);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

const char *irf_module_name(const IrfModule *self)
{
    return self->name;
}

bool irf_module_is_bitcode(const IrfModule *self)
{
    return self->program.module.is_bitcode;
}
