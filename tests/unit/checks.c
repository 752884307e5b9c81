/* Which facts `instrument` checks. What the checks do when they run is tested under real/. */
#include "rewrite/instrument.h"

#include "harness/program.h"

static const char *instrumented(const Buffer *text, Crew *crew)
{
    const Program *program = program_of_bytes(crew, buffer_text(text), (LoadOptions){0});
    Edits edits = instrument_module(solve(program, (SolveOptions){0}, crew), (Checks){0}, crew);
    Buffer out = {.arena = keep_of(crew)};
    program_write(program, &edits, &out, crew);
    return str_copy(keep_of(crew), buffer_text(&out)).bytes;
}

/* The inner loop starts where the outer one stands. */
static const char *nest_instrumented(const char *call_attrs, Crew *crew)
{
    Buffer text = {.arena = keep_of(crew)};
    put_format(&text,
               "declare i32 @mark() %s\n"
               "define void @f() {\n"
               "entry:\n  br label %%outer\n"
               "outer:\n  %%i = phi i8 [ 0, %%entry ], [ %%i.next, %%latch ]\n  br label %%inner\n"
               "inner:\n  %%j = phi i8 [ %%i, %%outer ], [ %%j.next, %%inner ]\n"
               "  %%j.next = add i8 %%j, 1\n  %%more = icmp ne i8 %%j, 9\n"
               "  br i1 %%more, label %%inner, label %%latch\n"
               "latch:\n  %%r = call i32 @mark()\n  %%i.next = add i8 %%i, 1\n  br label %%outer\n"
               "}\n",
               call_attrs);
    return instrumented(&text, crew);
}

static void no_count_is_computed_from_rounds_that_a_jump_may_undo(Crew *crew)
{
    assert_non_null(strstr(nest_instrumented("", crew), "%inner takes exactly"));
    const char *beside_setjmp = nest_instrumented("returns_twice", crew);
    assert_null(strstr(beside_setjmp, "%inner takes exactly"));
    assert_non_null(strstr(beside_setjmp, "%inner takes at most"));
}

static const char *store_instrumented(const char *layout, Crew *crew)
{
    Buffer text = {.arena = keep_of(crew)};
    put_format(&text,
               "target datalayout = \"%s\"\n"
               "define void @f(ptr %%p) {\n  store i8 0, ptr %%p\n  ret void\n}\n",
               layout);
    return instrumented(&text, crew);
}

static void only_the_address_of_a_pointer_is_checked(Crew *crew)
{
    assert_non_null(strstr(store_instrumented("p:32:32:32:16", crew), ", 65535\n"));
    assert_null(strstr(store_instrumented("p:32:32", crew), " and "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(no_count_is_computed_from_rounds_that_a_jump_may_undo),
                                       TEST(only_the_address_of_a_pointer_is_checked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
