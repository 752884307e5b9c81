/* Makes the groups and lists that edited attributes need. Old ones are never changed, because they
 * may be shared; a new group starts as a copy of an old one, so what we do not know is kept. */
#include "bitcode/attrs.h"
#include "bitcode/writer.h"

static void add_field(Record *record, uint64_t field)
{
    vec_push(record->arena, record, field);
}

static void add_flag(Record *record, uint64_t key)
{
    add_field(record, FORM_FLAG);
    add_field(record, key);
}

static void add_number(Record *record, Attr attr, uint64_t number)
{
    add_field(record, FORM_NUMBER);
    add_field(record, attr_keys[attr]);
    add_field(record, number);
}

static void add_range(Record *record, const AttrRange *range)
{
    unsigned width = range->width;
    Int bounds[] = {range->first, int_truncate(range->last + 1, width)};
    add_field(record, FORM_RANGE);
    add_field(record, attr_keys[ATTR_RANGE]);
    add_field(record, width);
    if (width > 64)
        add_field(record, (uint64_t)2 << 32 | 2);
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        add_field(record, field_of_signed((uint64_t)int_signed(bounds[i], width)));
        if (width > 64)
            add_field(record, field_of_signed((uint64_t)(bounds[i] >> 64)));
    }
}

static void add_old_memory(Record *record, uint16_t denied)
{
    static const Attr accesses[] = {ATTR_READNONE, ATTR_READONLY, ATTR_WRITEONLY};
    OldMemory memory = old_memory_of(denied);
    if (memory.access < COUNT_OF(accesses))
        add_flag(record, attr_keys[accesses[memory.access]]);
    if (memory.places != PLACES_ANY)
        add_flag(record, old_places_keys[memory.places]);
}

/* The kinds that a release lacks are the highest, but for errno, and are like the other memory. */
static uint64_t encode_memory(const Writer *writer, uint16_t denied)
{
    unsigned release = writer->module->release;
    uint64_t allowed = MEMORY_ALL & ~denied;
    if (release < RELEASE_OF_ERRNO_MEMORY)
        return allowed % MEMORY_AT(MEMORY_OTHER, 1);
    if (release < RELEASE_OF_TARGET_MEMORY)
        allowed %= MEMORY_AT(MEMORY_TARGET0, 1);
    return allowed | (uint64_t)MAX_OF(writer->file->memory_version, 1) << MEMORY_VERSION_SHIFT;
}

static void add_attr(const Writer *writer, Record *record, const AttrSet *set, Attr attr)
{
    bool is_too_new = writer->module->release < attr_release(attr);
    if (attr < ATTR_ALIGN)
        add_flag(record, attr_keys[attr]);
    else if (attr == ATTR_ALIGN)
        add_number(record, attr, (uint64_t)1 << set->align_log2);
    else if (attr == ATTR_DEREFERENCEABLE)
        add_number(record, attr, set->dereferenceable);
    else if (attr == ATTR_DEREFERENCEABLE_OR_NULL)
        add_number(record, attr, set->dereferenceable_or_null);
    else if (attr == ATTR_RANGE)
        add_range(record, set->range);
    else if (attr == ATTR_CAPTURES && is_too_new)
        add_flag(record, KEY_NOCAPTURE);
    else if (attr == ATTR_CAPTURES)
        add_number(record, attr, captures_exchanged((uint8_t)~set->captures_denied));
    else if (is_too_new)
        add_old_memory(record, set->memory_denied);
    else
        add_number(record, attr, encode_memory(writer, set->memory_denied));
}

/* The attributes that the one with this key gives way to. */
static uint64_t rivals_of(uint64_t key, Position position)
{
    if (position == AT_FUNCTION && denied_by_old_key(key))
        return ATTR_BIT(MEMORY);
    if (key == KEY_NOCAPTURE)
        return ATTR_BIT(CAPTURES);
    uint64_t bit = (uint64_t)1 << attr_of_key(key);
    return bit & ACCESS_ATTRS ? ACCESS_ATTRS : bit;
}

static void add_kept(Record *record, const Record *old, Position position, uint64_t stated)
{
    for (uint32_t first = GROUP_FIELD_FIRST, end; first < old->count; first = end) {
        end = (uint32_t)attr_end(old, first);
        bool is_string = old->items[first] == FORM_KEY || old->items[first] == FORM_KEY_AND_TEXT;
        if (is_string || !(rivals_of(old->items[first + 1], position) & stated))
            for (uint32_t i = first; i < end; i++)
                add_field(record, old->items[i]);
    }
}

static uint32_t *entry_for(Writer *writer, StrMap *map, const Record *key)
{
    Str bytes = {(const char *)key->items, key->count * sizeof(uint64_t)};
    if (strmap_get(map, bytes) == MAP_ABSENT)
        bytes = str_copy(writer->arena, bytes);
    return strmap_entry(map, writer->arena, bytes);
}

/* `old` is the index of a group, or MAP_ABSENT. The recipe is the new part of the record, with
 * that index in the place of the number. */
static uint64_t group_with(Writer *writer, uint32_t old, Position position, const AttrSet *added,
                           Arena scratch)
{
    const BitcodeFile *file = writer->file;
    Record group = {.arena = &scratch};
    add_field(&group, old);
    add_field(&group, (uint32_t)(position + 1));
    uint64_t stated = attrs_stated(added);
    for (uint64_t rest = stated; rest; rest &= rest - 1)
        add_attr(writer, &group, added, (Attr)__builtin_ctzll(rest));
    uint32_t *number = entry_for(writer, &writer->group_by_recipe, &group);
    if (*number != MAP_ABSENT)
        return *number;
    *number = (uint32_t)file->last_group_number + 1 + writer->new_groups.count;
    group.items[GROUP_FIELD_NUMBER] = *number;
    if (old != MAP_ABSENT) {
        Record kept = file_record(file, file->groups.items[old].place, &scratch);
        add_kept(&group, &kept, position, stated);
    }
    add_new_record(writer, &writer->new_groups, ATTR_GROUP_ENTRY, group.items, group.count);
    return *number;
}

/* Takes the edits of one position from the run, and gives what they add in the file's dialect. */
static AttrSet take_added(const Writer *writer, EditRun *run, Position position)
{
    AttrSet added = *(*run->next++)->attrs;
    while (run->next < run->end && (*run->next)->kind == EDIT_ATTRS &&
           (*run->next)->position == position)
        added = attrs_union(&added, (*run->next++)->attrs);
    return dialect_attrs(&added, position, writer->module->release);
}

uint64_t list_with_edits(Writer *writer, uint64_t number, EditRun run, Arena scratch)
{
    const BitcodeFile *file = writer->file;
    const StoredAttrList *old = &file->lists.items[number];
    Record list = number ? file_record(file, old->place, &scratch) : (Record){.arena = &scratch};
    /* By position, from AT_FUNCTION: where its group stands in the list. */
    uint32_t position_count = old->attrs.parameter_count - AT_FUNCTION;
    uint32_t *places = NEW_NONE(&scratch, uint32_t, position_count);
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t group = map_get(&file->group_by_number, list.items[i]);
        places[file->groups.items[group].position - AT_FUNCTION] = i;
    }
    bool is_changed = false;
    while (run.next < run.end && (*run.next)->kind == EDIT_ATTRS) {
        Position position = (*run.next)->position;
        AttrSet added = take_added(writer, &run, position);
        if (!attrs_stated(&added))
            continue;
        is_changed = true;
        uint32_t index = (uint32_t)(position - AT_FUNCTION);
        if (index < position_count && places[index] != NO_INDEX) {
            uint64_t *field = &list.items[places[index]];
            *field = group_with(writer, map_get(&file->group_by_number, *field), position, &added,
                                scratch);
        } else {
            add_field(&list, group_with(writer, MAP_ABSENT, position, &added, scratch));
        }
    }
    if (!is_changed)
        return number;
    uint32_t *known = entry_for(writer, &writer->list_by_groups, &list);
    if (*known == MAP_ABSENT) {
        *known = file->lists.count + writer->new_lists.count;
        add_new_record(writer, &writer->new_lists, ATTR_LIST_ENTRY, list.items, list.count);
    }
    return *known;
}
