#include "text/attrs.h"

#include "ir/name.h"
#include "text/types.h"

enum { ANY_ACCESS = MEMORY_READ | MEMORY_WRITE, LARGEST_GROUP = INT32_MAX };

typedef struct {
    const char *spelling;
    uint8_t bits;
} Named;

static const Named accesses[] = {
    {"none", 0}, {"read", MEMORY_READ}, {"write", MEMORY_WRITE}, {"readwrite", ANY_ACCESS}, {0}};

/* A bit for each MemoryKind. */
static const Named memory_places[] = {{"argmem", 1 << MEMORY_ARGUMENT},
                                      {"inaccessiblemem", 1 << MEMORY_INACCESSIBLE},
                                      {"errnomem", 1 << MEMORY_ERRNO},
                                      {"target_mem0", 1 << MEMORY_TARGET0},
                                      {"target_mem1", 1 << MEMORY_TARGET1},
                                      {"target_mem", 1 << MEMORY_TARGET0 | 1 << MEMORY_TARGET1},
                                      {0}};

static const Named captures[] = {{"none", 0},
                                 {"address_is_null", CAPTURE_IS_NULL},
                                 {"address", CAPTURE_ADDRESS},
                                 {"read_provenance", CAPTURE_READ_PROVENANCE},
                                 {"provenance", CAPTURE_PROVENANCE},
                                 {0}};

static const Named alloc_kinds[] = {{"alloc", ALLOC_NEW},
                                    {"realloc", ALLOC_REALLOC},
                                    {"free", ALLOC_FREE},
                                    {"uninitialized", ALLOC_UNINITIALIZED},
                                    {"zeroed", ALLOC_ZEROED},
                                    {"aligned", ALLOC_ALIGNED},
                                    {0}};

static unsigned bits_named(const Named *table, Str word, unsigned if_unknown)
{
    for (; table->spelling; table++)
        if (str_equal(word, str_of(table->spelling)))
            return table->bits;
    return if_unknown;
}

static Str parse_bare_word(Parser *p)
{
    Str word = {p->at, (size_t)(scan_bare(p->at) - p->at)};
    if (!word.length)
        expected(p, "a word");
    advance(p, p->at + word.length);
    return word;
}

/* An access that we do not know counts as any, and a place that we do not know as every place. */
static uint16_t parse_memory(Parser *p)
{
    unsigned allowed = 0, anywhere = 0;
    expect_char(p, '(');
    for (size_t count = 0; list_goes_on(p, ')', count); count++) {
        Str word = parse_bare_word(p);
        if (!accept_char(p, ':')) {
            allowed |= MEMORY_ALL_READS * bits_named(accesses, word, ANY_ACCESS);
            continue;
        }
        unsigned access = bits_named(accesses, parse_bare_word(p), ANY_ACCESS);
        unsigned kinds = bits_named(memory_places, word, 0);
        anywhere |= kinds ? 0 : access;
        for (MemoryKind kind = 0; kind < MEMORY_KINDS; kind++)
            if (kinds >> kind & 1)
                allowed = (allowed & ~MEMORY_AT(kind, ANY_ACCESS)) | MEMORY_AT(kind, access);
        if (__builtin_popcount(kinds) != 1)
            needs_release(p, NEWEST_RELEASE);
        else if (kinds >> MEMORY_ERRNO)
            needs_release(p, kinds >> MEMORY_TARGET0 ? RELEASE_OF_TARGET_MEMORY
                                                     : RELEASE_OF_ERRNO_MEMORY);
    }
    return (uint16_t)(MEMORY_ALL & ~(allowed | MEMORY_ALL_READS * anywhere));
}

/* What comes before `ret:` holds for the result too, unless there is a `ret:`. */
static uint8_t parse_captures(Parser *p)
{
    unsigned allowed[2] = {0};
    bool of_result = false, is_known = true;
    expect_char(p, '(');
    for (size_t count = 0; list_goes_on(p, ')', count); count++) {
        Str word = parse_bare_word(p);
        if (accept_char(p, ':')) {
            of_result = true;
            is_known &= str_equal(word, STR("ret"));
            word = parse_bare_word(p);
        }
        allowed[of_result] |= bits_named(captures, word, CAPTURE_ELSEWHERE);
    }
    return is_known ? (uint8_t) ~(allowed[0] | allowed[of_result] << CAPTURE_RESULT_SHIFT) : 0;
}

static const AttrRange *parse_range(Parser *p)
{
    expect_char(p, '(');
    unsigned width = type_int_width(parse_type(p));
    Int first = int_truncate(parse_integer(p), width);
    expect_char(p, ',');
    Int end = int_truncate(parse_integer(p), width);
    expect_char(p, ')');
    if (first == end)
        return NULL;
    AttrRange range = {first, int_truncate(end - 1, width), width};
    return NEW_COPY(p->keep, AttrRange, &range, 1);
}

static uint64_t parse_number_in_parentheses(Parser *p)
{
    expect_char(p, '(');
    uint64_t number = parse_number(p);
    expect_char(p, ')');
    return number;
}

static uint8_t parse_align_attribute(Parser *p)
{
    bool has_parentheses = accept_char(p, '(');
    accept_char(p, '=');
    uint8_t align_log2 = parse_alignment(p, 0);
    if (has_parentheses)
        expect_char(p, ')');
    return align_log2;
}

static void parse_old_memory(Parser *p, OldMemory memory, AttrSet *set)
{
    predates_release(p, RELEASE_OF_MEMORY);
    set->memory_denied |= old_memory_denied(memory);
}

static void parse_flag_attribute(Parser *p, Attr attr, AttrPlace place, AttrSet *set)
{
    uint64_t bit = (uint64_t)1 << attr;
    if (place != ON_VALUE && attr >= ATTR_READNONE && attr <= ATTR_WRITEONLY) {
        uint8_t access = attr == ATTR_READONLY ? MEMORY_READ : MEMORY_WRITE;
        parse_old_memory(p, (OldMemory){.access = attr == ATTR_READNONE ? 0 : access}, set);
        return;
    }
    if (*p->at != '(') {
        set->flags |= bit;
    } else if (bit & (ATTR_BIT(BYVAL) | ATTR_BIT(BYREF) | ATTR_BIT(SRET) | ATTR_BIT(INALLOCA) |
                      ATTR_BIT(PREALLOCATED))) {
        expect_char(p, '(');
        set->flags |= bit;
        set->pointee = parse_type(p);
        expect_char(p, ')');
    } else {
        /* On any other, an argument is new and may weaken it. */
        set->flags |= bit & (ATTR_BIT(INITIALIZES) | ATTR_BIT(NOFPCLASS));
        skip_group(p);
    }
}

static void parse_known_attribute(Parser *p, Attr attr, AttrPlace place, AttrSet *set)
{
    switch (attr) {
    case ATTR_ALIGN:
        set->align_log2 = parse_align_attribute(p);
        break;
    case ATTR_DEREFERENCEABLE:
        set->dereferenceable = parse_number_in_parentheses(p);
        break;
    case ATTR_DEREFERENCEABLE_OR_NULL:
        set->dereferenceable_or_null = parse_number_in_parentheses(p);
        break;
    case ATTR_RANGE:
        set->range = parse_range(p);
        set->flags |= set->range ? 0 : ATTR_BIT(UNREAD_RANGE);
        break;
    case ATTR_CAPTURES:
        set->captures_denied = parse_captures(p);
        break;
    case ATTR_MEMORY:
        set->memory_denied = parse_memory(p);
        break;
    default:
        parse_flag_attribute(p, attr, place, set);
    }
}

/* A copy to change, since the set may share what it has with others. */
static RareAttrs *rare_of(Parser *p, AttrSet *set)
{
    RareAttrs *rare =
        set->rare ? NEW_COPY(p->keep, RareAttrs, set->rare, 1) : NEW(p->keep, RareAttrs, 1);
    set->rare = rare;
    return rare;
}

/* `(A)` or `(A, B)`. Returns how many there are. */
static unsigned parse_one_or_two(Parser *p, uint32_t numbers[2])
{
    unsigned count = 0;
    expect_char(p, '(');
    do
        numbers[count++] = parse_number_up_to(p, UINT32_MAX, "this argument");
    while (count < 2 && accept_char(p, ','));
    expect_char(p, ')');
    return count;
}

static uint8_t parse_alloc_kind(Parser *p)
{
    unsigned kind = 0;
    expect_char(p, '(');
    for (Str rest = parse_string(p); rest.length;) {
        const char *comma = memchr(rest.bytes, ',', rest.length);
        Str word = {rest.bytes, comma ? (size_t)(comma - rest.bytes) : rest.length};
        kind |= bits_named(alloc_kinds, word, 0);
        rest = str_skip(rest, word.length + (comma != NULL));
    }
    expect_char(p, ')');
    return (uint8_t)kind;
}

static void parse_other_attribute(Parser *p, OtherAttr attr, AttrSet *set)
{
    uint32_t numbers[2];
    if (attr == OTHER_ATTR_NOCAPTURE) {
        predates_release(p, RELEASE_OF_CAPTURES);
        set->captures_denied = CAPTURE_ALL;
    } else if (attr == OTHER_ATTR_ALLOCKIND) {
        rare_of(p, set)->alloc_kind = parse_alloc_kind(p);
    } else if (attr == OTHER_ATTR_ALLOCSIZE) {
        RareAttrs *rare = rare_of(p, set);
        for (unsigned i = parse_one_or_two(p, numbers); i--;)
            rare->alloc_size[i] = numbers[i] + 1;
    } else if (attr == OTHER_ATTR_VSCALE_RANGE) {
        RareAttrs *rare = rare_of(p, set);
        rare->vscale_max = numbers[parse_one_or_two(p, numbers) - 1];
        rare->vscale_min = numbers[0];
    } else if (*p->at == '(') {
        skip_group(p);
    } else if (accept_char(p, '=')) {
        skip_token(p);
    }
}

/* Past this many names, the list would cost more than it is worth: no builtin is trusted. */
enum { MOST_NO_BUILTINS = 256 };

static void add_no_builtin(Parser *p, RareAttrs *rare, Str name)
{
    uint32_t count = rare->no_builtin_count;
    if (count == MOST_NO_BUILTINS) {
        rare->no_builtins = true;
        return;
    }
    Str *names = NEW_RAW(p->keep, Str, count + 1);
    for (uint32_t i = 0; i < count; i++)
        names[i] = rare->no_builtin[i];
    names[count] = name;
    rare->no_builtin = names;
    rare->no_builtin_count++;
}

static void parse_string_attribute(Parser *p, AttrSet *set)
{
    Str key = name_unescape(parse_string(p), p->keep);
    Str value = accept_char(p, '=') ? parse_string(p) : STR("");
    if (str_equal(key, STR("alloc-family")))
        rare_of(p, set)->alloc_family = name_unescape(value, p->keep);
    else if (str_equal(key, STR("no-builtins")))
        rare_of(p, set)->no_builtins = true;
    else if (str_has_prefix(key, STR("no-builtin-")))
        add_no_builtin(p, rare_of(p, set), str_skip(key, strlen("no-builtin-")));
    else if (str_equal(key, STR("null-pointer-is-valid")) && str_equal(value, STR("true")))
        set->flags |= ATTR_BIT(NULL_POINTER_IS_VALID);
    else if (str_equal(key, STR("coroutine.presplit")))
        set->flags |= ATTR_BIT(PRESPLITCOROUTINE);
}

/* After a call or a declaration, a word on a new line is more likely a mistake in what follows. */
static bool is_future_attribute(const Parser *p, Word word, AttrPlace place)
{
    if (word.end == p->at || *word.end == ':' || at_integer_type(p) || at_number(p))
        return false;
    return place != ON_FUNCTION || !memchr(p->token_end, '\n', (size_t)(p->at - p->token_end));
}

bool parse_attribute(Parser *p, AttrPlace place, AttrSet *set)
{
    if (*p->at == '"') {
        const char *end = scan_string(p->at, p->end);
        if (end && *end == ':')
            return false;
        parse_string_attribute(p, set);
        return true;
    }
    Word word = peek_word(p);
    if (word.keyword.class > WORD_OLD_PLACES ||
        (word.keyword.class == WORD_UNKNOWN && !is_future_attribute(p, word, place)))
        return false;
    take_word(p, word);
    if (word.keyword.class == WORD_ATTR)
        parse_known_attribute(p, word.keyword.meaning, place, set);
    else if (word.keyword.class == WORD_OLD_PLACES)
        parse_old_memory(p, (OldMemory){ANY_ACCESS, word.keyword.meaning}, set);
    else
        parse_other_attribute(p, word.keyword.meaning, set);
    return true;
}

static bool ranges_equal(const AttrRange *a, const AttrRange *b)
{
    return a == b || (a && b && a->first == b->first && a->last == b->last && a->width == b->width);
}

static uint64_t small_fields(const AttrSet *set)
{
    return map_key(set->pointee.index, (uint32_t)set->memory_denied << 16 |
                                           set->captures_denied << 8 | set->align_log2);
}

static bool sets_equal(const AttrSet *a, const AttrSet *b)
{
    return a->flags == b->flags && a->dereferenceable == b->dereferenceable &&
           a->dereferenceable_or_null == b->dereferenceable_or_null && a->rare == b->rare &&
           small_fields(a) == small_fields(b) && ranges_equal(a->range, b->range);
}

/* Two sets with one hash take turns, which costs memory but no correctness. */
static const AttrSet *shared_set(Parser *p, const AttrSet *set)
{
    if (sets_equal(set, &no_attrs))
        return &no_attrs;
    uint64_t hash = hash_mix(hash_mix(set->flags, (uintptr_t)set->rare), small_fields(set)) +
                    map_key((uint32_t)set->dereferenceable, (uint32_t)set->dereferenceable_or_null);
    if (set->range)
        hash = hash_mix(hash_mix(hash, (uint64_t)set->range->first) + set->range->width,
                        (uint64_t)set->range->last);
    SharedAttrs *shared = &p->shared;
    uint32_t *index = map_entry(&shared->set_by_hash, p->arrays, hash);
    if (*index == MAP_ABSENT || !sets_equal(shared->sets.items[*index], set)) {
        *index = shared->sets.count;
        vec_push(p->arrays, &shared->sets, NEW_COPY(p->keep, AttrSet, set, 1));
    }
    return shared->sets.items[*index];
}

static uint32_t parse_group_number(Parser *p)
{
    const char *at = p->at;
    if (!at_group_reference(p))
        expected(p, "the number of an attribute group, such as `#0`");
    uint64_t number = parse_number_at(p, at + 1);
    if (number > LARGEST_GROUP)
        fail(p->arrays->trap, ERROR_LIMIT, offset_of(p, at),
             "an attribute group's number must be below 2^31; renumber it");
    p->group_limit = MAX_OF(p->group_limit, (uint32_t)number + 1);
    return (uint32_t)number;
}

const AttrGroup *parse_group_reference(Parser *p)
{
    uint32_t index = map_get(&p->text->group_by_number, parse_group_number(p));
    return index == MAP_ABSENT ? NULL : &p->text->groups.items[index];
}

/* Where two sets of one function both speak of memory, LLVM keeps the later one. */
static void overlay(Parser *p, AttrSet *set, const AttrGroup *group)
{
    const RareAttrs *earlier = set->rare;
    const AttrSet *later = group->attrs;
    *set = attrs_union(later, set);
    if (group->states_memory)
        set->memory_denied = later->memory_denied;
    if (earlier && later->rare)
        rare_of(p, set)->no_builtins |= earlier->no_builtins || earlier->no_builtin_count;
}

const AttrSet *parse_attributes(Parser *p, AttrPlace place)
{
    AttrSet set = {0};
    const AttrGroup *last = NULL;
    bool has_more = false; /* than the last group */
    for (;;) {
        if (place == ON_FUNCTION && at_group_reference(p)) {
            const AttrGroup *group = parse_group_reference(p);
            if (group && last) {
                overlay(p, &set, last);
                has_more = true;
            }
            last = group ? group : last;
        } else if (!(place == ON_FUNCTION && at_word(p, "align")) &&
                   parse_attribute(p, place, &set)) {
            has_more = true;
        } else {
            break;
        }
    }
    if (!has_more)
        return last ? last->attrs : &no_attrs;
    if (last)
        overlay(p, &set, last);
    return shared_set(p, &set);
}

/* The phrase runs on to the value's name, so it holds all that the parser looks at. */
const AttrSet *parse_some_value_attributes(Parser *p)
{
    const char *at = p->at;
    size_t length = phrase_length(at, '%', '@', '"');
    if (!length)
        return parse_attributes(p, ON_VALUE);
    MemoEntry *entry = memo_entry(&p->memos->attrs, at, length);
    if (memo_holds(entry, at, length)) {
        p->token_end = entry->next_token ? at + entry->token_end : p->token_end;
        p->at = at + entry->next_token;
        return entry->attrs;
    }
    const AttrSet *set = parse_attributes(p, ON_VALUE);
    if (p->at < at + length && *p->at != '"')
        *entry = (MemoEntry){at, (uint8_t)length, (uint8_t)(p->token_end - at),
                             (uint8_t)(p->at - at), .attrs = set};
    if (p->token_end == at + strlen("noundef") && starts_with(at, "noundef"))
        p->memos->noundef = set;
    return set;
}

/* Can what comes next be a function's attribute or group? */
ALWAYS_INLINE bool may_be_function_attribute(const Parser *p)
{
    if (!char_is(*p->at, CHAR_LETTER))
        return *p->at == '"' || at_group_reference(p);
    return peek_word(p).keyword.class <= WORD_OLD_PLACES;
}

/* Mostly there is one group, or what follows is the next instruction. */
const AttrSet *parse_some_function_attributes(Parser *p)
{
    const char *at = p->at, *token_end = p->token_end;
    const AttrGroup *group = at_group_reference(p) ? parse_group_reference(p) : NULL;
    if (!may_be_function_attribute(p))
        return group ? group->attrs : &no_attrs;
    p->at = at;
    p->token_end = token_end;
    return parse_attributes(p, ON_FUNCTION);
}

void parse_group_definition(Parser *p)
{
    uint32_t number = parse_group_number(p);
    expect_char(p, '=');
    expect_char(p, '{');
    AttrGroup group = {.content.start = offset_of(p, p->at)};
    AttrSet set = {0};
    do
        group.states_memory |= at_word(p, "memory");
    while (parse_attribute(p, IN_GROUP, &set));
    group.attrs = shared_set(p, &set);
    group.content.end = MAX_OF(group.content.start, offset_of(p, p->token_end));
    if (!accept_char(p, '}'))
        expected(p, "an attribute or `}`");
    p->text->groups_end = offset_of(p, p->token_end);

    uint32_t earlier = map_get(&p->text->group_by_number, number);
    if (earlier != MAP_ABSENT) {
        AttrSet both = *p->text->groups.items[earlier].attrs;
        overlay(p, &both, &group);
        group.attrs = shared_set(p, &both);
        group.states_memory |= p->text->groups.items[earlier].states_memory;
    }
    group.earlier = earlier;
    vec_push(p->keep, &p->text->groups, group);
    *map_entry(&p->text->group_by_number, p->keep, number) = p->text->groups.count - 1;
}

static bool lists_equal(const AttrList *a, const AttrList *b)
{
    if (a->function != b->function || a->result != b->result ||
        a->parameter_count != b->parameter_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (a->parameters[i] != b->parameters[i])
            return false;
    return true;
}

const AttrList *attr_list_of(Parser *p, const AttrSet *function, const AttrSet *result,
                             uint32_t base)
{
    uint32_t end = p->attr_stack.count;
    p->attr_stack.count = base;
    while (end > base && p->attr_stack.items[end - 1] == &no_attrs)
        end--;
    if (end == base && function == &no_attrs && result == &no_attrs)
        return &no_attr_list;
    AttrList list = {function, result, end > base ? p->attr_stack.items + base : NULL, end - base};

    uint64_t hash = (uintptr_t)function * GOLDEN_RATIO + (uintptr_t)result;
    for (uint32_t i = 0; i < list.parameter_count; i++)
        hash = hash * GOLDEN_RATIO + (uintptr_t)list.parameters[i];
    SharedAttrs *shared = &p->shared;
    uint32_t *index = map_entry(&shared->list_by_hash, p->arrays, hash);
    if (*index == MAP_ABSENT || !lists_equal(shared->lists.items[*index], &list)) {
        *index = shared->lists.count;
        list.parameters = NEW_COPY(p->keep, const AttrSet *, list.parameters, list.parameter_count);
        vec_push(p->arrays, &shared->lists, NEW_COPY(p->keep, AttrList, &list, 1));
    }
    return shared->lists.items[*index];
}
