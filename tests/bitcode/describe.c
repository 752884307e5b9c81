#include "describe.h"

#include "ir/name.h"

enum { DEEPEST_METADATA = 4 };

static void put_attr_set(Buffer *out, const Module *module, const AttrSet *set)
{
    put(out, " {");
    for (uint64_t rest = attrs_stated(set); rest; rest &= rest - 1) {
        put_char(out, ' ');
        put_attr(out, set, (Attr)__builtin_ctzll(rest));
    }
    put_format(out, " %u", (unsigned)type_at(module->types, set->pointee)->size);
    const RareAttrs *rare = set->rare ? set->rare : &(RareAttrs){0};
    put_format(out, " %u %u %u '%.*s' %u %u %d %u}", rare->alloc_kind, rare->alloc_size[0],
               rare->alloc_size[1], STR_ARGS(rare->alloc_family), rare->vscale_min,
               rare->vscale_max, rare->no_builtins, rare->no_builtin_count);
}

static void put_attr_list(Buffer *out, const Module *module, const AttrList *list, uint32_t count)
{
    for (Position position = AT_FUNCTION; position < (Position)count; position++)
        put_attr_set(out, module, attrs_at(list, position));
}

/* Unnamed structs are numbered in another order in bitcode, so numbers are left out. */
static void put_sized_type(Buffer *out, const Module *module, TypeId id)
{
    size_t start = out->length;
    put_char(out, ' ');
    put_type(out, module->types, id);
    for (size_t i = start + 1; i < out->length; i++)
        if (out->bytes[i - 1] == '%' && out->bytes[i] >= '0' && out->bytes[i] <= '9')
            out->length = i;
    const Type *type = type_at(module->types, id);
    put_format(out, ":%u:%u", (unsigned)type->stride, type->align_log2);
}

static void put_node(Buffer *out, const Module *module, const MetaNode *node, unsigned depth,
                     Arena scratch);

static void put_metadata(Buffer *out, const Module *module, MetaId id, unsigned depth,
                         Arena scratch)
{
    MetaNode node;
    if (depth < DEEPEST_METADATA && id_exists(id) &&
        module->lazy->node(module, id, &node, &scratch))
        put_node(out, module, &node, depth + 1, scratch);
}

static void put_node(Buffer *out, const Module *module, const MetaNode *node, unsigned depth,
                     Arena scratch)
{
    if (node->kind >= META_POINTER) {
        put_format(out, " !(%d", node->kind);
        if (node->kind == META_MEMBER)
            put_format(out, " '%.*s' %u", STR_ARGS(node->name), (unsigned)node->offset);
        put_metadata(out, module, node->kind == META_RECORD ? node->elements : node->type, depth,
                     scratch);
        put_char(out, ')');
        return;
    }
    put_format(out, " !(%d %u:%u '%.*s' '%.*s' '%.*s'", node->kind, node->line, node->column,
               STR_ARGS(node->name), STR_ARGS(node->linkage_name), STR_ARGS(node->directory));
    put_metadata(out, module, node->scope, depth, scratch);
    put_metadata(out, module, node->file, depth, scratch);
    put_metadata(out, module, node->type, depth, scratch);
    put_metadata(out, module, node->inlined_at, depth, scratch);
    for (uint32_t i = 0; i < node->item_count; i++) {
        const MetaItem *item = &node->items[i];
        put_format(out, " %d", item->kind);
        if (item->kind == ITEM_NODE)
            put_metadata(out, module, item->node, depth, scratch);
        else if (item->kind == ITEM_STRING)
            put_str(out, item->string);
        else if (item->kind == ITEM_INT)
            put_format(out, " i%u %llu", item->width, (unsigned long long)item->integer);
    }
    put_char(out, ')');
}

static void put_call(Buffer *out, const Function *function, const CallSite *site)
{
    put_format(out, " to %d cc%u %u", id_exists(site->callee), site->convention, site->intrinsic);
    put_sized_type(out, function->module, site->signature);
    put_attr_list(out, function->module, site->attrs, site->argument_count);
    for (uint32_t i = 0; i < site->bundle_count; i++)
        put_format(out, " [%d %u %u]", site->bundles[i].kind, site->bundles[i].first,
                   site->bundles[i].count);
}

static void put_details(Buffer *out, const Function *function, const Value *value, Arena scratch)
{
    const Module *module = function->module;
    if (op_is_call(value->op)) {
        put_call(out, function, call_site(function, value));
    } else if (value->op == OP_GEP) {
        put_sized_type(out, module, value->gep.source);
        put_signed(out, value->gep.offset);
    } else if (value->op == OP_ALLOCA) {
        put_sized_type(out, module, value->slot.type);
        put_format(out, " align %u", value->slot.align_log2);
    } else if (value->op == OP_EXTRACTVALUE || value->op == OP_INSERTVALUE) {
        put_format(out, " field %u %u", value->field.index, value->field.depth);
    } else if (value->op >= OP_LOAD && value->op <= OP_FENCE) {
        put_format(out, " align %u order %u %d", value->access.align_log2, value->access.ordering,
                   value->access.single_thread);
        put_metadata(out, module, value->access.tbaa, 0, scratch);
        put_attr_set(out, module, load_promises(function, value));
    }
    for (uint32_t i = 0; value->op == OP_PHI && i < value->operand_count; i++)
        put_format(out, " from %u", phi_source(function, value, i).index);
}

/* Constants nest no deeper than the readers allow. */
static void put_value(Buffer *out, const Function *function, ValueId id, Arena scratch)
{
    const Value *value = value_at(function, id);
    put_char(out, '(');
    put_value_name(out, function, id);
    put_format(out, " %s %u %#x", op_info[value->op].spelling, value->predicate, value->flags);
    put_sized_type(out, function->module, value->type);
    put_details(out, function, value, scratch);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ValueId used = operand(function, value, i);
        put_char(out, ' ');
        if (value_is_constant(function, used))
            put_value(out, function, used, scratch);
        else
            put_value_name(out, function, used);
    }
    put_char(out, ')');
}

static void put_body(Buffer *out, const Function *function, Arena scratch)
{
    const Module *module = function->module;
    put_metadata(out, module, function->subprogram, 0, scratch);
    for (ValueId id = {0}; id.index < function->instruction_end; id.index++) {
        Arena arena = scratch;
        MetaNode place;
        uint32_t location = function->origins[id.index].location;
        put(out, "\n  ");
        put_value(out, function, id, arena);
        if (location != NO_INDEX && module->lazy->location(function, location, &place, &arena))
            put_node(out, module, &place, 1, arena);
    }
    for (BlockId id = {0}; id.index < function->block_count; id.index++) {
        const Block *block = block_at(function, id);
        put(out, "\n  ");
        put_block_name(out, function, id);
        put_format(out, " %u-%u %d", block->first, block->end, block->must_progress);
        put_metadata(out, module, block->loop_metadata, 1, scratch);
        for (uint32_t i = 0; i < block->successor_count; i++)
            put_format(out, " to %u", block_successor(function, id, i).index);
    }
    DebugBindings bindings = module->lazy->bindings(function, &scratch);
    for (uint32_t i = 0; i < bindings.count; i++) {
        put_format(out, "\n  binding %u %d", bindings.items[i].value.index,
                   bindings.items[i].is_address);
        put_metadata(out, module, bindings.items[i].variable, 0, scratch);
    }
}

static void put_global(Buffer *out, const Module *module, const Global *global, Arena scratch)
{
    put_format(
        out,
        "@%.*s linkage %u local %d %d defined %d constant %d absolute %d align %d %u hidden %d",
        STR_ARGS(global->name), global->linkage, global->dso_local, global->is_thread_local,
        global->is_defined, global->is_constant, global->is_absolute, global->has_align,
        global->align_log2, (int)global->has_hidden_use);
    put_sized_type(out, module, global->address_type);
    put_sized_type(out, module, global->content_type);
    for (uint64_t i = 0; global->bytes && i < type_at(module->types, global->content_type)->size;
         i++)
        put_format(out, " %x", global->bytes[i]);
    if (global->kind == GLOBAL_FUNCTION) {
        const Function *function = function_at(module, global->function);
        put_format(out, " cc%u %u", function->convention, function->intrinsic);
        put_attr_list(out, module, function->attrs, function->argument_count);
        if (function->is_defined)
            put_body(out, function, scratch);
    }
    put_char(out, '\n');
}

Str describe_module(const Module *module, Arena *out, Arena scratch)
{
    Buffer text = {.arena = out};
    put_format(&text, "%.*s %d %d\n", STR_ARGS(module->triple), module->has_typed_pointers,
               module->semantic_interposition);
    for (GlobalKind kind = GLOBAL_VARIABLE; kind <= GLOBAL_IFUNC; kind++)
        for (uint32_t i = 0; i < module->global_count; i++)
            if (module->globals[i].kind == kind &&
                !str_has_prefix(module->globals[i].name, STR("llvm.")))
                put_global(&text, module, &module->globals[i], scratch);
    return buffer_text(&text);
}
