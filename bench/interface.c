/* Reads each loop and each new attribute of a module through the C interface, on one thread. */
#include <irfacts.h>
#include <stdio.h>
#include <string.h>

static size_t read_facts(IrfFunction function)
{
    size_t count, characters = strlen(irf_function_name(function));
    const IrfAttribute *attributes = irf_function_attributes(function, &count, NULL);
    for (size_t i = 0; i < count; i++)
        characters += strlen(attributes[i].position) + strlen(attributes[i].text);
    for (uint32_t i = 0; i < irf_function_loop_count(function); i++) {
        IrfLoop loop = irf_function_loop(function, i);
        IrfExpression exact = irf_loop_count(loop, NULL).exact;
        characters += strlen(irf_block_name(irf_loop_header(loop)));
        characters += exact.index == IRF_NONE ? 0 : strlen(irf_expression_text(exact));
    }
    return characters;
}

int main(int argument_count, char **arguments)
{
    IrfOptions options = {.threads = 1, .map_file = true};
    IrfModule *module = argument_count == 2 ? irf_module_open(arguments[1], &options, NULL) : NULL;
    if (!module || !irf_module_analyse(module, NULL))
        return 2;
    size_t characters = 0;
    for (uint32_t i = 0; i < irf_module_function_count(module); i++)
        characters += read_facts(irf_module_function(module, i));
    printf("%zu\n", characters);
    irf_module_delete(module);
    return 0;
}
