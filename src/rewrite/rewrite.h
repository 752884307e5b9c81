/* From facts to a list of edits. Each kind of edit is found on its own, function by function, on
 * all cores. Functions marked `optnone` or `naked` get none. */
#ifndef IRF_REWRITE_REWRITE_H
#define IRF_REWRITE_REWRITE_H

#include "ir/edit.h"
#include "solve/solve.h"

/* Columns: name, spelling for `--only`. */
// clang-format off
#define IRF_REWRITES(X)                  \
    X(ATTRS,         "attrs")            \
    X(FLAGS,         "flags")            \
    X(SELECTS,       "selects")          \
    X(OVERFLOWS,     "overflows")        \
    X(COMPARISONS,   "comparisons")      \
    X(HEAP_TO_STACK, "heap-to-stack")

#define AS_ENUM(name, ...) REWRITE_##name,
typedef enum { IRF_REWRITES(AS_ENUM) REWRITE_COUNT } RewriteKind;
#undef AS_ENUM
// clang-format on

extern const char *const rewrite_spelling[REWRITE_COUNT];

/* A set of kinds. */
#define REWRITE_BIT(name) (1U << REWRITE_##name)
enum {
    REWRITES_OF_ANNOTATE = REWRITE_BIT(ATTRS) | REWRITE_BIT(FLAGS),
    REWRITES_OF_OPTIMIZE = (1U << REWRITE_COUNT) - 1,
};

/* The edits live as long as the crew. They name values of the functions as they were read. */
Edits rewrite_module(const Solution *solution, unsigned kinds, Crew *crew);

/* The edits of one defined function, in `keep`, but for attributes, which depend on the whole
 * module. The analyses grow in `work`. With a `trace`, on which the caller has begun a pass, each
 * rewrite leaves a step on its TOPIC_REWRITE. */
FunctionEdits rewrite_function(const Solution *solution, FunctionId id, unsigned kinds, Arena *keep,
                               Arena *work, Trace *trace);

#endif
