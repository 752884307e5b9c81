#include "deduce/sites.h"

#include <stdlib.h>

#include "deduce/anchor.h"
#include "deduce/draft.h"
#include "deduce/interest.h"
#include "deduce/origin.h"
#include "support/buckets.h"

/* Time is cut into epochs at each instruction that may free or synchronise, and at each join of
 * paths from different epochs. Bytes that were proved in this epoch are still there. */
typedef uint32_t Epoch;
enum { ENDS_EPOCH = MAY_FREE | MAY_SYNC | MAY_RETURN_TWICE };

/* What the dominators of the point in hand say of one pointer. They ran on this very value: each
 * path from its definition to the point passes through them. */
typedef struct {
    Coverage coverage;
    Epoch epoch, born;
    uint32_t node; /* NO_INDEX if it is none */
    const Evidence *evidence;
} Known;

typedef struct {
    ValueId pointer;
    Known known;
} Undo;

typedef struct {
    uint32_t end; /* of its subtree, in the preorder */
    uint32_t undo_count;
} Scope;

/* One operand of a pointer phi, in a list for the block that it comes from. */
typedef struct {
    ValueId phi;
    uint32_t operand, next;
} Inflow;

typedef struct {
    const Function *function;
    const Effects *effects;
    const SiteInputs *inputs;
    Interest interest;
    Anchors anchors;
    Demands demands;
    Known *known; /* by value; set for pointers that are their own base */
    Epoch epoch, epoch_count;
    Epoch *last_epoch; /* by BlockId */
    bool may_free;
    bool has_frame, knows_frame; /* found when it is first needed */
    VEC(Undo) undo;
    VEC(Site) sites;
    uint32_t first_open; /* later sites are arguments of calls that are sure to lead here */
    uint32_t open_since; /* the length of `undo` when the first of them was added */
    VEC(Inflow) inflows;
    uint32_t *first_inflow; /* by BlockId; null if there is no pointer phi */
    Arena *arena;
    Trace *trace;
} Walk;

static inline Coverage coverage_now(const Walk *walk, const Known *known)
{
    if (known->epoch == walk->epoch)
        return known->coverage;
    return (Coverage){0, pointer_after_free(known->coverage.facts)};
}

static inline void learn_of(Walk *walk, ValueId pointer, Distance distance, const Demand *demand,
                            ValueId at)
{
    Known *known = &walk->known[pointer.index];
    if (coverage_has(&known->coverage, demand->facts, distance) &&
        (!demand->facts.bytes_or_null || known->epoch == walk->epoch))
        return;
    Coverage coverage = coverage_now(walk, known), before = coverage;
    coverage_add(&coverage, demand->facts, distance);
    if (coverage.touched == before.touched && pointer_equal(coverage.facts, before.facts))
        return;
    vec_push(walk->arena, &walk->undo, (Undo){pointer, *known});
    known->coverage = coverage;
    known->epoch = walk->epoch;
    if (walk->trace)
        known->evidence = evidence_add(known->evidence, at, demand, walk->arena);
}

static inline bool is_watched(const Walk *walk, ValueId pointer)
{
    return walk->interest.of[pointer.index] & INTEREST_WATCHED;
}

static void learn(Walk *walk, const Demand *demand, ValueId at)
{
    Anchor anchor = anchor_of(&walk->anchors, demand->pointer);
    learn_of(walk, anchor.base, anchor.from_base, demand, at);
    if (!id_equal(anchor.root, anchor.base))
        learn_of(walk, anchor.root, anchor.from_root, demand, at);
}

static void learn_found(Walk *walk, ValueId at)
{
    for (uint32_t i = 0; i < walk->demands.found.count; i++)
        if (is_watched(walk, walk->demands.found.items[i].pointer))
            learn(walk, &walk->demands.found.items[i], at);
}

static void forget_since(Walk *walk, uint32_t undo_count)
{
    while (walk->undo.count > undo_count) {
        const Undo *undo = &vec_pop(&walk->undo);
        walk->known[undo->pointer.index] = undo->known;
    }
}

static PointerFacts facts_at(const Walk *walk, const Anchor *anchor)
{
    Coverage coverage = coverage_now(walk, &walk->known[anchor->base.index]);
    PointerFacts facts = coverage_at(&coverage, anchor->from_base);
    if (id_equal(anchor->root, anchor->base))
        return facts;
    PointerFacts of_root = pointer_after_free(walk->known[anchor->root.index].coverage.facts);
    return pointer_both(facts, pointer_ahead(of_root, anchor->from_root));
}

static void explain_site(const Walk *walk, const Site *site, const Anchor *anchor, PointerFacts had)
{
    ValueId pointer = operand(walk->function, value_at(walk->function, site->user), site->operand);
    PointerFacts facts = site->facts;
    facts.defined = true;
    AttrSet set = pointer_attrs(facts);
    for (uint32_t i = 0; i < POINTER_ATTR_COUNT; i++) {
        Attr attr = pointer_attr_kinds[i];
        if (pointer_strength(site->facts, attr) <= pointer_strength(had, attr))
            continue;
        TraceMark mark = trace_open(walk->trace);
        if (!id_equal(anchor->root, pointer))
            trace_rule(walk->trace, RULE_AT_AN_OFFSET, pointer);
        const Evidence *evidence = walk->known[anchor->base.index].evidence;
        evidence_note(evidence, attr, true, walk->effects, walk->trace);
        if (!id_equal(anchor->root, anchor->base))
            evidence_note(walk->known[anchor->root.index].evidence, attr, true, walk->effects,
                          walk->trace);
        trace_conclude(walk->trace, mark, topic_of_site(walk->function, site, attr),
                       attr_figures(&set, attr));
    }
}

static Site *add_site(Walk *walk, ValueId user, uint32_t index, uint32_t target)
{
    const Function *function = walk->function;
    Anchor anchor = anchor_of(&walk->anchors, operand(function, value_at(function, user), index));
    const Known *root = &walk->known[anchor.root.index];
    if (walk->first_open == walk->sites.count)
        walk->open_since = walk->undo.count;
    Site *site = vec_extend(walk->arena, &walk->sites);
    *site = (Site){.user = user,
                   .operand = index,
                   .facts = facts_at(walk, &anchor),
                   .source = root->node,
                   .target = target,
                   .distance = anchor.from_root,
                   .is_unfreed = root->born == walk->epoch,
                   .had_bytes = root->coverage.facts.bytes && root->epoch != walk->epoch,
                   .is_evident = pointer_is_evident(function, anchor.root)};
    if (walk->trace)
        explain_site(walk, site, &anchor, (PointerFacts){0});
    return site;
}

/* What the instructions that are sure to follow a call demand of a value holds at the call too.
 * That does not go for its bytes, which belong to a moment. */
static void close_sites(Walk *walk)
{
    const Function *function = walk->function;
    if (walk->open_since == walk->undo.count) /* nothing has been learnt since */
        walk->first_open = walk->sites.count;
    for (; walk->first_open < walk->sites.count; walk->first_open++) {
        Site *site = &walk->sites.items[walk->first_open];
        const Value *user = value_at(function, site->user);
        if (user->op == OP_SELECT || site->is_evident)
            continue;
        Anchor anchor = anchor_of(&walk->anchors, operand(function, user, site->operand));
        PointerFacts had = site->facts, later = facts_at(walk, &anchor);
        site->facts =
            pointer_both(had, (PointerFacts){0, 0, later.align_log2, later.nonnull, later.defined});
        if (walk->trace)
            explain_site(walk, site, &anchor, had);
    }
}

static void site_passes_through(Site *site, const AttrSet *set)
{
    site->needs_nonnull |= attrs_have(set, NONNULL);
    site->needs_align_log2 = MAX_OF(site->needs_align_log2, set->align_log2);
}

static inline void define(Walk *walk, Demand origin, uint32_t node)
{
    Known *known = &walk->known[origin.pointer.index];
    *known = (Known){{0, origin.facts}, walk->epoch, walk->epoch, node, NULL};
    if (walk->trace && origin.rule)
        known->evidence = evidence_add(NULL, origin.pointer, &origin, walk->arena);
}

static inline void define_derived(Walk *walk, ValueId id, const Value *value)
{
    uint8_t *interest = walk->interest.of;
    if (is_watched(walk, operand(walk->function, value, 0)) && value_is_pointer(walk->function, id))
        interest[id.index] |= INTEREST_WATCHED;
    if (!interest[id.index])
        return;
    anchor_define(&walk->anchors, id);
    if (id_equal(walk->anchors.of[id.index].base, id))
        define(walk, (Demand){id}, NO_INDEX);
}

/* An attribute of the call alone may turn the callee's result into poison, so then it is no link.
 */
static void define_result(Walk *walk, ValueId id, const Value *call)
{
    const Function *function = walk->function;
    const CallSite *site = call_site(function, call);
    const AttrSet *own = site->attrs->result;
    bool may_poison = attrs_can_poison(own) && !attrs_have(own, NOUNDEF);
    bool is_linked = effects_of_call(walk->effects, call)->is_deduced && !may_poison &&
                     !effects_differ_on_null(walk->effects, call);
    define(walk, origin_facts(walk->effects, id),
           is_linked ? node_at(walk->inputs->first_node, site->callee, AT_RESULT) : NO_INDEX);
    ValueId returned = effects_returned_argument(walk->effects, call);
    if (id_exists(returned) && !may_poison && call_has_sites(site) &&
        walk->interest.of[returned.index]) {
        Anchor anchor = anchor_of(&walk->anchors, returned);
        Demand same = {id, facts_at(walk, &anchor), RULE_RETURNS_ARGUMENT};
        same.facts.defined = false; /* an attribute of the parameter may have made it poison */
        learn_of(walk, id, NO_DISTANCE, &same, id);
    }
}

/* Among the intrinsics that we do not know are `llvm.frameaddress` and its kin. */
static bool may_point_into_frame(const Function *function, ValueId id)
{
    Intrinsic intrinsic = value_intrinsic(function, value_at(function, id));
    return value_at(function, id)->op == OP_ALLOCA || intrinsic == INTRINSIC_STACKSAVE ||
           (intrinsic == INTRINSIC_OTHER && value_is_pointer(function, id));
}

/* Is there memory that dies with the call: stack slots, copies of arguments, variable arguments? */
static bool has_frame(const Function *function)
{
    bool found = function_type_at(function, function->signature)->vararg;
    for (uint32_t i = 0; i < function->argument_count; i++)
        found |= (attrs_at(function->attrs, (Position)i)->flags & ATTRS_OF_COPIES) != 0;
    for (uint32_t i = function->argument_count; i < function->instruction_end && !found; i++)
        found = may_point_into_frame(function, (ValueId){i});
    return found;
}

/* A pointer that has come from memory or from a callee may be one to a slot of this frame. */
static bool may_die_with_frame(Walk *walk, ValueId pointer)
{
    const Function *function = walk->function;
    ValueId root = anchor_of(&walk->anchors, pointer).root;
    if (value_is_constant(function, root))
        return false;
    if (value_is_argument(function, root))
        return attrs_at(function->attrs, (Position)root.index)->flags & ATTRS_OF_COPIES;
    if (!walk->knows_frame)
        walk->has_frame = has_frame(function);
    walk->knows_frame = true;
    return walk->has_frame;
}

static void add_argument(Walk *walk, ValueId id, const Value *call, Position position,
                         bool is_linked)
{
    const Function *function = walk->function;
    const CallSite *site = call_site(function, call);
    const CallEffects *callee = effects_of_call(walk->effects, call);
    const AttrSet *at_call = attrs_at(site->attrs, position),
                  *known = attrs_at(callee->callee, position);
    uint32_t target =
        is_linked ? node_at(walk->inputs->first_node, site->callee, position) : NO_INDEX;
    if ((at_call->flags | known->flags) & ATTRS_OF_FIXED_POINTERS ||
        (is_linked && effects_differ_on_null(walk->effects, call))) {
        if (is_linked) /* the callee may get another pointer, or read its attributes otherwise */
            vec_push(
                walk->arena, &walk->sites,
                (Site){id, (uint32_t)position, .source = NO_INDEX, target, .is_evident = true});
        return;
    }
    Site *argument = add_site(walk, id, (uint32_t)position, target);
    /* The callee of a `tail` call must not touch this frame, so no load from it may be hoisted. */
    argument->may_dangle = is_linked && call->flags & (FLAG_TAIL | FLAG_MUSTTAIL) &&
                           may_die_with_frame(walk, operand(function, call, (uint32_t)position));
    site_passes_through(argument, at_call);
    site_passes_through(argument, targets_parameter(walk->inputs->targets, site, position));
    site_passes_through(argument,
                        callee->is_deduced
                            ? attrs_at(function_at(function->module, site->callee)->attrs, position)
                            : known);
    argument->takes_attrs =
        !argument->is_evident &&
        (id_exists(site->callee) || value_at(function, call_target(function, call))->op != OP_ASM);
    if (argument->takes_attrs) {
        bool allows_null =
            null_is_valid(function, operand_value(function, call, (uint32_t)position)->type);
        argument->stated = pointer_both(pointer_of_attrs(at_call, allows_null),
                                        pointer_of_attrs(known, allows_null));
    }
}

static void visit_call(Walk *walk, ValueId id, const Value *call)
{
    const Function *function = walk->function;
    const CallSite *site = call_site(function, call);
    if (!call_has_sites(site) && site->intrinsic != INTRINSIC_ASSUME)
        return;
    unsigned interest = site->intrinsic == INTRINSIC_ASSUME ? INTEREST_WATCHED : 0;
    for (uint32_t i = 0; i < call->operand_count; i++)
        interest |= walk->interest.of[operand(function, call, i).index];
    if (interest & INTEREST_WATCHED) {
        demands_of_instruction(&walk->demands, call);
        learn_found(walk, id);
    }
    uint32_t linked = interest ? linked_arguments(walk->inputs, site) : 0;
    unsigned least = walk->inputs->wants_all ? INTEREST_NEEDED : INTEREST_WATCHED;
    for (uint32_t i = 0; interest && i < site->argument_count; i++)
        if (walk->interest.of[operand(function, call, i).index] &
            (i < linked ? INTEREST_NEEDED : least))
            add_argument(walk, id, call, (Position)i, i < linked);
}

static void visit_return(Walk *walk, ValueId id, const Value *ret)
{
    const Function *function = walk->function;
    if (!ret->operand_count || !value_is_pointer(function, operand(function, ret, 0)) ||
        !body_speaks_for_function(function))
        return;
    demands_of_instruction(&walk->demands, ret);
    learn_found(walk, id);
    Site *site = add_site(walk, id, 0, node_at(walk->inputs->first_node, function->id, AT_RESULT));
    site_passes_through(site, function->attrs->result);
    site->may_dangle = may_die_with_frame(walk, operand(function, ret, 0));
}

/* The outcome is assumed only for the one site, which is left closed. */
static Site *add_site_if(Walk *walk, ValueId user, uint32_t index, uint32_t target, ValueId test,
                         bool outcome)
{
    uint32_t undo_count = walk->undo.count;
    if (id_exists(test) && walk->interest.has_null) {
        demands_of_condition(&walk->demands,
                             operand(walk->function, value_at(walk->function, test), 0), outcome);
        learn_found(walk, test);
    }
    Site *site = add_site(walk, user, index, target);
    forget_since(walk, undo_count);
    return site;
}

static void visit_comparison(Walk *walk, ValueId id, const Value *comparison)
{
    for (uint32_t i = 0; i < 2; i++)
        if (operand_value(walk->function, comparison, 1 - i)->op == OP_NULL)
            add_site(walk, id, i, NO_INDEX);
}

static void visit_effects(Walk *walk, ValueId id)
{
    if (effects_may(walk->effects, id, MAY_STOP | MAY_UNWIND | MAY_RETURN_TWICE))
        close_sites(walk);
    if (effects_may(walk->effects, id, ENDS_EPOCH) ||
        value_intrinsic(walk->function, value_at(walk->function, id)) == INTRINSIC_STACKRESTORE)
        walk->epoch = ++walk->epoch_count;
}

/* Unlike a branch, a `select` may test undef, and the arm may then be another pointer than the one
 * that was tested. So the test counts only for an arm that is defined. */
static void visit_select(Walk *walk, ValueId id, const Value *select)
{
    uint32_t node = walk->known[id.index].node;
    for (uint32_t i = 1; i <= 2; i++) {
        Anchor arm = anchor_of(&walk->anchors, operand(walk->function, select, i));
        ValueId test = facts_at(walk, &arm).defined ? id : NO_VALUE;
        add_site_if(walk, id, i, node, test, i == 1)->needs_condition = true;
    }
    define(walk, (Demand){id}, node);
}

static inline void visit(Walk *walk, ValueId id, const Value *value)
{
    bool is_needed = walk->interest.of[id.index];
    switch (value->op) {
    case OP_GEP:
    case OP_BITCAST:
        define_derived(walk, id, value);
        return;
    case OP_PHI:
        if (is_needed)
            define(walk, (Demand){id}, walk->known[id.index].node);
        return;
    case OP_SELECT:
        if (is_needed)
            visit_select(walk, id, value);
        return;
    case OP_ICMP:
        if (walk->interest.has_null)
            visit_comparison(walk, id, value);
        return;
    case OP_RET:
        visit_return(walk, id, value);
        return;
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        if (is_watched(walk, access_address(walk->function, value))) {
            Demand demand = demand_of_access(walk->function, value);
            learn(walk, &demand, id);
        }
        break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_CALLBR:
        visit_call(walk, id, value);
        visit_effects(walk, id);
        if (is_needed)
            define_result(walk, id, value);
        return;
    default:
        break;
    }
    if (effects_may(walk->effects, id, MAY_STOP | MAY_UNWIND | MAY_FREE | MAY_SYNC))
        visit_effects(walk, id);
    if (is_needed)
        define(walk, origin_facts(walk->effects, id), NO_INDEX);
}

/* The branch that ends the block, if its outcome depends on which successor is taken. */
static ValueId test_of(const Function *function, BlockId block)
{
    ValueId last = block_terminator(function, block);
    bool is_test =
        value_at(function, last)->op == OP_BR && block_at(function, block)->successor_count == 2 &&
        !id_equal(block_successor(function, block, 0), block_successor(function, block, 1));
    return is_test ? last : NO_VALUE;
}

static void enter_block(Walk *walk, BlockId block)
{
    const Cfg *cfg = &walk->inputs->flow->cfg;
    BlockList predecessors = cfg_predecessors(cfg, block);
    Epoch epoch = NO_INDEX;
    for (uint32_t i = 0; walk->may_free && i < predecessors.count; i++) {
        BlockId from = predecessors.items[i];
        if (!live_block(walk->inputs->live, from))
            continue;
        if (cfg_edge_retreats(cfg, from, block) ||
            (epoch != NO_INDEX && epoch != walk->last_epoch[from.index])) {
            epoch = ++walk->epoch_count;
            break;
        }
        epoch = walk->last_epoch[from.index];
    }
    walk->epoch = epoch == NO_INDEX ? 0 : epoch;
    ValueId test = predecessors.count == 1 && walk->interest.has_null
                       ? test_of(walk->function, predecessors.items[0])
                       : NO_VALUE;
    if (id_exists(test)) {
        const Value *branch = value_at(walk->function, test);
        demands_of_condition(&walk->demands, operand(walk->function, branch, 0),
                             id_equal(block_successor(walk->function, branch->block, 0), block));
        learn_found(walk, test);
    }
}

static void leave_block(Walk *walk, BlockId block)
{
    const Function *function = walk->function;
    close_sites(walk);
    walk->last_epoch[block.index] = walk->epoch;
    if (!walk->first_inflow || walk->first_inflow[block.index] == NO_INDEX)
        return;
    BlockList successors = live_successors(walk->inputs->live, block);
    ValueId test = test_of(function, block);
    for (uint32_t i = walk->first_inflow[block.index]; i != NO_INDEX;
         i = walk->inflows.items[i].next) {
        Inflow inflow = walk->inflows.items[i];
        BlockId to = value_at(function, inflow.phi)->block;
        if (successors.count > 1 || (successors.count && id_equal(successors.items[0], to)))
            add_site_if(walk, inflow.phi, inflow.operand, walk->known[inflow.phi.index].node, test,
                        id_equal(block_successor(function, block, 0), to));
    }
    walk->first_open = walk->sites.count;
}

static void index_joins(Walk *walk)
{
    const Function *function = walk->function;
    if (walk->interest.join_count)
        walk->first_inflow = NEW_NONE(walk->arena, uint32_t, function->block_count);
    for (uint32_t join = 0; join < walk->interest.join_count; join++) {
        ValueId id = walk->interest.joins[join];
        const Value *value = value_at(function, id);
        walk->known[id.index].node = JOIN_NODE | join;
        for (uint32_t i = 0; value->op == OP_PHI && i < value->operand_count; i++) {
            uint32_t *first = &walk->first_inflow[phi_source(function, value, i).index];
            vec_push(walk->arena, &walk->inflows, (Inflow){id, i, *first});
            *first = walk->inflows.count - 1;
        }
    }
}

static void define_leaves(Walk *walk)
{
    const Function *function = walk->function;
    const SiteInputs *inputs = walk->inputs;
    for (ValueId id = {0}; id.index < function->argument_count; id.index++) {
        if (!walk->interest.of[id.index])
            continue;
        Position position = (Position)id.index;
        bool allows_null = null_is_valid(function, value_at(function, id)->type);
        define(walk,
               (Demand){id, pointer_of_attrs(attrs_at(inputs->own, position), allows_null),
                        RULE_PARAMETER_HAS_IT},
               inputs->is_closed[function->id.index]
                   ? node_at(inputs->first_node, function->id, position)
                   : NO_INDEX);
    }
    for (ValueId id = {function->instruction_end}; id.index < function->value_count; id.index++) {
        if (!walk->interest.of[id.index])
            continue;
        if (anchor_derives(value_at(function, id)))
            define_derived(walk, id, value_at(function, id));
        else
            define(walk, origin_facts(walk->effects, id), NO_INDEX);
    }
}

static void walk_dominators(Walk *walk)
{
    const Function *function = walk->function;
    const Flow *flow = walk->inputs->flow;
    Scope *scopes = NEW_RAW(walk->arena, Scope, flow->cfg.reachable_count);
    uint32_t depth = 0;
    for (uint32_t place = 0; place < flow->cfg.reachable_count; place++) {
        BlockId block = flow->dom.preorder[place];
        if (!live_block(walk->inputs->live, block))
            continue;
        while (depth && scopes[depth - 1].end <= place)
            forget_since(walk, scopes[--depth].undo_count);
        scopes[depth++] = (Scope){place + dom_node(&flow->dom, block)->count, walk->undo.count};
        enter_block(walk, block);
        uint32_t end = walk->inputs->live->ends[block.index];
        for (uint32_t i = block_at(function, block)->first; i < end; i++)
            if (function->values[i].op >= OP_INTTOPTR && function->values[i].op != OP_BR)
                visit(walk, (ValueId){i}, &function->values[i]);
        leave_block(walk, block);
    }
}

static bool is_inflow(const Site *site)
{
    return site->target != NO_INDEX && site->target & JOIN_NODE;
}

static void drop_idle_sites(Walk *walk)
{
    uint32_t count = 0;
    for (const Site *site = walk->sites.items; site != walk->sites.items + walk->sites.count;
         site++) {
        bool is_linked = site->source != NO_INDEX || site->target != NO_INDEX;
        bool tells =
            site->takes_attrs
                ? site_has_news(site, site_facts(site, (PointerFacts){0}), site->stated)
                : site->facts.nonnull && value_at(walk->function, site->user)->op == OP_ICMP;
        if (is_linked || tells)
            walk->sites.items[count++] = *site;
    }
    walk->sites.count = count;
}

/* Those of joins come first, and then those of each block. */
static uint32_t rank_of(const Function *function, const Site *site)
{
    return is_inflow(site) ? 0 : value_at(function, site->user)->block.index + 1;
}

/* The walk has those of each block in order, so it is enough to sort the blocks. */
static Sites sites_in_order(const Walk *walk, Arena *keep)
{
    const Site *first = walk->sites.items, *end = first + walk->sites.count;
    Buckets by_rank = buckets_new(walk->function->block_count + 1, walk->arena);
    for (const Site *site = first; site != end; site++)
        buckets_count(by_rank, rank_of(walk->function, site));
    Site *items = NEW_RAW(keep, Site, buckets_close(by_rank));
    for (const Site *site = first; site != end; site++)
        items[buckets_place(by_rank, rank_of(walk->function, site))] = *site;
    return (Sites){items, walk->sites.count, by_rank.first[1],
                   NEW_COPY(keep, ValueId, walk->interest.joins, walk->interest.join_count),
                   walk->interest.join_count};
}

Sites sites_find(const SiteInputs *inputs, Arena *keep, Arena *work, Trace *trace)
{
    const Effects *effects = inputs->live->effects;
    const Function *function = effects->function;
    Interest interest = interest_find(inputs, work);
    if (body_is_opaque(function) || !interest.has_sites)
        return (Sites){0};
    Walk walk = {function,      effects,       inputs, interest, anchors_new(function, work),
                 .arena = work, .trace = trace};
    walk.demands = (Demands){.effects = effects, .arena = work};
    walk.known = NEW_RAW(work, Known, function->value_count);
    walk.last_epoch = NEW_RAW(work, Epoch, function->block_count);
    walk.may_free = effects->of_function & ENDS_EPOCH;
    for (uint32_t i = 0; i < function->call_count; i++)
        walk.may_free |= function->calls[i].intrinsic == INTRINSIC_STACKRESTORE;
    define_leaves(&walk);
    index_joins(&walk);
    walk_dominators(&walk);
    if (!inputs->wants_all)
        drop_idle_sites(&walk);
    return walk.sites.count ? sites_in_order(&walk, keep) : (Sites){0};
}

static int compare_sites(const void *left, const void *right)
{
    const Site *a = left, *b = right;
    uint64_t first = map_key(a->user.index, a->operand),
             second = map_key(b->user.index, b->operand);
    return (first > second) - (first < second);
}

const Site *sites_at(const Sites *sites, ValueId user, uint32_t index)
{
    if (!sites->count)
        return NULL;
    return bsearch(&(Site){user, index}, sites->items + sites->inflow_count,
                   sites->count - sites->inflow_count, sizeof(Site), compare_sites);
}
