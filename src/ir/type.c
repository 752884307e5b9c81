#include "ir/type.h"

#define LARGEST_SIZE ((Int)1 << 61)

static Type *type_to_change(Types *types, TypeId id)
{
    return &types->pages[id.index / TYPE_PAGE][id.index % TYPE_PAGE];
}

static Int align_up(Int size, unsigned align_log2)
{
    return (size + int_mask(align_log2)) & ~int_mask(align_log2);
}

static void set_size(Type *type, Int size, uint8_t align_log2)
{
    type->has_size = size < LARGEST_SIZE;
    type->align_log2 = align_log2;
    type->size = type->has_size ? (uint64_t)size : 0;
    type->stride = (uint64_t)align_up(type->size, align_log2);
}

static void set_bits(Type *type, uint64_t bits, uint8_t align_log2)
{
    set_size(type, (bits + 7) / 8, align_log2);
}

static void lay_out_struct(const Types *types, Type *type, Arena *keep)
{
    uint64_t *offsets = NEW_RAW(keep, uint64_t, type->member_count);
    Int size = 0;
    uint8_t align_log2 = 0;
    for (uint32_t i = 0; i < type->member_count; i++) {
        const Type *member = type_at(types, type->members[i]);
        if (!member->has_size)
            return;
        uint8_t member_align_log2 = type->packed ? 0 : member->align_log2;
        size = align_up(size, member_align_log2);
        offsets[i] = (uint64_t)size;
        size += member->stride;
        align_log2 = MAX_OF(align_log2, member_align_log2);
    }
    uint8_t least = type->packed ? 0 : types->layout.aggregate_align_log2;
    set_size(type, align_up(size, align_log2), MAX_OF(align_log2, least));
    type->offsets = offsets;
}

/* Its parts are laid out already. */
static void lay_out(const Types *types, Type *type, Arena *keep)
{
    type->laid_out = true;
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOATING) {
        char kind = type->kind == TYPE_INTEGER ? 'i' : 'f';
        set_bits(type, type->width, layout_scalar_align_log2(&types->layout, kind, type->width));
    } else if (type->kind == TYPE_POINTER) {
        const PointerLayout *pointer = layout_pointer(&types->layout, type->address_space);
        type->width = pointer->width;
        type->index_width = pointer->index_width;
        set_bits(type, pointer->width, pointer->align_log2);
    } else if (type->kind == TYPE_STRUCT && !type->opaque) {
        lay_out_struct(types, type, keep);
    } else if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        const Type *element = type_at(types, type->element);
        if (!element->has_size || type->scalable)
            return;
        uint64_t bits = element->width * type->length;
        if (type->kind == TYPE_ARRAY)
            set_size(type, (Int)element->stride * type->length, element->align_log2);
        else if (type->length <= UINT32_MAX)
            set_bits(type, bits,
                     layout_vector_align_log2(&types->layout, bits, element->align_log2));
    }
}

/* The types that a value of this type holds. */
static const TypeId *parts_of(const Type *type, uint32_t *count)
{
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        *count = 1;
        return &type->element;
    }
    *count = type->kind == TYPE_STRUCT ? type->member_count : 0;
    return type->members;
}

static void lay_out_if_ready(const Types *types, Type *type, Arena *keep)
{
    uint32_t count;
    const TypeId *parts = parts_of(type, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!type_at(types, parts[i])->laid_out)
            return;
    lay_out(types, type, keep);
}

static TypeId add_type(Types *types, Type type, Arena *keep)
{
    if (types->count == LIMIT_TYPES)
        fail(keep->trap, ERROR_LIMIT, NO_OFFSET, "the module has over %d types; split it",
             LIMIT_TYPES);
    TypeId id = {types->count};
    if (id.index % TYPE_PAGE == 0)
        types->pages[id.index / TYPE_PAGE] = NEW_RAW(keep, Type, TYPE_PAGE);
    *type_to_change(types, id) = type;
    types->count++;
    return id;
}

static void add_fixed_type(Types *types, Type type, Arena *keep)
{
    lay_out(types, type_to_change(types, add_type(types, type, keep)), keep);
}

void types_init(Types *types, DataLayout layout, Arena *keep)
{
#define AS_ROW(name, spelling, bits) {spelling, bits},
    static const struct {
        const char *spelling;
        uint32_t width;
    } plain[] = {IRF_PLAIN_TYPES(AS_ROW)};

    types->layout = layout;
    pthread_mutex_init(&types->lock, NULL);
    add_fixed_type(types, (Type){.kind = TYPE_VOID, .name = STR("void")}, keep);
    for (uint32_t width = 1; width <= INT_MAX_WIDTH; width++)
        add_fixed_type(types, (Type){.kind = TYPE_INTEGER, .width = width}, keep);
    add_fixed_type(types, (Type){.kind = TYPE_POINTER}, keep);
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        TypeKind kind = types->count < TYPE_INDEX_X86_AMX ? TYPE_FLOATING : TYPE_SPECIAL;
        Type type = {.kind = kind, .width = plain[i].width, .name = str_of(plain[i].spelling)};
        add_fixed_type(types, type, keep);
    }
}

static uint64_t hash_of_shape(const Type *shape)
{
    uint64_t hash = hash_mix(shape->kind, shape->length);
    hash = hash_mix(hash, map_key(shape->element.index, shape->address_space));
    hash = hash_mix(hash, shape->kind == TYPE_INTEGER ? shape->width : 0);
    for (uint32_t i = 0; i < shape->member_count; i++)
        hash = hash_mix(hash, shape->members[i].index);
    for (size_t i = 0; i < shape->name.length; i++)
        hash = hash_mix(hash, (uint8_t)shape->name.bytes[i]);
    return hash;
}

static bool same_shape(const Type *a, const Type *b)
{
    return a->kind == b->kind && a->packed == b->packed && a->vararg == b->vararg &&
           a->scalable == b->scalable && (a->kind != TYPE_INTEGER || a->width == b->width) &&
           a->address_space == b->address_space && id_equal(a->element, b->element) &&
           a->length == b->length && a->member_count == b->member_count &&
           str_equal(a->name, b->name) &&
           (!a->member_count || !memcmp(a->members, b->members, a->member_count * sizeof(TypeId)));
}

typedef struct {
    Types *types;
    const Type *shape;
    Arena *keep;
    uint64_t hash;
    TypeId id;
} Interning;

static void find_or_add(void *context)
{
    Interning *job = context;
    Types *types = job->types;
    /* Types with one hash take the keys after it. */
    for (; id_exists(job->id = (TypeId){map_get(&types->by_hash, job->hash)}); job->hash++)
        if (same_shape(type_at(types, job->id), job->shape))
            return;
    Type type = *job->shape;
    type.members = NEW_COPY(job->keep, TypeId, type.members, type.member_count);
    type.name = str_copy(job->keep, type.name);
    lay_out_if_ready(types, &type, job->keep);
    job->id = add_type(types, type, job->keep);
    *map_entry(&types->by_hash, job->keep, job->hash) = job->id.index;
}

TypeId type_intern(Types *types, const Type *shape, Arena *keep)
{
    if (shape->kind == TYPE_INTEGER && shape->width <= INT_MAX_WIDTH)
        return TYPE_I(shape->width);
    if (shape->kind == TYPE_POINTER && shape->address_space == 0)
        return TYPE(PTR);
    Interning job = {types, shape, keep, hash_of_shape(shape), NO_TYPE};
    pthread_mutex_lock(&types->lock);
    bool done = trap_run(keep->trap, find_or_add, &job); /* a failure must not keep the lock */
    pthread_mutex_unlock(&types->lock);
    if (!done)
        fail_with(keep->trap, &keep->trap->error);
    return job.id;
}

TypeId type_integer(Types *types, uint32_t width, Arena *keep)
{
    return type_intern(types, &(Type){.kind = TYPE_INTEGER, .width = width}, keep);
}

TypeId type_pointer(Types *types, uint32_t address_space, Arena *keep)
{
    return type_intern(types, &(Type){.kind = TYPE_POINTER, .address_space = address_space}, keep);
}

TypeId type_declare_struct(Types *types, Str name, Arena *keep)
{
    return add_type(types, (Type){.kind = TYPE_STRUCT, .opaque = true, .name = name}, keep);
}

void type_define_struct(Types *types, TypeId id, const Type *shape, Arena *keep)
{
    Type *type = type_to_change(types, id);
    type->opaque = shape->opaque;
    type->packed = shape->packed;
    type->member_count = shape->member_count;
    type->members = NEW_COPY(keep, TypeId, shape->members, shape->member_count);
    lay_out_if_ready(types, type, keep);
}

TypeId types_lay_out(Types *types, Arena *keep, Arena scratch)
{
    enum { UNSEEN = 0 };
    uint32_t *next_part = NEW(&scratch, uint32_t, types->count); /* from 1 once it is seen */
    VEC(TypeId) path = {0};
    for (TypeId root = {TYPE_INDEX_FREE}; root.index < types->count; root.index++) {
        if (type_at(types, root)->laid_out)
            continue;
        next_part[root.index] = 1;
        vec_push(&scratch, &path, root);
        while (path.count) {
            TypeId id = vec_last(&path);
            uint32_t count;
            const TypeId *parts = parts_of(type_at(types, id), &count);
            if (next_part[id.index] > count) {
                lay_out(types, type_to_change(types, vec_pop(&path)), keep);
                continue;
            }
            TypeId part = parts[next_part[id.index]++ - 1];
            if (type_at(types, part)->laid_out)
                continue;
            if (next_part[part.index] != UNSEEN) {
                while (!type_at(types, vec_last(&path))->name.length && path.count > 1)
                    path.count--;
                return vec_last(&path);
            }
            next_part[part.index] = 1;
            vec_push(&scratch, &path, part);
        }
    }
    return NO_TYPE;
}

TypeId type_member(const Types *types, TypeId id, uint64_t index)
{
    const Type *type = type_at(types, id);
    if (type->kind == TYPE_STRUCT)
        return index < type->member_count ? type->members[index] : NO_TYPE;
    bool is_sequence = type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
    return is_sequence && index < type->length ? type->element : NO_TYPE;
}
