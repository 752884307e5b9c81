/* Remembers what a short phrase came to, for phrases that a file repeats over and over: lists of
 * attributes, and compound types. Two phrases with one hash take turns. */
#ifndef IRF_TEXT_MEMO_H
#define IRF_TEXT_MEMO_H

#include "ir/attr.h"
#include "text/scan.h"

enum { MEMO_BITS = 8, LONGEST_PHRASE = 6 * LANES };

typedef struct {
    const char *phrase; /* an earlier place in the input with the same bytes */
    uint8_t length;
    uint8_t token_end, next_token; /* where the parser then stood, from the phrase's start */
    TypeId type;
    const AttrSet *attrs;
} MemoEntry;

typedef struct {
    MemoEntry entries[1 << MEMO_BITS];
} Memo;

/* The length of the phrase that ends with the first `a`, `b`, `c` or line end; 0 if it is long. */
ALWAYS_INLINE size_t phrase_length(const char *at, char a, char b, char c)
{
    for (size_t length = 0; length < LONGEST_PHRASE; length += LANES) {
        Lanes bytes = lanes_at(at + length);
        uint32_t found = lane_bits((bytes == a) | (bytes == b) | (bytes == c) | (bytes <= '\n'));
        if (found)
            return length + (size_t)__builtin_ctz(found) + 1;
    }
    return 0;
}

ALWAYS_INLINE MemoEntry *memo_entry(Memo *memo, const char *at, size_t length)
{
    uint64_t hash = word_head(at, length) + length;
    if (length > 8)
        hash += 31 * word_at(at + length - 8) + 1021 * word_at(at + (length - 8) / 2);
    return &memo->entries[(hash ^ hash >> 29) * GOLDEN_RATIO >> (64 - MEMO_BITS)];
}

ALWAYS_INLINE bool memo_holds(const MemoEntry *entry, const char *at, size_t length)
{
    return entry->length == length && bytes_equal(entry->phrase, at, length);
}

#endif
