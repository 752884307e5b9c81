#include "ir/name.h"
#include "text/reader.h"

enum { NUMBER_BATCH = 64, FIRST_SLOTS = 128, LARGEST_NUMBER = NAME_IS_NUMBER - 2 };

void locals_begin(TextReader *r)
{
    Locals *locals = &r->locals;
    Span body = text_function(r->function)->body;
    locals->numbered.count = locals->named.count = locals->slots.count = 0;
    locals->first_uses.count = locals->pending = locals->next_number = 0;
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
                   id_equal(forward->type, TYPE(LABEL)) ? "block" : "value",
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
            vec_push(arrays, &locals->named, (NamedLocal){0});
        }
        return &locals->named.items[*index].local;
    }
    uint32_t more = ((uint32_t)number | (NUMBER_BATCH - 1)) + 1 - locals->numbered.count;
    vec_reserve(arrays, &locals->numbered, more);
    memset(locals->numbered.items + locals->numbered.count, 0, more * sizeof(Local));
    locals->numbered.count += more;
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
    uint32_t count = MAX_OF(FIRST_SLOTS, 4 * locals->slots.count);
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

/* Names have eight bytes that may be read after them. */
ALWAYS_INLINE uint32_t hash_of_name(Str name)
{
    uint64_t hash = name.length;
    for (; name.length > 8; name = (Str){name.bytes + 8, name.length - 8})
        hash = hash_mix(hash, word_head(name.bytes, 8));
    return (uint32_t)hash_mix(hash, word_head(name.bytes, name.length));
}

ALWAYS_INLINE bool names_equal(const char *a, const char *b, size_t length)
{
    return length <= 8 ? word_head(a, length) == word_head(b, length)
                       : word_head(a, 8) == word_head(b, 8) && keyword_tail_equal(a, b, length);
}

static Local *named(TextReader *r, Str name)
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
            *entry =
                (NamedLocal){.hash = hash, .length = (uint32_t)name.length, .name = name.bytes};
            return &entry->local;
        }
        NamedLocal *entry = &locals->named.items[*slot];
        if (entry->hash == hash && entry->length == name.length &&
            names_equal(entry->name, name.bytes, name.length))
            return &entry->local;
    }
}

static __attribute__((noinline)) Str parse_quoted_name(Parser *p)
{
    Str spelled = parse_string(p), raw = name_unescape(spelled, p->arrays);
    if (!raw.length)
        reject(p, spelled.bytes - 1, "a name cannot be empty; leave it out, or use a number");
    if (raw.bytes != spelled.bytes)
        raw.bytes = memcpy(NEW(p->arrays, char, raw.length + 8), raw.bytes, raw.length);
    return raw;
}

static __attribute__((noinline)) Local *parse_named_local(TextReader *r, const char *name)
{
    Parser *p = &r->parser;
    if (*name == '"') {
        p->at = name;
        return named(r, parse_quoted_name(p));
    }
    const char *end = scan_bare(name);
    if (end == name)
        expected(p, "a name");
    advance(p, end);
    return named(r, (Str){name, (size_t)(end - name)});
}

Local *parse_local_at(TextReader *r, const char *name)
{
    if (is_digit(*name)) {
        uint64_t number = parse_number_at(&r->parser, name);
        if (LIKELY(!char_is(*r->parser.token_end, CHAR_BARE)))
            return numbered(r, number);
    }
    return parse_named_local(r, name);
}

uint32_t use_new_local(TextReader *r, Local *local, const char *at, TypeId type)
{
    Parser *p = &r->parser;
    if (!id_equal(local->type, TYPE(VOID)))
        reject(p, at, "`%s` %s type `%s`, but is used here as `%s`; make the two agree",
               show_token(p, at), local->id & PROVISIONAL_FORWARD ? "was first used with" : "has",
               show_type(p, local->type), show_type(p, type));
    *local = (Local){builder_forward(r->builder, type), type};
    vec_push(p->arrays, &r->locals.first_uses, offset_of(p, at));
    r->locals.pending++;
    return local->id;
}

static __attribute__((cold)) _Noreturn void bad_definition(const TextReader *r, const Local *local,
                                                           const char *name, TypeId type)
{
    const Parser *p = &r->parser;
    if (!(local->id & PROVISIONAL_FORWARD))
        reject(p, name ? name : p->at, "`%%%s` is defined twice in this function; rename one",
               name ? show_token(p, name) : "");
    const char *use = p->start + r->locals.first_uses.items[local->id & ~PROVISIONAL_FORWARD];
    reject(p, use, "`%s` has type `%s`, but is used here as `%s`; make the two agree",
           show_token(p, use), show_type(p, type), show_type(p, local->type));
}

/* Numbers must rise. They may leave gaps. */
static uint32_t claim_number(TextReader *r, const char *name, uint64_t number)
{
    Parser *p = &r->parser;
    if (!LIKELY(number == r->locals.next_number && number <= LARGEST_NUMBER)) {
        if (number < r->locals.next_number)
            reject(p, name,
                   "`%%%s` is out of order: the next free number is %u; renumber or name it",
                   show_token(p, name), r->locals.next_number);
        if (number > LARGEST_NUMBER)
            fail(p->arrays->trap, ERROR_LIMIT, offset_of(p, name ? name : p->at),
                 "a value's number must be below 2^31 - 1; renumber or name it");
        needs_release(p, RELEASE_OF_NUMBER_GAPS);
    }
    r->locals.next_number = (uint32_t)number + 1;
    return (uint32_t)number;
}

LocalName define_local(TextReader *r, const char *name, uint32_t id, TypeId type)
{
    Parser *p = &r->parser;
    const char *resume = p->at, *token_end = p->token_end;
    uint64_t number = name ? 0 : r->locals.next_number;
    const char *end = name;
    for (; end && is_digit(*end) && number <= LARGEST_NUMBER; end++)
        number = 10 * number + (uint8_t)(*end - '0');

    Local *local;
    LocalName result;
    if (!name || number > LARGEST_NUMBER || (end > name && !char_is(*end, CHAR_BARE))) {
        result = name_numbered(claim_number(r, name, number));
        local = numbered(r, number);
    } else {
        result = name_spelled_at(offset_of(p, name));
        local = parse_named_local(r, name);
        p->at = resume;
        p->token_end = token_end;
    }
    if (!id_equal(local->type, TYPE(VOID))) {
        if (!(local->id & PROVISIONAL_FORWARD) || !id_equal(local->type, type))
            bad_definition(r, local, name, type);
        builder_forward_at(r->builder, local->id)->target = id;
        r->locals.pending--;
    }
    *local = (Local){id, type};
    if (r->rereading && name)
        note_mention(r, name);
    return result;
}
