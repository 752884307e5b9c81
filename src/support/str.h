/* Borrowed strings, and a buffer to build them in. Neither ends in a zero byte. */
#ifndef IRF_SUPPORT_STR_H
#define IRF_SUPPORT_STR_H

#include "support/arena.h"
#include "support/int.h"

typedef struct {
    const char *bytes;
    size_t length;
} Str;

#define STR(literal) ((Str){literal, sizeof(literal) - 1})
/* For "%.*s". */
#define STR_ARGS(text) (int)(text).length, (text).length ? (text).bytes : ""

static inline Str str_of(const char *terminated)
{
    return (Str){terminated, strlen(terminated)};
}

static inline bool str_has_prefix(Str text, Str prefix)
{
    return text.length >= prefix.length &&
           (prefix.length == 0 || memcmp(text.bytes, prefix.bytes, prefix.length) == 0);
}

static inline bool str_equal(Str a, Str b)
{
    return a.length == b.length && str_has_prefix(a, b);
}

static inline Str str_skip(Str text, size_t count)
{
    assert(count <= text.length);
    return (Str){text.bytes + count, text.length - count};
}

/* A copy with a zero byte after it. */
Str str_copy(Arena *arena, Str text);

/* Start one as `Buffer out = {.arena = arena}`. With a `drain` it streams: whenever it is full,
 * what it holds is handed on and forgotten. */
typedef struct Buffer {
    char *bytes;
    size_t length, capacity;
    Arena *arena;
    void (*drain)(void *context, Str text); /* may fail through the arena's trap */
    void *context;
} Buffer;

void buffer_make_room(Buffer *buffer, size_t more);
/* Hands what is left to the drain. */
void buffer_flush(Buffer *buffer);

static inline Str buffer_text(const Buffer *buffer)
{
    return (Str){buffer->bytes, buffer->length};
}

static inline void put_str(Buffer *out, Str text)
{
    if (out->capacity - out->length <= text.length)
        buffer_make_room(out, text.length);
    if (text.length)
        memcpy(out->bytes + out->length, text.bytes, text.length);
    out->length += text.length;
}

/* As `put_str`, but a long text goes straight to the drain. */
void put_bulk(Buffer *out, Str text);

static inline void put(Buffer *out, const char *terminated)
{
    put_str(out, str_of(terminated));
}

static inline void put_char(Buffer *out, char character)
{
    put_str(out, (Str){&character, 1});
}

void put_unsigned(Buffer *out, Int number);
void put_signed(Buffer *out, SignedInt number);
__attribute__((format(printf, 2, 3))) void put_format(Buffer *out, const char *format, ...);

#endif
