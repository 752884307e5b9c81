/* Which arguments are tried on a loop, and what becomes of their results. */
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
        trace_rule(bounder->trace, RULE_BOUNDED_LOOP_ENDS, NO_VALUE);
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
        Point point = point_on_edge(&bounder->maximiser.points, sources.items[i], header);
        Linear start = linear_on_edge(bounder->values, &known, sources.items[i], header);
        SignedInt found = maximum_of(&bounder->maximiser, &start, &point, aim);
        most = MAX_OF(most, found);
    }
    return most;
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
        bounder_gather_tests(&bounder);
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
