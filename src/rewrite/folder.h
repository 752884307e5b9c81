/* What the rewrites that add and remove instructions share: the edits of one function so far. They
 * match instructions of the analysed body, and edit their originals. */
#ifndef IRF_REWRITE_FOLDER_H
#define IRF_REWRITE_FOLDER_H

#include "ir/edit.h"
#include "solve/analysis.h"

typedef struct {
    Analysis *analysis;
    const Function *original;
    FunctionEdits *edits;
    Arena *keep;
    Bitset edited; /* the original instructions that are replaced or removed */
} Folder;

static inline EditOperand edit_value(const Function *original, ValueId value)
{
    return (EditOperand){
        .kind = OPERAND_VALUE, .type = value_at(original, value)->type, .value = value};
}

static inline EditOperand edit_integer(TypeId type, Int bits)
{
    return (EditOperand){.kind = OPERAND_INT, .type = type, .bits = bits};
}

/* An operand of an original instruction. False for a constant that an edit cannot name. */
static inline bool edit_operand(const Function *original, ValueId user, uint32_t index,
                                EditOperand *result)
{
    ValueId value = operand(original, value_at(original, user), index);
    *result = edit_value(original, value);
    return !value_is_constant(original, value) || value_at(original, value)->op == OP_INT;
}

/* The original of a reachable instruction that no rewrite has taken, or NO_VALUE. */
static inline ValueId folder_original(const Folder *folder, ValueId id)
{
    const Analysis *analysis = folder->analysis;
    ValueId original = body_original(&analysis->body, id);
    if (!id_exists(original) || bitset_has(folder->edited, original.index) ||
        !cfg_is_reachable(&analysis->flow->cfg, value_at(analysis->function, id)->block))
        return NO_VALUE;
    return original;
}

static inline EditOperand folder_insert(Folder *folder, ValueId before, NewInstruction instruction)
{
    vec_push(folder->keep, folder->edits,
             (Edit){.kind = EDIT_INSERT,
                    .at = before,
                    .instruction = NEW_COPY(folder->keep, NewInstruction, &instruction, 1)});
    TypeId type = instruction.op == OP_ICMP     ? TYPE_I(1)
                  : instruction.op == OP_ALLOCA ? TYPE(PTR)
                                                : instruction.operands[0].type;
    return (EditOperand){
        .kind = OPERAND_INSERTED, .type = type, .inserted = folder->edits->count - 1};
}

static inline void folder_replace(Folder *folder, ValueId at, NewInstruction instruction)
{
    (void)bitset_add(folder->edited, at.index);
    vec_push(folder->keep, folder->edits,
             (Edit){.kind = EDIT_REPLACE,
                    .at = at,
                    .instruction = NEW_COPY(folder->keep, NewInstruction, &instruction, 1)});
}

static inline void folder_remove(Folder *folder, ValueId at, EditOperand replacement)
{
    (void)bitset_add(folder->edited, at.index);
    vec_push(folder->keep, folder->edits,
             (Edit){.kind = EDIT_REMOVE,
                    .at = at,
                    .replacement = NEW_COPY(folder->keep, EditOperand, &replacement, 1)});
}

/* Makes the step for a rewritten instruction of the body, from `rule` and the notes since `mark`.
 */
static inline void folder_conclude(const Folder *folder, TraceMark mark, Rule rule, ValueId id)
{
    const Analysis *analysis = folder->analysis;
    trace_rule(analysis->trace, rule, id);
    trace_conclude(analysis->trace, mark, topic_of_value(TOPIC_REWRITE, analysis->function, id),
                   NO_FIGURES);
}

/* In fold_overflow.c. */
void fold_overflows(Folder *folder);

#endif
