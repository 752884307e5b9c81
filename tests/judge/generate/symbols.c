/* Declarations and global variables, each written when it is first used. */
#include "generate/author.h"

static bool is_new(Author *author, Text name)
{
    for (uint32_t i = 0; i < author->declared.count; i++)
        if (strcmp(author->declared.items[i], name) == 0)
            return false;
    vec_push(author->arena, &author->declared, name);
    return true;
}

static void declare(Author *author, Text result, Text name, Text parameters, Text attributes)
{
    put(&author->declarations,
        spell(author->arena, "declare %s %s(%s)%s\n", result, name, parameters, attributes));
}

Text declared(Author *author, Text name, Text result, Text parameters, Text attributes)
{
    if (is_new(author, name))
        declare(author, result, name, parameters, attributes);
    return name;
}

Text intrinsic(Author *author, Text name, Text result, Text parameters)
{
    return declared(author, spell(author->arena, "@llvm.%s", name), result, parameters, "");
}

Text overloaded(Author *author, Text name, Text result, Text parameters)
{
    return intrinsic(author, spell(author->arena, "%s.%s", name, author->type), result, parameters);
}

/* With a space before each. */
Text integer_attributes(Author *author, unsigned percent)
{
    Text text = chance(author->tape, percent) ? " noundef" : "";
    if (!chance(author->tape, percent / 2))
        return text;
    int64_t first = (int64_t)draw(author->tape, 5) - 1, size = 2 + draw(author->tape, 6);
    return spell(author->arena, "%s range(%s %s, %s)", text, author->type, constant(author, first),
                 constant(author, first + size));
}

Text pointer_attributes(Author *author, unsigned percent)
{
    static const Text choices[] = {" noundef",
                                   " nonnull",
                                   " noundef nonnull",
                                   " align 4",
                                   " noundef align 2",
                                   " dereferenceable(4)",
                                   " dereferenceable(16)",
                                   " dereferenceable_or_null(8)",
                                   " nonnull dereferenceable_or_null(2)"};
    return chance(author->tape, percent) ? PICK(author->tape, choices) : "";
}

/* With a space after each. */
Text result_attributes(Author *author, Text type, unsigned percent)
{
    Text text = type[0] == 'i'   ? integer_attributes(author, percent)
                : type[0] == 'p' ? pointer_attributes(author, percent)
                                 : "";
    return *text ? spell(author->arena, "%s ", text + 1) : text;
}

static Text behaviour(Author *author, bool returns)
{
    static const Text memory[] = {"",
                                  "",
                                  " memory(inaccessiblemem: readwrite)",
                                  " memory(inaccessiblemem: readwrite)",
                                  " memory(none)",
                                  " memory(read)",
                                  " memory(argmem: readwrite)",
                                  " memory(argmem: read, inaccessiblemem: readwrite)"};
    static const Text promises[] = {" nounwind", " nofree", " nosync", " nocallback"};
    Text text = PICK(author->tape, memory);
    if (chance(author->tape, 12))
        return returns ? "" : " noreturn";
    for (unsigned i = 0; i < COUNT_OF(promises); i++)
        if (chance(author->tape, i ? 45 : 70))
            text = spell(author->arena, "%s%s", promises[i], text);
    Text ending = !returns ? " noreturn" : chance(author->tape, 60) ? " willreturn" : "";
    return spell(author->arena, "%s%s", ending, text);
}

Text behaviour_promise(Author *author, unsigned percent)
{
    static const Text promises[] = {" nounwind",
                                    " willreturn",
                                    " nofree",
                                    " nosync",
                                    " noreturn",
                                    " memory(read)",
                                    " memory(argmem: readwrite)",
                                    " memory(none)",
                                    " nounwind willreturn"};
    return chance(author->tape, percent) ? PICK(author->tape, promises) : "";
}

Text use_promise(Author *author)
{
    static const Text uses[] = {"",
                                " captures(none)",
                                " captures(none) readonly",
                                " captures(none) nofree",
                                " captures(address)",
                                " readonly",
                                " captures(none) writeonly",
                                " readnone"};
    return PICK(author->tape, uses);
}

Text outsider(Author *author, Outsider which)
{
    static const Text names[] = {"@sink",  "@source",    "@notify", "@stop",
                                 "@print", "@take_pair", "@take",   "@give"};
    if (!is_new(author, names[which]))
        return names[which];
    Text result = "void", parameters = "";
    if (which == SINK) {
        parameters = spell(author->arena, "%s%s", author->type, integer_attributes(author, 40));
    } else if (which == SOURCE) {
        result = spell(author->arena, "%s %s", integer_attributes(author, 30), author->type);
    } else if (which == PRINT || which == TAKE_PAIR) {
        parameters = which == PRINT ? "..." : author->pair_type;
    } else if (which >= TAKE) {
        Text use = which == GIVE && chance(author->tape, 25) ? " returned" : use_promise(author);
        parameters = spell(author->arena, "ptr%s%s", pointer_attributes(author, 30), use);
        if (which == GIVE)
            result = spell(author->arena, "%s ptr", pointer_attributes(author, 30));
    }
    declare(author, result, names[which], parameters, behaviour(author, which != STOP));
    return names[which];
}

Text global_table(Author *author)
{
    static const Text linkages[] = {"internal ", "internal ", "", "linkonce_odr ", "weak "};
    if (!is_new(author, "@table"))
        return "@table";
    Buffer *out = &author->declarations;
    put(out, spell(author->arena, "@table = %sconstant [%u x %s] [", PICK(author->tape, linkages),
                   TABLE_LENGTH, author->type));
    for (unsigned i = 0; i < TABLE_LENGTH; i++) {
        Text item = chance(author->tape, 15) ? any_constant(author)
                                             : constant(author, draw(author->tape, 4));
        put(out, spell(author->arena, "%s%s %s", i ? ", " : "", author->type, item));
    }
    put(out, "]\n");
    return "@table";
}

Text global_array(Author *author)
{
    static const Text forms[] = {"@array = global [%u x %s] zeroinitializer, align 4\n",
                                 "@array = internal global [%u x %s] zeroinitializer\n",
                                 "@array = external global [%u x %s]\n"};
    if (is_new(author, "@array"))
        put(&author->declarations,
            spell(author->arena, PICK(author->tape, forms), TABLE_LENGTH, author->type));
    return "@array";
}

Text global_scalar(Author *author)
{
    static const Text forms[] = {"@scalar = global %s 0\n", "@scalar = global %s 0\n",
                                 "@scalar = internal global %s 1\n", "@scalar = weak global %s 1\n",
                                 "@scalar = extern_weak global %s\n"};
    if (is_new(author, "@scalar"))
        put(&author->declarations, spell(author->arena, PICK(author->tape, forms), author->type));
    return "@scalar";
}

Text personality(Author *author)
{
    return declared(author, "@personality", "i32", "...", "");
}
