/* The state of one thread that reads bodies, shared by the files that do so. */
#ifndef IRF_BITCODE_BODY_H
#define IRF_BITCODE_BODY_H

#include "bitcode/bitcode.h"
#include "bitcode/constants.h"

typedef struct {
    ValueId id; /* NO_VALUE for a constant that the body has not used yet */
    TypeId type;
} Operand;

struct BodyReader {
    Builder *builder;
    const BitcodeFile *file;
    Types *types;
    StoredBody *body;
    Arena scratch;

    Stream stream;
    Record record;
    const uint64_t *field, *fields_end; /* what is left of the record */

    VEC(Operand) values;       /* by number */
    VEC(uint32_t) used_shared; /* the module's values that this body has used */
    ConstantScope constants;
    uint32_t block_count, next_name;
    bool is_in_block, has_backward_edge;

    VEC(Bundle) bundles; /* for the next call */
    VEC(ValueId) bundle_operands;
    VEC(uint32_t) debug_calls; /* the place of each among the records of instructions */
    Buffer names;
};

static inline void require(const BodyReader *reader, bool holds, const char *otherwise)
{
    if (!holds)
        damaged(reader->stream.bits.trap, reader->stream.bits.at, otherwise);
}

/* The value of a global or a constant that has this number. */
Operand read_constant(BodyReader *reader, uint32_t number);

/* Adds the instruction in `reader->record`, or its bundle. False if it adds no instruction.
 * `offset` is that of its Origin. */
bool read_instruction(BodyReader *reader, uint32_t code, uint32_t offset);

/* What instructions and constant expressions have in common. Each takes the record's field for the
 * operation, and sets the opcode and whatever follows from it. */
void set_binary(BodyReader *reader, Value *value, uint64_t code, uint64_t flags);
void set_cast(BodyReader *reader, Value *value, uint64_t code, uint64_t flags);
void set_compare(BodyReader *reader, Value *value, TypeId compared, uint64_t code, uint64_t flags);

#endif
