/* The stack that drives translation, and the values that stand for themselves. */
#include "scev/translate.h"

/* A value's expression is kept well below the limits, to leave room for counts. */
enum { LARGEST_VALUE_SIZE = 40, LARGEST_VALUE_DEPTH = 10, MOST_LOOPS_LEFT = 4 };

static unsigned pointer_width(const Function *function, uint32_t address_space)
{
    const PointerLayout *layout = layout_pointer(&function->module->types->layout, address_space);
    bool is_plain = !layout->non_integral && layout->index_width == layout->width;
    return is_plain && layout->width <= INT_MAX_WIDTH ? layout->width : 0;
}

Translation *translation_of(Evolution *evolution)
{
    if (!evolution->translation) {
        const Function *function = evolution->function;
        Translation translation = {
            .evolution = evolution,
            .exprs = &evolution->exprs,
            .function = function,
            .loops = &evolution->flow->loops,
            .aliases = aliases_new(evolution->values->effects, evolution->flow, evolution->arena,
                                   evolution->trace),
            .pointer_width = pointer_width(function, 0),
            .final = NEW_NONE(evolution->arena, ExprId, function->value_count),
            .marks = NEW(evolution->arena, uint8_t, function->value_count),
            .local_loop = NO_LOOP,
            .home = NO_LOOP,
        };
        evolution->translation = NEW_COPY(evolution->arena, Translation, &translation, 1);
    }
    return evolution->translation;
}

unsigned translate_width(const Translation *translation, TypeId id)
{
    if (id.index <= TYPE_INDEX_PTR)
        return id.index == TYPE_INDEX_PTR ? translation->pointer_width : id.index;
    const Type *type = function_type_at(translation->function, id);
    return type->kind == TYPE_POINTER ? pointer_width(translation->function, type->address_space)
                                      : 0;
}

/* ---- Values that stand for themselves ---- */

/* Do equal operands give it equal results? Not so for `freeze`, for floating-point arithmetic,
 * or for the address of a non-integral pointer. */
static bool is_function_of_operands(const Function *function, const Value *value)
{
    if (value->op == OP_CALL)
        return intrinsic_info[value_intrinsic(function, value)].only_computes &&
               value_intrinsic(function, value) != INTRINSIC_THREADLOCAL_ADDRESS;
    if (value->op == OP_PTRTOINT || value->op == OP_PTRTOADDR || value->op == OP_ADDRSPACECAST)
        return type_is_plain_number(function->module->types,
                                    operand_value(function, value, 0)->type);
    OpForm form = op_info[value->op].form;
    return form == FORM_INT_BINARY || form == FORM_CAST || value->op == OP_ICMP ||
           value->op == OP_SELECT || value->op == OP_GEP || value->op == OP_EXTRACTVALUE ||
           value->op == OP_EXTRACTELEMENT;
}

static bool is_invariant(Translation *translation, ValueId id, LoopId loop)
{
    return !loop_contains(translation->loops, loop, value_at(translation->function, id)->block) ||
           expr_is_invariant(translation->exprs, translate_value(translation, id), loop);
}

static bool operands_are_invariant(Translation *translation, const Value *value, LoopId loop)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_invariant(translation, operand(translation->function, value, i), loop))
            return false;
    return true;
}

static bool reads_the_same(Translation *translation, const Value *load, LoopId loop)
{
    Evolution *evolution = translation->evolution;
    TraceMark mark = trace_open(evolution->trace);
    bool is_fixed =
        aliases_load_is_fixed(translation->aliases, value_id(translation->function, load), loop);
    trace_discard(evolution->trace, mark); /* a count that needs them asks again */
    if (is_fixed && (context_loop_effects(evolution->values->context, loop) & MAY_WRITE))
        translation->trust |= MARK_UNALIASED;
    return is_fixed;
}

/* The outermost of the loops around the value on whose every round it is the same. */
static LoopId loop_fixed_in(Translation *translation, const Value *value)
{
    LoopId fixed_in = NO_LOOP, loop = loop_of(translation->loops, value->block);
    if (!id_exists(loop))
        return NO_LOOP;
    uint32_t yes;
    ValueId condition = value->op == OP_PHI ? join_condition(translation, value, &yes) : NO_VALUE;
    bool is_load = value->op == OP_LOAD;
    if (!is_load && !id_exists(condition) && !is_function_of_operands(translation->function, value))
        return NO_LOOP;
    for (unsigned i = 0; i < MOST_LOOPS_LEFT && id_exists(loop); i++) {
        if (!operands_are_invariant(translation, value, loop) ||
            (id_exists(condition) && !is_invariant(translation, condition, loop)) ||
            (is_load && !reads_the_same(translation, value, loop)))
            break;
        fixed_in = loop;
        loop = loop_at(translation->loops, loop)->parent;
    }
    return fixed_in;
}

/* ---- The stack ---- */

static ExprId attempt(Translation *translation, ValueId id)
{
    Exprs *exprs = translation->exprs;
    const Value *value = value_at(translation->function, id);
    unsigned width = translate_width(translation, value->type);
    if (id_exists(value->block) && !cfg_is_reachable(&exprs->flow->cfg, value->block))
        return expr_value(exprs, id, width, NO_LOOP); /* it may be computed from itself */

    uint32_t waiting = translation->stack.count;
    ExprId expr = translate_instruction(translation, value);
    if (translation->stack.count > waiting)
        return NO_EXPR;
    if (id_exists(expr) && expr_at(exprs, expr)->size <= LARGEST_VALUE_SIZE &&
        expr_at(exprs, expr)->depth <= LARGEST_VALUE_DEPTH)
        return expr;
    translation->trust = 0;
    LoopId fixed_in = loop_fixed_in(translation, value);
    if (translation->trust & MARK_GOES_ON) /* it may be something else in the last round */
        fixed_in = NO_LOOP;
    translation->trust = id_exists(fixed_in) ? translation->trust : 0;
    translation->marks[id.index] &= (uint8_t)~STEPS_ALL;
    return translation->stack.count > waiting ? NO_EXPR : expr_value(exprs, id, width, fixed_in);
}

static void run_stack(Translation *translation)
{
    while (translation->stack.count) {
        Task task = vec_last(&translation->stack);
        ExprId *kept = (task.is_local ? translation->local : translation->final) + task.value.index;
        if (id_exists(*kept)) {
            translation->stack.count--;
            continue;
        }
        BlockId block = value_at(translation->function, task.value)->block;
        translation->home = loop_of(translation->loops, block);
        translation->local_loop = task.is_local ? translation->home : NO_LOOP;
        translation->trust = 0;
        *kept = attempt(translation, task.value);
        if (id_exists(*kept))
            translation->marks[task.value.index] |= translation->trust;
    }
    translation->local_loop = translation->home = NO_LOOP;
}

/* A local expression is only used on a backedge, where the test of a lone latch has passed. */
static bool is_latch_test(const Translation *translation, ValueId id, Int *truth)
{
    const Function *function = translation->function;
    const Loop *loop = loop_at(translation->loops, translation->local_loop);
    BlockId latch = loop->latches.items[0];
    const Value *branch = value_at(function, block_terminator(function, latch));
    if (loop->latches.count > 1 || branch->op != OP_BR || branch->operand_count == 0 ||
        !id_equal(operand(function, branch, 0), id))
        return false;
    *truth = id_equal(block_successor(function, latch, 0), loop->header);
    return *truth != id_equal(block_successor(function, latch, 1), loop->header);
}

static ExprId translate_locally(Translation *translation, ValueId id, unsigned width)
{
    const Value *value = value_at(translation->function, id);
    if (is_header_phi(translation, value) ||
        !id_equal(loop_of(translation->loops, value->block), translation->local_loop))
        return expr_value(translation->exprs, id, width, NO_LOOP);
    Int truth;
    if (width == 1 && is_latch_test(translation, id, &truth)) {
        translation->trust |= MARK_GOES_ON;
        return expr_constant(translation->exprs, truth, 1);
    }
    Arena *arena = translation->evolution->arena;
    if (!translation->local)
        translation->local = NEW_NONE(arena, ExprId, translation->function->instruction_end);
    if (!id_exists(translation->local[id.index]))
        vec_push(arena, &translation->stack, (Task){id, true});
    translate_trust(translation, value,
                    translation->marks[id.index] & (MARKS_OF_TRUST | MARK_GOES_ON));
    return translation->local[id.index];
}

ExprId translate_afresh(Translation *translation, ValueId id)
{
    const Value *value = value_at(translation->function, id);
    unsigned width = translate_width(translation, value->type);
    if (!width)
        return NO_EXPR;
    if (id_exists(translation->local_loop) &&
        loop_contains(translation->loops, translation->local_loop, value->block))
        return translate_locally(translation, id, width);

    ExprId *kept = &translation->final[id.index];
    if (!id_exists(*kept) && op_info[value->op].form == FORM_LEAF) {
        Int bits = 0;
        bool is_constant = value->op == OP_NULL || value_as_int(translation->function, id, &bits);
        *kept = is_constant ? expr_constant(translation->exprs, bits, width)
                            : expr_value(translation->exprs, id, width, NO_LOOP);
    }
    if (!id_exists(*kept)) {
        vec_push(translation->evolution->arena, &translation->stack, (Task){id, false});
        if (translation->stack.count == 1)
            run_stack(translation);
    }
    translate_trust(translation, value, translation->marks[id.index] & MARKS_OF_TRUST);
    return *kept;
}
