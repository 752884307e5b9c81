/* Promoted copies of random functions: along any path, each load's value is what memory holds. */
#include "cfg/verify.h"
#include "harness/graphs.h"
#include "locals/promote.h"

enum { GRAPHS = 1000, PATHS = 8, PATH_LENGTH = 40, CELLS = 3 };
enum { UNDEF = 1000, POISON };

/* The cells are %c0, and the two members %c1 and %c2 of a struct that has lifetime markers. */
static void put_action(Buffer *text, uint64_t *seed, uint32_t *names)
{
    uint32_t cell = random_below(seed, CELLS), kind = random_below(seed, 10);
    if (kind < 3)
        put_format(text, "  store i8 %u, ptr %%c%u\n", random_below(seed, 4), cell);
    else if (kind == 3)
        put_format(text, "  call void @llvm.lifetime.%s.p0(ptr %%c1)\n", cell ? "start" : "end");
    else
        put_format(text, "  %%v%u = load i8, ptr %%c%u\n", ++*names, cell);
    if (kind > 7)
        put_format(text, "  store i8 %%v%u, ptr %%c%u\n", *names, random_below(seed, CELLS));
}

static void put_function(Buffer *text, uint32_t number, uint64_t *seed)
{
    TestGraph graph = random_graph(seed);
    put_format(text, "define void @f%u(i8 %%x) {\n", number);
    put(text, "b0:\n  %c0 = alloca i8\n  %c1 = alloca {i8, i8}\n"
              "  %c2 = getelementptr {i8, i8}, ptr %c1, i32 0, i32 1\n"
              "  call void @llvm.lifetime.start.p0(ptr %c1)\n  store i8 9, ptr %c2\n");
    for (uint32_t b = 0, names = 0; b < graph.count; b++) {
        if (b)
            put_format(text, "b%u:\n", b);
        for (uint32_t count = random_below(seed, 4); count > 0; count--)
            put_action(text, seed, &names);
        put_test_terminator(text, &graph, b);
    }
    put(text, "}\n");
}

typedef struct {
    Body body;
    uint32_t cells[CELLS];
    uint32_t *loaded; /* by value of the original */
    uint32_t *phis;   /* by value of the copy */
} Run;

static uint32_t number_of(const Function *function, ValueId id, const uint32_t *computed)
{
    Int bits;
    Opcode op = value_at(function, id)->op;
    if (value_as_int(function, id, &bits))
        return (uint32_t)bits;
    return op == OP_UNDEF ? UNDEF : op == OP_POISON ? POISON : computed[id.index];
}

static void run_block(Run *run, BlockId block)
{
    const Function *function = run->body.original;
    for (ValueId at = {block_at(function, block)->first}; at.index < block_at(function, block)->end;
         at.index++) {
        const Value *value = value_at(function, at);
        uint32_t cell = access_address(function, value).index - function->argument_count;
        if (value->op == OP_CALL) {
            bool starts = value_intrinsic(function, value) == INTRINSIC_LIFETIME_START;
            run->cells[1] = run->cells[2] = starts ? UNDEF : POISON;
        } else if (value->op == OP_STORE) {
            run->cells[cell] = number_of(function, operand(function, value, 0), run->loaded);
        } else if (value->op == OP_LOAD) {
            run->loaded[at.index] = run->cells[cell];
            assert_int_equal(number_of(run->body.function, body_value(&run->body, at), run->phis),
                             run->cells[cell]);
        }
    }
}

static void take_edge(Run *run, BlockId from, BlockId to)
{
    const Function *copy = run->body.function;
    uint32_t first = block_at(copy, to)->first, incoming[CELLS], count = 0;
    for (const Value *phi = &copy->values[first]; phi->op == OP_PHI; phi++) {
        uint32_t i = 0;
        while (!id_equal(phi_source(copy, phi, i), from))
            i++;
        assert_true(id_exists(body_slot_of(&run->body, value_id(copy, phi))));
        incoming[count++] = number_of(copy, operand(copy, phi, i), run->phis);
    }
    memcpy(run->phis + first, incoming, count * sizeof *incoming);
}

static void follow_path(Body body, uint64_t *seed, Arena scratch)
{
    Run run = {body, {UNDEF, POISON, POISON}};
    run.loaded = NEW(&scratch, uint32_t, body.original->value_count);
    run.phis = NEW(&scratch, uint32_t, body.function->value_count);
    BlockId block = ENTRY_BLOCK;
    for (uint32_t step = 0; step < PATH_LENGTH; step++) {
        run_block(&run, block);
        BlockList successors = block_successors(body.function, block);
        if (!successors.count)
            break;
        BlockId next = successors.items[random_below(seed, successors.count)];
        take_edge(&run, block, next);
        block = next;
    }
}

static void each_load_reads_what_memory_holds(Crew *crew)
{
    uint64_t seed = 3;
    Buffer text = {.arena = keep_of(crew)};
    for (uint32_t g = 0; g < GRAPHS; g++)
        put_function(&text, g, &seed);
    put(&text,
        "declare void @llvm.lifetime.start.p0(ptr)\ndeclare void @llvm.lifetime.end.p0(ptr)\n");
    const Program *program = program_of_bytes(crew, buffer_text(&text), (LoadOptions){0});
    for (uint32_t g = 0; g < GRAPHS; g++) {
        const Flow *flow = &program->flows[g];
        Arena arena = *keep_of(crew), scratch = crew->workers[0].scratch;
        Body body = body_promote(&program->module.functions[g], flow, &arena, scratch);
        for (uint32_t v = body.function->argument_count; v < body.function->instruction_end; v++)
            assert_true(body.function->values[v].op == OP_PHI ||
                        op_is_terminator(body.function->values[v].op));
        if (flow->cfg.reachable_count == flow->cfg.block_count)
            flow_verify(body.function, flow, scratch);
        for (uint32_t path = 0; path < PATHS; path++)
            follow_path(body, &seed, scratch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(each_load_reads_what_memory_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
