/* How often each loop takes a backedge, from the conditions of its exits. Linear in those.
 *
 * As in LLVM, a call that does not return may cut an exact count short. A count holds in each
 * defined run. One that rests on nothing also holds if the arithmetic within the loop breaks its
 * flags and wraps, as long as nothing was broken before the loop was entered. */
#ifndef IRF_SCEV_COUNT_H
#define IRF_SCEV_COUNT_H

#include "scev/evolution.h"

enum {
    RESTS_ON_UB = 1,       /* that no counter overflows, and no access is out of bounds */
    RESTS_ON_PROGRESS = 2, /* that `mustprogress` or `willreturn` is honoured */
};

/* Counts are unsigned and invariant in the loop. They may hold recurrences of enclosing loops. */
typedef struct {
    BlockId block;
    ExprId exact; /* the first round in which it would leave here; NO_EXPR if not known */
    ExprId symbolic_max;
    /* Short of an exact count: it leaves in round `when` if `unless` is zero, and else never. */
    ExprId when, unless;
    Int max; /* if `bounded`: the loop takes at most this many backedges */
    bool bounded;
    bool never; /* no round leaves here */
    uint8_t rests_on;
    uint8_t symbolic_rests_on; /* what `symbolic_max` needs besides */
    Rule obstacle;             /* why there is no exact count */
    ValueId obstacle_site;
} ExitCount;

typedef struct LoopCount {
    ExprId exact;        /* NO_EXPR if there is no closed form */
    ExprId symbolic_max; /* NO_EXPR if there is none; `max` may be smaller */
    Int max;             /* if `bounded` */
    bool bounded;
    bool ends; /* it takes finitely many backedges; an inner loop or a call may still not end */
    uint8_t rests_on;          /* of the exact count and the bound together */
    uint8_t symbolic_rests_on; /* of `symbolic_max`, which may come from other exits */
    Rule obstacle; /* why there is no bound; failing that, why there is no exact count */
    ValueId obstacle_site;
    const ExitCount *exits; /* one for each block that an exit edge starts from */
    uint32_t exit_count;
} LoopCount;

/* Counts the loop, or gives the count that was made. Count every loop, in the order of their ids,
 * before other questions are asked. The caller may lower `max` and set `bounded` and `ends` in
 * place before it counts the next loop, and later answers use that.
 *
 * Concludes or gives up TOPIC_EXACT_COUNT, TOPIC_MAX_COUNT and TOPIC_LOOP_ENDS. */
LoopCount *evolution_count(Evolution *evolution, LoopId loop);

/* Null if the loop has not been counted yet. */
const LoopCount *evolution_known_count(const Evolution *evolution, LoopId loop);

/* Is the loop bound to go round until the branch that ends `block` leaves it: it has no other way
 * out, no way to stop, and no inner cycle that spins? If so, adds what that rests on. */
bool evolution_leaves_only_at(Evolution *evolution, LoopId loop, BlockId block, uint8_t *rests_on);

/* A number that divides the exact count plus one; 1 if none is known. */
uint32_t evolution_trip_multiple(Evolution *evolution, LoopId loop);

typedef enum {
    ASSUME_COMPARISON,       /* `left predicate right` when the loop is entered */
    ASSUME_NO_UNSIGNED_WRAP, /* the recurrence `left`, unsigned, with its step read as signed */
    ASSUME_NO_SIGNED_WRAP,
} AssumptionKind;

typedef struct {
    AssumptionKind kind;
    Predicate predicate;
    ExprId left, right;
} Assumption;

typedef VEC(Assumption) Assumptions;

/* The count of a run that meets the assumptions, which are added to the list. Not kept. */
LoopCount evolution_predicated_count(Evolution *evolution, LoopId loop, Assumptions *assumptions);

#endif
