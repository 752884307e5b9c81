/* The state of reading one body, shared by the parts of its grammar. */
#ifndef IRF_TEXT_READER_H
#define IRF_TEXT_READER_H

#include "ir/name.h"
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
    bool notes_mentions;
};

/* locals.c */

void locals_begin(TextReader *r);
/* Fails if a local is used and not defined. */
void locals_finish(TextReader *r);
/* The local whose name starts at `name`, after any sigil; takes the name. The pointer lasts until
 * the next look-up. */
Local *parse_local_at(TextReader *r, const char *name);
uint32_t parse_any_local_use(TextReader *r, TypeId type);
NewName parse_any_new_name(TextReader *r, const char *name);
LocalName define_any_local(TextReader *r, NewName name, uint32_t id, TypeId type);
void note_mention(TextReader *r, const char *name);

/* The three functions below deal with the usual case, a small number, and leave the rest to those
 * above. With `notes_mentions`, those see every name. */

/* `%name`, as the index of a value of this type, or of a block. */
ALWAYS_INLINE uint32_t parse_local_use(TextReader *r, TypeId type)
{
    const char *name = r->parser.at + 1;
    uint32_t number;
    size_t count = is_digit(*name) ? scan_four_digits(name, &number) : 0;
    if (!LIKELY(count && number < r->locals.quick_limit && !char_is(name[count], CHAR_BARE) &&
                id_equal(r->locals.numbered.items[number].type, type)))
        return parse_any_local_use(r, type);
    advance(&r->parser, name + count);
    return r->locals.numbered.items[number].id;
}

/* Takes the name at `name`, which comes after any sigil. */
ALWAYS_INLINE NewName parse_new_name(TextReader *r, const char *name)
{
    uint32_t number;
    size_t count = is_digit(*name) ? scan_four_digits(name, &number) : 0;
    if (!LIKELY(count && !char_is(name[count], CHAR_BARE)))
        return parse_any_new_name(r, name);
    advance(&r->parser, name + count);
    return (NewName){name, number, 0};
}

static inline NewName unwritten_name(const TextReader *r)
{
    return (NewName){NULL, r->locals.next_number, 0};
}

ALWAYS_INLINE LocalName define_local(TextReader *r, NewName name, uint32_t id, TypeId type)
{
    Locals *locals = &r->locals;
    if (!LIKELY(name.number == locals->next_number && name.number < locals->quick_limit &&
                !id_exists(locals->numbered.items[name.number].type)))
        return define_any_local(r, name, id, type);
    locals->numbered.items[locals->next_number++] = (Local){id, type};
    return name_numbered(name.number);
}

/* constants.c */

ValueId parse_constant(TextReader *r, TypeId type);
/* An operand of type `metadata`. Returns where its node or value starts. */
const char *parse_metadata_operand(TextReader *r);
/* As `parse_value`, where metadata and labels may stand too. */
ValueId parse_argument(TextReader *r, TypeId type);
uint16_t parse_some_flags(TextReader *r, Opcode op);
uint8_t parse_predicate(Parser *p, Opcode op);

ALWAYS_INLINE ValueId parse_value(TextReader *r, TypeId type)
{
    return *r->parser.at == '%' ? (ValueId){parse_local_use(r, type)} : parse_constant(r, type);
}

/* A type and then a value of it. */
ValueId parse_typed_value(TextReader *r, TypeId *type);

/* Rules out the usual types. */
ALWAYS_INLINE bool may_be_flag(const char *at)
{
    return char_is(*at, CHAR_LETTER) && !is_digit(at[1]) && *at != 'p';
}

/* `nuw`, `inbounds`, `fast` and the like. */
ALWAYS_INLINE uint16_t parse_flags(TextReader *r, Opcode op)
{
    return may_be_flag(r->parser.at) ? parse_some_flags(r, op) : 0;
}

/* instruction.c */

/* `%name`, as a block. */
BlockId parse_block_name(TextReader *r);
/* `label %name`, as the next successor of a terminator. */
void parse_successor(TextReader *r, const Value *terminator);
void parse_successor_list(TextReader *r, const Value *terminator);
/* A type and then `parse_argument`, as the next operand. */
void parse_typed_argument(TextReader *r, Value *value);

/* Reads all between the opcode and the attachments. Calls have none of these. */
typedef void OperandGrammar(TextReader *r, Value *value);
extern OperandGrammar *const operand_grammars[OP_COUNT];

/* call.c */

/* From after the opcode of a `call`, `invoke` or `callbr`. Null for a call of `llvm.dbg.*`. */
Value *parse_call(TextReader *r, Opcode op, Origin origin);
/* `#dbg_value(...)` and the like. */
void parse_debug_record(TextReader *r);

#endif
