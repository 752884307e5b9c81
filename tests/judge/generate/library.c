/* Calls of the C library: the heap, bytes and strings. */
#include "generate/author.h"

/* A prototype has a letter for the result and then one for each parameter: `p` for a pointer, `i`
 * for an int, `z` for a size, `a` for an alignment or a multiple of it. */
typedef struct {
    Text name, prototype;
} Callee;

static Text type_of_letter(const Author *author, char letter)
{
    return letter == 'p' ? "ptr" : letter == 'i' ? "i32" : author->size_type;
}

static Text argument_for(Author *author, char letter)
{
    if (letter == 'p')
        return pointer(author, 1);
    if (letter == 'a')
        return "32";
    if (letter == 'z' && chance(author->tape, 20))
        return resized(author, integer(author, 1), author->width, author->target->index_width);
    return spell(author->arena, "%u",
                 letter == 'i' ? draw(author->tape, 3) : (draw(author->tape, 9) + 1) % 9);
}

static Text call_library(Author *author, Callee callee)
{
    Text parameters = "", arguments = "", result = type_of_letter(author, callee.prototype[0]);
    for (Text letter = callee.prototype + 1; *letter; letter++) {
        Text comma = *parameters ? ", " : "", type = type_of_letter(author, *letter);
        parameters = spell(author->arena, "%s%s%s", parameters, comma, type);
        arguments = spell(author->arena, "%s%s%s %s", arguments, comma, type,
                          argument_for(author, *letter));
    }
    return compute(author->draft, "call %s %s(%s)", result,
                   declared(author, callee.name, result, parameters, ""), arguments);
}

void string_statement(Author *author)
{
    static const Callee callees[] = {
        {"@strlen", "zp"},    {"@strnlen", "zpz"},  {"@memcmp", "ippz"}, {"@strncmp", "ippz"},
        {"@memchr", "ppiz"},  {"@strchr", "ppi"},   {"@memset", "ppiz"}, {"@memcpy", "pppz"},
        {"@memmove", "pppz"}, {"@mempcpy", "pppz"}, {"@strcpy", "ppp"},  {"@stpcpy", "ppp"},
        {"@strcat", "ppp"},
    };
    Callee callee = PICK(author->tape, callees);
    Text result = call_library(author, callee);
    unsigned width = callee.prototype[0] == 'i' ? 32 : author->target->index_width;
    if (callee.prototype[0] == 'p')
        keep_pointer(author, result);
    else
        use_value(author, resized(author, result, width, author->width));
}

static Text allocation(Author *author)
{
    static const Callee callees[] = {
        {"@malloc", "pz"},  {"@malloc", "pz"},         {"@malloc", "pz"},   {"@calloc", "pzz"},
        {"@calloc", "pzz"}, {"@aligned_alloc", "paa"}, {"@realloc", "ppz"}, {"@strdup", "pp"},
    };
    return call_library(author, PICK(author->tape, callees));
}

void free_statement(Author *author, Text block)
{
    perform(author->draft, "call void %s(ptr %s)", declared(author, "@free", "void", "ptr", ""),
            block);
}

/* Allocates, uses and, mostly, frees. */
void heap_statement(Author *author)
{
    Draft *draft = author->draft;
    unsigned variable = pointer_variable(author), locked = author->locked;
    Text block = allocation(author);
    if (locked >> variable & 1 || chance(author->tape, 30)) {
        if (chance(author->tape, 60))
            perform(draft, "store %s %s, ptr %s", author->type, integer(author, 0), block);
        if (has_theme(author, THEME_OUTSIDE) && chance(author->tape, 40))
            perform(draft, "tail call void %s(ptr %s)", outsider(author, TAKE), block);
        use_value(author, load_element(author, block));
        if (!chance(author->tape, 30))
            free_statement(author, block);
        return;
    }
    /* The block of the last round may still be in use. */
    if (chance(author->tape, 30))
        write_variable(draft, 2 * INTEGER_VARIABLES + 1 - variable, read_variable(draft, variable));
    write_variable(draft, variable, block);
    author->locked |= chance(author->tape, 80) << variable;
    statements(author, 70);
    author->locked = locked;
    if (!chance(author->tape, 35))
        free_statement(author, read_variable(draft, variable));
}
