#include "ir/layout.h"

enum { MOST_FIELDS = 5, LARGEST_FIELD = 1 << 24 };

/* One part of the text, such as `p270:32:32`: a letter, and numbers between colons. */
typedef struct {
    char letter;
    bool unstable; /* a pointer part with the `u` or `e` flag */
    Str name;      /* of a pointer part's address space: `p1(name):32:32` */
    uint32_t count;
    uint32_t fields[MOST_FIELDS];
} Part;

static Str take_until(Str *rest, char separator)
{
    const char *end = memchr(rest->bytes, separator, rest->length);
    Str taken = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->length};
    *rest = str_skip(*rest, taken.length + (end != NULL));
    return taken;
}

/* An empty field is 0. */
static bool parse_number(Str text, uint32_t *number)
{
    *number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9' || *number >= LARGEST_FIELD)
            return false;
        *number = *number * 10 + (uint32_t)(text.bytes[i] - '0');
    }
    return *number < LARGEST_FIELD;
}

static bool parse_part(Str text, Part *part)
{
    *part = (Part){.letter = text.bytes[0]};
    text = str_skip(text, 1);
    /* The flag `z` says that null has no bit set, as it never has in LLVM 22. */
    while (part->letter == 'p' && text.length && strchr("uez", text.bytes[0])) {
        part->unstable |= text.bytes[0] != 'z';
        text = str_skip(text, 1);
    }
    do {
        Str field = take_until(&text, ':');
        if (part->letter == 'p' && !part->count) {
            Str name = field;
            field = take_until(&name, '(');
            part->name = take_until(&name, ')');
        }
        if (part->count == MOST_FIELDS || !parse_number(field, &part->fields[part->count++]))
            return false;
    } while (text.length);
    return true;
}

static uint8_t log2_of_bytes(uint64_t bits)
{
    return bits <= 8 ? 0 : (uint8_t)int_bit_length((bits - 1) / 8);
}

/* A new address space starts as a copy of address space 0. */
static PointerLayout *pointer_entry(DataLayout *layout, uint32_t address_space, Arena *arena)
{
    size_t index = (size_t)(layout_pointer(layout, address_space) - layout->pointers.items);
    if (layout->pointers.items[index].address_space == address_space)
        return &layout->pointers.items[index];
    vec_push(arena, &layout->pointers, layout->pointers.items[0]);
    vec_last(&layout->pointers).address_space = address_space;
    vec_last(&layout->pointers).name = (Str){0};
    return &vec_last(&layout->pointers);
}

static bool set_pointer(DataLayout *layout, const Part *part, Arena *arena)
{
    uint32_t width = part->fields[1];
    uint32_t index_width = part->count == MOST_FIELDS ? part->fields[4] : width;
    if (part->count < 3 || index_width == 0 || index_width > width)
        return false;
    *pointer_entry(layout, part->fields[0], arena) =
        (PointerLayout){part->fields[0], width,
                        index_width,     log2_of_bytes(part->fields[2]),
                        part->unstable,  str_copy(arena, part->name)};
    return true;
}

static ScalarLayout *find_scalar(const DataLayout *layout, char kind, uint64_t width)
{
    for (uint32_t i = 0; i < layout->scalars.count; i++)
        if (layout->scalars.items[i].kind == kind && layout->scalars.items[i].width == width)
            return &layout->scalars.items[i];
    return NULL;
}

static void set_scalar(DataLayout *layout, char kind, uint32_t width, uint32_t align, Arena *arena)
{
    ScalarLayout *old = find_scalar(layout, kind, width);
    *(old ? old : vec_extend(arena, &layout->scalars)) =
        (ScalarLayout){kind, width, log2_of_bytes(align)};
}

static bool apply_part(DataLayout *layout, Str text, Arena *arena)
{
    if (text.length == 0)
        return false;
    if (text.bytes[0] == 'e' || text.bytes[0] == 'E')
        layout->big_endian = text.bytes[0] == 'E';
    if (!text.bytes[0] || !strchr("pifvaPAG", text.bytes[0]))
        return true;
    Part part;
    if (!parse_part(text, &part))
        return false;
    switch (part.letter) {
    case 'p':
        return set_pointer(layout, &part, arena);
    case 'a':
        layout->aggregate_align_log2 = log2_of_bytes(part.fields[1]);
        return true;
    case 'P':
        layout->program_address_space = part.fields[0];
        return true;
    case 'A':
        layout->alloca_address_space = part.fields[0];
        return true;
    case 'G':
        layout->global_address_space = part.fields[0];
        return true;
    default:
        set_scalar(layout, part.letter, part.fields[0], part.fields[1], arena);
        return part.count >= 2;
    }
}

static bool mark_non_integral(DataLayout *layout, Str spaces, Arena *arena)
{
    for (uint32_t space; spaces.length;) {
        if (!parse_number(take_until(&spaces, ':'), &space))
            return false;
        pointer_entry(layout, space, arena)->non_integral = true;
    }
    return true;
}

static _Noreturn void refuse(Str part, size_t offset, Arena *arena)
{
    part.length = MIN_OF(part.length, (size_t)40);
    fail(arena->trap, ERROR_INPUT, offset,
         "the part '%.*s' of the data layout is malformed, or too new; see \"Data Layout\" in LLVM "
         "22's LangRef",
         STR_ARGS(part));
}

DataLayout layout_parse(Str text, size_t offset, Arena *arena)
{
    enum { MOST_BYTES = 4096 }; /* its lists are searched from the start */
    if (text.length > MOST_BYTES)
        fail(arena->trap, ERROR_LIMIT, offset, "the data layout is over %d bytes long", MOST_BYTES);
    DataLayout layout = {0};
    vec_push(arena, &layout.pointers, (PointerLayout){0, 64, 64, 3, false});
    for (uint32_t width = 8; width <= 64; width *= 2)
        set_scalar(&layout, 'i', width, MIN_OF(width, 32U), arena);

    Str non_integral = {0}; /* applied last, since it may stand before the pointers' own parts */
    while (text.length) {
        Str part = take_until(&text, '-');
        if (str_has_prefix(part, STR("ni:")))
            non_integral = str_skip(part, 3);
        else if (str_equal(part, STR("ve")))
            layout.vectors_align_as_elements = true;
        else if (!apply_part(&layout, part, arena))
            refuse(part, offset, arena);
    }
    if (!mark_non_integral(&layout, non_integral, arena))
        refuse(non_integral, offset, arena);
    return layout;
}

const PointerLayout *layout_pointer(const DataLayout *layout, uint32_t address_space)
{
    for (uint32_t i = 1; i < layout->pointers.count; i++)
        if (layout->pointers.items[i].address_space == address_space)
            return &layout->pointers.items[i];
    return &layout->pointers.items[0];
}

bool layout_address_space(const DataLayout *layout, Str name, uint32_t *address_space)
{
    if (name.length == 1 && strchr("AGP", name.bytes[0])) {
        *address_space = name.bytes[0] == 'A'   ? layout->alloca_address_space
                         : name.bytes[0] == 'G' ? layout->global_address_space
                                                : layout->program_address_space;
        return true;
    }
    for (uint32_t i = 0; name.length && i < layout->pointers.count; i++) {
        if (str_equal(name, layout->pointers.items[i].name)) {
            *address_space = layout->pointers.items[i].address_space;
            return true;
        }
    }
    return false;
}

uint8_t layout_scalar_align_log2(const DataLayout *layout, char kind, uint64_t width)
{
    const ScalarLayout *listed = find_scalar(layout, kind, width);
    if (listed || kind != 'i')
        return listed ? listed->align_log2 : log2_of_bytes(width);
    /* An integer that is not listed takes after the next wider one, or else the widest. */
    const ScalarLayout *wider = NULL, *widest = layout->scalars.items;
    for (uint32_t i = 0; i < layout->scalars.count; i++) {
        const ScalarLayout *scalar = &layout->scalars.items[i];
        if (scalar->kind != kind)
            continue;
        if (scalar->width > width && (!wider || scalar->width < wider->width))
            wider = scalar;
        if (scalar->width > widest->width)
            widest = scalar;
    }
    return (wider ? wider : widest)->align_log2;
}

uint8_t layout_vector_align_log2(const DataLayout *layout, uint64_t width, uint8_t of_element)
{
    if (layout->vectors_align_as_elements && !find_scalar(layout, 'v', width))
        return of_element;
    return layout_scalar_align_log2(layout, 'v', width);
}
