#include "ir/name.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* What LLVM prints without quotes. It reads `$` too, but quotes it. */
static bool is_plain(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '.' || c == '_' || c == '-';
}

/* Between quotes. */
static bool stands_for_itself(char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

static int hex_digit(char c)
{
    if (is_digit(c))
        return c - '0';
    return (unsigned)((c | 0x20) - 'a') < 6 ? (c | 0x20) - 'a' + 10 : -1;
}

/* The byte at `*at` of an escaped string, which it moves past. */
static char next_unescaped(Str text, size_t *at)
{
    const char *here = text.bytes + *at;
    size_t left = text.length - *at;
    if (here[0] == '\\' && left >= 3 && hex_digit(here[1]) >= 0 && hex_digit(here[2]) >= 0) {
        *at += 3;
        return (char)(hex_digit(here[1]) * 16 + hex_digit(here[2]));
    }
    *at += here[0] == '\\' && left >= 2 && here[1] == '\\' ? 2 : 1;
    return here[0];
}

static char next_byte(Str text, size_t *at, bool is_escaped)
{
    return is_escaped ? next_unescaped(text, at) : text.bytes[(*at)++];
}

static void put_canonical(Buffer *out, Str text, bool is_escaped)
{
    bool needs_quotes = text.length == 0;
    for (size_t at = 0; at < text.length && !needs_quotes;) {
        bool is_first = at == 0;
        char c = next_byte(text, &at, is_escaped);
        needs_quotes = !is_plain(c) || (is_first && is_digit(c));
    }
    put(out, needs_quotes ? "\"" : "");
    for (size_t at = 0; at < text.length;) {
        char c = next_byte(text, &at, is_escaped);
        if (c == '\\')
            put(out, "\\\\");
        else if (stands_for_itself(c))
            put_char(out, c);
        else
            put_format(out, "\\%02X", (unsigned char)c);
    }
    put(out, needs_quotes ? "\"" : "");
}

void put_quoted_name(Buffer *out, Str raw)
{
    put_canonical(out, raw, false);
}

typedef uint8_t Bytes __attribute__((vector_size(16)));

static bool any_of(Bytes marks)
{
    uint64_t halves[2];
    memcpy(halves, &marks, sizeof halves);
    return halves[0] | halves[1];
}

/* `is_plain` and `stands_for_itself` of every byte, sixteen at a time. Mangled names are long, and
 * can be half of a bitcode file. */
static void classify(Str raw, bool *needs_quotes, bool *needs_escapes)
{
    char padded[sizeof(Bytes)];
    if (raw.length < sizeof padded) {
        memset(padded, 'a', sizeof padded);
        memcpy(padded, raw.bytes, raw.length);
        raw = (Str){padded, sizeof padded};
    }
    Bytes c, odd = {0}, escaped = {0};
    for (size_t at = 0; at < raw.length; at += sizeof c) {
        memcpy(&c, raw.bytes + MIN_OF(at, raw.length - sizeof c), sizeof c);
        odd |= ~(Bytes)(((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c - '-' < 2) | (c == '_'));
        escaped |= (Bytes)((c - ' ' > '~' - ' ') | (c == '"') | (c == '\\'));
    }
    *needs_quotes = any_of(odd) || is_digit(raw.bytes[0]);
    *needs_escapes = any_of(escaped);
}

Str name_spelled(Str raw, uint32_t *unnamed, Arena *arena)
{
    bool needs_quotes = true, needs_escapes = false;
    if (raw.length)
        classify(raw, &needs_quotes, &needs_escapes);
    if (!needs_quotes)
        return raw;
    Buffer out = {NEW_RAW(arena, char, raw.length + 12), .capacity = raw.length + 12,
                  .arena = arena};
    if (raw.length == 0) {
        put_unsigned(&out, (*unnamed)++);
    } else if (needs_escapes) {
        put_quoted_name(&out, raw);
    } else {
        put_char(&out, '"');
        put_str(&out, raw);
        put_char(&out, '"');
    }
    return buffer_text(&out);
}

Str name_unescape(Str escaped, Arena *arena)
{
    if (escaped.length == 0 || !memchr(escaped.bytes, '\\', escaped.length))
        return escaped;
    char *bytes = NEW_RAW(arena, char, escaped.length);
    size_t length = 0;
    for (size_t at = 0; at < escaped.length;)
        bytes[length++] = next_unescaped(escaped, &at);
    return (Str){bytes, length};
}

static bool is_quoted(Str spelled)
{
    return spelled.length >= 2 && spelled.bytes[0] == '"' &&
           spelled.bytes[spelled.length - 1] == '"';
}

Str name_raw(Str spelled, Arena *arena)
{
    if (!is_quoted(spelled))
        return spelled;
    return name_unescape((Str){spelled.bytes + 1, spelled.length - 2}, arena);
}

static void put_local_name(Buffer *out, const Function *function, LocalName name)
{
    put_char(out, '%');
    if (name.bits & NAME_IS_NUMBER) {
        put_unsigned(out, name.bits & ~NAME_IS_NUMBER);
        return;
    }
    const char *start = function->name_text + name.bits, *end = start;
    if (*start == '"') {
        for (end++; *end != '"';)
            end++;
        put_canonical(out, (Str){start + 1, (size_t)(end - start - 1)}, true);
        return;
    }
    while (is_plain(*end))
        end++;
    if (*end != '$' && !is_digit(*start)) {
        put_str(out, (Str){start, (size_t)(end - start)});
        return;
    }
    while (is_plain(*end) || *end == '$')
        end++;
    put_canonical(out, (Str){start, (size_t)(end - start)}, false);
}

static void put_global_name(Buffer *out, const Global *global)
{
    put_char(out, '@');
    put_str(out, global->name);
}

static void put_constant(Buffer *out, const Function *function, const Value *constant)
{
    if (constant->op == OP_INT) {
        Int bits = function->integers[constant->integer];
        unsigned width = type_int_width(constant->type);
        if (width == 1)
            put(out, bits ? "true" : "false");
        else
            put_signed(out, int_signed(bits, width));
    } else if (constant->op == OP_GLOBAL) {
        put_global_name(out, global_at(function->module, constant->global));
    } else if (constant->op == OP_NULL || constant->op == OP_UNDEF || constant->op == OP_POISON) {
        put(out, op_info[constant->op].spelling);
    } else {
        put(out, "<constant>");
    }
}

void put_value_name(Buffer *out, const Function *function, ValueId value)
{
    if (value_is_constant(function, value)) {
        put_constant(out, function, value_at(function, value));
    } else if (function->origins[value.index].name.bits == NO_NAME.bits) {
        put_char(out, '#');
        put_unsigned(out, value.index - function->argument_count);
    } else {
        put_local_name(out, function, function->origins[value.index].name);
    }
}

void put_block_name(Buffer *out, const Function *function, BlockId block)
{
    put_local_name(out, function, block_at(function, block)->name);
}

void put_function_name(Buffer *out, const Function *function)
{
    put_global_name(out, function_global(function));
}

void put_position_name(Buffer *out, const Function *function, ValueId call, Position position)
{
    if (id_exists(call)) {
        put_value_name(out, function, call);
        put_char(out, ':');
    }
    if (position < 0)
        put(out, position == AT_RESULT ? "return" : "function");
    else if (id_exists(call))
        put_unsigned(out, (uint32_t)position);
    else if (function->is_defined)
        put_value_name(out, function, (ValueId){(uint32_t)position});
    else
        put_local_name(out, function, name_numbered((uint32_t)position));
}

/* A name as a user gave it, in the spelling that we write. */
static Str canonical(Str name, Arena *arena)
{
    if (name.length < 2 || is_digit(name.bytes[1]))
        return name;
    Str raw = name_raw(str_skip(name, 1), arena);
    Buffer out = {.arena = arena};
    put_char(&out, name.bytes[0]);
    put_quoted_name(&out, raw);
    return buffer_text(&out);
}

FunctionId function_named(const Module *module, Str name, Arena scratch)
{
    if (!str_has_prefix(name, STR("@")))
        return NO_FUNCTION;
    GlobalId id = {strmap_get(&module->global_by_name, str_skip(canonical(name, &scratch), 1))};
    if (!id_exists(id) || global_at(module, id)->kind != GLOBAL_FUNCTION)
        return NO_FUNCTION;
    return global_at(module, id)->function;
}

/* `#K` may name any instruction, also one that has a name. */
static ValueId instruction_numbered(const Function *function, Str digits)
{
    uint64_t index = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!is_digit(digits.bytes[i]) || index > function->instruction_end)
            return NO_VALUE;
        index = index * 10 + (uint64_t)(digits.bytes[i] - '0');
    }
    index += function->argument_count;
    return digits.length && index < function->instruction_end ? (ValueId){(uint32_t)index}
                                                              : NO_VALUE;
}

ValueId value_named(const Function *function, Str name, Arena scratch)
{
    if (str_has_prefix(name, STR("#")))
        return instruction_numbered(function, str_skip(name, 1));
    name = canonical(name, &scratch);
    Buffer spelled = {.arena = &scratch};
    for (ValueId id = {0}; id.index < function->instruction_end; id.index++) {
        spelled.length = 0;
        put_value_name(&spelled, function, id);
        if (str_equal(buffer_text(&spelled), name))
            return id;
    }
    return NO_VALUE;
}

BlockId block_named(const Function *function, Str name, Arena scratch)
{
    name = canonical(name, &scratch);
    Buffer spelled = {.arena = &scratch};
    for (BlockId id = {0}; id.index < function->block_count; id.index++) {
        spelled.length = 0;
        put_block_name(&spelled, function, id);
        if (str_equal(buffer_text(&spelled), name))
            return id;
    }
    return NO_BLOCK;
}
