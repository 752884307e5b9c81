/* A streaming JSON writer: it keeps no tree, and puts in the commas. Any bytes make a valid string:
 * those that are not UTF-8 become U+FFFD.
 *
 * Each call takes the `key` of what it writes, which needs no escapes; null outside an object.
 *
 *     Json json = json_new(out, &arena);
 *     json_open_object(&json, NULL);
 *     put_type(json_open_string(&json, "type"), types, type);
 *     json_close_string(&json);
 *     json_number(&json, "depth", 2);
 *     json_close_object(&json);
 *     json_end_line(&json); */
#ifndef IRF_REPORT_JSON_H
#define IRF_REPORT_JSON_H

#include "support/hints.h"
#include "support/str.h"

typedef struct {
    Buffer *out;
    Buffer string; /* the open string, not yet escaped */
    bool needs_comma;
} Json;

/* `arena` holds the text of open strings. */
static inline Json json_new(Buffer *out, Arena *arena)
{
    return (Json){.out = out, .string = {.arena = arena}};
}

/* `text` as a JSON string, quotes included. */
void put_json_string(Buffer *out, Str text);

/* Starts a value. The caller writes it, as valid JSON, to the buffer that is returned. Keys are
 * much of the output: inlined, with one test for room, each is a few stores. */
ALWAYS_INLINE Buffer *json_value(Json *json, const char *key)
{
    Buffer *out = json->out;
    size_t length = key ? strlen(key) : 0, most = length + strlen(",\"\":");
    if (out->capacity - out->length <= most)
        buffer_make_room(out, most);
    char *next = out->bytes + out->length;
    if (json->needs_comma)
        *next++ = ',';
    if (key) {
        *next++ = '"';
        next = mempcpy(next, key, length);
        *next++ = '"';
        *next++ = ':';
    }
    out->length = (size_t)(next - out->bytes);
    json->needs_comma = true;
    return out;
}

ALWAYS_INLINE void json_open_object(Json *json, const char *key)
{
    put_char(json_value(json, key), '{');
    json->needs_comma = false;
}

static inline void json_close_object(Json *json)
{
    put_char(json->out, '}');
    json->needs_comma = true;
}

ALWAYS_INLINE void json_open_array(Json *json, const char *key)
{
    put_char(json_value(json, key), '[');
    json->needs_comma = false;
}

static inline void json_close_array(Json *json)
{
    put_char(json->out, ']');
    json->needs_comma = true;
}

/* Ends a record of JSON Lines. */
static inline void json_end_line(Json *json)
{
    put_char(json->out, '\n');
    json->needs_comma = false;
}

ALWAYS_INLINE void json_null(Json *json, const char *key)
{
    put(json_value(json, key), "null");
}

ALWAYS_INLINE void json_bool(Json *json, const char *key, bool value)
{
    if (value)
        put(json_value(json, key), "true");
    else
        put(json_value(json, key), "false");
}

/* For small numbers. One that may outgrow a double is a `json_count`. */
ALWAYS_INLINE void json_number(Json *json, const char *key, int64_t value)
{
    put_signed(json_value(json, key), value);
}

/* An unsigned decimal in a string. */
ALWAYS_INLINE void json_count(Json *json, const char *key, Int value)
{
    put_char(json_value(json, key), '"');
    put_unsigned(json->out, value);
    put_char(json->out, '"');
}

ALWAYS_INLINE void json_signed_count(Json *json, const char *key, SignedInt value)
{
    put_char(json_value(json, key), '"');
    put_signed(json->out, value);
    put_char(json->out, '"');
}

ALWAYS_INLINE void json_str(Json *json, const char *key, Str text)
{
    put_json_string(json_value(json, key), text);
}

ALWAYS_INLINE void json_string(Json *json, const char *key, const char *terminated)
{
    json_str(json, key, str_of(terminated));
}

/* A string made of whatever is put in the returned buffer before `json_close_string`. */
ALWAYS_INLINE Buffer *json_open_string(Json *json, const char *key)
{
    json_value(json, key);
    json->string.length = 0;
    return &json->string;
}

static inline void json_close_string(Json *json)
{
    put_json_string(json->out, buffer_text(&json->string));
}

#endif
