/* Prints the count of each loop in a module.
 *     cc loops.c $(pkg-config --cflags --libs irfacts) -o loops && ./loops scan.ll */
#include <inttypes.h>
#include <irfacts.h>
#include <stdio.h>

static void print_loop(IrfLoop loop)
{
    IrfCount count = irf_loop_count(loop, NULL);
    printf("%s %s:", irf_function_name(loop.function), irf_block_name(irf_loop_header(loop)));
    if (count.exact.index != IRF_NONE)
        printf(" exactly %s", irf_expression_text(count.exact));
    if (count.is_bounded && count.max.high == 0)
        printf(" at most %" PRIu64, count.max.low);
    if (!count.is_bounded)
        printf(" no bound, because %s", irf_loop_obstacle(loop, NULL));
    putchar('\n');
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: loops FILE\n", stderr);
        return 2;
    }
    IrfError error;
    IrfModule *module = irf_module_open(argv[1], NULL, &error);
    if (!module || !irf_module_analyse(module, &error)) {
        fprintf(stderr, "%s:%u:%u: %s\n", argv[1], error.line, error.column, error.message);
        irf_module_delete(module);
        return 2;
    }
    for (uint32_t i = 0; i < irf_module_function_count(module); i++) {
        IrfFunction function = irf_module_function(module, i);
        for (uint32_t k = 0; k < irf_function_loop_count(function); k++)
            print_loop(irf_function_loop(function, k));
    }
    irf_module_delete(module);
    return 0;
}
