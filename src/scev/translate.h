/* From values to expressions: what the files that translate instructions share.
 *
 * A value has a final expression, and while the phis of its loop are worked out it has a local one,
 * in which those phis stand for themselves. Both are kept, so each value is translated twice at
 * most. There is no recursion from value to value: a translation that lacks an operand puts it on
 * a stack, goes on with NO_EXPR, and is run again later. */
#ifndef IRF_SCEV_TRANSLATE_H
#define IRF_SCEV_TRANSLATE_H

#include "effects/alias.h"
#include "scev/evolution.h"
#include "scev/phi.h"
#include "scev/steps.h"

enum {
    MARK_OPEN = STEPS_ALL + 1,      /* a phi whose translation has begun */
    MARK_BY_FLAGS = 2 * MARK_OPEN,  /* its expression relies on a flag within the value's loop */
    MARK_UNALIASED = 4 * MARK_OPEN, /* or on the stores there keeping to their own objects */
    MARKS_OF_TRUST = MARK_BY_FLAGS | MARK_UNALIASED,
    MARK_GOES_ON =
        8 * MARK_OPEN, /* its local expression holds only if the round takes a backedge */
};

enum { WIDEST_PHI_REREAD = 32 }; /* a phi with more operands is read once, not at each use */

typedef struct {
    ValueId value;
    bool is_local;
} Task;

typedef struct Translation {
    Evolution *evolution;
    Exprs *exprs;
    const Function *function;
    const LoopForest *loops;
    Aliases *aliases;
    unsigned pointer_width; /* in address space 0; 0 if those are not analysed */
    ExprId *final, *local;  /* by value; NO_EXPR until it is translated */
    uint8_t *marks;         /* by value: the marks above, and the Steps of a header's phi */
    VEC(Task) stack;
    LoopId local_loop; /* the loop of the local expression that is being made, or NO_LOOP */
    LoopId home;       /* the loop of the value that is being translated */
    uint8_t trust;     /* MARKS_OF_TRUST for the expression that is being made */
} Translation;

Translation *translation_of(Evolution *evolution);

/* 0 for a type that has no expressions. */
unsigned translate_width(const Translation *translation, TypeId id);

/* For `translate_value` only. */
ExprId translate_afresh(Translation *translation, ValueId id);

/* The local expression while one is being made, and else the final one. */
static inline ExprId translate_value(Translation *translation, ValueId id)
{
    bool is_ready = id_exists(translation->final[id.index]) &&
                    !id_exists(translation->local_loop) &&
                    !(translation->marks[id.index] & MARKS_OF_TRUST);
    return is_ready ? translation->final[id.index] : translate_afresh(translation, id);
}

static inline ExprId translate_operand(Translation *translation, const Value *user, uint32_t index)
{
    return translate_value(translation, operand(translation->function, user, index));
}

/* Adds to the marks of the value that is being translated, if `source` is within its loop. */
static inline void translate_trust(Translation *translation, const Value *source, unsigned marks)
{
    if (marks && id_exists(translation->home) &&
        loop_contains(translation->loops, translation->home, source->block))
        translation->trust |= (uint8_t)marks;
}

static inline bool is_header_phi(const Translation *translation, const Value *value)
{
    return value->op == OP_PHI && id_exists(loop_headed_by(translation->loops, value->block));
}

/* The `*.with.overflow` call of which `value` extracts this field, or null. Sets the operation and
 * the flag, FLAG_NUW or FLAG_NSW, whose breach it reports. */
const Value *checked_arithmetic(const Function *function, const Value *value, uint32_t field,
                                Opcode *op, unsigned *flag);

/* Each gives NO_EXPR if the value is to stand for itself. */
ExprId translate_instruction(Translation *translation, const Value *value); /* instruction.c */
ExprId translate_offset(Translation *translation, const Value *gep);
ExprId translate_bitwise(Translation *translation, const Value *value); /* bitwise.c */
ExprId translate_select(Translation *translation, const Value *select); /* choice.c */
ExprId translate_join(Translation *translation, const Value *phi);
ExprId translate_counter(Translation *translation, const Value *phi); /* counter.c */

/* The condition that, if true, picks operand `yes` of a phi, and else the other; or NO_VALUE. */
ValueId join_condition(const Translation *translation, const Value *phi, uint32_t *yes);
/* Of a phi with two operands, the one that is the phi plus a constant, or NO_VALUE. Sets `step`. */
ValueId counter_plain_increment(const Function *function, const Value *phi, Int *step);
/* widen.c: truncates, or extends by EXPR_ZEXT or EXPR_SEXT. */
ExprId translate_resized(Translation *translation, ValueId value, ExprKind extension,
                         unsigned width);

#endif
