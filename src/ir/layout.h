/* The target's data layout: sizes and alignments, from the module's `target datalayout`. */
#ifndef IRF_IR_LAYOUT_H
#define IRF_IR_LAYOUT_H

#include "support/str.h"
#include "support/vec.h"

typedef struct {
    uint32_t address_space;
    uint32_t width, index_width; /* in bits */
    uint8_t align_log2;
    bool non_integral; /* its address bits are not stable */
    Str name;          /* by which text may speak of the address space; mostly empty */
} PointerLayout;

typedef struct {
    char kind; /* 'i', 'f' or 'v' */
    uint32_t width;
    uint8_t align_log2;
} ScalarLayout;

typedef struct {
    VEC(PointerLayout) pointers; /* the first is for address space 0, and for any not listed */
    VEC(ScalarLayout) scalars;   /* the first is an integer */
    uint8_t aggregate_align_log2;
    uint32_t program_address_space, alloca_address_space, global_address_space;
    bool big_endian;
    bool vectors_align_as_elements; /* those whose width is not listed */
} DataLayout;

/* An empty text gives LLVM's defaults. Parts that we have no use for are passed over. A malformed
 * part fails, at `offset` of the input. */
DataLayout layout_parse(Str text, size_t offset, Arena *arena);

/* For a module that states no layout: that of its target, or the defaults if we do not know it. */
DataLayout layout_of_triple(Str triple, Arena *arena);

const PointerLayout *layout_pointer(const DataLayout *layout, uint32_t address_space);
uint8_t layout_scalar_align_log2(const DataLayout *layout, char kind, uint64_t width);
uint8_t layout_vector_align_log2(const DataLayout *layout, uint64_t width, uint8_t of_element);
/* "A", "G", "P", or a name that the layout gives. False if it is none of these. */
bool layout_address_space(const DataLayout *layout, Str name, uint32_t *address_space);

#endif
