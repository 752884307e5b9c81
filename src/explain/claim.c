/* Reads and writes claims. verdict.c checks them. */
#include "explain/claim.h"

#include "ir/name.h"
#include "source/place.h"
#include "text/text.h"

typedef struct {
    const Program *program;
    Str whole, rest;
    Arena *arena;
    const char *form; /* what the claim should look like */
    const Function *function;
    Claim claim;
    Claims claims;
} Parser;

static Str shortened(Str text)
{
    enum { LONGEST = 80 };
    return (Str){text.bytes, MIN_OF(text.length, (size_t)LONGEST)};
}

static _Noreturn void refuse(const Parser *parser, const char *problem, Str word)
{
    fail(parser->arena->trap, ERROR_ARGUMENT, NO_OFFSET, "in the claim '%.*s': '%.*s' %s",
         STR_ARGS(shortened(parser->whole)), STR_ARGS(shortened(word)), problem);
}

static _Noreturn void refuse_form(const Parser *parser)
{
    fail(parser->arena->trap, ERROR_ARGUMENT, NO_OFFSET, "cannot read the claim '%.*s'; %s",
         STR_ARGS(shortened(parser->whole)), parser->form);
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static Str trimmed(Str text)
{
    while (text.length && is_space(text.bytes[0]))
        text = str_skip(text, 1);
    while (text.length && is_space(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

/* How far it is to the first space, or `separator`, outside quotes. */
static size_t span_to(Str text, char separator)
{
    size_t length = 0;
    for (bool in_quotes = false; length < text.length; length++) {
        char c = text.bytes[length];
        if (!in_quotes && (is_space(c) || c == separator))
            break;
        in_quotes ^= c == '"';
    }
    return length;
}

static Str next_word(Parser *parser)
{
    Str word = {parser->rest.bytes, span_to(parser->rest, ' ')};
    if (word.length == 0)
        refuse_form(parser);
    parser->rest = trimmed(str_skip(parser->rest, word.length));
    return word;
}

/* Cuts `a:b` after `a`, and gives `b`; empty if there is no colon. */
static Str split_at_colon(Str *word)
{
    size_t length = span_to(*word, ':');
    Str after = str_skip(*word, MIN_OF(length + 1, word->length));
    word->length = length;
    return after;
}

static Int number_in(const Parser *parser, Str digits)
{
    Int number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = (unsigned)(digits.bytes[i] - '0');
        if (digit > 9 || number > (int_mask(INT_MAX_WIDTH) - digit) / 10)
            refuse(parser, "is not a decimal number below 2^128", digits);
        number = number * 10 + digit;
    }
    if (digits.length == 0)
        refuse_form(parser);
    return number;
}

static const Function *function_in(const Parser *parser, Str name, bool needs_body)
{
    FunctionId id = function_named(&parser->program->module, name, *parser->arena);
    if (!id_exists(id))
        refuse(parser, "is no function of this module; name one as the IR does, like @main", name);
    const Function *function = function_at(&parser->program->module, id);
    if (needs_body && !function->is_defined)
        refuse(parser, "is only declared in this module", name);
    return function;
}

static void read_function(Parser *parser, bool needs_body)
{
    parser->function = function_in(parser, next_word(parser), needs_body);
    parser->claim.function = parser->claim.other_function = parser->function->id;
}

static ValueId value_in(const Parser *parser, const Function *function, Str name)
{
    ValueId value = value_named(function, name, *parser->arena);
    if (!id_exists(value))
        refuse(parser, "is no value of that function; name one as the IR does, like %12", name);
    return value;
}

static ValueId instruction_in(const Parser *parser, const Function *function, Str name)
{
    ValueId value = value_in(parser, function, name);
    if (!value_is_instruction(function, value))
        refuse(parser, "is a parameter, but an instruction is needed", name);
    return value;
}

static BlockId block_in(const Parser *parser, Str name)
{
    BlockId block = block_named(parser->function, name, *parser->arena);
    if (!id_exists(block))
        refuse(parser, "is no block of that function; name one as the IR does, like %entry", name);
    return block;
}

static bool names_position(Str word, Position *position)
{
    *position = str_equal(word, STR("return")) ? AT_RESULT : AT_FUNCTION;
    return *position == AT_RESULT || str_equal(word, STR("function"));
}

/* The parameters of a declaration have no names, so they go by number. */
static Position parameter_in(const Parser *parser, Str name)
{
    const Function *function = parser->function;
    bool by_number = !function->is_defined && str_has_prefix(name, STR("%"));
    Int index =
        by_number ? number_in(parser, str_skip(name, 1)) : value_in(parser, function, name).index;
    if (index >= function->argument_count)
        refuse(parser, "is no parameter; for a call, write %call:N or %call:return", name);
    return (Position)index;
}

static void read_position(Parser *parser, AttrQuestion *question)
{
    const Function *function = parser->function;
    Str word = next_word(parser), within = split_at_colon(&word);
    question->call = NO_VALUE;
    if (within.length == 0) {
        if (!names_position(word, &question->position))
            question->position = parameter_in(parser, word);
        return;
    }
    question->call = instruction_in(parser, function, word);
    const Value *call = value_at(function, question->call);
    if (!op_is_call(call->op))
        refuse(parser, "is not a call", word);
    if (names_position(within, &question->position))
        return;
    Int index = number_in(parser, within);
    if (index >= call_site(function, call)->argument_count)
        refuse(parser, "is past the last argument of that call; they count from 0", within);
    question->position = (Position)index;
}

/* `nonnull`, `align 8` or `range(i8 0, 5)`, and nothing after it. */
static bool is_one_attr(Str text, Str keyword)
{
    Str value = trimmed(str_skip(text, keyword.length));
    if (str_has_prefix(value, STR("(")))
        return memchr(value.bytes, ')', value.length) == value.bytes + value.length - 1;
    return !value.length ||
           (str_equal(keyword, STR("align")) && span_to(value, ' ') == value.length);
}

/* The reader passes over attributes, and the values of some, that say nothing to the analyses. To
 * check a claim by what is left of it would prove what nobody has looked at. */
static Attr attr_in(const Parser *parser, Str text, const AttrSet *read)
{
    Str keyword = {text.bytes, span_to(text, '(')};
    uint64_t stated = attrs_stated(read);
    /* A weak value may state nothing, as in `align 1`. */
    Attr attr = stated ? (Attr)int_trailing_zeros(stated, 0) : ATTR_ALIGN;
    while (!stated && attr < ATTR_COUNT && !str_equal(keyword, str_of(attr_spelling[attr])))
        attr++;
    bool lost_value = attr < ATTR_ALIGN && memchr(text.bytes, '(', text.length);
    if (attr == ATTR_COUNT || lost_value || (attr == ATTR_RANGE && !read->range))
        refuse(parser, "is not among the attributes that irfacts proves", text);
    if (!is_one_attr(text, keyword))
        refuse(parser, "is more than one attribute; make a claim for each", text);
    return attr;
}

static void read_attr(Parser *parser)
{
    read_function(parser, false);
    AttrQuestion *question = &parser->claim.attr;
    question->function = parser->claim.function;
    read_position(parser, question);
    Str text = parser->rest;
    parser->rest.length = 0;
    if (text.length == 0)
        refuse_form(parser);
    bool of_function = question->position == AT_FUNCTION;
    if (!text_read_attrs(text, of_function, &question->wanted, parser->arena))
        refuse(parser, "is no attribute that irfacts knows; try nonnull or dereferenceable(8)",
               text);
    question->attr = attr_in(parser, text, &question->wanted);
}

static void read_context(Parser *parser)
{
    read_function(parser, true);
    parser->claim.value = instruction_in(parser, parser->function, next_word(parser));
    Str word = next_word(parser);
    const Function *other = parser->function;
    if (str_has_prefix(word, STR("@"))) {
        Str within = split_at_colon(&word);
        other = function_in(parser, word, true);
        word = within;
    }
    parser->claim.other_function = other->id;
    parser->claim.other = instruction_in(parser, other, word);
}

static void read_value(Parser *parser)
{
    read_function(parser, true);
    parser->claim.value = value_in(parser, parser->function, next_word(parser));
}

static void read_two_values(Parser *parser)
{
    read_value(parser);
    parser->claim.other = value_in(parser, parser->function, next_word(parser));
}

static const struct {
    const char *word;
    uint16_t flag;
} flag_words[] = {{"nuw", FLAG_NUW}, {"nsw", FLAG_NSW}, {"nneg", FLAG_NNEG}};

static void read_flag(Parser *parser)
{
    read_value(parser);
    Str word = next_word(parser);
    for (size_t i = 0; i < COUNT_OF(flag_words); i++)
        if (str_equal(word, str_of(flag_words[i].word)))
            parser->claim.flag = flag_words[i].flag;
    uint16_t flag = parser->claim.flag;
    if (!flag || (flag == FLAG_NNEG && parser->claim.kind == CLAIM_SCEV_FLAG))
        refuse_form(parser);
}

static Int bound_in(const Parser *parser, Str text, unsigned width)
{
    bool is_negative = str_has_prefix(text, STR("-"));
    Int number = number_in(parser, str_skip(text, is_negative));
    if (number > (is_negative ? int_sign_bit(width) : int_mask(width)))
        refuse(parser, "does not fit the type of that value", text);
    return is_negative ? int_negate(number, width) : number;
}

static void read_range(Parser *parser)
{
    read_value(parser);
    unsigned width = type_int_width(value_at(parser->function, parser->claim.value)->type);
    Str word = next_word(parser), first = {word.bytes, span_to(word, '.')};
    Str last = str_skip(word, first.length);
    if (!width || !str_has_prefix(last, STR("..")))
        refuse_form(parser);
    parser->claim.range = (AttrRange){bound_in(parser, first, width),
                                      bound_in(parser, str_skip(last, 2), width), width};
}

static void read_count(Parser *parser)
{
    Claim *claim = &parser->claim;
    Str word = next_word(parser);
    claim->kind = CLAIM_AT_MOST;
    if (str_equal(word, STR("exact"))) {
        claim->kind = CLAIM_EXACT;
    } else if (str_equal(word, STR("ends"))) {
        claim->kind = CLAIM_ENDS;
    } else if (str_equal(word, STR("bounded"))) {
        claim->number = int_mask(INT_MAX_WIDTH);
    } else if (str_has_prefix(word, STR("exact="))) {
        claim->kind = CLAIM_EXACT_IS;
        claim->number = number_in(parser, str_skip(word, STR("exact=").length));
    } else if (str_has_prefix(word, STR("max<="))) {
        claim->number = number_in(parser, str_skip(word, STR("max<=").length));
    } else if (str_has_prefix(word, STR("max<"))) {
        claim->number = number_in(parser, str_skip(word, STR("max<").length));
        if (claim->number-- == 0)
            claim->kind = CLAIM_FALSE;
    } else {
        refuse_form(parser);
    }
}

static void claim_loops_on(Parser *parser, const Function *function, SourceLine line)
{
    const Flow *flow = &parser->program->flows[function->id.index];
    for (LoopId loop = {0}; loop.index < flow->loops.count; loop.index++) {
        Arena scratch = *parser->arena;
        if (!place_is_on(place_of_loop(function, flow, loop, &scratch), line))
            continue;
        parser->claim.function = function->id;
        parser->claim.block = loop_at(&flow->loops, loop)->header;
        vec_push(parser->arena, &parser->claims, parser->claim);
    }
}

static void read_loop(Parser *parser)
{
    const Module *module = &parser->program->module;
    if (str_has_prefix(parser->rest, STR("@")))
        read_function(parser, true);
    Str word = next_word(parser);
    read_count(parser);
    SourceLine line;
    if (parser->function && str_has_prefix(word, STR("%"))) {
        parser->claim.block = block_in(parser, word);
        const LoopForest *loops = &parser->program->flows[parser->function->id.index].loops;
        if (!id_exists(loop_headed_by(loops, parser->claim.block)))
            refuse(parser, "is not the header of a loop; `irfacts cfg` lists those", word);
    } else if (source_line_parse(word, &line)) {
        line.file = name_raw(line.file, parser->arena);
        for (uint32_t i = 0; i < module->function_count; i++)
            if (!parser->function || parser->function->id.index == i)
                claim_loops_on(parser, &module->functions[i], line);
        if (parser->claims.count == 0)
            refuse(parser, "has no loop; `irfacts report` lists them, if the IR was made with -g",
                   word);
    } else {
        refuse_form(parser);
    }
}

static void read_blocks(Parser *parser)
{
    read_function(parser, true);
    parser->claim.block = block_in(parser, next_word(parser));
    Str word = next_word(parser);
    if (str_equal(word, STR("exit")))
        parser->claim.other_block = EXIT_CLAIMED;
    else if (str_equal(word, STR("none")))
        parser->claim.other_block = NO_BLOCK;
    else
        parser->claim.other_block = block_in(parser, word);
}

#define LOOP_FORM                                                                         \
    "write 'loop @fn %header TEST' or 'loop a.c:41 TEST', where TEST is exact, exact=N, " \
    "bounded, max<=N, max<N or ends"

static const struct {
    const char *word;
    void (*read)(Parser *parser);
    const char *form;
} forms[] = {
    [CLAIM_ATTR] = {"attr", read_attr, "write 'attr @fn %arg|return|function|%call:N ATTRIBUTE'"},
    [CLAIM_CONTEXT] = {"context", read_context, "write 'context @fn %a %b', or @g:%b for %b"},
    [CLAIM_UB_IF_POISON] = {"ub-if-poison", read_value, "write 'ub-if-poison @fn %value'"},
    [CLAIM_IMPLIES_POISON] = {"implies-poison", read_two_values,
                              "write 'implies-poison @fn %a %b'"},
    [CLAIM_FLAG] = {"flag", read_flag, "write 'flag @fn %instruction nuw|nsw|nneg'"},
    [CLAIM_SCEV_FLAG] = {"scev-flag", read_flag, "write 'scev-flag @fn %value nuw|nsw'"},
    [CLAIM_RANGE] = {"range", read_range, "write 'range @fn %integer FIRST..LAST'"},
    [CLAIM_REWRITE] = {"rewrite", read_value, "write 'rewrite @fn %instruction'"},
    [CLAIM_EXACT] = {"loop", read_loop, LOOP_FORM},
    [CLAIM_IPDOM] = {"ipdom", read_blocks, "write 'ipdom @fn %block %other|exit|none'"},
    [CLAIM_IPDOM_ALL] = {"ipdom-all", read_blocks, "write 'ipdom-all @fn %block %other|exit'"},
};

/* The index in `forms`, or its length if the word starts no claim. */
static size_t form_named(Str word)
{
    size_t kind = 0;
    while (kind < COUNT_OF(forms) &&
           !(forms[kind].word && str_equal(word, str_of(forms[kind].word))))
        kind++;
    return kind;
}

bool text_starts_claim(Str text)
{
    text = trimmed(text);
    return form_named((Str){text.bytes, span_to(text, ' ')}) < COUNT_OF(forms);
}

Claims claims_parse(const Program *program, Str text, Arena *arena)
{
    Parser parser = {
        .program = program,
        .whole = trimmed(text),
        .rest = trimmed(text),
        .arena = arena,
        .form = "start with attr, context, flag, implies-poison, ipdom, ipdom-all, loop, range, "
                "rewrite, scev-flag or ub-if-poison, and quote the claim as one argument",
    };
    size_t kind = form_named(next_word(&parser));
    if (kind == COUNT_OF(forms))
        refuse_form(&parser);
    parser.claim.kind = (ClaimKind)kind;
    parser.form = forms[kind].form;
    forms[kind].read(&parser);
    if (parser.rest.length)
        refuse_form(&parser);
    if (parser.claims.count == 0)
        vec_push(arena, &parser.claims, parser.claim);
    return parser.claims;
}

static void put_attr_claim(Buffer *out, const Function *function, const AttrQuestion *question)
{
    put_position_name(out, function, question->call, question->position);
    put_char(out, ' ');
    put_attr(out, &question->wanted, question->attr);
}

static void put_block_claim(Buffer *out, const Function *function, const Claim *claim)
{
    put_block_name(out, function, claim->block);
    put_char(out, ' ');
    if (claim->kind == CLAIM_IPDOM || claim->kind == CLAIM_IPDOM_ALL) {
        if (claim->other_block.index >= function->block_count)
            put(out, id_exists(claim->other_block) ? "exit" : "none");
        else
            put_block_name(out, function, claim->other_block);
    } else if (claim->kind == CLAIM_AT_MOST && claim->number == int_mask(INT_MAX_WIDTH)) {
        put(out, "bounded");
    } else if (claim->kind == CLAIM_AT_MOST || claim->kind == CLAIM_EXACT_IS) {
        put(out, claim->kind == CLAIM_AT_MOST ? "max<=" : "exact=");
        put_unsigned(out, claim->number);
    } else {
        put(out, claim->kind == CLAIM_EXACT  ? "exact"
                 : claim->kind == CLAIM_ENDS ? "ends"
                                             : "max<0");
    }
}

static void put_value_claim(Buffer *out, const Module *module, const Claim *claim)
{
    put_value_name(out, function_at(module, claim->function), claim->value);
    if (claim->kind == CLAIM_CONTEXT || claim->kind == CLAIM_IMPLIES_POISON) {
        const Function *other = function_at(module, claim->other_function);
        put_char(out, ' ');
        if (!id_equal(claim->other_function, claim->function)) {
            put_function_name(out, other);
            put_char(out, ':');
        }
        put_value_name(out, other, claim->other);
    } else if (claim->kind == CLAIM_RANGE) {
        put_char(out, ' ');
        put_interval(out, claim->range, "..");
    }
    for (size_t i = 0; i < COUNT_OF(flag_words); i++)
        if (flag_words[i].flag == claim->flag)
            put_format(out, " %s", flag_words[i].word);
}

void put_claim(Buffer *out, const Program *program, const Claim *claim)
{
    const Function *function = function_at(&program->module, claim->function);
    bool is_of_loop = claim_is_of_loop(claim);
    put(out, forms[is_of_loop ? CLAIM_EXACT : claim->kind].word);
    put_char(out, ' ');
    put_function_name(out, function);
    put_char(out, ' ');
    if (claim->kind == CLAIM_ATTR)
        put_attr_claim(out, function, &claim->attr);
    else if (is_of_loop || claim->kind == CLAIM_IPDOM || claim->kind == CLAIM_IPDOM_ALL)
        put_block_claim(out, function, claim);
    else
        put_value_claim(out, &program->module, claim);
}
