/* The part of the builder that turns metadata on an instruction into attributes and flags. */
#include "ir/builder.h"

static int index_of(Str name, const char *const *names, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (str_equal(name, str_of(names[i])))
            return (int)i;
    return 0;
}

Attachment attachment_named(Str name)
{
    static const char *const names[] = {
        [ATTACHED_TBAA] = "tbaa",
        [ATTACHED_LOOP] = "llvm.loop",
        [ATTACHED_RANGE] = "range",
        [ATTACHED_NONNULL] = "nonnull",
        [ATTACHED_NOUNDEF] = "noundef",
        [ATTACHED_NOFPCLASS] = "nofpclass",
        [ATTACHED_ALIGN] = "align",
        [ATTACHED_DEREFERENCEABLE] = "dereferenceable",
        [ATTACHED_DEREFERENCEABLE_OR_NULL] = "dereferenceable_or_null",
        [ATTACHED_INVARIANT_LOAD] = "invariant.load",
        [ATTACHED_INVARIANT_GROUP] = "invariant.group",
    };
    return (Attachment)index_of(name, names, COUNT_OF(names));
}

BundleKind bundle_kind_named(Str tag)
{
    static const char *const tags[] = {
        [BUNDLE_DEOPT] = "deopt",
        [BUNDLE_FUNCLET] = "funclet",
        [BUNDLE_ATTACHED_CALL] = "clang.arc.attachedcall",
        [BUNDLE_NONNULL] = "nonnull",
        [BUNDLE_ALIGN] = "align",
        [BUNDLE_DEREFERENCEABLE] = "dereferenceable",
        [BUNDLE_DEREFERENCEABLE_OR_NULL] = "dereferenceable_or_null",
        [BUNDLE_NOUNDEF] = "noundef",
    };
    return (BundleKind)index_of(tag, tags, COUNT_OF(tags));
}

/* An empty tuple for anything that is not a tuple. */
static MetaNode read_tuple(const Module *module, MetaId id, Arena *arena)
{
    MetaNode node;
    bool is_tuple = module->lazy->node(module, id, &node, arena) && node.kind == META_TUPLE;
    return is_tuple ? node : EMPTY_META_NODE;
}

/* Any number of loops may share a node or an option, so the answers are kept. */
static bool is_progress_option(Builder *builder, MetaId id, Arena scratch)
{
    uint32_t *known =
        map_entry(&builder->decoded, builder->arrays, map_key(ATTACHED_OTHER, id.index));
    if (*known == MAP_ABSENT) {
        MetaNode option = read_tuple(builder->module, id, &scratch);
        *known = option.item_count == 1 && option.items[0].kind == ITEM_STRING &&
                 str_equal(option.items[0].string, STR("llvm.loop.mustprogress"));
    }
    return *known;
}

static bool loop_must_progress(Builder *builder, MetaId id, Arena scratch)
{
    uint64_t key = map_key(ATTACHED_LOOP, id.index);
    uint32_t known = map_get(&builder->decoded, key);
    if (known != MAP_ABSENT)
        return known;
    MetaNode loop = read_tuple(builder->module, id, &scratch);
    bool found = false;
    for (uint32_t i = loop.item_count; !found && i-- > 1;) /* the first item is the node itself */
        found = loop.items[i].kind == ITEM_NODE &&
                is_progress_option(builder, loop.items[i].node, scratch);
    *map_entry(&builder->decoded, builder->arrays, key) = found;
    return found;
}

static bool all_integers(const MetaNode *node)
{
    for (uint32_t i = 0; i < node->item_count; i++)
        if (node->items[i].kind != ITEM_INT || node->items[i].width != node->items[0].width)
            return false;
    return node->item_count > 0;
}

/* One range round all the pairs `[low, end)`: all but the widest gap between them. Null unless
 * they stand in order round the circle of values, as valid ones do. */
static const AttrRange *range_around(const MetaNode *node, Arena *keep)
{
    unsigned width = node->items[0].width;
    uint32_t count = node->item_count;
    AttrRange around = {.width = width};
    Int widest_gap = 0;
    uint32_t wraps = 0;
    for (uint32_t i = 0; i < count; i++) {
        Int here = node->items[i].integer, next = node->items[(i + 1) % count].integer;
        wraps += next <= here;
        if (i % 2 == 1 && int_truncate(next - here, width) > widest_gap) {
            widest_gap = int_truncate(next - here, width);
            around.first = next;
            around.last = int_truncate(here - 1, width);
        }
    }
    return count % 2 == 0 && wraps == 1 && widest_gap ? NEW_COPY(keep, AttrRange, &around, 1)
                                                      : NULL;
}

static AttrSet decode_promise(Builder *builder, Attachment kind, MetaId id, Arena scratch)
{
    static const uint64_t flag_of[ATTACHED_ALIGN] = {[ATTACHED_NONNULL] = ATTR_BIT(NONNULL),
                                                     [ATTACHED_NOUNDEF] = ATTR_BIT(NOUNDEF),
                                                     [ATTACHED_NOFPCLASS] = ATTR_BIT(NOFPCLASS)};
    if (kind < COUNT_OF(flag_of) && flag_of[kind])
        return (AttrSet){.flags = flag_of[kind]};
    MetaNode node = read_tuple(builder->module, id, &scratch);
    if (!all_integers(&node))
        return no_attrs;
    uint64_t number = (uint64_t)node.items[0].integer;
    switch (kind) {
    case ATTACHED_RANGE: /* the gaps within the one range make poison too */
        return (AttrSet){.flags = node.item_count > 2 ? ATTR_BIT(UNREAD_RANGE) : 0,
                         .range = range_around(&node, builder->keep)};
    case ATTACHED_ALIGN:
        return (AttrSet){.align_log2 = (uint8_t)(int_trailing_zeros(number, 0) % 33)};
    case ATTACHED_DEREFERENCEABLE:
        return (AttrSet){.dereferenceable = number};
    default:
        return (AttrSet){.dereferenceable_or_null = number};
    }
}

static const AttrSet *promise_of(Builder *builder, Attachment kind, MetaId id, Arena scratch)
{
    uint32_t *known = map_entry(&builder->decoded, builder->arrays, map_key(kind, id.index));
    if (*known == MAP_ABSENT) {
        AttrSet set = decode_promise(builder, kind, id, scratch);
        *known = builder->decoded_sets.count;
        vec_push(builder->arrays, &builder->decoded_sets,
                 NEW_COPY(builder->keep, AttrSet, &set, 1));
    }
    return builder->decoded_sets.items[*known];
}

/* Of two ranges only one is kept. */
static const AttrSet *joined(const AttrSet *a, const AttrSet *b, Arena *keep)
{
    AttrSet both = attrs_union(a, b);
    both.flags |= a->range && b->range ? ATTR_BIT(UNREAD_RANGE) : 0;
    return NEW_COPY(keep, AttrSet, &both, 1);
}

/* A range that we cannot use still makes poison. */
static void add_promise(Builder *builder, Value *value, Attachment kind, const AttrSet *promise)
{
    static const AttrSet unread_range = {.flags = ATTR_BIT(UNREAD_RANGE)};
    if (kind == ATTACHED_RANGE) {
        if (!promise->range || promise->range->width != type_int_width(value->type))
            promise = &unread_range;
    } else if (kind != ATTACHED_NOUNDEF && kind != ATTACHED_NOFPCLASS &&
               !type_is_pointer(builder->module->types, value->type)) {
        return;
    }
    if (op_is_call(value->op)) {
        CallSite *site = &builder->calls.items[value->call];
        AttrList *attrs = NEW_COPY(builder->keep, AttrList, site->attrs, 1);
        attrs->result = joined(attrs->result, promise, builder->keep);
        site->attrs = attrs;
    } else if (value->access.promises) {
        const AttrSet **set = &builder->promises.items[value->access.promises];
        *set = joined(*set, promise, builder->keep);
    } else {
        if (builder->promises.count == 0)
            vec_push(builder->arrays, &builder->promises, &no_attrs);
        value->access.promises = builder->promises.count;
        vec_push(builder->arrays, &builder->promises, promise);
    }
}

void builder_attach(Builder *builder, ValueId instruction, Attachment kind, MetaId node,
                    Arena scratch)
{
    Value *value = builder_value(builder, instruction);
    if (kind == ATTACHED_TBAA) {
        if (value->op >= OP_LOAD && value->op <= OP_ATOMICRMW)
            value->access.tbaa = node;
    } else if (kind == ATTACHED_LOOP) {
        if (op_is_terminator(value->op)) {
            Block *block = &builder->blocks.items[value->block.index];
            block->loop_metadata = node;
            block->must_progress = loop_must_progress(builder, node, scratch);
        }
    } else if (kind == ATTACHED_INVARIANT_LOAD || kind == ATTACHED_INVARIANT_GROUP) {
        value->flags |=
            value->op == OP_LOAD && kind == ATTACHED_INVARIANT_LOAD ? FLAG_INVARIANT : 0;
        builder->function->has_invariants = true;
    } else if (kind != ATTACHED_OTHER) {
        if (value->op == OP_LOAD || (kind == ATTACHED_RANGE && op_is_call(value->op)))
            add_promise(builder, value, kind, promise_of(builder, kind, node, scratch));
    }
}
