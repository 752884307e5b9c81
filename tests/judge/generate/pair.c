/* Values of two lanes: a vector, or an aggregate whose second member may be a pointer. */
#include "generate/author.h"

static bool is_vector(const Author *author)
{
    return author->pair_type[0] == '<';
}

static bool has_pointer(const Author *author)
{
    return strstr(author->pair_type, "ptr") != NULL;
}

static Text vector_index(Author *author)
{
    return chance(author->tape, 25) ? integer(author, 0) : constant(author, draw(author->tape, 2));
}

static Text with_lane(Author *author, Text whole)
{
    bool is_second = chance(author->tape, 50), is_pointer = is_second && has_pointer(author);
    Text type = author->type, lane = is_pointer ? pointer(author, 0) : integer(author, 0);
    if (is_vector(author))
        return compute(author->draft, "insertelement %s %s, %s %s, %s %s", author->pair_type, whole,
                       type, lane, type, vector_index(author));
    return compute(author->draft, "insertvalue %s %s, %s %s, %u", author->pair_type, whole,
                   is_pointer ? "ptr" : type, lane, is_second);
}

static Text vector_expression(Author *author, Text a, Text b)
{
    static const Text ops[] = {"add", "sub", "mul", "shl", "and", "or", "lshr", "udiv", "srem"};
    static const Text masks[] = {"zeroinitializer", "<i32 1, i32 1>", "<i32 poison, i32 1>"};
    Draft *draft = author->draft;
    Text type = author->pair_type;
    unsigned kind = draw(author->tape, COUNT_OF(ops) + 4);
    if (kind < COUNT_OF(ops))
        return compute(draft, "%s%s %s %s, %s", ops[kind], kind < 4 ? wrap_flags(author) : "", type,
                       a, b);
    if (kind % 2)
        return compute(draft, "shufflevector %s %s, %s %s, <2 x i32> %s", type, a, type, b,
                       PICK(author->tape, masks));
    Text test = compute(draft, "icmp %s %s %s, %s", any_predicate(author), type, a, b);
    return compute(draft, "select <2 x i1> %s, %s %s, %s %s", test, type, a, type, pair(author, 0));
}

Text pair(Author *author, unsigned depth)
{
    static const Text constants[] = {"zeroinitializer", "poison", "undef"};
    Draft *draft = author->draft;
    Text type = author->pair_type;
    unsigned kind = draw(author->tape, depth-- ? 20 : 5);
    if (kind < 5)
        return kind < 4 ? read_variable(draft, PAIR_VARIABLE) : PICK(author->tape, constants);
    Text whole = pair(author, depth);
    if (kind == 5)
        return compute(draft, "freeze %s %s", type, whole);
    if (kind == 6 && has_theme(author, THEME_MEMORY))
        return compute(draft, "load %s, ptr %s, align 1", type, pointer(author, 0));
    if (kind < 9) {
        Text test = condition(author, 0);
        return compute(draft, "select i1 %s, %s %s, %s %s", test, type, whole, type,
                       pair(author, 0));
    }
    return kind >= 13 && is_vector(author) ? vector_expression(author, whole, pair(author, depth))
                                           : with_lane(author, whole);
}

Text lane_of_pair(Author *author, unsigned depth)
{
    Text type = author->pair_type, whole = pair(author, depth);
    if (!is_vector(author))
        return compute(author->draft, "extractvalue %s %s, %u", type, whole,
                       !has_pointer(author) && chance(author->tape, 50));
    if (!chance(author->tape, 15))
        return compute(author->draft, "extractelement %s %s, %s %s", type, whole, author->type,
                       vector_index(author));
    whole = compute(author->draft, "bitcast %s %s to i%u", type, whole, 2 * author->width);
    return resized(author, whole, 2 * author->width, author->width);
}

void pair_statement(Author *author)
{
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 8);
    Text type = author->pair_type, whole = pair(author, 2);
    if (kind == 7 && has_theme(author, THEME_MEMORY)) {
        perform(draft, "store %s %s, ptr %s, align 1", type, whole, pointer(author, 1));
    } else if (kind >= 5) {
        Text callee = outsider(author, TAKE_PAIR);
        perform(draft, "call void %s(%s%s %s)", callee, type,
                chance(author->tape, 60) ? " noundef" : "", whole);
    } else if (kind >= 3 && has_pointer(author)) {
        keep_pointer(author, compute(draft, "extractvalue %s %s, 1", type, whole));
    } else {
        write_variable(draft, PAIR_VARIABLE, whole);
    }
}
