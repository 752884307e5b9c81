#include "report/each.h"

/* Threads take a part at a time. When a window of parts is done, they are passed on in order. */
enum { PART_VALUES = 4096, PARTS_PER_THREAD = 16 };

typedef struct {
    Selection selection;
    uint32_t worker;
    size_t start, end; /* in that worker's spool */
    bool has_elements;
} Part;

typedef struct {
    Arena arena;
    Buffer text;
    Json json;
    char apart[64]; /* keeps the spools of two threads off one cache line */
} Spool;

typedef struct {
    Json *json;
    Selection rest;
    FunctionWriter *writer;
    const void *context;
    Crew *crew;
    Spool *spools; /* by worker */
    Part *parts;
} Window;

static void write_selection(const Window *window, Json *json, Selection selection, Worker *worker)
{
    for (FunctionId id = {selection.first}; id.index < selection.end; id.index++) {
        const Function *function = function_at(selection.module, id);
        Arena work = worker->work;
        if (function->is_defined)
            window->writer(json, function, window->context, &work, worker->scratch);
    }
}

static void write_part(void *context, uint32_t item, Worker *worker)
{
    const Window *window = context;
    Part *part = &window->parts[item];
    Spool *spool = &window->spools[worker->index];
    spool->json.needs_comma = false;
    part->worker = worker->index;
    part->start = spool->text.length;
    write_selection(window, &spool->json, part->selection, worker);
    part->end = spool->text.length;
    part->has_elements = spool->json.needs_comma;
}

static Selection take_part(Selection *rest)
{
    Selection part = {rest->module, rest->first, rest->first};
    for (size_t values = 0; part.end < rest->end && values < PART_VALUES; part.end++)
        values += rest->module->functions[part.end].value_count;
    rest->first = part.end;
    return part;
}

static void write_windows(Window *window)
{
    uint32_t threads = window->crew->count;
    window->parts = NEW_RAW(&window->spools[0].arena, Part, threads * PARTS_PER_THREAD);
    while (window->rest.first < window->rest.end) {
        uint32_t count = 0;
        while (count < threads * PARTS_PER_THREAD && window->rest.first < window->rest.end)
            window->parts[count++].selection = take_part(&window->rest);
        for (uint32_t i = 0; i < threads; i++)
            window->spools[i].text.length = 0;
        crew_run(window->crew, count, write_part, window);
        for (const Part *part = window->parts; part < window->parts + count; part++) {
            Buffer *out = part->has_elements ? json_value(window->json, NULL) : window->json->out;
            const char *bytes = window->spools[part->worker].text.bytes;
            if (part->end > part->start)
                put_bulk(out, (Str){bytes + part->start, part->end - part->start});
        }
    }
}

void report_each(Json *json, Selection selection, FunctionWriter *writer, const void *context,
                 Crew *crew)
{
    Window window = {json, selection, writer, context, crew, NULL, NULL};
    Worker *caller = &crew->workers[0];
    if (crew->count == 1) {
        write_selection(&window, json, selection, caller);
        return;
    }
    window.spools = NEW(json->string.arena, Spool, crew->count);
    for (uint32_t i = 0; i < crew->count; i++) {
        Spool *spool = &window.spools[i];
        spool->arena = crew->workers[i].spool;
        spool->text.arena = &spool->arena;
        spool->json = json_new(&spool->text, &spool->arena);
    }
    write_windows(&window);
}
