#include "ir/uses.h"

#include "support/buckets.h"

Uses uses_build(const Function *function, Arena *out)
{
    Buckets by_value = buckets_new(function->value_count, out);
    for (uint32_t i = 0; i < function->operand_count; i++)
        buckets_count(by_value, function->operands[i].index);

    Use *uses = NEW_RAW(out, Use, buckets_close(by_value));
    const Value *end = function->values + function->value_count;
    for (const Value *user = function->values; user < end; user++)
        for (uint32_t i = 0; i < user->operand_count; i++)
            uses[buckets_place(by_value, operand(function, user, i).index)] =
                (Use){value_id(function, user), i};
    return (Uses){by_value.first, uses};
}
