/* Pointers, accesses and the heap. */
#include "generate/author.h"

static Text address_flags(Author *author)
{
    static const Text flags[] = {"", " inbounds", " inbounds", " inbounds nuw", " nuw", " nusw"};
    return PICK(author->tape, flags);
}

/* With its type. The variables' own type is sign-extended by the GEP itself. */
static Text typed_index(Author *author, Text index)
{
    bool is_constant = index[0] == '-' || (index[0] >= '0' && index[0] <= '9');
    if (author->width >= author->pointer_width || !chance(author->tape, 70))
        return spell(author->arena, "%s %s", author->type, index);
    if (!is_constant)
        index = compute(author->draft, "%s %s %s to %s", chance(author->tape, 35) ? "sext" : "zext",
                        author->type, index, author->size_type);
    return spell(author->arena, "%s %s", author->size_type, index);
}

Text element_address(Author *author, Text base, Text index)
{
    Text element = chance(author->tape, 8) ? "i16" : author->type;
    Text typed = typed_index(author, index);
    return compute(author->draft, "getelementptr%s %s, ptr %s, %s", address_flags(author), element,
                   base, typed);
}

static Text array_base(Author *author, unsigned *length)
{
    unsigned kind = draw(author->tape, 4);
    *length = kind < 2 && author->array ? author->array_length : TABLE_LENGTH;
    if (kind < 2 && author->array)
        return author->array;
    return kind % 2 ? global_table(author) : global_array(author);
}

Text array_element(Author *author, Text index)
{
    unsigned length;
    Text base = array_base(author, &length);
    if (chance(author->tape, 40))
        return element_address(author, base, index);
    Text typed = typed_index(author, index);
    /* A type that overstates or understates the object must not be believed. */
    if (chance(author->tape, 10))
        length = 1 + draw(author->tape, 8);
    return compute(author->draft, "getelementptr%s [%u x %s], ptr %s, i32 0, %s",
                   address_flags(author), length, author->type, base, typed);
}

Text pointer(Author *author, unsigned depth)
{
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, depth-- ? 32 : 14), length;
    if (kind < 12)
        return read_variable(draft, pointer_variable(author));
    if (kind == 12)
        return array_base(author, &length);
    if (kind == 13) {
        Text home =
            chance(author->tape, 60) ? draft->variables[integer_variable(author)].address : NULL;
        return home ? home : chance(author->tape, 40) ? "null" : global_scalar(author);
    }
    Text base = pointer(author, depth);
    if (kind < 22)
        return element_address(author, base,
                               constant(author, (int64_t)(draw(author->tape, 5) + 1) % 5 - 1));
    if (kind < 26)
        return element_address(author, base, integer(author, depth));
    if (kind == 26)
        return compute(draft, "getelementptr%s { i8, i16, i32 }, ptr %s, i32 0, i32 %u",
                       address_flags(author), base, 2 - author->draft->instruction_count % 3);
    if (kind == 27) {
        static const Text promises[] = {"",
                                        "",
                                        ", !nonnull !{}",
                                        ", !nonnull !{}, !noundef !{}",
                                        ", !dereferenceable !{i64 4}",
                                        ", !align !{i64 4}"};
        return compute(draft, "load ptr, ptr %s, align 1%s", base, PICK(author->tape, promises));
    }
    if (kind == 28 && has_theme(author, THEME_OUTSIDE))
        return compute(draft, "call ptr %s(ptr %s)", outsider(author, GIVE), base);
    Text other = pointer(author, 0);
    return compute(draft, "select i1 %s, ptr %s, ptr %s", condition(author, 0), base, other);
}

static Text type_tag(Author *author)
{
    return author->uses_tbaa && chance(author->tape, 80) ? ", !tbaa !3" : "";
}

Text load_element(Author *author, Text address)
{
    Text type = author->type, promise = type_tag(author);
    unsigned kind = draw(author->tape, 24);
    if (kind == 23)
        promise = ", !noundef !{}";
    if (kind == 22 || kind == 21)
        promise = spell(author->arena, ", !range !{%s %u, %s 3}", type, kind - 21, type);
    bool is_volatile = kind == 20 && has_theme(author, THEME_OUTSIDE);
    return compute(author->draft, "load%s %s, ptr %s%s", is_volatile ? " volatile" : "", type,
                   address, promise);
}

Text pointer_condition(Author *author)
{
    Text a = pointer(author, 1), b = "null", predicate = chance(author->tape, 50) ? "ne" : "eq";
    if (chance(author->tape, 35)) {
        b = pointer(author, 1);
        predicate = any_predicate(author);
    }
    return compute(author->draft, "icmp %s ptr %s, %s", predicate, a, b);
}

static void bulk_access(Author *author, Text address)
{
    Text size = author->size_type, length = spell(author->arena, "%u", draw(author->tape, 5));
    if (author->width < author->pointer_width && chance(author->tape, 35))
        length = compute(author->draft, "zext %s %s to %s", author->type, integer(author, 1), size);
    if (chance(author->tape, 50)) {
        Text callee = intrinsic(author, spell(author->arena, "memset.p0.%s", size), "void",
                                spell(author->arena, "ptr, i8, %s, i1", size));
        perform(author->draft, "call void %s(ptr %s, i8 %u, %s %s, i1 false)", callee, address,
                draw(author->tape, 3), size, length);
        return;
    }
    Text name = chance(author->tape, 50) ? "memmove" : "memcpy";
    Text callee = intrinsic(author, spell(author->arena, "%s.p0.p0.%s", name, size), "void",
                            spell(author->arena, "ptr, ptr, %s, i1", size));
    perform(author->draft, "call void %s(ptr %s, ptr %s, %s %s, i1 false)", callee, address,
            pointer(author, 1), size, length);
}

static void assume_of_pointer(Author *author, Text address)
{
    static const Text bundles[] = {"\"nonnull\"(ptr %s)", "\"align\"(ptr %s, i64 4)",
                                   "\"dereferenceable\"(ptr %s, i64 8)", "\"noundef\"(ptr %s)"};
    Text bundle = spell(author->arena, PICK(author->tape, bundles), address);
    perform(author->draft, "call void %s(i1 true) [ %s ]",
            intrinsic(author, "assume", "void", "i1"), bundle);
}

static void shared_access(Author *author, Text address)
{
    static const Text forms[] = {"store volatile i8 1, ptr %s",
                                 "store atomic i8 1, ptr %s release, align 1",
                                 "store atomic i8 0, ptr %s monotonic, align 1", "fence seq_cst"};
    static const Text loads[] = {"load volatile i8, ptr %s",
                                 "load atomic i8, ptr %s acquire, align 1",
                                 "load atomic i8, ptr %s unordered, align 1"};
    if (chance(author->tape, 50))
        perform(author->draft, PICK(author->tape, forms), address);
    else
        compute(author->draft, PICK(author->tape, loads), address);
}

void memory_statement(Author *author)
{
    static const Text wide[] = {"i16, ptr %s, align 2", "i32, ptr %s, align 4",
                                "i32, ptr %s, align 1", "i8, ptr %s, align 8"};
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 20);
    Text address = kind == 1 ? array_element(author, integer(author, 1)) : pointer(author, 2);
    if (kind < 5) {
        Text value = integer(author, 1);
        perform(draft, "store %s %s, ptr %s%s", author->type, value, address, type_tag(author));
    } else if (kind < 7) {
        Text value = load_element(author, address);
        write_variable(draft, free_variable(author), value);
    } else if (kind < 9) {
        compute(draft, "load %s", spell(author->arena, PICK(author->tape, wide), address));
    } else if (kind < 12) {
        unsigned variable = pointer_variable(author);
        if (!(author->locked >> variable & 1))
            write_variable(draft, variable, address);
    } else if (kind == 12) {
        perform(draft, "store ptr %s, ptr %s, align 1", address, pointer(author, 0));
    } else if (kind == 13) {
        bulk_access(author, address);
    } else if (kind == 14) {
        if (chance(author->tape, 50))
            assume_of_pointer(author, address);
        else
            compute(draft, "call %s %s(ptr %s)", author->size_type, library(author, STRLEN),
                    address);
    } else if (kind == 15 && has_theme(author, THEME_OUTSIDE)) {
        shared_access(author, address);
    } else if (kind == 16 && has_theme(author, THEME_HEAP)) {
        perform(draft, "call void %s(ptr %s)", library(author, FREE), pointer(author, 0));
    } else if (has_theme(author, THEME_OUTSIDE)) {
        Text callee = outsider(author, TAKE), attributes = pointer_attributes(author, 15);
        perform(draft, "%scall void %s(ptr%s %s)", chance(author->tape, 15) ? "tail " : "", callee,
                attributes, address);
    } else {
        load_element(author, address);
    }
}

static Text allocation(Author *author)
{
    Text size = author->size_type;
    unsigned kind = draw(author->tape, 6), bytes = 1 + draw(author->tape, 8);
    if (kind == 5)
        return compute(author->draft, "call ptr %s(%s 32, %s 32)", library(author, ALIGNED_ALLOC),
                       size, size);
    if (kind > 2)
        return compute(author->draft, "call ptr %s(%s %u, %s 2)", library(author, CALLOC), size,
                       bytes, size);
    return compute(author->draft, "call ptr %s(%s %u)", library(author, MALLOC), size, bytes);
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
            perform(draft, "call void %s(ptr %s)", library(author, FREE), block);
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
        perform(draft, "call void %s(ptr %s)", library(author, FREE),
                read_variable(draft, variable));
}
