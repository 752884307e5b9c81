#include "ir/builder.h"

#include "ir/gep.h"
#include "ir/name.h"

enum { FIRST_SLOTS = 256 };

Builder builder_new(Module *module, Arena *keep, Arena *arrays)
{
    return (Builder){.module = module, .keep = keep, .arrays = arrays, .first_serial = 1};
}

void builder_begin(Builder *builder, Function *function)
{
    builder->function = function;
    builder->first_serial += builder->constants.count; /* a module has fewer than 2^32 in all */
    builder->locals.count = builder->origins.count = builder->constants.count = 0;
    builder->operands.count = builder->constant_operands.count = 0;
    builder->blocks.count = builder->block_refs.count = builder->calls.count = 0;
    builder->integers.count = builder->promises.count = builder->forwards.count = 0;
    builder->geps.count = builder->call_values.count = 0;

    const Type *signature = type_at(builder->module->types, function->signature);
    for (uint32_t i = 0; i < signature->member_count; i++) {
        Value argument = {.op = OP_ARGUMENT, .type = signature->members[i], .block = NO_BLOCK};
        vec_push(builder->arrays, &builder->locals, argument);
        vec_push(builder->arrays, &builder->origins, (Origin){name_numbered(i), 0, NO_INDEX});
    }
}

static ValueId add_constant(Builder *builder, Value constant)
{
    constant.block = NO_BLOCK;
    vec_push(builder->arrays, &builder->constants, constant);
    return (ValueId){PROVISIONAL_CONSTANT | (builder->constants.count - 1)};
}

static bool is_shared(Opcode op)
{
    return op >= OP_INT && op <= OP_GLOBAL;
}

static inline uint32_t home_of(uint32_t kind, Int content)
{
    return (uint32_t)hash_mix((uint64_t)kind << 32,
                              (uint64_t)content + 31 * (uint64_t)(content >> 64));
}

/* The slot of the constant, or the free one where it belongs. */
static inline ConstantSlot *slot_of(Builder *builder, uint32_t kind, Int content, bool is_wide)
{
    for (uint32_t i = home_of(kind, content);; i++) {
        ConstantSlot *slot =
            &builder->constant_slots.items[i & (builder->constant_slots.count - 1)];
        if (slot->serial < builder->first_serial)
            return slot;
        if (slot->low != (uint64_t)content || slot->kind != kind)
            continue;
        const Value *known = &builder->constants.items[slot->serial - builder->first_serial];
        if (!is_wide || builder->integers.items[known->integer] == content)
            return slot;
    }
}

static inline uint32_t kind_of(Opcode op, TypeId type)
{
    return type.index << 8 | op;
}

static inline bool is_wide_integer(Opcode op, TypeId type)
{
    return op == OP_INT && type.index > 64;
}

static __attribute__((noinline)) void grow_slots(Builder *builder)
{
    uint32_t count = MAX_OF(FIRST_SLOTS, builder->constant_slots.count);
    while (count < 4 * builder->constants.count)
        count *= 4;
    builder->constant_slots.items = NEW(builder->arrays, ConstantSlot, count);
    builder->constant_slots.count = count;
    for (uint32_t i = 0; i < builder->constants.count; i++) {
        const Value *constant = &builder->constants.items[i];
        if (!is_shared(constant->op))
            continue;
        Int content = constant->op == OP_INT ? builder->integers.items[constant->integer]
                                             : constant->global.index;
        uint32_t kind = kind_of(constant->op, constant->type);
        *slot_of(builder, kind, content, is_wide_integer(constant->op, constant->type)) =
            (ConstantSlot){(uint64_t)content, kind, builder->first_serial + i};
    }
}

static inline __attribute__((always_inline)) ValueId shared_constant(Builder *builder, Opcode op,
                                                                     TypeId type, Int content)
{
    if (2 * builder->constants.count >= builder->constant_slots.count)
        grow_slots(builder);
    ConstantSlot *slot = slot_of(builder, kind_of(op, type), content, is_wide_integer(op, type));
    if (slot->serial >= builder->first_serial)
        return (ValueId){PROVISIONAL_CONSTANT | (slot->serial - builder->first_serial)};
    *slot = (ConstantSlot){(uint64_t)content, kind_of(op, type),
                           builder->first_serial + builder->constants.count};
    Value *constant = vec_extend(builder->arrays, &builder->constants);
    *constant = (Value){.op = op, .type = type, .block = NO_BLOCK, .global = {(uint32_t)content}};
    if (op == OP_INT) {
        constant->integer = builder->integers.count;
        *vec_extend(builder->arrays, &builder->integers) = content;
    }
    return (ValueId){PROVISIONAL_CONSTANT | (builder->constants.count - 1)};
}

ValueId builder_int(Builder *builder, TypeId type, Int bits)
{
    assert(type_int_width(type));
    if (type.index > 64)
        return shared_constant(builder, OP_INT, type, int_truncate(bits, type.index));
    return shared_constant(builder, OP_INT, type, (uint64_t)bits & UINT64_MAX >> (64 - type.index));
}

ValueId builder_global(Builder *builder, GlobalId global)
{
    TypeId type = global_at(builder->module, global)->address_type;
    return shared_constant(builder, OP_GLOBAL, type, global.index);
}

ValueId builder_leaf(Builder *builder, Opcode op, TypeId type, uint16_t flags)
{
    if (is_shared(op))
        return shared_constant(builder, op, type, 0);
    return add_constant(builder, (Value){.op = op, .flags = flags, .type = type});
}

ValueId builder_expression(Builder *builder, Value shape, const ValueId *operands)
{
    /* A cast between typed pointers is none between opaque ones. */
    if (shape.op == OP_BITCAST && id_equal(builder_type(builder, operands[0]), shape.type))
        return operands[0];
    shape.first_operand = builder->constant_operands.count;
    for (uint32_t i = 0; i < shape.operand_count; i++)
        vec_push(builder->arrays, &builder->constant_operands, operands[i]);
    if (shape.op == OP_GEP)
        vec_push(builder->arrays, &builder->geps, PROVISIONAL_CONSTANT | builder->constants.count);
    return add_constant(builder, shape);
}

static uint32_t without_forward(const Builder *builder, uint32_t index)
{
    bool is_forward = index & PROVISIONAL_FORWARD;
    return is_forward ? builder->forwards.items[index & ~PROVISIONAL_FORWARD].target : index;
}

/* Constants go after the instructions. */
static uint32_t resolved(const Builder *builder, uint32_t index)
{
    index = without_forward(builder, index);
    return index + index / PROVISIONAL_CONSTANT * (builder->locals.count - PROVISIONAL_CONSTANT);
}

static void resolve_operands(const Builder *builder, ValueId *restrict to, const ValueId *from,
                             uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i].index = resolved(builder, from[i].index);
}

static inline bool fits(SignedInt number, int64_t most)
{
    return number <= most && number >= ~most;
}

/* A sum that wraps on the way is left alone, since that makes poison under most flags. */
static void find_constant_offset(const Function *function, Value *gep)
{
    unsigned width = function_type_at(function, gep->type)->index_width;
    if (width == 0 || width > 64)
        return;
    int64_t offset = 0, most = INT64_MAX >> (64 - width);
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);) {
        SignedInt index = 1;
        if (id_exists(term.index)) {
            Int bits;
            if (!value_as_int(function, term.index, &bits))
                return;
            index = int_signed(bits, type_int_width(value_at(function, term.index)->type));
        }
        int64_t step;
        if (!fits(index, most) ||
            __builtin_mul_overflow((int64_t)index, (int64_t)term.scale, &step) ||
            !fits(step, most) || __builtin_add_overflow(offset, step, &offset) ||
            !fits(offset, most))
            return;
    }
    if (walk.failed)
        return;
    gep->flags |= FLAG_CONSTANT_OFFSET;
    gep->gep.offset = offset;
}

/* Through another type or convention, a call tells nothing about the function that it names. */
static void find_callee(const Function *function, const Value *call, CallSite *site)
{
    site->callee = NO_FUNCTION;
    site->intrinsic = NOT_INTRINSIC;
    const Value *target = value_at(function, call_target(function, call));
    if (target->op != OP_GLOBAL)
        return;
    const Global *global = global_at(function->module, target->global);
    if (global->kind != GLOBAL_FUNCTION)
        return;
    const Function *callee = function_at(function->module, global->function);
    if (id_equal(callee->signature, site->signature) && callee->convention == site->convention) {
        site->callee = global->function;
        site->intrinsic = callee->intrinsic;
    }
}

static Value *store_values(Builder *builder)
{
    Value *values = NEW_RAW(builder->keep, Value, builder->locals.count + builder->constants.count);
    memcpy(values, builder->locals.items, builder->locals.count * sizeof(Value));
    for (uint32_t i = 0; i < builder->constants.count; i++) {
        Value constant = builder->constants.items[i];
        constant.first_operand += builder->operands.count;
        values[builder->locals.count + i] = constant;
    }
    return values;
}

static void store_references(Builder *builder)
{
    uint32_t own = builder->operands.count, of_constants = builder->constant_operands.count;
    ValueId *operands = NEW_RAW(builder->keep, ValueId, own + of_constants);
    resolve_operands(builder, operands, builder->operands.items, own);
    resolve_operands(builder, operands + own, builder->constant_operands.items, of_constants);
    builder->function->operands = operands;
    builder->function->operand_count = own + of_constants;

    BlockId *blocks = NEW_RAW(builder->keep, BlockId, builder->block_refs.count);
    for (uint32_t i = 0; i < builder->block_refs.count; i++)
        blocks[i].index = without_forward(builder, builder->block_refs.items[i].index);
    builder->function->block_refs = blocks;
}

/* `stackrestore` releases these, although they look like part of the frame. */
static void mark_slots_after_stacksave(const Builder *builder, Value *values, const CallSite *calls)
{
    uint32_t end = builder->blocks.items[0].end;
    for (uint32_t i = 0; i < builder->calls.count && builder->call_values.items[i] < end; i++) {
        if (calls[i].intrinsic != INTRINSIC_STACKSAVE)
            continue;
        for (uint32_t later = builder->call_values.items[i]; later < end; later++)
            values[later].flags |= values[later].op == OP_ALLOCA ? FLAG_AFTER_STACKSAVE : 0;
        return;
    }
}

static void finish_values(const Builder *builder, Value *values, CallSite *calls)
{
    const Function *function = builder->function;
    for (uint32_t i = 0; i < builder->geps.count; i++)
        find_constant_offset(function, &values[resolved(builder, builder->geps.items[i])]);
    for (uint32_t i = 0; i < builder->calls.count; i++) {
        find_callee(function, &values[builder->call_values.items[i]], &calls[i]);
        builder->function->has_hidden_exit |= calls[i].intrinsic == INTRINSIC_GUARD ||
                                              calls[i].intrinsic == INTRINSIC_COROUTINE_BEGIN;
    }
}

__attribute__((unused)) static uint32_t operands_in_use(const Function *function)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->value_count; i++)
        count += function->values[i].operand_count;
    return count;
}

#define STORED(builder, T, array) \
    NEW_COPY((builder)->keep, T, (builder)->array.items, (builder)->array.count)

void builder_finish(Builder *builder)
{
    Function *function = builder->function;
    if ((size_t)builder->locals.count + builder->constants.count > LIMIT_FUNCTION_VALUES)
        fail(builder->keep->trap, ERROR_LIMIT, function->offset,
             "the function has over %d values; split it", LIMIT_FUNCTION_VALUES);
    Value *values = store_values(builder);
    CallSite *calls = STORED(builder, CallSite, calls);
    store_references(builder);
    function->instruction_end = builder->locals.count;
    function->value_count = builder->locals.count + builder->constants.count;
    function->block_count = builder->blocks.count;
    function->call_count = builder->calls.count;
    function->values = values;
    function->calls = calls;
    function->blocks = STORED(builder, Block, blocks);
    function->integers = STORED(builder, Int, integers);
    function->promises = STORED(builder, const AttrSet *, promises);
    function->origins = STORED(builder, Origin, origins);

    finish_values(builder, values, calls);
    mark_slots_after_stacksave(builder, values, calls);
    assert(operands_in_use(function) == function->operand_count);
}
