#include "text/reader.h"

void note_mention(TextReader *r, const char *name)
{
    uint32_t start = offset_of(&r->parser, name);
    vec_push(r->parser.arrays, &r->rereading->mentions, (Mention){{start, start}, NO_VALUE});
}

static ValueId parse_defined_value(TextReader *r, uint32_t name)
{
    const Local *local = parse_local_at(r, r->parser.start + name);
    bool is_value = id_exists(local->type) && !id_equal(local->type, BLOCK_TYPE);
    return is_value ? (ValueId){local->id} : NO_VALUE;
}

/* The first reading has made every type that this one meets, and has set every hidden use, so the
 * module does not change. */
Rereading text_reread(const Function *function, bool with_mentions, Arena *arena)
{
    Rereading rereading = {0};
    Function copy = *function;
    Builder builder = builder_new((Module *)function->module, arena, arena);
    TextReader *r = text_reader_new(&builder);
    r->rereading = &rereading;
    r->notes_mentions = with_mentions;
    text_read_body(r, &copy, (Arena){.trap = arena->trap});

    for (uint32_t i = 0; i < rereading.mentions.count; i++) {
        Mention *mention = &rereading.mentions.items[i];
        mention->value = parse_defined_value(r, mention->name.start);
        mention->name.end = offset_of(&r->parser, r->parser.token_end);
    }
    for (uint32_t i = 0; i < rereading.records.count; i++) {
        DebugRecord *record = &rereading.records.items[i];
        bool is_local = r->parser.start[record->value] == '%';
        record->local = is_local ? parse_defined_value(r, record->value + 1) : NO_VALUE;
    }
    return rereading;
}
