#include "bounds/ranking.h"

#include "bounds/definition.h"
#include "value/poison.h"

enum { MOST_GUESS_STEPS = 20, MOST_HALVINGS = 140 };

/* The operand that most likely carries a counter through this instruction, or NO_VALUE. */
static ValueId likely_source(const Bounder *bounder, const Value *value)
{
    const Function *function = bounder->function;
    if (value->op == OP_PHI && id_exists(loop_headed_by(bounder->loops, value->block)))
        return phi_start(function, bounder->loops, value);
    Intrinsic intrinsic = value_intrinsic(function, value);
    bool is_extreme = intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_UMIN;
    if (value->op != OP_PHI && value->op != OP_SELECT && !is_extreme)
        return NO_VALUE;
    for (uint32_t i = value->op == OP_SELECT; i < MIN_OF(value->operand_count, MOST_EDGES); i++) {
        const Value *source = operand_value(function, value, i);
        if (bounder_varies(bounder, operand(function, value, i)) && source->op != OP_LOAD &&
            (!op_is_call(source->op) || value_intrinsic(function, source)))
            return operand(function, value, i);
    }
    return NO_VALUE;
}

unsigned rank_unwrapped_readings(const Bounder *bounder, ValueId counter)
{
    const Function *function = bounder->function;
    ValueId at = id_equal(counter, bounder->maximiser.cell.load)
                     ? bounder->maximiser.cell.next
                     : phi_operand_from(function, value_at(function, counter),
                                        bounder->loop->latches.items[0]);
    if (!bounder_varies(bounder, at))
        return 0;
    const Value *next = value_at(function, at);
    if (next->op == OP_PHI || next->op == OP_SELECT)
        return READ_EITHER;
    if (next->op == OP_GEP)
        return next->flags & (FLAG_NUW | FLAG_NSW) ? READ_UNSIGNED : 0;
    return (next->flags & FLAG_NUW ? READ_UNSIGNED : 0) |
           (next->flags & FLAG_NSW ? READ_SIGNED : 0);
}

/* What is likely to carry a counter into the term. */
static void add_source(const Bounder *bounder, Linear *sum, Summand term)
{
    Congruence congruence;
    Reading reading = term.reading == READ_UNSIGNED ? READ_UNSIGNED : READ_SIGNED;
    if (congruence_of(bounder->values, term.value, reading, &congruence)) {
        linear_add(sum, &congruence.sum, term.factor);
        return;
    }
    ValueId source = cell_value_of(&bounder->maximiser.cell, bounder->values, term.value);
    if (!id_exists(source))
        source = likely_source(bounder, value_at(bounder->function, term.value));
    linear_add_value(sum, bounder->values, source, reading, term.factor);
}

bool rank_guess(const Bounder *bounder, const Linear *slack, Linear *rank)
{
    Linear rest = *slack;
    *rank = (Linear){0};
    for (unsigned step = 0; step < MOST_GUESS_STEPS && rest.count && !rest.failed; step++) {
        Summand term = linear_take(&rest, linear_latest(&rest, bounder->values));
        bool is_counter = bounder_is_counter(bounder, term.value);
        if (!is_counter && bounder_varies(bounder, term.value)) {
            add_source(bounder, &rest, term);
            continue;
        }
        if (!is_counter && !rank->count)
            return false;
        /* A sign bit that is clear in a round that goes on need not be so in the last one. */
        term.reading = term.reading == READ_EITHER ? READ_SIGNED : term.reading;
        linear_add_term(rank, term);
    }
    return rank->count && !rank->failed && !rest.count && !rest.failed;
}

/* The most that `factor * next rank - before * rank` can be. */
static SignedInt most_change(Bounder *bounder, const Linear *rank, int64_t factor, int64_t before,
                             SignedInt useless)
{
    const Loop *loop = bounder->loop;
    const Cell *cell = &bounder->maximiser.cell;
    Linear stored = linear_replaced(rank, bounder->values, cell->load, cell->next);
    linear_add(&stored, rank, -1); /* what the store to the cell adds */
    SignedInt most = -NO_LIMIT;
    for (uint32_t i = 0; i < loop->latches.count && most < useless; i++) {
        BlockId latch = loop->latches.items[i];
        Linear next = linear_on_edge(bounder->values, rank, latch, loop->header), change = {0};
        linear_add(&next, &stored, 1);
        linear_add(&change, &next, factor);
        linear_add(&change, rank, -before);
        Point point = loop->latches.count == 1
                          ? bounder->round_end
                          : point_on_edge(&bounder->maximiser.points, latch, loop->header);
        SignedInt found = maximum_of(&bounder->maximiser, &change, &point, AIM_BELOW(useless));
        most = MAX_OF(most, found);
    }
    return most;
}

/* From one round to the next, the height of a rank above its floor falls by at least `fall`, and
 * becomes at most half of itself plus `after_halving`. */
typedef struct {
    SignedInt fall, after_halving;
    bool may_chunk; /* the step is chosen, so it may be larger while the height is */
} Descent;

/* Work that is done in chunks, as by `rest -= min(rest, 64)`, takes a full chunk in every round but
 * the last. The number of rounds from the height `start`, or NO_LIMIT. */
static SignedInt rounds_in_chunks(Bounder *bounder, const Linear *height, SignedInt start,
                                  SignedInt fall)
{
    const SignedInt far = (SignedInt)1 << 40;
    Linear given = *height;
    bounder->maximiser.given = &given;
    linear_add_constant(&given, -far);
    SignedInt chunk = -most_change(bounder, height, 1, 1, -fall), rounds = NO_LIMIT;
    if (chunk > fall && chunk < far) {
        linear_add_constant(&given, far - (chunk - 1));
        bool are_full = most_change(bounder, height, 1, 1, 1 - chunk) <= -chunk;
        given = (Linear){.constant = chunk - 2};
        linear_add(&given, height, -1);
        if (are_full && most_change(bounder, height, 1, 0, 0) < 0)
            rounds = start / chunk + 1;
    }
    bounder->maximiser.given = NULL;
    return rounds;
}

/* How many such rounds there can be in a row, from this height on. */
static SignedInt rounds_from(Bounder *bounder, const Linear *rank, SignedInt height,
                             Descent descent)
{
    enum { FEW_ROUNDS = 8 };
    if (height == NO_LIMIT || height < 0)
        return height < 0 ? 0 : NO_LIMIT;
    ValueId counter = rank->terms[linear_latest(rank, bounder->values)].value;
    SignedInt steady = height / descent.fall + 1, halving = 0, left = height;
    for (; descent.after_halving < NO_LIMIT && left >= 0 && halving < MOST_HALVINGS; halving++)
        left = MIN_OF(floor_divide(left + descent.after_halving, 2), left - descent.fall);
    if (left < 0 && halving < steady)
        return because_of(bounder->trace, RULE_BOUND_RANK_HALVES, counter, halving);
    TraceMark mark = trace_open(bounder->trace);
    if (descent.may_chunk && steady > FEW_ROUNDS) {
        SignedInt chunks = rounds_in_chunks(bounder, rank, height, descent.fall);
        if (chunks < steady)
            return because_of(bounder->trace, RULE_BOUND_RANK_CHUNKS, counter, chunks);
    }
    trace_discard(bounder->trace, mark);
    return because_of(bounder->trace, RULE_BOUND_RANK_FALLS, counter, steady);
}

static TraceMark begin_with(Bounder *bounder, const Slack *slack)
{
    TraceMark mark = bounder_begin(bounder);
    for (unsigned i = 0; i < COUNT_OF(slack->tests) && slack->tests[i]; i++)
        condition_note(bounder->values, slack->tests[i]);
    trace_rule(bounder->trace, slack->rule, slack->site);
    if (bounder->trace && slack->rule == RULE_BOUND_SQUARE_CONFINES)
        point_range(&bounder->maximiser.points, slack->point, slack->site);
    return mark;
}

/* Adds to `height` the least constant that is known to keep it from being negative, given that it
 * is `measure` at the point of the slack. That also shows that no term of `measure` is poison. */
static bool find_floor(Bounder *bounder, const Slack *slack, const Linear *measure, Linear *height)
{
    Linear gap = slack->sum;
    linear_add_constant(&gap, -measure->constant);
    for (uint32_t i = 0; i < measure->count; i++) {
        Summand term = measure->terms[i];
        linear_add_term(&gap, (Summand){term.value, term.reading, true, -term.factor});
    }
    SignedInt most = maximum_of(&bounder->maximiser, &gap, slack->point, AIM_BELOW(NO_LIMIT));
    linear_add_constant(height, most);
    return !measure->failed && !height->failed;
}

/* The rank's one counter, with the sign of its factor; zero if it has several. */
static Summand direction_of(const Bounder *bounder, const Linear *rank)
{
    Summand direction = {0};
    for (uint32_t i = 0; i < rank->count; i++) {
        if (!bounder_varies(bounder, rank->terms[i].value))
            continue;
        if (direction.factor)
            return (Summand){0};
        direction = rank->terms[i];
        direction.factor = direction.factor > 0 ? 1 : -1;
    }
    return direction;
}

static bool is_stuck(const Bounder *bounder, Summand direction)
{
    for (uint32_t i = 0; i < bounder->stuck_count; i++) {
        const Summand *known = &bounder->stuck[i];
        if (id_equal(known->value, direction.value) && known->factor == direction.factor &&
            known->reading == direction.reading)
            return true;
    }
    return direction.factor && !bounder_may_move(bounder, direction.value);
}

/* Finds the floor, and the descent between any two rounds in both of which the rank is above it.
 * Most ranks that fail do not fall, which is the cheaper question, so that one is asked first. */
static bool descends(Bounder *bounder, const Slack *slack, const Linear *measure, Linear *height,
                     Descent *descent)
{
    Maximiser *maximiser = &bounder->maximiser;
    Summand direction = direction_of(bounder, height);
    if (is_stuck(bounder, direction))
        return false;
    *descent = (Descent){-most_change(bounder, height, 1, 1, 0), NO_LIMIT};
    descent->may_chunk = maximiser->saw_choice;
    bool needs_floor = maximiser->saw_quotient || (descent->fall <= 0 && maximiser->saw_wrap);
    if (descent->fall <= 0 && !needs_floor) {
        if (direction.factor && bounder->stuck_count < COUNT_OF(bounder->stuck))
            bounder->stuck[bounder->stuck_count++] = direction;
        return false;
    }
    if (!find_floor(bounder, slack, measure, height))
        return false;
    maximiser->given = height;
    if (needs_floor)
        descent->fall = -most_change(bounder, height, 1, 1, 0);
    if (descent->fall > 0 && maximiser->saw_quotient)
        descent->after_halving = most_change(bounder, height, 2, 1, NO_LIMIT);
    maximiser->given = NULL;
    return descent->fall > 0;
}

/* The height is not negative in each round that takes a backedge. */
bool rank_try(Bounder *bounder, const Slack *slack, const Linear *rank)
{
    TraceMark mark = begin_with(bounder, slack);
    Linear height = *rank;
    Descent descent;
    if (!descends(bounder, slack, rank, &height, &descent)) {
        bounder_abandon(bounder, mark);
        return false;
    }
    SignedInt start = bounder_on_entry(bounder, &height, AIM_SMALL);
    if (slack->opposite) {
        Linear both = height;
        linear_add(&both, slack->opposite, 1);
        SignedInt most = maximum_of(&bounder->maximiser, &both, slack->point, AIM_SMALL);
        start = MIN_OF(start, most);
    }
    bounder_offer(bounder, mark, rounds_from(bounder, &height, start, descent),
                  slack->rests_on | RESTS_ON_RANGES);
    return true;
}

static ValueId counter_taking(const Bounder *bounder, ValueId next)
{
    ValueId phi;
    for (uint32_t i = 0; id_exists(phi = bounder_counter(bounder, i)); i++) {
        if (id_equal(bounder_next_of(bounder, phi), next))
            break;
    }
    return phi;
}

/* A rank whose next value is the slack, but for terms that vary in other ways. */
static bool guess_ahead(const Bounder *bounder, const Linear *slack, Linear *rank)
{
    Linear rest = *slack;
    *rank = (Linear){0};
    bool has_counter = false;
    for (unsigned step = 0; step < MOST_GUESS_STEPS && rest.count && !rest.failed; step++) {
        Summand term = linear_take(&rest, linear_latest(&rest, bounder->values));
        term.reading = term.reading == READ_EITHER ? READ_SIGNED : term.reading;
        ValueId counter =
            bounder_varies(bounder, term.value) ? counter_taking(bounder, term.value) : term.value;
        has_counter |= id_exists(counter) && bounder_is_counter(bounder, counter);
        Congruence congruence;
        if (id_exists(counter))
            linear_add_term(rank, (Summand){counter, term.reading, false, term.factor});
        else if (congruence_of(bounder->values, term.value, term.reading, &congruence))
            linear_add(&rest, &congruence.sum, term.factor);
    }
    return has_counter && rank->count && !rank->failed;
}

static bool starts_above_floor(Bounder *bounder, const Linear *height)
{
    BlockId from = bounder->loop->entering;
    if (!id_exists(from))
        return false;
    for (uint32_t i = 0; i < height->count; i++) {
        if (!bounder_is_counter(bounder, height->terms[i].value))
            continue;
        ValueId start = bounder_start_of(bounder, height->terms[i].value);
        if (!id_exists(start) || op_is_terminator(value_at(bounder->function, start)->op) ||
            !never_poison_at(bounder->values, start, block_terminator(bounder->function, from)))
            return false;
    }
    Linear depth = {0};
    linear_add(&depth, height, -1);
    return bounder_on_entry(bounder, &depth, AIM_AT_MOST(0)) <= 0;
}

/* The height is not negative in each round that a backedge starts, and perhaps in the first. */
bool rank_try_ahead(Bounder *bounder, const Slack *slack)
{
    Linear height;
    if (id_exists(bounder->maximiser.cell.load) || !guess_ahead(bounder, &slack->sum, &height))
        return false;
    TraceMark mark = begin_with(bounder, slack);
    const Loop *loop = bounder->loop;
    Linear next = linear_on_edge(bounder->values, &height, loop->latches.items[0], loop->header);
    Descent descent;
    if (!descends(bounder, slack, &next, &height, &descent)) {
        bounder_abandon(bounder, mark);
        return false;
    }
    bool counts_first = starts_above_floor(bounder, &height);
    linear_add_constant(&next, height.constant);
    SignedInt start = counts_first
                          ? bounder_on_entry(bounder, &height, AIM_SMALL)
                          : maximum_of(&bounder->maximiser, &next, slack->point, AIM_SMALL);
    SignedInt rounds = rounds_from(bounder, &height, start, descent);
    bounder_offer(bounder, mark, rounds - counts_first, slack->rests_on | RESTS_ON_RANGES);
    return true;
}
