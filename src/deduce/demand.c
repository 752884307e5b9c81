#include "deduce/demand.h"

/* How many parts of one condition are looked at. */
enum { MOST_TESTS = 16 };

static void add(Demands *demands, ValueId pointer, PointerFacts facts, Rule rule, uint32_t argument)
{
    vec_push(demands->arena, &demands->found, (Demand){pointer, facts, rule, argument});
}

typedef struct {
    ValueId condition;
    bool outcome;
} Test;

/* A pointer that is sure to equal null has no undef bit, or the outcome would not be sure. */
static void add_comparison(Demands *demands, const Value *comparison, bool outcome)
{
    const Function *function = demands->effects->function;
    if (!predicate_is_equality(comparison->predicate))
        return;
    bool is_equal = (comparison->predicate == ICMP_EQ) == outcome;
    for (uint32_t i = 0; i < 2; i++) {
        ValueId pointer = operand(function, comparison, i);
        if (operand_value(function, comparison, 1 - i)->op == OP_NULL &&
            !value_is_constant(function, pointer) &&
            !(is_equal && value_at(function, pointer)->op == OP_GEP))
            add(demands, pointer, is_equal ? NULL_POINTER_FACTS : (PointerFacts){.nonnull = true},
                RULE_TESTED, 0);
    }
}

/* Writes the tests that follow from this one, and gives their number. */
static uint32_t parts_of(const Function *function, Test test, Test parts[2])
{
    const Value *value = value_at(function, test.condition);
    Int bits = 0;
    if (value->op == (test.outcome ? OP_AND : OP_OR) ||
        (value->op == OP_SELECT &&
         value_as_int(function, operand(function, value, 1 + test.outcome), &bits) &&
         bits != test.outcome)) {
        uint32_t second = value->op == OP_SELECT && !test.outcome ? 2 : 1;
        parts[0] = (Test){operand(function, value, 0), test.outcome};
        parts[1] = (Test){operand(function, value, second), test.outcome};
        return 2;
    }
    bool negates =
        value->op == OP_XOR && value_as_int(function, operand(function, value, 1), &bits) && bits;
    if (!negates && value_intrinsic(function, value) != INTRINSIC_EXPECT)
        return 0;
    parts[0] = (Test){operand(function, value, 0), test.outcome != negates};
    return 1;
}

static void add_condition(Demands *demands, ValueId condition, bool outcome)
{
    const Function *function = demands->effects->function;
    Test tests[MOST_TESTS];
    tests[0] = (Test){condition, outcome};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const Value *value = value_at(function, tests[next].condition);
        if (value->op == OP_ICMP)
            add_comparison(demands, value, tests[next].outcome);
        else if (count + 2 <= MOST_TESTS)
            count += parts_of(function, tests[next], &tests[count]);
    }
}

void demands_of_condition(Demands *demands, ValueId condition, bool outcome)
{
    demands->found.count = 0;
    if (id_equal(value_at(demands->effects->function, condition)->type, TYPE_I(1)))
        add_condition(demands, condition, outcome);
}

static PointerFacts facts_of_bundle(const Function *function, const Value *call,
                                    const Bundle *bundle)
{
    Int number = 0, offset = 0;
    if (bundle->count > 1)
        value_as_int(function, operand(function, call, bundle->first + 1), &number);
    if (bundle->count > 2 &&
        !value_as_int(function, operand(function, call, bundle->first + 2), &offset))
        return (PointerFacts){0};
    AttrSet set = {0};
    const Value *pointer = operand_value(function, call, bundle->first);
    if (bundle->kind == BUNDLE_NONNULL || bundle->kind == BUNDLE_NOUNDEF)
        set.flags = bundle->kind == BUNDLE_NONNULL ? ATTR_BIT(NONNULL) : ATTR_BIT(NOUNDEF);
    else if (bundle->kind == BUNDLE_ALIGN && int_is_power_of_two(number))
        set.align_log2 =
            (uint8_t)MIN_OF(int_trailing_zeros(number | offset, 64), (unsigned)MOST_ALIGN_LOG2);
    else if (bundle->kind == BUNDLE_DEREFERENCEABLE)
        set.dereferenceable = (uint64_t)number;
    PointerFacts facts = pointer_of_attrs(&set, null_is_valid(function, pointer->type));
    return facts.defined || pointer->op != OP_GEP ? facts : (PointerFacts){0};
}

static void add_assumption(Demands *demands, const Value *call)
{
    const Function *function = demands->effects->function;
    const CallSite *site = call_site(function, call);
    add_condition(demands, operand(function, call, 0), true);
    for (const Bundle *bundle = site->bundles; bundle != site->bundles + site->bundle_count;
         bundle++)
        if (bundle->count && value_is_pointer(function, operand(function, call, bundle->first)))
            add(demands, operand(function, call, bundle->first),
                facts_of_bundle(function, call, bundle), RULE_ASSUMED, 0);
}

/* How many bytes a memory intrinsic is sure to touch. A length that is poison is undefined. */
static uint64_t least_length(Demands *demands, const Value *call)
{
    const Function *function = demands->effects->function;
    ValueId length = operand(function, call, 2);
    Int least = 0;
    if (instruction_is_volatile(function, call))
        return 0;
    if (!value_as_int(function, length, &least) && demands->values &&
        values_width(demands->values, length)) {
        TraceMark mark = trace_open(demands->values->trace);
        Range range = values_range_at(demands->values, length, value_id(function, call));
        trace_discard(demands->values->trace, mark);
        least = range_is_empty(range) ? 0 : range.umin;
    }
    return (uint64_t)MIN_OF(least, (Int)UINT32_MAX);
}

static uint64_t constant_length(const Function *function, const Value *call)
{
    Int length = 0;
    value_as_int(function, operand(function, call, call_site(function, call)->argument_count - 1),
                 &length);
    return (uint64_t)length;
}

/* A broken `nonnull` or `align` only passes poison, so they count only beside `noundef`. */
static void add_call(Demands *demands, const Value *call)
{
    const Effects *effects = demands->effects;
    const Function *function = effects->function;
    const CallSite *site = call_site(function, call);
    const CallEffects *callee = effects_of_call(effects, call);
    uint64_t length = intrinsic_moves_memory(site->intrinsic) ? least_length(demands, call)
                      : callee->ends_in_length                ? constant_length(function, call)
                                                              : 0;
    bool callee_allows_null = callee->flags & ATTR_BIT(NULL_POINTER_IS_VALID);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        ValueId pointer = operand(function, call, i);
        if (value_is_constant(function, pointer) || !value_is_pointer(function, pointer))
            continue;
        const AttrSet *own = attrs_at(site->attrs, (Position)i),
                      *other = attrs_at(callee->callee, (Position)i);
        AttrSet set = {own->flags | other->flags,
                       MAX_OF(length, MAX_OF(own->dereferenceable, other->dereferenceable)),
                       MAX_OF(own->dereferenceable_or_null, other->dereferenceable_or_null),
                       .align_log2 = MAX_OF(own->align_log2, other->align_log2)};
        bool allows_null =
            callee_allows_null || null_is_valid(function, value_at(function, pointer)->type);
        PointerFacts facts = pointer_of_attrs(&set, allows_null);
        if (callee_allows_null && !facts.nonnull && effects_differ_on_null(effects, call))
            facts.bytes = 0;
        if (facts.defined && !(set.flags & ATTRS_OF_COPIES))
            add(demands, pointer, facts, length ? RULE_COPIED : RULE_PASSED_AS, i);
    }
    ValueId target = call_target(function, call);
    if (!value_is_constant(function, target)) {
        bool nonnull = !null_is_valid(function, value_at(function, target)->type);
        add(demands, target, (PointerFacts){.nonnull = nonnull, .defined = true}, RULE_CALLED, 0);
    }
}

/* The bytes of a result belong to the moment of the return, so they are left out. */
static void add_return(Demands *demands, const Value *ret)
{
    const Function *function = demands->effects->function;
    ValueId pointer = operand(function, ret, 0);
    PointerFacts facts = pointer_of_attrs(
        function->attrs->result, null_is_valid(function, value_at(function, pointer)->type));
    if (facts.defined && value_is_pointer(function, pointer))
        add(demands, pointer, pointer_after_free(facts), RULE_RETURNED_AS, 0);
}

void demands_of_instruction(Demands *demands, const Value *instruction)
{
    const Function *function = demands->effects->function;
    demands->found.count = 0;
    if (id_exists(access_address(function, instruction)))
        vec_push(demands->arena, &demands->found, demand_of_access(function, instruction));
    else if (value_intrinsic(function, instruction) == INTRINSIC_ASSUME)
        add_assumption(demands, instruction);
    else if (op_is_call(instruction->op))
        add_call(demands, instruction);
    else if (instruction->op == OP_RET && instruction->operand_count)
        add_return(demands, instruction);
}
