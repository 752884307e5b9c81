#include "machine/lanes.h"

Lanes lanes_of(const Machine *machine, TypeId id)
{
    const Types *types = machine->module->types;
    const Type *type = type_at(types, id);
    uint64_t count = type->kind == TYPE_STRUCT ? type->member_count : type->length;
    if (!type->has_size || count == 0 || count > MAX_LANES)
        return (Lanes){0};
    Lanes lanes = {.count = (unsigned)count, .is_in_bytes = true};
    unsigned total = 0, pointers = 0;
    for (unsigned i = 0; i < count; i++) {
        lanes.types[i] = type_member(types, id, i);
        unsigned width = machine_width(machine, lanes.types[i]);
        uint64_t stride = type_at(types, lanes.types[i])->stride;
        pointers += !type_int_width(lanes.types[i]);
        if (!width || total + width > INT_MAX_WIDTH || pointers > (type->kind != TYPE_VECTOR))
            return (Lanes){0};
        lanes.widths[i] = (uint8_t)width;
        lanes.shifts[i] = (uint8_t)total;
        lanes.offsets[i] = (uint8_t)(type->kind == TYPE_STRUCT ? type->offsets[i] : i * stride);
        lanes.is_in_bytes &= type->kind != TYPE_VECTOR || width == 8 * stride;
        total += width;
    }
    return lanes;
}

static Datum lane_at(const Lanes *lanes, Datum whole, unsigned index)
{
    unsigned width = lanes->widths[index], shift = lanes->shifts[index];
    Datum lane = {.bits = low_bits(whole.bits >> shift, width), .state = whole.state};
    if (whole.state == PATCHY)
        lane.state = (uint8_t)(whole.spread >> 8 * index);
    else
        lane.spread = (uint32_t)low_bits((Int)whole.spread >> shift, width);
    if (lane.state == DEFINED && !type_int_width(lanes->types[index])) {
        lane.object = whole.object;
        lane.tags = whole.tags;
    }
    return lane;
}

bool lanes_find_pointer(const Machine *machine, TypeId type, Datum *whole)
{
    Lanes lanes = lanes_of(machine, type);
    for (unsigned i = 0; i < lanes.count; i++) {
        if (!type_int_width(lanes.types[i])) {
            *whole = lane_at(&lanes, *whole, i);
            return true;
        }
    }
    return false;
}

static Datum joined(Machine *machine, const Lanes *lanes, const Datum *parts)
{
    Datum whole = {.state = parts->state};
    for (unsigned i = 0; i < lanes->count; i++) {
        if (parts[i].state == MURKY)
            machine_stop(machine, UNDECIDED, "a lane that was computed from undef");
        whole.bits |= parts[i].state == DEFINED ? parts[i].bits << lanes->shifts[i] : 0;
        whole.spread |= (uint32_t)parts[i].state << 8 * i;
        whole.state = whole.state == parts[i].state ? whole.state : PATCHY;
        if (!type_int_width(lanes->types[i])) {
            whole.object = parts[i].object;
            whole.tags = parts[i].tags;
        }
    }
    whole.spread = whole.state == PATCHY ? whole.spread : 0;
    return whole;
}

Datum lanes_any(Machine *machine, TypeId type, Datum pointer, uint64_t roll)
{
    Lanes lanes = lanes_of(machine, type);
    Datum parts[MAX_LANES] = {0};
    for (unsigned i = 0; i < lanes.count; i++, roll >>= 8) {
        if (roll % 4 == 0)
            parts[i] = roll & 12 ? POISON_DATUM : UNDEF_DATUM;
        else if (type_int_width(lanes.types[i]))
            parts[i] = DATUM(low_bits((roll >> 2) % 8 - 2, lanes.widths[i]));
        else
            parts[i] = pointer;
    }
    return joined(machine, &lanes, parts);
}

Datum lanes_constant(Machine *machine, const Value *constant)
{
    Lanes lanes = lanes_of(machine, constant->type);
    Datum parts[MAX_LANES] = {DATUM(1), DATUM(1), DATUM(1), DATUM(1)};
    parts[0] = constant->flags & FLAG_DEFINED ? parts[0] : POISON_DATUM;
    return joined(machine, &lanes, parts);
}

/* An operand, taken apart. A scalar stands in every lane. */
typedef struct {
    Lanes lanes;
    Datum parts[MAX_LANES];
} Spread;

static Spread spread_of(const Machine *machine, const Frame *frame, const Value *value,
                        uint32_t index)
{
    Spread spread = {.lanes =
                         lanes_of(machine, operand_value(frame->function, value, index)->type)};
    Datum whole = frame_operand(frame, value, index);
    for (unsigned i = 0; i < MAX_LANES; i++)
        spread.parts[i] = i < spread.lanes.count ? lane_at(&spread.lanes, whole, i) : whole;
    return spread;
}

/* The lane that an index names; MAX_LANES if that makes poison. */
static unsigned chosen_lane(Machine *machine, Datum index, unsigned count)
{
    if (index.state != DEFINED && index.state != POISON)
        machine_stop(machine, UNDECIDED, "a lane that undef chooses");
    return index.state == DEFINED && index.bits < count ? (unsigned)index.bits : MAX_LANES;
}

static Datum compute_lane(Machine *machine, const Operation *operation, Datum a, Datum b)
{
    bool divides = operation->op >= OP_UDIV && operation->op <= OP_SREM;
    if (divides && !machine_demand(machine, b, "ill-defined divisor"))
        return POISON_DATUM;
    Int first = a.state == POISON ? int_sign_bit(operation->width) : a.bits;
    Answer answer = arithmetic(operation, first, b.bits, 0);
    if (answer.gives == GIVES_UB)
        machine_stop(machine, UNDEFINED, "division");
    if (a.state == POISON || b.state == POISON)
        return POISON_DATUM;
    if (a.state != DEFINED || b.state != DEFINED)
        machine_stop(machine, UNDECIDED, "a lane that was computed from undef");
    return answer.gives == GIVES_VALUE ? DATUM(answer.bits) : POISON_DATUM;
}

/* One lane of the result. `in` holds the operands. */
static Datum run_lane(Machine *machine, const Value *value, const Spread *in, unsigned lane,
                      unsigned width)
{
    unsigned count = in->lanes.count, choice;
    switch (value->op) {
    case OP_INSERTVALUE:
        return in[lane == value->field.index].parts[lane];
    case OP_INSERTELEMENT:
        choice = chosen_lane(machine, in[2].parts[0], count);
        return choice == MAX_LANES ? POISON_DATUM : in[lane == choice].parts[lane];
    case OP_SHUFFLEVECTOR:
        choice = in[2].parts[lane].state == DEFINED ? (unsigned)in[2].parts[lane].bits : MAX_LANES;
        return choice == MAX_LANES ? POISON_DATUM : in[choice / count % 2].parts[choice % count];
    case OP_SELECT:
        choice = chosen_lane(machine, in->parts[lane], 2);
        return choice == MAX_LANES ? POISON_DATUM : in[2 - choice].parts[lane];
    case OP_FREEZE:
        machine->chose |= in->parts[lane].state != DEFINED;
        return in->parts[lane].state == DEFINED ? in->parts[lane]
                                                : DATUM(low_bits(machine->seed >> 8, width));
    default:
        return compute_lane(machine,
                            &(Operation){.op = value->op,
                                         .predicate = value->predicate,
                                         .width = in->lanes.widths[0],
                                         .result_width = (uint8_t)width,
                                         .flags = value->flags},
                            in->parts[lane], in[value->operand_count - 1].parts[lane]);
    }
}

/* Between a vector and an integer, which is poison if any lane is. */
static Datum run_bitcast(Machine *machine, const Value *cast, Datum whole, TypeId source)
{
    bool has_integer = type_int_width(cast->type) || type_int_width(source);
    if (datum_has_poison(whole) && has_integer)
        return POISON_DATUM;
    if (whole.state != DEFINED || !has_integer || machine->module->types->layout.big_endian)
        machine_stop(machine, UNDECIDED, "bitcast that is not modelled");
    return whole;
}

bool lanes_are_involved(const Machine *machine, const Function *function, const Value *value)
{
    bool takes_lanes = (value->op >= OP_ADD && value->op <= OP_XOR) ||
                       (value->op >= OP_TRUNC && value->op <= OP_SEXT) || value->op == OP_BITCAST ||
                       value->op == OP_ICMP || value->op == OP_SELECT || value->op == OP_FREEZE ||
                       (value->op >= OP_EXTRACTVALUE && value->op <= OP_SHUFFLEVECTOR);
    if (!takes_lanes)
        return false;
    bool extracts = value->op == OP_EXTRACTVALUE || value->op == OP_EXTRACTELEMENT ||
                    (value->op == OP_BITCAST && type_int_width(value->type));
    TypeId type = extracts ? operand_value(function, value, 0)->type : value->type;
    return type.index >= TYPE_INDEX_FREE && lanes_of(machine, type).count;
}

Datum lanes_run(Machine *machine, const Frame *frame, const Value *value)
{
    if (value->op == OP_BITCAST)
        return run_bitcast(machine, value, frame_operand(frame, value, 0),
                           operand_value(frame->function, value, 0)->type);
    Spread in[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        in[i] = spread_of(machine, frame, value, i);
    if (value->op == OP_EXTRACTVALUE)
        return in->parts[value->field.index];
    if (value->op == OP_EXTRACTELEMENT) {
        unsigned choice = chosen_lane(machine, in[1].parts[0], in->lanes.count);
        return choice == MAX_LANES ? POISON_DATUM : in->parts[choice];
    }
    Lanes lanes = lanes_of(machine, value->type);
    Datum parts[MAX_LANES] = {0};
    for (unsigned i = 0; i < lanes.count; i++)
        parts[i] = run_lane(machine, value, in, i, lanes.widths[i]);
    return joined(machine, &lanes, parts);
}

Datum lanes_load(Machine *machine, Datum pointer, Access access)
{
    Lanes lanes = lanes_of(machine, access.type);
    Datum parts[MAX_LANES] = {0};
    if (!memory_touch(machine, pointer, type_at(machine->module->types, access.type)->size,
                      MEMORY_READ))
        return POISON_DATUM;
    for (unsigned i = 0; i < lanes.count; i++)
        parts[i] = memory_load(machine, datum_advanced(pointer, lanes.offsets[i]),
                               (Access){lanes.types[i], access.tbaa});
    return joined(machine, &lanes, parts);
}

/* Padding becomes undef. */
void lanes_store(Machine *machine, Datum pointer, Access access, Datum whole)
{
    Lanes lanes = lanes_of(machine, access.type);
    uint64_t size = type_at(machine->module->types, access.type)->size;
    Cell *cells = memory_touch(machine, pointer, size, MEMORY_WRITE);
    if (!cells)
        return;
    if (!id_exists(access.tbaa))
        memory_fill(cells, size, UNDEF_DATUM);
    for (unsigned i = 0; i < lanes.count; i++)
        memory_store(machine, datum_advanced(pointer, lanes.offsets[i]),
                     (Access){lanes.types[i], access.tbaa}, lane_at(&lanes, whole, i));
}
