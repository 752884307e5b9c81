/* Which facts get a check, and where. */
#include "rewrite/instrument.h"

#include "rewrite/flags.h"
#include "value/poison.h"

typedef struct {
    Checks *checks;
    const Function *function; /* as it was read */
    Analysis *analysis;
    Arena *arena;
} Collector;

static Check *add_check(const Collector *collector, CheckKind kind, ValueId value, ValueId before)
{
    Check *check = vec_extend(collector->arena, collector->checks);
    *check = (Check){.kind = kind,
                     .function = collector->function->id,
                     .is_claim = !collector->analysis,
                     .value = value,
                     .before = before,
                     .header = NO_BLOCK};
    return check;
}

static bool is_defined_at(Analysis *analysis, ValueId original, ValueId original_at)
{
    ValueId value = body_value(&analysis->body, original);
    ValueId at = body_value(&analysis->body, original_at);
    return id_exists(value) && id_exists(at) &&
           cfg_is_reachable(&analysis->flow->cfg, value_at(analysis->function, at)->block) &&
           never_poison_at(analysis->values, value, at);
}

/* Either way, a run in which the value is poison is not a defined one. */
static bool is_defined(Analysis *analysis, ValueId value)
{
    return never_poison(analysis->values, value) || poison_is_ub(analysis->values, value);
}

static void add_attr_checks(const Collector *collector, const AttrSet *set, ValueId value,
                            ValueId before)
{
    const Function *function = collector->function;
    Analysis *analysis = collector->analysis;
    bool says_something = attrs_have(set, NONNULL) || set->align_log2 || set->range;
    if (!says_something || value_is_constant(function, value))
        return;
    if (analysis && !(id_exists(before) ? is_defined_at(analysis, value, before)
                                        : is_defined(analysis, body_value(&analysis->body, value))))
        return;
    unsigned width = function_type_at(function, value_at(function, value)->type)->width;
    if (attrs_have(set, NONNULL) && width <= INT_MAX_WIDTH)
        add_check(collector, CHECK_RANGE, value, before)->range =
            (AttrRange){1, int_mask(width), width};
    if (set->align_log2)
        add_check(collector, CHECK_BITS, value, before)->bits.zeros = int_mask(set->align_log2);
    if (set->range)
        add_check(collector, CHECK_RANGE, value, before)->range = *set->range;
}

void checks_add_attrs(Checks *checks, const Function *function, NewAttrs attrs, Analysis *analysis,
                      Arena *arena)
{
    Collector collector = {checks, function, analysis, arena};
    uint32_t index = (uint32_t)attrs.position;
    if (attrs.position == AT_FUNCTION)
        return;
    if (id_exists(attrs.call) && attrs.position == AT_RESULT) {
        add_attr_checks(&collector, attrs.added, attrs.call, NO_VALUE);
    } else if (id_exists(attrs.call)) {
        ValueId argument = operand(function, value_at(function, attrs.call), index);
        add_attr_checks(&collector, attrs.added, argument, attrs.call);
    } else if (attrs.position != AT_RESULT) {
        add_attr_checks(&collector, attrs.added, (ValueId){index}, NO_VALUE);
    } else {
        for (uint32_t i = 0; i < function->block_count; i++) {
            ValueId last = block_terminator(function, (BlockId){i});
            const Value *terminator = value_at(function, last);
            if (terminator->op == OP_RET && terminator->operand_count)
                add_attr_checks(&collector, attrs.added, operand(function, terminator, 0), last);
        }
    }
}

/* What is known of these follows at once from their operands, which have checks of their own. */
static bool is_plain(const Value *value)
{
    return value->op == OP_ZEXT || value->op == OP_SEXT || value->op == OP_GEP ||
           value->op == OP_ALLOCA;
}

/* `value` is what the analyses call `original`. */
static void add_value_checks(const Collector *collector, ValueId original, ValueId value)
{
    Analysis *analysis = collector->analysis;
    unsigned width = values_width(analysis->values, value);
    if (!width || is_plain(value_at(analysis->function, value)) || !is_defined(analysis, value))
        return;
    Range range = evolution_range(analysis->evolution, value, NO_VALUE);
    if (range_is_empty(range))
        return;
    AttrRange cover = range_cover(range);
    if (int_truncate(cover.last + 1, width) != cover.first)
        add_check(collector, CHECK_RANGE, original, NO_VALUE)->range = cover;
    /* The high bits that all of the range shares need no second check. */
    Int open =
        int_mask(cover.first <= cover.last ? int_bit_length(cover.first ^ cover.last) : width);
    Bits bits = values_bits(analysis->values, value);
    if ((bits.zeros | bits.ones) & open)
        add_check(collector, CHECK_BITS, original, NO_VALUE)->bits =
            (Bits){bits.zeros & open, bits.ones & open};
}

static void add_all_values(const Collector *collector)
{
    const Function *function = collector->function;
    const Analysis *analysis = collector->analysis;
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++) {
        ValueId original = {i}, value = body_value(&analysis->body, original);
        if (!id_exists(value) || !cfg_is_reachable(&analysis->flow->cfg, function->values[i].block))
            continue;
        /* A load from a local variable is checked if it reads a phi that only the copy has. */
        ValueId source = body_original(&analysis->body, value);
        if (id_equal(source, original) ||
            (!id_exists(source) && value_is_instruction(analysis->function, value)))
            add_value_checks(collector, original, value);
    }
}

static void add_flag_checks(const Collector *collector, const Edit *edit)
{
    const Function *function = collector->function;
    Analysis *analysis = collector->analysis;
    const Value *value = value_at(function, edit->at);
    bool has_defined_operands = !(value->flags & FLAGS_MAKING_POISON) && value->op != OP_SHL;
    for (uint32_t i = 0; has_defined_operands && i < value->operand_count; i++)
        has_defined_operands = is_defined_at(analysis, operand(function, value, i), edit->at);
    if (!has_defined_operands && !is_defined(analysis, body_value(&analysis->body, edit->at)))
        return;
    for (unsigned flag = FLAG_NUW; flag <= FLAG_NSW; flag <<= 1)
        if (edit->flags & flag)
            add_check(collector, CHECK_NO_WRAP, edit->at, NO_VALUE)->flag = (uint16_t)flag;
    unsigned width = type_int_width(operand_value(function, value, 0)->type);
    if (edit->flags & FLAG_NNEG && width)
        add_check(collector, CHECK_RANGE, operand(function, value, 0), edit->at)->range =
            (AttrRange){0, int_mask(width - 1), width};
}

/* A `longjmp` takes the values of a loop back to an earlier round, but not our count of its rounds,
 * from which the count of a loop within it may be computed. */
static bool rounds_may_be_stale(const Collector *collector, const Formula *formula)
{
    if (!(collector->analysis->effects->of_function & MAY_RETURN_TWICE))
        return false;
    for (uint32_t i = 0; i < formula->count; i++)
        if (formula->nodes[i].kind == EXPR_RECURRENCE)
            return true;
    return false;
}

static void add_loop_checks(const Collector *collector, const LoopFacts *loop)
{
    if (loop->bounded && loop->max < UINT64_MAX) {
        Check *check = add_check(collector, CHECK_AT_MOST, NO_VALUE, NO_VALUE);
        check->header = loop->header;
        check->number = loop->max;
    }
    if (loop->exact && !rounds_may_be_stale(collector, loop->exact)) {
        Check *check = add_check(collector, CHECK_EXACTLY, NO_VALUE, NO_VALUE);
        check->header = loop->header;
        check->formula = loop->exact;
    }
}

void checks_add_facts(Checks *checks, const Solution *solution, FunctionId id, Arena *arena,
                      Arena *work)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    Collector collector = {checks, facts->body.original, solution_analyse(solution, id, work, NULL),
                           arena};
    for (uint32_t i = 0; i < facts->loop_count; i++)
        add_loop_checks(&collector, &facts->loops[i]);
    for (uint32_t i = 0; i < facts->attr_count; i++)
        checks_add_attrs(checks, collector.function, facts->attrs[i], collector.analysis, arena);
    add_all_values(&collector);
    FunctionEdits flags = {0};
    flags_add(collector.analysis, &flags, arena);
    for (uint32_t i = 0; i < flags.count; i++)
        add_flag_checks(&collector, &flags.items[i]);
}
