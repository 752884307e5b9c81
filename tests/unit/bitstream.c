/* The container under bitcode, on streams that no release of LLVM would write. */
#include "bitcode/emit.h"
#include "harness/harness.h"
#include "harness/program.h"

enum { ID_WIDTH = 3, CODE = 7, RECORDS = 3000, MOST_FIELDS = 40 };

static Emitter new_emitter(Crew *crew)
{
    return (Emitter){.id_width = ID_WIDTH, .arena = keep_of(crew)};
}

/* Ends the contents of a block, and opens them as one that starts the input. */
static Stream opened(Emitter *out, const BlockInfo *info)
{
    emit_end_mark(out);
    emit_flush(out);
    Buffer bytes = {.arena = out->arena};
    for (uint32_t i = 0; i < out->pieces.count; i++)
        put_str(&bytes, out->pieces.items[i]);
    Extent block = {0, 8 * bytes.length, BLOCK_CONSTANTS, ID_WIDTH};
    put_str(&bytes, (Str){NEW(out->arena, char, INPUT_PADDING), INPUT_PADDING});
    return stream_open(buffer_text(&bytes), block, info, out->arena);
}

/* A record with CODE, and an array of fields of this width. */
static void emit_array_abbrev(Emitter *out, unsigned width)
{
    emit_fixed(out, ID_DEFINE_ABBREV, ID_WIDTH);
    emit_fixed(out, 3, 5);
    emit_fixed(out, CODE << 1 | 1, 1 + 8);
    emit_fixed(out, FIELD_ARRAY << 1, 1 + 3);
    emit_fixed(out, FIELD_FIXED << 1, 1 + 3);
    emit_fixed(out, width, 5);
}

static uint32_t random_fields(uint64_t *seed, uint64_t *fields)
{
    uint32_t count = random_below(seed, MOST_FIELDS), widest = 1 + random_below(seed, 64);
    for (uint32_t i = 0; i < count; i++) {
        fields[i] = random_next(seed);
        fields[i] >>= 63 - random_below(seed, widest);
    }
    return count;
}

static void reads_and_skips_numbers_of_every_length(Crew *crew)
{
    Emitter out = new_emitter(crew);
    uint64_t seed = 1, fields[MOST_FIELDS];
    for (uint32_t i = 0; i < RECORDS; i++)
        emit_new_record(&out, i, fields, random_fields(&seed, fields));
    Stream reading = opened(&out, &(BlockInfo){0}), skipping = reading;
    Record record = {.arena = keep_of(crew)};
    Entry entry;
    seed = 1;
    for (uint32_t i = 0; i < RECORDS; i++) {
        assert_true(stream_next_record(&reading, &entry, &record));
        assert_int_equal(entry.code, i);
        assert_int_equal(record.count, random_fields(&seed, fields));
        assert_memory_equal(record.items, fields, record.count * sizeof *fields);
        assert_true(stream_next(&skipping, &entry));
        stream_skip(&skipping, entry.abbrev);
        assert_int_equal(skipping.bits.at, reading.bits.at);
    }
    assert_false(stream_next(&reading, &entry));
}

static void read_to_end(void *context)
{
    Stream *stream = context;
    Record record = {.arena = stream->arena};
    for (Entry entry; stream_next_record(stream, &entry, &record);)
        continue;
}

static const char *fault_of(Stream stream)
{
    Trap *trap = stream.arena->trap;
    return trap_run(trap, read_to_end, &stream) ? "" : trap->error.message;
}

/* Elements without bits would let a count stand for any amount of memory. */
static void faults_a_malformed_abbreviation_only_when_it_is_used(Crew *crew)
{
    Emitter unused = new_emitter(crew), used = new_emitter(crew);
    emit_array_abbrev(&unused, 0);
    assert_string_equal(fault_of(opened(&unused, &(BlockInfo){0})), "");
    emit_array_abbrev(&used, 0);
    emit_fixed(&used, ID_FIRST_ABBREV, ID_WIDTH);
    emit_fixed(&used, 31, 6);
    assert_non_null(strstr(fault_of(opened(&used, &(BlockInfo){0})), "malformed abbreviation"));
}

static void checks_a_count_against_the_block(Crew *crew)
{
    Emitter out = new_emitter(crew);
    emit_array_abbrev(&out, 8);
    emit_fixed(&out, ID_FIRST_ABBREV, ID_WIDTH);
    emit_fixed(&out, 0x1fffffff, 30); /* 2^25 - 1, in five chunks */
    assert_non_null(strstr(fault_of(opened(&out, &(BlockInfo){0})), "longer than its block"));
}

/* Zig defines them after the module's constants, which have abbreviations of their own. */
static void applies_shared_abbreviations_only_to_later_blocks(Crew *crew)
{
    Emitter out = new_emitter(crew);
    emit_fixed(&out, 0, 32);
    BlockInfo info = {.end = 64};
    vec_push(keep_of(crew), &info.by_block[BLOCK_CONSTANTS], NEW(keep_of(crew), Abbrev, 1));
    assert_int_equal(opened(&out, &info).abbrevs.count, 0);
    Extent later = {128, 160, BLOCK_CONSTANTS, ID_WIDTH};
    assert_int_equal(stream_open(STR(""), later, &info, keep_of(crew)).abbrevs.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_and_skips_numbers_of_every_length),
        TEST(faults_a_malformed_abbreviation_only_when_it_is_used),
        TEST(checks_a_count_against_the_block),
        TEST(applies_shared_abbreviations_only_to_later_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
