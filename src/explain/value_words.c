/* Values as the source would spell them: variables, `s->size`, `h >> 1`. */
#include "explain/words.h"

#include "ir/name.h"
#include "source/member.h"
#include "source/symbol.h"
#include "support/printable.h"

/* How many operations are spelled out on the way to a variable. */
enum { DEEPEST = 3 };

static void bind_once(const Words *words, MetaId *variables, ValueId original, MetaId variable)
{
    ValueId value = body_value(&words->body, original);
    if (id_exists(value) && !id_exists(variables[value.index]))
        variables[value.index] = variable;
}

/* Unoptimised code names only its stack slots. What is stored to one, or else loaded from one,
 * takes its name. Members of a struct or array do not. */
static void bind_contents_of_slots(const Words *words, MetaId *variables, Opcode op)
{
    const Function *original = words->body.original;
    for (ValueId id = {original->argument_count}; id.index < original->instruction_end;
         id.index++) {
        const Value *access = value_at(original, id);
        if (access->op != op)
            continue;
        ValueId address = access_address(original, access);
        const Value *slot = value_at(original, address);
        if (slot->op == OP_ALLOCA && id_equal(slot->slot.type, access_type(original, access)))
            bind_once(words, variables, op == OP_LOAD ? id : operand(original, access, 0),
                      words->names->slots[address.index]);
    }
}

void words_read_names(Words *words)
{
    const Function *original = words->body.original;
    if (words->names || !words->has_variables)
        return;
    MetaId *variables = NEW_NONE(words->arena, MetaId, words->body.function->value_count);
    MetaId *slots = NEW_NONE(words->arena, MetaId, original->value_count);
    Names names = {variables, slots};
    words->names = NEW_COPY(words->arena, Names, &names, 1);
    DebugBindings bindings = original->module->lazy->bindings(original, words->arena);
    for (uint32_t i = 0; i < bindings.count; i++) {
        const DebugBinding *binding = &bindings.items[i];
        if (!binding->is_address)
            bind_once(words, variables, binding->value, binding->variable);
        else if (!id_exists(slots[binding->value.index]))
            slots[binding->value.index] = binding->variable;
    }
    bind_contents_of_slots(words, variables, OP_STORE);
    bind_contents_of_slots(words, variables, OP_LOAD);
}

const Names *words_copy_names(const Words *words, Arena *arena)
{
    if (!words->names)
        return NULL;
    Names copy = {
        NEW_COPY(arena, MetaId, words->names->variables, words->body.function->value_count),
        NEW_COPY(arena, MetaId, words->names->slots, words->body.original->value_count)};
    return NEW_COPY(arena, Names, &copy, 1);
}

static MetaId variable_of(Words *words, ValueId value)
{
    const Function *function = words->body.function;
    if (!words->has_variables || value_is_constant(function, value))
        return NO_META;
    words_read_names(words);
    ValueId slot = body_slot_of(&words->body, value);
    if (id_exists(slot)) {
        TypeId held = value_at(words->body.original, slot)->slot.type;
        return id_equal(held, value_at(function, value)->type) ? words->names->slots[slot.index]
                                                               : NO_META;
    }
    MetaId in_place = words->names->slots[body_original(&words->body, value).index];
    return id_exists(in_place) ? in_place : words->names->variables[value.index];
}

bool words_is_variable(Words *words, ValueId value)
{
    return id_exists(variable_of(words, value));
}

/* How firmly a spelling holds together: `p->n`, `*p`, `a + b`. */
typedef enum { BINDS_AS_POSTFIX, BINDS_AS_PREFIX, BINDS_AS_INFIX } Binding;

/* A value as it is spelled. */
typedef struct {
    Str text;      /* empty if it cannot be */
    MetaId type;   /* in the source, if known */
    bool is_place; /* the text names the object that the value points to, and so does the type */
    Binding binding;
} Spelling;

#define NO_SPELLING ((Spelling){.type = NO_META})

static Spelling spell(Words *words, ValueId id, int depth);

static Spelling spelled(const Buffer *text, MetaId type, Binding binding)
{
    return (Spelling){buffer_text(text), type, false, binding};
}

static void put_operand(Buffer *out, Spelling operand, Binding loosest)
{
    put(out, operand.binding > loosest ? "(" : "");
    put_str(out, operand.text);
    put(out, operand.binding > loosest ? ")" : "");
}

static Spelling subscripted(Words *words, Spelling array, Str index)
{
    if (!array.text.length || !index.length)
        return NO_SPELLING;
    Buffer text = {.arena = words->arena};
    put_operand(&text, array, BINDS_AS_POSTFIX);
    put_char(&text, '[');
    put_str(&text, index);
    put_char(&text, ']');
    return spelled(&text, NO_META, BINDS_AS_POSTFIX);
}

/* For a load of type `loaded`, which must be a whole element and not its first member. */
static Spelling spell_element(Words *words, const Value *gep, TypeId loaded, int depth)
{
    const Function *function = words->body.function;
    Spelling array = spell(words, operand(function, gep, 0), depth - 1);
    const Type *element = function_type_at(function, gep->gep.source);
    if (array.is_place && element->kind == TYPE_ARRAY)
        element = function_type_at(function, element->element);
    if (gep->operand_count != 2U + array.is_place || element->kind == TYPE_STRUCT ||
        element->stride != function_type_at(function, loaded)->stride)
        return NO_SPELLING;
    ValueId index = operand(function, gep, gep->operand_count - 1);
    return subscripted(words, array, spell(words, index, depth - 1).text);
}

/* The type of the global or stack slot at the address; NO_TYPE for any other. */
static TypeId type_of_object(const Function *function, ValueId address)
{
    const Value *value = value_at(function, address);
    if (value->op == OP_GLOBAL)
        return global_at(function->module, value->global)->content_type;
    return value->op == OP_ALLOCA ? value->slot.type : NO_TYPE;
}

/* `n`, `*p`, `a[3]`, `p->size`; or `p->(+8)` if the member at that offset has no known name. */
static Spelling spell_content(Words *words, ValueId address, uint64_t offset, TypeId loaded,
                              int depth)
{
    const Function *function = words->body.function;
    Spelling base = spell(words, address, depth - 1);
    if (!base.text.length)
        return NO_SPELLING;
    Buffer text = {.arena = words->arena};
    TypeId whole = base.is_place ? type_of_object(function, address) : NO_TYPE;
    const Type *shape = function_type_at(function, id_exists(whole) ? whole : loaded);
    uint64_t stride = function_type_at(function, loaded)->stride;
    if (shape->kind == TYPE_ARRAY && id_equal(shape->element, loaded) && stride &&
        offset % stride == 0) {
        put_unsigned(&text, offset / stride);
        return subscripted(words, base, buffer_text(&text));
    }
    const Module *module = function->module;
    MetaId object = base.is_place ? base.type : source_pointee(module, base.type, words->arena);
    Member member = source_member_at(module, object, offset, words->arena);
    bool has_path = id_exists(member.type) && member.path.length;
    if (!has_path && !offset && shape->stride == stride) {
        put(&text, base.is_place ? "" : "*");
        put_operand(&text, base, BINDS_AS_PREFIX);
        return spelled(&text, member.type, base.is_place ? BINDS_AS_POSTFIX : BINDS_AS_PREFIX);
    }
    put_operand(&text, base, BINDS_AS_POSTFIX);
    put(&text, base.is_place ? "." : "->");
    if (has_path)
        put_str(&text, member.path);
    else
        put_format(&text, "(%+lld)", (long long)offset);
    return spelled(&text, member.type, BINDS_AS_POSTFIX);
}

static Spelling spell_load(Words *words, const Value *load, int depth)
{
    const Function *function = words->body.function;
    ValueId address = operand(function, load, 0);
    uint64_t offset = 0;
    for (int steps = 0; steps < 2 * DEEPEST && !words_is_variable(words, address); steps++) {
        const Value *gep = value_at(function, address);
        if (gep->op != OP_GEP)
            break;
        if (!(gep->flags & FLAG_CONSTANT_OFFSET))
            return offset ? NO_SPELLING : spell_element(words, gep, load->type, depth);
        /* `q[3]`, if the IR says that those are the elements. */
        if (steps == 0 && id_equal(gep->gep.source, load->type) &&
            !id_equal(load->type, TYPE_I(8))) {
            Spelling element = spell_element(words, gep, load->type, depth);
            if (element.text.length)
                return element;
        }
        offset += (uint64_t)gep->gep.offset;
        address = operand(function, gep, 0);
    }
    return spell_content(words, address, offset, load->type, depth);
}

static Spelling spell_arithmetic(Words *words, const Value *value, int depth)
{
    static const char *const signs[OP_COUNT] = {
        [OP_ADD] = "+",  [OP_SUB] = "-",  [OP_MUL] = "*",  [OP_UDIV] = "/",  [OP_SDIV] = "/",
        [OP_UREM] = "%", [OP_SREM] = "%", [OP_SHL] = "<<", [OP_LSHR] = ">>", [OP_ASHR] = ">>",
        [OP_AND] = "&",  [OP_OR] = "|",   [OP_XOR] = "^"};
    Spelling left = spell(words, operand(words->body.function, value, 0), depth - 1);
    Spelling right = spell(words, operand(words->body.function, value, 1), depth - 1);
    if (!left.text.length || !right.text.length)
        return NO_SPELLING;
    Buffer text = {.arena = words->arena};
    put_operand(&text, left, BINDS_AS_PREFIX);
    put_format(&text, " %s ", signs[value->op]);
    put_operand(&text, right, BINDS_AS_PREFIX);
    return spelled(&text, NO_META, BINDS_AS_INFIX);
}

/* By how it is computed, whether or not a variable holds it. */
static Spelling spell_definition(Words *words, ValueId id, int depth)
{
    const Function *function = words->body.function;
    const Value *value = value_at(function, id);
    Buffer text = {.arena = words->arena};
    if (value->op == OP_GLOBAL) {
        put_global_words(&text, global_at(function->module, value->global), words->arena);
        return (Spelling){buffer_text(&text), NO_META, true, BINDS_AS_POSTFIX};
    }
    if (value->op >= OP_INT && value->op <= OP_POISON) {
        put_value_name(&text, function, id);
    } else if (op_is_call(value->op) && id_exists(call_site(function, value)->callee) &&
               call_site(function, value)->intrinsic == NOT_INTRINSIC) {
        put_function_words(&text, function_at(function->module, call_site(function, value)->callee),
                           words->arena);
    } else if (depth > 0 && value->op == OP_LOAD) {
        return spell_load(words, value, depth);
    } else if (depth > 0 && op_info[value->op].form == FORM_INT_BINARY) {
        return spell_arithmetic(words, value, depth);
    } else if (depth >= 0 && (value->op == OP_SEXT || value->op == OP_ZEXT ||
                              value->op == OP_FREEZE || value->op == OP_BITCAST)) {
        return spell(words, operand(function, value, 0), depth - 1);
    }
    return spelled(&text, NO_META, BINDS_AS_POSTFIX);
}

/* The recursion ends with `depth`. */
static Spelling spell(Words *words, ValueId id, int depth)
{
    MetaNode variable;
    if (!meta_read(words->body.function->module, variable_of(words, id), &variable, words->arena) ||
        !variable.name.length)
        return spell_definition(words, id, depth);
    ValueId original = body_original(&words->body, id);
    bool is_place = id_exists(original) && id_exists(words->names->slots[original.index]);
    return (Spelling){variable.name, variable.type, is_place, BINDS_AS_POSTFIX};
}

static bool is_taken(Str text, const Operand *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (str_equal(others[i].text, text))
            return true;
    return false;
}

Operand words_operand(Words *words, ValueId id, const Operand *others, size_t other_count)
{
    Spelling spelling = words->has_variables ? spell(words, id, DEEPEST) : NO_SPELLING;
    if (is_taken(spelling.text, others, other_count) && words_is_variable(words, id))
        spelling = spell_definition(words, id, DEEPEST);
    return (Operand){id, spelling.text, spelling.binding == BINDS_AS_INFIX};
}

void put_operand_words(Buffer *out, const Words *words, Operand operand, bool needs_parentheses)
{
    needs_parentheses &= operand.is_infix;
    put(out, needs_parentheses ? "(" : "");
    if (operand.text.length)
        put_printable(out, operand.text);
    else
        put_value_name(out, words->body.function, operand.value);
    put(out, needs_parentheses ? ")" : "");
}
