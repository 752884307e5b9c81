#include "report/values.h"

#include "ir/name.h"
#include "report/json_ir.h"
#include "value/poison.h"

typedef struct {
    ValueId value;                 /* of the analysed body */
    ExprId expression, after_loop; /* the latter only if it is another */
    unsigned flags;
    Range range;
    Bits bits;
    Int multiple;
    bool never_poison, never_undef, ub_if_poison;
} Row;

void put_expression_of(Buffer *out, const Analysis *analysis, ValueId value, ExprId expr,
                       unsigned flags)
{
    static const char *const spellings[] = {NULL, [FLAG_NUW] = "<nuw>", [FLAG_NSW] = "<nsw>",
                                            [FLAG_NUW | FLAG_NSW] = "<nuw><nsw>"};
    Arena scratch = *analysis->arena;
    FormulaStyle style = {.is_pointer = value_is_pointer(analysis->function, value),
                          .flags = spellings[flags]};
    put_formula(out, formula_of(&analysis->evolution->exprs, expr, &scratch), style);
}

/* What a value of a loop is once its loop has ended, if that is known. */
static ExprId after_loop(const Analysis *analysis, ValueId value, ExprId expr)
{
    const LoopForest *loops = &analysis->flow->loops;
    LoopId loop = loop_of(loops, value_at(analysis->function, value)->block);
    LoopId outside = id_exists(loop) ? loop_at(loops, loop)->parent : NO_LOOP;
    ExprId seen = evolution_seen_from(analysis->evolution, expr, outside);
    bool is_settled =
        !id_exists(loop) || expr_is_invariant(&analysis->evolution->exprs, seen, loop);
    return is_settled && !id_equal(seen, expr) ? seen : NO_EXPR;
}

static void fill_row(const Analysis *analysis, ValueId value, Row *row)
{
    Values *values = analysis->values;
    row->value = value;
    row->expression = evolution_of(analysis->evolution, value);
    row->after_loop = after_loop(analysis, value, row->expression);
    row->flags = evolution_flags(analysis->evolution, value, FLAG_NUW | FLAG_NSW);
    row->range = evolution_range(analysis->evolution, value, NO_VALUE);
    row->bits = values_bits(values, value);
    if (!range_is_empty(row->range))
        row->bits = bits_intersect(row->bits, bits_of_range(row->range));
    row->multiple = values_multiple(values, value);
    row->never_poison = never_poison(values, value);
    row->never_undef = never_undef(values, value);
    row->ub_if_poison = poison_is_ub(values, value);
}

/* In unoptimised code each load of a local variable stands for the same few values. */
typedef struct {
    const Analysis *analysis;
    Row **rows; /* by value of the analysed body; null until it is asked for */
} Table;

static Table table_of(const Solution *solution, FunctionId id, Arena *arena)
{
    const Analysis *analysis = solution_analyse(solution, id, arena, NULL);
    return (Table){analysis, NEW(arena, Row *, analysis->function->value_count)};
}

/* Null if the value is no integer or pointer, or is a local variable that we see through. */
static const Row *find_row(const Table *table, ValueId original)
{
    const Analysis *analysis = table->analysis;
    ValueId value = body_value(&analysis->body, original);
    if (!id_exists(value) || !values_width(analysis->values, value))
        return NULL;
    Row **row = &table->rows[value.index];
    if (!*row) {
        *row = NEW_RAW(analysis->arena, Row, 1);
        fill_row(analysis, value, *row);
    }
    return *row;
}

/* ---- JSON ---- */

static void write_expression(Json *json, const char *key, const Analysis *analysis, const Row *row,
                             ExprId expr)
{
    if (!id_exists(expr)) {
        json_null(json, key);
        return;
    }
    put_expression_of(json_open_string(json, key), analysis, row->value, expr, 0);
    json_close_string(json);
}

static void write_bounds(Json *json, Range range)
{
    if (range_is_empty(range)) {
        json_null(json, "unsigned");
        json_null(json, "signed");
        return;
    }
    json_open_array(json, "unsigned");
    json_count(json, NULL, range.umin);
    json_count(json, NULL, range.umax);
    json_close_array(json);
    json_open_array(json, "signed");
    json_signed_count(json, NULL, range.smin);
    json_signed_count(json, NULL, range.smax);
    json_close_array(json);
}

static void write_row(Json *json, const Analysis *analysis, ValueId id, const Row *row)
{
    json_open_object(json, NULL);
    json_value_name(json, "name", analysis->body.original, id);
    json_number(json, "width", row->range.width);
    write_expression(json, "expression", analysis, row, row->expression);
    json_bool(json, "nuw", row->flags & FLAG_NUW);
    json_bool(json, "nsw", row->flags & FLAG_NSW);
    write_expression(json, "after_loop", analysis, row, row->after_loop);
    write_bounds(json, row->range);
    json_count(json, "zeros", row->bits.zeros);
    json_count(json, "ones", row->bits.ones);
    json_count(json, "multiple", row->multiple);
    json_bool(json, "never_poison", row->never_poison);
    json_bool(json, "never_undef", row->never_undef);
    json_bool(json, "ub_if_poison", row->ub_if_poison);
    json_close_object(json);
}

void report_values_json(Json *json, const Solution *solution, FunctionId id, Arena scratch)
{
    Table table = table_of(solution, id, &scratch);
    const Analysis *analysis = table.analysis;
    json_open_object(json, NULL);
    json_function_name(json, "name", analysis->body.original);
    json_open_array(json, "values");
    for (ValueId value = {0}; value.index < analysis->body.original->instruction_end;
         value.index++) {
        const Row *row = find_row(&table, value);
        if (row)
            write_row(json, analysis, value, row);
    }
    json_close_array(json);
    json_close_object(json);
}

/* ---- Text: only what is known, and not what another part of the line implies ---- */

static void put_ranges(Buffer *out, Range range)
{
    if (range_is_empty(range)) {
        put(out, "; poison or never computed");
        return;
    }
    if (range.umin > 0 || range.umax < int_mask(range.width)) {
        put(out, range.smin >= 0 ? "; in [" : "; unsigned [");
        put_unsigned(out, range.umin);
        put(out, ", ");
        put_unsigned(out, range.umax);
        put_char(out, ']');
    }
    Range all = range_full(range.width);
    if (range.smin < 0 && (range.smin > all.smin || range.smax < all.smax)) {
        put(out, "; signed [");
        put_signed(out, range.smin);
        put(out, ", ");
        put_signed(out, range.smax);
        put_char(out, ']');
    }
}

/* From the highest bit that the range leaves open. */
static void put_bits(Buffer *out, const Row *row)
{
    Bits implied = bits_of_range(row->range);
    Int news = (row->bits.zeros | row->bits.ones) & ~(implied.zeros | implied.ones);
    if (!(news >> int_trailing_zeros(row->multiple, INT_MAX_WIDTH - 1)))
        return;
    put(out, "; bits ..");
    for (unsigned bit = int_bit_length(news); bit-- > 0;)
        put(out, row->bits.ones >> bit & 1 ? "1" : row->bits.zeros >> bit & 1 ? "0" : "?");
}

static void put_row(Buffer *out, const Analysis *analysis, ValueId id, const Row *row)
{
    const Exprs *exprs = &analysis->evolution->exprs;
    const Function *original = analysis->body.original;
    const Expr *node = id_exists(row->expression) ? expr_at(exprs, row->expression) : NULL;
    put(out, "  ");
    put_type(out, original->module->types, value_at(original, id)->type);
    put_char(out, ' ');
    put_value_name(out, original, id);
    if (node &&
        !(node->kind == EXPR_VALUE && id_equal(body_original(&analysis->body, node->value), id))) {
        put(out, " = ");
        put_expression_of(out, analysis, row->value, row->expression, row->flags);
    }
    if (id_exists(row->after_loop)) {
        put(out, "; after the loop ");
        put_expression_of(out, analysis, row->value, row->after_loop, 0);
    }
    if (!node || node->kind != EXPR_CONSTANT)
        put_ranges(out, row->range);
    if (row->range.umin < row->range.umax) {
        put_bits(out, row);
        if (row->multiple > 1) {
            put(out, "; multiple of ");
            put_unsigned(out, row->multiple);
        }
    }
    if (row->ub_if_poison)
        put(out, "; UB if poison");
    else if (row->never_poison)
        put(out, row->never_undef ? "; never poison or undef" : "; never poison");
    put_char(out, '\n');
}

void report_values_text(Buffer *out, const Solution *solution, FunctionId id, Arena scratch)
{
    Table table = table_of(solution, id, &scratch);
    const Analysis *analysis = table.analysis;
    put_function_name(out, analysis->body.original);
    put_char(out, '\n');
    for (ValueId value = {0}; value.index < analysis->body.original->instruction_end;
         value.index++) {
        const Row *row = find_row(&table, value);
        if (row)
            put_row(out, analysis, value, row);
    }
}
