#include "harness/program.h"

#include "ir/name.h"

const Program *program_of_bytes(Crew *crew, Str bytes, LoadOptions options)
{
    Arena *keep = &crew->workers[0].keep;
    char *padded = NEW(keep, char, bytes.length + INPUT_PADDING);
    memcpy(padded, bytes.bytes, bytes.length);
    Program *program = NEW(keep, Program, 1);
    program_load(program, (Str){padded, bytes.length}, options, crew);
    return program;
}

const Program *program_of(Crew *crew, const char *text)
{
    return program_of_bytes(crew, str_of(text), (LoadOptions){0});
}

const Function *function_of(Crew *crew, const Program *program, const char *name)
{
    FunctionId id = function_named(&program->module, str_of(name), crew->workers[0].scratch);
    if (!id_exists(id))
        fail_msg("no function is named %s", name);
    return function_at(&program->module, id);
}

ValueId value_of(Crew *crew, const Function *function, const char *name)
{
    ValueId id = value_named(function, str_of(name), crew->workers[0].scratch);
    if (!id_exists(id))
        fail_msg("no value is named %s", name);
    return id;
}

BlockId block_of(Crew *crew, const Function *function, const char *name)
{
    BlockId id = block_named(function, str_of(name), crew->workers[0].scratch);
    if (!id_exists(id))
        fail_msg("no block is named %s", name);
    return id;
}
