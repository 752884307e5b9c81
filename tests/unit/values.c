/* What the value layer promises beyond single facts: answers that do not depend on the order of the
 * questions, and no limit on how far poison or a guard reaches. Also what no claim can state. */
#include "harness/program.h"
#include "solve/solve.h"
#include "value/poison.h"

static const char tangled[] = "define void @f(i16 noundef %n, i16 %m) {\n"
                              "entry:\n"
                              "  br label %outer\n"
                              "outer:\n"
                              "  %i = phi i16 [0, %entry], [%i.next, %latch]\n"
                              "  %sum = phi i16 [6, %entry], [%part, %latch]\n"
                              "  %go = icmp slt i16 %i, 100\n"
                              "  br i1 %go, label %inner, label %done\n"
                              "inner:\n"
                              "  %j = phi i16 [%i, %outer], [%j.next, %step]\n"
                              "  %part = phi i16 [%sum, %outer], [%chosen, %step]\n"
                              "  %below = icmp slt i16 %j, %part\n"
                              "  br i1 %below, label %step, label %latch\n"
                              "step:\n"
                              "  %j.next = add i16 %j, 2\n"
                              "  %raised = add nsw i16 %part, 3\n"
                              "  %large = icmp sgt i16 %raised, 900\n"
                              "  %chosen = select i1 %large, i16 6, i16 %raised\n"
                              "  br label %inner\n"
                              "latch:\n"
                              "  %low = and i16 %j, 3\n"
                              "  %i.next = add nsw i16 %i, %low\n"
                              "  br label %outer\n"
                              "done:\n"
                              "  ret void\n"
                              "}\n";

static Values *fresh_values(Crew *crew, const Program *program)
{
    const Solution *solution = solve(program, (SolveOptions){0}, crew);
    FunctionId id = function_of(crew, program, "@f")->id;
    return solution_analyse_uncounted(solution, id, &crew->workers->keep, NULL)->values;
}

static void ask_about(Values *values, ValueId value)
{
    if (values_width(values, value))
        (void)values_range(values, value);
    (void)poison_is_ub(values, value);
    (void)never_undef(values, value);
}

static void answers_do_not_depend_on_the_order_of_questions(Crew *crew)
{
    const Program *program = program_of(crew, tangled);
    Values *first = fresh_values(crew, program);
    uint32_t count = first->function->instruction_end;
    uint64_t seed = 1;
    for (unsigned round = 0; round < 200; round++) {
        Values *second = fresh_values(crew, program);
        for (unsigned i = 0; i < 4; i++)
            ask_about(second, (ValueId){random_below(&seed, count)});
        for (ValueId id = {0}; id.index < count; id.index++) {
            assert_int_equal(poison_is_ub(first, id), poison_is_ub(second, id));
            assert_int_equal(never_undef(first, id), never_undef(second, id));
            assert_true(!values_width(first, id) ||
                        range_equal(values_range(first, id), values_range(second, id)));
        }
    }
    Range part = values_range(first, value_of(crew, first->function, "%part"));
    assert_true(part.smin >= 0 &&
                values_multiple(first, value_of(crew, first->function, "%part")) == 3);
}

enum { LENGTH = 100000 };

/* `%v0` feeds both arms of a select through a chain each, and the result is a divisor. */
static void poison_crosses_any_number_of_instructions(Crew *crew)
{
    Buffer text = {.arena = &crew->workers->keep};
    put(&text, "define i8 @f(i8 %v0, i8 %other, i1 %c) {\n  %w0 = xor i8 %v0, 1\n");
    for (unsigned i = 0; i < LENGTH; i++)
        put_format(&text, "  %%v%u = add i8 %%v%u, 1\n  %%w%u = mul i8 %%w%u, 3\n", i + 1, i, i + 1,
                   i);
    put_format(&text,
               "  %%either = select i1 %%c, i8 %%v%u, i8 %%w%u\n"
               "  %%quotient = udiv i8 %%other, %%either\n  ret i8 %%quotient\n}\n",
               LENGTH, LENGTH);
    Values *values =
        fresh_values(crew, program_of_bytes(crew, buffer_text(&text), (LoadOptions){0}));
    ValueId source = value_of(crew, values->function, "%v0");
    ValueId one_arm = value_of(crew, values->function, "%v1");
    ValueId either = value_of(crew, values->function, "%either");
    assert_true(poison_is_ub(values, source));
    assert_false(poison_is_ub(values, value_of(crew, values->function, "%other")));
    assert_true(poison_implies(values, source, either));
    assert_true(poison_implies(values, value_of(crew, values->function, "%w100000"), one_arm));
}

/* Each guard raises the bound by one. After they have all ended, none of them counts. */
static void every_one_of_many_guards_counts(Crew *crew)
{
    Buffer text = {.arena = &crew->workers->keep};
    put(&text, "define void @f(i32 %n) {\n");
    for (unsigned i = 0; i < LENGTH; i++)
        put_format(&text,
                   "  %%c%u = icmp ne i32 %%n, %u\n  br i1 %%c%u, label %%b%u, label %%out\nb%u:\n",
                   i, i, i, i, i);
    put(&text, "  %inside = add i32 %n, 0\n  br label %out\n"
               "out:\n  %outside = add i32 %n, 0\n  ret void\n}\n");
    Values *values =
        fresh_values(crew, program_of_bytes(crew, buffer_text(&text), (LoadOptions){0}));
    assert_int_equal(values_range(values, value_of(crew, values->function, "%inside")).umin,
                     LENGTH);
    assert_true(range_is_full(values_range(values, value_of(crew, values->function, "%outside"))));
}

/* In address space 1, the address is the low half of a pointer. */
static void the_sign_of_an_address_is_no_other_bit(Crew *crew)
{
    const Program *program =
        program_of(crew, "target datalayout = \"p1:128:128:128:64\"\n"
                         "define void @f(ptr noundef %plain, ptr addrspace(1) noundef %wide) {\n"
                         "  %first = icmp slt ptr %plain, null\n"
                         "  %second = icmp slt ptr addrspace(1) %wide, null\n"
                         "  %both = and i1 %first, %second\n"
                         "  br i1 %both, label %yes, label %no\n"
                         "yes:\n  %at = freeze i1 %both\n  ret void\n"
                         "no:\n  ret void\n}\n");
    Values *values = fresh_values(crew, program);
    const Function *function = values->function;
    ValueId at = value_of(crew, function, "%at");
    assert_true(values_range_at(values, value_of(crew, function, "%plain"), at).smax < 0);
    assert_true(values_bits_at(values, value_of(crew, function, "%wide"), at).ones == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(answers_do_not_depend_on_the_order_of_questions),
        TEST(poison_crosses_any_number_of_instructions),
        TEST(every_one_of_many_guards_counts),
        TEST(the_sign_of_an_address_is_no_other_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
