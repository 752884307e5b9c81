/* Null checks that come too late, and nulls and zero divisors that must be used.
 *
 * One walk down the dominator tree keeps, for each value, a use that needs it not to be zero and a
 * block where it is known to be zero. An entry is replaced once it no longer dominates, since in
 * preorder it never will again.
 *
 * The deduced `nonnull` would not do: it does not know that two loads give one pointer, and cannot
 * tell a careless use from one that a test guards. */
#include "lint/linter.h"
#include "source/symbol.h"

typedef struct {
    ValueId use;
    ValueId test; /* the comparison that leads to `zero_in` */
    BlockId zero_in, nonzero_in;
} Sighting;

typedef struct {
    Linter *linter;
    const Function *function;
    Sighting *sightings; /* by value */
} Watch;

static bool is_zero(const Function *function, ValueId value)
{
    Int bits = 1;
    return value_at(function, value)->op == OP_NULL ||
           (value_as_int(function, value, &bits) && !bits);
}

/* The value that a comparison tests against null or zero; NO_VALUE if it is none such. */
static ValueId tested_value(const Function *function, const Value *test)
{
    if (test->op != OP_ICMP || !predicate_is_equality(test->predicate))
        return NO_VALUE;
    for (uint32_t side = 0; side < 2; side++)
        if (is_zero(function, operand(function, test, side)))
            return operand(function, test, !side);
    return NO_VALUE;
}

/* A field of a null pointer is as bad as the pointer. One that leads back to a header in front of
 * it is part of a scheme that has tests of its own. */
static ValueId base_of(const Function *function, ValueId address)
{
    enum { MOST_STEPS = 8 };
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        const Value *value = value_at(function, address);
        bool leads_in = value->op == OP_GEP && value->flags & FLAG_INBOUNDS &&
                        !(value->flags & FLAG_CONSTANT_OFFSET && value->gep.offset < 0);
        if (value->op != OP_BITCAST && !leads_in)
            break;
        address = operand(function, value, 0);
    }
    return address;
}

static Sighting *sighting_of(const Watch *watch, ValueId value)
{
    return &watch->sightings[linter_first(watch->linter, value).index];
}

static bool holds_in(const Watch *watch, BlockId region, ValueId at)
{
    return id_exists(region) &&
           dom_dominates(&watch->linter->flow->dom, region, value_at(watch->function, at)->block);
}

static bool was_used(const Watch *watch, const Sighting *sighting, ValueId at)
{
    return id_exists(sighting->use) &&
           flow_precedes(watch->function, watch->linter->flow, sighting->use, at);
}

static void say_use(Linter *linter, ValueId use, ValueId value)
{
    const Value *user = value_at(linter->function, use);
    if (op_info[user->op].form == FORM_INT_BINARY)
        linter_say(linter, "{value} is the divisor here", value);
    else if (!op_is_call(user->op))
        linter_say(linter, "{value} is dereferenced here", value);
    else if (id_equal(call_target(linter->function, user), value))
        linter_say(linter, "{value} is called here", value);
    else {
        linter_say(linter, "{value} is passed here to ", value);
        FunctionId callee = call_site(linter->function, user)->callee;
        if (id_exists(callee))
            put_function_words(&linter->message, function_at(linter->function->module, callee),
                               linter->work);
        put(&linter->message,
            id_exists(callee) ? ", which cannot take null" : "a function that cannot take null");
    }
}

static void report_zero_use(Linter *linter, ValueId use, ValueId value, const char *cause,
                            ValueId cause_site)
{
    if (linter_is_dead(linter, use) || linter_inlined_apart(linter, use, cause_site))
        return;
    bool is_pointer = value_is_pointer(linter->function, value);
    say_use(linter, use, value);
    put(&linter->message, is_pointer ? ", and is null" : ", and is zero");
    put(&linter->message, "; the optimiser may delete the path that leads here");
    linter_fault(linter, use);
    linter_say(linter, cause, value);
    linter_cause(linter, is_pointer ? LINT_NULL_USE : LINT_POISON_USE, cause_site);
}

/* One way into a join brings null, and from there nothing can keep it from being used. */
static void check_merged_null(Linter *linter, ValueId use, ValueId id)
{
    const Function *function = linter->function;
    const Value *phi = value_at(function, id);
    enum { MOST_SOURCES = 16 };
    for (uint32_t i = 0; i < MIN_OF(phi->operand_count, (uint32_t)MOST_SOURCES); i++) {
        BlockId source = phi_source(function, phi, i);
        if (operand_value(function, phi, i)->op != OP_NULL ||
            !cfg_is_reachable(&linter->flow->cfg, source))
            continue;
        ValueId branch = block_terminator(function, source);
        if (!linter_may_hide_inlining(linter) &&
            context_will_run_on(linter_analysis(linter)->context, id, use) &&
            !linter_is_dead(linter, branch))
            report_zero_use(linter, use, id, "{value} is null on the path from here", branch);
        return;
    }
}

/* A call in between might end the program, but code after it in one block is meant to run. */
static bool leads_to(Linter *linter, BlockId block, ValueId use)
{
    ValueId first = {block_at(linter->function, block)->first};
    return id_equal(value_at(linter->function, use)->block, block) ||
           context_will_run(linter_analysis(linter)->context, first, use);
}

static void see_use(Watch *watch, ValueId use, ValueId value)
{
    const Function *function = watch->function;
    if (value_is_pointer(function, value)) {
        if (null_is_valid(function, value_at(function, value)->type))
            return;
        value = base_of(function, value);
    }
    if (is_zero(function, value)) {
        report_zero_use(watch->linter, use, value, "it has no other value on any path", use);
        return;
    }
    Sighting *sighting = sighting_of(watch, value);
    if (was_used(watch, sighting, use) || holds_in(watch, sighting->nonzero_in, use))
        return;
    sighting->use = use;
    if (holds_in(watch, sighting->zero_in, use) && leads_to(watch->linter, sighting->zero_in, use))
        report_zero_use(watch->linter, use, value, "this test of {value} leads there",
                        sighting->test);
    else if (value_at(function, value)->op == OP_PHI)
        check_merged_null(watch->linter, use, value);
}

static void see_call(Watch *watch, ValueId id)
{
    const Function *function = watch->function;
    const Value *call = value_at(function, id);
    const CallSite *site = call_site(function, call);
    if (!id_exists(site->callee))
        see_use(watch, id, call_target(function, call));
    const AttrList *callee = effects_of_call(linter_effects(watch->linter), call)->callee;
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const AttrSet *here = attrs_at(site->attrs, (Position)i),
                      *there = attrs_at(callee, (Position)i);
        uint64_t needed = ATTR_BIT(NONNULL) | ATTR_BIT(NOUNDEF);
        if (((here->flags | there->flags) & needed) == needed || here->dereferenceable ||
            there->dereferenceable)
            see_use(watch, id, operand(function, call, i));
    }
}

/* A test of something that was never meant to be null is idle, but not wrong. */
static bool may_be_null_by_design(const Function *function, ValueId id)
{
    const Value *value = value_at(function, id);
    const AttrSet *stated = value->op == OP_ARGUMENT ? attrs_at(function->attrs, (Position)id.index)
                            : value->op == OP_LOAD   ? load_promises(function, value)
                            : op_is_call(value->op)  ? call_site(function, value)->attrs->result
                                                     : &no_attrs;
    return !attrs_have(stated, NONNULL) && !stated->dereferenceable && value->op != OP_ALLOCA &&
           !value_is_constant(function, id);
}

static void see_test(Watch *watch, ValueId test, ValueId pointer)
{
    Linter *linter = watch->linter;
    const Sighting *sighting = sighting_of(watch, pointer);
    if (!was_used(watch, sighting, test) || holds_in(watch, sighting->nonzero_in, test) ||
        !may_be_null_by_design(watch->function, pointer) ||
        linter_inlined_apart(linter, test, sighting->use) || linter_is_generated(linter, test))
        return;
    linter_say(linter,
               "{value} is tested for null after it was used; the optimiser may delete the test",
               pointer);
    linter_fault(linter, test);
    say_use(linter, sighting->use, pointer);
    linter_cause(linter, LINT_LATE_NULL_CHECK, sighting->use);
}

/* What the only way into the block says. */
static void enter_block(Watch *watch, BlockId block)
{
    const Function *function = watch->function;
    BlockList predecessors = cfg_predecessors(&watch->linter->flow->cfg, block);
    if (predecessors.count != 1)
        return;
    const Value *branch = value_at(function, block_terminator(function, predecessors.items[0]));
    if (branch->op != OP_BR || branch->operand_count == 0)
        return;
    const Value *test = operand_value(function, branch, 0);
    ValueId value = tested_value(function, test);
    if (!id_exists(value))
        return;
    Sighting *sighting = sighting_of(watch, value);
    ValueId first = {block_at(function, block)->first};
    if (holds_in(watch, sighting->nonzero_in, first))
        return;
    bool is_true = id_equal(block_successor(function, predecessors.items[0], 0), block);
    if (is_true != (test->predicate == ICMP_EQ)) {
        sighting->nonzero_in = block;
    } else {
        sighting->zero_in = block;
        sighting->test = value_id(function, test);
    }
}

static void see_instruction(Watch *watch, ValueId id)
{
    const Function *function = watch->function;
    const Value *value = value_at(function, id);
    ValueId address = access_address(function, value), tested = tested_value(function, value);
    if (id_exists(address) && !(value->flags & FLAG_VOLATILE))
        see_use(watch, id, address);
    else if (value->op >= OP_UDIV && value->op <= OP_SREM)
        see_use(watch, id, operand(function, value, 1));
    else if (op_is_call(value->op))
        see_call(watch, id);
    else if (id_exists(tested) && value_is_pointer(function, tested))
        see_test(watch, id, tested);
}

void lint_null(Linter *linter)
{
    const Function *function = linter->function;
    bool has_zero = false;
    for (ValueId id = {function->instruction_end}; id.index < function->value_count; id.index++)
        has_zero |= is_zero(function, id);
    if (!has_zero)
        return;
    Watch watch = {linter, function, NEW_NONE(linter->work, Sighting, function->value_count)};
    for (uint32_t i = 0; i < linter->flow->cfg.reachable_count; i++) {
        BlockId block = linter->flow->dom.preorder[i];
        enter_block(&watch, block);
        for (ValueId id = {block_at(function, block)->first};
             id.index < block_at(function, block)->end; id.index++)
            see_instruction(&watch, id);
    }
}
