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
    META_VARIABLE,   /* DILocalVariable: name, file, line, scope */
} MetaKind;

/* Fields that a kind does not have are zero or NO_META. */
typedef struct {
    MetaKind kind;
    uint32_t item_count;
    const MetaItem *items;
    uint32_t line, column;
    MetaId scope, file, inlined_at;
    Str name, linkage_name, directory; /* unescaped */
} MetaNode;

#define EMPTY_META_NODE ((MetaNode){.scope = NO_META, .file = NO_META, .inlined_at = NO_META})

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
