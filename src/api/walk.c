/* Functions, blocks and values, as the input has them. */
#include "api/module.h"
#include "ir/name.h"
#include "ir/print.h"
#include "source/symbol.h"

static const Value *value_of(IrfValue handle)
{
    return value_at(function_of(handle.function), (ValueId){handle.index});
}

static const Block *block_of(IrfBlock handle)
{
    return block_at(function_of(handle.function), (BlockId){handle.index});
}

uint32_t irf_module_function_count(const IrfModule *self)
{
    return self->program.module.function_count;
}

IrfFunction irf_module_function(IrfModule *self, uint32_t index)
{
    return (IrfFunction){self, index < irf_module_function_count(self) ? index : IRF_NONE};
}

static Str with_sigil(Call *call, char sigil, const char *name)
{
    Buffer spelled = {.arena = &call->arena};
    if (name[0] != sigil && name[0] != '#')
        put_char(&spelled, sigil);
    put(&spelled, name);
    return buffer_text(&spelled);
}

/* `scan()` or `scan`. */
static bool has_source_name(const Function *function, Str name, Arena scratch)
{
    Buffer words = {.arena = &scratch};
    put_function_words(&words, function, &scratch);
    Str whole = buffer_text(&words);
    return str_equal(name, whole) || str_equal(name, (Str){whole.bytes, whole.length - 2});
}

FunctionId call_find_function(Call *call, const char *name)
{
    const Module *module = &call->module->program.module;
    FunctionId found = function_named(module, with_sigil(call, '@', name), call->scratch);
    if (id_exists(found))
        return found;
    for (FunctionId id = {0}; id.index < module->function_count; id.index++) {
        const Function *function = function_at(module, id);
        if (!function->is_defined || !has_source_name(function, str_of(name), call->scratch))
            continue;
        if (id_exists(found))
            call_refuse(call, "several functions are called %s; name one in the IR, such as @%.*s",
                        name, STR_ARGS(function_global(function)->name));
        found = id;
    }
    if (!id_exists(found))
        call_refuse(call, "there is no function %s; `irfacts cfg` lists them", name);
    return found;
}

static void find_function(Call *call)
{
    ((IrfFunction *)call->answer)->index = call_find_function(call, call->question).index;
}

IrfFunction irf_module_find_function(IrfModule *self, const char *name, IrfError *error)
{
    IrfFunction found = WHOLE(self);
    call_run((Call){.subject = found, .question = name, .answer = &found}, find_function, error);
    return found;
}

static void write_function_name(Call *call, Buffer *out)
{
    put_function_name(out, call->function);
}

const char *irf_function_name(IrfFunction self)
{
    return call_for_text((Call){.subject = self}, write_function_name, NULL);
}

static void write_source_name(Call *call, Buffer *out)
{
    put_function_words(out, call->function, &call->arena);
}

const char *irf_function_source_name(IrfFunction self)
{
    return call_for_text((Call){.subject = self}, write_source_name, NULL);
}

static void find_function_place(Call *call)
{
    *(IrfPlace *)call->answer =
        call_intern_place(call, place_of_function(call->function, &call->arena));
}

IrfPlace irf_function_place(IrfFunction self, IrfError *error)
{
    IrfPlace place = {.file = ""};
    call_run((Call){.subject = self, .answer = &place}, find_function_place, error);
    return place;
}

bool irf_function_is_defined(IrfFunction self)
{
    return function_of(self)->is_defined;
}

uint32_t irf_function_argument_count(IrfFunction self)
{
    return irf_function_is_defined(self) ? function_of(self)->argument_count : 0;
}

IrfValue irf_function_argument(IrfFunction self, uint32_t index)
{
    return (IrfValue){self, index < irf_function_argument_count(self) ? index : IRF_NONE};
}

uint32_t irf_function_block_count(IrfFunction self)
{
    return function_of(self)->block_count;
}

IrfBlock irf_function_block(IrfFunction self, uint32_t index)
{
    return (IrfBlock){self, index < irf_function_block_count(self) ? index : IRF_NONE};
}

static void find_block(Call *call)
{
    const char *name = call->question;
    BlockId block = block_named(call->function, with_sigil(call, '%', name), call->scratch);
    if (!id_exists(block))
        call_refuse(call, "there is no block %s in @%.*s", name,
                    STR_ARGS(function_global(call->function)->name));
    ((IrfBlock *)call->answer)->index = block.index;
}

IrfBlock irf_function_find_block(IrfFunction self, const char *name, IrfError *error)
{
    IrfBlock found = {self, IRF_NONE};
    call_run((Call){.subject = self, .question = name, .answer = &found}, find_block, error);
    return found;
}

ValueId call_find_value(Call *call, const Function *function, const char *name)
{
    ValueId value = value_named(function, with_sigil(call, '%', name), call->scratch);
    if (!id_exists(value))
        call_refuse(call, "there is no value %s in @%.*s", name,
                    STR_ARGS(function_global(function)->name));
    return value;
}

static void find_value(Call *call)
{
    ((IrfValue *)call->answer)->index = call_find_value(call, call->function, call->question).index;
}

IrfValue irf_function_find_value(IrfFunction self, const char *name, IrfError *error)
{
    IrfValue found = {self, IRF_NONE};
    call_run((Call){.subject = self, .question = name, .answer = &found}, find_value, error);
    return found;
}

static void write_block_name(Call *call, Buffer *out)
{
    put_block_name(out, call->function, (BlockId){call->index});
}

const char *irf_block_name(IrfBlock self)
{
    return call_for_text(ABOUT(self), write_block_name, NULL);
}

uint32_t irf_block_instruction_count(IrfBlock self)
{
    return block_of(self)->end - block_of(self)->first;
}

IrfValue irf_block_instruction(IrfBlock self, uint32_t index)
{
    bool exists = index < irf_block_instruction_count(self);
    return (IrfValue){self.function, exists ? block_of(self)->first + index : IRF_NONE};
}

static void write_value_name(Call *call, Buffer *out)
{
    put_value_name(out, call->function, (ValueId){call->index});
}

const char *irf_value_name(IrfValue self)
{
    return call_for_text(ABOUT(self), write_value_name, NULL);
}

const char *irf_value_opcode(IrfValue self)
{
    return op_info[value_of(self)->op].spelling;
}

static void write_value_type(Call *call, Buffer *out)
{
    const Function *function = call->function;
    put_type(out, function->module->types, value_at(function, (ValueId){call->index})->type);
}

const char *irf_value_type(IrfValue self)
{
    return call_for_text(ABOUT(self), write_value_type, NULL);
}

static void write_instruction(Call *call, Buffer *out)
{
    put_instruction(out, call->function, (ValueId){call->index});
}

const char *irf_value_text(IrfValue self)
{
    bool is_instruction = id_exists(value_of(self)->block);
    return call_for_text(ABOUT(self), is_instruction ? write_instruction : write_value_name, NULL);
}

static void find_value_place(Call *call)
{
    Place place = place_of_value(call->function, (ValueId){call->index}, &call->arena);
    *(IrfPlace *)call->answer = call_intern_place(call, place);
}

IrfPlace irf_value_place(IrfValue self, IrfError *error)
{
    IrfPlace place = {.file = ""};
    call_run(ABOUT(self, .answer = &place), find_value_place, error);
    return place;
}

IrfBlock irf_value_block(IrfValue self)
{
    return (IrfBlock){self.function, value_of(self)->block.index};
}

uint32_t irf_value_operand_count(IrfValue self)
{
    return value_of(self)->operand_count;
}

IrfValue irf_value_operand(IrfValue self, uint32_t index)
{
    if (index >= irf_value_operand_count(self))
        return (IrfValue){self.function, IRF_NONE};
    return (IrfValue){self.function,
                      operand(function_of(self.function), value_of(self), index).index};
}

IrfBlock irf_value_incoming_block(IrfValue self, uint32_t index)
{
    const Value *phi = value_of(self);
    if (phi->op != OP_PHI || index >= phi->operand_count)
        return (IrfBlock){self.function, IRF_NONE};
    return (IrfBlock){self.function, phi_source(function_of(self.function), phi, index).index};
}

IrfFunction irf_value_callee(IrfValue self)
{
    const Value *call = value_of(self);
    FunctionId callee =
        op_is_call(call->op) ? call_site(function_of(self.function), call)->callee : NO_FUNCTION;
    return (IrfFunction){self.function.module, callee.index};
}
