#include "deduce/arguments.h"

#include <stdlib.h>

#include "deduce/outcome.h"
#include "value/poison.h"

Passed *arguments_expect(const Function *function, const AttrList *known, Arena *keep)
{
    Passed *passed = NULL;
    for (ValueId id = {0}; id.index < function->argument_count; id.index++) {
        TypeId type = value_at(function, id)->type;
        unsigned width = type_int_width(type);
        bool wants_noundef = !value_is_pointer(function, id) &&
                             type_can_be_undefined(function, type) &&
                             !attrs_have(attrs_at(known, (Position)id.index), NOUNDEF);
        if (!width && !wants_noundef)
            continue;
        if (!passed)
            passed = NEW(keep, Passed, function->argument_count);
        passed[id.index].range = range_empty(width);
        passed[id.index].wants_range = width != 0;
        passed[id.index].wants_noundef = wants_noundef;
    }
    return passed;
}

static Passed *passed_by(const Arguments *arguments, const CallSite *site)
{
    return id_exists(site->callee) ? arguments->of[site->callee.index] : NULL;
}

/* Whether a call is skipped depends on the timing of threads, which a trace must not show. So a
 * traced run leaves the flags set, and finds the same from the calls themselves. */
static bool is_wanted(const Passed *passed)
{
    return atomic_load_explicit(&passed->wants_range, memory_order_relaxed) ||
           atomic_load_explicit(&passed->wants_noundef, memory_order_relaxed);
}

bool arguments_wanted(const Arguments *arguments, const Function *caller)
{
    for (uint32_t i = 0; i < caller->call_count; i++) {
        const Passed *passed = passed_by(arguments, &caller->calls[i]);
        uint32_t count =
            passed ? function_at(caller->module, caller->calls[i].callee)->argument_count : 0;
        for (uint32_t j = 0; j < count; j++)
            if (is_wanted(&passed[j]))
                return true;
    }
    return false;
}

bool argument_range(Values *values, const Value *call, uint32_t index, Range *range, Arena *keep)
{
    const Function *function = values->function;
    ValueId id = value_id(function, call), argument = operand(function, call, index);
    TraceMark mark = trace_open(values->trace);
    trace_rule(values->trace, RULE_VALUE_PASSED, id);
    Int bits = 0;
    *range = value_as_int(function, argument, &bits)
                 ? range_constant(bits, values_width(values, argument))
                 : values_range_at(values, argument, id);
    bool is_full = range_is_full(*range);
    if (values->trace) {
        AttrSet set = {0};
        Range shown = range_is_empty(*range) ? range_constant(0, range->width) : *range;
        if (!attrs_narrow_range(&set, shown, keep)) {
            trace_discard(values->trace, mark);
            trace_rule(values->trace, BLOCKED_NOTHING_SHOWS_IT, argument);
        }
        trace_attr(values->trace, mark,
                   topic_of_attr(function->id, id, (Position)index, ATTR_RANGE), &set);
    }
    return !is_full;
}

bool argument_is_defined(Values *values, const Value *call, uint32_t index)
{
    const Function *function = values->function;
    const CallSite *site = call_site(function, call);
    const AttrSet *own = attrs_at(site->attrs, (Position)index);
    const AttrSet *declared =
        id_exists(site->callee)
            ? attrs_at(function_at(function->module, site->callee)->attrs, (Position)index)
            : &no_attrs;
    ValueId id = value_id(function, call), argument = operand(function, call, index);
    TraceMark mark = trace_open(values->trace);
    AttrSet set = {0};
    if (attrs_have(own, NOUNDEF))
        set.flags = because_of(values->trace, RULE_STATED_AT_CALL, id, ATTR_BIT(NOUNDEF));
    else if (attrs_may_poison(own, NULL) || attrs_may_poison(declared, NULL))
        trace_rule(values->trace, BLOCKED_ATTRIBUTE_MAY_POISON, id);
    else if (never_undef_or_poison_at(values, argument, id))
        set.flags = because_of(values->trace, RULE_VALUE_PASSED, id, ATTR_BIT(NOUNDEF));
    else
        trace_rule(values->trace, BLOCKED_MAY_BE_UNDEFINED, argument);
    trace_attr(values->trace, mark, topic_of_attr(function->id, id, (Position)index, ATTR_NOUNDEF),
               &set);
    return set.flags != 0;
}

static void add_argument(Arguments *arguments, Passed *passed, Values *values, const Value *call,
                         uint32_t index, Arena *keep)
{
    Range range;
    bool has_range = passed->wants_range && argument_range(values, call, index, &range, keep);
    bool is_defined = passed->wants_noundef && argument_is_defined(values, call, index);
    Passing *passing = values->trace ? NEW_RAW(keep, Passing, 1) : NULL;
    pthread_mutex_lock(&arguments->lock);
    if (passed->range.width)
        passed->range =
            has_range ? range_union(passed->range, range) : range_full(passed->range.width);
    passed->is_passed = true;
    passed->may_be_undefined |= !is_defined;
    if (passing) {
        *passing = (Passing){passed->passings, values->function->id,
                             value_id(values->function, call), !has_range, is_defined};
        passed->passings = passing;
    } else {
        passed->wants_range = passed->wants_range && !range_is_full(passed->range);
        passed->wants_noundef = passed->wants_noundef && is_defined;
    }
    pthread_mutex_unlock(&arguments->lock);
}

void arguments_add(Arguments *arguments, Values *values, const Live *live, Arena *keep)
{
    const Function *function = values->function;
    for (uint32_t c = 0; c < live->effects->call_count; c++) {
        ValueId id = live->effects->call_ids[c];
        const Value *call = value_at(function, id);
        Passed *passed = passed_by(arguments, call_site(function, call));
        if (!passed || !live_instruction(live, id))
            continue;
        uint32_t count =
            function_at(function->module, call_site(function, call)->callee)->argument_count;
        for (uint32_t i = 0; i < count; i++)
            if (is_wanted(&passed[i]))
                add_argument(arguments, &passed[i], values, call, i, keep);
    }
}

static int compare_passings(const void *left, const void *right)
{
    const Passing *a = left, *b = right;
    uint64_t first = map_key(a->caller.index, a->call.index),
             second = map_key(b->caller.index, b->call.index);
    return (first > second) - (first < second);
}

static void explain(const Passed *passed, Topic topic, const AttrSet *set, Arena *keep,
                    Trace *trace)
{
    VEC(Passing) calls = {0};
    for (const Passing *passing = passed->passings; passing; passing = passing->next)
        vec_push(keep, &calls, *passing);
    qsort(calls.items, calls.count, sizeof(Passing), compare_passings);
    bool holds = attrs_stated(set) >> topic.detail & 1;
    TraceMark mark = trace_open(trace);
    trace_rule(trace, holds ? RULE_EVERY_CALLER : BLOCKED_A_CALLER_LACKS_IT, NO_VALUE);
    for (const Passing *call = calls.items; call != calls.items + calls.count; call++) {
        bool fails = topic.detail == ATTR_RANGE ? call->is_full : !call->is_defined;
        if (holds || fails)
            trace_cite(trace, topic_of_attr(call->caller, call->call, (Position)topic.other,
                                            (Attr)topic.detail));
        if (fails)
            break;
    }
    trace_attr(trace, mark, topic, set);
}

uint64_t arguments_deduce(const Passed *passed, const Function *function, Draft *draft, Arena *keep,
                          Trace *trace)
{
    uint64_t news = 0;
    for (Position i = 0; i < (Position)function->argument_count; i++) {
        AttrSet *set = draft_at(draft, i);
        if (!passed[i].is_passed)
            continue;
        if (passed[i].wants_range) {
            bool is_new = attrs_narrow_range(set, passed[i].range, keep);
            news |= is_new ? ATTR_BIT(RANGE) : 0;
            if (trace && (is_new || !set->range))
                explain(&passed[i], topic_of_own_attr(function, i, ATTR_RANGE), set, keep, trace);
        }
        if (passed[i].wants_noundef) {
            set->flags |= passed[i].may_be_undefined ? 0 : ATTR_BIT(NOUNDEF);
            news |= set->flags & ATTR_BIT(NOUNDEF);
            if (trace)
                explain(&passed[i], topic_of_own_attr(function, i, ATTR_NOUNDEF), set, keep, trace);
        }
    }
    return news;
}
