/* Attributes, decoded. One set describes a function, a result or a parameter, whether the input
 * states it or we deduce it. A zeroed set says nothing. Attributes not listed here are passed
 * over, and survive in the output because the writers copy the input. */
#ifndef IRF_IR_ATTR_H
#define IRF_IR_ATTR_H

#include "ir/ids.h"
#include "support/str.h"

/* Columns: name, spelling. Those that take no value come first. */
// clang-format off
#define IRF_FLAG_ATTRS(X)                                 \
    X(NOALIAS,               "noalias")                   \
    X(NOFREE,                "nofree")                    \
    X(NONNULL,               "nonnull")                   \
    X(NORECURSE,             "norecurse")                 \
    X(NORETURN,              "noreturn")                  \
    X(NOSYNC,                "nosync")                    \
    X(NOUNDEF,               "noundef")                   \
    X(NOUNWIND,              "nounwind")                  \
    X(READNONE,              "readnone")  /* these three on parameters; see `memory` */ \
    X(READONLY,              "readonly")                  \
    X(WRITEONLY,             "writeonly")                 \
    X(RETURNED,              "returned")                  \
    X(WILLRETURN,            "willreturn")                \
    X(MUSTPROGRESS,          "mustprogress")              \
    X(ALLOCALIGN,            "allocalign")                \
    X(ALLOCPTR,              "allocptr")                  \
    X(BUILTIN,               "builtin")                   \
    X(BYREF,                 "byref")                     \
    X(BYVAL,                 "byval")                     \
    X(CONVERGENT,            "convergent")                \
    X(DEAD_ON_RETURN,        "dead_on_return")            \
    X(DEAD_ON_UNWIND,        "dead_on_unwind")            \
    X(IMMARG,                "immarg")                    \
    X(INALLOCA,              "inalloca")                  \
    X(INITIALIZES,           "initializes")               \
    X(NAKED,                 "naked")                     \
    X(NEST,                  "nest")                      \
    X(NOBUILTIN,             "nobuiltin")                 \
    X(NOCALLBACK,            "nocallback")                \
    X(NOFPCLASS,             "nofpclass")                 \
    X(NOIPA,                 "noipa")                     \
    X(NULL_POINTER_IS_VALID, "null_pointer_is_valid")     \
    X(OPTNONE,               "optnone")                   \
    X(PREALLOCATED,          "preallocated")              \
    X(PRESPLITCOROUTINE,     "presplitcoroutine")         \
    X(RETURNS_TWICE,         "returns_twice")             \
    X(SANITIZE_MEMORY,       "sanitize_memory")           \
    X(SPECULATABLE,          "speculatable")              \
    X(SRET,                  "sret")                      \
    X(STRICTFP,              "strictfp")                  \
    X(SWIFTERROR,            "swifterror")                \
    X(UNREAD_RANGE,          "range(...)") /* one that no AttrRange can hold */ \
    X(WRITABLE,              "writable")

#define IRF_VALUED_ATTRS(X)                               \
    X(ALIGN,                   "align")                   \
    X(DEREFERENCEABLE,         "dereferenceable")         \
    X(DEREFERENCEABLE_OR_NULL, "dereferenceable_or_null") \
    X(RANGE,                   "range")                   \
    X(CAPTURES,                "captures")                \
    X(MEMORY,                  "memory")

#define AS_ENUM(name, ...) ATTR_##name,
typedef enum { IRF_FLAG_ATTRS(AS_ENUM) IRF_VALUED_ATTRS(AS_ENUM) ATTR_COUNT } Attr;
#undef AS_ENUM
// clang-format on

extern const char *const attr_spelling[ATTR_COUNT];

#define ATTR_BIT(name) ((uint64_t)1 << ATTR_##name)

/* The flags that turn a value that breaks them into poison. */
#define POISONING_ATTRS (ATTR_BIT(NONNULL) | ATTR_BIT(NOFPCLASS) | ATTR_BIT(UNREAD_RANGE))

/* A parameter has at most one of these. */
#define ACCESS_ATTRS (ATTR_BIT(READNONE) | ATTR_BIT(READONLY) | ATTR_BIT(WRITEONLY))

/* Two bits for each kind of memory, in the order that bitcode has since LLVM 21. */
enum { MEMORY_READ = 1, MEMORY_WRITE = 2 };
typedef enum {
    MEMORY_ARGUMENT,
    MEMORY_INACCESSIBLE,
    MEMORY_ERRNO,
    MEMORY_OTHER,
    MEMORY_TARGET0,
    MEMORY_TARGET1,
    MEMORY_KINDS,
} MemoryKind;
#define MEMORY_AT(kind, access) ((access) << 2 * (kind))
enum { MEMORY_ALL_READS = 0x555, MEMORY_ALL_WRITES = 0xaaa, MEMORY_ALL = 0xfff };

/* What may be captured: the low four bits by any way but the result, the high four by the result.
 * To capture the address is also to capture whether it is null; the same for provenance. */
enum {
    CAPTURE_IS_NULL = 1,
    CAPTURE_ADDRESS = 3,
    CAPTURE_READ_PROVENANCE = 4,
    CAPTURE_PROVENANCE = 12,
    CAPTURE_ELSEWHERE = 0x0f,
    CAPTURE_RESULT_SHIFT = 4,
    CAPTURE_ALL = 0xff,
};

/* `first`, `first + 1` ... `last`, wrapping if `last < first`. Never empty and never full. */
typedef struct {
    Int first, last;
    unsigned width;
} AttrRange;

enum {
    ALLOC_NEW = 1,
    ALLOC_REALLOC = 2,
    ALLOC_FREE = 4,
    ALLOC_UNINITIALIZED = 8,
    ALLOC_ZEROED = 16,
    ALLOC_ALIGNED = 32,
};

/* The rare attributes of a function or call. */
typedef struct {
    uint8_t alloc_kind;
    uint32_t alloc_size[2]; /* one more than the index of each factor's parameter; 0 for none */
    Str alloc_family;
    uint32_t vscale_min, vscale_max; /* 0 if not stated */
    bool no_builtins;
    uint32_t no_builtin_count;
    const Str *no_builtin; /* each NAME of "no-builtin-NAME" */
} RareAttrs;

typedef struct {
    uint64_t flags; /* ATTR_BIT of each attribute without a value */
    uint64_t dereferenceable, dereferenceable_or_null;
    const AttrRange *range;
    const RareAttrs *rare;
    TypeId pointee;          /* of byval, byref, sret, inalloca, preallocated; void if not stated */
    uint16_t memory_denied;  /* the accesses that cannot happen; old spellings are folded in */
    uint8_t captures_denied; /* the captures that cannot happen */
    uint8_t align_log2;
} AttrSet;

extern const AttrSet no_attrs;

/* The attributes of a function or a call. No pointer in it is null. Readers share equal sets. */
typedef struct {
    const AttrSet *function, *result;
    const AttrSet *const *parameters;
    uint32_t parameter_count; /* later parameters have no attributes */
} AttrList;

extern const AttrList no_attr_list;

/* Where a set stands: a parameter's index from 0, or one of these. */
typedef int32_t Position;
enum { AT_RESULT = -1, AT_FUNCTION = -2 };

static inline const AttrSet *attrs_at(const AttrList *list, Position position)
{
    if (position < 0)
        return position == AT_RESULT ? list->result : list->function;
    return (uint32_t)position < list->parameter_count ? list->parameters[position] : &no_attrs;
}

#define attrs_have(set, name) (((set)->flags & ATTR_BIT(name)) != 0)

/* Is there a value that the set turns into poison? */
static inline bool attrs_can_poison(const AttrSet *set)
{
    return set->range || set->align_log2 || (set->flags & POISONING_ATTRS);
}

/* MEMORY_READ and MEMORY_WRITE: what the set allows through a pointer parameter. */
static inline unsigned attrs_access(const AttrSet *set)
{
    return (set->flags & (ATTR_BIT(READNONE) | ATTR_BIT(WRITEONLY)) ? 0 : MEMORY_READ) |
           (set->flags & (ATTR_BIT(READNONE) | ATTR_BIT(READONLY)) ? 0 : MEMORY_WRITE);
}

/* A parameter with one of these points to a copy that the call makes. */
#define ATTRS_OF_COPIES (ATTR_BIT(BYVAL) | ATTR_BIT(INALLOCA) | ATTR_BIT(PREALLOCATED))

/* One bit, `1 << attr`, for each attribute that the set states. */
uint64_t attrs_stated(const AttrSet *set);

/* Does `known` imply what `wanted` states of one attribute? */
bool attrs_imply(const AttrSet *known, const AttrSet *wanted, Attr attr);

/* The set with just that attribute of `set`. */
AttrSet attrs_only(const AttrSet *set, Attr attr);

/* What holds if both sets do. Of two ranges it keeps the smaller. */
AttrSet attrs_union(const AttrSet *a, const AttrSet *b);

/* The attributes of `known` that `given` does not imply, each in the form that replaces the
 * attribute of its kind in `given`. */
AttrSet attrs_beyond(const AttrSet *known, const AttrSet *given);

/* One attribute of the set, as LLVM 22 spells it; alignment as `align 8`. */
void put_attr(Buffer *out, const AttrSet *set, Attr attr);

/* Both bounds; the first one signed, if the interval runs through zero. */
void put_interval(Buffer *out, AttrRange range, const char *between);

#endif
