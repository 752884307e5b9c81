/* Runs of bytes: names, blanks, strings and bracketed groups, sixteen bytes at a time. Every scan
 * stops at a zero byte, so the padding after the input keeps it in bounds. */
#ifndef IRF_TEXT_SCAN_H
#define IRF_TEXT_SCAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

enum {
    CHAR_BLANK = 1,  /* may start white space or a comment */
    CHAR_BARE = 2,   /* may stand in a name without quotes */
    CHAR_LETTER = 4, /* may start a keyword */
    CHAR_SUFFIX = 8, /* after a type, may start more of it: `*`, `(`, `addrspace` */
};

extern const uint8_t char_classes[256];

ALWAYS_INLINE bool char_is(char character, unsigned classes)
{
    return char_classes[(uint8_t)character] & classes;
}

ALWAYS_INLINE bool is_digit(char character)
{
    return (uint8_t)(character - '0') < 10;
}

/* -1 for any other character. */
static inline int hex_digit(char character)
{
    if (is_digit(character))
        return character - '0';
    return (uint8_t)((character | 0x20) - 'a') < 6 ? (character | 0x20) - 'a' + 10 : -1;
}

/* `literal` is a string literal, so this comes to one or two comparisons of words. */
#define starts_with(at, literal) (memcmp(at, literal, sizeof(literal) - 1) == 0)

enum { LANES = 16 };
typedef uint8_t Lanes __attribute__((vector_size(LANES)));
typedef char LaneTruths __attribute__((vector_size(LANES)));

ALWAYS_INLINE Lanes lanes_at(const char *at)
{
    Lanes lanes;
    memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

/* One bit for each lane, the first one lowest. */
ALWAYS_INLINE uint32_t lane_bits(LaneTruths truths)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128(truths);
#else
    uint32_t bits = 0;
    for (unsigned i = 0; i < LANES; i++)
        bits |= (truths[i] & 1U) << i;
    return bits;
#endif
}

/* The first byte that cannot stand in a bare name. */
ALWAYS_INLINE const char *scan_bare(const char *at)
{
    for (;; at += LANES) {
        Lanes c = lanes_at(at);
        uint32_t bare = lane_bits((LaneTruths)(((Lanes)((c | 0x20) - 'a') < 26) |
                                               (((Lanes)(c - '-') < 13) & (c != '/')) | (c == '_') |
                                               (c == '$')));
        if (bare != 0xffff)
            return at + __builtin_ctz(~bare);
    }
}

/* The first `a`, `b` or zero byte. */
ALWAYS_INLINE const char *scan_until(const char *at, uint8_t a, uint8_t b)
{
    for (;; at += LANES) {
        Lanes c = lanes_at(at);
        uint32_t found = lane_bits((LaneTruths)((c == a) | (c == b) | (c == 0)));
        if (found)
            return at + __builtin_ctz(found);
    }
}

/* The first byte that is neither white space nor in a comment; at most `end`. */
const char *scan_blanks(const char *at, const char *end);

/* From a quote to just after its partner. Null if there is none. */
ALWAYS_INLINE const char *scan_string(const char *at, const char *end)
{
    do
        at = scan_until(at + 1, '"', '"');
    while (!*at && at < end);
    return *at ? at + 1 : NULL;
}

/* From `(`, `[`, `{` or `<` to just after its partner. Null if there is none. */
const char *scan_group(const char *at, const char *end);

#endif
