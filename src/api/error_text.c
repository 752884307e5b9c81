/* An error as a compiler prints it, and as a record of JSON Lines. */
#include "irfacts.h"
#include "report/json.h"
#include "source/place.h"

typedef struct {
    const IrfError *error;
    const char *name;
    IrfFormat format;
    Buffer out;
} Message;

static void put_as_json(Buffer *out, const IrfError *error, const char *name)
{
    Json json = json_new(out, out->arena);
    json_open_object(&json, NULL);
    json_string(&json, "file", name);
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

static void put_as_text(Buffer *out, const IrfError *error, const char *name)
{
    put_printable(out, str_of(name));
    if (error->line)
        put_format(out, ":%u:%u", error->line, error->column);
    put(out, ": error: ");
    put_printable(out, str_of(error->message));
    if (!error->line && error->offset != NO_OFFSET)
        put_format(out, " (at byte %zu)", error->offset);
    put_char(out, '\n');
}

static void compose(void *context)
{
    Message *message = context;
    if (message->format == IRF_JSON)
        put_as_json(&message->out, message->error, message->name);
    else
        put_as_text(&message->out, message->error, message->name);
}

bool irf_error_write(const IrfError *self, const char *name, IrfFormat format, IrfSink sink)
{
    Trap trap = {0};
    Region region = {0};
    Arena arena = arena_in(&region, &trap);
    Message message = {self, name, format, {.arena = &arena}};
    bool written = trap_run(&trap, compose, &message) &&
                   sink.write(sink.context, message.out.bytes, message.out.length);
    region_release(&region);
    return written;
}
