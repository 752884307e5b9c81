#include "ir/uses.h"

Uses uses_build(const Function *function, Arena *out)
{
    /* Counts stand two places on, so that filling in leaves each start in its place. */
    uint32_t *first = NEW(out, uint32_t, function->value_count + 2);
    const Value *end = function->values + function->value_count;
    for (const Value *user = function->values; user < end; user++)
        for (uint32_t i = 0; i < user->operand_count; i++)
            first[operand(function, user, i).index + 2]++;
    for (uint32_t i = 2; i < function->value_count + 2; i++)
        first[i] += first[i - 1];

    Use *uses = NEW_RAW(out, Use, first[function->value_count + 1]);
    for (const Value *user = function->values; user < end; user++)
        for (uint32_t i = 0; i < user->operand_count; i++)
            uses[first[operand(function, user, i).index + 1]++] =
                (Use){value_id(function, user), i};
    return (Uses){first, uses};
}
