/* Volatile and atomic accesses. */
#include "generate/author.h"

/* An atomic access needs whole bytes. */
static unsigned atomic_width(const Author *author)
{
    return author->width > 8 && int_is_power_of_two(author->width) ? author->width : 8;
}

static Text any_ordering(Author *author, Text strong)
{
    static const Text scopes[] = {"", "", "", "syncscope(\"singlethread\") "};
    Text scope = PICK(author->tape, scopes), orderings[] = {"monotonic", strong, "seq_cst"};
    return spell(author->arena, "%s%s", scope, PICK(author->tape, orderings));
}

static Text atomic_operand(Author *author)
{
    return resized(author, integer(author, 0), author->width, atomic_width(author));
}

/* Gives the old value. */
static Text exchange_if_equal(Author *author, Text address, Text type, Text a, Text b)
{
    Text pair = compute(author->draft, "cmpxchg ptr %s, %s %s, %s %s %s monotonic, align 1",
                        address, type, a, type, b, any_ordering(author, "acq_rel"));
    return compute(author->draft, "extractvalue { %s, i1 } %s, 0", type, pair);
}

Text shared_load(Author *author, Text address)
{
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 8), width = atomic_width(author);
    Text type = spell(author->arena, "i%u", width), value;
    if (kind < 2)
        return compute(draft, "load volatile %s, ptr %s", author->type, address);
    if (kind < 6) {
        value = compute(draft, "load atomic %s, ptr %s %s, align 1", type, address,
                        kind == 2 ? "unordered" : any_ordering(author, "acquire"));
    } else if (kind == 6) {
        Text fresh = atomic_operand(author), flag = chance(author->tape, 20) ? " volatile" : "";
        value = compute(draft, "atomicrmw%s xchg ptr %s, %s %s %s, align 1", flag, address, type,
                        fresh, any_ordering(author, "release"));
    } else {
        value = exchange_if_equal(author, address, type, "0", atomic_operand(author));
    }
    return resized(author, value, width, author->width);
}

void shared_statement(Author *author, Text address)
{
    static const Text fences[] = {"fence seq_cst", "fence acquire", "fence release",
                                  "fence syncscope(\"singlethread\") seq_cst"};
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 10);
    if (kind < 2) {
        perform(draft, "%s", PICK(author->tape, fences));
    } else if (kind < 4) {
        perform(draft, "store volatile %s %s, ptr %s", author->type, integer(author, 0), address);
    } else if (kind < 6) {
        Text value = atomic_operand(author);
        perform(draft, "store atomic i%u %s, ptr %s %s, align 1", atomic_width(author), value,
                address, any_ordering(author, "release"));
    } else if (kind == 6) {
        Text value = pointer(author, 0);
        keep_pointer(author, compute(draft, "atomicrmw xchg ptr %s, ptr %s %s, align 1", address,
                                     value, any_ordering(author, "acquire")));
    } else if (kind == 7 || kind == 8) {
        Text expected = chance(author->tape, 70)
                            ? compute(draft, "load ptr, ptr %s, align 1", address)
                            : pointer(author, 0);
        Text value = pointer(author, 0);
        keep_pointer(author, exchange_if_equal(author, address, "ptr", expected, value));
    } else {
        use_value(author, shared_load(author, address));
    }
}
