/* Dominators, loops, frontiers, post-dominators and cycles of random graphs, against definitions.
 */
#include "cfg/cycles.h"
#include "cfg/frontier.h"
#include "cfg/postdom.h"
#include "harness/graphs.h"

enum { GRAPHS = 1500 };

typedef struct {
    const TestGraph *graph;
    const Function *function;
    const Flow *flow;
    BlockSet reachable;
    Arena scratch;
} Sample;

static void for_random_graphs(Crew *crew, void (*check)(Sample *))
{
    uint64_t seed = 1;
    TestGraph *graphs = NEW_RAW(keep_of(crew), TestGraph, GRAPHS);
    Buffer text = {.arena = keep_of(crew)};
    for (uint32_t g = 0; g < GRAPHS; g++) {
        graphs[g] = random_graph(&seed);
        put_format(&text, "define void @f%u(i8 %%x) {\n", g);
        for (uint32_t b = 0; b < graphs[g].count; b++) {
            put_format(&text, "b%u:\n", b);
            put_test_terminator(&text, &graphs[g], b);
        }
        put(&text, "}\n");
    }
    const Program *program = program_of_bytes(crew, buffer_text(&text), (LoadOptions){0});
    for (uint32_t g = 0; g < GRAPHS; g++)
        check(&(Sample){&graphs[g], &program->module.functions[g], &program->flows[g],
                        reached_from(&graphs[g], ONLY(0), 0), *keep_of(crew)});
}

static BlockSet set_of(BlockList list)
{
    BlockSet set = 0;
    for (uint32_t i = 0; i < list.count; i++)
        set |= ONLY(list.items[i].index);
    return set;
}

static BlockSet dominated_by(const Sample *sample, uint32_t block)
{
    return sample->reachable & ~reached_from(sample->graph, ONLY(0), ONLY(block));
}

static void check_dominators(Sample *sample)
{
    const DomTree *dom = &sample->flow->dom;
    Graph frontiers =
        frontiers_build(dom, &sample->flow->cfg.predecessors, UINT32_MAX, &sample->scratch);
    for (BlockId a = {0}; a.index < sample->graph->count; a.index++) {
        BlockSet below = dominated_by(sample, a.index);
        assert_int_equal(set_of(graph_targets(&frontiers, a)),
                         successors_of(sample->graph, below) & ~(below & ~ONLY(a.index)));
        for (BlockId b = {0}; b.index < sample->graph->count; b.index++) {
            assert_int_equal(dom_dominates(dom, a, b), (below & ONLY(b.index)) != 0);
            if (!below || !(sample->reachable & ONLY(b.index)))
                continue;
            BlockId common = a;
            while (!dom_dominates(dom, common, b))
                common = dom_parent(dom, common);
            assert_int_equal(dom_common(dom, a, b).index, common.index);
        }
    }
}

static void dominators_and_frontiers_match_their_definitions(Crew *crew)
{
    for_random_graphs(crew, check_dominators);
}

/* What the header dominates and can get back to it without leaving that. Empty if nothing can. */
static BlockSet natural_loop(const Sample *sample, uint32_t header)
{
    BlockSet below = dominated_by(sample, header), body = 0;
    for (uint32_t b = 0; b < sample->graph->count; b++) {
        if (successors_of(sample->graph, reached_from(sample->graph, ONLY(b), ~below)) &
            ONLY(header))
            body |= ONLY(b);
    }
    return body;
}

static void check_loop(const Sample *sample, LoopId id, BlockSet body)
{
    const Loop *loop = loop_at(&sample->flow->loops, id);
    assert_int_equal(set_of(loop->blocks), body);
    assert_int_equal(loop->blocks.items[0].index, loop->header.index);
    BlockSet latches = 0;
    uint32_t exits = 0;
    for (uint32_t b = 0; b < sample->graph->count; b++) {
        assert_int_equal(loop_contains(&sample->flow->loops, id, (BlockId){b}), body >> b & 1);
        for (uint32_t s = 0; (body & ONLY(b)) && s < sample->graph->successor_count[b]; s++) {
            exits += !(body & ONLY(sample->graph->successors[b][s]));
            latches |= sample->graph->successors[b][s] == loop->header.index ? ONLY(b) : 0;
        }
    }
    assert_int_equal(set_of(loop->latches), latches);
    assert_int_equal(loop->exit_count, exits);
    for (uint32_t b = 0; b < sample->graph->count; b++)
        assert_int_equal(flow_on_every_round(sample->flow, id, (BlockId){b}),
                         (body & ONLY(b)) && !(latches & ~dominated_by(sample, b)));
}

static void check_loops(Sample *sample)
{
    for (uint32_t b = 0; b < sample->graph->count; b++) {
        LoopId loop = loop_headed_by(&sample->flow->loops, (BlockId){b});
        assert_int_equal(id_exists(loop), natural_loop(sample, b) != 0);
        if (id_exists(loop))
            check_loop(sample, loop, natural_loop(sample, b));
    }
}

static void loops_match_their_definition(Crew *crew)
{
    for_random_graphs(crew, check_loops);
}

static void check_tree(Sample *sample, PostDomPaths paths)
{
    const TestGraph *graph = sample->graph;
    PostDom postdom = postdom_build(sample->function, paths, &sample->scratch);
    Graph controllers = control_dependence_build(&postdom, UINT32_MAX, &sample->scratch);
    BlockSet roots = set_of(postdom.roots);
    assert_int_equal(paths == PATHS_ALL ? roots & graph->returning : roots, graph->returning);
    for (BlockId a = {0}; a.index < graph->count; a.index++) {
        BlockSet above = 0, controlling = 0;
        for (BlockId b = {0}; b.index < graph->count; b.index++) {
            bool leaves = reached_from(graph, ONLY(b.index), 0) & roots;
            assert_true(leaves || paths != PATHS_ALL);
            if (leaves && !(reached_from(graph, ONLY(b.index), ONLY(a.index)) & roots))
                above |= ONLY(b.index);
            assert_int_equal(dom_dominates(&postdom.tree, a, b), above >> b.index & 1);
        }
        for (uint32_t b = 0; b < graph->count; b++) {
            if ((successors_of(graph, ONLY(b)) & above) && (b == a.index || !(above & ONLY(b))))
                controlling |= ONLY(b);
        }
        assert_int_equal(set_of(graph_targets(&controllers, a)), controlling);
    }
}

static void check_post_dominators(Sample *sample)
{
    check_tree(sample, PATHS_THAT_RETURN);
    check_tree(sample, PATHS_ALL);
}

static void post_dominators_and_control_dependence_match_their_definitions(Crew *crew)
{
    for_random_graphs(crew, check_post_dominators);
}

static BlockSet blocks_of(const CycleForest *forest, const Cycle *cycle)
{
    BlockSet set = 0;
    BlockId block = cycle->entries.items[0];
    for (uint32_t i = 0; i < cycle->block_count; i++, block = forest->next[block.index])
        set |= ONLY(block.index);
    return set;
}

/* Each cycle is a strongly connected component of its parent without that one's header. */
static void check_cycles(Sample *sample)
{
    CycleForest forest;
    assert_true(cycles_build(&forest, sample->function, UINT32_MAX, &sample->scratch));
    BlockSet in_cycles = 0;
    bool is_irreducible = false;
    for (uint32_t c = forest.first; c != NO_INDEX; c = cycle_after(&forest, c)) {
        const Cycle *cycle = &forest.cycles[c];
        const Cycle *parent = cycle->parent == NO_INDEX ? NULL : &forest.cycles[cycle->parent];
        BlockSet room = parent ? blocks_of(&forest, parent) & ~ONLY(parent->entries.items[0].index)
                               : sample->reachable;
        BlockSet header = ONLY(cycle->entries.items[0].index), component = 0;
        for (uint32_t b = 0; b < sample->graph->count; b++) {
            if (reached_from(sample->graph, ONLY(b), ~room) & header)
                component |= ONLY(b) & reached_from(sample->graph, header, ~room);
        }
        assert_int_equal(blocks_of(&forest, cycle), component);
        assert_int_equal(set_of((BlockList){cycle->entries.items, cycle->entries.count}),
                         successors_of(sample->graph, sample->reachable & ~component) & component);
        in_cycles |= component;
        is_irreducible |= cycle->entries.count > 1;
    }
    assert_int_equal(sample->flow->loops.has_irreducible, is_irreducible);
    for (uint32_t b = 0; b < sample->graph->count; b++) {
        BlockSet onward = reached_from(sample->graph, successors_of(sample->graph, ONLY(b)), 0);
        assert_int_equal(in_cycles & ONLY(b), onward & sample->reachable & ONLY(b));
    }
}

static void cycles_are_nested_components(Crew *crew)
{
    for_random_graphs(crew, check_cycles);
}

typedef struct {
    Crew *crew;
    Str text;
} Load;

static void load(void *context)
{
    const Load *job = context;
    program_of_bytes(job->crew, job->text, (LoadOptions){0});
}

static void bad_control_flow_is_refused(Crew *crew)
{
    static const char *const rows[][2] = {
        {"a: br label %a", "nothing may branch to the entry block `%a`"},
        {"a: br label %b b: %p = phi i8 [0, %b] ret void",
         "`%p` of `@f` names `%b`, which does not"},
        {"a: br i1 %c, label %b, label %b b: %p = phi i8 [0, %a] ret void",
         "needs a value for each edge from `%a`"},
        {"a: br label %b b: %p = phi i8 [0, %a], [0, %a] ret void", "names `%a` more often"},
        {"a: br i1 %c, label %b, label %b b: %p = phi i8 [0, %a], [1, %a] ret void",
         "has two different values for `%a`"},
        {"a: %v = add i8 %v, 1 ret void", "is not defined on every path to its use in `%a`"},
        {"a: store i8 0, ptr %v %v = alloca i8 ret void",
         "`%v` of `@f` is not defined on every path"},
        {"a: br i1 %c, label %b, label %d b: %v = add i8 1, 1 br label %d d: add i8 %v, 1 ret void",
         "is not defined on every path to its use in `%d`"},
        {"a: br label %b b: add i8 1, 1 %p = phi i8 [0, %a] ret void",
         "must stand at the top of `%b`"},
        {"a: br i1 %c, label %b, label %d b: %v = add i8 1, 1 br label %d "
         "d: %p = phi i8 [%v, %a], [%v, %b] ret void",
         "is not defined on every path to this phi through `%a`"},
        {"a: %v = invoke i8 @g() to label %b unwind label %d b: ret void "
         "d: %e = landingpad i8 cleanup resume i8 %v",
         "is not defined on every path to its use in `%d`"},
    };
    Trap *trap = keep_of(crew)->trap;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Buffer text = {.arena = keep_of(crew)};
        put_format(&text, "declare i8 @g()\ndefine void @f(i1 %%c) personality ptr @g {\n%s\n}\n",
                   rows[i][0]);
        assert_false(trap_run(trap, load, &(Load){crew, buffer_text(&text)}));
        if (!strstr(trap->error.message, rows[i][1]))
            fail_msg("%s: %s", rows[i][0], trap->error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(dominators_and_frontiers_match_their_definitions),
        TEST(loops_match_their_definition),
        TEST(post_dominators_and_control_dependence_match_their_definitions),
        TEST(cycles_are_nested_components),
        TEST(bad_control_flow_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
