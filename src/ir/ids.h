/* Typed indices. One kind does not convert to another. */
#ifndef IRF_IR_IDS_H
#define IRF_IR_IDS_H

#include <stdbool.h>
#include <stdint.h>

// clang-format off
typedef struct { uint32_t index; } TypeId;     /* in the module */
typedef struct { uint32_t index; } GlobalId;   /* in the module: variables, functions, aliases */
typedef struct { uint32_t index; } FunctionId; /* in the module: declared or defined */
typedef struct { uint32_t index; } MetaId;     /* in the module; only its reader knows the meaning */
typedef struct { uint32_t index; } ValueId;    /* in one function */
typedef struct { uint32_t index; } BlockId;    /* in one function */
// clang-format on

#define NO_INDEX UINT32_MAX
#define NO_TYPE ((TypeId){NO_INDEX})
#define NO_GLOBAL ((GlobalId){NO_INDEX})
#define NO_FUNCTION ((FunctionId){NO_INDEX})
#define NO_META ((MetaId){NO_INDEX})
#define NO_VALUE ((ValueId){NO_INDEX})
#define NO_BLOCK ((BlockId){NO_INDEX})
#define ENTRY_BLOCK ((BlockId){0})

#define id_exists(id) ((id).index != NO_INDEX)
/* The unevaluated conditional makes ids of two kinds a compile error. */
#define id_equal(a, b) ((void)sizeof(1 ? (a) : (b)), (a).index == (b).index)

#endif
