/* Members of the user's structs, by their offsets, from the types in debug information. A question
 * looks at a bounded number of nodes. Both calls pass NO_META on. */
#ifndef IRF_SOURCE_MEMBER_H
#define IRF_SOURCE_MEMBER_H

#include "ir/module.h"

/* What a pointer or reference points to. NO_META for any other type. */
MetaId source_pointee(const Module *module, MetaId type, Arena *arena);

typedef struct {
    Str path; /* `size` or `header.size`; empty if the object is itself a scalar */
    MetaId type;
} Member;

/* The scalar that starts at a byte of an object. Its type is NO_META if there is none, or if a
 * union or bit fields leave it open. */
Member source_member_at(const Module *module, MetaId type, uint64_t byte, Arena *arena);

#endif
