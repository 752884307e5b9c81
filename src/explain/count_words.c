/* Formulas in the notation of C, and how often the body of a loop runs. */
#include "explain/words.h"

typedef struct {
    Buffer *out;
    Words *words;
    const Formula *formula;
    VEC(Operand) operands; /* each value in the formula, once */
} Writer;

/* A longer formula tells a reader less than its bound does. */
enum { MOST_NODES_READ = 20 };

typedef enum { IN_ARGUMENT, IN_SUM, IN_PRODUCT, IN_DIVISOR } Setting;

static void put_node(Writer *writer, const FormulaNode *node, Setting setting);

/* Earlier values choose first, so a parameter keeps its name. */
static Writer writer_new(Buffer *out, Words *words, const Formula *formula)
{
    Writer writer = {out, words, formula, {0}};
    for (uint32_t least = 0;;) {
        ValueId next = NO_VALUE;
        for (const FormulaNode *node = formula->nodes; node <= formula_root(formula); node++)
            if (node->kind == EXPR_VALUE && node->value.index >= least)
                next.index = MIN_OF(next.index, node->value.index);
        if (!id_exists(next))
            return writer;
        vec_push(words->arena, &writer.operands,
                 words_operand(words, next, writer.operands.items, writer.operands.count));
        least = next.index + 1;
    }
}

static Operand operand_for(const Writer *writer, ValueId value)
{
    const Operand *operand = writer->operands.items;
    while (!id_equal(operand->value, value))
        operand++;
    return *operand;
}

static const FormulaNode *part(const Writer *writer, const FormulaNode *node, uint32_t index)
{
    return formula_operand(writer->formula, node, index);
}

/* To widen a number does not change it, as C programmers read it. */
static const FormulaNode *unwidened(const Writer *writer, const FormulaNode *node)
{
    while (node->kind == EXPR_ZEXT || node->kind == EXPR_SEXT)
        node = part(writer, node, 0);
    return node;
}

/* The constant of a sum or product stands first; `neutral` if it has none. */
static SignedInt leading_constant(const Writer *writer, const FormulaNode *node, SignedInt neutral)
{
    const FormulaNode *first = part(writer, node, 0);
    return first->kind == EXPR_CONSTANT ? int_signed(first->constant, first->width) : neutral;
}

static bool is_negated(const Writer *writer, const FormulaNode *node)
{
    return node->kind == EXPR_MUL && leading_constant(writer, node, 1) < 0;
}

static Int magnitude(SignedInt number)
{
    return number < 0 ? -(Int)number : (Int)number;
}

/* Without its sign. */
static void put_product(Writer *writer, const FormulaNode *node)
{
    Int factor = magnitude(leading_constant(writer, node, 1));
    const char *separator = "";
    if (factor != 1) {
        put_unsigned(writer->out, factor);
        separator = " * ";
    }
    for (uint32_t i = part(writer, node, 0)->kind == EXPR_CONSTANT; i < node->operand_count; i++) {
        put(writer->out, separator);
        put_node(writer, part(writer, node, i), IN_PRODUCT);
        separator = " * ";
    }
}

/* Returns how many it wrote, added to `written`. */
static uint32_t put_terms(Writer *writer, const FormulaNode *sum, bool negated, uint32_t written)
{
    for (uint32_t i = 0; i < sum->operand_count; i++) {
        const FormulaNode *term = part(writer, sum, i);
        if (term->kind == EXPR_CONSTANT || is_negated(writer, term) != negated)
            continue;
        put(writer->out, written++ ? negated ? " - " : " + " : negated ? "-" : "");
        if (negated)
            put_product(writer, term);
        else
            put_node(writer, term, IN_SUM);
    }
    return written;
}

/* What is added, then what is taken away, then the constant: `n - i - 1`, but `8 - i`. */
static void put_sum(Writer *writer, const FormulaNode *sum, Int extra)
{
    Int bits = int_truncate((Int)leading_constant(writer, sum, 0) + extra, sum->width);
    SignedInt constant = int_signed(bits, sum->width);
    uint32_t written = put_terms(writer, sum, false, 0);
    if (!written && constant > 0) {
        put_signed(writer->out, constant);
        constant = 0;
        written = 1;
    }
    put_terms(writer, sum, true, written);
    if (constant) {
        put(writer->out, constant < 0 ? " - " : " + ");
        put_unsigned(writer->out, magnitude(constant));
    }
}

/* Constants come last, as people write them. */
static void put_extreme(Writer *writer, const FormulaNode *node)
{
    put(writer->out, node->kind == EXPR_UMAX || node->kind == EXPR_SMAX ? "max(" : "min(");
    bool is_signed = node->kind == EXPR_SMAX || node->kind == EXPR_SMIN;
    uint32_t start = part(writer, node, 0)->kind == EXPR_CONSTANT;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const FormulaNode *next = part(writer, node, (start + i) % node->operand_count);
        put(writer->out, i ? ", " : "");
        if (next->kind == EXPR_CONSTANT && !is_signed)
            put_unsigned(writer->out, next->constant);
        else
            put_node(writer, next, IN_ARGUMENT);
    }
    put_char(writer->out, ')');
}

/* By the name of its counter, or else by the round, from 0, that its loop is in. */
static void put_recurrence(Writer *writer, const FormulaNode *node)
{
    if (id_exists(node->phi)) {
        put_value_words(writer->out, writer->words, node->phi);
        return;
    }
    put_char(writer->out, '(');
    put_node(writer, part(writer, node, 0), IN_ARGUMENT);
    for (uint32_t i = 1; i < node->operand_count; i++) {
        put(writer->out, i == 1 ? ", stepping by " : ", itself stepping by ");
        put_node(writer, part(writer, node, i), IN_ARGUMENT);
    }
    put(writer->out, " in ");
    put_loop_words(writer->out, writer->words, node->header);
    put_char(writer->out, ')');
}

/* A cast if C has such a type, and otherwise a mask. */
static void put_truncation(Writer *writer, const FormulaNode *node)
{
    bool has_type = node->width >= 8 && int_is_power_of_two(node->width);
    put_format(writer->out, has_type ? "(uint%u_t)" : "(", node->width);
    put_node(writer, part(writer, node, 0), IN_DIVISOR);
    if (!has_type) {
        put(writer->out, " & ");
        put_unsigned(writer->out, int_mask(node->width));
        put_char(writer->out, ')');
    }
}

static void put_operation(Writer *writer, const FormulaNode *node)
{
    if (node->kind == EXPR_ADD) {
        put_sum(writer, node, 0);
    } else if (node->kind == EXPR_MUL) {
        put(writer->out, is_negated(writer, node) ? "-" : "");
        put_product(writer, node);
    } else {
        const FormulaNode *dividend = unwidened(writer, part(writer, node, 0));
        put_node(writer, dividend, dividend->kind == EXPR_ADD ? IN_PRODUCT : IN_SUM);
        put(writer->out, " / ");
        put_node(writer, part(writer, node, 1), IN_DIVISOR);
    }
}

/* Formulas have a fixed greatest depth, so this recursion is bounded. */
static void put_node(Writer *writer, const FormulaNode *node, Setting setting)
{
    node = unwidened(writer, node);
    if (node->kind == EXPR_CONSTANT) {
        put_signed(writer->out, int_signed(node->constant, node->width));
    } else if (node->kind == EXPR_VALUE) {
        put_operand_words(writer->out, writer->words, operand_for(writer, node->value),
                          setting != IN_ARGUMENT);
    } else if (node->kind == EXPR_TRUNC) {
        put_truncation(writer, node);
    } else if (node->kind == EXPR_RECURRENCE) {
        put_recurrence(writer, node);
    } else if (node->kind >= EXPR_UMAX) {
        put_extreme(writer, node);
    } else {
        bool is_loose = setting >= (node->kind == EXPR_MUL ? IN_DIVISOR : IN_PRODUCT);
        put(writer->out, is_loose ? "(" : "");
        put_operation(writer, node);
        put(writer->out, is_loose ? ")" : "");
    }
}

void put_formula_words(Buffer *out, Words *words, const Formula *formula)
{
    Writer writer = writer_new(out, words, formula);
    put_node(&writer, formula_root(formula), IN_ARGUMENT);
}

static void put_formula_plus_one(Buffer *out, Words *words, const Formula *formula)
{
    Writer writer = writer_new(out, words, formula);
    const FormulaNode *root = unwidened(&writer, formula_root(formula));
    if (root->kind == EXPR_ADD) {
        put_sum(&writer, root, 1);
    } else {
        put_node(&writer, root, IN_SUM);
        put(out, " + 1");
    }
}

/* What a loop's condition seldom holds: a store, or a call that gives no result. */
static bool is_statement(const Function *function, const Value *value)
{
    return value->op == OP_STORE || (op_is_call(value->op) && id_equal(value->type, TYPE(VOID)) &&
                                     call_site(function, value)->intrinsic == NOT_INTRINSIC);
}

static bool does_work(const Function *function, BlockId id, bool counting_arithmetic)
{
    const Block *block = block_at(function, id);
    for (ValueId at = {block->first}; at.index + 1 < block->end; at.index++) {
        const Value *value = value_at(function, at);
        if (is_statement(function, value) || (counting_arithmetic && value->op != OP_PHI))
            return true;
    }
    return false;
}

/* Clang gives the branch of a `for` or `while` the place of the loop, and a `break` its own. */
static bool is_break(Words *words, LoopId loop, BlockId test)
{
    const Function *function = words->body.original;
    Place start = place_of_loop(function, words->flow, loop, words->arena);
    Place branch = place_of_value(function, block_terminator(function, test), words->arena);
    return start.line && branch.line > start.line && id_equal(branch.inlined_at, start.inlined_at);
}

/* As in `while (test) body`: the first exit comes before any statement, and there is work after it.
 * Then the body runs once for each backedge, and otherwise once more. */
static bool is_tested_first(Words *words, LoopId id)
{
    const Loop *loop = loop_at(&words->flow->loops, id);
    if (loop->exit_count == 0)
        return false;
    const Function *function = words->body.function;
    BlockId test = loop->exits[0].from;
    if (!dom_dominates(&words->flow->dom, test, loop->round_end))
        return false;
    uint32_t i = 0;
    do {
        if (does_work(function, loop->blocks.items[i], false))
            return false;
    } while (!id_equal(loop->blocks.items[i++], test));
    for (; i < loop->blocks.count; i++)
        if (does_work(function, loop->blocks.items[i], true))
            return !is_break(words, id, test);
    return false;
}

static bool has_one_exiting_block(const Loop *loop)
{
    return id_equal(loop->exits[0].from, loop->exits[loop->exit_count - 1].from);
}

/* True if the number is 1. */
static bool put_number(Buffer *out, Int backedges, bool plus_one)
{
    if (plus_one && backedges == int_mask(INT_MAX_WIDTH))
        put(out, "2^128");
    else
        put_unsigned(out, backedges + plus_one);
    return backedges + plus_one == 1;
}

/* Nobody reads twenty digits, so a huge bound is rounded up to a power of two. */
static bool put_bound(Buffer *out, Int backedges, bool plus_one)
{
    if (backedges < (Int)1 << 40)
        return put_number(out, backedges, plus_one);
    put_format(out, "2^%u", int_bit_length(backedges - !plus_one));
    return false;
}

static void put_count(Buffer *out, Words *words, const Formula *backedges, bool plus_one)
{
    if (plus_one)
        put_formula_plus_one(out, words, backedges);
    else
        put_formula_words(out, words, backedges);
}

void put_runs_words(Buffer *out, Words *words, const LoopFacts *facts)
{
    LoopId id = loop_of(&words->flow->loops, facts->header);
    const Loop *loop = loop_at(&words->flow->loops, id);
    bool tested_first = is_tested_first(words, id);
    /* A round that leaves by a later exit has entered the body, so then the number of backedges
     * does not say how often that ran. */
    bool may_break = tested_first && !has_one_exiting_block(loop);
    bool max_plus_one = !tested_first || (may_break && !facts->bounded_by_first_exit);
    const Formula *exact = may_break ? NULL : facts->exact;
    const Formula *limit = exact ? exact : facts->first_exit;
    Int count;
    if (formula_as_constant(exact, &count)) {
        put(out, "runs ");
        put(out, put_number(out, count, !tested_first) ? " time" : " times");
    } else if (limit && !formula_as_constant(limit, &count) &&
               (limit->count <= MOST_NODES_READ || !facts->bounded)) {
        put(out, exact ? "runs " : "runs up to ");
        put_count(out, words, limit, !tested_first);
        put(out, " times");
        if (facts->bounded) {
            put(out, ", at most ");
            put_bound(out, facts->max, max_plus_one);
        }
    } else if (facts->bounded) {
        put(out, "runs at most ");
        put(out, put_bound(out, facts->max, max_plus_one) ? " time" : " times");
    } else {
        put(out, facts->ends ? "ends, but has no known bound" : "has no known bound");
    }
}
