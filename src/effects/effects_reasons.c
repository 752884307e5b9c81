/* The notes of the trace for the facts of effects.h. */
#include "effects/effects.h"

static bool states(const AttrSet *set, Attr attr)
{
    return attrs_stated(set) >> attr & 1;
}

/* False if no source states the attribute as such. One with a value may have several sources. */
static bool cite_sources(const Effects *effects, const Value *call, Position position, Attr attr,
                         Trace *trace)
{
    const CallSite *site = call_site(effects->function, call);
    const CallEffects *found = effects_of_call(effects, call);
    ValueId id = value_id(effects->function, call);
    const AttrSet *at_call = attrs_at(site->attrs, position);
    const AttrSet *known = attrs_at(found->callee, position);
    if (states(at_call, attr))
        trace_rule(trace, RULE_STATED_AT_CALL, id);
    if (!states(known, attr) || attrs_imply(at_call, known, attr))
        return states(at_call, attr);
    const Function *callee = function_at(effects->function->module, site->callee);
    if (attrs_imply(attrs_at(callee->attrs, position), known, attr))
        trace_rule(trace, RULE_STATED_BY_CALLEE, id);
    else if (!callee->is_defined)
        trace_rule(trace, found->is_library ? RULE_LIBRARY_FUNCTION : RULE_INTRINSIC_MEANING, id);
    else
        trace_cite(trace, topic_of_attr(site->callee, NO_VALUE, position, attr));
    return true;
}

void effects_cite_attr(const Effects *effects, const Value *call, Position position, Attr attr,
                       Trace *trace)
{
    if (!trace || cite_sources(effects, call, position, attr, trace))
        return;
    ValueId id = value_id(effects->function, call);
    if (attr == ATTR_NOUNDEF || attr == ATTR_NONNULL)
        cite_sources(effects, call, position, ATTR_DEREFERENCEABLE, trace);
    else if (attr == ATTR_READONLY || attr == ATTR_WRITEONLY)
        cite_sources(effects, call, position, ATTR_READNONE, trace);
    else if (attr == ATTR_NOUNWIND)
        trace_rule(trace, RULE_ASSEMBLY_CANNOT_UNWIND, id);
    else if (position == AT_FUNCTION && (attr == ATTR_NOFREE || attr == ATTR_NOSYNC) &&
             cite_sources(effects, call, AT_FUNCTION, ATTR_MEMORY, trace))
        trace_rule(trace, RULE_CALL_ONLY_READS, id);
}

void effects_explain(const Effects *effects, ValueId instruction, Effect effect, Trace *trace)
{
    static const struct {
        Attr denied_by;
        Rule in_call, elsewhere;
    } rows[] = {
        [MAY_STOP] = {ATTR_WILLRETURN, BLOCKED_CALL_MAY_STOP, BLOCKED_INSTRUCTION_MAY_STOP},
        [MAY_UNWIND] = {ATTR_NOUNWIND, BLOCKED_CALL_MAY_UNWIND, BLOCKED_PASSES_EXCEPTION_ON},
        [MAY_FREE] = {ATTR_NOFREE, BLOCKED_CALL_MAY_FREE, BLOCKED_INSTRUCTION_MAY_FREE},
        [MAY_SYNC] = {ATTR_NOSYNC, BLOCKED_CALL_MAY_SYNC, BLOCKED_ACCESS_MAY_SYNC},
    };
    if (!trace)
        return;
    const Function *function = effects->function;
    const Value *value = value_at(function, instruction);
    bool is_call = op_is_call(value->op) && !instruction_is_volatile(function, value);
    if (!effects_may(effects, instruction, effect)) {
        if (is_call)
            effects_cite_attr(effects, value, AT_FUNCTION, rows[effect].denied_by, trace);
        return;
    }
    trace_rule(trace, is_call ? rows[effect].in_call : rows[effect].elsewhere, instruction);
    FunctionId callee = is_call ? call_site(function, value)->callee : NO_FUNCTION;
    if (id_exists(callee) && function_at(function->module, callee)->is_defined)
        trace_cite(trace, topic_of_attr(callee, NO_VALUE, AT_FUNCTION, rows[effect].denied_by));
}
