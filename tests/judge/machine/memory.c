#include "machine/memory.h"

enum { FIRST_ADDRESS = 0x1000, LARGEST_ALIGN_LOG2 = 6 };

Datum memory_allocate(Machine *machine, Storage storage, Int size, unsigned align_log2)
{
    Memory *memory = &machine->memory;
    if (memory->object_count == MAX_OBJECTS || size > MAX_CELLS - memory->cell_count ||
        align_log2 > LARGEST_ALIGN_LOG2) {
        machine_stop(machine, UNDECIDED, "memory is full");
        return POISON_DATUM;
    }
    uint32_t index = memory->object_count++;
    uint64_t gap = 4 << LARGEST_ALIGN_LOG2;
    uint64_t address = FIRST_ADDRESS + index * gap + (memory->cell_count + gap - 1) / gap * gap;
    address += (uint64_t)1 << align_log2;
    memory->objects[index] = (Object){.address = memory_pointer_bits(machine, index, address),
                                      .first_cell = (uint16_t)memory->cell_count,
                                      .size = (uint16_t)size,
                                      .storage = (uint8_t)storage};
    memory_fill(memory->cells + memory->cell_count, size, UNDEF_DATUM);
    memory->cell_count += (uint32_t)size;
    return (Datum){.bits = memory->objects[index].address, .object = (uint8_t)index};
}

void memory_pop(Machine *machine, const Frame *frame)
{
    Memory *memory = &machine->memory;
    bool is_unreachable = frame->result.object < frame->first_copy;
    for (uint32_t i = frame->first_copy; i < memory->object_count; i++) {
        Object *object = &memory->objects[i];
        if (object->storage == IN_STACK)
            object->life = GONE;
        is_unreachable &= !object->is_stored && !object->is_shared && !object->is_exposed;
    }
    /* With no pointer left to them their numbers can be used again, so that states repeat. */
    if (is_unreachable && memory->object_count > frame->first_copy) {
        memory->cell_count = memory->objects[frame->first_copy].first_cell;
        memory->object_count = frame->first_copy;
    }
}

void conduct_access(Machine *machine, MemoryKind kind, unsigned access)
{
    for (uint32_t depth = 0; depth < machine->depth; depth++)
        machine->frames[depth].conduct.memory |= MEMORY_AT(kind, access);
}

/* Takes the lowest tag out of `tags`. */
static ParameterConduct *next_parameter(Machine *machine, unsigned *tags)
{
    unsigned tag = *tags & -*tags;
    *tags ^= tag;
    Frame *frame = machine->frames;
    while (!(frame->conduct.tags & tag))
        frame++;
    ParameterConduct *parameter = frame->conduct.parameters;
    while (parameter->tag != tag)
        parameter++;
    return parameter;
}

void conduct_capture(Machine *machine, unsigned tags, unsigned captures)
{
    while (tags)
        next_parameter(machine, &tags)->captures |= captures;
}

void conduct_observe(Machine *machine, unsigned tags, unsigned captures)
{
    while (tags)
        next_parameter(machine, &tags)->observed |= captures;
}

void conduct_leak(Machine *machine, unsigned tags, bool by_result)
{
    while (tags) {
        ParameterConduct *parameter = next_parameter(machine, &tags);
        parameter->captures |= parameter->observed << (by_result ? CAPTURE_RESULT_SHIFT : 0);
    }
}

void conduct_sync(Machine *machine)
{
    machine->last_progress = machine->step;
    for (uint32_t depth = 0; depth < machine->depth; depth++)
        machine->frames[depth].conduct.synced = true;
}

/* Such a call may still read a constant global. As in LLVM, that is then no use of a parameter. */
static bool states_no_read(const Frame *frame)
{
    unsigned denied = frame->function->attrs->function->memory_denied;
    if (frame->call)
        denied |= call_site(frame[-1].function, frame->call)->attrs->function->memory_denied;
    return denied & MEMORY_AT(MEMORY_ARGUMENT, MEMORY_READ);
}

/* A call's own objects are nobody else's business, so their frames and those above are skipped. */
static void note_access(Machine *machine, Datum pointer, unsigned access, bool frees)
{
    bool is_constant = machine->memory.objects[pointer.object].storage == IN_CONSTANT;
    for (uint32_t depth = machine->depth; depth-- > 0;) {
        Frame *frame = &machine->frames[depth];
        if (pointer.object >= frame->first_object)
            return;
        Conduct *conduct = &frame->conduct;
        MemoryKind kind = pointer.tags & conduct->tags ? MEMORY_ARGUMENT : MEMORY_OTHER;
        if (is_constant && states_no_read(frame))
            return;
        if (!is_constant)
            conduct->memory |= MEMORY_AT(kind, access);
        conduct->freed |= frees;
        for (uint32_t i = 0; i < frame->argument_count; i++) {
            ParameterConduct *parameter = &conduct->parameters[i];
            if (parameter->tag & pointer.tags) {
                parameter->access |= access;
                parameter->freed |= frees;
            } else if (frame->values[i].object == pointer.object) {
                parameter->alias_access |= access;
            }
        }
    }
}

void memory_free(Machine *machine, Datum pointer)
{
    if (!machine_demand(machine, pointer, "free of an ill-defined pointer") || !pointer.bits)
        return;
    const Object *object = memory_object(machine, pointer);
    if (!object || object->storage != IN_HEAP || object->life == GONE ||
        object->address != pointer.bits) {
        machine_stop(machine, UNDEFINED, "free of what is no live heap block");
        return;
    }
    note_access(machine, pointer, MEMORY_WRITE, true);
    machine->memory.objects[pointer.object].life = GONE;
}

Datum memory_from_integer(const Machine *machine, Datum integer)
{
    Datum pointer = integer;
    pointer.bits = low_bits(integer.bits, machine->pointers.width);
    pointer.spread = (uint32_t)low_bits(integer.spread, machine->pointers.width);
    pointer.tags &= machine->exposed_tags;
    for (uint32_t i = 1; i < machine->memory.object_count && pointer.state == DEFINED; i++) {
        const Object *object = &machine->memory.objects[i];
        bool is_exposed = object->is_exposed || i < machine->input_objects;
        if (is_exposed && pointer.bits - object->address <= object->size)
            pointer.object = (uint8_t)i;
    }
    return pointer;
}

bool memory_holds(const Machine *machine, Datum pointer, Int size)
{
    const Object *object = memory_object(machine, pointer);
    return object && object->life != GONE && size <= object->size &&
           pointer.bits - object->address <= object->size - size;
}

Cell *memory_touch(Machine *machine, Datum pointer, Int size, unsigned access)
{
    if (!machine_demand(machine, pointer, "access through an ill-defined pointer"))
        return NULL;
    if (!memory_holds(machine, pointer, size)) {
        machine_stop(machine, UNDEFINED, "access outside a live object");
        return NULL;
    }
    const Object *object = &machine->memory.objects[pointer.object];
    if (access & MEMORY_WRITE && (object->storage == IN_CONSTANT || object->life == DORMANT))
        machine_stop(machine, UNDEFINED, "write to a constant, or outside a lifetime");
    if (machine->ending || object->life == DORMANT)
        return NULL;
    note_access(machine, pointer, access, false);
    return &machine->memory.cells[object->first_cell + (pointer.bits - object->address)];
}

/* The generator's type tags are siblings, so two that differ never alias. */
static Cell *touch_typed(Machine *machine, Datum pointer, Access access, unsigned direction)
{
    unsigned size = (machine_width(machine, access.type) + 7) / 8;
    if (size == 0) {
        machine_stop(machine, UNDECIDED, "access of a type that is not modelled");
        return NULL;
    }
    Cell *cells = memory_touch(machine, pointer, size, direction);

    uint8_t tbaa = (uint8_t)(access.tbaa.index % 255 + 1);
    for (unsigned i = 0; cells && id_exists(access.tbaa) && i < size; i++) {
        if (cells[i].tbaa && cells[i].tbaa != tbaa)
            machine_stop(machine, UNDEFINED, "access under two types");
        cells[i].tbaa = tbaa;
    }
    return machine->ending ? NULL : cells;
}

/* Memory that the outside world has filled holds null, or pointers to the objects of the input. */
static Datum outside_pointer(const Machine *machine, unsigned choice)
{
    uint32_t index = machine->input_objects - 1 - choice % 2;
    if (choice % 4 == 3)
        return DATUM(0);
    return (Datum){.bits = machine->memory.objects[index].address, .object = (uint8_t)index};
}

/* Which cell holds the byte of a value that has this significance. */
static unsigned place_of_byte(const Machine *machine, unsigned byte, unsigned width)
{
    return machine->module->types->layout.big_endian ? (width - 1) / 8 - byte : byte;
}

Datum memory_load(Machine *machine, Datum pointer, Access access)
{
    const Cell *cells = touch_typed(machine, pointer, access, MEMORY_READ);
    if (!cells)
        return POISON_DATUM;
    bool is_pointer = type_is_pointer(machine->module->types, access.type);
    if (is_pointer && cells->odd_width == FROM_OUTSIDE && cells->state == DEFINED)
        return outside_pointer(machine, cells->bits);
    unsigned width = machine_width(machine, access.type), odd_width = width % 8 ? width : 0;
    Datum datum = {.object = cells->object, .tags = cells->tags};
    bool is_all_undef = true;
    for (unsigned i = 0; 8 * i < width; i++) {
        Cell cell = cells[place_of_byte(machine, i, width)];
        if (cell.odd_width && cell.odd_width != odd_width && cell.odd_width != FROM_OUTSIDE)
            machine_stop(machine, UNDECIDED, "load of another width than was stored");
        if (cell.object != datum.object || (cell.object && !is_pointer))
            machine_stop(machine, UNDECIDED, "load of a part of a pointer");
        if (cell.state == POISON)
            return POISON_DATUM;
        is_all_undef &= cell.state == UNDEF;
        datum.state |= cell.state != DEFINED;
        datum.bits |= (Int)cell.bits << 8 * i;
        datum.spread |= (uint32_t)((Int)(cell.state == UNDEF ? 0xff : cell.spread) << 8 * i);
    }
    datum.bits = low_bits(datum.bits, width);
    datum.spread = (uint32_t)low_bits(datum.spread, width);
    return is_all_undef ? UNDEF_DATUM : datum;
}

static void note_stored(Machine *machine, Datum where, uint8_t object, uint16_t tags)
{
    machine->stored_tags |= tags;
    if (object > where.object && object != CODE_OBJECT)
        machine->memory.objects[object].is_stored = true;
    if (object && object != CODE_OBJECT && machine->memory.objects[where.object].is_shared)
        machine->memory.objects[object].is_shared = true;
}

void memory_store(Machine *machine, Datum pointer, Access access, Datum datum)
{
    Cell *cells = touch_typed(machine, pointer, access, MEMORY_WRITE);
    if (!cells)
        return;
    unsigned width = machine_width(machine, access.type);
    if (type_int_width(access.type)) {
        if (machine->memory.objects[pointer.object].is_shared)
            conduct_leak(machine, datum.tags, false);
        datum.tags = 0;
    }
    for (unsigned i = 0; 8 * i < width; i++) {
        Cell *cell = &cells[place_of_byte(machine, i, width)];
        *cell = (Cell){.bits = (uint8_t)(datum.bits >> 8 * i),
                       .spread = (uint8_t)((Int)datum.spread >> 8 * i),
                       .state = datum.state,
                       .object = datum.object,
                       .odd_width = (uint8_t)(width % 8 ? width : 0),
                       .tbaa = cell->tbaa,
                       .tags = datum.tags};
    }
    note_stored(machine, pointer, datum.object, datum.tags);
}

void memory_copy(Machine *machine, Datum to, Datum from, Int size, bool may_overlap)
{
    if (size == 0)
        return;
    const Cell *source = memory_touch(machine, from, size, MEMORY_READ);
    Cell *target = memory_touch(machine, to, size, MEMORY_WRITE);
    if (!target)
        return;
    if (!source) {
        memory_fill(target, size, POISON_DATUM);
        return;
    }
    if (!may_overlap && source != target && source < target + size && target < source + size)
        machine_stop(machine, UNDEFINED, "memcpy between bytes that overlap");
    memmove(target, source, size * sizeof(Cell));
    for (uint64_t i = 0; i < size; i++)
        note_stored(machine, to, target[i].object, target[i].tags);
}

void memory_fill(Cell *cells, Int size, Datum byte)
{
    Cell cell = {.bits = (uint8_t)byte.bits, .spread = (uint8_t)byte.spread, .state = byte.state};
    for (uint64_t i = 0; i < size; i++)
        cells[i] = cell;
}

void memory_assign(Memory *to, const Memory *from)
{
    to->object_count = from->object_count;
    to->cell_count = from->cell_count;
    to->ticks = from->ticks;
    to->checkpoint = from->checkpoint;
    memcpy(to->objects, from->objects, from->object_count * sizeof(Object));
    memcpy(to->cells, from->cells, from->cell_count * sizeof(Cell));
}

bool memory_equal(const Memory *a, const Memory *b)
{
    return a->object_count == b->object_count && a->cell_count == b->cell_count &&
           a->ticks == b->ticks && a->checkpoint == b->checkpoint &&
           !memcmp(a->cells, b->cells, a->cell_count * sizeof(Cell)) &&
           !memcmp(a->objects, b->objects, a->object_count * sizeof(Object));
}
