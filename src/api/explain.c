/* Claims, their proofs, and what lint finds. */
#include "api/module.h"
#include "explain/facts.h"
#include "lint/lint.h"
#include "report/why.h"

_Static_assert((int)IRF_STEP_OBSTACLE == (int)LINE_OBSTACLE, "steps follow the lines of a proof");

Claims call_claims(Call *call, const char *text)
{
    return claims_parse(&call->module->program, str_of(text), &call->arena);
}

static void ask(Call *call)
{
    Claims claims = call_claims(call, call->question);
    *(bool *)call->answer = claims_hold(call_solution(call), claims, call->arena);
}

bool irf_module_ask(IrfModule *self, const char *claim, IrfError *error)
{
    bool proved = false;
    call_run((Call){.subject = WHOLE(self), .question = claim, .answer = &proved}, ask, error);
    return proved;
}

Claims call_claims_to_explain(Call *call, const char *text)
{
    Claims claims = {0};
    if (claims_on_line(call_traced_solution(call), str_of(text), &claims, &call->arena))
        return claims;
    return call_claims(call, text);
}

/* It lies in its own region. */
typedef struct {
    IrfProofs proofs;
    Region region;
} OwnedProofs;

typedef struct {
    Region region;
    OwnedProofs *result;
} Explanation;

static const char *copy(Arena *arena, Str text)
{
    return str_copy(arena, text).bytes;
}

static IrfProof publish_proof(const Proof *proof, Arena *out, Arena scratch)
{
    IrfStep *steps = NEW_RAW(out, IrfStep, proof->count);
    for (uint32_t i = 0; i < proof->count; i++) {
        const ProofLine *line = &proof->lines[i];
        steps[i] = (IrfStep){
            .kind = (IrfStepKind)line->kind,
            .depth = line->depth,
            .rule = line->rule == NO_RULE ? "" : rule_info[line->rule].name,
            .text = copy(out, line->text),
            .remedy = copy(out, line->remedy),
            .instruction = copy(out, line->instruction),
            .place = {copy(out, line->place.file), line->place.line, line->place.column},
        };
    }
    Buffer text = {.arena = &scratch};
    report_proof_text(&text, proof);
    return (IrfProof){copy(out, proof->claim), proof->proved, copy(out, buffer_text(&text)), steps,
                      proof->count};
}

static void explain(Call *call)
{
    Explanation *explanation = call->answer;
    Claims claims = call_claims_to_explain(call, call->question);
    Prover *prover = prover_new(call_traced_solution(call), &call->arena);
    Arena out = arena_in(&explanation->region, call->arena.trap);
    IrfProof *items = NEW_RAW(&out, IrfProof, claims.count);
    for (uint32_t i = 0; i < claims.count; i++) {
        Arena scratch = call->scratch;
        Proof proof = prover_tell(prover, &claims.items[i], WHOLE_PROOF, &scratch);
        items[i] = publish_proof(&proof, &out, scratch);
    }
    explanation->result = NEW_RAW(&out, OwnedProofs, 1);
    *explanation->result = (OwnedProofs){{items, claims.count}, explanation->region};
}

IrfProofs *irf_module_why(IrfModule *self, const char *claim, IrfError *error)
{
    Explanation explanation = {0};
    Call call = {.subject = WHOLE(self), .question = claim, .answer = &explanation};
    if (call_run(call, explain, error))
        return &explanation.result->proofs;
    region_release(&explanation.region);
    return NULL;
}

void irf_proofs_delete(IrfProofs *self)
{
    Region region = self ? ((OwnedProofs *)self)->region : (Region){0};
    region_release(&region);
}

static IrfRemark publish_remark(Call *call, const Remark *remark)
{
    return (IrfRemark){call_intern(call, remark->message), call_intern(call, remark->instruction),
                       call_intern_place(call, remark->place)};
}

static void lint(Call *call)
{
    IrfModule *module = call->module;
    if (module->findings)
        return;
    Findings findings = lint_module(call_solution(call), NO_FUNCTION, &module->crew);
    IrfFinding *items = NEW_RAW(call->keep, IrfFinding, findings.count);
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        items[i] = (IrfFinding){lint_info[finding->kind].identifier,
                                {module, finding->function.index},
                                publish_remark(call, &finding->fault),
                                publish_remark(call, &finding->cause)};
    }
    module->finding_count = findings.count;
    module->findings = items;
}

const IrfFinding *irf_module_lint(IrfModule *self, size_t *count, IrfError *error)
{
    bool done = call_run((Call){.subject = WHOLE(self)}, lint, error);
    *count = done ? self->finding_count : 0;
    return done ? self->findings : NULL;
}
