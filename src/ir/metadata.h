/* Metadata nodes in one form for text and bitcode. They are decoded when someone asks, and only
 * the fields that we use. */
#ifndef IRF_IR_METADATA_H
#define IRF_IR_METADATA_H

#include "ir/ids.h"
#include "support/str.h"

typedef enum { ITEM_OTHER, ITEM_NODE, ITEM_STRING, ITEM_INT } MetaItemKind;

typedef struct {
    MetaItemKind kind;
    unsigned width; /* of an integer, up to 128 */
    MetaId node;
    Str string; /* unescaped */
    Int integer;
} MetaItem;

typedef enum {
    META_OTHER,
    META_TUPLE,      /* items */
    META_LOCATION,   /* line, column, scope, inlined_at */
    META_FILE,       /* name, directory */
    META_SUBPROGRAM, /* name, linkage_name, file, line, scope */
    META_BLOCK,      /* DILexicalBlock and DILexicalBlockFile: file, scope */
    META_VARIABLE,   /* DILocalVariable: name, file, line, scope, type */
    META_POINTER,    /* a pointer or reference type: type */
    META_ALIAS,      /* a typedef or a qualified type: type */
    META_MEMBER,     /* a member or a base class: name, type, offset */
    META_RECORD,     /* any DICompositeType: elements */
} MetaKind;

/* Fields that a kind does not have are zero or NO_META. */
typedef struct {
    MetaKind kind;
    uint32_t item_count;
    const MetaItem *items;
    uint32_t line, column;
    MetaId scope, file, inlined_at, type, elements;
    uint64_t offset;                   /* in bits */
    Str name, linkage_name, directory; /* unescaped */
} MetaNode;

#define EMPTY_META_NODE                \
    ((MetaNode){.scope = NO_META,      \
                .file = NO_META,       \
                .inlined_at = NO_META, \
                .type = NO_META,       \
                .elements = NO_META})

/* The tags of DIDerivedType that are no META_ALIAS. Columns: name, number, kind. */
// clang-format off
#define IRF_DERIVED_TAGS(X)                                \
    X("DW_TAG_member",                0x0d, META_MEMBER)   \
    X("DW_TAG_pointer_type",          0x0f, META_POINTER)  \
    X("DW_TAG_reference_type",        0x10, META_POINTER)  \
    X("DW_TAG_inheritance",           0x1c, META_MEMBER)   \
    X("DW_TAG_rvalue_reference_type", 0x42, META_POINTER)
// clang-format on

/* A debug record, or a call of `llvm.dbg.*`, that ties a whole variable to an argument or an
 * instruction with an empty expression. */
typedef struct {
    ValueId value;
    MetaId variable;
    bool is_address; /* the variable lives where `value` points */
} DebugBinding;

typedef struct {
    const DebugBinding *items;
    uint32_t count;
} DebugBindings;

#endif
