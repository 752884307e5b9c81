/* What is known of each pointer at the places where it is handed on or tested: arguments of calls,
 * results, operands of phis and selects, and comparisons with null.
 *
 * One walk down the dominator tree finds what the function itself proves. What rests on a
 * parameter, a phi or the result of a callee is left as a link, and spread.h then follows the links
 * of the whole module at once. Linear. */
#ifndef IRF_DEDUCE_SITES_H
#define IRF_DEDUCE_SITES_H

#include "cfg/flow.h"
#include "deduce/live.h"
#include "deduce/pointer.h"
#include "deduce/targets.h"

/* A node is a pointer that is known only by what flows into it. The result and the parameters of
 * function f have the numbers from `first_node[f]`; a phi or select has JOIN_NODE plus its index
 * among the `joins` of its function. */
#define JOIN_NODE ((uint32_t)1 << 31)

/* Only a function whose body speaks for it has the first kind, and only a closed one has them for
 * its parameters. */
static inline uint32_t node_at(const uint32_t *first_node, FunctionId function, Position position)
{
    return first_node[function.index] + (uint32_t)(position - AT_RESULT);
}

/* The position after the last that has a node. */
static inline Position nodes_end(const uint32_t *first_node, FunctionId function)
{
    return AT_RESULT + (Position)(first_node[function.index + 1] - first_node[function.index]);
}

typedef struct {
    ValueId user;
    uint32_t operand;
    PointerFacts facts; /* the function's own; `spread_facts` adds those of the source */

    uint32_t source, target; /* nodes, or NO_INDEX */
    Distance distance;       /* from the source */
    bool is_unfreed;         /* nothing can have been freed since the source was defined */
    bool had_bytes;          /* its object was there before something that may free */
    bool may_dangle;         /* it may point into the frame that a `ret` or `tail` call ends */
    /* Attributes on the way turn any other pointer into poison. */
    bool needs_nonnull;
    uint8_t needs_align_log2;
    bool needs_condition; /* it is chosen by a `select`, whose condition may be undefined */
    bool is_evident;      /* it points into a stack slot or a global, for all to see */
    bool takes_attrs;     /* it is an argument of a call, and not evident */
    PointerFacts stated;  /* then, what the call and the callee say of it already */
} Site;

typedef struct {
    Site *items;                  /* those of joins first; then by user, and by operand */
    uint32_t count, inflow_count; /* the second counts those of joins */
    const ValueId *joins;
    uint32_t join_count;
} Sites;

typedef struct {
    const Live *live;
    const Flow *flow;
    const uint32_t *first_node;
    const bool *is_closed; /* by FunctionId: we see each call of it */
    const Targets *targets;
    const AttrList *own;
    bool wants_all; /* also the sites that bear on no other, and can show nothing new */
} SiteInputs;

/* With a trace, concludes TOPIC_VALUE_ATTR for each fact of each site. */
Sites sites_find(const SiteInputs *inputs, Arena *keep, Arena *work, Trace *trace);

/* All that holds at a site, given the facts of its source. */
static inline PointerFacts site_facts(const Site *site, PointerFacts source)
{
    PointerFacts moved = pointer_ahead(source, site->distance);
    PointerFacts facts =
        pointer_both(site->facts, site->is_unfreed ? moved : pointer_after_free(moved));
    if (site->may_dangle) {
        facts.lasting = false;
        facts = pointer_after_free(facts);
    }
    if (site->needs_condition || site->needs_nonnull > facts.nonnull ||
        site->needs_align_log2 > facts.align_log2)
        facts.defined = false;
    return facts;
}

static inline bool site_has_news(const Site *site, PointerFacts facts, PointerFacts stated)
{
    stated.lasting = true;
    return site->takes_attrs && !pointer_equal(stated, pointer_both(stated, facts));
}

/* The site of an argument of a call, or of a pointer compared with null; null if it has none. */
const Site *sites_at(const Sites *sites, ValueId user, uint32_t index);

/* Where a site's pointer is taken: for a phi, at the end of the block that it comes from. */
static inline ValueId site_point(const Function *function, const Site *site)
{
    const Value *user = value_at(function, site->user);
    if (user->op != OP_PHI)
        return site->user;
    return block_terminator(function, phi_source(function, user, site->operand));
}

static inline Topic topic_of_site(const Function *function, const Site *site, Attr attr)
{
    ValueId pointer = operand(function, value_at(function, site->user), site->operand);
    return topic_with_detail(
        topic_of_pair(TOPIC_VALUE_ATTR, function, pointer, site_point(function, site)), attr);
}

#endif
