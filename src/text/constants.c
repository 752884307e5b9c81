/* The grammar of operands that are not locals, and of what instructions share with constant
 * expressions. */
#include "ir/dialect.h"
#include "ir/verify.h"
#include "text/reader.h"
#include "text/skip.h"

static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                               "one",   "ord", "uno", "ueq", "ugt", "uge",
                                               "ult",   "ule", "une", "true"};

uint8_t parse_predicate(Parser *p, Opcode op)
{
    Word word = peek_word(p);
    if (op == OP_ICMP && word.keyword.class == WORD_PREDICATE) {
        take_word(p, word);
        return (uint8_t)word.keyword.meaning;
    }
    for (size_t i = 0; op == OP_FCMP && i < COUNT_OF(float_predicates); i++)
        if (accept_str(p, str_of(float_predicates[i])))
            return (uint8_t)i;
    expected(p, op == OP_ICMP ? "a predicate, such as `eq`" : "a predicate, such as `oeq`");
}

static bool takes_fast_math(Opcode op)
{
    return op_info[op].form == FORM_FLOAT_MATH || op == OP_FCMP || op == OP_SELECT ||
           op == OP_PHI || op == OP_CALL || op == OP_FPTRUNC || op == OP_FPEXT || op == OP_UITOFP ||
           op == OP_SITOFP;
}

static __attribute__((noinline)) void note_new_flag(TextReader *r, Opcode op, uint16_t flag)
{
    Parser *p = &r->parser;
    unsigned release = OLDEST_RELEASE;
    if (flag != FLAG_FAST_MATH || !takes_fast_math(op))
        while (release <= NEWEST_RELEASE && dialect_flags(op, flag, release) != flag)
            release++;
    if (release > NEWEST_RELEASE)
        reject(p, p->at, "`%s` cannot have the flag `%s`; remove it", op_info[op].spelling,
               show_token(p, p->at));
    needs_release(p, release);
    r->flags_seen[op] |= flag;
}

uint16_t parse_some_flags(TextReader *r, Opcode op)
{
    Parser *p = &r->parser;
    uint16_t flags = 0;
    if (r->flags_seen[op] & FLAG_NUW && accept_word(p, "nuw"))
        flags |= FLAG_NUW;
    if (r->flags_seen[op] & FLAG_NSW && accept_word(p, "nsw"))
        flags |= FLAG_NSW;
    for (Word word; may_be_flag(p->at) && (word = peek_word(p)).keyword.class == WORD_FLAG;
         advance(p, word.end)) {
        if (word.keyword.meaning & ~r->flags_seen[op])
            note_new_flag(r, op, word.keyword.meaning);
        flags |= word.keyword.meaning;
    }
    return flags;
}

ValueId parse_typed_value(TextReader *r, TypeId *type)
{
    *type = parse_type(&r->parser);
    return parse_value(r, *type);
}

static void require_type(const Parser *p, const char *at, bool fits, TypeId type)
{
    if (!fits)
        reject(p, at, "`%s` is not a constant of type `%s`; correct the value or the type",
               show_token(p, at), show_type(p, type));
}

static TypeKind kind_of(const Parser *p, TypeId type)
{
    return type_at(p->module->types, type)->kind;
}

static ValueId parse_global(TextReader *r, TypeId type)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    GlobalId global = parse_global_name(p);
    if (!id_exists(global))
        undefined_global(p, at);
    TypeId actual = global_at(p->module, global)->address_type;
    if (!id_equal(actual, type))
        reject(p, at, "`%s` has type `%s`, but is used here as `%s`; make the two agree",
               show_token(p, at), show_type(p, actual), show_type(p, type));
    return builder_global(r->builder, global);
}

/* A floating-point number, or an integer that is too wide to analyse. */
static ValueId parse_opaque_number(TextReader *r, TypeId type)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    bool is_float = !at_integer(p) || starts_with(at + (*at == '-'), "0x");
    if (char_is(at[*at == '+' || *at == '-'], CHAR_LETTER) && is_float)
        needs_release(p, RELEASE_OF_NAMED_FLOATS);
    skip_constant(p);
    is_float |= memchr(at, '.', (size_t)(p->token_end - at)) != NULL;
    require_type(p, at, kind_of(p, type) == (is_float ? TYPE_FLOATING : TYPE_INTEGER), type);
    bool is_zero = at + strspn(at, at[1] == 'x' ? "0xKLMHR" : "0.e+") >= p->token_end;
    return builder_leaf(r->builder, OP_OPAQUE, type, FLAG_DEFINED | (is_zero ? FLAG_ZERO : 0));
}

static ValueId parse_opaque(TextReader *r, TypeId type)
{
    return builder_leaf(r->builder, OP_OPAQUE, type,
                        skip_opaque_constant(&r->parser) ? FLAG_DEFINED : 0);
}

static ValueId zero_of(TextReader *r, TypeId type)
{
    if (type_int_width(type))
        return builder_int(r->builder, type, 0);
    if (type_is_pointer(r->parser.module->types, type))
        return builder_leaf(r->builder, OP_NULL, type, 0);
    return builder_leaf(r->builder, OP_OPAQUE, type, FLAG_DEFINED | FLAG_ZERO);
}

static ValueId parse_inline_assembly(TextReader *r, TypeId type)
{
    Parser *p = &r->parser;
    uint16_t flags = accept_word(p, "sideeffect") ? FLAG_SIDE_EFFECT : 0;
    accept_word(p, "alignstack");
    accept_word(p, "inteldialect");
    flags |= accept_word(p, "unwind") ? FLAG_MAY_UNWIND : 0;
    parse_string(p);
    expect_char(p, ',');
    parse_string(p);
    return builder_leaf(r->builder, OP_ASM, type, flags);
}

static ValueId parse_constant_word(TextReader *r, TypeId type, Word word)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    ConstantWord meaning = word.keyword.meaning;
    require_type(p, at, type_has_values(p->module->types, type), type);
    if (meaning == CONSTANT_STRING || meaning > CONSTANT_ASM) {
        require_type(p, at, !type_int_width(type), type);
        return parse_opaque(r, type);
    }
    take_word(p, word);
    switch (meaning) {
    case CONSTANT_TRUE:
    case CONSTANT_FALSE:
        require_type(p, at, id_equal(type, TYPE_I(1)), type);
        return builder_int(r->builder, type, meaning == CONSTANT_TRUE);
    case CONSTANT_UNDEF:
    case CONSTANT_POISON:
        return builder_leaf(r->builder, meaning == CONSTANT_UNDEF ? OP_UNDEF : OP_POISON, type, 0);
    case CONSTANT_ASM:
        require_type(p, at, type_is_pointer(p->module->types, type), type);
        return parse_inline_assembly(r, type);
    default:
        require_type(p, at, meaning != CONSTANT_NULL || type_is_pointer(p->module->types, type),
                     type);
        require_type(p, at, meaning != CONSTANT_NONE || id_equal(type, TYPE(TOKEN)), type);
        return zero_of(r, type);
    }
}

static void push_constant_operand(TextReader *r, TypeId type)
{
    vec_push(r->parser.arrays, &r->value_stack, parse_constant(r, type));
}

/* LLVM 3.6 leaves the source type to the pointer. */
static void parse_gep_source(TextReader *r, Value *shape)
{
    Parser *p = &r->parser;
    p->pointee = NO_TYPE;
    TypeId type = shape->gep.source = parse_type(p);
    if (accept_char(p, ','))
        type = parse_type(p);
    else if (id_exists(p->pointee))
        shape->gep.source = p->pointee;
    else
        expected_char(p, ',');
    push_constant_operand(r, type);
}

static __attribute__((noinline)) ValueId parse_expression(TextReader *r, TypeId type, Word word)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    Value shape = {.op = (uint8_t)word.keyword.meaning, .type = type};
    uint32_t base = r->value_stack.count;
    nest(p);
    take_word(p, word);
    shape.flags = parse_flags(r, shape.op);
    if (shape.op == OP_ICMP)
        shape.predicate = parse_predicate(p, shape.op);
    bool is_confined = accept_word(p, "inrange");
    if (is_confined)
        skip_group(p);
    expect_char(p, '(');
    if (shape.op == OP_GEP)
        parse_gep_source(r, &shape);
    else
        push_constant_operand(r, parse_type(p));
    while (accept_char(p, ',')) {
        is_confined |= accept_word(p, "inrange");
        push_constant_operand(r, parse_type(p));
    }
    if (op_info[shape.op].form == FORM_CAST) {
        expect_word(p, "to");
        require_type(p, at, id_equal(parse_type(p), type), type);
    }
    expect_char(p, ')');
    unnest(p);

    const ValueId *operands = r->value_stack.items + base;
    shape.operand_count = r->value_stack.count - base;
    r->value_stack.count = base;
    if (!is_confined)
        return builder_expression(r->builder, shape, operands);
    p->at = at;
    return parse_opaque(r, type);
}

static __attribute__((noinline)) ValueId parse_any_constant(TextReader *r, TypeId type)
{
    Parser *p = &r->parser;
    char first = *p->at;
    if (at_number(p))
        return type_int_width(type) ? builder_int(r->builder, type, parse_integer(p))
                                    : parse_opaque_number(r, type);
    if (first == '@')
        return parse_global(r, type);
    if (first == '{' || first == '[' || first == '<') {
        TypeKind kind = kind_of(p, type);
        require_type(p, p->at, kind >= TYPE_VECTOR && kind <= TYPE_STRUCT, type);
        return parse_opaque(r, type);
    }
    Word word = peek_word(p);
    if (word.keyword.class == WORD_CONSTANT)
        return parse_constant_word(r, type, word);
    if (word.keyword.class != WORD_OPCODE)
        expected(p, first == '%' ? "a constant" : "a value");
    return builder_keeps_expression(word.keyword.meaning) ? parse_expression(r, type, word)
                                                          : parse_opaque(r, type);
}

ValueId parse_constant(TextReader *r, TypeId type)
{
    const char *at = r->parser.at;
    uint32_t number;
    size_t count = type_int_width(type) && is_digit(*at) ? scan_four_digits(at, &number) : 0;
    if (!count || char_is(at[count], CHAR_BARE))
        return parse_any_constant(r, type);
    advance(&r->parser, at + count);
    return builder_int(r->builder, type, number);
}

/* Metadata is no use of a value, so a local here need not be defined. */
static const char *parse_wrapped_value(TextReader *r)
{
    Parser *p = &r->parser;
    skip_type(p);
    const char *at = p->at;
    if (*at != '%') {
        skip_constant(p);
        return at;
    }
    if (r->notes_mentions)
        note_mention(r, at + 1);
    parse_name(p);
    return at;
}

const char *parse_metadata_operand(TextReader *r)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    if (accept_word(p, "!DIArgList")) {
        expect_char(p, '(');
        for (size_t count = 0; list_goes_on(p, ')', count); count++)
            parse_wrapped_value(r);
    } else if (*at == '!') {
        skip_metadata(p);
    } else {
        return parse_wrapped_value(r);
    }
    return at;
}

ValueId parse_argument(TextReader *r, TypeId type)
{
    if (id_equal(type, TYPE(LABEL)))
        parse_block_name(r);
    else if (id_equal(type, TYPE(METADATA)))
        parse_metadata_operand(r);
    else
        return parse_value(r, type);
    return builder_leaf(r->builder, OP_OPAQUE, type, FLAG_DEFINED);
}
