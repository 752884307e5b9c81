#include "bitcode/numbering.h"

Numbering numbering_of(const Function *function, Arena *arena)
{
    const StoredBody *body = function->reader_data;
    Numbering numbering = {.first_argument = file_value_count(file_of(function->module)),
                           .argument_count = function->argument_count,
                           .first_result = body->first_result};
    vec_reserve(arena, &numbering.results, function->instruction_end);
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end; id.index++)
        if (has_result(function, id))
            numbering.results.items[numbering.results.count++] = id;
    return numbering;
}
