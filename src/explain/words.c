#include "explain/words.h"

#include "ir/name.h"

Words words_of(const Solution *solution, FunctionId function, Arena *arena)
{
    Body body = solution_facts(solution, function)->body;
    if (!body.function)
        body = body_unchanged(function_at(&solution->program->module, function));
    return (Words){.body = body, .flow = &solution->program->flows[function.index], .arena = arena};
}

Place words_place(Words *words, ValueId value)
{
    if (!words->body.function->is_defined)
        return NO_PLACE;
    ValueId original = body_original(&words->body, value);
    return id_exists(original) ? place_of_value(words->body.original, original, words->arena)
                               : NO_PLACE;
}

static void name_once(const Words *words, Str *variables, ValueId original, Str name)
{
    ValueId value = body_value(&words->body, original);
    if (id_exists(value) && !variables[value.index].length)
        variables[value.index] = name;
}

/* Unoptimised code names only its stack slots. What is loaded from one, or else stored to one,
 * takes its name. Members of a struct or array do not. */
static void name_contents_of_slots(const Words *words, Str *variables, const Str *slots, Opcode op)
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
            name_once(words, variables, op == OP_LOAD ? id : operand(original, access, 0),
                      slots[address.index]);
    }
}

void words_read_names(Words *words)
{
    if (words->variables)
        return;
    const Function *original = words->body.original;
    const Module *module = original->module;
    Str *variables = NEW(words->arena, Str, words->body.function->value_count);
    Str *slots = NEW(words->arena, Str, original->value_count);
    words->variables = variables;
    words->slots = slots;
    if (!id_exists(original->subprogram))
        return;
    DebugBindings bindings = module->lazy->bindings(original, words->arena);
    for (uint32_t i = 0; i < bindings.count; i++) {
        const DebugBinding *binding = &bindings.items[i];
        MetaNode node;
        if (!module->lazy->node(module, binding->variable, &node, words->arena))
            continue;
        if (!binding->is_address)
            name_once(words, variables, binding->value, node.name);
        else if (!slots[binding->value.index].length)
            slots[binding->value.index] = node.name;
    }
    name_contents_of_slots(words, variables, slots, OP_STORE);
    name_contents_of_slots(words, variables, slots, OP_LOAD);
}

/* Empty if the value is no variable of the source. */
static Str variable_of(Words *words, ValueId value)
{
    const Function *function = words->body.function;
    if (!id_exists(function->subprogram) || value_is_constant(function, value))
        return (Str){0};
    words_read_names(words);
    if (words->variables[value.index].length)
        return words->variables[value.index];
    ValueId slot = body_slot_of(&words->body, value);
    if (id_exists(slot)) {
        TypeId held = value_at(words->body.original, slot)->slot.type;
        return id_equal(held, value_at(function, value)->type) ? words->slots[slot.index]
                                                               : (Str){0};
    }
    return words->slots[body_original(&words->body, value).index];
}

/* Writes a value that has a name in the source, or is a constant; nothing for any other. */
static bool put_named(Buffer *out, Words *words, ValueId id)
{
    const Function *function = words->body.function;
    const Value *value = value_at(function, id);
    Str variable = variable_of(words, id);
    if (variable.length)
        put_printable(out, variable);
    else if (value->op == OP_GLOBAL)
        put_global_words(out, global_at(function->module, value->global), words->arena);
    else if (value->op >= OP_INT && value->op <= OP_POISON)
        put_value_name(out, function, id);
    else
        return false;
    return true;
}

static bool has_name(Words *words, ValueId id)
{
    return value_at(words->body.function, id)->op == OP_GLOBAL || variable_of(words, id).length;
}

static ValueId without_casts(Words *words, ValueId id)
{
    const Function *function = words->body.function;
    for (int casts = 0; casts < 4 && !has_name(words, id); casts++) {
        const Value *value = value_at(function, id);
        if (value->op != OP_SEXT && value->op != OP_ZEXT && value->op != OP_FREEZE)
            break;
        id = operand(function, value, 0);
    }
    return id;
}

/* A load through a named pointer: `n`, `*p`, `p[i]`, or `p->(+8)` for the field at that offset. */
static bool put_load(Buffer *out, Words *words, const Value *load)
{
    const Function *function = words->body.function;
    ValueId address = operand(function, load, 0);
    const Value *gep = value_at(function, address);
    if (has_name(words, address)) {
        put(out, gep->op == OP_GLOBAL || gep->op == OP_ALLOCA ? "" : "*");
        return put_named(out, words, address);
    }
    if (gep->op != OP_GEP || !has_name(words, operand(function, gep, 0)))
        return false;
    ValueId index = without_casts(words, operand(function, gep, gep->operand_count - 1));
    bool is_field = gep->flags & FLAG_CONSTANT_OFFSET;
    if (!is_field && !has_name(words, index))
        return false;
    put_named(out, words, operand(function, gep, 0));
    if (is_field) {
        Opcode base = operand_value(function, gep, 0)->op;
        put(out, base == OP_GLOBAL || base == OP_ALLOCA ? "." : "->");
        put_format(out, "(%+lld)", (long long)gep->gep.offset);
    } else {
        put_char(out, '[');
        put_named(out, words, index);
        put_char(out, ']');
    }
    return true;
}

static const Function *callee_of(const Function *function, const Value *call)
{
    FunctionId callee = call_site(function, call)->callee;
    return id_exists(callee) ? function_at(function->module, callee) : NULL;
}

void put_value_words(Buffer *out, Words *words, ValueId id)
{
    const Function *function = words->body.function;
    if (id_exists(function->subprogram)) {
        ValueId inner = without_casts(words, id);
        const Value *value = value_at(function, inner);
        if (put_named(out, words, inner) || (value->op == OP_LOAD && put_load(out, words, value)))
            return;
        if (op_is_call(value->op) && callee_of(function, value) &&
            call_site(function, value)->intrinsic == NOT_INTRINSIC) {
            put_function_words(out, callee_of(function, value), words->arena);
            return;
        }
    }
    put_value_name(out, function, id);
}

static const char *noun_of(const Value *value)
{
    static const char *const nouns[OP_COUNT] = {
        [OP_ADD] = "addition",
        [OP_SUB] = "subtraction",
        [OP_MUL] = "multiplication",
        [OP_UDIV] = "division",
        [OP_SDIV] = "division",
        [OP_UREM] = "remainder",
        [OP_SREM] = "remainder",
        [OP_SHL] = "shift",
        [OP_LSHR] = "shift",
        [OP_ASHR] = "shift",
        [OP_ICMP] = "comparison",
        [OP_FCMP] = "comparison",
        [OP_SELECT] = "choice",
        [OP_GEP] = "address",
        [OP_ALLOCA] = "local variable",
        [OP_CMPXCHG] = "atomic exchange",
        [OP_ATOMICRMW] = "atomic update",
        [OP_RET] = "return",
        [OP_BR] = "branch",
        [OP_RESUME] = "rethrow",
    };
    if (op_info[value->op].form == FORM_CAST)
        return "conversion";
    return nouns[value->op] ? nouns[value->op] : op_info[value->op].spelling;
}

/* ` at a.c:12`, or without debug information ` %12`, or ` in %block` if it has no name either. */
static void put_whereabouts(Buffer *out, Words *words, ValueId id)
{
    const Function *function = words->body.function;
    Place place = words_place(words, id);
    if (place.line) {
        put(out, " at ");
        put_place(out, place);
    } else if (function->origins[id.index].name.bits == NO_NAME.bits) {
        put(out, " in ");
        put_block_name(out, function, value_at(function, id)->block);
    } else {
        put(out, op_is_call(value_at(function, id)->op) ? " named " : " ");
        put_value_name(out, function, id);
    }
}

void put_site_words(Buffer *out, Words *words, ValueId id)
{
    const Function *function = words->body.function;
    const Value *value = value_at(function, id);
    if (value_is_argument(function, id)) {
        put_position_words(out, words, NO_VALUE, (Position)id.index);
        return;
    }
    if (value_is_constant(function, id)) {
        put_value_words(out, words, id);
        return;
    }
    if ((value->op == OP_PHI || value->op == OP_ALLOCA) && variable_of(words, id).length) {
        put(out, "the variable ");
        put_named(out, words, id);
        return;
    }
    if (!op_is_call(value->op)) {
        put(out, value->flags & FLAG_VOLATILE ? "the volatile " : "the ");
        put(out, noun_of(value));
    } else if (callee_of(function, value)) {
        put(out, "the call to ");
        put_function_words(out, callee_of(function, value), words->arena);
    } else {
        bool is_assembly = value_at(function, call_target(function, value))->op == OP_ASM;
        put(out, is_assembly ? "the inline assembly" : "the indirect call");
    }
    put_whereabouts(out, words, id);
}

void put_loop_words(Buffer *out, Words *words, BlockId header)
{
    LoopId loop = loop_of(&words->flow->loops, header);
    Place place = NO_PLACE;
    if (id_exists(loop)) {
        place = place_of_loop(words->body.original, words->flow, loop, words->arena);
        header = loop_at(&words->flow->loops, loop)->header;
    }
    put(out, place.line ? "the loop at " : "the loop ");
    if (place.line)
        put_place(out, place);
    else
        put_block_name(out, words->body.function, header);
}

void put_position_words(Buffer *out, Words *words, ValueId call, Position position)
{
    const Function *function = words->body.function;
    if (position == AT_RESULT)
        put(out, id_exists(call) ? "the result of " : "the result");
    else if (position >= 0 && (id_exists(call) || !function->is_defined))
        put_format(out, id_exists(call) ? "argument %d of " : "parameter %d", position + 1);
    else if (position >= 0)
        put(out, "the parameter ");

    if (id_exists(call))
        put_site_words(out, words, call);
    else if (position == AT_FUNCTION)
        put_function_words(out, function, words->arena);
    else if (position >= 0 && function->is_defined)
        put_value_words(out, words, (ValueId){(uint32_t)position});
}

static void put_placeholder(Buffer *out, Words *words, Str kind, ValueId site)
{
    const Function *function = words->body.function;
    if (str_equal(kind, STR("function")) || !id_exists(site) || !function->is_defined)
        put_function_words(out, function, words->arena);
    else if (str_equal(kind, STR("value")))
        put_value_words(out, words, site);
    else if (str_equal(kind, STR("loop")) && id_exists(value_at(function, site)->block))
        put_loop_words(out, words, value_at(function, site)->block);
    else
        put_site_words(out, words, site);
}

void put_wording(Buffer *out, Words *words, const char *wording, ValueId site)
{
    for (const char *open; (open = strchr(wording, '{'));) {
        const char *close = strchr(open, '}');
        put_str(out, (Str){wording, (size_t)(open - wording)});
        put_placeholder(out, words, (Str){open + 1, (size_t)(close - open - 1)}, site);
        wording = close + 1;
    }
    put(out, wording);
}

void put_loop_obstacle(Buffer *out, Words *words, const LoopFacts *loop)
{
    ValueId site = loop->obstacle_site;
    if (!id_exists(site))
        site = block_terminator(words->body.function, loop->header);
    put_wording(out, words, rule_info[loop->obstacle].wording, site);
}
