/* The steps of the trace for the facts of conduct.h. */
#include "deduce/conduct_scan.h"

typedef struct {
    Attr attr;
    uint32_t broken_by;
    Rule proof, obstacle;
    Effect effect; /* whose obstacles `effects_explain` words, if any */
} Fact;

static const Fact function_facts[] = {
    {ATTR_NOUNWIND, DOES_UNWIND, RULE_NOTHING_UNWINDS, NO_RULE, MAY_UNWIND},
    {ATTR_NOFREE, DOES_FREE, RULE_NOTHING_FREES, NO_RULE, MAY_FREE},
    {ATTR_NOSYNC, DOES_SYNC, RULE_NOTHING_SYNCHRONISES, NO_RULE, MAY_SYNC},
    {ATTR_NORETURN, DOES_RETURN, RULE_NO_RETURN_IS_REACHED, BLOCKED_MAY_RETURN},
    {ATTR_NORECURSE, DOES_RECURSE, RULE_NO_CALL_LEADS_BACK, BLOCKED_MAY_LEAD_BACK},
    {ATTR_MEMORY, MEMORY_ALL, RULE_EVERY_ACCESS_SEEN, BLOCKED_TOUCHES_MEMORY},
};

static const Fact result_fact = {ATTR_NOALIAS, DOES_RETURN_ALIAS, RULE_RETURNS_NEW_BLOCK,
                                 BLOCKED_MAY_RETURN_OLD_POINTER};

static const Fact parameter_facts[] = {
    {ATTR_CAPTURES, CAPTURE_ALL, RULE_EVERY_USE_SEEN, BLOCKED_MAY_CAPTURE},
    {ATTR_READNONE, USE_READ | USE_WRITE, RULE_EVERY_USE_SEEN, BLOCKED_MAY_ACCESS},
    {ATTR_READONLY, USE_WRITE, RULE_EVERY_USE_SEEN, BLOCKED_MAY_WRITE},
    {ATTR_WRITEONLY, USE_READ, RULE_EVERY_USE_SEEN, BLOCKED_MAY_READ},
    {ATTR_NOFREE, USE_FREE, RULE_EVERY_USE_SEEN, BLOCKED_MAY_FREE_POINTER},
};

static void cite_call(const ConductScan *scan, const Value *call, Position position, Attr attr)
{
    if (call_graph_recurs(scan->graph, scan->function->id,
                          call_site(scan->function, call)->callee)) {
        trace_rule(scan->trace, RULE_BY_INDUCTION, value_id(scan->function, call));
        return;
    }
    TraceMark before = trace_open(scan->trace);
    effects_cite_attr(scan->effects, call, position, attr, scan->trace);
    if (position >= 0 && trace_open(scan->trace).pending == before.pending)
        effects_cite_attr(scan->effects, call, AT_FUNCTION,
                          attr == ATTR_NOFREE ? attr : ATTR_MEMORY, scan->trace);
}

/* Notes what the proof assumes of each call that bears on it. */
static void cite_calls(const ConductScan *scan, Position position, Attr attr)
{
    const Function *function = scan->function;
    for (uint32_t c = 0; c < scan->effects->call_count; c++) {
        ValueId id = scan->effects->call_ids[c];
        const Value *call = value_at(function, id);
        if (!live_instruction(scan->live, id))
            continue;
        if (position == AT_FUNCTION) {
            if (attr != ATTR_NORETURN ||
                effects_of_call(scan->effects, call)->flags & ATTR_BIT(NORETURN))
                cite_call(scan, call, position, attr);
        } else if (position == AT_RESULT) {
            if (scan->origins[id.index] & scan->allocations & scan->returned)
                cite_call(scan, call, position, attr);
        } else {
            for (uint32_t i = 0; i < call_site(function, call)->argument_count; i++)
                if (scan->origins[operand(function, call, i).index] >> position & 1)
                    cite_call(scan, call, (Position)i, attr);
        }
    }
}

static void note_obstacle(const ConductScan *scan, Position position, const Fact *fact)
{
    uint32_t subject = position < 0 ? NO_INDEX : (uint32_t)position;
    const Blame *blame = scan->blames.items, *end = blame + scan->blames.count;
    while (blame != end && (blame->subject != subject || !(blame->bits & fact->broken_by)))
        blame++;
    if (blame == end || scan->is_abandoned)
        trace_rule(scan->trace,
                   scan->is_abandoned ? BLOCKED_RECURSION_TOO_TANGLED : BLOCKED_NOT_DEDUCED,
                   NO_VALUE);
    else if (!id_exists(blame->at))
        trace_rule(scan->trace,
                   fact->attr == ATTR_NORECURSE ? BLOCKED_IS_RECURSIVE : BLOCKED_POINTER_ESCAPES,
                   NO_VALUE);
    else if (fact->effect)
        effects_explain(scan->effects, blame->at, fact->effect, scan->trace);
    else
        trace_rule(scan->trace, fact->obstacle, blame->at);
}

/* For an attribute that denies only some things, the instructions that do the others. */
static void note_remainder(const ConductScan *scan, Position position, const Fact *fact)
{
    uint32_t subject = position < 0 ? NO_INDEX : (uint32_t)position;
    for (uint32_t i = 0; i < scan->blames.count; i++) {
        const Blame *blame = &scan->blames.items[i];
        if (blame->subject == subject && blame->bits & fact->broken_by && id_exists(blame->at))
            trace_rule(scan->trace, RULE_NEEDS_WHAT_IS_LEFT, blame->at);
    }
}

static void explain_fact(const ConductScan *scan, Draft *draft, Position position, const Fact *fact)
{
    AttrSet found = *draft_at(draft, position);
    if (attrs_have(&found, READNONE))
        found.flags |= ATTR_BIT(READONLY) | ATTR_BIT(WRITEONLY);
    TraceMark mark = trace_open(scan->trace);
    if (!(attrs_stated(&found) >> fact->attr & 1)) {
        note_obstacle(scan, position, fact);
    } else if (attrs_imply(attrs_at(scan->function->attrs, position), &found, fact->attr)) {
        trace_rule(scan->trace, RULE_STATED, NO_VALUE);
    } else {
        trace_rule(scan->trace, fact->proof, NO_VALUE);
        if (fact->attr == ATTR_MEMORY || fact->attr == ATTR_CAPTURES)
            note_remainder(scan, position, fact);
        cite_calls(scan, position, fact->attr);
        live_explain(scan->live, scan->graph, scan->trace);
    }
    trace_attr(scan->trace, mark, topic_of_own_attr(scan->function, position, fact->attr), &found);
}

void conduct_explain(const ConductScan *scan, const Conduct *conduct)
{
    const Function *function = scan->function;
    Draft *draft = draft_new(function, function->attrs, scan->arena);
    conduct_summary(conduct, function, draft);
    for (size_t i = 0; i < COUNT_OF(function_facts); i++)
        explain_fact(scan, draft, AT_FUNCTION, &function_facts[i]);
    if (type_is_pointer(function->module->types, result_type(function)))
        explain_fact(scan, draft, AT_RESULT, &result_fact);
    for (uint32_t i = 0; i < function->argument_count && i < TRACKED_ARGUMENTS; i++)
        for (size_t j = 0;
             j < COUNT_OF(parameter_facts) && value_is_pointer(function, (ValueId){i}); j++)
            explain_fact(scan, draft, (Position)i, &parameter_facts[j]);

    if (attrs_have(draft->list.function, WILLRETURN)) {
        TraceMark mark = trace_open(scan->trace);
        bool is_stated = attrs_have(function->attrs->function, WILLRETURN);
        trace_rule(scan->trace, is_stated ? RULE_STATED : RULE_CANNOT_PROGRESS, NO_VALUE);
        trace_conclude(scan->trace, mark, topic_of_own_attr(function, AT_FUNCTION, ATTR_WILLRETURN),
                       NO_FIGURES);
    }
}
