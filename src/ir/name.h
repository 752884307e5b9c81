/* Names of values, blocks and globals, spelled as LLVM prints them. */
#ifndef IRF_IR_NAME_H
#define IRF_IR_NAME_H

#include "ir/module.h"

#define NO_NAME ((LocalName){NO_INDEX}) /* an instruction without a result */
#define NAME_IS_NUMBER 0x80000000U

static inline LocalName name_numbered(uint32_t number)
{
    return (LocalName){NAME_IS_NUMBER | number};
}

/* At `offset` of the function's `name_text` stands a name as in a .ll file, without its sigil:
 * either in quotes, or bare and followed by a byte that no bare name holds. */
static inline LocalName name_spelled_at(uint32_t offset)
{
    return (LocalName){offset};
}

/* Any bytes as a name without its sigil: bare if they can be, or else quoted and escaped. */
void put_quoted_name(Buffer *out, Str raw);
/* The same for a global or a type; `raw` itself if that will do. One without a name takes the
 * number `*unnamed`, which moves on. */
Str name_spelled(Str raw, uint32_t *unnamed, Arena *arena);
/* Undoes the `\5C` and `\\` escapes of a string. The result is `escaped` itself if it has none. */
Str name_unescape(Str escaped, Arena *arena);
/* The bytes that a name stands for: no quotes, no escapes. */
Str name_raw(Str spelled, Arena *arena);

/* These write the sigil too. An instruction without a name is `#K`, the K-th of its function from
 * 0. A constant is written without its type; one that we do not keep, as `<constant>`. */
void put_value_name(Buffer *out, const Function *function, ValueId value);
void put_block_name(Buffer *out, const Function *function, BlockId block);
void put_function_name(Buffer *out, const Function *function);
/* `%p`, `return`, `function` or `%call:N`. The parameters of a declaration go by number. */
void put_position_name(Buffer *out, const Function *function, ValueId call, Position position);

/* The reverse, from a name with its sigil. None if there is no such. A local name takes a scan. */
FunctionId function_named(const Module *module, Str name, Arena scratch);
ValueId value_named(const Function *function, Str name, Arena scratch);
BlockId block_named(const Function *function, Str name, Arena scratch);

#endif
