#include "machine/world.h"

#include "machine/lanes.h"
#include "machine/library.h"
#include "machine/memory.h"

enum { TICK_PERIOD = 8, BLOCK_SIZE = 16 };

/* Each question that the seed answers has a salt of its own. */
enum { SALT_MOOD = 1, SALT_MEMORY, SALT_PLACE, SALT_POINTER, SALT_CALL, SALT_THREAD, SALT_LINKER };

static uint64_t dice(const Machine *machine, unsigned salt, uint64_t detail)
{
    return hash_mix(hash_mix(machine->seed, salt), detail);
}

/* True one time in `odds`; uses up a part of `roll`. */
static bool one_in(uint64_t *roll, unsigned odds)
{
    *roll = hash_mix(*roll, odds);
    return (*roll >> 20) % odds == 0;
}

/* In half of the runs the world is tame, so that they get far. */
static bool is_hostile(const Machine *machine)
{
    return dice(machine, SALT_MOOD, 0) & 1;
}

/* Half of the bytes are small, to make likely limits, strides and terminators. */
static void scribble(Cell *cells, uint32_t size, uint64_t roll)
{
    for (uint32_t i = 0; i < size; i++, roll >>= 8) {
        if (i % 8 == 0)
            roll = hash_mix(roll, i);
        uint8_t bits = (uint8_t)(roll & 0x10 ? roll & 3 : roll ^ roll << 4);
        cells[i] = (Cell){.bits = bits, .odd_width = FROM_OUTSIDE};
    }
}

static void scribble_object(Machine *machine, uint32_t index, uint64_t roll)
{
    const Object *object = &machine->memory.objects[index];
    scribble(machine->memory.cells + object->first_cell, object->size, roll + index);
}

static Datum start_of(const Machine *machine, uint32_t index)
{
    return (Datum){.bits = machine->memory.objects[index].address, .object = (uint8_t)index};
}

void world_load(Machine *machine, Arena *arena)
{
    const Module *module = machine->module;
    machine->global_objects = NEW(arena, uint8_t, module->global_count);
    machine->memory.object_count = 1;
    machine->memory.cell_count = 0;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const Global *global = &module->globals[i];
        /* The messages of `instrument` are never read, and must not change the input. */
        if (global->kind != GLOBAL_VARIABLE || str_has_prefix(global->name, STR("irfacts.")))
            continue;
        const Type *type = type_at(module->types, global->content_type);
        machine->global_objects[i] =
            memory_allocate(machine, global->is_constant ? IN_CONSTANT : IN_GLOBAL, type->stride,
                            global->has_align ? global->align_log2 : type->align_log2)
                .object;
    }
    machine->global_object_count = machine->memory.object_count;
    machine->global_cell_count = machine->memory.cell_count;
}

bool world_replaces(const Machine *machine, const Global *global)
{
    /* An equivalent copy of a function may be less optimised, and so break what holds of this one.
     */
    Linkage least = global->kind == GLOBAL_FUNCTION ? LINKAGE_EQUIVALENT : LINKAGE_REPLACEABLE;
    return global->linkage >= least && dice(machine, SALT_LINKER, 0) & 1;
}

static void start_globals(Machine *machine)
{
    for (uint32_t i = 0; i < machine->module->global_count; i++) {
        if (!machine->global_objects[i])
            continue;
        const Global *global = &machine->module->globals[i];
        Object *object = &machine->memory.objects[machine->global_objects[i]];
        object->is_shared = global->linkage != LINKAGE_LOCAL;
        if (!global->bytes || world_replaces(machine, global)) {
            scribble_object(machine, machine->global_objects[i], dice(machine, SALT_MEMORY, 0));
            continue;
        }
        for (uint32_t k = 0; k < object->size; k++)
            machine->memory.cells[object->first_cell + k] =
                (Cell){.bits = global->bytes[k], .odd_width = FROM_OUTSIDE};
    }
}

/* Two heap blocks that touch, at the bottom, the middle or the top of the address space. */
static void start_blocks(Machine *machine, bool null_is_an_address)
{
    uint64_t roll = dice(machine, SALT_PLACE, 0),
             top = (uint64_t)int_mask(machine->pointers.index_width);
    uint64_t places[] = {null_is_an_address ? 0 : 8, 0x204, top / 2 - 7, top - 2 * BLOCK_SIZE - 7};
    uint64_t address = places[(roll >> 8) % COUNT_OF(places)];
    for (int i = 0; i < 2; i++) {
        uint64_t size = one_in(&roll, 6) ? 1 + roll % 8 : BLOCK_SIZE;
        uint8_t index = memory_allocate(machine, IN_HEAP, size, 0).object;
        machine->memory.objects[index].address = memory_pointer_bits(machine, index, address);
        machine->memory.objects[index].is_shared = true;
        scribble_object(machine, index, dice(machine, SALT_MEMORY, 0));
        address += size;
    }
    machine->input_objects = machine->memory.object_count;
    machine->input_cells = machine->memory.cell_count;
}

static Datum any_pointer(const Machine *machine, uint64_t roll, uint32_t preferred)
{
    Datum pointer = start_of(machine, machine->input_objects - 1 - preferred % 2);
    switch ((roll >> 32) % 24) {
    case 0:
    case 1:
        return DATUM(0);
    case 2:
        return roll & 3 ? POISON_DATUM : UNDEF_DATUM;
    case 3:
    case 4:
    case 5:
    case 6:
        return start_of(machine, 1 + (uint32_t)(roll % (machine->input_objects - 1)));
    case 9:
    case 10:
        return start_of(machine, machine->input_objects - 1);
    case 7:
    case 8:
        pointer.bits += roll % (machine->memory.objects[pointer.object].size + 1U);
        return pointer;
    default:
        pointer.bits += roll & 1 && memory_holds(machine, pointer, BLOCK_SIZE) ? 4 : 0;
        return pointer;
    }
}

void world_start(Machine *machine, const Function *function, Datum *arguments)
{
    machine->memory.object_count = machine->global_object_count;
    machine->memory.cell_count = machine->global_cell_count;
    machine->memory.ticks = machine->memory.checkpoint = 0;
    start_globals(machine);
    start_blocks(machine, machine->pointers.address_space ||
                              attrs_have(function->attrs->function, NULL_POINTER_IS_VALID));
    for (uint32_t i = 0; i < function->argument_count; i++) {
        uint64_t roll = dice(machine, SALT_POINTER, i);
        Datum pointer = any_pointer(machine, roll, i + 1);
        if (value_is_pointer(function, (ValueId){i}))
            arguments[i] = pointer;
        else if (!type_int_width(function->values[i].type))
            arguments[i] = lanes_any(machine, function->values[i].type, pointer, roll);
    }
}

static void show(Machine *machine, Datum datum)
{
    if (machine->event_count < MAX_EVENTS)
        machine->events[machine->event_count++] = datum;
}

static uint64_t tick(Machine *machine, unsigned salt)
{
    machine->memory.ticks = (machine->memory.ticks + 1) % TICK_PERIOD;
    return dice(machine, salt, machine->memory.ticks);
}

/* The world meddles with one object of the input and with all that the run has made: which of those
 * exist, and in what order, differs after a rewrite. */
static bool is_target(const Machine *machine, uint32_t index, uint64_t roll)
{
    return machine->memory.objects[index].is_shared &&
           (index >= machine->input_objects ||
            index == 1 + (roll >> 40) % (machine->input_objects - 1));
}

/* `noalias` forbids another thread to write what a call reads. */
static bool is_open_to_threads(Machine *machine, uint32_t index)
{
    for (uint32_t depth = 0; depth < machine->depth; depth++) {
        const Frame *frame = &machine->frames[depth];
        for (uint32_t i = 0; i < frame->argument_count; i++) {
            if (!attrs_have(attrs_at(frame->function->attrs, (Position)i), NOALIAS))
                continue;
            machine->chose |= frame->values[i].state != DEFINED;
            if (frame->values[i].object == index)
                return false;
        }
    }
    const Object *object = &machine->memory.objects[index];
    return object->is_shared && object->life == ALIVE && object->storage != IN_CONSTANT;
}

void world_synchronise(Machine *machine)
{
    conduct_sync(machine);
    uint64_t roll = tick(machine, SALT_THREAD);
    if (!is_hostile(machine))
        return;
    bool frees = one_in(&roll, 4);
    for (uint32_t i = 1; i < machine->memory.object_count; i++) {
        Object *object = &machine->memory.objects[i];
        if (!is_target(machine, i, roll) || !is_open_to_threads(machine, i))
            continue;
        scribble(machine->memory.cells + object->first_cell, object->size, roll);
        if (object->storage == IN_HEAP && frees)
            object->life = GONE;
    }
}

Datum world_overwrites(Machine *machine, const Value *access, Datum pointer, TypeId type, Datum old)
{
    bool is_reachable =
        access->flags & FLAG_VOLATILE ||
        (memory_object(machine, pointer) && is_open_to_threads(machine, pointer.object));
    if (!is_reachable || !is_hostile(machine) || !type_int_width(type))
        return old;
    uint64_t roll = tick(machine, SALT_THREAD);
    return DATUM(low_bits(roll & 0x100 ? roll >> 9 : roll & 3, type.index));
}

void world_device(Machine *machine, Datum pointer, Datum shown, bool writes)
{
    if (!machine_demand(machine, pointer, "access through an ill-defined pointer"))
        return;
    uint64_t roll = tick(machine, SALT_THREAD);
    conduct_sync(machine);
    conduct_access(machine, MEMORY_INACCESSIBLE, writes ? MEMORY_WRITE : MEMORY_READ);
    conduct_capture(machine, pointer.tags, CAPTURE_ADDRESS);
    show(machine, shown);
    if (writes && (machine->wants_halt || (is_hostile(machine) && one_in(&roll, 6))))
        machine_stop(machine, HALTED, NULL);
}

static bool allows(const AttrSet *set, MemoryKind kind, unsigned access)
{
    return !(set->memory_denied & MEMORY_AT(kind, access));
}

static void meddle(Machine *machine, Datum pointer, unsigned access, bool may_free, uint64_t roll)
{
    const Object *object = memory_object(machine, pointer);
    if (pointer.state != DEFINED || !memory_holds(machine, pointer, 1) || object->life != ALIVE)
        return;
    if (object->storage == IN_CONSTANT)
        access &= MEMORY_READ;
    Cell *cell = access ? memory_touch(machine, pointer, 1, access) : NULL;
    if (!cell || !(access & MEMORY_WRITE))
        return;
    scribble(cell, 1, roll);
    if (may_free && object->storage == IN_HEAP && object->address == pointer.bits &&
        one_in(&roll, 3))
        memory_free(machine, pointer);
}

static void keep(Machine *machine, Datum pointer, unsigned captures)
{
    conduct_capture(machine, pointer.tags, captures);
    if (memory_object(machine, pointer) && (captures & CAPTURE_PROVENANCE) == CAPTURE_PROVENANCE)
        machine->memory.objects[pointer.object].is_shared = true;
}

/* For a pointer, or an aggregate that holds one, of which no parameter's attributes speak. */
static void use_loosely(Machine *machine, TypeId type, Datum datum, unsigned access, bool may_keep,
                        uint64_t roll)
{
    if (type_int_width(type))
        return;
    machine->chose |= datum.state != DEFINED;
    if (type_is_pointer(machine->module->types, type) ||
        lanes_find_pointer(machine, type, &datum)) {
        meddle(machine, datum, access, false, roll);
        keep(machine, datum, may_keep ? CAPTURE_ELSEWHERE : 0);
    }
}

void world_take_extras(Machine *machine, const Frame *caller, const Value *call,
                       const Function *callee)
{
    const CallSite *site = call_site(caller->function, call);
    const AttrSet *own = callee->attrs->function, *at_call = site->attrs->function;
    if (at_call->memory_denied || !is_hostile(machine))
        return;
    for (uint32_t i = callee->argument_count; i + 1 < call->operand_count; i++) {
        const AttrSet *set = attrs_at(site->attrs, (Position)i);
        unsigned access = ~own->memory_denied & attrs_access(set);
        bool may_keep = allows(own, MEMORY_OTHER, MEMORY_WRITE) && !set->captures_denied;
        if (i >= site->argument_count) {
            BundleKind kind = site->bundle_count == 1 ? site->bundles->kind : BUNDLE_FUNCLET;
            may_keep = kind == BUNDLE_OTHER;
            access = may_keep ? MEMORY_READ | MEMORY_WRITE : kind == BUNDLE_DEOPT ? MEMORY_READ : 0;
        } else if (callee->is_defined) {
            continue;
        }
        use_loosely(machine, operand_value(caller->function, call, i)->type,
                    frame_operand(caller, call, i), access, may_keep, dice(machine, SALT_CALL, i));
    }
}

static void use_argument(Machine *machine, const Frame *frame, uint32_t index, uint64_t roll)
{
    const AttrSet *own = frame->function->attrs->function;
    const AttrSet *set = attrs_at(frame->function->attrs, (Position)index);
    Datum pointer = frame->values[index];
    /* It leaves poison alone, but not a pointer that refines it. */
    machine->chose |= pointer.state != DEFINED;
    unsigned access = ~own->memory_denied & (MEMORY_READ | MEMORY_WRITE);
    if (attrs_have(set, READONLY) || attrs_have(set, READNONE))
        access &= ~MEMORY_WRITE;
    if (attrs_have(set, WRITEONLY) || attrs_have(set, READNONE))
        access &= ~MEMORY_READ;
    meddle(machine, pointer, access, !attrs_have(own, NOFREE) && !attrs_have(set, NOFREE), roll);
    if (allows(own, MEMORY_OTHER, MEMORY_WRITE))
        keep(machine, pointer, CAPTURE_ELSEWHERE & ~set->captures_denied);
}

/* A function of which nothing is known may call any function that it can name. */
static void call_back(Machine *machine)
{
    bool is_in_cycle = false;
    for (uint32_t depth = 0; depth + 1 < machine->depth; depth++) {
        Frame *frame = &machine->frames[depth];
        is_in_cycle |= function_global(frame->function)->linkage != LINKAGE_LOCAL;
        frame->conduct.recursed |= is_in_cycle && depth == 0;
    }
}

static void use_world(Machine *machine, const Frame *frame, uint64_t roll)
{
    const AttrSet *own = frame->function->attrs->function;
    const Type *signature = function_type_at(frame->function, frame->function->signature);
    unsigned access = ~own->memory_denied >> 2 * MEMORY_OTHER & (MEMORY_READ | MEMORY_WRITE);
    for (uint32_t i = 0; i < frame->argument_count; i++)
        if (frame->conduct.parameters[i].tag)
            use_argument(machine, frame, i, roll + i);
        else
            use_loosely(machine, signature->members[i], frame->values[i], access,
                        access & MEMORY_WRITE, roll + i);
    bool may_free = !attrs_have(own, NOFREE) && one_in(&roll, 2);
    for (uint32_t i = 1; i < machine->memory.object_count; i++)
        if (is_target(machine, i, roll))
            meddle(machine, start_of(machine, i), access, may_free, roll);
    if (~own->memory_denied & MEMORY_ALL_WRITES && !attrs_have(own, NOSYNC))
        world_synchronise(machine);
    if (!own->flags && !own->memory_denied)
        call_back(machine);
}

static Datum any_result(Machine *machine, const Frame *frame, uint64_t roll)
{
    const Function *function = frame->function;
    TypeId type = function_type_at(function, function->signature)->element;
    unsigned width = machine_width(machine, type);
    const AttrList *site = call_site(frame[-1].function, frame->call)->attrs;
    for (uint32_t i = 0; i < frame->argument_count; i++)
        if (attrs_have(attrs_at(function->attrs, (Position)i), RETURNED) ||
            attrs_have(attrs_at(site, (Position)i), RETURNED))
            return frame->values[i];
    if (!width)
        return lanes_any(machine, type, any_pointer(machine, roll, 0), roll);
    if (is_hostile(machine) && one_in(&roll, 8))
        return roll & 3 ? POISON_DATUM : UNDEF_DATUM;
    if (attrs_have(function->attrs->function, RETURNS_TWICE))
        return DATUM(0);
    if (type_int_width(type))
        return DATUM(low_bits(roll & 0x100 ? roll >> 9 : roll & 3, width));
    bool may_return_argument = frame->argument_count && frame->conduct.parameters[0].tag &&
                               !attrs_at(function->attrs, 0)->captures_denied;
    return may_return_argument && roll & 2 ? frame->values[0] : any_pointer(machine, roll, 0);
}

static Ending call_unknown(Machine *machine, Frame *frame)
{
    const AttrSet *own = frame->function->attrs->function;
    bool has_state = allows(own, MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
    uint64_t roll = hash_mix(has_state ? tick(machine, SALT_CALL) : dice(machine, SALT_CALL, 0),
                             frame->function->id.index);
    if (has_state) {
        conduct_access(machine, MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
        machine->last_progress = machine->step;
        show(machine, DATUM(frame->function->id.index));
        for (uint32_t i = 0; i < frame->argument_count; i++)
            show(machine, frame->values[i]);
    }
    bool hostile = is_hostile(machine);
    if (hostile)
        use_world(machine, frame, roll);
    if (!attrs_have(own, NOUNWIND) && hostile && one_in(&roll, 5))
        return UNWOUND;
    if (!attrs_have(own, WILLRETURN) && has_state && machine->memory.checkpoint &&
        !machine->wants_halt && (attrs_have(own, NORETURN) || one_in(&roll, 2)))
        return JUMPED;
    if (!attrs_have(own, WILLRETURN) &&
        (attrs_have(own, NORETURN) || (hostile && one_in(&roll, 5)) || machine->wants_halt))
        return HALTED;
    frame->result = any_result(machine, frame, roll);
    return RETURNED;
}

Ending world_call(Machine *machine, Frame *frame)
{
    if (frame->function->intrinsic)
        return library_call_intrinsic(machine, frame);
    if (!machine->routines[frame->function->id.index].is_library)
        return call_unknown(machine, frame);
    library_call(machine, frame);
    return RETURNED;
}

bool world_lacks_memory(const Machine *machine)
{
    return dice(machine, SALT_MOOD, 1) % 8 == 0;
}
