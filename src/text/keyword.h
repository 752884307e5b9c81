/* The words of the text format, each with its class and meaning. A look-up hashes the first eight
 * bytes and the length, and nearly always takes one probe. */
#ifndef IRF_TEXT_KEYWORD_H
#define IRF_TEXT_KEYWORD_H

#include "support/str.h"
#include "text/scan.h"

typedef enum {
    WORD_UNKNOWN,
    WORD_ATTR,       /* an Attr */
    WORD_OTHER_ATTR, /* an OtherAttr */
    WORD_OLD_PLACES, /* an OldPlaces */
    WORD_OPCODE,     /* an Opcode */
    WORD_TAIL,       /* its flags */
    WORD_FLAG,       /* its flags */
    WORD_TYPE,       /* the index of a type without parameters */
    WORD_CONSTANT,   /* a ConstantWord */
    WORD_LINKAGE,    /* a Linkage */
    WORD_CONVENTION, /* its number */
    WORD_ORDERING,   /* an Ordering */
    WORD_PREDICATE,  /* a Predicate */
    WORD_RESERVED,   /* a ReservedWord: it ends a list of attributes */
} WordClass;

typedef enum {
    OTHER_ATTR_IGNORED,
    OTHER_ATTR_ALLOCKIND,
    OTHER_ATTR_ALLOCSIZE,
    OTHER_ATTR_NOCAPTURE,
    OTHER_ATTR_VSCALE_RANGE,
} OtherAttr;

typedef enum {
    CONSTANT_TRUE,
    CONSTANT_FALSE,
    CONSTANT_NULL,
    CONSTANT_NONE,
    CONSTANT_UNDEF,
    CONSTANT_POISON,
    CONSTANT_ZERO,
    CONSTANT_STRING,
    CONSTANT_ASM,
    CONSTANT_SPLAT,
    CONSTANT_PTRAUTH,
    CONSTANT_BLOCKADDRESS,
    CONSTANT_OF_GLOBAL, /* a word and then a global's name */
} ConstantWord;

typedef enum {
    RESERVED_OTHER,
    RESERVED_DECORATION, /* says nothing that we use, and has no operand */
    RESERVED_VISIBILITY, /* other than `default` */
    RESERVED_DSO_LOCAL,
    RESERVED_THREAD_LOCAL,
    RESERVED_WITH_GROUP,    /* comdat($name), where the group may be missing */
    RESERVED_WITH_STRING,   /* section "name" */
    RESERVED_WITH_CONSTANT, /* prefix i32 1 */
} ReservedWord;

typedef struct {
    uint8_t class;
    uint8_t release; /* the first that has it, if that tells a dialect; or else 0 */
    uint16_t meaning;
} Keyword;

typedef struct {
    uint64_t head; /* the first eight bytes, filled with zeros */
    uint16_t length, spelling;
    Keyword keyword;
} KeywordSlot;

enum { KEYWORD_SLOT_BITS = 10, KEYWORD_SLOTS = 1 << KEYWORD_SLOT_BITS, MOST_KEYWORDS = 512 };

/* One of the commonest types, known by its first four bytes. */
typedef struct {
    uint32_t head;
    uint8_t type, length;
    uint8_t next_token; /* how far on that starts, if it is not a blank itself */
    uint8_t release;
} ShortType;

enum { SHORT_TYPE_BITS = 5 };

/* The multiplier gives each of them a slot of its own. */
ALWAYS_INLINE uint32_t short_type_slot(uint32_t head)
{
    return head * 0xb9d179e1U >> (32 - SHORT_TYPE_BITS);
}

typedef struct {
    ShortType short_types[1 << SHORT_TYPE_BITS];
    KeywordSlot slots[KEYWORD_SLOTS];
    const char *spellings[MOST_KEYWORDS];
    uint16_t count;
} Keywords;

/* `keywords` must be zeroed. */
void keywords_init(Keywords *keywords);

ALWAYS_INLINE uint32_t keyword_home(uint64_t head, size_t length)
{
    return (uint32_t)(((head ^ head >> 32) + length) * GOLDEN_RATIO >> (64 - KEYWORD_SLOT_BITS));
}

ALWAYS_INLINE bool keyword_tail_equal(const char *spelling, const char *at, size_t length)
{
    if (length <= 16)
        return memcmp(spelling + length - 8, at + length - 8, 8) == 0;
    return memcmp(spelling, at, length) == 0;
}

ALWAYS_INLINE Keyword keyword_find(const Keywords *keywords, const char *at, size_t length)
{
    uint64_t head = word_head(at, length);
    for (uint32_t i = keyword_home(head, length);; i++) {
        const KeywordSlot *slot = &keywords->slots[i % KEYWORD_SLOTS];
        if (LIKELY(slot->head == head && slot->length == length) &&
            (length <= 8 || keyword_tail_equal(keywords->spellings[slot->spelling], at, length)))
            return slot->keyword;
        if (!slot->length)
            return (Keyword){WORD_UNKNOWN, 0, 0};
    }
}

#endif
