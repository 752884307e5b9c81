#include "bitcode/stream.h"

/* Real abbreviations have some twenty. Literals take no room, so without a cap a few bits could
 * stand for any number of fields. */
enum { MOST_ABBREV_FIELDS = 128, WIDEST_FIELD = 32 };

const char char6_alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/* A peek holds nine chunks of VBR6. This has the lowest bit of each. */
#define CHUNKS 0x1041041041041U
enum { CHUNKS_BITS = 54 };

void damaged(Trap *trap, uint64_t bit, const char *what)
{
    fail(trap, ERROR_INPUT, bit / 8, "the bitcode is damaged: %s; generate the file again", what);
}

Stream stream_open(Str input, Extent block, const BlockInfo *info, Arena *arena)
{
    Stream stream = {.bits = {(const uint8_t *)input.bytes, block.start, block.end, arena->trap},
                     .id_width = block.id_width,
                     .arena = arena};
    if (block.id < BLOCK_ID_COUNT && block.start > info->end)
        stream_use_abbrevs(&stream, info->by_block[block.id]);
    return stream;
}

static void align_to_word(BitCursor *bits)
{
    bits->at = (bits->at + 31) / 32 * 32;
}

Extent stream_pass_block(Stream *stream)
{
    BitCursor *bits = &stream->bits;
    uint64_t header = bits->at, id = bits_vbr(bits, 8), id_width = bits_vbr(bits, 4);
    align_to_word(bits);
    uint64_t length = 32 * (uint64_t)bits_fixed(bits, 32);
    if (bits->at + length > bits->end)
        damaged(bits->trap, header, "a block runs past the end of what holds it, as if cut short");
    if (id_width < 2 || id_width > WIDEST_FIELD)
        damaged(bits->trap, header, "a block has a malformed header");
    Extent block = {bits->at, bits->at + length, (uint32_t)MIN_OF(id, UINT32_MAX),
                    (uint32_t)id_width};
    bits->at = block.end;
    return block;
}

static Field read_field_definition(BitCursor *bits)
{
    if (bits_fixed(bits, 1))
        return (Field){.kind = FIELD_LITERAL, .literal = bits_vbr(bits, 8)};
    Field field = {.kind = (uint8_t)bits_fixed(bits, 3)};
    if (field.kind == FIELD_ARRAY || field.kind == FIELD_BLOB)
        return field;
    uint64_t width = field.kind == FIELD_CHAR6 ? 6 : bits_vbr(bits, 5);
    if (field.kind == FIELD_LITERAL || field.kind > FIELD_BLOB || width > WIDEST_FIELD ||
        (field.kind == FIELD_VBR && width == 1))
        damaged(bits->trap, bits->at, "an abbreviation has a malformed field");
    if (width == 0)
        return (Field){.kind = FIELD_LITERAL};
    field.width = (uint8_t)width;
    field.more = field.kind == FIELD_VBR ? 1U << (width - 1) : 0;
    field.payload = (uint32_t)(((uint64_t)1 << width) - 1) & ~field.more;
    return field;
}

static bool is_scalar(const Field *field)
{
    return field->kind != FIELD_ARRAY && field->kind != FIELD_BLOB;
}

void stream_define_abbrev(Stream *stream)
{
    BitCursor *bits = &stream->bits;
    uint64_t count = bits_vbr(bits, 5);
    if (count == 0 || count > MOST_ABBREV_FIELDS)
        damaged(bits->trap, bits->at, "an abbreviation has no fields, or too many");
    Abbrev *abbrev = arena_take(stream->arena, 1, sizeof(Abbrev) + (count - 1) * sizeof(Field));
    *abbrev = (Abbrev){.code = read_field_definition(bits)};
    abbrev->is_malformed = !is_scalar(&abbrev->code) || abbrev->code.kind == FIELD_CHAR6;
    unsigned width = 0;
    for (uint64_t left = count - 1; left; left--) {
        Field field = read_field_definition(bits);
        if (abbrev->tail) {
            abbrev->element = field;
            abbrev->is_malformed |= field.width == 0;
        } else if (is_scalar(&field)) {
            abbrev->fields[abbrev->field_count++] = field;
            width += field.kind == FIELD_CHAR6 ? PEEKED_BITS + 1 : field.width;
        } else {
            abbrev->tail = field.kind;
            abbrev->is_malformed |= left != (field.kind == FIELD_ARRAY ? 2 : 1);
        }
    }
    abbrev->is_simple = width <= PEEKED_BITS && !abbrev->is_malformed;
    vec_push(stream->arena, &stream->abbrevs, abbrev);
}

static void check_abbrev(const Stream *stream, const Abbrev *abbrev)
{
    if (abbrev->is_malformed)
        damaged(stream->bits.trap, stream->bits.at, "a record uses a malformed abbreviation");
}

static Str read_blob(BitCursor *bits)
{
    uint32_t length = bits_count(bits, 8);
    align_to_word(bits);
    Str blob = {(const char *)bits->bytes + bits->at / 8, length};
    bits->at += 8 * (uint64_t)length;
    align_to_word(bits);
    return blob;
}

/* The low five bits of each of nine chunks, side by side. */
static inline uint64_t pack_chunks(uint64_t word)
{
    word = (word & 0x1f01f01f01f01f) | (word >> 1 & 0x3e03e03e03e0);
    word = (word & 0x3ff0003ff0003ff) | (word >> 2 & 0xffc000ffc00);
    return (word & 0xfffff) | (word >> 4 & 0xfffff00000) | (word >> 8 & 0x1f0000000000);
}

/* A number ends at each chunk whose top bit is clear. So all that end within a word are cut from it
 * without a branch on their lengths. */
static inline void read_vbr6s(BitCursor *bits, uint64_t *items, uint32_t count)
{
    for (const uint64_t *end = items + count; items < end;) {
        uint64_t word = bits_peek(bits), payloads = pack_chunks(word);
        uint64_t last_bits = pack_chunks(~word >> 1 & CHUNKS << 4);
        if (!last_bits) {
            *items++ = bits_vbr(bits, 6);
            continue;
        }
        unsigned used = 0;
        do {
            *items++ = (payloads & (last_bits ^ (last_bits - 1))) >> used;
            used = (unsigned)__builtin_ctzll(last_bits) + 1;
            last_bits &= last_bits - 1;
        } while (last_bits && items < end);
        bits->at += used + used / 5;
    }
}

static inline void skip_vbr6s(BitCursor *bits, uint32_t count)
{
    while (count) {
        uint64_t ends = ~bits_peek(bits) >> 5 & CHUNKS;
        uint64_t totals = ends * CHUNKS; /* each chunk: the ends up to and including it */
        uint32_t total = totals >> (CHUNKS_BITS - 6) & 63;
        if (total >= count) {
            uint64_t reached = (totals + (32 - count) * CHUNKS) & CHUNKS << 5;
            bits->at += (unsigned)__builtin_ctzll(reached) + 1;
            return;
        }
        bits->at += CHUNKS_BITS;
        count -= total;
    }
}

void stream_read_unabbreviated(Stream *stream, Record *record)
{
    BitCursor bits = stream->bits;
    uint32_t count = bits_count(&bits, 6);
    record->count = 0;
    vec_reserve(record->arena, record, count + 1);
    record->count = count;
    read_vbr6s(&bits, record->items, count);
    stream->bits.at = bits.at;
}

void stream_skip_unabbreviated(Stream *stream)
{
    BitCursor bits = stream->bits;
    skip_vbr6s(&bits, bits_count(&bits, 6));
    stream->bits.at = bits.at;
}

static inline uint64_t spelled_field(BitCursor *bits, const Field *field)
{
    uint64_t value = bits_field(bits, field);
    return field->kind == FIELD_CHAR6 ? (uint64_t)char6_alphabet[value] : value;
}

void stream_read_unusual(Stream *stream, const Abbrev *abbrev, Record *record)
{
    check_abbrev(stream, abbrev);
    record->count = 0;
    vec_reserve(record->arena, record, abbrev->field_count + 8);
    while (record->count < abbrev->field_count) {
        record->items[record->count] = spelled_field(&stream->bits, &abbrev->fields[record->count]);
        record->count++;
    }
}

void stream_read_tail(Stream *stream, const Abbrev *abbrev, Record *record)
{
    if (abbrev->tail == FIELD_BLOB) {
        record->blob = read_blob(&stream->bits);
        return;
    }
    BitCursor bits = stream->bits;
    Field element = abbrev->element;
    uint32_t count = bits_count(&bits, element.width);
    vec_reserve(record->arena, record, count);
    uint64_t *items = record->items + record->count;
    record->count += count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = spelled_field(&bits, &element);
    stream->bits.at = bits.at;
}

void stream_skip_rest(Stream *stream, const Abbrev *abbrev)
{
    BitCursor *bits = &stream->bits;
    check_abbrev(stream, abbrev);
    for (uint32_t i = 0; i < abbrev->field_count; i++)
        bits_field(bits, &abbrev->fields[i]);
    if (abbrev->tail == FIELD_BLOB)
        read_blob(bits);
    const Field *element = &abbrev->element;
    uint32_t count = abbrev->tail == FIELD_ARRAY ? bits_count(bits, element->width) : 0;
    if (element->kind != FIELD_VBR)
        bits->at += (uint64_t)count * element->width;
    else
        while (count--)
            bits_field(bits, element);
}

static void make_room(Buffer *text, size_t more)
{
    if (text->capacity - text->length <= more)
        buffer_make_room(text, more);
}

/* Seven at a time, so it writes up to six too many. */
ALWAYS_INLINE void read_characters(BitCursor bits, unsigned width, bool is_char6, char *to,
                                   uint32_t count)
{
    for (const char *end = to + count; to < end; to += 7, bits.at += 7 * width) {
        uint64_t word = bits_peek(&bits);
#pragma GCC unroll 7
        for (unsigned i = 0; i < 7; i++, word >>= width)
            to[i] = is_char6 ? char6_alphabet[word & 63] : (char)(word & ((1U << width) - 1));
    }
}

void stream_read_text(Stream *stream, const Abbrev *abbrev, uint32_t first, Record *record,
                      Buffer *text)
{
    if (!abbrev || !abbrev->is_simple || abbrev->field_count != first ||
        first >= record->capacity || abbrev->tail != FIELD_ARRAY || abbrev->element.more ||
        abbrev->element.width > 8) {
        stream_read(stream, abbrev, record);
        make_room(text, record->count);
        for (uint32_t i = first; i < record->count; i++)
            text->bytes[text->length++] = (char)record->items[i];
        return;
    }
    stream_read_simple(stream, abbrev, record->items);
    record->count = first;
    unsigned width = abbrev->element.width;
    uint32_t count = bits_count(&stream->bits, width);
    make_room(text, (size_t)count + 7);
    if (abbrev->element.kind == FIELD_CHAR6)
        read_characters(stream->bits, 6, true, text->bytes + text->length, count);
    else
        read_characters(stream->bits, width, false, text->bytes + text->length, count);
    text->length += count;
    stream->bits.at += (uint64_t)count * width;
}

bool stream_next_record(Stream *stream, Entry *entry, Record *record)
{
    if (!stream_next(stream, entry))
        return false;
    record->blob = (Str){0};
    stream_read(stream, entry->abbrev, record);
    return true;
}

void stream_read_block_info(Stream stream, BlockInfo *info)
{
    Record record = {.arena = stream.arena};
    uint64_t block = BLOCK_ID_COUNT;
    info->end = stream.bits.end;
    for (Entry entry; (entry = stream_step(&stream)).kind != ENTRY_END;) {
        if (entry.kind == ENTRY_BLOCK_START) {
            stream_pass_block(&stream);
        } else if (entry.kind == ENTRY_ABBREV) {
            const Abbrev *abbrev = vec_pop(&stream.abbrevs);
            if (block < BLOCK_ID_COUNT && block > BLOCK_MODULE)
                vec_push(stream.arena, &info->by_block[block], abbrev);
        } else {
            stream_read(&stream, entry.abbrev, &record);
            if (entry.code == INFO_SET_BLOCK)
                block = record_field(&record, 0);
        }
    }
}

Str record_text(const Record *record, uint32_t first, uint32_t end, Arena *arena)
{
    uint32_t length = end > first ? end - first : 0;
    char *bytes = NEW_RAW(arena, char, length);
    for (uint32_t i = 0; i < length; i++)
        bytes[i] = (char)record->items[first + i];
    return (Str){bytes, length};
}
