/* Changing bytes at random nearly always breaks the syntax, so that the analyses see nothing new.
 * Most of these changes to a text keep it: they work on whole words and lines. */
#include <ctype.h>
#include <stdlib.h>

#include "bitcode/bitcode.h"
#include "fuzz.h"

/* A word gives way to one of its own row. */
static const char *const kin[] = {
    " add sub mul shl lshr ashr udiv sdiv urem srem and or xor ",
    " eq ne ult ule ugt uge slt sle sgt sge ",
    " zext sext trunc bitcast ptrtoint inttoptr ",
    " nsw nuw exact inbounds disjoint volatile ",
    " i1 i2 i8 i32 i64 i65 i128 i129 ptr double ",
    " 0 1 -1 2 3 7 8 63 64 127 -128 255 2147483647 -2147483648 9223372036854775807 undef poison ",
    " true false null zeroinitializer ",
    " noundef nonnull returned readonly noalias nofree ",
    " nounwind willreturn mustprogress noreturn returns_twice naked optnone ",
    " internal weak linkonce_odr dso_local ",
};

typedef struct {
    char *bytes;
    size_t length, room;
    unsigned seed;
} Text;

static size_t below(Text *text, size_t bound)
{
    return (size_t)rand_r(&text->seed) % bound;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("%@._-", c));
}

static bool is_in_line(char c)
{
    return c != '\n';
}

/* The run of such bytes around `at`. */
static Str run_around(Str all, size_t at, bool (*belongs)(char))
{
    size_t start = at, end = at;
    while (start && belongs(all.bytes[start - 1]))
        start--;
    while (end < all.length && belongs(all.bytes[end]))
        end++;
    return (Str){all.bytes + start, end - start};
}

static Str random_run(Text *text, Str all, bool (*belongs)(char))
{
    return run_around(all, below(text, all.length), belongs);
}

static Str whole(const Text *text)
{
    return (Str){text->bytes, text->length};
}

static void replace(Text *text, Str old, Str with)
{
    char copy[256];
    if (with.length > sizeof copy || text->length - old.length + with.length > text->room)
        return;
    memcpy(copy, with.bytes, with.length);
    size_t at = (size_t)(old.bytes - text->bytes);
    memmove(text->bytes + at + with.length, old.bytes + old.length, text->length - at - old.length);
    memcpy(text->bytes + at, copy, with.length);
    text->length = text->length - old.length + with.length;
}

/* Empty if it has none. */
static Str random_kin(Text *text, Str word)
{
    for (size_t i = 0; i < COUNT_OF(kin); i++) {
        Str row = str_of(kin[i]);
        for (size_t at = 1; at < row.length; at += strcspn(row.bytes + at, " ") + 1)
            if (str_equal(word, run_around(row, at, is_in_word)))
                return random_run(text, row, is_in_word);
    }
    return STR("");
}

/* A name takes another with its sigil. */
static void change_word(Text *text, bool everywhere)
{
    Str word = STR(""), with = STR("");
    for (int tries = 0; tries < 50 && !with.length; tries++) {
        word = random_run(text, whole(text), is_in_word);
        with = random_run(text, whole(text), is_in_word);
        bool are_names = word.length && with.length && word.bytes[0] == with.bytes[0] &&
                         strchr("%@", word.bytes[0]);
        if (!are_names || everywhere)
            with = random_kin(text, word);
    }
    if (!with.length)
        return;
    /* From the end, so that `word` stays where it is until it is the last one left. */
    for (size_t at = text->length; everywhere && text->bytes + at > word.bytes + word.length;
         at--) {
        Str other = run_around(whole(text), at - 1, is_in_word);
        if (other.bytes == text->bytes + at - 1 && str_equal(other, word))
            replace(text, other, with);
    }
    replace(text, word, with);
}

/* Fields of bitcode are a few bits wide, and any change of length spoils every block round it. */
static void flip_nearby_bits(Text *text)
{
    size_t first = below(text, 8 * text->length);
    for (size_t flips = 1 + below(text, 3); flips; flips--) {
        size_t bit = (first + below(text, 12)) % (8 * text->length);
        text->bytes[bit / 8] ^= (char)(1 << bit % 8);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    Text text = {(char *)bytes, length, room, seed};
    size_t choice = below(&text, 10);
    if (choice && is_bitcode(whole(&text))) {
        flip_nearby_bits(&text);
        return length;
    }
    if (choice < 3 || length == 0 || is_bitcode(whole(&text)))
        return LLVMFuzzerMutate(bytes, length, room);
    if (choice < 8) {
        change_word(&text, choice == 7);
    } else {
        Str line = random_run(&text, whole(&text), is_in_line);
        replace(&text, line, choice == 8 ? STR("") : random_run(&text, whole(&text), is_in_line));
    }
    return text.length;
}
