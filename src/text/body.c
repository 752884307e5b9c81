/* The grammar of a body: blocks, and what stands round each instruction's operands. */

#include "text/reader.h"
#include "text/skip.h"

TextReader *text_reader_new(Builder *builder)
{
    TextReader *r = NEW(builder->arrays, TextReader, 1);
    r->parser =
        parser_at(builder->module, builder->module->input.length, builder->keep, builder->arrays);
    r->parser.memos = NEW(builder->arrays, Memos, 1);
    r->builder = builder;
    return r;
}

static void parse_attachment(TextReader *r, ValueId instruction)
{
    Parser *p = &r->parser;
    Attachment kind = ATTACHED_OTHER;
    if (accept_word(p, "!tbaa"))
        kind = ATTACHED_TBAA;
    else if (!accept_word(p, "!noalias") && !accept_word(p, "!alias.scope"))
        kind = attachment_named(parse_metadata_name(p));
    MetaId node = parse_node(p);
    if (kind != ATTACHED_OTHER && id_exists(instruction) && !r->rereading)
        builder_attach(r->builder, instruction, kind, node, r->scratch);
}

/* From after `!dbg`. Its node is only checked to exist. */
ALWAYS_INLINE void parse_location(TextReader *r, ValueId instruction)
{
    Parser *p = &r->parser;
    if (id_exists(instruction))
        vec_last(&r->builder->origins).location = offset_of(p, p->at);
    uint32_t number;
    size_t digits = *p->at == '!' ? scan_short_number(p->at + 1, &number) : 0;
    if (LIKELY(digits && number < p->text->dense_nodes))
        advance(p, p->at + 1 + digits);
    else
        parse_node(p);
}

/* For a call of `llvm.dbg.*`, there is no instruction. */
ALWAYS_INLINE void parse_attachments(TextReader *r, ValueId instruction)
{
    Parser *p = &r->parser;
    while (accept_char(p, ',')) {
        if (accept_word(p, "!dbg"))
            parse_location(r, instruction);
        else
            parse_attachment(r, instruction);
    }
}

static __attribute__((cold)) _Noreturn void no_instruction(const TextReader *r, bool has_name)
{
    const Parser *p = &r->parser;
    Word word = peek_word(p);
    if (!has_name && (*p->at == '}' || *scan_bare(p->at) == ':'))
        reject(p, p->at,
               "the block before this has no terminator; end it with `ret`, `br` or such");
    if (word.end != p->at && word.keyword.class == WORD_UNKNOWN)
        reject(p, p->at, "`%s` is not an instruction of LLVM 3.6 to %d; check its spelling",
               show_token(p, p->at), NEWEST_RELEASE);
    expected(p, "an instruction");
}

/* Null for a call of `llvm.dbg.*`. */
ALWAYS_INLINE Value *parse_operation(TextReader *r, Origin origin, bool has_name)
{
    Parser *p = &r->parser;
    Word word = peek_word(p);
    if (word.keyword.class == WORD_TAIL) {
        advance(p, word.end);
        expect_word(p, "call");
        Value *call = parse_call(r, OP_CALL, origin);
        if (call)
            call->flags |= word.keyword.meaning;
        return call;
    }
    if (word.keyword.class != WORD_OPCODE)
        no_instruction(r, has_name);
    Opcode op = word.keyword.meaning;
    advance(p, word.end);
    if (op_is_call(op))
        return parse_call(r, op, origin);
    Value *value = builder_instruction(r->builder, op, origin);
    operand_grammars[op](r, value);
    return value;
}

/* True if it ends its block. */
ALWAYS_INLINE bool parse_instruction(TextReader *r)
{
    Parser *p = &r->parser;
    const char *start = p->at;
    __builtin_prefetch(start + PREFETCH_DISTANCE);
    Origin origin = {NO_NAME, offset_of(p, start) - (uint32_t)r->function->offset, NO_INDEX};
    NewName name = unwritten_name(r);
    if (*start == '%') {
        name = parse_new_name(r, start + 1);
        expect_char(p, '=');
    }
    const Value *value = parse_operation(r, origin, name.spelling);
    ValueId id = value ? (ValueId){r->builder->locals.count - 1} : NO_VALUE;
    if (value && !id_equal(value->type, TYPE(VOID))) {
        vec_last(&r->builder->origins).name = define_local(r, name, id.index, value->type);
        if (!name.spelling && r->rereading)
            r->rereading->has_unwritten_numbers = true;
    } else if (name.spelling) {
        reject(p, start, "this instruction has no result; remove `%s =`", show_token(p, start));
    }
    parse_attachments(r, id);
    if (r->rereading && value)
        vec_push(p->arrays, &r->rereading->ends, offset_of(p, p->token_end));
    return value && op_is_terminator(value->op);
}

static NewName parse_label(TextReader *r)
{
    Parser *p = &r->parser;
    uint32_t number;
    size_t digits = is_digit(*p->at) ? scan_four_digits(p->at, &number) : 0;
    if (digits && p->at[digits] == ':') {
        NewName name = {p->at, number, 0};
        advance(p, p->at + digits + 1);
        return name;
    }
    const char *at = p->at, *end = *at == '"' ? scan_string(at, p->end) : scan_bare(at);
    if (!end || end == at || *end != ':') {
        if (r->rereading && r->builder->blocks.count)
            r->rereading->has_unwritten_numbers = true;
        return unwritten_name(r);
    }
    NewName name = parse_new_name(r, at);
    advance(p, end + 1);
    return name;
}

static void parse_block(TextReader *r)
{
    Parser *p = &r->parser;
    builder_block(r->builder,
                  define_local(r, parse_label(r), r->builder->blocks.count, BLOCK_TYPE));
    do {
        while (*p->at == '#')
            parse_debug_record(r);
    } while (!parse_instruction(r));
}

static void define_arguments(TextReader *r)
{
    const uint32_t *places = text_function(r->function)->arguments;
    for (uint32_t i = 0; i < r->function->argument_count; i++) {
        const char *at = r->parser.at = r->parser.start + places[i];
        Origin *origin = &r->builder->origins.items[i];
        origin->offset = places[i] - (uint32_t)r->function->offset;
        origin->name = define_local(r, *at == '%' ? parse_new_name(r, at + 1) : unwritten_name(r),
                                    i, r->builder->locals.items[i].type);
    }
}

void text_read_body(TextReader *r, Function *function, Arena scratch)
{
    Parser *p = &r->parser;
    TextFunction *source = (TextFunction *)text_function(function);
    r->function = function;
    r->scratch = scratch;
    r->implies_pointees = false;
    p->depth = p->type_stack.count = p->attr_stack.count = r->value_stack.count = 0;
    builder_begin(r->builder, function);
    locals_begin(r);
    define_arguments(r);

    seek(p, source->body.start + 1);
    if (*p->at == '}')
        reject(p, p->at, "a body needs a block; use `declare` for a function without one");
    do
        parse_block(r);
    while (*p->at != '}' && !at_word(p, "uselistorder") && !at_word(p, "uselistorder_bb"));
    const char *end = *p->at == '}' ? p->at + 1 : scan_group(p->start + source->body.start, p->end);
    if (end != p->start + source->body.end || end <= p->at)
        reject(p, p->at, "the braces of this function do not pair up");
    locals_finish(r);
    if (r->rereading)
        return;
    source->use_lists = (Span){offset_of(p, p->at), source->body.end - 1};
    function->name_text = p->start;
    builder_finish(r->builder);
    parser_publish(p);
}
