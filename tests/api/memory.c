/* Memory that runs out is an error that a module survives, and nothing leaks or grows. */
#include <errno.h>
#include <irfacts.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <cmocka.h>

static atomic_long maps_before_failure = -1, mapped_bytes;

/* The linker fixes these names. NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(munmap) __real_munmap, __wrap_munmap;

void *__wrap_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset)
{
    if (maps_before_failure-- == 0) {
        errno = ENOMEM;
        return MAP_FAILED;
    }
    mapped_bytes += (long)length;
    return __real_mmap(address, length, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t length)
{
    mapped_bytes -= (long)length;
    return __real_munmap(address, length);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    char *bytes;
    size_t length;
} Text;

static Text make_module(void)
{
    Text text;
    FILE *out = open_memstream(&text.bytes, &text.length);
    for (int i = 0; i < 2000; i++)
        fprintf(out,
                "define void @f%d(ptr %%p) {\n  br label %%loop\nloop:\n"
                "  %%i = phi i32 [ 0, %%0 ], [ %%next, %%loop ]\n  store i32 %%i, ptr %%p\n"
                "  %%next = add i32 %%i, 1\n  %%more = icmp slt i32 %%next, 9\n"
                "  br i1 %%more, label %%loop, label %%done\ndone:\n  ret void\n}\n",
                i);
    fclose(out);
    return text;
}

static bool add_up(void *sum, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        *(uint64_t *)sum = *(uint64_t *)sum * 31 + (uint8_t)bytes[i];
    return true;
}

static bool run(IrfModule *module, IrfRequest request, uint64_t *sum, IrfError *error)
{
    return irf_module_run(module, &request, (IrfSink){add_up, sum}, NULL, error);
}

/* A digest of the answers; 0 after a failure. */
static uint64_t ask_questions(IrfModule *module, IrfError *error)
{
    uint64_t sum = 1;
    if (!run(module, (IrfRequest){IRF_REPORT, IRF_JSON}, &sum, error) ||
        !run(module, (IrfRequest){IRF_REPORT, IRF_TEXT}, &sum, error))
        return 0;
    for (uint32_t i = 0; i < irf_module_function_count(module); i++) {
        IrfBlock body = irf_function_block(irf_module_function(module, i), 1);
        sum += irf_value_range(irf_block_instruction(body, 0), error).unsigned_max.low;
        if (error->status != IRF_OK)
            return 0;
    }
    IrfProofs *proofs = irf_module_why(module, "attr @f7 %p nonnull", error);
    sum = proofs ? sum + proofs->items[0].step_count : 0;
    irf_proofs_delete(proofs);
    return sum;
}

static uint64_t ask_everything(IrfModule *module, IrfError *error)
{
    uint64_t sum = ask_questions(module, error);
    return sum && run(module, (IrfRequest){IRF_OPTIMIZE}, &sum, error) ? sum : 0;
}

static void fail_each_allocation(unsigned threads)
{
    Text text = make_module();
    IrfOptions options = {.threads = threads};
    uint64_t expected = 0;
    /* The first turn has no failure. The last is one that never comes to its failure. */
    for (long turn = -1; turn <= 0 || maps_before_failure < 0; turn++) {
        maps_before_failure = turn;
        IrfError error;
        IrfModule *module = irf_module_parse(text.bytes, text.length, "a.ll", &options, &error);
        uint64_t sum = module ? ask_everything(module, &error) : 0;
        assert_int_equal(error.status, sum ? IRF_OK : IRF_ERROR_MEMORY);
        expected = turn < 0 ? sum : expected;
        if (module)
            assert_int_equal(sum ? sum : ask_everything(module, &error), expected);
        irf_module_delete(module);
        assert_int_equal(mapped_bytes, 0);
    }
    maps_before_failure = -1;
    free(text.bytes);
}

static void survives_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(1);
    fail_each_allocation(2);
}

static void asking_again_takes_no_more(void **state)
{
    (void)state;
    Text text = make_module();
    IrfModule *module = irf_module_parse(text.bytes, text.length, "a.ll", &(IrfOptions){1}, NULL);
    IrfError error;
    assert_true(ask_questions(module, &error) && ask_questions(module, &error));
    long before = mapped_bytes;
    for (int i = 0; i < 30; i++)
        assert_true(ask_questions(module, &error));
    assert_int_equal(mapped_bytes, before);
    irf_module_delete(module);
    free(text.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survives_each_failure),
        cmocka_unit_test(asking_again_takes_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
