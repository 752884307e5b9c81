#include "support/str.h"

#include <stdarg.h>
#include <stdio.h>

enum { SMALLEST_BUFFER = 128, STREAM_BUFFER = 64 << 10 };

Str str_copy(Arena *arena, Str text)
{
    char *copy = NEW_RAW(arena, char, text.length + 1);
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return (Str){copy, text.length};
}

void buffer_flush(Buffer *buffer)
{
    if (buffer->drain && buffer->length) {
        buffer->drain(buffer->context, buffer_text(buffer));
        buffer->length = 0;
    }
}

void buffer_make_room(Buffer *buffer, size_t more)
{
    buffer_flush(buffer);
    if (buffer->capacity - buffer->length > more)
        return;
    size_t least = buffer->drain ? STREAM_BUFFER : SMALLEST_BUFFER;
    size_t capacity = least + 2 * buffer->length + more;
    char *bytes = NEW_RAW(buffer->arena, char, capacity);
    if (buffer->length)
        memcpy(bytes, buffer->bytes, buffer->length);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
}

void put_bulk(Buffer *out, Str text)
{
    if (!out->drain || text.length < STREAM_BUFFER / 4) {
        put_str(out, text);
        return;
    }
    buffer_flush(out);
    out->drain(out->context, text);
}

void put_unsigned(Buffer *out, Int number)
{
    char digits[40];
    size_t start = sizeof digits;
    for (; number > UINT64_MAX; number /= 10)
        digits[--start] = (char)('0' + (int)(number % 10));
    uint64_t rest = (uint64_t)number; /* division at 128 bits is a library call */
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    put_str(out, (Str){digits + start, sizeof digits - start});
}

void put_signed(Buffer *out, SignedInt number)
{
    if (number < 0)
        put_char(out, '-');
    put_unsigned(out, number < 0 ? -(Int)number : (Int)number);
}

void put_format(Buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (out->capacity - out->length <= length)
        buffer_make_room(out, length);
    va_start(arguments, format);
    vsnprintf(out->bytes + out->length, length + 1, format, arguments);
    va_end(arguments);
    out->length += length;
}
