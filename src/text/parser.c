#include "text/parser.h"

#include <stdarg.h>
#include <stdio.h>

#include "ir/name.h"

enum {
    LONGEST_SHOWN = 80,
    LARGEST_ADDRESS_SPACE = (1 << 24) - 1,
    LARGEST_CONVENTION = 1023,
    LARGEST_ALIGN_LOG2 = 32,
    CONVENTION_RISCV_VLS = 112, /* for vectors of 32 bits; each doubling is one more */
};

Parser parser_at(const Module *module, size_t offset, Arena *keep, Arena *arrays)
{
    Parser p = {.start = module->input.bytes,
                .end = module->input.bytes + module->input.length,
                .module = module,
                .text = text_module(module),
                .keep = keep,
                .arrays = arrays};
    seek(&p, offset);
    return p;
}

static void publish_bits(atomic_uint *shared, uint32_t bits)
{
    if (bits & ~atomic_load_explicit(shared, memory_order_relaxed))
        atomic_fetch_or_explicit(shared, bits, memory_order_relaxed);
}

void parser_publish(const Parser *p)
{
    publish_bits(&p->text->needs, p->signs.needs);
    publish_bits(&p->text->predates, p->signs.predates);
    publish_bits(&p->text->traits, p->signs.traits);
    unsigned limit = atomic_load(&p->text->group_limit);
    while (limit < p->group_limit)
        atomic_compare_exchange_weak(&p->text->group_limit, &limit, p->group_limit);
}

void reject(const Parser *p, const char *at, const char *format, ...)
{
    Error error = {.kind = ERROR_INPUT, .offset = offset_of(p, at)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    fail_with(p->arrays->trap, &error);
}

bool parser_attempt(Trap *trap, void (*job)(void *context), void *context)
{
    if (trap_run(trap, job, context))
        return true;
    if (trap->error.kind == ERROR_MEMORY)
        fail_with(trap, &trap->error);
    return false;
}

static const char *shown(const Parser *p, Str text)
{
    Buffer out = {.arena = p->arrays};
    for (size_t i = 0; i < text.length && out.length < LONGEST_SHOWN; i++) {
        if (text.bytes[i] >= ' ' && text.bytes[i] <= '~')
            put_char(&out, text.bytes[i]);
        else
            put_format(&out, "\\%02X", (uint8_t)text.bytes[i]);
    }
    if (text.length > LONGEST_SHOWN)
        put(&out, "...");
    put_char(&out, '\0');
    return out.bytes;
}

const char *show_type(const Parser *p, TypeId type)
{
    Buffer out = {.arena = p->arrays};
    put_type(&out, p->module->types, type);
    return shown(p, buffer_text(&out));
}

/* Null for a string that never ends. */
static const char *token_end(const Parser *p, const char *at)
{
    const char *name =
        at + (*at == '%' || *at == '@' || *at == '!' || *at == '#' || *at == '^' || *at == '$');
    const char *end = *name == '"' ? scan_string(name, p->end) : scan_bare(name);
    return end == at ? at + 1 : end;
}

const char *show_token(const Parser *p, const char *at)
{
    const char *end = token_end(p, at);
    return shown(p, (Str){at, (size_t)((end && end < p->end ? end : p->end) - at)});
}

void expected(const Parser *p, const char *what)
{
    const char *end = p->at < p->end ? token_end(p, p->at) : NULL;
    if (!end || end >= p->end)
        reject(p, p->at,
               "the file ends where %s should come; it looks truncated, so write or copy it again",
               what);
    reject(p, p->at, "expected %s, but found `%s`", what, show_token(p, p->at));
}

void expected_char(const Parser *p, char wanted)
{
    expected(p, (char[]){'`', wanted, '`', '\0'});
}

void never_closed(const Parser *p, const char *opening)
{
    reject(p, opening,
           "the file ends before this `%c` is closed; if it is truncated, write or copy it again",
           *opening);
}

Word peek_any_word(const Parser *p)
{
    Word word = {.end = scan_bare(p->at)};
    if (*word.end != ':')
        word.keyword = keyword_find(&p->text->keywords, p->at, (size_t)(word.end - p->at));
    return word;
}

uint64_t parse_long_number(Parser *p, const char *digits)
{
    if (!is_digit(*digits))
        expected(p, "a number");
    uint64_t number = 0;
    for (; is_digit(*digits); digits++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *digits - '0', &number))
            reject(p, p->at, "`%s` is too large: it must fit 64 bits", show_token(p, p->at));
    advance(p, digits);
    return number;
}

uint32_t parse_number_up_to(Parser *p, uint32_t most, const char *what)
{
    const char *at = p->at;
    uint64_t number = parse_number(p);
    if (number > most)
        reject(p, at, "%s must be at most %u", what, most);
    return (uint32_t)number;
}

static bool at_hexadecimal(const char *at)
{
    return (starts_with(at, "u0x") || starts_with(at, "s0x")) && hex_digit(at[3]) >= 0;
}

bool at_integer(const Parser *p)
{
    return is_digit(p->at[*p->at == '-']) || at_hexadecimal(p->at);
}

bool at_number(const Parser *p)
{
    return at_integer(p) || *p->at == '+' || *p->at == '-' || starts_with(p->at, "f0x");
}

/* The highest bit that is set in an `s0x` number is its sign. */
static Int parse_hexadecimal(Parser *p)
{
    Int bits = 0;
    bool overflows = false;
    const char *at = p->at + 3;
    for (; hex_digit(*at) >= 0; at++) {
        overflows |= bits >> (INT_MAX_WIDTH - 4) != 0;
        bits = bits << 4 | (unsigned)hex_digit(*at);
    }
    if (*p->at == 's' && bits && !overflows)
        bits = (Int)int_signed(bits, int_bit_length(bits));
    advance(p, at);
    return bits;
}

Int parse_integer(Parser *p)
{
    bool is_negative = *p->at == '-';
    const char *at = p->at + is_negative;
    if (!is_digit(*at)) {
        if (!at_hexadecimal(p->at))
            expected(p, "an integer");
        return parse_hexadecimal(p);
    }
    uint32_t head = 0;
    size_t count = scan_short_number(at, &head);
    Int bits = count ? head : 0;
    for (at += count; is_digit(*at); at++)
        bits = 10 * bits + (uint8_t)(*at - '0');
    if (char_is(*at, CHAR_BARE))
        expected(p, "an integer");
    advance(p, at);
    return is_negative ? -bits : bits;
}

uint8_t parse_alignment(Parser *p, uint8_t fallback)
{
    const char *at = p->at;
    uint64_t bytes = parse_number(p);
    if (bytes & (bytes - 1) || bytes > (uint64_t)1 << LARGEST_ALIGN_LOG2)
        reject(p, at, "an alignment must be a power of two, at most 2^%d", LARGEST_ALIGN_LOG2);
    return bytes ? (uint8_t)__builtin_ctzll(bytes) : fallback;
}

uint32_t parse_address_space(Parser *p, uint32_t fallback)
{
    if (!accept_word(p, "addrspace"))
        return fallback;
    expect_char(p, '(');
    const char *at = p->at;
    uint32_t space;
    if (*at != '"')
        space = parse_number_up_to(p, LARGEST_ADDRESS_SPACE, "an address space");
    else if (!layout_address_space(&p->module->types->layout, parse_string(p), &space))
        reject(p, at, "the data layout names no address space %s; use its number",
               show_token(p, at));
    expect_char(p, ')');
    return space;
}

uint16_t parse_convention(Parser *p)
{
    if (starts_with(p->at, "cc") && !char_is(p->at[2], CHAR_LETTER)) {
        advance(p, p->at + 2);
        return (uint16_t)parse_number_up_to(p, LARGEST_CONVENTION, "a calling convention");
    }
    Word word = peek_word(p);
    if (word.keyword.class != WORD_CONVENTION)
        return 0;
    take_word(p, word);
    if (word.keyword.meaning != CONVENTION_RISCV_VLS)
        return word.keyword.meaning;
    uint32_t bits = 128;
    if (accept_char(p, '(')) {
        bits = parse_number_up_to(p, 1 << 16, "a vector length");
        expect_char(p, ')');
    }
    return (uint16_t)(CONVENTION_RISCV_VLS + int_bit_length(bits / 64));
}

Str parse_string(Parser *p)
{
    const char *quote = p->at;
    if (*quote != '"')
        expected(p, "a string in quotes");
    const char *end = scan_string(quote, p->end);
    if (!end)
        never_closed(p, quote);
    advance(p, end);
    return (Str){quote + 1, (size_t)(end - quote - 2)};
}

Str parse_metadata_name(Parser *p)
{
    const char *name = p->at + 1, *end = scan_bare(name);
    while (*end == '\\')
        end = scan_bare(end + 1);
    if (*p->at != '!' || end == name)
        expected(p, "the name of some metadata, such as `!dbg`");
    advance(p, end);
    return (Str){name, (size_t)(end - name)};
}

/* Does every byte stand for itself between quotes? */
static bool needs_no_escapes(const char *at, const char *end)
{
    for (; at < end; at += LANES) {
        Lanes c = lanes_at(at);
        uint32_t plain = lane_bits(lanes_between(c, ' ', '~') & (c != '\\'));
        if (plain != 0xffff)
            return at + __builtin_ctz(~plain) >= end;
    }
    return true;
}

static bool is_printed_so(Str spelled)
{
    if (spelled.bytes[0] != '"')
        return !memchr(spelled.bytes, '$', spelled.length);
    const char *name = spelled.bytes + 1, *end = spelled.bytes + spelled.length - 1;
    return needs_no_escapes(name, end) &&
           (memchr(name, '$', (size_t)(end - name)) || scan_bare(name) < end);
}

Str name_printed(Str spelled, Arena *arena)
{
    if (is_printed_so(spelled))
        return spelled;
    Str raw = name_raw(spelled, arena);
    Buffer out = {.arena = arena};
    put_quoted_name(&out, raw);
    return str_equal(buffer_text(&out), spelled) ? spelled : buffer_text(&out);
}

uint32_t find_name(const Parser *p, const StrMap *table, Str spelled)
{
    uint32_t found = strmap_get(table, spelled);
    if (LIKELY(found != MAP_ABSENT))
        return found;
    Arena scratch = *p->arrays;
    return strmap_get(table, name_printed(spelled, &scratch));
}

void skip_group(Parser *p)
{
    if (*p->at != '(' && *p->at != '{' && *p->at != '[' && *p->at != '<')
        expected_char(p, '(');
    const char *end = scan_group(p->at, p->end);
    if (!end)
        never_closed(p, p->at);
    advance(p, end);
}

void skip_token(Parser *p)
{
    const char *end = p->at < p->end ? token_end(p, p->at) : NULL;
    if (!end)
        expected(p, "more");
    advance(p, end);
}

void nest(Parser *p)
{
    if (++p->depth > LIMIT_NESTING)
        fail(p->arrays->trap, ERROR_LIMIT, offset_of(p, p->at),
             "types or constants are nested more than %d deep; give the inner ones names",
             LIMIT_NESTING);
}
