/* Integer and truth values. */
#include "generate/author.h"

Text constant(Author *author, SignedInt number)
{
    char room[48];
    Buffer out = {.bytes = room, .capacity = sizeof room, .arena = author->arena};
    put_signed(&out, int_signed(int_truncate((Int)number, author->width), author->width));
    return str_copy(author->arena, buffer_text(&out)).bytes;
}

/* Mostly near zero or near the sign bit, where rules have their edges. */
Text any_constant(Author *author)
{
    unsigned kind = draw(author->tape, 8);
    if (kind < 4)
        return constant(author, draw(author->tape, 5));
    if (kind == 4)
        return constant(author, -1 - (int64_t)draw(author->tape, 3));
    if (kind == 5)
        return constant(author,
                        (SignedInt)(int_sign_bit(author->width) + draw(author->tape, 4) - 2));
    if (kind == 6 && author->width > 8) {
        Int power = (Int)1 << draw(author->tape, author->width);
        return constant(author, (SignedInt)(power + draw(author->tape, 3) - 1));
    }
    return constant(author, draw(author->tape, 256));
}

static Text flag(Author *author, Text spelling)
{
    return chance(author->tape, author->flag_percent / 2) ? spelling : "";
}

Text wrap_flags(Author *author)
{
    static const Text flags[] = {" nsw", " nuw", " nsw", " nuw", " nuw nsw"};
    return chance(author->tape, author->flag_percent) ? PICK(author->tape, flags) : "";
}

Text any_predicate(Author *author)
{
    static const Text predicates[] = {"eq",  "ne",  "ult", "slt", "ugt", "sgt",
                                      "ule", "sle", "uge", "sge", "ult", "slt"};
    return PICK(author->tape, predicates);
}

/* The first few are the likeliest, so that tests and uses meet on one value. */
unsigned integer_variable(Author *author)
{
    static const uint8_t weighted[] = {0, 1, 2, 0, 1, 3, 0, 1, 2, 4};
    return PICK(author->tape, weighted);
}

unsigned pointer_variable(Author *author)
{
    return INTEGER_VARIABLES + chance(author->tape, 35);
}

unsigned free_variable(Author *author)
{
    unsigned variable = draw(author->tape, INTEGER_VARIABLES);
    for (unsigned i = 0; i < INTEGER_VARIABLES && author->locked >> variable & 1; i++)
        variable = (variable + 1) % INTEGER_VARIABLES;
    return variable;
}

Text binary(Author *author, Text op, Text flags, Text a, Text b)
{
    return compute(author->draft, "%s%s %s %s, %s", op, flags, author->type, a, b);
}

Text compare(Author *author, Text predicate, Text a, Text b)
{
    Text flags = chance(author->tape, author->flag_percent / 6) ? " samesign" : "";
    return compute(author->draft, "icmp%s %s %s %s, %s", flags, predicate, author->type, a, b);
}

static Text leaf(Author *author)
{
    unsigned kind = draw(author->tape, 50);
    if (kind >= 48 && has_theme(author, THEME_POISON))
        return kind == 48 ? "undef" : "poison";
    return kind < 44 ? read_variable(author->draft, integer_variable(author))
                     : any_constant(author);
}

static Text second_operand(Author *author, unsigned depth)
{
    return chance(author->tape, 55) ? integer(author, depth) : any_constant(author);
}

static Text arithmetic_expression(Author *author, unsigned depth)
{
    static const Text wrapping[] = {"add", "add", "sub", "sub", "mul"};
    static const Text dividing[] = {"udiv", "sdiv", "urem", "srem"};
    static const Text shifting[] = {"shl", "lshr", "ashr"};
    static const Text bitwise[] = {"and", "and", "or", "xor"};
    unsigned kind = draw(author->tape, 10);
    Text a = integer(author, depth), b, op, flags;
    if (kind < 5) {
        op = PICK(author->tape, wrapping);
        b = second_operand(author, depth);
        flags = wrap_flags(author);
    } else if (kind < 7) {
        op = PICK(author->tape, bitwise);
        b = second_operand(author, depth);
        flags = op[0] == 'o' ? flag(author, " disjoint") : "";
    } else if (kind < 9) {
        op = PICK(author->tape, shifting);
        b = chance(author->tape, 20)
                ? leaf(author)
                : constant(author,
                           1 + draw(author->tape,
                                    author->width > 8 && kind == 8 ? author->width - 1 : 2));
        flags = op[0] == 's' ? wrap_flags(author) : flag(author, " exact");
    } else {
        op = PICK(author->tape, dividing);
        b = chance(author->tape, 35) ? second_operand(author, depth)
                                     : constant(author, 2 + draw(author->tape, 4));
        flags = op[1] == 'd' ? flag(author, " exact") : "";
    }
    bool swaps = kind < 7 && chance(author->tape, 15);
    return binary(author, op, flags, swaps ? b : a, swaps ? a : b);
}

static Text extend(Author *author, Text value, unsigned from, unsigned to)
{
    Text op = chance(author->tape, 50) ? "sext" : "zext";
    Text flags = op[0] == 'z' ? flag(author, " nneg") : "";
    return compute(author->draft, "%s%s i%u %s to i%u", op, flags, from, value, to);
}

static Text truncate(Author *author, Text value, unsigned from, unsigned to)
{
    return compute(author->draft, "trunc%s i%u %s to i%u", wrap_flags(author), from, value, to);
}

Text resized(Author *author, Text value, unsigned from, unsigned to)
{
    if (from == to)
        return value;
    return from < to ? extend(author, value, from, to)
                     : compute(author->draft, "trunc i%u %s to i%u", from, value, to);
}

Text narrowed(Author *author, Text value)
{
    unsigned narrow = 1 + draw(author->tape, author->width - 1);
    return extend(author, truncate(author, value, author->width, narrow), narrow, author->width);
}

/* Down and up again, or up, through an operation, and down. */
static Text cast_expression(Author *author, unsigned depth)
{
    static const Text ops[] = {"add", "sub", "mul"};
    unsigned width = author->width;
    Text value = integer(author, depth);
    if (width > 64 || chance(author->tape, 35))
        return narrowed(author, value);
    unsigned wide = chance(author->tape, 50) ? width + 1 + draw(author->tape, 4)
                    : width < 32             ? 64
                                             : 128;
    value = extend(author, value, width, wide);
    Text other =
        chance(author->tape, 50) ? extend(author, leaf(author), width, wide) : any_constant(author);
    Text op = PICK(author->tape, ops), flags = wrap_flags(author);
    value = compute(author->draft, "%s%s i%u %s, %s", op, flags, wide, value, other);
    if (chance(author->tape, 25))
        value = compute(author->draft, "lshr i%u %s, 1", wide, value);
    return truncate(author, value, wide, width);
}

static Text call_on_pair(Author *author, Text name, Text result, Text a, Text b)
{
    Text type = author->type;
    Text callee = overloaded(author, name, result, spell(author->arena, "%s, %s", type, type));
    return compute(author->draft, "call %s %s(%s %s, %s %s)", result, callee, type, a, type, b);
}

/* Returns the overflow bit, and sets `*result` to the wrapped number. */
static Text overflow_pair(Author *author, Text name, Text *result)
{
    Text pair_type = spell(author->arena, "{ %s, i1 }", author->type);
    Text a = integer(author, draw(author->tape, 2)), b = second_operand(author, 0);
    Text pair = call_on_pair(author, name, pair_type, a, b);
    *result = compute(author->draft, "extractvalue %s %s, 0", pair_type, pair);
    return compute(author->draft, "extractvalue %s %s, 1", pair_type, pair);
}

static Text any_overflow(Author *author, Text *result)
{
    static const Text names[] = {"uadd.with.overflow", "sadd.with.overflow", "usub.with.overflow",
                                 "ssub.with.overflow", "umul.with.overflow", "smul.with.overflow"};
    return overflow_pair(author, PICK(author->tape, names), result);
}

static Text intrinsic_expression(Author *author, unsigned depth)
{
    static const Text pairs[] = {"umin",   "umax",     "smin",     "smax",     "umin",    "smax",
                                 "expect", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"};
    static const Text flagged[] = {"abs", "ctlz", "cttz"};
    static const Text single[] = {"ctpop", "bitreverse", "bswap"};
    static const Text funnels[] = {"fshl", "fshr"};
    Text type = author->type, a = integer(author, depth);
    unsigned kind = draw(author->tape, 12);
    if (kind < 7) {
        Text name = PICK(author->tape, pairs);
        return call_on_pair(author, name, type, a,
                            name[0] == 'e' ? "0" : second_operand(author, 0));
    }
    if (kind < 9) {
        Text callee = overloaded(author, PICK(author->tape, flagged), type,
                                 spell(author->arena, "%s, i1", type));
        return compute(author->draft, "call %s %s(%s %s, i1 %s)", type, callee, type, a,
                       chance(author->tape, 40) ? "true" : "false");
    }
    if (kind == 9)
        return compute(
            author->draft, "call %s %s(%s %s)", type,
            overloaded(author, single[draw(author->tape, author->width % 16 ? 2 : 3)], type, type),
            type, a);
    if (kind == 10) {
        Text name = spell(author->arena, "%scmp.%s", chance(author->tape, 50) ? "s" : "u", type);
        return call_on_pair(author, name, type, a, leaf(author));
    }
    Text callee = overloaded(author, PICK(author->tape, funnels), type,
                             spell(author->arena, "%s, %s, %s", type, type, type));
    Text b = leaf(author), c = second_operand(author, 0);
    return compute(author->draft, "call %s %s(%s %s, %s %s, %s %s)", type, callee, type, a, type, b,
                   type, c);
}

/* Often between the two sides of its own test, as minima, maxima and clamps are. */
static Text select_expression(Author *author, unsigned depth)
{
    Text a = integer(author, depth), b = second_operand(author, depth), test;
    if (chance(author->tape, 50)) {
        Text predicate = any_predicate(author);
        test = compare(author, predicate, a, chance(author->tape, 30) ? any_constant(author) : b);
    } else {
        test = condition(author, depth);
    }
    bool swaps = chance(author->tape, 50);
    return compute(author->draft, "select i1 %s, %s %s, %s %s", test, author->type, swaps ? b : a,
                   author->type, swaps ? a : b);
}

static Text address_expression(Author *author)
{
    unsigned kind = draw(author->tape, 4);
    unsigned width = kind == 1   ? author->target->pointer_width
                     : kind == 2 ? author->width
                                 : author->target->index_width;
    Text cast = kind == 3 ? "ptrtoaddr" : "ptrtoint";
    Text value = compute(author->draft, "%s ptr %s to i%u", cast, pointer(author, 1), width);
    if (!chance(author->tape, 40)) {
        Text other = compute(author->draft, "%s ptr %s to i%u", cast, pointer(author, 0), width);
        value = compute(author->draft, "sub i%u %s, %s", width, value, other);
    }
    return resized(author, value, width, author->width);
}

Text integer(Author *author, unsigned depth)
{
    unsigned kind = depth-- ? draw(author->tape, 32) : 0;
    if (kind < 6)
        return leaf(author);
    if (kind < 8)
        return select_expression(author, depth);
    if (kind < 10)
        return cast_expression(author, depth);
    if (kind == 10)
        return extend(author, condition(author, depth), 1, author->width);
    if (kind == 11 && has_theme(author, THEME_POISON))
        return compute(author->draft, "freeze %s %s", author->type, integer(author, depth));
    if (kind < 17 && has_theme(author, THEME_INTRINSICS))
        return intrinsic_expression(author, depth);
    if (kind == 17 && has_theme(author, THEME_INTRINSICS) && author->width < INT_MAX_WIDTH) {
        Text result, overflows = any_overflow(author, &result);
        return chance(author->tape, 50) ? result
                                        : compute(author->draft, "select i1 %s, %s 0, %s %s",
                                                  overflows, author->type, author->type, result);
    }
    if (kind >= 18 && kind < 22 && has_theme(author, THEME_MEMORY))
        return load_element(author, kind < 20 ? pointer(author, 1)
                                              : array_element(author, integer(author, depth)));
    if (kind == 22 && has_theme(author, THEME_MEMORY) &&
        chance(author->tape, has_theme(author, THEME_CASTS) ? 100 : 40))
        return address_expression(author);
    if (kind >= 24 && kind < 30 && author->pair_type)
        return lane_of_pair(author, depth + 1);
    if (kind == 23 && has_theme(author, THEME_OUTSIDE))
        return compute(author->draft, "call %s %s()", author->type, outsider(author, SOURCE));
    return arithmetic_expression(author, depth);
}

/* As clang writes `&&` and `||`: a phi of a constant and the second test. */
static Text short_circuit(Draft *draft, Text a, Text b, bool is_and)
{
    unsigned first = draft->current, second = new_block(draft), join = new_block(draft);
    branch(draft, a, is_and ? second : join, is_and ? join : second, "");
    open_block(draft, second);
    go_to(draft, join, "");
    open_block(draft, join);
    return compute(draft, "phi i1 [ %s, %%b%u ], [ %s, %%b%u ]", is_and ? "false" : "true", first,
                   b, second);
}

Text combine_conditions(Author *author, Text a, Text b, bool is_and)
{
    if (author->draft->block_count < MAX_BLOCKS / 4 && chance(author->tape, 30))
        return short_circuit(author->draft, a, b, is_and);
    if (chance(author->tape, 50))
        return compute(author->draft,
                       is_and ? "select i1 %s, i1 %s, i1 false" : "select i1 %s, i1 true, i1 %s", a,
                       b);
    return compute(author->draft, "%s i1 %s, %s", is_and ? "and" : "or", a, b);
}

/* "Overflowed or the product is not zero", its negation, and their near misses. */
static Text product_test(Author *author)
{
    Text name = chance(author->tape, 15) ? "smul.with.overflow" : "umul.with.overflow";
    Text product, overflows = overflow_pair(author, name, &product);
    bool is_negated = chance(author->tape, 50);
    if (is_negated != chance(author->tape, 10))
        overflows = compute(author->draft, "xor i1 %s, true", overflows);
    Text test = compare(author, is_negated != chance(author->tape, 10) ? "eq" : "ne", product, "0");
    if (chance(author->tape, 40))
        write_variable(author->draft, free_variable(author), product);
    bool swaps = chance(author->tape, 50);
    return combine_conditions(author, swaps ? test : overflows, swaps ? overflows : test,
                              is_negated != chance(author->tape, 10));
}

Text condition(Author *author, unsigned depth)
{
    unsigned kind = draw(author->tape, 24);
    if (kind >= 20 && depth) {
        Text a = condition(author, depth - 1), b = condition(author, depth - 1);
        return combine_conditions(author, a, b, kind & 1);
    }
    if (kind == 19 && depth)
        return compute(author->draft, "xor i1 %s, true", condition(author, depth - 1));
    if (kind >= 16 && kind < 19 && has_theme(author, THEME_MEMORY))
        return pointer_condition(author);
    if (kind >= 13 && kind < 16 && has_theme(author, THEME_INTRINSICS) &&
        author->width < INT_MAX_WIDTH) {
        Text result;
        Text test = kind == 13 ? product_test(author) : any_overflow(author, &result);
        if (kind == 14)
            write_variable(author->draft, free_variable(author), result);
        return test;
    }
    if (kind == 12 && chance(author->tape, 40))
        return truncate(author, leaf(author), author->width, 1);
    Text a = integer(author, depth && chance(author->tape, 40));
    Text b = second_operand(author, depth && chance(author->tape, 20));
    Text test = compare(author, any_predicate(author), a, b);
    bool freezes = has_theme(author, THEME_POISON) && chance(author->tape, 8);
    return freezes ? compute(author->draft, "freeze i1 %s", test) : test;
}
