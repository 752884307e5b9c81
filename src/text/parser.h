/* A position in the text, and the steps that every part of the grammar takes from it. Each step
 * passes the blanks after its token, so `*p->at` is always the first byte of the next one. */
#ifndef IRF_TEXT_PARSER_H
#define IRF_TEXT_PARSER_H

#include "text/memo.h"
#include "text/source.h"

/* Equal attribute sets and lists that one parser has met. */
typedef struct {
    Map set_by_hash, list_by_hash;
    VEC(const AttrSet *) sets;
    VEC(const AttrList *) lists;
} SharedAttrs;

typedef struct {
    Memo types, attrs;
    const AttrSet *noundef; /* the set of that alone; null until it is met */
} Memos;

typedef struct {
    const char *at;
    const char *token_end; /* of the token before `at` */
    const char *start, *end;
    const Module *module;
    TextModule *text;
    Arena *keep;   /* for what the module holds on to */
    Arena *arrays; /* for the parser itself */
    unsigned depth;
    Signs signs;
    uint32_t group_limit;

    TypeId pointee; /* what the last typed pointer pointed at */
    VEC(TypeId) type_stack;
    VEC(const AttrSet *) attr_stack;
    VEC(uint32_t) early_uses; /* globals that the outline named before it knew them all */
    SharedAttrs shared;
    Memos *memos; /* null for a parser that reads little */
} Parser;

/* It stands on the first token at or after `offset`. */
Parser parser_at(const Module *module, size_t offset, Arena *keep, Arena *arrays);
/* Adds the parser's signs to the module's. */
void parser_publish(const Parser *p);

static inline uint32_t offset_of(const Parser *p, const char *at)
{
    return (uint32_t)(at - p->start);
}

__attribute__((format(printf, 3, 4), cold)) _Noreturn void reject(const Parser *p, const char *at,
                                                                  const char *format, ...);
/* "expected `what`, found ..." at the next token. */
__attribute__((cold)) _Noreturn void expected(const Parser *p, const char *what);
__attribute__((cold)) _Noreturn void expected_char(const Parser *p, char wanted);
__attribute__((cold)) _Noreturn void never_closed(const Parser *p, const char *opening);
/* As `trap_run`, for text whose faults are no error. Want of memory still is one. */
bool parser_attempt(Trap *trap, void (*job)(void *context), void *context);
/* For messages: a type's spelling, and the token at `at`, cut short if they are long. */
const char *show_type(const Parser *p, TypeId type);
const char *show_token(const Parser *p, const char *at);

/* The current token ends at `to`. */
ALWAYS_INLINE void advance(Parser *p, const char *to)
{
    p->token_end = to;
    if (*to == ' ' && LIKELY(!char_is(to[1], CHAR_BLANK)))
        to++;
    else if (char_is(*to, CHAR_BLANK))
        to = scan_blanks(to, p->end);
    p->at = to;
}

static inline void seek(Parser *p, size_t offset)
{
    advance(p, p->start + offset);
}

ALWAYS_INLINE bool accept_char(Parser *p, char wanted)
{
    if (*p->at != wanted)
        return false;
    advance(p, p->at + 1);
    return true;
}

ALWAYS_INLINE void expect_char(Parser *p, char wanted)
{
    if (!LIKELY(accept_char(p, wanted)))
        expected_char(p, wanted);
}

ALWAYS_INLINE bool is_word(const char *at, Str word)
{
    return memcmp(at, word.bytes, word.length) == 0 && !char_is(at[word.length], CHAR_BARE) &&
           at[word.length] != ':';
}

ALWAYS_INLINE bool accept_str(Parser *p, Str word)
{
    if (!is_word(p->at, word))
        return false;
    advance(p, p->at + word.length);
    return true;
}

#define at_word(p, literal) is_word((p)->at, STR(literal))
#define accept_word(p, literal) accept_str(p, STR(literal))
#define expect_word(p, literal) (accept_word(p, literal) ? (void)0 : expected(p, "`" literal "`"))

typedef struct {
    Keyword keyword;
    const char *end;
} Word;

Word peek_any_word(const Parser *p);

/* The next token if it is a word, without taking it. A label is no keyword. For any other token,
 * the word is unknown and `end` is `p->at`.
 *
 * Most keywords are a few letters and then a space, which one comparison finds. */
ALWAYS_INLINE Word peek_word(const Parser *p)
{
    const char *at = p->at;
    if (!char_is(*at, CHAR_LETTER))
        return (Word){.end = at};
    size_t length = (size_t)__builtin_ctz(~lane_bits(lanes_at(at) > '@'));
    if (LIKELY(at[length] == ' ')) {
        Keyword keyword = keyword_find(&p->text->keywords, at, length);
        if (LIKELY(keyword.class != WORD_UNKNOWN))
            return (Word){keyword, at + length};
    }
    return peek_any_word(p);
}

static inline bool word_is(Word word, WordClass class, unsigned meaning)
{
    return word.keyword.class == class && word.keyword.meaning == meaning;
}

static inline void needs_release(Parser *p, unsigned release)
{
    p->signs.needs |= 1U << release;
}

static inline void predates_release(Parser *p, unsigned release)
{
    p->signs.predates |= 1U << release;
}

ALWAYS_INLINE void take_word(Parser *p, Word word)
{
    needs_release(p, word.keyword.release);
    advance(p, word.end);
}

/* The first byte of the token after a comma. */
ALWAYS_INLINE const char *after_comma(const Parser *p)
{
    if (LIKELY(p->at[1] == ' ' && !char_is(p->at[2], CHAR_BLANK)))
        return p->at + 2;
    return scan_blanks(p->at + 1, p->end);
}

/* Takes a comma that goes on with a list, but not one that leads to metadata attachments. */
ALWAYS_INLINE bool accept_list_comma(Parser *p)
{
    if (*p->at != ',')
        return false;
    const char *next = after_comma(p);
    if (*next == '!')
        return false;
    p->token_end = p->at + 1;
    p->at = next;
    return true;
}

/* For `while (list_goes_on(p, ')', count))`: takes the comma before an item, or the closer. */
ALWAYS_INLINE bool list_goes_on(Parser *p, char close, size_t items_so_far)
{
    if (accept_char(p, close))
        return false;
    if (items_so_far && !accept_char(p, ','))
        expected(p, close == ')' ? "`,` or `)`" : close == ']' ? "`,` or `]`" : "`,` or `}`");
    return true;
}

uint64_t parse_long_number(Parser *p, const char *digits);

/* The decimal number at `digits`, which is in the current token and ends it. */
ALWAYS_INLINE uint64_t parse_number_at(Parser *p, const char *digits)
{
    uint32_t number;
    size_t count = scan_short_number(digits, &number);
    if (!LIKELY(count))
        return parse_long_number(p, digits);
    advance(p, digits + count);
    return number;
}

ALWAYS_INLINE uint64_t parse_number(Parser *p)
{
    return parse_number_at(p, p->at);
}

uint32_t parse_number_up_to(Parser *p, uint32_t most, const char *what);
/* An integer constant, signed or not, decimal or hexadecimal, modulo 2^128. */
Int parse_integer(Parser *p);
bool at_integer(const Parser *p);
/* The same, or a floating-point constant. */
bool at_number(const Parser *p);
/* The number after `align`, as a power of two. `fallback` for the `align 0` of old IR. */
uint8_t parse_alignment(Parser *p, uint8_t fallback);
/* `addrspace(N)`, if it comes next. */
uint32_t parse_address_space(Parser *p, uint32_t fallback);
/* A calling convention, if one comes next. */
uint16_t parse_convention(Parser *p);

/* What stands between the quotes, with its escapes. */
Str parse_string(Parser *p);

/* A name after its sigil, as it is spelled: with its quotes, if it has them. */
ALWAYS_INLINE Str parse_name(Parser *p)
{
    const char *name = p->at + 1;
    const char *end = *name == '"' ? scan_string(name, p->end) : scan_bare(name);
    if (!end)
        never_closed(p, name);
    if (end == name)
        expected(p, "a name");
    advance(p, end);
    return (Str){name, (size_t)(end - name)};
}

/* `!name`, without the `!`. It has no quotes, but may have escapes. */
Str parse_metadata_name(Parser *p);

/* The name as LLVM prints it. Mostly that is `spelled` itself. */
Str name_printed(Str spelled, Arena *arena);
/* Looks a name up in a table that is keyed by printed names. */
uint32_t find_name(const Parser *p, const StrMap *table, Str spelled);

/* Passes over a bracketed group, which must come next. */
void skip_group(Parser *p);
/* Passes over one token of any kind. */
void skip_token(Parser *p);

/* Around each step into a nested type, constant or node. */
void nest(Parser *p);
static inline void unnest(Parser *p)
{
    p->depth--;
}

#endif
