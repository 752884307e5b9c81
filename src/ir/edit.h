/* Changes to a module, in one form for text and bitcode. A writer copies the input and applies
 * them, so whatever we do not understand survives. */
#ifndef IRF_IR_EDIT_H
#define IRF_IR_EDIT_H

#include "ir/module.h"
#include "support/vec.h"

typedef enum { OPERAND_POISON, OPERAND_VALUE, OPERAND_INSERTED, OPERAND_INT } EditOperandKind;

typedef struct {
    EditOperandKind kind;
    TypeId type;
    ValueId value; /* OPERAND_VALUE: an argument, an instruction, an integer or null */
    uint32_t
        inserted; /* OPERAND_INSERTED: the index of an EDIT_INSERT among the function's edits */
    Int bits;     /* OPERAND_INT: of a type of up to 128 bits */
} EditOperand;

/* An integer binary operation or `icmp` on two operands; an `alloca` of `[bytes x i8]`; or a
 * `store` of a zero `[bytes x i8]` to operand 0. The last two never arise with typed pointers. */
typedef struct {
    Opcode op;
    Predicate predicate;
    uint16_t flags;
    uint8_t align_log2;
    uint64_t bytes;
    EditOperand operands[2];
} NewInstruction;

typedef enum {
    EDIT_ATTRS,     /* add `attrs` at `position`; each replaces one of its kind that is there */
    EDIT_FLAGS,     /* add `flags` to the instruction */
    EDIT_DROP_TAIL, /* take `tail` off the call */
    EDIT_INSERT,    /* put `instruction` before it, with its debug location */
    EDIT_REPLACE,   /* put `instruction` in its place, with its name and debug location */
    EDIT_REMOVE,    /* delete it; its uses, debug records too, take `replacement` */
    EDIT_TEXT,      /* put the lines of `text` before it; for text only */
} EditKind;

typedef struct {
    EditKind kind;
    ValueId at; /* an instruction; NO_VALUE for the attributes of the function itself */
    Position position;
    uint16_t flags;
    union {
        const AttrSet *attrs;
        const NewInstruction *instruction;
        const EditOperand *replacement;
        Str text;
    };
} Edit;

/* In any order; insertions at one place keep theirs. A terminator is never replaced or removed,
 * and nothing is put before a phi or a pad. Other edits of an instruction that is replaced or
 * removed are void. A replacement may itself be removed, but not in a cycle. */
typedef VEC(Edit) FunctionEdits;

typedef struct {
    FunctionEdits *functions; /* by FunctionId */
    Str appendix;             /* text to add at the end of the module; for text only */
} Edits;

/* By instruction, the function's own first; then by kind; attributes then in the order of the
 * text: the result's, the parameters', the function's. Ties keep their order. */
const Edit **edits_in_order(const FunctionEdits *edits, Arena *arena);

/* What takes the place of each value that is removed; null for the others. */
typedef struct {
    const EditOperand **by_value;
    uint32_t count;
} Heirs;

/* Follows removals to something that stays, and shortens the way for the next time. */
const EditOperand *edit_surviving(Heirs heirs, const EditOperand *operand);

#endif
