/* What is known of expressions at one point: ranges, order and divisors.
 *
 * A scene holds comparisons between expressions. Some are the nearest conditions that guard the
 * point, and some are true by the nature of an operator, as `a <= umax(a, b)` is. Each bounds the
 * difference of its sides, so it bounds every sum that holds a multiple of that difference. Since
 * all of this is arithmetic modulo 2^width, none of it needs a no-wrap flag.
 *
 * Each question takes a bounded number of steps. A scene lives on the stack. */
#ifndef IRF_SCEV_SCENE_H
#define IRF_SCEV_SCENE_H

#include "scev/evolution.h"
#include "scev/sum.h"
#include "value/condition.h"

typedef struct {
    Predicate predicate; /* never one of "greater" */
    ExprId left, right;
    ExprId largest_gap;     /* a bound on `right - left`, or NO_EXPR */
    uint64_t leaves, atoms; /* of both sides */
    uint64_t lone_atoms;    /* those that are alone in a side, or in the difference of the sides */
    Condition source;       /* its site is NO_VALUE unless the program tests this */
    uint8_t width;
    bool is_structural; /* the range of its operator has all that it says of one atom */
    bool is_inner;      /* it comes from flags within the scene's loop */
    bool is_widened;    /* its copies at a greater width have been added */
} Fact;

enum { MOST_FACTS = 64, MOST_STUDIED = 32, RANGE_CACHE_SIZE = 64, LARGEST_STUDIED_COUNT = 60 };

typedef struct {
    Evolution *evolution;
    Exprs *exprs;
    ValueId at;
    LoopId loop;        /* the loop that is being counted, or NO_LOOP */
    ValueId defined[2]; /* values that are not poison in its first round, or NO_VALUE */
    bool shuns_inner;   /* it takes no range, and no flag, from an instruction within that loop */
    bool used_inner;    /* an answer may have done so */
    uint8_t rests_on;   /* of the loop counts that answers have used */
    bool has_guards;    /* they are among the facts; they are not fetched until needed */
    uint32_t budget;    /* of the question in hand */
    uint32_t fact_count, studied_count;
    uint64_t cached;          /* a bit for each slot in use */
    uint64_t leaves, equated; /* of all facts; of the equations */
    Fact facts[MOST_FACTS];
    ExprId studied[MOST_STUDIED];
    uint32_t cache_keys[RANGE_CACHE_SIZE];
    Range cache[RANGE_CACHE_SIZE];
} Scene;

/* `at` may be NO_VALUE. */
void scene_start(Scene *scene, Evolution *evolution, ValueId at);

/* Takes `a predicate b` as true. Does nothing if one is NO_EXPR, or the scene is full. */
void scene_assume(Scene *scene, Predicate predicate, ExprId a, ExprId b);

/* Never empty. */
Range scene_range(Scene *scene, ExprId expr);
/* False if one is NO_EXPR. */
bool scene_proves(Scene *scene, Predicate predicate, ExprId a, ExprId b);
/* Does `divisor`, which is not 0, divide the expression, read as unsigned? */
bool scene_divides(Scene *scene, Int divisor, ExprId expr);
/* Is it a power of two, or zero? */
bool scene_is_power_of_two(Scene *scene, ExprId expr);
/* The Steps of an affine recurrence that follow from the count of its loop. */
unsigned scene_steps(Scene *scene, ExprId recurrence);

/* From the ranges of the leaves alone. It translates nothing, so translation may call it. */
Range range_without_facts(Evolution *evolution, ExprId expr, ValueId at);

/* ---- For the files that implement the above ---- */

/* Null if it is not kept. */
Fact *scene_add_fact(Scene *scene, Predicate predicate, ExprId a, ExprId b);
/* Adds that the flags of the instructions that compute the value are honoured. */
void scene_assume_defined(Scene *scene, ValueId root);
/* Adds the facts that bear on the expression, and starts a new question. */
void scene_study(Scene *scene, ExprId expr);
/* As `scene_range`, within the question in hand: they add no facts and renew no budget. */
Range scene_range_as_studied(Scene *scene, ExprId expr);
Range scene_range_of_sum(Scene *scene, const Sum *sum);
/* The same without the facts. */
Range scene_plain_range(Scene *scene, ExprId expr);
/* The Steps of an affine recurrence in the rounds up to this one, whether they run or not. */
unsigned scene_steps_until(Scene *scene, ExprId recurrence, ExprId last_round);
/* The point at which to ask of a leaf: NO_VALUE if it need not be defined at the scene's. */
ValueId scene_point_for(const Scene *scene, ValueId leaf);
/* As `values_multiple_at`. */
Int scene_multiple_of_leaf(Scene *scene, const Expr *leaf);
/* Is the value defined within the loop that is being counted? */
bool scene_is_inner(const Scene *scene, ValueId value);
/* The count of a loop if it is known to be bounded, or null. */
const struct LoopCount *scene_count(Scene *scene, LoopId loop);
/* Notes that an answer uses the `symbolic_max` of such a count too. */
void scene_trust_symbolic_max(Scene *scene, const struct LoopCount *count);
/* Notes that an answer uses the fact. */
void scene_note(Scene *scene, const Fact *fact);

#endif
