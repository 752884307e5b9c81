#include "effects/library.h"

#include <stdlib.h>

/* ---- What a function does as a whole ---- */

typedef struct {
    uint64_t flags;
    uint16_t memory; /* what it may touch besides the memory of its arguments */
    bool is_quiet;
    RareAttrs allocator;
} Behaviour;

#define RETURNS (ATTR_BIT(NOUNWIND) | ATTR_BIT(WILLRETURN) | ATTR_BIT(NOCALLBACK))
#define SIMPLE (RETURNS | ATTR_BIT(NOFREE) | ATTR_BIT(NOSYNC))
#define ALLOCATES (RETURNS | ATTR_BIT(NOFREE))
#define MALLOC_FAMILY .alloc_family = {"malloc", sizeof "malloc" - 1}

enum {
    ARGUMENTS = MEMORY_AT(MEMORY_ARGUMENT, MEMORY_READ | MEMORY_WRITE),
    HIDDEN = MEMORY_AT(MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE),
    SETS_ERRNO = MEMORY_AT(MEMORY_ERRNO, MEMORY_WRITE),
    ANY_READ = MEMORY_ALL_READS & ~ARGUMENTS,
    ANY = MEMORY_ALL & ~ARGUMENTS,
};

typedef enum {
    UNKNOWN,
    PURE,
    BUFFERS, /* works on the memory of its arguments alone */
    MATH,
    READER, /* also reads the locale or the environment */
    PARSER, /* a READER that may set `errno` */
    MALLOC,
    CALLOC,
    ALIGNED_ALLOC,
    REALLOC,
    FREE,
    DUPLICATE,
    SERVICE,
    STREAM, /* may block, and a stream may call functions of the program */
    CANCELLABLE,
    NO_THROW,
    ABORT,
    EXIT, /* runs the handlers of `atexit` */
    THROW,
    ASSUMPTION,
    HINT,
    HELPER,
    SCATTER,
    SIDE_EFFECT,
    SETS_JUMP,
    TRAP,
} BehaviourKind;

/* POSIX has an allocator that fails set `errno`, although LLVM 22 assumes otherwise. */
static const Behaviour behaviours[] = {
    [UNKNOWN] = {0, ANY},
    [PURE] = {SIMPLE, 0, true},
    [BUFFERS] = {SIMPLE, 0, true},
    [MATH] = {SIMPLE, SETS_ERRNO, true},
    [READER] = {SIMPLE, MEMORY_ALL_READS, true},
    [PARSER] = {SIMPLE, ANY_READ | SETS_ERRNO, true},
    [MALLOC] = {ALLOCATES, HIDDEN | SETS_ERRNO, false,
                .allocator = {ALLOC_NEW | ALLOC_UNINITIALIZED, {1}, MALLOC_FAMILY}},
    [CALLOC] = {ALLOCATES, HIDDEN | SETS_ERRNO, false,
                .allocator = {ALLOC_NEW | ALLOC_ZEROED, {1, 2}, MALLOC_FAMILY}},
    [ALIGNED_ALLOC] = {ALLOCATES, HIDDEN | SETS_ERRNO, false,
                       .allocator = {ALLOC_NEW | ALLOC_UNINITIALIZED | ALLOC_ALIGNED,
                                     {2},
                                     MALLOC_FAMILY}},
    [REALLOC] = {RETURNS, HIDDEN | SETS_ERRNO, false,
                 .allocator = {ALLOC_REALLOC, {2}, MALLOC_FAMILY}},
    [FREE] = {RETURNS, HIDDEN, false, .allocator = {ALLOC_FREE, {0}, MALLOC_FAMILY}},
    [DUPLICATE] = {ALLOCATES, HIDDEN | SETS_ERRNO},
    [SERVICE] = {ALLOCATES, ANY},
    [STREAM] = {ATTR_BIT(NOUNWIND) | ATTR_BIT(NOFREE), ANY},
    [CANCELLABLE] = {ATTR_BIT(NOFREE), ANY},
    [NO_THROW] = {ATTR_BIT(NOUNWIND), ANY},
    [ABORT] = {ATTR_BIT(NOUNWIND) | ATTR_BIT(NORETURN) | ATTR_BIT(NOFREE), ANY},
    [EXIT] = {ATTR_BIT(NOUNWIND) | ATTR_BIT(NORETURN), ANY},
    [THROW] = {ATTR_BIT(NORETURN), ANY},
    [ASSUMPTION] = {SIMPLE, MEMORY_AT(MEMORY_INACCESSIBLE, MEMORY_WRITE), true},
    [HINT] = {SIMPLE, HIDDEN, true},
    [HELPER] = {SIMPLE, ANY, true},
    [SCATTER] = {SIMPLE, MEMORY_ALL_WRITES, true},
    [SIDE_EFFECT] = {SIMPLE, HIDDEN},
    [SETS_JUMP] = {ATTR_BIT(NOUNWIND) | ATTR_BIT(RETURNS_TWICE), ANY},
    [TRAP] = {ATTR_BIT(NOUNWIND) | ATTR_BIT(NORETURN) | ATTR_BIT(NOFREE) | ATTR_BIT(NOCALLBACK),
              MEMORY_AT(MEMORY_INACCESSIBLE, MEMORY_WRITE)},
};

/* ---- Prototypes: a letter for the result, and one for each parameter in brackets ---- */

typedef enum { ANY_TYPE, VOID, INTEGER, SIZE, FLOATING, POINTER } TypeClass;

typedef struct {
    TypeClass type;
    AttrSet attrs;
} Letter;

#define UNCAPTURED .captures_denied = CAPTURE_ALL
#define IN_RESULT .captures_denied = CAPTURE_ELSEWHERE

/* A string has at least its final zero, which the function is sure to read. An `l` is the last
 * parameter, and the number of bytes behind each pointer. A `.` stands for the variable arguments.
 */
static const Letter letters['z' + 1] = {
    ['x'] = {ANY_TYPE},
    ['v'] = {VOID},
    ['i'] = {INTEGER},
    ['b'] = {INTEGER, {ATTR_BIT(NOUNDEF)}},
    ['z'] = {SIZE},
    ['l'] = {SIZE},
    ['a'] = {SIZE, {ATTR_BIT(ALLOCALIGN)}},
    ['f'] = {FLOATING},
    ['p'] = {POINTER},
    ['P'] = {POINTER, {ATTR_BIT(NOUNDEF)}},
    ['N'] = {POINTER, {ATTR_BIT(NOALIAS) | ATTR_BIT(NOUNDEF)}},
    ['F'] = {POINTER, {ATTR_BIT(ALLOCPTR), UNCAPTURED}},
    ['m'] = {POINTER, {UNCAPTURED}},
    ['r'] = {POINTER, {ATTR_BIT(READONLY), UNCAPTURED}},
    ['w'] = {POINTER, {ATTR_BIT(WRITEONLY), UNCAPTURED}},
    ['s'] = {POINTER, {ATTR_BIT(READONLY), .dereferenceable = 1, UNCAPTURED}},
    ['k'] = {POINTER, {ATTR_BIT(READONLY), .dereferenceable = 1}},
    ['u'] = {POINTER, {ATTR_BIT(READNONE), UNCAPTURED}},
    ['M'] = {POINTER, {IN_RESULT}},
    ['I'] = {POINTER, {ATTR_BIT(READNONE), IN_RESULT}},
    ['R'] = {POINTER, {ATTR_BIT(READONLY), IN_RESULT}},
    ['S'] = {POINTER, {ATTR_BIT(READONLY), .dereferenceable = 1, IN_RESULT}},
    ['W'] = {POINTER, {ATTR_BIT(WRITEONLY), IN_RESULT}},
    ['D'] = {POINTER, {ATTR_BIT(WRITEONLY) | ATTR_BIT(RETURNED), IN_RESULT}},
    ['C'] = {POINTER, {ATTR_BIT(RETURNED), IN_RESULT}},
};

typedef struct {
    const char *name, *prototype;
    BehaviourKind behaviour;
} Known;

static const Known known_by_name[] = {
#define KNOWN(...) {__VA_ARGS__},
#include "effects/library.def"
#undef KNOWN
};

/* Those that only compute on numbers need no row. */
static const Known known_intrinsics[INTRINSIC_COUNT] = {
    [INTRINSIC_ASSUME] = {NULL, "v(b)", ASSUMPTION},
    [INTRINSIC_LIFETIME_START] = {NULL, "v(m)", BUFFERS},
    [INTRINSIC_LIFETIME_END] = {NULL, "v(m)", BUFFERS},
    [INTRINSIC_SIZED_LIFETIME_START] = {NULL, "v(im)", BUFFERS},
    [INTRINSIC_SIZED_LIFETIME_END] = {NULL, "v(im)", BUFFERS},
    [INTRINSIC_MEMCPY] = {NULL, "v(wrii)", BUFFERS},
    [INTRINSIC_MEMCPY_INLINE] = {NULL, "v(wrii)", BUFFERS},
    [INTRINSIC_MEMMOVE] = {NULL, "v(wrii)", BUFFERS},
    [INTRINSIC_MEMSET] = {NULL, "v(wiii)", BUFFERS},
    [INTRINSIC_MEMSET_INLINE] = {NULL, "v(wiii)", BUFFERS},
    [INTRINSIC_PTRMASK] = {NULL, "p(Ii)", PURE},
    [INTRINSIC_STACKSAVE] = {NULL, "p()", HELPER},
    [INTRINSIC_STACKRESTORE] = {NULL, "v(p)", HELPER},
    [INTRINSIC_SETJMP] = {NULL, "i(p)", SETS_JUMP},
    [INTRINSIC_SIDEEFFECT] = {NULL, "v()", SIDE_EFFECT},
    [INTRINSIC_TRAP] = {NULL, "v()", TRAP},
    [INTRINSIC_UBSANTRAP] = {NULL, "v(i)", TRAP},
};

static int compare_names(const void *key, const void *row)
{
    const Str *name = key;
    const char *other = ((const Known *)row)->name;
    int order = strncmp(name->bytes, other, name->length);
    return order ? order : -(other[name->length] != '\0');
}

static const Known *known_of(const Function *function)
{
    if (function->intrinsic > INTRINSIC_DEBUG)
        return &known_intrinsics[function->intrinsic];
    Str name = function_global(function)->name;
    if (function->intrinsic)
        name = intrinsic_stem(name);
    return bsearch(&name, known_by_name, COUNT_OF(known_by_name), sizeof(Known), compare_names);
}

static bool letter_fits(char letter, const Function *function, TypeId id)
{
    const Types *types = function->module->types;
    const Type *type = type_at(types, function->intrinsic ? type_scalar(types, id) : id);
    static const TypeKind kinds[] = {[VOID] = TYPE_VOID,
                                     [INTEGER] = TYPE_INTEGER,
                                     [FLOATING] = TYPE_FLOATING,
                                     [POINTER] = TYPE_POINTER};
    TypeClass wanted = letters[(int)letter].type;
    if (wanted == SIZE)
        return type_int_width(id) == type_at(types, TYPE(PTR))->index_width;
    return wanted == ANY_TYPE || type->kind == kinds[wanted];
}

static bool prototype_fits(const char *prototype, const Function *function)
{
    const Type *signature = function_type_at(function, function->signature);
    const char *parameters = prototype + 2;
    size_t count = strcspn(parameters, ".)");
    if (count != signature->member_count || signature->vararg != (parameters[count] == '.'))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!letter_fits(parameters[i], function, signature->members[i]))
            return false;
    return letter_fits(prototype[0], function, signature->element);
}

static const AttrSet *with(const AttrSet *declared, const AttrSet *promised, Arena *keep)
{
    AttrSet both = attrs_union(declared, promised);
    return NEW_COPY(keep, AttrSet, &both, 1);
}

static const AttrSet *function_attrs(const Function *function, const Behaviour *behaviour,
                                     unsigned argument_access, Arena *keep)
{
    unsigned memory = behaviour->memory | MEMORY_AT(MEMORY_ARGUMENT, argument_access);
    AttrSet promised = {.flags = behaviour->flags,
                        .memory_denied = (uint16_t)(MEMORY_ALL & ~memory),
                        .rare = behaviour->allocator.alloc_kind ? &behaviour->allocator : NULL};
    AttrSet both = attrs_union(function->attrs->function, &promised);
    if (promised.rare && !both.rare->alloc_kind)
        both.rare = promised.rare;
    return NEW_COPY(keep, AttrSet, &both, 1);
}

static Promise promise_of(const Function *function, const Known *known, Arena *keep)
{
    const AttrList *declared = function->attrs;
    const AttrSet **parameters = NEW_RAW(keep, const AttrSet *, function->argument_count);
    unsigned access = strchr(known->prototype, '.') ? MEMORY_READ | MEMORY_WRITE : 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const Letter *letter = &letters[(int)known->prototype[i + 2]];
        parameters[i] = with(attrs_at(declared, (Position)i), &letter->attrs, keep);
        access |= letter->type == POINTER ? attrs_access(&letter->attrs) : 0;
    }
    const Behaviour *behaviour = &behaviours[known->behaviour];
    AttrList list = {function_attrs(function, behaviour, access, keep),
                     with(declared->result, &letters[(int)known->prototype[0]].attrs, keep),
                     parameters, function->argument_count};
    return (Promise){NEW_COPY(keep, AttrList, &list, 1), behaviour->is_quiet,
                     strchr(known->prototype, 'l') != NULL};
}

bool library_promise(const Function *function, Promise *promise, Arena *keep)
{
    if (intrinsic_info[function->intrinsic].only_computes &&
        !known_intrinsics[function->intrinsic].prototype) {
        AttrList *list = NEW_COPY(keep, AttrList, function->attrs, 1);
        list->function = function_attrs(function, &behaviours[PURE], 0, keep);
        *promise = (Promise){list, true};
        return true;
    }
    const Known *known = function->is_defined ? NULL : known_of(function);
    if (!known || !known->prototype || !prototype_fits(known->prototype, function))
        return false;
    *promise = promise_of(function, known, keep);
    return true;
}

/* Under `strictfp` even `rint` reads the rounding mode and raises flags. */
bool library_applies(const Function *caller, const AttrSet *at_call, const Function *callee)
{
    uint64_t flags = at_call->flags | callee->attrs->function->flags;
    if ((flags & ATTR_BIT(NOBUILTIN) && !attrs_have(at_call, BUILTIN)) ||
        flags & ATTR_BIT(STRICTFP))
        return false;
    const AttrSet *const sets[] = {caller->attrs->function, at_call};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const RareAttrs *rare = sets[i]->rare;
        if (rare && rare->no_builtins)
            return false;
        for (uint32_t j = 0; rare && j < rare->no_builtin_count; j++)
            if (str_equal(rare->no_builtin[j], function_global(callee)->name))
                return false;
    }
    return true;
}
