#include "ir/edit.h"

#include <stdlib.h>

static int compare_edits(const void *first, const void *second)
{
    const Edit *a = *(const Edit *const *)first, *b = *(const Edit *const *)second;
    uint64_t a_key = map_key(a->at.index + 1, a->kind), b_key = map_key(b->at.index + 1, b->kind);
    if (a_key == b_key && a->kind == EDIT_ATTRS) {
        a_key = (uint32_t)(a->position + 1);
        b_key = (uint32_t)(b->position + 1);
    }
    return a_key != b_key ? (a_key > b_key) - (a_key < b_key) : (a > b) - (a < b);
}

const Edit **edits_in_order(const FunctionEdits *edits, Arena *arena)
{
    const Edit **sorted = NEW_RAW(arena, const Edit *, edits->count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < edits->count; i++) {
        sorted[i] = &edits->items[i];
        is_sorted = is_sorted && (i == 0 || compare_edits(&sorted[i - 1], &sorted[i]) < 0);
    }
    if (!is_sorted)
        qsort(sorted, edits->count, sizeof *sorted, compare_edits);
    return sorted;
}

static const EditOperand *heir_of(Heirs heirs, const EditOperand *operand)
{
    bool may_have_one = operand->kind == OPERAND_VALUE && operand->value.index < heirs.count;
    return may_have_one ? heirs.by_value[operand->value.index] : NULL;
}

const EditOperand *edit_surviving(Heirs heirs, const EditOperand *operand)
{
    const EditOperand *last = operand;
    for (const EditOperand *next; (next = heir_of(heirs, last));)
        last = next;
    for (const EditOperand *next; (next = heir_of(heirs, operand)); operand = next)
        heirs.by_value[operand->value.index] = last;
    return last;
}
