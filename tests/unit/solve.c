/* The solver and `annotate` as a whole: threads, long chains, and a second run on the output. */
#include "effects/call_graph.h"
#include "harness/program.h"
#include "rewrite/rewrite.h"

static Str annotated(const Program *program, Crew *crew)
{
    const Solution *solution = solve(program, (SolveOptions){0}, crew);
    Edits edits = rewrite_module(solution, REWRITE_BIT(ATTRS), crew);
    Buffer out = {.arena = keep_of(crew)};
    program_write(program, &edits, &out, crew);
    return str_copy(keep_of(crew), buffer_text(&out));
}

enum { FUNCTIONS = 40 };

/* Functions that call one another at random, so there are recursions of every size. */
static const char *random_module(uint64_t *seed, Arena *arena)
{
    static const char *const statements[] = {
        "store i32 0, ptr %p, align 4", "store ptr %q, ptr @kept",      "load i8, ptr %q",
        "call void @unknown(ptr %q)",   "store i64 0, ptr %q, align 8", "add i8 %n, 1"};
    static const char *const pointers[] = {"%p", "%q", "@kept", "null"};
    Buffer text = {.arena = arena};
    put(&text, "@kept = global ptr null, align 8\ndeclare void @unknown(ptr)\n");
    for (uint32_t f = 0; f < FUNCTIONS; f++) {
        put_format(&text, "define %s ptr @f%u(ptr %%p, ptr %%q, i8 %%n, i1 %%c) {\n  %s\n",
                   random_below(seed, 4) ? "internal" : "", f,
                   statements[random_below(seed, COUNT_OF(statements))]);
        put(&text, "  br i1 %c, label %more, label %done\nmore:\n");
        for (uint32_t calls = random_below(seed, 3); calls; calls--) {
            uint32_t callee = random_below(seed, FUNCTIONS), number = random_below(seed, 9);
            const char *first = pointers[random_below(seed, COUNT_OF(pointers))];
            put_format(&text, "  call ptr @f%u(ptr %s, ptr %%p, i8 %u, i1 %%c)\n", callee, first,
                       number);
        }
        put_format(&text, "  br label %%done\ndone:\n  ret ptr %s\n}\n",
                   pointers[random_below(seed, COUNT_OF(pointers))]);
    }
    return str_copy(arena, buffer_text(&text)).bytes;
}

typedef struct {
    const char *module, *expected;
    Crew crew;
} Rerun;

static void check_rerun(void *context)
{
    Rerun *rerun = context;
    assert_str_equal(annotated(program_of(&rerun->crew, rerun->module), &rerun->crew),
                     rerun->expected);
}

static void any_number_of_threads_gives_the_same(Crew *crew)
{
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        Rerun rerun = {random_module(&seed, keep_of(crew))};
        rerun.expected = annotated(program_of(crew, rerun.module), crew).bytes;
        assert_non_null(strstr(rerun.expected, "nonnull"));
        assert_true(crew_init(&rerun.crew, 4));
        assert_true(trap_run(&rerun.crew.workers[0].trap, check_rerun, &rerun));
        crew_release(&rerun.crew);
    }
}

static void assert_no_weaker(const AttrSet *later, const AttrSet *earlier)
{
    for (Attr attr = 0; attr < ATTR_COUNT; attr++)
        if (attrs_stated(earlier) >> attr & 1)
            assert_true(attrs_imply(later, earlier, attr));
}

static void a_second_run_weakens_nothing(Crew *crew)
{
    uint64_t seed = 2;
    for (int round = 0; round < 30; round++) {
        const Program *input = program_of(crew, random_module(&seed, keep_of(crew)));
        const Program *once = program_of(crew, annotated(input, crew).bytes);
        const Program *twice = program_of(crew, annotated(once, crew).bytes);
        for (uint32_t f = 0; f < once->module.function_count; f++) {
            const Function *before = &once->module.functions[f];
            for (Position at = AT_FUNCTION; at < (Position)before->argument_count; at++)
                assert_no_weaker(attrs_at(twice->module.functions[f].attrs, at),
                                 attrs_at(before->attrs, at));
        }
    }
}

static void annotations_respect_what_is_there(Crew *crew)
{
    Str out = annotated(
        program_of(crew,
                   "define void @fixed(ptr %p) noinline optnone { store i8 0, ptr %p\n ret void }\n"
                   "define void @sink(ptr writable %p) { ret void }\n"
                   "define i8 @checked() sanitize_memory { ret i8 0 }\n"),
        crew);
    assert_non_null(strstr(out.bytes, "define void @fixed(ptr %p) noinline optnone {"));
    assert_non_null(strstr(out.bytes, "memory(argmem: write)"));
    assert_null(strstr(out.bytes, "readnone"));
    assert_null(strstr(out.bytes, "noundef"));
}

/* Each module is `before`, then a part that clashes or one that does not, and then `after`. */
typedef struct {
    const char *before, *clashing, *harmless, *after;
    const char *place, *attribute; /* the second is sought from the first to a `{` or a new line */
} Clash;

#define SEVEN "define i8 @f() { ret i8 7 }\n"
#define CELL "@c = global i16 0, align 2\ndefine ptr @f() { ret ptr @c }\n"
#define CALLER "define void @g(ptr %p) { %r = call "
#define END "\n ret void }\n"
#define READER " %p) { %x = load i64, ptr %p" END
#define PASSER "define void @g(ptr %f, ptr noundef %p) { call void %f(ptr %p)" END
#define IDENTITY "(ptr %p) { store i32 0, ptr %p, align 4\n ret ptr %p }\n"

static const Clash clashes[] = {
    {SEVEN CALLER, "range(i8 0, 7)", "range(i8 0, 8)", " i8 @f()" END, "define", "noundef"},
    {SEVEN CALLER, "", "noundef", " range(i8 0, 7) i8 @f()" END, "define", "noundef"},
    {SEVEN CALLER, "range(i8 0, 7) i8", "range(i16 0, 7) i16", " %p()" END, "define", "noundef"},
    {CELL CALLER, "align 4", "nonnull align 2", " ptr @f()" END, "define", "dereferenceable"},
    {CELL CALLER, "align 4", "nonnull align 2", " ptr @f()" END, "define", "noundef"},
    {"define float @f(float noundef %x) { ret float %x }\n" CALLER, "nnan", "nsz",
     " float @f(float 0.0)" END, "define", "noundef float"},
    {"define float @f(float noundef %x) { ret float %x }\n" CALLER, "nofpclass(zero)", "",
     " float @f(float 0.0)" END, "define", "noundef float"},
    {PASSER "declare void @target(ptr nonnull", "", " noundef", ")\n", "%f(", "noundef"},
    {"define void @f(ptr dereferenceable(4) ", "writable", "", READER, "define",
     "dereferenceable(8)"},
    {"define void @f(ptr writable ", "sret(i32)", "sret(i64)", READER, "define",
     "dereferenceable(8)"},
    {"define void @f(ptr" READER "define void @g(ptr %p) { call void @f(ptr ", "writable", "",
     " %p)" END, "define", "dereferenceable(8)"},
    {SEVEN "define void @g() ", "sanitize_memory", "sanitize_thread", " {" END, "define",
     "noundef"},
    {"define ptr @f" IDENTITY "define ptr @g(ptr %p) { %r = ", "musttail", "tail",
     " call ptr @f(ptr %p)\n ret ptr %r }\n", "define", "returned"},
    {"declare ptr @f(ptr returned)\ndefine ptr @g(ptr %p) { %r = ", "musttail", "tail",
     " call ptr @f(ptr %p)\n ret ptr %r }\n", "@g(", "returned"},
    {"!llvm.ident = !{!0}\n!0 = !{!\"clang version 11.0.0\"}\ndeclare void @f(i32*)\n"
     "define void @g(i32* %p) { store i32 0, i32* %p, align 4\n",
     "musttail", "tail", " call void @f(i32* %p)" END, "@g(", "align"},
};

static bool is_written(const Clash *clash, const char *part, Crew *crew)
{
    Buffer text = {.arena = keep_of(crew)};
    put_format(&text, "%s%s%s", clash->before, part, clash->after);
    Str out = annotated(program_of_bytes(crew, buffer_text(&text), (LoadOptions){0}), crew);
    const char *place = strstr(out.bytes, clash->place);
    assert_non_null(place);
    const char *found = strstr(place, clash->attribute);
    return found && found < place + strcspn(place, "{\n");
}

static void attributes_that_clash_are_left_out(Crew *crew)
{
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        if (is_written(&clashes[i], clashes[i].clashing, crew))
            fail_msg("row %zu: `%s` is written", i, clashes[i].attribute);
        if (!is_written(&clashes[i], clashes[i].harmless, crew))
            fail_msg("row %zu: the twin lacks `%s`", i, clashes[i].attribute);
    }
}

/* One fact travels up the chain and another down it. */
static void facts_cross_a_long_chain(Crew *crew)
{
    enum { LENGTH = 20000 };
    Buffer text = {.arena = keep_of(crew)};
    put(&text, "@cell = global i8 0\n"
               "define void @top(ptr %p) { call void @f0(ptr %p, ptr @cell, i8 7)\n ret void }\n");
    for (uint32_t i = 0; i <= LENGTH; i++) {
        put_format(&text, "define internal void @f%u(ptr %%up, ptr %%down, i8 %%n) {\n", i);
        if (i < LENGTH)
            put_format(&text, "call void @f%u(ptr %%up, ptr %%down, i8 %%n)\n ret void }\n", i + 1);
    }
    put(&text, "store i8 0, ptr %up\n ret void }\n");
    const Program *program = program_of_bytes(crew, buffer_text(&text), (LoadOptions){0});
    const Solution *solution = solve(program, (SolveOptions){0}, crew);
    const AttrList *top = solution_facts(solution, function_of(crew, program, "@top")->id)->known;
    const AttrList *last =
        solution_facts(solution, function_of(crew, program, "@f20000")->id)->known;
    assert_true(attrs_have(top->function, WILLRETURN));
    assert_true(attrs_have(top->parameters[0], NONNULL));
    assert_true(attrs_have(last->parameters[1], NONNULL));
    assert_true(last->parameters[2]->range && last->parameters[2]->range->first == 7);
}

/* Reachability by brute force: which functions each one leads to. */
static void find_reach(const CallGraph *graph, uint32_t count, uint64_t *reach)
{
    for (uint32_t round = 0; round < count; round++)
        for (uint32_t f = 0; f < count; f++)
            for (uint32_t i = 0; i < graph->nodes[f].callees.count; i++) {
                uint32_t callee = graph->nodes[f].callees.items[i].index;
                reach[f] |= (uint64_t)1 << callee | reach[callee];
            }
}

static void components_are_the_cycles_in_order(Crew *crew)
{
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        const Module *module = &program_of(crew, random_module(&seed, keep_of(crew)))->module;
        CallGraph graph = call_graph_build(module, crew);
        uint64_t reach[FUNCTIONS + 1] = {0};
        find_reach(&graph, module->function_count, reach);
        for (uint32_t a = 1; a <= FUNCTIONS; a++) {
            assert_int_equal(graph.nodes[a].is_recursive, reach[a] >> a & 1);
            for (uint32_t b = 1; b <= FUNCTIONS; b++) {
                bool down = reach[a] >> b & 1, up = reach[b] >> a & 1;
                assert_int_equal(graph.nodes[a].component == graph.nodes[b].component,
                                 a == b || (down && up));
                assert_true(!down || up || graph.rank[b] < graph.rank[a]);
            }
        }
    }
}

static void the_library_table_is_sorted(Crew *crew)
{
    (void)crew;
    static const char *const names[] = {
#define KNOWN(name, ...) name,
#include "effects/library.def"
#undef KNOWN
    };
    for (size_t i = 1; i < COUNT_OF(names); i++)
        assert_true(strcmp(names[i - 1], names[i]) < 0);
}

/* No case file can say this, since those must suit LLVM 22. */
static void noipa_keeps_a_body_from_its_callers(Crew *crew)
{
#define MODULE(attribute)                                        \
    "define internal i8 @f(i8 %x) " attribute " { ret i8 %x }\n" \
    "define i8 @g() { %r = call i8 @f(i8 1) ret i8 %r }"
    assert_non_null(strstr(annotated(program_of(crew, MODULE("noinline")), crew).bytes, "range"));
    const char *text = annotated(program_of(crew, MODULE("noipa")), crew).bytes;
    assert_null(strstr(text, "range"));
    assert_null(strstr(text, "nounwind"));
#undef MODULE
}

static void align_says_nothing_of_what_is_no_pointer(Crew *crew)
{
    const char *module = "define internal align 8 void @f(i8 align 8 %x) { ret void }\n"
                         "define i8 @g(i8 align 8 %x) {\n"
                         "  call align 8 void @f(i8 %x)\n"
                         "  %low = and i8 %x, 7\n"
                         "  ret i8 %low\n}";
    assert_non_null(strstr(annotated(program_of(crew, module), crew).bytes, "range(i8 0, 8)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_number_of_threads_gives_the_same),    TEST(a_second_run_weakens_nothing),
        TEST(annotations_respect_what_is_there),       TEST(facts_cross_a_long_chain),
        TEST(components_are_the_cycles_in_order),      TEST(the_library_table_is_sorted),
        TEST(attributes_that_clash_are_left_out),      TEST(noipa_keeps_a_body_from_its_callers),
        TEST(align_says_nothing_of_what_is_no_pointer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
