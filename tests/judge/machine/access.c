#include "machine/access.h"

#include "machine/contract.h"
#include "machine/lanes.h"
#include "machine/memory.h"
#include "machine/world.h"

static void check_address(Machine *machine, const Frame *frame, const Value *access, Datum pointer)
{
    const Function *function = frame->function;
    Ending ending = pointer.state == MURKY ? UNDECIDED : UNDEFINED;
    TypeId type = value_at(function, access_address(function, access))->type;
    if (!machine_address_bits(machine, pointer.bits) && !(access->flags & FLAG_VOLATILE) &&
        id_equal(type, TYPE(PTR)) && !attrs_have(function->attrs->function, NULL_POINTER_IS_VALID))
        machine_stop(machine, ending, "access at null");
    if (low_bits(pointer.bits, access->access.align_log2))
        machine_stop(machine, ending, "misaligned access");
}

/* Of a large aggregate we model only zero bytes, as they replace a `calloc`. */
static void store_zeros(Machine *machine, Datum pointer, uint64_t size)
{
    Cell *cells = size ? memory_touch(machine, pointer, size, MEMORY_WRITE) : NULL;
    if (cells)
        memory_fill(cells, size, DATUM(0));
}

static void store(Machine *machine, const Frame *frame, const Value *value, Datum pointer,
                  Access how)
{
    if (lanes_of(machine, how.type).is_in_bytes)
        lanes_store(machine, pointer, how, frame_operand(frame, value, 0));
    else if (operand_value(frame->function, value, 0)->op == OP_OPAQUE && !id_exists(how.tbaa))
        store_zeros(machine, pointer, function_type_at(frame->function, how.type)->size);
    else
        memory_store(machine, pointer, how, frame_operand(frame, value, 0));
}

static Datum exchange_if_equal(Machine *machine, const Frame *frame, const Value *value, Access how,
                               Datum old)
{
    unsigned width = machine_width(machine, how.type);
    Datum expected = frame_operand(frame, value, 1);
    if (old.state != DEFINED || expected.state != DEFINED || width == INT_MAX_WIDTH) {
        machine_stop(machine, UNDECIDED, "cmpxchg that is not modelled");
    } else if (old.bits == expected.bits) {
        memory_store(machine, frame_operand(frame, value, 0), how, frame_operand(frame, value, 2));
        old.bits |= (Int)1 << width;
    }
    return old;
}

/* The reader drops the operation of an `atomicrmw`, so no fact can tell it from `xchg`. */
static Datum transfer(Machine *machine, const Frame *frame, const Value *value, Datum pointer,
                      Access how)
{
    if (value->op == OP_STORE) {
        store(machine, frame, value, pointer, how);
        return DATUM(0);
    }
    if (lanes_of(machine, how.type).is_in_bytes)
        return lanes_load(machine, pointer, how);
    Datum old = memory_load(machine, pointer, how);
    if (value->flags & FLAG_VOLATILE || value->access.ordering != NOT_ATOMIC)
        old = world_overwrites(machine, value, pointer, how.type, old);
    if (value->op == OP_ATOMICRMW)
        memory_store(machine, pointer, how, frame_operand(frame, value, 1));
    return value->op == OP_CMPXCHG ? exchange_if_equal(machine, frame, value, how, old) : old;
}

Datum access_run(Machine *machine, const Frame *frame, const Value *access)
{
    const Function *function = frame->function;
    Access how = {access_type(function, access), access->access.tbaa};
    Datum pointer = frame_operand(frame, access, access->op == OP_STORE), result = DATUM(0);
    bool is_volatile = access->flags & FLAG_VOLATILE;
    check_address(machine, frame, access, pointer);
    /* A device may sit at null, where there is no memory. */
    if (!is_volatile || pointer.bits || pointer.object || !machine_width(machine, how.type))
        result = transfer(machine, frame, access, pointer, how);
    if (is_volatile)
        world_device(machine, pointer, frame_operand(frame, access, 0), access->op != OP_LOAD);
    const Object *object = memory_object(machine, pointer);
    bool is_alone = access->access.single_thread || (object && object->storage == IN_CONSTANT);
    if (access->access.ordering > ORDER_MONOTONIC && !is_alone)
        world_synchronise(machine);
    else if (access->access.ordering >= ORDER_MONOTONIC)
        machine->last_progress = machine->step;
    return access->op == OP_LOAD ? contract_apply(machine, load_promises(function, access), result)
                                 : result;
}
