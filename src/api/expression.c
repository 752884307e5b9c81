/* Expressions as trees: a handle is a node of a Formula. */
#include "api/module.h"
#include "ir/name.h"

_Static_assert((int)IRF_VALUE == (int)EXPR_VALUE, "the public kinds follow those of expr.h");

/* Nodes are in postorder, so those up to a node make a formula with that root. */
static Formula formula_from(IrfExpression handle)
{
    const Formula *whole = handle.tree;
    return (Formula){whole->function, whole->nodes, handle.index + 1};
}

static const FormulaNode *node_of(IrfExpression handle)
{
    return &((const Formula *)handle.tree)->nodes[handle.index];
}

static void find_expression(Call *call)
{
    Analysis *analysis = call_analysis(call);
    Answers *answers = call_answers(call);
    if (!answers->formulas)
        answers->formulas = NEW(call->keep, const Formula *, call->function->value_count);
    const Formula **formula = &answers->formulas[call->index];
    ValueId value = analysed_value(analysis, (ValueId){call->index});
    if (!*formula && id_exists(value)) {
        ExprId expr = evolution_of(analysis->evolution, value);
        *formula = formula_of(&analysis->evolution->exprs, expr, call->keep);
    }
    *(IrfExpression *)call->answer = expression_of(call->subject, *formula);
}

IrfExpression irf_value_expression(IrfValue self, IrfError *error)
{
    IrfExpression found = expression_of(self.function, NULL);
    call_run(ABOUT(self, .answer = &found), find_expression, error);
    return found;
}

IrfExpressionKind irf_expression_kind(IrfExpression self)
{
    return node_of(self)->kind;
}

unsigned irf_expression_width(IrfExpression self)
{
    return node_of(self)->width;
}

uint32_t irf_expression_operand_count(IrfExpression self)
{
    return node_of(self)->operand_count;
}

IrfExpression irf_expression_operand(IrfExpression self, uint32_t index)
{
    const FormulaNode *node = node_of(self);
    self.index = index < node->operand_count ? node->operands[index] : IRF_NONE;
    return self;
}

IrfInteger irf_expression_constant(IrfExpression self)
{
    return integer_of(node_of(self)->kind == EXPR_CONSTANT ? node_of(self)->constant : 0);
}

IrfValue irf_expression_value(IrfExpression self)
{
    if (node_of(self)->kind != EXPR_VALUE)
        return (IrfValue){self.function, IRF_NONE};
    /* There is an expression, so the solution is there and will not change. */
    const FunctionFacts *facts =
        solution_facts(self.function.module->solution, (FunctionId){self.function.index});
    return (IrfValue){self.function, body_original(&facts->body, node_of(self)->value).index};
}

IrfLoop irf_expression_loop(IrfExpression self)
{
    const FormulaNode *node = node_of(self);
    BlockId header = node->kind == EXPR_RECURRENCE ? node->header : NO_BLOCK;
    return (IrfLoop){self.function, loop_of(&flow_of(self.function)->loops, header).index};
}

static void write_expression(Call *call, Buffer *out)
{
    put_formula(out, call->question, (FormulaStyle){.as_count = true});
}

const char *irf_expression_text(IrfExpression self)
{
    Formula formula = formula_from(self);
    return call_for_text(ABOUT(self, .question = &formula), write_expression, NULL);
}

typedef struct {
    Formula formula;
    const IrfBinding *bindings;
    size_t count;
} Evaluation;

/* `users` has, for each binding, the value that took it. */
static Int number_of_leaf(Call *call, const FormulaNode *leaf, ValueId *users)
{
    const Evaluation *evaluation = call->question;
    const Function *function = evaluation->formula.function;
    Buffer name = {.arena = &call->arena};
    if (leaf->kind == EXPR_VALUE)
        put_value_name(&name, function, leaf->value);
    else
        put_block_name(&name, function, leaf->header);
    size_t i = 0;
    while (i < evaluation->count &&
           !str_equal(buffer_text(&name), str_of(evaluation->bindings[i].name)))
        i++;
    if (i == evaluation->count)
        call_refuse(call, "the expression needs %s %.*s; bind that name",
                    leaf->kind == EXPR_VALUE ? "the value of" : "the round of the loop",
                    STR_ARGS(name));
    Int number =
        (Int)evaluation->bindings[i].number.high << 64 | evaluation->bindings[i].number.low;
    if (leaf->kind == EXPR_RECURRENCE)
        return number;
    if (id_exists(users[i]) && !id_equal(users[i], leaf->value))
        call_refuse(call, "the expression reads the variable %.*s at two moments", STR_ARGS(name));
    users[i] = leaf->value;
    return int_truncate(number, leaf->width);
}

static void evaluate(Call *call)
{
    const Evaluation *evaluation = call->question;
    const Formula *formula = &evaluation->formula;
    Int *numbers = NEW(&call->arena, Int, formula->count);
    ValueId *users = NEW_NONE(&call->arena, ValueId, evaluation->count);
    Bitset needed = bitset_new(&call->arena, formula->count);
    bitset_add(needed, formula->count - 1);
    for (uint32_t i = formula->count; i-- > 0;) {
        const FormulaNode *node = &formula->nodes[i];
        if (!bitset_has(needed, i))
            continue;
        for (uint32_t k = 0; k < node->operand_count; k++)
            bitset_add(needed, node->operands[k]);
        if (node->kind == EXPR_VALUE || node->kind == EXPR_RECURRENCE)
            numbers[i] = number_of_leaf(call, node, users);
    }
    *(IrfInteger *)call->answer = integer_of(formula_evaluate(formula, numbers));
}

bool irf_expression_evaluate(IrfExpression self, const IrfBinding *bindings, size_t count,
                             IrfInteger *result, IrfError *error)
{
    Evaluation evaluation = {formula_from(self), bindings, count};
    return call_run(ABOUT(self, .question = &evaluation, .answer = result), evaluate, error);
}
