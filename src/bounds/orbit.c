/* Bounds for a counter that is divided, shifted or multiplied, or loses a bit, on each round. Its
 * range is followed round by round until a test must fail, which takes about as many rounds as it
 * has bits. A range describes a value unless that is poison, and what is tested is not poison. */
#include "bounds/bounder.h"

enum { MOST_NODES = 16, DEEPEST = 6, MOST_INPUTS = 4, MOST_ROUNDS = INT_MAX_WIDTH + 2 };

/* A value of the loop. Without inputs, and but for the counter, its range is the same each round.
 */
typedef struct {
    ValueId value;
    uint8_t input_count, inputs[MOST_INPUTS];
    bool follows_counter;
    Range range;
} Node;

typedef struct {
    Bounder *bounder;
    Node nodes[MOST_NODES]; /* the counter first; each after its inputs */
    uint32_t count;
    bool is_geometric;
} Orbit;

static bool scales(const Value *value)
{
    return value->op >= OP_MUL && value->op <= OP_ASHR && value->op != OP_UREM &&
           value->op != OP_SREM;
}

/* The operands from which its range is worked out: `*count` of them from `*first`. */
static void find_inputs(const Bounder *bounder, const Value *value, uint32_t *first,
                        uint32_t *count)
{
    const Cfg *cfg = &bounder->values->flow->cfg;
    *first = value->op == OP_SELECT;
    *count = value->operand_count - *first;
    bool is_plain = op_info[value->op].form == FORM_INT_BINARY || value->op == OP_SELECT ||
                    (value->op >= OP_TRUNC && value->op <= OP_SEXT);
    if (value->op == OP_PHI) {
        BlockList sources = cfg_predecessors(cfg, value->block);
        is_plain = !cfg_edge_retreats(cfg, sources.items[sources.count - 1], value->block);
    }
    if (!is_plain || *count > MOST_INPUTS ||
        !type_int_width(operand_value(bounder->function, value, *first)->type))
        *count = 0;
}

/* NO_INDEX if there is no room. */
static uint32_t add_node(Orbit *orbit, ValueId id, unsigned depth)
{
    const Bounder *bounder = orbit->bounder;
    for (uint32_t n = 0; n < orbit->count; n++) {
        if (id_equal(orbit->nodes[n].value, id))
            return n;
    }
    const Value *value = value_at(bounder->function, id);
    uint32_t first = 0, count = 0, before = orbit->count;
    if (depth < DEEPEST && bounder_varies(bounder, id))
        find_inputs(bounder, value, &first, &count);
    uint8_t inputs[MOST_INPUTS];
    bool follows = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t input = add_node(orbit, operand(bounder->function, value, first + i), depth + 1);
        if (input == NO_INDEX)
            return NO_INDEX;
        inputs[i] = (uint8_t)input;
        follows |= orbit->nodes[input].follows_counter;
    }
    if (!follows)
        orbit->count = before;
    if (orbit->count == MOST_NODES)
        return NO_INDEX;
    Node *node = &orbit->nodes[orbit->count];
    node->value = id;
    node->follows_counter = follows;
    node->input_count = follows ? (uint8_t)count : 0;
    memcpy(node->inputs, inputs, node->input_count);
    orbit->is_geometric |=
        follows && (scales(value) || (value->op == OP_ADD && inputs[0] == inputs[1]));
    return orbit->count++;
}

static Range evaluate(const Orbit *orbit, const Node *node)
{
    const Value *value = value_at(orbit->bounder->function, node->value);
    Range range = orbit->nodes[node->inputs[0]].range;
    if (op_info[value->op].form == FORM_CAST)
        return range_cast(value->op, value->flags, range, type_int_width(value->type));
    if (op_info[value->op].form == FORM_INT_BINARY)
        return range_binary(value->op, value->flags, range, orbit->nodes[node->inputs[1]].range);
    for (uint32_t i = 1; i < node->input_count; i++)
        range = range_union(range, orbit->nodes[node->inputs[i]].range);
    return range;
}

/* A test of one node, which is true in each round that takes a backedge. */
typedef struct {
    uint32_t node;
    Predicate predicate;
    Range other;
} Check;

static uint32_t add_checks(Orbit *orbit, Check *checks)
{
    Bounder *bounder = orbit->bounder;
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2 * bounder->test_count && count < MOST_INPUTS; i++) {
        const Condition *test = &bounder->tests[i / 2];
        ValueId own = i % 2 ? test->right : test->left, other = i % 2 ? test->left : test->right;
        if (!bounder_varies(bounder, own) ||
            !type_int_width(value_at(bounder->function, own)->type))
            continue;
        uint32_t before = orbit->count, node = add_node(orbit, own, 0);
        if (node == NO_INDEX || !orbit->nodes[node].follows_counter) {
            orbit->count = before;
            continue;
        }
        condition_note(bounder->values, test);
        checks[count++] =
            (Check){node, i % 2 ? predicate_swapped(test->predicate) : test->predicate,
                    id_exists(other) ? bounder_range(bounder, other)
                                     : range_constant(0, values_width(bounder->values, own))};
    }
    return count;
}

/* False if the round cannot take a backedge. */
static bool run_round(Orbit *orbit, const Check *checks, uint32_t check_count)
{
    for (uint32_t n = 0; n < orbit->count; n++) {
        Node *node = &orbit->nodes[n];
        if (node->input_count)
            node->range = evaluate(orbit, node);
        for (uint32_t c = 0; c < check_count; c++) {
            if (checks[c].node != n)
                continue;
            node->range = range_restrict(checks[c].predicate, node->range, checks[c].other);
            if (range_is_empty(node->range))
                return false;
        }
    }
    return true;
}

static Range range_on_entry(Bounder *bounder, ValueId counter)
{
    const Value *phi = value_at(bounder->function, counter);
    if (phi->operand_count > 2 * MOST_EDGES)
        return values_range(bounder->values, counter);
    Range range = range_empty(type_int_width(phi->type));
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = phi_source(bounder->function, phi, i);
        if (cfg_is_reachable(&bounder->values->flow->cfg, from) &&
            !loop_contains(bounder->loops, bounder->id, from))
            range = range_union(range, values_range_on_edge(bounder->values,
                                                            operand(bounder->function, phi, i),
                                                            from, phi->block));
    }
    return range;
}

/* How many more low bits are zero after each round, if the counter is just shifted left. */
static unsigned zeros_per_round(const Orbit *orbit, const Node *next)
{
    const Value *value = value_at(orbit->bounder->function, next->value);
    if (value->op != OP_SHL || next->inputs[0] != 0 ||
        orbit->nodes[next->inputs[1]].follows_counter)
        return 0;
    return (unsigned)MIN_OF(orbit->nodes[next->inputs[1]].range.umin, INT_MAX_WIDTH);
}

static SignedInt follow(Orbit *orbit, uint32_t next)
{
    Bounder *bounder = orbit->bounder;
    Check checks[MOST_INPUTS];
    uint32_t check_count = add_checks(orbit, checks);
    if (!check_count)
        return NO_LIMIT;
    for (uint32_t n = 1; n < orbit->count; n++) {
        Node *node = &orbit->nodes[n];
        if (!node->input_count)
            node->range = bounder_range(bounder, node->value);
    }
    Range range = range_on_entry(bounder, orbit->nodes[0].value);
    unsigned shift = zeros_per_round(orbit, &orbit->nodes[next]);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        unsigned zeros = MIN_OF(round * shift, range.width);
        if (zeros)
            range = range_with_bits(range, (Bits){.zeros = int_mask(zeros)});
        orbit->nodes[0].range = range;
        if (!run_round(orbit, checks, check_count))
            return round;
        if (range_equal(range, orbit->nodes[next].range) && (!shift || zeros == range.width))
            break;
        range = orbit->nodes[next].range;
    }
    return NO_LIMIT;
}

static void try_orbit(Bounder *bounder, ValueId counter, ValueId next)
{
    Orbit orbit;
    orbit.bounder = bounder;
    orbit.count = 1;
    orbit.is_geometric = false;
    orbit.nodes[0].value = counter;
    orbit.nodes[0].input_count = 0;
    orbit.nodes[0].follows_counter = true;
    uint32_t node = add_node(&orbit, next, 0);
    if (node == NO_INDEX || !orbit.is_geometric)
        return;
    TraceMark mark = bounder_begin(bounder);
    trace_rule(bounder->trace, RULE_BOUND_ORBIT, counter);
    bounder_offer(bounder, mark, follow(&orbit, node), RESTS_ON_RANGES);
}

static bool is_one_less(const Function *function, const Value *value, ValueId than)
{
    Int bits;
    return (value->op == OP_ADD || value->op == OP_SUB) &&
           id_equal(operand(function, value, 0), than) &&
           value_as_int(function, operand(function, value, 1), &bits) &&
           bits == (value->op == OP_SUB ? 1 : int_mask(type_int_width(value->type)));
}

static bool is_negation(const Function *function, const Value *value, ValueId of)
{
    Int bits = 1;
    return value->op == OP_SUB && id_equal(operand(function, value, 1), of) &&
           value_as_int(function, operand(function, value, 0), &bits) && bits == 0;
}

/* The operand of an `and` or `xor` that is not `known`; null if neither is. */
static const Value *other_operand(const Function *function, const Value *value, ValueId known)
{
    for (uint32_t i = 0; i < 2; i++) {
        if (id_equal(operand(function, value, i), known))
            return operand_value(function, value, !i);
    }
    return NULL;
}

/* `x & (x - 1)`, `x ^ (x & -x)` or `x - (x & -x)`. */
static bool drops_lowest_bit(const Function *function, const Value *next, ValueId counter)
{
    bool subtracts = next->op == OP_SUB && id_equal(operand(function, next, 0), counter);
    if (next->op != OP_AND && next->op != OP_XOR && !subtracts)
        return false;
    const Value *other = other_operand(function, next, counter);
    if (!other || next->op == OP_AND)
        return other && is_one_less(function, other, counter);
    const Value *negation = other->op == OP_AND ? other_operand(function, other, counter) : NULL;
    return negation && is_negation(function, negation, counter);
}

static bool is_tested_nonzero(Bounder *bounder, ValueId value)
{
    for (uint32_t i = 0; i < bounder->test_count; i++) {
        if (id_equal(bounder->tests[i].left, value) || id_equal(bounder->tests[i].right, value))
            return bounder_range(bounder, value).umin > 0;
    }
    return false;
}

/* `x &= x - 1` clears one bit of a number that is not zero, and sets none. */
static void try_bits(Bounder *bounder, ValueId counter, ValueId next)
{
    TraceMark mark = bounder_begin(bounder);
    bool is_next = is_tested_nonzero(bounder, next);
    if (!is_next && !is_tested_nonzero(bounder, counter)) {
        bounder_abandon(bounder, mark);
        return;
    }
    Int possible = int_mask(int_bit_length(range_on_entry(bounder, counter).umax));
    ValueId start = bounder_start_of(bounder, counter);
    if (id_exists(start))
        possible &= ~values_bits(bounder->values, start).zeros;
    trace_rule(bounder->trace, RULE_BOUND_LOSES_BIT, counter);
    bounder_offer(bounder, mark, (SignedInt)int_count_ones(possible) - is_next, RESTS_ON_RANGES);
}

void bound_by_orbit(Bounder *bounder)
{
    ValueId counter;
    for (uint32_t i = 0; bounder->test_count && id_exists(counter = bounder_counter(bounder, i));
         i++) {
        ValueId next = bounder_next_of(bounder, counter);
        if (!type_int_width(value_at(bounder->function, counter)->type) || !id_exists(next))
            continue;
        if (!drops_lowest_bit(bounder->function, value_at(bounder->function, next), counter))
            try_orbit(bounder, counter, next);
        else
            try_bits(bounder, counter, next);
    }
}
