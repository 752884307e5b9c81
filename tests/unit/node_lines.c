/* Long runs of metadata, which other threads index ahead of the reader. */
#include "text/node_lines.h"
#include "harness/program.h"
#include "text/source.h"

enum { NODES = 30000, THREADS = 4, ROUNDS = 8 };

/* Node N holds N. Some lines are laid out in ways that the quick scan must leave to the parser. */
static Str nodes_with(const char *intruder, uint64_t *seed, Arena *arena)
{
    static const char *const starts[] = {"= !{", "= distinct !{", "=!{", "= !{\n"};
    static const char *const ends[] = {"}\n", ", !\"a=b\"}\n", "} ; !7 = !{}\n",
                                       "} ",  "}\r\n",         ", !\"}\n!7 = !{}\n!\"}\n"};
    Buffer text = {.arena = arena};
    uint32_t place = NODES / 2 + random_below(seed, NODES / 2);
    for (uint32_t i = 0; i < NODES; i++) {
        bool is_odd = random_below(seed, 300) == 0;
        put_format(&text, "%s!%u %si32 %u%s", i == place ? intruder : "", i,
                   starts[random_below(seed, is_odd ? COUNT_OF(starts) : 2)], i,
                   ends[is_odd ? random_below(seed, COUNT_OF(ends)) : 0]);
    }
    return buffer_text(&text);
}

typedef struct {
    Crew crew;
    Str text;
    const Program *program;
} Attempt;

static void load(void *context)
{
    Attempt *attempt = context;
    attempt->program = program_of_bytes(&attempt->crew, attempt->text, (LoadOptions){0});
}

static void every_node_and_function_is_found(Crew *crew)
{
    Arena *arena = keep_of(crew);
    for (uint64_t seed = 0, round = 0; round < ROUNDS; round++) {
        Attempt attempt = {.text = nodes_with("define void @f() {\nret void\n}\n", &seed, arena)};
        assert_true(crew_init(&attempt.crew, round ? THREADS : 1));
        assert_true(trap_run(&attempt.crew.workers[0].trap, load, &attempt));
        const Module *module = &attempt.program->module;
        assert_int_equal(module->function_count, 1);
        for (uint32_t i = 0; i < NODES; i++) {
            Arena scratch = *arena;
            MetaNode node;
            assert_true(
                meta_read(module, text_node_numbered(text_module(module), i), &node, &scratch));
            assert_true(node.items[0].integer == i);
        }
        crew_release(&attempt.crew);
    }
}

static void a_number_that_comes_twice_is_refused(Crew *crew)
{
    for (uint64_t seed = 0, round = 0; round < ROUNDS; round++) {
        Attempt attempt = {.text = nodes_with("!12 = !{}\n", &seed, keep_of(crew))};
        assert_true(crew_init(&attempt.crew, round ? THREADS : 1));
        Trap *trap = &attempt.crew.workers[0].trap;
        assert_false(trap_run(trap, load, &attempt));
        assert_non_null(strstr(trap->error.message, "`!12` is defined twice"));
        crew_release(&attempt.crew);
    }
}

/* Or else a module could be read, and then refused once `instrument` has added a function. */
static void a_malformed_node_is_passed_over_whatever_the_bodies_look_like(Crew *crew)
{
#define NODES_AND_ONE_LINE "!0 = !]}\n!1 = !{}\ndefine void @f() { ret void }\n"
    assert_int_equal(program_of(crew, NODES_AND_ONE_LINE)->module.function_count, 1);
    const Program *longer = program_of(crew, NODES_AND_ONE_LINE "define void @g() {\nret void\n}");
    assert_int_equal(longer->module.function_count, 2);
}

/* Whether another thread is ready in time is up to chance, so here each piece is. */
static void prepared_runs_equal_scanned_ones(Crew *crew)
{
    Arena *arena = keep_of(crew), scratch = crew->workers[0].scratch;
    Str text = nodes_with("", &(uint64_t){1}, arena);
    text.bytes = memcpy(NEW(arena, char, text.length + INPUT_PADDING), text.bytes, text.length);
    NodeLines prepared = node_lines_new(text, arena), plain = node_lines_new(text, arena);
    for (uint32_t piece = 0; piece < prepared.piece_count; piece++)
        node_lines_prepare(&prepared, piece, arena, scratch);
    uint32_t found = 0;
    for (uint32_t at = 0; at < text.length;) {
        NodeRun a = node_lines_at(&prepared, at, arena), b = node_lines_at(&plain, at, arena);
        assert_true(a.end == b.end && a.first_number == b.first_number && a.count == b.count);
        assert_memory_equal(a.nodes, b.nodes, a.count * sizeof(uint32_t));
        found += a.count;
        const char *next = strstr(text.bytes + at, "\n!");
        at = a.count ? a.end : (uint32_t)(next ? next + 1 - text.bytes : (long)text.length);
    }
    assert_true(found > NODES - NODES / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_node_and_function_is_found), TEST(a_number_that_comes_twice_is_refused),
        TEST(a_malformed_node_is_passed_over_whatever_the_bodies_look_like),
        TEST(prepared_runs_equal_scanned_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
