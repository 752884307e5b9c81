/* Fuzzes every command. On a module that is read none may fail, and what one writes must be read.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "irfacts.h"

static const IrfOptions one_thread = {.threads = 1};

static bool write_to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static void require(bool holds, const IrfRequest *request, const IrfError *error)
{
    if (holds)
        return;
    fprintf(stderr, "command %d, line %u: %s\n", request->command, error->line, error->message);
    abort();
}

static void run(IrfModule *module, IrfCommand command, IrfFormat format, bool has_debug_records)
{
    IrfRequest request = {.command = command, .format = format};
    IrfError error;
    char *output;
    size_t length;
    FILE *stream = open_memstream(&output, &length);
    bool done = irf_module_run(module, &request, (IrfSink){write_to_stream, stream}, NULL, &error);
    fclose(stream);
    /* Debug records and bitcode's metadata are read late, so a writer may be the first to object.
     */
    bool writes = command == IRF_OPTIMIZE || command == IRF_INSTRUMENT;
    bool may_object = irf_module_is_bitcode(module) || (writes && has_debug_records);
    require(done || error.status == IRF_ERROR_ARGUMENT || may_object, &request, &error);
    if (done && writes) {
        IrfModule *again = irf_module_parse(output, length, "output", &one_thread, &error);
        require(again || error.status == IRF_ERROR_LIMIT, &request, &error); /* it may have grown */
        irf_module_delete(again);
    }
    free(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    IrfModule *module = irf_module_parse(bytes, length, "input", &one_thread, NULL);
    if (!module)
        return -1; /* keeps it out of the corpus: the other target is for such input */
    bool has_debug_records = memmem(bytes, length, "#dbg_", 5) != NULL;
    static const IrfCommand others[] = {IRF_CFG, IRF_VALUES, IRF_LINT, IRF_INSTRUMENT};
    run(module, IRF_REPORT, length % 2 ? IRF_JSON : IRF_TEXT, has_debug_records);
    run(module, IRF_OPTIMIZE, IRF_TEXT, has_debug_records);
    run(module, others[length / 2 % 4], IRF_TEXT, has_debug_records);
    irf_module_delete(module);
    return 0;
}
