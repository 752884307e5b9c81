/* What no claim can ask of loop counts: what they rest on, and what a predicated one assumes. */
#include <stdio.h>

#include "explain/proof.h"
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

/* A loop over %i that is left from within an inner loop, once `test` makes %go false. */
#define LEFT_FROM_INSIDE(limit, test)                         \
    "define void @f(" limit " %n, i1 %again) {\n"             \
    "entry:\n"                                                \
    "  br label %head\n"                                      \
    "head:\n"                                                 \
    "  %i = phi i8 [0, %entry], [%next, %latch]\n"            \
    "  br label %inner\n"                                     \
    "inner:\n" test "  br i1 %go, label %body, label %done\n" \
    "body:\n"                                                 \
    "  br i1 %again, label %inner, label %latch\n"            \
    "latch:\n"                                                \
    "  %next = add nsw i8 %i, 1\n"                            \
    "  br label %head\n"                                      \
    "done:\n"                                                 \
    "  ret void\n"                                            \
    "}\n"

/* If %i wrapped, the second and the third would never end. */
static const char tested_inside[] = LEFT_FROM_INSIDE("i8", "  %go = icmp slt i8 %i, %n\n");
static const char widened_inside[] = LEFT_FROM_INSIDE("i16", "  %wide = sext i8 %i to i16\n"
                                                             "  %go = icmp slt i16 %wide, %n\n");
static const char counted_inside[] = "define void @f() {\n"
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
                                     "}\n";

/* What the first loop of the function rests on. It must have a bound. */
static const char *basis_of(Crew *crew, const Solution *solution, const char *name)
{
    static const char *const words[] = {[0] = "nothing",
                                        [RESTS_ON_UB] = "no-ub",
                                        [RESTS_ON_PROGRESS] = "progress",
                                        [RESTS_ON_UB | RESTS_ON_PROGRESS] = "no-ub and progress"};
    FunctionId function = function_of(crew, solution->program, name)->id;
    const LoopCount *count = solution_analyse(solution, function, keep_of(crew), NULL)->counts;
    assert_true(count->bounded);
    return words[count->rests_on];
}

static const Solution *solution_of(Crew *crew, const char *text)
{
    return solve(program_of(crew, text), (SolveOptions){0}, crew);
}

static void a_flag_is_admitted_when_an_inner_loop_hands_it_on(Crew *crew)
{
    assert_string_equal(basis_of(crew, solution_of(crew, tested_inside), "@f"), "nothing");
    assert_string_equal(basis_of(crew, solution_of(crew, widened_inside), "@f"), "no-ub");
    assert_string_equal(basis_of(crew, solution_of(crew, counted_inside), "@f"), "no-ub");
}

static const char labels[] = "cases/bounds/labels.ll";

static void each_bound_rests_on_what_its_case_says(Crew *crew)
{
    const char *text = str_copy(keep_of(crew), file_text(labels, keep_of(crew))).bytes;
    const Solution *solution = solution_of(crew, text);
    unsigned checked = 0;
    for (const char *line = text; (line = strstr(line, "; RESTS ")); line++, checked++) {
        char name[100], expected[100];
        assert_int_equal(sscanf(line, "; RESTS %99s on %99[^\n]", name, expected), 2);
        const char *found = basis_of(crew, solution, name);
        if (strcmp(found, expected) != 0)
            fail_msg("%s rests on %s", name, found);
    }
    assert_true(checked > 0);
}

static void a_proof_names_the_calls_that_must_return(Crew *crew)
{
    Arena *keep = keep_of(crew);
    const Program *program = program_of_bytes(crew, file_text(labels, keep), (LoadOptions){0});
    const Solution *traced = solve(program, (SolveOptions){.traced = true}, crew);
    Claims claims = claims_parse(program, str_of("loop @lands_past_call %head max<=3"), keep);
    Arena work = crew->workers[0].work;
    Proof proof = prover_tell(prover_new(traced, &work), claims.items, WHOLE_PROOF, keep);
    bool assumes_progress = false;
    for (uint32_t i = 0; i < proof.count; i++)
        assumes_progress |= rule_info[proof.lines[i].rule].basis == FROM_PROGRESS;
    assert_true(proof.proved && assumes_progress);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(an_exit_that_is_assumed_away_keeps_its_assumption),
                                       TEST(a_flag_is_admitted_when_an_inner_loop_hands_it_on),
                                       TEST(each_bound_rests_on_what_its_case_says),
                                       TEST(a_proof_names_the_calls_that_must_return)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
