/* Where the facts of a scene come from. */
#include "scev/scene.h"

#include "scev/count.h"
#include "scev/node.h"
#include "scev/steps.h"

enum {
    MOST_GUARDS_READ = 48, /* conditions on a single value have no limit: see value/values.h */
    MOST_GUARDS = 24,
    QUESTION_BUDGET = 120,
};

void scene_start(Scene *scene, Evolution *evolution, ValueId at)
{
    memset(scene, 0, offsetof(Scene, facts));
    scene->evolution = evolution;
    scene->exprs = &evolution->exprs;
    scene->at = at;
    scene->loop = NO_LOOP;
    scene->defined[0] = scene->defined[1] = NO_VALUE;
    scene->has_guards = !id_exists(at);
}

static void find_atoms(Fact *fact, const Form *a, const Form *b)
{
    uint64_t of_a = form_atoms(a), of_b = form_atoms(b);
    fact->atoms = of_a | of_b;
    fact->lone_atoms = (a->count == 1 ? of_a : 0) | (b->count == 1 ? of_b : 0);
    if (!(of_a & of_b))
        return;
    Sum gap;
    sum_start_difference(&gap, b, a, 1);
    Form difference = sum_form(&gap);
    fact->lone_atoms |= gap.count == 1 ? form_atoms(&difference) : 0;
}

Fact *scene_add_fact(Scene *scene, Predicate predicate, ExprId a, ExprId b)
{
    if (!id_exists(a) || !id_exists(b) || id_equal(a, b) || scene->fact_count == MOST_FACTS)
        return NULL;
    assert(expr_width(scene->exprs, a) == expr_width(scene->exprs, b));
    bool is_turned = order_is_greater(predicate);
    Fact *fact = &scene->facts[scene->fact_count++];
    *fact = (Fact){
        .predicate = is_turned ? predicate_swapped(predicate) : predicate,
        .left = is_turned ? b : a,
        .right = is_turned ? a : b,
        .largest_gap = NO_EXPR,
        .width = expr_at(scene->exprs, a)->width,
        .leaves = expr_at(scene->exprs, a)->leaves | expr_at(scene->exprs, b)->leaves,
        .source.site = NO_VALUE,
    };
    find_atoms(fact, form_of(scene->exprs, a), form_of(scene->exprs, b));
    scene->leaves |= fact->leaves;
    scene->equated |= predicate == ICMP_EQ ? fact->leaves : 0;
    return fact;
}

void scene_assume(Scene *scene, Predicate predicate, ExprId a, ExprId b)
{
    scene_add_fact(scene, predicate, a, b);
    scene->cached = 0;
}

bool scene_is_inner(const Scene *scene, ValueId value)
{
    const Evolution *evolution = scene->evolution;
    return id_exists(scene->loop) && loop_contains(&evolution->flow->loops, scene->loop,
                                                   value_at(evolution->function, value)->block);
}

void scene_note(Scene *scene, const Fact *fact)
{
    scene->used_inner |= fact->is_inner;
    if (scene->evolution->trace && id_exists(fact->source.site))
        condition_note(scene->evolution->values, &fact->source);
}

ValueId scene_point_for(const Scene *scene, ValueId leaf)
{
    const Evolution *evolution = scene->evolution;
    bool is_defined = id_exists(scene->at) &&
                      flow_precedes(evolution->function, evolution->flow, leaf, scene->at);
    return is_defined ? scene->at : NO_VALUE;
}

const LoopCount *scene_count(Scene *scene, LoopId loop)
{
    const Evolution *evolution = scene->evolution;
    const LoopCount *count = evolution_known_count(evolution, loop);
    if (!count || !count->bounded)
        return NULL;
    scene->rests_on |= count->rests_on;
    BlockId header = loop_at(&evolution->flow->loops, loop)->header;
    trace_cite(evolution->trace, topic_of_loop(TOPIC_MAX_COUNT, evolution->function, header));
    return count;
}

/* The proof of the constant bound names one exit only, so another that needs more is noted here. */
void scene_trust_symbolic_max(Scene *scene, const LoopCount *count)
{
    const Evolution *evolution = scene->evolution;
    scene->rests_on |= count->symbolic_rests_on;
    if (!evolution->trace || !(count->symbolic_rests_on & ~count->rests_on & RESTS_ON_UB))
        return;
    for (const ExitCount *exit = count->exits; exit < count->exits + count->exit_count; exit++) {
        if ((exit->rests_on | exit->symbolic_rests_on) & RESTS_ON_UB && !exit->never) {
            trace_rule(evolution->trace, RULE_TEST_IS_DEFINED,
                       block_terminator(evolution->function, exit->block));
            return;
        }
    }
}

/* ---- The conditions that guard the point ---- */

/* An extension is compared with a constant that it can equal as its operand is, so that the fact
 * serves extensions to any width. */
static void strip_extension(Exprs *exprs, Predicate *predicate, ExprId *a, ExprId *constant)
{
    const Expr *cast = expr_at(exprs, *a);
    if ((cast->kind != EXPR_ZEXT && cast->kind != EXPR_SEXT) ||
        !expr_is(exprs, *constant, EXPR_CONSTANT))
        return;
    ExprId narrow = expr_resize(exprs, cast->kind, *constant, expr_width(exprs, cast->operands[0]));
    if (!id_equal(expr_resize(exprs, cast->kind, narrow, cast->width), *constant))
        return;
    *a = cast->operands[0];
    *constant = narrow;
    *predicate &= cast->kind == EXPR_ZEXT ? ~AS_SIGNED : ~0;
}

/* A test of a value that stands for itself against a constant is in the range of that value. */
static void add_guard(Scene *scene, const Condition *condition)
{
    Evolution *evolution = scene->evolution;
    const Function *function = evolution->function;
    Opcode op = value_at(function, condition->left)->op;
    bool is_to_constant =
        !id_exists(condition->right) || value_at(function, condition->right)->op == OP_INT;
    if (is_to_constant && (op == OP_ARGUMENT || op == OP_LOAD || op == OP_ICMP || op == OP_FCMP))
        return;
    ExprId a = evolution_of(evolution, condition->left);
    if (!id_exists(a))
        return;
    const Expr *node = expr_at(scene->exprs, a);
    if (is_to_constant && node->kind == EXPR_VALUE && id_equal(node->value, condition->left))
        return;
    ExprId b = id_exists(condition->right) ? evolution_of(evolution, condition->right)
                                           : expr_constant(scene->exprs, 0, node->width);
    Predicate predicate = condition->predicate;
    strip_extension(scene->exprs, &predicate, &a, &b);
    bool is_twofold = condition->same_sign && !predicate_is_equality(predicate) &&
                      expr_at(scene->exprs, a) == node;
    for (unsigned i = 0; i <= is_twofold; i++) {
        Fact *fact = scene_add_fact(scene, predicate ^ (i ? AS_SIGNED : 0), a, b);
        if (fact)
            fact->source = *condition;
    }
}

static void fetch_guards(Scene *scene)
{
    scene->has_guards = true;
    uint32_t limit = scene->fact_count + MOST_GUARDS;
    ConditionWalk walk = conditions_at(scene->evolution->values, scene->at);
    Condition condition;
    for (unsigned i = 0;
         i < MOST_GUARDS_READ && scene->fact_count < limit && conditions_next(&walk, &condition);
         i++) {
        scene->used_inner |= i == 0 && scene_is_inner(scene, condition.site);
        add_guard(scene, &condition);
    }
}

/* ---- What is true by the nature of an operator ---- */

static Fact *add_structural(Scene *scene, Predicate predicate, ExprId a, ExprId b)
{
    Fact *fact = scene_add_fact(scene, predicate, a, b);
    if (fact)
        fact->is_structural = true;
    return fact;
}

static ExprId extend_side(Scene *scene, const Fact *fact, ExprId side, ExprKind extension,
                          unsigned width)
{
    const ValueId values[] = {fact->source.left, fact->source.right};
    for (unsigned i = 0; id_exists(fact->source.site) && i < 2; i++)
        if (id_exists(values[i]) && id_equal(evolution_of(scene->evolution, values[i]), side))
            return evolution_extended(scene->evolution, values[i], extension, width);
    return expr_resize(scene->exprs, extension, side, width);
}

/* An extension keeps equality and its own order, and the other order too among natural numbers. */
static void widen_facts(Scene *scene, const Expr *cast)
{
    Exprs *exprs = scene->exprs;
    const Expr *narrow = expr_at(exprs, cast->operands[0]);
    for (uint32_t i = 0, count = scene->fact_count; i < count; i++) {
        Fact *fact = &scene->facts[i];
        if (fact->is_widened || !(fact->leaves & narrow->leaves) || fact->width != narrow->width ||
            expr_is(exprs, fact->left, EXPR_CONSTANT) || expr_is(exprs, fact->right, EXPR_CONSTANT))
            continue;
        if (cast->kind == EXPR_ZEXT && (fact->predicate & AS_SIGNED) &&
            scene_range_as_studied(scene, fact->left).smin < 0)
            continue;
        fact->is_widened = true;
        Fact *wide = scene_add_fact(scene, fact->predicate,
                                    extend_side(scene, fact, fact->left, cast->kind, cast->width),
                                    extend_side(scene, fact, fact->right, cast->kind, cast->width));
        if (wide) {
            wide->source = fact->source;
            wide->is_inner = fact->is_inner;
        }
    }
}

static void study_extension(Scene *scene, ExprId expr, const Expr *node)
{
    Exprs *exprs = scene->exprs;
    const Expr *narrow = expr_at(exprs, node->operands[0]);
    if (node->kind == EXPR_ZEXT && narrow->kind == EXPR_TRUNC &&
        expr_width(exprs, narrow->operands[0]) == node->width)
        add_structural(scene, ICMP_ULE, expr, narrow->operands[0]); /* some of its bits */
    widen_facts(scene, node);
}

static void study_quotient(Scene *scene, ExprId expr, const Expr *node)
{
    Exprs *exprs = scene->exprs;
    ExprId dividend = node->operands[0], divisor = node->operands[1];
    add_structural(scene, ICMP_ULE, expr, dividend);
    Fact *rounded = add_structural(scene, ICMP_ULE, expr_mul(exprs, expr, divisor), dividend);
    if (rounded) /* for a divisor of zero that is all ones, which says nothing */
        rounded->largest_gap = expr_add_constant(exprs, divisor, -1);
}

static void study(Scene *scene, ExprId expr);

/* The round is at most the count. A counter that does not wrap lies between its ends. */
static void study_recurrence(Scene *scene, ExprId expr, const Expr *node)
{
    Exprs *exprs = scene->exprs;
    const LoopCount *count = evolution_known_count(scene->evolution, node->loop);
    if (!count || !id_exists(count->symbolic_max) || node->operand_count != 2)
        return;
    const Expr *most = expr_at(exprs, count->symbolic_max);
    if (most->size > LARGEST_STUDIED_COUNT || most->width > node->width ||
        (most->kind == EXPR_CONSTANT && expr_is(exprs, node->operands[0], EXPR_CONSTANT)))
        return;
    ExprId rounds = expr_resize(exprs, EXPR_ZEXT, count->symbolic_max, node->width);
    ExprId round = expr_recurrence(exprs, node->loop, expr_constant(exprs, 0, node->width),
                                   expr_constant(exprs, 1, node->width));
    if (!id_exists(rounds) || !scene_count(scene, node->loop))
        return;
    scene_trust_symbolic_max(scene, count);
    study(scene, rounds);
    if (id_equal(round, expr)) {
        scene_add_fact(scene, ICMP_ULE, round, rounds);
        return;
    }
    study(scene, round);
    Range step = scene_range_as_studied(scene, node->operands[1]);
    unsigned steps = step.smin >= 0 || step.smax < 0 ? scene_steps_until(scene, expr, rounds) : 0;
    ExprId last = steps ? expr_in_round(exprs, expr, rounds) : NO_EXPR;
    Predicate order = step.smin >= 0 ? ICMP_ULE : ICMP_UGE;
    for (unsigned is_signed = 0; is_signed < 2; is_signed++, order |= AS_SIGNED) {
        if (steps & (is_signed ? STEPS_SIGNED : STEPS_OFFSET)) {
            scene_add_fact(scene, order, node->operands[0], expr);
            scene_add_fact(scene, order, expr, last);
        }
    }
}

static bool begin_study(Scene *scene, ExprId expr)
{
    if (scene->studied_count == MOST_STUDIED ||
        expr_is_among(scene->studied, scene->studied_count, expr))
        return false;
    scene->studied[scene->studied_count++] = expr;
    return true;
}

static void study(Scene *scene, ExprId expr)
{
    const Expr *node = expr_at(scene->exprs, expr);
    bool says_nothing =
        node->kind == EXPR_ADD || node->kind == EXPR_MUL || node->kind == EXPR_TRUNC;
    if (node->operand_count == 0 || node->size > EXPR_MAX_SIZE ||
        (!says_nothing && !begin_study(scene, expr)))
        return;
    for (uint32_t i = 0; i < node->operand_count; i++)
        study(scene, node->operands[i]);
    if (node->kind == EXPR_ZEXT || node->kind == EXPR_SEXT)
        study_extension(scene, expr, node);
    else if (node->kind == EXPR_UDIV)
        study_quotient(scene, expr, node);
    else if (node->kind == EXPR_RECURRENCE)
        study_recurrence(scene, expr, node);
    else if (kind_is_extreme(node->kind))
        for (uint32_t i = 0; i < node->operand_count; i++)
            add_structural(scene, extreme_order(node->kind), expr, node->operands[i]);
}

void scene_study(Scene *scene, ExprId expr)
{
    scene->budget = QUESTION_BUDGET;
    if (expr_is(scene->exprs, expr, EXPR_CONSTANT))
        return;
    if (!scene->has_guards) {
        fetch_guards(scene);
        for (unsigned i = 0; i < COUNT_OF(scene->defined); i++)
            if (id_exists(scene->defined[i]))
                scene_assume_defined(scene, scene->defined[i]);
    }
    study(scene, expr);
    scene->budget = QUESTION_BUDGET;
}
