#include "text/scan.h"

// clang-format off
__extension__ const uint8_t char_classes[256] = {
    ['\0'] = CHAR_BLANK, [' '] = CHAR_BLANK, ['\t'] = CHAR_BLANK, ['\n'] = CHAR_BLANK,
    ['\r'] = CHAR_BLANK, [';'] = CHAR_BLANK, ['/'] = CHAR_BLANK,
    ['*'] = CHAR_SUFFIX, ['('] = CHAR_SUFFIX,
    ['%'] = CHAR_OPERAND, ['@'] = CHAR_OPERAND,
    ['-'] = CHAR_BARE | CHAR_OPERAND, ['0' ... '9'] = CHAR_BARE | CHAR_OPERAND,
    ['$'] = CHAR_BARE, ['.'] = CHAR_BARE,
    ['_'] = CHAR_BARE | CHAR_LETTER,
    ['a'] = CHAR_BARE | CHAR_LETTER | CHAR_SUFFIX,
    ['b' ... 'z'] = CHAR_BARE | CHAR_LETTER,
    ['A' ... 'Z'] = CHAR_BARE | CHAR_LETTER,
};
// clang-format on

ALWAYS_INLINE const char *scan_line(const char *at, const char *end)
{
    do
        at = scan_until(at + 1, '\n', '\r');
    while (!*at && at < end);
    return at;
}

static const char *scan_block_comment(const char *at, const char *end)
{
    const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
    return close ? close + 2 : end;
}

const char *scan_blanks(const char *at, const char *end)
{
    if (LIKELY(starts_with(at, "\n  ") && !char_is(at[3], CHAR_BLANK)))
        return at + 3;
    for (;;) {
        Lanes c = lanes_at(at);
        at += __builtin_ctz(~lane_bits((c == ' ') | (c == '\n')));
        if (!char_is(*at, CHAR_BLANK) || at == end)
            return at;
        if (*at == ';')
            at = scan_line(at, end);
        else if (*at != '/')
            at++;
        else if (at[1] == '*')
            at = scan_block_comment(at, end);
        else
            return at;
    }
}

const char *guess_body_end(const char *at, const char *end)
{
    do
        at = memchr(at + 1, '}', (size_t)(end - at - 1));
    while (at && at[-1] != '\n');
    return at ? at + 1 : NULL;
}

ALWAYS_INLINE const char *scan_to_mark(const char *at, char open, char close)
{
    for (;; at += LANES) {
        Lanes c = lanes_at(at);
        uint32_t found =
            lane_bits((c == open) | (c == close) | (c == '"') | (c == ';') | (c == '/') | (c == 0));
        if (found)
            return at + __builtin_ctz(found);
    }
}

const char *scan_group(const char *at, const char *end)
{
    char open = *at++, close = (char)(open == '(' ? ')' : open + 2);
    for (size_t depth = 1; depth;) {
        at = scan_to_mark(at, open, close);
        if (*at == close || *at == open) {
            depth = *at++ == open ? depth + 1 : depth - 1;
        } else if (*at == '"') {
            at = scan_string(at, end);
            if (!at)
                return NULL;
        } else if (*at == ';') {
            at = scan_line(at, end);
        } else if (at == end) {
            return NULL;
        } else {
            at = starts_with(at, "/*") ? scan_block_comment(at, end) : at + 1;
        }
    }
    return at;
}
