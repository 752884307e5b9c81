/* Values, counts and rules in a programmer's words. Without debug information, IR names stand in.
 * The variable names of a function are read once, at the first question that needs them. */
#ifndef IRF_EXPLAIN_WORDS_H
#define IRF_EXPLAIN_WORDS_H

#include "solve/solve.h"
#include "source/place.h"

/* Which variables of the source a function's values are. To learn that, its body is read again. */
typedef struct {
    MetaId *variables; /* by value: the variable that it is */
    MetaId *slots;     /* by value of the original: the variable that it points to */
} Names;

/* Speaks of one function. Values are those of `body.function`. */
typedef struct {
    Body body;
    const Flow *flow;
    Arena *arena;       /* it may be that of the buffers that are written to */
    bool has_variables; /* if not, values go by their IR names */
    const Names *names; /* null until they are read */
} Words;

Words words_of(const Solution *solution, FunctionId function, Arena *arena);

/* Reads them now, so that copies of `words` share them. */
void words_read_names(Words *words);
/* For other Words of the same function. Null if they have not been read. */
const Names *words_copy_names(const Words *words, Arena *arena);

Place words_place(Words *words, ValueId value);

bool words_is_variable(Words *words, ValueId value);

typedef struct {
    ValueId value;
    Str text; /* `n`, `s->size`, `h >> 1`, `strlen()`, `42`; empty if only its IR name will do */
    bool is_infix;
} Operand;

/* A variable may hold several values in turn, so it lends its name only if no `others` have it. */
Operand words_operand(Words *words, ValueId id, const Operand *others, size_t other_count);
void put_operand_words(Buffer *out, const Words *words, Operand operand, bool needs_parentheses);

static inline void put_value_words(Buffer *out, Words *words, ValueId value)
{
    put_operand_words(out, words, words_operand(words, value, NULL, 0), false);
}

/* `the call to log() at a.c:12`, `the load at a.c:7`, `the parameter n`. */
void put_site_words(Buffer *out, Words *words, ValueId id);
/* `the loop at a.c:41`, or `the loop %for.cond`. */
void put_loop_words(Buffer *out, Words *words, BlockId header);
/* `the parameter p`, `the result`, `argument 2 of the call to log() at a.c:12`. For AT_FUNCTION,
 * the function or the call. `call` is NO_VALUE for the function's own positions. */
void put_position_words(Buffer *out, Words *words, ValueId call, Position position);

/* A rule's wording or remedy, with its placeholders filled in from `site`. */
void put_wording(Buffer *out, Words *words, const char *wording, ValueId site);
/* `the call to log() at a.c:12 may not return`, for a loop that has no bound. */
void put_loop_obstacle(Buffer *out, Words *words, const LoopFacts *loop);

/* `max(n, 0) - 1`, in the notation of C. */
void put_formula_words(Buffer *out, Words *words, const Formula *formula);
/* How often the body runs each time the loop is entered: `runs 8 times`, `runs max(n, 0) times, at
 * most 64`, `runs up to n times, at most 64` if it may break off, `runs at most 10 times`, `ends,
 * but has no known bound` or `has no known bound`. */
void put_runs_words(Buffer *out, Words *words, const LoopFacts *facts);

#endif
