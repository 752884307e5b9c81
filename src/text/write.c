#include <stdlib.h>

#include "ir/dialect.h"
#include "text/text.h"
#include "text/writer.h"

Buffer *patch(Writer *w, const char *start, const char *end)
{
    Patch added = {.replaced = {offset_of(&w->parser, start), offset_of(&w->parser, end)},
                   .text.start = (uint32_t)w->texts.length,
                   .order = w->patches.count};
    vec_push(w->parser.arrays, &w->patches, added);
    return &w->texts;
}

void seek_operation(Writer *w, ValueId instruction)
{
    Parser *p = &w->parser;
    advance(p, instruction_start(w, instruction));
    if (*p->at == '%') {
        parse_name(p);
        expect_char(p, '=');
    }
}

void put_lines(const Writer *w, Buffer *out, Str lines)
{
    while (lines.length) {
        const char *newline = memchr(lines.bytes, '\n', lines.length);
        Str line = {lines.bytes, newline ? (size_t)(newline - lines.bytes) : lines.length};
        put_str(out, line);
        put_str(out, w->line_end);
        lines = str_skip(lines, line.length + (newline != NULL));
    }
}

void put_flags(Buffer *out, Opcode op, uint16_t flags)
{
    static const struct {
        uint16_t flag;
        const char *spelling;
    } words[] = {{FLAG_NUW, " nuw"},           {FLAG_NSW, " nsw"},   {FLAG_EXACT, " exact"},
                 {FLAG_DISJOINT, " disjoint"}, {FLAG_NNEG, " nneg"}, {FLAG_SAMESIGN, " samesign"}};
    if (op == OP_GEP && flags & FLAG_NSW) {
        put(out, flags & FLAG_INBOUNDS ? " inbounds" : " nusw");
        flags &= ~FLAG_NSW;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (flags & words[i].flag)
            put(out, words[i].spelling);
}

static void patch_flags(Writer *w, ValueId instruction, uint16_t added)
{
    Parser *p = &w->parser;
    const Value *value = value_at(w->function, instruction);
    uint16_t flags = value->flags | added | (added & FLAG_INBOUNDS ? FLAG_NSW : 0);
    flags = value->flags | dialect_flags(value->op, flags, w->module->release);
    if (flags == value->flags)
        return;
    seek_operation(w, instruction);
    advance(p, scan_bare(p->at));
    const char *start = p->token_end;
    for (Word word; (word = peek_word(p)).keyword.class == WORD_FLAG;) {
        advance(p, word.end);
        if (!(word.keyword.meaning & ~FLAG_FAST_MATH)) /* these stay, and must come first */
            start = p->token_end;
    }
    put_flags(patch(w, start, p->token_end), value->op, flags);
}

static void drop_tail(Writer *w, ValueId call)
{
    seek_operation(w, call);
    const char *start = w->parser.at;
    if (accept_word(&w->parser, "tail"))
        patch(w, start, w->parser.at);
}

static void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    for (size_t i = 1; i < count; i++) {
        if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
            qsort(items, count, size, compare);
            return;
        }
    }
}

/* The edits that leave each instruction in its place. */
static void patch_annotations(Writer *w, const FunctionEdits *edits, Arena scratch)
{
    const Edit **sorted = edits_in_order(edits, &scratch);
    uint32_t count = 0;
    for (uint32_t i = 0; i < edits->count; i++)
        if (sorted[i]->kind <= EDIT_DROP_TAIL)
            sorted[count++] = sorted[i];

    for (uint32_t first = 0, end; first < count; first = end) {
        const Edit *edit = sorted[first];
        uint16_t flags = 0;
        for (end = first;
             end < count && id_equal(sorted[end]->at, edit->at) && sorted[end]->kind == edit->kind;
             end++)
            flags |= sorted[end]->flags;
        if (edit->kind == EDIT_ATTRS)
            patch_attributes(w, sorted + first, end - first);
        else if (edit->kind == EDIT_FLAGS)
            patch_flags(w, edit->at, flags);
        else
            drop_tail(w, edit->at);
    }
}

/* At one place, insertions come first, and then the longest replacement. */
static int compare_patches(const void *first, const void *second)
{
    const Patch *a = first, *b = second;
    uint64_t a_key = map_key(a->replaced.start, a->replaced.start - a->replaced.end);
    uint64_t b_key = map_key(b->replaced.start, b->replaced.start - b->replaced.end);
    if (a_key == b_key) {
        a_key = a->order;
        b_key = b->order;
    }
    return (a_key > b_key) - (a_key < b_key);
}

typedef struct {
    Buffer *out;
    const char *input;
    uint32_t copied; /* the input before this is dealt with */
} Copier;

static void copy_until(Copier *copier, uint32_t end)
{
    put_bulk(copier->out, (Str){copier->input + copier->copied, end - copier->copied});
    copier->copied = end;
}

static void apply_patches(Writer *w, Copier *copier)
{
    Patch *patches = w->patches.items;
    uint32_t count = w->patches.count;
    for (uint32_t i = 0; i < count; i++)
        patches[i].text.end = i + 1 < count ? patches[i + 1].text.start : (uint32_t)w->texts.length;
    sort(patches, count, sizeof *patches, compare_patches);
    for (uint32_t i = 0; i < count; i++) {
        Span text = patches[i].text;
        if (patches[i].replaced.start < copier->copied)
            continue;
        copy_until(copier, patches[i].replaced.start);
        copier->copied = patches[i].replaced.end;
        bool is_deletion = text.end == text.start;
        if (!is_deletion)
            put_str(copier->out, (Str){w->texts.bytes + text.start, text.end - text.start});
        /* The input needs no blank after a bracket, as in `dereferenceable(8)ptr`; a word does. */
        const char *next = copier->input + copier->copied;
        bool may_end_in_word = is_deletion ? copier->copied && next[-1] == ')'
                                           : char_is(w->texts.bytes[text.end - 1], CHAR_BARE);
        if (may_end_in_word && char_is(*next, CHAR_BARE))
            put_char(copier->out, ' ');
    }
    w->patches.count = 0;
    w->texts.length = 0;
}

static bool changes_instructions(const FunctionEdits *edits)
{
    for (uint32_t i = 0; i < edits->count; i++)
        if (edits->items[i].kind > EDIT_DROP_TAIL)
            return true;
    return false;
}

static void delete_span(Writer *w, Span span)
{
    if (span.end > span.start)
        patch(w, w->parser.start + span.start, w->parser.start + span.end);
}

/* A `uselistorder` must count every use of its value, so when uses change they all go. */
static void write_functions(Writer *w, const Edits *edits, Copier *copier, Arena scratch)
{
    const Module *module = w->module;
    const TextModule *text = text_module(module);
    bool uses_change = false;
    for (uint32_t i = 0; edits->functions && i < module->function_count && !uses_change; i++)
        uses_change = changes_instructions(&edits->functions[i]);

    uint32_t list = uses_change ? 0 : text->use_lists.count;
    for (uint32_t i = 0; edits->functions && i < module->function_count; i++) {
        w->function = &module->functions[i];
        const TextFunction *source = text_function(w->function);
        if (!source->result)
            continue;
        while (list < text->use_lists.count && text->use_lists.items[list].start < source->result)
            delete_span(w, text->use_lists.items[list++]);
        if (uses_change)
            delete_span(w, source->use_lists);
        patch_annotations(w, &edits->functions[i], scratch);
        if (changes_instructions(&edits->functions[i]))
            patch_instructions(w, &edits->functions[i], scratch);
        apply_patches(w, copier);
    }
    while (list < text->use_lists.count)
        delete_span(w, text->use_lists.items[list++]);
}

static Str line_end_of(Str input)
{
    const char *newline = memchr(input.bytes, '\n', input.length);
    return newline && newline > input.bytes && newline[-1] == '\r' ? STR("\r\n") : STR("\n");
}

void text_write(const Module *module, const Edits *edits, Buffer *out, Worker *worker)
{
    Arena arrays = worker->work;
    TextModule *text = text_module(module);
    Str input = module->input;
    Writer w = {.module = module,
                .line_end = line_end_of(input),
                .parser = parser_at(module, input.length, &arrays, &arrays),
                .texts.arena = &arrays,
                .next_group = atomic_load(&text->group_limit),
                .groups.arena = &arrays};
    Copier copier = {out, input.bytes, 0};
    write_functions(&w, edits, &copier, worker->scratch);

    /* New groups follow the old ones, unless those have gone by. Each has a line end before it. */
    Str groups = buffer_text(&w.groups);
    if (text->groups_end > copier.copied) {
        const char *place = input.bytes + text->groups_end;
        put_str(patch(&w, place, place), groups);
        groups.length = 0;
    }
    apply_patches(&w, &copier);

    /* After a summary, LLVM's parser no longer knows a label. */
    uint32_t end = text->summary > copier.copied ? text->summary : (uint32_t)input.length;
    copy_until(&copier, end);
    put_str(out, groups);
    bool ends_in_line = groups.length || (end && input.bytes[end - 1] != '\n');
    if (ends_in_line && (groups.length || edits->appendix.length))
        put_str(out, w.line_end);
    put_lines(&w, out, edits->appendix);
    copy_until(&copier, (uint32_t)input.length);
}
