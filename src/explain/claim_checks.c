/* A user's claim as plain data for `instrument`. */
#include "explain/claim.h"

static bool add_attr_checks(const Program *program, const AttrQuestion *attr, Checks *checks,
                            Arena *arena)
{
    const Function *function = function_at(&program->module, attr->function);
    uint32_t first = checks->count;
    checks_add_attrs(checks, function, (NewAttrs){attr->call, attr->position, &attr->wanted}, NULL,
                     arena);
    if (checks->count == first)
        return false;
    /* Bounds of another type would be checked as other numbers than the user wrote. */
    ValueId value = checks->items[first].value;
    return attr->attr == ATTR_RANGE
               ? type_int_width(value_at(function, value)->type) == attr->wanted.range->width
               : value_is_pointer(function, value);
}

bool claim_add_checks(const Program *program, const Claim *claim, Checks *checks, Arena *arena)
{
    Check check = {.function = claim->function,
                   .is_claim = true,
                   .value = claim->value,
                   .before = NO_VALUE,
                   .header = NO_BLOCK,
                   .flag = claim->flag,
                   .number = claim->number,
                   .range = claim->range};
    if (claim->kind == CLAIM_ATTR)
        return add_attr_checks(program, &claim->attr, checks, arena);
    if (claim->kind == CLAIM_RANGE) {
        check.kind = CHECK_RANGE;
    } else if (claim->kind == CLAIM_FLAG && (claim->flag == FLAG_NUW || claim->flag == FLAG_NSW)) {
        check.kind = CHECK_NO_WRAP;
    } else if (claim->kind == CLAIM_EXACT_IS || (claim->kind == CLAIM_AT_MOST && ~claim->number)) {
        check.kind = claim->kind == CLAIM_AT_MOST ? CHECK_AT_MOST : CHECK_EXACTLY;
        check.header = claim->block;
    } else {
        return false;
    }
    vec_push(arena, checks, check);
    return true;
}
