/* What no claim can ask of loop counts: what they rest on, and what a predicated one assumes. */
#include "harness/program.h"
#include "solve/solve.h"

/* If %i did not wrap, %sum would move by 1024 and miss its limit. It does wrap, and then hits it.
 */
static const char two_narrow_counters[] = "define void @f(i32 %n) {\n"
                                          "entry:\n"
                                          "  br label %head\n"
                                          "head:\n"
                                          "  %i = phi i8 [0, %entry], [%i.next, %latch]\n"
                                          "  %j = phi i32 [0, %entry], [%j.next, %latch]\n"
                                          "  %k = phi i16 [0, %entry], [%k.next, %latch]\n"
                                          "  %i.wide = zext i8 %i to i32\n"
                                          "  %sum = add i32 %i.wide, %j\n"
                                          "  %missed = icmp ne i32 %sum, 523520\n"
                                          "  br i1 %missed, label %latch, label %done\n"
                                          "latch:\n"
                                          "  %i.next = add i8 %i, 1\n"
                                          "  %j.next = add i32 %j, 1023\n"
                                          "  %k.next = add i16 %k, 1\n"
                                          "  %k.wide = zext i16 %k to i32\n"
                                          "  %go = icmp ult i32 %k.wide, %n\n"
                                          "  br i1 %go, label %head, label %done\n"
                                          "done:\n"
                                          "  ret void\n"
                                          "}\n";

static void an_exit_that_is_assumed_away_keeps_its_assumption(Crew *crew)
{
    const Program *program = program_of(crew, two_narrow_counters);
    const Function *function = function_of(crew, program, "@f");
    const Solution *solution = solve(program, (SolveOptions){0}, crew);
    Evolution *evolution = solution_analyse(solution, function->id, keep_of(crew), NULL)->evolution;

    Assumptions assumptions = {0};
    LoopCount count = evolution_predicated_count(evolution, (LoopId){0}, &assumptions);
    assert_int_equal(count.exact.index,
                     evolution_of(evolution, value_of(crew, function, "%n")).index);
    assert_int_equal(assumptions.count, 2);
    assert_int_equal(assumptions.items[0].left.index,
                     evolution_of(evolution, value_of(crew, function, "%i")).index);
    assert_int_equal(assumptions.items[1].left.index,
                     evolution_of(evolution, value_of(crew, function, "%k")).index);
}

/* If %i wrapped, the first two would never end. The third compares %i itself. */
static const char nests[] = "define void @widened_inside(i16 %n, i1 %again) {\n"
                            "entry:\n"
                            "  br label %head\n"
                            "head:\n"
                            "  %i = phi i8 [0, %entry], [%next, %latch]\n"
                            "  br label %inner\n"
                            "inner:\n"
                            "  %wide = sext i8 %i to i16\n"
                            "  %go = icmp slt i16 %wide, %n\n"
                            "  br i1 %go, label %body, label %done\n"
                            "body:\n"
                            "  br i1 %again, label %inner, label %latch\n"
                            "latch:\n"
                            "  %next = add nsw i8 %i, 1\n"
                            "  br label %head\n"
                            "done:\n"
                            "  ret void\n"
                            "}\n"
                            "define void @counted_inside() {\n"
                            "entry:\n"
                            "  br label %head\n"
                            "head:\n"
                            "  %i = phi i8 [0, %entry], [%next, %latch]\n"
                            "  %wide = zext i8 %i to i16\n"
                            "  br label %inner\n"
                            "inner:\n"
                            "  %j = phi i16 [0, %head], [%j.next, %inner]\n"
                            "  %j.next = add i16 %j, 1\n"
                            "  %again = icmp ne i16 %j, %wide\n"
                            "  br i1 %again, label %inner, label %latch\n"
                            "latch:\n"
                            "  %next = add nuw i8 %i, 1\n"
                            "  %go = icmp ult i16 %j, 1000\n"
                            "  br i1 %go, label %head, label %done\n"
                            "done:\n"
                            "  ret void\n"
                            "}\n"
                            "define void @tested_inside(i8 %n, i1 %again) {\n"
                            "entry:\n"
                            "  br label %head\n"
                            "head:\n"
                            "  %i = phi i8 [0, %entry], [%next, %latch]\n"
                            "  br label %inner\n"
                            "inner:\n"
                            "  %go = icmp slt i8 %i, %n\n"
                            "  br i1 %go, label %body, label %done\n"
                            "body:\n"
                            "  br i1 %again, label %inner, label %latch\n"
                            "latch:\n"
                            "  %next = add nsw i8 %i, 1\n"
                            "  br label %head\n"
                            "done:\n"
                            "  ret void\n"
                            "}\n";

/* Only undefined behaviour stops the first, and keeps the second from leaving at once. */
static const char promises[] = "declare void @llvm.assume(i1)\n"
                               "define void @assumed(i8 %start) {\n"
                               "entry:\n"
                               "  %low = and i8 %start, 63\n"
                               "  %limit = add i8 %low, 7\n"
                               "  br label %head\n"
                               "head:\n"
                               "  %i = phi i8 [%low, %entry], [%next, %head]\n"
                               "  %go = icmp ne i8 %i, %limit\n"
                               "  call void @llvm.assume(i1 %go)\n"
                               "  %next = add i8 %i, 1\n"
                               "  br label %head\n"
                               "}\n"
                               "define void @two_idle_tests(i8 %a, i8 %b) {\n"
                               "entry:\n"
                               "  br label %head\n"
                               "head:\n"
                               "  %i = phi i8 [0, %entry], [%next, %latch]\n"
                               "  %a.next = add nuw i8 %a, 1\n"
                               "  %b.next = add nuw i8 %b, 1\n"
                               "  %a.fits = icmp ne i8 %a.next, 0\n"
                               "  %b.fits = icmp ne i8 %b.next, 0\n"
                               "  %both = and i1 %a.fits, %b.fits\n"
                               "  br i1 %both, label %latch, label %done\n"
                               "latch:\n"
                               "  %next = add i8 %i, 1\n"
                               "  %go = icmp ne i8 %i, 9\n"
                               "  br i1 %go, label %head, label %done\n"
                               "done:\n"
                               "  ret void\n"
                               "}\n";

/* Of the function's first loop, which must have a bound. */
static unsigned basis_of(Crew *crew, const char *text, const char *name)
{
    const Program *program = program_of(crew, text);
    const Solution *solution = solve(program, (SolveOptions){0}, crew);
    FunctionId function = function_of(crew, program, name)->id;
    const LoopCount *count = solution_analyse(solution, function, keep_of(crew), NULL)->counts;
    assert_true(count->bounded);
    return count->rests_on;
}

static void a_flag_is_admitted_when_an_inner_loop_hands_it_on(Crew *crew)
{
    assert_int_equal(basis_of(crew, nests, "@widened_inside"), RESTS_ON_UB);
    assert_int_equal(basis_of(crew, nests, "@counted_inside"), RESTS_ON_UB);
    assert_int_equal(basis_of(crew, nests, "@tested_inside"), 0);
}

static void a_test_that_is_only_promised_to_pass_is_admitted(Crew *crew)
{
    assert_int_equal(basis_of(crew, promises, "@assumed"), RESTS_ON_UB);
    assert_int_equal(basis_of(crew, promises, "@two_idle_tests"), RESTS_ON_UB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(an_exit_that_is_assumed_away_keeps_its_assumption),
                                       TEST(a_flag_is_admitted_when_an_inner_loop_hands_it_on),
                                       TEST(a_test_that_is_only_promised_to_pass_is_admitted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
