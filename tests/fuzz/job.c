/* Fuzzes every command. On a module that is read none may fail, what one writes must be read, and
 * `why` must agree with `ask`. Each input gets the main job, and some others that its length picks.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "irfacts.h"
#include "support/vec.h"

static const IrfOptions one_thread = {.threads = 1};

static const IrfRequest other_requests[] = {
    {IRF_REPORT, IRF_HTML},
    {IRF_ANNOTATE},
    {IRF_INSTRUMENT},
    {IRF_CFG},
    {IRF_CFG, IRF_JSON},
    {IRF_CFG, IRF_DOT},
    {IRF_VALUES},
    {IRF_VALUES, IRF_JSON},
    {IRF_CONTEXT},
    {IRF_CONTEXT, IRF_JSON},
    {IRF_LINT},
    {IRF_LINT, IRF_JSON},
    {IRF_LINT, IRF_SARIF},
    {IRF_PRINT, .printer = "domtree"},
    {IRF_PRINT, .printer = "postdomtree"},
    {IRF_PRINT, .printer = "domfrontier"},
    {IRF_PRINT, .printer = "loops"},
    {IRF_PRINT, .printer = "cycles"},
    {IRF_PRINT, .printer = "scalar-evolution"},
    {IRF_PRINT, .printer = "mustexecute"},
    {IRF_PRINT, .printer = "must-be-executed-contexts"},
};

/* Capitals stand for a name: of the Function, a Value, a Block or a loop's Header. */
static const char *const claim_patterns[] = {
    "attr F V nonnull",
    "attr F V noundef",
    "attr F V captures(none)",
    "attr F V readonly",
    "attr F V:0 dereferenceable(4)",
    "attr F V:0 align(4)",
    "attr F return nonnull",
    "attr F return noalias",
    "attr F return noundef",
    "attr F function willreturn",
    "attr F function nosync",
    "attr F function norecurse",
    "attr F function memory(argmem: read)",
    "loop F H exact",
    "loop F H max<100",
    "loop F H bounded",
    "loop F H ends",
    "range F V 0..127",
    "context F V V",
    "ub-if-poison F V",
    "implies-poison F V V",
    "flag F V nuw",
    "flag F V nsw",
    "scev-flag F V nsw",
    "rewrite F V",
    "ipdom F B B",
    "ipdom-all F B exit",
};

typedef struct {
    IrfModule *module;
    bool has_debug_records;
    unsigned seed;
} Trial;

static uint32_t below(Trial *trial, size_t bound)
{
    return bound ? (uint32_t)((size_t)rand_r(&trial->seed) % bound) : 0;
}

static bool write_to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static void require(bool holds, const IrfRequest *request, const char *message)
{
    if (holds)
        return;
    fprintf(stderr, "command %d %s: %s\n", request->command,
            request->claim_count ? request->claims[0] : "", message);
    abort();
}

/* The count of objections; SIZE_MAX if the request does not suit the module. */
static size_t run(const Trial *trial, IrfRequest request)
{
    IrfError error;
    IrfOutcome outcome;
    char *output;
    size_t length;
    FILE *stream = open_memstream(&output, &length);
    bool done = irf_module_run(trial->module, &request, (IrfSink){write_to_stream, stream},
                               &outcome, &error);
    fclose(stream);
    /* Debug records and bitcode's metadata are read late, so a writer may be the first to object.
     */
    bool writes = request.command >= IRF_ANNOTATE && request.command <= IRF_INSTRUMENT;
    bool may_object = irf_module_is_bitcode(trial->module) || (writes && trial->has_debug_records);
    require(done || error.status == IRF_ERROR_ARGUMENT || may_object, &request, error.message);
    if (done && writes) {
        IrfModule *again = irf_module_parse(output, length, "output", &one_thread, &error);
        /* It may have grown past a limit. */
        require(again || error.status == IRF_ERROR_LIMIT, &request, error.message);
        irf_module_delete(again);
    }
    free(output);
    return done ? outcome.objections : SIZE_MAX;
}

static const char *name_for(Trial *trial, IrfFunction function, char capital)
{
    IrfBlock block = irf_function_block(function, below(trial, irf_function_block_count(function)));
    uint32_t loops = irf_function_loop_count(function),
             arguments = irf_function_argument_count(function);
    if (capital == 'F')
        return irf_function_name(function);
    if (capital == 'H' && loops)
        block = irf_loop_header(irf_function_loop(function, below(trial, loops)));
    if (capital != 'V')
        return irf_block_name(block);
    if (arguments && below(trial, 3) == 0)
        return irf_value_name(irf_function_argument(function, below(trial, arguments)));
    return irf_value_name(
        irf_block_instruction(block, below(trial, irf_block_instruction_count(block))));
}

static void put_a_question(Trial *trial, IrfFunction function)
{
    char *claim;
    size_t length;
    FILE *stream = open_memstream(&claim, &length);
    for (const char *at = claim_patterns[below(trial, COUNT_OF(claim_patterns))]; *at; at++) {
        if (strchr("FVBH", *at))
            fputs(name_for(trial, function, *at), stream);
        else
            fputc(*at, stream);
    }
    fclose(stream);
    IrfRequest request = {IRF_ASK, below(trial, 2) ? IRF_JSON : IRF_TEXT,
                          .claims = (const char *[]){claim}, .claim_count = 1};
    size_t unproved = run(trial, request);
    request.command = IRF_WHY;
    require(run(trial, request) == unproved || irf_module_is_bitcode(trial->module), &request,
            "`ask` has another answer");
    free(claim);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Trial trial = {irf_module_parse(bytes, length, "input", &one_thread, NULL),
                   memmem(bytes, length, "#dbg_", 5) != NULL, (unsigned)length};
    if (!trial.module)
        return -1; /* keeps it out of the corpus: the other target is for such input */
    run(&trial, (IrfRequest){IRF_REPORT, below(&trial, 2) ? IRF_JSON : IRF_TEXT});
    run(&trial, (IrfRequest){IRF_OPTIMIZE});

    IrfRequest other = other_requests[below(&trial, COUNT_OF(other_requests))];
    uint32_t count = irf_module_function_count(trial.module);
    for (int tries = 0; count && tries < 4; tries++) {
        IrfFunction function = irf_module_function(trial.module, below(&trial, count));
        if (!irf_function_is_defined(function))
            continue;
        put_a_question(&trial, function);
        if (other.command == IRF_CONTEXT) {
            other.function = irf_function_name(function);
            other.instruction = name_for(&trial, function, 'V');
        }
    }
    run(&trial, other);
    irf_module_delete(trial.module);
    return 0;
}
