
#include "ir/verify.h"
#include "text/reader.h"

enum {
    NUMBER_BATCH = 64,
    FIRST_SLOTS = 128,
    MOST_FIRST_SLOTS = 4096,
    LARGEST_NUMBER = NAME_IS_NUMBER - 2
};

void locals_begin(TextReader *r)
{
    Locals *locals = &r->locals;
    Span body = text_function(r->function)->body;
    locals->numbered.count = locals->named.count = locals->slots.count = 0;
    locals->first_uses.count = locals->pending = locals->next_number = locals->quick_limit = 0;
    locals->dense_limit = (body.end - (uint32_t)r->function->offset) / 4 / NUMBER_BATCH;
    locals->dense_limit = (locals->dense_limit + 2) * NUMBER_BATCH;
    locals->far_numbers = (Map){0};
}

void locals_finish(TextReader *r)
{
    for (uint32_t i = 0; r->locals.pending; i++) {
        const Forward *forward = &r->builder->forwards.items[i];
        const char *at = r->parser.start + r->locals.first_uses.items[i];
        if (forward->target == NO_INDEX)
            reject(&r->parser, at, "the %s `%s` is not defined in this function; check its name",
                   id_equal(forward->type, BLOCK_TYPE) ? "block" : "value",
                   show_token(&r->parser, at));
    }
}

static __attribute__((noinline)) Local *new_numbered(TextReader *r, uint64_t number)
{
    Locals *locals = &r->locals;
    Arena *arrays = r->parser.arrays;
    if (number >= locals->dense_limit) {
        uint32_t *index = map_entry(&locals->far_numbers, arrays, number);
        if (*index == MAP_ABSENT) {
            *index = locals->named.count;
            vec_push(arrays, &locals->named, (NamedLocal){.local.type = NO_TYPE});
        }
        return &locals->named.items[*index].local;
    }
    uint32_t more = ((uint32_t)number | (NUMBER_BATCH - 1)) + 1 - locals->numbered.count;
    vec_reserve(arrays, &locals->numbered, more);
    memset(locals->numbered.items + locals->numbered.count, 0xff, more * sizeof(Local));
    locals->numbered.count += more;
    locals->quick_limit = r->notes_mentions ? 0 : locals->numbered.count;
    return &locals->numbered.items[number];
}

ALWAYS_INLINE Local *numbered(TextReader *r, uint64_t number)
{
    if (LIKELY(number < r->locals.numbered.count))
        return &r->locals.numbered.items[number];
    return new_numbered(r, number);
}

static __attribute__((noinline)) void grow_slots(TextReader *r)
{
    Locals *locals = &r->locals;
    uint32_t count = locals->slots.count ? 4 * locals->slots.count : FIRST_SLOTS;
    while (count < MOST_FIRST_SLOTS && count < locals->dense_limit / 2)
        count *= 2; /* the limit grows with the body */
    while (count <= 4 * locals->named.count)
        count *= 2;
    locals->slots.count = 0;
    vec_reserve(r->parser.arrays, &locals->slots, count);
    locals->slots.count = count;
    memset(locals->slots.items, 0xff, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < locals->named.count; i++) {
        uint32_t slot = locals->named.items[i].hash;
        if (!locals->named.items[i].name)
            continue;
        while (locals->slots.items[slot & (count - 1)] != NO_INDEX)
            slot++;
        locals->slots.items[slot & (count - 1)] = i;
    }
}

/* Names have sixteen bytes that may be read after them. Most are no longer than that, and take no
 * branch. */
ALWAYS_INLINE uint32_t hash_of_name(Str name)
{
    const Lanes positions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint64_t hash = 0, last[2];
    for (; name.length > LANES; name = (Str){name.bytes + LANES, name.length - LANES})
        hash = hash_mix(hash, word_at(name.bytes) + GOLDEN_RATIO * word_at(name.bytes + 8));
    Lanes bytes = lanes_at(name.bytes) & (positions < (int8_t)name.length);
    memcpy(last, &bytes, sizeof last);
    return (uint32_t)hash_mix(hash, last[0] + GOLDEN_RATIO * last[1]);
}

ALWAYS_INLINE Local *named(TextReader *r, Str name)
{
    Locals *locals = &r->locals;
    if (4 * locals->named.count >= locals->slots.count)
        grow_slots(r);
    uint32_t hash = hash_of_name(name);
    for (uint32_t i = hash;; i++) {
        uint32_t *slot = &locals->slots.items[i & (locals->slots.count - 1)];
        if (*slot == NO_INDEX) {
            *slot = locals->named.count;
            NamedLocal *entry = vec_extend(r->parser.arrays, &locals->named);
            *entry = (NamedLocal){.local.type = NO_TYPE,
                                  .hash = hash,
                                  .length = (uint32_t)name.length,
                                  .name = name.bytes};
            return &entry->local;
        }
        NamedLocal *entry = &locals->named.items[*slot];
        if (entry->hash == hash && entry->length == name.length &&
            bytes_equal(entry->name, name.bytes, name.length))
            return &entry->local;
    }
}

static __attribute__((noinline)) Str parse_quoted_name(Parser *p)
{
    Str spelled = parse_string(p), raw = name_unescape(spelled, p->arrays);
    if (!raw.length)
        reject(p, spelled.bytes - 1, "a name cannot be empty; leave it out, or use a number");
    if (raw.bytes != spelled.bytes)
        raw.bytes = memcpy(NEW(p->arrays, char, raw.length + LANES), raw.bytes, raw.length);
    return raw;
}

ALWAYS_INLINE Local *parse_named_local(TextReader *r, const char *spelling)
{
    Parser *p = &r->parser;
    Str name = {spelling, 0};
    if (*spelling == '"') {
        p->at = spelling;
        name = parse_quoted_name(p);
    } else {
        name.length = (size_t)(scan_bare(spelling) - spelling);
        if (!name.length)
            expected(p, "a name");
        advance(p, spelling + name.length);
    }
    return named(r, name);
}

/* A label may start with digits and go on with letters. */
ALWAYS_INLINE bool is_number(const char *name)
{
    const char *end = name;
    while (is_digit(*end))
        end++;
    return end > name && !char_is(*end, CHAR_BARE);
}

Local *parse_local_at(TextReader *r, const char *name)
{
    uint32_t number;
    size_t digits = is_digit(*name) ? scan_short_number(name, &number) : 0;
    if (digits && !char_is(name[digits], CHAR_BARE)) {
        advance(&r->parser, name + digits);
        return numbered(r, number);
    }
    return is_number(name) ? numbered(r, parse_number_at(&r->parser, name))
                           : parse_named_local(r, name);
}

static __attribute__((cold)) _Noreturn void wrong_type(const Parser *p, const char *use,
                                                       const char *verb, TypeId actual, TypeId used)
{
    reject(p, use, "`%s` %s type `%s`, but is used here as `%s`; make the two agree",
           show_token(p, use), verb,
           show_type(p, id_equal(actual, BLOCK_TYPE) ? TYPE(LABEL) : actual),
           show_type(p, id_equal(used, BLOCK_TYPE) ? TYPE(LABEL) : used));
}

uint32_t parse_any_local_use(TextReader *r, TypeId type)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    if (r->notes_mentions)
        note_mention(r, at + 1);
    Local *local = is_digit(at[1]) ? parse_local_at(r, at + 1) : parse_named_local(r, at + 1);
    if (id_equal(local->type, type))
        return local->id;
    if (!id_equal(type, BLOCK_TYPE) && !type_has_values(p->module->types, type))
        reject(p, at, "an operand here cannot have the type `%s`", show_type(p, type));
    if (id_exists(local->type))
        wrong_type(p, at, local->id & PROVISIONAL_FORWARD ? "was first used with" : "has",
                   local->type, type);
    *local = (Local){builder_forward(r->builder, type), type};
    vec_push(p->arrays, &r->locals.first_uses, offset_of(p, at));
    r->locals.pending++;
    return local->id;
}

static __attribute__((cold)) _Noreturn void number_too_large(const Parser *p, const char *at)
{
    fail(p->arrays->trap, ERROR_LIMIT, offset_of(p, at),
         "a value's number must be below 2^31 - 1; renumber or name it");
}

NewName parse_any_new_name(TextReader *r, const char *name)
{
    if (!is_number(name)) {
        const NamedLocal *entry = (const NamedLocal *)parse_named_local(r, name);
        return (NewName){name, NO_INDEX, (uint32_t)(entry - r->locals.named.items)};
    }
    uint64_t number = parse_number_at(&r->parser, name);
    if (number > LARGEST_NUMBER)
        number_too_large(&r->parser, name);
    return (NewName){name, (uint32_t)number, 0};
}

/* Numbers must rise. They may leave gaps. */
static Local *claim_number(TextReader *r, NewName name)
{
    Parser *p = &r->parser;
    if (name.number < r->locals.next_number)
        reject(p, name.spelling,
               "`%%%u` is out of order: the next free number is %u; renumber or name it",
               name.number, r->locals.next_number);
    if (name.number > LARGEST_NUMBER)
        number_too_large(p, p->at);
    if (name.number > r->locals.next_number)
        needs_release(p, RELEASE_OF_NUMBER_GAPS);
    r->locals.next_number = name.number + 1;
    return numbered(r, name.number);
}

LocalName define_any_local(TextReader *r, NewName name, uint32_t id, TypeId type)
{
    Parser *p = &r->parser;
    bool is_named = name.number == NO_INDEX;
    Local *local = is_named ? &r->locals.named.items[name.named].local : claim_number(r, name);
    if (id_exists(local->type)) {
        if (!(local->id & PROVISIONAL_FORWARD))
            reject(p, name.spelling, "`%%%s` is defined twice in this function; rename one",
                   show_token(p, name.spelling));
        if (!id_equal(local->type, type))
            wrong_type(p, p->start + r->locals.first_uses.items[local->id & ~PROVISIONAL_FORWARD],
                       "has", type, local->type);
        builder_forward_at(r->builder, local->id)->target = id;
        r->locals.pending--;
    }
    *local = (Local){id, type};
    if (r->notes_mentions && name.spelling)
        note_mention(r, name.spelling);
    return is_named ? name_spelled_at(offset_of(p, name.spelling)) : name_numbered(name.number);
}
