#include "ir/dialect.h"

#include "support/vec.h"

/* The first release that has the attribute; zero for those that are older than any we read. */
static const uint8_t release_of_attr[ATTR_COUNT] = {
    [ATTR_NORECURSE] = 4,
    [ATTR_WRITEONLY] = 4,
    [ATTR_DEREFERENCEABLE_OR_NULL] = 4,
    [ATTR_SPECULATABLE] = 5,
    [ATTR_NOFREE] = 9,
    [ATTR_NOSYNC] = 9,
    [ATTR_WILLRETURN] = 9,
    [ATTR_NOUNDEF] = 11,
    [ATTR_MUSTPROGRESS] = 12,
    [ATTR_NOCALLBACK] = 14,
    [ATTR_DEAD_ON_UNWIND] = 18,
    [ATTR_WRITABLE] = 18,
    [ATTR_RANGE] = 19,
    [ATTR_DEAD_ON_RETURN] = 21,
    [ATTR_NOIPA] = 23,
    [ATTR_CAPTURES] = RELEASE_OF_CAPTURES,
    [ATTR_MEMORY] = RELEASE_OF_MEMORY,
    [ATTR_NOFPCLASS] = 17,
    [ATTR_INITIALIZES] = 19,
};

unsigned attr_release(Attr attr)
{
    return release_of_attr[attr];
}

enum {
    RELEASE_OF_OLD_PLACES = 4,
    RELEASE_OF_NOFREE_PARAMETERS = 10,
    /* Before it, breaking `nonnull` or `align` was undefined behaviour, not poison. */
    RELEASE_OF_POISONING_ATTRS = 12,
    ANY_ACCESS = MEMORY_READ | MEMORY_WRITE,
};

static const uint16_t old_places[] = {
    [PLACES_ANY] = MEMORY_ALL,
    [PLACES_ARGUMENT] = MEMORY_AT(MEMORY_ARGUMENT, ANY_ACCESS),
    [PLACES_INACCESSIBLE] = MEMORY_AT(MEMORY_INACCESSIBLE, ANY_ACCESS),
    [PLACES_ARGUMENT_OR_INACCESSIBLE] =
        MEMORY_AT(MEMORY_ARGUMENT, ANY_ACCESS) | MEMORY_AT(MEMORY_INACCESSIBLE, ANY_ACCESS),
};

OldMemory old_memory_of(uint16_t memory_denied)
{
    unsigned allowed = MEMORY_ALL & ~memory_denied;
    OldMemory memory = {.access = (allowed & MEMORY_ALL_READS ? MEMORY_READ : 0) |
                                  (allowed & MEMORY_ALL_WRITES ? MEMORY_WRITE : 0)};
    for (OldPlaces places = PLACES_ARGUMENT; allowed && places < COUNT_OF(old_places); places++) {
        if (!(allowed & ~old_places[places])) {
            memory.places = places;
            break;
        }
    }
    return memory;
}

uint16_t old_memory_denied(OldMemory memory)
{
    return MEMORY_ALL & ~(old_places[memory.places] & MEMORY_ALL_READS * memory.access);
}

/* Gives each kind among `kinds`, a mask of their bits, every access that one of them has. */
static uint16_t lump_memory(uint16_t denied, uint16_t kinds)
{
    unsigned allowed = kinds & ~denied;
    if (allowed & MEMORY_ALL_READS)
        denied &= ~(kinds & MEMORY_ALL_READS);
    if (allowed & MEMORY_ALL_WRITES)
        denied &= ~(kinds & MEMORY_ALL_WRITES);
    return denied;
}

static uint16_t dialect_memory(uint16_t denied, unsigned release)
{
    uint16_t other = MEMORY_ALL & ~old_places[PLACES_ARGUMENT_OR_INACCESSIBLE];
    if (release >= RELEASE_OF_ERRNO_MEMORY)
        other &= ~MEMORY_AT(MEMORY_ERRNO, ANY_ACCESS);
    denied = lump_memory(denied, other);
    if (release >= RELEASE_OF_MEMORY)
        return denied;
    OldMemory memory = old_memory_of(denied);
    if (release < RELEASE_OF_OLD_PLACES)
        memory = (OldMemory){.access = memory.access & MEMORY_WRITE ? ANY_ACCESS : memory.access};
    return old_memory_denied(memory);
}

AttrSet dialect_attrs(const AttrSet *set, Position position, unsigned release)
{
    AttrSet spelled = *set;
    if (release >= RELEASE_OF_TARGET_MEMORY)
        return spelled;
    for (Attr attr = 0; attr < ATTR_ALIGN; attr++)
        if (release < release_of_attr[attr])
            spelled.flags &= ~((uint64_t)1 << attr);
    if (position != AT_FUNCTION && release < RELEASE_OF_NOFREE_PARAMETERS)
        spelled.flags &= ~ATTR_BIT(NOFREE);
    if (release < RELEASE_OF_POISONING_ATTRS && !attrs_have(set, NOUNDEF) &&
        !set->dereferenceable) {
        spelled.flags &= ~ATTR_BIT(NONNULL);
        spelled.align_log2 = 0;
    }
    if (release < release_of_attr[ATTR_DEREFERENCEABLE_OR_NULL])
        spelled.dereferenceable_or_null = 0;
    if (release < release_of_attr[ATTR_RANGE])
        spelled.range = NULL;
    if (release < RELEASE_OF_CAPTURES && set->captures_denied != CAPTURE_ALL)
        spelled.captures_denied = 0;
    spelled.memory_denied = dialect_memory(set->memory_denied, release);
    return spelled;
}

static const struct {
    uint8_t op, release;
    uint16_t flags;
} flag_releases[] = {
    {OP_ADD, OLDEST_RELEASE, FLAG_NUW | FLAG_NSW},
    {OP_SUB, OLDEST_RELEASE, FLAG_NUW | FLAG_NSW},
    {OP_MUL, OLDEST_RELEASE, FLAG_NUW | FLAG_NSW},
    {OP_SHL, OLDEST_RELEASE, FLAG_NUW | FLAG_NSW},
    {OP_UDIV, OLDEST_RELEASE, FLAG_EXACT},
    {OP_SDIV, OLDEST_RELEASE, FLAG_EXACT},
    {OP_LSHR, OLDEST_RELEASE, FLAG_EXACT},
    {OP_ASHR, OLDEST_RELEASE, FLAG_EXACT},
    {OP_GEP, OLDEST_RELEASE, FLAG_INBOUNDS},
    {OP_OR, 18, FLAG_DISJOINT},
    {OP_ZEXT, 18, FLAG_NNEG},
    {OP_UITOFP, 19, FLAG_NNEG},
    {OP_TRUNC, 19, FLAG_NUW | FLAG_NSW},
    {OP_GEP, 19, FLAG_NUW | FLAG_NSW},
    {OP_ICMP, 20, FLAG_SAMESIGN},
};

uint16_t dialect_flags(Opcode op, uint16_t flags, unsigned release)
{
    uint16_t allowed = op == OP_GEP && flags & FLAG_INBOUNDS ? FLAG_NSW : 0;
    for (size_t i = 0; i < COUNT_OF(flag_releases); i++)
        if (flag_releases[i].op == op && flag_releases[i].release <= release)
            allowed |= flag_releases[i].flags;
    return flags & allowed;
}
