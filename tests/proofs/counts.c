/* Proves the count and the bound that the library gives for each of a family of loops.
 *
 * A counterexample is a defined run that leaves in another round than the count says, or, unless
 * the loop must make progress, one that never leaves. "All earlier rounds repeat" is stated of a
 * few rounds only, which can only let in more counterexamples. If one turns up at 8 bits or fewer,
 * it is stated of every round. */
#include "proofs/proofs.h"
#include "solve/solve.h"

typedef struct {
    Z3_context z3;
    const Program *program;
    const LoopFacts *facts;
    unsigned round_width;
    Arena *arena;
} Problem;

/* The round is defined and takes the backedge, unless it is not before `end`. */
static Z3_ast repeats_before(const Problem *problem, Z3_ast round, Z3_ast end)
{
    Z3_context z3 = problem->z3;
    Run run = run_encode(z3, problem->program, round, problem->arena);
    return Z3_mk_implies(z3, Z3_mk_bvult(z3, round, end),
                         z3_and(z3, run.repeats, Z3_mk_not(z3, run.is_undefined)));
}

/* Counters come round after 2^width rounds, so one that repeats past that repeats for ever. */
static Z3_ast counterexample(const Problem *problem, bool of_every_round)
{
    Z3_context z3 = problem->z3;
    const LoopFacts *facts = problem->facts;
    unsigned width = problem->round_width;
    Z3_ast last = Z3_mk_const(z3, Z3_mk_string_symbol(z3, "last"), Z3_mk_bv_sort(z3, width));
    Z3_ast period = z3_number(z3, int_sign_bit(width), width), one = z3_number(z3, 1, width);
    Run run = run_encode(z3, problem->program, last, problem->arena);
    Z3_ast leaves = z3_and(z3, Z3_mk_not(z3, run.repeats), Z3_mk_bvult(z3, last, period));
    Z3_ast spins = attrs_have(run.function->attrs->function, MUSTPROGRESS)
                       ? Z3_mk_false(z3)
                       : z3_and(z3, run.repeats, Z3_mk_eq(z3, last, period));

    Int most = facts->bounded ? MIN_OF(facts->max, int_mask(width)) : int_mask(width);
    Z3_ast max = z3_number(z3, most, width), count = last;
    if (facts->exact)
        count = z3_resize(z3, formula_encode(&run, facts->exact, problem->arena), width, false);
    Z3_ast is_wrong =
        z3_or(z3, Z3_mk_not(z3, Z3_mk_eq(z3, last, count)), Z3_mk_bvugt(z3, last, max));
    Z3_ast all =
        z3_and(z3, z3_or(z3, spins, z3_and(z3, leaves, is_wrong)),
               z3_and(z3, run.entered[facts->header.index], Z3_mk_not(z3, run.is_undefined)));

    Z3_ast rounds[] = {z3_number(z3, 0, width), Z3_mk_bvsub(z3, last, one), count, max};
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        all = z3_and(z3, all, repeats_before(problem, rounds[i], last));
    for (Int round = 1; of_every_round && round < int_sign_bit(width); round++)
        all = z3_and(z3, all, repeats_before(problem, z3_number(z3, round, width), last));
    return all;
}

static void prove_count(Z3_context z3, const Program *program, Campaign *campaign, Crew *crew)
{
    const LoopFacts *facts =
        solution_facts(solve(program, (SolveOptions){0}, crew), (FunctionId){0})->loops;
    if (!facts->exact && !facts->bounded) {
        campaign->unchanged++;
        return;
    }
    Problem problem = {z3, program, facts, campaign->width + ROUND_BITS, &crew->workers->keep};
    Outcome outcome = never_holds(z3, counterexample(&problem, false), campaign, false);
    if (outcome == REFUTED)
        outcome = campaign->width > 8
                      ? UNDECIDED
                      : never_holds(z3, counterexample(&problem, true), campaign, true);

    Buffer answer = {.arena = problem.arena};
    if (facts->exact)
        put_formula(&answer, facts->exact, (FormulaStyle){.as_count = true});
    put(&answer, ", at most ");
    put_unsigned(&answer, facts->max);
    campaign_record(campaign, outcome, program->module.input, buffer_text(&answer));
}

static const char *const progress[] = {"", "mustprogress"};
static const char *const flags[] = {"", "nuw", "nsw"};

/* Every predicate, step, flag and guard, with the test before or after the step. */
void prove_counters(Campaign *campaign, Arena *arena)
{
    static const char *const steps[] = {"1", "-1", "2", "3", "-3", "-4", "6", "%step"};
    static const char *const tested[] = {"%i", "%next"}, *const moves[] = {"add", "sub"};
    static const char *const guards[] = {"eq i$ 0, 0", NULL, "sgt i$ %step, 0"};
    for (uint64_t number = 0;; number += campaign->stride) {
        uint64_t rest = number;
        const char *predicate = CHOOSE(&rest, predicate_words), *guard = CHOOSE(&rest, guards);
        Buffer text = {.arena = arena};
        put_format(&text,
                   "define void @f(i$ noundef %%start, i$ noundef %%n, i$ noundef %%step) %s {\n",
                   CHOOSE(&rest, progress));
        put_format(&text, "entry:\n  %%enter = icmp %s%s\n", guard ? guard : predicate,
                   guard ? "" : " i$ %start, %n");
        put(&text, "  br i1 %enter, label %loop, label %done\n"
                   "loop:\n  %i = phi i$ [%start, %entry], [%next, %loop]\n");
        put_format(&text, "  %%next = %s", CHOOSE(&rest, moves));
        put_format(&text, " %s i$ %%i,", CHOOSE(&rest, flags));
        put_format(&text, " %s\n", CHOOSE(&rest, steps));
        put_format(&text, "  %%go = icmp %s i$ %s, %%n\n", predicate, CHOOSE(&rest, tested));
        put(&text, "  br i1 %go, label %loop, label %done\ndone:\n  ret void\n}\n");
        if (rest)
            return;
        campaign_run(campaign, buffer_text(&text), prove_count);
    }
}

/* What follows `%i`, which rises, `%j`, which falls, and the pointer `%p`. `@` is the predicate. */
static const char *const shapes[] = {
    "%go = icmp @ i$ %i, %j\n",
    "%go = icmp @ ptr %p, %end\n",
    "%go = icmp @ ptr %p.next, %end\n",
    "%go = icmp @ i$ %i, 100\n",
    "%go = icmp @ i$ %j.next, 0\n",
    "%x = zext i$ %i to i^\n%go = icmp @ i^ %x, %wide\n",
    "%x = sext i$ %i.next to i^\n%go = icmp @ i^ %x, %wide\n",
    "%x = trunc i$ %i to i5\n%y = trunc i$ %n to i5\n%go = icmp @ i5 %x, %y\n",
    "%x = add i$ %i, %m\n%go = icmp @ i$ %x, %n\n",
    "%x = mul nuw i$ %i, 3\n%go = icmp @ i$ %x, %n\n",
    "%go = icmp @ i$ %i, %even\n",
    "%x = icmp @ i$ %i, %n\n%y = icmp ne i$ %j, 0\n%go = and i1 %x, %y\n",
    "%x = icmp @ i$ %i, %n\n%y = icmp ult i$ %i, %m\n%go = select i1 %x, i1 %y, i1 false\n",
    "%x = icmp @ i$ %i, %n\n%y = icmp ult i$ %i, %m\n%go = or i1 %x, %y\n",
    "%x = icmp eq i$ %j, 7\nbr i1 %x, label %done, label %on\non:\n%go = icmp @ i$ %i, %n\n",
    "switch i$ %j, label %on [i$ 9, label %done]\non:\n%go = icmp @ i$ %i, %n\n",
};

void prove_loop_shapes(Campaign *campaign, Arena *arena)
{
    static const char *const steps[] = {"1", "2", "4"}, *const starts[] = {"0", "%m"};
    static const char *const pointer_flags[] = {"", "nuw", "nusw"};
    for (uint64_t number = 0;; number += campaign->stride) {
        uint64_t rest = number;
        const char *step = CHOOSE(&rest, steps), *shape = CHOOSE(&rest, shapes);
        uint32_t flag = next_choice(&rest, COUNT_OF(flags));
        Buffer text = {.arena = arena};
        put_format(&text,
                   "target datalayout = \"p:$:$\"\n"
                   "define void @f(i$ noundef %%m, i$ noundef %%n, i^ noundef %%wide,\n"
                   "               ptr noundef %%begin, ptr noundef %%end) %s {\n"
                   "entry:\n%%even = and i$ %%n, -4\nbr label %%loop\nloop:\n",
                   CHOOSE(&rest, progress));
        put_format(&text,
                   "%%i = phi i$ [%s, %%entry], [%%i.next, %%latch]\n"
                   "%%j = phi i$ [%%n, %%entry], [%%j.next, %%latch]\n"
                   "%%p = phi ptr [%%begin, %%entry], [%%p.next, %%latch]\n"
                   "%%i.next = add %s i$ %%i, %s\n%%j.next = sub %s i$ %%j, 1\n"
                   "%%p.next = getelementptr %s i8, ptr %%p, i$ %s\n",
                   CHOOSE(&rest, starts), flags[flag], step, flags[flag], pointer_flags[flag],
                   step);
        const char *mark = strchr(shape, '@');
        put_format(&text, "%.*s%s%s", (int)(mark - shape), shape, CHOOSE(&rest, predicate_words),
                   mark + 1);
        put(&text, "br i1 %go, label %latch, label %done\n"
                   "latch:\nbr label %loop\ndone:\nret void\n}\n");
        if (rest)
            return;
        campaign_run(campaign, buffer_text(&text), prove_count);
    }
}
