/* A function under construction, in terms of mutable variables. A variable lives either in memory
 * or in SSA values; the phis for the second kind are worked out when the draft is printed, so the
 * generator may jump from anywhere to anywhere. */
#ifndef IRF_JUDGE_DRAFT_H
#define IRF_JUDGE_DRAFT_H

#include "generate/tape.h"

typedef const char *Text;

enum {
    INTEGER_VARIABLES = 5,
    POINTER_VARIABLES = 2,
    PAIR_VARIABLE = INTEGER_VARIABLES + POINTER_VARIABLES,
    VARIABLES,
    MAX_BLOCKS = 64,
};

typedef struct {
    Text type;
    Text address; /* null if it lives in SSA values */
    Text tag;     /* what follows each of its loads and stores */
} Variable;

typedef struct {
    Buffer lines;
    VEC(unsigned) predecessors; /* one for each edge */
    Text last[VARIABLES];    /* the value of each variable so far; null if the block has no use */
    Text phis[VARIABLES];    /* the stand-in for its value on entry */
    Text aliases[VARIABLES]; /* what the stand-in is, if it needs no phi */
    uint8_t kept_phis;       /* these stay even if they have only one value */
    uint8_t needed_phis;
} DraftBlock;

typedef struct {
    Arena *arena;
    Variable variables[VARIABLES];
    DraftBlock blocks[MAX_BLOCKS];
    unsigned order[MAX_BLOCKS];
    unsigned block_count, opened_count, current, instruction_count;
} Draft;

/* These take `%s` for a Text, `%u` for an unsigned and `%%`. */
Text spell(Arena *arena, const char *format, ...);
/* An instruction with a result, whose name is returned; one without. */
Text compute(Draft *draft, const char *format, ...);
void perform(Draft *draft, const char *format, ...);

Text read_variable(Draft *draft, unsigned variable);
void write_variable(Draft *draft, unsigned variable, Text value);

unsigned new_block(Draft *draft);
void open_block(Draft *draft, unsigned block);
/* Records an edge from the current block, and gives the operand that names its target. */
Text edge_to(Draft *draft, unsigned block);
/* `suffix` follows the instruction. */
void go_to(Draft *draft, unsigned block, Text suffix);
void branch(Draft *draft, Text condition, unsigned if_true, unsigned if_false, Text suffix);

void put_draft(Buffer *out, Draft *draft);

#endif
