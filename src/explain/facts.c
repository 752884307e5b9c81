#include "explain/facts.h"

static void claim_loop(Claims *claims, FunctionId function, const LoopFacts *loop, Arena *arena)
{
    Claim claim = {.kind = CLAIM_EXACT, .function = function, .block = loop->header};
    if (formula_as_constant(loop->exact, &claim.number))
        claim.kind = CLAIM_EXACT_IS;
    if (loop->exact)
        vec_push(arena, claims, claim);
    if (claim.kind == CLAIM_EXACT_IS && loop->bounded && loop->max == claim.number)
        return;
    claim.kind = CLAIM_AT_MOST;
    claim.number = loop->bounded ? loop->max : int_mask(INT_MAX_WIDTH);
    vec_push(arena, claims, claim);
}

static void claim_attrs(Claims *claims, FunctionId function, const NewAttrs *attrs, Arena *arena)
{
    for (uint64_t rest = attrs_stated(attrs->added); rest; rest &= rest - 1) {
        Attr attr = (Attr)int_trailing_zeros(rest, 0);
        AttrQuestion question = {function, attrs->call, attrs->position, attr,
                                 attrs_only(attrs->added, attr)};
        vec_push(arena, claims,
                 (Claim){.kind = CLAIM_ATTR, .function = function, .attr = question});
    }
}

Claims claims_of_function(const Solution *solution, FunctionId id, Arena *arena)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    Claims claims = {0};
    for (uint32_t i = 0; i < facts->loop_count; i++)
        claim_loop(&claims, id, &facts->loops[i], arena);
    for (uint32_t i = 0; i < facts->attr_count; i++)
        claim_attrs(&claims, id, &facts->attrs[i], arena);
    return claims;
}

Place place_of_fact(const Program *program, const Claim *claim, Arena *arena)
{
    const Function *function = function_at(&program->module, claim->function);
    const Flow *flow = &program->flows[claim->function.index];
    if (claim_is_of_loop(claim))
        return place_of_loop(function, flow, loop_of(&flow->loops, claim->block), arena);
    return id_exists(claim->attr.call) ? place_of_value(function, claim->attr.call, arena)
                                       : place_of_function(function, arena);
}

static bool is_on(const Program *program, const Claim *claim, SourceLine line, Arena scratch)
{
    return place_is_on(place_of_fact(program, claim, &scratch), line);
}

/* Claims are made only of the few facts that are on the line. */
static void claim_facts_on(const Solution *solution, FunctionId id, SourceLine line, Claims *claims,
                           Arena *arena)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    for (uint32_t i = 0; i < facts->loop_count; i++) {
        Claim loop = {.kind = CLAIM_EXACT, .function = id, .block = facts->loops[i].header};
        if (is_on(solution->program, &loop, line, *arena))
            claim_loop(claims, id, &facts->loops[i], arena);
    }
    for (uint32_t i = 0; i < facts->attr_count; i++) {
        Claim attrs = {.kind = CLAIM_ATTR, .function = id, .attr.call = facts->attrs[i].call};
        if (is_on(solution->program, &attrs, line, *arena))
            claim_attrs(claims, id, &facts->attrs[i], arena);
    }
}

bool claims_on_line(const Solution *solution, Str text, Claims *claims, Arena *arena)
{
    SourceLine line;
    if (text_starts_claim(text) || !source_line_parse(text, &line))
        return false;
    const Module *module = &solution->program->module;
    bool has_debug_information = false;
    *claims = (Claims){0};
    for (FunctionId id = {0}; id.index < module->function_count; id.index++) {
        if (id_exists(function_at(module, id)->subprogram)) {
            has_debug_information = true;
            claim_facts_on(solution, id, line, claims, arena);
        }
    }
    if (!has_debug_information)
        fail(arena->trap, ERROR_ARGUMENT, NO_OFFSET,
             "the module has no source lines; compile with -g, or give a claim with IR names");
    if (claims->count == 0)
        fail(arena->trap, ERROR_ARGUMENT, NO_OFFSET,
             "no loop starts at %.*s, and no attribute is deduced there; `irfacts report` shows "
             "the lines that have facts",
             STR_ARGS(text));
    return true;
}
