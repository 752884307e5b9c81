/* Relations between two values. To show that a is at most b, we gather a few values that a does not
 * exceed and a few that b does not fall below, each with a constant offset, and look for one that
 * is in both sets. A phi among them is tried edge by edge, and round a loop by induction.
 *
 * Values are read as mathematical integers, signed or unsigned, so extensions cost nothing. */
#include "value/condition.h"
#include "value/poison.h"

enum {
    MOST_BOUNDS = 10,
    MOST_WALKED = 16, /* conditions on one value */
    MOST_EDGES = 4,
    PHI_DEPTH = 2,
    PHI_ATTEMPTS = 4,
    WIDEST_ORDERED = 96, /* leaves room to add offsets */
};

/* The subject is at most, or at least, `value + offset`. It is poison if `value` is. */
typedef struct {
    SignedInt offset;
    ValueId value;
    bool is_signed;
    /* A condition holds of every choice for an undef part, so past one we may pick the choice. */
    bool any_choice;
    uint8_t parent;
    ValueId site; /* of the condition that led here from the parent, or NO_VALUE */
} Bound;

typedef struct {
    bool is_upper;
    uint32_t count;
    Bound items[MOST_BOUNDS];
} Bounds;

/* What is being proved of a phi, and may be assumed of its last value. */
typedef struct {
    const Bound *phi; /* null for nothing */
    bool is_less;
} Hypothesis;

typedef struct {
    Values *values;
    ValueId at;
    BlockId to;                /* the point is on the edge from `at` to this block, if it exists */
    const ConditionList *edge; /* the conditions of that edge */
    Hypothesis assumed;
    unsigned *attempts;
} Point;

static SignedInt extreme(Range range, bool is_signed, bool greatest)
{
    if (is_signed)
        return greatest ? range.smax : range.smin;
    return (SignedInt)(greatest ? range.umax : range.umin);
}

static Range range_here(const Point *point, ValueId value)
{
    if (!point->edge || point->edge->count == 0)
        return values_range_at(point->values, value, point->at);
    return values_range_on_edge(point->values, value,
                                value_at(point->values->function, point->at)->block, point->to);
}

/* Then both readings give the same number. */
static bool is_nonnegative(const Point *point, ValueId value)
{
    TraceMark mark = trace_open(point->values->trace);
    if (range_here(point, value).smin >= 0)
        return true;
    trace_discard(point->values->trace, mark);
    return false;
}

/* ---- Gathering bounds ---- */

/* `value + offset` is on the far side of the bound `parent`. */
static void add_bound(const Point *point, Bounds *bounds, uint32_t parent, ValueId value,
                      bool is_signed, SignedInt offset, ValueId site)
{
    const Function *function = point->values->function;
    if (bounds->count == MOST_BOUNDS || !id_exists(value) ||
        value_at(function, value)->op == OP_INT ||
        values_width(point->values, value) - 1 >= WIDEST_ORDERED)
        return;
    const Bound *from = &bounds->items[parent];
    Bound bound = {from->offset + offset, value, is_signed, from->any_choice || id_exists(site),
                   (uint8_t)parent,       site};
    for (uint32_t i = 0; i < bounds->count; i++) {
        const Bound *old = &bounds->items[i];
        if (id_equal(old->value, value) && old->is_signed == is_signed &&
            (bounds->is_upper ? old->offset <= bound.offset : old->offset >= bound.offset))
            return;
    }
    bounds->items[bounds->count++] = bound;
}

/* The two orders agree on numbers that are not negative. If the greater side is not negative, then
 * neither is a side that is below it as unsigned; the same goes for the lesser side as signed. */
static void add_condition(const Point *point, Bounds *bounds, uint32_t index, Condition condition)
{
    const Bound *bound = &bounds->items[index];
    Predicate predicate = condition.predicate;
    if (!id_exists(condition.right) ||
        value_is_constant(point->values->function, condition.right) ||
        (predicate & (bounds->is_upper ? IF_GREATER : IF_LESS)))
        return;
    bool is_signed = predicate & AS_SIGNED;
    if (is_signed != bound->is_signed && predicate != ICMP_EQ && !condition.same_sign &&
        !is_nonnegative(point, is_signed == bounds->is_upper ? condition.left : condition.right))
        return;
    SignedInt gap = predicate & IF_EQUAL ? 0 : 1;
    add_bound(point, bounds, index, condition.right, bound->is_signed,
              bounds->is_upper ? -gap : gap, condition.site);
}

static void add_conditions(const Point *point, Bounds *bounds, uint32_t index)
{
    ValueId value = bounds->items[index].value;
    for (uint32_t i = 0; point->edge && i < point->edge->count; i++) {
        Condition condition = point->edge->items[i];
        if (id_equal(condition.left, value))
            add_condition(point, bounds, index, condition);
        else if (id_equal(condition.right, value))
            add_condition(point, bounds, index, condition_swapped(condition));
    }
    ConditionWalk walk = conditions_about(point->values, value, point->at);
    Condition condition;
    for (unsigned i = 0; i < MOST_WALKED && conditions_next(&walk, &condition); i++)
        add_condition(point, bounds, index, condition);
}

/* A sum that does not wrap is one operand, moved by as much as the other allows. So is an unsigned
 * sum with a negative number, if the other operand is large enough to take it. */
static void add_sum(const Point *point, Bounds *bounds, uint32_t index, const Value *sum)
{
    const Function *function = point->values->function;
    bool is_signed = bounds->items[index].is_signed, subtracts = sum->op == OP_SUB;
    ValueId operands[] = {operand(function, sum, 0), operand(function, sum, 1)};
    Range ranges[] = {range_here(point, operands[0]), range_here(point, operands[1])};
    unsigned flag = is_signed ? FLAG_NSW : FLAG_NUW;
    if (sum->op == OP_OR || (sum->flags & flag) ||
        (range_no_wrap(sum->op, ranges[0], ranges[1]) & flag)) {
        bool greatest = bounds->is_upper != subtracts;
        SignedInt useless = extreme(range_full(ranges[0].width), is_signed, greatest);
        for (unsigned kept = 0; kept < (subtracts ? 1U : 2U); kept++) {
            SignedInt move = extreme(ranges[1 - kept], is_signed, greatest);
            if (move != useless || move == 0)
                add_bound(point, bounds, index, operands[kept], is_signed, subtracts ? -move : move,
                          NO_VALUE);
        }
    } else if (!subtracts && !is_signed && ranges[1].smax < 0 &&
               ranges[0].umin >= (Int)-ranges[1].smin) {
        add_bound(point, bounds, index, operands[0], false,
                  extreme(ranges[1], true, bounds->is_upper), NO_VALUE);
    }
}

/* The result is at most, or at least, this operand. */
static void add_operand(const Point *point, Bounds *bounds, uint32_t index, const Value *value,
                        uint32_t which, bool is_signed, SignedInt offset)
{
    add_bound(point, bounds, index, operand(point->values->function, value, which), is_signed,
              offset, NO_VALUE);
}

static void add_choice(const Point *point, Bounds *bounds, uint32_t index, const Value *call)
{
    Intrinsic intrinsic = value_intrinsic(point->values->function, call);
    bool is_signed = bounds->items[index].is_signed;
    Intrinsic least = is_signed ? INTRINSIC_SMIN : INTRINSIC_UMIN;
    Intrinsic greatest = is_signed ? INTRINSIC_SMAX : INTRINSIC_UMAX;
    if (intrinsic == (bounds->is_upper ? least : greatest)) {
        add_operand(point, bounds, index, call, 0, is_signed, 0);
        add_operand(point, bounds, index, call, 1, is_signed, 0);
    } else if (intrinsic == INTRINSIC_USUB_SAT && bounds->is_upper && !is_signed) {
        add_operand(point, bounds, index, call, 0, false, 0);
    }
}

/* Operations that only take away from an unsigned operand, or only add to it. */
static void add_shrinking(const Point *point, Bounds *bounds, uint32_t index, const Value *value)
{
    const Function *function = point->values->function;
    bool reads_signed = value->op == OP_SDIV || value->op == OP_SREM || value->op == OP_ASHR;
    if (bounds->is_upper == (value->op == OP_OR))
        return;
    if (reads_signed &&
        (!is_nonnegative(point, operand(function, value, 0)) ||
         (value->op != OP_ASHR && !is_nonnegative(point, operand(function, value, 1)))))
        return;
    /* Read as signed, a number is at most what it is as unsigned; that is no lower bound. */
    if (value->op == OP_OR && bounds->items[index].is_signed)
        return;
    add_operand(point, bounds, index, value, 0, false, 0);
    if (value->op == OP_AND || value->op == OP_OR)
        add_operand(point, bounds, index, value, 1, false, 0);
    if (value->op == OP_UREM || value->op == OP_SREM)
        add_operand(point, bounds, index, value, 1, false, -1);
}

static void add_definition(const Point *point, Bounds *bounds, uint32_t index)
{
    const Bound *bound = &bounds->items[index];
    const Value *value = value_at(point->values->function, bound->value);
    switch (value->op) {
    case OP_ADD:
    case OP_SUB:
        add_sum(point, bounds, index, value);
        break;
    case OP_OR:
        if (value->flags & FLAG_DISJOINT)
            add_sum(point, bounds, index, value);
        else
            add_shrinking(point, bounds, index, value);
        break;
    case OP_AND:
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
    case OP_LSHR:
    case OP_ASHR:
        add_shrinking(point, bounds, index, value);
        break;
    case OP_ZEXT:
        add_operand(point, bounds, index, value, 0, value->flags & FLAG_NNEG && bound->is_signed,
                    0);
        break;
    case OP_SEXT:
        if (bound->is_signed || is_nonnegative(point, bound->value))
            add_operand(point, bounds, index, value, 0, true, 0);
        break;
    case OP_TRUNC:
        if (value->flags & (bound->is_signed ? FLAG_NSW : FLAG_NUW))
            add_operand(point, bounds, index, value, 0, bound->is_signed, 0);
        break;
    case OP_CALL:
        add_choice(point, bounds, index, value);
        break;
    default:
        break;
    }
}

static void gather(const Point *point, Bounds *bounds, Bound subject, bool is_upper)
{
    bounds->is_upper = is_upper;
    bounds->count = 1;
    bounds->items[0] = subject;
    bounds->items[0].parent = 0;
    bounds->items[0].site = NO_VALUE;
    for (uint32_t i = 0; i < bounds->count; i++) {
        add_conditions(point, bounds, i);
        add_definition(point, bounds, i);
        /* Flags speak of one reading, so a sum is worth a look in the other. */
        const Bound *bound = &bounds->items[i];
        Opcode op = value_at(point->values->function, bound->value)->op;
        if ((op == OP_ADD || op == OP_SUB) && !bound->is_signed &&
            is_nonnegative(point, bound->value))
            add_bound(point, bounds, i, bound->value, true, 0, NO_VALUE);
    }
}

/* ---- Comparing them ---- */

static void note_path(const Point *point, const Bounds *bounds, uint32_t index)
{
    for (; point->values->trace && index > 0; index = bounds->items[index].parent) {
        const Bound *bound = &bounds->items[index], *parent = &bounds->items[bound->parent];
        if (id_exists(bound->site))
            condition_note(point->values, &(Condition){.site = bound->site});
        else if (!id_equal(bound->value, parent->value))
            trace_rule(point->values->trace, RULE_ORDER_OF_OPERAND, parent->value);
    }
}

/* Is `above` at most `below`, because they are one value? Two uses of undef may differ. */
static bool meets(const Point *point, const Bound *above, const Bound *below)
{
    return id_equal(above->value, below->value) && above->offset <= below->offset &&
           (above->is_signed || !below->is_signed || is_nonnegative(point, above->value)) &&
           (above->any_choice || below->any_choice || never_undef(point->values, above->value));
}

static bool ranges_order(const Point *point, const Bound *a, const Bound *b)
{
    Range first = range_here(point, a->value), second = range_here(point, b->value);
    return range_is_empty(first) || range_is_empty(second) ||
           extreme(first, a->is_signed, true) + a->offset <=
               extreme(second, b->is_signed, false) + b->offset;
}

static bool is_at_most(const Point *point, Bound a, Bound b, unsigned depth);

/* The phi is on the right side of `other` if each value that it takes is. As `other` is defined
 * before the phi's block, it stays the same round a loop, where the claim may be assumed of the
 * phi's last value. */
static bool holds_on_edges(const Point *point, const Bound *phi_bound, const Bound *other,
                           bool phi_is_less, unsigned depth)
{
    Values *values = point->values;
    const Function *function = values->function;
    const Value *phi = value_at(function, phi_bound->value);
    BlockId home = value_at(function, other->value)->block;
    if (phi->op != OP_PHI || phi->operand_count > MOST_EDGES || *point->attempts == 0 ||
        !cfg_is_reachable(&values->flow->cfg, phi->block) ||
        (id_exists(home) &&
         (id_equal(home, phi->block) || !dom_dominates(&values->flow->dom, home, phi->block))))
        return false;
    --*point->attempts;

    /* What is assumed of an outer phi lasts while we stay within its round. */
    Hypothesis outer = point->assumed;
    if (outer.phi &&
        (outer.is_less != phi_is_less ||
         !dom_dominates(&values->flow->dom, value_at(function, outer.phi->value)->block,
                        dom_parent(&values->flow->dom, phi->block))))
        outer.phi = NULL;
    Bound fixed = *other, incoming = *phi_bound;
    fixed.any_choice = incoming.any_choice = false;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = phi_source(function, phi, i);
        if (!cfg_is_reachable(&values->flow->cfg, from))
            continue;
        ConditionList list;
        conditions_of_edge(values, from, phi->block, &list);
        Point edge = {values,         block_terminator(function, from), phi->block, &list, outer,
                      point->attempts};
        if (dom_dominates(&values->flow->dom, phi->block, from))
            edge.assumed = (Hypothesis){phi_bound, phi_is_less};
        incoming.value = operand(function, phi, i);
        if (!is_at_most(&edge, phi_is_less ? incoming : fixed, phi_is_less ? fixed : incoming,
                        depth))
            return false;
    }
    return because_of(values->trace, RULE_ORDER_ON_EVERY_EDGE, phi_bound->value, true);
}

/* Does the side on which `assumed` stands lead back to it, with no less room? */
static bool reaches(const Point *point, const Bounds *bounds, const Bound *assumed)
{
    for (uint32_t i = 0; i < bounds->count; i++) {
        const Bound *bound = &bounds->items[i];
        if (id_equal(bound->value, assumed->value) && bound->is_signed == assumed->is_signed &&
            (bounds->is_upper ? bound->offset <= assumed->offset
                              : bound->offset >= assumed->offset)) {
            note_path(point, bounds, i);
            return true;
        }
    }
    return false;
}

static bool pair_is_ordered(const Point *point, const Bound *above, const Bound *below,
                            unsigned depth)
{
    return depth ? holds_on_edges(point, above, below, true, depth - 1) ||
                       holds_on_edges(point, below, above, false, depth - 1)
                 : meets(point, above, below);
}

static bool any_pair_is_ordered(const Point *point, const Bounds *upper, const Bounds *lower,
                                unsigned depth)
{
    for (uint32_t i = 0; i < upper->count; i++)
        for (uint32_t j = 0; j < lower->count; j++) {
            TraceMark mark = trace_open(point->values->trace);
            if (pair_is_ordered(point, &upper->items[i], &lower->items[j], depth)) {
                note_path(point, upper, i);
                note_path(point, lower, j);
                return true;
            }
            trace_discard(point->values->trace, mark);
        }
    return false;
}

/* Is `a.value + a.offset <= b.value + b.offset`? */
static bool is_at_most(const Point *point, Bound a, Bound b, unsigned depth)
{
    TraceMark mark = trace_open(point->values->trace);
    if (ranges_order(point, &a, &b))
        return true;
    trace_discard(point->values->trace, mark);

    Bounds upper, lower;
    gather(point, &upper, a, true);
    gather(point, &lower, b, false);
    Hypothesis assumed = point->assumed;
    if (assumed.phi && reaches(point, assumed.is_less ? &upper : &lower, assumed.phi))
        return true;
    return any_pair_is_ordered(point, &upper, &lower, 0) ||
           (depth && *point->attempts && any_pair_is_ordered(point, &upper, &lower, depth));
}

static bool is_ordered(Values *values, ValueId a, ValueId b, bool is_signed, SignedInt gap,
                       ValueId at, unsigned attempts)
{
    Point point = {.values = values, .at = at, .to = NO_BLOCK, .attempts = &attempts};
    TraceMark mark = trace_open(values->trace);
    if (values_width(values, a) <= WIDEST_ORDERED &&
        is_at_most(&point, (Bound){.offset = gap, .value = a, .is_signed = is_signed},
                   (Bound){.value = b, .is_signed = is_signed}, PHI_DEPTH))
        return true;
    trace_discard(values->trace, mark);
    return false;
}

/* The outcomes, in the given order, that the conditions on the very pair leave open. */
static unsigned outcomes_left(Values *values, ValueId a, ValueId b, unsigned order, ValueId at)
{
    unsigned outcomes = IF_LESS | IF_EQUAL | IF_GREATER;
    ConditionWalk walk = conditions_about(values, a, at);
    Condition condition;
    for (unsigned i = 0; i < MOST_WALKED && conditions_next(&walk, &condition); i++) {
        if (!id_equal(condition.right, b))
            continue;
        Predicate predicate = condition.predicate;
        unsigned allowed = predicate;
        if ((predicate & AS_SIGNED) != order && predicate != ICMP_EQ && !condition.same_sign)
            allowed |= ICMP_NE;
        if (outcomes & ~allowed)
            condition_note(values, &condition);
        outcomes &= allowed;
    }
    return outcomes;
}

static bool prove(Values *values, Predicate predicate, ValueId a, ValueId b, ValueId at)
{
    if (predicate != ICMP_NE && (predicate & IF_GREATER))
        return prove(values, predicate_swapped(predicate), b, a, at);
    TraceMark mark = trace_open(values->trace);
    if (range_proves(predicate, values_range_at(values, a, at), values_range_at(values, b, at)))
        return because(values->trace, RULE_ORDER_OF_RANGES, true);
    trace_discard(values->trace, mark);

    bool is_signed = predicate & AS_SIGNED;
    bool a_is_constant = value_is_constant(values->function, a);
    unsigned left =
        a_is_constant
            ? predicate_swapped((Predicate)outcomes_left(values, b, a, predicate & AS_SIGNED, at))
            : outcomes_left(values, a, b, predicate & AS_SIGNED, at);
    if (!(left & ~predicate))
        return true;
    /* Against a constant, ranges have said all that the rest could. */
    if (a_is_constant || value_is_constant(values->function, b))
        return false;
    if (predicate == ICMP_EQ)
        return is_ordered(values, a, b, false, 0, at, 0) &&
               is_ordered(values, b, a, false, 0, at, 0);
    if (predicate != ICMP_NE)
        return is_ordered(values, a, b, is_signed, (left & ~predicate & IF_EQUAL) != 0, at,
                          PHI_ATTEMPTS);
    return is_ordered(values, a, b, false, 1, at, 0) || is_ordered(values, b, a, false, 1, at, 0) ||
           is_ordered(values, a, b, true, 1, at, 0) || is_ordered(values, b, a, true, 1, at, 0);
}

bool values_prove(Values *values, Predicate predicate, ValueId a, ValueId b, ValueId at)
{
    TraceMark mark = trace_open(values->trace);
    if (!prove(values, predicate, a, b, at)) {
        trace_discard(values->trace, mark);
        return false;
    }
    Topic topic = topic_with_detail(topic_of_pair(TOPIC_ORDER, values->function, a, b), predicate);
    trace_conclude(values->trace, mark, topic, NO_FIGURES);
    trace_cite(values->trace, topic);
    return true;
}
