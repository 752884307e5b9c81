#include "deduce/interest.h"

#include "deduce/anchor.h"
#include "deduce/draft.h"

typedef struct {
    const Function *function;
    Interest interest;
} Survey;

static inline void need(Survey *survey, ValueId id)
{
    const Function *function = survey->function;
    Interest *interest = &survey->interest;
    interest->has_sites = true;
    for (; !interest->of[id.index]; id = operand(function, value_at(function, id), 0)) {
        const Value *value = value_at(function, id);
        bool derives = anchor_derives(value);
        interest->of[id.index] =
            INTEREST_NEEDED | (derives || pointer_is_evident(function, id) ? 0 : INTEREST_WATCHED);
        if ((value->op == OP_PHI || value->op == OP_SELECT) && id_exists(value->block))
            interest->joins[interest->join_count++] = id;
        if (!derives || !value_is_pointer(function, operand(function, value, 0)))
            break;
    }
}

/* It looks through one GEP only, which is all that most have. */
static bool is_plainly_evident(const Function *function, ValueId id)
{
    const Value *value = value_at(function, id);
    return pointer_is_evident(function, value->op == OP_GEP ? operand(function, value, 0) : id);
}

static void need_arguments(Survey *survey, const SiteInputs *inputs, const Value *call)
{
    const Function *function = survey->function;
    const CallSite *site = call_site(function, call);
    uint32_t linked = inputs->wants_all ? UINT32_MAX : linked_arguments(inputs, site);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        ValueId argument = operand(function, call, i);
        if (value_is_pointer(function, argument) &&
            (i < linked || !is_plainly_evident(function, argument)))
            need(survey, argument);
    }
}

static void need_tested(Survey *survey)
{
    const Function *function = survey->function;
    for (uint32_t i = function->instruction_end; i < function->value_count; i++)
        survey->interest.has_null |= function->values[i].op == OP_NULL;
    if (!survey->interest.has_null)
        return;
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++) {
        const Value *value = &function->values[i];
        for (uint32_t side = 0; value->op == OP_ICMP && side < 2; side++)
            if (operand_value(function, value, side)->op == OP_NULL)
                need(survey, operand(function, value, 1 - side));
    }
}

static void need_results(Survey *survey)
{
    const Function *function = survey->function;
    if (!type_is_pointer(function->module->types, result_type(function)) ||
        !body_speaks_for_function(function))
        return;
    for (BlockId block = {0}; block.index < function->block_count; block.index++) {
        const Value *last = value_at(function, block_terminator(function, block));
        if (last->op == OP_RET)
            need(survey, operand(function, last, 0));
    }
}

Interest interest_find(const SiteInputs *inputs, Arena *arena)
{
    const Effects *effects = inputs->live->effects;
    const Function *function = effects->function;
    Survey survey = {function,
                     {NEW(arena, uint8_t, function->value_count),
                      NEW_RAW(arena, ValueId, function->instruction_end)}};
    for (uint32_t i = 0; i < effects->call_count; i++) {
        const Value *call = value_at(function, effects->call_ids[i]);
        if (call_has_sites(call_site(function, call)))
            need_arguments(&survey, inputs, call);
    }
    need_tested(&survey);
    need_results(&survey);
    for (uint32_t i = 0; i < survey.interest.join_count; i++) {
        const Value *join = value_at(function, survey.interest.joins[i]);
        for (uint32_t j = join->op == OP_SELECT; j < join->operand_count; j++)
            need(&survey, operand(function, join, j));
    }
    return survey.interest;
}
