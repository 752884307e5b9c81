#include "text/globals.h"

#include "ir/verify.h"
#include "text/attrs.h"
#include "text/skip.h"
#include "text/table.h"
#include "text/text.h"
#include "text/types.h"

static Str printed_global_name(Outline *outline, Str spelled)
{
    Parser *p = &outline->parser;
    if (str_equal(spelled, STR("\"\""))) {
        Buffer number = {.arena = p->keep};
        put_unsigned(&number, outline->next_number++);
        return buffer_text(&number);
    }
    if (!is_digit(spelled.bytes[0]))
        return name_printed(spelled, p->keep);
    Parser digits = *p;
    digits.at = spelled.bytes;
    outline->next_number = parse_number_up_to(&digits, UINT32_MAX - 1, "a global's number") + 1;
    return spelled;
}

/* `@name`. The pointer lasts until the next global is added. */
static Global *add_global(Outline *outline, const Global *global)
{
    Parser *p = &outline->parser;
    const char *at = p->at;
    if (*at != '@')
        expected(p, "a name that starts with `@`");
    Str name = printed_global_name(outline, parse_name(p));
    uint32_t *index = strmap_entry(&outline->module->global_by_name, p->keep, name);
    if (*index != MAP_ABSENT)
        reject(p, at, "`%s` is defined twice; remove or rename one", show_token(p, at));
    *index = outline->globals.count;
    Global *added = vec_extend(p->arrays, &outline->globals);
    *added = *global;
    added->name = name;
    outline->module->globals = outline->globals.items;
    return added;
}

/* The words before a global's type. True if they state a linkage that only a declaration has. */
static bool parse_linkage(Parser *p, Global *global)
{
    bool is_declaration = false;
    for (;;) {
        Word word = peek_word(p);
        unsigned meaning = word.keyword.meaning;
        if (word.keyword.class == WORD_LINKAGE) {
            global->linkage = (uint8_t)meaning;
            global->dso_local |= meaning == LINKAGE_LOCAL;
            is_declaration = meaning == LINKAGE_EXTERNAL || meaning == LINKAGE_EXTERN_WEAK;
        } else if (word.keyword.class != WORD_RESERVED || meaning < RESERVED_DECORATION ||
                   meaning > RESERVED_THREAD_LOCAL) {
            return is_declaration;
        }
        global->dso_local |= word_is(word, WORD_RESERVED, RESERVED_DSO_LOCAL) ||
                             (word_is(word, WORD_RESERVED, RESERVED_VISIBILITY) &&
                              global->linkage != LINKAGE_EXTERN_WEAK);
        take_word(p, word);
        if (word_is(word, WORD_RESERVED, RESERVED_THREAD_LOCAL)) {
            global->is_thread_local = true;
            if (*p->at == '(')
                skip_group(p);
        }
    }
}

/* `!name !0`. For `!dbg`, sets `debug` to where the node starts. */
static void parse_global_attachment(Parser *p, Global *global, uint32_t *debug)
{
    Str name = parse_metadata_name(p);
    if (str_equal(name, STR("dbg")))
        *debug = offset_of(p, p->at);
    global->is_absolute |= str_equal(name, STR("absolute_symbol"));
    skip_metadata(p);
}

/* What variables and functions may both have after their types. False if none comes next. */
static bool parse_property(Parser *p, Global *global)
{
    if (accept_word(p, "align")) {
        global->has_align = *p->at != '0';
        global->align_log2 = parse_alignment(p, 0);
        return true;
    }
    Word word = peek_word(p);
    if (word.keyword.class != WORD_RESERVED || word.keyword.meaning < RESERVED_WITH_GROUP ||
        word.keyword.meaning > RESERVED_WITH_CONSTANT)
        return false;
    take_word(p, word);
    if (word.keyword.meaning == RESERVED_WITH_STRING) {
        parse_string(p);
    } else if (word.keyword.meaning != RESERVED_WITH_GROUP) {
        parse_type(p);
        skip_initializer(p);
    } else if (*p->at == '(') {
        skip_group(p);
    }
    return true;
}

static void parse_variable_properties(Parser *p, Global *global)
{
    while (accept_char(p, ',')) {
        if (*p->at == '!') {
            parse_global_attachment(p, global, &(uint32_t){0});
        } else if (!parse_property(p, global)) {
            if (!char_is(*p->at, CHAR_LETTER))
                expected(p, "a property, such as `align 8`");
            skip_token(p);
            if (*p->at == '(')
                skip_group(p);
        }
    }
    if (*p->at == '#' || *p->at == '"')
        parse_attributes(p, ON_FUNCTION);
}

/* An aliasee that is a cast or a `getelementptr` goes without a type. Its type is the one after
 * `to`, or that of its pointer. */
static TypeId type_of_aliasee(const Parser *p)
{
    Parser inner = *p;
    inner.type_stack.count = inner.type_stack.capacity = 0;
    bool is_gep = at_word(&inner, "getelementptr");
    skip_expression_words(&inner);
    expect_char(&inner, '(');
    TypeId type = parse_type(&inner);
    if (is_gep)
        return accept_char(&inner, ',') ? parse_type(&inner) : type;
    skip_constant(&inner);
    expect_word(&inner, "to");
    return parse_type(&inner);
}

static void parse_alias(Parser *p, Global *global)
{
    global->is_defined = true;
    global->content_type = TYPE_I(8);
    if (peek_word(p).keyword.class != WORD_OPCODE) {
        global->address_type = parse_type(p);
        if (accept_char(p, ',')) { /* LLVM 3.6 and 3.7 leave out the type of the content */
            global->content_type = global->address_type;
            global->address_type =
                peek_word(p).keyword.class == WORD_OPCODE ? NO_TYPE : parse_type(p);
        }
    }
    if (!id_exists(global->address_type))
        global->address_type = type_of_aliasee(p);
    if (!type_is_pointer(p->module->types, global->address_type))
        reject(p, p->at, "an alias must stand for a pointer");
    skip_initializer(p);
}

void parse_variable_or_alias(Outline *outline)
{
    Parser *p = &outline->parser;
    Global *global =
        add_global(outline, &(Global){.address_type = NO_TYPE, .function = NO_FUNCTION});
    expect_char(p, '=');
    bool is_declaration = parse_linkage(p, global), is_alias = accept_word(p, "alias");
    if (is_alias || accept_word(p, "ifunc")) {
        global->kind = is_alias ? GLOBAL_ALIAS : GLOBAL_IFUNC;
        parse_alias(p, global);
        parse_variable_properties(p, global);
        return;
    }
    global->address_type = pointer_type(p, parse_address_space(p, 0));
    parse_linkage(p, global); /* old releases put `unnamed_addr` here */
    bool is_set_outside = accept_word(p, "externally_initialized");
    if (accept_word(p, "constant"))
        global->is_constant = !is_set_outside;
    else if (!accept_word(p, "global"))
        expected(p, "`global`, `constant` or `alias`");
    global->content_type = parse_type(p);
    global->is_defined = !is_declaration;
    if (global->is_defined && global->is_constant)
        vec_push(p->arrays, &outline->constants,
                 (ConstantVariable){{outline->globals.count - 1}, offset_of(p, p->at)});
    if (global->is_defined)
        skip_initializer(p);
    parse_variable_properties(p, global);
}

/* Their types and attributes go on the parser's stacks. True if more may follow: `...`. */
static bool parse_parameters(Outline *outline)
{
    Parser *p = &outline->parser;
    outline->arguments.count = 0;
    expect_char(p, '(');
    while (list_goes_on(p, ')', outline->arguments.count)) {
        if (accept_word(p, "...")) {
            expect_char(p, ')');
            return true;
        }
        const char *at = p->at;
        TypeId type = parse_type(p);
        if (type.index - 1 >= TYPE_INDEX_PTR &&
            !type_may_hold(p->module->types, TYPE_FUNCTION, type))
            reject(p, at, "`%s` cannot be the type of a parameter", show_type(p, type));
        vec_push(p->arrays, &p->type_stack, type);
        vec_push(p->arrays, &p->attr_stack, parse_value_attributes(p));
        vec_push(p->arrays, &outline->arguments, offset_of(p, p->at));
        if (*p->at == '%')
            parse_name(p);
    }
    return false;
}

/* From after the parameters to the body, or to the end of a declaration. */
static void parse_function_properties(Parser *p, Global *global, Function *function,
                                      TextFunction *source)
{
    if (!accept_word(p, "unnamed_addr"))
        accept_word(p, "local_unnamed_addr");
    uint32_t address_space = parse_address_space(p, p->module->types->layout.program_address_space);
    global->address_type = pointer_type(p, address_space);
    source->attrs = offset_of(p, p->token_end);
    for (;;) {
        parse_function_attributes(p);
        if (*p->at == '!' && function->is_defined)
            parse_global_attachment(p, global, &source->subprogram);
        else if (!parse_property(p, global))
            return;
    }
}

static void skip_body(Outline *outline, TextFunction *source)
{
    Parser *p = &outline->parser;
    if (*p->at != '{')
        expected(p, "`{` and the function's body");
    source->arguments =
        NEW_COPY(p->keep, uint32_t, outline->arguments.items, outline->arguments.count);
    source->body.start = offset_of(p, p->at);
    const char *guess = outline->guesses_bodies ? guess_body_end(p->at, p->end) : NULL;
    outline->guesses_bodies = guess != NULL;
    if (guess)
        advance(p, guess);
    else
        skip_group(p);
    source->body.end = offset_of(p, p->token_end);
}

void parse_function(Outline *outline)
{
    Parser *p = &outline->parser;
    TextFunction *source = NEW(p->keep, TextFunction, 1);
    Function *function = vec_extend(p->arrays, &outline->functions);
    *function = (Function){.module = p->module,
                           .id = {outline->functions.count - 1},
                           .global = {outline->globals.count},
                           .is_defined = at_word(p, "define"),
                           .subprogram = NO_META,
                           .offset = offset_of(p, p->at),
                           .reader_data = source};
    Global header = {
        .kind = GLOBAL_FUNCTION, .is_defined = function->is_defined, .function = function->id};
    skip_token(p);
    while (*p->at == '!' && !function->is_defined)
        parse_global_attachment(p, &header, &source->subprogram);
    parse_linkage(p, &header);
    function->convention = parse_convention(p);
    source->result = offset_of(p, p->token_end);
    const AttrSet *result_attrs = parse_value_attributes(p);
    Type signature = {.kind = TYPE_FUNCTION, .element = parse_type(p)};
    if (!type_may_be_returned(p->module->types, signature.element))
        reject(p, p->at, "a function cannot return `%s`", show_type(p, signature.element));

    Global *global = add_global(outline, &header);
    source->parameters = offset_of(p, p->at);
    signature.vararg = parse_parameters(outline);
    function->argument_count = outline->arguments.count;
    function->signature = global->content_type = type_with_stacked_members(p, signature, 0);
    function->attrs = attr_list_of(p, &no_attrs, result_attrs, 0);
    function->intrinsic = intrinsic_named(global->name, function->argument_count);
    parse_function_properties(p, global, function, source);
    if (function->is_defined)
        skip_body(outline, source);
}

static void finish_function(Parser *p, Function *function)
{
    const TextFunction *source = text_function(function);
    seek(p, source->attrs);
    const AttrSet *own = parse_function_attributes(p);
    for (Global ignored = {0}; at_word(p, "align") && parse_property(p, &ignored);) {
        AttrSet both = attrs_union(own, parse_function_attributes(p));
        own = NEW_COPY(p->keep, AttrSet, &both, 1);
    }
    const AttrList *list = function->attrs;
    for (uint32_t i = 0; i < list->parameter_count; i++)
        vec_push(p->arrays, &p->attr_stack, list->parameters[i]);
    function->attrs = attr_list_of(p, own, list->result, 0);
    if (source->subprogram) {
        seek(p, source->subprogram);
        function->subprogram = parse_node(p);
    }
}

void finish_globals(Outline *outline)
{
    Parser *p = &outline->parser;
    Module *module = outline->module;
    module->global_count = outline->globals.count;
    module->globals = NEW_COPY(p->keep, Global, outline->globals.items, module->global_count);
    module->function_count = outline->functions.count;
    module->functions =
        NEW_COPY(p->keep, Function, outline->functions.items, module->function_count);
    for (uint32_t i = 0; i < p->early_uses.count; i++) {
        seek(p, p->early_uses.items[i]);
        parse_hidden_use(p);
    }
    for (uint32_t i = 0; i < module->function_count; i++)
        finish_function(p, &module->functions[i]);

    TableBudget budget = table_budget(module);
    for (uint32_t i = 0; i < outline->constants.count; i++) {
        Global *global = &module->globals[outline->constants.items[i].global.index];
        seek(p, outline->constants.items[i].initializer);
        global->bytes = parse_table(p, global->content_type, &budget);
    }
}

static void declare_intrinsic(Outline *outline, UndeclaredIntrinsic use)
{
    Parser *p = &outline->parser;
    seek(p, use.name);
    if (id_exists(parse_global_name(p)))
        return;
    seek(p, use.name);
    Function function = {.module = p->module,
                         .id = {outline->functions.count},
                         .global = {outline->globals.count},
                         .signature = use.signature,
                         .attrs = &no_attr_list,
                         .subprogram = NO_META,
                         .offset = use.name,
                         .reader_data = NEW(p->keep, TextFunction, 1),
                         .argument_count = type_at(p->module->types, use.signature)->member_count};
    const Global *global = add_global(outline, &(Global){.kind = GLOBAL_FUNCTION,
                                                         .address_type = use.address_type,
                                                         .content_type = use.signature,
                                                         .function = function.id});
    function.intrinsic = intrinsic_named(global->name, function.argument_count);
    vec_push(p->keep, &outline->functions, function);
}

bool text_declare_intrinsics(Module *module, Worker *worker)
{
    uint32_t count = module->function_count;
    Outline outline = {.parser =
                           parser_at(module, module->input.length, &worker->keep, &worker->keep),
                       .module = module,
                       .globals = {module->globals, module->global_count, module->global_count},
                       .functions = {module->functions, count, count}};
    for (uint32_t i = 0; i < count; i++) {
        TextFunction *source = (TextFunction *)text_function(&module->functions[i]);
        for (uint32_t k = 0; k < source->undeclared.count; k++)
            declare_intrinsic(&outline, source->undeclared.items[k]);
        source->undeclared.count = 0;
    }
    module->functions = outline.functions.items;
    module->function_count = outline.functions.count;
    module->global_count = outline.globals.count;
    return module->function_count > count;
}
