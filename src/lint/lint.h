/* Code whose meaning rests on undefined behaviour, so that an optimiser may silently change it.
 * One pass over a function picks out the suspects; only those cost an analysis. */
#ifndef IRF_LINT_LINT_H
#define IRF_LINT_LINT_H

#include "solve/solve.h"
#include "source/place.h"

/* Columns: name, identifier, description. */
// clang-format off
#define IRF_LINTS(X)                                                                              \
    X(LATE_NULL_CHECK, "late-null-check", "A pointer is tested for null after it was used.")      \
    X(OVERFLOW_TEST,   "overflow-test",   "A test for overflow has already overflowed.")          \
    X(PAST_THE_END,    "past-the-end",    "A loop must run past the end of its array.")           \
    X(NULL_USE,        "null-use",        "A null pointer must reach an access or a call.")       \
    X(POISON_USE,      "poison-use",      "An undefined result must reach a use that needs it.")

#define AS_ENUM(name, ...) LINT_##name,
typedef enum { IRF_LINTS(AS_ENUM) LINT_COUNT } LintKind;
#undef AS_ENUM
// clang-format on

typedef struct {
    const char *identifier, *description;
} LintInfo;

extern const LintInfo lint_info[LINT_COUNT];

typedef struct {
    Place place;
    Str instruction; /* its name in the IR */
    Str message;
} Remark;

typedef struct {
    LintKind kind;
    FunctionId function;
    Remark fault, cause;
} Finding;

typedef VEC(Finding) Findings;

/* Of every definition, or of `only` if that is one; on all cores, in the order of the input. Copies
 * of one piece of source count once. The findings live as long as the crew. */
Findings lint_module(const Solution *solution, FunctionId only, Crew *crew);

#endif
