/* The facts about one function, as probes that watch its runs. A probe that sees a fact broken
 * raises a suspicion, which becomes a verdict only if the whole run turns out to be defined. */
#ifndef IRF_JUDGE_PROBE_H
#define IRF_JUDGE_PROBE_H

#include "check/evaluate.h"
#include "check/shape.h"
#include "solve/solve.h"

typedef enum {
    /* About values, at an instruction. */
    PROBE_RANGE,
    PROBE_BITS,
    PROBE_MULTIPLE,
    PROBE_ORDER,
    PROBE_NO_WRAP, /* `operation` gives no poison unless an operand is poison */
    PROBE_FLAG,    /* `operation` gives no poison unless the subject is poison */
    PROBE_NOT_POISON,
    PROBE_NOT_ALL_POISON, /* some lanes may be */
    PROBE_NOT_UNDEF,
    PROBE_IMPLIES_POISON,
    PROBE_EQUALS,
    PROBE_EQUALS_SIGNED, /* the subject, sign-extended */
    PROBE_FORMULA_NO_WRAP,
    /* About the backedges of a loop. `exit` is NO_BLOCK if they speak of every way out. */
    PROBE_AT_MOST,
    PROBE_AT_MOST_FORMULA,
    PROBE_EXACTLY,
    PROBE_TRIP_MULTIPLE,
    PROBE_NEVER_LEAVES,
    PROBE_ENDS,
} ProbeKind;

typedef struct {
    AssumptionKind kind;
    Predicate predicate;
    const Formula *left, *right;
} Premise;

typedef struct Probe {
    const struct Probe *next;
    const char *question; /* the call that gave the fact */
    ProbeKind kind;
    ValueId subject, other, at;
    unsigned width;
    union {
        Range range;
        Bits bits;
        Int number;
        Predicate predicate;
        Operation operation;
        struct {
            const Formula *formula;
            const Premise *premises;
            uint32_t premise_count;
            bool is_signed;
        };
    };
    BlockId exit;
    bool is_unconditional; /* a bound that says that it rests on no assumption */
} Probe;

/* Context is checked for each pair among this many instructions. */
enum { WATCHED = 24 };

typedef struct {
    const Probe *before, *after;
    const Probe *on_edge; /* of a terminator; `exit` is the successor */
    const AttrList *call_attrs;
    uint32_t bit; /* in the masks below; 0 if it is not watched */
    uint32_t has_run, will_run, will_run_on;
} Station;

typedef struct {
    const Probe *probes;
    uint32_t every_round; /* a mask of watched instructions */
    uint32_t most_rounds; /* that a defined run has taken; UINT32_MAX if one never left it */
    bool was_entered;
} LoopStation;

typedef struct {
    const Function *function;
    Shape shape;
    Station *stations; /* by value; the probes of arguments and constants are in `at_entry` */
    const Probe *at_entry;
    const AttrList *attrs;
    ValueId watched[WATCHED];
    BlockSet headers;
    LoopStation loops[SHAPE_BLOCKS]; /* by header */
    uint32_t probe_count;
    bool has_unconditional_bound;

} Watch;

/* Asks the analyses about a function that `machine` can run, in its promoted form. `seed` picks
 * among the questions of which there are too many. */
Watch *watch_new(const Solution *solution, const Machine *machine, FunctionId id, uint64_t seed,
                 Worker *worker);

/* For the probes about values. */
bool probe_holds(const Probe *probe, const Machine *machine, Moment *moment);
/* For those about loops, when the loop is left after `rounds` backedges. */
bool probe_allows_exit(const Probe *probe, Moment *moment, BlockId from, uint32_t rounds);
void probe_condemn(const Probe *probe, const Function *function, const Datum seen[2],
                   Verdict *verdict);

#endif
