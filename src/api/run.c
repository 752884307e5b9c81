/* The commands: from a request to its output. */
#include "api/module.h"
#include "ir/name.h"
#include "report/cfg.h"
#include "report/context.h"
#include "report/facts.h"
#include "report/findings.h"
#include "report/html.h"
#include "report/print_flow.h"
#include "report/values.h"
#include "report/why.h"
#include "rewrite/rewrite.h"
#include "support/clock.h"
#include "support/printable.h"

typedef struct {
    const IrfRequest *request;
    IrfSink sink;
    IrfOutcome outcome;

    Call *call;
    Crew *crew;
    const Program *program;
    const Solution *solution; /* if the command needs one */
    FunctionId only;
    Selection selection;
    Str file;
    Buffer out;
    Json json; /* on `out`. For IRF_JSON, the file's object is open. */
    double clock;
} Run;

static bool is_json(const Run *run)
{
    return run->request->format == IRF_JSON;
}

/* The solver keeps its own times. */
static void need_solution(Run *run, bool traced)
{
    run->solution = traced ? call_traced_solution(run->call) : call_solution(run->call);
    run->clock = clock_seconds();
}

static void open_list(Run *run, const char *key)
{
    if (is_json(run))
        json_open_array(&run->json, key);
}

static void close_list(Run *run)
{
    if (is_json(run))
        json_close_array(&run->json);
}

static void write_functions(Run *run, FunctionWriter *writer, const void *context)
{
    open_list(run, "functions");
    report_each(&run->json, run->selection, writer, context, run->crew);
    close_list(run);
}

static void run_report(Run *run)
{
    const IrfRequest *request = run->request;
    need_solution(run, request->format == IRF_HTML);
    Tally tally = facts_tally(run->solution, run->selection);
    run->outcome.objections = tally.loops - tally.bounded + tally.irreducible;
    TextStyle style = {request->colour, request->columns, id_exists(run->only)};
    if (request->format == IRF_HTML)
        report_html(&run->out, run->solution, run->file, run->only, &run->crew->workers[0]);
    else if (is_json(run))
        report_facts_json(&run->json, run->solution, run->selection, run->crew);
    else
        report_facts_text(&run->json, run->solution, run->selection, run->file, style, run->crew);
}

static _Noreturn void refuse_rewrite(Run *run, Str word, unsigned allowed)
{
    Buffer choices = {.arena = &run->call->arena};
    for (RewriteKind kind = 0; kind < REWRITE_COUNT; kind++)
        if (allowed >> kind & 1)
            put_format(&choices, "%s%s", choices.length ? ", " : "", rewrite_spelling[kind]);
    call_refuse(run->call, "this command makes no change called `%.*s`; choose from %s",
                STR_ARGS(word), choices.bytes);
}

static unsigned chosen_rewrites(Run *run, unsigned allowed)
{
    const char *rest = run->request->rewrites;
    if (!rest)
        return allowed;
    unsigned chosen = 0;
    do {
        Str word = {rest, strcspn(rest, ",")};
        RewriteKind kind = 0;
        while (kind < REWRITE_COUNT && !str_equal(word, str_of(rewrite_spelling[kind])))
            kind++;
        if (!(allowed >> kind & 1))
            refuse_rewrite(run, word, allowed);
        chosen |= 1U << kind;
        rest += word.length;
    } while (*rest++);
    return chosen;
}

static void write_module(Run *run, Edits edits)
{
    for (uint32_t i = 0; i < run->program->module.function_count; i++)
        if (i < run->selection.first || i >= run->selection.end)
            edits.functions[i].count = 0;
    module_clock(run->call->module, PHASE_REWRITE, &run->clock);
    program_write(run->program, &edits, &run->out, run->crew);
}

static void run_rewrite(Run *run)
{
    bool optimize = run->request->command == IRF_OPTIMIZE;
    unsigned kinds = chosen_rewrites(run, optimize ? REWRITES_OF_OPTIMIZE : REWRITES_OF_ANNOTATE);
    run->solution = call_solution_to_rewrite(run->call);
    run->clock = clock_seconds();
    write_module(run, rewrite_module(run->solution, kinds, run->crew));
}

static void write_cfg(Json *json, const Function *function, const void *context, Arena *work,
                      Arena scratch)
{
    (void)work;
    const Run *run = context;
    const Flow *flow = &run->program->flows[function->id.index];
    if (is_json(run))
        report_cfg_json(json, function, flow, scratch);
    else if (run->request->format == IRF_DOT)
        report_cfg_dot(json->out, function, flow, scratch);
    else
        report_cfg_text(json->out, function, flow, scratch);
}

static void run_cfg(Run *run)
{
    write_functions(run, write_cfg, run);
}

static void write_values(Json *json, const Function *function, const void *context, Arena *work,
                         Arena scratch)
{
    (void)work;
    const Run *run = context;
    if (is_json(run))
        report_values_json(json, run->solution, function->id, scratch);
    else
        report_values_text(json->out, run->solution, function->id, scratch);
}

static void run_values(Run *run)
{
    need_solution(run, false);
    write_functions(run, write_values, run);
}

static void run_context(Run *run)
{
    Call *call = run->call;
    if (!id_exists(run->only))
        call_refuse(call, "a context needs a function");
    ContextReach reach = call_reach(call, run->request->context);
    ValueId start = NO_VALUE;
    if (run->request->instruction) {
        const Function *function = function_at(&run->program->module, run->only);
        start = call_find_value(call, function, run->request->instruction);
        call_need_instruction(call, function, start);
    }
    need_solution(run, false);
    if (is_json(run))
        report_context_json(&run->json, run->solution, run->only, start, reach, call->scratch);
    else
        report_context_text(&run->out, run->solution, run->only, start, reach, call->scratch);
}

/* All are read first, so that a faulty one leaves no half answer. */
static const Claims *read_claims(Run *run, Claims (*read)(Call *call, const char *text))
{
    const IrfRequest *request = run->request;
    Claims *claims = NEW_RAW(&run->call->arena, Claims, request->claim_count);
    for (size_t i = 0; i < request->claim_count; i++) {
        run->outcome.faulty_claim = i;
        claims[i] = read(run->call, request->claims[i]);
    }
    run->outcome.faulty_claim = SIZE_MAX;
    return claims;
}

static void write_verdict(Run *run, const char *claim, bool proved)
{
    if (is_json(run)) {
        json_open_object(&run->json, NULL);
        json_string(&run->json, "claim", claim);
        json_bool(&run->json, "proved", proved);
        json_close_object(&run->json);
        return;
    }
    put(&run->out, proved ? "proved" : "unknown");
    if (run->request->repeat_claims) {
        put(&run->out, proved ? "   " : "  ");
        put_printable(&run->out, str_of(claim));
    }
    put_char(&run->out, '\n');
}

static void run_ask(Run *run)
{
    const Claims *claims = read_claims(run, call_claims);
    need_solution(run, false);
    open_list(run, "claims");
    for (size_t i = 0; i < run->request->claim_count; i++) {
        bool proved = claims_hold(run->solution, claims[i], run->crew->workers[0].work);
        run->outcome.objections += !proved;
        write_verdict(run, run->request->claims[i], proved);
    }
    close_list(run);
}

static void run_why(Run *run)
{
    need_solution(run, true);
    const Claims *claims = read_claims(run, call_claims_to_explain);
    Prover *prover = prover_new(run->solution, &run->call->arena);
    size_t told = 0;
    open_list(run, "proofs");
    for (size_t i = 0; i < run->request->claim_count; i++)
        for (uint32_t k = 0; k < claims[i].count; k++) {
            Arena work = run->crew->workers[0].work;
            Proof proof = prover_tell(prover, &claims[i].items[k], WHOLE_PROOF, &work);
            run->outcome.objections += !proof.proved;
            if (is_json(run)) {
                report_proof_json(&run->json, run->program, &proof);
            } else {
                put(&run->out, told++ ? "\n" : "");
                report_proof_text(&run->out, &proof);
            }
        }
    close_list(run);
}

static void add_checks(Run *run, const char *text, Checks *checks)
{
    Claims claims = call_claims(run->call, text);
    bool is_selected = false;
    for (const Claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        if (!claim_add_checks(run->program, claim, checks, &run->call->arena))
            call_refuse(run->call,
                        "a run cannot test `%s`; claim a loop's max or exact=N, a range, the flag "
                        "nuw or nsw, nonnull or align of a pointer, or range of the value's type",
                        text);
        is_selected |= !id_exists(run->only) || id_equal(claim->function, run->only);
    }
    if (!is_selected)
        call_refuse(run->call, "`%s` would go unchecked: it is not about the chosen function",
                    text);
}

static void run_instrument(Run *run)
{
    Checks checks = {0};
    for (size_t i = 0; i < run->request->claim_count; i++) {
        run->outcome.faulty_claim = i;
        add_checks(run, run->request->claims[i], &checks);
    }
    run->outcome.faulty_claim = SIZE_MAX;
    need_solution(run, false);
    write_module(run, instrument_module(run->solution, checks, run->crew));
}

static void write_sarif_log(Run *run, Findings findings)
{
    Buffer results = {.arena = &run->call->arena};
    Json json = json_new(&results, results.arena);
    report_sarif_results(&json, &run->program->module, run->file, findings);
    report_sarif_log(&run->json, buffer_text(&results), IRF_VERSION);
}

static void run_lint(Run *run)
{
    need_solution(run, false);
    const Module *module = &run->program->module;
    Findings findings = lint_module(run->solution, run->only, run->crew);
    run->outcome.objections = findings.count;
    open_list(run, "findings");
    if (is_json(run))
        report_findings_json(&run->json, module, findings);
    else if (run->request->format == IRF_SARIF)
        write_sarif_log(run, findings);
    else if (run->request->format == IRF_SARIF_RESULTS)
        report_sarif_results(&run->json, module, run->file, findings);
    else
        report_findings_text(&run->out, module, run->file, findings);
    close_list(run);
}

/* One of the two calls is set. */
typedef struct {
    const char *name;
    void (*of_flow)(Buffer *out, const Function *function, const Flow *flow, Arena scratch);
    void (*of_solution)(Buffer *out, const Solution *solution, FunctionId id, Arena scratch);
} Printer;

static const Printer printers[] = {
    {"domtree", print_domtree, NULL},
    {"postdomtree", print_postdomtree, NULL},
    {"domfrontier", print_domfrontier, NULL},
    {"loops", print_loops, NULL},
    {"cycles", print_cycles, NULL},
    {"scalar-evolution", NULL, print_scalar_evolution},
    {"mustexecute", NULL, print_mustexecute},
    {"must-be-executed-contexts", NULL, print_must_be_executed_contexts},
};

typedef struct {
    const Run *run;
    const Printer *printer;
} Printing;

static void write_printed(Json *json, const Function *function, const void *context, Arena *work,
                          Arena scratch)
{
    (void)work;
    const Run *run = ((const Printing *)context)->run;
    const Printer *printer = ((const Printing *)context)->printer;
    if (printer->of_flow)
        printer->of_flow(json->out, function, &run->program->flows[function->id.index], scratch);
    else
        printer->of_solution(json->out, run->solution, function->id, scratch);
}

static void run_print(Run *run)
{
    const char *name = run->request->printer ? run->request->printer : "";
    Buffer choices = {.arena = &run->call->arena};
    for (const Printer *printer = printers; printer < printers + COUNT_OF(printers); printer++) {
        if (strcmp(printer->name, name) == 0) {
            if (printer->of_solution)
                need_solution(run, false);
            write_functions(run, write_printed, &(Printing){run, printer});
            return;
        }
        put_format(&choices, "%s%s", choices.length ? ", " : "", printer->name);
    }
    call_refuse(run->call, "there is no printer `%s`; choose from %s", name, choices.bytes);
}

#define AS(format) (1U << IRF_##format)

static const struct {
    void (*run)(Run *run);
    unsigned formats; /* besides IRF_TEXT */
} commands[] = {
    [IRF_REPORT] = {run_report, AS(JSON) | AS(HTML)},
    [IRF_ANNOTATE] = {run_rewrite, 0},
    [IRF_OPTIMIZE] = {run_rewrite, 0},
    [IRF_INSTRUMENT] = {run_instrument, 0},
    [IRF_CFG] = {run_cfg, AS(JSON) | AS(DOT)},
    [IRF_VALUES] = {run_values, AS(JSON)},
    [IRF_CONTEXT] = {run_context, AS(JSON)},
    [IRF_ASK] = {run_ask, AS(JSON)},
    [IRF_WHY] = {run_why, AS(JSON)},
    [IRF_LINT] = {run_lint, AS(JSON) | AS(SARIF) | AS(SARIF_RESULTS)},
    [IRF_PRINT] = {run_print, 0},
};

static void drain(void *context, Str text)
{
    Run *run = context;
    if (!run->sink.write(run->sink.context, text.bytes, text.length))
        fail(run->out.arena->trap, ERROR_SYSTEM, NO_OFFSET, "cannot write the output");
}

static FunctionId chosen_function(Call *call, const char *name)
{
    FunctionId id = name ? call_find_function(call, name) : NO_FUNCTION;
    if (name && !function_at(&call->module->program.module, id)->is_defined)
        call_refuse(call, "%s is only declared here; name a function that has a body", name);
    return id;
}

static void run_command(Call *call)
{
    Run *run = call->answer;
    unsigned command = run->request->command, format = run->request->format;
    if (command >= COUNT_OF(commands) || !commands[command].run)
        call_refuse(call, "there is no such command");
    if (format > IRF_SARIF_RESULTS || !((commands[command].formats | AS(TEXT)) >> format & 1))
        call_refuse(call, "the command cannot write that format");
    run->call = call;
    run->crew = &call->module->crew;
    run->program = &call->module->program;
    run->only = chosen_function(call, run->request->function);
    run->selection = select_functions(&run->program->module, run->only);
    run->file = str_of(call->module->name);
    run->out = (Buffer){.arena = &call->arena, .drain = drain, .context = run};
    run->json = json_new(&run->out, &call->arena);
    run->clock = clock_seconds();
    if (is_json(run)) {
        json_open_object(&run->json, NULL);
        json_str(&run->json, "file", run->file);
    }
    commands[command].run(run);
    if (is_json(run)) {
        json_close_object(&run->json);
        json_end_line(&run->json);
    }
    buffer_flush(&run->out);
    module_clock(call->module, PHASE_OUTPUT, &run->clock);
}

bool irf_module_run(IrfModule *self, const IrfRequest *request, IrfSink sink, IrfOutcome *outcome,
                    IrfError *error)
{
    Run run = {.request = request, .sink = sink, .outcome.faulty_claim = SIZE_MAX};
    bool done = call_run((Call){.subject = WHOLE(self), .answer = &run}, run_command, error);
    if (outcome)
        *outcome = run.outcome;
    return done;
}
