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
    State **states;       /* by BlockId, at its start; null until a path gets there */
    PointerFacts *common; /* by slot: of the paths that have ended */
    PointerFacts *hoped;  /* the same if every loop were known to end */
    bool has_ended, is_hopeless;
    Reasons *reasons;    /* by slot; null without a trace */
    VEC(ValueId) passed; /* with a trace: the calls and latches that paths went past */
} Paths;

static State *state_copy(const Paths *paths, const State *state)
{
    size_t size = sizeof(State) + paths->slot_count * sizeof(Coverage);
    Arena *arena = paths->values->arena;
    return state ? arena_take_copy(arena, state, 1, size) : arena_take_filled(arena, 1, size, 0);
}

/* A byte that is proved on one path as part of the prefix and on the other beyond a gap counts. */
static void state_meet(const Paths *paths, State *state, const State *other)
{
    state->may_have_mapped |= other->may_have_mapped;
    for (uint32_t i = 0; i < paths->slot_count; i++) {
        state->of[i].touched = coverage_bits(&state->of[i]) & coverage_bits(&other->of[i]);
        state->of[i].facts = pointer_either(state->of[i].facts, other->of[i].facts);
    }
}

static void learn(Paths *paths, State *state, ValueId at)
{
    for (uint32_t i = 0; i < paths->demands.found.count; i++) {
        Demand *demand = &paths->demands.found.items[i];
        if (value_is_constant(paths->function, demand->pointer))
            continue;
        Anchor anchor = anchor_of(&paths->anchors, demand->pointer);
        if (!value_is_argument(paths->function, anchor.root) || !paths->slots[anchor.root.index])
            continue;
        uint32_t slot = paths->slots[anchor.root.index] - 1U;
        if (state->may_have_mapped && demand->facts.bytes_or_null != ANY_BYTES)
            demand->facts = pointer_after_free(demand->facts);
        Coverage before = state->of[slot];
        coverage_add(&state->of[slot], demand->facts, anchor.from_root);
        if (paths->reasons && (before.touched != state->of[slot].touched ||
                               !pointer_equal(before.facts, state->of[slot].facts)))
            paths->reasons[slot].evidence =
                evidence_add(paths->reasons[slot].evidence, at, demand, paths->values->arena);
    }
}

typedef enum {
    END_FOR_GOOD,
    END_IN_LOOP,  /* a count might show that the path goes on */
    END_OF_BYTES, /* it goes on, but what it proves dereferenceable from here does not count */
} Ending;

static void end_path(Paths *paths, const State *state, ValueId at, Ending ending)
{
    bool is_hopeless = true;
    for (uint32_t slot = 0; slot < paths->slot_count; slot++) {
        PointerFacts facts = state->of[slot].facts;
        if (ending == END_OF_BYTES)
            facts = (PointerFacts){facts.bytes, facts.bytes_or_null, ANY_ALIGN_LOG2, true, true};
        paths->common[slot] = pointer_either(paths->common[slot], facts);
        if (ending != END_IN_LOOP)
            paths->hoped[slot] = pointer_either(paths->hoped[slot], facts);
        is_hopeless &= pointer_equal(paths->hoped[slot], (PointerFacts){0});
        for (uint32_t i = 0; paths->reasons && i < POINTER_ATTR_COUNT; i++)
            if (!pointer_strength(facts, pointer_attr_kinds[i]) &&
                !id_exists(paths->reasons[slot].blame[i]))
                paths->reasons[slot].blame[i] = at;
    }
    paths->has_ended |= ending != END_OF_BYTES;
    paths->is_hopeless = is_hopeless;
}

static void note_passed(Paths *paths, ValueId instruction)
{
    if (paths->reasons)
        vec_push(paths->values->arena, &paths->passed, instruction);
}

/* Only the system can map memory, and to ask it counts as progress. False if the path ends. */
static bool follow_block(Paths *paths, BlockId block, State *state)
{
    const Function *function = paths->function;
    const Effects *effects = paths->live->effects;
    for (ValueId id = {block_at(function, block)->first}; id.index < paths->live->ends[block.index];
         id.index++) {
        const Value *value = value_at(function, id);
        if (anchor_derives(value))
            anchor_define(&paths->anchors, id);
        if (value->op < OP_LOAD || value->op == OP_BR)
            continue;
        demands_of_instruction(&paths->demands, value);
        learn(paths, state, id);
        if (value->op == OP_RET ||
            effects_may(effects, id, MAY_STOP | MAY_UNWIND | MAY_RETURN_TWICE)) {
            end_path(paths, state, id, END_FOR_GOOD);
            return false;
        }
        state->may_have_mapped |= effects_may(effects, id, MAY_PROGRESS);
        if (op_is_call(value->op))
            note_passed(paths, id);
    }
    return true;
}

/* A path that goes round a loop that ends demands all that it does with the round cut out, so it
 * need not be followed. Any other cycle may hold the path for ever. */
static void follow_retreat(Paths *paths, BlockId from, BlockId to, const State *state)
{
    const LoopForest *loops = &paths->values->flow->loops;
    LoopId loop = loop_headed_by(loops, to);
    ValueId latch = block_terminator(paths->function, from);
    if (!id_exists(loop) || !loop_contains(loops, loop, from)) {
        end_path(paths, state, latch, END_FOR_GOOD);
    } else if (context_loop_ends(paths->values->context, loop) == NO_RULE) {
        end_path(paths, state, latch, END_IN_LOOP);
    } else {
        if (state->may_have_mapped)
            end_path(paths, state, latch, END_OF_BYTES);
        note_passed(paths, block_terminator(paths->function, to));
    }
}

static void follow_edges(Paths *paths, BlockId block, State *state)
{
    const Function *function = paths->function;
    BlockList successors = live_successors(paths->live, block);
    ValueId last = block_terminator(function, block);
    const Value *terminator = value_at(function, last);
    for (uint32_t i = 0; i < successors.count; i++) {
        BlockId next = successors.items[i];
        State *on_edge = i + 1 < successors.count ? state_copy(paths, state) : state;
        if (terminator->op == OP_BR && successors.count == 2) {
            demands_of_condition(&paths->demands, operand(function, terminator, 0), i == 0);
            learn(paths, on_edge, last);
        }
        if (cfg_edge_retreats(&paths->values->flow->cfg, block, next)) {
            follow_retreat(paths, block, next, on_edge);
        } else if (paths->states[next.index]) {
            state_meet(paths, paths->states[next.index], on_edge);
        } else {
            paths->states[next.index] = on_edge;
            paths->waiting++;
        }
    }
}

/* A path into `unreachable` is undefined whatever the arguments, so it never ends. */
static void follow_paths(Paths *paths)
{
    const Cfg *cfg = &paths->values->flow->cfg;
    paths->states = NEW(paths->values->arena, State *, cfg->block_count);
    paths->states[0] = state_copy(paths, NULL);
    paths->waiting = 1;
    for (uint32_t rank = 0; paths->waiting && !paths->is_hopeless; rank++) {
        BlockId block = cfg->order[rank];
        State *state = paths->states[block.index];
        if (!state)
            continue;
        paths->waiting--;
        if (follow_block(paths, block, state))
            follow_edges(paths, block, state);
    }
}

static void explain_passage(const Paths *paths, ValueId at)
{
    Values *values = paths->values;
    const Value *value = value_at(paths->function, at);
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

static void explain(const Paths *paths, Position position, const AttrSet *had, const AttrSet *found)
{
    Trace *trace = paths->values->trace;
    const Reasons *reasons = &paths->reasons[paths->slots[position] - 1];
    for (uint32_t i = 0; i < POINTER_ATTR_COUNT; i++) {
        Attr attr = pointer_attr_kinds[i];
        bool holds = attrs_stated(found) >> attr & 1;
        if (attrs_stated(had) >> attr & 1 && attrs_imply(had, found, attr))
            continue;
        TraceMark mark = trace_open(trace);
        if (holds) {
            trace_rule(trace, RULE_ON_EVERY_PATH, NO_VALUE);
            evidence_note(reasons->evidence, attr, false, paths->values->effects, trace);
            for (uint32_t j = 0; reasons->evidence && j < paths->passed.count; j++)
                if (!flow_precedes(paths->function, paths->values->flow, reasons->evidence->at,
                                   paths->passed.items[j]))
                    explain_passage(paths, paths->passed.items[j]);
        } else if (id_exists(reasons->blame[i])) {
            trace_rule(trace, BLOCKED_NOT_DEMANDED, reasons->blame[i]);
            explain_passage(paths, reasons->blame[i]);
        } else {
            trace_rule(trace, paths->has_ended ? BLOCKED_MAY_BE_FREED : BLOCKED_ALWAYS_UNDEFINED,
                       NO_VALUE);
        }
        trace_attr(trace, mark, topic_of_own_attr(paths->function, position, attr), found);
    }
}

static void deduce_noundef(Draft *draft, Values *values, ValueId argument)
{
    const Function *function = values->function;
    AttrSet *set = draft_at(draft, (Position)argument.index);
    if (attrs_have(set, NOUNDEF) ||
        !type_can_be_undefined(function, value_at(function, argument)->type))
        return;
    TraceMark mark = trace_open(values->trace);
    bool holds = never_undef_or_poison_at(values, argument, (ValueId){function->argument_count});
    set->flags |= holds ? ATTR_BIT(NOUNDEF) : 0;
    trace_rule(values->trace, holds ? RULE_NEVER_UNDEFINED : BLOCKED_MAY_BE_UNDEFINED, argument);
    trace_attr(values->trace, mark,
               topic_of_own_attr(function, (Position)argument.index, ATTR_NOUNDEF), set);
}

/* A parameter that points to a copy is not the pointer that the caller gave. */
static void choose_slots(Paths *paths, Draft *draft)
{
    const Function *function = paths->function;
    paths->slots = NEW(paths->values->arena, uint8_t, function->argument_count);
    for (ValueId id = {0}; id.index < function->argument_count; id.index++) {
        if (!value_is_pointer(function, id)) {
            deduce_noundef(draft, paths->values, id);
        } else if (paths->slot_count < MOST_POINTERS &&
                   !(draft_at(draft, (Position)id.index)->flags & ATTRS_OF_FIXED_POINTERS)) {
            paths->common[paths->slot_count] = paths->hoped[paths->slot_count] = ALL_POINTER_FACTS;
            paths->slot_count++;
            paths->slots[id.index] = (uint8_t)paths->slot_count;
        }
    }
}

bool entry_deduce(Draft *draft, Values *values, const Live *live)
{
    const Function *function = values->function;
    PointerFacts common[MOST_POINTERS], hoped[MOST_POINTERS];
    Paths paths = {function,       values,
                   live,           .common = common,
                   .hoped = hoped, .demands = {live->effects, values, values->arena}};
    choose_slots(&paths, draft);
    if (!paths.slot_count)
        return false;
    paths.anchors = anchors_new(function, values->arena);
    if (values->trace) {
        paths.reasons = NEW_NONE(values->arena, Reasons, paths.slot_count);
        for (uint32_t i = 0; i < paths.slot_count; i++)
            paths.reasons[i].evidence = NULL;
    }
    follow_paths(&paths);
    bool waits_on_loop = false;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!paths.slots[i])
            continue;
        PointerFacts facts = paths.has_ended ? paths.common[paths.slots[i] - 1] : (PointerFacts){0};
        if (!objects_last_through(draft->list.function))
            facts = pointer_after_free(facts);
        AttrSet *set = draft_at(draft, (Position)i), found = pointer_attrs(facts);
        if (values->trace)
            explain(&paths, (Position)i, set, &found);
        *set = attrs_union(set, &found);
        waits_on_loop |= !pointer_equal(common[paths.slots[i] - 1], hoped[paths.slots[i] - 1]);
    }
    return waits_on_loop;
}
