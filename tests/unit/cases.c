/* Runs the files under cases/, or those named on the command line. `; EXPECT claim` must be proved
 * and `; FORBID claim` must not; each fact must have a whole proof; and over all the files, every
 * rule of the table must fire, and have a near twin. */
#include <glob.h>
#include <stdio.h>

#include "harness/program.h"
#include "harness/proofs.h"
#include "harness/twins.h"
#include "ir/name.h"
#include "rewrite/rewrite.h"

static glob_t files;
static RuleSet fired, twinned;

typedef struct {
    const char *path;
    Crew *crew;
    const Solution *plain, *traced;
    const Program *optimized;
    Answers answers;
    uint32_t faults;
} Case;

static const Program *optimize(const Solution *solution, Crew *crew)
{
    Edits edits = rewrite_module(solution, REWRITES_OF_OPTIMIZE, crew);
    Buffer written = {.arena = &crew->workers[0].keep};
    program_write(solution->program, &edits, &written, crew);
    return program_of_bytes(crew, buffer_text(&written), (LoadOptions){0});
}

/* `words` is `@fn OPCODE` or `@fn call:@callee`. */
static bool output_has(const Case *test, const char *words)
{
    char name[100], wanted[100];
    assert_int_equal(sscanf(words, "%99s %99s", name, wanted), 2);
    const Function *function = function_of(test->crew, test->optimized, name);
    Arena scratch = test->crew->workers[0].scratch;
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        const Value *value = value_at(function, id);
        Buffer spelled = {.arena = &scratch};
        put(&spelled, op_info[value->op].spelling);
        if (op_is_call(value->op) && strchr(wanted, ':')) {
            put_char(&spelled, ':');
            put_value_name(&spelled, function, call_target(function, value));
        }
        if (str_equal(buffer_text(&spelled), str_of(wanted)))
            return true;
    }
    return false;
}

static bool is_explained(Case *test, const Claim *claim, bool holds, Arena scratch)
{
    Arena work = test->crew->workers[0].work;
    Proof proof = prover_tell(prover_new(test->traced, &work), claim, WHOLE_PROOF, &scratch);
    for (uint32_t i = 0; i < proof.count; i++)
        fired.has[proof.lines[i].rule] = true;
    vec_push(keep_of(test->crew), &test->answers, answer_of(claim, &proof));
    const ProofLine *loose = proof.proved == holds ? proof_loose_end(&proof) : proof.lines;
    if (loose)
        printf("%s: %s: `why` hangs at '%s'\n", test->path, proof.claim.bytes, loose->text.bytes);
    return !loose;
}

static uint32_t check_claim(Case *test, const char *text, bool expected)
{
    Arena scratch = test->crew->workers[0].scratch;
    uint32_t faults = 0;
    bool holds;
    if (!strncmp(text, "keeps ", 6) || !strncmp(text, "drops ", 6)) {
        holds = output_has(test, text + 6) == (text[0] == 'k');
    } else {
        Claims claims = claims_parse(test->plain->program, str_of(text), &scratch);
        holds = claims_hold(test->plain, claims, scratch);
        faults += claims.count == 1 && !is_explained(test, claims.items, holds, scratch);
    }
    if (holds != expected)
        printf("%s: %s: %s\n", test->path, holds ? "WRONG" : "missed", text);
    return faults + (holds != expected);
}

static void note_rules_of_module(const Solution *traced, Worker *worker)
{
    for (FunctionId id = {0}; id.index < traced->program->module.function_count; id.index++) {
        if (!function_at(&traced->program->module, id)->is_defined)
            continue;
        rules_add_trace(&fired, solution_facts(traced, id)->trace);
        Arena work = worker->work;
        Trace trace = {0};
        trace_begin_pass(&trace, &work, traced->next_pass);
        rewrite_function(traced, id, REWRITES_OF_OPTIMIZE, &work, &work, &trace);
        rules_add_trace(&fired, &trace);
    }
}

static void check_file(void *context)
{
    Case *test = context;
    Worker *worker = &test->crew->workers[0];
    Str text = file_text(test->path, &worker->keep);
    const Program *program = program_of_bytes(test->crew, text, (LoadOptions){0});
    test->plain = solve(program, (SolveOptions){0}, test->crew);
    test->traced = solve(program, (SolveOptions){.traced = true}, test->crew);
    test->optimized = optimize(test->plain, test->crew);
    test->faults = proof_faults(test->plain, test->traced, test->path, worker);
    note_rules_of_module(test->traced, worker);

    char *rest = (char *)str_copy(&worker->keep, text).bytes;
    for (char *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " ");
        bool is_expected = !strncmp(line, "; EXPECT ", 9);
        if (is_expected || !strncmp(line, "; FORBID ", 9))
            test->faults += check_claim(test, line + 9, is_expected);
    }
    rules_add_twinned(&twinned, test->traced, test->answers);
}

static void every_claim_is_answered_and_explained(Crew *crew)
{
    assert_true(files.gl_pathc > 0);
    uint32_t faults = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Crew own;
        assert_true(crew_init(&own, crew->count));
        Case test = {.path = files.gl_pathv[i], .crew = &own};
        if (!trap_run(&own.workers[0].trap, check_file, &test))
            fail_msg("%s: %s", test.path, own.workers[0].trap.error.message);
        faults += test.faults;
        crew_release(&own);
    }
    assert_int_equal(faults, 0);
}

static void every_rule_fires(Crew *crew)
{
    (void)crew;
    uint32_t idle = 0;
    for (int rule = NO_RULE + 1; rule < RULE_COUNT; rule++) {
        if (!fired.has[rule]) {
            printf("no case makes %s fire\n", rule_info[rule].name);
            idle++;
        }
    }
    assert_int_equal(idle, 0);
}

/* An obstacle proves nothing, so it needs no twin. */
static void every_rule_has_a_twin(Crew *crew)
{
    (void)crew;
    uint32_t single = 0;
    for (int rule = NO_RULE + 1; rule < RULE_COUNT; rule++) {
        if (rule_info[rule].basis != OBSTACLE && !twinned.has[rule]) {
            printf("no FORBID is a twin for %s; see harness/twins.h\n", rule_info[rule].name);
            single++;
        }
    }
    assert_int_equal(single, 0);
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    for (int i = 1; i < argc; i++)
        glob(argv[i], i > 1 ? GLOB_APPEND : 0, NULL, &files);
    if (argc == 1)
        glob("cases/*/*.ll", 0, NULL, &files);
    else
        cmocka_set_skip_filter("every_rule_*");
    const struct CMUnitTest tests[] = {TEST(every_claim_is_answered_and_explained),
                                       TEST(every_rule_fires), TEST(every_rule_has_a_twin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
