/* Input that must be refused: the error's place, its cause, and the limits. */
#include "harness/program.h"

typedef struct {
    Crew *crew;
    Str text;
} Attempt;

static void load(void *context)
{
    Attempt *attempt = context;
    program_of_bytes(attempt->crew, attempt->text, (LoadOptions){0});
}

/* Null if the text is read. */
static const Error *error_of(Crew *crew, Str text)
{
    Trap *trap = &crew->workers[0].trap;
    return trap_run(trap, load, &(Attempt){crew, text}) ? NULL : &trap->error;
}

/* In `marked`, a `^` stands before the place of the error. */
typedef struct {
    const char *marked, *words;
} Mistake;

static void check_mistakes(Crew *crew, const Mistake *mistakes, size_t count)
{
    for (const Mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        const char *mark = strchr(mistake->marked, '^');
        size_t offset = mark ? (size_t)(mark - mistake->marked) : NO_OFFSET;
        Buffer text = {.arena = keep_of(crew)};
        put_str(&text, (Str){mistake->marked, mark ? offset : 0});
        put(&text, mark ? mark + 1 : mistake->marked);
        const Error *error = error_of(crew, buffer_text(&text));
        if (!error)
            fail_msg("accepted: %s", mistake->marked);
        else if (error->offset != offset || !strstr(error->message, mistake->words))
            fail_msg("%s\nat %zu, not %zu: %s", mistake->marked, error->offset, offset,
                     error->message);
    }
}

#define BODY(instructions) "define void @f(i8 %x, ptr %p) { " instructions " ret void }"

static void other_files_are_named(Crew *crew)
{
    static const Mistake mistakes[] = {
        {"^#include <stdio.h>\nint main() {}", "clang -S -emit-llvm"},
        {"/* A comment. */\n^int main() {}", "clang -S -emit-llvm"},
        {"^fn main() {}", "rustc --emit=llvm-ir"},
        {"\t^.text\n\t.file \"a.c\"", "assembly"},
        {"\177ELF\2\1\1", "object file"},
        {"!<arch>\nfoo.o", "archive"},
        {"\x1f\x8b\x08", "compressed"},
        {"\xff\xfe;", "UTF-16"},
        {"^!0 = metadata !{}", "3.5 or older"},
    };
    check_mistakes(crew, mistakes, COUNT_OF(mistakes));
}

static void wrong_names_are_named(Crew *crew)
{
    static const Mistake mistakes[] = {
        {BODY("%a = add i8 ^%y, 1"), "the value `%y` is not defined"},
        {BODY("br label ^%out"), "the block `%out` is not defined"},
        {BODY("call void ^@g()"), "`@g` is not defined"},
        {BODY("%a = alloca ^%T"), "the type `%T` is not defined"},
        {BODY("%a = load i8, ptr %p, !range ^!7"), "`!7` is not defined"},
        {BODY("%^x = add i8 1, 1"), "`%x` is defined twice"},
        {BODY("%2 = add i8 1, 1 %^1 = add i8 1, 1"), "next free number is 3"},
        {BODY("^%a = store i8 1, ptr %p"), "has no result"},
        {"@g = global ptr ^@h", "`@h` is not defined"},
        {"declare void @f()\ndeclare void ^@\"f\"()", "defined twice"},
        {"@g = external global ^%T", "the type `%T` is not defined"},
        {"^%T = type { [2 x %T] }", "contains itself"},
        {"@g = external addrspace(^\"far\") global i8", "names no address space \"far\""},
    };
    check_mistakes(crew, mistakes, COUNT_OF(mistakes));
}

static void wrong_syntax_is_named(Crew *crew)
{
    static const Mistake mistakes[] = {
        {BODY("%a = ^addd i8 1, 1"), "`addd` is not an instruction"},
        {BODY("call void %p()\n^stor i8 1, ptr %p"), "`stor` is not an instruction"},
        {BODY("%a = add i8 1 ^1"), "expected `,`, but found `1`"},
        {BODY("%a = add ^exact i8 1, 1"), "`add` cannot have the flag `exact`"},
        {BODY("%a = load i8, ptr %p, align ^3"), "power of two"},
        {BODY("%a = add i8 1, 1 ^next:"), "no terminator"},
        {"define void @f() {^}", "needs a block"},
        {"declare void @f()\n^target datalayout = \"e\"\n", "top of the file"},
        {"^target datalayout = \"po1:32:32\"", "'po1:32:32' of the data layout"},
        {BODY("%a = load ^b8, ptr %p"), "`b8` is a byte type"},
    };
    check_mistakes(crew, mistakes, COUNT_OF(mistakes));
}

static void wrong_types_are_named(Crew *crew)
{
    static const Mistake mistakes[] = {
        {BODY("%a = add i16 ^%x, 1"), "`%x` has type `i8`, but is used here as `i16`"},
        {BODY("%a = add i16 ^%b, 1 %b = add i8 1, 1"), "`%b` has type `i8`"},
        {BODY("%a = add i8 ^null, 1"), "`null` is not a constant of type `i8`"},
        {BODY("%a = fadd float ^1, 1.0"), "`1` is not a constant of type `float`"},
        {BODY("%a = add i256 ^-inf, 1"), "`-inf` is not a constant of type `i256`"},
        {BODY("^%a = add ptr %p, %p"), "works on integers, not on `ptr`"},
        {BODY("^%a = zext i8 %x to i8"), "cannot turn `i8` into `i8`"},
        {BODY("^%a = bitcast ptr %p to i64"), "cannot turn `ptr` into `i64`"},
        {BODY("^%a = load i8, i8 %x"), "needs a pointer"},
        {BODY("^%a = select i8 %x, i8 1, i8 2"), "type `i1` where it has one of `i8`"},
        {BODY("^%a = getelementptr {i8}, ptr %p, i32 0, i32 1"), "selects no part"},
        {BODY("^%a = getelementptr {i8}, ptr %p, i32 0, i8 %x"), "selects no part"},
        {BODY("%a = extractvalue {i8} undef, ^1"), "has no field 1"},
        {BODY("^call void (i8) %p()"), "wrong number of arguments"},
        {BODY("^call void %p(i8 nonnull %x)"), "attribute for pointers"},
        {BODY("^call void %p(i8 range(i16 0, 1) %x)"), "range of another type"},
        {BODY("^store i8 trunc (i1 true to i8), ptr %p"), "cannot turn `i1` into `i8`"},
        {BODY("^ret i8 %x"), "returns `i8` from a function that returns `void`"},
        {BODY("^switch i8 %x, label %a [i8 1, label %a i8 1, label %a] a:"), "two cases"},
        {BODY("br label %a a: %b = add i8 1, 1 ^%c = phi i8 [1, %0]"), "at the top"},
        {BODY("^%a = add i8 %b, 1 %b = add i8 1, 1"), "%b"},
        {"^declare i8 @f(ptr returned)", "`returned`"},
        {"^declare ptr @f(i8) allocsize(1)", "allocsize"},
    };
    check_mistakes(crew, mistakes, COUNT_OF(mistakes));
}

/* Each cut falls inside the function, or leaves it without its metadata. */
static void every_truncation_is_noticed(Crew *crew)
{
    const char *text = "define i8 @f(i8 noundef %x) #0 {\n"
                       "  %a = call i8 @f(i8 %x), !note !0\n  ret i8 %a\n}\n"
                       "attributes #0 = { \"key\"=\"value\" }\n!0 = !{!\"text\"}";
    assert_null(error_of(crew, str_of(text)));
    for (size_t length = strlen("define"); length < strlen(text); length++) {
        const Error *error = error_of(crew, (Str){text, length});
        if (!error || !strstr(error->message, "truncated"))
            fail_msg("cut at %zu: %s", length, error ? error->message : "accepted");
    }
}

static const Error *error_of_nest(Crew *crew, const char *const parts[5], size_t depth)
{
    Buffer text = {.arena = keep_of(crew)};
    for (size_t part = 0; part < 5; part++)
        for (size_t i = 0; i < (part % 2 ? depth : 1); i++)
            put(&text, parts[part]);
    return error_of(crew, buffer_text(&text));
}

static void nesting_has_a_limit(Crew *crew)
{
    static const char *const nests[][5] = {
        {"@g = external global ", "[1 x ", "i8", "]", ""},
        {"@g = external global ", "void (", "i8", ")*", ""},
        {"define i8 @f() { ret i8 ", "add (i8 1, i8 ", "1", ")", " }"},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        assert_null(error_of_nest(crew, nests[i], LIMIT_NESTING));
        const Error *error = error_of_nest(crew, nests[i], LIMIT_NESTING + 1);
        assert_true(error && error->kind == ERROR_LIMIT);
    }
    static const char *const metadata[5] = {"!0 = ", "!{", "", "}", ""};
    assert_null(error_of_nest(crew, metadata, 100000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(other_files_are_named), TEST(wrong_names_are_named),       TEST(wrong_syntax_is_named),
        TEST(wrong_types_are_named), TEST(every_truncation_is_noticed), TEST(nesting_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
