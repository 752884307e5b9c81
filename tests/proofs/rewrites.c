/* Runs the rewrites on families of small functions, reads the output again, and proves that it
 * refines the input. Attributes are left out: the terms do not model them. */
#include "proofs/proofs.h"
#include "rewrite/rewrite.h"

static void prove_refinement(Z3_context z3, const Program *program, Campaign *campaign, Crew *crew)
{
    Arena *arena = &crew->workers->keep;
    Edits edits = rewrite_module(solve(program, (SolveOptions){0}, crew),
                                 REWRITES_OF_OPTIMIZE & ~REWRITE_BIT(ATTRS), crew);
    Buffer out = {.arena = arena};
    program_write(program, &edits, &out, crew);
    if (str_equal(buffer_text(&out), program->module.input)) {
        campaign->unchanged++;
        return;
    }
    const Program *rewritten = program_of_bytes(crew, buffer_text(&out), (LoadOptions){0});
    Run before = run_encode(z3, program, NULL, arena),
        after = run_encode(z3, rewritten, NULL, arena);

    Z3_ast is_other = Z3_mk_not(z3, Z3_mk_eq(z3, before.result.bits, after.result.bits));
    Z3_ast is_worse = z3_and(z3, Z3_mk_not(z3, before.result.is_poison),
                             z3_or(z3, after.result.is_poison, is_other));
    Z3_ast fails =
        z3_and(z3, Z3_mk_not(z3, before.is_undefined), z3_or(z3, after.is_undefined, is_worse));
    campaign_record(campaign, never_holds(z3, fails, campaign, true), program->module.input,
                    buffer_text(&out));
}

/* Each way to join two truth values, `%p` and `%q`. */
static const char *const connectives[] = {
    "or i1 %p, %q",
    "and i1 %p, %q",
    "xor i1 %p, %q",
    "select i1 %p, i1 true, i1 %q",
    "select i1 %p, i1 %q, i1 false",
    "select i1 %p, i1 false, i1 %q",
    "select i1 %p, i1 %q, i1 true",
};

/* Any comparison of the product with 0 or 1, joined in any way with the bit or its negation. */
void prove_product_tests(Campaign *campaign, Arena *arena)
{
    static const char *const signs[] = {"u", "s"}, *const truths[] = {"false", "true"};
    static const char *const predicates[] = {"eq", "ne", "ugt", "ult", "sgt"};
    static const char *const sides[] = {"%product, 0", "0, %product", "%product, 1"};
    static const char *const names[][2] = {{"p", "q"}, {"q", "p"}};
    static const char *const rests[] = {"0", "%product", "%bit.wide"};
    for (uint64_t number = 0;; number += campaign->stride) {
        uint64_t rest = number;
        const char *sign = CHOOSE(&rest, signs), *const *name = CHOOSE(&rest, names);
        Buffer text = {.arena = arena};
        put_format(&text,
                   "declare {i$, i1} @llvm.%smul.with.overflow.i$(i$, i$)\n"
                   "define i^ @f(i$ %%a, i$ %%b) {\n"
                   "  %%both = call {i$, i1} @llvm.%smul.with.overflow.i$(i$ %%a, i$ %%b)\n"
                   "  %%product = extractvalue {i$, i1} %%both, 0\n"
                   "  %%bit = extractvalue {i$, i1} %%both, 1\n",
                   sign, sign);
        put_format(&text, "  %%%s = xor i1 %%bit, %s\n", name[0], CHOOSE(&rest, truths));
        put_format(&text, "  %%%s = icmp %s", name[1], CHOOSE(&rest, predicates));
        put_format(&text, " i$ %s\n", CHOOSE(&rest, sides));
        put_format(&text, "  %%answer = %s\n", CHOOSE(&rest, connectives));
        const char *other = CHOOSE(&rest, rests);
        if (other == rests[2])
            put(&text, "  %bit.wide = zext i1 %bit to i$\n");
        put_format(&text,
                   "  %%low = zext i$ %s to i^\n"
                   "  %%high = select i1 %%answer, i^ -1, i^ 0\n"
                   "  %%all = xor i^ %%low, %%high\n"
                   "  ret i^ %%all\n}\n",
                   other);
        if (rest)
            return;
        campaign_run(campaign, buffer_text(&text), prove_refinement);
    }
}

/* A guard on `%x`, and a second test that may make poison of its own. */
void prove_selects(Campaign *campaign, Arena *arena)
{
    static const char *const others[] = {"%y", "noundef %y"}, *const limits[] = {"0", "5", "%y"};
    static const char *const signs[] = {"", "samesign "};
    static const char *const values[] = {
        "xor i$ %x, 3",    "add i$ %x, %y",     "add nuw i$ %x, 9",      "add nsw i$ %x, 9",
        "lshr i$ 100, %x", "sub nuw i$ 20, %x", "or disjoint i$ %x, 16", "lshr exact i$ %x, 1",
    };
    for (uint64_t number = 0;; number += campaign->stride) {
        uint64_t rest = number;
        Buffer text = {.arena = arena};
        put_format(&text, "define i1 @f(i$ %%x, i$ %s) {\n", CHOOSE(&rest, others));
        put_format(&text, "  %%p = icmp %s", CHOOSE(&rest, predicate_words));
        put_format(&text, " i$ %%x, %s\n", CHOOSE(&rest, limits));
        put_format(&text, "  %%v = %s\n", CHOOSE(&rest, values));
        put_format(&text, "  %%q = icmp %sult i$ %%v, 12\n", CHOOSE(&rest, signs));
        put_format(&text, "  %%r = %s\n  ret i1 %%r\n}\n", connectives[3 + next_choice(&rest, 2)]);
        if (rest)
            return;
        campaign_run(campaign, buffer_text(&text), prove_refinement);
    }
}

/* Each intrinsic, on operands that a guard keeps small or in order. */
void prove_overflow_checks(Campaign *campaign, Arena *arena)
{
    static const char *const kinds[] = {"uadd", "sadd", "usub", "ssub", "umul", "smul"};
    static const char *const guards[] = {"ult i$ %a, 12", "ult i$ %a, 40", "uge i$ %a, %b",
                                         "sgt i$ %a, %b"};
    for (uint64_t number = 0;; number += campaign->stride) {
        uint64_t rest = number;
        const char *kind = CHOOSE(&rest, kinds);
        Buffer text = {.arena = arena};
        put_format(&text,
                   "declare {i$, i1} @llvm.%s.with.overflow.i$(i$, i$)\n"
                   "define i$ @f(i$ %%a, i$ range(i$ 0, 12) %%b) {\n"
                   "  %%fine = icmp %s\n"
                   "  br i1 %%fine, label %%yes, label %%no\n"
                   "yes:\n"
                   "  %%both = call {i$, i1} @llvm.%s.with.overflow.i$(i$ %%a, i$ %%b)\n"
                   "  %%result = extractvalue {i$, i1} %%both, 0\n"
                   "  %%bit = extractvalue {i$, i1} %%both, 1\n"
                   "  %%held = select i1 %%bit, i$ 77, i$ %%result\n"
                   "  ret i$ %%held\n"
                   "no:\n"
                   "  ret i$ 0\n}\n",
                   kind, CHOOSE(&rest, guards), kind);
        if (rest)
            return;
        campaign_run(campaign, buffer_text(&text), prove_refinement);
    }
}

void prove_random_functions(Campaign *campaign, Arena *arena)
{
    enum { FUNCTIONS = 4000 };
    for (uint64_t seed = 1; seed <= FUNCTIONS; seed += campaign->stride) {
        Arena scratch = *arena;
        Buffer text = {.arena = &scratch};
        put_random_function(&text, seed);
        campaign_run(campaign, buffer_text(&text), prove_refinement);
    }
}
