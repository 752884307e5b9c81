/* Turns the constants that a body uses into its values. */
#include "bitcode/body.h"

#include "bitcode/operations.h"

static Operand constant_value(BodyReader *reader, uint64_t number, unsigned depth, Arena scratch);

/* The opcode of each kind of constant expression that may be kept, or one of its family. */
static const uint8_t expression_ops[CONSTANT_CODE_COUNT] = {
    [CONSTANT_BINARY] = OP_ADD,    [CONSTANT_CAST] = OP_BITCAST,  [CONSTANT_COMPARE] = OP_ICMP,
    [CONSTANT_SELECT] = OP_SELECT, [CONSTANT_PLAIN_GEP] = OP_GEP, [CONSTANT_INBOUNDS_GEP] = OP_GEP,
    [CONSTANT_GEP] = OP_GEP,
};

static uint64_t gep_flags_field(uint8_t code, const Record *record)
{
    return code == CONSTANT_GEP ? record_field(record, 1) : code == CONSTANT_INBOUNDS_GEP;
}

static Value expression_shape(BodyReader *reader, const Constant *constant, const Record *record)
{
    Value shape = {.op = expression_ops[constant->code], .type = constant->type};
    const BitCursor *bits = &reader->stream.bits;
    if (constant->code == CONSTANT_BINARY) {
        set_binary(reader, &shape, record_field(record, 0), record_field(record, 3));
    } else if (constant->code == CONSTANT_CAST) {
        set_cast(reader, &shape, record_field(record, 0), 0);
    } else if (constant->code == CONSTANT_COMPARE) {
        set_compare(reader, &shape, constant->type, record_field(record, 3), 0);
        require(reader, id_equal(shape.type, constant->type), "a comparison has the wrong type");
    } else if (shape.op == OP_GEP) {
        shape.gep.source = file_type(reader->file, record_field(record, 0), bits);
        shape.flags = flags_of_field(OP_GEP, gep_flags_field(constant->code, record));
    }
    return shape;
}

/* NO_VALUE if it is no expression that is kept. */
static ValueId expression_value(BodyReader *reader, const Constant *constant, unsigned depth,
                                Arena scratch)
{
    if (!expression_ops[constant->code])
        return NO_VALUE;
    constant_check_depth(constant, depth, scratch.trap);
    Record record = file_record(reader->file, constant->place, &scratch);
    Value shape = expression_shape(reader, constant, &record);
    if (!builder_keeps_expression(shape.op))
        return NO_VALUE;
    ConstantOperands numbers = constant_operands(constant, &record, &scratch);
    require(reader, numbers.count, "a constant expression has no operands");
    shape.operand_count = numbers.count;
    ValueId *operands = NEW_RAW(&scratch, ValueId, numbers.count);
    for (uint32_t i = 0; i < numbers.count; i++)
        operands[i] = constant_value(reader, numbers.numbers[i], depth + 1, scratch).id;
    return builder_expression(reader->builder, shape, operands);
}

/* Undefined values of every type, and null pointers, have an opcode of their own. */
static ValueId leaf_value(BodyReader *reader, const Constant *constant, uint32_t number,
                          Arena scratch)
{
    Builder *builder = reader->builder;
    switch (constant->code) {
    case CONSTANT_UNDEF:
        return builder_leaf(builder, OP_UNDEF, constant->type, 0);
    case CONSTANT_POISON:
        return builder_leaf(builder, OP_POISON, constant->type, 0);
    case CONSTANT_ASM:
        return builder_leaf(builder, OP_ASM, constant->type, constant->asm_flags);
    case CONSTANT_NULL:
        if (type_is_pointer(reader->types, constant->type))
            return builder_leaf(builder, OP_NULL, constant->type, 0);
        return builder_leaf(builder, OP_OPAQUE, constant->type, FLAG_DEFINED | FLAG_ZERO);
    default: {
        bool is_defined = constant_survey(&reader->constants, number, scratch);
        return builder_leaf(builder, OP_OPAQUE, constant->type, is_defined ? FLAG_DEFINED : 0);
    }
    }
}

static Operand constant_value(BodyReader *reader, uint64_t number, unsigned depth, Arena scratch)
{
    Builder *builder = reader->builder;
    const Constant *constant = constant_numbered(&reader->constants, number);
    require(reader, constant || number < builder->module->global_count,
            "a constant has an operand that is no constant");
    Operand *known = &reader->values.items[number];
    if (id_exists(known->id))
        return *known;
    ValueId id;
    Int bits;
    if (!constant) {
        id = builder_global(builder, (GlobalId){(uint32_t)number});
    } else if (constant_as_int(reader->file, constant, &bits, scratch)) {
        id = builder_int(builder, constant->type, bits);
    } else if (!id_exists(id = expression_value(reader, constant, depth, scratch))) {
        /* made anew for each use, as in text */
        return (Operand){leaf_value(reader, constant, (uint32_t)number, scratch), constant->type};
    }
    if (number < file_value_count(reader->file))
        vec_push(builder->arrays, &reader->used_shared, (uint32_t)number);
    *known = (Operand){id, builder_type(builder, id)};
    return *known;
}

Operand read_constant(BodyReader *reader, uint32_t number)
{
    return constant_value(reader, number, 0, reader->scratch);
}
