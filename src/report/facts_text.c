/* The report for people: in the words of the source, wrapped to the terminal. */
#include <stdlib.h>

#include "explain/words.h"
#include "ir/name.h"
#include "report/facts.h"
#include "source/symbol.h"
#include "support/printable.h"

typedef enum { PLAIN, STRONG, FAINT, GOOD, BAD } Tone;

static const char *const tone_escape[] = {
    [STRONG] = "\033[1m", [FAINT] = "\033[2m", [GOOD] = "\033[32m", [BAD] = "\033[33m"};

enum { DETAIL_INDENT = 4, HANGING_INDENT = 8 };

typedef struct {
    const Solution *solution;
    TextStyle style;
    const Names **names; /* by FunctionId: those that were read for its loops, or null */
} Request;

/* A line is made of phrases. Each is put together in `phrase`, and then set by `end_phrase`. */
typedef struct {
    Buffer *out;
    TextStyle style;
    Buffer phrase;
    size_t column;
    unsigned gap; /* spaces that are owed before the next word */
} Page;

static Page page_new(Buffer *out, TextStyle style, Arena *arena)
{
    return (Page){.out = out, .style = style, .phrase = {.arena = arena}};
}

/* In characters. A space in brackets is no place to break, unless the word would get too long. */
static Str first_word(Str text, size_t *width)
{
    enum { LONGEST_GROUP = 40 };
    size_t length = 0;
    int open = 0;
    for (*width = 0; length < text.length; length++) {
        char byte = text.bytes[length];
        if (byte == ' ' && (open <= 0 || *width >= LONGEST_GROUP))
            break;
        open += (byte == '(') - (byte == ')');
        *width += (byte & 0xc0) != 0x80;
    }
    return (Str){text.bytes, length};
}

static void set_word(Page *page, Str word, size_t width)
{
    if (page->style.columns && page->column > HANGING_INDENT &&
        page->column + page->gap + width > page->style.columns) {
        put_char(page->out, '\n');
        page->column = 0;
        page->gap = HANGING_INDENT;
    }
    put_str(page->out, (Str){"        ", page->gap});
    put_str(page->out, word);
    page->column += page->gap + width;
}

static void end_phrase(Page *page, Tone tone)
{
    bool coloured = page->style.colour && tone != PLAIN;
    put(page->out, coloured ? tone_escape[tone] : "");
    for (Str rest = buffer_text(&page->phrase); rest.length; page->gap = 1) {
        size_t width = 0;
        Str word = page->style.columns ? first_word(rest, &width) : rest;
        set_word(page, word, width);
        rest = str_skip(rest, MIN_OF(word.length + 1, rest.length));
    }
    put(page->out, coloured ? "\033[0m" : "");
    page->phrase.length = 0;
    page->gap = 2;
}

static void end_line(Page *page, Tone tone)
{
    end_phrase(page, tone);
    put_char(page->out, '\n');
    page->column = page->gap = 0;
}

static Buffer *start_detail(Page *page)
{
    page->gap = DETAIL_INDENT;
    return &page->phrase;
}

static void write_basis(Page *page, Words *words, const LoopFacts *loop)
{
    static const char *const assumption[] = {
        [RESTS_ON_UB] = "no undefined behaviour",
        [RESTS_ON_PROGRESS] = "forward progress",
        [RESTS_ON_UB | RESTS_ON_PROGRESS] = "no undefined behaviour, and forward progress",
    };
    if (!loop->bounded) {
        put_loop_obstacle(start_detail(page), words, loop);
        end_line(page, PLAIN);
    }
    if (loop->rests_on) {
        put(start_detail(page), "assumes ");
        put(&page->phrase, assumption[loop->rests_on]);
        end_line(page, FAINT);
    }
}

static void write_loop(Page *page, Words *words, const LoopFacts *loop, Place place)
{
    const Function *function = words->body.original;
    if (place.line)
        put_place(&page->phrase, place);
    else
        put_block_name(&page->phrase, function, loop->header);
    end_phrase(page, STRONG);
    put(&page->phrase, "in ");
    put_function_words_at(&page->phrase, function, place, words->arena);
    if (id_exists(place.inlined_at)) {
        put(&page->phrase, ", inlined in ");
        put_function_words(&page->phrase, function, words->arena);
    }
    end_phrase(page, PLAIN);
    put_runs_words(&page->phrase, words, loop);
    end_line(page, loop->bounded ? GOOD : BAD);
    write_basis(page, words, loop);
}

/* The lines about one loop. */
typedef struct {
    bool in_main_file;
    Str file;
    uint32_t line, column;
    size_t start, end; /* in the draft */
} Entry;

static int compare_numbers(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* By file and line, with headers before the main file. Without places, as in the module. */
static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    size_t common = MIN_OF(a->file.length, b->file.length);
    int order = compare_numbers(a->in_main_file, b->in_main_file);
    order = order || !common ? order : memcmp(a->file.bytes, b->file.bytes, common);
    order = order ? order : compare_numbers(a->file.length, b->file.length);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : compare_numbers(a->column, b->column);
    return order ? order : compare_numbers(a->start, b->start);
}

typedef struct {
    Str text;
    const Entry *entries; /* in the order in which they are to be shown */
} Draft;

static Draft draft_loops(Request *request, Selection selection, size_t count, Arena *arena,
                         Arena work)
{
    const Solution *solution = request->solution;
    Buffer text = {.arena = arena};
    Page page = page_new(&text, request->style, arena);
    Entry *entries = NEW_RAW(arena, Entry, count), *entry = entries;
    for (FunctionId id = {selection.first}; id.index < selection.end; id.index++) {
        const FunctionFacts *facts = solution_facts(solution, id);
        if (facts->loop_count == 0)
            continue;
        Arena for_function = work;
        Words words = words_of(solution, id, &for_function);
        for (LoopId loop = {0}; loop.index < facts->loop_count; loop.index++, entry++) {
            Place place = place_of_loop(facts->body.original, words.flow, loop, arena);
            SourceLine in_main = {selection.module->source_filename, place.line, 0};
            *entry = (Entry){place.line && place_is_on(place, in_main), place.file, place.line,
                             place.column, text.length};
            write_loop(&page, &words, &facts->loops[loop.index], place);
            entry->end = text.length;
        }
        request->names[id.index] = words_copy_names(&words, arena);
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    return (Draft){buffer_text(&text), entries};
}

static void put_attrs(Buffer *out, const AttrSet *set)
{
    for (uint64_t rest = attrs_stated(set); rest;) {
        put_attr(out, set, (Attr)__builtin_ctzll(rest));
        rest &= rest - 1;
        put(out, rest ? " " : "");
    }
}

static void put_counted(Buffer *out, size_t count, const char *noun)
{
    put_unsigned(out, count);
    put_char(out, ' ');
    put(out, noun);
    put(out, count == 1 ? "" : "s");
}

static void write_attrs_heading(Page *page, const Function *function, const FunctionFacts *facts,
                                Arena *work)
{
    Place place = place_of_function(function, work);
    if (place.line) {
        put_place(&page->phrase, place);
        end_phrase(page, STRONG);
    }
    put_function_words(&page->phrase, function, work);
    end_phrase(page, place.line ? PLAIN : STRONG);
    for (uint32_t i = 0; i < facts->attr_count && !id_exists(facts->attrs[i].call); i++)
        if (facts->attrs[i].position == AT_FUNCTION)
            put_attrs(&page->phrase, facts->attrs[i].added);
    end_line(page, GOOD);
}

static void write_attrs(Json *json, const Function *function, const void *context, Arena *work,
                        Arena scratch)
{
    const Request *request = context;
    const FunctionFacts *facts = solution_facts(request->solution, function->id);
    if (facts->attr_count == 0)
        return;
    Page page = page_new(json->out, request->style, &scratch);
    Words words = words_of(request->solution, function->id, work);
    words.names = request->names[function->id.index];
    write_attrs_heading(&page, function, facts, work);
    size_t unlisted = 0;
    for (const NewAttrs *news = facts->attrs; news < facts->attrs + facts->attr_count; news++) {
        bool of_call = id_exists(news->call);
        if (of_call && !request->style.with_calls) {
            unlisted += int_count_ones(attrs_stated(news->added));
        } else if (of_call || news->position != AT_FUNCTION) {
            ValueId call = of_call ? body_value(&facts->body, news->call) : NO_VALUE;
            put_position_words(start_detail(&page), &words, call, news->position);
            end_phrase(&page, PLAIN);
            put_attrs(&page.phrase, news->added);
            end_line(&page, GOOD);
        }
    }
    if (unlisted) {
        put_counted(start_detail(&page), unlisted, "attribute");
        put(&page.phrase, " on its calls");
        end_line(&page, FAINT);
    }
}

static void write_summary(Page *page, Tally tally, Str file)
{
    Buffer *phrase = &page->phrase;
    if (tally.irreducible) {
        put(phrase, "A cycle with several entries has no known bound, in ");
        put_counted(phrase, tally.irreducible, "function");
        put(phrase, ". `irfacts cfg` lists such cycles.");
        end_line(page, BAD);
    }
    put_printable(phrase, file);
    put(phrase, ": ");
    put_counted(phrase, tally.functions, "function");
    put(phrase, ", ");
    put_counted(phrase, tally.loops, "loop");
    if (tally.loops)
        put_format(phrase, " (%zu bounded, %zu counted exactly)", tally.bounded, tally.exact);
    put(phrase, ", ");
    put_counted(phrase, tally.attrs, "new attribute");
    end_line(page, STRONG);
    if (tally.functions && !tally.has_debug_info) {
        put(phrase,
            "There is no debug information. Compile with -g to see source lines and names.");
        end_line(page, PLAIN);
    }
}

void report_facts_text(Json *json, const Solution *solution, Selection selection, Str file,
                       TextStyle style, Crew *crew)
{
    Arena *arena = json->string.arena;
    Request request = {solution, style, NEW(arena, const Names *, selection.end)};
    Tally tally = facts_tally(solution, selection);
    Draft loops = draft_loops(&request, selection, tally.loops, arena, crew->workers[0].work);
    Page page = page_new(json->out, style, arena);
    if (tally.attrs) {
        put(&page.phrase, "New attributes");
        end_line(&page, STRONG);
        report_each(json, selection, write_attrs, &request, crew);
        put_char(json->out, '\n');
    }
    /* Loops come last, so that they are what stays on the screen. */
    if (tally.loops) {
        put(&page.phrase, "Loops");
        end_line(&page, STRONG);
        for (const Entry *entry = loops.entries; entry < loops.entries + tally.loops; entry++)
            put_str(json->out, (Str){loops.text.bytes + entry->start, entry->end - entry->start});
        put_char(json->out, '\n');
    }
    write_summary(&page, tally, file);
}
