#include "locals/ssa.h"

#include "cfg/frontier.h"

enum { STEPS_PER_VALUE = 24, FOLDING_ROUNDS = 3 };

/* A value that a part takes. Those in blocks that dominate the one in hand form a stack. */
typedef struct {
    ValueId value;
    BlockId block;
    uint32_t below;
} Definition;

typedef struct {
    uint32_t top;          /* of its definitions, or NO_INDEX */
    ValueId undef, poison; /* made on demand */
} PartState;

typedef struct {
    Slots *slots;
    const Flow *flow;
    Arena *arena;
    Ssa ssa;

    Graph frontiers;
    uint32_t *queued, *joined; /* by BlockId: the last part to which that happened there */
    BlockId *queue;
    int64_t steps_left;

    PartState *states;
    VEC(Definition) definitions;
    Map *constants; /* integers and nulls, by TypeId and then by bits; built on demand */
} Renamer;

static ValueId fresh_id(const Renamer *renamer, uint32_t index)
{
    return (ValueId){renamer->slots->function->value_count + index};
}

static Fresh *fresh_at(const Renamer *renamer, ValueId id)
{
    uint32_t first = renamer->slots->function->value_count;
    return id.index < first ? NULL : &renamer->ssa.fresh.items[id.index - first];
}

static uint32_t queue_writes(Renamer *renamer, uint32_t part, const Writes *writes, uint32_t count)
{
    for (uint32_t w = writes->last; w != NO_INDEX; renamer->steps_left--) {
        WriteBlock write = renamer->slots->write_blocks.items[w];
        if (renamer->queued[write.block.index] != part)
            renamer->queue[count++] = write.block;
        renamer->queued[write.block.index] = part;
        w = write.previous;
    }
    return count;
}

static void add_phi(Renamer *renamer, uint32_t part, BlockId block)
{
    uint32_t count = cfg_predecessors(&renamer->flow->cfg, block).count;
    uint32_t *first = &renamer->ssa.first_phi[block.index];
    Fresh phi = {OP_PHI,   part, block, *first, NEW_RAW(renamer->arena, ValueId, count),
                 NO_VALUE, false};
    *first = renamer->ssa.fresh.count;
    vec_push(renamer->arena, &renamer->ssa.fresh, phi);
    renamer->steps_left -= count;
}

/* Every path into the blocks that `scope` dominates writes the part before it reads it, so a phi
 * anywhere else would be dead. */
static void place_phis(Renamer *renamer, uint32_t part, BlockId scope, uint32_t count)
{
    while (count) {
        BlockList joins = graph_targets(&renamer->frontiers, renamer->queue[--count]);
        renamer->steps_left -= joins.count;
        for (uint32_t i = 0; i < joins.count; i++) {
            BlockId join = joins.items[i];
            if (renamer->joined[join.index] == part || id_equal(join, scope) ||
                !dom_dominates(&renamer->flow->dom, scope, join))
                continue;
            renamer->joined[join.index] = part;
            add_phi(renamer, part, join);
            if (renamer->queued[join.index] != part)
                renamer->queue[count++] = join;
            renamer->queued[join.index] = part;
        }
    }
}

static void start_placing(Renamer *renamer)
{
    const Flow *flow = renamer->flow;
    renamer->steps_left = STEPS_PER_VALUE * (int64_t)renamer->slots->function->value_count;
    uint32_t most_edges = (uint32_t)MIN_OF(renamer->steps_left, INT32_MAX);
    renamer->frontiers =
        frontiers_build(&flow->dom, &flow->cfg.predecessors, most_edges, renamer->arena);
    renamer->queued = NEW_NONE(renamer->arena, uint32_t, flow->cfg.block_count);
    renamer->joined = NEW_NONE(renamer->arena, uint32_t, flow->cfg.block_count);
    renamer->queue = NEW_RAW(renamer->arena, BlockId, flow->cfg.block_count);
}

static bool is_only_in(const Slots *slots, const Writes *writes, BlockId block)
{
    if (writes->last == NO_INDEX)
        return true;
    WriteBlock write = slots->write_blocks.items[writes->last];
    return write.previous == NO_INDEX && id_equal(write.block, block);
}

static void place_phis_of(Renamer *renamer, uint32_t index)
{
    Part *part = &renamer->slots->parts.items[index];
    Slot *slot = &renamer->slots->slots.items[part->slot];
    if (part->stays || !part->is_exposed)
        return;
    BlockId scope = part->stores.scope.index ? part->stores.scope : slot->markers.scope;
    if (is_only_in(renamer->slots, &part->stores, scope) &&
        is_only_in(renamer->slots, &slot->markers, scope))
        return;
    if (!renamer->queue)
        start_placing(renamer);
    if (!renamer->frontiers.node_count || renamer->steps_left < 0) {
        part->stays = slot->stays = true;
        return;
    }
    uint32_t count = queue_writes(renamer, index, &part->stores, 0);
    place_phis(renamer, index, scope, queue_writes(renamer, index, &slot->markers, count));
}

/* Memory that was never written reads as undef, and as poison outside its lifetime. */
static ValueId unwritten(Renamer *renamer, uint32_t part, bool is_dead)
{
    ValueId *constant = is_dead ? &renamer->states[part].poison : &renamer->states[part].undef;
    if (!id_exists(*constant)) {
        *constant = fresh_id(renamer, renamer->ssa.fresh.count);
        vec_push(renamer->arena, &renamer->ssa.fresh,
                 (Fresh){is_dead ? OP_POISON : OP_UNDEF, part, NO_BLOCK, .same_as = NO_VALUE});
    }
    return *constant;
}

static uint32_t *constant_entry(Renamer *renamer, TypeId type, uint64_t bits)
{
    if (!renamer->constants)
        renamer->constants = NEW(renamer->arena, Map, TYPE_INDEX_PTR + 1);
    return map_entry(&renamer->constants[type.index], renamer->arena, bits);
}

static void index_constants(Renamer *renamer)
{
    const Function *function = renamer->slots->function;
    for (uint32_t v = function->instruction_end; v < function->value_count; v++) {
        const Value *value = &function->values[v];
        Int bits = value->op == OP_INT ? function->integers[value->integer] : 0;
        if (value->op == OP_INT) {
            vec_reserve(renamer->arena, &renamer->ssa.integers, value->integer + 1);
            renamer->ssa.integers.count = MAX_OF(renamer->ssa.integers.count, value->integer + 1);
            renamer->ssa.integers.items[value->integer] = bits;
        }
        if ((value->op == OP_INT || value->op == OP_NULL) && value->type.index <= TYPE_INDEX_PTR &&
            !(bits >> 64))
            *constant_entry(renamer, value->type, (uint64_t)bits) = v;
    }
}

/* Equal integers, and nulls, share an id in the copy too. */
static ValueId constant_of(Renamer *renamer, uint32_t part, Int bits)
{
    TypeId type = renamer->slots->parts.items[part].type;
    if (!renamer->constants)
        index_constants(renamer);
    uint32_t *entry = constant_entry(renamer, type, (uint64_t)bits);
    if (*entry == MAP_ABSENT) {
        *entry = fresh_id(renamer, renamer->ssa.fresh.count).index;
        vec_push(renamer->arena, &renamer->ssa.fresh,
                 (Fresh){type_int_width(type) ? OP_INT : OP_NULL, part, NO_BLOCK,
                         .same_as = NO_VALUE, .integer = renamer->ssa.integers.count});
        vec_push(renamer->arena, &renamer->ssa.integers, bits);
    }
    return (ValueId){*entry};
}

static ValueId current(Renamer *renamer, uint32_t part, BlockId block)
{
    for (uint32_t *top = &renamer->states[part].top; *top != NO_INDEX;) {
        const Definition *definition = &renamer->definitions.items[*top];
        if (dom_dominates(&renamer->flow->dom, definition->block, block))
            return definition->value;
        *top = definition->below;
    }
    const Slots *slots = renamer->slots;
    return unwritten(renamer, part, slots->slots.items[slots->parts.items[part].slot].starts_dead);
}

static void define(Renamer *renamer, uint32_t part, BlockId block, ValueId value)
{
    uint32_t *top = &renamer->states[part].top;
    vec_push(renamer->arena, &renamer->definitions, (Definition){value, block, *top});
    *top = renamer->definitions.count - 1;
}

static void rename_call(Renamer *renamer, const Slot *slot, const Value *call)
{
    const Slots *slots = renamer->slots;
    Intrinsic intrinsic = value_intrinsic(slots->function, call);
    for (uint32_t p = slot->first_part; p != NO_INDEX; p = slots->parts.items[p].next) {
        Int bits;
        if (slots->parts.items[p].stays)
            continue;
        if (!intrinsic_moves_memory(intrinsic))
            define(renamer, p, call->block,
                   unwritten(renamer, p, !intrinsic_starts_lifetime(intrinsic)));
        else if (slots_fill_of(slots, call, &slots->parts.items[p], &bits))
            define(renamer, p, call->block, constant_of(renamer, p, bits));
    }
}

static void rename_event(Renamer *renamer, Event event, const Value *instruction)
{
    const Slots *slots = renamer->slots;
    if (instruction->op == OP_CALL) {
        rename_call(renamer, &slots->slots.items[event.target], instruction);
    } else if (slots->parts.items[event.target].stays) {
        return;
    } else if (instruction->op == OP_LOAD) {
        renamer->ssa.read[event.instruction.index] =
            current(renamer, event.target, instruction->block);
    } else {
        ValueId stored = operand(slots->function, instruction, 0);
        ValueId read = renamer->ssa.read[stored.index];
        define(renamer, event.target, instruction->block, id_exists(read) ? read : stored);
    }
}

/* Predecessors are in reverse postorder, so the first edge from `from` is found by bisection. */
static uint32_t first_edge_from(const Cfg *cfg, BlockList sources, BlockId from)
{
    uint32_t low = 0;
    for (uint32_t high = sources.count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (cfg->rank[sources.items[middle].index] < cfg->rank[from.index])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `last_source` is by BlockId, and lets several edges between two blocks be filled at once. */
static void fill_phis_after(Renamer *renamer, BlockId block, BlockId *last_source)
{
    BlockList successors = block_successors(renamer->slots->function, block);
    for (uint32_t s = 0; s < successors.count; s++) {
        BlockId to = successors.items[s];
        uint32_t phi = renamer->ssa.first_phi[to.index];
        if (phi == NO_INDEX || id_equal(last_source[to.index], block))
            continue;
        last_source[to.index] = block;
        BlockList sources = cfg_predecessors(&renamer->flow->cfg, to);
        uint32_t first = first_edge_from(&renamer->flow->cfg, sources, block);
        for (; phi != NO_INDEX; phi = renamer->ssa.fresh.items[phi].next) {
            ValueId value = current(renamer, renamer->ssa.fresh.items[phi].part, block);
            for (uint32_t i = first; i < sources.count && id_equal(sources.items[i], block); i++)
                renamer->ssa.fresh.items[phi].operands[i] = value;
        }
    }
}

static void rename_all(Renamer *renamer)
{
    const Slots *slots = renamer->slots;
    const Function *function = slots->function;
    const Event *event = slots->events.items, *end = event + slots->events.count;
    BlockId *last_source = NEW_NONE(renamer->arena, BlockId, function->block_count);
    for (uint32_t i = 0; i < renamer->flow->cfg.reachable_count; i++) {
        BlockId block = renamer->flow->dom.preorder[i];
        uint32_t phi = renamer->ssa.first_phi[block.index];
        for (; phi != NO_INDEX; phi = renamer->ssa.fresh.items[phi].next)
            define(renamer, renamer->ssa.fresh.items[phi].part, block, fresh_id(renamer, phi));
        for (; event < end && id_equal(value_at(function, event->instruction)->block, block);
             event++)
            rename_event(renamer, *event, value_at(function, event->instruction));
        fill_phis_after(renamer, block, last_source);
    }
    for (; event < end; event++) { /* these never run */
        if (value_at(function, event->instruction)->op == OP_LOAD &&
            !slots->parts.items[event->target].stays)
            renamer->ssa.read[event->instruction.index] = unwritten(renamer, event->target, true);
    }
}

static ValueId unfolded(const Renamer *renamer, ValueId value)
{
    ValueId root = value;
    for (const Fresh *phi; (phi = fresh_at(renamer, root)) && id_exists(phi->same_as);)
        root = phi->same_as;
    while (!id_equal(value, root)) {
        Fresh *phi = fresh_at(renamer, value);
        value = phi->same_as;
        phi->same_as = root;
    }
    return root;
}

/* A phi of one value and itself is that value. An undef operand is no exception: to pick a value
 * for it would suit a compiler, but would prove what some runs break. */
static bool fold_phi(Renamer *renamer, uint32_t index)
{
    Fresh *phi = &renamer->ssa.fresh.items[index];
    if (id_exists(phi->same_as))
        return false;
    ValueId only = NO_VALUE;
    for (uint32_t i = 0; i < cfg_predecessors(&renamer->flow->cfg, phi->block).count; i++) {
        ValueId value = unfolded(renamer, phi->operands[i]);
        if (id_equal(value, fresh_id(renamer, index)))
            continue;
        if (id_exists(only) && !id_equal(value, only))
            return false;
        only = value;
    }
    phi->same_as = only;
    return true;
}

static bool fold_phis(Renamer *renamer)
{
    bool folded = false;
    for (uint32_t i = 0; i < renamer->flow->cfg.reachable_count; i++) {
        uint32_t phi = renamer->ssa.first_phi[renamer->flow->cfg.order[i].index];
        for (; phi != NO_INDEX; phi = renamer->ssa.fresh.items[phi].next)
            folded |= fold_phi(renamer, phi);
    }
    return folded;
}

/* Puts `*use` in its final form, and pushes the phi that it is the first to need. */
static uint32_t mark_use(const Renamer *renamer, ValueId *use, Fresh **stack, uint32_t height)
{
    *use = unfolded(renamer, *use);
    Fresh *fresh = fresh_at(renamer, *use);
    if (!fresh || fresh->is_live)
        return height;
    fresh->is_live = true;
    stack[height] = fresh;
    return height + (fresh->op == OP_PHI);
}

static void mark_live(Renamer *renamer)
{
    Fresh **stack = NEW_RAW(renamer->arena, Fresh *, renamer->ssa.fresh.count);
    uint32_t height = 0;
    for (uint32_t e = 0; e < renamer->slots->events.count; e++) {
        ValueId *read = &renamer->ssa.read[renamer->slots->events.items[e].instruction.index];
        if (id_exists(*read))
            height = mark_use(renamer, read, stack, height);
    }
    while (height) {
        const Fresh *phi = stack[--height];
        for (uint32_t i = 0; i < cfg_predecessors(&renamer->flow->cfg, phi->block).count; i++)
            height = mark_use(renamer, &phi->operands[i], stack, height);
    }
}

Ssa ssa_build(Slots *slots)
{
    Arena *arena = slots->arena;
    Renamer renamer = {slots, slots->flow, .arena = arena};
    renamer.ssa.first_phi = NEW_NONE(arena, uint32_t, slots->function->block_count);
    renamer.ssa.read = NEW_NONE(arena, ValueId, slots->function->value_count);
    renamer.states = NEW_NONE(arena, PartState, slots->parts.count);
    vec_reserve(arena, &renamer.definitions, slots->events.count);
    for (uint32_t p = 0; p < slots->parts.count; p++)
        place_phis_of(&renamer, p);
    rename_all(&renamer);
    if (renamer.ssa.fresh.count) {
        for (unsigned round = 0; round < FOLDING_ROUNDS && fold_phis(&renamer);)
            round++;
        mark_live(&renamer);
    }
    return renamer.ssa;
}
