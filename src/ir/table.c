#include "ir/table.h"

enum { FREE_BUDGET = 16 << 20 };

TableBudget table_budget(const Module *module)
{
    return (TableBudget){FREE_BUDGET + 8 * (int64_t)module->input.length};
}

static bool holds_only_integers(const Types *types, TypeId id, TableBudget *budget, unsigned depth)
{
    const Type *type = type_at(types, id);
    if (--budget->left < 0 || depth > LIMIT_NESTING)
        return false;
    if (type->kind == TYPE_ARRAY)
        return holds_only_integers(types, type->element, budget, depth + 1);
    if (type->kind != TYPE_STRUCT)
        return type_int_width(id) != 0;
    for (uint32_t i = 0; i < type->member_count; i++)
        if (!holds_only_integers(types, type->members[i], budget, depth + 1))
            return false;
    return true;
}

bool table_is_kept(const Types *types, TypeId id, TableBudget *budget)
{
    const Type *type = type_at(types, id);
    if (!type->has_size || type->size > LARGEST_KEPT_TABLE ||
        !holds_only_integers(types, id, budget, 0))
        return false;
    budget->left -= (int64_t)type->stride;
    return budget->left >= 0;
}
