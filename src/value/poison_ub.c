/* Whether poison in a value makes the run undefined.
 *
 * A point is doomed, for a value, if to reach it with that value poison is undefined behaviour: it
 * uses the value as an address, say, or computes from it a value whose poison is undefined. Poison
 * in the value is undefined if a doomed point must run on it, or if every path meets one. Each
 * value looks at its own users and at a few points that they hand on, so the whole is linear. */
#include "value/poison_tables.h"

enum { POINTS_HANDED_ON = 3, STEPS_FOR_A_VALUE = 32, STEPS_FOR_A_POINT = 8 };

typedef struct {
    ValueId at;
    ValueId sink; /* the value whose poison is undefined, or NO_VALUE if it is `at` that objects */
} DoomedPoint;

typedef struct {
    bool is_ub;
    bool meets_backedge;
    bool feeds_arm; /* of a select: only then is it worth a look at the joins */
    uint8_t point_count;
    DoomedPoint points[POINTS_HANDED_ON];
} Doom;

/* Poison is followed over one backedge at most, which keeps the questions from leading in a circle:
 * beyond it, they are answered as if no more were there. */
typedef struct {
    ValueId value;
    bool crosses;
} Question;

typedef struct {
    Question question;
    uint32_t next_use, next_join;
    uint32_t first_point; /* in `points` */
    bool meets_backedge, feeds_arm;
} Frame;

/* Each field is valid if it bears the present stamp. */
typedef struct {
    uint32_t doomed_stamp, stamp;
    uint32_t doomed_successors; /* the first so many are */
    BlockId doomed_edge;        /* the edge to this block is doomed, though the block may not be */
} BlockState;

typedef struct Dooms {
    const Doom **answers[2]; /* by `crosses`, and then by value */
    VEC(Frame) frames;
    VEC(DoomedPoint) points;
    VEC(ValueId) work;
    BlockState *blocks;
    uint32_t stamp;
} Dooms;

/* An `invoke` has its value only on its normal edge. */
static ValueId start_of(const Values *values, ValueId id)
{
    const Value *value = value_at(values->function, id);
    if (value->op != OP_INVOKE)
        return id;
    BlockId normal = block_successor(values->function, value->block, 0);
    if (cfg_predecessors(&values->flow->cfg, normal).count != 1)
        return id;
    return (ValueId){block_at(values->function, normal)->first};
}

/* A terminator whose sink is a phi is doomed only on the edge to that phi, unless it is sure to
 * take that edge. Even with one successor, a `callbr` may stop and a `catchswitch` may unwind. */
static bool is_edge(const Values *values, DoomedPoint point)
{
    if (!id_exists(point.sink) || id_equal(point.at, point.sink))
        return false;
    BlockId from = value_at(values->function, point.at)->block;
    return block_at(values->function, from)->successor_count > 1 ||
           effects_may_not_continue(values->effects, point.at);
}

/* ---- Points on every path ---- */

static BlockState *block_state(Dooms *dooms, BlockId block)
{
    BlockState *state = &dooms->blocks[block.index];
    if (state->stamp != dooms->stamp)
        *state = (BlockState){state->doomed_stamp, dooms->stamp, 0, NO_BLOCK};
    return state;
}

/* If all that follows a terminator is doomed, so is the terminator. */
static void check_successors(Values *values, Dooms *dooms, BlockId block, uint32_t *steps)
{
    const Function *function = values->function;
    BlockState *state = block_state(dooms, block);
    BlockList successors = block_successors(function, block);
    if (state->doomed_successors == successors.count)
        return;
    for (; state->doomed_successors < successors.count; state->doomed_successors++, --*steps) {
        BlockId next = successors.items[state->doomed_successors];
        if (*steps == 0 || (dooms->blocks[next.index].doomed_stamp != dooms->stamp &&
                            !id_equal(next, state->doomed_edge) &&
                            function->values[block_at(function, next)->first].op != OP_UNREACHABLE))
            return;
    }
    ValueId terminator = block_terminator(function, block);
    if (!effects_may_not_continue(values->effects, terminator))
        vec_push(values->arena, &dooms->work, terminator);
}

/* The value dominates the block and is not defined in it, so it is the same on the way there. */
static void doom_block(Values *values, Dooms *dooms, BlockId block, uint32_t *steps)
{
    const Function *function = values->function;
    dooms->blocks[block.index].doomed_stamp = dooms->stamp;
    BlockList before = cfg_predecessors(&values->flow->cfg, block);
    if (before.count > 1) {
        ValueId fork = block_terminator(function, dom_parent(&values->flow->dom, block));
        if (context_will_run_on(values->context, fork,
                                (ValueId){block_at(function, block)->first})) {
            vec_push(values->arena, &dooms->work, fork);
            return;
        }
    }
    for (uint32_t i = 0; i < before.count && *steps; i++) {
        --*steps;
        check_successors(values, dooms, before.items[i], steps);
    }
}

static bool is_on_every_path(Values *values, Dooms *dooms, const Frame *frame)
{
    const Function *function = values->function;
    uint32_t count = dooms->points.count - frame->first_point;
    if (count < 2)
        return false;
    if (!dooms->blocks)
        dooms->blocks = NEW(values->arena, BlockState, function->block_count);
    dooms->stamp++;
    dooms->work.count = 0;
    uint32_t steps = STEPS_FOR_A_VALUE + STEPS_FOR_A_POINT * count;
    for (uint32_t i = frame->first_point; i < dooms->points.count; i++) {
        DoomedPoint point = dooms->points.items[i];
        BlockId block = value_at(function, point.at)->block;
        if (is_edge(values, point)) {
            block_state(dooms, block)->doomed_edge = value_at(function, point.sink)->block;
            check_successors(values, dooms, block, &steps);
        } else {
            vec_push(values->arena, &dooms->work, point.at);
        }
    }

    ValueId start = start_of(values, frame->question.value);
    BlockId home = value_at(function, start)->block;
    for (uint32_t i = 0; i < dooms->work.count && steps; i++) {
        steps--;
        ValueId at = dooms->work.items[i];
        if (context_will_run_on(values->context, start, at))
            return true;
        BlockId block = value_at(function, at)->block;
        if (!id_equal(block, home) && dooms->blocks[block.index].doomed_stamp != dooms->stamp &&
            context_will_run_on(values->context, (ValueId){block_at(function, block)->first}, at))
            doom_block(values, dooms, block, &steps);
    }
    return false;
}

/* ---- One value ---- */

static void note_point(Values *values, DoomedPoint point)
{
    if (!id_exists(point.sink)) {
        trace_rule(values->trace, RULE_POISON_IS_UB, point.at);
        return;
    }
    trace_rule(values->trace, RULE_POISON_SPREADS, point.sink);
    trace_cite(values->trace, topic_of_value(TOPIC_UB_IF_POISON, values->function, point.sink));
}

enum { MOST_NOTED_POINTS = 8 };

/* `sure` says that the last point must run. */
static void explain(Values *values, const Dooms *dooms, const Frame *frame, bool sure)
{
    ValueId value = frame->question.value;
    TraceMark mark = trace_open(values->trace);
    if (sure) {
        note_point(values, vec_last(&dooms->points));
        context_cite(values->context, start_of(values, value), vec_last(&dooms->points).at);
    } else {
        uint32_t end = MIN_OF(dooms->points.count, frame->first_point + MOST_NOTED_POINTS);
        for (uint32_t i = frame->first_point; i < end; i++)
            note_point(values, dooms->points.items[i]);
        trace_rule(values->trace, RULE_POISON_ON_EVERY_PATH, NO_VALUE);
    }
    trace_conclude(values->trace, mark, topic_of_value(TOPIC_UB_IF_POISON, values->function, value),
                   NO_FIGURES);
}

static void finish(Values *values, Dooms *dooms, bool sure)
{
    static const Doom undefined = {.is_ub = true}, harmless = {.is_ub = false};
    Frame frame = vec_pop(&dooms->frames);
    const Doom *answer = &harmless;
    if (sure || is_on_every_path(values, dooms, &frame)) {
        answer = &undefined;
        if (values->trace)
            explain(values, dooms, &frame, sure);
    } else if (frame.meets_backedge || frame.feeds_arm || dooms->points.count > frame.first_point) {
        Doom *doom = NEW(values->arena, Doom, 1);
        doom->meets_backedge = frame.meets_backedge;
        doom->feeds_arm = frame.feeds_arm;
        uint32_t end = MIN_OF(dooms->points.count, frame.first_point + POINTS_HANDED_ON);
        for (uint32_t i = frame.first_point; i < end; i++)
            doom->points[doom->point_count++] = dooms->points.items[i];
        answer = doom;
    }
    dooms->points.count = frame.first_point;
    dooms->answers[frame.question.crosses][frame.question.value.index] = answer;
}

/* True if the point must run on the value. */
static bool add_point(Values *values, Dooms *dooms, ValueId value, DoomedPoint point)
{
    vec_push(values->arena, &dooms->points, point);
    return !is_edge(values, point) &&
           context_will_run_on(values->context, start_of(values, value), point.at);
}

static bool is_reachable(const Values *values, const Value *value)
{
    return id_exists(value->block) && cfg_is_reachable(&values->flow->cfg, value->block);
}

/* Starts on a question with the uses that object to poison themselves, which often settle it. */
static void begin(Values *values, Dooms *dooms, Question question)
{
    vec_push(values->arena, &dooms->frames,
             (Frame){.question = question, .first_point = dooms->points.count});
    UseList uses = poison_uses(values, question.value);
    for (uint32_t i = 0; i < uses.count; i++) {
        const Value *user = value_at(values->function, uses.items[i].user);
        if (poison_operand_is_ub(values, user, uses.items[i].operand) &&
            is_reachable(values, user) &&
            add_point(values, dooms, question.value, (DoomedPoint){uses.items[i].user, NO_VALUE})) {
            finish(values, dooms, true);
            return;
        }
    }
}

/* The answer, or null after starting on what it needs. */
static const Doom *ask(Values *values, Dooms *dooms, Question question)
{
    const Doom *answer = dooms->answers[false][question.value.index];
    if (!answer) {
        begin(values, dooms, (Question){question.value, false});
        return NULL;
    }
    if (!question.crosses || !answer->meets_backedge)
        return answer;
    if (!dooms->answers[true])
        dooms->answers[true] = NEW(values->arena, const Doom *, values->function->instruction_end);
    answer = dooms->answers[true][question.value.index];
    if (!answer)
        begin(values, dooms, question);
    return answer;
}

typedef enum { GO_ON, WAIT, SURE } Progress;

/* Poison in the frame's value makes `user` poison. What is doomed for that is doomed for this. */
static Progress follow(Values *values, Dooms *dooms, ValueId user)
{
    Question question = vec_last(&dooms->frames).question;
    const Doom *doom = ask(values, dooms, (Question){user, question.crosses});
    if (!doom)
        return WAIT;
    vec_last(&dooms->frames).meets_backedge |= doom->meets_backedge;
    vec_last(&dooms->frames).feeds_arm |= doom->feeds_arm;
    if (doom->is_ub && add_point(values, dooms, question.value, (DoomedPoint){user, user}))
        return SURE;
    for (uint32_t i = 0; i < doom->point_count; i++)
        if (add_point(values, dooms, question.value, doom->points[i]))
            return SURE;
    return GO_ON;
}

static Progress follow_edge(Values *values, Dooms *dooms, Use use)
{
    const Value *phi = value_at(values->function, use.user);
    BlockId from = phi_source(values->function, phi, use.operand);
    Question question = vec_last(&dooms->frames).question;
    if (!cfg_is_reachable(&values->flow->cfg, from))
        return GO_ON;
    bool retreats = cfg_edge_retreats(&values->flow->cfg, from, phi->block);
    if (retreats && !question.crosses) {
        vec_last(&dooms->frames).meets_backedge = true;
        return GO_ON;
    }
    const Doom *doom = ask(values, dooms, (Question){use.user, question.crosses && !retreats});
    if (!doom)
        return WAIT;
    vec_last(&dooms->frames).meets_backedge |= doom->meets_backedge;
    DoomedPoint point = {block_terminator(values->function, from), use.user};
    return doom->is_ub && add_point(values, dooms, question.value, point) ? SURE : GO_ON;
}

/* Takes the next user of the innermost question: first its uses, then the joins that it feeds. */
static void advance(Values *values, Dooms *dooms)
{
    const Function *function = values->function;
    Frame *frame = &vec_last(&dooms->frames);
    UseList uses = poison_uses(values, frame->question.value);
    Progress progress = GO_ON;
    if (frame->next_use < uses.count) {
        Use use = uses.items[frame->next_use];
        const Value *user = value_at(function, use.user);
        frame->feeds_arm |= user->op == OP_SELECT && use.operand > 0 &&
                            !value_is_constant(function, operand(function, user, 3 - use.operand));
        if (user->op == OP_PHI)
            progress = follow_edge(values, dooms, use);
        else if (poison_spreads(function, user, use.operand) && is_reachable(values, user))
            progress = follow(values, dooms, use.user);
        if (progress == GO_ON)
            frame->next_use++;
    } else {
        const Joins *joins = frame->feeds_arm ? poison_joins(values) : NULL;
        if (joins && frame->next_use++ == uses.count)
            frame->next_join = joins->first_of_source[frame->question.value.index];
        if (!joins || frame->next_join == NO_INDEX) {
            finish(values, dooms, false);
            return;
        }
        progress = follow(values, dooms, joins->items.items[frame->next_join].join);
        if (progress == GO_ON)
            frame->next_join = joins->items.items[frame->next_join].next;
    }
    if (progress == SURE)
        finish(values, dooms, true);
}

bool poison_is_ub(Values *values, ValueId value)
{
    const Function *function = values->function;
    if (!value_is_argument(function, value) && !is_reachable(values, value_at(function, value)))
        return false;
    Poison *poison = poison_tables(values);
    if (!poison->dooms) {
        poison->dooms = NEW(values->arena, Dooms, 1);
        poison->dooms->answers[false] = NEW(values->arena, const Doom *, function->instruction_end);
    }
    Dooms *dooms = poison->dooms;
    const Doom *doom;
    while (!(doom = ask(values, dooms, (Question){value, true})))
        while (dooms->frames.count)
            advance(values, dooms);
    Topic topic = topic_of_value(TOPIC_UB_IF_POISON, function, value);
    if (doom->is_ub) {
        trace_cite(values->trace, topic);
    } else {
        TraceMark mark = trace_open(values->trace);
        trace_rule(values->trace, BLOCKED_POISON_UNNOTICED, value);
        trace_give_up(values->trace, mark, topic);
    }
    return doom->is_ub;
}
