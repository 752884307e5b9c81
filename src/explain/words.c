#include "explain/words.h"

#include "ir/name.h"
#include "source/symbol.h"

Words words_of(const Solution *solution, FunctionId function, Arena *arena)
{
    Body body = solution_facts(solution, function)->body;
    if (!body.function)
        body = body_unchanged(function_at(&solution->program->module, function));
    return (Words){.body = body,
                   .flow = &solution->program->flows[function.index],
                   .arena = arena,
                   .has_variables = id_exists(body.function->subprogram)};
}

Place words_place(Words *words, ValueId value)
{
    if (!words->body.function->is_defined)
        return NO_PLACE;
    ValueId original = body_original(&words->body, value);
    return id_exists(original) ? place_of_value(words->body.original, original, words->arena)
                               : NO_PLACE;
}

static const Function *callee_of(const Function *function, const Value *call)
{
    FunctionId callee = call_site(function, call)->callee;
    return id_exists(callee) ? function_at(function->module, callee) : NULL;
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
        put_short_place(out, place);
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
    if ((value->op == OP_PHI || value->op == OP_ALLOCA) && words_is_variable(words, id)) {
        put(out, "the variable ");
        put_value_words(out, words, id);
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
        put_short_place(out, place);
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
