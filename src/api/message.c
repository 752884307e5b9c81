/* Output that belongs to no module: errors, and the frame of a SARIF log. */
#include "irfacts.h"
#include "report/findings.h"
#include "support/printable.h"

typedef struct {
    Buffer out;
    const IrfError *error;
    const char *name;
    Str results;
} Message;

/* `compose` gets the message. */
static bool deliver(Message message, void (*compose)(void *message), IrfSink sink)
{
    Trap trap = {0};
    Region region = {0};
    Arena arena = arena_in(&region, &trap);
    message.out.arena = &arena;
    bool written = trap_run(&trap, compose, &message) &&
                   sink.write(sink.context, message.out.bytes, message.out.length);
    region_release(&region);
    return written;
}

static void compose_json(void *context)
{
    Message *message = context;
    const IrfError *error = message->error;
    Buffer *out = &message->out;
    Json json = json_new(out, out->arena);
    json_open_object(&json, NULL);
    json_string(&json, "file", message->name);
    json_open_object(&json, "error");
    json_string(&json, "message", error->message);
    if (error->line) {
        json_number(&json, "line", error->line);
        json_number(&json, "column", error->column);
    }
    if (error->offset != NO_OFFSET)
        json_number(&json, "offset", (int64_t)error->offset);
    json_close_object(&json);
    json_close_object(&json);
    json_end_line(&json);
}

static void compose_text(void *context)
{
    Message *message = context;
    const IrfError *error = message->error;
    Buffer *out = &message->out;
    put_printable(out, str_of(message->name));
    if (error->line)
        put_format(out, ":%u:%u", error->line, error->column);
    put(out, ": error: ");
    put_printable(out, str_of(error->message));
    if (!error->line && error->offset != NO_OFFSET)
        put_format(out, " (at byte %zu)", error->offset);
    put_char(out, '\n');
}

bool irf_error_write(const IrfError *self, const char *name, IrfFormat format, IrfSink sink)
{
    return deliver((Message){.error = self, .name = name},
                   format == IRF_JSON ? compose_json : compose_text, sink);
}

static void compose_log(void *context)
{
    Message *message = context;
    Json json = json_new(&message->out, message->out.arena);
    report_sarif_log(&json, message->results, IRF_VERSION);
}

bool irf_sarif_write(const char *results, size_t length, IrfSink sink)
{
    return deliver((Message){.results = {results, length}}, compose_log, sink);
}
