/* A module: its input, types, globals and functions. It never changes once it is read. */
#ifndef IRF_IR_MODULE_H
#define IRF_IR_MODULE_H

#include <stdatomic.h>

#include "ir/function.h"
#include "ir/metadata.h"
#include "support/crew.h"

typedef enum {
    LINKAGE_EXTERNAL,
    LINKAGE_LOCAL,       /* internal, private */
    LINKAGE_EQUIVALENT,  /* linkonce_odr, weak_odr, available_externally: another copy may run */
    LINKAGE_REPLACEABLE, /* weak, linkonce, common, appending: anything may take its place */
    LINKAGE_EXTERN_WEAK, /* it may be null, too */
} Linkage;

typedef enum { GLOBAL_VARIABLE, GLOBAL_FUNCTION, GLOBAL_ALIAS, GLOBAL_IFUNC } GlobalKind;

enum { LARGEST_KEPT_TABLE = 1 << 16 };

typedef struct {
    Str name; /* as LLVM prints it, without the sigil: quoted if need be, a number if unnamed */
    uint8_t kind, linkage;
    bool dso_local, is_thread_local;
    bool is_defined;
    bool is_constant; /* `constant`, and not `externally_initialized` */
    bool is_absolute; /* `!absolute_symbol`: its address may be any number */
    bool has_align;
    uint8_t align_log2;
    /* It is named by an initializer, an alias, a personality or an OP_OPAQUE constant. With the
     * OP_GLOBAL operands of the bodies, those are all of its uses. */
    atomic_bool has_hidden_use;
    TypeId address_type, content_type;
    FunctionId function;
    /* The content of a defined constant variable as it lies in memory, if it is made of integers
     * alone, has no undefined part, and is at most LARGEST_KEPT_TABLE bytes. Padding is zero. */
    const uint8_t *bytes;
} Global;

/* Reads what was left unread, on demand and from any thread. Malformed metadata is no error: it
 * gives false or nothing. */
typedef struct {
    bool (*node)(const Module *module, MetaId id, MetaNode *node, Arena *arena);
    /* `location` is an Origin's; the result is of kind META_LOCATION. */
    bool (*location)(const Function *function, uint32_t location, MetaNode *node, Arena *arena);
    DebugBindings (*bindings)(const Function *function, Arena *arena);
    /* The instruction as it is written, without its metadata. Null for bitcode. */
    Str (*instruction_text)(const Function *function, Origin origin);
} LazyReader;

/* We follow the LangRef of the usual release, and any stricter rule of the module's own. */
enum { USUAL_RELEASE = 22, NEWEST_RELEASE = 23 };

struct Module {
    Str input; /* followed by at least INPUT_PADDING zero bytes */
    bool is_bitcode;
    bool has_typed_pointers;
    bool semantic_interposition;
    bool has_invariants; /* some function has */
    unsigned release;    /* the LLVM release whose rules we keep, and whose dialect we write */
    Str source_filename, triple;
    Types *types;

    Global *globals;
    Function *functions; /* in the order of the input */
    uint32_t global_count, function_count;
    StrMap global_by_name;
    const uint8_t *homes; /* by FunctionId, for a Workload */

    const LazyReader *lazy;
    void *reader_data;
};

enum { INPUT_PADDING = 64 };

/* Runs `job` on the index of each function, declarations too. */
static inline void for_each_function(const Module *module, Crew *crew, CrewJob *job, void *context)
{
    crew_run_as(crew, module->function_count, (Workload){module->homes}, job, context);
}

/* False for NO_META. */
static inline bool meta_read(const Module *module, MetaId id, MetaNode *node, Arena *arena)
{
    return id_exists(id) && module->lazy->node(module, id, node, arena);
}

static inline const Global *global_at(const Module *module, GlobalId id)
{
    assert(id.index < module->global_count);
    return &module->globals[id.index];
}

static inline const Function *function_at(const Module *module, FunctionId id)
{
    assert(id.index < module->function_count);
    return &module->functions[id.index];
}

static inline const Global *function_global(const Function *function)
{
    return global_at(function->module, function->global);
}

static inline const Type *function_type_at(const Function *function, TypeId id)
{
    return type_at(function->module->types, id);
}

static inline bool value_is_pointer(const Function *function, ValueId id)
{
    return type_is_pointer(function->module->types, value_at(function, id)->type);
}

/* An alias may stand for a constant expression that is. */
static inline bool global_may_be_poison(const Global *global)
{
    return global->kind == GLOBAL_ALIAS;
}

/* May a definition with other contents take this one's place, when linking or loading? */
static inline bool global_is_replaceable(const Module *module, const Global *global)
{
    if (global->linkage >= LINKAGE_REPLACEABLE)
        return true;
    return module->semantic_interposition && !global->dso_local && global->linkage != LINKAGE_LOCAL;
}

/* Is the definition in view the very one that the program will use? */
static inline bool global_is_exact(const Module *module, const Global *global)
{
    return global->is_defined && global->linkage != LINKAGE_EQUIVALENT &&
           !global_is_replaceable(module, global);
}

/* May an object live at the null address of this pointer type, in this function? */
static inline bool null_is_valid(const Function *function, TypeId pointer)
{
    return pointer.index != TYPE_INDEX_PTR ||
           attrs_have(function->attrs->function, NULL_POINTER_IS_VALID);
}

#endif
