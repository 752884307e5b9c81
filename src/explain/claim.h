/* The language of `ask` and `why`: reads a claim, and checks it against a solution. A check builds
 * the analyses of one function again, so it is linear in that function. */
#ifndef IRF_EXPLAIN_CLAIM_H
#define IRF_EXPLAIN_CLAIM_H

#include "rewrite/instrument.h"
#include "solve/solve.h"

typedef enum {
    CLAIM_ATTR,           /* attr */
    CLAIM_CONTEXT,        /* value; other_function, other */
    CLAIM_UB_IF_POISON,   /* value */
    CLAIM_IMPLIES_POISON, /* value, other */
    CLAIM_FLAG,           /* value, flag */
    CLAIM_SCEV_FLAG,      /* value, flag */
    CLAIM_RANGE,          /* value, range */
    CLAIM_REWRITE,        /* value: `optimize` changes that instruction */
    CLAIM_EXACT,          /* block: a header */
    CLAIM_EXACT_IS,       /* block, number */
    CLAIM_AT_MOST,        /* block, number; all ones for `bounded` */
    CLAIM_ENDS,           /* block */
    CLAIM_FALSE,          /* block: `max<0` */
    CLAIM_IPDOM,          /* block, other_block */
    CLAIM_IPDOM_ALL,      /* block, other_block */
} ClaimKind;

#define EXIT_CLAIMED ((BlockId){NO_INDEX - 1}) /* as `other_block`; NO_BLOCK stands for `none` */

/* Values are those of the functions as they were read. */
typedef struct {
    ClaimKind kind;
    FunctionId function, other_function;
    ValueId value, other;
    BlockId block, other_block;
    uint16_t flag;
    Int number;
    AttrRange range;
    AttrQuestion attr;
} Claim;

static inline bool claim_is_of_loop(const Claim *claim)
{
    return claim->kind >= CLAIM_EXACT && claim->kind <= CLAIM_FALSE;
}

/* A claim that names a loop by its source line is about each copy of that loop. */
typedef VEC(Claim) Claims;

/* One or more. Fails with ERROR_ARGUMENT, saying what is wrong and what was expected. */
Claims claims_parse(const Program *program, Str text, Arena *arena);

/* Is its first word that of a claim? */
bool text_starts_claim(Str text);

/* In the language of claims. */
void put_claim(Buffer *out, const Program *program, const Claim *claim);

/* Adds the run-time checks that test the claim. False if a running program cannot observe it. */
bool claim_add_checks(const Program *program, const Claim *claim, Checks *checks, Arena *arena);

/* The analyses grow in `work`, which may be a copy. With a `trace`, on which a pass has begun, its
 * last step is then the root of the proof, or of what stands in the way. */
bool claim_holds(const Solution *solution, const Claim *claim, Arena *work, Trace *trace);

/* All of them. */
bool claims_hold(const Solution *solution, Claims claims, Arena work);

#endif
