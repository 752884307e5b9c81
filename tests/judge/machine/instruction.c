#include "machine/instruction.h"

#include "machine/access.h"
#include "machine/lanes.h"
#include "machine/memory.h"
#include "machine/world.h"

Operation operation_decode(const Machine *machine, const Function *function, const Value *value)
{
    Operation operation = {.op = value->op,
                           .intrinsic = (uint8_t)value_intrinsic(function, value),
                           .predicate = value->predicate,
                           .result_width = (uint8_t)machine_width(machine, value->type),
                           .flags = value->flags};
    if (value->operand_count == 0)
        return operation;
    operation.width = (uint8_t)machine_width(machine, operand_value(function, value, 0)->type);
    operation.on_pointers = value_is_pointer(function, operand(function, value, 0));
    if (operation.on_pointers && value->op == OP_ICMP)
        operation.width = (uint8_t)machine->pointers.index_width;
    bool is_arithmetic = (value->op >= OP_ADD && value->op <= OP_XOR) || value->op == OP_ICMP ||
                         (value->op >= OP_TRUNC && value->op <= OP_SEXT) ||
                         value->op == OP_PTRTOINT || value->op == OP_PTRTOADDR;
    if (is_arithmetic && operation.width && operation.result_width)
        operation.operand_count = (uint8_t)value->operand_count;
    else if (operation.width && arithmetic_knows(operation.intrinsic, operation.width))
        operation.operand_count = (uint8_t)call_site(function, value)->argument_count;
    for (uint32_t i = 0; operation.operand_count && i < COUNT_OF(operation.operands); i++)
        operation.operands[i] =
            (uint16_t)operand(function, value, i < operation.operand_count ? i : 0).index;
    return operation;
}

/* One of the values that a use may see. `side` picks between two that differ, if we know two. */
static Int sample(const Machine *machine, Datum datum, unsigned width, bool side)
{
    if (datum.state == UNDEF)
        return low_bits(side ? ~(Int)(machine->seed >> 8) : machine->seed >> 8, width);
    return side ? datum.bits ^ datum.spread : datum.bits;
}

static Datum murky(Int one, Int other)
{
    Int spread = one ^ other;
    return (Datum){.bits = one, .spread = spread >> 32 ? 0 : (uint32_t)spread, .state = MURKY};
}

/* Runs the operation twice, with other choices for each use of undef. */
static Datum try_ill_defined(const Machine *machine, const Frame *frame, const Operation *operation)
{
    Int bits[2][3];
    for (unsigned i = 0; i < 3; i++) {
        Datum datum = frame->values[operation->operands[i]];
        if (datum.state == POISON)
            return POISON_DATUM;
        bool side = machine->seed >> i & 1;
        bits[0][i] = sample(machine, datum, operation->width, side);
        bits[1][i] = sample(machine, datum, operation->width, !side);
    }
    Answer one = arithmetic(operation, bits[0][0], bits[0][1], bits[0][2]);
    Answer other = arithmetic(operation, bits[1][0], bits[1][1], bits[1][2]);
    if (one.gives != GIVES_VALUE || other.gives != GIVES_VALUE)
        return POISON_DATUM;
    return murky(one.bits, other.bits);
}

Datum machine_try(const Machine *machine, const Frame *frame, const Operation *operation)
{
    const Datum *a = &frame->values[operation->operands[0]];
    const Datum *b = &frame->values[operation->operands[1]];
    const Datum *c = &frame->values[operation->operands[2]];
    if (a->state | b->state | c->state)
        return try_ill_defined(machine, frame, operation);
    Answer answer = arithmetic(operation, a->bits, b->bits, c->bits);
    return answer.gives == GIVES_VALUE ? DATUM(answer.bits) : POISON_DATUM;
}

static void check_division(Machine *machine, const Operation *operation, Datum a, Datum b)
{
    if (!machine_demand(machine, b, "ill-defined divisor"))
        return;
    Int dividend = a.state == DEFINED ? a.bits : int_sign_bit(operation->width);
    if (arithmetic(operation, dividend, b.bits, 0).gives == GIVES_UB)
        machine_stop(machine, a.state == MURKY ? UNDECIDED : UNDEFINED, "division");
}

static bool is_inside(const Machine *machine, Datum pointer)
{
    const Object *object = memory_object(machine, pointer);
    return object ? pointer.bits - object->address <= object->size : pointer.bits == 0;
}

/* A comparison or `ptrtoint` tells something of addresses. Returns their tags. */
static uint16_t observe_addresses(Machine *machine, const Operation *operation, Datum a, Datum b)
{
    bool is_comparison = operation->op == OP_ICMP;
    bool is_same_anywhere = is_comparison && is_inside(machine, a) && is_inside(machine, b) &&
                            (a.object == b.object || predicate_is_equality(operation->predicate));
    if (MAX_OF(a.object, b.object) >= machine->input_objects && !is_same_anywhere)
        machine->chose = true;
    bool is_null_test = is_comparison && ((!a.object && !a.bits) || (!b.object && !b.bits));
    uint16_t tags = is_comparison ? a.tags ^ b.tags : a.tags;
    /* Of a pointer that is never null, a null test tells nothing. */
    if (is_null_test && machine_address_bits(machine, a.bits | b.bits))
        return 0;
    if (operation->op == OP_PTRTOINT && memory_object(machine, a)) {
        machine->memory.objects[a.object].is_exposed = true;
        machine->exposed_tags |= tags;
    }
    conduct_observe(machine, tags, is_null_test ? CAPTURE_IS_NULL : CAPTURE_ADDRESS);
    return tags;
}

Datum operation_run(Machine *machine, const Frame *frame, const Operation *operation)
{
    const Datum *a = &frame->values[operation->operands[0]];
    const Datum *b = &frame->values[operation->operands[1]];
    if (operation->op >= OP_UDIV && operation->op <= OP_SREM)
        check_division(machine, operation, *a, *b);
    Datum result = machine_try(machine, frame, operation);
    result.tags =
        operation->on_pointers ? observe_addresses(machine, operation, *a, *b) : a->tags | b->tags;
    return result;
}

/* The bytes that one index of a GEP adds, under both readings of the index. */
typedef struct {
    SignedInt as_signed;
    Int as_unsigned;
    bool loses_signed, loses_unsigned; /* when the index is truncated */
} Offset;

static Offset offset_of(const Machine *machine, Int index, unsigned width, uint64_t scale)
{
    unsigned to = machine->pointers.index_width;
    SignedInt number = as_signed(index, width);
    Int bits = low_bits((Int)number, to);
    return (Offset){as_signed(bits, to) * scale, bits * scale, !fits_signed(number, to),
                    !fits_unsigned(index, to)};
}

Datum machine_gep(const Machine *machine, const Frame *frame, const Value *gep, unsigned flags)
{
    const Function *function = frame->function;
    unsigned width = machine->pointers.index_width;
    Datum pointer = frame_operand(frame, gep, 0);
    bool is_poison = pointer.state == POISON, is_murky = pointer.state != DEFINED;
    bool moves = false, stays_inside = is_inside(machine, pointer);
    TypeId type = gep->gep.source;
    SignedInt total = 0;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        Datum index = frame_operand(frame, gep, i);
        is_poison |= index.state == POISON;
        is_murky |= index.state != DEFINED;
        const Type *outer = function_type_at(function, type);
        Offset offset;
        if (i > 1 && outer->kind == TYPE_STRUCT) {
            offset = offset_of(machine, outer->offsets[index.bits], 64, 1);
            type = outer->members[index.bits];
        } else {
            type = i > 1 ? outer->element : type;
            offset = offset_of(machine, index.bits, operand_value(function, gep, i)->type.index,
                               function_type_at(function, type)->stride);
        }
        Int address = machine_address_bits(machine, pointer.bits);
        total += offset.as_signed;
        if (flags & FLAG_NSW)
            is_poison |= offset.loses_signed || !fits_signed(offset.as_signed, width) ||
                         !fits_signed(total, width) ||
                         !fits_unsigned(address + offset.as_signed, width);
        if (flags & FLAG_NUW)
            is_poison |=
                offset.loses_unsigned || !fits_unsigned(address + offset.as_unsigned, width);
        pointer.bits += low_bits(address + (Int)offset.as_signed, width) - address;
        moves |= offset.as_signed != 0;
        stays_inside &= is_inside(machine, pointer);
    }
    if (is_poison || (flags & FLAG_INBOUNDS && moves && !stays_inside))
        return POISON_DATUM;
    if (is_murky)
        pointer = (Datum){.bits = pointer.bits, .state = MURKY};
    return pointer;
}

static Datum run_select(const Machine *machine, const Frame *frame, const Value *select)
{
    Datum condition = frame_operand(frame, select, 0);
    Datum arms[] = {frame_operand(frame, select, 2), frame_operand(frame, select, 1)};
    if (condition.state == POISON)
        return POISON_DATUM;
    if (condition.state == DEFINED)
        return arms[condition.bits];
    Datum one = arms[sample(machine, condition, 1, false)];
    Datum other = arms[sample(machine, condition, 1, true)];
    unsigned width = machine_width(machine, select->type);
    if (one.state == POISON || other.state == POISON || !width)
        return POISON_DATUM;
    return murky(sample(machine, one, width, false), sample(machine, other, width, true));
}

static Datum run_freeze(Machine *machine, Datum datum, unsigned width)
{
    if (datum.state == DEFINED)
        return datum;
    machine->chose = true;
    if (!width)
        machine_stop(machine, UNDECIDED, "freeze of a type that is not modelled");
    bool side = machine->seed >> 3 & 1;
    return DATUM(
        sample(machine, datum.state == POISON ? UNDEF_DATUM : datum, width + !width, side));
}

static Datum run_alloca(Machine *machine, const Frame *frame, const Value *slot)
{
    Datum count = slot->operand_count ? frame_operand(frame, slot, 0) : DATUM(1);
    if (count.state != DEFINED || count.bits > MAX_CELLS)
        machine_stop(machine, UNDECIDED, "size of a stack slot");
    Int size = function_type_at(frame->function, slot->slot.type)->stride * count.bits;
    Datum pointer = memory_allocate(machine, IN_STACK, size, slot->slot.align_log2);
    if (machine->routines[frame->function->id.index]
            .starts_dead[value_id(frame->function, slot).index])
        machine->memory.objects[pointer.object].life = DORMANT;
    return pointer;
}

static Datum run_gep(Machine *machine, const Frame *frame, const Value *gep)
{
    bool is_modelled = function_type_at(frame->function, gep->gep.source)->has_size;
    for (uint32_t i = 1; i < gep->operand_count; i++)
        is_modelled &= machine_width(machine, operand_value(frame->function, gep, i)->type) != 0;
    const Operation *operations = machine->routines[frame->function->id.index].operations;
    if (is_modelled)
        return machine_gep(machine, frame, gep,
                           id_exists(gep->block)
                               ? operations[value_id(frame->function, gep).index].flags
                               : gep->flags);
    machine_stop(machine, UNDECIDED, "getelementptr that is not modelled");
    return POISON_DATUM;
}

Datum instruction_run(Machine *machine, const Frame *frame, const Value *value)
{
    if (lanes_are_involved(machine, frame->function, value))
        return lanes_run(machine, frame, value);
    switch (value->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        return access_run(machine, frame, value);
    case OP_INTTOPTR:
        return memory_from_integer(machine, frame_operand(frame, value, 0));
    case OP_BITCAST:
    case OP_ADDRSPACECAST:
        if (!machine_width(machine, value->type) ||
            !machine_width(machine, operand_value(frame->function, value, 0)->type))
            machine_stop(machine, UNDECIDED, "cast that is not modelled");
        return frame_operand(frame, value, 0);
    case OP_GEP:
        return run_gep(machine, frame, value);
    case OP_SELECT:
        return run_select(machine, frame, value);
    case OP_FREEZE:
        return run_freeze(machine, frame_operand(frame, value, 0),
                          machine_width(machine, value->type));
    case OP_ALLOCA:
        return run_alloca(machine, frame, value);
    case OP_FENCE:
        if (!value->access.single_thread)
            world_synchronise(machine);
        return DATUM(0);
    case OP_LANDINGPAD:
        return DATUM(0);
    default:
        machine_stop(machine, UNDECIDED, "instruction that is not modelled");
        return POISON_DATUM;
    }
}
