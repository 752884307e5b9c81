#include "text/types.h"

#include "ir/verify.h"

enum { WIDEST_INTEGER = (1 << 24) - 1 };

static TypeId intern(Parser *p, const Type *shape)
{
    return type_intern(p->module->types, shape, p->keep);
}

TypeId pointer_type(Parser *p, uint32_t address_space)
{
    return address_space ? type_pointer(p->module->types, address_space, p->keep) : TYPE(PTR);
}

static void pop_members(Parser *p, Type *shape, uint32_t base)
{
    shape->member_count = p->type_stack.count - base;
    shape->members = shape->member_count ? p->type_stack.items + base : NULL;
    p->type_stack.count = base;
}

TypeId type_with_stacked_members(Parser *p, Type shape, uint32_t base)
{
    pop_members(p, &shape, base);
    return intern(p, &shape);
}

static TypeId parse_member(Parser *p, TypeKind container)
{
    const char *at = p->at;
    TypeId member = parse_type(p);
    if (!type_may_hold(p->module->types, container, member))
        reject(p, at, "`%s` cannot be %s", show_type(p, member),
               container == TYPE_FUNCTION ? "the type of a parameter" : "an element of this type");
    return member;
}

static bool at_struct(const Parser *p)
{
    return *p->at == '{' || (*p->at == '<' && *scan_blanks(p->at + 1, p->end) == '{');
}

/* The shape's members last until the next type is read. */
static void parse_struct_shape(Parser *p, Type *shape)
{
    *shape = (Type){.kind = TYPE_STRUCT, .packed = accept_char(p, '<')};
    uint32_t base = p->type_stack.count;
    expect_char(p, '{');
    while (list_goes_on(p, '}', p->type_stack.count - base))
        vec_push(p->arrays, &p->type_stack, parse_member(p, TYPE_STRUCT));
    if (shape->packed)
        expect_char(p, '>');
    pop_members(p, shape, base);
}

static void parse_sequence_shape(Parser *p, Type *shape)
{
    const char *at = p->at;
    bool is_vector = *at == '<';
    *shape = (Type){.kind = is_vector ? TYPE_VECTOR : TYPE_ARRAY};
    advance(p, at + 1);
    if (is_vector && accept_word(p, "vscale")) {
        shape->scalable = true;
        expect_word(p, "x");
    }
    shape->length = parse_number(p);
    if (is_vector && shape->length - 1 >= UINT32_MAX)
        reject(p, at, "a vector must have from 1 to 2^32 - 1 elements");
    expect_word(p, "x");
    shape->element = parse_member(p, shape->kind);
    expect_char(p, is_vector ? '>' : ']');
}

/* Its name is its whole spelling, made regular. */
static void parse_target_shape(Parser *p, Type *shape)
{
    Buffer name = {.arena = p->arrays};
    expect_char(p, '(');
    Str tag = parse_string(p);
    put_format(&name, "target(\"%.*s\"", STR_ARGS(tag));
    while (list_goes_on(p, ')', 1)) {
        put(&name, ", ");
        if (is_digit(*p->at))
            put_unsigned(&name, parse_number(p));
        else
            put_type(&name, p->module->types, parse_type(p));
    }
    put_char(&name, ')');
    *shape = (Type){.kind = TYPE_TARGET, .name = buffer_text(&name)};
}

static TypeId parse_new_compound_type(Parser *p)
{
    Type shape;
    nest(p);
    if (at_struct(p))
        parse_struct_shape(p, &shape);
    else if (*p->at == '[' || *p->at == '<')
        parse_sequence_shape(p, &shape);
    else if (accept_word(p, "target"))
        parse_target_shape(p, &shape);
    else if (accept_word(p, "x86_mmx"))
        shape = (Type){.kind = TYPE_VECTOR, .length = 1, .element = TYPE_I(64)};
    else if (p->at[0] == 'b' && is_digit(p->at[1]))
        reject(p, p->at, "`%s` is a byte type, which LLVM %d lacks; use a newer irfacts",
               show_token(p, p->at), USUAL_RELEASE);
    else
        expected(p, "a type");
    unnest(p);
    return intern(p, &shape);
}

/* Only a type that ends at its first closing bracket is remembered. */
static __attribute__((noinline)) TypeId parse_compound_type(Parser *p)
{
    const char *at = p->at;
    size_t length = p->memos ? phrase_length(at, ']', '}', '>') : 0;
    if (!length)
        return parse_new_compound_type(p);
    MemoEntry *entry = memo_entry(&p->memos->types, at, length);
    if (memo_holds(entry, at, length) && p->depth + length < LIMIT_NESTING) {
        advance(p, at + length);
        return entry->type;
    }
    TypeId type = parse_new_compound_type(p);
    if (p->token_end == at + length)
        *entry = (MemoEntry){.phrase = at, .length = (uint8_t)length, .type = type};
    return type;
}

static __attribute__((noinline)) TypeId parse_function_type(Parser *p, TypeId result)
{
    Type shape = {.kind = TYPE_FUNCTION, .element = result};
    uint32_t base = p->type_stack.count;
    if (!type_may_be_returned(p->module->types, result))
        reject(p, p->at, "a function cannot return `%s`", show_type(p, result));
    nest(p);
    expect_char(p, '(');
    while (list_goes_on(p, ')', p->type_stack.count - base)) {
        if (accept_word(p, "...")) {
            shape.vararg = true;
            expect_char(p, ')');
            break;
        }
        vec_push(p->arrays, &p->type_stack, parse_member(p, TYPE_FUNCTION));
    }
    unnest(p);
    return type_with_stacked_members(p, shape, base);
}

static _Noreturn void undefined_type(const Parser *p, const char *at)
{
    reject(p, at, "the type `%s` is not defined; add a line `%s = type ...`", show_token(p, at),
           show_token(p, at));
}

static uint32_t add_named_type(Parser *p, Str name, NamedType named)
{
    vec_push(p->keep, &p->text->named_types, named);
    return *strmap_entry(&p->text->type_by_name, p->keep, name) = p->text->named_types.count - 1;
}

/* Until the outline is complete, a name that is new is taken for a struct to come. */
static NamedType *named_type(Parser *p, const char *at, Str spelled)
{
    uint32_t index = find_name(p, &p->text->type_by_name, spelled);
    if (index == MAP_ABSENT) {
        if (p->text->has_outline)
            undefined_type(p, at);
        Str name = name_printed(spelled, p->keep);
        TypeId id = type_declare_struct(p->module->types, name, p->keep);
        index = add_named_type(p, name, (NamedType){id, offset_of(p, at), false});
    }
    return &p->text->named_types.items[index];
}

static TypeId parse_integer_type(Parser *p)
{
    const char *at = p->at;
    uint64_t width = parse_number_at(p, at + 1);
    if (LIKELY(width - 1 < INT_MAX_WIDTH))
        return TYPE_I((uint32_t)width);
    if (width - 1 >= WIDEST_INTEGER)
        reject(p, at, "an integer type must have from 1 to %d bits", WIDEST_INTEGER);
    return type_integer(p->module->types, (uint32_t)width, p->keep);
}

static TypeId parse_base_type(Parser *p)
{
    const char *at = p->at;
    if (at_integer_type(p))
        return parse_integer_type(p);
    if (accept_word(p, "ptr")) {
        needs_release(p, RELEASE_OF_OPAQUE_POINTERS);
        return starts_with(p->at, "ad") ? pointer_type(p, parse_address_space(p, 0)) : TYPE(PTR);
    }
    if (*at == '%')
        return named_type(p, at, parse_name(p))->id;
    if (accept_word(p, "void"))
        return TYPE(VOID);
    Word word = peek_word(p);
    if (word.keyword.class != WORD_TYPE)
        return parse_compound_type(p);
    take_word(p, word);
    return (TypeId){word.keyword.meaning};
}

static __attribute__((noinline)) TypeId parse_suffixes(Parser *p, TypeId type)
{
    for (;;) {
        if (*p->at == '(') {
            type = parse_function_type(p, type);
        } else if (*p->at == '*' || at_word(p, "addrspace")) {
            uint32_t address_space = parse_address_space(p, 0);
            expect_char(p, '*');
            p->signs.traits |= TRAIT_TYPED_POINTERS;
            p->pointee = type;
            type = pointer_type(p, address_space);
        } else {
            return type;
        }
    }
}

TypeId parse_any_type(Parser *p)
{
    TypeId type = parse_base_type(p);
    return char_is(*p->at, CHAR_SUFFIX) ? parse_suffixes(p, type) : type;
}

void skip_type(Parser *p)
{
    if (*p->at == '{' || *p->at == '[' || *p->at == '<')
        skip_group(p);
    else
        skip_token(p);
    while (*p->at == '(' || accept_char(p, '*') || accept_word(p, "addrspace"))
        if (*p->at == '(')
            skip_group(p);
}

/* A name for a type that is no struct cannot be used before it is defined. */
static void parse_type_alias(Parser *p, const char *at, Str spelled)
{
    TypeId type = parse_type(p);
    if (find_name(p, &p->text->type_by_name, spelled) != MAP_ABSENT)
        reject(p, at, "`%s` is no struct, so it must be defined once, before its first use",
               show_token(p, at));
    add_named_type(p, name_printed(spelled, p->keep), (NamedType){type, offset_of(p, at), true});
}

void parse_type_definition(Parser *p)
{
    const char *at = p->at;
    Str spelled = parse_name(p);
    expect_char(p, '=');
    expect_word(p, "type");
    bool is_opaque = accept_word(p, "opaque");
    if (!is_opaque && !at_struct(p)) {
        parse_type_alias(p, at, spelled);
        return;
    }
    NamedType *named = named_type(p, at, spelled);
    if (named->is_defined)
        reject(p, at, "the type `%s` is defined twice; rename one", show_token(p, at));
    TypeId id = named->id;
    *named = (NamedType){id, offset_of(p, at), true};
    if (!is_opaque) {
        Type shape;
        parse_struct_shape(p, &shape);
        type_define_struct(p->module->types, id, &shape, p->keep);
    }
}

void finish_type_definitions(Parser *p, Arena scratch)
{
    const NamedType *named = p->text->named_types.items;
    uint32_t count = p->text->named_types.count;
    for (uint32_t i = 0; i < count; i++)
        if (!named[i].is_defined)
            undefined_type(p, p->start + named[i].first_use);
    TypeId cyclic = types_lay_out(p->module->types, p->keep, scratch);
    if (!id_exists(cyclic))
        return;
    uint32_t i = 0;
    while (i + 1 < count && !id_equal(named[i].id, cyclic))
        i++;
    reject(p, p->start + named[i].first_use, "`%s` contains itself; let it hold a pointer instead",
           show_type(p, cyclic));
}
