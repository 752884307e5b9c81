#include "ir/builder.h"

#include "ir/gep.h"
#include "ir/name.h"

enum { FIRST_SLOTS = 64 };

Builder builder_new(Module *module, Arena *keep, Arena *arrays)
{
    return (Builder){.module = module, .keep = keep, .arrays = arrays};
}

static void clear_slots(Builder *builder, uint32_t count)
{
    builder->constant_slots.count = 0;
    vec_reserve(builder->arrays, &builder->constant_slots, count);
    builder->constant_slots.count = count;
    memset(builder->constant_slots.items, 0xff, count * sizeof(uint32_t));
}

void builder_begin(Builder *builder, Function *function)
{
    builder->function = function;
    builder->locals.count = builder->origins.count = builder->constants.count = 0;
    builder->operands.count = builder->constant_operands.count = 0;
    builder->blocks.count = builder->block_refs.count = builder->calls.count = 0;
    builder->integers.count = builder->promises.count = builder->forwards.count = 0;
    clear_slots(builder, FIRST_SLOTS);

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

/* What tells apart shared constants of one opcode and type. */
static Int content_of(const Builder *builder, const Value *constant)
{
    return constant->op == OP_INT ? builder->integers.items[constant->integer]
                                  : constant->global.index;
}

static uint32_t *slot_of(Builder *builder, Opcode op, TypeId type, Int content)
{
    uint64_t hash = hash_mix(map_key(op, type.index) * 31 + (uint64_t)(content >> 64),
                             (uint64_t)content << 16 | (uint64_t)content >> 48);
    for (uint32_t i = (uint32_t)hash;; i++) {
        uint32_t *slot = &builder->constant_slots.items[i & (builder->constant_slots.count - 1)];
        if (*slot == NO_INDEX)
            return slot;
        const Value *known = &builder->constants.items[*slot];
        if (known->op == op && id_equal(known->type, type) && content_of(builder, known) == content)
            return slot;
    }
}

static bool is_shared(Opcode op)
{
    return op >= OP_INT && op <= OP_GLOBAL;
}

static void grow_slots(Builder *builder)
{
    uint32_t count = builder->constant_slots.count;
    while (count < 4 * builder->constants.count)
        count *= 4;
    clear_slots(builder, count);
    for (uint32_t i = 0; i < builder->constants.count; i++) {
        const Value *constant = &builder->constants.items[i];
        if (is_shared(constant->op))
            *slot_of(builder, constant->op, constant->type, content_of(builder, constant)) = i;
    }
}

static ValueId shared_constant(Builder *builder, Opcode op, TypeId type, Int content)
{
    if (2 * builder->constants.count >= builder->constant_slots.count)
        grow_slots(builder);
    uint32_t *slot = slot_of(builder, op, type, content);
    if (*slot != NO_INDEX)
        return (ValueId){PROVISIONAL_CONSTANT | *slot};
    *slot = builder->constants.count;
    Value constant = {.op = op, .type = type, .global = {(uint32_t)content}};
    if (op == OP_INT) {
        constant.integer = builder->integers.count;
        vec_push(builder->arrays, &builder->integers, content);
    }
    return add_constant(builder, constant);
}

ValueId builder_int(Builder *builder, TypeId type, Int bits)
{
    assert(type_int_width(type));
    return shared_constant(builder, OP_INT, type, int_truncate(bits, type_int_width(type)));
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
    return add_constant(builder, shape);
}

static uint32_t without_forward(Builder *builder, uint32_t index)
{
    return index & PROVISIONAL_FORWARD ? builder_forward_at(builder, index)->target : index;
}

static void resolve_operands(Builder *builder, ValueId *to, const ValueId *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = without_forward(builder, from[i].index);
        if (index & PROVISIONAL_CONSTANT)
            index = (index & ~PROVISIONAL_CONSTANT) + builder->locals.count;
        to[i].index = index;
    }
}

static void find_constant_offset(const Function *function, Value *gep)
{
    uint64_t offset = 0;
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);) {
        Int index = 1;
        if (id_exists(term.index)) {
            if (!value_as_int(function, term.index, &index))
                return;
            index = (Int)int_signed(index, type_int_width(value_at(function, term.index)->type));
        }
        offset += (uint64_t)index * term.scale;
    }
    unsigned width = function_type_at(function, gep->type)->index_width;
    if (walk.failed || width > 64)
        return;
    gep->flags |= FLAG_CONSTANT_OFFSET;
    gep->gep.offset = (int64_t)int_signed(int_truncate(offset, width), width);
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
        Value *constant = &values[builder->locals.count + i];
        *constant = builder->constants.items[i];
        constant->first_operand += builder->operands.count;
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

    BlockId *blocks = NEW_RAW(builder->keep, BlockId, builder->block_refs.count);
    for (uint32_t i = 0; i < builder->block_refs.count; i++)
        blocks[i].index = without_forward(builder, builder->block_refs.items[i].index);
    builder->function->block_refs = blocks;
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

    for (Value *value = values; value < values + function->value_count; value++) {
        if (value->op == OP_GEP)
            find_constant_offset(function, value);
        else if (op_is_call(value->op))
            find_callee(function, value, &calls[value->call]);
    }
}
