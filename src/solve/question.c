/* Answers to questions about one attribute, from a finished solution. */
#include "deduce/arguments.h"
#include "deduce/outcome.h"
#include "solve/solve.h"

/* With all that follows from it by definition. */
static AttrSet attrs_closed(AttrSet set, bool null_is_valid)
{
    PointerFacts facts = pointer_of_attrs(&set, null_is_valid);
    set.flags |= pointer_attrs(facts).flags;
    if (facts.nonnull && facts.defined)
        set.dereferenceable = MAX_OF(set.dereferenceable, set.dereferenceable_or_null);
    return set;
}

static bool answers(const AttrSet *set, const AttrQuestion *question, bool null_is_valid)
{
    AttrSet closed = attrs_closed(*set, null_is_valid);
    return attrs_imply(&closed, &question->wanted, question->attr);
}

static bool has_step(const Trace *trace, Topic topic)
{
    for (uint32_t i = 0; trace && i < trace->steps.count; i++)
        if (memcmp(&trace->steps.items[i].topic, &topic, sizeof topic) == 0)
            return true;
    return false;
}

/* The attribute from which the one in question follows, if the set does not state that itself. */
static Attr stated_form(const AttrSet *set, const AttrQuestion *question)
{
    bool is_stated = attrs_stated(set) >> question->attr & 1;
    if (question->attr == ATTR_READONLY || question->attr == ATTR_WRITEONLY)
        return is_stated ? question->attr : ATTR_READNONE;
    if (question->attr == ATTR_DEREFERENCEABLE_OR_NULL)
        return set->dereferenceable >= set->dereferenceable_or_null ? ATTR_DEREFERENCEABLE
                                                                    : question->attr;
    return is_stated              ? question->attr
           : set->dereferenceable ? ATTR_DEREFERENCEABLE
                                  : ATTR_DEREFERENCEABLE_OR_NULL;
}

static bool finish(Trace *trace, TraceMark mark, Topic topic, const AttrQuestion *question,
                   bool holds)
{
    if (holds)
        trace_conclude(trace, mark, topic, attr_figures(&question->wanted, question->attr));
    else
        trace_give_up(trace, mark, topic);
    return holds;
}

static bool function_has_attr(const Solution *solution, const AttrQuestion *question, Trace *trace)
{
    const Function *function = function_at(&solution->program->module, question->function);
    const FunctionFacts *facts = solution_facts(solution, question->function);
    const AttrSet *known = attrs_at(facts->known, question->position);
    const Type *signature = function_type_at(function, function->signature);
    bool allows_null =
        null_is_valid(function, question->position < 0 ? signature->element
                                                       : signature->members[question->position]);
    Topic topic = topic_of_own_attr(function, question->position, question->attr);
    TraceMark mark = trace_open(trace);
    if (answers(attrs_at(function->attrs, question->position), question, allows_null))
        return finish(trace, mark, topic, question, because(trace, RULE_STATED, true));
    bool holds = answers(known, question, allows_null);
    if (holds && !function->is_defined) {
        trace_rule(trace, RULE_INTRINSIC_MEANING, NO_VALUE);
    } else if (holds) {
        Attr source = stated_form(known, question);
        if (source == question->attr)
            return true;
        trace_cite(trace, topic_with_detail(topic, source));
    } else if (!body_speaks_for_function(function)) {
        trace_rule(trace, BLOCKED_BODY_MAY_DIFFER, NO_VALUE);
    } else if (!has_step(facts->trace, topic)) {
        trace_rule(trace, BLOCKED_NOT_DEDUCED, NO_VALUE);
    } else if (attrs_stated(known) >> question->attr & 1 ||
               question->attr == ATTR_DEREFERENCEABLE) {
        trace_rule(trace,
                   attrs_stated(known) >> question->attr & 1 ? BLOCKED_LESS_IS_KNOWN
                                                             : BLOCKED_NOT_FOR_THE_WHOLE_CALL,
                   NO_VALUE);
        trace_cite(trace, topic);
    } else {
        return false;
    }
    return finish(trace, mark, topic, question, holds);
}

static bool number_has_attr(Analysis *analysis, const Value *call, const AttrQuestion *question)
{
    uint32_t index = (uint32_t)question->position;
    if (question->attr == ATTR_NOUNDEF)
        return argument_is_defined(analysis->values, call, index);
    Range range;
    AttrSet set = {0};
    return argument_range(analysis->values, call, index, &range, analysis->arena) &&
           attrs_narrow_range(&set, range, analysis->arena) && answers(&set, question, true);
}

/* A plain run drops the sites that show nothing new, and those need no other function's facts. */
static const Site *argument_site(const Solution *solution, const Analysis *analysis, ValueId call,
                                 uint32_t index)
{
    const Site *site = sites_at(&analysis->sites, call, index);
    if (site || analysis->trace)
        return site;
    Arena *arena = analysis->arena;
    Live live = live_new(analysis->function, &analysis->flow->cfg, &solution->summaries, arena);
    SiteInputs inputs = {&live,
                         analysis->flow,
                         solution->first_node,
                         solution->is_closed,
                         &solution->targets,
                         analysis->own,
                         .wants_all = true};
    Sites all = sites_find(&inputs, arena, arena, NULL);
    Site *found = (Site *)sites_at(&all, call, index);
    if (found)
        found->facts = site_facts(found, (PointerFacts){0});
    return found;
}

static bool call_has_attr(const Solution *solution, const AttrQuestion *question, Arena *arena,
                          Trace *trace)
{
    const Body *body = &solution_facts(solution, question->function)->body;
    const Function *function = body->function;
    ValueId id = body_value(body, question->call);
    if (!id_exists(id))
        return false;
    Analysis *analysis = solution_analyse(solution, question->function, arena, trace);
    const Value *call = value_at(function, id);
    Topic topic = topic_of_attr(function->id, id, question->position, question->attr);
    TypeId type = question->position < 0
                      ? call->type
                      : operand_value(function, call, (uint32_t)question->position)->type;
    bool allows_null =
        null_is_valid(function, type) ||
        effects_of_call(analysis->effects, call)->flags & ATTR_BIT(NULL_POINTER_IS_VALID);
    TraceMark mark = trace_open(trace);

    AttrSet set = effects_call_attrs(analysis->effects, call, question->position);
    if (answers(&set, question, allows_null)) {
        effects_cite_attr(analysis->effects, call, question->position, stated_form(&set, question),
                          trace);
        return finish(trace, mark, topic, question, true);
    }
    const Site *site = question->position < 0
                           ? NULL
                           : argument_site(solution, analysis, id, (uint32_t)question->position);
    if (site &&
        (question->attr == ATTR_NONNULL || question->attr == ATTR_NOUNDEF ||
         (question->attr >= ATTR_ALIGN && question->attr <= ATTR_DEREFERENCEABLE_OR_NULL))) {
        set = pointer_attrs(site->facts);
        bool holds = answers(&set, question, true);
        trace_rule(trace, holds ? RULE_VALUE_PASSED : BLOCKED_NOT_KNOWN_AT_CALL, id);
        trace_cite(trace, topic_of_site(function, site,
                                        holds ? stated_form(&set, question) : question->attr));
        return finish(trace, mark, topic, question, holds);
    }
    bool is_number = question->position >= 0 && !type_is_pointer(function->module->types, type);
    bool may_stay_defined = !attrs_can_poison(
        targets_parameter(&solution->targets, call_site(function, call), question->position));
    if (is_number && ((question->attr == ATTR_NOUNDEF && may_stay_defined) ||
                      (question->attr == ATTR_RANGE && type_int_width(type))))
        return number_has_attr(analysis, call, question);
    return finish(trace, mark, topic, question,
                  because_of(trace, BLOCKED_NOT_KNOWN_AT_CALL, id, false));
}

bool solution_has_attr(const Solution *solution, const AttrQuestion *question, Arena *arena,
                       Trace *trace)
{
    return id_exists(question->call) ? call_has_attr(solution, question, arena, trace)
                                     : function_has_attr(solution, question, trace);
}
