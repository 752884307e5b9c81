/* The numbers that a function's values have once instructions are added and removed, and the
 * constants and types that the edits need. Linear in the function and its edits. */
#ifndef IRF_BITCODE_PLAN_H
#define IRF_BITCODE_PLAN_H

#include "bitcode/numbering.h"
#include "bitcode/writer.h"

/* A value in the new numbering. */
typedef struct {
    uint32_t number;
    TypeId type; /* NO_TYPE for one that no edit has touched */
} NewValue;

/* What becomes of an argument or an instruction. */
typedef struct {
    uint32_t number; /* if it stays and has a value */
    bool is_removed;
    const NewInstruction *substitute; /* if it is replaced */
} Fate;

typedef struct {
    Int bits;
    uint64_t type; /* its number */
    uint64_t code;
} NewConstant;

typedef struct {
    Writer *writer;
    const Function *function;
    const FunctionEdits *edits;
    Arena *arena;
    Numbering old;
    Fate *fates; /* by ValueId */
    Heirs heirs;
    uint32_t *inserted_numbers; /* by the index of the edit */
    VEC(NewConstant) constants; /* numbered after the old ones */
    StrMap constant_by_content;
} Plan;

/* False if an edit needs a type whose number is not known: with typed pointers, several numbers
 * stand for one type of ours. */
bool plan_make(Plan *plan, EditRun run);

uint64_t type_number(Writer *writer, TypeId id);

/* These give only what `plan_make` has foreseen. */
NewValue plan_operand(Plan *plan, const EditOperand *operand);
NewValue plan_unknown(Plan *plan, TypeId type);
/* The constant 1 of an `alloca`, or the zero that a `store` writes. */
NewValue plan_constant_of(Plan *plan, const NewInstruction *instruction);
TypeId plan_bytes_type(Plan *plan, const NewInstruction *instruction);
TypeId plan_result_type(Plan *plan, const NewInstruction *instruction);

/* What stands for the value that had this number. */
static inline NewValue plan_value(Plan *plan, uint32_t number)
{
    if (number < plan->old.first_result)
        return (NewValue){number, NO_TYPE};
    ValueId id = numbered_value(&plan->old, number);
    if (!id_exists(id))
        damaged(plan->arena->trap, 8 * (uint64_t)plan->function->offset,
                "debug information names a value that is not defined");
    const Fate *fate = &plan->fates[id.index];
    if (fate->is_removed)
        return plan_operand(plan, plan->heirs.by_value[id.index]);
    return (NewValue){fate->number,
                      fate->substitute ? plan_result_type(plan, fate->substitute) : NO_TYPE};
}

#endif
