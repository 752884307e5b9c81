/* What one instruction does with poison: hand it on, object to it, or make it. */
#include "value/poison_tables.h"

bool poison_spreads(const Function *function, const Value *user, uint32_t index)
{
    if (user->op != OP_CALL)
        return operand_mask_has(op_info[user->op].spreads_poison, index);
    const IntrinsicInfo *info = &intrinsic_info[value_intrinsic(function, user)];
    return index < info->argument_count && operand_mask_has(info->spreads_poison, index);
}

static bool call_demands_defined(const Values *values, const Value *call, Position position)
{
    return attrs_demand_defined(attrs_at(call_site(values->function, call)->attrs, position)) ||
           attrs_demand_defined(effects_callee_attrs(values->effects, call, position));
}

/* A copy or a fill needs a defined length and, unless that is zero, defined addresses. */
static bool is_extent_or_address(const Function *function, const Value *call, uint32_t index)
{
    enum { LENGTH = 2 };
    if (!intrinsic_moves_memory(call_site(function, call)->intrinsic) || index > LENGTH)
        return false;
    Int length = 0;
    return index == LENGTH ||
           (value_is_pointer(function, operand(function, call, index)) &&
            value_as_int(function, operand(function, call, LENGTH), &length) && length);
}

bool poison_operand_is_ub(Values *values, const Value *user, uint32_t index)
{
    if (user->op == OP_RET)
        return attrs_demand_defined(values->own->result);
    if (!op_is_call(user->op))
        return operand_mask_has(op_info[user->op].ub_on_poison, index);
    const CallSite *site = call_site(values->function, user);
    if (index >= site->argument_count)
        return index == user->operand_count - 1;
    return site->intrinsic == INTRINSIC_ASSUME ||
           is_extent_or_address(values->function, user, index) ||
           call_demands_defined(values, user, (Position)index);
}

/* ---- Where poison arises ---- */

/* Is it plain from its form that the value is below `limit`? */
static bool is_plainly_below(const Function *function, ValueId id, Int limit)
{
    const Value *value = value_at(function, id);
    Int bound = 0;
    if (value->op == OP_AND || value->op == OP_UREM)
        return value_as_int(function, operand(function, value, 1), &bound) &&
               bound - (value->op == OP_UREM) < limit;
    return value_as_int(function, id, &bound) && bound < limit;
}

static bool can_arise_in_intrinsic(const Values *values, const Value *call)
{
    const Function *function = values->function;
    const CallSite *site = call_site(function, call);
    const AttrList *callee = effects_of_call(values->effects, call)->callee;
    for (Position i = AT_RESULT; i < (Position)site->argument_count; i++)
        if (attrs_can_poison(attrs_at(site->attrs, i)) || attrs_can_poison(attrs_at(callee, i)))
            return true;
    switch (site->intrinsic) {
    case INTRINSIC_ABS:
    case INTRINSIC_CTLZ:
    case INTRINSIC_CTTZ:
        return !is_plainly_below(function, operand(function, call, 1), 1);
    case INTRINSIC_VSCALE:
    case INTRINSIC_THREADLOCAL_ADDRESS:
        return true;
    default:
        return false;
    }
}

uint32_t poison_input_count(const Function *function, const Value *value)
{
    if (value->op == OP_CALL) {
        const IntrinsicInfo *info = &intrinsic_info[value_intrinsic(function, value)];
        return info->only_computes ? info->argument_count : 0;
    }
    return value->op < OP_ALLOCA && value->op != OP_FREEZE ? value->operand_count : 0;
}

bool poison_ruled_out(const Values *values, const Value *value)
{
    const Function *function = values->function;
    switch (value->op) {
    case OP_INT:
    case OP_NULL:
    case OP_ASM:
    case OP_FREEZE:
    case OP_ALLOCA:
        return true;
    case OP_GLOBAL: /* an alias may name an expression that is poison */
        return !global_may_be_poison(global_at(function->module, value->global));
    case OP_OPAQUE:
        return value->flags & FLAG_DEFINED;
    case OP_ARGUMENT:
        return attrs_demand_defined(
            attrs_at(values->own, (Position)value_id(function, value).index));
    case OP_LOAD:
        return attrs_demand_defined(load_promises(function, value));
    default:
        return op_is_call(value->op) && call_demands_defined(values, value, AT_RESULT);
    }
}

bool poison_can_arise(Values *values, ValueId id)
{
    const Function *function = values->function;
    const Value *value = value_at(function, id);
    if (poison_ruled_out(values, value) || value->op == OP_UNDEF)
        return false;
    if (!poison_input_count(function, value) || (value->flags & FLAGS_MAKING_POISON))
        return true;
    switch (value->op) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return !is_plainly_below(function, operand(function, value, 1),
                                 type_int_width(value->type));
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
        return !is_plainly_below(
            function, operand(function, value, value->operand_count - 1),
            function_type_at(function, operand_value(function, value, 0)->type)->length);
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_ADDRSPACECAST:
        return true;
    case OP_SHUFFLEVECTOR:
        return value->operand_count < 3 ||
               !poison_ruled_out(values, operand_value(function, value, 2));
    case OP_CALL:
        return can_arise_in_intrinsic(values, value);
    default:
        return false;
    }
}
