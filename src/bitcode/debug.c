#include "bitcode/debug.h"

#include "bitcode/metadata.h"
#include "bitcode/numbering.h"

/* The body was read without fault, so reading its record again cannot fail. */
void read_location_record(const Function *function, uint32_t location, Record *record)
{
    const StoredBody *body = function->reader_data;
    Stream stream = file_open(file_of(function->module), body->block, record->arena);
    stream_use_abbrevs(&stream, body->abbrevs);
    stream.bits.at += location;
    stream_read(&stream, stream_step(&stream).abbrev, record);
}

bool read_debug_location(const Function *function, uint32_t location, MetaNode *node, Arena *arena)
{
    if (location == NO_INDEX)
        return false;
    const BitcodeFile *file = file_of(function->module);
    const StoredBody *body = function->reader_data;
    Arena scratch = *arena;
    Record record = {.arena = &scratch};
    read_location_record(function, location, &record);
    *node = EMPTY_META_NODE;
    node->kind = META_LOCATION;
    node->line = (uint32_t)record_field(&record, 0);
    node->column = (uint32_t)record_field(&record, 1);
    node->scope = meta_id(file, body, record_field(&record, 2) - 1);
    node->inlined_at = meta_id(file, body, record_field(&record, 3) - 1);
    return true;
}

typedef struct {
    const Function *function;
    Arena *arena;
    MetaScope scope;
    Numbering numbering;
    Record node;
    VEC(DebugBinding) bindings;
} BindingSearch;

/* The number of the value that a piece of metadata wraps. */
static uint64_t wrapped_value(BindingSearch *search, uint64_t metadata)
{
    bool is_value = meta_record(&search->scope, metadata, &search->node) == METADATA_VALUE;
    return is_value ? record_field(&search->node, 1) : UINT64_MAX;
}

/* An expression's first field is its version. */
static void bind(BindingSearch *search, uint64_t value, uint64_t variable, uint64_t expression,
                 bool is_address)
{
    DebugBinding binding = {numbered_value(&search->numbering, value),
                            meta_id(search->scope.file, search->scope.body, variable), is_address};
    if (id_exists(binding.value) && id_exists(binding.variable) &&
        meta_record(&search->scope, expression, &search->node) == METADATA_EXPRESSION &&
        search->node.count == 1)
        vec_push(search->arena, &search->bindings, binding);
}

/* Its fields: a location, the variable, the expression and the value. */
static void bind_record(BindingSearch *search, uint32_t code, const Record *record, uint32_t next)
{
    uint64_t value = code == BODY_DEBUG_SIMPLE_VALUE
                         ? next - (uint32_t)record_field(record, 3)
                         : wrapped_value(search, record_field(record, 3));
    bind(search, value, record_field(record, 1), record_field(record, 2),
         code == BODY_DEBUG_DECLARE);
}

/* Its arguments: the value, the variable and the expression, each a distance back from `next`. */
static void bind_call(BindingSearch *search, const Record *record, uint32_t next)
{
    const Global *callee = debug_callee(search->scope.file, record, next);
    if (!callee || record->count < PLAIN_CALL_FIELD_ARGUMENTS + 3)
        return;
    const uint64_t *arguments = record->items + PLAIN_CALL_FIELD_ARGUMENTS;
    bool is_address = str_equal(callee->name, STR("llvm.dbg.declare")) ||
                      str_equal(callee->name, STR("llvm.dbg.addr"));
    bind(search, wrapped_value(search, next - (uint32_t)arguments[0]),
         next - (uint32_t)arguments[1], next - (uint32_t)arguments[2], is_address);
}

static void find_bindings(void *context)
{
    BindingSearch *search = context;
    const Function *function = search->function;
    const StoredBody *body = function->reader_data;
    search->scope = meta_scope(file_of(function->module), body, search->arena);
    search->numbering = numbering_of(function, search->arena);
    Stream stream = file_open(search->scope.file, body->block, search->arena);
    Record record = {.arena = search->arena};
    ValueId instruction = {function->argument_count};
    uint32_t next = body->first_result;
    for (Entry entry; stream_next_record(&stream, &entry, &record);) {
        if (entry.start == instruction_start(function, instruction)) {
            next += has_result(function, instruction);
            instruction.index++;
        } else if (entry.code == BODY_CALL) {
            bind_call(search, &record, next);
        } else if (is_debug_record(entry.code) && entry.code != BODY_DEBUG_LABEL) {
            bind_record(search, entry.code, &record, next);
        }
    }
}

DebugBindings read_debug_bindings(const Function *function, Arena *arena)
{
    BindingSearch search = {function, arena, .node = {.arena = arena}};
    if (!function->is_defined || !survives_damage(arena->trap, find_bindings, &search))
        return (DebugBindings){0};
    return (DebugBindings){search.bindings.items, search.bindings.count};
}
