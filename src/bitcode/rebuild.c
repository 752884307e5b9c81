/* Writes a body in which instructions come and go. That shifts the numbers of values, so each
 * record that holds one is written anew. The order of use lists is dropped: it has no meaning. */
#include "bitcode/debug.h"
#include "bitcode/operations.h"
#include "bitcode/plan.h"

enum { CONSTANTS_ID_WIDTH = 2 };

/* A debug record follows the instruction that it stands before, so it waits if that one goes. */
typedef struct {
    Entry entry;
    Record record;
    uint32_t old_next;
} WaitingRecord;

typedef struct {
    Plan plan;
    const StoredBody *body;
    Copier copier;
    Emitter *out;
    EditRun run, here; /* the edits still to come, and those of `instruction` */
    Record fields;     /* of the record being written */

    ValueId instruction;         /* the next one in the input */
    uint32_t old_next, new_next; /* the number of the next value */
    bool has_insertions, last_is_removed;
    uint32_t old_location, new_location; /* the latest of the input and of the output */
    VEC(WaitingRecord) waiting;
    VEC(uint32_t) new_places; /* by place among the instructions; NO_INDEX if attachments go */
    uint32_t written;         /* instructions so far */
} Rebuilder;

/* The fields of each record: `v` a distance back to a value; `t` the same, with a type if the value
 * comes later; `s` a signed distance; `n` a number; `d` a debug record's value; `b` an operand of a
 * bundle; `.` anything else. What follows `*` repeats. Calls have their own rule. */
// clang-format off
static const char *const layouts[BODY_CODE_COUNT] = {
    [BODY_BINARY] = "tv",         [BODY_UNARY] = "t",            [BODY_CAST] = "t",
    [BODY_COMPARE] = "tv",        [BODY_OLD_COMPARE] = "tv",     [BODY_SELECT] = "tvt",
    [BODY_PHI] = ".*s.",          [BODY_FREEZE] = "t",           [BODY_GEP] = "..*t",
    [BODY_EXTRACTVALUE] = "t",    [BODY_INSERTVALUE] = "tt",     [BODY_EXTRACTELEMENT] = "tt",
    [BODY_INSERTELEMENT] = "tvt", [BODY_SHUFFLEVECTOR] = "tvt",  [BODY_ALLOCA] = "..n",
    [BODY_LOAD] = "t",            [BODY_ATOMIC_LOAD] = "t",      [BODY_STORE] = "tt",
    [BODY_ATOMIC_STORE] = "tt",   [BODY_CMPXCHG] = "ttv",        [BODY_ATOMICRMW] = "tt",
    [BODY_OLD_ATOMICRMW] = "tv",  [BODY_FENCE] = "",             [BODY_VA_ARG] = ".v",
    [BODY_LANDINGPAD] = "...*.t", [BODY_CATCHPAD] = "v.*t",      [BODY_CLEANUPPAD] = "v.*t",
    [BODY_RET] = "t",             [BODY_BR] = "..v",             [BODY_SWITCH] = ".v",
    [BODY_INDIRECTBR] = ".v",     [BODY_RESUME] = "t",           [BODY_CATCHSWITCH] = "v",
    [BODY_CATCHRET] = "v",        [BODY_CLEANUPRET] = "v",       [BODY_UNREACHABLE] = "",
    [BODY_BUNDLE] = ".*b",        [BODY_DEBUG_SIMPLE_VALUE] = "...d",
};
// clang-format on

static inline void add_field(Rebuilder *rebuilder, uint64_t field)
{
    *vec_extend(rebuilder->fields.arena, &rebuilder->fields) = field;
}

static inline void add_distance(Rebuilder *rebuilder, NewValue value)
{
    add_field(rebuilder, (uint32_t)(rebuilder->new_next - value.number));
}

static void add_typed(Rebuilder *rebuilder, NewValue value)
{
    add_distance(rebuilder, value);
    if (value.number >= rebuilder->new_next)
        add_field(rebuilder, type_number(rebuilder->plan.writer, value.type));
}

/* Translates the operand at `index` of `old`, and returns the index after it. */
static inline uint32_t translate(Rebuilder *rebuilder, char role, const Record *old, uint32_t index,
                                 uint32_t old_next)
{
    uint64_t field = old->items[index++];
    if (role == '.' || (role == 's' && index == old->count)) { /* a phi may end in flags */
        add_field(rebuilder, field);
        return index;
    }
    if (role == 'b' && field == BUNDLE_METADATA_MARK) {
        add_field(rebuilder, field);
        field = old->items[index++];
        role = 'm';
    }
    uint32_t number = old_next - (uint32_t)(role == 's' ? signed_of_field(field) : field);
    if (role == 'm') { /* metadata keeps its number */
        add_distance(rebuilder, (NewValue){number, NO_TYPE});
        return index;
    }
    NewValue value = plan_value(&rebuilder->plan, role == 'n' ? (uint32_t)field : number);
    bool is_later = value.number >= rebuilder->new_next;
    if (role == 'n')
        add_field(rebuilder, value.number);
    else if (role == 's')
        add_field(rebuilder, field_of_signed((uint64_t)rebuilder->new_next - value.number));
    else if (role == 'd' && is_later && id_exists(value.type) && number < old_next)
        add_distance(rebuilder, plan_unknown(&rebuilder->plan, value.type));
    else if (role == 'v' || !id_exists(value.type))
        add_distance(rebuilder, value);
    else
        add_typed(rebuilder, value);
    bool had_type = number >= old_next && (role == 't' || role == 'b' || role == 'd');
    if (had_type && !id_exists(value.type))
        add_field(rebuilder, record_field(old, index));
    return index + had_type;
}

static void translate_call(Rebuilder *rebuilder, uint32_t code, const Record *old)
{
    const BitcodeFile *file = rebuilder->copier.file;
    uint64_t signature_field = code == BODY_INVOKE   ? 4
                               : code == BODY_CALLBR ? 4 + old->items[3]
                                                     : 2 + !!(old->items[1] & CALL_HAS_FAST_MATH);
    uint32_t index = 0, old_next = rebuilder->old_next;
    while (index <= signature_field)
        add_field(rebuilder, old->items[index++]);
    TypeId id = file_type(file, old->items[signature_field], &rebuilder->copier.stream.bits);
    const Type *signature = type_at(file->module->types, id);
    index = translate(rebuilder, 't', old, index, old_next);
    for (uint32_t i = 0; index < old->count; i++) {
        char role = 't';
        if (i < signature->member_count) {
            TypeId type = signature->members[i];
            role = !is_named_otherwise(type) ? 'v' : id_equal(type, TYPE(LABEL)) ? '.' : 'm';
        }
        index = translate(rebuilder, role, old, index, old_next);
    }
}

/* Sets `fields` to the record in the new numbering. */
static void translate_record(Rebuilder *rebuilder, uint32_t code, const Record *old,
                             uint32_t old_next)
{
    rebuilder->fields.count = 0;
    if (code == BODY_CALL || code == BODY_INVOKE || code == BODY_CALLBR) {
        translate_call(rebuilder, code, old);
        return;
    }
    const char *role = layouts[code] ? layouts[code] : "", *repeated = ".";
    for (uint32_t index = 0; index < old->count; role++) {
        if (*role == '*')
            repeated = ++role;
        if (!*role)
            role = repeated;
        index = translate(rebuilder, *role, old, index, old_next);
    }
}

static void write_translated(Rebuilder *rebuilder, Entry entry, const Record *old,
                             uint32_t old_next)
{
    translate_record(rebuilder, entry.code, old, old_next);
    emit_record(rebuilder->out, entry, &rebuilder->fields);
}

static void count_instruction(Rebuilder *rebuilder, bool has_value)
{
    rebuilder->new_next += has_value;
    rebuilder->written++;
    for (uint32_t i = 0; i < rebuilder->waiting.count; i++) {
        const WaitingRecord *waiting = &rebuilder->waiting.items[i];
        write_translated(rebuilder, waiting->entry, &waiting->record, waiting->old_next);
    }
    rebuilder->waiting.count = 0;
}

/* Gives the last instruction a location whose record is elsewhere in the input. */
static void write_location(Rebuilder *rebuilder, uint32_t location)
{
    if (location == NO_INDEX)
        return;
    if (location == rebuilder->new_location) {
        emit_new_record(rebuilder->out, BODY_SAME_LOCATION, NULL, 0);
        return;
    }
    read_location_record(rebuilder->plan.function, location, &rebuilder->fields);
    emit_new_record(rebuilder->out, BODY_LOCATION, rebuilder->fields.items,
                    rebuilder->fields.count);
    rebuilder->new_location = location;
}

static uint32_t add_memory_fields(Rebuilder *rebuilder, const NewInstruction *instruction)
{
    Plan *plan = &rebuilder->plan;
    NewValue constant = plan_constant_of(plan, instruction);
    uint64_t align = instruction->align_log2 + 1;
    if (instruction->op == OP_STORE) {
        add_typed(rebuilder, plan_operand(plan, &instruction->operands[0]));
        add_typed(rebuilder, constant);
        add_field(rebuilder, align);
        add_field(rebuilder, false); /* volatile */
        return BODY_STORE;
    }
    add_field(rebuilder, type_number(plan->writer, plan_bytes_type(plan, instruction)));
    add_field(rebuilder, type_number(plan->writer, constant.type));
    add_field(rebuilder, constant.number);
    add_field(rebuilder,
              (align & 31) | align >> 5 << ALLOCA_HIGH_ALIGN_SHIFT | ALLOCA_EXPLICIT_TYPE);
    return BODY_ALLOCA;
}

static uint64_t index_in(const uint8_t *table, size_t count, uint8_t item)
{
    return (uint64_t)((const uint8_t *)memchr(table, item, count) - table);
}

static uint32_t add_arithmetic_fields(Rebuilder *rebuilder, const NewInstruction *instruction)
{
    Plan *plan = &rebuilder->plan;
    Opcode op = instruction->op;
    add_typed(rebuilder, plan_operand(plan, &instruction->operands[0]));
    add_distance(rebuilder, plan_operand(plan, &instruction->operands[1]));
    add_field(rebuilder, op == OP_ICMP ? FIRST_ICMP_CODE + index_in(icmp_predicates, ICMP_CODES,
                                                                    instruction->predicate)
                                       : index_in(int_binary_ops, BINARY_CODES, op));
    uint64_t flags = field_of_flags(op, instruction->flags, plan->writer->module->release);
    if (flags)
        add_field(rebuilder, flags);
    return op == OP_ICMP ? BODY_COMPARE : BODY_BINARY;
}

static void write_new(Rebuilder *rebuilder, const NewInstruction *instruction)
{
    rebuilder->fields.count = 0;
    uint32_t code = instruction->op == OP_ALLOCA || instruction->op == OP_STORE
                        ? add_memory_fields(rebuilder, instruction)
                        : add_arithmetic_fields(rebuilder, instruction);
    emit_new_record(rebuilder->out, code, rebuilder->fields.items, rebuilder->fields.count);
    count_instruction(rebuilder, instruction->op != OP_STORE);
}

/* They go before the instruction's bundles too. */
static void write_insertions(Rebuilder *rebuilder)
{
    if (rebuilder->has_insertions)
        return;
    rebuilder->has_insertions = true;
    ValueId at = rebuilder->instruction;
    rebuilder->here = take_edits_at(&rebuilder->run, at);
    for (const Edit *const *edit = rebuilder->here.next; edit < rebuilder->here.end; edit++) {
        if ((*edit)->kind == EDIT_INSERT) {
            write_new(rebuilder, (*edit)->instruction);
            write_location(rebuilder, rebuilder->plan.function->origins[at.index].location);
        }
    }
}

static bool is_kept(const Rebuilder *rebuilder, ValueId instruction)
{
    const Fate *fate = &rebuilder->plan.fates[instruction.index];
    return !fate->is_removed && !fate->substitute;
}

static void write_instruction(Rebuilder *rebuilder, Entry entry, Record *old)
{
    Plan *plan = &rebuilder->plan;
    ValueId id = rebuilder->instruction;
    const Fate *fate = &plan->fates[id.index];
    write_insertions(rebuilder);
    vec_push(plan->arena, &rebuilder->new_places,
             is_kept(rebuilder, id) ? rebuilder->written : NO_INDEX);
    if (is_kept(rebuilder, id)) {
        if (rebuilder->here.next < rebuilder->here.end)
            patch_record(plan->writer, value_at(plan->function, id)->op, old, rebuilder->here,
                         *plan->arena);
        write_translated(rebuilder, entry, old, rebuilder->old_next);
        count_instruction(rebuilder, has_result(plan->function, id));
    } else if (!fate->is_removed) {
        write_new(rebuilder, fate->substitute);
    }
    rebuilder->last_is_removed = fate->is_removed;
    rebuilder->old_next += has_result(plan->function, id);
    rebuilder->instruction.index++;
    rebuilder->has_insertions = false;
}

static void write_debug_call(Rebuilder *rebuilder, Entry entry, const Record *old)
{
    vec_push(rebuilder->plan.arena, &rebuilder->new_places, rebuilder->written);
    write_translated(rebuilder, entry, old, rebuilder->old_next);
    count_instruction(rebuilder, false);
    rebuilder->last_is_removed = false;
}

static void pass_location(Rebuilder *rebuilder, Entry entry)
{
    if (entry.code == BODY_LOCATION)
        rebuilder->old_location = (uint32_t)(entry.start - rebuilder->body->block.start);
    bool is_right =
        entry.code == BODY_LOCATION || rebuilder->old_location == rebuilder->new_location;
    if (is_right && !rebuilder->last_is_removed) {
        copier_keep(&rebuilder->copier, entry);
        rebuilder->new_location = rebuilder->old_location;
        return;
    }
    copier_cut_record(&rebuilder->copier, entry);
    if (!rebuilder->last_is_removed)
        write_location(rebuilder, rebuilder->old_location);
}

static void pass_debug_record(Rebuilder *rebuilder, Entry entry)
{
    if (!rebuilder->last_is_removed && entry.code != BODY_DEBUG_SIMPLE_VALUE) {
        copier_keep(&rebuilder->copier, entry);
        return;
    }
    Record *old = copier_cut_record(&rebuilder->copier, entry);
    if (!rebuilder->last_is_removed) {
        write_translated(rebuilder, entry, old, rebuilder->old_next);
        return;
    }
    WaitingRecord waiting = {entry, *old, rebuilder->old_next};
    waiting.record.items = NEW_COPY(rebuilder->plan.arena, uint64_t, old->items, old->count);
    vec_push(rebuilder->plan.arena, &rebuilder->waiting, waiting);
}

static void pass_record(Rebuilder *rebuilder, Entry entry)
{
    Copier *copier = &rebuilder->copier;
    if (entry.start == instruction_start(rebuilder->plan.function, rebuilder->instruction)) {
        write_instruction(rebuilder, entry, copier_cut_record(copier, entry));
    } else if (entry.code == BODY_LOCATION || entry.code == BODY_SAME_LOCATION) {
        pass_location(rebuilder, entry);
    } else if (is_debug_record(entry.code)) {
        pass_debug_record(rebuilder, entry);
    } else if (entry.code == BODY_CALL) {
        write_debug_call(rebuilder, entry, copier_cut_record(copier, entry));
    } else if (entry.code == BODY_BUNDLE) {
        Record *old = copier_cut_record(copier, entry);
        write_insertions(rebuilder);
        if (is_kept(rebuilder, rebuilder->instruction))
            write_translated(rebuilder, entry, old, rebuilder->old_next);
    } else {
        copier_keep(copier, entry);
    }
}

static void write_constants(Rebuilder *rebuilder)
{
    const Plan *plan = &rebuilder->plan;
    OpenBlock block = emit_block_start(rebuilder->out, BLOCK_CONSTANTS, CONSTANTS_ID_WIDTH);
    for (uint32_t i = 0; i < plan->constants.count; i++) {
        const NewConstant *constant = &plan->constants.items[i];
        uint64_t words[] = {field_of_signed((uint64_t)constant->bits),
                            field_of_signed((uint64_t)(constant->bits >> 64))};
        uint32_t count =
            constant->code == CONSTANT_WIDE_INTEGER ? 2 : constant->code == CONSTANT_INTEGER;
        emit_new_record(rebuilder->out, CONSTANT_SET_TYPE, &constant->type, 1);
        emit_new_record(rebuilder->out, (uint32_t)constant->code, words, count);
    }
    emit_block_end(rebuilder->out, block);
}

/* Metadata that wraps a value has its type and its number. */
static bool renumber_wrapped(void *context, Record *record)
{
    Plan *plan = context;
    if (record->count == 2) {
        NewValue value = plan_value(plan, (uint32_t)record->items[1]);
        record->items[1] = value.number;
        if (id_exists(value.type))
            record->items[0] = type_number(plan->writer, value.type);
    }
    return true;
}

static bool renumber_name(void *context, Record *record)
{
    const Plan *plan = context;
    ValueId id = numbered_value(&plan->old, record_field(record, 0));
    if (record->count == 0 || !id_exists(id))
        return true;
    const Fate *fate = &plan->fates[id.index];
    record->items[0] = fate->number;
    return !fate->is_removed && !(fate->substitute && fate->substitute->op == OP_STORE);
}

static bool renumber_attachment(void *context, Record *record)
{
    const Rebuilder *rebuilder = context;
    if (record->count % 2 == 0)
        return true;
    record->items[0] = rebuilder->new_places.items[record->items[0]];
    return record->items[0] != NO_INDEX;
}

static void pass_block(Rebuilder *rebuilder, Extent block, Arena scratch)
{
    const BitcodeFile *file = rebuilder->copier.file;
    Emitter *out = rebuilder->out;
    Plan *plan = &rebuilder->plan;
    if (block.id == BLOCK_METADATA)
        emit_changed_block(file, block, METADATA_VALUE, renumber_wrapped, plan, out, scratch);
    else if (block.id == BLOCK_NAMES)
        emit_changed_block(file, block, NAME_OF_VALUE, renumber_name, plan, out, scratch);
    else if (block.id == BLOCK_ATTACHMENTS)
        emit_changed_block(file, block, METADATA_ATTACHMENT, renumber_attachment, rebuilder, out,
                           scratch);
    else if (block.id != BLOCK_USE_LISTS)
        emit_block_copy(file, block, out);
}

bool rebuild_body(Writer *writer, const Function *function, const FunctionEdits *edits, EditRun run,
                  Arena scratch)
{
    const StoredBody *body = function->reader_data;
    Rebuilder rebuilder = {.plan = {writer, function, edits, &scratch},
                           .body = body,
                           .out = &writer->bodies,
                           .run = run,
                           .fields = {.arena = &scratch},
                           .instruction = {function->argument_count},
                           .old_next = body->first_result,
                           .old_location = NO_INDEX,
                           .new_location = NO_INDEX};
    if (!plan_make(&rebuilder.plan, run))
        return false;
    rebuilder.new_next = body->first_result + rebuilder.plan.constants.count;
    Copier *copier = &rebuilder.copier;
    *copier = copier_open(writer->file, body->block, rebuilder.out, &scratch);
    bool lacks_constants = rebuilder.plan.constants.count;
    for (Entry entry; copier_next(copier, &entry);) {
        if (lacks_constants && entry.start >= body->constants_end) {
            copier_catch_up(copier, entry);
            write_constants(&rebuilder);
            lacks_constants = false;
        }
        if (entry.kind == ENTRY_RECORD) {
            pass_record(&rebuilder, entry);
        } else {
            Extent block = copier_cut_block(copier, entry);
            pass_block(&rebuilder, block, scratch);
        }
    }
    emit_end_mark(rebuilder.out);
    return true;
}
