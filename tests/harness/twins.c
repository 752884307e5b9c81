#include "harness/twins.h"

#include <stdlib.h>

enum { MOST_CHANGED_INSTRUCTIONS = 4 };

void rules_add_trace(RuleSet *rules, const Trace *trace)
{
    for (uint32_t i = 0; trace && i < trace->notes.count; i++)
        rules->has[trace->notes.items[i].rule] = true;
}

Answer answer_of(const Claim *claim, const Proof *proof)
{
    Answer answer = {.claim = *claim, .proved = proof->proved};
    for (const ProofLine *line = proof->lines; line < proof->lines + proof->count; line++) {
        answer.used.has[line->rule] = true;
        answer.concluding.has[line->rule] |= line->depth == 1;
    }
    return answer;
}

static bool ask_alike(const Claim *a, const Claim *b)
{
    if (claim_is_of_loop(a) && claim_is_of_loop(b))
        return true;
    return a->kind == b->kind && (a->kind != CLAIM_ATTR || a->attr.attr == b->attr.attr);
}

static bool are_near(const Function *a, const Function *b)
{
    if (abs((int)a->id.index - (int)b->id.index) > 1)
        return false;
    int surplus[OP_COUNT] = {0}, changed = 0;
    for (uint32_t i = a->argument_count; i < a->instruction_end; i++)
        surplus[a->values[i].op]++;
    for (uint32_t i = b->argument_count; i < b->instruction_end; i++)
        surplus[b->values[i].op]--;
    for (int op = 0; op < OP_COUNT; op++)
        changed += abs(surplus[op]);
    return changed <= MOST_CHANGED_INSTRUCTIONS;
}

static void add_pair(RuleSet *twinned, const Solution *traced, const Answer *fact,
                     const Answer *twin)
{
    const Module *module = &traced->program->module;
    FunctionId here = fact->claim.function, there = twin->claim.function;
    if (!ask_alike(&fact->claim, &twin->claim) ||
        !are_near(function_at(module, here), function_at(module, there)))
        return;
    RuleSet in_twin = twin->used;
    rules_add_trace(&in_twin, solution_facts(traced, there)->trace);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        twinned->has[rule] |= id_equal(here, there) ? fact->concluding.has[rule]
                                                    : fact->used.has[rule] && !in_twin.has[rule];
}

void rules_add_twinned(RuleSet *twinned, const Solution *traced, Answers answers)
{
    for (uint32_t i = 0; i < answers.count; i++)
        for (uint32_t k = 0; k < answers.count; k++)
            if (answers.items[i].proved && !answers.items[k].proved)
                add_pair(twinned, traced, &answers.items[i], &answers.items[k]);
}
