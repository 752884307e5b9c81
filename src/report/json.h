/* A streaming JSON writer: it keeps no tree, and puts in the commas. Any bytes make a valid string:
 * those that are not UTF-8 become U+FFFD.
 *
 * Each call takes the `key` of what it writes, which needs no escapes; null outside an object.
 *
 *     Json json = json_new(out, &arena);
 *     json_open_object(&json, NULL);
 *     put_function_name(json_open_string(&json, "name"), function);
 *     json_close_string(&json);
 *     json_number(&json, "depth", 2);
 *     json_close_object(&json);
 *     json_end_line(&json); */
#ifndef IRF_REPORT_JSON_H
#define IRF_REPORT_JSON_H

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

/* Starts a value. The caller writes it, as valid JSON, to the buffer that is returned. */
static inline Buffer *json_value(Json *json, const char *key)
{
    if (json->needs_comma)
        put_char(json->out, ',');
    json->needs_comma = true;
    if (key) {
        put_char(json->out, '"');
        put(json->out, key);
        put(json->out, "\":");
    }
    return json->out;
}

static inline void json_open_object(Json *json, const char *key)
{
    put_char(json_value(json, key), '{');
    json->needs_comma = false;
}

static inline void json_close_object(Json *json)
{
    put_char(json->out, '}');
    json->needs_comma = true;
}

static inline void json_open_array(Json *json, const char *key)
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

static inline void json_null(Json *json, const char *key)
{
    put(json_value(json, key), "null");
}

static inline void json_bool(Json *json, const char *key, bool value)
{
    put(json_value(json, key), value ? "true" : "false");
}

/* For small numbers. One that may outgrow a double is a `json_count`. */
static inline void json_number(Json *json, const char *key, int64_t value)
{
    put_signed(json_value(json, key), value);
}

/* An unsigned decimal in a string. */
static inline void json_count(Json *json, const char *key, Int value)
{
    put_char(json_value(json, key), '"');
    put_unsigned(json->out, value);
    put_char(json->out, '"');
}

static inline void json_str(Json *json, const char *key, Str text)
{
    put_json_string(json_value(json, key), text);
}

static inline void json_string(Json *json, const char *key, const char *terminated)
{
    json_str(json, key, str_of(terminated));
}

/* A string made of whatever is put in the returned buffer before `json_close_string`. */
static inline Buffer *json_open_string(Json *json, const char *key)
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
