#include "bitcode/emit.h"

enum { PIECE_WORDS = 8192, SMALLEST_BORROWED_BYTES = 512 };

void emit_flush(Emitter *out)
{
    size_t count = (size_t)(out->next - out->start);
    if (count)
        vec_push(out->arena, &out->pieces, (Str){(const char *)out->start, 4 * count});
    out->words_in_pieces += count;
    out->start = out->next;
}

void emit_reserve(Emitter *out, size_t words)
{
    if ((size_t)(out->limit - out->next) >= words)
        return;
    emit_flush(out);
    words = MAX_OF(words, PIECE_WORDS);
    out->start = out->next = NEW_RAW(out->arena, uint32_t, words);
    out->limit = out->start + words;
}

static inline void emit_vbr(Emitter *out, uint64_t value, unsigned width)
{
    uint64_t more = (uint64_t)1 << (width - 1);
    for (; value >= more; value >>= width - 1)
        emit_fixed(out, (value & (more - 1)) | more, width);
    emit_fixed(out, value, width);
}

static void emit_padding(Emitter *out)
{
    if (out->pending_count)
        emit_fixed(out, 0, 32 - out->pending_count);
}

void emit_words(Emitter *out, Str words)
{
    assert(out->pending_count == 0 && words.length % 4 == 0);
    if (words.length >= SMALLEST_BORROWED_BYTES) {
        emit_flush(out);
        vec_push(out->arena, &out->pieces, words);
        out->words_in_pieces += words.length / 4;
    } else if (words.length) {
        emit_reserve(out, words.length / 4);
        out->next = mempcpy(out->next, words.bytes, words.length);
    }
}

Blank emit_blank(Emitter *out)
{
    emit_reserve(out, 2);
    Blank blank = {out->next, out->pending_count};
    emit_fixed(out, 0, 32);
    return blank;
}

void fill_blank(Blank blank, uint32_t value)
{
    blank.word[0] |= htole32(value << blank.shift);
    if (blank.shift)
        blank.word[1] |= htole32(value >> (32 - blank.shift));
}

OpenBlock emit_block_start(Emitter *out, uint32_t id, unsigned id_width)
{
    OpenBlock block = {.outer_id_width = out->id_width};
    emit_fixed(out, ID_ENTER_BLOCK, out->id_width);
    emit_vbr(out, id, 8);
    emit_vbr(out, id_width, 4);
    emit_padding(out);
    block.length = emit_blank(out);
    block.first_word = emitted_words(out);
    out->id_width = id_width;
    return block;
}

void emit_end_mark(Emitter *out)
{
    emit_fixed(out, ID_END_BLOCK, out->id_width);
    emit_padding(out);
}

void emit_block_close(Emitter *out, OpenBlock block)
{
    fill_blank(block.length, (uint32_t)(emitted_words(out) - block.first_word));
    out->id_width = block.outer_id_width;
}

void emit_new_record(Emitter *out, uint32_t code, const uint64_t *fields, uint32_t count)
{
    emit_fixed(out, ID_UNABBREVIATED, out->id_width);
    emit_vbr(out, code, 6);
    emit_vbr(out, count, 6);
    for (uint32_t i = 0; i < count; i++)
        emit_vbr(out, fields[i], 6);
}

static inline uint64_t char6_of(uint64_t character)
{
    if (character - 'a' < 26)
        return character - 'a';
    if (character - 'A' < 26)
        return character - 'A' + 26;
    if (character - '0' < 10)
        return character - '0' + 52;
    return character == '.' ? 62 : character == '_' ? 63 : UINT64_MAX;
}

static inline bool field_fits(const Field *field, uint64_t value)
{
    if (field->kind == FIELD_LITERAL)
        return value == field->literal;
    return field->kind == FIELD_VBR ||
           (field->kind == FIELD_CHAR6 ? char6_of(value) : value) <= field->payload;
}

static inline void emit_field(Emitter *out, const Field *field, uint64_t value)
{
    if (field->kind == FIELD_VBR)
        emit_vbr(out, value, field->width);
    else if (field->kind != FIELD_LITERAL)
        emit_fixed(out, field->kind == FIELD_CHAR6 ? char6_of(value) : value, field->width);
}

static bool record_fits(const Abbrev *abbrev, const Record *record)
{
    if (record->count < abbrev->field_count ||
        (record->count > abbrev->field_count && abbrev->tail != FIELD_ARRAY))
        return false;
    for (uint32_t i = 0; i < record->count; i++)
        if (!field_fits(i < abbrev->field_count ? &abbrev->fields[i] : &abbrev->element,
                        record->items[i]))
            return false;
    return true;
}

void emit_record(Emitter *out, Entry entry, const Record *record)
{
    const Abbrev *abbrev = entry.abbrev;
    if (!abbrev || !record_fits(abbrev, record)) {
        emit_new_record(out, entry.code, record->items, record->count);
        return;
    }
    emit_fixed(out, entry.abbrev_id, out->id_width);
    emit_field(out, &abbrev->code, entry.code);
    for (uint32_t i = 0; i < abbrev->field_count; i++)
        emit_field(out, &abbrev->fields[i], record->items[i]);
    if (abbrev->tail == FIELD_ARRAY) {
        emit_vbr(out, record->count - abbrev->field_count, 6);
        for (uint32_t i = abbrev->field_count; i < record->count; i++)
            emit_field(out, &abbrev->element, record->items[i]);
    } else if (abbrev->tail == FIELD_BLOB) {
        emit_vbr(out, record->blob.length, 6);
        emit_padding(out);
        emit_words(out, (Str){record->blob.bytes, (record->blob.length + 3) / 4 * 4});
    }
}

Copier copier_open(const BitcodeFile *file, Extent block, Emitter *out, Arena *scratch)
{
    out->id_width = block.id_width;
    return (Copier){file, file_open(file, block, scratch), {.arena = scratch}, out, block.start};
}

void copier_catch_up(Copier *copier, Entry entry)
{
    Emitter *out = copier->out;
    BitCursor bits = copier->stream.bits;
    bits.at = copier->copied;
    copier->copied = entry.start;
    unsigned head = (unsigned)MIN_OF((32 - out->pending_count) % 32, entry.start - bits.at);
    emit_fixed(out, bits_fixed(&bits, head), head);
    size_t words = (entry.start - bits.at) / 32;
    emit_reserve(out, words);
    uint32_t *next = out->next;
    for (size_t i = 0; i < words; i++)
        next[i] = htole32(bits_fixed(&bits, 32));
    out->next += words;
    unsigned rest = (unsigned)(entry.start - bits.at);
    emit_fixed(out, bits_fixed(&bits, rest), rest);
}

bool copier_next(Copier *copier, Entry *entry)
{
    while ((*entry = stream_step(&copier->stream)).kind == ENTRY_ABBREV)
        continue;
    if (entry->kind == ENTRY_END)
        copier_catch_up(copier, *entry);
    return entry->kind != ENTRY_END;
}

Record *copier_cut_record(Copier *copier, Entry entry)
{
    copier_catch_up(copier, entry);
    stream_read(&copier->stream, entry.abbrev, &copier->record);
    copier->copied = copier->stream.bits.at;
    return &copier->record;
}

Extent copier_cut_block(Copier *copier, Entry entry)
{
    copier_catch_up(copier, entry);
    Extent block = stream_pass_block(&copier->stream);
    copier->copied = block.end;
    return block;
}

void emit_block_copy(const BitcodeFile *file, Extent block, Emitter *out)
{
    OpenBlock copy = emit_block_start(out, block.id, block.id_width);
    emit_words(out, file_bytes(file, block.start, block.end));
    emit_block_close(out, copy);
}

/* Blocks and blobs start at a word, so their bits cannot just be shifted. */
void copier_keep(Copier *copier, Entry entry)
{
    if (entry.kind == ENTRY_BLOCK_START)
        emit_block_copy(copier->file, copier_cut_block(copier, entry), copier->out);
    else if (entry.abbrev && entry.abbrev->tail == FIELD_BLOB)
        emit_record(copier->out, entry, copier_cut_record(copier, entry));
    else
        stream_skip(&copier->stream, entry.abbrev);
}

void emit_changed_block(const BitcodeFile *file, Extent block, uint32_t code, RecordChange *change,
                        void *context, Emitter *out, Arena scratch)
{
    OpenBlock copy = emit_block_start(out, block.id, block.id_width);
    Copier copier = copier_open(file, block, out, &scratch);
    for (Entry entry; copier_next(&copier, &entry);) {
        if (entry.kind != ENTRY_RECORD || entry.code != code)
            copier_keep(&copier, entry);
        else if (change(context, copier_cut_record(&copier, entry)))
            emit_record(out, entry, &copier.record);
    }
    emit_block_end(out, copy);
}
