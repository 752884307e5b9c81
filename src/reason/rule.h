/* Every rule by which we prove a fact, and every obstacle at which we give up, with its wording.
 * The table is in rules/, one part for each layer. */
#ifndef IRF_REASON_RULE_H
#define IRF_REASON_RULE_H

typedef enum {
    FROM_LOGIC,    /* follows from the meaning of the instructions, and the premises */
    FROM_IR,       /* the module states it: an attribute, a flag, metadata */
    FROM_NO_UB,    /* assumes that the program has no undefined behaviour */
    FROM_PROGRESS, /* assumes that `mustprogress` is honoured */
    FROM_LIBRARY,  /* assumes that a library function does what its standard says */
    OBSTACLE,      /* not a proof: why there is none */
} RuleBasis;

/* A row is RULE(NAME, basis, wording) or BLOCKED(NAME, wording, remedy). The wording is a clause
 * about the note's site, for which `{}` stands: "{} may not return" is shown as "the call to log()
 * at a.c:12 may not return". `{value}` is the site's name alone, `{loop}` is "the loop at a.c:9"
 * for the loop that holds it, and `{function}` its function. A remedy says what would remove the
 * obstacle, or is empty. */
typedef enum {
    NO_RULE,
#define RULE(name, ...) RULE_##name,
#define BLOCKED(name, ...) BLOCKED_##name,
#include "reason/rules/all.def"
#undef RULE
#undef BLOCKED
    RULE_COUNT
} Rule;

typedef struct {
    const char *name;
    RuleBasis basis;
    const char *wording, *remedy;
} RuleInfo;

extern const RuleInfo rule_info[RULE_COUNT];

#endif
