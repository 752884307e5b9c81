/* Each section of the public header, as a client uses it. */
#include <irfacts.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static const char text[] = "declare void @log()\n"
                           "define void @leaf() nounwind willreturn {\n"
                           "  ret void\n"
                           "}\n"
                           "define i32 @f(ptr %p, i32 %n) {\n"
                           "entry:\n"
                           "  %slot = alloca i32\n"
                           "  store i32 %n, ptr %slot\n"
                           "  %x = load i32, ptr %p\n"
                           "  %low = and i32 %x, 12\n"
                           "  call void @leaf()\n"
                           "  %any = icmp sgt i32 %n, 0\n"
                           "  br i1 %any, label %loop, label %stop\n"
                           "loop:\n"
                           "  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n"
                           "  %limit = load i32, ptr %slot\n"
                           "  %next = add nsw i32 %i, 1\n"
                           "  %more = icmp slt i32 %next, %limit\n"
                           "  br i1 %more, label %loop, label %done\n"
                           "stop:\n"
                           "  call void @log()\n"
                           "  unreachable\n"
                           "done:\n"
                           "  ret i32 %low\n"
                           "dead:\n"
                           "  %self = add i32 %self, 1\n"
                           "  br label %done\n"
                           "}\n"
                           "define void @tangle(i1 %c) {\n"
                           "  br i1 %c, label %a, label %b\n"
                           "a:\n"
                           "  br label %b\n"
                           "b:\n"
                           "  br label %a\n"
                           "}\n";

static int open_module(void **state)
{
    *state = irf_module_parse(text, sizeof text - 1, "a.ll", NULL, NULL);
    return *state == NULL;
}

static int delete_module(void **state)
{
    irf_module_delete(*state);
    return 0;
}

static IrfFunction f_of(void **state)
{
    return irf_module_find_function(*state, "@f", NULL);
}

static IrfValue value(void **state, const char *name)
{
    return irf_function_find_value(f_of(state), name, NULL);
}

static IrfBlock block(void **state, const char *name)
{
    return irf_function_find_block(f_of(state), name, NULL);
}

#define assert_block(handle, name) assert_string_equal(irf_block_name(handle), name)
#define assert_none(handle) assert_int_equal((handle).index, IRF_NONE)

static void walks(void **state)
{
    assert_int_equal(irf_abi_version(), IRF_ABI_VERSION);
    assert_int_equal(irf_module_function_count(*state), 4);
    assert_none(irf_module_function(*state, 4));
    IrfFunction declared = irf_module_function(*state, 0);
    assert_false(irf_function_is_defined(declared));
    assert_none(irf_function_block(declared, 0));
    assert_none(irf_function_loop(declared, 0));
    assert_none(irf_function_find_value(declared, "%0", NULL));

    assert_string_equal(irf_value_type(irf_function_argument(f_of(state), 0)), "ptr");
    IrfValue call = irf_block_instruction(block(state, "entry"), 4);
    assert_string_equal(irf_value_name(call), "#4");
    assert_string_equal(irf_value_text(call), "call void @leaf()");
    assert_string_equal(irf_function_name(irf_value_callee(call)), "@leaf");
    assert_string_equal(irf_value_name(irf_value_operand(value(state, "%low"), 1)), "12");
    assert_none(irf_value_operand(value(state, "%low"), 2));
    assert_block(irf_value_incoming_block(value(state, "%i"), 1), "%loop");
    assert_ptr_equal(irf_value_name(call), irf_value_name(call));
    assert_int_equal(irf_value_place(call, NULL).line, 0);
}

static double seconds_of_analysis(IrfModule *module)
{
    double seconds, total = 0;
    const char *name;
    for (unsigned i = 0; (name = irf_module_time(module, i, &seconds)); i++)
        total += strcmp(name, "input") != 0 && strcmp(name, "read") != 0 ? seconds : 0;
    return total;
}

static void control_flow_needs_no_analysis(void **state)
{
    IrfBlock entry = block(state, "%entry"), loop = block(state, "%loop");
    IrfBlock stop = block(state, "%stop"), done = block(state, "%done");
    assert_block(irf_block_dominator(done), "%loop");
    assert_int_equal(irf_block_predecessor_count(done), 1);
    assert_false(irf_block_dominates(entry, block(state, "%dead")));
    assert_block(irf_block_post_dominator(entry, IRF_RETURNING_PATHS, NULL), "%loop");
    assert_none(irf_block_post_dominator(entry, IRF_ALL_PATHS, NULL));
    assert_false(irf_block_post_dominates(stop, stop, IRF_RETURNING_PATHS, NULL));
    assert_true(irf_block_post_dominates(done, entry, IRF_RETURNING_PATHS, NULL));
    assert_block(irf_block_frontier(loop, NULL).items[0], "%loop");
    assert_block(irf_block_controllers(stop, NULL).items[0], "%entry");
    assert_false(irf_loop_contains(irf_block_loop(loop), done));
    assert_null(irf_block_cycle(done, NULL));
    IrfFunction tangle = irf_module_find_function(*state, "tangle", NULL);
    assert_int_equal(irf_block_cycle(irf_function_block(tangle, 1), NULL)->entries.count, 2);

    assert_true(seconds_of_analysis(*state) == 0);
    assert_true(irf_module_analyse(*state, NULL));
    assert_true(seconds_of_analysis(*state) > 0);
}

static void counts_and_expressions(void **state)
{
    IrfLoop loop = irf_function_loop(f_of(state), 0);
    IrfCount count = irf_loop_count(loop, NULL);
    assert_true(count.is_bounded && count.ends);
    assert_int_equal(count.max.low, INT32_MAX - 1);
    assert_string_equal(irf_expression_text(count.exact), "(-1 + %n)");
    assert_string_equal(irf_loop_obstacle(loop, NULL), "");
    assert_int_equal(irf_expression_kind(count.exact), IRF_ADD);
    IrfExpression constant = irf_expression_operand(count.exact, 0);
    assert_int_equal(irf_expression_constant(constant).low, UINT32_MAX);
    IrfValue leaf = irf_expression_value(irf_expression_operand(count.exact, 1));
    assert_int_equal(leaf.index, value(state, "%n").index);

    IrfInteger result;
    IrfError error;
    assert_true(irf_expression_evaluate(count.exact, &(IrfBinding){"%n", {8}}, 1, &result, NULL));
    assert_int_equal(result.low, 7);
    assert_true(irf_expression_evaluate(constant, NULL, 0, &result, NULL));
    assert_false(irf_expression_evaluate(count.exact, NULL, 0, &result, &error));
    assert_int_equal(error.status, IRF_ERROR_ARGUMENT);

    IrfExpression counter = irf_value_expression(value(state, "%i"), NULL);
    assert_int_equal(irf_expression_loop(counter).index, loop.index);
    assert_string_equal(irf_expression_text(irf_value_expression(value(state, "%limit"), NULL)),
                        "%n");
    assert_none(irf_value_expression(value(state, "#1"), &error));
    assert_int_equal(error.status, IRF_OK);
}

static void ranges_and_poison(void **state)
{
    IrfValue n = value(state, "%n"), low = value(state, "%low"), x = value(state, "%x");
    IrfRange range = irf_value_range(low, NULL);
    assert_int_equal(range.unsigned_max.low, 12);
    assert_int_equal(range.known_zeros.low, ~12U);
    assert_int_equal(irf_value_range(n, NULL).signed_min.high, UINT64_MAX);
    assert_int_equal(irf_value_range_at(n, value(state, "%limit"), NULL).signed_min.low, 1);
    assert_int_equal(irf_value_range(value(state, "%self"), NULL).width, 0);
    IrfError error;
    assert_int_equal(irf_value_range_at(value(state, "%i"), x, &error).width, 0);
    assert_int_equal(error.status, IRF_ERROR_ARGUMENT);

    assert_true(irf_value_is_ub_if_poison(value(state, "%next"), NULL));
    assert_false(irf_value_is_never_poison(x, NULL) || irf_value_is_never_undef(x, NULL));
    assert_true(irf_value_implies_poison(x, low, NULL));
    assert_false(irf_value_implies_poison(x, n, NULL));
}

static void contexts(void **state)
{
    IrfValue x = value(state, "%x"), next = value(state, "%next");
    IrfValue in_leaf =
        irf_block_instruction(irf_function_block(irf_module_function(*state, 1), 0), 0);
    assert_true(irf_value_runs_with(next, x, NULL) && irf_value_runs_with(x, in_leaf, NULL));
    assert_false(irf_value_runs_with(x, next, NULL));
    IrfContextItem items[2];
    assert_int_equal(irf_value_context(x, IRF_ONLY_BACKWARD, items, 2, NULL), 3);
    assert_true(items[1].has_run);
    assert_string_equal(irf_value_opcode(items[1].instruction), "store");
    assert_int_equal(irf_value_context(value(state, "%self"), 0, NULL, 0, NULL), 0);
}

static void proofs_outlive_their_module(void **state)
{
    size_t count, found = 0;
    const IrfAttribute *attributes = irf_function_attributes(f_of(state), &count, NULL);
    for (size_t i = 0; i < count; i++)
        found += !strcmp(attributes[i].position, "%p") && !strcmp(attributes[i].text, "nonnull");
    assert_int_equal(found, 1);
    IrfError error;
    assert_false(irf_module_ask(*state, "attr @f function nounwind", &error));
    assert_int_equal(error.status, IRF_OK);
    assert_null(irf_module_why(*state, "attr @f %q nonnull", &error));
    assert_int_equal(error.status, IRF_ERROR_ARGUMENT);

    IrfProofs *proofs = irf_module_why(*state, "attr @f %p nonnull", NULL);
    irf_module_delete(*state);
    *state = NULL;
    assert_true(proofs->count == 1 && proofs->items[0].is_proved);
    assert_int_equal(proofs->items[0].steps[0].kind, IRF_STEP_FACT);
    assert_non_null(strstr(proofs->items[0].text, "%x = load"));
    irf_proofs_delete(proofs);
}

static bool take_if_allowed(void *allowed, const char *bytes, size_t length)
{
    return bytes && length && *(bool *)allowed;
}

static void failures_leave_the_module_usable(void **state)
{
    IrfError error;
    assert_null(irf_module_parse("\n x", 3, "b.ll", NULL, &error));
    assert_true(error.status == IRF_ERROR_INPUT && error.line == 2 && error.column == 2);
    assert_null(irf_module_open("/none/a.ll", NULL, &error));
    assert_int_equal(error.status, IRF_ERROR_SYSTEM);

    bool allowed = false;
    IrfSink sink = {take_if_allowed, &allowed};
    IrfRequest request = {.command = IRF_ANNOTATE, .format = IRF_DOT};
    assert_false(irf_module_run(*state, &request, sink, NULL, &error));
    assert_int_equal(error.status, IRF_ERROR_ARGUMENT);
    request.format = IRF_TEXT;
    assert_false(irf_module_run(*state, &request, sink, NULL, &error));
    assert_int_equal(error.status, IRF_ERROR_SYSTEM);
    allowed = true;
    assert_true(irf_module_run(*state, &request, sink, NULL, &error));
}

static void *ask_many_questions(void *module)
{
    bool right = true;
    for (int i = 0; i < 200; i++) {
        IrfProofs *proofs = irf_module_why(module, "loop @f %loop exact", NULL);
        right &= proofs->items[0].is_proved &&
                 irf_value_range(value(&module, "%low"), NULL).unsigned_max.low == 12;
        irf_proofs_delete(proofs);
    }
    return right ? module : NULL;
}

static void threads_share_a_module(void **state)
{
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, ask_many_questions, *state), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_module, delete_module)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(walks),
        TEST(control_flow_needs_no_analysis),
        TEST(counts_and_expressions),
        TEST(ranges_and_poison),
        TEST(contexts),
        TEST(proofs_outlive_their_module),
        TEST(failures_leave_the_module_usable),
        TEST(threads_share_a_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
