/* What the text reader keeps of a module beside its IR: where things stand in the input. Offsets
 * count from the input's first byte, and 0 means "none". */
#ifndef IRF_TEXT_SOURCE_H
#define IRF_TEXT_SOURCE_H

#include "ir/module.h"
#include "text/keyword.h"

typedef struct {
    uint32_t start, end;
} Span;

/* What a file shows of the release that wrote it. Each sign is a bit, so threads merge them. */
typedef struct {
    uint32_t needs;    /* bit N: it has a spelling that came with release N */
    uint32_t predates; /* bit N: it has a spelling that release N no longer prints */
    uint32_t traits;
} Signs;

enum { TRAIT_TYPED_POINTERS = 1, TRAIT_BLOCK_ADDRESSES = 2 };

typedef struct {
    TypeId id;
    uint32_t first_use;
    bool is_defined;
} NamedType;

typedef struct {
    const AttrSet *attrs;
    Span content;       /* between the braces */
    uint32_t earlier;   /* a definition of the same number that this one adds to, or MAP_ABSENT */
    bool states_memory; /* if only `memory(readwrite)`, which `attrs` cannot show */
} AttrGroup;

typedef struct {
    uint32_t name; /* the offset of its `@` */
    TypeId signature, address_type;
} UndeclaredIntrinsic;

typedef struct {
    uint32_t result;           /* the end of the token before its result; 0 if not in the input */
    uint32_t parameters;       /* the `(` */
    uint32_t attrs;            /* the end of the token before its function attributes */
    uint32_t subprogram;       /* the node after `!dbg` */
    const uint32_t *arguments; /* for a definition: where each one's name stands, or would */
    Span body;                 /* from `{` to after `}` */
    Span use_lists;            /* the `uselistorder` directives that end the body */
    VEC(UndeclaredIntrinsic) undeclared;
} TextFunction;

typedef VEC(MetaId) NodeList;

typedef struct {
    Keywords keywords;
    bool has_outline;

    StrMap type_by_name; /* index into `named_types` */
    VEC(NamedType) named_types;

    Map group_by_number; /* index into `groups` */
    VEC(AttrGroup) groups;
    uint32_t groups_end; /* after the last group */

    /* Where the node `!N` starts; that offset is its MetaId. The map holds far-flung numbers. */
    VEC(uint32_t) nodes;
    Map far_nodes;
    uint32_t dense_nodes;          /* every number below this is defined */
    NodeList module_flags, idents; /* the tuples of `!llvm.module.flags` and `!llvm.ident` */

    VEC(Span) use_lists;
    uint32_t summary;                    /* the first entry of a ThinLTO summary */
    atomic_uint needs, predates, traits; /* Signs */
    atomic_uint group_limit;             /* above the number of every group defined or used */
} TextModule;

static inline TextModule *text_module(const Module *module)
{
    return module->reader_data;
}

static inline const TextFunction *text_function(const Function *function)
{
    return function->reader_data;
}

/* NO_META if `!number` is not defined. */
static inline MetaId text_node_numbered(const TextModule *text, uint64_t number)
{
    if (number < text->nodes.count)
        return (MetaId){text->nodes.items[number]};
    return (MetaId){map_get(&text->far_nodes, number)};
}

/* The nodes in these tuples, each once. */
NodeList text_listed_nodes(const Module *module, const NodeList *tuples, Arena *arena);

extern const LazyReader text_lazy_reader;

#endif
