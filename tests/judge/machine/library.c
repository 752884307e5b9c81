#include "machine/library.h"

#include "machine/memory.h"
#include "machine/world.h"

enum { HEAP_ALIGNMENT = 16, UNLIMITED = MAX_CELLS + 1 };

static void fill(Machine *machine, Datum to, Datum byte, Int size)
{
    Cell *cells = size ? memory_touch(machine, to, size, MEMORY_WRITE) : NULL;
    if (cells)
        memory_fill(cells, size, byte);
}

static uint8_t byte_at(Machine *machine, Datum text, Int index)
{
    Datum byte = memory_load(machine, datum_advanced(text, index), (Access){TYPE_I(8), NO_META});
    return machine_demand(machine, byte, "ill-defined text") ? (uint8_t)byte.bits : 0;
}

/* Where `wanted` first stands, or `limit`. It reads no further. */
static Int find(Machine *machine, Datum text, uint8_t wanted, Int limit)
{
    Int index = 0;
    while (index < limit && !machine->ending && byte_at(machine, text, index) != wanted)
        index++;
    return index;
}

/* ---- The heap ---- */

static Datum allocate(Machine *machine, Int size, Int alignment)
{
    conduct_access(machine, MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
    if (size <= MAX_CELLS && int_is_power_of_two(alignment) && !world_lacks_memory(machine))
        return memory_allocate(machine, IN_HEAP, size, int_bit_length(alignment) - 1);
    machine->chose = true;
    return DATUM(0);
}

static Datum run_malloc(Machine *machine, const Datum *arguments)
{
    return allocate(machine, arguments[0].bits, HEAP_ALIGNMENT);
}

static Datum run_aligned_alloc(Machine *machine, const Datum *arguments)
{
    return allocate(machine, arguments[1].bits, arguments[0].bits);
}

static Datum run_calloc(Machine *machine, const Datum *arguments)
{
    Int size = arguments[0].bits * arguments[1].bits;
    Datum block = allocate(machine, size, HEAP_ALIGNMENT);
    fill(machine, block, DATUM(0), block.object ? size : 0);
    return block;
}

static Datum run_free(Machine *machine, const Datum *arguments)
{
    conduct_access(machine, MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
    memory_free(machine, arguments[0]);
    return DATUM(0);
}

static Datum run_realloc(Machine *machine, const Datum *arguments)
{
    Datum block = allocate(machine, arguments[1].bits, HEAP_ALIGNMENT);
    const Object *old = memory_object(machine, arguments[0]);
    if (block.object && old && arguments[0].bits)
        memory_copy(machine, block, arguments[0], MIN_OF(old->size, arguments[1].bits), false);
    if (block.object)
        memory_free(machine, arguments[0]);
    return block;
}

static Datum run_strdup(Machine *machine, const Datum *arguments)
{
    Int size = find(machine, arguments[0], 0, UNLIMITED) + 1;
    Datum block = allocate(machine, size, HEAP_ALIGNMENT);
    memory_copy(machine, block, arguments[0], block.object ? size : 0, false);
    return block;
}

/* ---- Bytes and strings ---- */

static Datum run_memcpy(Machine *machine, const Datum *arguments)
{
    memory_copy(machine, arguments[0], arguments[1], arguments[2].bits, false);
    return arguments[0];
}

static Datum run_mempcpy(Machine *machine, const Datum *arguments)
{
    return datum_advanced(run_memcpy(machine, arguments), arguments[2].bits);
}

static Datum run_memmove(Machine *machine, const Datum *arguments)
{
    memory_copy(machine, arguments[0], arguments[1], arguments[2].bits, true);
    return arguments[0];
}

static Datum run_memset(Machine *machine, const Datum *arguments)
{
    fill(machine, arguments[0], arguments[1], arguments[2].bits);
    return arguments[0];
}

static Datum run_memchr(Machine *machine, const Datum *arguments)
{
    Int index = find(machine, arguments[0], (uint8_t)arguments[1].bits, arguments[2].bits);
    return index < arguments[2].bits ? datum_advanced(arguments[0], index) : DATUM(0);
}

/* Unlike the others, it may read all the bytes even after a difference. */
static Datum run_memcmp(Machine *machine, const Datum *arguments)
{
    int order = 0;
    for (Int i = 0; i < arguments[2].bits && !machine->ending; i++) {
        int difference = byte_at(machine, arguments[0], i) - byte_at(machine, arguments[1], i);
        order = order ? order : difference;
    }
    return DATUM((Int)order);
}

static Datum run_strncmp(Machine *machine, const Datum *arguments)
{
    for (Int i = 0; i < arguments[2].bits; i++) {
        int first = byte_at(machine, arguments[0], i), second = byte_at(machine, arguments[1], i);
        if (first != second || !first)
            return DATUM((Int)(first - second));
    }
    return DATUM(0);
}

static Datum run_strlen(Machine *machine, const Datum *arguments)
{
    return DATUM(find(machine, arguments[0], 0, UNLIMITED));
}

static Datum run_strnlen(Machine *machine, const Datum *arguments)
{
    return DATUM(find(machine, arguments[0], 0, arguments[1].bits));
}

static Datum run_strchr(Machine *machine, const Datum *arguments)
{
    Datum size = datum_advanced(run_strlen(machine, arguments), 1);
    return run_memchr(machine, (Datum[]){arguments[0], arguments[1], size});
}

static Datum run_stpcpy(Machine *machine, const Datum *arguments)
{
    Int length = find(machine, arguments[1], 0, UNLIMITED);
    memory_copy(machine, arguments[0], arguments[1], length + 1, false);
    return datum_advanced(arguments[0], length);
}

static Datum run_strcpy(Machine *machine, const Datum *arguments)
{
    run_stpcpy(machine, arguments);
    return arguments[0];
}

static Datum run_strcat(Machine *machine, const Datum *arguments)
{
    Datum end = datum_advanced(arguments[0], run_strlen(machine, arguments).bits);
    run_stpcpy(machine, (Datum[]){end, arguments[1]});
    return arguments[0];
}

static const struct {
    const char *name;
    Datum (*run)(Machine *machine, const Datum *arguments);
} functions[] = {
    {"malloc", run_malloc},   {"free", run_free},       {"calloc", run_calloc},
    {"realloc", run_realloc}, {"strdup", run_strdup},   {"aligned_alloc", run_aligned_alloc},
    {"memcpy", run_memcpy},   {"mempcpy", run_mempcpy}, {"memmove", run_memmove},
    {"memset", run_memset},   {"memchr", run_memchr},   {"memcmp", run_memcmp},
    {"strlen", run_strlen},   {"strnlen", run_strnlen}, {"strncmp", run_strncmp},
    {"strchr", run_strchr},   {"strcpy", run_strcpy},   {"stpcpy", run_stpcpy},
    {"strcat", run_strcat},
};

void library_call(Machine *machine, Frame *frame)
{
    const Function *function = frame->function;
    unsigned row = 0;
    while (row < COUNT_OF(functions) &&
           !str_equal(function_global(function)->name, str_of(functions[row].name)))
        row++;
    if (row == COUNT_OF(functions))
        machine_stop(machine, UNDECIDED, "library function that is not modelled");
    for (uint32_t i = 0; i < frame->argument_count; i++)
        machine_demand(machine, frame->values[i], "ill-defined argument of a library function");
    if (machine->ending)
        return;
    TypeId result = function_type_at(function, function->signature)->element;
    frame->result = functions[row].run(machine, frame->values);
    frame->result.bits = low_bits(frame->result.bits, machine_width(machine, result));
}

/* ---- Intrinsics ---- */

static void move_bytes(Machine *machine, const Frame *frame)
{
    const Datum *arguments = frame->values;
    if (!machine_demand(machine, arguments[2], "ill-defined length") || !arguments[2].bits)
        return;
    if (frame->function->intrinsic == INTRINSIC_MEMSET)
        run_memset(machine, arguments);
    else if (frame->function->intrinsic == INTRINSIC_MEMMOVE)
        run_memmove(machine, arguments);
    else
        run_memcpy(machine, arguments);
    if (arguments[3].bits)
        world_device(machine, arguments[0], arguments[2], true);
}

static Datum mask_pointer(Machine *machine, Datum pointer, Datum mask)
{
    if (pointer.state == POISON || mask.state == POISON)
        return POISON_DATUM;
    if (pointer.state != DEFINED || mask.state != DEFINED)
        machine_stop(machine, UNDECIDED, "ptrmask of undef");
    machine->chose |= pointer.object >= machine->input_objects;
    pointer.bits &= ~machine_address_bits(machine, ~mask.bits);
    return pointer;
}

static void mark_lifetime(Machine *machine, Datum pointer, Life life)
{
    const Object *object = memory_object(machine, pointer);
    if (!object || object->storage != IN_STACK)
        return;
    machine->memory.objects[pointer.object].life = (uint8_t)life;
    memory_fill(machine->memory.cells + object->first_cell, object->size, UNDEF_DATUM);
}

static void assume(Machine *machine, const Frame *frame)
{
    const Frame *caller = frame - 1;
    const CallSite *site = call_site(caller->function, frame->call);
    bool holds = machine_demand(machine, frame->values[0], "assume") && frame->values[0].bits;
    for (uint32_t i = 0; holds && i < site->bundle_count; i++) {
        Bundle bundle = site->bundles[i];
        if (bundle.count == 0 || bundle.count > 2 || bundle.kind < BUNDLE_NONNULL) {
            machine_stop(machine, UNDECIDED, "operand bundle that is not modelled");
            return;
        }
        Datum subject = frame_operand(caller, frame->call, bundle.first);
        Int number = frame_operand(caller, frame->call, bundle.first + bundle.count - 1).bits;
        holds = machine_demand(machine, subject, "assume");
        if (bundle.kind == BUNDLE_NONNULL)
            holds &= machine_address_bits(machine, subject.bits) != 0;
        else if (bundle.kind == BUNDLE_ALIGN)
            holds &= !(subject.bits & (number - 1));
        else if (bundle.kind == BUNDLE_DEREFERENCEABLE ||
                 (bundle.kind == BUNDLE_DEREFERENCEABLE_OR_NULL &&
                  machine_address_bits(machine, subject.bits)))
            holds &= memory_holds(machine, subject, number);
    }
    if (!holds)
        machine_stop(machine, UNDEFINED, "assume");
}

Ending library_call_intrinsic(Machine *machine, Frame *frame)
{
    switch (frame->function->intrinsic) {
    case INTRINSIC_PTRMASK:
        frame->result = mask_pointer(machine, frame->values[0], frame->values[1]);
        return RETURNED;
    case INTRINSIC_ASSUME:
        assume(machine, frame);
        return RETURNED;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
        move_bytes(machine, frame);
        return RETURNED;
    case INTRINSIC_LIFETIME_START:
        mark_lifetime(machine, frame->values[0], ALIVE);
        return RETURNED;
    case INTRINSIC_LIFETIME_END:
        mark_lifetime(machine, frame->values[0], DORMANT);
        return RETURNED;
    case INTRINSIC_SIDEEFFECT:
        machine->last_progress = machine->step;
        return RETURNED;
    case INTRINSIC_TRAP:
        return HALTED;
    default:
        machine_stop(machine, UNDECIDED, "intrinsic that is not modelled");
        return UNDECIDED;
    }
}
