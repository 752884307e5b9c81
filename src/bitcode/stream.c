#include "bitcode/stream.h"

/* Real abbreviations have some twenty. Literals take no room, so without a cap a few bits could
 * stand for any number of fields. */
enum { MOST_ABBREV_FIELDS = 128, WIDEST_FIELD = 32 };

const char char6_alphabet[64] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

static const Field vbr6 = {.kind = FIELD_VBR, .width = 6, .payload = 0x1f, .more = 0x20};

void damaged(Trap *trap, uint64_t bit, const char *what)
{
    fail(trap, ERROR_INPUT, bit / 8, "the bitcode is damaged: %s; generate the file again", what);
}

Stream stream_open(Str input, Extent block, const BlockInfo *info, Arena *arena)
{
    Stream stream = {.bits = {(const uint8_t *)input.bytes, block.start, block.end, arena->trap},
                     .id_width = block.id_width,
                     .arena = arena};
    if (block.id < BLOCK_ID_COUNT)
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
    bool is_valid = is_scalar(&abbrev->code) && abbrev->code.kind != FIELD_CHAR6;
    for (uint64_t left = count - 1; left && is_valid; left--) {
        Field field = read_field_definition(bits);
        if (is_scalar(&field)) {
            abbrev->fields[abbrev->field_count++] = field;
            abbrev->has_char6 |= field.kind == FIELD_CHAR6;
            continue;
        }
        abbrev->tail = field.kind;
        is_valid = left == (field.kind == FIELD_ARRAY ? 2 : 1);
        if (is_valid && field.kind == FIELD_ARRAY) {
            abbrev->element = read_field_definition(bits);
            is_valid = abbrev->element.width != 0;
        }
        break;
    }
    if (!is_valid)
        damaged(bits->trap, bits->at, "an abbreviation has a misplaced array or blob");
    vec_push(stream->arena, &stream->abbrevs, abbrev);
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

/* Elements of one width without continuations, as many from each load as it holds. */
static void read_fixed_array(BitCursor *bits, const Field *element, uint64_t *items, uint32_t count)
{
    unsigned width = element->width, per_word = PEEKED_BITS / width;
    uint64_t payload = element->payload;
    bool is_char6 = element->kind == FIELD_CHAR6;
    while (count) {
        uint32_t taken = MIN_OF(count, per_word);
        uint64_t word = bits_peek(bits);
        bits->at += taken * width;
        count -= taken;
        for (; taken; taken--, word >>= width)
            *items++ = is_char6 ? (uint64_t)char6_alphabet[word & 63] : word & payload;
    }
}

static inline void read_array(BitCursor *bits, Field element, Record *record)
{
    uint32_t count = bits_count(bits, element.width);
    vec_reserve(record->arena, record, count);
    uint64_t *items = record->items + record->count;
    record->count += count;
    if (element.kind != FIELD_VBR) {
        BitCursor copy = *bits; /* so that `bits` may live in registers */
        read_fixed_array(&copy, &element, items, count);
        bits->at = copy.at;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        items[i] = bits_field(bits, &element);
}

static void spell_char6_fields(const Abbrev *abbrev, uint64_t *items)
{
    for (uint32_t i = 0; i < abbrev->field_count; i++)
        if (abbrev->fields[i].kind == FIELD_CHAR6)
            items[i] = (uint64_t)char6_alphabet[items[i]];
}

void stream_read(Stream *stream, const Abbrev *abbrev, Record *record)
{
    BitCursor bits = stream->bits;
    record->count = 0;
    vec_reserve(record->arena, record, abbrev ? abbrev->field_count + 1 : 1);
    if (!abbrev) {
        read_array(&bits, vbr6, record);
        stream->bits.at = bits.at;
        return;
    }
    uint64_t *items = record->items;
    uint32_t count = abbrev->field_count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = bits_field(&bits, &abbrev->fields[i]);
    record->count = count;
    if (abbrev->tail == FIELD_ARRAY)
        read_array(&bits, abbrev->element, record);
    stream->bits.at = bits.at;
    if (abbrev->has_char6)
        spell_char6_fields(abbrev, record->items);
    if (abbrev->tail == FIELD_BLOB)
        record->blob = read_blob(&stream->bits);
}

/* A number ends at each chunk whose top bit is clear, so those are counted nine at a time. */
static inline void skip_vbr6s(BitCursor *bits, uint32_t count)
{
    const uint64_t lowest_bits = 0x1041041041041;
    while (count) {
        uint64_t ends = ~bits_peek(bits) >> 5 & lowest_bits;
        uint64_t totals = ends * lowest_bits; /* each chunk: the ends up to and including it */
        uint32_t total = totals >> 48 & 63;
        if (total >= count) {
            uint64_t reached = (totals + (32 - count) * lowest_bits) & lowest_bits << 5;
            bits->at += (unsigned)__builtin_ctzll(reached) + 1;
            return;
        }
        bits->at += 54;
        count -= total;
    }
}

void stream_skip(Stream *stream, const Abbrev *abbrev)
{
    BitCursor bits = stream->bits;
    for (uint32_t i = 0; abbrev && i < abbrev->field_count; i++)
        bits_field(&bits, &abbrev->fields[i]);
    if (!abbrev || abbrev->tail == FIELD_ARRAY) {
        const Field *element = abbrev ? &abbrev->element : &vbr6;
        uint32_t count = bits_count(&bits, element->width);
        if (element->kind != FIELD_VBR)
            bits.at += (uint64_t)count * element->width;
        else if (element->width == 6)
            skip_vbr6s(&bits, count);
        else
            while (count--)
                bits_field(&bits, element);
    }
    stream->bits.at = bits.at;
    if (abbrev && abbrev->tail == FIELD_BLOB)
        read_blob(&stream->bits);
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
    for (Entry entry; (entry = stream_step(&stream)).kind != ENTRY_END;) {
        if (entry.kind == ENTRY_BLOCK_START) {
            stream_pass_block(&stream);
        } else if (entry.kind == ENTRY_ABBREV) {
            const Abbrev *abbrev = vec_pop(&stream.abbrevs);
            if (block < BLOCK_ID_COUNT && block != BLOCK_INFO)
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
