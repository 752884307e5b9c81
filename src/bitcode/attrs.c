#include "bitcode/attrs.h"

const uint8_t attr_keys[ATTR_COUNT] = {
    [ATTR_ALIGN] = 1,
    [ATTR_BYVAL] = 3,
    [ATTR_NAKED] = 7,
    [ATTR_NEST] = 8,
    [ATTR_NOALIAS] = 9,
    [ATTR_NOBUILTIN] = 10,
    [ATTR_NORETURN] = 17,
    [ATTR_NOUNWIND] = 18,
    [ATTR_READNONE] = 20,
    [ATTR_READONLY] = 21,
    [ATTR_RETURNED] = 22,
    [ATTR_RETURNS_TWICE] = 23,
    [ATTR_SRET] = 29,
    [ATTR_BUILTIN] = 35,
    [ATTR_OPTNONE] = 37,
    [ATTR_INALLOCA] = 38,
    [ATTR_NONNULL] = 39,
    [ATTR_DEREFERENCEABLE] = 41,
    [ATTR_DEREFERENCEABLE_OR_NULL] = 42,
    [ATTR_CONVERGENT] = 43,
    [ATTR_SWIFTERROR] = 47,
    [ATTR_NORECURSE] = 48,
    [ATTR_WRITEONLY] = 52,
    [ATTR_SPECULATABLE] = 53,
    [ATTR_STRICTFP] = 54,
    [ATTR_IMMARG] = 60,
    [ATTR_WILLRETURN] = 61,
    [ATTR_NOFREE] = 62,
    [ATTR_NOSYNC] = 63,
    [ATTR_PREALLOCATED] = 65,
    [ATTR_NULL_POINTER_IS_VALID] = 67,
    [ATTR_NOUNDEF] = 68,
    [ATTR_BYREF] = 69,
    [ATTR_MUSTPROGRESS] = 70,
    [ATTR_NOCALLBACK] = 71,
    [ATTR_ALLOCALIGN] = 80,
    [ATTR_ALLOCPTR] = 81,
    [ATTR_PRESPLITCOROUTINE] = 83,
    [ATTR_SANITIZE_MEMORY] = 32,
    [ATTR_MEMORY] = 86,
    [ATTR_NOFPCLASS] = 87,
    [ATTR_WRITABLE] = 89,
    [ATTR_DEAD_ON_UNWIND] = 91,
    [ATTR_RANGE] = 92,
    [ATTR_INITIALIZES] = 94,
    [ATTR_CAPTURES] = 102,
    [ATTR_DEAD_ON_RETURN] = 103,
    [ATTR_NOIPA] = 109,
};

const uint8_t old_places_keys[] = {
    [PLACES_ARGUMENT] = 45, [PLACES_INACCESSIBLE] = 49, [PLACES_ARGUMENT_OR_INACCESSIBLE] = 50};

Attr attr_of_key(uint64_t key)
{
    const uint8_t *found = key && key <= UINT8_MAX ? memchr(attr_keys, (int)key, ATTR_COUNT) : NULL;
    return found ? (Attr)(found - attr_keys) : ATTR_COUNT;
}

static uint64_t after_string(const Record *record, uint64_t at)
{
    while (at < record->count && record->items[at])
        at++;
    return at + 1;
}

/* Up to 64 bits, each bound is one field. Wider ones follow a field with their counts of words. */
uint64_t range_field_count(const Record *record, uint64_t first, uint64_t width)
{
    uint64_t counts = record_field(record, first);
    return width <= 64 ? 2 : 1 + (counts & UINT32_MAX) + (counts >> 32);
}

uint64_t attr_end(const Record *group, uint32_t first)
{
    switch (group->items[first]) {
    case FORM_FLAG:
    case FORM_WITHOUT_TYPE:
        return first + 2;
    case FORM_NUMBER:
    case FORM_TYPE:
        return first + 3;
    case FORM_KEY:
        return after_string(group, first + 1);
    case FORM_KEY_AND_TEXT:
        return after_string(group, after_string(group, first + 1));
    case FORM_RANGE:
        return first + 3 + range_field_count(group, first + 3, record_field(group, first + 2));
    case FORM_RANGE_LIST: {
        uint64_t at = first + 4, left = record_field(group, first + 2);
        for (; left && at <= group->count; left--)
            at += range_field_count(group, at, record_field(group, first + 3));
        return at;
    }
    default:
        return UINT64_MAX;
    }
}

typedef struct {
    BitcodeFile *file;
    const Record *record;
    const BitCursor *bits;
    Arena *keep;
    bool of_function;
    AttrSet set;
    RareAttrs *rare;
    VEC(Str) no_builtin;
} GroupReader;

static RareAttrs *rare_of(GroupReader *group)
{
    if (!group->rare)
        group->set.rare = group->rare = NEW(group->keep, RareAttrs, 1);
    return group->rare;
}

/* `fields` holds the width, the first value and the one after the last. */
static const AttrRange *decode_range(const uint64_t *fields, Arena *keep)
{
    if (fields[0] - 1 >= INT_MAX_WIDTH)
        return NULL;
    unsigned width = (unsigned)fields[0];
    Int first, end;
    if (width <= 64) {
        first = signed_of_field(fields[1]);
        end = signed_of_field(fields[2]);
    } else {
        first = wide_of_fields(fields + 2, (uint32_t)fields[1]);
        end = wide_of_fields(fields + 2 + (uint32_t)fields[1], fields[1] >> 32);
    }
    AttrRange range = {int_truncate(first, width), int_truncate(end - 1, width), width};
    return int_truncate(end - first, width) ? NEW_COPY(keep, AttrRange, &range, 1) : NULL;
}

static uint16_t decode_memory(BitcodeFile *file, uint64_t field)
{
    uint8_t version = field >> MEMORY_VERSION_SHIFT;
    uint64_t allowed = field & (((uint64_t)1 << MEMORY_VERSION_SHIFT) - 1);
    file->memory_version = MAX_OF(file->memory_version, version);
    file_needs_release(file, version ? RELEASE_OF_ERRNO_MEMORY : RELEASE_OF_MEMORY);
    if (version > 2 || allowed > MEMORY_ALL)
        return 0;     /* a later release's, with kinds of memory that we do not know */
    if (version == 0) /* errno's bits then stood for all other memory */
        allowed |= MEMORY_AT(MEMORY_OTHER, allowed >> 2 * MEMORY_ERRNO & 3);
    if (file->module->release < RELEASE_OF_TARGET_MEMORY) {
        uint64_t other = allowed >> 2 * MEMORY_OTHER & 3;
        allowed |= MEMORY_AT(MEMORY_TARGET0, other) | MEMORY_AT(MEMORY_TARGET1, other);
    }
    return MEMORY_ALL & ~allowed;
}

uint16_t denied_by_old_key(uint64_t key)
{
    OldMemory memory = {MEMORY_READ | MEMORY_WRITE, PLACES_ANY};
    if (key == attr_keys[ATTR_READNONE] || key == attr_keys[ATTR_READONLY])
        memory.access &= ~MEMORY_WRITE;
    if (key == attr_keys[ATTR_READNONE] || key == attr_keys[ATTR_WRITEONLY])
        memory.access &= ~MEMORY_READ;
    for (OldPlaces places = PLACES_ARGUMENT; places < COUNT_OF(old_places_keys); places++)
        if (key == old_places_keys[places])
            memory.places = places;
    return old_memory_denied(memory);
}

static void decode_number(GroupReader *group, uint64_t key, uint64_t number)
{
    uint32_t high = (uint32_t)(number >> 32), low = (uint32_t)number;
    AttrSet *set = &group->set;
    if (key == attr_keys[ATTR_ALIGN]) {
        set->align_log2 = align_of_field(int_trailing_zeros(number, 0) + 1, 0, group->bits);
    } else if (key == attr_keys[ATTR_DEREFERENCEABLE]) {
        set->dereferenceable = number;
    } else if (key == attr_keys[ATTR_DEREFERENCEABLE_OR_NULL]) {
        set->dereferenceable_or_null = number;
    } else if (key == attr_keys[ATTR_MEMORY]) {
        set->memory_denied |= decode_memory(group->file, number);
    } else if (key == attr_keys[ATTR_CAPTURES]) {
        file_needs_release(group->file, RELEASE_OF_CAPTURES);
        set->captures_denied = number > CAPTURE_ALL ? 0 : (uint8_t)~captures_exchanged(number);
    } else if (key == KEY_ALLOCKIND) {
        rare_of(group)->alloc_kind = (uint8_t)number;
    } else if (key == KEY_ALLOCSIZE) {
        rare_of(group)->alloc_size[0] = high + 1;
        rare_of(group)->alloc_size[1] = low + 1; /* all ones, for none, becomes 0 */
    } else if (key == KEY_VSCALE_RANGE) {
        rare_of(group)->vscale_min = high;
        rare_of(group)->vscale_max = low;
    }
}

static void decode_string(GroupReader *group, uint32_t first, uint32_t end, Arena scratch)
{
    uint32_t key_end = (uint32_t)after_string(group->record, first) - 1;
    Str key = record_text(group->record, first, key_end, &scratch);
    if (str_equal(key, STR("no-builtins"))) {
        rare_of(group)->no_builtins = true;
    } else if (str_has_prefix(key, STR("no-builtin-"))) {
        Str name = str_copy(group->keep, str_skip(key, STR("no-builtin-").length));
        vec_push(group->keep, &group->no_builtin, name);
        rare_of(group)->no_builtin = group->no_builtin.items;
        rare_of(group)->no_builtin_count = group->no_builtin.count;
    } else if (str_equal(key, STR("alloc-family"))) {
        rare_of(group)->alloc_family =
            record_text(group->record, key_end + 1, end - 1, group->keep);
    } else if (str_equal(key, STR("coroutine.presplit"))) {
        group->set.flags |= ATTR_BIT(PRESPLITCOROUTINE);
    } else if (str_equal(key, STR("null-pointer-is-valid"))) {
        if (str_equal(record_text(group->record, key_end + 1, end - 1, &scratch), STR("true")))
            group->set.flags |= ATTR_BIT(NULL_POINTER_IS_VALID);
    }
}

static void decode_keyed(GroupReader *group, const uint64_t *fields)
{
    uint64_t form = fields[0], key = fields[1];
    Attr attr = attr_of_key(key);
    uint16_t denied = group->of_function ? denied_by_old_key(key) : 0;
    group->set.memory_denied |= denied;
    /* A number on what we know as a flag is new and may weaken it: `dead_on_return(8)`. */
    if (attr < ATTR_ALIGN && !denied && (form != FORM_NUMBER || attr == ATTR_NOFPCLASS))
        group->set.flags |= (uint64_t)1 << attr;
    if (key == KEY_NOCAPTURE)
        group->set.captures_denied = CAPTURE_ALL;
    if (form == FORM_NUMBER)
        decode_number(group, key, fields[2]);
    else if (form == FORM_TYPE && attr < ATTR_ALIGN)
        group->set.pointee = file_type(group->file, fields[2], group->bits);
    else if (form == FORM_RANGE && attr == ATTR_RANGE)
        group->set.range = decode_range(fields + 2, group->keep);
    if (attr == ATTR_RANGE && !group->set.range)
        group->set.flags |= ATTR_BIT(UNREAD_RANGE);
}

static void decode_group(GroupReader *group, Arena scratch)
{
    const Record *record = group->record;
    for (uint32_t first = GROUP_FIELD_FIRST; first < record->count;) {
        uint64_t end = attr_end(record, first), form = record->items[first];
        if (end > record->count)
            damaged(scratch.trap, group->bits->at, "an attribute is malformed");
        if (form == FORM_KEY || form == FORM_KEY_AND_TEXT)
            decode_string(group, first + 1, (uint32_t)end, scratch);
        else
            decode_keyed(group, record->items + first);
        first = (uint32_t)end;
    }
}

static void read_groups(BitcodeFile *file, Arena *keep, Arena scratch)
{
    Stream stream = file_open(file, file->group_block, keep);
    Record record = {.arena = &scratch};
    for (Entry entry; stream_next(&stream, &entry);) {
        AttrGroup group = {.place = {entry.abbrev, stream.bits.at}};
        stream_read(&stream, entry.abbrev, &record);
        if (entry.code != ATTR_GROUP_ENTRY)
            continue;
        uint64_t number = record_field(&record, GROUP_FIELD_NUMBER);
        group.position = (Position)(record_field(&record, GROUP_FIELD_POSITION) - 1);
        if (group.position < AT_FUNCTION || number > INT32_MAX)
            damaged(keep->trap, entry.start, "a group of attributes is malformed");
        GroupReader reader = {file, &record, &stream.bits, keep,
                              .of_function = group.position == AT_FUNCTION};
        decode_group(&reader, scratch);
        group.set = NEW_COPY(keep, AttrSet, &reader.set, 1);
        *map_entry(&file->group_by_number, keep, number) = file->groups.count;
        vec_push(keep, &file->groups, group);
        file->last_group_number = MAX_OF(file->last_group_number, number);
    }
}

/* `*room` is how many more parameters all lists together may have. */
static AttrList join_groups(const BitcodeFile *file, Record *record, const BitCursor *bits,
                            uint64_t *room, Arena *keep)
{
    AttrList list = no_attr_list;
    for (uint32_t i = 0; i < record->count; i++) {
        record->items[i] = map_get(&file->group_by_number, record->items[i]);
        if (record->items[i] == MAP_ABSENT)
            damaged(bits->trap, bits->at, "a list names attributes that are not defined");
        Position position = file->groups.items[record->items[i]].position;
        if (position >= 0)
            list.parameter_count = MAX_OF(list.parameter_count, (uint32_t)position + 1);
    }
    if (__builtin_sub_overflow(*room, list.parameter_count, room))
        damaged(bits->trap, bits->at, "attributes stand on more parameters than the file can hold");
    const AttrSet **parameters = NEW_RAW(keep, const AttrSet *, list.parameter_count);
    for (uint32_t i = 0; i < list.parameter_count; i++)
        parameters[i] = &no_attrs;
    list.parameters = parameters;
    for (uint32_t i = 0; i < record->count; i++) {
        const AttrGroup *group = &file->groups.items[record->items[i]];
        const AttrSet **set = group->position >= 0           ? &parameters[group->position]
                              : group->position == AT_RESULT ? &list.result
                                                             : &list.function;
        if (*set != &no_attrs)
            damaged(bits->trap, bits->at, "a list has two groups of attributes for one position");
        *set = group->set;
    }
    return list;
}

void read_attrs(BitcodeFile *file, Arena *keep, Arena scratch)
{
    vec_push(keep, &file->lists, (StoredAttrList){.attrs = no_attr_list});
    if (file->group_block.end)
        read_groups(file, keep, scratch);
    uint64_t room = file->whole.end;
    Stream stream = file_open(file, file->list_block, keep);
    Record record = {.arena = &scratch};
    for (Entry entry; file->list_block.end && stream_next(&stream, &entry);) {
        StoredAttrList list = {.place = {entry.abbrev, stream.bits.at}};
        stream_read(&stream, entry.abbrev, &record);
        if (entry.code != ATTR_LIST_ENTRY)
            continue;
        list.attrs = join_groups(file, &record, &stream.bits, &room, keep);
        vec_push(keep, &file->lists, list);
    }
}
