/* Did a person write this, or did a macro, the compiler or inlining? Only the first is worth a
 * finding. These are guesses from source places. */
#include "lint/linter.h"

bool linter_inlined_apart(Linter *linter, ValueId a, ValueId b)
{
    Place here = words_place(&linter->words, a), there = words_place(&linter->words, b);
    /* The optimiser gives no line to what it has merged or made up. */
    if (id_exists(linter->function->subprogram) && (!here.line || !there.line))
        return true;
    return !id_equal(here.inlined_at, there.inlined_at);
}

/* Tail calls and aliasing tags are the marks of an optimised build. */
bool linter_may_hide_inlining(const Linter *linter)
{
    enum { MOST_LOOKED_AT = 4096 };
    const Function *function = linter->function;
    if (id_exists(function->subprogram))
        return false;
    for (uint32_t i = 0; i < MIN_OF(function->instruction_end, (uint32_t)MOST_LOOKED_AT); i++) {
        const Value *value = &function->values[i];
        if (value->flags & FLAG_TAIL || (value->op == OP_LOAD && id_exists(value->access.tbaa)))
            return true;
    }
    return false;
}

/* Is there work in the block that stands on the line of `place`, and not after it? */
static bool has_work_before(const Function *function, BlockId id, Place place, Arena *arena)
{
    enum { MOST_LOOKED_AT = 16 };
    const Block *block = block_at(function, id);
    uint32_t end = MIN_OF(block->end - 1, block->first + MOST_LOOKED_AT);
    for (ValueId at = {block->first}; at.index < end; at.index++) {
        Place work = place_of_value(function, at, arena);
        if (work.line == place.line && work.column <= place.column)
            return true;
    }
    return false;
}

/* Where the expression starts: in unoptimised code, at the load of its first variable. */
static ValueId leftmost(const Function *function, const Value *value)
{
    enum { MOST_STEPS = 8 };
    for (int steps = 0; steps < MOST_STEPS && value->operand_count && value->op != OP_PHI;
         steps++) {
        const Value *first = operand_value(function, value, 0);
        if (!id_exists(first->block) || first->op == OP_ALLOCA || op_is_call(value->op))
            break;
        value = first;
    }
    return value_id(function, value);
}

/* In what a person writes, a comparison stands after its left operand and before what it guards.
 * The body of a macro has the place of the macro's name, which is before its arguments; a test that
 * the compiler adds to `delete` or to a cast has the place of what it guards. */
bool linter_is_generated(Linter *linter, ValueId comparison)
{
    const Function *original = linter->words.body.original;
    Place place = words_place(&linter->words, comparison);
    if (!place.line || !place.column)
        return false;
    const Value *test = value_at(original, body_original(&linter->words.body, comparison));
    Place left = place_of_value(original, leftmost(original, test), linter->work);
    if (left.line == place.line && left.column > place.column)
        return true;
    BlockList successors = block_successors(original, test->block);
    for (uint32_t i = 0; i < successors.count && i < 2; i++)
        if (cfg_predecessors(&linter->flow->cfg, successors.items[i]).count == 1 &&
            has_work_before(original, successors.items[i], place, linter->work))
            return true;
    return false;
}
