/* The algebra of expressions against plain arithmetic, on seeded random terms. */
#include "harness/program.h"
#include "scev/formula.h"

enum { LEAVES = 3, LOOPS = 2, POINTS = 6, POOL = 24, TRIALS = 400, WIDEST = 16 };

static const char module_text[] = "define void @f(i8 %a, i8 %b, i8 %c, i1 %go) {\n"
                                  "entry: br label %outer\n"
                                  "outer: br label %inner\n"
                                  "inner: br i1 %go, label %inner, label %latch\n"
                                  "latch: br label %outer\n"
                                  "}\n";

typedef struct {
    Int leaves[LEAVES], rounds[LOOPS];
} Point;

/* An expression with the number that it should be at each point. */
typedef struct {
    ExprId expr;
    unsigned width;
    Int numbers[POINTS];
} Sample;

typedef struct {
    Exprs exprs;
    uint64_t seed;
    Point points[POINTS];
} Bench;

static Bench bench_new(Crew *crew, uint64_t seed)
{
    const Program *program = program_of(crew, module_text);
    const Function *function = function_of(crew, program, "@f");
    Bench bench = {{function, &program->flows[function->id.index], keep_of(crew)}, seed};
    for (Point *point = bench.points; point < bench.points + POINTS; point++) {
        for (unsigned i = 0; i < LEAVES; i++)
            point->leaves[i] = random_below(&bench.seed, 256);
        for (unsigned i = 0; i < LOOPS; i++)
            point->rounds[i] = random_below(&bench.seed, 700);
    }
    return bench;
}

static Int evaluate(const Bench *bench, ExprId expr, const Point *point)
{
    Arena scratch = *bench->exprs.arena;
    const Formula *formula = formula_of(&bench->exprs, expr, &scratch);
    Int *numbers = NEW(&scratch, Int, formula->count);
    for (uint32_t i = 0; i < formula->count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        if (node->kind == EXPR_VALUE)
            numbers[i] = point->leaves[node->value.index];
        else if (node->kind == EXPR_RECURRENCE)
            numbers[i] = point->rounds[loop_of(&bench->exprs.flow->loops, node->header).index];
    }
    return formula_evaluate(formula, numbers);
}

static Sample random_leaf(Bench *bench)
{
    static const uint8_t constants[] = {0, 1, 2, 3, 4, 16, 127, 128, 254, 255};
    Exprs *exprs = &bench->exprs;
    uint32_t choice = random_below(&bench->seed, LEAVES + LOOPS + 2);
    Int constant = constants[random_below(&bench->seed, COUNT_OF(constants))];
    Sample sample = {expr_constant(exprs, constant, 8), 8};
    if (choice < LEAVES)
        sample.expr = expr_value(exprs, (ValueId){choice}, 8, NO_LOOP);
    else if (choice < LEAVES + LOOPS)
        sample.expr = expr_recurrence(exprs, (LoopId){choice - LEAVES}, sample.expr,
                                      expr_constant(exprs, 1, 8));
    for (unsigned i = 0; i < POINTS; i++) {
        const Point *point = &bench->points[i];
        Int number = choice < LEAVES           ? point->leaves[choice]
                     : choice < LEAVES + LOOPS ? constant + point->rounds[choice - LEAVES]
                                               : constant;
        sample.numbers[i] = int_truncate(number, 8);
    }
    return sample;
}

static Sample resized(Bench *bench, Sample a, unsigned width)
{
    bool is_signed = random_below(&bench->seed, 2);
    Sample result = {expr_resize(&bench->exprs, is_signed ? EXPR_SEXT : EXPR_ZEXT, a.expr, width),
                     width};
    for (unsigned i = 0; i < POINTS; i++)
        result.numbers[i] =
            int_truncate(is_signed ? (Int)int_signed(a.numbers[i], a.width) : a.numbers[i], width);
    return result;
}

enum { ADD, SUB, MUL, UDIV, UREM, UMAX, SMAX, UMIN, SMIN, UMIN_SEQ, OPERATORS };

static Int apply_to_numbers(unsigned which, Int a, Int b, unsigned width)
{
    bool is_signed_less = int_signed(a, width) < int_signed(b, width);
    const Int results[OPERATORS] = {
        [ADD] = a + b,
        [SUB] = a - b,
        [MUL] = a * b,
        [UDIV] = b ? a / b : 0,
        [UREM] = b ? a % b : a,
        [UMAX] = MAX_OF(a, b),
        [SMAX] = is_signed_less ? b : a,
        [UMIN] = MIN_OF(a, b),
        [SMIN] = is_signed_less ? a : b,
        [UMIN_SEQ] = MIN_OF(a, b),
    };
    return int_truncate(results[which], width);
}

static ExprId apply(Exprs *exprs, unsigned which, ExprId a, ExprId b)
{
    static ExprId (*const arithmetic[])(Exprs *, ExprId, ExprId) = {expr_add, expr_sub, expr_mul,
                                                                    expr_udiv, expr_urem};
    return which < UMAX ? arithmetic[which](exprs, a, b)
                        : expr_extreme(exprs, EXPR_UMAX + which - UMAX, a, b);
}

/* Fills the pool with terms that are built from each other, and checks each. */
static void fill_pool(Bench *bench, Sample *pool)
{
    for (unsigned i = 0; i < POOL; i++)
        pool[i] = random_leaf(bench);
    for (unsigned step = 0; step < 2 * POOL; step++) {
        Sample a = pool[random_below(&bench->seed, POOL)];
        if (random_below(&bench->seed, 5) == 0)
            a = resized(bench, a, 1 + random_below(&bench->seed, WIDEST));
        Sample b = resized(bench, pool[random_below(&bench->seed, POOL)], a.width);
        unsigned which =
            random_below(&bench->seed, random_below(&bench->seed, 2) ? UDIV : OPERATORS);
        Sample result = {apply(&bench->exprs, which, a.expr, b.expr), a.width};
        if (!id_exists(result.expr))
            continue;
        for (unsigned i = 0; i < POINTS; i++) {
            result.numbers[i] = apply_to_numbers(which, a.numbers[i], b.numbers[i], a.width);
            assert_int_equal(evaluate(bench, result.expr, &bench->points[i]), result.numbers[i]);
        }
        pool[random_below(&bench->seed, POOL)] = result;
    }
}

static void simplifying_keeps_the_number(Crew *crew)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        Bench bench = bench_new(crew, seed);
        Sample pool[POOL];
        fill_pool(&bench, pool);
    }
}

static void assert_same_if_made(ExprId a, ExprId b)
{
    assert_true(!id_exists(a) || !id_exists(b) || id_equal(a, b));
}

static void equal_sums_share_an_id(Crew *crew)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        Bench bench = bench_new(crew, seed);
        Exprs *exprs = &bench.exprs;
        Sample pool[POOL];
        fill_pool(&bench, pool);
        ExprId a = pool[0].expr, b = resized(&bench, pool[1], pool[0].width).expr;
        ExprId c = resized(&bench, pool[2], pool[0].width).expr;
        assert_same_if_made(expr_sub(exprs, expr_add(exprs, a, b), b), a);
        assert_same_if_made(expr_mul(exprs, a, b), expr_mul(exprs, b, a));
        static const unsigned associative[] = {ADD, UMAX, SMAX, UMIN, SMIN};
        for (unsigned i = 0; i < COUNT_OF(associative); i++) {
            unsigned with = associative[i];
            assert_same_if_made(apply(exprs, with, apply(exprs, with, a, b), c),
                                apply(exprs, with, b, apply(exprs, with, c, a)));
        }
    }
}

/* {a,+,b,+,c,+,3} by its definition: each operand gains the next, round after round. */
static void a_recurrence_has_a_closed_form(Crew *crew)
{
    for (uint64_t seed = 1; seed <= TRIALS / 4; seed++) {
        Bench bench = bench_new(crew, seed);
        Exprs *exprs = &bench.exprs;
        ExprId chain = expr_constant(exprs, 3, 8);
        for (uint32_t i = LEAVES; i-- > 0;)
            chain = expr_recurrence(exprs, (LoopId){1}, expr_value(exprs, (ValueId){i}, 8, NO_LOOP),
                                    chain);
        ExprId outer_round = expr_recurrence(exprs, (LoopId){0}, expr_constant(exprs, 0, WIDEST),
                                             expr_constant(exprs, 1, WIDEST));
        Point point = bench.points[0];
        point.rounds[1] = point.rounds[0];
        Int state[] = {point.leaves[0], point.leaves[1], point.leaves[2], 3};
        for (Int round = 0; round < point.rounds[0]; round++)
            for (unsigned i = 0; i < LEAVES; i++)
                state[i] = int_truncate(state[i] + state[i + 1], 8);
        assert_int_equal(evaluate(&bench, chain, &point), state[0]);
        assert_int_equal(evaluate(&bench, expr_in_round(exprs, chain, outer_round), &point),
                         state[0]);
        ExprId last = expr_constant(exprs, point.rounds[0], WIDEST);
        assert_int_equal(evaluate(&bench, expr_in_round(exprs, chain, last), &point), state[0]);
    }
}

static void assert_notation(Bench *bench, ExprId expr, const char *expected)
{
    Buffer text = {.arena = bench->exprs.arena};
    put_formula(&text, formula_of(&bench->exprs, expr, bench->exprs.arena), (FormulaStyle){0});
    assert_str_equal(buffer_text(&text), expected);
}

static void notation_is_that_of_llvm(Crew *crew)
{
    Bench bench = bench_new(crew, 1);
    Exprs *exprs = &bench.exprs;
    ExprId a = expr_value(exprs, (ValueId){0}, 8, NO_LOOP),
           b = expr_value(exprs, (ValueId){1}, 8, NO_LOOP);
    ExprId one = expr_constant(exprs, 1, 8), count = expr_recurrence(exprs, (LoopId){1}, a, one);
    assert_notation(&bench, expr_add_constant(exprs, expr_sub(exprs, b, a), -1),
                    "(-1 + (-1 * %a) + %b)");
    assert_notation(&bench, expr_extreme(exprs, EXPR_SMAX, b, one), "(1 smax %b)");
    assert_notation(&bench, expr_add(exprs, count, b), "{(%a + %b),+,1}<%inner>");
    assert_notation(&bench, expr_resize(exprs, EXPR_ZEXT, expr_udiv(exprs, a, b), 32),
                    "(zext i8 (%a /u %b) to i32)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(simplifying_keeps_the_number),
        TEST(equal_sums_share_an_id),
        TEST(a_recurrence_has_a_closed_form),
        TEST(notation_is_that_of_llvm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
