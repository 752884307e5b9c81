/* Metadata, found through an index of each block and decoded on demand.
 *
 * Every function numbers its own metadata from where the module's ends. To tell those apart, the
 * id of such a node is its number plus the byte at which the function's block starts. */
#ifndef IRF_BITCODE_METADATA_H
#define IRF_BITCODE_METADATA_H

#include "bitcode/file.h"

extern const LazyReader bitcode_lazy_reader;

static inline uint32_t meta_index_count(const MetaIndex *index)
{
    return index->string_ends.count + index->records.count;
}

/* `body` is null outside functions. NO_META for a number that cannot exist. */
static inline MetaId meta_id(const BitcodeFile *file, const StoredBody *body, uint64_t number)
{
    uint32_t shared = meta_index_count(&file->metadata);
    if (number < shared)
        return (MetaId){(uint32_t)number};
    if (!body || number - shared >= (body->block.end - body->block.start) / 8)
        return NO_META;
    return (MetaId){(uint32_t)(number + body->block.start / 8)};
}

/* Indexes the module's block, and reads the module flags and the attachments of globals. */
void read_module_metadata(BitcodeFile *file, Arena *keep, Arena scratch);

const MetaIndex *index_metadata(const BitcodeFile *file, Extent block, Arena *arena);

/* The metadata that one function, or the module alone, can name. */
typedef struct {
    const BitcodeFile *file;
    const StoredBody *body;
    const MetaIndex *local;
} MetaScope;

MetaScope meta_scope(const BitcodeFile *file, const StoredBody *body, Arena *arena);

/* Reads the record with this number and returns its code; 0 for a string or for none. */
uint32_t meta_record(const MetaScope *scope, uint64_t number, Record *record);

/* Runs `job`. False if it meets damaged input; any other failure is passed on. */
bool survives_damage(Trap *trap, void (*job)(void *context), void *context);

#endif
