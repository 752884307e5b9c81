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

/* A scan waits for its bytes before it knows where to go on, but a branch is guessed. So the usual
 * gaps between lines are tested one by one. */
const char *scan_blanks(const char *at, const char *end)
{
    for (;;) {
        if (LIKELY(starts_with(at, "\n  "))) {
            if (LIKELY(!char_is(at[3], CHAR_BLANK)))
                return at + 3;
            if (starts_with(at + 3, "  #"))
                return at + 5;
            at += 3;
        } else if (*at == '\n') {
            at++;
        } else if (!char_is(*at, CHAR_BLANK) || at == end) {
            return at;
        } else if (*at == ' ') {
            uint32_t spaces;
            while ((spaces = lane_bits(lanes_at(at) == ' ')) == 0xffff)
                at += LANES;
            at += __builtin_ctz(~spaces);
        } else if (*at == ';') {
            at = scan_line(at, end);
        } else if (*at != '/') {
            at++;
        } else if (at[1] == '*') {
            at = scan_block_comment(at, end);
        } else {
            return at;
        }
    }
}

const char *guess_body_end(const char *at, const char *end)
{
    do
        at = memchr(at + 1, '}', (size_t)(end - at - 1));
    while (at && at[-1] != '\n');
    return at ? at + 1 : NULL;
}

ALWAYS_INLINE uint32_t marks_at(const char *at, char open, char close)
{
    Lanes c = lanes_at(at);
    return lane_bits((c == open) | (c == close) | (c == '"') | (c == ';') | (c == '/') | (c == 0));
}

/* From a quote, a semicolon, a slash or a zero byte to after what it starts. */
static const char *scan_aside(const char *at, const char *end)
{
    if (*at == '"')
        return scan_string(at, end);
    if (*at == ';')
        return scan_line(at, end);
    if (at == end)
        return NULL;
    return starts_with(at, "/*") ? scan_block_comment(at, end) : at + 1;
}

const char *scan_group(const char *at, const char *end)
{
    char open = *at++, close = (char)(open == '(' ? ')' : open + 2);
    for (size_t depth = 1; at;) {
        const char *window = at;
        uint32_t marks = marks_at(at, open, close) | marks_at(at + LANES, open, close) << LANES;
        for (at += 2 * LANES; marks; marks &= marks - 1) {
            const char *mark = window + __builtin_ctz(marks);
            if (*mark != open && *mark != close) {
                at = scan_aside(mark, end);
                break;
            }
            depth = *mark == open ? depth + 1 : depth - 1;
            if (!depth)
                return mark + 1;
        }
    }
    return NULL;
}
