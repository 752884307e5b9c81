/* Reads the records of instructions. An operand is stored as its distance back from the number of
 * the instruction. Where the rest of the record does not imply its type, one that is defined later
 * is followed by that type. The verifier checks the types that are not compared here. */
#include "bitcode/attrs.h"
#include "bitcode/body.h"
#include "bitcode/debug.h"
#include "bitcode/operations.h"
#include "ir/name.h"

static inline bool has_fields(const BodyReader *reader)
{
    return reader->field != reader->fields_end;
}

ALWAYS_INLINE uint64_t take(BodyReader *reader)
{
    require(reader, has_fields(reader), "an instruction is cut short");
    return *reader->field++;
}

static inline uint64_t take_optional(BodyReader *reader)
{
    return has_fields(reader) ? *reader->field++ : 0;
}

ALWAYS_INLINE TypeId take_type(BodyReader *reader)
{
    return file_type(reader->file, take(reader), &reader->stream.bits);
}

ALWAYS_INLINE TypeId take_value_type(BodyReader *reader)
{
    TypeId type = take_type(reader);
    require(reader,
            type.index != TYPE_INDEX_VOID && (type.index < TYPE_INDEX_FREE ||
                                              type_at(reader->types, type)->kind != TYPE_FUNCTION),
            "a value has a type without values");
    return type;
}

/* Until the body ends, the target of the stand-in is a number. */
static Operand later_value(BodyReader *reader, uint32_t number, TypeId type)
{
    uint32_t stand_in = builder_forward(reader->builder, type);
    builder_forward_at(reader->builder, stand_in)->target = number;
    return (Operand){{stand_in}, type};
}

ALWAYS_INLINE Operand earlier_value(BodyReader *reader, uint32_t number)
{
    Operand operand = reader->values.items[number];
    return id_exists(operand.id) ? operand : read_constant(reader, number);
}

ALWAYS_INLINE ValueId value_of_type(BodyReader *reader, uint32_t number, TypeId type)
{
    if (number >= reader->values.count)
        return later_value(reader, number, type).id;
    Operand operand = earlier_value(reader, number);
    require(reader, id_equal(operand.type, type), "an operand has the wrong type");
    return operand.id;
}

static inline uint32_t take_number(BodyReader *reader)
{
    return reader->values.count - (uint32_t)take(reader);
}

ALWAYS_INLINE Operand take_operand(BodyReader *reader)
{
    uint32_t number = take_number(reader);
    if (number >= reader->values.count)
        return later_value(reader, number, take_value_type(reader));
    return earlier_value(reader, number);
}

/* Adds the next operand, and returns its type. */
ALWAYS_INLINE TypeId add_operand(BodyReader *reader, Value *value)
{
    Operand operand = take_operand(reader);
    builder_operand(reader->builder, value, operand.id);
    return operand.type;
}

ALWAYS_INLINE void add_operand_of(BodyReader *reader, Value *value, TypeId type)
{
    builder_operand(reader->builder, value, value_of_type(reader, take_number(reader), type));
}

ALWAYS_INLINE void add_block(BodyReader *reader, Value *value, uint64_t number)
{
    require(reader, number < reader->block_count, "an instruction names a block that is missing");
    reader->has_backward_edge |= value->op != OP_PHI && number <= value->block.index;
    builder_block_ref(reader->builder, value, (BlockId){(uint32_t)number});
}

static inline Value *start(BodyReader *reader, Opcode op, uint32_t offset)
{
    if (!reader->is_in_block)
        builder_block(reader->builder, name_numbered(reader->next_name++));
    reader->is_in_block = !op_is_terminator(op);
    return builder_instruction(reader->builder, op, (Origin){NO_NAME, offset, NO_INDEX});
}

static inline TypeId shaped_like(BodyReader *reader, TypeId element, TypeId model)
{
    return type_shaped_like(reader->types, element, model, reader->builder->keep);
}

static inline bool is_floating(const BodyReader *reader, TypeId type)
{
    return type.index > TYPE_INDEX_PTR &&
           type_at(reader->types, type_scalar(reader->types, type))->kind == TYPE_FLOATING;
}

/* A flag that we do not know could change any fact. */
ALWAYS_INLINE uint16_t read_flags(const BodyReader *reader, Opcode op, uint64_t field)
{
    if (!field)
        return 0;
    if (field >> flag_fields[op].width)
        fail(reader->scratch.trap, ERROR_INPUT, reader->stream.bits.at / 8,
             "`%s` has a flag that LLVM 11 to %d lack; the bitcode is damaged, or needs a newer "
             "irfacts",
             op_info[op].spelling, NEWEST_RELEASE);
    return flags_of_field(op, field);
}

void set_binary(BodyReader *reader, Value *value, uint64_t code, uint64_t flags)
{
    const uint8_t *ops = is_floating(reader, value->type) ? float_binary_ops : int_binary_ops;
    require(reader, code < BINARY_CODES && ops[code], "an operation is unknown");
    value->op = ops[code];
    value->flags = read_flags(reader, value->op, flags);
}

void set_cast(BodyReader *reader, Value *value, uint64_t code, uint64_t flags)
{
    require(reader, code < CAST_CODES, "a cast is unknown");
    value->op = cast_ops[code];
    value->flags = read_flags(reader, value->op, flags);
}

void set_compare(BodyReader *reader, Value *value, TypeId compared, uint64_t code, uint64_t flags)
{
    bool is_icmp = code - FIRST_ICMP_CODE < ICMP_CODES;
    require(reader, is_icmp || code < FCMP_CODES, "a comparison is unknown");
    value->op = is_icmp ? OP_ICMP : OP_FCMP;
    value->predicate = is_icmp ? icmp_predicates[code - FIRST_ICMP_CODE] : (uint8_t)code;
    value->flags = read_flags(reader, value->op, flags);
    value->type = shaped_like(reader, TYPE_I(1), compared);
}

static void read_binary(BodyReader *reader, Value *value)
{
    value->type = add_operand(reader, value);
    add_operand_of(reader, value, value->type);
    uint64_t code = take(reader);
    set_binary(reader, value, code, take_optional(reader));
}

static void read_unary(BodyReader *reader, Value *value)
{
    value->type = add_operand(reader, value);
    require(reader, take(reader) == 0, "an operation is unknown");
    value->flags = read_flags(reader, OP_FNEG, take_optional(reader));
}

static void read_cast(BodyReader *reader, Value *value)
{
    add_operand(reader, value);
    value->type = take_value_type(reader);
    uint64_t code = take(reader);
    set_cast(reader, value, code, take_optional(reader));
}

static void read_compare(BodyReader *reader, Value *value)
{
    TypeId compared = add_operand(reader, value);
    add_operand_of(reader, value, compared);
    uint64_t code = take(reader);
    set_compare(reader, value, compared, code, take_optional(reader));
}

static void read_select(BodyReader *reader, Value *value)
{
    Operand chosen = take_operand(reader);
    ValueId other = value_of_type(reader, take_number(reader), chosen.type);
    add_operand(reader, value);
    builder_operand(reader->builder, value, chosen.id);
    builder_operand(reader->builder, value, other);
    value->type = chosen.type;
    value->flags = read_flags(reader, OP_SELECT, take_optional(reader));
}

static void read_phi(BodyReader *reader, Value *value)
{
    value->type = take_value_type(reader);
    while (reader->fields_end - reader->field >= 2) {
        uint32_t number = reader->values.count - (uint32_t)signed_of_field(take(reader));
        builder_operand(reader->builder, value, value_of_type(reader, number, value->type));
        add_block(reader, value, take(reader));
    }
    value->flags = read_flags(reader, OP_PHI, take_optional(reader));
}

static void read_gep(BodyReader *reader, Value *value)
{
    value->flags = read_flags(reader, OP_GEP, take(reader));
    value->gep.source = take_type(reader);
    value->type = add_operand(reader, value);
    while (has_fields(reader)) {
        TypeId index = add_operand(reader, value);
        if (index.index >= TYPE_INDEX_FREE && type_is_pointer(reader->types, value->type))
            value->type = shaped_like(reader, value->type, index);
    }
}

/* The type of the member that the rest of the record selects. */
static TypeId take_member(BodyReader *reader, Value *value, TypeId type)
{
    value->field.index = has_fields(reader) ? (uint32_t)*reader->field : 0;
    do {
        bool is_vector = type_at(reader->types, type)->kind == TYPE_VECTOR;
        type = type_member(reader->types, type, take(reader));
        require(reader, id_exists(type) && !is_vector,
                "an aggregate lacks the member that is named");
        value->field.depth++;
    } while (has_fields(reader));
    return type;
}

static void read_extractvalue(BodyReader *reader, Value *value)
{
    value->type = take_member(reader, value, add_operand(reader, value));
}

static void read_insertvalue(BodyReader *reader, Value *value)
{
    value->type = add_operand(reader, value);
    TypeId inserted = add_operand(reader, value);
    require(reader, take_member(reader, value, value->type).index == inserted.index,
            "an operand has the wrong type");
}

static void read_vector_operation(BodyReader *reader, Value *value)
{
    TypeId vector = add_operand(reader, value), element = type_scalar(reader->types, vector);
    require(reader, !id_equal(vector, element), "an operation on vectors has no vector");
    if (value->op != OP_EXTRACTELEMENT)
        add_operand_of(reader, value, value->op == OP_INSERTELEMENT ? element : vector);
    TypeId selector = add_operand(reader, value);
    value->type = value->op == OP_INSERTELEMENT ? vector : shaped_like(reader, element, selector);
}

static void read_alloca(BodyReader *reader, Value *value)
{
    value->slot.type = take_value_type(reader);
    TypeId count_type = take_value_type(reader);
    uint32_t count = (uint32_t)take(reader); /* a number, not a distance */
    const Constant *constant = constant_numbered(&reader->constants, count);
    if (!constant || constant->code != CONSTANT_INTEGER || constant->place.at != 1)
        builder_operand(reader->builder, value, value_of_type(reader, count, count_type));
    uint64_t bits = take(reader);
    require(reader, bits & ALLOCA_EXPLICIT_TYPE, "an alloca does not state its type");
    value->flags = bits & (ALLOCA_INALLOCA | ALLOCA_SWIFTERROR) ? FLAG_INALLOCA : 0;
    value->slot.align_log2 =
        align_of_field((bits & 31) | (bits >> ALLOCA_HIGH_ALIGN_SHIFT & 7) << 5,
                       type_at(reader->types, value->slot.type)->align_log2, &reader->stream.bits);
    uint32_t space =
        has_fields(reader) ? (uint32_t)take(reader) : reader->types->layout.alloca_address_space;
    value->type = space ? type_pointer(reader->types, space, reader->builder->keep) : TYPE(PTR);
}

static void take_ordering(BodyReader *reader, Value *value)
{
    uint64_t ordering = take(reader);
    require(reader, ordering <= ORDER_SEQ_CST, "an atomic ordering is unknown");
    value->access.ordering = (uint8_t)ordering;
    value->access.single_thread = take(reader) == 0;
}

static inline void take_volatile(BodyReader *reader, Value *value)
{
    value->flags = take(reader) ? FLAG_VOLATILE : 0;
}

/* What follows the operands of a load or a store. */
ALWAYS_INLINE void take_access(BodyReader *reader, Value *value, TypeId accessed)
{
    uint64_t align = take(reader);
    value->access.align_log2 = align ? align_of_field(align, 0, &reader->stream.bits)
                                     : type_at(reader->types, accessed)->align_log2;
    take_volatile(reader, value);
    if (has_fields(reader))
        take_ordering(reader, value);
}

static void read_load(BodyReader *reader, Value *value)
{
    add_operand(reader, value);
    value->type = take_value_type(reader);
    take_access(reader, value, value->type);
}

static void read_store(BodyReader *reader, Value *value)
{
    Operand address = take_operand(reader);
    TypeId stored = add_operand(reader, value);
    builder_operand(reader->builder, value, address.id);
    take_access(reader, value, stored);
}

/* Before these had an alignment of their own, it was their size. */
static void take_atomic_alignment(BodyReader *reader, Value *value, TypeId accessed)
{
    uint8_t usual =
        (uint8_t)MIN_OF(int_trailing_zeros(type_at(reader->types, accessed)->size, 0), 32);
    value->access.align_log2 = align_of_field(take_optional(reader), usual, &reader->stream.bits);
}

static void read_cmpxchg(BodyReader *reader, Value *value)
{
    add_operand(reader, value);
    TypeId members[] = {add_operand(reader, value), TYPE_I(1)};
    add_operand_of(reader, value, members[0]);
    take_volatile(reader, value);
    take_ordering(reader, value);
    uint64_t on_failure = take(reader);
    require(reader, on_failure <= ORDER_SEQ_CST, "an atomic ordering is unknown");
    value->access.ordering = ordering_of_both(value->access.ordering, (Ordering)on_failure);
    take_optional(reader); /* weak */
    take_atomic_alignment(reader, value, members[0]);
    Type pair = {.kind = TYPE_STRUCT, .member_count = 2, .members = members};
    value->type = type_intern(reader->types, &pair, reader->builder->keep);
}

static void take_atomicrmw_details(BodyReader *reader, Value *value)
{
    take(reader); /* the operation */
    take_volatile(reader, value);
    take_ordering(reader, value);
    take_atomic_alignment(reader, value, value->type);
}

static void read_atomicrmw(BodyReader *reader, Value *value)
{
    add_operand(reader, value);
    value->type = add_operand(reader, value);
    take_atomicrmw_details(reader, value);
}

/* Up to LLVM 12, the operand's type is the one that the address points to. We drop those. */
static void read_old_atomicrmw(BodyReader *reader, Value *value)
{
    add_operand(reader, value);
    if (has_fields(reader) && is_later_value(*reader->field))
        fail(reader->scratch.trap, ERROR_INPUT, reader->stream.bits.at / 8,
             "an old `atomicrmw` precedes its operand; pass the file through `opt` of LLVM 13 or "
             "later");
    value->type = add_operand(reader, value);
    take_atomicrmw_details(reader, value);
}

static void read_va_arg(BodyReader *reader, Value *value)
{
    add_operand_of(reader, value, take_value_type(reader));
    value->type = take_value_type(reader);
}

static void read_freeze(BodyReader *reader, Value *value)
{
    value->type = add_operand(reader, value);
}

static void read_ret(BodyReader *reader, Value *value)
{
    if (has_fields(reader))
        add_operand(reader, value);
}

static void read_resume(BodyReader *reader, Value *value)
{
    add_operand(reader, value);
    value->flags = FLAG_UNWINDS_TO_CALLER;
}

static void read_br(BodyReader *reader, Value *value)
{
    add_block(reader, value, take(reader));
    if (has_fields(reader)) {
        add_block(reader, value, take(reader));
        add_operand_of(reader, value, TYPE_I(1));
    }
}

static void read_switch(BodyReader *reader, Value *value)
{
    TypeId type = take_value_type(reader);
    add_operand_of(reader, value, type);
    add_block(reader, value, take(reader));
    while (has_fields(reader)) {
        uint32_t number = (uint32_t)take(reader); /* not a distance */
        require(reader, constant_numbered(&reader->constants, number), "a case is no constant");
        builder_operand(reader->builder, value, value_of_type(reader, number, type));
        add_block(reader, value, take(reader));
    }
}

static void read_indirectbr(BodyReader *reader, Value *value)
{
    add_operand_of(reader, value, take_value_type(reader));
    while (has_fields(reader))
        add_block(reader, value, take(reader));
}

static void read_landingpad(BodyReader *reader, Value *value)
{
    value->type = take_value_type(reader);
    value->flags = take(reader) ? FLAG_CLEANUP : 0;
    for (uint64_t left = take(reader); left; left--) {
        take(reader); /* catch or filter */
        add_operand(reader, value);
    }
}

static void read_pad(BodyReader *reader, Value *value)
{
    value->type = TYPE(TOKEN);
    add_operand_of(reader, value, TYPE(TOKEN));
    for (uint64_t left = take(reader); left; left--)
        add_operand(reader, value);
}

/* `catchswitch`, `catchret` and `cleanupret`: a pad, any handlers, and where to go then. */
static void read_pad_exit(BodyReader *reader, Value *value)
{
    add_operand_of(reader, value, TYPE(TOKEN));
    if (value->op == OP_CATCHSWITCH) {
        value->type = TYPE(TOKEN);
        for (uint64_t left = take(reader); left; left--)
            add_block(reader, value, take(reader));
    }
    if (has_fields(reader) || value->op == OP_CATCHRET)
        add_block(reader, value, take(reader));
    else
        value->flags = FLAG_UNWINDS_TO_CALLER;
}

static void read_nothing(BodyReader *reader, Value *value)
{
    (void)reader;
    (void)value;
}

static ValueId take_unanalysed(BodyReader *reader, TypeId type)
{
    take(reader);
    return builder_leaf(reader->builder, OP_OPAQUE, type, FLAG_DEFINED);
}

static void read_bundle(BodyReader *reader)
{
    Arena *arrays = reader->builder->arrays;
    uint64_t tag = take(reader);
    require(reader, tag < reader->file->bundle_kinds.count, "a bundle has an unknown tag");
    Bundle bundle = {reader->file->bundle_kinds.items[tag], reader->bundle_operands.count, 0};
    for (; has_fields(reader); bundle.count++) {
        bool is_metadata = *reader->field == BUNDLE_METADATA_MARK;
        reader->field += is_metadata;
        vec_push(arrays, &reader->bundle_operands,
                 is_metadata ? take_unanalysed(reader, TYPE(METADATA)) : take_operand(reader).id);
    }
    vec_push(arrays, &reader->bundles, bundle);
}

static void add_bundles(BodyReader *reader, Value *value, CallSite *site)
{
    Builder *builder = reader->builder;
    Bundle *bundles = NEW_COPY(builder->keep, Bundle, reader->bundles.items, reader->bundles.count);
    for (uint32_t i = 0; i < reader->bundles.count; i++)
        bundles[i].first += site->argument_count;
    for (uint32_t i = 0; i < reader->bundle_operands.count; i++)
        builder_operand(builder, value, reader->bundle_operands.items[i]);
    site->bundles = bundles;
    site->bundle_count = reader->bundles.count;
    reader->bundles.count = reader->bundle_operands.count = 0;
}

/* What all three kinds of call end with: the signature, the callee and the arguments. */
static void take_call(BodyReader *reader, Value *value, uint64_t attrs, uint64_t convention)
{
    CallSite site = {.signature = take_type(reader), .convention = convention & CONVENTION_MASK};
    const Type *signature = type_at(reader->types, site.signature);
    require(reader, signature->kind == TYPE_FUNCTION, "a call does not state its signature");
    Operand callee = take_operand(reader);
    for (uint32_t i = 0; i < signature->member_count; i++) {
        TypeId type = signature->members[i];
        if (is_named_otherwise(type))
            builder_operand(reader->builder, value, take_unanalysed(reader, type));
        else
            add_operand_of(reader, value, type);
    }
    require(reader, signature->vararg || !has_fields(reader), "a call has too many arguments");
    while (has_fields(reader))
        add_operand(reader, value);
    site.argument_count = value->operand_count;
    site.attrs = file_attrs(reader->file, attrs, site.argument_count, &reader->stream.bits);
    if (reader->bundles.count)
        add_bundles(reader, value, &site);
    builder_operand(reader->builder, value, callee.id);
    value->type = signature->element;
    builder_call(reader->builder, value, site);
}

static void read_call(BodyReader *reader, Value *value)
{
    uint64_t attrs = take(reader), bits = take(reader);
    if (bits & CALL_HAS_FAST_MATH)
        value->flags = read_flags(reader, OP_CALL, take(reader));
    value->flags |= bits & CALL_MUSTTAIL ? FLAG_MUSTTAIL : bits & CALL_TAIL ? FLAG_TAIL : 0;
    take_call(reader, value, attrs, bits >> CALL_CONVENTION_SHIFT);
}

static void read_invoke(BodyReader *reader, Value *value)
{
    uint64_t attrs = take(reader), convention = take(reader);
    add_block(reader, value, take(reader));
    add_block(reader, value, take(reader));
    take_call(reader, value, attrs, convention);
}

static void read_callbr(BodyReader *reader, Value *value)
{
    uint64_t attrs = take(reader), bits = take(reader);
    add_block(reader, value, take(reader));
    for (uint64_t left = take(reader); left; left--)
        add_block(reader, value, take(reader));
    take_call(reader, value, attrs, bits >> CALL_CONVENTION_SHIFT);
}

/* For a family of operations, `op` is one of it. */
static const struct {
    void (*read)(BodyReader *reader, Value *value);
    Opcode op;
} instruction_kinds[BODY_CODE_COUNT] = {
    [BODY_BINARY] = {read_binary, OP_ADD},
    [BODY_UNARY] = {read_unary, OP_FNEG},
    [BODY_CAST] = {read_cast, OP_BITCAST},
    [BODY_COMPARE] = {read_compare, OP_ICMP},
    [BODY_OLD_COMPARE] = {read_compare, OP_ICMP},
    [BODY_SELECT] = {read_select, OP_SELECT},
    [BODY_PHI] = {read_phi, OP_PHI},
    [BODY_FREEZE] = {read_freeze, OP_FREEZE},
    [BODY_GEP] = {read_gep, OP_GEP},
    [BODY_EXTRACTVALUE] = {read_extractvalue, OP_EXTRACTVALUE},
    [BODY_INSERTVALUE] = {read_insertvalue, OP_INSERTVALUE},
    [BODY_EXTRACTELEMENT] = {read_vector_operation, OP_EXTRACTELEMENT},
    [BODY_INSERTELEMENT] = {read_vector_operation, OP_INSERTELEMENT},
    [BODY_SHUFFLEVECTOR] = {read_vector_operation, OP_SHUFFLEVECTOR},
    [BODY_ALLOCA] = {read_alloca, OP_ALLOCA},
    [BODY_LOAD] = {read_load, OP_LOAD},
    [BODY_ATOMIC_LOAD] = {read_load, OP_LOAD},
    [BODY_STORE] = {read_store, OP_STORE},
    [BODY_ATOMIC_STORE] = {read_store, OP_STORE},
    [BODY_CMPXCHG] = {read_cmpxchg, OP_CMPXCHG},
    [BODY_ATOMICRMW] = {read_atomicrmw, OP_ATOMICRMW},
    [BODY_OLD_ATOMICRMW] = {read_old_atomicrmw, OP_ATOMICRMW},
    [BODY_FENCE] = {take_ordering, OP_FENCE},
    [BODY_VA_ARG] = {read_va_arg, OP_VA_ARG},
    [BODY_CALL] = {read_call, OP_CALL},
    [BODY_LANDINGPAD] = {read_landingpad, OP_LANDINGPAD},
    [BODY_CATCHPAD] = {read_pad, OP_CATCHPAD},
    [BODY_CLEANUPPAD] = {read_pad, OP_CLEANUPPAD},
    [BODY_RET] = {read_ret, OP_RET},
    [BODY_BR] = {read_br, OP_BR},
    [BODY_SWITCH] = {read_switch, OP_SWITCH},
    [BODY_INDIRECTBR] = {read_indirectbr, OP_INDIRECTBR},
    [BODY_INVOKE] = {read_invoke, OP_INVOKE},
    [BODY_CALLBR] = {read_callbr, OP_CALLBR},
    [BODY_RESUME] = {read_resume, OP_RESUME},
    [BODY_CATCHSWITCH] = {read_pad_exit, OP_CATCHSWITCH},
    [BODY_CATCHRET] = {read_pad_exit, OP_CATCHRET},
    [BODY_CLEANUPRET] = {read_pad_exit, OP_CLEANUPRET},
    [BODY_UNREACHABLE] = {read_nothing, OP_UNREACHABLE},
};

bool read_instruction(BodyReader *reader, uint32_t code, uint32_t offset)
{
    Builder *builder = reader->builder;
    reader->field = reader->record.items;
    reader->fields_end = reader->field + reader->record.count;
    if (code == BODY_BUNDLE) {
        read_bundle(reader);
        return false;
    }
    if (code == BODY_CALL && debug_callee(reader->file, &reader->record, reader->values.count)) {
        uint32_t before = builder->locals.count - builder->function->argument_count;
        vec_push(builder->arrays, &reader->debug_calls, before + reader->debug_calls.count);
        reader->bundles.count = reader->bundle_operands.count = 0;
        return false;
    }
    if (code >= BODY_CODE_COUNT || !instruction_kinds[code].read)
        fail(reader->scratch.trap, ERROR_INPUT, reader->stream.bits.at / 8,
             "the bitcode has a kind of instruction (%u) that LLVM 11 to %d lack; it is damaged, "
             "or needs a newer irfacts",
             code, NEWEST_RELEASE);
    Value *value = start(reader, instruction_kinds[code].op, offset);
    instruction_kinds[code].read(reader, value);
    require(reader, reader->bundles.count == 0, "a bundle has no call");
    if (value->type.index != TYPE_INDEX_VOID) {
        vec_last(&builder->origins).name = name_numbered(reader->next_name++);
        Operand result = {{builder->locals.count - 1}, value->type};
        vec_push(builder->arrays, &reader->values, result);
    }
    return true;
}
