/* Writes the bitstream container. The output is a list of pieces, so that large blocks of the input
 * are passed on without a copy, and words that are still to be filled in never move. */
#ifndef IRF_BITCODE_EMIT_H
#define IRF_BITCODE_EMIT_H

#include "bitcode/file.h"

typedef VEC(Str) Pieces;

/* Start one as `{.arena = arena}`. */
typedef struct {
    Pieces pieces;
    uint64_t words_in_pieces;
    uint32_t *start, *next, *limit; /* the piece being written */
    uint64_t pending;               /* bits that do not fill a word yet */
    unsigned pending_count, id_width;
    Arena *arena;
} Emitter;

/* Makes the next `words` words lie in one piece. */
void emit_reserve(Emitter *out, size_t words);
/* Ends the piece being written. The output must be at a multiple of 32 bits. */
void emit_flush(Emitter *out);

static inline uint64_t emitted_words(const Emitter *out)
{
    return out->words_in_pieces + (uint64_t)(out->next - out->start);
}

/* Up to 32 bits, in which the value fits. */
static inline void emit_fixed(Emitter *out, uint64_t value, unsigned width)
{
    out->pending |= value << out->pending_count;
    out->pending_count += width;
    if (out->pending_count < 32)
        return;
    if (out->next == out->limit)
        emit_reserve(out, 1);
    *out->next++ = htole32((uint32_t)out->pending);
    out->pending >>= 32;
    out->pending_count -= 32;
}

/* Whole words, which must outlive the output. */
void emit_words(Emitter *out, Str words);

/* 32 bits whose value is filled in later, once the word after them is written. */
typedef struct {
    uint32_t *word;
    unsigned shift;
} Blank;

Blank emit_blank(Emitter *out);
void fill_blank(Blank blank, uint32_t value);

typedef struct {
    Blank length;
    uint64_t first_word;
    unsigned outer_id_width;
} OpenBlock;

OpenBlock emit_block_start(Emitter *out, uint32_t id, unsigned id_width);
/* The last entry of a block's contents. */
void emit_end_mark(Emitter *out);
/* After the end mark. */
void emit_block_close(Emitter *out, OpenBlock block);

/* With the abbreviation of `entry`, if it has one and the fields fit. */
void emit_record(Emitter *out, Entry entry, const Record *record);
void emit_new_record(Emitter *out, uint32_t code, const uint64_t *fields, uint32_t count);

/* Copies the contents of a block of the input. Bits are copied in bulk: all that is stepped over is
 * kept, unless it is cut. */
typedef struct {
    const BitcodeFile *file;
    Stream stream;
    Record record;
    Emitter *out;
    uint64_t copied; /* up to this bit, the input is dealt with */
} Copier;

Copier copier_open(const BitcodeFile *file, Extent block, Emitter *out, Arena *scratch);

/* The next record or inner block. False at the end, with all but the end mark copied. */
bool copier_next(Copier *copier, Entry *entry);

/* Copies all before the entry, so that something new may go there. */
void copier_catch_up(Copier *copier, Entry entry);
void copier_keep(Copier *copier, Entry entry);
/* Reads the entry, and leaves it out. */
Record *copier_cut_record(Copier *copier, Entry entry);
Extent copier_cut_block(Copier *copier, Entry entry);

/* A block of the input, as it is. */
void emit_block_copy(const BitcodeFile *file, Extent block, Emitter *out);

/* A copy of a block, in which `change` may alter each record with that code, or return false to
 * drop it. */
typedef bool RecordChange(void *context, Record *record);
void emit_changed_block(const BitcodeFile *file, Extent block, uint32_t code, RecordChange *change,
                        void *context, Emitter *out, Arena scratch);

static inline void emit_block_end(Emitter *out, OpenBlock block)
{
    emit_end_mark(out);
    emit_block_close(out, block);
}

#endif
