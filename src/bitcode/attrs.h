/* Attributes as bitcode has them: a group is the attributes of one position, and a list names the
 * groups of a function or a call. */
#ifndef IRF_BITCODE_ATTRS_H
#define IRF_BITCODE_ATTRS_H

#include "bitcode/file.h"
#include "ir/dialect.h"

/* Each attribute of a group starts with its form. */
enum {
    FORM_FLAG,
    FORM_NUMBER,
    FORM_KEY = 3,
    FORM_KEY_AND_TEXT,
    FORM_WITHOUT_TYPE,
    FORM_TYPE,
    FORM_RANGE,
    FORM_RANGE_LIST,
};

/* The keys that are not in `attr_keys`. */
enum {
    KEY_NOCAPTURE = 11,
    KEY_ALLOCSIZE = 51,
    KEY_VSCALE_RANGE = 74,
    KEY_ALLOCKIND = 82,
};

extern const uint8_t attr_keys[ATTR_COUNT];
extern const uint8_t old_places_keys[PLACES_ARGUMENT_OR_INACCESSIBLE + 1];

/* ATTR_COUNT for one that we pass over. */
Attr attr_of_key(uint64_t key);

/* The accesses that an attribute from before `memory` denies a function; 0 for other keys. */
uint16_t denied_by_old_key(uint64_t key);

/* Bitcode has the captures by the result in the low half, and AttrSet in the high half. */
static inline uint8_t captures_exchanged(uint64_t captures)
{
    return (uint8_t)(captures << CAPTURE_RESULT_SHIFT | captures >> CAPTURE_RESULT_SHIFT);
}

/* The top byte of `memory` is the version of its layout. Version 1 gave errno its own bits. */
enum { MEMORY_VERSION_SHIFT = 56 };

/* A group's record: its number, its position plus one, its attributes. */
enum { GROUP_FIELD_NUMBER, GROUP_FIELD_POSITION, GROUP_FIELD_FIRST };

/* The field after the attribute that starts at `first`. Past the record's end if it is malformed.
 */
uint64_t attr_end(const Record *group, uint32_t first);

/* How many fields the bounds of a range of this width take, from `first`. */
uint64_t range_field_count(const Record *record, uint64_t first, uint64_t width);

void read_attrs(BitcodeFile *file, Arena *keep, Arena scratch);

/* The list with this number, for something with so many arguments. */
static inline const AttrList *file_attrs(const BitcodeFile *file, uint64_t number,
                                         uint32_t argument_count, const BitCursor *bits)
{
    if (number >= file->lists.count ||
        file->lists.items[number].attrs.parameter_count > argument_count)
        damaged(bits->trap, bits->at, "a list of attributes is missing, or too long");
    return &file->lists.items[number].attrs;
}

/* The reverse. */
static inline uint64_t file_list_number(const BitcodeFile *file, const AttrList *attrs)
{
    return (uint64_t)((const StoredAttrList *)attrs - file->lists.items);
}

#endif
