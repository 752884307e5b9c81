#include "harness/proofs.h"

#include <stdio.h>

#include "explain/facts.h"
#include "report/why.h"

const ProofLine *proof_loose_end(const Proof *proof)
{
    const ProofLine *end = proof->lines + proof->count;
    for (const ProofLine *line = proof->lines; line < end; line++) {
        bool is_leaf = line + 1 == end ? !proof->shortened : line[1].depth <= line->depth;
        bool is_negative = line->kind == LINE_MISSING || line->kind == LINE_OBSTACLE;
        if (proof->proved ? is_negative || (line->kind == LINE_FACT && is_leaf)
                          : line == proof->lines && is_leaf)
            return line;
    }
    return NULL;
}

static Str facts_as_text(const Solution *solution, FunctionId id, Arena *arena)
{
    Claims claims = claims_of_function(solution, id, arena);
    Buffer text = {.arena = arena};
    for (uint32_t i = 0; i < claims.count; i++) {
        put_claim(&text, solution->program, &claims.items[i]);
        put_char(&text, '\n');
    }
    const FunctionFacts *facts = solution_facts(solution, id);
    for (uint32_t i = 0; i < facts->loop_count; i++)
        if (facts->loops[i].exact)
            put_formula(&text, facts->loops[i].exact, (FormulaStyle){0});
    return buffer_text(&text);
}

static bool is_told_whole(Prover *prover, const Claim *claim, const char *file, Arena scratch)
{
    enum { MOST_LINES = 2000 };
    Proof proof = prover_tell(prover, claim, MOST_LINES, &scratch);
    bool is_obstacle = claim->kind == CLAIM_AT_MOST && claim->number == int_mask(INT_MAX_WIDTH);
    const ProofLine *loose = proof.proved || is_obstacle ? proof_loose_end(&proof) : proof.lines;
    if (loose) {
        const ProofLine *parent = loose;
        while (parent->depth && parent->depth >= loose->depth)
            parent--;
        printf("%s: %s: the proof hangs at '%s', under '%s'\n", file, proof.claim.bytes,
               loose->text.bytes, parent->text.bytes);
    }
    return !loose;
}

uint32_t proof_faults(const Solution *plain, const Solution *traced, const char *file,
                      Worker *worker)
{
    Arena work = worker->work;
    Prover *prover = prover_new(traced, &work);
    uint32_t faults = 0;
    for (FunctionId id = {0}; id.index < plain->program->module.function_count; id.index++) {
        Arena scratch = worker->scratch;
        Str expected = facts_as_text(plain, id, &scratch),
            got = facts_as_text(traced, id, &scratch);
        if (!str_equal(expected, got)) {
            printf("%s: a plain run gives\n%.*s\nbut a traced one\n%.*s\n", file,
                   STR_ARGS(expected), STR_ARGS(got));
            faults++;
        }
        Claims claims = claims_of_function(traced, id, &scratch);
        for (uint32_t i = 0; i < claims.count; i++)
            faults += !is_told_whole(prover, &claims.items[i], file, scratch);
    }
    return faults;
}
