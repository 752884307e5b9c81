#include "effects/summaries.h"

#include "effects/library.h"

static Summary summary_declared(const Function *function, Arena *keep)
{
    Summary summary = {.attrs = function->attrs,
                       .is_defined = function->is_defined,
                       .is_deduced = body_speaks_for_function(function)};
    Promise promise;
    if (library_promise(function, &promise, keep)) {
        *(function->intrinsic ? &summary.attrs : &summary.as_library) = promise.attrs;
        summary.is_quiet = promise.is_quiet;
        summary.ends_in_length = promise.ends_in_length;
    }
    return summary;
}

Summaries summaries_declared(const Module *module, Arena *keep)
{
    Summaries summaries = {.module = module, .of = NEW_RAW(keep, Summary, module->function_count)};
    for (uint32_t i = 0; i < module->function_count; i++)
        summaries.of[i] = summary_declared(&module->functions[i], keep);
    return summaries;
}
