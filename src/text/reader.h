/* The state of reading one body, shared by the parts of its grammar. */
#ifndef IRF_TEXT_READER_H
#define IRF_TEXT_READER_H

#include "text/locals.h"
#include "text/reread.h"
#include "text/text.h"
#include "text/types.h"

struct TextReader {
    Parser parser;
    Builder *builder;
    Function *function;
    Arena scratch;
    Locals locals;
    VEC(ValueId) value_stack;
    VEC(Bundle) bundles;
    uint16_t flags_seen[OP_COUNT];
    bool implies_pointees; /* the body is in the syntax of LLVM 3.6, without explicit types */
    Rereading *rereading;  /* null unless `text_reread` is at work */
};

/* locals.c */

void locals_begin(TextReader *r);
/* Fails if a local is used and not defined. */
void locals_finish(TextReader *r);
/* The local whose name starts at `name`, after any sigil; takes the name. The pointer lasts until
 * the next look-up. */
Local *parse_local_at(TextReader *r, const char *name);
uint32_t use_new_local(TextReader *r, Local *local, const char *at, TypeId type);
/* Gives a value or block the name that starts at `name`, or the next number if that is null. */
LocalName define_local(TextReader *r, const char *name, uint32_t id, TypeId type);
void note_mention(TextReader *r, const char *name);

/* `%name`, as the index of a value of this type, or of a block. */
ALWAYS_INLINE uint32_t parse_local_use(TextReader *r, TypeId type)
{
    const char *at = r->parser.at;
    if (!LIKELY(!r->rereading))
        note_mention(r, at + 1);
    Local *local = parse_local_at(r, at + 1);
    return LIKELY(id_equal(local->type, type)) ? local->id : use_new_local(r, local, at, type);
}

/* constants.c */

ValueId parse_constant(TextReader *r, TypeId type);
/* An operand of type `metadata`. Returns where its node or value starts. */
const char *parse_metadata_operand(TextReader *r);
ValueId parse_unusual_value(TextReader *r, TypeId type);
uint16_t parse_some_flags(TextReader *r, Opcode op);
uint8_t parse_predicate(Parser *p, Opcode op);

ALWAYS_INLINE ValueId parse_value(TextReader *r, TypeId type)
{
    _Static_assert(TYPE_INDEX_METADATA == TYPE_INDEX_LABEL + 1, "one test finds both");
    if (!LIKELY(type.index - TYPE_INDEX_LABEL > 1 && type.index != TYPE_INDEX_VOID))
        return parse_unusual_value(r, type);
    return *r->parser.at == '%' ? (ValueId){parse_local_use(r, type)} : parse_constant(r, type);
}

/* A type and then a value of it. */
ValueId parse_typed_value(TextReader *r, TypeId *type);

/* `nuw`, `inbounds`, `fast` and the like. */
ALWAYS_INLINE uint16_t parse_flags(TextReader *r, Opcode op)
{
    const char *at = r->parser.at;
    return !char_is(*at, CHAR_LETTER) || is_digit(at[1]) ? 0 : parse_some_flags(r, op);
}

/* instruction.c */

/* `%name`, as a block. */
BlockId parse_block_name(TextReader *r);
/* `label %name`, as the next successor of a terminator. */
void parse_successor(TextReader *r, const Value *terminator);
void parse_successor_list(TextReader *r, const Value *terminator);
/* A type and a value, as the next operand. Returns the type. */
TypeId parse_operand(TextReader *r, Value *value);

/* Reads all between the opcode and the attachments. Calls have none of these. */
typedef void OperandGrammar(TextReader *r, Value *value);
extern OperandGrammar *const operand_grammars[OP_COUNT];

/* call.c */

/* From after the opcode of a `call`, `invoke` or `callbr`. Null for a call of `llvm.dbg.*`. */
Value *parse_call(TextReader *r, Opcode op, Origin origin);
/* `#dbg_value(...)` and the like. */
void parse_debug_record(TextReader *r);

#endif
