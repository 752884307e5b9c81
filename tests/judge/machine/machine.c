/* Control: blocks, calls, and the proof that a run never ends. */
#include "machine/machine.h"

#include "machine/contract.h"
#include "machine/instruction.h"
#include "machine/lanes.h"
#include "machine/memory.h"
#include "machine/world.h"

enum { FIRST_SNAPSHOT = 8, MAX_PHIS = 64 };

static Datum address_of(Machine *machine, GlobalId id)
{
    const Global *global = global_at(machine->module, id);
    uint8_t object = machine->global_objects[id.index];
    if (global->kind == GLOBAL_FUNCTION)
        return (Datum){.bits = CODE_ADDRESS + global->function.index, .object = CODE_OBJECT};
    if (global->kind != GLOBAL_VARIABLE)
        machine_stop(machine, UNDECIDED, "alias");
    if (global->linkage == LINKAGE_EXTERN_WEAK && machine->lacks_weak)
        return DATUM(0);
    return (Datum){.bits = machine->memory.objects[object].address, .object = object};
}

static Datum constant_datum(Machine *machine, const Frame *frame, const Value *value)
{
    switch (value->op) {
    case OP_INT:
        return DATUM(frame->function->integers[value->integer]);
    case OP_NULL:
        return DATUM(0);
    case OP_UNDEF:
        return UNDEF_DATUM;
    case OP_POISON:
        return POISON_DATUM;
    case OP_GLOBAL:
        return address_of(machine, value->global);
    default:
        if (value->op == OP_OPAQUE && value->flags & FLAG_ZERO)
            return DATUM(0);
        if (value->op == OP_OPAQUE && lanes_of(machine, value->type).count)
            return lanes_constant(machine, value);
        Operation operation = operation_decode(machine, frame->function, value);
        return operation.operand_count ? machine_try(machine, frame, &operation)
                                       : instruction_run(machine, frame, value);
    }
}

/* A cast between two modelled address spaces keeps the bits. An object may lie at null in any but
 * the first, so that one is modelled only if it is the stack's. */
static bool is_modelled_type(const Machine *machine, const Function *function, TypeId id)
{
    const Type *type = function_type_at(function, id);
    if (type->kind != TYPE_POINTER)
        return type->kind != TYPE_VECTOR || lanes_of(machine, id).count;
    return type->width == machine->pointers.width &&
           type->index_width == machine->pointers.index_width &&
           (type->address_space || !machine->pointers.address_space);
}

static Routine routine_of(Machine *machine, const Function *function, Arena *arena)
{
    Routine routine = {.function = function};
    if (!function->is_defined || function->value_count > MAX_VALUES ||
        function->argument_count > MAX_ARGUMENTS)
        return routine;
    for (uint32_t i = 0; i < function->value_count; i++)
        if (!is_modelled_type(machine, function, function->values[i].type))
            return routine;
    routine.operations = NEW(arena, Operation, function->instruction_end);
    routine.starts_dead = NEW(arena, bool, function->value_count);
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++) {
        const Value *value = &function->values[i];
        routine.operations[i] = operation_decode(machine, function, value);
        if (value_intrinsic(function, value) == INTRINSIC_LIFETIME_START)
            routine.starts_dead[operand(function, value, 0).index] = true;
    }
    Frame *frame = machine->frames;
    frame->function = function;
    machine->ending = RUNNING;
    for (uint32_t i = function->instruction_end; i < function->value_count; i++)
        frame->values[i] = constant_datum(machine, frame, &function->values[i]);
    routine.constants = NEW_COPY(arena, Datum, frame->values + function->instruction_end,
                                 function->value_count - function->instruction_end);
    routine.is_runnable = machine->ending == RUNNING;
    return routine;
}

void machine_load(Machine *machine, const Module *module, const Function *const *bodies,
                  Arena *arena)
{
    const DataLayout *layout = &module->types->layout;
    machine->module = module;
    machine->pointers = *layout_pointer(layout, layout->alloca_address_space);
    machine->pointers.address_space = layout->alloca_address_space;
    machine->ending = RUNNING;
    world_load(machine, arena);
    machine->input_objects = machine->global_object_count;
    machine->is_usable = machine->ending == RUNNING && machine->pointers.index_width >= 16 &&
                         machine->pointers.width <= 64;
    machine->routines = NEW(arena, Routine, module->function_count);
    for (uint32_t i = 0; machine->is_usable && i < module->function_count; i++)
        machine->routines[i] =
            routine_of(machine, bodies ? bodies[i] : &module->functions[i], arena);
}

static inline void reach(Machine *machine, Frame *frame, uint32_t index)
{
    machine->step++;
    if (machine->observer)
        machine->observer->reach(machine->observer->context, frame, (ValueId){index});
    frame->last_run[index] = machine->step;
}

static inline void announce(const Machine *machine, const Frame *frame, uint32_t index)
{
    if (machine->observer && !machine->ending)
        machine->observer->define(machine->observer->context, frame, (ValueId){index});
}

/* All that ran after step `start` runs again and again. */
static void end_in_cycle(Machine *machine, uint32_t start, bool must_progress)
{
    machine->cycle_start = start;
    if (must_progress && machine->last_progress <= start && !machine->forgives)
        machine_stop(machine, UNDEFINED, "mustprogress");
    else
        machine_stop(machine, ENDLESS, NULL);
}

static bool cycle_must_progress(const Frame *frame, uint32_t start)
{
    const Function *function = frame->function;
    for (uint32_t i = 0; i < function->block_count; i++)
        if (function->blocks[i].must_progress &&
            frame->last_run[function->blocks[i].end - 1] > start)
            return true;
    return attrs_have(function->attrs->function, MUSTPROGRESS);
}

/* Brent's method: keep the state at each power of two, and compare every later one with it. */
static void look_for_cycle(Machine *machine, const Frame *frame)
{
    Snapshot *snapshot = &machine->snapshots[frame->depth];
    size_t bytes = frame->function->instruction_end * sizeof(Datum);
    if (++snapshot->jumps < FIRST_SNAPSHOT)
        return;
    if (snapshot->jumps > FIRST_SNAPSHOT && id_equal(snapshot->block, frame->block) &&
        !memcmp(snapshot->values, frame->values, bytes) &&
        memory_equal(&snapshot->memory, &machine->memory)) {
        end_in_cycle(machine, snapshot->step, cycle_must_progress(frame, snapshot->step));
    } else if (machine->step - machine->first_step > MAX_STEPS) {
        machine_stop(machine, UNDECIDED, "too many steps");
    } else if (int_is_power_of_two(snapshot->jumps)) {
        snapshot->block = frame->block;
        snapshot->step = machine->step;
        memcpy(snapshot->values, frame->values, bytes);
        memory_assign(&snapshot->memory, &machine->memory);
    }
}

/* Takes an edge, and returns the index of the first instruction after the phis. */
static uint32_t jump(Machine *machine, Frame *frame, uint32_t successor)
{
    const Function *function = frame->function;
    BlockId from = frame->block, to = block_successor(function, from, successor);
    if (machine->observer)
        machine->observer->jump(machine->observer->context, frame, from, to);
    frame->block = to;
    uint32_t first = block_at(function, to)->first, count = 0;
    Datum incoming[MAX_PHIS];
    for (const Value *phi = &function->values[first]; phi->op == OP_PHI; phi++) {
        if (count == MAX_PHIS) {
            machine_stop(machine, UNDECIDED, "too many phis");
            break;
        }
        uint32_t edge = 0;
        while (!id_equal(phi_source(function, phi, edge), from))
            edge++;
        incoming[count++] = frame_operand(frame, phi, edge);
    }
    for (uint32_t i = 0; i < count; i++)
        frame->values[first + i] = incoming[i];
    for (uint32_t i = 0; i < count; i++) {
        reach(machine, frame, first + i);
        announce(machine, frame, first + i);
    }
    if (to.index <= from.index)
        look_for_cycle(machine, frame);
    return first + count;
}

static uint32_t chosen_successor(Machine *machine, Frame *frame, const Value *terminator)
{
    if (terminator->operand_count == 0)
        return 0;
    Datum condition = frame_operand(frame, terminator, 0);
    if (!machine_demand(machine, condition, "branch on an ill-defined value"))
        return 0;
    frame->conduct.steered |= condition.tags;
    if (terminator->op == OP_BR)
        return !condition.bits;
    for (uint32_t i = 1; i < terminator->operand_count; i++)
        if (frame_operand(frame, terminator, i).bits == condition.bits)
            return i;
    return 0;
}

static void mark_checkpoint(Machine *machine, const Frame *frame, ValueId call)
{
    Checkpoint *checkpoint = &machine->checkpoint;
    machine->memory.checkpoint = machine->step;
    checkpoint->depth = frame->depth;
    checkpoint->call = call;
    memcpy(checkpoint->values, frame->values, frame->function->instruction_end * sizeof(Datum));
    if (machine->observer)
        machine->observer->mark(machine->observer->context, frame);
}

/* The call returns again, with 1. Values are as they were then, and memory is as it is now. */
static uint32_t rewind_to_checkpoint(Machine *machine, Frame *frame)
{
    const Checkpoint *checkpoint = &machine->checkpoint;
    const Value *call = value_at(frame->function, checkpoint->call);
    if (machine->observer)
        machine->observer->rewind(machine->observer->context, frame);
    memcpy(frame->values, checkpoint->values, frame->function->instruction_end * sizeof(Datum));
    frame->values[checkpoint->call.index] =
        contract_apply(machine, call_site(frame->function, call)->attrs->result, DATUM(1));
    frame->block = NO_BLOCK;
    look_for_cycle(machine, frame);
    frame->block = call->block;
    announce(machine, frame, checkpoint->call.index);
    return checkpoint->call.index + 1;
}

static bool may_return_twice(const Machine *machine, const Function *caller, const Value *call)
{
    const CallSite *site = call_site(caller, call);
    return call->op == OP_CALL && id_exists(site->callee) && type_int_width(call->type) &&
           attrs_have(function_at(machine->module, site->callee)->attrs->function, RETURNS_TWICE);
}

static Ending run_call(Machine *machine, Frame *caller, const Value *call);

/* Runs one instruction that is no Operation. Returns RUNNING, or how it ends its frame. */
static Ending run_other(Machine *machine, Frame *frame, uint32_t *next)
{
    uint32_t index = (*next)++;
    const Value *value = &frame->function->values[index];
    uint32_t successor = 0;
    Ending ending;
    switch (value->op) {
    case OP_RET:
        frame->result = value->operand_count ? frame_operand(frame, value, 0) : DATUM(0);
        return RETURNED;
    case OP_RESUME:
        return UNWOUND;
    case OP_UNREACHABLE:
        machine_stop(machine, UNDEFINED, "unreachable");
        return UNDEFINED;
    case OP_BR:
    case OP_SWITCH:
        successor = chosen_successor(machine, frame, value);
        break;
    case OP_CALL:
    case OP_INVOKE:
        ending = run_call(machine, frame, value);
        if (ending == JUMPED && machine->checkpoint.depth < frame->depth)
            return JUMPED;
        if (ending == JUMPED) {
            *next = rewind_to_checkpoint(machine, frame);
            return RUNNING;
        }
        if (ending == RETURNED && may_return_twice(machine, frame->function, value))
            mark_checkpoint(machine, frame, (ValueId){index});
        successor = ending == UNWOUND;
        if (!successor)
            announce(machine, frame, index);
        if (value->op == OP_CALL)
            return successor ? UNWOUND : RUNNING;
        break;
    default:
        frame->values[index] = instruction_run(machine, frame, value);
        announce(machine, frame, index);
        return RUNNING;
    }
    if (!machine->ending)
        *next = jump(machine, frame, successor);
    return RUNNING;
}

static Ending run_body(Machine *machine, Frame *frame, const Routine *routine)
{
    const Function *function = frame->function;
    for (uint32_t index = function->argument_count; !machine->ending;) {
        reach(machine, frame, index);
        const Operation *operation = &routine->operations[index];
        if (operation->operand_count == 0) {
            Ending ending = run_other(machine, frame, &index);
            if (ending)
                return ending;
            continue;
        }
        Datum datum = operation_run(machine, frame, operation);
        if (operation->op == OP_CALL) {
            const AttrList *attrs = call_site(function, &function->values[index])->attrs;
            datum = contract_apply(machine, attrs->result, datum);
        }
        frame->values[index] = datum;
        announce(machine, frame, index++);
    }
    return machine->ending;
}

/* A call that repeats an active one, with nothing changed since, repeats it for ever. */
static void look_for_recursion(Machine *machine, Frame *frame)
{
    bool must_progress = false;
    for (uint32_t depth = frame->depth; depth-- > 0;) {
        Frame *earlier = &machine->frames[depth];
        must_progress |= attrs_have(earlier->function->attrs->function, MUSTPROGRESS);
        if (earlier->function != frame->function)
            continue;
        earlier->conduct.recursed = true;
        bool repeats = !(earlier->conduct.memory & MEMORY_ALL_WRITES) &&
                       earlier->first_ticks == frame->first_ticks;
        for (uint32_t i = 0; i < frame->argument_count; i++) {
            Datum argument = frame->values[i];
            argument.tags = earlier->values[i].tags;
            repeats &= !memcmp(&argument, &earlier->values[i], sizeof argument);
        }
        if (repeats) {
            end_in_cycle(machine, earlier->first_step, must_progress);
            machine->cycle_start = machine->step;
            return;
        }
    }
}

/* The caller makes the copies for `byval`, and they belong to it. */
static void copy_arguments(Machine *machine, Frame *frame, const AttrList *site_attrs)
{
    for (uint32_t i = 0; i < frame->argument_count; i++) {
        const AttrSet *own = attrs_at(frame->function->attrs, (Position)i);
        const AttrSet *site = attrs_at(site_attrs, (Position)i);
        if (frame->call && attrs_have(own, BYVAL) != attrs_have(site, BYVAL))
            machine_stop(machine, UNDECIDED, "byval on one side of a call");
        if (!attrs_have(own, BYVAL) || machine->ending)
            continue;
        uint64_t size = function_type_at(frame->function, own->pointee)->stride;
        Datum copy = memory_allocate(machine, IN_STACK, size, own->align_log2);
        memory_copy(machine, copy, contract_apply(machine, site, frame->values[i]), size, false);
        frame->values[i] = copy;
    }
}

static void bind_arguments(Machine *machine, Frame *frame, const AttrList *site_attrs)
{
    const Function *function = frame->function;
    const Type *signature = function_type_at(function, function->signature);
    unsigned taken = 0;
    for (uint32_t depth = 0; depth < frame->depth; depth++)
        taken |= machine->frames[depth].conduct.tags;
    for (uint32_t i = 0; i < frame->argument_count; i++) {
        const AttrSet *own = attrs_at(function->attrs, (Position)i);
        const AttrSet *site = attrs_at(site_attrs, (Position)i);
        Datum datum = frame->values[i];
        if (contract_poisons(machine, own, datum) != NO_BREACH)
            datum = POISON_DATUM;
        datum = contract_apply(machine, own, contract_apply(machine, site, datum));
        if (type_is_pointer(machine->module->types, signature->members[i])) {
            uint16_t tag = (uint16_t)(++taken);
            if (!tag)
                machine_stop(machine, UNDECIDED, "too many pointer parameters");
            taken |= taken - 1;
            datum.tags |= datum.state == DEFINED ? tag : 0;
            frame->conduct.tags |= frame->conduct.parameters[i].tag = tag;
        }
        frame->values[i] = datum;
    }
}

/* Finds the copies of the frame's pointer parameters that outlive it, and takes their tags off. */
static void settle_captures(Machine *machine, Frame *frame)
{
    Memory *memory = &machine->memory;
    unsigned tags = frame->conduct.tags, kept = 0;
    for (uint32_t i = 1; machine->stored_tags & tags && i < memory->object_count; i++) {
        const Object *object = &memory->objects[i];
        bool outlives = object->life == ALIVE && (i < frame->first_object || object->is_stored ||
                                                  object->is_shared || i == frame->result.object);
        for (uint32_t k = object->first_cell; k < object->first_cell + object->size; k++) {
            kept |= outlives ? memory->cells[k].tags : 0;
            memory->cells[k].tags &= ~tags;
        }
    }
    machine->stored_tags &= ~tags;
    machine->exposed_tags &= ~tags;
    conduct_capture(machine, kept & tags, CAPTURE_ELSEWHERE);
    const Function *function = frame->function;
    if (type_int_width(function_type_at(function, function->signature)->element))
        conduct_leak(machine, frame->result.tags & tags, true);
    else
        conduct_capture(machine, frame->result.tags & tags,
                        CAPTURE_ELSEWHERE << CAPTURE_RESULT_SHIFT);
    frame->result.tags &= ~tags;
}

static void enforce(Machine *machine, const Frame *frame, const AttrList *attrs, Ending ending)
{
    Attr attr = contract_conduct(machine, frame, attrs, ending).attr;
    /* What a run captures is followed only roughly: an address is lost in an integer in memory. */
    if (attr != NO_BREACH && !(machine->forgives && attr == ATTR_WILLRETURN))
        machine_stop(machine, attr == ATTR_CAPTURES ? UNDECIDED : UNDEFINED, attr_spelling[attr]);
    /* LLVM counts synchronisation as a write, which the LangRef does not say. */
    if (frame->conduct.synced && !(~attrs->function->memory_denied & MEMORY_ALL_WRITES))
        machine_stop(machine, UNDECIDED, "a call that writes nothing synchronises");
}

static void finish_frame(Machine *machine, Frame *frame, const AttrList *site_attrs, Ending ending)
{
    const AttrList *own = frame->function->attrs;
    memory_pop(machine, frame);
    if (machine->checkpoint.depth == frame->depth)
        machine->memory.checkpoint = 0;
    /* Which way a call went tells nothing if it leaves no trace. */
    TypeId result = function_type_at(frame->function, frame->function->signature)->element;
    if (ending != RETURNED || frame->conduct.memory & MEMORY_ALL_WRITES ||
        !id_equal(result, TYPE(VOID))) {
        conduct_leak(machine, frame->conduct.steered & frame->conduct.tags, false);
        if (frame->depth)
            frame[-1].conduct.steered |= frame->conduct.steered & ~frame->conduct.tags;
    }
    settle_captures(machine, frame);
    if (ending == RETURNED) {
        /* The two sets apply together, so the callee's `noundef` sees the call's poison. */
        if (contract_poisons(machine, site_attrs->result, frame->result) != NO_BREACH)
            contract_apply(machine, own->result, POISON_DATUM);
        frame->result = contract_apply(machine, own->result, frame->result);
    }
    enforce(machine, frame, own, ending);
    enforce(machine, frame, site_attrs, ending);
    if (machine->observer && machine->ending < UNDEFINED)
        machine->observer->leave(machine->observer->context, frame, ending);
    if (ending == RETURNED)
        frame->result = contract_apply(machine, site_attrs->result, frame->result);
}

/* The arguments are in place in the next frame. */
static Ending run_frame(Machine *machine, FunctionId id, const Value *call, const AttrList *attrs)
{
    const Routine *routine = &machine->routines[id.index];
    const Function *function = routine->function;
    Frame *frame = &machine->frames[machine->depth];
    memset(frame, 0, offsetof(Frame, values));
    frame->function = function;
    frame->call = call;
    frame->argument_count = function->argument_count;
    frame->first_copy = machine->memory.object_count;
    copy_arguments(machine, frame, attrs);
    frame->depth = machine->depth++;
    frame->first_object = machine->memory.object_count;
    frame->first_ticks = machine->memory.ticks;
    frame->first_step = machine->step;
    frame->runs_body =
        function->is_defined && (!call || !world_replaces(machine, function_global(function)));
    bind_arguments(machine, frame, attrs);
    if (frame->runs_body && !routine->is_runnable)
        machine_stop(machine, UNDECIDED, "function that is not modelled");
    /* Its calls may be dropped in pairs, so they are no events of the outside world. */
    const RareAttrs *rare = function->attrs->function->rare;
    if (rare && rare->alloc_kind && !routine->is_library)
        machine_stop(machine, UNDECIDED, "allocator that is not modelled");
    if (frame->runs_body && !machine->ending) {
        machine->snapshots[frame->depth].jumps = 0;
        memcpy(frame->values + function->instruction_end, routine->constants,
               (function->value_count - function->instruction_end) * sizeof(Datum));
        look_for_recursion(machine, frame);
    }
    Ending ending = machine->ending;
    if (ending == ENDLESS)
        enforce(machine, frame, attrs, ending);
    if (!ending) {
        if (machine->observer)
            machine->observer->enter(machine->observer->context, frame);
        ending = frame->runs_body ? run_body(machine, frame, routine) : world_call(machine, frame);
        if (ending == HALTED)
            machine_stop(machine, HALTED, NULL);
        if (machine->ending < UNDEFINED)
            finish_frame(machine, frame, attrs, machine->ending ? machine->ending : ending);
    }
    machine->depth--;
    return machine->ending ? machine->ending : ending;
}

static Ending run_call(Machine *machine, Frame *caller, const Value *call)
{
    const CallSite *site = call_site(caller->function, call);
    Datum target = frame_operand(caller, call, call->operand_count - 1);
    if (!machine_demand(machine, target, "call of an ill-defined pointer"))
        return machine->ending;
    FunctionId id = {(uint32_t)(target.bits - CODE_ADDRESS)};
    if (target.object != CODE_OBJECT || id.index >= machine->module->function_count) {
        machine_stop(machine,
                     target.bits || machine->pointers.address_space ? UNDECIDED : UNDEFINED,
                     "call of no function");
        return machine->ending;
    }
    const Function *callee = function_at(machine->module, id);
    if (machine->depth == MAX_DEPTH || machine->step - machine->first_step > MAX_STEPS ||
        callee->argument_count > MAX_ARGUMENTS || !id_equal(callee->signature, site->signature)) {
        machine_stop(machine, UNDECIDED, "too many calls, or one that is not modelled");
        return machine->ending;
    }
    if (site->argument_count + site->bundle_count > callee->argument_count && !callee->intrinsic)
        world_take_extras(machine, caller, call, callee);
    Frame *frame = caller + 1;
    unsigned forbidden = 0;
    for (uint32_t i = 0; i < callee->argument_count; i++) {
        frame->values[i] = frame_operand(caller, call, i);
        const Object *object = memory_object(machine, frame->values[i]);
        if (call->flags & FLAG_TAIL && object && object->storage == IN_STACK &&
            frame->values[i].object >= caller->first_object)
            forbidden |= 1U << i;
    }
    Ending ending = run_frame(machine, id, call, site->attrs);
    for (; forbidden; forbidden &= forbidden - 1)
        if (frame->conduct.parameters[__builtin_ctz(forbidden)].access)
            machine_stop(machine, UNDEFINED, "a tail call uses its caller's stack slot");
    caller->values[value_id(caller->function, call).index] = frame->result;
    return ending;
}

Ending machine_run(Machine *machine, const Input *input)
{
    /* Steps run on from one run to the next, which spares clearing `last_run` for each frame. */
    if (machine->step > UINT32_MAX / 2) {
        for (uint32_t depth = 0; depth < MAX_DEPTH; depth++)
            memset(machine->frames[depth].last_run, 0, sizeof machine->frames[depth].last_run);
        machine->step = 0;
    }
    machine->seed = input->seed;
    machine->ending = RUNNING;
    machine->reason = NULL;
    machine->first_step = machine->last_progress = machine->step;
    machine->stored_tags = machine->exposed_tags = 0;
    machine->chose = machine->wants_halt = false;
    machine->event_count = 0;
    memcpy(machine->frames->values, input->arguments, sizeof input->arguments);
    world_start(machine, function_at(machine->module, input->function), machine->frames->values);
    machine->ending = run_frame(machine, input->function, NULL, &no_attr_list);
    machine->result = machine->frames->result;
    return machine->ending;
}
