#include "report/json.h"

#include "support/utf8.h"

static bool is_plain(uint8_t byte)
{
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

/* The same for eight bytes at once: subtracting n borrows from a byte only if it is below n. */
static bool are_plain(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
    return !((word | (word - ones * ' ') | (quotes - ones) | (backslashes - ones)) & ones * 0x80);
}

static size_t plain_length(Str text)
{
    size_t length = 0;
    while (length + sizeof(uint64_t) <= text.length && are_plain(text.bytes + length))
        length += sizeof(uint64_t);
    while (length < text.length && is_plain((uint8_t)text.bytes[length]))
        length++;
    return length;
}

/* Writes the first character, which is not plain. Returns how many bytes it took. */
static size_t put_special(Buffer *out, Str text)
{
    char first = text.bytes[0];
    size_t length = utf8_length(text);
    if (length > 1) {
        put_str(out, (Str){text.bytes, length});
        return length;
    }
    if (length == 0) {
        put(out, UTF8_REPLACEMENT);
    } else if (first == '\n') {
        put(out, "\\n");
    } else if (first < ' ') {
        put_format(out, "\\u%04x", (unsigned)first);
    } else {
        put_char(out, '\\');
        put_char(out, first);
    }
    return 1;
}

void put_json_string(Buffer *out, Str text)
{
    put_char(out, '"');
    while (text.length) {
        size_t length = plain_length(text);
        if (length)
            put_str(out, (Str){text.bytes, length});
        else
            length = put_special(out, text);
        text = str_skip(text, length);
    }
    put_char(out, '"');
}
