/* Adds attributes to headers and calls. Those of a function go into a new group, because the old
 * one may be shared, and would override what is written beside it. */
#include "text/attrs.h"
#include "text/skip.h"
#include "text/types.h"
#include "text/writer.h"

typedef struct {
    const Edit *const *next, *const *end;
} Pending;

static bool is_next(const Pending *pending, Position position)
{
    return pending->next < pending->end && (*pending->next)->position == position;
}

/* Takes the edits at a position, and gives what they add in the file's dialect. */
static AttrSet take_added(const Writer *w, Pending *pending, Position position)
{
    AttrSet added = *(*pending->next++)->attrs;
    while (is_next(pending, position))
        added = attrs_union(&added, (*pending->next++)->attrs);
    return dialect_attrs(&added, position, w->module->release);
}

static void put_old_memory(Buffer *out, uint16_t memory_denied)
{
    static const char *const accesses[] = {" readnone", " readonly", " writeonly", ""};
    static const char *const places[] = {"", " argmemonly", " inaccessiblememonly",
                                         " inaccessiblemem_or_argmemonly"};
    OldMemory memory = old_memory_of(memory_denied);
    put(out, places[memory.places]);
    put(out, accesses[memory.access]);
}

/* Each after a space. */
static void put_added(const Writer *w, Buffer *out, const AttrSet *added)
{
    for (uint64_t rest = attrs_stated(added); rest; rest &= rest - 1) {
        Attr attr = (Attr)__builtin_ctzll(rest);
        bool is_too_new = w->module->release < attr_release(attr);
        if (is_too_new && attr == ATTR_MEMORY) {
            put_old_memory(out, added->memory_denied);
        } else if (is_too_new && attr == ATTR_CAPTURES) {
            put(out, " nocapture");
        } else {
            put_char(out, ' ');
            put_attr(out, added, attr);
        }
    }
}

/* The attributes that the next one would clash with. */
static uint64_t kind_of_next(const Parser *p, AttrPlace place)
{
    Word word = peek_word(p);
    if (word.keyword.class == WORD_OLD_PLACES)
        return ATTR_BIT(MEMORY);
    if (word_is(word, WORD_OTHER_ATTR, OTHER_ATTR_NOCAPTURE))
        return ATTR_BIT(CAPTURES);
    uint64_t bit = word.keyword.class == WORD_ATTR ? (uint64_t)1 << word.keyword.meaning : 0;
    if (bit & ACCESS_ATTRS)
        return place == ON_VALUE ? ACCESS_ATTRS : ATTR_BIT(MEMORY);
    return bit;
}

/* Passes over one attribute, and deletes it if it gives way. False if none comes next. */
static bool pass_attribute(Writer *w, AttrPlace place, uint64_t added)
{
    Parser *p = &w->parser;
    const char *before = p->token_end;
    bool gives_way = added && kind_of_next(p, place) & added;
    if (!parse_attribute(p, place, &(AttrSet){0}))
        return false;
    if (gives_way)
        patch(w, before, p->token_end);
    return true;
}

/* Passes over the attributes of a result, parameter or argument. */
static void patch_value(Writer *w, Pending *pending, Position position)
{
    AttrSet added = is_next(pending, position) ? take_added(w, pending, position) : no_attrs;
    uint64_t stated = attrs_stated(&added);
    while (pass_attribute(w, ON_VALUE, stated)) {
    }
    if (stated)
        put_added(w, patch(w, w->parser.token_end, w->parser.token_end), &added);
}

static void patch_parameters(Writer *w, Pending *pending)
{
    Parser *p = &w->parser;
    const char *open = p->at;
    expect_char(p, '(');
    for (Position i = 0; pending->next < pending->end && !is_next(pending, AT_FUNCTION); i++) {
        if (!list_goes_on(p, ')', (size_t)i))
            break;
        if (is_next(pending, i)) {
            skip_type(p);
            patch_value(w, pending, i);
        }
        skip_to_comma(p);
    }
    p->at = open;
}

/* Copies the attributes of a group that stay: the strings, or the others. */
static void put_kept(Writer *w, const AttrGroup *group, uint64_t added, bool strings)
{
    const TextModule *text = w->parser.text;
    for (; group;
         group = group->earlier == MAP_ABSENT ? NULL : &text->groups.items[group->earlier]) {
        Parser p = parser_at(w->module, group->content.start, w->parser.keep, w->parser.arrays);
        for (;;) {
            const char *start = p.at;
            bool stays = (*start == '"') == strings && !(kind_of_next(&p, IN_GROUP) & added);
            if (!parse_attribute(&p, IN_GROUP, &(AttrSet){0}))
                break;
            if (stays) {
                put_char(&w->groups, ' ');
                put_str(&w->groups, (Str){start, (size_t)(p.token_end - start)});
            }
        }
        if (group->attrs->memory_denied)
            added |= ATTR_BIT(MEMORY); /* it overrides an earlier definition's */
    }
}

/* The number of a group that holds `added`, and what that leaves of `base`, which may be null. */
static uint32_t group_with(Writer *w, const AttrGroup *base, const AttrSet *added)
{
    uint64_t recipe[] = {(uintptr_t)base, added->flags, added->memory_denied};
    Str key = {(const char *)recipe, sizeof recipe};
    uint32_t number = strmap_get(&w->group_by_recipe, key);
    if (number != MAP_ABSENT)
        return number;
    number = w->next_group++;
    *strmap_entry(&w->group_by_recipe, w->parser.arrays, str_copy(w->parser.arrays, key)) = number;
    put_str(&w->groups, w->line_end);
    put_format(&w->groups, "attributes #%u = {", number);
    put_kept(w, base, attrs_stated(added), false);
    put_added(w, &w->groups, added);
    put_kept(w, base, attrs_stated(added), true);
    put(&w->groups, " }");
    return number;
}

/* Of several groups, the last overrides the others, so that one gets the new attributes. Old
 * spellings of `memory` in the others add up with them, to something that is still true. */
static void patch_function(Writer *w, Pending *pending)
{
    Parser *p = &w->parser;
    while (pending->next < pending->end && !is_next(pending, AT_FUNCTION))
        pending->next++;
    AttrSet added = is_next(pending, AT_FUNCTION) ? take_added(w, pending, AT_FUNCTION) : no_attrs;
    uint64_t stated = attrs_stated(&added);
    if (!stated)
        return;
    const AttrGroup *base = NULL;
    const char *start = NULL, *end = NULL, *last = p->token_end;
    for (bool is_alignment = false;; last = is_alignment ? last : p->token_end) {
        is_alignment = at_word(p, "align");
        if (at_group_reference(p)) {
            start = p->at;
            base = parse_group_reference(p);
            end = p->token_end;
        } else if (!pass_attribute(w, ON_FUNCTION, stated)) {
            break;
        }
    }
    uint32_t number = group_with(w, base, &added);
    Buffer *out = start ? patch(w, start, end) : patch(w, last, last);
    put(out, start ? "#" : " #");
    put_unsigned(out, number);
}

static void patch_header(Writer *w, Pending *pending)
{
    const TextFunction *source = text_function(w->function);
    seek(&w->parser, source->result);
    patch_value(w, pending, AT_RESULT);
    seek(&w->parser, source->parameters);
    patch_parameters(w, pending);
    seek(&w->parser, source->attrs);
    patch_function(w, pending);
}

static void patch_call(Writer *w, ValueId call, Pending *pending)
{
    Parser *p = &w->parser;
    seek_operation(w, call);
    if (peek_word(p).keyword.class == WORD_TAIL)
        skip_token(p);
    do
        advance(p, scan_bare(p->at));
    while (peek_word(p).keyword.class == WORD_FLAG);
    parse_convention(p);
    patch_value(w, pending, AT_RESULT);
    parse_address_space(p, 0);
    skip_type(p);
    if (*p->at == '%')
        parse_name(p);
    else
        skip_constant(p);
    patch_parameters(w, pending);
    if (pending->next < pending->end) {
        skip_group(p);
        patch_function(w, pending);
    }
}

void patch_attributes(Writer *w, const Edit *const *edits, uint32_t count)
{
    Pending pending = {edits, edits + count};
    if (id_exists(edits[0]->at))
        patch_call(w, edits[0]->at, &pending);
    else
        patch_header(w, &pending);
}
