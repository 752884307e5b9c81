/* The layout of `opt -passes='print<scalar-evolution>'`. */
#include "ir/name.h"
#include "ir/print.h"
#include "report/print_flow.h"
#include "report/values.h"

typedef struct {
    Buffer *out;
    const Analysis *analysis;
    Evolution *evolution;
    const LoopForest *loops;
} Page;

static void put_header(const Page *page, LoopId loop)
{
    put_block_name(page->out, page->analysis->function, loop_at(page->loops, loop)->header);
}

static void put_expr(const Page *page, ExprId expr)
{
    if (!id_exists(expr)) {
        put(page->out, "***COULDNOTCOMPUTE***");
        return;
    }
    Arena scratch = *page->analysis->arena;
    put_formula(page->out, formula_of(&page->evolution->exprs, expr, &scratch), (FormulaStyle){0});
}

/* ---- Values ---- */

/* Half-open, with both ends read as signed. */
static void put_half_open(Buffer *out, Int first, Int last, unsigned width)
{
    Int end = int_truncate(last + 1, width);
    first = int_truncate(first, width);
    if (first == end) {
        put(out, "full-set");
        return;
    }
    put_char(out, '[');
    put_signed(out, int_signed(first, width));
    put_char(out, ',');
    put_signed(out, int_signed(end, width));
    put_char(out, ')');
}

static void put_ranges(Buffer *out, Range range)
{
    if (range_is_empty(range)) {
        put(out, " U: empty-set S: empty-set");
        return;
    }
    bool spans_unsigned = range.umin == 0 && range.umax == int_mask(range.width);
    bool spans_signed = (Int)range.smax - (Int)range.smin == int_mask(range.width);
    AttrRange cover = range_cover(range);
    put(out, " U: ");
    put_half_open(out, spans_unsigned ? cover.first : range.umin,
                  spans_unsigned ? cover.last : range.umax, range.width);
    put(out, " S: ");
    put_half_open(out, spans_signed ? cover.first : (Int)range.smin,
                  spans_signed ? cover.last : (Int)range.smax, range.width);
}

/* Is every part of it that varies in the loop a recurrence of that loop? */
static bool is_computable(const Exprs *exprs, ExprId expr, LoopId loop)
{
    const Expr *node = expr_at(exprs, expr);
    if (expr_is_invariant(exprs, expr, loop))
        return true;
    if (node->kind == EXPR_RECURRENCE || node->kind == EXPR_VALUE)
        return node->kind == EXPR_RECURRENCE && id_equal(node->loop, loop);
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (!is_computable(exprs, node->operands[i], loop))
            return false;
    return true;
}

/* For a loop that the expression need not be defined in. */
static bool varies_in(const Page *page, ExprId expr, LoopId loop)
{
    const Exprs *exprs = &page->evolution->exprs;
    const Expr *node = expr_at(exprs, expr);
    if (expr_is_invariant(exprs, expr, loop))
        return false;
    if (node->kind == EXPR_VALUE)
        return loop_contains(page->loops, loop, value_at(exprs->function, node->value)->block);
    bool varies = node->kind == EXPR_RECURRENCE && loop_encloses(page->loops, loop, node->loop);
    for (uint32_t i = 0; i < node->operand_count; i++)
        varies |= varies_in(page, node->operands[i], loop);
    return varies;
}

static void put_disposition(const Page *page, ExprId expr, LoopId loop)
{
    put_header(page, loop);
    put(page->out, !varies_in(page, expr, loop)                         ? ": Invariant"
                   : is_computable(&page->evolution->exprs, expr, loop) ? ": Computable"
                                                                        : ": Variant");
}

static void put_loop_facts(const Page *page, ValueId value, ExprId expr, LoopId loop)
{
    const Loop *shape = loop_at(page->loops, loop);
    ExprId last = evolution_seen_from(page->evolution, expr, shape->parent);
    put(page->out, "\t\tExits: ");
    if (varies_in(page, last, loop))
        put(page->out, "<<Unknown>>");
    else
        put_expression_of(page->out, page->analysis, value, last, 0);
    put(page->out, "\t\tLoopDispositions: { ");
    put_disposition(page, expr, loop);
    for (LoopId outer = shape->parent; id_exists(outer);
         outer = loop_at(page->loops, outer)->parent) {
        put(page->out, ", ");
        put_disposition(page, expr, outer);
    }
    for (LoopId inner = {loop.index + 1}; inner.index < shape->end; inner.index++) {
        put(page->out, ", ");
        put_disposition(page, expr, inner);
    }
    put(page->out, " }");
}

static void put_value(const Page *page, ValueId original)
{
    const Analysis *analysis = page->analysis;
    const Value *instruction = value_at(analysis->body.original, original);
    ValueId value = body_value(&analysis->body, original);
    ExprId expr = id_exists(value) ? evolution_of(page->evolution, value) : NO_EXPR;
    if (!id_exists(expr) || instruction->op == OP_ICMP || instruction->op == OP_FCMP)
        return;
    put(page->out, "  ");
    put_instruction(page->out, analysis->body.original, original);
    put(page->out, "\n  -->  ");
    put_expression_of(page->out, analysis, value, expr,
                      evolution_flags(page->evolution, value, FLAG_NUW | FLAG_NSW));
    Range range = evolution_range(page->evolution, value, NO_VALUE);
    put_ranges(page->out, range);

    LoopId loop = loop_of(page->loops, instruction->block);
    ExprId seen = evolution_seen_from(page->evolution, expr, loop);
    if (!id_equal(seen, expr)) {
        put(page->out, "  -->  ");
        put_expression_of(page->out, analysis, value, seen, 0);
        Range own = evolution_range_of(page->evolution, seen, NO_VALUE);
        put_ranges(page->out, range_intersect(range, own));
    }
    if (id_exists(loop))
        put_loop_facts(page, value, expr, loop);
    put_char(page->out, '\n');
}

/* ---- Loops ---- */

static void put_count(const Page *page, ExprId count)
{
    Int bits;
    if (expr_as_constant(&page->evolution->exprs, count, &bits))
        put_format(page->out, "i%u ", expr_width(&page->evolution->exprs, count));
    put_expr(page, count);
}

static void put_assumptions(const Page *page, Assumptions assumptions, const char *indent)
{
    put_format(page->out, "%sPredicates:\n", indent);
    for (const Assumption *item = assumptions.items; assumptions.count--; item++) {
        put(page->out, item->kind != ASSUME_COMPARISON ? "    "
                       : item->predicate == ICMP_EQ    ? "    Equal predicate: "
                                                       : "    Compare predicate: ");
        put_expr(page, item->left);
        if (item->kind != ASSUME_COMPARISON) {
            put(page->out, item->kind == ASSUME_NO_SIGNED_WRAP ? " Added Flags: <nssw>"
                                                               : " Added Flags: <nusw>");
        } else {
            if (item->predicate == ICMP_EQ)
                put(page->out, " == ");
            else
                put_format(page->out, " %s) ", predicate_spelling[item->predicate]);
            put_expr(page, item->right);
        }
        put_char(page->out, '\n');
    }
}

typedef enum { MEASURE_EXACT, MEASURE_CONSTANT_MAX, MEASURE_SYMBOLIC_MAX, MEASURES } Measure;

static const char *const measure_spelling[MEASURES] = {"", "constant max ", "symbolic max "};

static ExprId measure_of(const Page *page, const LoopCount *count, Measure measure)
{
    Exprs *exprs = &page->evolution->exprs;
    if (measure == MEASURE_EXACT || !count->bounded)
        return count->exact;
    if (measure == MEASURE_SYMBOLIC_MAX && id_exists(count->symbolic_max))
        return count->symbolic_max;
    unsigned width = id_exists(count->symbolic_max) ? expr_width(exprs, count->symbolic_max) : 64;
    return expr_constant(exprs, count->max, MAX_OF(width, int_bit_length(count->max)));
}

static void put_loop_label(const Page *page, LoopId loop, bool says_multiple)
{
    put(page->out, "Loop ");
    put_header(page, loop);
    put(page->out, says_multiple ? ": <multiple exits> " : ": ");
}

static void put_exits(const Page *page, const LoopCount *count, Measure measure)
{
    for (const ExitCount *exit = count->exits; exit < count->exits + count->exit_count; exit++) {
        put_format(page->out, "  %sexit count for ", measure_spelling[measure]);
        put_raw_block(page->out, page->analysis->function, exit->block, *page->analysis->arena);
        put(page->out, ": ");
        LoopCount alone = {exit->exact, exit->symbolic_max, exit->max, exit->bounded};
        ExprId expr = measure_of(page, &alone, measure);
        put_count(page, expr);
        put_char(page->out, '\n');
    }
}

static void put_measure(const Page *page, LoopId loop, const LoopCount *count, Measure measure)
{
    ExprId expr = measure_of(page, count, measure);
    put_loop_label(page, loop, measure == MEASURE_EXACT && count->exit_count != 1);
    if (id_exists(expr)) {
        put_format(page->out, "%sbackedge-taken count is ", measure_spelling[measure]);
        put_count(page, expr);
    } else {
        put_format(page->out, "Unpredictable %sbackedge-taken count.%s", measure_spelling[measure],
                   measure == MEASURE_EXACT ? "" : " ");
    }
    put_char(page->out, '\n');
    if (count->exit_count > 1 && measure != MEASURE_CONSTANT_MAX)
        put_exits(page, count, measure);
}

static void put_loop(const Page *page, LoopId loop)
{
    const LoopCount *count = &page->analysis->counts[loop.index];
    for (Measure measure = 0; measure < MEASURES; measure++)
        put_measure(page, loop, count, measure);

    Assumptions assumptions = {0};
    LoopCount predicated = evolution_predicated_count(page->evolution, loop, &assumptions);
    for (Measure measure = 0; assumptions.count && measure < MEASURES; measure++) {
        ExprId expr = measure_of(page, &predicated, measure);
        if (!id_exists(expr) || id_equal(expr, measure_of(page, count, measure)) ||
            (measure == MEASURE_CONSTANT_MAX && count->bounded && count->max <= predicated.max))
            continue;
        put_loop_label(page, loop, false);
        put_format(page->out, "Predicated %sbackedge-taken count is ", measure_spelling[measure]);
        put_count(page, expr);
        put_char(page->out, '\n');
        put_assumptions(page, assumptions, " ");
    }
    if (id_exists(count->exact)) {
        put_loop_label(page, loop, false);
        put_format(page->out, "Trip multiple is %u\n",
                   evolution_trip_multiple(page->evolution, loop));
    }
}

/* The outermost loops come last to first, and each after those within it, first to last. */
static void put_loops(const Page *page)
{
    for (uint32_t root = page->loops->count; root-- > 0;) {
        const Loop *outermost = loop_at(page->loops, (LoopId){root});
        for (uint32_t i = root; outermost->depth == 1 && i < outermost->end; i++)
            for (LoopId loop = {i}; id_exists(loop) && loop_at(page->loops, loop)->end == i + 1;
                 loop = loop_at(page->loops, loop)->parent)
                put_loop(page, loop);
    }
}

void print_scalar_evolution(Buffer *out, const Solution *solution, FunctionId id, Arena scratch)
{
    const Analysis *analysis = solution_analyse(solution, id, &scratch, NULL);
    const Function *original = analysis->body.original;
    Page page = {out, analysis, analysis->evolution, &analysis->flow->loops};

    put(out, "Printing analysis 'Scalar Evolution Analysis' for function '");
    put_raw_function(out, original, scratch);
    put(out, "':\nClassifying expressions for: ");
    put_function_name(out, original);
    put_char(out, '\n');
    for (ValueId at = {original->argument_count}; at.index < original->instruction_end; at.index++)
        put_value(&page, at);
    put(out, "Determining loop execution counts for: ");
    put_function_name(out, original);
    put_char(out, '\n');
    put_loops(&page);
}
