/* Reads a body once more, to learn what the first reading had no time to note: where each local is
 * named, where each instruction ends, and what the debug records say. Linear in the body. */
#ifndef IRF_TEXT_REREAD_H
#define IRF_TEXT_REREAD_H

#include "text/source.h"

/* A use or the definition of a local. */
typedef struct {
    Span name;     /* without the sigil */
    ValueId value; /* NO_VALUE for a block, or for a name that only metadata has */
} Mention;

/* Where the first three operands of a debug record start. */
typedef struct {
    uint32_t value, variable, expression;
    bool is_address;
    ValueId local; /* NO_VALUE unless `value` is one */
} DebugRecord;

typedef struct {
    VEC(Mention) mentions;
    VEC(uint32_t) ends; /* of each instruction from the first, with its attachments */
    VEC(DebugRecord) records;
    bool has_unwritten_numbers; /* an instruction or later block takes a number without saying */
} Rereading;

/* Mentions take as long as all the rest. */
Rereading text_reread(const Function *function, bool with_mentions, Arena *arena);

#endif
