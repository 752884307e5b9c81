#include "machine/world.h"

#include "machine/memory.h"

enum { TICK_PERIOD = 8, HEAP_ALIGN_LOG2 = 4, BLOCK_SIZE = 16 };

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
    return global->linkage >= LINKAGE_REPLACEABLE && dice(machine, SALT_LINKER, 0) & 1;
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
    uint64_t roll = dice(machine, SALT_PLACE, 0), top = low_bits(~0ULL, machine->pointer_width);
    uint64_t places[] = {null_is_an_address ? 0 : 8, 0x204, top / 2 - 7, top - 2 * BLOCK_SIZE - 7};
    uint64_t address = places[(roll >> 8) % COUNT_OF(places)];
    for (int i = 0; i < 2; i++) {
        uint64_t size = one_in(&roll, 6) ? 1 + roll % 8 : BLOCK_SIZE;
        uint8_t index = memory_allocate(machine, IN_HEAP, size, 0).object;
        machine->memory.objects[index].address = address;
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
    machine->memory.ticks = 0;
    start_globals(machine);
    start_blocks(machine, attrs_have(function->attrs->function, NULL_POINTER_IS_VALID));
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (value_is_pointer(function, (ValueId){i}))
            arguments[i] = any_pointer(machine, dice(machine, SALT_POINTER, i), i + 1);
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

/* Only objects of the input: which others exist, and in what order, differs after a rewrite. */
static uint32_t shared_object(const Machine *machine, uint64_t roll)
{
    uint32_t index = 1 + (uint32_t)((roll >> 40) % (machine->input_objects - 1));
    const Object *object = &machine->memory.objects[index];
    return object->is_shared && object->life == ALIVE && object->storage != IN_CONSTANT ? index : 0;
}

void world_synchronise(Machine *machine)
{
    conduct_sync(machine);
    uint64_t roll = tick(machine, SALT_THREAD);
    uint32_t index = shared_object(machine, roll);
    if (!index || !is_hostile(machine))
        return;
    for (uint32_t depth = 0; depth < machine->depth; depth++) {
        const Frame *frame = &machine->frames[depth];
        for (uint32_t i = 0; i < frame->argument_count; i++)
            if (frame->values[i].object == index &&
                attrs_have(attrs_at(frame->function->attrs, (Position)i), NOALIAS))
                return;
    }
    scribble_object(machine, index, roll);
    if (machine->memory.objects[index].storage == IN_HEAP && one_in(&roll, 4))
        machine->memory.objects[index].life = GONE;
}

Datum world_device(Machine *machine, const Frame *frame, const Value *access)
{
    const Function *function = frame->function;
    bool is_store = access->op == OP_STORE;
    Datum pointer = frame_operand(frame, access, is_store), result = DATUM(0);
    Access how = {access_type(function, access), NO_META};
    unsigned width = machine_width(machine, how.type);
    if (!machine_demand(machine, pointer, "access through an ill-defined pointer"))
        return result;
    uint64_t roll = tick(machine, SALT_THREAD);
    conduct_sync(machine);
    conduct_access(machine, MEMORY_INACCESSIBLE, is_store ? MEMORY_WRITE : MEMORY_READ);
    conduct_capture(machine, pointer.tags, CAPTURE_ADDRESS);
    show(machine, is_store ? frame_operand(frame, access, 0) : pointer);
    bool is_memory = pointer.bits || pointer.object || !width;
    if (is_memory && is_store)
        memory_store(machine, pointer, how, frame_operand(frame, access, 0));
    else if (is_memory)
        result = memory_load(machine, pointer, how);
    if (!is_hostile(machine) && !machine->wants_halt)
        return result;
    if (is_store && (one_in(&roll, 6) || machine->wants_halt))
        machine_stop(machine, HALTED, NULL);
    return type_int_width(how.type) && width ? DATUM(low_bits(roll, width)) : result;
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
    if (!allows(own, MEMORY_OTHER, MEMORY_WRITE))
        return;
    conduct_capture(machine, pointer.tags, CAPTURE_ELSEWHERE & ~set->captures_denied);
    if (memory_object(machine, pointer) && !(set->captures_denied & CAPTURE_PROVENANCE))
        machine->memory.objects[pointer.object].is_shared = true;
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
    for (uint32_t i = 0; i < frame->argument_count; i++)
        if (frame->conduct.parameters[i].tag)
            use_argument(machine, frame, i, roll + i);
    unsigned access = ~own->memory_denied >> 2 * MEMORY_OTHER & (MEMORY_READ | MEMORY_WRITE);
    bool may_free = !attrs_have(own, NOFREE) && one_in(&roll, 2);
    for (uint32_t i = 1; i < machine->memory.object_count; i++) {
        bool is_input = i < machine->input_objects;
        if (machine->memory.objects[i].is_shared &&
            (!is_input || i == shared_object(machine, roll)))
            meddle(machine, start_of(machine, i), access, may_free, roll);
    }
    if (access & MEMORY_WRITE && !attrs_have(own, NOSYNC))
        world_synchronise(machine);
    if (!own->flags && !own->memory_denied)
        call_back(machine);
}

static Datum any_result(Machine *machine, const Frame *frame, uint64_t roll)
{
    const Function *function = frame->function;
    TypeId type = function_type_at(function, function->signature)->element;
    unsigned width = machine_width(machine, type);
    for (uint32_t i = 0; i < frame->argument_count; i++)
        if (attrs_have(attrs_at(function->attrs, (Position)i), RETURNED))
            return frame->values[i];
    if (!width)
        return DATUM(0);
    if (is_hostile(machine) && one_in(&roll, 8))
        return roll & 3 ? POISON_DATUM : UNDEF_DATUM;
    if (type.index != TYPE_INDEX_PTR)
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
    if (!attrs_have(own, WILLRETURN) &&
        (attrs_have(own, NORETURN) || (hostile && one_in(&roll, 5)) || machine->wants_halt))
        return HALTED;
    frame->result = any_result(machine, frame, roll);
    return RETURNED;
}

static void allocate(Machine *machine, Frame *frame, Int size, uint64_t alignment, Datum byte)
{
    conduct_access(machine, MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
    if (size > MAX_CELLS || !int_is_power_of_two(alignment) ||
        dice(machine, SALT_MOOD, 1) % 8 == 0) {
        machine->chose = true;
        return;
    }
    frame->result = memory_allocate(machine, IN_HEAP, (uint64_t)size, __builtin_ctzll(alignment));
    const Object *object = memory_object(machine, frame->result);
    if (object)
        memory_fill(machine->memory.cells + object->first_cell, object->size, byte);
}

static void measure_string(Machine *machine, Frame *frame)
{
    for (Datum at = frame->values[0]; !machine->ending; at.bits++, frame->result.bits++) {
        Datum byte = memory_load(machine, at, (Access){TYPE_I(8), NO_META});
        if (!machine_demand(machine, byte, "strlen of ill-defined bytes") || byte.bits == 0)
            return;
    }
}

static void call_library(Machine *machine, Frame *frame)
{
    Str name = function_global(frame->function)->name;
    uint64_t first = frame->values[0].bits, second = frame->values[1].bits;
    if (str_equal(name, STR("malloc"))) {
        allocate(machine, frame, first, 1 << HEAP_ALIGN_LOG2, UNDEF_DATUM);
    } else if (str_equal(name, STR("calloc"))) {
        allocate(machine, frame, (Int)first * second, 1 << HEAP_ALIGN_LOG2, DATUM(0));
    } else if (str_equal(name, STR("aligned_alloc"))) {
        allocate(machine, frame, second, first, UNDEF_DATUM);
    } else if (str_equal(name, STR("free"))) {
        conduct_access(machine, MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
        memory_free(machine, frame->values[0]);
    } else if (str_equal(name, STR("strlen"))) {
        measure_string(machine, frame);
    } else {
        machine_stop(machine, UNDECIDED, "library function that is not modelled");
    }
    for (uint32_t i = 0; i < frame->argument_count; i++)
        machine_demand(machine, frame->values[i], "ill-defined argument of a library function");
}

static void move_bytes(Machine *machine, const Frame *frame)
{
    const Datum *arguments = frame->values;
    uint64_t size = arguments[2].bits;
    if (arguments[3].bits)
        machine_stop(machine, UNDECIDED, "volatile memory intrinsic");
    if (!machine_demand(machine, arguments[2], "ill-defined length") || size == 0)
        return;
    if (frame->function->intrinsic != INTRINSIC_MEMSET) {
        memory_copy(machine, arguments[0], arguments[1], size,
                    frame->function->intrinsic == INTRINSIC_MEMMOVE);
        return;
    }
    Cell *cells = memory_touch(machine, arguments[0], size, MEMORY_WRITE);
    if (cells)
        memory_fill(cells, size, arguments[1]);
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
        uint64_t number = frame_operand(caller, frame->call, bundle.first + bundle.count - 1).bits;
        holds = machine_demand(machine, subject, "assume");
        if (bundle.kind == BUNDLE_NONNULL)
            holds &= subject.bits != 0;
        else if (bundle.kind == BUNDLE_ALIGN)
            holds &= !(subject.bits & (number - 1));
        else if (bundle.kind == BUNDLE_DEREFERENCEABLE ||
                 (bundle.kind == BUNDLE_DEREFERENCEABLE_OR_NULL && subject.bits))
            holds &= memory_holds(machine, subject, number);
    }
    if (!holds)
        machine_stop(machine, UNDEFINED, "assume");
}

Ending world_call(Machine *machine, Frame *frame)
{
    switch (frame->function->intrinsic) {
    case NOT_INTRINSIC:
        if (!machine->routines[frame->function->id.index].is_library)
            return call_unknown(machine, frame);
        call_library(machine, frame);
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
