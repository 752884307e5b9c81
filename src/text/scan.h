/* Runs of bytes: names, blanks, strings and bracketed groups, sixteen bytes at a time. Every scan
 * stops at a zero byte, so the padding after the input keeps it in bounds. */
#ifndef IRF_TEXT_SCAN_H
#define IRF_TEXT_SCAN_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "support/hints.h"

enum {
    CHAR_BLANK = 1,    /* may start white space or a comment */
    CHAR_BARE = 2,     /* may stand in a name without quotes */
    CHAR_LETTER = 4,   /* may start a keyword */
    CHAR_SUFFIX = 8,   /* after a type, may start more of it: `*`, `(`, `addrspace` */
    CHAR_OPERAND = 16, /* starts a name or a number */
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

#define GOLDEN_RATIO 0x9e3779b97f4a7c15U /* a multiplier that spreads keys well */

/* Eight bytes, the first one lowest. */
ALWAYS_INLINE uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* A number that tells apart the first eight of `length` bytes, which is not zero. */
ALWAYS_INLINE uint64_t word_head(const char *at, size_t length)
{
    return word_at(at) << (length < 8 ? 64 - 8 * length : 0);
}

/* The value of a number of one to seven digits, all converted at once. Returns their count; 0 if
 * there are none, or more. */
ALWAYS_INLINE size_t scan_short_number(const char *at, uint32_t *number)
{
    uint64_t digits = word_at(at) ^ 0x3030303030303030U;
    uint64_t others = ((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U;
    if (!others)
        return 0;
    size_t count = (size_t)__builtin_ctzll(others) / 8;
    digits <<= -8 * count & 63;
    digits = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ffU;
    digits = digits * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffffU;
    *number = (uint32_t)(digits * ((uint64_t)10000 << 32 | 1) >> 32);
    return count;
}

/* The same in half the steps, for the first one to four digits. `at` is a digit. */
ALWAYS_INLINE size_t scan_four_digits(const char *at, uint32_t *number)
{
    uint32_t digits = (uint32_t)word_at(at) ^ 0x30303030U;
    uint32_t others = ((digits + 0x76767676U) | digits) & 0x80808080U;
    size_t bits = (size_t)__builtin_ctzll(others | (uint64_t)0x80 << 32) & ~(size_t)7;
    digits <<= 32 - bits;
    digits = digits * (10 << 8 | 1) >> 8 & 0x00ff00ffU;
    *number = digits * (100 << 16 | 1) >> 16;
    return bits / 8;
}

/* A processor fetches ahead by itself, but not into the next page. */
enum { PREFETCH_DISTANCE = 1024 };

enum { LANES = 16 };
typedef int8_t Lanes __attribute__((vector_size(LANES)));
typedef uint8_t UnsignedLanes __attribute__((vector_size(LANES)));

ALWAYS_INLINE Lanes lanes_at(const char *at)
{
    Lanes lanes;
    memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

/* One signed comparison tests both ends, once `first` is moved to the least value. */
ALWAYS_INLINE Lanes lanes_between(Lanes lanes, char first, char last)
{
    return (Lanes)((UnsignedLanes)lanes + (uint8_t)(128 - first)) < (int8_t)(last - first - 127);
}

/* One bit for each lane, the first one lowest. */
ALWAYS_INLINE uint32_t lane_bits(Lanes truths)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)truths);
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
        uint32_t bare =
            lane_bits(lanes_between(c | 0x20, 'a', 'z') |
                      (lanes_between(c, '-', '9') ^ (c == '/')) | (c == '_') | (c == '$'));
        if (bare != 0xffff)
            return at + __builtin_ctz(~bare);
    }
}

/* For `length` bytes, not zero, with sixteen that may be read after them. */
ALWAYS_INLINE bool bytes_equal(const char *a, const char *b, size_t length)
{
    for (; length > LANES; a += LANES, b += LANES, length -= LANES)
        if (lane_bits(lanes_at(a) == lanes_at(b)) != 0xffff)
            return false;
    return (size_t)__builtin_ctz(~lane_bits(lanes_at(a) == lanes_at(b))) >= length;
}

/* The first `a`, `b` or zero byte. */
ALWAYS_INLINE const char *scan_until(const char *at, char a, char b)
{
    for (;; at += LANES) {
        Lanes c = lanes_at(at);
        uint32_t found = lane_bits((c == a) | (c == b) | (c == 0));
        if (found)
            return at + __builtin_ctz(found);
    }
}

/* The first byte that is neither white space nor in a comment; at most `end`. */
const char *scan_blanks(const char *at, const char *end);

/* Where a body that starts here ends if it is laid out as LLVM does it: after the first `}` that
 * starts a line. Null if there is none. */
const char *guess_body_end(const char *at, const char *end);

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
