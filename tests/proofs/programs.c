/* Seeded functions in which few values are compared and subtracted again and again, so that ranges
 * and relations have much to decide. A switch at the end can return any one of them, so a wrong
 * flag is not hidden by the poison of another value. */
#include "proofs/proofs.h"

enum { ARGUMENTS = 3, STEPS = 12 };

typedef struct {
    Buffer *out;
    uint64_t seed;
    uint32_t values, tests, block; /* how many there are of %v and %t; the present %b */
} Writer;

#define PICK(writer, list) ((list)[random_below(&(writer)->seed, COUNT_OF(list))])

static void put_value(Writer *w)
{
    put_format(w->out, "%%v%u", random_below(&w->seed, w->values));
}

static void put_operands(Writer *w, const char *separator)
{
    static const int constants[] = {0, 1, 1, 2, 3, 6, 7, 15, 100, 127, -1, -1, -2, -8, -128};
    put(w->out, " i$ ");
    put_value(w);
    put(w->out, separator);
    if (random_below(&w->seed, 5) < 2)
        put_signed(w->out, PICK(w, constants));
    else
        put_value(w);
}

static void put_comparison(Writer *w)
{
    put_format(w->out, "  %%t%u = icmp %s", w->tests++,
               random_below(&w->seed, 10) ? "" : "samesign ");
    put(w->out, PICK(w, predicate_words));
    put_operands(w, ", ");
    put(w->out, "\n");
}

/* The number of a new truth value. */
static uint32_t put_test(Writer *w)
{
    static const char *const forms[][3] = {{"and i1 ", ", ", ""},
                                           {"or i1 ", ", ", ""},
                                           {"select i1 ", ", i1 ", ", i1 false"},
                                           {"select i1 ", ", i1 true, i1 ", ""}};
    put_comparison(w);
    if (random_below(&w->seed, 4) == 0) {
        put_comparison(w);
        const char *const *form = PICK(w, forms);
        put_format(w->out, "  %%t%u = %s%%t%u%s%%t%u%s\n", w->tests, form[0], w->tests - 2, form[1],
                   w->tests - 1, form[2]);
        w->tests++;
    }
    return w->tests - 1;
}

static void put_operation(Writer *w)
{
    static const char *const operations[] = {
        "add", "add",  "add nsw", "add nuw", "sub",         "sub", "sub", "sub nsw", "sub nuw",
        "and", "lshr", "ashr",    "or",      "or disjoint", "xor", "shl", "shl nsw"};
    static const char *const costly[] = {"mul", "mul nsw", "udiv", "urem", "sdiv", "srem"};
    static const char *const choices[] = {"umin", "umax", "smin", "smax"};
    uint32_t kind = random_below(&w->seed, 10);
    put_format(w->out, "  %%v%u = ", w->values);
    if (kind == 0)
        put_format(w->out, "call i$ @llvm.%s.i$(", PICK(w, choices));
    else
        put(w->out, kind == 1 ? PICK(w, costly) : PICK(w, operations));
    put_operands(w, kind == 0 ? ", i$ " : ", ");
    put(w->out, kind == 0 ? ")\n" : "\n");
    w->values++;
}

/* A trip through a narrower type. */
static void put_casts(Writer *w)
{
    static const char *const flags[] = {"", "", "nuw", "nsw"};
    static const char *const extensions[] = {"zext", "sext"};
    put_format(w->out, "  %%n%u = trunc %s i$ ", w->values, PICK(w, flags));
    put_value(w);
    put_format(w->out, " to i5\n  %%v%u = %s i5 %%n%u to i$\n", w->values, PICK(w, extensions),
               w->values);
    w->values++;
}

static void put_choice(Writer *w, bool by_phi)
{
    uint32_t test = put_test(w), from = w->block;
    uint32_t first = random_below(&w->seed, w->values), second = random_below(&w->seed, w->values);
    if (!by_phi) {
        put_format(w->out, "  %%v%u = select i1 %%t%u, i$ %%v%u, i$ %%v%u\n", w->values++, test,
                   first, second);
        return;
    }
    w->block += 2;
    put_format(w->out,
               "  br i1 %%t%u, label %%b%u, label %%b%u\nb%u:\n  br label %%b%u\nb%u:\n"
               "  %%v%u = phi i$ [%%v%u, %%b%u], [%%v%u, %%b%u]\n",
               test, from + 1, w->block, from + 1, w->block, w->block, w->values++, first, from,
               second, from + 1);
}

static void put_guard(Writer *w)
{
    uint32_t test = put_test(w);
    w->block++;
    put_format(w->out,
               random_below(&w->seed, 2) ? "  br i1 %%t%u, label %%b%u, label %%out\n"
                                         : "  br i1 %%t%u, label %%out, label %%b%u\n",
               test, w->block);
    put_format(w->out, "b%u:\n", w->block);
}

/* The idiom `a <= limit - b`, with any predicate and flag, and then `a + b`. */
static void put_room(Writer *w)
{
    static const char *const flags[] = {"", "nuw", "nsw"};
    uint32_t a = random_below(&w->seed, w->values), b = random_below(&w->seed, w->values);
    put_format(w->out, "  %%v%u = sub %s i$ ", w->values, PICK(w, flags));
    put_value(w);
    put_format(w->out, ", %%v%u\n  %%t%u = icmp %s i$ %%v%u, %%v%u\n", b, w->tests,
               PICK(w, predicate_words), a, w->values++);
    w->block++;
    put_format(w->out,
               "  br i1 %%t%u, label %%b%u, label %%out\nb%u:\n  %%v%u = add i$ %%v%u, %%v%u\n",
               w->tests++, w->block, w->block, w->values++, a, b);
}

static void put_returns(Writer *w)
{
    put(w->out, "  switch i8 %which, label %out [");
    for (uint32_t i = ARGUMENTS; i < w->values + w->tests; i++)
        put_format(w->out, " i8 %u, label %%r%u", i, i);
    put(w->out, " ]\nout:\n  ret i$ 0\n");
    for (uint32_t i = ARGUMENTS; i < w->values; i++)
        put_format(w->out, "r%u:\n  ret i$ %%v%u\n", i, i);
    for (uint32_t i = w->values; i < w->values + w->tests; i++)
        put_format(w->out, "r%u:\n  %%w%u = zext i1 %%t%u to i$\n  ret i$ %%w%u\n", i, i,
                   i - w->values, i);
}

void put_random_function(Buffer *out, uint64_t seed)
{
    static const char *const attrs[] = {"", "noundef", "noundef", "noundef range(i$ 0, 100)"};
    Writer w = {out, seed, ARGUMENTS, 0, 0};
    put(out, "declare i$ @llvm.umin.i$(i$, i$)\ndeclare i$ @llvm.umax.i$(i$, i$)\n"
             "declare i$ @llvm.smin.i$(i$, i$)\ndeclare i$ @llvm.smax.i$(i$, i$)\n"
             "define i$ @f(i8 noundef %which");
    for (uint32_t i = 0; i < ARGUMENTS; i++)
        put_format(out, ", i$ %s %%v%u", PICK(&w, attrs), i);
    put(out, ") {\nb0:\n");
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t kind = random_below(&w.seed, 16);
        if (kind < 3)
            put_guard(&w);
        else if (kind < 5)
            (void)put_test(&w);
        else if (kind < 7)
            put_choice(&w, kind == 5);
        else if (kind == 7)
            put_casts(&w);
        else if (kind == 8)
            put_room(&w);
        else
            put_operation(&w);
    }
    put_returns(&w);
    put(out, "}\n");
}
