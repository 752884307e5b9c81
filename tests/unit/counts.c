/* What no claim can ask of loop counts: the assumptions of a predicated one. */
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

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(an_exit_that_is_assumed_away_keeps_its_assumption)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
