/* Counts a loop by running it, where its test depends on constants alone: on phis that start from
 * them, and on constant tables. Flags are ignored, which only gives poison a value. */
#include "ir/gep.h"
#include "scev/exit.h"
#include "scev/translate.h"

enum { MOST_SLOTS = 40, MOST_OPERANDS = 6, MOST_ROUNDS = 300 };

/* A number, or an address within a global. */
typedef struct {
    Int bits;
    GlobalId base;
    bool is_known;
} Datum;

typedef struct {
    const Value *value;
    const Value *source; /* whose operands it takes: itself, or the call that it extracts from */
    uint8_t operands[MOST_OPERANDS]; /* of a phi, the first is what it takes on a backedge */
    bool is_fixed, is_carried;
    Datum datum;
} Slot;

typedef struct {
    const Counting *counting;
    const Function *function;
    uint32_t count;
    Slot slots[MOST_SLOTS];
} Machine;

static const Datum unknown = {0};

static Datum number(Int bits)
{
    return (Datum){bits, NO_GLOBAL, true};
}

static unsigned width_of(const Machine *machine, const Value *value)
{
    return translate_width(translation_of(machine->counting->evolution), value->type);
}

/* A value from outside the loop. */
static Datum datum_of(const Machine *machine, ValueId id)
{
    const Function *function = machine->function;
    const Value *value = value_at(function, id);
    Int bits = 0;
    if (value->op == OP_GEP && (value->flags & FLAG_CONSTANT_OFFSET)) {
        bits = int_truncate((Int)(SignedInt)value->gep.offset, width_of(machine, value));
        value = operand_value(function, value, 0);
    }
    if (value->op == OP_GLOBAL && !global_at(function->module, value->global)->is_thread_local)
        return (Datum){bits, value->global, true};
    if (value->op == OP_ARGUMENT || value->op == OP_LOAD)
        return unknown;
    Evolution *evolution = machine->counting->evolution;
    return expr_as_constant(&evolution->exprs, evolution_of(evolution, id), &bits) ? number(bits)
                                                                                   : unknown;
}

static ValueId incoming(const Machine *machine, const Value *phi, bool on_backedges)
{
    return phi_common_operand(machine->function, &machine->counting->evolution->flow->loops, phi,
                              on_backedges);
}

static bool can_run(const Machine *machine, const Value *value)
{
    if (value->op == OP_LOAD)
        return !(value->flags & FLAG_VOLATILE) && type_int_width(value->type) % 8 == 0;
    return op_info[value->op].form == FORM_INT_BINARY ||
           (value->op >= OP_TRUNC && value->op <= OP_SEXT) || value->op == OP_ICMP ||
           value->op == OP_SELECT || value->op == OP_GEP ||
           (value_intrinsic(machine->function, value) >= INTRINSIC_SMAX &&
            value_intrinsic(machine->function, value) <= INTRINSIC_CTTZ);
}

/* Null if it cannot be run. */
static const Value *source_of(const Machine *machine, const Value *value)
{
    Opcode op;
    unsigned flag;
    if (value->op == OP_EXTRACTVALUE)
        return checked_arithmetic(machine->function, value, value->field.index, &op, &flag);
    return can_run(machine, value) ? value : NULL;
}

static uint32_t argument_count(const Value *value)
{
    return value->operand_count - (value->op == OP_CALL);
}

/* The slot of a value, after those of its operands; MOST_SLOTS if it cannot be run. */
static uint8_t slot_for(Machine *machine, ValueId id, unsigned depth)
{
    if (!id_exists(id) || depth > MOST_SLOTS)
        return MOST_SLOTS;
    const Counting *counting = machine->counting;
    Slot slot = {.value = value_at(machine->function, id)};
    for (uint32_t i = 0; i < machine->count; i++)
        if (machine->slots[i].value == slot.value)
            return (uint8_t)i;
    slot.is_fixed =
        !loop_contains(&counting->evolution->flow->loops, counting->loop, slot.value->block);
    slot.is_carried =
        slot.value->op == OP_PHI && id_equal(slot.value->block, counting->shape->header);
    if (!width_of(machine, slot.value))
        return MOST_SLOTS;
    if (slot.is_fixed || slot.is_carried) {
        ValueId first = slot.is_fixed ? id : incoming(machine, slot.value, false);
        slot.datum = id_exists(first) ? datum_of(machine, first) : unknown;
        if (!slot.datum.is_known)
            return MOST_SLOTS;
    } else {
        slot.source = source_of(machine, slot.value);
        if (!slot.source || slot.source->operand_count > MOST_OPERANDS)
            return MOST_SLOTS;
        for (uint32_t i = 0; i < argument_count(slot.source); i++) {
            slot.operands[i] =
                slot_for(machine, operand(machine->function, slot.source, i), depth + 1);
            if (slot.operands[i] == MOST_SLOTS)
                return MOST_SLOTS;
        }
    }
    if (machine->count < MOST_SLOTS)
        machine->slots[machine->count] = slot;
    return (uint8_t)(machine->count < MOST_SLOTS ? machine->count++ : MOST_SLOTS);
}

/* ---- One instruction ---- */

static Datum run_load(const Machine *machine, const Value *load, Datum address)
{
    const Module *module = machine->function->module;
    if (!id_exists(address.base))
        return unknown;
    const Global *table = global_at(module, address.base);
    unsigned size = type_int_width(load->type) / 8;
    if (!table->bytes || !table->is_constant || global_is_replaceable(module, table) || size == 0 ||
        address.bits > UINT64_MAX ||
        address.bits + size > type_at(module->types, table->content_type)->size)
        return unknown;
    Int bits = 0;
    for (unsigned i = 0; i < size; i++)
        bits = bits << 8 |
               table->bytes[address.bits + (module->types->layout.big_endian ? i : size - 1 - i)];
    return number(bits);
}

static Datum run_gep(const Machine *machine, const Slot *slot)
{
    Datum address = machine->slots[slot->operands[0]].datum;
    GepWalk walk = gep_walk(machine->function, slot->value);
    for (GepTerm term; gep_next(&walk, &term);) {
        const Slot *index = &machine->slots[slot->operands[walk.next - 1]];
        SignedInt times = int_signed(index->datum.bits, width_of(machine, index->value));
        address.bits += (id_exists(term.index) ? (Int)times : 1) * term.scale;
    }
    address.bits = int_truncate(address.bits, width_of(machine, slot->value));
    return walk.failed ? unknown : address;
}

static Datum run_slot(const Machine *machine, const Slot *slot)
{
    const Value *value = slot->value;
    const Slot *first = &machine->slots[slot->operands[0]];
    const Slot *second = &machine->slots[slot->operands[1]];
    uint32_t count = argument_count(slot->source);
    for (uint32_t i = 0; i < (value->op == OP_SELECT ? 1 : count); i++)
        if (!machine->slots[slot->operands[i]].datum.is_known)
            return unknown;
    if (value->op == OP_SELECT)
        return machine->slots[slot->operands[first->datum.bits ? 1 : 2]].datum;
    if (value->op == OP_LOAD)
        return run_load(machine, value, first->datum);
    if (value->op == OP_GEP)
        return run_gep(machine, slot);

    Range a = range_constant(first->datum.bits, width_of(machine, first->value)), b = a;
    if (count > 1)
        b = range_constant(second->datum.bits, width_of(machine, second->value));
    if (value->op == OP_ICMP) {
        bool is_comparable =
            id_equal(first->datum.base, second->datum.base) &&
            (!id_exists(first->datum.base) || predicate_is_equality(value->predicate));
        return is_comparable ? number(range_proves(value->predicate, a, b)) : unknown;
    }
    Opcode op = value->op;
    unsigned width = type_int_width(value->type), flag;
    if (checked_arithmetic(machine->function, value, 1, &op, &flag))
        return number(!(range_no_wrap(op, a, b) & flag));
    checked_arithmetic(machine->function, value, 0, &op, &flag);
    Range result = value->op == OP_CALL
                       ? range_intrinsic(value_intrinsic(machine->function, value), a, b, width)
                   : count == 1 ? range_cast(value->op, 0, a, width)
                                : range_binary(op, 0, a, b);
    return range_is_constant(result) ? number(result.umin) : unknown;
}

/* ---- The rounds ---- */

static bool switch_stays(const Machine *machine, const Value *choice, Int bits)
{
    uint32_t taken = 0;
    for (uint32_t i = 1; i < choice->operand_count; i++) {
        Int label;
        if (value_as_int(machine->function, operand(machine->function, choice, i), &label) &&
            label == bits)
            taken = i;
    }
    return loop_contains(&machine->counting->evolution->flow->loops, machine->counting->loop,
                         block_successor(machine->function, choice->block, taken));
}

/* Moves on to the next round. False if that will be just like this one. */
static bool take_backedge(Machine *machine)
{
    Datum next[MOST_SLOTS];
    bool changes = false;
    for (uint32_t i = 0; i < machine->count; i++)
        next[i] = machine->slots[machine->slots[i].operands[0]].datum;
    for (uint32_t i = 0; i < machine->count; i++) {
        Slot *slot = &machine->slots[i];
        if (slot->is_carried) {
            changes |= slot->datum.bits != next[i].bits;
            slot->datum = next[i];
        }
    }
    return changes;
}

ExitCount count_by_running(const Counting *counting, ValueId decider, bool stay_if)
{
    const Function *function = counting->evolution->function;
    const Value *value = value_at(function, decider);
    bool is_switch = value->op == OP_SWITCH;
    ExitCount failure = exit_blocked(BLOCKED_NOT_A_COUNTER, decider);
    Machine machine;
    machine.counting = counting;
    machine.function = function;
    machine.count = 0;
    uint8_t result = slot_for(&machine, is_switch ? operand(function, value, 0) : decider, 0);
    for (uint32_t i = 0; i < machine.count && result < MOST_SLOTS; i++) {
        Slot *slot = &machine.slots[i];
        if (slot->is_carried)
            slot->operands[0] = slot_for(&machine, incoming(&machine, slot->value, true), 0);
        if (slot->operands[0] == MOST_SLOTS)
            return failure;
    }
    for (unsigned round = 0; result < MOST_SLOTS && round <= MOST_ROUNDS; round++) {
        for (Slot *slot = machine.slots; slot < machine.slots + machine.count; slot++)
            if (!slot->is_fixed && !slot->is_carried)
                slot->datum = run_slot(&machine, slot);
        Datum outcome = machine.slots[result].datum;
        if (!outcome.is_known)
            break;
        if (is_switch ? !switch_stays(&machine, value, outcome.bits) : outcome.bits != stay_if)
            return because_of(
                counting->evolution->trace, RULE_COUNTED_BY_RUNNING, decider,
                exit_exactly(counting->exprs, expr_constant(counting->exprs, round, 32), round));
        if (!take_backedge(&machine))
            break;
    }
    return failure;
}
