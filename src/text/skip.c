#include "text/skip.h"

/* Also 1.5e+10, and LLVM 23's -inf and +nan(0x1). */
static void skip_number(Parser *p)
{
    const char *end = scan_bare(p->at + 1);
    advance(p, *end == '+' ? scan_bare(end + 1) : end);
    if (*end == '(' && end[-1] == 'n')
        skip_group(p);
}

void skip_expression_words(Parser *p)
{
    while (char_is(*p->at, CHAR_LETTER)) {
        if (accept_word(p, "inrange"))
            skip_group(p);
        else
            skip_token(p);
    }
}

static void skip_constant_word(Parser *p, ConstantWord word)
{
    if (word == CONSTANT_STRING) {
        parse_string(p);
    } else if (word == CONSTANT_ASM) {
        while (char_is(*p->at, CHAR_LETTER))
            skip_token(p);
        parse_string(p);
        expect_char(p, ',');
        parse_string(p);
    } else if (word == CONSTANT_OF_GLOBAL) {
        skip_token(p);
    } else if (word >= CONSTANT_SPLAT) {
        skip_group(p);
    }
}

void skip_constant(Parser *p)
{
    char first = *p->at;
    Word word = peek_word(p);
    if (first == '@') {
        parse_name(p);
    } else if (first == '{' || first == '[' || first == '<') {
        skip_group(p);
    } else if (at_number(p)) {
        skip_number(p);
    } else if (word.keyword.class == WORD_OPCODE) {
        skip_expression_words(p);
        skip_group(p);
    } else if (word.keyword.class == WORD_CONSTANT) {
        take_word(p, word);
        skip_constant_word(p, word.keyword.meaning);
    } else {
        expected(p, "a value");
    }
}

void undefined_global(const Parser *p, const char *at)
{
    reject(p, at, "`%s` is not defined; declare it, or check that the file is not truncated",
           show_token(p, at));
}

GlobalId parse_hidden_use(Parser *p)
{
    const char *at = p->at;
    GlobalId global = parse_global_name(p);
    if (id_exists(global))
        atomic_store_explicit(&p->module->globals[global.index].has_hidden_use, true,
                              memory_order_relaxed);
    else if (p->text->has_outline)
        undefined_global(p, at);
    else
        vec_push(p->arrays, &p->early_uses, offset_of(p, at));
    return global;
}

/* Goes again through the tokens from `start` to where the parser stands. */
static bool survey(Parser *p, const char *start)
{
    const char *end = p->token_end;
    bool is_defined = true;
    for (p->at = start; p->at < end;) {
        Word word = peek_word(p);
        if (word.keyword.class == WORD_OPCODE || word_is(word, WORD_CONSTANT, CONSTANT_UNDEF) ||
            word_is(word, WORD_CONSTANT, CONSTANT_POISON))
            is_defined = false;
        else if (word_is(word, WORD_CONSTANT, CONSTANT_BLOCKADDRESS))
            p->signs.traits |= TRAIT_BLOCK_ADDRESSES;
        if (*p->at != '@') {
            skip_token(p);
            continue;
        }
        GlobalId global = parse_hidden_use(p);
        is_defined &= id_exists(global) && !global_may_be_poison(&p->module->globals[global.index]);
    }
    return is_defined;
}

void skip_initializer(Parser *p)
{
    const char *start = p->at;
    skip_constant(p);
    if (memchr(start, '@', (size_t)(p->token_end - start)))
        survey(p, start);
}

/* Most vectors are. `undef`, `poison`, an expression and a global each have a byte that gives them
 * away. */
static bool is_plain_numbers(const char *at, const char *end)
{
    for (at += starts_with(at, "splat (") ? strlen("splat (") : 0; at < end; at += LANES) {
        Lanes c = lanes_at(at);
        uint32_t found = lane_bits((c == 'u') | (c == 'p') | (c == '(') | (c == '@'));
        if (found)
            return at + __builtin_ctz(found) >= end;
    }
    return true;
}

bool skip_opaque_constant(Parser *p)
{
    const char *start = p->at;
    skip_constant(p);
    return is_plain_numbers(start, p->token_end) || survey(p, start);
}

void skip_to_comma(Parser *p)
{
    while (*p->at != ',' && *p->at != ')' && *p->at != '}') {
        if (*p->at == '(' || *p->at == '{' || *p->at == '[' || *p->at == '<')
            skip_group(p);
        else
            skip_token(p);
    }
}

void skip_metadata(Parser *p)
{
    accept_word(p, "distinct");
    const char *at = p->at;
    if (*at != '!')
        expected(p, "metadata, such as `!0`");
    if (is_digit(at[1])) {
        parse_number_at(p, at + 1);
        return;
    }
    advance(p, scan_bare(at + 1));
    if (*p->at == '"' && p->token_end == at + 1)
        parse_string(p);
    else
        skip_group(p);
}

MetaId parse_node(Parser *p)
{
    const char *at = p->at;
    if (!LIKELY(at[0] == '!' && is_digit(at[1]))) {
        skip_metadata(p);
        return (MetaId){offset_of(p, at)};
    }
    MetaId node = text_node_numbered(p->text, parse_number_at(p, at + 1));
    if (!id_exists(node))
        reject(p, at,
               "the metadata `%s` is not defined; if the file is truncated, write or copy it again",
               show_token(p, at));
    return node;
}
