/* What the parts of the generator share.
 *
 * Each choice is drawn in a statement of its own, never twice among the arguments of one call:
 * their order is unspecified, and a seed must give the same module with every compiler. */
#ifndef IRF_JUDGE_AUTHOR_H
#define IRF_JUDGE_AUTHOR_H

#include "generate/draft.h"

enum { MAX_FUNCTIONS = 4, MAX_LABELS = 2, MAX_SLOTS = 8, TABLE_LENGTH = 6, NO_TARGET = MAX_BLOCKS };

typedef struct {
    Text name, result; /* `result` is a type */
    unsigned integers, pointers;
    Text copy; /* `byval` for its last pointer, or empty */
} Signature;

/* The loop that the current statement is in. */
typedef struct {
    unsigned header, step, exit; /* `step` is made on demand, for `continue` */
    Text metadata;
} Enclosing;

/* What a module is about. With few themes in each, modules stay small and rare pairs meet. */
enum {
    THEME_MEMORY = 1 << 0,
    THEME_CALLS = 1 << 1,
    THEME_OUTSIDE = 1 << 2, /* functions without a body, volatile, atomics */
    THEME_JUMPS = 1 << 3,
    THEME_POISON = 1 << 4,
    THEME_INTRINSICS = 1 << 5,
    THEME_HEAP = 1 << 6,
    THEME_THREADS = 1 << 7, /* variables and elements that are volatile or atomic */
    THEME_SETJMP = 1 << 8,
    THEME_CASTS = 1 << 9, /* pointers made from integers, masks and constant expressions */
    THEME_STRINGS = 1 << 10,
    THEME_PAIRS = 1 << 11, /* a vector or an aggregate of two lanes */
    THEME_COUNT = 12,
};

typedef struct {
    Text layout;
    unsigned pointer_width, index_width;
    bool is_in_other_space; /* everything lies in address space 1 */
} Target;

typedef struct {
    Tape *tape;
    Arena *arena;
    const Target *target;
    unsigned width, themes, flag_percent;
    Text type;      /* of variables and elements */
    Text pair_type; /* null without THEME_PAIRS */
    Text size_type; /* of a pointer's offsets */
    Signature functions[MAX_FUNCTIONS];
    unsigned function_count, loop_nodes;
    bool uses_tbaa;
    VEC(Text) declared;
    Buffer declarations;

    /* The current function. */
    Draft *draft;
    unsigned function, nesting, loop_depth;
    int budget;      /* statements that may still be written */
    unsigned locked; /* variables that the loops around rely on, as a mask */
    Text array;      /* a local array of `array_length` elements, or null */
    unsigned array_length;
    Text slots[MAX_SLOTS]; /* of the entry block */
    unsigned slot_count;
    Enclosing *loop;
    unsigned labels[MAX_LABELS], label_count, placed_labels;
    bool has_personality, marks_lifetimes;
} Author;

static inline bool has_theme(const Author *author, unsigned theme)
{
    return author->themes & theme;
}

static inline bool has_room(const Author *author)
{
    return author->budget > 0 && author->draft->block_count < MAX_BLOCKS - 28 &&
           author->draft->instruction_count < 120;
}

/* symbols.c: each declares what it names, once, and returns the name. */
Text intrinsic(Author *author, Text name, Text result, Text parameters);
Text overloaded(Author *author, Text name, Text result, Text parameters);
typedef enum { SINK, SOURCE, NOTIFY, STOP, PRINT, TAKE_PAIR, TAKE, GIVE } Outsider;
Text outsider(Author *author, Outsider which);
Text declared(Author *author, Text name, Text result, Text parameters, Text attributes);
Text global_table(Author *author);
Text global_array(Author *author);
Text global_scalar(Author *author);
Text personality(Author *author);
Text integer_attributes(Author *author, unsigned percent);
/* For a call or a definition, which may well break it; for a pointer parameter. */
Text behaviour_promise(Author *author, unsigned percent);
Text use_promise(Author *author);
Text pointer_attributes(Author *author, unsigned percent);
Text result_attributes(Author *author, Text type, unsigned percent);

/* expression.c */
Text constant(Author *author, SignedInt number);
Text any_constant(Author *author);
Text wrap_flags(Author *author);
Text any_predicate(Author *author);
unsigned integer_variable(Author *author);
unsigned pointer_variable(Author *author);
/* One that no loop relies on, if there is one. */
unsigned free_variable(Author *author);
Text binary(Author *author, Text op, Text flags, Text a, Text b);
Text compare(Author *author, Text predicate, Text a, Text b);
/* From one width of integer to another. */
Text resized(Author *author, Text value, unsigned from, unsigned to);
/* Truncated and extended again. */
Text narrowed(Author *author, Text value);
Text integer(Author *author, unsigned depth);
Text condition(Author *author, unsigned depth);
Text combine_conditions(Author *author, Text a, Text b, bool is_and);

/* pointer.c */
Text pointer(Author *author, unsigned depth);
Text element_address(Author *author, Text base, Text index);
/* An element of something whose size is known. */
Text array_element(Author *author, Text index);
Text load_element(Author *author, Text address);
/* Hands it to a function without a body. */
void give_away(Author *author, Text address);
Text pointer_condition(Author *author);
Text new_slot(Author *author, Text type);
void slot_statement(Author *author);
void memory_statement(Author *author);

/* library.c */
void free_statement(Author *author, Text block);
void heap_statement(Author *author);
void string_statement(Author *author);

/* pair.c */
Text pair(Author *author, unsigned depth);
Text lane_of_pair(Author *author, unsigned depth);
void pair_statement(Author *author);

/* shared.c */
Text shared_load(Author *author, Text address);
void shared_statement(Author *author, Text address);

/* statement.c */
void statement(Author *author);
void statements(Author *author, unsigned percent);
void use_value(Author *author, Text value);
/* Puts it into a variable, unless a loop relies on that. */
void keep_pointer(Author *author, Text value);
void setjmp_statement(Author *author);
void return_statement(Author *author);
void label_statement(Author *author);

/* loop.c */
void loop_statement(Author *author);

#endif
