/* A module must read alike as bitcode and as text, and take the same edits alike. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bitcode/bitcode.h"
#include "bitcode/operations.h"
#include "describe.h"
#include "harness/harness.h"
#include "harness/program.h"
#include "random_edits.h"

/* Set by `main`. The release is that of the LLVM tools to run. */
static glob_t inputs;
static unsigned release = USUAL_RELEASE;
static uint64_t seed_count = 1;

/* What a shell command makes of `input`; the bytes are null if it fails. `$V` is the release. */
static Str piped(Crew *crew, const char *command, Str input)
{
    char path[] = "/tmp/irfacts-test-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_int_equal(fwrite(input.bytes, 1, input.length, file), input.length);
    fclose(file);
    Buffer line = {.arena = keep_of(crew)}, out = {.arena = keep_of(crew)};
    put_format(&line, "V=%u; (%s) <%s%c", release, command, path, 0);
    FILE *pipe = popen(line.bytes, "r");
    char chunk[4096];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, pipe));)
        put_str(&out, (Str){chunk, length});
    bool is_done = pclose(pipe) == 0;
    unlink(path);
    return is_done ? buffer_text(&out) : (Str){0};
}

static Str assembled(Crew *crew, Str text)
{
    return piped(crew, "llvm-as-$V -o -", text);
}

static const Program *loaded(Crew *crew, Str bytes)
{
    assert_non_null(bytes.bytes);
    return program_of_bytes(crew, bytes, (LoadOptions){release});
}

static Str described(Crew *crew, const Program *program)
{
    return describe_module(&program->module, keep_of(crew), crew->workers[0].scratch);
}

static Str edited(Crew *crew, const Program *program, uint64_t seed)
{
    Edits edits = random_edits(program, seed, keep_of(crew));
    Buffer out = {.arena = keep_of(crew)};
    program_write(program, &edits, &out, crew);
    return buffer_text(&out);
}

static Str line_around(Str text, size_t at)
{
    size_t start = at, end = at;
    while (start && text.bytes[start - 1] != '\n')
        start--;
    while (end < text.length && text.bytes[end] != '\n')
        end++;
    return (Str){text.bytes + start, end - start};
}

static void assert_same_lines(Str of_text, Str of_bitcode)
{
    size_t at = 0;
    while (at < of_text.length && at < of_bitcode.length &&
           of_text.bytes[at] == of_bitcode.bytes[at])
        at++;
    if (!str_equal(of_text, of_bitcode))
        fail_msg("text:    %.*s\nbitcode: %.*s", STR_ARGS(line_around(of_text, at)),
                 STR_ARGS(line_around(of_bitcode, at)));
}

/* New values have names only in text, and debug records may stand before or after one, which can
 * change how metadata is numbered. So the records go to the end, and the numbers go. Comments go
 * too, since they list predecessors in the order of a use list. */
static Str normalised(Crew *crew, Str bitcode)
{
    assert_non_null(bitcode.bytes);
    Str text = piped(crew, "opt-$V -S -discard-value-names", bitcode);
    assert_non_null(text.bytes);
    return piped(crew,
                 "sed -E 's/![0-9]+/!N/g; /^!/d; s/; preds.*//' | "
                 "awk '/#dbg_|@llvm.dbg/ { late[n++] = $0; next } "
                 "{ print } END { for (i = 0; i < n; i++) print late[i] }'",
                 text);
}

/* LLVM renews old spellings as it assembles, so the text to compare with is what it prints. */
static void check_bitcode(Crew *crew, Str bitcode)
{
    const Program *from_bitcode = loaded(crew, bitcode);
    const Program *from_text = loaded(crew, piped(crew, "llvm-dis-$V", bitcode));
    assert_true(from_bitcode->module.is_bitcode);
    assert_same_lines(described(crew, from_text), described(crew, from_bitcode));

    for (uint64_t seed = 1; seed <= seed_count; seed++) {
        Str written = edited(crew, from_bitcode, seed);
        assert_memory_equal(written.bytes, bitcode.bytes, 4);
        assert_same_lines(normalised(crew, assembled(crew, edited(crew, from_text, seed))),
                          normalised(crew, written));
        assert_same_lines(described(crew, loaded(crew, piped(crew, "llvm-dis-$V", written))),
                          described(crew, loaded(crew, written)));
    }
}

static void reads_and_writes_as_text_does(Crew *crew)
{
    assert_true(inputs.gl_pathc > 0);
    for (size_t i = 0; i < inputs.gl_pathc; i++) {
        Str bytes = file_text(inputs.gl_pathv[i], keep_of(crew));
        check_bitcode(crew, is_bitcode(bytes) ? bytes : assembled(crew, bytes));
    }
}

static Str sample(Crew *crew, const char *command)
{
    Str bitcode = piped(crew, command, file_text("bitcode/modules/debug.ll", keep_of(crew)));
    assert_non_null(bitcode.bytes);
    return bitcode;
}

static void keeps_calls_of_debug_intrinsics(Crew *crew)
{
    Str bitcode = piped(crew, "llvm-as-14 -o -", file_text("bitcode/typed.ll", keep_of(crew)));
    release = 14;
    const Program *program = loaded(crew, bitcode);
    const Function *function = function_of(crew, program, "@sum");
    assert_true(program->module.has_typed_pointers);
    assert_int_equal(program->module.lazy->bindings(function, keep_of(crew)).count, 3);
    check_bitcode(crew, bitcode);
    release = USUAL_RELEASE;
}

static void takes_the_release_from_the_producer(Crew *crew)
{
    Str old = piped(crew, "llvm-as-14 -o -", STR("declare void @f()")),
        new = sample(crew, "llvm-as-22 -o -");
    assert_int_equal(program_of_bytes(crew, old, (LoadOptions){0})->module.release, 14);
    assert_int_equal(program_of_bytes(crew, old, (LoadOptions){22})->module.release, 14);
    assert_int_equal(program_of_bytes(crew, new, (LoadOptions){0})->module.release, 22);
    assert_int_equal(program_of_bytes(crew, new, (LoadOptions){19})->module.release, 19);
}

static void mends_the_wrapper(Crew *crew)
{
    Str bitcode = sample(crew, "opt-22 -mtriple=arm64-apple-macosx13.0.0 -o -");
    assert_memory_equal(bitcode.bytes, "\xde\xc0\x17\x0b", 4);
    check_bitcode(crew, bitcode);
    assert_int_equal(edited(crew, loaded(crew, bitcode), 1).length % 16, 0);
}

/* `llvm-extract` reads one body alone, by the offsets. */
static void mends_offsets_and_hash(Crew *crew)
{
    Str bitcode = sample(crew, "opt-22 -module-summary -module-hash -o -");
    const Program *program = loaded(crew, bitcode);
    Str first = edited(crew, program, 1), second = edited(crew, program, 2);
    const char *extract = "llvm-extract-22 -func=last -S -o - | grep '^define'";
    assert_true(piped(crew, extract, first).length > 0);
    const char *hash = "llvm-bcanalyzer-22 -dump | grep '<HASH'";
    assert_true(piped(crew, hash, first).length > 0);
    assert_false(str_equal(piped(crew, hash, first), piped(crew, hash, bitcode)));
    assert_false(str_equal(piped(crew, hash, first), piped(crew, hash, second)));
    const char *symbols = "llvm-nm-22 -";
    assert_true(str_equal(piped(crew, symbols, first), piped(crew, symbols, bitcode)));
}

static void copies_a_module_without_edits(Crew *crew)
{
    Str bitcode = sample(crew, "llvm-as-22 -o -");
    const Program *program = loaded(crew, bitcode);
    Edits none = {NEW(keep_of(crew), FunctionEdits, program->module.function_count)};
    Buffer out = {.arena = keep_of(crew)};
    program_write(program, &none, &out, crew);
    assert_true(str_equal(buffer_text(&out), bitcode));
}

typedef struct {
    Crew *crew;
    Str bytes;
} Attempt;

static void read_and_write(void *context)
{
    Attempt *attempt = context;
    const Program *program = program_of_bytes(attempt->crew, attempt->bytes, (LoadOptions){0});
    described(attempt->crew, program);
    edited(attempt->crew, program, 1);
}

/* The message, or null if the bytes are read and written. */
static const char *refusal(Crew *crew, Str bytes)
{
    Worker *worker = &crew->workers[0];
    Arena before = worker->keep;
    bool is_done = trap_run(&worker->trap, read_and_write, &(Attempt){crew, bytes});
    worker->keep = before;
    assert_true(is_done || worker->trap.error.kind == ERROR_INPUT ||
                worker->trap.error.kind == ERROR_LIMIT);
    return is_done ? NULL : worker->trap.error.message;
}

static void says_that_a_file_is_cut_short(Crew *crew)
{
    Str bitcode = sample(crew, "llvm-as-22 -o -");
    for (size_t length = 4; length + 4 <= bitcode.length; length += 3) {
        const char *message = refusal(crew, (Str){bitcode.bytes, length});
        assert_non_null(message);
        assert_non_null(strstr(message, "cut short"));
    }
}

static void refuses_several_modules(Crew *crew)
{
    Str both = sample(
        crew, "llvm-as-22 -o - | { F=$(mktemp); cat >$F; llvm-cat-22 -b -o - $F $F; rm $F; }");
    assert_non_null(strstr(refusal(crew, both), "llvm-modextract"));
}

/* The two modules first differ in the lowest bit of the flags, which has two others above it. */
static void refuses_a_flag_of_a_later_release(Crew *crew)
{
    Str nuw = assembled(crew, STR("define i8 @f(i8 %x) { %a = add nuw i8 %x, 1 ret i8 %a }")),
        nsw = assembled(crew, STR("define i8 @f(i8 %x) { %a = add nsw i8 %x, 1 ret i8 %a }"));
    char *bytes = NEW_COPY(keep_of(crew), char, nuw.bytes, nuw.length);
    size_t bit = 0;
    while (!((nuw.bytes[bit / 8] ^ nsw.bytes[bit / 8]) >> bit % 8 & 1))
        bit++;
    bit++;
    bytes[bit / 8] ^= (char)(1 << bit % 8);
    assert_null(refusal(crew, (Str){bytes, nuw.length}));
    bit++;
    bytes[bit / 8] ^= (char)(1 << bit % 8);
    assert_non_null(strstr(refusal(crew, (Str){bytes, nuw.length}), "`add` has a flag"));
}

/* The fields are those that LLVM 23 writes for `ninf`, `nnan nneg` and `reassoc`. */
static void knows_fast_math_on_conversions(Crew *crew)
{
    (void)crew;
    assert_int_equal(flags_of_field(OP_SITOFP, 4), FLAG_FAST_MATH);
    assert_int_equal(flags_of_field(OP_UITOFP, 8), FLAG_FAST_MATH);
    assert_int_equal(flags_of_field(OP_UITOFP, 5), FLAG_FAST_MATH | FLAG_NNEG);
    assert_int_equal(flags_of_field(OP_UITOFP, 256), 0);
}

static void survives_flipped_bits(Crew *crew)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < inputs.gl_pathc; i++) {
        Str bitcode = assembled(crew, file_text(inputs.gl_pathv[i], keep_of(crew)));
        char *bytes = NEW_COPY(keep_of(crew), char, bitcode.bytes, bitcode.length);
        uint32_t refused = 0;
        for (unsigned round = 0; round < 2000; round++) {
            uint32_t bit = 32 + random_below(&seed, 8 * (uint32_t)bitcode.length - 32);
            bytes[bit / 8] ^= (char)(1 << bit % 8);
            refused += refusal(crew, (Str){bytes, bitcode.length}) != NULL;
            bytes[bit / 8] = bitcode.bytes[bit / 8];
        }
        assert_in_range(refused, 100, 1999);
    }
}

/* With arguments, `[RELEASE] FILE...`, it only compares those files. */
int main(int count, char **arguments)
{
    const struct CMUnitTest comparison[] = {TEST(reads_and_writes_as_text_does)};
    if (count > 1) {
        int first = strspn(arguments[1], "0123456789") == strlen(arguments[1]) ? 2 : 1;
        release = first == 2 ? (unsigned)strtoul(arguments[1], NULL, 10) : release;
        inputs = (glob_t){.gl_pathc = (size_t)(count - first), .gl_pathv = arguments + first};
        return cmocka_run_group_tests(comparison, NULL, NULL);
    }
    glob("bitcode/modules/*.ll", 0, NULL, &inputs);
    seed_count = 4;
    const struct CMUnitTest tests[] = {
        comparison[0],
        TEST(keeps_calls_of_debug_intrinsics),
        TEST(takes_the_release_from_the_producer),
        TEST(mends_the_wrapper),
        TEST(mends_offsets_and_hash),
        TEST(copies_a_module_without_edits),
        TEST(says_that_a_file_is_cut_short),
        TEST(refuses_several_modules),
        TEST(refuses_a_flag_of_a_later_release),
        TEST(knows_fast_math_on_conversions),
        TEST(survives_flipped_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
