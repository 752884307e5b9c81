#include "report/html.h"

#include "explain/facts.h"
#include "ir/print.h"
#include "report/json_ir.h"
#include "report/pictures.h"
#include "report/why.h"
#include "solve/whole_context.h"
#include "source/symbol.h"
#include "support/file.h"

/* Proofs share premises, so whole ones would make the page quadratic. */
enum { MOST_PROOF_LINES = 60, LARGEST_SOURCE = 16 << 20 };

/* The files under page/, joined by the build. */
static const char page_start[] = {
#include "page.inc"
};

typedef struct {
    const Solution *solution;
    Prover *prover;
    Json json;
    Arena *lasting; /* for as long as the page is written */
    StrMap seen_sources;
    VEC(Place) sources;
} Page;

/* In JSON a `<` can only stand in a string, where its escape means the same and ends no script. */
static void put_in_script(void *out, Str json)
{
    for (const char *angle; (angle = memchr(json.bytes, '<', json.length));) {
        put_str(out, (Str){json.bytes, (size_t)(angle - json.bytes)});
        put(out, "\\u003c");
        json = str_skip(json, (size_t)(angle - json.bytes) + 1);
    }
    put_str(out, json);
}

static void json_index(Json *json, const char *key, uint32_t index, uint32_t origin)
{
    if (index == NO_INDEX)
        json_null(json, key);
    else
        json_number(json, key, index - origin);
}

static void remember_source(Page *page, Place place)
{
    if (!place.line || strmap_get(&page->seen_sources, place.file) != MAP_ABSENT)
        return;
    place.file = str_copy(page->lasting, place.file);
    place.directory = str_copy(page->lasting, place.directory);
    *strmap_entry(&page->seen_sources, page->lasting, place.file) = page->sources.count;
    vec_push(page->lasting, &page->sources, place);
}

static void json_loop(Json *json, Words *words, const LoopFacts *loop)
{
    static const char *const bases[] = {"", "no undefined behaviour", "mustprogress",
                                        "no undefined behaviour, mustprogress"};
    put_runs_words(json_open_string(json, "text"), words, loop);
    json_close_string(json);
    json_number(json, "at",
                block_at(words->body.original, loop->header)->first -
                    words->body.original->argument_count);
    json_open_object(json, "loop");
    json_block_name(json, "header", words->body.original, loop->header);
    json_number(json, "depth", loop->depth);
    json_max(json, loop);
    json_string(json, "rests_on", bases[loop->rests_on & (RESTS_ON_UB | RESTS_ON_PROGRESS)]);
    json_close_object(json);
}

static void json_attr(Json *json, Words *words, const AttrQuestion *question)
{
    Buffer *text = json_open_string(json, "text");
    if (question->position == AT_RESULT) {
        put(text, "result: ");
    } else if (question->position >= 0 && id_exists(question->call)) {
        put_format(text, "argument %d: ", question->position + 1);
    } else if (question->position >= 0) {
        put_value_words(text, words, (ValueId){(uint32_t)question->position});
        put(text, ": ");
    }
    put_attr(text, &question->wanted, question->attr);
    json_close_string(json);
    json_index(json, "at", question->call.index, words->body.original->argument_count);
}

/* The claims about one loop make one fact. Returns how many it took. */
static uint32_t json_fact(Page *page, Words *words, const Claim *claims, uint32_t left)
{
    Json *json = &page->json;
    const Program *program = page->solution->program;
    bool is_loop = claim_is_of_loop(claims);
    uint32_t count = 1 + (is_loop && left > 1 && claim_is_of_loop(claims + 1) &&
                          id_equal(claims[1].block, claims->block));
    json_open_object(json, NULL);
    if (is_loop) {
        LoopId loop = loop_of(&words->flow->loops, claims->block);
        json_loop(json, words,
                  &solution_facts(page->solution, claims->function)->loops[loop.index]);
    } else {
        json_attr(json, words, &claims->attr);
    }
    Place place = place_of_fact(program, claims, words->arena);
    remember_source(page, place);
    json_place(json, "source", place);
    json_open_array(json, "proofs");
    for (uint32_t i = 0; i < count; i++) {
        Arena scratch = *words->arena;
        Proof proof = prover_tell(page->prover, &claims[i], MOST_PROOF_LINES, &scratch);
        report_proof_json(json, program, &proof);
    }
    json_close_array(json);
    json_close_object(json);
    return count;
}

static void json_body(Page *page, const Function *function, const Flow *flow, Arena *arena)
{
    Json *json = &page->json;
    uint32_t origin = function->argument_count;
    json_open_array(json, "blocks");
    for (BlockId id = {0}; id.index < function->block_count; id.index++) {
        json_open_object(json, NULL);
        json_block_name(json, "name", function, id);
        json_index(json, "first", block_at(function, id)->first, origin);
        json_index(json, "end", block_at(function, id)->end, origin);
        json_index(json, "idom", dom_parent(&flow->dom, id).index, 0);
        json_close_object(json);
    }
    json_close_array(json);

    Context *context = solution_context(page->solution, function->id, arena);
    json_open_array(json, "instructions");
    for (ValueId id = {origin}; id.index < function->instruction_end; id.index++) {
        json_open_object(json, NULL);
        put_instruction(json_open_string(json, "text"), function, id);
        json_close_string(json);
        json_number(json, "line", place_of_value(function, id, arena).line);
        bool is_reachable = cfg_is_reachable(&flow->cfg, value_at(function, id)->block);
        json_index(json, "next", is_reachable ? context_next(context, id).index : NO_INDEX, origin);
        json_close_object(json);
    }
    json_close_array(json);
}

static void json_function(Page *page, FunctionId id, const Pictures *pictures, Arena scratch)
{
    Json *json = &page->json;
    Words words = words_of(page->solution, id, &scratch);
    words_read_names(&words);
    json_open_object(json, NULL);
    put_function_words(json_open_string(json, "words"), words.body.original, &scratch);
    json_close_string(json);
    json_body(page, words.body.original, words.flow, &scratch);
    if (pictures && pictures[id.index].flow.length) {
        json_str(json, "flow", pictures[id.index].flow);
        json_str(json, "dominators", pictures[id.index].dominators);
    }
    json_open_array(json, "facts");
    Claims claims = claims_of_function(page->solution, id, &scratch);
    for (uint32_t i = 0; i < claims.count;)
        i += json_fact(page, &words, &claims.items[i], claims.count - i);
    json_close_array(json);
    json_close_object(json);
}

/* A relative path is tried where the compiler ran, and then here. */
static void json_source(Json *json, Place place, Arena scratch)
{
    Str text = {0};
    if (!str_has_prefix(place.file, STR("/"))) {
        Buffer path = {.arena = &scratch};
        put_format(&path, "%s/%s", place.directory.bytes, place.file.bytes);
        text = file_content(str_copy(&scratch, buffer_text(&path)).bytes, LARGEST_SOURCE, &scratch);
    }
    if (!text.length)
        text = file_content(place.file.bytes, LARGEST_SOURCE, &scratch);
    if (!text.length)
        return;
    json_open_object(json, NULL);
    json_str(json, "file", place.file);
    json_str(json, "text", text);
    json_close_object(json);
}

void report_html(Buffer *out, const Solution *solution, Str file, FunctionId only, Worker *worker)
{
    const Module *module = &solution->program->module;
    Arena lasting = worker->work;
    Buffer script = {.arena = &lasting, .drain = put_in_script, .context = out};
    Page page = {
        solution, prover_new(solution, &lasting), json_new(&script, &lasting), &lasting, {0}, {0}};
    const Pictures *pictures = pictures_draw(solution->program, only, &lasting, worker->scratch);

    put_str(out, (Str){page_start, sizeof page_start});
    Json *json = &page.json;
    json_open_object(json, NULL);
    json_str(json, "file", file);
    json_bool(json, "has_graphviz", pictures != NULL);
    json_open_array(json, "functions");
    for (FunctionId id = {0}; id.index < module->function_count; id.index++)
        if (function_at(module, id)->is_defined && (!id_exists(only) || id_equal(id, only)))
            json_function(&page, id, pictures, worker->scratch);
    json_close_array(json);
    json_open_array(json, "sources");
    for (uint32_t i = 0; i < page.sources.count; i++)
        json_source(json, page.sources.items[i], worker->scratch);
    json_close_array(json);
    json_close_object(json);
    buffer_flush(&script);
    put(out, "\n</script>\n</body>\n</html>\n");
}
