/* Which rules have a near twin: a false claim that looks like one that the rule helps to prove.
 *
 * An EXPECT and a FORBID of one file are twins if they ask the same kind of question:
 * - of one function. Then the twin tests the rules that conclude the EXPECT itself.
 * - of two functions that stand side by side and differ in a few instructions at most. Then it
 *   tests each rule of the EXPECT's proof that fires nowhere in the twin.
 *
 * That the FORBID is false is for its author to show. */
#ifndef IRF_TESTS_TWINS_H
#define IRF_TESTS_TWINS_H

#include "explain/proof.h"

typedef struct {
    bool has[RULE_COUNT];
} RuleSet;

/* `trace` may be null. */
void rules_add_trace(RuleSet *rules, const Trace *trace);

/* A claim of a case file, with the rules that `why` gives for it. */
typedef struct {
    Claim claim;
    bool proved;
    RuleSet concluding, used;
} Answer;

typedef VEC(Answer) Answers;

Answer answer_of(const Claim *claim, const Proof *proof);

/* Adds the rules that have a twin among the answers about one module. */
void rules_add_twinned(RuleSet *twinned, const Solution *traced, Answers answers);

#endif
