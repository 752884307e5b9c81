/* Loops with a constant count whose last rounds reach outside an array. */
#include "effects/object.h"
#include "lint/linter.h"

/* Larger counts and steps are left alone, so that the products below are exact. */
#define LARGEST ((SignedInt)1 << 62)

typedef struct {
    Linter *linter;
    LoopId loop;
    SignedInt last_round; /* in which the access runs */
    ValueId access;
} Suspect;

/* What an affine expression with a constant start and step is in the last round. */
static bool last_value(const Suspect *suspect, ExprId expr, SignedInt *last)
{
    const Exprs *exprs = &linter_analysis(suspect->linter)->evolution->exprs;
    ExprId start, step;
    Int first, stride;
    if (!expr_as_affine(exprs, expr, suspect->loop, &start, &step) ||
        !expr_as_constant(exprs, start, &first) || !expr_as_constant(exprs, step, &stride) ||
        expr_width(exprs, expr) > 64)
        return false;
    unsigned width = expr_width(exprs, expr);
    *last = int_signed(first, width) + int_signed(stride, width) * suspect->last_round;
    return true;
}

static void report(const Suspect *suspect, ValueId array, const char *unit, SignedInt reached,
                   uint64_t size)
{
    Linter *linter = suspect->linter;
    Buffer *message = &linter->message;
    put_format(message, "the loop reaches %s ", unit);
    put_signed(message, reached);
    if (id_exists(array))
        linter_say(linter, " of {value}", array);
    else
        put(message, " of an array");
    put_format(message, ", which has %llu; the optimiser may drop the loop's test",
               (unsigned long long)size);
    linter_fault(linter, suspect->access);
    const Loop *loop = loop_at(&linter->flow->loops, suspect->loop);
    put(message, "this test lets the access run ");
    put_signed(message, suspect->last_round + 1);
    put(message, " times");
    linter_cause(linter, LINT_PAST_THE_END,
                 block_terminator(linter->function, loop->exits[0].from));
}

/* `a[i]` on a type `[N x T]`. An array of one or no elements may be meant to run on. */
static bool check_index(const Suspect *suspect, const Value *gep)
{
    const Function *function = suspect->linter->function;
    const Type *array = function_type_at(function, gep->gep.source);
    Int outer = 1;
    if (array->kind != TYPE_ARRAY || array->length < 2 || gep->operand_count != 3 ||
        !value_as_int(function, operand(function, gep, 1), &outer) || outer)
        return false;
    Evolution *evolution = linter_analysis(suspect->linter)->evolution;
    SignedInt last;
    if (!last_value(suspect, evolution_of(evolution, operand(function, gep, 2)), &last) ||
        (last >= 0 && last < array->length))
        return false;
    Opcode base = operand_value(function, gep, 0)->op;
    ValueId named = base == OP_ALLOCA || base == OP_GLOBAL ? operand(function, gep, 0) : NO_VALUE;
    report(suspect, named, "element", last, array->length);
    return true;
}

static void check_object(const Suspect *suspect, ValueId address)
{
    const Function *function = suspect->linter->function;
    Analysis *analysis = linter_analysis(suspect->linter);
    Exprs *exprs = &analysis->evolution->exprs;
    ExprId expr = evolution_of(analysis->evolution, address), start, step;
    if (!expr_as_affine(exprs, expr, suspect->loop, &start, &step))
        return;
    const Expr *base = expr_at(exprs, start);
    if (base->kind == EXPR_ADD)
        base = expr_at(exprs, base->operands[base->operand_count - 1]);
    uint64_t size;
    SignedInt last;
    if (base->kind != EXPR_VALUE || !object_size(analysis->effects, base->value, &size) ||
        !last_value(suspect, expr_sub(exprs, expr, evolution_of(analysis->evolution, base->value)),
                    &last))
        return;
    TypeId accessed = access_type(function, value_at(function, suspect->access));
    SignedInt end = last + function_type_at(function, accessed)->size;
    if (last < 0 || end > size)
        report(suspect, base->value, "byte", last < 0 ? last : end - 1, size);
}

static void check_block(Linter *linter, LoopId id, BlockId block, SignedInt backedges)
{
    const Function *function = linter->function;
    const Loop *loop = loop_at(&linter->flow->loops, id);
    bool in_last_round = dom_dominates(&linter->flow->dom, block, loop->exits[0].from);
    Suspect suspect = {linter, id, backedges - !in_last_round, {block_at(function, block)->first}};
    for (; suspect.access.index < block_at(function, block)->end; suspect.access.index++) {
        const Value *access = value_at(function, suspect.access);
        ValueId address = access_address(function, access);
        if (!id_exists(address) || access->flags & FLAG_VOLATILE || suspect.last_round < 1 ||
            !loop_contains(&linter->flow->loops, id, value_at(function, address)->block) ||
            linter_is_dead(linter, suspect.access))
            continue;
        if (value_at(function, address)->op != OP_GEP ||
            !check_index(&suspect, value_at(function, address)))
            check_object(&suspect, address);
    }
}

void lint_arrays(Linter *linter)
{
    const FunctionFacts *facts = solution_facts(linter->solution, linter->function->id);
    const Flow *flow = linter->flow;
    for (uint32_t i = 0; i < flow->cfg.reachable_count && facts->loop_count; i++) {
        BlockId block = flow->cfg.order[i];
        /* An access in an inner loop may follow the counter of an outer one. */
        enum { MOST_LEVELS = 4 };
        LoopId loop = loop_of(&flow->loops, block);
        for (int level = 0; level < MOST_LEVELS && id_exists(loop); level++) {
            Int count;
            if (formula_as_constant(facts->loops[loop.index].exact, &count) && count < LARGEST &&
                flow_on_every_round(flow, loop, block) && loop_at(&flow->loops, loop)->exit_count)
                check_block(linter, loop, block, (SignedInt)count);
            loop = loop_at(&flow->loops, loop)->parent;
        }
    }
}
