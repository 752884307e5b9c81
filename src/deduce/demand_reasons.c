/* The notes of the trace for the demands on which a fact rests. */
#include "deduce/demand.h"

const Evidence *evidence_add(const Evidence *earlier, ValueId at, const Demand *demand,
                             Arena *arena)
{
    Evidence evidence = {earlier, at, *demand};
    return NEW_COPY(arena, Evidence, &evidence, 1);
}

static void cite_parameter(const Function *function, const Evidence *piece, Attr attr, Trace *trace)
{
    Position position = (Position)piece->at.index;
    bool allows_null = null_is_valid(function, value_at(function, piece->at)->type);
    PointerFacts stated = pointer_of_attrs(attrs_at(function->attrs, position), allows_null);
    stated.nonnull |= attr == ATTR_DEREFERENCEABLE;
    if (pointer_strength(pointer_both(stated, stated), attr) >=
        pointer_strength(piece->demand.facts, attr))
        trace_rule(trace, RULE_STATED, NO_VALUE);
    else
        trace_cite(trace, topic_of_attr(function->id, NO_VALUE, position, attr));
}

static void cite_returned(const Effects *effects, const Value *call, Attr attr, Trace *trace)
{
    const Function *function = effects->function;
    Position position = 0;
    while (!(effects_call_flags(effects, call, position) & ATTR_BIT(RETURNED)))
        position++;
    effects_cite_attr(effects, call, position, ATTR_RETURNED, trace);
    Topic topic =
        topic_of_pair(TOPIC_VALUE_ATTR, function, operand(function, call, (uint32_t)position),
                      value_id(function, call));
    trace_cite(trace, topic_with_detail(topic, attr));
}

static void note_piece(const Evidence *piece, Attr attr, const Effects *effects, Trace *trace)
{
    const Value *user = value_at(effects->function, piece->at);
    trace_rule(trace, piece->demand.rule, piece->at);
    if (piece->demand.rule == RULE_PASSED_AS) {
        Position position = (Position)piece->demand.argument;
        effects_cite_attr(effects, user, position, attr, trace);
        if (attr == ATTR_NONNULL || attr == ATTR_ALIGN)
            effects_cite_attr(effects, user, position, ATTR_NOUNDEF, trace);
    } else if (piece->demand.rule == RULE_COPIED && effects_of_call(effects, user)->is_library) {
        trace_rule(trace, RULE_LIBRARY_FUNCTION, piece->at);
    } else if (piece->demand.rule == RULE_RETURNS_ARGUMENT) {
        cite_returned(effects, user, attr, trace);
    } else if (piece->demand.rule == RULE_PARAMETER_HAS_IT) {
        cite_parameter(effects->function, piece, attr, trace);
    } else if (piece->demand.rule == RULE_RESULT_OF_CALL) {
        effects_cite_attr(effects, user, AT_RESULT, attr, trace);
    }
}

/* Each piece may be part of a proof of many bytes; the first few show the way. True if bytes were
 * taken from a piece that allows null. */
static bool note_pieces(const Evidence *evidence, Attr attr, bool one_suffices,
                        const Effects *effects, Trace *trace)
{
    enum { MOST_PIECES = 32 };
    uint32_t left =
        one_suffices && (attr == ATTR_NONNULL || attr == ATTR_NOUNDEF) ? 1 : MOST_PIECES;
    bool allows_null = false;
    for (; evidence && left; evidence = evidence->earlier) {
        PointerFacts facts = evidence->demand.facts;
        Attr shown = attr;
        if (attr == ATTR_DEREFERENCEABLE || attr == ATTR_DEREFERENCEABLE_OR_NULL)
            shown = facts.bytes_or_null > facts.bytes ? ATTR_DEREFERENCEABLE_OR_NULL
                                                      : ATTR_DEREFERENCEABLE;
        if (pointer_strength(facts, shown)) {
            note_piece(evidence, shown, effects, trace);
            allows_null |= shown == ATTR_DEREFERENCEABLE_OR_NULL;
            left--;
        }
    }
    return allows_null;
}

void evidence_note(const Evidence *evidence, Attr attr, bool one_suffices, const Effects *effects,
                   Trace *trace)
{
    if (note_pieces(evidence, attr, one_suffices, effects, trace) && attr == ATTR_DEREFERENCEABLE)
        note_pieces(evidence, ATTR_NONNULL, one_suffices, effects, trace);
}
