/* A function and its body: dense arrays that never change once they are read.
 *
 * One id space holds the arguments, then the instructions in the order of the input, then the
 * constants that the body uses. So one side table serves them all. Equal integers, nulls and
 * global addresses share an id. A constant expression is a value with its usual opcode and
 * operands, in no block, after its operands. Debug records are not instructions. */
#ifndef IRF_IR_FUNCTION_H
#define IRF_IR_FUNCTION_H

#include "ir/attr.h"
#include "ir/intrinsic.h"
#include "ir/opcode.h"
#include "ir/type.h"

typedef struct Module Module;

typedef int64_t PackedOffset __attribute__((aligned(4)));

typedef struct {
    uint8_t op;
    uint8_t predicate; /* of `icmp`; for `fcmp`, LLVM's number */
    uint16_t flags;    /* ValueFlag */
    TypeId type;
    BlockId block; /* NO_BLOCK for arguments and constants */
    uint32_t first_operand, operand_count;
    union {
        uint32_t integer;      /* OP_INT: index into `integers` */
        GlobalId global;       /* OP_GLOBAL */
        uint32_t call;         /* calls: index into `calls` */
        uint32_t first_source; /* OP_PHI: index into `block_refs`, one for each operand */
        struct {
            TypeId source;
            PackedOffset offset; /* with FLAG_CONSTANT_OFFSET; sign-extended from the index width */
        } gep;
        struct {
            uint8_t align_log2;
            uint8_t ordering; /* of a `cmpxchg`, the stronger of the two */
            bool single_thread;
            MetaId tbaa;
            uint32_t promises; /* index into `promises`; 0 for none */
        } access;              /* load, store, cmpxchg, atomicrmw, fence */
        struct {
            TypeId type;
            uint8_t align_log2;
        } slot; /* OP_ALLOCA */
        struct {
            uint32_t index; /* the outermost one */
            uint32_t depth;
        } field; /* extractvalue, insertvalue */
    };
} Value;
_Static_assert(sizeof(Value) == 32, "two values to a cache line");

typedef enum {
    BUNDLE_OTHER,
    BUNDLE_DEOPT,
    BUNDLE_FUNCLET,
    BUNDLE_ATTACHED_CALL,
    BUNDLE_NONNULL,
    BUNDLE_ALIGN,
    BUNDLE_DEREFERENCEABLE,
    BUNDLE_DEREFERENCEABLE_OR_NULL,
    BUNDLE_NOUNDEF,
} BundleKind;

typedef struct {
    BundleKind kind;
    uint32_t first, count; /* among the operands of the call */
} Bundle;

/* A call's operands are its arguments, then those of its bundles, and last the callee. */
typedef struct {
    const AttrList *attrs; /* the call's own, not the callee's; `!range` and the like included */
    const Bundle *bundles;
    uint32_t bundle_count, argument_count;
    TypeId signature;
    FunctionId callee; /* NO_FUNCTION unless it names a function of this type and convention */
    uint16_t convention;
    uint8_t intrinsic; /* of `callee` */
} CallSite;

/* A local name: a number, or an offset into the function's `name_text`. See name.h. */
typedef struct {
    uint32_t bits;
} LocalName;

/* Successors: of `br` true then false; of `switch` the default and then each case, so that
 * successor i belongs to operand i; of `invoke` normal then unwind; of `catchswitch` the handlers
 * and then any unwind target. One block may stand there several times. */
typedef struct {
    uint32_t first, end;                       /* value indices; `end - 1` is the terminator */
    uint32_t first_successor, successor_count; /* in `block_refs` */
    LocalName name;
    MetaId loop_metadata; /* `!llvm.loop` of the terminator */
    bool must_progress;   /* that node holds `llvm.loop.mustprogress` */
} Block;

/* Where an argument or instruction stands in the input. Analyses have no need of it. */
typedef struct {
    LocalName name;
    uint32_t offset;   /* from the function's `offset`: bytes of text, bits of bitcode */
    uint32_t location; /* its debug location, in its reader's terms; NO_INDEX for none */
} Origin;

typedef struct Function {
    const Module *module;
    FunctionId id;
    GlobalId global; /* name and linkage */
    TypeId signature;
    const AttrList *attrs;
    uint16_t convention;
    uint8_t intrinsic;
    bool is_defined;
    bool has_hidden_exit;    /* it calls `llvm.experimental.guard` or `llvm.coro.begin` */
    bool has_invariants;     /* it uses `!invariant.load` or `!invariant.group` */
    MetaId subprogram;       /* `!dbg` */
    size_t offset;           /* the byte of the input where it starts; in bitcode, its body */
    const void *reader_data; /* whatever else its reader and writer need */

    uint32_t argument_count;  /* set for declarations too; the rest only for a body */
    uint32_t instruction_end; /* instructions are [argument_count, instruction_end) */
    uint32_t value_count, operand_count, block_count, call_count;
    const Value *values;
    const ValueId *operands; /* each belongs to one value */
    const Block *blocks;
    const BlockId *block_refs;
    const CallSite *calls;
    const Int *integers;
    const AttrSet *const *promises; /* `!range`, `!nonnull`, `!noundef` ... of loads */
    const Origin *origins;          /* for values below `instruction_end` */
    const char *name_text;
} Function;

static inline const Value *value_at(const Function *function, ValueId id)
{
    assert(id.index < function->value_count);
    return &function->values[id.index];
}

static inline ValueId value_id(const Function *function, const Value *value)
{
    return (ValueId){(uint32_t)(value - function->values)};
}

static inline bool value_is_argument(const Function *function, ValueId id)
{
    return id.index < function->argument_count;
}

static inline bool value_is_instruction(const Function *function, ValueId id)
{
    return id.index >= function->argument_count && id.index < function->instruction_end;
}

static inline bool value_is_constant(const Function *function, ValueId id)
{
    return id.index >= function->instruction_end;
}

static inline ValueId operand(const Function *function, const Value *value, uint32_t index)
{
    assert(index < value->operand_count);
    return function->operands[value->first_operand + index];
}

static inline const Value *operand_value(const Function *function, const Value *value,
                                         uint32_t index)
{
    return value_at(function, operand(function, value, index));
}

/* Is it a constant integer? If so, sets `bits`. */
static inline bool value_as_int(const Function *function, ValueId id, Int *bits)
{
    const Value *value = value_at(function, id);
    if (value->op != OP_INT)
        return false;
    *bits = function->integers[value->integer];
    return true;
}

static inline const CallSite *call_site(const Function *function, const Value *call)
{
    assert(op_is_call(call->op));
    return &function->calls[call->call];
}

static inline ValueId call_target(const Function *function, const Value *call)
{
    return operand(function, call, call->operand_count - 1);
}

/* NOT_INTRINSIC for anything but a plain call of one. */
static inline Intrinsic value_intrinsic(const Function *function, const Value *value)
{
    return value->op == OP_CALL ? call_site(function, value)->intrinsic : NOT_INTRINSIC;
}

/* The block from which operand `index` of a phi comes. */
static inline BlockId phi_source(const Function *function, const Value *phi, uint32_t index)
{
    assert(phi->op == OP_PHI && index < phi->operand_count);
    return function->block_refs[phi->first_source + index];
}

/* What the metadata of a load says of its result. */
static inline const AttrSet *load_promises(const Function *function, const Value *load)
{
    return load->access.promises ? function->promises[load->access.promises] : &no_attrs;
}

/* The address of a load, store, cmpxchg or atomicrmw; NO_VALUE for other values. */
static inline ValueId access_address(const Function *function, const Value *value)
{
    if (value->op < OP_LOAD || value->op > OP_ATOMICRMW)
        return NO_VALUE;
    return operand(function, value, value->op == OP_STORE);
}

/* The type that such an access reads or writes. */
static inline TypeId access_type(const Function *function, const Value *access)
{
    if (access->op == OP_LOAD)
        return access->type;
    return operand_value(function, access, access->op != OP_STORE)->type;
}

/* Is it a load or store that only moves a value? Metadata such as `!range` can turn the value read
 * into poison; with `!noundef` that is UB. */
static inline bool access_is_plain(const Function *function, const Value *access)
{
    if ((access->op != OP_LOAD && access->op != OP_STORE) || (access->flags & FLAG_VOLATILE) ||
        access->access.ordering != NOT_ATOMIC)
        return false;
    return !access->access.promises || attrs_have(load_promises(function, access), NOUNDEF);
}

static inline const Block *block_at(const Function *function, BlockId id)
{
    assert(id.index < function->block_count);
    return &function->blocks[id.index];
}

static inline ValueId block_terminator(const Function *function, BlockId id)
{
    return (ValueId){block_at(function, id)->end - 1};
}

static inline BlockId block_successor(const Function *function, BlockId id, uint32_t index)
{
    const Block *block = block_at(function, id);
    assert(index < block->successor_count);
    return function->block_refs[block->first_successor + index];
}

#endif
