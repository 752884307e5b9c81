#include "ir/attr.h"

#define AS_SPELLING(name, spelling) spelling,
const char *const attr_spelling[ATTR_COUNT] = {IRF_FLAG_ATTRS(AS_SPELLING)
                                                   IRF_VALUED_ATTRS(AS_SPELLING)};
_Static_assert(ATTR_COUNT <= 64, "one bit for each");

const AttrSet no_attrs = {0};
const AttrList no_attr_list = {&no_attrs, &no_attrs, NULL, 0};

#define ONE_WAY_ACCESS (ATTR_BIT(READONLY) | ATTR_BIT(WRITEONLY))

uint64_t attrs_stated(const AttrSet *set)
{
    return set->flags | (set->align_log2 ? ATTR_BIT(ALIGN) : 0) |
           (set->dereferenceable ? ATTR_BIT(DEREFERENCEABLE) : 0) |
           (set->dereferenceable_or_null ? ATTR_BIT(DEREFERENCEABLE_OR_NULL) : 0) |
           (set->range ? ATTR_BIT(RANGE) : 0) | (set->captures_denied ? ATTR_BIT(CAPTURES) : 0) |
           (set->memory_denied ? ATTR_BIT(MEMORY) : 0);
}

AttrSet attrs_only(const AttrSet *set, Attr attr)
{
    return (AttrSet){
        .flags = set->flags & (uint64_t)1 << attr,
        .dereferenceable = attr == ATTR_DEREFERENCEABLE ? set->dereferenceable : 0,
        .dereferenceable_or_null =
            attr == ATTR_DEREFERENCEABLE_OR_NULL ? set->dereferenceable_or_null : 0,
        .range = attr == ATTR_RANGE ? set->range : NULL,
        .memory_denied = attr == ATTR_MEMORY ? set->memory_denied : 0,
        .captures_denied = attr == ATTR_CAPTURES ? set->captures_denied : 0,
        .align_log2 = attr == ATTR_ALIGN ? set->align_log2 : 0,
    };
}

static Int span_of(const AttrRange *range)
{
    return int_truncate(range->last - range->first, range->width);
}

static bool range_sticks_out(const AttrRange *inner, const AttrRange *outer)
{
    Int start = int_truncate(inner->first - outer->first, outer->width);
    return span_of(inner) > span_of(outer) || start > span_of(outer) - span_of(inner);
}

/* Is `inner` a part of `outer`, and smaller? */
static bool range_is_inside(const AttrRange *inner, const AttrRange *outer)
{
    return span_of(inner) < span_of(outer) && !range_sticks_out(inner, outer);
}

AttrSet attrs_union(const AttrSet *a, const AttrSet *b)
{
    AttrSet both = {
        .flags = a->flags | b->flags,
        .dereferenceable = MAX_OF(a->dereferenceable, b->dereferenceable),
        .dereferenceable_or_null = MAX_OF(a->dereferenceable_or_null, b->dereferenceable_or_null),
        .range = a->range,
        .rare = a->rare ? a->rare : b->rare,
        .pointee = a->pointee.index ? a->pointee : b->pointee,
        .memory_denied = a->memory_denied | b->memory_denied,
        .captures_denied = a->captures_denied | b->captures_denied,
        .align_log2 = MAX_OF(a->align_log2, b->align_log2),
    };
    if (b->range && (!a->range || span_of(b->range) < span_of(a->range)))
        both.range = b->range;
    if (attrs_have(&both, READNONE) || (both.flags & ONE_WAY_ACCESS) == ONE_WAY_ACCESS)
        both.flags = (both.flags & ~ONE_WAY_ACCESS) | ATTR_BIT(READNONE);
    return both;
}

AttrSet attrs_beyond(const AttrSet *known, const AttrSet *given)
{
    AttrSet both = attrs_union(given, known);
    AttrSet news = {.flags = both.flags & ~given->flags};
    if (both.dereferenceable > given->dereferenceable)
        news.dereferenceable = both.dereferenceable;
    if (both.dereferenceable_or_null > MAX_OF(given->dereferenceable_or_null, both.dereferenceable))
        news.dereferenceable_or_null = both.dereferenceable_or_null;
    if (known->range && (!given->range || range_is_inside(known->range, given->range)))
        news.range = known->range;
    if (both.memory_denied != given->memory_denied)
        news.memory_denied = both.memory_denied;
    if (both.captures_denied != given->captures_denied)
        news.captures_denied = both.captures_denied;
    if (both.align_log2 > given->align_log2)
        news.align_log2 = both.align_log2;
    return news;
}

bool attrs_imply(const AttrSet *known, const AttrSet *wanted, Attr attr)
{
    if (attr == ATTR_RANGE)
        return known->range && known->range->width == wanted->range->width &&
               !range_sticks_out(known->range, wanted->range);
    AttrSet news = attrs_beyond(wanted, known);
    uint64_t access = ONE_WAY_ACCESS | ATTR_BIT(READNONE), bit = (uint64_t)1 << attr;
    return !(attrs_stated(&news) & (bit & access ? access : bit));
}

static void put_memory(Buffer *out, unsigned allowed)
{
    static const char *const access[] = {"none", "read", "write", "readwrite"};
    static const char *const kinds[MEMORY_KINDS] = {"argmem", "inaccessiblemem", "errnomem",
                                                    NULL,     "target_mem0",     "target_mem1"};
    unsigned usual = allowed >> 2 * MEMORY_OTHER & 3;
    const char *separator = "";
    if (usual || !allowed) {
        put(out, access[usual]);
        separator = ", ";
    }
    for (int kind = 0; kind < MEMORY_KINDS; kind++) {
        unsigned here = allowed >> 2 * kind & 3;
        if (here != usual) {
            put(out, separator);
            put(out, kinds[kind]);
            put(out, ": ");
            put(out, access[here]);
            separator = ", ";
        }
    }
}

static void put_capture_parts(Buffer *out, unsigned parts)
{
    static const char *const address[] = {"", "address_is_null", "address", "address"};
    static const char *const provenance[] = {"", "read_provenance", "provenance", "provenance"};
    put(out, parts ? address[parts & 3] : "none");
    put(out, parts & CAPTURE_ADDRESS && parts & CAPTURE_PROVENANCE ? ", " : "");
    put(out, provenance[parts >> 2]);
}

static void put_captures(Buffer *out, unsigned allowed)
{
    unsigned elsewhere = allowed & CAPTURE_ELSEWHERE, result = allowed >> CAPTURE_RESULT_SHIFT;
    if (elsewhere || !result)
        put_capture_parts(out, elsewhere);
    if (result != elsewhere) {
        put(out, elsewhere ? ", ret: " : "ret: ");
        put_capture_parts(out, result);
    }
}

static void put_range(Buffer *out, const AttrRange *range)
{
    put_char(out, 'i');
    put_unsigned(out, range->width);
    put_char(out, ' ');
    put_signed(out, int_signed(range->first, range->width));
    put(out, ", ");
    put_signed(out, int_signed(int_truncate(range->last + 1, range->width), range->width));
}

void put_attr(Buffer *out, const AttrSet *set, Attr attr)
{
    put(out, attr_spelling[attr]);
    if (attr < ATTR_ALIGN)
        return;
    if (attr == ATTR_ALIGN) {
        put_char(out, ' ');
        put_unsigned(out, (Int)1 << set->align_log2);
        return;
    }
    put_char(out, '(');
    if (attr == ATTR_DEREFERENCEABLE)
        put_unsigned(out, set->dereferenceable);
    else if (attr == ATTR_DEREFERENCEABLE_OR_NULL)
        put_unsigned(out, set->dereferenceable_or_null);
    else if (attr == ATTR_RANGE)
        put_range(out, set->range);
    else if (attr == ATTR_CAPTURES)
        put_captures(out, CAPTURE_ALL & ~set->captures_denied);
    else
        put_memory(out, MEMORY_ALL & ~set->memory_denied);
    put_char(out, ')');
}

void put_interval(Buffer *out, AttrRange range, const char *between)
{
    if (range.first <= range.last)
        put_unsigned(out, range.first);
    else
        put_signed(out, int_signed(range.first, range.width));
    put(out, between);
    put_unsigned(out, range.last);
}
