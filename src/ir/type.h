/* The types of a module, shared so that equal types have equal ids, each with its size.
 * Typed pointers of old IR are read as `ptr`. Any number of threads may add types at once, so the
 * order of ids differs from run to run, and no result may depend on it. */
#ifndef IRF_IR_TYPE_H
#define IRF_IR_TYPE_H

#include <pthread.h>

#include "ir/ids.h"
#include "ir/layout.h"
#include "support/limits.h"
#include "support/map.h"

/* Types without parameters. Columns: name, spelling, bits. */
// clang-format off
#define IRF_PLAIN_TYPES(X)          \
    X(HALF,      "half",      16)   \
    X(BFLOAT,    "bfloat",    16)   \
    X(FLOAT,     "float",     32)   \
    X(DOUBLE,    "double",    64)   \
    X(X86_FP80,  "x86_fp80",  80)   \
    X(FP128,     "fp128",     128)  \
    X(PPC_FP128, "ppc_fp128", 128)  \
    X(X86_AMX,   "x86_amx",   8192) \
    X(LABEL,     "label",     0)    \
    X(METADATA,  "metadata",  0)    \
    X(TOKEN,     "token",     0)

/* Fixed ids. iN has the id N for N up to 128, so the common questions need no look-up. */
#define AS_INDEX(name, ...) TYPE_INDEX_##name,
enum { TYPE_INDEX_VOID = 0, TYPE_INDEX_PTR = INT_MAX_WIDTH + 1, IRF_PLAIN_TYPES(AS_INDEX) TYPE_INDEX_FREE };
#undef AS_INDEX
// clang-format on

#define TYPE(name) ((TypeId){TYPE_INDEX_##name}) /* TYPE(VOID), TYPE(PTR), TYPE(DOUBLE) */
#define TYPE_I(width) ((TypeId){width})          /* up to 128 bits */

typedef enum {
    TYPE_VOID,
    TYPE_INTEGER,
    TYPE_POINTER,
    TYPE_FLOATING,
    TYPE_SPECIAL, /* label, metadata, token, x86_amx */
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_FUNCTION,
    TYPE_TARGET,
} TypeKind;

typedef struct {
    /* What the type is. Fields that its kind does not use are zero. */
    uint8_t kind;
    bool packed, vararg;
    bool scalable;  /* a vector of `length` times vscale elements */
    bool opaque;    /* a named struct without a body */
    uint32_t width; /* bits of an integer or floating type; for a pointer, set by the layout */
    uint32_t address_space;
    TypeId element;  /* of a vector or array; the result of a function */
    uint64_t length; /* of a vector or array */
    uint32_t member_count;
    const TypeId *members; /* of a struct; the parameters of a function */
    Str name; /* a named struct as spelled, without the sigil; all of a plain or target type */

    /* Its layout. */
    bool laid_out;
    bool has_size; /* false if it is opaque, scalable or beyond 2^61 bytes, or holds such a type */
    uint8_t align_log2;
    uint32_t index_width;    /* bits of a pointer's offsets */
    uint64_t size;           /* bytes that a load or store touches */
    uint64_t stride;         /* bytes between array elements */
    const uint64_t *offsets; /* of a struct's members, if it has a size */
} Type;

enum { TYPE_PAGE = 1024 };

typedef struct {
    DataLayout layout;
    Type *pages[LIMIT_TYPES / TYPE_PAGE]; /* a type never moves, so reading needs no lock */
    uint32_t count;
    Map by_hash;
    pthread_mutex_t lock;
} Types;

/* `types` must be zeroed. */
void types_init(Types *types, DataLayout layout, Arena *keep);

static inline const Type *type_at(const Types *types, TypeId id)
{
    return &types->pages[id.index / TYPE_PAGE][id.index % TYPE_PAGE];
}

/* The id of the unnamed type that `shape` describes; its members and name are copied. This takes a
 * lock, so readers cache what they meet often. */
TypeId type_intern(Types *types, const Type *shape, Arena *keep);
TypeId type_integer(Types *types, uint32_t width, Arena *keep);
TypeId type_pointer(Types *types, uint32_t address_space, Arena *keep);

/* Named structs are made before bodies are read, on one thread: declare, define in any order, and
 * then lay out all that were waiting. That returns a struct that contains itself, or NO_TYPE. */
TypeId type_declare_struct(Types *types, Str name, Arena *keep);
void type_define_struct(Types *types, TypeId id, const Type *shape, Arena *keep);
TypeId types_lay_out(Types *types, Arena *keep, Arena scratch);

/* The width of an integer type that we analyse; 0 for wider ones and all other types. */
static inline unsigned type_int_width(TypeId id)
{
    return id.index <= INT_MAX_WIDTH ? id.index : 0;
}

static inline bool type_is_pointer(const Types *types, TypeId id)
{
    return id.index == TYPE_INDEX_PTR ||
           (id.index >= TYPE_INDEX_FREE && type_at(types, id)->kind == TYPE_POINTER);
}

/* The element of a vector; any other type itself. */
static inline TypeId type_scalar(const Types *types, TypeId id)
{
    const Type *type = type_at(types, id);
    return type->kind == TYPE_VECTOR ? type->element : id;
}

/* A vector of `element` if `model` is a vector, and of its length; or else `element` itself. */
static inline TypeId type_shaped_like(Types *types, TypeId element, TypeId model, Arena *keep)
{
    if (model.index < TYPE_INDEX_FREE || type_at(types, model)->kind != TYPE_VECTOR)
        return element;
    Type shape = {.kind = TYPE_VECTOR,
                  .scalable = type_at(types, model)->scalable,
                  .length = type_at(types, model)->length,
                  .element = element};
    return type_intern(types, &shape, keep);
}

/* The type of an aggregate's or vector's member; NO_TYPE if there is none such. */
TypeId type_member(const Types *types, TypeId id, uint64_t index);

/* As LLVM spells it. Parts nested very deeply are written as `...`. */
void put_type(Buffer *out, const Types *types, TypeId id);

/* For an integer or a pointer: are its bits just the number that comparisons and offsets work on?
 * Not if it is a pointer that is non-integral, or has bits beyond its address. */
static inline bool type_is_plain_number(const Types *types, TypeId id)
{
    const Type *type = type_at(types, id);
    return type->kind != TYPE_POINTER ||
           (type->index_width == type->width &&
            !layout_pointer(&types->layout, type->address_space)->non_integral);
}

#endif
