/* Attributes outside any module, as a claim spells them. */
#include "text/attrs.h"
#include "text/text.h"

typedef struct {
    Parser parser;
    AttrPlace place;
    AttrSet *set;
} LoneAttrs;

static void parse_lone_attributes(void *context)
{
    LoneAttrs *job = context;
    Parser *p = &job->parser;
    do {
        if (peek_word(p).keyword.class == WORD_UNKNOWN || !parse_attribute(p, job->place, job->set))
            expected(p, "an attribute");
    } while (p->at < p->end);
}

bool text_read_attrs(Str text, bool of_function, AttrSet *set, Arena *arena)
{
    TextModule *source = NEW(arena, TextModule, 1);
    keywords_init(&source->keywords);
    source->has_outline = true;
    char *padded = NEW(arena, char, text.length + INPUT_PADDING);
    if (text.length)
        memcpy(padded, text.bytes, text.length);
    Module module = {
        .input = {padded, text.length}, .types = NEW(arena, Types, 1), .reader_data = source};
    types_init(module.types, layout_parse(STR(""), 0, arena), arena);

    *set = no_attrs;
    LoneAttrs job = {parser_at(&module, 0, arena, arena), of_function ? IN_GROUP : ON_VALUE, set};
    return parser_attempt(arena->trap, parse_lone_attributes, &job);
}
