#include "value/condition_index.h"

/* ---- Scopes ---- */

/* The nearest of `scope` and its ancestors that has not ended before the place. */
static uint32_t climb(const Scope *scopes, uint32_t scope, uint32_t place)
{
    while (scope != NO_INDEX && scopes[scope].end <= place) {
        uint32_t jump = scopes[scope].jump;
        scope = jump != scope && scopes[jump].end <= place ? jump : scopes[scope].parent;
    }
    return scope;
}

/* Hangs a scope into the forest of those from `first` up to it. Jumps have the lengths of the
 * digits of a skew binary number (Myers 1983). */
static void link_scope(Scope *scopes, uint32_t first, uint32_t index)
{
    Scope *scope = &scopes[index];
    scope->parent = index == first ? NO_INDEX : climb(scopes, index - 1, scope->start);
    if (scope->parent == NO_INDEX) {
        scope->jump = index;
        scope->depth = 0;
        return;
    }
    const Scope *parent = &scopes[scope->parent], *far = &scopes[parent->jump];
    bool merges = parent->depth - far->depth == far->depth - scopes[far->jump].depth;
    scope->jump = merges ? far->jump : scope->parent;
    scope->depth = parent->depth + 1;
}

uint32_t scopes_find(const Scope *scopes, uint32_t first, uint32_t end, uint32_t place)
{
    uint32_t low = first;
    while (low < end) {
        uint32_t middle = low + (end - low) / 2;
        if (scopes[middle].start <= place)
            low = middle + 1;
        else
            end = middle;
    }
    return low == first ? NO_INDEX : climb(scopes, low - 1, place);
}

/* ---- Building ---- */

typedef struct {
    ValueId value;
    Mention mention;
    uint32_t earlier; /* mentions of the same value */
} Found;

typedef struct {
    Values *values;
    VEC(Condition) items;
    VEC(Scope) scopes;
    VEC(Found) found;
} Collector;

ValueId layer_below(const Values *values, ValueId value)
{
    const Function *function = values->function;
    const Value *layer = value_at(function, value);
    switch (layer->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
        return values_width(values, operand(function, layer, 0)) ? operand(function, layer, 0)
                                                                 : NO_VALUE;
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
    case OP_LSHR:
    case OP_ASHR:
        return operand_value(function, layer, 1)->op == OP_INT ? operand(function, layer, 0)
                                                               : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

static void collect_side(Collector *collector, ValueId side, bool is_right)
{
    Values *values = collector->values;
    for (unsigned layers = 0; layers <= MOST_LAYERS; layers++) {
        if (!id_exists(side) || value_is_constant(values->function, side))
            return;
        vec_push(values->arena, &collector->found,
                 (Found){side, {collector->items.count, NO_INDEX, is_right, (uint8_t)layers}, 0});
        side = layer_below(values, side);
    }
}

static void collect(Collector *collector, const ConditionList *list, uint32_t start, uint32_t end)
{
    Arena *arena = collector->values->arena;
    for (uint32_t i = 0; i < list->count; i++) {
        collect_side(collector, list->items[i].left, false);
        collect_side(collector, list->items[i].right, true);
        vec_push(arena, &collector->items, list->items[i]);
        vec_push(arena, &collector->scopes, (Scope){.start = start, .end = end});
        link_scope(collector->scopes.items, 0, collector->scopes.count - 1);
    }
}

/* Is the block entered only from its immediate dominator, apart from its own backedges? */
static bool has_one_way_in(const Flow *flow, BlockId block, BlockId parent)
{
    BlockList before = cfg_predecessors(&flow->cfg, block);
    for (uint32_t i = 0; i < before.count; i++)
        if (!id_equal(before.items[i], parent) &&
            !dom_dominates(&flow->dom, block, before.items[i]))
            return false;
    return true;
}

static bool states_condition(Intrinsic intrinsic)
{
    return intrinsic == INTRINSIC_ASSUME || intrinsic == INTRINSIC_GUARD;
}

static bool has_stated_condition(const Function *function)
{
    for (uint32_t i = 0; i < function->call_count; i++)
        if (states_condition(function->calls[i].intrinsic))
            return true;
    return false;
}

static void conditions_of_call(Values *values, ValueId id, ConditionList *list)
{
    const Function *function = values->function;
    const Value *call = value_at(function, id);
    const CallSite *site = call_site(function, call);
    conditions_of_test(values, operand(function, call, 0), true, id, list);
    for (uint32_t i = 0; i < site->bundle_count && list->count < MOST_CONDITIONS; i++) {
        const Bundle *bundle = &site->bundles[i];
        if (site->intrinsic != INTRINSIC_ASSUME || bundle->kind != BUNDLE_NONNULL || !bundle->count)
            continue;
        ValueId pointer = operand(function, call, bundle->first);
        if (values_width(values, pointer))
            list->items[list->count++] = (Condition){ICMP_NE, pointer, NO_VALUE, id, false};
    }
}

static void collect_all(Collector *collector, const uint32_t *places)
{
    Values *values = collector->values;
    const Function *function = values->function;
    const Flow *flow = values->flow;
    bool has_calls = has_stated_condition(function);
    ConditionList list;
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++) {
        BlockId id = flow->dom.preorder[i], parent = dom_parent(&flow->dom, id);
        uint32_t end = places[i + dom_node(&flow->dom, id)->count];
        if (i > 0 && block_at(function, parent)->successor_count > 1 &&
            has_one_way_in(flow, id, parent)) {
            conditions_of_edge(values, parent, id, &list);
            collect(collector, &list, places[i], end);
        }
        const Block *block = block_at(function, id);
        for (ValueId call = {block->first}; has_calls && call.index < block->end; call.index++)
            if (states_condition(value_intrinsic(function, value_at(function, call)))) {
                conditions_of_call(values, call, &list);
                collect(collector, &list, places[i] + (call.index - block->first) + 1, end);
            }
    }
}

/* A counting sort by value. While it runs, `first[v + 1]` is where the next mention of v goes. */
static void sort_mentions(Conditions *conditions, const Collector *collector)
{
    Arena *arena = collector->values->arena;
    uint32_t count = collector->found.count;
    conditions->value_count = collector->values->function->instruction_end;
    uint32_t *first = NEW(arena, uint32_t, conditions->value_count + 2);
    Found *found = collector->found.items;
    for (uint32_t i = 0; i < count; i++)
        found[i].earlier = first[found[i].value.index + 2]++;
    for (uint32_t i = 2, total = 0; i <= conditions->value_count; i++) {
        total += first[i];
        first[i] = total;
    }

    Mention *mentions = NEW_RAW(arena, Mention, count);
    Scope *scopes = NEW_RAW(arena, Scope, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = first[found[i].value.index + 1]++;
        scopes[slot] = conditions->scopes[found[i].mention.condition];
        link_scope(scopes, slot - found[i].earlier, slot);
        uint32_t parent = scopes[slot].parent;
        uint32_t above = parent == NO_INDEX ? NO_INDEX : mentions[parent].nearest_side;
        mentions[slot] = found[i].mention;
        mentions[slot].nearest_side = mentions[slot].layers ? above : slot;
    }
    conditions->first_mention = first;
    conditions->mention_count = count;
    conditions->mentions = mentions;
    conditions->mention_scopes = scopes;
}

const Conditions *conditions_build(Values *values)
{
    const Flow *flow = values->flow;
    uint32_t block_count = flow->cfg.reachable_count;
    uint32_t *places = NEW_RAW(values->arena, uint32_t, block_count + 1);
    uint32_t *shifts = NEW_RAW(values->arena, uint32_t, flow->cfg.block_count);
    places[0] = 0;
    for (uint32_t i = 0; i < block_count; i++) {
        const Block *block = block_at(values->function, flow->dom.preorder[i]);
        shifts[flow->dom.preorder[i].index] = places[i] - block->first;
        places[i + 1] = places[i] + (block->end - block->first);
    }

    Collector collector = {.values = values};
    if (block_count > 1) {
        vec_reserve(values->arena, &collector.items, block_count);
        vec_reserve(values->arena, &collector.scopes, block_count);
        vec_reserve(values->arena, &collector.found, 2 * block_count);
    }
    collect_all(&collector, places);

    Conditions *conditions = NEW(values->arena, Conditions, 1);
    conditions->block_shifts = shifts;
    conditions->count = collector.items.count;
    conditions->items = collector.items.items;
    conditions->scopes = collector.scopes.items;
    if (collector.found.count)
        sort_mentions(conditions, &collector);
    values->conditions = conditions;
    return conditions;
}

/* ---- Questions ---- */

Condition conditions_of_mention(const Conditions *conditions, uint32_t mention)
{
    Condition condition = conditions->items[conditions->mentions[mention].condition];
    return conditions->mentions[mention].is_right ? condition_swapped(condition) : condition;
}

ConditionWalk conditions_at(Values *values, ValueId at)
{
    const Conditions *conditions = conditions_index(values);
    uint32_t place = conditions_place(values, at);
    return (ConditionWalk){conditions, scopes_find(conditions->scopes, 0, conditions->count, place),
                           false};
}

ConditionWalk conditions_about(Values *values, ValueId value, ValueId at)
{
    const Conditions *conditions = conditions_index(values);
    uint32_t place = conditions_place(values, at);
    return (ConditionWalk){conditions, conditions_find_mention(conditions, value, place), true};
}

bool conditions_next(ConditionWalk *walk, Condition *condition)
{
    const Conditions *conditions = walk->conditions;
    if (!walk->by_value) {
        if (walk->next == NO_INDEX)
            return false;
        *condition = conditions->items[walk->next];
        walk->next = conditions->scopes[walk->next].parent;
        return true;
    }
    if (walk->next == NO_INDEX || conditions->mentions[walk->next].nearest_side == NO_INDEX)
        return false;
    uint32_t mention = conditions->mentions[walk->next].nearest_side;
    *condition = conditions_of_mention(conditions, mention);
    walk->next = conditions->mention_scopes[mention].parent;
    return true;
}
