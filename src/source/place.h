/* Where things stand in the user's source, from debug information. Each question decodes a few
 * metadata nodes. Functions here are the ones that were read, not promoted copies. */
#ifndef IRF_SOURCE_PLACE_H
#define IRF_SOURCE_PLACE_H

#include "cfg/flow.h"
#include "ir/module.h"

typedef struct {
    Str file, directory; /* as the compiler was given it, and where that ran */
    uint32_t line;       /* 0 if the place is not known */
    uint32_t column;     /* 0 if only the line is */
    MetaId scope;
    MetaId inlined_at; /* the call through which this code came into the function, or NO_META */
} Place;

#define NO_PLACE ((Place){.scope = NO_META, .inlined_at = NO_META})

/* For an argument, the place of its function. Strings may come from `arena`. */
Place place_of_value(const Function *function, ValueId value, Arena *arena);
Place place_of_loop(const Function *function, const Flow *flow, LoopId id, Arena *arena);
Place place_of_function(const Function *function, Arena *arena);

/* `file:line`, with control characters made harmless. */
void put_place(Buffer *out, Place place);
/* Without the folders, for a sentence. */
void put_short_place(Buffer *out, Place place);

/* `a.c:41`, as a user names a line; or `a.c:41:5`. */
typedef struct {
    Str file;
    uint32_t line;
    uint32_t column; /* 0 for the whole line */
} SourceLine;

bool source_line_parse(Str text, SourceLine *line);
/* The file may be given by its last components alone. */
bool place_is_on(Place place, SourceLine line);

#endif
