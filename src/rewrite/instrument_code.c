#include "rewrite/instrument_code.h"

#include <stdarg.h>

#include "ir/name.h"
#include "source/place.h"

/* A larger count is not evaluated: it would be written out again at each exit. */
enum { LARGEST_FORMULA = 64, MOST_LOADS_TRIED = 8, COUNTER_WIDTH = 64 };

/* An integer operand in the new lines. */
typedef struct {
    const char *text;
    unsigned width;
} Term;

static const char *finished(Buffer *text)
{
    put_char(text, 0);
    return text->bytes;
}

/* Takes `%s`, `%u` for an unsigned, `%t` for a Term with its type and `%n` for one without. */
static void put_code(Buffer *out, const char *format, va_list arguments)
{
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        put_str(out, (Str){format, (size_t)(mark - format)});
        if (mark[1] == 's') {
            put(out, va_arg(arguments, const char *));
        } else if (mark[1] == 'u') {
            put_unsigned(out, va_arg(arguments, unsigned));
        } else {
            Term term = va_arg(arguments, Term);
            if (mark[1] == 't')
                put_format(out, "i%u ", term.width);
            put(out, term.text);
        }
    }
    put(out, format);
    put_char(out, '\n');
}

static void perform(Coder *coder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put(&coder->lines, "  ");
    put_code(&coder->lines, format, arguments);
    va_end(arguments);
}

static const char *numbered(Coder *coder, const char *prefix, Int number)
{
    Buffer text = {.arena = coder->work};
    put(&text, prefix);
    put_unsigned(&text, number);
    return finished(&text);
}

static Term compute(Coder *coder, unsigned width, const char *format, ...)
{
    Term result = {numbered(coder, "%irfacts.", coder->name_count++), width};
    va_list arguments;
    va_start(arguments, format);
    put_format(&coder->lines, "  %s = ", result.text);
    put_code(&coder->lines, format, arguments);
    va_end(arguments);
    return result;
}

static Term literal(Coder *coder, Int bits, unsigned width)
{
    SignedInt number = int_signed(int_truncate(bits, width), width);
    return (Term){numbered(coder, number < 0 ? "-" : "", number < 0 ? -(Int)number : (Int)number),
                  width};
}

static Term binary(Coder *coder, const char *op, Term a, Term b)
{
    return compute(coder, a.width, "%s %t, %n", op, a, b);
}

static Term compare(Coder *coder, Predicate predicate, Term a, Term b)
{
    return compute(coder, 1, "icmp %s %t, %n", predicate_spelling[predicate], a, b);
}

static Term choose(Coder *coder, Term condition, Term a, Term b)
{
    return compute(coder, a.width, "select %t, %t, %t", condition, a, b);
}

static Term resize(Coder *coder, Term term, unsigned width, bool is_signed)
{
    if (term.width == width)
        return term;
    const char *op = width < term.width ? "trunc" : is_signed ? "sext" : "zext";
    return compute(coder, width, "%s %t to i%u", op, term, width);
}

static void place_lines(Coder *coder, ValueId before)
{
    Str text = str_copy(coder->keep, buffer_text(&coder->lines));
    vec_push(coder->keep, coder->edits, (Edit){.kind = EDIT_TEXT, .at = before, .text = text});
    coder->lines.length = 0;
}

/* Other address spaces may have no stable addresses, and other constants no name that we keep.
 * Even a plain pointer may be too wide for our numbers. */
static bool is_readable(const Coder *coder, ValueId id)
{
    const Value *value = value_at(coder->function, id);
    bool has_name = !value_is_constant(coder->function, id) || value->op == OP_INT ||
                    value->op == OP_GLOBAL || value->op == OP_NULL;
    return has_name && (type_int_width(value->type) || id_equal(value->type, TYPE(PTR))) &&
           function_type_at(coder->function, value->type)->width <= INT_MAX_WIDTH;
}

/* Frozen, so that all uses of an undef agree, and a check adds no undefined behaviour. Facts
 * describe the address of a pointer, so any other bits are cleared. */
static Term read_value(Coder *coder, ValueId id)
{
    const Value *value = value_at(coder->function, id);
    Buffer name = {.arena = coder->work};
    put_value_name(&name, coder->function, id);
    Term term = {finished(&name), function_type_at(coder->function, value->type)->width};
    if (value->op == OP_INT)
        return term;
    if (id_equal(value->type, TYPE(PTR))) {
        unsigned address_width = function_type_at(coder->function, value->type)->index_width;
        term = compute(coder, term.width, "ptrtoint ptr %n to i%u", term, term.width);
        if (address_width < term.width)
            term = binary(coder, "and", term, literal(coder, int_mask(address_width), term.width));
    }
    return compute(coder, term.width, "freeze %t", term);
}

/* The first instruction from `index` on before which lines may stand. The phis and the pad of a
 * block come first, and may be many, so their end is found by bisection. */
static ValueId first_opening(const Function *function, uint32_t index)
{
    uint32_t last = block_terminator(function, function->values[index].block).index;
    while (index < last) {
        uint32_t middle = index + (last - index) / 2;
        if (function->values[middle].op == OP_PHI || function->values[middle].op == OP_LANDINGPAD)
            index = middle + 1;
        else
            last = middle;
    }
    return (ValueId){index};
}

static ValueId opening_after(const Coder *coder, ValueId id)
{
    const Function *function = coder->function;
    const Value *value = value_at(function, id);
    if (value_is_argument(function, id))
        return (ValueId){function->argument_count};
    if (!op_is_terminator(value->op))
        return first_opening(function, id.index + 1);
    BlockId next = block_successor(function, value->block, 0);
    bool is_only_way = cfg_predecessors(&coder->flow->cfg, next).count == 1 &&
                       cfg_is_reachable(&coder->flow->cfg, value->block);
    return is_only_way ? first_opening(function, block_at(function, next)->first) : NO_VALUE;
}

/* Nothing may come between a `musttail` call, or a deoptimisation, and its `ret`. */
static bool is_opening(const Function *function, ValueId before)
{
    if (!id_exists(before))
        return false;
    if (before.index == block_at(function, value_at(function, before)->block)->first)
        return true;
    const Value *previous = &function->values[before.index - 1];
    bool may_deoptimise = value_intrinsic(function, previous) == INTRINSIC_OTHER &&
                          value_at(function, before)->op == OP_RET;
    return previous->op != OP_CALL || !(previous->flags & FLAG_MUSTTAIL || may_deoptimise);
}

bool code_fits_function(const Function *function)
{
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++)
        if (function->values[i].op == OP_CATCHSWITCH || function->values[i].op == OP_CLEANUPPAD)
            return false;
    return function->is_defined && !attrs_have(function->attrs->function, NAKED) &&
           function->module->types->layout.alloca_address_space == 0;
}

/* A range that wraps round zero is written in signed numbers. */
static bool reads_signed(const Check *check)
{
    return check->kind == CHECK_RANGE && check->range.first > check->range.last;
}

static void put_value_fact(Buffer *out, const Function *function, const Check *check)
{
    bool is_pointer = value_is_pointer(function, check->value);
    AttrRange range = check->range;
    put_value_name(out, function, check->value);
    if (check->kind == CHECK_NO_WRAP) {
        put(out, check->flag == FLAG_NSW ? " has no signed wrap" : " has no unsigned wrap");
    } else if (check->kind == CHECK_BITS && is_pointer && !check->bits.ones &&
               int_is_power_of_two(check->bits.zeros + 1)) {
        put(out, " is aligned to ");
        put_unsigned(out, check->bits.zeros + 1);
    } else if (check->kind == CHECK_BITS) {
        put(out, " masked with ");
        put_unsigned(out, check->bits.zeros | check->bits.ones);
        put(out, " is ");
        put_unsigned(out, check->bits.ones);
    } else if (range.first == 1 && range.last == int_mask(range.width) && range.width > 1) {
        put(out, is_pointer ? " is not null" : " is not zero");
    } else {
        put(out, " is in ");
        put_interval(out, range, "..");
    }
}

static void put_copy_name(Buffer *out, const void *context, ValueId value)
{
    const Body *body = context;
    ValueId original = body_original(body, value);
    put_value_name(out, body->original, id_exists(original) ? original : body_slot_of(body, value));
}

static void put_loop_fact(Buffer *out, const Coder *coder, const Check *check)
{
    put(out, "loop ");
    put_block_name(out, coder->function, check->header);
    put(out, check->kind == CHECK_AT_MOST ? " takes at most " : " takes exactly ");
    if (check->formula)
        put_formula(
            out, check->formula,
            (FormulaStyle){.as_count = true, .put_name = put_copy_name, .context = coder->body});
    else
        put_unsigned(out, check->number);
    put(out, " backedges");
}

static Place place_of_check(const Coder *coder, const Check *check)
{
    if (id_exists(check->header))
        return place_of_loop(coder->function, coder->flow,
                             loop_headed_by(&coder->flow->loops, check->header), coder->work);
    ValueId at = id_exists(check->before) ? check->before : check->value;
    Place place = place_of_value(coder->function, at, coder->work);
    return place.line ? place : place_of_function(coder->function, coder->work);
}

/* Defines the message of a check, and returns its name. */
static const char *define_message(Coder *coder, const Check *check)
{
    Buffer text = {.arena = coder->work}, name = {.arena = coder->work};
    Place place = place_of_check(coder, check);
    if (place.line) {
        put_place(&text, place);
        put(&text, ": ");
    }
    put(&text, check->is_claim ? "false claim in " : "false fact, or undefined behaviour, in ");
    put_function_name(&text, coder->function);
    put(&text, ": ");
    if (id_exists(check->header))
        put_loop_fact(&text, coder, check);
    else
        put_value_fact(&text, coder->function, check);
    put_char(&text, 0);

    put_format(&name, "@irfacts.%u.%u", coder->function->id.index, coder->name_count++);
    put_str(coder->messages, buffer_text(&name));
    put_format(coder->messages, " = private unnamed_addr constant [%zu x i8] c", text.length);
    put_quoted_name(coder->messages, buffer_text(&text)); /* its zero byte makes sure of quotes */
    put_char(coder->messages, '\n');
    return finished(&name);
}

static void call_check(Coder *coder, Term holds, const char *message, Term seen, ValueId before)
{
    seen = resize(coder, seen, COUNTER_WIDTH, false);
    perform(coder, "call void @irfacts.check(%t, ptr %s, %t)", holds, message, seen);
    place_lines(coder, before);
}

static bool code_value(Coder *coder, const Check *check)
{
    ValueId before = id_exists(check->before) ? check->before : opening_after(coder, check->value);
    if (!is_readable(coder, check->value) || !is_opening(coder->function, before))
        return false;
    Term seen = read_value(coder, check->value), holds;
    unsigned width = seen.width;
    if (check->kind == CHECK_RANGE) {
        Term offset = binary(coder, "sub", seen, literal(coder, check->range.first, width));
        holds = compare(coder, ICMP_ULE, offset,
                        literal(coder, check->range.last - check->range.first, width));
    } else {
        Term known =
            binary(coder, "and", seen, literal(coder, check->bits.zeros | check->bits.ones, width));
        holds = compare(coder, ICMP_EQ, known, literal(coder, check->bits.ones, width));
    }
    seen = resize(coder, seen, COUNTER_WIDTH, reads_signed(check));
    call_check(coder, holds, define_message(coder, check), seen, before);
    return true;
}

/* Does the operation again at twice the width, where it cannot wrap. */
static bool code_no_wrap(Coder *coder, const Check *check)
{
    const Function *function = coder->function;
    const Value *value = value_at(function, check->value);
    bool may_wrap = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_MUL ||
                    value->op == OP_SHL || value->op == OP_TRUNC;
    for (uint32_t i = 0; may_wrap && i < value->operand_count; i++)
        may_wrap = is_readable(coder, operand(function, value, i));
    if (!may_wrap)
        return false;
    bool is_signed = check->flag == FLAG_NSW;
    unsigned width = type_int_width(value->type);
    Term whole = read_value(coder, operand(function, value, 0));
    if (value->op != OP_TRUNC) {
        Term right = read_value(coder, operand(function, value, 1));
        right = resize(coder, right, 2 * width, is_signed && value->op != OP_SHL);
        whole = binary(coder, op_info[value->op].spelling,
                       resize(coder, whole, 2 * width, is_signed), right);
    }
    Term kept = resize(coder, resize(coder, whole, width, false), whole.width, is_signed);
    Term holds = compare(coder, ICMP_EQ, kept, whole);
    call_check(coder, holds, define_message(coder, check),
               resize(coder, whole, COUNTER_WIDTH, is_signed), check->value);
    return true;
}

static const char *counter_of(Coder *coder, BlockId header)
{
    return numbered(coder, "%irfacts.rounds.", header.index);
}

static Term read_rounds(Coder *coder, BlockId header)
{
    return compute(coder, COUNTER_WIDTH, "load i64, ptr %s", counter_of(coder, header));
}

/* A block outside the loop that may go to its header sets the counter to -1, and the header adds
 * one. If the block goes elsewhere no harm is done: the header runs before the counter is read. */
static void add_counters(Coder *coder)
{
    const Function *function = coder->function;
    const LoopForest *forest = &coder->flow->loops;
    coder->has_counters = true;
    for (uint32_t i = 0; i < forest->count; i++)
        perform(coder, "%s = alloca i64", counter_of(coder, forest->loops[i].header));
    place_lines(coder, (ValueId){function->argument_count});
    for (uint32_t i = 0; i < forest->count; i++) {
        BlockId header = forest->loops[i].header;
        Term next =
            binary(coder, "add", read_rounds(coder, header), literal(coder, 1, COUNTER_WIDTH));
        perform(coder, "store %t, ptr %s", next, counter_of(coder, header));
        place_lines(coder, first_opening(function, block_at(function, header)->first));
        BlockList sources = cfg_predecessors(&coder->flow->cfg, header);
        for (uint32_t k = 0; k < sources.count; k++) {
            if (loop_contains(forest, (LoopId){i}, sources.items[k]))
                continue;
            perform(coder, "store i64 -1, ptr %s", counter_of(coder, header));
            place_lines(coder, block_terminator(function, sources.items[k]));
        }
    }
}

static void index_loads(Coder *coder)
{
    const Body *body = coder->body;
    coder->first_load = NEW_NONE(coder->work, ValueId, body->function->value_count);
    coder->next_load = NEW_RAW(coder->work, ValueId, body->original->instruction_end);
    for (uint32_t i = body->original->instruction_end; i-- > 0;) {
        ValueId value = body_value(body, (ValueId){i});
        if (id_exists(value)) {
            coder->next_load[i] = coder->first_load[value.index];
            coder->first_load[value.index] = (ValueId){i};
        }
    }
}

/* A value of the function as it was read that equals a value of the copy, and is defined at `at`.
 */
static ValueId original_at(Coder *coder, ValueId value, ValueId at)
{
    if (!coder->first_load)
        index_loads(coder);
    ValueId original = coder->first_load[value.index];
    for (int tried = 0; id_exists(original) && tried < MOST_LOADS_TRIED; tried++) {
        if (is_readable(coder, original) &&
            flow_precedes(coder->function, coder->flow, original, at))
            return original;
        original = original.index < coder->function->instruction_end
                       ? coder->next_load[original.index]
                       : NO_VALUE;
    }
    return NO_VALUE;
}

static Term combine(Coder *coder, ExprKind kind, Term a, Term b)
{
    static const Predicate keeps_first[] = {[EXPR_UMAX] = ICMP_UGT,
                                            [EXPR_SMAX] = ICMP_SGT,
                                            [EXPR_UMIN] = ICMP_ULT,
                                            [EXPR_SMIN] = ICMP_SLT,
                                            [EXPR_UMIN_SEQ] = ICMP_ULT};
    if (kind == EXPR_ADD || kind == EXPR_MUL)
        return binary(coder, kind == EXPR_ADD ? "add" : "mul", a, b);
    if (kind != EXPR_UDIV)
        return choose(coder, compare(coder, keeps_first[kind], a, b), a, b);
    Term zero = literal(coder, 0, a.width), by_zero = compare(coder, ICMP_EQ, b, zero);
    Term divisor = choose(coder, by_zero, literal(coder, 1, a.width), b);
    return choose(coder, by_zero, zero, binary(coder, "udiv", a, divisor));
}

/* Has no text if the node cannot be computed at `at`. */
static Term code_node(Coder *coder, const FormulaNode *node, const Term *terms, ValueId at)
{
    if (node->kind == EXPR_CONSTANT)
        return literal(coder, node->constant, node->width);
    if (node->kind == EXPR_VALUE) {
        ValueId original = original_at(coder, node->value, at);
        return id_exists(original) ? resize(coder, read_value(coder, original), node->width, false)
                                   : (Term){0};
    }
    Term term = terms[node->operands[0]];
    if (node->kind == EXPR_RECURRENCE) {
        if (node->operand_count > 2)
            return (Term){0};
        Term rounds = resize(coder, read_rounds(coder, node->header), node->width, false);
        return binary(coder, "add", term, binary(coder, "mul", terms[node->operands[1]], rounds));
    }
    for (uint32_t i = 1; i < node->operand_count; i++)
        term = combine(coder, node->kind, term, terms[node->operands[i]]);
    return resize(coder, term, node->width, node->kind == EXPR_SEXT);
}

static Term code_count(Coder *coder, const Check *check, ValueId at)
{
    const Formula *formula = check->formula;
    if (!formula)
        return literal(coder, check->number,
                       check->number >> COUNTER_WIDTH ? INT_MAX_WIDTH : COUNTER_WIDTH);
    Term terms[LARGEST_FORMULA], count = {0};
    for (uint32_t i = 0; formula->count <= LARGEST_FORMULA && i < formula->count; i++) {
        count = terms[i] = code_node(coder, &formula->nodes[i], terms, at);
        if (!count.text)
            break;
    }
    if (count.text)
        return resize(coder, count, MAX_OF(count.width, COUNTER_WIDTH), false);
    coder->lines.length = 0;
    return count;
}

/* Whether a `br` or `switch` is about to leave the loop. */
static Term code_leaves(Coder *coder, LoopId loop, const Value *terminator)
{
    const Function *function = coder->function;
    Term subject = read_value(coder, operand(function, terminator, 0));
    BlockId first = block_successor(function, terminator->block, 0);
    bool first_leaves = !loop_contains(&coder->flow->loops, loop, first);
    Term leaves = literal(coder, first_leaves, 1);
    for (uint32_t i = 1; i < block_at(function, terminator->block)->successor_count; i++) {
        BlockId target = block_successor(function, terminator->block, i);
        if (loop_contains(&coder->flow->loops, loop, target) != first_leaves)
            continue;
        Term label = terminator->op == OP_BR ? literal(coder, 0, 1)
                                             : read_value(coder, operand(function, terminator, i));
        leaves = binary(coder, "xor", leaves, compare(coder, ICMP_EQ, subject, label));
    }
    return leaves;
}

/* At each exit the count is not yet passed, and is reached if the loop leaves there. */
static void code_exits(Coder *coder, const Check *check, const char *message)
{
    const Function *function = coder->function;
    LoopId id = loop_headed_by(&coder->flow->loops, check->header);
    const Loop *loop = loop_at(&coder->flow->loops, id);
    for (uint32_t i = 0; i < loop->exit_count; i++) {
        ValueId at = block_terminator(function, loop->exits[i].from);
        const Value *terminator = value_at(function, at);
        if ((i && id_equal(loop->exits[i - 1].from, loop->exits[i].from)) ||
            (terminator->op != OP_BR && terminator->op != OP_SWITCH) ||
            !terminator->operand_count || !is_readable(coder, operand(function, terminator, 0)))
            continue;
        Term count = code_count(coder, check, at);
        if (!count.text)
            continue;
        Term rounds = resize(coder, read_rounds(coder, check->header), count.width, false);
        Term leaves = code_leaves(coder, id, terminator);
        Term reached = compare(coder, ICMP_EQ, rounds, count);
        Term within = compare(coder, ICMP_ULE, rounds, count);
        call_check(coder, choose(coder, leaves, reached, within), message, rounds, at);
    }
}

static bool code_loop(Coder *coder, const Check *check)
{
    if (!id_exists(loop_headed_by(&coder->flow->loops, check->header)))
        return false;
    if (!coder->has_counters)
        add_counters(coder);
    const char *message = define_message(coder, check);
    if (check->kind == CHECK_EXACTLY)
        code_exits(coder, check, message);
    if (!check->formula) {
        ValueId at =
            first_opening(coder->function, block_at(coder->function, check->header)->first);
        Term count = code_count(coder, check, at);
        Term rounds = resize(coder, read_rounds(coder, check->header), count.width, false);
        call_check(coder, compare(coder, ICMP_ULE, rounds, count), message, rounds, at);
    }
    return true;
}

bool code_check(Coder *coder, const Check *check)
{
    if (id_exists(check->header))
        return code_loop(coder, check);
    return check->kind == CHECK_NO_WRAP ? code_no_wrap(coder, check) : code_value(coder, check);
}
