/* Assembles a function's body, for both readers. One builder serves one thread, and reuses its
 * arrays from body to body.
 *
 * Until `builder_finish`, the ids of constants and of forward references are provisional: they may
 * be used as operands, and looked at with `builder_value`, but index nothing. */
#ifndef IRF_IR_BUILDER_H
#define IRF_IR_BUILDER_H

#include "ir/module.h"
#include "support/vec.h"

#define PROVISIONAL_CONSTANT 0x80000000U
#define PROVISIONAL_FORWARD 0x40000000U

typedef struct {
    uint32_t target; /* the value or block that it turned out to be */
    TypeId type;     /* of a value, as its first use has it */
} Forward;

typedef struct {
    uint64_t low;  /* bits of an integer, or the index of a global */
    uint32_t kind; /* its type and opcode */
    uint32_t serial;
} ConstantSlot;

typedef struct {
    Module *module;
    Function *function;
    Arena *keep;   /* for finished bodies */
    Arena *arrays; /* for the builder itself */

    VEC(Value) locals; /* arguments and instructions; their ids are final */
    VEC(Origin) origins;
    VEC(Value) constants;
    VEC(ValueId) operands, constant_operands;
    VEC(Block) blocks;
    VEC(BlockId) block_refs;
    VEC(CallSite) calls;
    VEC(Int) integers;
    VEC(const AttrSet *) promises;
    VEC(Forward) forwards;

    /* A hash table over `constants`. It is never cleared: each body numbers its own from
     * `first_serial`, and a slot with a lower number is free. */
    VEC(ConstantSlot) constant_slots;
    uint32_t first_serial;
    VEC(uint32_t) geps, call_values; /* what `builder_finish` has more to say of */

    Map decoded; /* attachments seen before: index into `decoded_sets`, or a truth */
    VEC(const AttrSet *) decoded_sets;
} Builder;

Builder builder_new(Module *module, Arena *keep, Arena *arrays);

/* Adds the arguments of `function->signature`; the reader fills in their origins. */
void builder_begin(Builder *builder, Function *function);
/* Resolves ids, works out constant offsets and direct callees, and stores the body in the
 * function. Every forward reference must have its target, and every block its terminator. */
void builder_finish(Builder *builder);

ValueId builder_int(Builder *builder, TypeId type, Int bits);
ValueId builder_global(Builder *builder, GlobalId global);
/* OP_NULL, OP_UNDEF and OP_POISON are shared by type; OP_ASM and OP_OPAQUE never are. */
ValueId builder_leaf(Builder *builder, Opcode op, TypeId type, uint16_t flags);

/* Other constant expressions are OP_OPAQUE. A division among them could trap, in the releases that
 * had it. So is a GEP with `inrange`, which reaches less of its object than its offset suggests. */
static inline bool builder_keeps_expression(Opcode op)
{
    if (op_info[op].form == FORM_INT_BINARY)
        return op < OP_UDIV || op > OP_SREM;
    return op_info[op].form == FORM_CAST || op == OP_GEP || op == OP_ICMP || op == OP_SELECT;
}

/* `shape` has the opcode, flags, type, operand count and details. The operands are constants. */
ValueId builder_expression(Builder *builder, Value shape, const ValueId *operands);

/* A stand-in for a value or block that comes later. Set its `target` when that is known. */
static inline uint32_t builder_forward(Builder *builder, TypeId type)
{
    vec_push(builder->arrays, &builder->forwards, (Forward){NO_INDEX, type});
    return PROVISIONAL_FORWARD | (builder->forwards.count - 1);
}

static inline Forward *builder_forward_at(Builder *builder, uint32_t stand_in)
{
    return &builder->forwards.items[stand_in & ~PROVISIONAL_FORWARD];
}

/* Not for a forward reference. The pointer lasts until the next value is added. */
static inline Value *builder_value(Builder *builder, ValueId id)
{
    if (id.index & PROVISIONAL_CONSTANT)
        return &builder->constants.items[id.index & ~PROVISIONAL_CONSTANT];
    return &builder->locals.items[id.index];
}

static inline TypeId builder_type(Builder *builder, ValueId id)
{
    if (id.index & PROVISIONAL_FORWARD)
        return builder_forward_at(builder, id.index)->type;
    return builder_value(builder, id)->type;
}

static inline BlockId builder_block(Builder *builder, LocalName name)
{
    vec_push(builder->arrays, &builder->blocks,
             (Block){.first = builder->locals.count, .name = name, .loop_metadata = NO_META});
    return (BlockId){builder->blocks.count - 1};
}

/* Starts an instruction of type void in the last block. Its operands and blocks follow, through
 * the two calls below. The pointer lasts until the next instruction. */
static inline Value *builder_instruction(Builder *builder, Opcode op, Origin origin)
{
    vec_push(builder->arrays, &builder->origins, origin);
    Value *value = vec_extend(builder->arrays, &builder->locals);
    *value = (Value){.op = (uint8_t)op,
                     .block = {builder->blocks.count - 1},
                     .first_operand = builder->operands.count};
    if (op >= OP_LOAD && op <= OP_FENCE) {
        value->access.tbaa = NO_META;
    } else if (op == OP_GEP) {
        vec_push(builder->arrays, &builder->geps, builder->locals.count - 1);
    } else if (op == OP_PHI) {
        value->first_source = builder->block_refs.count;
    } else if (op_is_terminator(op)) {
        vec_last(&builder->blocks).end = builder->locals.count;
        vec_last(&builder->blocks).first_successor = builder->block_refs.count;
    }
    return value;
}

static inline void builder_operand(Builder *builder, Value *value, ValueId operand)
{
    vec_push(builder->arrays, &builder->operands, operand);
    value->operand_count++;
}

/* The next source of a phi, or the next successor of a terminator. */
static inline void builder_block_ref(Builder *builder, const Value *value, BlockId block)
{
    vec_push(builder->arrays, &builder->block_refs, block);
    if (value->op != OP_PHI)
        vec_last(&builder->blocks).successor_count++;
}

/* `site.callee` and `site.intrinsic` are worked out later. */
static inline void builder_call(Builder *builder, Value *value, CallSite site)
{
    value->call = builder->calls.count;
    vec_push(builder->arrays, &builder->call_values, (uint32_t)(value - builder->locals.items));
    vec_push(builder->arrays, &builder->calls, site);
}

typedef enum {
    ATTACHED_OTHER,
    ATTACHED_TBAA,
    ATTACHED_LOOP,
    ATTACHED_RANGE,
    ATTACHED_NONNULL,
    ATTACHED_NOUNDEF,
    ATTACHED_NOFPCLASS,
    ATTACHED_ALIGN,
    ATTACHED_DEREFERENCEABLE,
    ATTACHED_DEREFERENCEABLE_OR_NULL,
    ATTACHED_INVARIANT_LOAD,
    ATTACHED_INVARIANT_GROUP,
} Attachment;

/* From a name such as "range", without the `!`. */
Attachment attachment_named(Str name);
BundleKind bundle_kind_named(Str tag);

/* Records what an attachment says of a complete instruction. It may read the node. */
void builder_attach(Builder *builder, ValueId instruction, Attachment kind, MetaId node,
                    Arena scratch);

#endif
