/* The one driver: runs every analysis on every function, callees first, then callers first for the
 * arguments of local functions, then again where that changed something. Last, loops are counted
 * and pointer facts spread through the whole module. Linear in the module, and the result is the
 * same for any number of threads. */
#ifndef IRF_SOLVE_SOLVE_H
#define IRF_SOLVE_SOLVE_H

#include "load/load.h"
#include "scev/formula.h"
#include "solve/analysis.h"

/* What is kept of a LoopCount. Values are those of the function's `body.function`. */
typedef struct {
    BlockId header;
    uint32_t depth;
    const Formula *exact;      /* the backedge-taken count; null if it has no closed form */
    const Formula *first_exit; /* with several exits: the count if only the first were there */
    Int max;                   /* a bound on that count, if `bounded` */
    bool bounded, ends;
    bool bounded_by_first_exit; /* the first exiting block alone gives `max` */
    uint8_t rests_on;           /* as in LoopCount */
    Rule obstacle;              /* why there is no bound */
    ValueId obstacle_site;
} LoopFacts;

/* Attributes that the input does not state at one position. Each replaces any of its kind there. */
typedef struct {
    ValueId call; /* in the function as it was read; NO_VALUE for the function's own attributes */
    Position position;
    const AttrSet *added;
} NewAttrs;

/* All zero for a declaration, except `known`. */
typedef struct {
    Body body;
    const LoopFacts *loops; /* by LoopId */
    uint32_t loop_count;
    const NewAttrs *attrs; /* the function's own, and then those of its calls in order */
    uint32_t attr_count;
    const AttrList *known; /* stated and deduced, at the function's own positions */
    Sites sites;           /* the facts of the pointers that it hands on or tests */
    Trace *trace;          /* null unless the run was traced */
} FunctionFacts;

typedef enum {
    SOLVE_CALL_GRAPH,

    SOLVE_UPWARD,
    SOLVE_DOWNWARD,
    SOLVE_AGAIN,
    SOLVE_LOOPS,
    SOLVE_POINTERS,
    SOLVE_PHASES
} SolvePhase;

extern const char *const solve_phase_name[SOLVE_PHASES];

typedef struct {
    const Program *program;
    Summaries summaries;
    FunctionFacts *functions; /* by FunctionId */
    uint32_t next_pass;       /* for `trace_begin_pass`: later than every pass of the run */
    double seconds[SOLVE_PHASES];
    uint32_t *first_node; /* these three as in SiteInputs */
    bool *is_closed;
    Targets targets;
} Solution;

typedef struct {
    bool traced;
    bool without_loops; /* count only the loops that an attribute may rest on */
} SolveOptions;

/* The solution lives as long as the crew. */
const Solution *solve(const Program *program, SolveOptions options, Crew *crew);

static inline const FunctionFacts *solution_facts(const Solution *solution, FunctionId id)
{
    assert(id.index < solution->program->module.function_count);
    return &solution->functions[id.index];
}

/* Builds the analyses of a defined function again, from the final summaries. Any number of threads
 * may do so at once. With a `trace`, the caller has begun a pass on it. */
Analysis *solution_analyse(const Solution *solution, FunctionId id, Arena *arena, Trace *trace);
/* The same, for a caller that may never need `analysis_with_counts`. */
Analysis *solution_analyse_uncounted(const Solution *solution, FunctionId id, Arena *arena,
                                     Trace *trace);

/* An attribute as the `attr` claim names it. */
typedef struct {
    FunctionId function;
    ValueId call; /* in the function as it was read; NO_VALUE for the function's own attributes */
    Position position;
    Attr attr;
    AttrSet wanted; /* states `attr` alone */
} AttrQuestion;

/* Does the attribute hold, or a stronger one? With a `trace`, on which the caller has begun a
 * pass, the latest step on `topic_of_attr` then has the proof or the obstacle. That topic names the
 * call by its id in `body.function`. */
bool solution_has_attr(const Solution *solution, const AttrQuestion *question, Arena *arena,
                       Trace *trace);

#endif
