/* Asks the analyses everything about one function, and makes a probe of each answer that says
 * something. Questions about pairs of values are put for the operands of each instruction, and for
 * some pairs that the seed picks. */
#include "check/probe.h"
#include "rewrite/rewrite.h"
#include "value/poison.h"

typedef struct {
    Watch *watch;
    const Function *function;
    Analysis *analysis;
    const Machine *machine;
    Arena *arena;
    uint64_t seed;
    const Probe **list; /* where new probes go */
    ValueId at;
} Inquiry;

static uint32_t roll(Inquiry *inquiry, uint32_t bound)
{
    inquiry->seed = hash_mix(inquiry->seed, bound);
    return (uint32_t)(inquiry->seed >> 20) % bound;
}

static unsigned width_of(const Inquiry *inquiry, ValueId value)
{
    return values_width(inquiry->analysis->values, value);
}

static Probe *add(Inquiry *inquiry, const char *question, ProbeKind kind, ValueId subject)
{
    Probe *probe = NEW_RAW(inquiry->arena, Probe, 1);
    *probe = (Probe){.next = *inquiry->list,
                     .question = question,
                     .kind = kind,
                     .subject = subject,
                     .other = subject,
                     .at = inquiry->at,
                     .width = width_of(inquiry, subject),
                     .exit = NO_BLOCK};
    *inquiry->list = probe;
    inquiry->watch->probe_count++;
    return probe;
}

/* Unless it says no more than `known`, which has its own probe. */
static Probe *add_range(Inquiry *inquiry, const char *question, ValueId value, Range range,
                        Range known)
{
    if (range.umin <= known.umin && range.umax >= known.umax && range.smin <= known.smin &&
        range.smax >= known.smax)
        return NULL;
    Probe *probe = add(inquiry, question, PROBE_RANGE, value);
    probe->range = range;
    return probe;
}

static void add_bits(Inquiry *inquiry, const char *question, ValueId value, Bits bits, Bits known)
{
    if (bits.zeros & ~known.zeros || bits.ones & ~known.ones)
        add(inquiry, question, PROBE_BITS, value)->bits = bits;
}

static Probe *add_formula(Inquiry *inquiry, const char *question, ProbeKind kind, ValueId value,
                          ExprId expr)
{
    const Formula *formula = formula_of(&inquiry->analysis->evolution->exprs, expr, inquiry->arena);
    if (!formula)
        return NULL;
    Probe *probe = add(inquiry, question, kind, value);
    probe->formula = formula;
    return probe;
}

static void ask_evolution(Inquiry *inquiry, ValueId value, unsigned width)
{
    Evolution *evolution = inquiry->analysis->evolution;
    ExprId expr = evolution_of(evolution, value);
    if (!id_exists(expr))
        return;
    const Expr *root = expr_at(&evolution->exprs, expr);
    if (root->kind != EXPR_VALUE || !id_equal(root->value, value))
        add_formula(inquiry, "evolution_of", PROBE_EQUALS, value, expr);
    if (value_is_instruction(inquiry->function, value)) {
        unsigned flags = evolution_flags(evolution, value, FLAG_NUW | FLAG_NSW);
        for (unsigned flag = FLAG_NUW; flag <= FLAG_NSW; flag <<= 1)
            if (flags & flag)
                add_formula(inquiry, "evolution_flags", PROBE_FORMULA_NO_WRAP, value, expr)
                    ->is_signed = flag == FLAG_NSW;
    }
    if (root->kind == EXPR_VALUE || value_is_pointer(inquiry->function, value) ||
        width == INT_MAX_WIDTH || roll(inquiry, 2))
        return;
    bool is_signed = roll(inquiry, 2);
    add_formula(inquiry, "evolution_extended", is_signed ? PROBE_EQUALS_SIGNED : PROBE_EQUALS,
                value,
                evolution_extended(evolution, value, is_signed ? EXPR_SEXT : EXPR_ZEXT,
                                   MIN_OF(2 * width, INT_MAX_WIDTH)));
}

static void ask_about_definition(Inquiry *inquiry, ValueId value)
{
    Values *values = inquiry->analysis->values;
    if (id_equal(value_at(inquiry->function, value)->type, TYPE(VOID)))
        return;
    bool is_defined = never_undef_or_poison_at(values, value, NO_VALUE);
    if (is_defined || never_poison(values, value))
        add(inquiry, "never_poison", PROBE_NOT_POISON, value);
    else if (!value_is_constant(inquiry->function, value) && poison_is_ub(values, value))
        add(inquiry, "poison_is_ub", PROBE_NOT_ALL_POISON, value);
    if (is_defined || never_undef(values, value))
        add(inquiry, "never_undef", PROBE_NOT_UNDEF, value);
    unsigned width = width_of(inquiry, value);
    if (!width)
        return;
    Range range = values_range(values, value);
    add_range(inquiry, "values_range", value, range, range_full(width));
    add_bits(inquiry, "values_bits", value, values_bits(values, value), NO_BITS);
    Int multiple = values_multiple(values, value);
    if (multiple != 1)
        add(inquiry, "values_multiple", PROBE_MULTIPLE, value)->number = multiple;
    add_range(inquiry, "evolution_range", value,
              evolution_range(inquiry->analysis->evolution, value, NO_VALUE), range);
    ask_evolution(inquiry, value, width);
}

static void ask_about_use(Inquiry *inquiry, ValueId value)
{
    Values *values = inquiry->analysis->values;
    Evolution *evolution = inquiry->analysis->evolution;
    ValueId at = inquiry->at;
    if (value_is_constant(inquiry->function, value))
        return;
    if (!never_poison(values, value) && never_poison_at(values, value, at))
        add(inquiry, "never_poison_at", PROBE_NOT_POISON, value);
    if (!never_undef(values, value) && never_undef_or_poison_at(values, value, at))
        add(inquiry, "never_undef_or_poison_at", PROBE_NOT_UNDEF, value);
    if (!width_of(inquiry, value))
        return;
    Range range = values_range_at(values, value, at);
    add_range(inquiry, "values_range_at", value, range, values_range(values, value));
    if (roll(inquiry, 2))
        add_range(inquiry, "evolution_range at a point", value,
                  evolution_range(evolution, value, at), range);
    add_bits(inquiry, "values_bits_at", value, values_bits_at(values, value, at),
             values_bits(values, value));
    Int multiple = values_multiple_at(values, value, at);
    if (multiple != values_multiple(values, value))
        add(inquiry, "values_multiple_at", PROBE_MULTIPLE, value)->number = multiple;
    LoopId scope = loop_of(&inquiry->analysis->flow->loops, value_at(inquiry->function, at)->block);
    ExprId expr = evolution_of(evolution, value);
    ExprId seen = id_exists(expr) ? evolution_seen_from(evolution, expr, scope) : expr;
    if (!id_equal(seen, expr))
        add_formula(inquiry, "evolution_seen_from", PROBE_EQUALS, value, seen);
}

static void ask_order(Inquiry *inquiry, Predicate predicate, ValueId a, ValueId b)
{
    const char *question = "values_prove";
    if (!values_prove(inquiry->analysis->values, predicate, a, b, inquiry->at)) {
        if (!evolution_prove(inquiry->analysis->evolution, predicate, a, b, inquiry->at))
            return;
        question = "evolution_prove";
    }
    Probe *probe = add(inquiry, question, PROBE_ORDER, a);
    probe->other = b;
    probe->predicate = predicate;
    if (value_is_pointer(inquiry->function, a))
        probe->width = inquiry->machine->pointers.index_width;
}

static void ask_no_wrap(Inquiry *inquiry, Opcode op, ValueId a, ValueId b)
{
    unsigned both = FLAG_NUW | FLAG_NSW;
    unsigned plain = values_no_wrap(inquiry->analysis->values, op, a, b, inquiry->at, both);
    unsigned flags = evolution_no_wrap(inquiry->analysis->evolution, op, a, b, inquiry->at, both);
    for (unsigned flag = FLAG_NUW; flag <= FLAG_NSW; flag <<= 1) {
        if (!((flags | plain) & flag))
            continue;
        Probe *probe =
            add(inquiry, plain & flag ? "values_no_wrap" : "evolution_no_wrap", PROBE_NO_WRAP, a);
        probe->other = b;
        probe->operation =
            (Operation){.op = (uint8_t)op,
                        .width = (uint8_t)probe->width,
                        .flags = (uint16_t)flag,
                        .operands = {(uint16_t)a.index, (uint16_t)b.index, (uint16_t)a.index}};
    }
}

static void ask_about_pair(Inquiry *inquiry, ValueId a, ValueId b)
{
    static const Predicate predicates[] = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                           ICMP_UGE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};
    static const Opcode ops[] = {OP_ADD, OP_SUB, OP_SUB, OP_MUL};
    const Function *function = inquiry->function;
    if (!width_of(inquiry, a) ||
        !id_equal(value_at(function, a)->type, value_at(function, b)->type))
        return;
    for (int i = 0; i < 2; i++)
        ask_order(inquiry, predicates[roll(inquiry, COUNT_OF(predicates))], a, b);
    if (!value_is_pointer(function, a))
        ask_no_wrap(inquiry, ops[roll(inquiry, COUNT_OF(ops))], a, b);
}

/* Mostly a recent one. NO_VALUE if none is found. */
static ValueId earlier_value(Inquiry *inquiry, ValueId at)
{
    for (int attempt = 0; attempt < 4 && at.index; attempt++) {
        ValueId value = {at.index - 1 -
                         roll(inquiry, roll(inquiry, 2) ? at.index : MIN_OF(at.index, 6))};
        if (shape_precedes(&inquiry->watch->shape, value, at) && width_of(inquiry, value))
            return value;
    }
    return NO_VALUE;
}

static void ask_before(Inquiry *inquiry, const Value *value)
{
    const Function *function = inquiry->function;
    for (uint32_t i = 0; i < value->operand_count; i++)
        ask_about_use(inquiry, operand(function, value, i));
    if (value->op == OP_ICMP && width_of(inquiry, operand(function, value, 0))) {
        ValueId a = operand(function, value, 0), b = operand(function, value, 1);
        ask_order(inquiry, value->predicate, a, b);
        ask_order(inquiry, predicate_inverse(value->predicate), a, b);
    }
    ValueId a = earlier_value(inquiry, inquiry->at), b = earlier_value(inquiry, inquiry->at);
    if (id_exists(a) && op_is_terminator(value->op))
        ask_about_use(inquiry, a);
    if (id_exists(a) && id_exists(b) && roll(inquiry, 3) == 0)
        ask_about_pair(inquiry, a, b);
}

static void ask_implication(Inquiry *inquiry, ValueId a, ValueId b)
{
    Values *values = inquiry->analysis->values;
    if (!never_poison(values, a) && poison_implies(values, a, b))
        add(inquiry, "poison_implies", PROBE_IMPLIES_POISON, a)->other = b;
}

static void ask_on_edges(Inquiry *inquiry, const Value *terminator)
{
    Values *values = inquiry->analysis->values;
    ValueId value = earlier_value(inquiry, inquiry->at);
    if (terminator->op == OP_SWITCH)
        value = operand(inquiry->function, terminator, 0);
    if (!id_exists(value) || !width_of(inquiry, value))
        return;
    for (uint32_t i = 0; i < block_at(inquiry->function, terminator->block)->successor_count; i++) {
        BlockId to = block_successor(inquiry->function, terminator->block, i);
        Probe *probe = add_range(inquiry, "values_range_on_edge", value,
                                 values_range_on_edge(values, value, terminator->block, to),
                                 values_range(values, value));
        if (probe)
            probe->exit = to;
    }
}

static void ask_about_instruction(Inquiry *inquiry, ValueId id)
{
    const Value *value = value_at(inquiry->function, id);
    Station *station = &inquiry->watch->stations[id.index];
    inquiry->at = id;
    inquiry->list = &station->before;
    if (value->op != OP_PHI)
        ask_before(inquiry, value);
    inquiry->list = &station->on_edge;
    if (op_is_terminator(value->op))
        ask_on_edges(inquiry, value);
    inquiry->list = &station->after;
    ask_about_definition(inquiry, id);
    for (int i = 0; i < 2 && width_of(inquiry, id); i++) {
        ValueId other = earlier_value(inquiry, id);
        if (id_exists(other)) {
            ask_implication(inquiry, id, other);
            ask_implication(inquiry, other, id);
        }
    }
}

static void ask_context(Inquiry *inquiry)
{
    const Function *function = inquiry->function;
    Watch *watch = inquiry->watch;
    Context *context = inquiry->analysis->context;
    uint32_t count = 0;
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++) {
        if (roll(inquiry, function->instruction_end - i) < WATCHED - count &&
            blocks_have(watch->shape.reachable, function->values[i].block)) {
            watch->stations[i].bit = 1U << count;
            watch->watched[count++] = (ValueId){i};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        ValueId a = watch->watched[i];
        Station *station = &watch->stations[a.index];
        for (uint32_t k = 0; k < count; k++) {
            station->has_run |= (uint32_t)context_has_run(context, a, watch->watched[k]) << k;
            station->will_run |= (uint32_t)context_will_run(context, a, watch->watched[k]) << k;
            station->will_run_on |= (uint32_t)context_will_run_on(context, a, watch->watched[k])
                                    << k;
        }
        const LoopForest *forest = &inquiry->analysis->flow->loops;
        for (LoopId loop = loop_of(forest, value_at(function, a)->block); id_exists(loop);
             loop = loop_at(forest, loop)->parent)
            if (context_starts_every_round(context, loop, a))
                watch->loops[loop_at(forest, loop)->header.index].every_round |= 1U << i;
    }
}

static Probe *add_bound(Inquiry *inquiry, const char *question, Int max)
{
    Probe *probe = add(inquiry, question, PROBE_AT_MOST, inquiry->at);
    probe->number = max;
    return probe;
}

static void ask_predicated_count(Inquiry *inquiry, LoopId loop)
{
    Evolution *evolution = inquiry->analysis->evolution;
    Assumptions assumptions = {0};
    ExprId exact = evolution_predicated_count(evolution, loop, &assumptions).exact;
    Probe *probe = add_formula(inquiry, "predicated count", PROBE_EXACTLY, inquiry->at, exact);
    if (!probe)
        return;
    Premise *premises = NEW(inquiry->arena, Premise, assumptions.count);
    for (uint32_t i = 0; i < assumptions.count; i++) {
        Assumption assumption = assumptions.items[i];
        ExprId right = assumption.kind == ASSUME_COMPARISON ? assumption.right : NO_EXPR;
        premises[i] = (Premise){assumption.kind, assumption.predicate,
                                formula_of(&evolution->exprs, assumption.left, inquiry->arena),
                                formula_of(&evolution->exprs, right, inquiry->arena)};
    }
    probe->premises = premises;
    probe->premise_count = assumptions.count;
}

static void ask_about_exit(Inquiry *inquiry, const ExitCount *exit)
{
    Probe *probes[] = {
        add_formula(inquiry, "exact count of an exit", PROBE_EXACTLY, inquiry->at, exit->exact),
        add_formula(inquiry, "symbolic max of an exit", PROBE_AT_MOST_FORMULA, inquiry->at,
                    exit->symbolic_max),
        exit->never ? add(inquiry, "exit that is never taken", PROBE_NEVER_LEAVES, inquiry->at)
                    : NULL,
    };
    for (unsigned i = 0; i < COUNT_OF(probes); i++)
        if (probes[i])
            probes[i]->exit = exit->block;
    if (exit->bounded)
        add_bound(inquiry, "max of an exit", exit->max);
}

static void ask_about_loop(Inquiry *inquiry, LoopId loop, const LoopFacts *facts)
{
    const LoopCount *count = &inquiry->analysis->counts[loop.index];
    ValueId at = inquiry->at = (ValueId){block_at(inquiry->function, facts->header)->first};
    inquiry->list = &inquiry->watch->loops[facts->header.index].probes;
    for (uint32_t i = 0; i < count->exit_count; i++)
        ask_about_exit(inquiry, &count->exits[i]);
    add_formula(inquiry, "symbolic max", PROBE_AT_MOST_FORMULA, at, count->symbolic_max);
    add_formula(inquiry, "exact count", PROBE_EXACTLY, at, count->exact);
    if (facts->exact)
        add(inquiry, "exact count", PROBE_EXACTLY, at)->formula = facts->exact;
    else
        ask_predicated_count(inquiry, loop);
    uint32_t multiple = evolution_trip_multiple(inquiry->analysis->evolution, loop);
    if (multiple > 1)
        add(inquiry, "trip multiple", PROBE_TRIP_MULTIPLE, at)->number = multiple;
    if (count->bounded)
        add_bound(inquiry, "max count", count->max);
    if (facts->bounded) {
        const LoopForest *forest = &inquiry->analysis->flow->loops;
        bool holds_all = loop_at(forest, loop)->end - loop.index == forest->count;
        bool is_unconditional = !facts->rests_on && holds_all && !forest->has_irreducible;
        add_bound(inquiry, "max count", facts->max)->is_unconditional = is_unconditional;
        inquiry->watch->has_unconditional_bound |= is_unconditional;
    }
    if (facts->ends || facts->exact || facts->bounded || count->ends ||
        context_loop_ends(inquiry->analysis->context, loop) != NO_RULE)
        add(inquiry, "loop ends", PROBE_ENDS, at);
}

static void note_call_attrs(Inquiry *inquiry, const Body *body, NewAttrs attrs)
{
    ValueId call = body_value(body, attrs.call);
    if (!id_exists(call) || attrs.position >= MAX_ARGUMENTS)
        return;
    Station *station = &inquiry->watch->stations[call.index];
    AttrList list = station->call_attrs ? *station->call_attrs : no_attr_list;
    const AttrSet **parameters = NEW_RAW(inquiry->arena, const AttrSet *, MAX_ARGUMENTS);
    for (Position i = 0; i < MAX_ARGUMENTS; i++)
        parameters[i] = i == attrs.position ? attrs.added : attrs_at(&list, i);
    list.parameters = parameters;
    list.parameter_count = MAX_ARGUMENTS;
    if (attrs.position < 0)
        *(attrs.position == AT_RESULT ? &list.result : &list.function) = attrs.added;
    station->call_attrs = NEW_COPY(inquiry->arena, AttrList, &list, 1);
}

static void note_flags(Inquiry *inquiry, const Body *body, const Edit *edit)
{
    ValueId id = inquiry->at = body_value(body, edit->at);
    if (!id_exists(id))
        return;
    const Value *value = value_at(inquiry->function, id);
    Operation operation =
        inquiry->machine->routines[inquiry->function->id.index].operations[id.index];
    if (!operation.operand_count && value->op != OP_GEP)
        return;
    operation.flags |= edit->flags;
    inquiry->list = &inquiry->watch->stations[id.index].after;
    add(inquiry, "flags_add", PROBE_FLAG, id)->operation = operation;
}

Watch *watch_new(const Solution *solution, const Machine *machine, FunctionId id, uint64_t seed,
                 Worker *worker)
{
    const FunctionFacts *facts = solution_facts(solution, id);
    const Function *function = facts->body.function;
    Arena *arena = &worker->keep, work = worker->work;
    Watch *watch = NEW(arena, Watch, 1);
    watch->function = function;
    watch->attrs = facts->known;
    watch->stations = NEW(arena, Station, function->instruction_end);
    shape_build(&watch->shape, function);
    Inquiry inquiry = {watch,
                       function,
                       solution_analyse(solution, id, &work, NULL),
                       machine,
                       arena,
                       seed,
                       &watch->at_entry,
                       {function->argument_count}};
    for (uint32_t i = 0; i < function->value_count; i++)
        if (!value_is_instruction(function, (ValueId){i}) && function->values[i].op != OP_INT)
            ask_about_definition(&inquiry, (ValueId){i});
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++)
        if (blocks_have(watch->shape.reachable, function->values[i].block))
            ask_about_instruction(&inquiry, (ValueId){i});
    ask_context(&inquiry);
    for (uint32_t i = 0; i < facts->loop_count; i++) {
        watch->headers |= (BlockSet)1 << facts->loops[i].header.index;
        ask_about_loop(&inquiry, (LoopId){i}, &facts->loops[i]);
    }
    for (uint32_t i = 0; i < facts->attr_count; i++)
        if (id_exists(facts->attrs[i].call))
            note_call_attrs(&inquiry, &facts->body, facts->attrs[i]);
    FunctionEdits edits = rewrite_function(solution, id, REWRITE_BIT(FLAGS), arena, &work, NULL);
    for (uint32_t i = 0; i < edits.count; i++)
        if (edits.items[i].kind == EDIT_FLAGS)
            note_flags(&inquiry, &facts->body, &edits.items[i]);
    return watch;
}
