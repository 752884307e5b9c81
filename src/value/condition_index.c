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

static uint32_t scopes_find(const Scope *scopes, uint32_t first, uint32_t end, uint32_t place)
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

static inline void collect_side(Values *values, ValueId side, bool is_right)
{
    Conditions *conditions = values->conditions;
    for (unsigned layers = 0; layers <= MOST_LAYERS && side.index < conditions->value_count;
         layers++) {
        MentionList *list = &conditions->lists[side.index];
        *vec_extend(values->arena, &conditions->found) =
            (Found){{conditions->items.count, NO_INDEX, is_right, (uint8_t)layers}, list->first};
        list->first = conditions->found.count - 1;
        list->count++;
        side = layer_below(values, side);
    }
}

static void collect(Values *values, const ConditionList *list, uint32_t start, uint32_t end)
{
    Conditions *conditions = values->conditions;
    Arena *arena = values->arena;
    if (list->count && !conditions->lists) {
        uint32_t expected = values->function->block_count;
        conditions->value_count = values->function->instruction_end;
        conditions->lists = NEW(arena, MentionList, conditions->value_count);
        vec_reserve(arena, &conditions->items, expected);
        vec_reserve(arena, &conditions->scopes, expected);
        vec_reserve(arena, &conditions->found, 2 * expected);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        collect_side(values, list->items[i].left, false);
        collect_side(values, list->items[i].right, true);
        *vec_extend(arena, &conditions->items) = list->items[i];
        *vec_extend(arena, &conditions->scopes) = (Scope){.start = start, .end = end};
        link_scope(conditions->scopes.items, 0, conditions->scopes.count - 1);
    }
}

/* Is the block entered only from its immediate dominator, apart from its own backedges? */
static bool has_one_way_in(const Flow *flow, BlockId block, BlockId parent)
{
    BlockList before = cfg_predecessors(&flow->cfg, block);
    for (uint32_t i = 0; before.count > 1 && i < before.count; i++)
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

static void collect_all(Values *values, const uint32_t *places)
{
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
            collect(values, &list, places[i], end);
        }
        const Block *block = block_at(function, id);
        for (ValueId call = {block->first}; has_calls && call.index < block->end; call.index++)
            if (states_condition(value_intrinsic(function, value_at(function, call)))) {
                conditions_of_call(values, call, &list);
                collect(values, &list, places[i] + (call.index - block->first) + 1, end);
            }
    }
}

Conditions *conditions_build(Values *values)
{
    const Flow *flow = values->flow;
    uint32_t *places = NEW_RAW(values->arena, uint32_t, flow->cfg.reachable_count + 1);
    uint32_t *shifts = NEW_RAW(values->arena, uint32_t, flow->cfg.block_count);
    places[0] = 0;
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++) {
        const Block *block = block_at(values->function, flow->dom.preorder[i]);
        shifts[flow->dom.preorder[i].index] = places[i] - block->first;
        places[i + 1] = places[i] + (block->end - block->first);
    }
    Conditions *conditions = values->conditions = NEW(values->arena, Conditions, 1);
    conditions->block_shifts = shifts;
    collect_all(values, places);
    if (conditions->found.count) {
        conditions->mentions = NEW_RAW(values->arena, Mention, conditions->found.count);
        conditions->mention_scopes = NEW_RAW(values->arena, Scope, conditions->found.count);
    }
    return conditions;
}

/* ---- Questions ---- */

static void put_in_order(Conditions *conditions, MentionList *list)
{
    uint32_t first = conditions->ordered_count, end = first + list->count, found = list->first;
    Mention *mentions = conditions->mentions;
    for (uint32_t i = end; i > first; i--, found = conditions->found.items[found].previous)
        mentions[i - 1] = conditions->found.items[found].mention;
    for (uint32_t i = first; i < end; i++) {
        conditions->mention_scopes[i] = conditions->scopes.items[mentions[i].condition];
        link_scope(conditions->mention_scopes, first, i);
        uint32_t parent = conditions->mention_scopes[i].parent;
        uint32_t above = parent == NO_INDEX ? NO_INDEX : mentions[parent].nearest_side;
        mentions[i].nearest_side = mentions[i].layers ? above : i;
    }
    conditions->ordered_count = end;
    list->first = first;
    list->is_ordered = true;
}

uint32_t conditions_search(Conditions *conditions, MentionList *list, uint32_t place)
{
    if (!list->is_ordered)
        put_in_order(conditions, list);
    return scopes_find(conditions->mention_scopes, list->first, list->first + list->count, place);
}

uint32_t conditions_find(const Conditions *conditions, uint32_t place)
{
    return scopes_find(conditions->scopes.items, 0, conditions->scopes.count, place);
}

Condition conditions_of_mention(const Conditions *conditions, uint32_t mention)
{
    Condition condition = conditions->items.items[conditions->mentions[mention].condition];
    return conditions->mentions[mention].is_right ? condition_swapped(condition) : condition;
}

ConditionWalk conditions_at(Values *values, ValueId at)
{
    const Conditions *conditions = conditions_index(values);
    uint32_t place = conditions_place(values, at);
    return (ConditionWalk){conditions, conditions_find(conditions, place), false};
}

ConditionWalk conditions_about(Values *values, ValueId value, ValueId at)
{
    Conditions *conditions = conditions_index(values);
    uint32_t place = conditions_place(values, at);
    return (ConditionWalk){conditions, conditions_find_mention(conditions, value, place), true};
}

bool conditions_next(ConditionWalk *walk, Condition *condition)
{
    const Conditions *conditions = walk->conditions;
    if (!walk->by_value) {
        if (walk->next == NO_INDEX)
            return false;
        *condition = conditions->items.items[walk->next];
        walk->next = conditions->scopes.items[walk->next].parent;
        return true;
    }
    if (walk->next == NO_INDEX || conditions->mentions[walk->next].nearest_side == NO_INDEX)
        return false;
    uint32_t mention = conditions->mentions[walk->next].nearest_side;
    *condition = conditions_of_mention(conditions, mention);
    walk->next = conditions->mention_scopes[mention].parent;
    return true;
}
