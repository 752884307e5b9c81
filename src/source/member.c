#include "source/member.h"

enum { MOST_LEVELS = 16, MOST_MEMBERS = 1024 };

/* The type behind typedefs and qualifiers. */
static MetaNode read_type(const Module *module, MetaId id, Arena *arena)
{
    MetaNode node;
    for (int i = 0; i < MOST_LEVELS && meta_read(module, id, &node, arena); i++, id = node.type)
        if (node.kind != META_ALIAS)
            return node;
    return EMPTY_META_NODE;
}

MetaId source_pointee(const Module *module, MetaId type, Arena *arena)
{
    MetaNode node = read_type(module, type, arena);
    return node.kind == META_POINTER ? node.type : NO_META;
}

/* The last member that starts at or before the bit. Of several that start together, only an empty
 * base class is passed over. */
static MetaNode member_around(const Module *module, const MetaNode *record, uint64_t bit,
                              Arena *arena)
{
    MetaNode list, member, found = EMPTY_META_NODE;
    if (!meta_read(module, record->elements, &list, arena))
        return found;
    for (uint32_t i = 0; i < MIN_OF(list.item_count, (uint32_t)MOST_MEMBERS); i++) {
        if (!meta_read(module, list.items[i].node, &member, arena) || member.kind != META_MEMBER ||
            member.offset > bit || member.offset < found.offset)
            continue;
        if (found.name.length && member.offset == found.offset)
            found.type = NO_META;
        else
            found = member;
    }
    return found;
}

Member source_member_at(const Module *module, MetaId type, uint64_t byte, Arena *arena)
{
    Buffer path = {.arena = arena};
    uint64_t bit = 8 * byte;
    for (int level = 0; level < MOST_LEVELS && id_exists(type); level++) {
        MetaNode node = read_type(module, type, arena);
        if (node.kind != META_RECORD)
            return (Member){buffer_text(&path), bit ? NO_META : type};
        MetaNode member = member_around(module, &node, bit, arena);
        put(&path, path.length && member.name.length ? "." : "");
        put_str(&path, member.name);
        bit -= member.offset;
        type = member.type;
    }
    return (Member){.type = NO_META};
}
