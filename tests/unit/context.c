/* The forward context of random graphs, against a search of all their paths. Each block is a
 * marker, a call that may or may not stop, and a terminator. */
#include "context/context.h"
#include "harness/graphs.h"

enum { GRAPHS = 3000 };

typedef struct {
    TestGraph graph;
    BlockSet stopping;
    bool will_return; /* so every cycle ends */
} Shape;

static Shape put_shape(Buffer *text, uint32_t number, uint64_t *seed)
{
    Shape shape = {random_graph(seed), .will_return = random_below(seed, 2)};
    put_format(text, "define void @f%u(i8 %%x) %s {\n", number,
               shape.will_return ? "willreturn" : "");
    for (uint32_t b = 0; b < shape.graph.count; b++) {
        bool stops = random_below(seed, 8) == 0;
        shape.stopping |= stops ? ONLY(b) : 0;
        put_format(text, "b%u:\n  %%m%u = add i8 %%x, 1\n  call void @%s()\n", b, b,
                   stops ? "may_throw" : "returns");
        put_test_terminator(text, &shape.graph, b);
    }
    put(text, "}\n");
    return shape;
}

/* Can a defined run from the terminator of `a` do without `b`? */
static bool can_avoid(const Shape *shape, uint32_t a, uint32_t b)
{
    const TestGraph *graph = &shape->graph;
    BlockSet reached = reached_from(graph, successors_of(graph, ONLY(a)), ONLY(b));
    bool avoids = (reached & (shape->stopping | graph->returning)) || (graph->returning & ONLY(a));
    for (uint32_t c = 0; c < graph->count && !shape->will_return; c++)
        avoids |=
            (reached & reached_from(graph, successors_of(graph, ONLY(c)), ONLY(b)) & ONLY(c)) != 0;
    return avoids;
}

static void check_pair(const Shape *shape, Context *context, uint32_t a, uint32_t b,
                       uint32_t *same_value)
{
    const TestGraph *graph = &shape->graph;
    ValueId from = block_terminator(context->function, (BlockId){a});
    ValueId to = {block_at(context->function, (BlockId){b})->first};
    BlockSet onward = successors_of(graph, ONLY(a));
    bool will_run = context_will_run(context, from, to);
    assert_false(will_run && can_avoid(shape, a, b));
    bool has_defined_run = reached_from(graph, onward, 0) & (shape->stopping | graph->returning);
    if (shape->will_return && has_defined_run)
        assert_int_equal(will_run, !can_avoid(shape, a, b));
    if (context_will_run_on(context, from, to)) {
        assert_true(will_run);
        assert_false(reached_from(graph, onward, ONLY(b)) & ONLY(a));
        *same_value += id_exists(loop_of(&context->flow->loops, (BlockId){a}));
    }
}

static void the_context_matches_a_search_of_all_paths(Crew *crew)
{
    uint64_t seed = 2;
    Shape *shapes = NEW_RAW(keep_of(crew), Shape, GRAPHS);
    Buffer text = {.arena = keep_of(crew)};
    for (uint32_t g = 0; g < GRAPHS; g++)
        shapes[g] = put_shape(&text, g, &seed);
    put(&text, "declare void @may_throw()\ndeclare void @returns() nounwind willreturn\n");
    const Program *program = program_of_bytes(crew, buffer_text(&text), (LoadOptions){0});
    Summaries summaries = summaries_declared(&program->module, keep_of(crew));

    uint32_t same_value = 0;
    for (uint32_t g = 0; g < GRAPHS; g++) {
        Arena arena = *keep_of(crew);
        const Function *function = &program->module.functions[g];
        Context *context =
            context_new(function, &program->flows[g], effects_new(function, &summaries, &arena),
                        (Bitset){0}, &arena, NULL);
        for (uint32_t i = 0; i < context->flow->cfg.reachable_count; i++) {
            for (uint32_t b = 0; b < function->block_count; b++)
                check_pair(&shapes[g], context, context->flow->cfg.order[i].index, b, &same_value);
        }
    }
    assert_true(same_value > GRAPHS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(the_context_matches_a_search_of_all_paths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
