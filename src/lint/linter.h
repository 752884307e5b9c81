/* What the checks share while they look at one function. Values are those of the promoted body. */
#ifndef IRF_LINT_LINTER_H
#define IRF_LINT_LINTER_H

#include "explain/words.h"
#include "lint/lint.h"

typedef struct {
    const Solution *solution;
    const Function *function;
    const Flow *flow;
    Words words;
    Arena *keep, *work;
    /* Each is null until a suspect needs it. */
    Analysis *analysis;
    const Effects *effects;
    ValueId *firsts;

    Buffer message;
    Remark fault;
    Findings findings;
} Linter;

Analysis *linter_analysis(Linter *linter);
const Effects *linter_effects(Linter *linter);

/* The earliest value that this one repeats: the same address, or a load of the same memory. */
ValueId linter_first(Linter *linter, ValueId value);

/* Is the instruction behind a condition that is never true? Macros and templates leave much. */
bool linter_is_dead(Linter *linter, ValueId instruction);

/* Did inlining bring the two together? */
bool linter_inlined_apart(Linter *linter, ValueId a, ValueId b);

/* May it have been at work, with no debug information to show where? */
bool linter_may_hide_inlining(const Linter *linter);

/* Does the comparison come from a macro, or from the compiler itself? */
bool linter_is_generated(Linter *linter, ValueId comparison);

/* A finding is two remarks. Each takes what has been written to `linter->message`. */
void linter_fault(Linter *linter, ValueId instruction);
void linter_cause(Linter *linter, LintKind kind, ValueId instruction);

/* Adds a wording, as in reason/rule.h, to the message. */
static inline void linter_say(Linter *linter, const char *wording, ValueId site)
{
    put_wording(&linter->message, &linter->words, wording, site);
}

/* The checks, each in the file of its name. */
void lint_null(Linter *linter);
void lint_overflow(Linter *linter);
void lint_poison(Linter *linter);
void lint_arrays(Linter *linter);

#endif
