#include "deduce/entry.h"

#include "deduce/anchor.h"
#include "deduce/demand.h"
#include "value/poison.h"

/* Later pointer parameters get no facts, which keeps a state small. */
enum { MOST_POINTERS = 32 };

/* What all paths to a point have demanded. */
typedef struct {
    bool may_have_mapped; /* memory may be there now that was not at the entry */
    Coverage of[];        /* by slot */
} State;

typedef struct {
    const Evidence *evidence;
    ValueId blame[POINTER_ATTR_COUNT]; /* the end of the first path that does not demand it */
} Reasons;

typedef struct {
    const Function *function;
    Values *values;
    const Live *live;
    Anchors anchors;
    Demands demands;
    uint8_t *slots; /* by argument: its slot plus one, or 0 */
    uint32_t slot_count, waiting;
    State **states;                    /* by BlockId, at its start; null until a path gets there */
    PointerFacts common[MOST_POINTERS]; /* of the paths that have ended */
    bool has_ended, is_hopeless;
    Reasons *reasons;    /* by slot; null without a trace */
    VEC(ValueId) passed; /* with a trace: the calls and latches that paths went past */
} Search;

static State *state_copy(const Search *search, const State *state)
{
    size_t size = sizeof(State) + search->slot_count * sizeof(Coverage);
    Arena *arena = search->values->arena;
    return state ? arena_take_copy(arena, state, 1, size) : arena_take_filled(arena, 1, size, 0);
}

/* A byte that is proved on one path as part of the prefix and on the other beyond a gap counts. */
static void state_meet(const Search *search, State *state, const State *other)
{
    state->may_have_mapped |= other->may_have_mapped;
    for (uint32_t i = 0; i < search->slot_count; i++) {
        state->of[i].touched = coverage_bits(&state->of[i]) & coverage_bits(&other->of[i]);
        state->of[i].facts = pointer_either(state->of[i].facts, other->of[i].facts);
    }
}

static void learn(Search *search, State *state, ValueId at)
{
    for (uint32_t i = 0; i < search->demands.found.count; i++) {
        Demand *demand = &search->demands.found.items[i];
        if (value_is_constant(search->function, demand->pointer))
            continue;
        Anchor anchor = anchor_of(&search->anchors, demand->pointer);
        if (!value_is_argument(search->function, anchor.root) || !search->slots[anchor.root.index])
            continue;
        uint32_t slot = search->slots[anchor.root.index] - 1U;
        if (state->may_have_mapped && demand->facts.bytes_or_null != ANY_BYTES)
            demand->facts = pointer_after_free(demand->facts);
        Coverage before = state->of[slot];
        coverage_add(&state->of[slot], demand->facts, anchor.from_root);
        if (search->reasons && (before.touched != state->of[slot].touched ||
                                !pointer_equal(before.facts, state->of[slot].facts)))
            search->reasons[slot].evidence =
                evidence_add(search->reasons[slot].evidence, at, demand, search->values->arena);
    }
}

/* With `bytes_only` the path goes on, but what it proves dereferenceable from here does not count. */
static void end_path(Search *search, const State *state, ValueId at, bool bytes_only)
{
    bool is_hopeless = true;
    for (uint32_t slot = 0; slot < search->slot_count; slot++) {
        PointerFacts facts = state->of[slot].facts;
        if (bytes_only)
            facts = (PointerFacts){facts.bytes, facts.bytes_or_null, ANY_ALIGN_LOG2, true, true};
        search->common[slot] = pointer_either(search->common[slot], facts);
        is_hopeless &= pointer_equal(search->common[slot], (PointerFacts){0});
        for (uint32_t i = 0; search->reasons && i < POINTER_ATTR_COUNT; i++)
            if (!pointer_strength(facts, pointer_attr_kinds[i]) && !id_exists(search->reasons[slot].blame[i]))
                search->reasons[slot].blame[i] = at;
    }
    search->has_ended |= !bytes_only;
    search->is_hopeless = is_hopeless;
}

static void note_passed(Search *search, ValueId instruction)
{
    if (search->reasons)
        vec_push(search->values->arena, &search->passed, instruction);
}

/* Only the system can map memory, and to ask it counts as progress. False if the path ends. */
static bool follow_block(Search *search, BlockId block, State *state)
{
    const Function *function = search->function;
    const Effects *effects = search->live->effects;
    for (ValueId id = {block_at(function, block)->first}; id.index < search->live->ends[block.index]; id.index++) {
        const Value *value = value_at(function, id);
        if (anchor_derives(value))
            anchor_define(&search->anchors, id);
        if (value->op < OP_LOAD || value->op == OP_BR)
            continue;
        demands_of_instruction(&search->demands, value);
        learn(search, state, id);
        if (value->op == OP_RET || effects_may(effects, id, MAY_STOP | MAY_UNWIND | MAY_RETURN_TWICE)) {
            end_path(search, state, id, false);
            return false;
        }
        state->may_have_mapped |= effects_may(effects, id, MAY_PROGRESS);
        if (op_is_call(value->op))
            note_passed(search, id);
    }
    return true;
}

/* A path that goes round a loop that ends demands all that it does with the round cut out, so it
 * need not be followed. Any other cycle may hold the path for ever. */
static void follow_retreat(Search *search, BlockId from, BlockId to, const State *state)
{
    const LoopForest *loops = &search->values->flow->loops;
    LoopId loop = loop_headed_by(loops, to);
    ValueId latch = block_terminator(search->function, from);
    bool ends = id_exists(loop) && loop_contains(loops, loop, from) &&
                context_loop_ends(search->values->context, loop) != NO_RULE;
    if (!ends || state->may_have_mapped)
        end_path(search, state, latch, ends);
    if (ends)
        note_passed(search, block_terminator(search->function, to));
}

static void follow_edges(Search *search, BlockId block, State *state)
{
    const Function *function = search->function;
    BlockList successors = live_successors(search->live, block);
    ValueId last = block_terminator(function, block);
    const Value *terminator = value_at(function, last);
    for (uint32_t i = 0; i < successors.count; i++) {
        BlockId next = successors.items[i];
        State *on_edge = i + 1 < successors.count ? state_copy(search, state) : state;
        if (terminator->op == OP_BR && successors.count == 2) {
            demands_of_condition(&search->demands, operand(function, terminator, 0), i == 0);
            learn(search, on_edge, last);
        }
        if (cfg_edge_retreats(&search->values->flow->cfg, block, next)) {
            follow_retreat(search, block, next, on_edge);
        } else if (search->states[next.index]) {
            state_meet(search, search->states[next.index], on_edge);
        } else {
            search->states[next.index] = on_edge;
            search->waiting++;
        }
    }
}

/* A path into `unreachable` is undefined whatever the arguments, so it never ends. */
static void follow_paths(Search *search)
{
    const Cfg *cfg = &search->values->flow->cfg;
    search->states = NEW(search->values->arena, State *, cfg->block_count);
    search->states[0] = state_copy(search, NULL);
    search->waiting = 1;
    for (uint32_t rank = 0; search->waiting && !search->is_hopeless; rank++) {
        BlockId block = cfg->order[rank];
        State *state = search->states[block.index];
        if (!state)
            continue;
        search->waiting--;
        if (follow_block(search, block, state))
            follow_edges(search, block, state);
    }
}

static void explain_passage(const Search *search, ValueId at)
{
    Values *values = search->values;
    const Value *value = value_at(search->function, at);
    if (op_is_call(value->op) || effects_may(values->effects, at, MAY_STOP | MAY_UNWIND)) {
        bool stops = effects_may(values->effects, at, MAY_STOP);
        bool unwinds = effects_may(values->effects, at, MAY_UNWIND);
        if (stops || !unwinds)
            effects_explain(values->effects, at, MAY_STOP, values->trace);
        if (!stops)
            effects_explain(values->effects, at, MAY_UNWIND, values->trace);
        return;
    }
    LoopId loop = loop_of(&values->flow->loops, value->block);
    if (id_exists(loop) && value->op != OP_RET)
        context_explain_loop(values->context, loop);
}

static void explain(const Search *search, Position position, const AttrSet *had, const AttrSet *found)
{
    Trace *trace = search->values->trace;
    const Reasons *reasons = &search->reasons[search->slots[position] - 1];
    for (uint32_t i = 0; i < POINTER_ATTR_COUNT; i++) {
        Attr attr = pointer_attr_kinds[i];
        bool holds = attrs_stated(found) >> attr & 1;
        if (attrs_stated(had) >> attr & 1 && attrs_imply(had, found, attr))
            continue;
        TraceMark mark = trace_open(trace);
        if (holds) {
            trace_rule(trace, RULE_ON_EVERY_PATH, NO_VALUE);
            evidence_note(reasons->evidence, attr, false, search->values->effects, trace);
            for (uint32_t j = 0; reasons->evidence && j < search->passed.count; j++)
                if (!flow_precedes(search->function, search->values->flow, reasons->evidence->at, search->passed.items[j]))
                    explain_passage(search, search->passed.items[j]);
        } else if (id_exists(reasons->blame[i])) {
            trace_rule(trace, BLOCKED_NOT_DEMANDED, reasons->blame[i]);
            explain_passage(search, reasons->blame[i]);
        } else {
            trace_rule(trace, search->has_ended ? BLOCKED_MAY_BE_FREED : BLOCKED_ALWAYS_UNDEFINED, NO_VALUE);
        }
        trace_attr(trace, mark, topic_of_own_attr(search->function, position, attr), found);
    }
}

static void deduce_noundef(Draft *draft, Values *values, ValueId argument)
{
    const Function *function = values->function;
    AttrSet *set = draft_at(draft, (Position)argument.index);
    if (attrs_have(set, NOUNDEF) || !type_can_be_undefined(function, value_at(function, argument)->type))
        return;
    TraceMark mark = trace_open(values->trace);
    bool holds = never_undef_or_poison_at(values, argument, (ValueId){function->argument_count});
    set->flags |= holds ? ATTR_BIT(NOUNDEF) : 0;
    trace_rule(values->trace, holds ? RULE_NEVER_UNDEFINED : BLOCKED_MAY_BE_UNDEFINED, argument);
    trace_attr(values->trace, mark, topic_of_own_attr(function, (Position)argument.index, ATTR_NOUNDEF), set);
}

/* A parameter that points to a copy is not the pointer that the caller gave. */
static void choose_slots(Search *search, Draft *draft)
{
    const Function *function = search->function;
    search->slots = NEW(search->values->arena, uint8_t, function->argument_count);
    for (ValueId id = {0}; id.index < function->argument_count; id.index++) {
        if (!value_is_pointer(function, id)) {
            deduce_noundef(draft, search->values, id);
        } else if (search->slot_count < MOST_POINTERS &&
                   !(draft_at(draft, (Position)id.index)->flags & ATTRS_OF_FIXED_POINTERS)) {
            search->common[search->slot_count++] = ALL_POINTER_FACTS;
            search->slots[id.index] = (uint8_t)search->slot_count;
        }
    }
}

void entry_deduce(Draft *draft, Values *values, const Live *live)
{
    const Function *function = values->function;
    Search search = {function, values, live, .demands = {live->effects, values, values->arena}};
    choose_slots(&search, draft);
    if (!search.slot_count)
        return;
    search.anchors = anchors_new(function, values->arena);
    if (values->trace) {
        search.reasons = NEW_NONE(values->arena, Reasons, search.slot_count);
        for (uint32_t i = 0; i < search.slot_count; i++)
            search.reasons[i].evidence = NULL;
    }
    follow_paths(&search);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!search.slots[i])
            continue;
        PointerFacts facts = search.has_ended ? search.common[search.slots[i] - 1] : (PointerFacts){0};
        if (!objects_last_through(draft->list.function))
            facts = pointer_after_free(facts);
        AttrSet *set = draft_at(draft, (Position)i), found = pointer_attrs(facts);
        if (values->trace)
            explain(&search, (Position)i, set, &found);
        *set = attrs_union(set, &found);
    }
}
