/* What each LLVM release can spell, so that the LLVM that wrote a file accepts our edits of it.
 * Releases 3.6 to 3.9 all count as 3. */
#ifndef IRF_IR_DIALECT_H
#define IRF_IR_DIALECT_H

#include "ir/attr.h"
#include "ir/opcode.h"

/* The first release with each spelling. */
enum {
    OLDEST_RELEASE = 3,
    RELEASE_OF_POISON = 12,
    RELEASE_OF_OPAQUE_POINTERS = 15,
    RELEASE_OF_MEMORY = 16,      /* before: readnone, readonly, writeonly, argmemonly ... */
    RELEASE_OF_NUMBER_GAPS = 18, /* before: values are numbered 0, 1, 2 ... */
    RELEASE_OF_DEBUG_RECORDS = 19,
    RELEASE_OF_CAPTURES = 21, /* before: nocapture */
    RELEASE_OF_ERRNO_MEMORY = 21,
    RELEASE_OF_TARGET_MEMORY = 22,
    RELEASE_OF_NAMED_FLOATS = 23,   /* +inf, -nan(0x1), f0x3F81 */
    RELEASE_OF_STOPPING_LOADS = 23, /* before: only a volatile write may stop the program */
    /* From it on, `nofree` and `memory` count what other threads do by synchronising. */
    RELEASE_OF_SYNC_EFFECTS = 23,
};

/* The first release that has the attribute; 0 if all have. */
unsigned attr_release(Attr attr);

/* The strongest set that `set` implies and `release` can spell at `position`.
 *
 * Before RELEASE_OF_CAPTURES, `captures_denied` comes out as 0 or CAPTURE_ALL. Kinds of memory that
 * the release does not have come out as MEMORY_OTHER does. Before RELEASE_OF_MEMORY, the allowed
 * accesses are one access (read, write or both) to one of the four sets of places that OldMemory
 * names. */
AttrSet dialect_attrs(const AttrSet *set, Position position, unsigned release);

/* Those of `flags` that `release` allows on the opcode. `inbounds` keeps FLAG_NSW with it. */
uint16_t dialect_flags(Opcode op, uint16_t flags, unsigned release);

/* A function's `memory` in the attributes that it replaced. */
typedef enum {
    PLACES_ANY,
    PLACES_ARGUMENT,                 /* argmemonly */
    PLACES_INACCESSIBLE,             /* inaccessiblememonly */
    PLACES_ARGUMENT_OR_INACCESSIBLE, /* inaccessiblemem_or_argmemonly */
} OldPlaces;

typedef struct {
    uint8_t access;   /* 0: readnone; MEMORY_READ: readonly; MEMORY_WRITE: writeonly; or both */
    OldPlaces places; /* PLACES_ANY with readnone */
} OldMemory;

OldMemory old_memory_of(uint16_t memory_denied);
uint16_t old_memory_denied(OldMemory memory);

#endif
