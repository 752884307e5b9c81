/* The container under bitcode: nested blocks of records, packed bit by bit through abbreviations.
 *
 * Every read is checked against the end of its block, and every count against the bits that are
 * left, so memory follows the size of the input and never a number in it. */
#ifndef IRF_BITCODE_STREAM_H
#define IRF_BITCODE_STREAM_H

#include <endian.h>

#include "bitcode/codes.h"
#include "support/hints.h"
#include "support/str.h"
#include "support/vec.h"

typedef enum {
    FIELD_LITERAL,
    FIELD_FIXED,
    FIELD_VBR,
    FIELD_ARRAY,
    FIELD_CHAR6,
    FIELD_BLOB
} FieldKind;

/* One formula reads literals, fixed fields and the first chunk of a VBR field. */
typedef struct {
    uint64_t literal;
    uint32_t payload; /* the bits of a chunk that hold the value */
    uint32_t more;    /* the bit that says that another chunk follows */
    uint8_t kind, width;
} Field;

typedef struct {
    Field code, element;
    uint8_t tail;      /* FIELD_ARRAY of `element`, FIELD_BLOB, or 0 */
    bool is_simple;    /* `fields` has no char6, and its first chunks lie within one peek */
    bool is_malformed; /* no fault until a record uses it: Zig defines such */
    uint32_t field_count;
    Field fields[];
} Abbrev;

typedef VEC(const Abbrev *) AbbrevList;

/* The abbreviations that each kind of block starts with. */
typedef struct {
    AbbrevList by_block[BLOCK_ID_COUNT];
    uint64_t end; /* where they are defined; blocks before that start with none */
} BlockInfo;

/* Positions count bits from the start of the input. */
typedef struct {
    const uint8_t *bytes;
    uint64_t at, end;
    Trap *trap;
} BitCursor;

/* Where the contents of a block lie. It starts and ends at a multiple of 32 bits. */
typedef struct {
    uint64_t start, end; /* `end` is 0 for a block that the input lacks */
    uint32_t id, id_width;
} Extent;

/* A position inside one block. */
typedef struct {
    BitCursor bits;
    uint32_t id_width;
    AbbrevList abbrevs;
    Arena *arena; /* for the abbreviations that the block defines */
} Stream;

typedef enum { ENTRY_END, ENTRY_BLOCK_START, ENTRY_ABBREV, ENTRY_RECORD } EntryKind;

typedef struct {
    EntryKind kind;
    uint32_t code, abbrev_id; /* of a record */
    uint64_t start;
    const Abbrev *abbrev; /* null for a record without one */
} Entry;

/* The fields of a record after its code. One record serves many reads. */
typedef struct {
    uint64_t *items;
    uint32_t count, capacity;
    Str blob;
    Arena *arena;
} Record;

extern const char char6_alphabet[];

__attribute__((cold)) _Noreturn void damaged(Trap *trap, uint64_t bit, const char *what);

static inline uint32_t load_word(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

enum { PEEKED_BITS = 57 };

/* The next PEEKED_BITS bits or more. The input's padding makes the wide load safe. */
ALWAYS_INLINE uint64_t bits_peek(const BitCursor *bits)
{
    if (bits->at > bits->end)
        damaged(bits->trap, bits->end, "a record runs past the end of its block");
    uint64_t word;
    memcpy(&word, bits->bytes + bits->at / 8, sizeof word);
    return le64toh(word) >> bits->at % 8;
}

/* Up to 32 bits. */
ALWAYS_INLINE uint32_t bits_fixed(BitCursor *bits, unsigned width)
{
    uint64_t word = bits_peek(bits);
    bits->at += width;
    return (uint32_t)(word & (((uint64_t)1 << width) - 1));
}

/* The chunks after the first of a VBR field, whose payload was `value`. */
ALWAYS_INLINE uint64_t bits_later_chunks(BitCursor *bits, unsigned width, uint64_t value)
{
    uint64_t more = (uint64_t)1 << (width - 1), chunk;
    unsigned shift = 0;
    do {
        shift += width - 1;
        if (shift >= 64)
            damaged(bits->trap, bits->at, "a number has more than 64 bits");
        chunk = bits_peek(bits);
        bits->at += width;
        value |= (chunk & (more - 1)) << shift;
    } while (chunk & more);
    return value;
}

ALWAYS_INLINE uint64_t bits_vbr(BitCursor *bits, unsigned width)
{
    uint64_t more = (uint64_t)1 << (width - 1), chunk = bits_peek(bits);
    bits->at += width;
    return chunk & more ? bits_later_chunks(bits, width, chunk & (more - 1)) : chunk & (more - 1);
}

/* A char6 field gives its six bits. */
ALWAYS_INLINE uint64_t bits_field(BitCursor *bits, const Field *field)
{
    uint64_t chunk = bits_peek(bits), value = (chunk & field->payload) | field->literal;
    bits->at += field->width;
    return chunk & field->more ? bits_later_chunks(bits, field->width, value) : value;
}

/* The number of items that follow, each of `width` bits or more. */
ALWAYS_INLINE uint32_t bits_count(BitCursor *bits, unsigned width)
{
    uint64_t count = bits_vbr(bits, 6);
    if (count > INT32_MAX || bits->at + count * width > bits->end)
        damaged(bits->trap, bits->at, "a record is longer than its block");
    return (uint32_t)count;
}

static inline void stream_use_abbrevs(Stream *stream, AbbrevList shared)
{
    stream->abbrevs = shared;
    stream->abbrevs.capacity = shared.count; /* so that it is copied before it grows */
}

Stream stream_open(Str input, Extent block, const BlockInfo *info, Arena *arena);

/* For `stream_step` only. */
void stream_define_abbrev(Stream *stream);

/* The head of the next entry. A record must then be read or skipped, and a block passed. */
ALWAYS_INLINE Entry stream_step(Stream *stream)
{
    BitCursor *bits = &stream->bits;
    Entry entry = {.kind = ENTRY_RECORD, .start = bits->at};
    entry.abbrev_id = bits_fixed(bits, stream->id_width);
    if (entry.abbrev_id - ID_FIRST_ABBREV < stream->abbrevs.count) {
        entry.abbrev = stream->abbrevs.items[entry.abbrev_id - ID_FIRST_ABBREV];
        const Field *code = &entry.abbrev->code;
        entry.code = (uint32_t)(code->width ? bits_field(bits, code) : code->literal);
    } else if (entry.abbrev_id == ID_UNABBREVIATED) {
        entry.code = (uint32_t)bits_vbr(bits, 6);
    } else if (entry.abbrev_id < ID_UNABBREVIATED) {
        entry.kind = (EntryKind)entry.abbrev_id;
        if (entry.kind == ENTRY_ABBREV)
            stream_define_abbrev(stream);
    } else {
        damaged(bits->trap, entry.start, "a record uses an abbreviation that is not defined");
    }
    return entry;
}

/* After ENTRY_BLOCK_START: moves past the whole block, and says where it was. */
Extent stream_pass_block(Stream *stream);

/* For the two functions below only. */
void stream_read_unabbreviated(Stream *stream, Record *record);
void stream_skip_unabbreviated(Stream *stream);
void stream_read_unusual(Stream *stream, const Abbrev *abbrev, Record *record);
void stream_read_tail(Stream *stream, const Abbrev *abbrev, Record *record);
void stream_skip_rest(Stream *stream, const Abbrev *abbrev);

/* The fields of a simple abbreviation, from one load unless some take several chunks. `items` is
 * null to skip them. */
ALWAYS_INLINE void stream_read_simple(Stream *stream, const Abbrev *abbrev, uint64_t *items)
{
    BitCursor bits = stream->bits;
    uint64_t word = bits_peek(&bits);
    const Field *field = abbrev->fields, *end = field + abbrev->field_count;
    for (; field < end; field++) {
        uint64_t value = (word & field->payload) | field->literal;
        bits.at += field->width;
        if (word & field->more) {
            value = bits_later_chunks(&bits, field->width, value);
            word = bits_peek(&bits);
        } else {
            word >>= field->width;
        }
        if (items)
            *items++ = value;
    }
    stream->bits.at = bits.at;
}

ALWAYS_INLINE void stream_read(Stream *stream, const Abbrev *abbrev, Record *record)
{
    if (!abbrev) {
        stream_read_unabbreviated(stream, record);
        return;
    }
    if (abbrev->is_simple && abbrev->field_count < record->capacity) {
        stream_read_simple(stream, abbrev, record->items);
        record->count = abbrev->field_count;
    } else {
        stream_read_unusual(stream, abbrev, record);
    }
    if (abbrev->tail)
        stream_read_tail(stream, abbrev, record);
}

ALWAYS_INLINE void stream_skip(Stream *stream, const Abbrev *abbrev)
{
    if (!abbrev)
        stream_skip_unabbreviated(stream);
    else if (abbrev->is_simple && !abbrev->tail)
        stream_read_simple(stream, abbrev, NULL);
    else
        stream_skip_rest(stream, abbrev);
}

/* Reads a record whose fields from `first` on are bytes, which it adds to `text`. Only the fields
 * before those are sure to be in `record`. */
void stream_read_text(Stream *stream, const Abbrev *abbrev, uint32_t first, Record *record,
                      Buffer *text);

/* The head of the next record, past any inner blocks. False at the end of the block. */
ALWAYS_INLINE bool stream_next(Stream *stream, Entry *entry)
{
    while ((*entry = stream_step(stream)).kind != ENTRY_RECORD) {
        if (entry->kind == ENTRY_END)
            return false;
        if (entry->kind == ENTRY_BLOCK_START)
            stream_pass_block(stream);
    }
    return true;
}

/* The same, and reads the record. */
bool stream_next_record(Stream *stream, Entry *entry, Record *record);

/* Adds what a BLOCK_INFO block defines for the blocks inside a module, in the stream's arena. */
void stream_read_block_info(Stream stream, BlockInfo *info);

/* 0 past the end: releases add fields to records, and 0 is what older ones meant. */
static inline uint64_t record_field(const Record *record, uint64_t index)
{
    return index < record->count ? record->items[index] : 0;
}

/* The fields from `first` up to `end`, one byte each. */
Str record_text(const Record *record, uint32_t first, uint32_t end, Arena *arena);

/* Signed numbers are stored with the sign in the lowest bit. "-0" is the smallest number. */
static inline uint64_t signed_of_field(uint64_t field)
{
    return field == 1 ? (uint64_t)1 << 63 : field & 1 ? -(field >> 1) : field >> 1;
}

/* The low 128 bits of an integer that is stored as signed words, the lowest first. */
static inline Int wide_of_fields(const uint64_t *fields, uint64_t count)
{
    Int bits = 0;
    for (unsigned i = 0; i < count && i < 2; i++)
        bits |= (Int)signed_of_field(fields[i]) << 64 * i;
    return bits;
}

static inline uint64_t field_of_signed(uint64_t number)
{
    return number >> 63 ? -number << 1 | 1 : number << 1;
}

#endif
