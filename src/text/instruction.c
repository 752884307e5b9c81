/* The grammar of each instruction's operands, calls aside. A result type is worked out as far as
 * the operands allow; whether they suit the instruction is for ir/verify.h to say. */
#include "text/reader.h"
#include "text/skip.h"

BlockId parse_block_name(TextReader *r)
{
    if (*r->parser.at != '%')
        expected(&r->parser, "the name of a block");
    return (BlockId){parse_local_use(r, BLOCK_TYPE)};
}

void parse_successor(TextReader *r, const Value *terminator)
{
    expect_word(&r->parser, "label");
    builder_block_ref(r->builder, terminator, parse_block_name(r));
}

ALWAYS_INLINE void add_operand(TextReader *r, Value *value, TypeId type)
{
    builder_operand(r->builder, value, parse_value(r, type));
}

/* A type and a value. Returns the type. */
ALWAYS_INLINE TypeId add_typed_operand(TextReader *r, Value *value)
{
    TypeId type = parse_type(&r->parser);
    add_operand(r, value, type);
    return type;
}

void parse_typed_argument(TextReader *r, Value *value)
{
    builder_operand(r->builder, value, parse_argument(r, parse_type(&r->parser)));
}

static TypeId parse_operand(TextReader *r, Value *value)
{
    return add_typed_operand(r, value);
}

static TypeId parse_next_operand(TextReader *r, Value *value)
{
    expect_char(&r->parser, ',');
    return parse_operand(r, value);
}

/* Two operands that share one written type. Returns it. */
static TypeId parse_pair(TextReader *r, Value *value)
{
    TypeId type = add_typed_operand(r, value);
    expect_char(&r->parser, ',');
    add_operand(r, value, type);
    return type;
}

static void parse_cast(TextReader *r, Value *value)
{
    value->flags = parse_flags(r, value->op);
    add_typed_operand(r, value);
    expect_word(&r->parser, "to");
    value->type = parse_type(&r->parser);
}

static void parse_comparison(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    if (value->op == OP_FCMP || starts_with(p->at, "sa"))
        value->flags = parse_flags(r, value->op);
    value->predicate = parse_predicate(p, value->op);
    value->type = type_shaped_like(p->module->types, TYPE_I(1), parse_pair(r, value), p->keep);
}

static void parse_phi(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    value->flags = parse_flags(r, OP_PHI);
    value->type = parse_type(p);
    for (bool more = *p->at == '['; more; more = accept_list_comma(p)) {
        expect_char(p, '[');
        add_operand(r, value, value->type);
        expect_char(p, ',');
        builder_block_ref(r->builder, value, parse_block_name(r));
        expect_char(p, ']');
    }
}

/* `T, ptr %p`, or LLVM 3.6's `T* %p`. Adds the pointer, and returns T. */
ALWAYS_INLINE TypeId parse_type_and_pointer(TextReader *r, Value *value, TypeId *pointer)
{
    Parser *p = &r->parser;
    p->pointee = NO_TYPE;
    TypeId type = parse_type(p);
    if (LIKELY(accept_char(p, ','))) {
        *pointer = add_typed_operand(r, value);
        return type;
    }
    TypeId pointee = p->pointee;
    if (!id_exists(pointee))
        expected_char(p, ',');
    r->implies_pointees = true;
    add_operand(r, value, *pointer = type);
    return pointee;
}

static void parse_gep(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    if (accept_word(p, "inbounds"))
        value->flags = FLAG_INBOUNDS | FLAG_NSW;
    value->flags |= *p->at == 'n' || starts_with(p->at, "in") ? parse_flags(r, OP_GEP) : 0;
    value->gep.source = parse_type_and_pointer(r, value, &value->type);
    while (accept_list_comma(p)) {
        TypeId index = add_typed_operand(r, value);
        if (index.index >= TYPE_INDEX_FREE && type_is_pointer(p->module->types, value->type))
            value->type = type_shaped_like(p->module->types, value->type, index, p->keep);
    }
}

/* Returns the type of the field. */
static TypeId parse_field_path(Parser *p, Value *value, TypeId type)
{
    if (*p->at != ',')
        expected_char(p, ',');
    while (accept_list_comma(p)) {
        const char *at = p->at;
        uint32_t index = parse_number_up_to(p, UINT32_MAX, "an index");
        TypeId member = type_member(p->module->types, type, index);
        if (!id_exists(member) || type_at(p->module->types, type)->kind == TYPE_VECTOR)
            reject(p, at, "`%s` has no field %u; correct the index", show_type(p, type), index);
        if (value->field.depth++ == 0)
            value->field.index = index;
        type = member;
    }
    return type;
}

static void parse_insertvalue(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    value->type = parse_operand(r, value);
    const char *at = p->at;
    TypeId given = parse_next_operand(r, value), field = parse_field_path(p, value, value->type);
    if (!id_equal(given, field))
        reject(p, at, "the field has type `%s`, but the value has `%s`; make the two agree",
               show_type(p, field), show_type(p, given));
}

static void parse_shufflevector(TextReader *r, Value *value)
{
    TypeId element = type_scalar(r->parser.module->types, parse_operand(r, value));
    parse_next_operand(r, value);
    value->type = type_shaped_like(r->parser.module->types, element, parse_next_operand(r, value),
                                   r->parser.keep);
}

/* `, align N`, if it comes next. */
ALWAYS_INLINE uint8_t parse_access_alignment(Parser *p, uint8_t fallback)
{
    const char *at = p->at;
    if (LIKELY(starts_with(at, ", align ") && (uint8_t)(at[8] - '1') < 8 &&
               !((at[8] - '0') & (at[8] - '1')) && !is_digit(at[9]))) {
        advance(p, at + 9);
        return (uint8_t)__builtin_ctz((unsigned)(at[8] - '0'));
    }
    if (*at != ',' || !is_word(after_comma(p), STR("align")))
        return fallback;
    advance(p, after_comma(p) + strlen("align"));
    return parse_alignment(p, fallback);
}

ALWAYS_INLINE uint8_t natural_alignment(const Parser *p, TypeId type)
{
    return type_at(p->module->types, type)->align_log2;
}

static void parse_alloca(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    if (accept_word(p, "inalloca"))
        value->flags = FLAG_INALLOCA;
    if (accept_word(p, "swifterror"))
        value->flags = FLAG_INALLOCA;
    value->slot.type = parse_type(p);
    if (*p->at == ',' && *after_comma(p) != 'a' && accept_list_comma(p)) {
        TypeId type;
        ValueId count = parse_typed_value(r, &type);
        const Value *constant =
            count.index & PROVISIONAL_CONSTANT ? builder_value(r->builder, count) : NULL;
        if (!constant || constant->op != OP_INT ||
            r->builder->integers.items[constant->integer] != 1)
            builder_operand(r->builder, value, count);
    }
    value->slot.align_log2 = parse_access_alignment(p, natural_alignment(p, value->slot.type));
    value->type = TYPE(PTR);
    if (accept_list_comma(p)) {
        if (!at_word(p, "addrspace"))
            expected(p, "`align`, `addrspace` or metadata");
        value->type = pointer_type(p, parse_address_space(p, 0));
    }
}

static Ordering parse_ordering(Parser *p)
{
    Word word = peek_word(p);
    if (word.keyword.class != WORD_ORDERING)
        expected(p, "an ordering, such as `seq_cst`");
    take_word(p, word);
    return word.keyword.meaning;
}

static void parse_scope_and_ordering(Parser *p, Value *value)
{
    value->access.single_thread = accept_word(p, "singlethread");
    if (accept_word(p, "syncscope")) {
        expect_char(p, '(');
        value->access.single_thread = str_equal(parse_string(p), STR("singlethread"));
        expect_char(p, ')');
    }
    value->access.ordering = parse_ordering(p);
}

ALWAYS_INLINE void parse_volatile(Parser *p, Value *value)
{
    if (accept_word(p, "volatile"))
        value->flags = FLAG_VOLATILE;
}

static void parse_load(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    TypeId pointer;
    bool is_atomic = accept_word(p, "atomic");
    parse_volatile(p, value);
    value->type = parse_type_and_pointer(r, value, &pointer);
    if (is_atomic)
        parse_scope_and_ordering(p, value);
    value->access.align_log2 = parse_access_alignment(p, natural_alignment(p, value->type));
}

static void parse_store(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    bool is_atomic = accept_word(p, "atomic");
    parse_volatile(p, value);
    TypeId type = add_typed_operand(r, value);
    expect_char(p, ',');
    add_typed_operand(r, value);
    if (is_atomic)
        parse_scope_and_ordering(p, value);
    value->access.align_log2 = parse_access_alignment(p, natural_alignment(p, type));
}

/* Without `align`, an atomic update is aligned to its size. */
static void parse_update_alignment(Parser *p, Value *value, TypeId type)
{
    uint64_t size = type_at(p->module->types, type)->size;
    value->access.align_log2 = parse_access_alignment(p, size ? (uint8_t)__builtin_ctzll(size) : 0);
}

static void parse_cmpxchg(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    accept_word(p, "weak");
    parse_volatile(p, value);
    parse_operand(r, value);
    parse_next_operand(r, value);
    TypeId type = parse_next_operand(r, value);
    parse_scope_and_ordering(p, value);
    value->access.ordering = ordering_of_both(value->access.ordering, parse_ordering(p));
    parse_update_alignment(p, value, type);

    uint32_t base = p->type_stack.count;
    vec_push(p->arrays, &p->type_stack, type);
    vec_push(p->arrays, &p->type_stack, TYPE_I(1));
    value->type = type_with_stacked_members(p, (Type){.kind = TYPE_STRUCT}, base);
}

static void parse_atomicrmw(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    parse_volatile(p, value);
    accept_word(p, "elementwise");
    Word operation = peek_word(p);
    if (operation.end == p->at || operation.keyword.class == WORD_TYPE)
        expected(p, "an operation, such as `add`");
    advance(p, operation.end);
    parse_operand(r, value);
    value->type = parse_next_operand(r, value);
    parse_scope_and_ordering(p, value);
    parse_update_alignment(p, value, value->type);
}

static void parse_landingpad(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    value->type = parse_type(p);
    if (accept_word(p, "personality")) { /* where LLVM 3.6 has it */
        parse_type(p);
        skip_initializer(p);
    }
    if (accept_word(p, "cleanup"))
        value->flags = FLAG_CLEANUP;
    while (accept_word(p, "catch") || accept_word(p, "filter"))
        parse_operand(r, value);
}

static void parse_funclet_pad(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    value->type = TYPE(TOKEN);
    expect_word(p, "within");
    add_operand(r, value, TYPE(TOKEN));
    expect_char(p, '[');
    for (size_t count = 0; list_goes_on(p, ']', count); count++)
        parse_typed_argument(r, value);
}

void parse_successor_list(TextReader *r, const Value *terminator)
{
    expect_char(&r->parser, '[');
    for (size_t count = 0; list_goes_on(&r->parser, ']', count); count++)
        parse_successor(r, terminator);
}

static void parse_unwind_target(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    expect_word(p, "unwind");
    if (accept_word(p, "to")) {
        expect_word(p, "caller");
        value->flags = FLAG_UNWINDS_TO_CALLER;
    } else {
        parse_successor(r, value);
    }
}

static void parse_funclet_terminator(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    if (value->op == OP_CATCHSWITCH)
        expect_word(p, "within");
    else
        expect_word(p, "from");
    add_operand(r, value, TYPE(TOKEN));
    if (value->op == OP_CATCHRET) {
        expect_word(p, "to");
        parse_successor(r, value);
        return;
    }
    if (value->op == OP_CATCHSWITCH) {
        value->type = TYPE(TOKEN);
        parse_successor_list(r, value);
    }
    parse_unwind_target(r, value);
}

static void parse_branch(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    if (*p->at != 'l') {
        parse_operand(r, value);
        expect_char(p, ',');
        parse_successor(r, value);
        expect_char(p, ',');
    }
    parse_successor(r, value);
}

static void parse_switch(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    parse_operand(r, value);
    expect_char(p, ',');
    parse_successor(r, value);
    expect_char(p, '[');
    while (!accept_char(p, ']')) {
        parse_operand(r, value);
        expect_char(p, ',');
        parse_successor(r, value);
    }
}

static void parse_terminator(TextReader *r, Value *value)
{
    Parser *p = &r->parser;
    if (value->op == OP_BR) {
        parse_branch(r, value);
    } else if (value->op == OP_RET) {
        TypeId type = parse_type(p);
        if (!id_equal(type, TYPE(VOID)))
            add_operand(r, value, type);
    } else if (value->op == OP_SWITCH) {
        parse_switch(r, value);
    } else if (value->op == OP_INDIRECTBR) {
        parse_operand(r, value);
        expect_char(p, ',');
        parse_successor_list(r, value);
    } else if (value->op == OP_RESUME) {
        value->flags = FLAG_UNWINDS_TO_CALLER;
        parse_operand(r, value);
    } else if (value->op != OP_UNREACHABLE) {
        parse_funclet_terminator(r, value);
    }
}

static void parse_binary(TextReader *r, Value *value)
{
    value->flags = parse_flags(r, value->op);
    value->type = parse_pair(r, value);
}

static void parse_unary(TextReader *r, Value *value)
{
    value->flags = parse_flags(r, value->op);
    value->type = parse_operand(r, value);
}

static void parse_select(TextReader *r, Value *value)
{
    value->flags = parse_flags(r, OP_SELECT);
    parse_operand(r, value);
    value->type = parse_next_operand(r, value);
    parse_next_operand(r, value);
}

static void parse_extractvalue(TextReader *r, Value *value)
{
    value->type = parse_field_path(&r->parser, value, parse_operand(r, value));
}

static void parse_extractelement(TextReader *r, Value *value)
{
    value->type = type_scalar(r->parser.module->types, parse_operand(r, value));
    parse_next_operand(r, value);
}

static void parse_insertelement(TextReader *r, Value *value)
{
    value->type = parse_operand(r, value);
    parse_next_operand(r, value);
    parse_next_operand(r, value);
}

static void parse_fence(TextReader *r, Value *value)
{
    parse_scope_and_ordering(&r->parser, value);
}

static void parse_va_arg(TextReader *r, Value *value)
{
    parse_operand(r, value);
    expect_char(&r->parser, ',');
    value->type = parse_type(&r->parser);
}

__extension__ OperandGrammar *const operand_grammars[OP_COUNT] = {
    [OP_ADD... OP_XOR] = parse_binary,
    [OP_FNEG] = parse_unary,
    [OP_FADD... OP_FREM] = parse_binary,
    [OP_TRUNC... OP_ADDRSPACECAST] = parse_cast,
    [OP_ICMP] = parse_comparison,
    [OP_FCMP] = parse_comparison,
    [OP_SELECT] = parse_select,
    [OP_PHI] = parse_phi,
    [OP_FREEZE] = parse_unary,
    [OP_GEP] = parse_gep,
    [OP_EXTRACTVALUE] = parse_extractvalue,
    [OP_INSERTVALUE] = parse_insertvalue,
    [OP_EXTRACTELEMENT] = parse_extractelement,
    [OP_INSERTELEMENT] = parse_insertelement,
    [OP_SHUFFLEVECTOR] = parse_shufflevector,
    [OP_ALLOCA] = parse_alloca,
    [OP_LOAD] = parse_load,
    [OP_STORE] = parse_store,
    [OP_CMPXCHG] = parse_cmpxchg,
    [OP_ATOMICRMW] = parse_atomicrmw,
    [OP_FENCE] = parse_fence,
    [OP_VA_ARG] = parse_va_arg,
    [OP_LANDINGPAD] = parse_landingpad,
    [OP_CATCHPAD] = parse_funclet_pad,
    [OP_CLEANUPPAD] = parse_funclet_pad,
    [OP_RET... OP_UNREACHABLE] = parse_terminator,
};
