#include "scev/formula.h"

#include "ir/name.h"
#include "scev/modular.h"
#include "scev/node.h"

typedef struct {
    const Exprs *exprs;
    FormulaNode *nodes;
    uint32_t *operands; /* the next free one */
    uint32_t count;
} Copier;

static uint32_t copy_node(Copier *copier, ExprId expr)
{
    const Expr *node = expr_at(copier->exprs, expr);
    uint32_t *operands = copier->operands;
    copier->operands += node->operand_count;
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = copy_node(copier, node->operands[i]);

    FormulaNode *copy = &copier->nodes[copier->count];
    *copy = (FormulaNode){.kind = node->kind,
                          .width = node->width,
                          .operand_count = node->operand_count,
                          .operands = operands};
    if (node->kind == EXPR_CONSTANT) {
        copy->constant = node->constant;
    } else if (node->kind == EXPR_VALUE) {
        copy->value = node->value;
    } else if (node->kind == EXPR_RECURRENCE) {
        copy->header = loop_at(&copier->exprs->flow->loops, node->loop)->header;
        copy->phi = node->phi;
    }
    return copier->count++;
}

const Formula *formula_of(const Exprs *exprs, ExprId expr, Arena *out)
{
    if (!id_exists(expr))
        return NULL;
    uint32_t size = expr_at(exprs, expr)->size;
    Copier copier = {exprs, NEW_RAW(out, FormulaNode, size), NEW_RAW(out, uint32_t, size), 0};
    copy_node(&copier, expr);
    Formula formula = {exprs->function, copier.nodes, size};
    return NEW_COPY(out, Formula, &formula, 1);
}

/* ---- Evaluation ---- */

static Int evaluate_node(const Formula *formula, const FormulaNode *node, Int own,
                         const Int *numbers)
{
    if (node->operand_count == 0)
        return node->kind == EXPR_CONSTANT ? node->constant : own;
    Int result = numbers[node->operands[0]];
    if (node->kind == EXPR_SEXT)
        return (Int)int_signed(result, formula_operand(formula, node, 0)->width);
    for (uint32_t i = 1; i < node->operand_count; i++) {
        Int next = numbers[node->operands[i]];
        if (node->kind == EXPR_ADD)
            result += next;
        else if (node->kind == EXPR_MUL)
            result *= next;
        else if (node->kind == EXPR_UDIV)
            result = next ? result / next : 0;
        else if (node->kind == EXPR_RECURRENCE)
            result += next * modular_binomial(own, i);
        else
            result = extreme_of(node->kind, result, next, node->width);
    }
    return result;
}

Int formula_evaluate(const Formula *formula, Int *numbers)
{
    for (uint32_t i = 0; i < formula->count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        numbers[i] = int_truncate(evaluate_node(formula, node, numbers[i], numbers), node->width);
    }
    return numbers[formula->count - 1];
}

/* ---- LLVM's notation ---- */

static const char *const operator_spelling[] = {
    [EXPR_TRUNC] = "(trunc i", [EXPR_ZEXT] = "(zext i",   [EXPR_SEXT] = "(sext i",
    [EXPR_ADD] = " + ",        [EXPR_MUL] = " * ",        [EXPR_UDIV] = " /u ",
    [EXPR_UMAX] = " umax ",    [EXPR_SMAX] = " smax ",    [EXPR_UMIN] = " umin ",
    [EXPR_SMIN] = " smin ",    [EXPR_RECURRENCE] = ",+,", [EXPR_UMIN_SEQ] = " umin_seq ",
};

typedef struct {
    Buffer *out;
    const Formula *formula;
    FormulaStyle style;
} Printer;

/* Could the node be a pointer as it stands, without `ptrtoint`? */
static bool has_base(const Formula *formula, const FormulaNode *node)
{
    if (node->kind == EXPR_VALUE)
        return value_is_pointer(formula->function, node->value);
    if (node->kind != EXPR_ADD && node->kind < EXPR_RECURRENCE)
        return false;
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (has_base(formula, formula_operand(formula, node, i)))
            return true;
    return false;
}

static void put_leaf(const Printer *printer, const FormulaNode *node, bool as_pointer)
{
    Buffer *out = printer->out;
    const Function *function = printer->formula->function;
    if (node->kind == EXPR_CONSTANT) {
        if (node->width == 1)
            put(out, node->constant ? "true" : "false");
        else if (as_pointer && node->constant == 0)
            put(out, "null");
        else
            put_signed(out, int_signed(node->constant, node->width));
        return;
    }
    bool is_converted = !as_pointer && value_is_pointer(function, node->value);
    if (is_converted) {
        put(out, "(ptrtoint ");
        put_type(out, function->module->types, value_at(function, node->value)->type);
        put_char(out, ' ');
    }
    if (printer->style.put_name)
        printer->style.put_name(out, printer->style.context, node->value);
    else
        put_value_name(out, function, node->value);
    if (is_converted) {
        put(out, " to i");
        put_unsigned(out, node->width);
        put_char(out, ')');
    }
}

static void put_node(const Printer *printer, const FormulaNode *node, bool as_pointer);

static void put_cast(const Printer *printer, const FormulaNode *node)
{
    const FormulaNode *operand = formula_operand(printer->formula, node, 0);
    put(printer->out, operator_spelling[node->kind]);
    put_unsigned(printer->out, operand->width);
    put_char(printer->out, ' ');
    put_node(printer, operand, false);
    put(printer->out, " to i");
    put_unsigned(printer->out, node->width);
    put_char(printer->out, ')');
}

/* A sum or a recurrence has one base; each operand of a minimum or maximum is one. */
static void put_operands(const Printer *printer, const FormulaNode *node, bool as_pointer)
{
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const FormulaNode *operand = formula_operand(printer->formula, node, i);
        bool is_base = as_pointer && has_base(printer->formula, operand);
        if (i > 0)
            put(printer->out, operator_spelling[node->kind]);
        put_node(printer, operand, is_base);
        as_pointer &= !is_base || kind_is_extreme(node->kind);
    }
}

static void put_node(const Printer *printer, const FormulaNode *node, bool as_pointer)
{
    Buffer *out = printer->out;
    if (node->operand_count == 0) {
        put_leaf(printer, node, as_pointer);
        return;
    }
    if (kind_is_cast(node->kind)) {
        put_cast(printer, node);
        return;
    }
    bool is_recurrence = node->kind == EXPR_RECURRENCE;
    put_char(out, is_recurrence ? '{' : '(');
    put_operands(printer, node, as_pointer && has_base(printer->formula, node));
    put_char(out, is_recurrence ? '}' : ')');
    if (printer->style.flags && node == formula_root(printer->formula))
        put(out, printer->style.flags);
    if (is_recurrence) {
        put_char(out, '<');
        put_block_name(out, printer->formula->function, node->header);
        put_char(out, '>');
    }
}

void put_formula(Buffer *out, const Formula *formula, FormulaStyle style)
{
    Int constant;
    if (style.as_count && formula_as_constant(formula, &constant))
        put_unsigned(out, constant);
    else
        put_node(&(Printer){out, formula, style}, formula_root(formula), style.is_pointer);
}
