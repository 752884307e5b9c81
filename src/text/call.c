/* The grammar of calls, and of debug records, which were calls before LLVM 19. */
#include "ir/name.h"
#include "text/attrs.h"
#include "text/reader.h"
#include "text/skip.h"

/* Operands go: value, variable, expression. The first `dbg.value` had an offset in second place. */
static void reread_debug_operands(TextReader *r, Str kind, bool is_call)
{
    Parser *p = &r->parser;
    uint32_t starts[3] = {0}, found = 0;
    expect_char(p, '(');
    for (size_t count = 0; list_goes_on(p, ')', count); count++) {
        bool is_metadata = !is_call || accept_word(p, "metadata");
        uint32_t start = offset_of(p, parse_metadata_operand(r));
        if (is_metadata && found < COUNT_OF(starts))
            starts[found++] = start;
    }
    bool is_address = str_equal(kind, STR("declare")) || str_equal(kind, STR("addr"));
    if (found == COUNT_OF(starts) &&
        (is_address || str_equal(kind, STR("value")) || str_equal(kind, STR("assign"))))
        vec_push(p->arrays, &r->rereading->records,
                 (DebugRecord){starts[0], starts[1], starts[2], is_address, NO_VALUE});
}

static void parse_debug_operands(TextReader *r, Str kind, bool is_call)
{
    if (*r->parser.at != '(')
        expected_char(&r->parser, '(');
    if (r->rereading)
        reread_debug_operands(r, kind, is_call);
    else
        skip_group(&r->parser);
}

void parse_debug_record(TextReader *r)
{
    Parser *p = &r->parser;
    if (!starts_with(p->at, "#dbg_"))
        expected(p, "an instruction");
    needs_release(p, RELEASE_OF_DEBUG_RECORDS);
    Str kind = STR("value");
    if (!accept_word(p, "#dbg_value"))
        kind = str_skip(parse_name(p), strlen("dbg_"));
    parse_debug_operands(r, kind, false);
}

static void parse_debug_call(TextReader *r)
{
    Parser *p = &r->parser;
    predates_release(p, RELEASE_OF_CAPTURES); /* releases 19 and 20 still print them on request */
    parse_debug_operands(r, str_skip(parse_name(p), strlen("llvm.dbg.")), true);
    parse_function_attributes(p);
}

typedef struct {
    ValueId value;
    TypeId address_type;
    TypeId signature;       /* of the function that it names, or NO_TYPE */
    const char *undeclared; /* its name, if it is an intrinsic that the module does not declare */
} Callee;

static Callee parse_callee(TextReader *r, TypeId type)
{
    Parser *p = &r->parser;
    const char *at = p->at;
    Callee callee = {.address_type = type, .signature = NO_TYPE};
    if (*at != '@') {
        callee.value = parse_value(r, type);
        return callee;
    }
    GlobalId id = parse_global_name(p);
    const Global *global = id_exists(id) ? global_at(p->module, id) : NULL;
    if (LIKELY(global && id_equal(global->address_type, type))) {
        callee.value = builder_global(r->builder, id);
        callee.signature = global->kind == GLOBAL_FUNCTION ? global->content_type : NO_TYPE;
    } else if (!global && starts_with(at + 1 + (at[1] == '"'), "llvm.")) {
        callee.value = builder_leaf(r->builder, OP_OPAQUE, type, 0);
        callee.undeclared = at;
    } else {
        p->at = at;
        callee.value = parse_constant(r, type); /* which says what is wrong */
    }
    return callee;
}

/* Their types and attributes go on the parser's stacks. */
static void parse_arguments(TextReader *r, Value *call)
{
    Parser *p = &r->parser;
    expect_char(p, '(');
    while (list_goes_on(p, ')', call->operand_count)) {
        if (accept_word(p, "...")) { /* a `musttail` call hands on the caller's own */
            expect_char(p, ')');
            return;
        }
        TypeId type = parse_type(p);
        vec_push(p->arrays, &p->type_stack, type);
        bool has_attrs = !id_equal(type, TYPE(METADATA));
        vec_push(p->arrays, &p->attr_stack, has_attrs ? parse_value_attributes(p) : &no_attrs);
        builder_operand(r->builder, call,
                        LIKELY(type.index <= TYPE_INDEX_PTR) ? parse_value(r, type)
                                                             : parse_argument(r, type));
    }
}

static void parse_bundles(TextReader *r, Value *call, CallSite *site)
{
    Parser *p = &r->parser;
    r->bundles.count = 0;
    while (list_goes_on(p, ']', r->bundles.count)) {
        Bundle bundle = {bundle_kind_named(parse_string(p)), call->operand_count, 0};
        expect_char(p, '(');
        for (; list_goes_on(p, ')', bundle.count); bundle.count++)
            parse_typed_argument(r, call);
        vec_push(p->arrays, &r->bundles, bundle);
    }
    site->bundles = NEW_COPY(p->keep, Bundle, r->bundles.items, r->bundles.count);
    site->bundle_count = r->bundles.count;
}

static bool is_signature_of(const Type *signature, TypeId result, const Parser *p, uint32_t base)
{
    if (!id_equal(signature->element, result) || signature->vararg ||
        signature->member_count != p->type_stack.count - base)
        return false;
    for (uint32_t i = 0; i < signature->member_count; i++)
        if (!id_equal(signature->members[i], p->type_stack.items[base + i]))
            return false;
    return true;
}

static bool is_function_type(const Parser *p, TypeId type)
{
    return type.index >= TYPE_INDEX_FREE && id_exists(type) &&
           type_at(p->module->types, type)->kind == TYPE_FUNCTION;
}

/* In LLVM 3.6, `call T (...)* @f` gives the type of the callee; later, that of the result. Where
 * nothing shows which is meant, it is the later. */
static bool spells_callee_pointer(const TextReader *r, TypeId pointee, const Callee *callee)
{
    if (r->implies_pointees)
        return true;
    const Type *type = type_at(r->parser.module->types, pointee);
    return id_equal(pointee, callee->signature) &&
           (type->vararg || !type_is_pointer(r->parser.module->types, type->element));
}

/* A call spells its whole type, or just its result. Pops the arguments' types. */
static TypeId signature_of_call(TextReader *r, TypeId written, TypeId pointee, const Callee *callee,
                                uint32_t base)
{
    Parser *p = &r->parser;
    TypeId signature;
    if (is_function_type(p, written))
        signature = written;
    else if (is_function_type(p, pointee) && spells_callee_pointer(r, pointee, callee))
        signature = pointee;
    else if (id_exists(callee->signature) &&
             is_signature_of(type_at(p->module->types, callee->signature), written, p, base))
        signature = callee->signature;
    else
        return type_with_stacked_members(p, (Type){.kind = TYPE_FUNCTION, .element = written},
                                         base);
    p->type_stack.count = base;
    return signature;
}

static void parse_call_targets(TextReader *r, const Value *call)
{
    expect_word(&r->parser, "to");
    parse_successor(r, call);
    if (call->op == OP_INVOKE) {
        expect_word(&r->parser, "unwind");
        parse_successor(r, call);
    } else {
        parse_successor_list(r, call);
    }
}

static void note_undeclared(TextReader *r, const Callee *callee, TypeId signature)
{
    TextFunction *source = (TextFunction *)text_function(r->function);
    UndeclaredIntrinsic use = {offset_of(&r->parser, callee->undeclared), signature,
                               callee->address_type};
    vec_push(r->parser.keep, &source->undeclared, use);
}

Value *parse_call(TextReader *r, Opcode op, Origin origin)
{
    Parser *p = &r->parser;
    CallSite site = {0};
    uint16_t flags = 0;
    const AttrSet *result = &no_attrs;
    uint32_t address_space = p->module->types->layout.program_address_space;
    if (!at_integer_type(p) && !starts_with(p->at, "void ")) {
        if (!starts_with(p->at, "no") && !starts_with(p->at, "ptr ")) {
            flags = parse_flags(r, op);
            site.convention = parse_convention(p);
        }
        result = parse_value_attributes(p);
        address_space = parse_address_space(p, address_space);
    }
    p->pointee = NO_TYPE;
    TypeId written = parse_type(p), pointee = p->pointee;
    if (op == OP_CALL && starts_with(p->at, "@llvm.dbg.")) {
        parse_debug_call(r);
        return NULL;
    }

    Callee callee = parse_callee(r, pointer_type(p, address_space));
    Value *call = builder_instruction(r->builder, op, origin);
    uint32_t type_base = p->type_stack.count, attr_base = p->attr_stack.count;
    parse_arguments(r, call);
    site.argument_count = call->operand_count;
    site.signature = signature_of_call(r, written, pointee, &callee, type_base);
    site.attrs = attr_list_of(p, parse_function_attributes(p), result, attr_base);
    if (accept_char(p, '['))
        parse_bundles(r, call, &site);
    builder_operand(r->builder, call, callee.value);
    builder_call(r->builder, call, site);
    call->flags = flags;
    call->type = type_at(p->module->types, site.signature)->element;
    if (op != OP_CALL)
        parse_call_targets(r, call);
    if (callee.undeclared)
        note_undeclared(r, &callee, site.signature);
    return call;
}
