/* Proves with Z3 that what `optimize` writes refines what it read, and that each loop count is the
 * true one. Up to 8 bits every proof must finish. At 32 and 64 bits, those that do not are counted.
 */
#include "proofs/proofs.h"

const char *const predicate_words[10] = {"eq",  "ne",  "ult", "ule", "ugt",
                                         "uge", "slt", "sle", "sgt", "sge"};

uint32_t next_choice(uint64_t *number, uint32_t count)
{
    uint32_t choice = (uint32_t)(*number % count);
    *number /= count;
    return choice;
}

Outcome never_holds(Z3_context z3, Z3_ast statement, const Campaign *campaign, bool show_model)
{
    Z3_solver solver = Z3_mk_solver_for_logic(z3, Z3_mk_string_symbol(z3, "QF_BV"));
    Z3_solver_inc_ref(z3, solver);
    Z3_params limits = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, limits);
    Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "rlimit"), campaign->effort);
    Z3_solver_set_params(z3, solver, limits);
    Z3_solver_assert(z3, solver, statement);
    Z3_lbool answer = Z3_solver_check(z3, solver);
    if (answer == Z3_L_TRUE && show_model)
        print_error("%s", Z3_model_to_string(z3, Z3_solver_get_model(z3, solver)));
    Z3_params_dec_ref(z3, limits);
    Z3_solver_dec_ref(z3, solver);
    return answer == Z3_L_TRUE ? REFUTED : answer == Z3_L_FALSE ? PROVED : UNDECIDED;
}

void campaign_record(Campaign *campaign, Outcome outcome, Str input, Str answer)
{
    if (outcome == REFUTED || (outcome == UNDECIDED && campaign->effort == 0))
        fail_msg("%.*s\ndoes not give\n%.*s", STR_ARGS(input), STR_ARGS(answer));
    campaign->proved += outcome == PROVED;
    campaign->undecided += outcome == UNDECIDED;
}

typedef struct {
    Campaign *campaign;
    Str text;
    CaseBody *body;
    Crew crew;
} Case;

static void run_case(void *context)
{
    Case *job = context;
    Buffer text = {.arena = &job->crew.workers->keep};
    for (size_t i = 0; i < job->text.length; i++) {
        char character = job->text.bytes[i];
        if (character == '$' || character == '^')
            put_unsigned(&text, job->campaign->width << (character == '^'));
        else
            put_char(&text, character);
    }
    const Program *program =
        program_of_bytes(&job->crew, buffer_text(&text), (LoadOptions){USUAL_RELEASE});
    Z3_config config = Z3_mk_config();
    Z3_context z3 = Z3_mk_context(config);
    Z3_del_config(config);
    job->body(z3, program, job->campaign, &job->crew);
    Z3_del_context(z3);
}

void campaign_run(Campaign *campaign, Str text, CaseBody *body)
{
    Case job = {campaign, text, body, {0}};
    assert_true(crew_init(&job.crew, 1));
    if (!trap_run(&job.crew.workers->trap, run_case, &job))
        fail_msg("%s in\n%.*s", job.crew.workers->trap.error.message, STR_ARGS(text));
    crew_release(&job.crew);
}

/* A stride shares no factor with the number of any choice, so a slice meets every choice. */
typedef struct {
    uint32_t narrow_stride, wide_stride;
} Plan;

enum { WIDE_EFFORT = 500000 };

static const struct {
    const char *name;
    Family *family;
    unsigned whole_width; /* at which all its cases take about a minute, or less */
    bool is_small;        /* all its cases are always tried */
} families[] = {
    {"product tests", prove_product_tests, 8},
    {"selects", prove_selects, 8},
    {"overflow checks", prove_overflow_checks, 8, true},
    {"random functions", prove_random_functions, 8},
    {"counters", prove_counters, 5},
    {"loop shapes", prove_loop_shapes, 8},
};

static void prove_families(Crew *crew, Plan plan)
{
    static const unsigned widths[] = {8, 32, 64};
    for (size_t i = 0; i < COUNT_OF(families) * COUNT_OF(widths); i++) {
        Campaign campaign = {.width = widths[i / COUNT_OF(families)]};
        size_t which = i % COUNT_OF(families);
        bool is_wide = campaign.width > 8;
        campaign.effort = is_wide ? WIDE_EFFORT : 0;
        campaign.stride = is_wide ? plan.wide_stride : plan.narrow_stride;
        if (campaign.stride == 1)
            campaign.width = families[which].whole_width;
        if (families[which].is_small)
            campaign.stride = 1;
        Arena arena = crew->workers->work;
        families[which].family(&campaign, &arena);
        print_message("%2u bits, %-17s %5u proved, %4u undecided, %5u with nothing to prove\n",
                      campaign.width, families[which].name, campaign.proved, campaign.undecided,
                      campaign.unchanged);
        assert_true(campaign.proved > 0 || is_wide);
    }
}

static void a_slice_of_the_cases_is_proved(Crew *crew)
{
    prove_families(crew, (Plan){37, 263});
}

static void every_case_is_proved(Crew *crew)
{
    prove_families(crew, (Plan){1, 53});
}

int main(int argc, char **argv)
{
    const struct CMUnitTest quick[] = {TEST(a_slice_of_the_cases_is_proved)};
    const struct CMUnitTest whole[] = {TEST(every_case_is_proved)};
    if (argc > 1 && strcmp(argv[1], "--long") == 0)
        return cmocka_run_group_tests(whole, NULL, NULL);
    return cmocka_run_group_tests(quick, NULL, NULL);
}
