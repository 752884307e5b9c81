/* Pointers and plain accesses. */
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
    if (author->width >= author->target->index_width || !chance(author->tape, 70))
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

static Text constant_pointer(Author *author)
{
    unsigned kind = draw(author->tape, 6), length;
    Text offset = constant(author, (int64_t)draw(author->tape, 8) - 1);
    if (kind == 5)
        return spell(author->arena, "inttoptr (%s %s to ptr)", author->type, any_constant(author));
    Text base = kind == 4   ? "null"
                : kind == 3 ? global_scalar(author)
                            : array_base(author, &length);
    if (base[0] == '%')
        return base;
    return spell(author->arena, "getelementptr%s (%s, ptr %s, %s %s)", address_flags(author),
                 author->type, base, author->type, offset);
}

static Text through_integer(Author *author, Text base)
{
    static const Text ops[] = {"add", "add", "sub", "and", "or", "xor"};
    unsigned width =
        chance(author->tape, 25) ? author->target->index_width : author->target->pointer_width;
    Text number = compute(author->draft, "ptrtoint ptr %s to i%u", base, width);
    if (chance(author->tape, 70)) {
        Text op = PICK(author->tape, ops);
        Text other = chance(author->tape, 30)
                         ? resized(author, integer(author, 0), author->width, width)
                     : op[1] == 'n' ? "-4"
                                    : constant(author, draw(author->tape, 4));
        number = compute(author->draft, "%s i%u %s, %s", op, width, number, other);
    }
    return compute(author->draft, "inttoptr i%u %s to ptr", width, number);
}

static Text cast_pointer(Author *author, unsigned depth)
{
    static const Text masks[] = {"-4", "-2", "-16", "-1", "3", "255"};
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 10);
    if (kind < 3)
        return constant_pointer(author);
    Text base = pointer(author, depth), size = author->size_type;
    if (kind < 6)
        return through_integer(author, base);
    if (kind == 6)
        return compute(draft, "bitcast ptr %s to ptr", base);
    if (kind == 7) {
        base = compute(draft, "addrspacecast ptr %s to ptr addrspace(2)", base);
        base = compute(draft, "getelementptr%s i8, ptr addrspace(2) %s, i8 %u",
                       address_flags(author), base, draft->instruction_count % 3);
        if (chance(author->tape, 40))
            perform(draft, "store i16 0, ptr addrspace(2) %s", base);
        return compute(draft, "addrspacecast ptr addrspace(2) %s to ptr", base);
    }
    Text callee = intrinsic(author, spell(author->arena, "ptrmask.p0.%s", size), "ptr",
                            spell(author->arena, "ptr, %s", size));
    return compute(draft, "call ptr %s(ptr %s, %s %s)", callee, base, size,
                   PICK(author->tape, masks));
}

Text pointer(Author *author, unsigned depth)
{
    Draft *draft = author->draft;
    if (has_theme(author, THEME_CASTS) && chance(author->tape, depth ? 25 : 5))
        return depth ? cast_pointer(author, depth - 1) : constant_pointer(author);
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
    if (kind == 13 || kind == 14)
        return resized(author, compute(author->draft, "load i16, ptr %s, align 1", address), 16,
                       author->width);
    if (kind == 23)
        promise = ", !noundef !{}";
    if (kind == 22 || kind == 21)
        promise = spell(author->arena, ", !range !{%s %u, %s 3}", type, kind - 21, type);
    if (kind >= 15 && kind < 21 && has_theme(author, THEME_THREADS))
        return shared_load(author, address);
    return compute(author->draft, "load %s, ptr %s%s", type, address, promise);
}

Text pointer_condition(Author *author)
{
    Text a = pointer(author, 1), b = "null", predicate = chance(author->tape, 50) ? "ne" : "eq";
    if (chance(author->tape, 45)) {
        b = chance(author->tape, 25) ? b : pointer(author, 1);
        predicate = any_predicate(author);
    }
    return compute(author->draft, "icmp %s ptr %s, %s", predicate, a, b);
}

static void bulk_access(Author *author, Text address)
{
    Text size = author->size_type, length = spell(author->arena, "%u", draw(author->tape, 5));
    if (author->width < author->target->index_width && chance(author->tape, 35))
        length = compute(author->draft, "zext %s %s to %s", author->type, integer(author, 1), size);
    Text is_volatile =
        has_theme(author, THEME_THREADS) && chance(author->tape, 40) ? "true" : "false";
    if (chance(author->tape, 50) || !has_theme(author, THEME_MEMORY)) {
        Text callee = intrinsic(author, spell(author->arena, "memset.p0.%s", size), "void",
                                spell(author->arena, "ptr, i8, %s, i1", size));
        perform(author->draft, "call void %s(ptr %s, i8 %u, %s %s, i1 %s)", callee, address,
                draw(author->tape, 3), size, length, is_volatile);
        return;
    }
    Text name = chance(author->tape, 50) ? "memmove" : "memcpy";
    Text callee = intrinsic(author, spell(author->arena, "%s.p0.p0.%s", name, size), "void",
                            spell(author->arena, "ptr, ptr, %s, i1", size));
    perform(author->draft, "call void %s(ptr %s, ptr %s, %s %s, i1 %s)", callee, address,
            chance(author->tape, 30) ? global_table(author) : pointer(author, 1), size, length,
            is_volatile);
}

static void assume_of_pointer(Author *author, Text address)
{
    static const Text bundles[] = {"\"nonnull\"(ptr %s)", "\"align\"(ptr %s, i64 4)",
                                   "\"dereferenceable\"(ptr %s, i64 8)", "\"noundef\"(ptr %s)"};
    Text bundle = spell(author->arena, PICK(author->tape, bundles), address);
    perform(author->draft, "call void %s(i1 true) [ %s ]",
            intrinsic(author, "assume", "void", "i1"), bundle);
}

static void mark_lifetime(Author *author, Text which, Text slot)
{
    Text name = spell(author->arena, "lifetime.%s.p0", which);
    perform(author->draft, "call void %s(ptr %s)", intrinsic(author, name, "void", "ptr"), slot);
}

Text new_slot(Author *author, Text type)
{
    Text space = author->target->is_in_other_space ? ", addrspace(1)" : "";
    Text slot = compute(author->draft, "alloca %s%s", type, space);
    if (author->marks_lifetimes)
        mark_lifetime(author, "start", slot);
    if (author->draft->current == 0 && author->slot_count < MAX_SLOTS)
        author->slots[author->slot_count++] = slot;
    return slot;
}

/* Starts or ends the life of a slot, fills one whole, or makes one outside the entry block. */
void slot_statement(Author *author)
{
    unsigned kind = draw(author->tape, 8);
    if (kind >= 6 && has_theme(author, THEME_MEMORY)) {
        Text type = kind == 6 ? "i64"
                              : spell(author->arena, "i16, %s %s", author->type,
                                      binary(author, "and", "", integer(author, 0), "3"));
        keep_pointer(author, new_slot(author, type));
        return;
    }
    Text slot = author->slot_count ? author->slots[draw(author->tape, author->slot_count)] : NULL;
    if (!slot)
        return;
    if (kind < 3)
        bulk_access(author, slot);
    if (kind >= 4)
        mark_lifetime(author, "end", slot);
    if (kind >= 3 && kind < 7 && author->marks_lifetimes)
        mark_lifetime(author, "start", slot);
}

void give_away(Author *author, Text address)
{
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 12);
    if (kind == 11) {
        perform(draft, "call void (...) %s(ptr %s)", outsider(author, PRINT), address);
    } else if (kind >= 9) {
        perform(draft, "call void %s() [ \"%s\"(ptr %s) ]", outsider(author, NOTIFY),
                kind == 9 ? "deopt" : "other", address);
    } else {
        Text callee = outsider(author, TAKE), attributes = pointer_attributes(author, 15);
        perform(draft, "%scall void %s(ptr%s %s)", kind == 8 ? "tail " : "", callee, attributes,
                address);
    }
}

void memory_statement(Author *author)
{
    static const Text wide[] = {"i16, ptr %s, align 2", "i32, ptr %s, align 4",
                                "i32, ptr %s, align 1", "i8, ptr %s, align 8"};
    Draft *draft = author->draft;
    unsigned kind = draw(author->tape, 20);
    Text address = kind == 1 ? array_element(author, integer(author, 1)) : pointer(author, 2);
    if (kind == 4) {
        Text value = resized(author, integer(author, 1), author->width, 16);
        perform(draft, "store i16 %s, ptr %s, align 1", value, address);
    } else if (kind < 4) {
        Text value = integer(author, 1);
        perform(draft, "store %s %s, ptr %s%s", author->type, value, address, type_tag(author));
    } else if (kind < 7) {
        Text value = load_element(author, address);
        write_variable(draft, free_variable(author), value);
    } else if (kind < 9) {
        compute(draft, "load %s", spell(author->arena, PICK(author->tape, wide), address));
    } else if (kind < 12) {
        keep_pointer(author, address);
    } else if (kind == 12) {
        perform(draft, "store ptr %s, ptr %s, align 1", address, pointer(author, 0));
    } else if (kind == 13) {
        bulk_access(author, address);
    } else if (kind == 14) {
        assume_of_pointer(author, address);
    } else if (kind == 16 && has_theme(author, THEME_HEAP)) {
        free_statement(author, pointer(author, 0));
    } else if (kind % 2 && has_theme(author, THEME_THREADS)) {
        shared_statement(author, address);
    } else if (has_theme(author, THEME_OUTSIDE)) {
        give_away(author, address);
    } else {
        load_element(author, address);
    }
}
