#include "rewrite/instrument.h"

#include "ir/name.h"
#include "rewrite/instrument_code.h"

/* It needs nothing but the C library. */
static const char runtime[] =
    "@irfacts.format = private unnamed_addr constant [23 x i8] c\"irfacts: %s; saw %lld\\0A\\00\"\n"
    "define private void @irfacts.check(i1 %holds, ptr %message, i64 %seen) nounwind {\n"
    "  %settled = freeze i1 %holds\n"
    "  br i1 %settled, label %fine, label %false\n"
    "fine:\n"
    "  ret void\n"
    "false:\n"
    "  %written = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @irfacts.format, ptr %message, "
    "i64 %seen)\n"
    "  call void @abort()\n"
    "  unreachable\n"
    "}\n";

static const struct {
    const char *name, *declaration;
} imports[] = {
    {"dprintf", "declare i32 @dprintf(i32, ptr, ...)\n"},
    {"abort", "declare void @abort()\n"},
};

typedef struct {
    const Solution *solution;
    const Checks *claims; /* by FunctionId */
    Edits edits;
    Buffer *messages; /* by FunctionId */
} Job;

static _Noreturn void refuse_claim(const Function *function, Arena scratch)
{
    Buffer name = {.arena = &scratch};
    put_function_name(&name, function);
    fail(scratch.trap, ERROR_ARGUMENT, NO_OFFSET,
         "a claim about %.*s cannot be checked at run time; name a loop, or an integer or pointer, "
         "in a function that has a body, is not naked and has no funclets",
         STR_ARGS(buffer_text(&name)));
}

static void instrument_function(void *context, uint32_t index, Worker *worker)
{
    Job *job = context;
    const Program *program = job->solution->program;
    const Function *function = &program->module.functions[index];
    Checks claims = job->claims[index], facts = {0};
    if (!code_fits_function(function)) {
        if (claims.count)
            refuse_claim(function, worker->scratch);
        return;
    }
    Arena work = worker->work;
    job->messages[index].arena = &worker->keep;
    Coder coder = {.body = &solution_facts(job->solution, function->id)->body,
                   .function = function,
                   .flow = &program->flows[index],
                   .edits = &job->edits.functions[index],
                   .messages = &job->messages[index],
                   .keep = &worker->keep,
                   .work = &work,
                   .lines = {.arena = &work}};
    for (uint32_t i = 0; i < claims.count; i++)
        if (!code_check(&coder, &claims.items[i]))
            refuse_claim(function, worker->scratch);
    checks_add_facts(&facts, job->solution, function->id, &work, &work);
    for (uint32_t i = 0; i < facts.count; i++)
        code_check(&coder, &facts.items[i]);
}

static const Global *global_named(const Module *module, const char *name)
{
    uint32_t index = strmap_get(&module->global_by_name, str_of(name));
    return index == MAP_ABSENT ? NULL : &module->globals[index];
}

static void put_runtime(Buffer *out, const Module *module)
{
    Trap *trap = out->arena->trap;
    if (module->is_bitcode)
        fail(trap, ERROR_ARGUMENT, NO_OFFSET,
             "instrument takes text IR; compile with -S -emit-llvm, or convert with llvm-dis");
    if (module->has_typed_pointers)
        fail(trap, ERROR_ARGUMENT, NO_OFFSET,
             "instrument needs opaque pointers; convert the module with the opt of LLVM 15 or "
             "later");
    if (global_named(module, "irfacts.check"))
        fail(trap, ERROR_ARGUMENT, NO_OFFSET,
             "the module is instrumented already; give the original");
    put_char(out, '\n');
    put(out, runtime);
    for (size_t i = 0; i < COUNT_OF(imports); i++) {
        const Global *global = global_named(module, imports[i].name);
        if (!global)
            put(out, imports[i].declaration);
        else if (global->linkage == LINKAGE_LOCAL || global->kind != GLOBAL_FUNCTION)
            fail(trap, ERROR_ARGUMENT, NO_OFFSET,
                 "the checks call the C library's %s, but the module has its own; rename that",
                 imports[i].name);
    }
}

Edits instrument_module(const Solution *solution, Checks claims, Crew *crew)
{
    const Module *module = &solution->program->module;
    Arena *keep = &crew->workers->keep;
    Buffer appendix = {.arena = keep};
    put_runtime(&appendix, module);
    Checks *by_function = NEW(keep, Checks, module->function_count);
    for (uint32_t i = 0; i < claims.count; i++)
        vec_push(keep, &by_function[claims.items[i].function.index], claims.items[i]);
    Job job = {solution,
               by_function,
               {.functions = NEW(keep, FunctionEdits, module->function_count)},
               NEW(keep, Buffer, module->function_count)};
    for_each_function(module, crew, instrument_function, &job);
    for (uint32_t i = 0; i < module->function_count; i++)
        put_str(&appendix, buffer_text(&job.messages[i]));
    job.edits.appendix = buffer_text(&appendix);
    return job.edits;
}
