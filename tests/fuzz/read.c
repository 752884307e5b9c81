/* Fuzzes the readers: loading, and all that is left to be read on demand. */
#include <stdlib.h>

#include "fuzz.h"
#include "ir/print.h"
#include "load/load.h"

typedef struct {
    Crew crew;
    Str input;
} Reading;

static void visit_scopes(const Module *module, MetaId scope, Arena scratch)
{
    MetaNode node;
    for (int depth = 0; depth < 4 && id_exists(scope); depth++)
        scope = module->lazy->node(module, scope, &node, &scratch) ? node.scope : NO_META;
}

static void visit_body(const Function *function, Arena scratch)
{
    const Module *module = function->module;
    Buffer text = {.arena = &scratch};
    visit_scopes(module, function->subprogram, scratch);
    DebugBindings bindings = module->lazy->bindings(function, &scratch);
    for (uint32_t i = 0; i < bindings.count; i++) {
        assert(bindings.items[i].value.index < function->instruction_end);
        visit_scopes(module, bindings.items[i].variable, scratch);
    }
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++) {
        MetaNode place;
        uint32_t location = function->origins[i].location;
        if (location != NO_INDEX && module->lazy->location(function, location, &place, &scratch))
            visit_scopes(module, place.scope, scratch);
        put_instruction(&text, function, (ValueId){i});
    }
}

static void read_all(void *context)
{
    Reading *reading = context;
    Program program;
    program_load(&program, reading->input, (LoadOptions){0}, &reading->crew);
    for (uint32_t i = 0; i < program.module.function_count; i++)
        if (program.module.functions[i].is_defined)
            visit_body(&program.module.functions[i], reading->crew.workers[0].scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    char *padded = calloc(length + INPUT_PADDING, 1); /* so that a look past the padding shows */
    Reading reading = {.input = {memcpy(padded, bytes, length), length}};
    if (!crew_init(&reading.crew, 1))
        abort();
    Trap *trap = &reading.crew.workers[0].trap;
    if (!trap_run(trap, read_all, &reading)) {
        assert(trap->error.offset == NO_OFFSET || trap->error.offset <= length);
        assert(trap->error.kind != ERROR_MEMORY);
    }
    crew_release(&reading.crew);
    free(padded);
    return 0;
}
