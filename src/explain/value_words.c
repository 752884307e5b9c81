/* Values as the source would spell them: variables, `s->size`, `h >> 1`. */
#include "explain/words.h"

#include "ir/name.h"
#include "source/member.h"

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
                      words->slots[address.index]);
    }
}

void words_read_names(Words *words)
{
    const Function *original = words->body.original;
    if (words->variables || !words->has_variables)
        return;
    MetaId *variables = NEW_NONE(words->arena, MetaId, words->body.function->value_count);
    MetaId *slots = NEW_NONE(words->arena, MetaId, original->value_count);
    words->variables = variables;
    words->slots = slots;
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

static MetaId variable_of(Words *words, ValueId value)
{
    const Function *function = words->body.function;
    if (!words->has_variables || value_is_constant(function, value))
        return NO_META;
    words_read_names(words);
    ValueId slot = body_slot_of(&words->body, value);
    if (id_exists(slot)) {
        TypeId held = value_at(words->body.original, slot)->slot.type;
        return id_equal(held, value_at(function, value)->type) ? words->slots[slot.index] : NO_META;
    }
    MetaId in_place = words->slots[body_original(&words->body, value).index];
    return id_exists(in_place) ? in_place : words->variables[value.index];
}

bool words_is_variable(Words *words, ValueId value)
{
    return id_exists(variable_of(words, value));
}

/* A value as it is spelled. */
typedef struct {
    Str text;      /* empty if it cannot be */
    MetaId type;   /* in the source, if known */
    bool is_place; /* the text names the object that the value points to, and so does the type */
    bool is_loose; /* as an operand it needs parentheses */
} Spelling;

#define NO_SPELLING ((Spelling){.type = NO_META})

static Spelling spell(Words *words, ValueId id, int depth);

static Spelling spelled(const Buffer *text, MetaId type)
{
    return (Spelling){buffer_text(text), type, false, false};
}

static void put_operand(Buffer *out, Spelling operand)
{
    put(out, operand.is_loose ? "(" : "");
    put_str(out, operand.text);
    put(out, operand.is_loose ? ")" : "");
}

static Spelling spell_element(Words *words, const Value *gep, int depth)
{
    const Function *function = words->body.function;
    Spelling array = spell(words, operand(function, gep, 0), depth - 1);
    Spelling index = spell(words, operand(function, gep, gep->operand_count - 1), depth - 1);
    if (!array.text.length || !index.text.length || gep->operand_count != 2U + array.is_place)
        return NO_SPELLING;
    Buffer text = {.arena = words->arena};
    put_operand(&text, array);
    put_format(&text, "[%.*s]", STR_ARGS(index.text));
    return spelled(&text, NO_META);
}

/* `n`, `*p`, `p[i]`, `p->size`; or `p->(+8)` if the member at that offset has no known name. */
static Spelling spell_load(Words *words, ValueId address, int depth)
{
    const Function *function = words->body.function;
    uint64_t offset = 0;
    for (int steps = 0; steps < 2 * DEEPEST && !words_is_variable(words, address); steps++) {
        const Value *gep = value_at(function, address);
        if (gep->op != OP_GEP)
            break;
        if (!(gep->flags & FLAG_CONSTANT_OFFSET))
            return offset ? NO_SPELLING : spell_element(words, gep, depth);
        offset += (uint64_t)gep->gep.offset;
        address = operand(function, gep, 0);
    }
    Spelling base = spell(words, address, depth - 1);
    if (!base.text.length)
        return NO_SPELLING;
    const Module *module = function->module;
    MetaId object = base.is_place ? base.type : source_pointee(module, base.type, words->arena);
    Member member = source_member_at(module, object, offset, words->arena);
    bool has_path = id_exists(member.type) && member.path.length;
    Buffer text = {.arena = words->arena};
    put(&text, has_path || offset || base.is_place ? "" : "*");
    put_operand(&text, base);
    put(&text, !has_path && !offset ? "" : base.is_place ? "." : "->");
    if (has_path)
        put_str(&text, member.path);
    else if (offset)
        put_format(&text, "(%+lld)", (long long)offset);
    return spelled(&text, member.type);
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
    put_operand(&text, left);
    put_format(&text, " %s ", signs[value->op]);
    put_operand(&text, right);
    return (Spelling){buffer_text(&text), NO_META, false, true};
}

/* The recursion ends with `depth`. */
static Spelling spell(Words *words, ValueId id, int depth)
{
    const Function *function = words->body.function;
    const Value *value = value_at(function, id);
    Buffer text = {.arena = words->arena};
    MetaNode variable;
    if (meta_read(function->module, variable_of(words, id), &variable, words->arena) &&
        variable.name.length) {
        ValueId original = body_original(&words->body, id);
        bool is_place = id_exists(original) && id_exists(words->slots[original.index]);
        return (Spelling){variable.name, variable.type, is_place, false};
    }
    if (value->op == OP_GLOBAL) {
        put_global_words(&text, global_at(function->module, value->global), words->arena);
        return (Spelling){buffer_text(&text), NO_META, true, false};
    }
    if (value->op >= OP_INT && value->op <= OP_POISON) {
        put_value_name(&text, function, id);
    } else if (op_is_call(value->op) && id_exists(call_site(function, value)->callee) &&
               call_site(function, value)->intrinsic == NOT_INTRINSIC) {
        put_function_words(&text, function_at(function->module, call_site(function, value)->callee),
                           words->arena);
    } else if (depth > 0 && value->op == OP_LOAD) {
        return spell_load(words, operand(function, value, 0), depth);
    } else if (depth > 0 && op_info[value->op].form == FORM_INT_BINARY) {
        return spell_arithmetic(words, value, depth);
    } else if (depth >= 0 && (value->op == OP_SEXT || value->op == OP_ZEXT ||
                              value->op == OP_FREEZE || value->op == OP_BITCAST)) {
        return spell(words, operand(function, value, 0), depth - 1);
    }
    return spelled(&text, NO_META);
}

void put_operand_words(Buffer *out, Words *words, ValueId id, bool needs_parentheses)
{
    Spelling spelling = words->has_variables ? spell(words, id, DEEPEST) : NO_SPELLING;
    needs_parentheses &= spelling.is_loose;
    put(out, needs_parentheses ? "(" : "");
    if (spelling.text.length)
        put_printable(out, spelling.text);
    else
        put_value_name(out, words->body.function, id);
    put(out, needs_parentheses ? ")" : "");
}
