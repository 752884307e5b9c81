/* The report for people: in the words of the source, wrapped to the terminal. */
#include "explain/words.h"
#include "ir/name.h"
#include "report/facts.h"

typedef enum { PLAIN, STRONG, FAINT, GOOD, BAD } Tone;

static const char *const tone_escape[] = {
    [STRONG] = "\033[1m", [FAINT] = "\033[2m", [GOOD] = "\033[32m", [BAD] = "\033[33m"};

enum { DETAIL_INDENT = 4, HANGING_INDENT = 8 };

typedef struct {
    const Solution *solution;
    TextStyle style;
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

static void write_loops(Json *json, const Function *function, const void *context, Arena *work,
                        Arena scratch)
{
    const Request *request = context;
    const FunctionFacts *facts = solution_facts(request->solution, function->id);
    if (facts->loop_count == 0)
        return;
    Page page = page_new(json->out, request->style, &scratch);
    Words words = words_of(request->solution, function->id, work);
    for (LoopId id = {0}; id.index < facts->loop_count; id.index++) {
        const LoopFacts *loop = &facts->loops[id.index];
        Place place = place_of_loop(function, words.flow, id, work);
        if (place.line)
            put_place(&page.phrase, place);
        else
            put_block_name(&page.phrase, function, loop->header);
        end_phrase(&page, STRONG);
        put(&page.phrase, "in ");
        put_function_words_at(&page.phrase, function, place, work);
        if (id_exists(place.inlined_at)) {
            put(&page.phrase, ", inlined in ");
            put_function_words(&page.phrase, function, work);
        }
        end_phrase(&page, PLAIN);
        put_runs_words(&page.phrase, &words, loop);
        end_line(&page, loop->bounded ? GOOD : BAD);
        write_basis(&page, &words, loop);
    }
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
    Request request = {solution, style};
    Tally tally = facts_tally(solution, selection);
    Page page = page_new(json->out, style, json->string.arena);
    /* Loops come last, so that they are what stays on the screen. */
    const struct {
        const char *title;
        size_t count;
        FunctionWriter *writer;
    } sections[] = {{"New attributes", tally.attrs, write_attrs},
                    {"Loops", tally.loops, write_loops}};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (sections[i].count == 0)
            continue;
        put(&page.phrase, sections[i].title);
        end_line(&page, STRONG);
        report_each(json, selection, sections[i].writer, &request, crew);
        put_char(json->out, '\n');
    }
    write_summary(&page, tally, file);
}
