#include "effects/tbaa.h"

enum { LONGEST_PATH = 16 };

/* Types under a root are told apart by name. To take two of one name for the same only finds more
 * overlaps. */
typedef struct {
    Str name;
    Int offset; /* of the access within it */
} PathStep;

/* From a tag's base type through the members that hold the access, and their parents, to a root. */
typedef struct TypePath {
    PathStep steps[LONGEST_PATH];
    uint32_t count;  /* 0 if the tag is malformed, too deep, or in the newer form */
    uint32_t access; /* the step of the type that is accessed */
    MetaId root;
} TypePath;

static bool read_tuple(const Tbaa *tbaa, MetaId id, MetaNode *node)
{
    return tbaa->module->lazy->node(tbaa->module, id, node, tbaa->arena) &&
           node->kind == META_TUPLE && node->item_count > 0;
}

/* After its name a type lists pairs of a member and its offset. A scalar's one member is its
 * parent, whose offset may be left out. */
static MetaId member_at(const MetaNode *type, Int *offset)
{
    MetaId member = NO_META;
    Int start = 0;
    for (uint32_t i = 1; i < type->item_count; i += 2) {
        bool has_offset = i + 1 < type->item_count;
        if (type->items[i].kind != ITEM_NODE || (has_offset && type->items[i + 1].kind != ITEM_INT))
            return NO_META;
        if (has_offset && type->items[i + 1].integer > *offset)
            break;
        member = type->items[i].node;
        start = has_offset ? type->items[i + 1].integer : 0;
    }
    *offset -= start;
    return member;
}

static void follow_tag(const Tbaa *tbaa, MetaId id, TypePath *path)
{
    MetaNode tag, type;
    if (!read_tuple(tbaa, id, &tag) || tag.item_count < 3 || tag.items[0].kind != ITEM_NODE ||
        tag.items[1].kind != ITEM_NODE || tag.items[2].kind != ITEM_INT)
        return;
    MetaId at = tag.items[0].node;
    Int offset = tag.items[2].integer;
    path->access = NO_INDEX;
    for (uint32_t step = 0; step < LONGEST_PATH && id_exists(at); step++) {
        if (!read_tuple(tbaa, at, &type) || type.items[0].kind != ITEM_STRING)
            return;
        path->steps[step] = (PathStep){type.items[0].string, offset};
        if (id_equal(at, tag.items[1].node))
            path->access = step;
        if (type.item_count == 1) {
            path->root = at;
            path->count = path->access == NO_INDEX ? 0 : step + 1;
            return;
        }
        at = member_at(&type, &offset);
    }
}

static const TypePath *path_of(Tbaa *tbaa, MetaId tag)
{
    uint32_t *index = map_entry(&tbaa->by_tag, tbaa->arena, tag.index);
    if (*index == MAP_ABSENT) {
        *index = tbaa->paths.count;
        TypePath *path = NEW_RAW(tbaa->arena, TypePath, 1);
        path->count = 0;
        vec_push(tbaa->arena, &tbaa->paths, path);
        follow_tag(tbaa, tag, path);
    }
    return tbaa->paths.items[*index];
}

/* May `outer` reach the access of `inner` by way of the base type of `inner`? */
static bool may_hold(const TypePath *outer, const TypePath *inner)
{
    for (uint32_t i = 0; i < outer->count; i++) {
        if (str_equal(outer->steps[i].name, inner->steps[0].name) &&
            (outer->steps[i].offset == inner->steps[0].offset || inner->access == 0 ||
             i >= outer->access))
            return true;
    }
    return false;
}

/* Tags under different roots come from different languages, and say nothing of each other. */
bool tbaa_keeps_apart(Tbaa *tbaa, MetaId a, MetaId b)
{
    if (!id_exists(a) || !id_exists(b) || id_equal(a, b))
        return false;
    const TypePath *first = path_of(tbaa, a), *second = path_of(tbaa, b);
    return first->count && second->count && id_equal(first->root, second->root) &&
           !may_hold(first, second) && !may_hold(second, first);
}
