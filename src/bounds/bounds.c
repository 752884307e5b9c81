#include "bounds/bounder.h"
#include "scev/translate.h"

TraceMark bounder_begin(Bounder *bounder)
{
    bounder->maximiser.saw_quotient = bounder->maximiser.saw_wrap = bounder->maximiser.saw_choice =
        false;
    bounder->maximiser.given = NULL;
    TraceMark mark = trace_open(bounder->trace);
    if (bounder->trace && id_exists(bounder->maximiser.cell.load))
        aliases_only_store(translation_of(bounder->evolution)->aliases,
                           bounder->maximiser.cell.load, bounder->id);
    return mark;
}

void bounder_offer(Bounder *bounder, TraceMark mark, SignedInt max, unsigned rests_on)
{
    LoopCount *count = bounder->count;
    max = MAX_OF(max, 0);
    if (max >= NO_LIMIT / 2 || (count->bounded && count->max <= (Int)max)) {
        bounder_abandon(bounder, mark);
        return;
    }
    Topic bound = topic_of_loop(TOPIC_MAX_COUNT, bounder->function, bounder->loop->header);
    trace_conclude(bounder->trace, mark, bound, (Figures){(Int)max, 0});
    if (!count->ends) {
        trace_cite(bounder->trace, bound);
        trace_rule(bounder->trace, RULE_BOUND_ENDS_LOOP, NO_VALUE);
        trace_conclude(bounder->trace, mark,
                       topic_of_loop(TOPIC_LOOP_ENDS, bounder->function, bounder->loop->header),
                       NO_FIGURES);
    }
    if (rests_on & RESTS_ON_RANGES)
        rests_on =
            (rests_on & ~RESTS_ON_RANGES) | (rests_on & RESTS_ON_UB ? 0 : bounder_trust(bounder));
    rests_on |= id_exists(bounder->maximiser.cell.load) ? RESTS_ON_UB : 0;
    count->rests_on = (uint8_t)(rests_on | (id_exists(count->exact) ? count->rests_on : 0));
    count->max = (Int)max;
    count->bounded = count->ends = true;
}

SignedInt bounder_on_entry(Bounder *bounder, const Linear *sum, Aim aim)
{
    BlockId header = bounder->loop->header;
    BlockList sources = cfg_predecessors(&bounder->values->flow->cfg, header);
    SignedInt most = -NO_LIMIT;
    bounder->maximiser.given = NULL;
    const Cell *cell = &bounder->maximiser.cell;
    Linear known = linear_replaced(sum, bounder->values, cell->load, cell->start);
    if (known.failed)
        return maximum_of(&bounder->maximiser, sum, &bounder->round_end, aim);
    /* In an irreducible cycle, an entry may come after the latches. */
    for (uint32_t i = 0, entries = 0; i < sources.count; i++) {
        if (loop_contains(bounder->loops, bounder->id, sources.items[i]))
            continue;
        if (entries++ == MOST_EDGES)
            return NO_LIMIT;
        Point point = point_on_edge(&bounder->maximiser, sources.items[i], header);
        Linear start = linear_on_edge(bounder->values, &known, sources.items[i], header);
        SignedInt found = maximum_of(&bounder->maximiser, &start, &point, aim);
        most = MAX_OF(most, found);
    }
    return most;
}

ValueId bounder_next_of(const Bounder *bounder, ValueId phi)
{
    BlockList latches = bounder->loop->latches;
    const Value *value = value_at(bounder->function, phi);
    ValueId next = phi_operand_from(bounder->function, value, latches.items[0]);
    for (uint32_t i = 1; i < latches.count && id_exists(next); i++) {
        if (!id_equal(phi_operand_from(bounder->function, value, latches.items[i]), next))
            return NO_VALUE;
    }
    return next;
}

bool bounder_may_move(const Bounder *bounder, ValueId counter)
{
    if (id_equal(counter, bounder->maximiser.cell.load))
        return true;
    const Value *phi = value_at(bounder->function, counter);
    ValueId next = phi_operand_from(bounder->function, phi, bounder->loop->latches.items[0]);
    if (!bounder_varies(bounder, next))
        return bounder->loop->latches.count > 1;
    const Value *value = value_at(bounder->function, next);
    return value->op != OP_LOAD &&
           (!op_is_call(value->op) || value_intrinsic(bounder->function, value));
}

/* The one successor by which a round can go on to a backedge; NO_BLOCK if there are several. */
static BlockId way_on(const Bounder *bounder)
{
    const Loop *loop = bounder->loop;
    if (loop->latches.count == 1)
        return loop->header;
    BlockList successors = block_successors(bounder->function, loop->round_end);
    BlockId only = NO_BLOCK;
    for (uint32_t i = 0; i < successors.count; i++) {
        if (!loop_contains(bounder->loops, bounder->id, successors.items[i]))
            continue;
        if (id_exists(only) && !id_equal(only, successors.items[i]))
            return NO_BLOCK;
        only = successors.items[i];
    }
    return only;
}

static void add_test(Bounder *bounder, Condition test)
{
    if (bounder->test_count < MOST_TESTS &&
        (bounder_varies(bounder, test.left) || bounder_varies(bounder, test.right)))
        bounder->tests[bounder->test_count++] = test;
}

/* Those that hold at a point and are made in the loop, in `since` or after it. */
static void add_tests_at(Bounder *bounder, const Point *point, BlockId since)
{
    enum { MOST_LOOKED_AT = 24 };
    const DomTree *dom = &bounder->values->flow->dom;
    for (uint32_t i = 0; i < point->extra_count; i++)
        add_test(bounder, point->extra[i]);
    ConditionWalk walk = conditions_at(bounder->values, point->at);
    Condition test;
    for (unsigned i = 0; i < MOST_LOOKED_AT && conditions_next(&walk, &test); i++) {
        if (!bounder_varies(bounder, test.site) ||
            !dom_dominates(dom, since, value_at(bounder->function, test.site)->block))
            break;
        add_test(bounder, test);
    }
}

/* To leave a scope, clang sets a number, runs the cleanups, and switches on the number. If a test
 * says what such a phi is, control came by an edge on which it can be that. */
static void add_tests_behind(Bounder *bounder, Condition test)
{
    enum { MOST_SOURCES = 32 };
    const Function *function = bounder->function;
    const Flow *flow = bounder->values->flow;
    const Value *phi = value_at(function, test.left);
    Int wanted, given;
    if (test.predicate != ICMP_EQ || phi->op != OP_PHI || phi->operand_count > MOST_SOURCES ||
        !id_exists(test.right) || !value_as_int(function, test.right, &wanted) ||
        !id_equal(loop_of(bounder->loops, phi->block), bounder->id) ||
        bounder_is_counter(bounder, test.left) || bounder->loop->has_irreducible)
        return;
    BlockId common = NO_BLOCK;
    uint32_t possible = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = phi_source(function, phi, i);
        if (cfg_is_reachable(&flow->cfg, from) &&
            !(value_as_int(function, operand(function, phi, i), &given) && given != wanted))
            common = possible++ ? dom_common(&flow->dom, common, from) : from;
    }
    if (possible == 0 || possible == phi->operand_count)
        return;
    Point point = possible == 1
                      ? point_on_edge(&bounder->maximiser, common, phi->block)
                      : point_before(&bounder->maximiser, block_terminator(function, common));
    add_tests_at(bounder, &point, dom_parent(&flow->dom, phi->block));
}

static void gather_tests(Bounder *bounder)
{
    BlockId last = bounder->loop->round_end, next = way_on(bounder);
    bounder->round_end = id_exists(next) ? point_on_edge(&bounder->maximiser, last, next)
                                         : point_before(&bounder->maximiser,
                                                        block_terminator(bounder->function, last));
    bounder->test_count = 0;
    add_tests_at(bounder, &bounder->round_end, bounder->loop->header);
    for (uint32_t i = 0; i < bounder->test_count; i++)
        add_tests_behind(bounder, bounder->tests[i]);
}

/* Does the value's range say all that is known of it? Not of a choice, a difference or a few bits.
 */
static bool is_simple_end(const Function *function, ValueId id)
{
    enum { SMALL_MASK = 64 };
    const Value *value = value_at(function, id);
    Opcode core = value_at(function, core_of(function, id))->op;
    Int mask = 0;
    return core != OP_SELECT && core != OP_SUB &&
           !(value->op == OP_AND && value_as_int(function, operand(function, value, 1), &mask) &&
             mask < SMALL_MASK);
}

static bool is_constant_end(const Function *function, ValueId id)
{
    return !id_exists(id) || value_is_constant(function, id);
}

/* If a counter with a fixed step runs between a constant and a simple value, scalar evolution has
 * found all that the test can tell. That is so of most loops. */
bool bounder_is_plain_test(const Bounder *bounder, const Condition *test)
{
    const Function *function = bounder->function;
    ValueId counter = core_of(function, test->left), limit = test->right;
    if (!bounder_is_counter(bounder, counter) && id_exists(limit)) {
        counter = core_of(function, limit);
        limit = test->left;
    }
    if (!bounder->is_counted || !bounder_is_counter(bounder, counter) ||
        id_exists(bounder->maximiser.cell.load))
        return false;
    ValueId start =
        phi_operand_from(function, value_at(function, counter), bounder->loop->entering);
    ValueId next = bounder_next_of(bounder, counter);
    if (!id_exists(start) || !id_exists(next) || !id_equal(core_of(function, next), counter) ||
        (bounder_varies(bounder, limit) &&
         value_at(function, core_of(function, limit))->op == OP_PHI))
        return false;
    return is_constant_end(function, limit)
               ? is_simple_end(function, start)
               : is_constant_end(function, start) && is_simple_end(function, limit);
}

static bool has_moving_counter(const Bounder *bounder)
{
    ValueId phi;
    for (uint32_t i = 0; id_exists(phi = bounder_counter(bounder, i)); i++) {
        if (values_width(bounder->values, phi) && bounder_may_move(bounder, phi))
            return true;
    }
    return false;
}

static void bound_by_ranks(Bounder *bounder)
{
    bound_by_equality(bounder);
    bound_by_tests(bounder);
    bound_by_objects(bounder);
    if (!bounder->count->bounded)
        bound_by_pairs_of_tests(bounder);
    if (!bounder->count->bounded)
        bound_by_overflow(bounder);
}

static void bound_by_cells(Bounder *bounder)
{
    Aliases *aliases = translation_of(bounder->evolution)->aliases;
    Cell *cell = &bounder->maximiser.cell;
    for (uint32_t i = 0; i < 2 * bounder->test_count && !id_exists(cell->load); i++) {
        const Condition *test = &bounder->tests[i / 2];
        *cell =
            cell_behind(bounder->values, aliases, bounder->id, i % 2 ? test->right : test->left);
    }
    if (id_exists(cell->load))
        bound_by_ranks(bounder);
    *cell = NO_CELL;
}

void bounds_tighten(Evolution *evolution, LoopId loop, LoopCount *count)
{
    enum { TIGHT_ENOUGH = 4 };
    Int constant;
    if (expr_as_constant(&evolution->exprs, count->exact, &constant) ||
        (count->bounded && count->max <= TIGHT_ENOUGH) ||
        loop_may_be_reentered(evolution->values->context, loop))
        return;
    Bounder bounder;
    bounder.evolution = evolution;
    bounder.values = evolution->values;
    bounder.function = evolution->function;
    bounder.loops = &evolution->flow->loops;
    bounder.trace = evolution->trace;
    bounder.id = loop;
    bounder.loop = loop_at(bounder.loops, loop);
    bounder.count = count;
    bounder.is_counted = count->bounded;
    bounder.stuck_count = 0;
    maximiser_start(&bounder.maximiser, bounder.values, loop);

    bool has_phis = has_moving_counter(&bounder);
    bool may_have_cell = !count->bounded && (context_loop_effects(bounder.values->context, loop) &
                                             (MAY_WRITE | MAY_SYNC)) == MAY_WRITE;
    if ((has_phis || may_have_cell) && bounder.loop->latches.count <= MOST_EDGES) {
        gather_tests(&bounder);
        if (has_phis) {
            bound_by_orbit(&bounder);
            bound_by_ring(&bounder);
            bound_by_ranks(&bounder);
        }
        if (may_have_cell && !count->bounded)
            bound_by_cells(&bounder);
    }
    if (!count->bounded)
        bound_by_state(&bounder);
}
