/* The proof of a claim, or what stands in its way, told from the steps of a traced solution.
 * Linear in the steps that it shows, once their functions' logs are indexed. */
#ifndef IRF_EXPLAIN_PROOF_H
#define IRF_EXPLAIN_PROOF_H

#include "explain/claim.h"
#include "explain/words.h"

typedef enum {
    LINE_FACT,     /* the lines under it prove it */
    LINE_MISSING,  /* not proved; the lines under it say why not */
    LINE_REPEATED, /* a fact, or a missing one, that an earlier line has dealt with */
    LINE_RULE,
    LINE_OBSTACLE,
} LineKind;

/* Each string has a zero byte after it, and is empty where it does not apply. */
typedef struct {
    LineKind kind;
    uint32_t depth; /* 0 for the claim */
    Rule rule;      /* of a rule or an obstacle */
    FunctionId function;
    Str text;
    Str remedy;
    Str instruction; /* the IR that the line is about */
    Place place;
} ProofLine;

/* A tree, in preorder. */
typedef struct {
    Str claim; /* in the language of claims */
    bool proved;
    bool shortened; /* it has more lines than were asked for */
    const ProofLine *lines;
    uint32_t count;
} Proof;

/* Keeps what it has learnt of each function's log and names from one proof to the next. It only
 * reads the solution, so each thread may have one. */
typedef struct Prover Prover;

/* `solution` must be traced. `*arena` must stay where it is, and not be copied for scratch. */
Prover *prover_new(const Solution *solution, Arena *arena);

#define WHOLE_PROOF UINT32_MAX

/* The proof, and the analyses that it takes, are in `arena`, which is not the prover's. */
Proof prover_tell(Prover *prover, const Claim *claim, uint32_t most_lines, Arena *arena);

#endif
