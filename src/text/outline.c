/* The grammar of a module's top level. */
#include "ir/name.h"
#include "support/utf8.h"
#include "text/attrs.h"
#include "text/globals.h"
#include "text/node_lines.h"
#include "text/skip.h"
#include "text/text.h"
#include "text/types.h"

/* LLVM numbers its nodes from 0, and each takes more than this many bytes to define. */
enum { BYTES_PER_NODE = 8, NODE_BATCH = 1024 };

static Str parse_assigned_string(Parser *p)
{
    expect_char(p, '=');
    return name_unescape(parse_string(p), p->keep);
}

/* `asm "line"`, or as LLVM 23 has it, `asm(target_cpu: "name") "line" "line"`. */
static void skip_assembly(Parser *p)
{
    expect_word(p, "asm");
    if (*p->at == '(')
        skip_group(p);
    do
        parse_string(p);
    while (*p->at == '"');
}

/* Lines that say something of the whole module. `layout` is null once the layout is fixed. */
static bool parse_setting(Outline *outline, DataLayout *layout)
{
    Parser *p = &outline->parser;
    const char *at = p->at;
    if (accept_word(p, "source_filename")) {
        outline->module->source_filename = parse_assigned_string(p);
    } else if (accept_word(p, "module")) {
        skip_assembly(p);
    } else if (accept_word(p, "deplibs")) {
        expect_char(p, '=');
        skip_group(p);
    } else if (!accept_word(p, "target")) {
        return false;
    } else if (accept_word(p, "triple")) {
        outline->module->triple = parse_assigned_string(p);
    } else {
        expect_word(p, "datalayout");
        if (!layout)
            reject(p, at, "the data layout comes too late; move this line to the top of the file");
        Str text = parse_assigned_string(p);
        if (text.length)
            *layout = layout_parse(text, offset_of(p, at), p->keep);
    }
    return true;
}

/* Grows the table to hold `number`. False if that is too far-flung for it. */
static bool make_room_for_node(Parser *p, uint64_t number)
{
    TextModule *text = p->text;
    if (number < text->nodes.count)
        return true;
    if (number > (p->module->input.length / BYTES_PER_NODE | (NODE_BATCH - 1)))
        return false;
    uint32_t more = ((uint32_t)number | (NODE_BATCH - 1)) + 1 - text->nodes.count;
    vec_reserve(p->keep, &text->nodes, more);
    memset(text->nodes.items + text->nodes.count, 0xff, more * sizeof(uint32_t));
    text->nodes.count += more;
    return true;
}

static void index_node(Parser *p, const char *at, uint64_t number)
{
    uint32_t *entry = make_room_for_node(p, number)
                          ? &p->text->nodes.items[number]
                          : map_entry(&p->text->far_nodes, p->keep, number);
    if (*entry != NO_INDEX)
        reject(p, at, "the metadata `%s` is defined twice; renumber one", show_token(p, at));
    *entry = offset_of(p, p->at);
}

static bool has_free_numbers(Parser *p, const NodeRun *run)
{
    if (!make_room_for_node(p, run->first_number + run->count - 1))
        return false;
    uint32_t all = NO_INDEX;
    for (uint32_t i = 0; i < run->count; i++)
        all &= p->text->nodes.items[run->first_number + i];
    return all == NO_INDEX;
}

/* Takes the lines that are laid out as LLVM does it. A number that is amiss spoils the guess. */
static void index_node_lines(Outline *outline, NodeLines *lines, Arena scratch)
{
    Parser *p = &outline->parser;
    for (;;) {
        Arena inner = scratch;
        NodeRun run = node_lines_at(lines, offset_of(p, p->at), &inner);
        if (!run.count)
            return;
        if (!has_free_numbers(p, &run)) {
            outline->guesses_nodes = false;
            return;
        }
        memcpy(p->text->nodes.items + run.first_number, run.nodes, run.count * sizeof(uint32_t));
        p->at = p->start + run.end;
    }
}

static void parse_metadata_definition(Parser *p)
{
    const char *at = p->at;
    if (LIKELY(is_digit(at[1]))) {
        uint64_t number = parse_number_at(p, at + 1);
        expect_char(p, '=');
        accept_word(p, "distinct");
        if (at_word(p, "metadata"))
            reject(p, at, "this is IR of LLVM 3.5 or older; write it again with a later release");
        index_node(p, at, number);
    } else {
        Str name = parse_metadata_name(p);
        expect_char(p, '=');
        if (str_equal(name, STR("llvm.module.flags")))
            vec_push(p->keep, &p->text->module_flags, (MetaId){offset_of(p, p->at)});
        else if (str_equal(name, STR("llvm.ident")))
            vec_push(p->keep, &p->text->idents, (MetaId){offset_of(p, p->at)});
    }
    skip_metadata(p);
}

/* `$name = comdat any` */
static void skip_comdat(Parser *p)
{
    parse_name(p);
    expect_char(p, '=');
    expect_word(p, "comdat");
    skip_token(p);
}

/* `^0 = module: (...)` or `^1 = flags: 8` */
static void skip_summary(Parser *p)
{
    if (!p->text->summary)
        p->text->summary = offset_of(p, p->at);
    parse_name(p);
    expect_char(p, '=');
    skip_token(p);
    expect_char(p, ':');
    if (*p->at == '(')
        skip_group(p);
    else
        parse_number(p);
}

/* Its operands end with a list of indices, the first group in braces after a comma. */
static void parse_use_list_order(Parser *p)
{
    Span span = {offset_of(p, p->at), 0};
    while (*p->at != ',' || *after_comma(p) != '{') {
        if (*p->at == '(' || *p->at == '{')
            skip_group(p);
        else
            skip_token(p);
    }
    expect_char(p, ',');
    skip_group(p);
    span.end = offset_of(p, p->token_end);
    vec_push(p->keep, &p->text->use_lists, span);
}

static __attribute__((cold)) _Noreturn void no_entity(const Outline *outline, const char *first)
{
    const Parser *p = &outline->parser;
    if (p->at != first)
        expected(p, "a function, a global, a type or metadata");
    if (*p->at == '.')
        reject(p, p->at,
               "this looks like assembly, not LLVM IR; add -emit-llvm to clang's options");
    if (at_word(p, "fn") || at_word(p, "use") || at_word(p, "pub") || starts_with(p->at, "#[") ||
        starts_with(p->at, "#![") || starts_with(p->at, "//!"))
        reject(p, p->at,
               "this looks like Rust source, not LLVM IR; run `rustc --emit=llvm-ir` on it");
    reject(p, p->at,
           "this is not LLVM IR, which cannot start with `%s`; if it is C or C++ source, run "
           "`clang -S -emit-llvm` on it",
           show_token(p, p->at));
}

static bool parse_worded_entity(Outline *outline)
{
    Parser *p = &outline->parser;
    if (at_word(p, "define") || at_word(p, "declare"))
        parse_function(outline);
    else if (accept_word(p, "attributes"))
        parse_group_definition(p);
    else if (at_word(p, "uselistorder") || at_word(p, "uselistorder_bb"))
        parse_use_list_order(p);
    else
        return parse_setting(outline, NULL);
    return true;
}

static void parse_entities(Outline *outline, const char *first, NodeLines *lines, Arena scratch)
{
    Parser *p = &outline->parser;
    while (p->at < p->end) {
        if (*p->at == '!' && outline->guesses_nodes)
            index_node_lines(outline, lines, scratch);
        if (*p->at == '!')
            parse_metadata_definition(p);
        else if (*p->at == '@')
            parse_variable_or_alias(outline);
        else if (*p->at == '%')
            parse_type_definition(p);
        else if (*p->at == '$')
            skip_comdat(p);
        else if (*p->at == '^')
            skip_summary(p);
        else if (!parse_worded_entity(outline))
            no_entity(outline, first);
    }
}

/* Each flag is a tuple of its behaviour, its name and its value. */
static bool has_flag(const Module *module, Str name, Arena scratch)
{
    NodeList flags = text_listed_nodes(module, &text_module(module)->module_flags, &scratch);
    for (uint32_t i = 0; i < flags.count; i++) {
        Arena inner = scratch;
        MetaNode flag;
        if (module->lazy->node(module, flags.items[i], &flag, &inner) && flag.item_count == 3 &&
            str_equal(flag.items[1].string, name) && flag.items[2].integer)
            return true;
    }
    return false;
}

static void read_outline(Module *module, Guesses guesses, NodeLines *lines, Worker *worker)
{
    Arena *keep = &worker->keep, arrays = worker->work;
    TextModule *text = module->reader_data = NEW(keep, TextModule, 1);
    module->lazy = &text_lazy_reader;
    keywords_init(&text->keywords);
    size_t start = utf8_mark_length(module->input);
    Outline outline = {.parser = parser_at(module, start, keep, &arrays),
                       .module = module,
                       .guesses_nodes = guesses >= GUESS_NODES,
                       .guesses_bodies = guesses == GUESS_NODES_AND_BODIES};
    Parser *p = &outline.parser;
    p->memos = NEW(&arrays, Memos, 1);

    const char *first = p->at;
    DataLayout layout = {0};
    while (parse_setting(&outline, &layout)) {
    }
    module->types = NEW(keep, Types, 1);
    types_init(module->types,
               layout.pointers.count ? layout : layout_of_triple(module->triple, keep), keep);
    parse_entities(&outline, first, lines, worker->scratch);
    lines->reached = lines->piece_count;

    finish_type_definitions(p, worker->scratch);
    while (text->dense_nodes < text->nodes.count &&
           text->nodes.items[text->dense_nodes] != NO_INDEX)
        text->dense_nodes++;
    text->has_outline = true;
    finish_globals(&outline);
    parser_publish(p);
    module->semantic_interposition =
        has_flag(module, STR("SemanticInterposition"), worker->scratch);
}

typedef struct {
    Module *module;
    Guesses guesses;
    NodeLines lines;
} OutlineJob;

static void read_or_work_ahead(void *context, uint32_t item, Worker *worker)
{
    OutlineJob *job = context;
    if (item == 0)
        read_outline(job->module, job->guesses, &job->lines, worker);
    else
        node_lines_prepare(&job->lines, job->lines.piece_count - item, &worker->keep,
                           worker->scratch);
}

void text_read_outline(Module *module, Guesses guesses, Crew *crew)
{
    OutlineJob job = {module, guesses, node_lines_new(module->input, &crew->workers[0].keep)};
    crew_run(crew, guesses >= GUESS_NODES ? job.lines.piece_count : 1, read_or_work_ahead, &job);
}
