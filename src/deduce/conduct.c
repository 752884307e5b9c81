/* The pass that finds what a function may do. Each value carries the set of pointers that it may be
 * based on, and each use of it is charged to all of those. */
#include "deduce/conduct_scan.h"
#include "ir/dialect.h"

enum {
    READ_WRITE = MEMORY_READ | MEMORY_WRITE,
    ARGUMENT_MEMORY = MEMORY_AT(MEMORY_ARGUMENT, READ_WRITE),
    ESCAPE = CAPTURE_ELSEWHERE,
    ANY_ACCESS = USE_READ | USE_WRITE | USE_FREE,
    MOST_PASSES = 4,
    MOST_OFFSETS = 6,
};

static void blame(ConductScan *scan, uint32_t subject, uint32_t bits)
{
    if (scan->trace && bits)
        vec_push(scan->arena, &scan->blames, (Blame){scan->at, subject, bits});
}

static inline void does(ConductScan *scan, uint32_t bits)
{
    if (bits & ~scan->does) {
        blame(scan, NO_INDEX, bits & ~scan->does);
        scan->does |= bits;
    }
}

static inline void use(ConductScan *scan, Origins origins, unsigned how)
{
    if (origins & FROM_UNKNOWN)
        scan->unknown_uses |= (uint16_t)how;
    for (origins &= FROM_TRACKED; origins; origins &= origins - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(origins);
        blame(scan, bit, how & ~scan->uses[bit]);
        scan->uses[bit] |= (uint16_t)how;
    }
}

/* `errno` is an `int` like any other, so a pointer that we do not know may point to it. */
static inline void touch(ConductScan *scan, Origins origins, unsigned access)
{
    unsigned shared = MEMORY_AT(MEMORY_OTHER, access) | MEMORY_AT(MEMORY_ERRNO, access);
    does(scan, (origins & scan->arguments ? MEMORY_AT(MEMORY_ARGUMENT, access) : 0) |
                   (origins & (FROM_SHARED | FROM_UNKNOWN) ? shared : 0));
}

static inline Origins origins_of(const ConductScan *scan, const Value *user, uint32_t index)
{
    return scan->origins[operand(scan->function, user, index).index];
}

/* Scalars other than pointers carry nothing: making one from a pointer counts as its escape. */
static inline bool may_hold_pointer(TypeId type)
{
    return type.index == TYPE_INDEX_PTR || type.index >= TYPE_INDEX_FREE;
}

static void escape_operands(ConductScan *scan, const Value *user, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        use(scan, origins_of(scan, user, i), ESCAPE);
}

/* An ordered or volatile access counts as a read and a write of its place, as in LLVM, so that a
 * function that only reads never synchronises. The address of a volatile one can be observed. */
static void scan_access(ConductScan *scan, const Value *access)
{
    const Function *function = scan->function;
    Origins origins = scan->origins[access_address(function, access).index];
    unsigned how =
        (access->op != OP_STORE ? MEMORY_READ : 0) | (access->op != OP_LOAD ? MEMORY_WRITE : 0);
    if (access->flags & FLAG_VOLATILE) {
        does(scan, MEMORY_AT(MEMORY_INACCESSIBLE, READ_WRITE));
        use(scan, origins, CAPTURE_ADDRESS);
        how = READ_WRITE;
    }
    bool is_ordered = access->access.ordering > ORDER_UNORDERED;
    if (is_ordered && function->module->release >= RELEASE_OF_SYNC_EFFECTS) {
        how = READ_WRITE;
        does(scan, access->access.ordering > ORDER_MONOTONIC ? MEMORY_ALL : 0);
    }
    use(scan, origins, how << USE_ACCESS_SHIFT);
    touch(scan, origins, is_ordered ? READ_WRITE : how);
    if (access->op == OP_STORE)
        use(scan, origins_of(scan, access, 0), ESCAPE);
    else
        escape_operands(scan, access, 1, access->operand_count);
}

/* To compare a parameter itself with null tells no more than whether it is null, and nothing if it
 * cannot be. With an offset added, it might tell the whole address. */
static void scan_comparison(ConductScan *scan, const Value *comparison)
{
    const Function *function = scan->function;
    for (uint32_t i = 0; i < 2; i++) {
        Origins origins = origins_of(scan, comparison, i);
        if (!(origins & FROM_TRACKED))
            continue;
        ValueId pointer = operand(function, comparison, i);
        unsigned how = CAPTURE_ADDRESS;
        if (value_is_argument(function, pointer) && predicate_is_equality(comparison->predicate) &&
            operand_value(function, comparison, 1 - i)->op == OP_NULL)
            how = attrs_have(attrs_at(function->attrs, (Position)pointer.index), NONNULL)
                      ? 0
                      : CAPTURE_IS_NULL;
        use(scan, origins, how);
    }
}

/* Unless its handler catches everything, an exception may pass an `invoke` by. Funclets lead to the
 * caller or to a cleanup, and the search for a handler goes on beyond a cleanup before that runs.
 */
static bool may_unwind_past(const Function *function, const Value *invoke)
{
    const Value *pad = invoke_pad(function, invoke);
    return pad->op != OP_LANDINGPAD || !pad_catches_all(function, pad);
}

/* A callee may make an ordered load through a `readonly` parameter. Only the write in its `memory`
 * then shows that it synchronises, so the caller must keep that write, if it inherits no other. */
static unsigned ordering_through_arguments(const Effects *effects, const Value *call)
{
    const CallEffects *callee = effects_of_call(effects, call);
    bool is_plain = callee->is_quiet && callee->flags & ATTR_BIT(NOSYNC);
    return is_plain || callee->memory & MEMORY_ALL_WRITES & ~ARGUMENT_MEMORY
               ? 0
               : callee->memory >> 2 * MEMORY_ARGUMENT & MEMORY_WRITE;
}

/* May the result hold a pointer in the form of a number, which we do not follow? A callee that we
 * have analysed counts the making of such a number as an escape. */
static bool result_may_hide_pointer(const Effects *effects, const Value *call)
{
    if (!may_hold_pointer(call->type))
        return !id_equal(call->type, TYPE(VOID));
    return !effects_of_call(effects, call)->is_deduced &&
           !type_is_pointer(effects->function->module->types, call->type);
}

/* Is it null just if a parameter is, unless it is poison? */
static bool is_null_like_parameter(const Function *function, const Value *pointer)
{
    for (unsigned step = 0; step < MOST_OFFSETS && pointer->op == OP_GEP; step++) {
        if (!(pointer->flags & FLAG_INBOUNDS) || null_is_valid(function, pointer->type))
            return false;
        pointer = operand_value(function, pointer, 0);
    }
    return pointer->op == OP_ARGUMENT;
}

/* Gives the origins that the result may take from this argument. To free is to write. A callee may
 * count an access through a member of a struct as one to any memory, so such a pointer escapes. */
static Origins scan_argument(ConductScan *scan, const Value *call, uint32_t index)
{
    const Effects *effects = scan->effects;
    const Types *types = scan->function->module->types;
    Origins origins = origins_of(scan, call, index);
    TypeId type = operand_value(scan->function, call, index)->type;
    unsigned access = 0;
    if (type_may_point(types, type)) {
        access = effects_argument_access(effects, call, index);
        touch(scan, origins, access ? access | ordering_through_arguments(effects, call) : 0);
    }
    if (!(origins & (FROM_TRACKED | FROM_UNKNOWN)))
        return origins;
    bool is_bare = type_is_pointer(types, type_scalar(types, type));
    unsigned captures = is_bare ? effects_argument_captures(effects, call, index) : CAPTURE_ALL;
    if (result_may_hide_pointer(effects, call))
        captures |= captures >> CAPTURE_RESULT_SHIFT;
    if ((captures & CAPTURE_ADDRESS) == CAPTURE_IS_NULL &&
        !is_null_like_parameter(scan->function, operand_value(scan->function, call, index)))
        captures |= CAPTURE_ADDRESS; /* as in `scan_comparison` */
    bool frees = access & MEMORY_WRITE && effects_may(effects, scan->at, MAY_FREE) &&
                 !(effects_call_flags(effects, call, (Position)index) & ATTR_BIT(NOFREE));
    use(scan, origins,
        (captures & CAPTURE_ELSEWHERE) | access << USE_ACCESS_SHIFT | (frees ? USE_FREE : 0));
    return captures >> CAPTURE_RESULT_SHIFT & ~captures ? origins : 0;
}

static Origins origins_of_result(ConductScan *scan, const Value *call, Origins passed)
{
    if (!may_hold_pointer(call->type))
        return 0;
    /* A mask changes the address, and keeps the object. */
    ValueId returned = value_intrinsic(scan->function, call) == INTRINSIC_PTRMASK
                           ? operand(scan->function, call, 0)
                           : effects_returned_argument(scan->effects, call);
    if (id_exists(returned))
        return scan->origins[returned.index];
    passed &= ~FROM_PRIVATE;
    if (!(effects_call_flags(scan->effects, call, AT_RESULT) & ATTR_BIT(NOALIAS)))
        return passed | FROM_UNKNOWN;
    if (scan->next_bit == TRACKED_ARGUMENTS)
        return passed | FROM_OLD_OBJECT;
    Origins bit = (Origins)1 << scan->next_bit++;
    scan->allocations |= bit;
    return (passed & (FROM_TRACKED | FROM_UNTRACKED)) | bit | FROM_SHARED;
}

/* A callee that must make progress, and cannot, must return. A cycle of calls through this
 * function would pass through a callee, which rules out one that is `norecurse`. */
static Origins scan_call(ConductScan *scan, const Value *call)
{
    const CallEffects *callee = effects_of_call(scan->effects, call);
    const CallSite *site = call_site(scan->function, call);
    bool ends = callee->flags & (ATTR_BIT(WILLRETURN) | ATTR_BIT(MUSTPROGRESS));
    bool stays_out = callee->never_calls_back || callee->flags & ATTR_BIT(NORECURSE);
    does(scan,
         (callee->memory & ~ARGUMENT_MEMORY) | (callee->is_quiet && ends ? 0 : DOES_PROGRESS) |
             (callee->never_calls_back ? 0 : DOES_CALL_BACK) | (stays_out ? 0 : DOES_RECURSE));
    unsigned elsewhere = callee->memory >> 2 * MEMORY_OTHER & READ_WRITE;
    bool frees = elsewhere & MEMORY_WRITE && effects_may(scan->effects, scan->at, MAY_FREE);
    use(scan, FROM_UNKNOWN, elsewhere << USE_ACCESS_SHIFT | (frees ? USE_FREE : 0));

    Origins passed = 0;
    for (uint32_t i = 0; i < site->argument_count; i++)
        if (origins_of(scan, call, i) & ~FROM_PRIVATE)
            passed |= scan_argument(scan, call, i);
    /* Such a callee may go through a null that has no origin here, or in our callers. */
    if (callee->flags & ATTR_BIT(NULL_POINTER_IS_VALID) &&
        effects_differ_on_null(scan->effects, call))
        touch(scan, FROM_SHARED, callee->memory >> 2 * MEMORY_ARGUMENT & READ_WRITE);
    /* A `musttail` call hands on the variable arguments, pointers among them. */
    if (call->flags & FLAG_MUSTTAIL &&
        function_type_at(scan->function, scan->function->signature)->vararg)
        does(scan, callee->memory & ARGUMENT_MEMORY);
    if (site->intrinsic != INTRINSIC_ASSUME)
        escape_operands(scan, call, site->argument_count, call->operand_count - 1);
    if (intrinsic_moves_memory(site->intrinsic) && instruction_is_volatile(scan->function, call))
        use(scan, origins_of(scan, call, 0) | origins_of(scan, call, 1), CAPTURE_ADDRESS);
    /* To call through a pointer is to read the code that it points to. */
    Origins target = origins_of(scan, call, call->operand_count - 1);
    use(scan, target, USE_READ);
    if (target & scan->arguments)
        does(scan, callee->memory & MEMORY_AT(MEMORY_ARGUMENT, MEMORY_READ));
    return origins_of_result(scan, call, passed);
}

static void scan_return(ConductScan *scan, const Value *ret)
{
    does(scan, DOES_RETURN);
    if (!ret->operand_count)
        return;
    Origins origins = origins_of(scan, ret, 0);
    use(scan, origins, ESCAPE << CAPTURE_RESULT_SHIFT);
    scan->returned |= origins;
    if (origins & ~(scan->allocations | FROM_SHARED))
        does(scan, DOES_RETURN_ALIAS);
}

static Origins origins_of_operands(const ConductScan *scan, const Value *value)
{
    Origins origins = 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        origins |= origins_of(scan, value, i);
    return origins;
}

/* Notes what the value does with pointers, and gives its own origins. */
static inline Origins scan_value(ConductScan *scan, const Value *value)
{
    switch (value->op) {
    case OP_GEP:
    case OP_BITCAST:
    case OP_FREEZE:
    case OP_EXTRACTVALUE:
    case OP_EXTRACTELEMENT:
        return may_hold_pointer(value->type) ? origins_of(scan, value, 0) : 0;
    case OP_PHI:
    case OP_SELECT:
    case OP_ADDRSPACECAST:
    case OP_INSERTVALUE:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
        return may_hold_pointer(value->type) ? origins_of_operands(scan, value) : 0;
    case OP_ALLOCA:
        return FROM_PRIVATE;
    case OP_ICMP:
        scan_comparison(scan, value);
        return 0;
    case OP_PTRTOADDR:
        use(scan, origins_of(scan, value, 0), CAPTURE_ADDRESS);
        return 0;
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        scan_access(scan, value);
        break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_CALLBR:
        return scan_call(scan, value);
    case OP_RET:
        scan_return(scan, value);
        return 0;
    case OP_VA_ARG:
        touch(scan, origins_of(scan, value, 0), READ_WRITE);
        use(scan, origins_of(scan, value, 0), USE_READ | USE_WRITE);
        break;
    case OP_FENCE:
    case OP_CATCHPAD:
    case OP_CATCHRET:
        does(scan, MEMORY_ALL | (value->op == OP_FENCE ? 0 : DOES_CALL_BACK | DOES_RECURSE));
        use(scan, FROM_UNKNOWN, USE_READ | USE_WRITE | (value->op == OP_FENCE ? 0 : USE_FREE));
        __attribute__((fallthrough));
    default:
        escape_operands(scan, value, 0, value->operand_count);
    }
    return may_hold_pointer(value->type) ? FROM_UNKNOWN : 0;
}

static void scan_effects(ConductScan *scan, const Value *value, unsigned effects)
{
    if (effects & MAY_UNWIND && (value->op != OP_INVOKE || may_unwind_past(scan->function, value)))
        does(scan, DOES_UNWIND);
    bool progresses = effects & MAY_PROGRESS && !op_is_call(value->op);
    does(scan, (effects & MAY_FREE ? DOES_FREE : 0) | (effects & MAY_SYNC ? DOES_SYNC : 0) |
                   (progresses || effects & MAY_RETURN_TWICE ? DOES_PROGRESS : 0));
}

static Origins origins_of_constant(ConductScan *scan, const Value *constant)
{
    const Function *function = scan->function;
    switch (constant->op) {
    case OP_UNDEF:
    case OP_POISON:
        return 0;
    case OP_NULL:
        return null_is_valid(function, constant->type) ? FROM_UNKNOWN : 0;
    case OP_GLOBAL: {
        const Global *global = global_at(function->module, constant->global);
        return global->is_constant ? FROM_PRIVATE : FROM_OLD_OBJECT;
    }
    default:
        return scan_value(scan, constant);
    }
}

/* The callee owns the copy behind an `inalloca` or `preallocated` parameter, and may clobber it.
 * `writable` stands for a store on entry, and `initializes` for one before the return. */
static unsigned access_by_attrs(const AttrSet *parameter)
{
    if (parameter->flags & (ATTR_BIT(INALLOCA) | ATTR_BIT(PREALLOCATED)))
        return READ_WRITE;
    return parameter->flags & (ATTR_BIT(WRITABLE) | ATTR_BIT(INITIALIZES)) ? MEMORY_WRITE : 0;
}

static void scan_leaves(ConductScan *scan)
{
    const Function *function = scan->function;
    const Types *types = function->module->types;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        TypeId type = function->values[i].type;
        if (!may_hold_pointer(type))
            continue;
        if (type_is_pointer(types, type) && i < TRACKED_ARGUMENTS)
            scan->origins[i] = (Origins)1 << i;
        else if (type_at(types, type)->kind != TYPE_VECTOR || type_may_point(types, type))
            scan->origins[i] = FROM_UNTRACKED | FROM_UNKNOWN;
        scan->arguments |= scan->origins[i] & ~FROM_UNKNOWN;
        unsigned access = access_by_attrs(attrs_at(function->attrs, (Position)i));
        if (access) {
            scan->at = (ValueId){i};
            touch(scan, scan->origins[i], access);
            use(scan, scan->origins[i], access << USE_ACCESS_SHIFT);
        }
    }
    for (uint32_t i = function->instruction_end; i < function->value_count; i++)
        if (may_hold_pointer(function->values[i].type))
            scan->origins[i] = origins_of_constant(scan, &function->values[i]);
}

static void scan_body(ConductScan *scan, const Cfg *cfg)
{
    const Function *function = scan->function;
    bool returns_pointer = type_is_pointer(function->module->types, result_type(function));
    scan->next_bit =
        returns_pointer ? MIN_OF(function->argument_count, TRACKED_ARGUMENTS) : TRACKED_ARGUMENTS;
    for (uint32_t rank = 0; rank < cfg->reachable_count; rank++) {
        BlockId block = cfg->order[rank];
        uint32_t end = scan->live->ends[block.index];
        for (uint32_t i = block_at(function, block)->first; i < end; i++) {
            const Value *value = &function->values[i];
            if (value->op < OP_PTRTOINT || value->op == OP_BR)
                continue;
            scan->at = (ValueId){i};
            scan->origins[i] |= scan_value(scan, value);
            if (scan->effects->of_value[i] & ~(MAY_READ | MAY_WRITE))
                scan_effects(scan, value, scan->effects->of_value[i]);
        }
    }
}

/* Has a phi an operand, from round a cycle, with origins that it lacks? With `give_up`, each phi
 * gets every origin instead, which the next pass cannot add to. */
static bool widen_phis(ConductScan *scan, bool give_up)
{
    const Function *function = scan->function;
    bool grew = false;
    for (uint32_t block = 0; block < function->block_count; block++) {
        uint32_t i = function->blocks[block].first;
        for (; i < scan->live->ends[block] && function->values[i].op == OP_PHI; i++) {
            if (!may_hold_pointer(function->values[i].type))
                continue;
            grew |= (origins_of_operands(scan, &function->values[i]) & ~scan->origins[i]) != 0;
            scan->origins[i] |= give_up ? ~(Origins)0 : 0;
        }
    }
    return grew;
}

/* Once its provenance has escaped, a pointer may come back as any that we do not know. That goes
 * for variable arguments too, which are read from memory. Another thread, once it has been
 * signalled, may do anything with it. */
static void follow_escapes(ConductScan *scan)
{
    const Function *function = scan->function;
    unsigned later = scan->unknown_uses & ANY_ACCESS, reached = 0;
    if (scan->arguments & FROM_UNTRACKED || function_type_at(function, function->signature)->vararg)
        reached = later;
    scan->at = NO_VALUE;
    for (Origins rest = (scan->arguments | scan->allocations) & FROM_TRACKED; rest;
         rest &= rest - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(rest);
        unsigned escaped = scan->uses[bit] & CAPTURE_PROVENANCE;
        if (!escaped)
            continue;
        if ((scan->allocations & scan->returned) >> bit & 1)
            does(scan, DOES_RETURN_ALIAS);
        unsigned allowed = escaped == CAPTURE_READ_PROVENANCE ? USE_READ : ANY_ACCESS;
        use(scan, (Origins)1 << bit, (scan->does & DOES_SYNC ? ANY_ACCESS : later) & allowed);
        reached |= scan->arguments >> bit & 1 ? later & allowed : 0;
    }
    unsigned shared = scan->does >> 2 * MEMORY_OTHER;
    does(scan, MEMORY_AT(MEMORY_ARGUMENT, reached >> USE_ACCESS_SHIFT & shared & READ_WRITE));
}

bool conduct_add(Conduct *conduct, const Live *live, const Flow *flow, const CallGraph *graph,
                 Arena scratch, Trace *trace)
{
    const Function *function = live->effects->function;
    ConductScan scan = {function,
                        live->effects,
                        live,
                        graph,
                        NEW(&scratch, Origins, function->value_count),
                        .arena = &scratch,
                        .trace = trace,
                        .at = NO_VALUE,
                        .is_abandoned = conduct->is_abandoned};
    if (graph->nodes[function->id.index].is_recursive)
        does(&scan, DOES_RECURSE);
    scan_leaves(&scan);
    scan_body(&scan, &flow->cfg);
    bool has_cycle = flow->loops.count || flow->loops.has_irreducible;
    for (uint32_t pass = 1; has_cycle && widen_phis(&scan, false); pass++) {
        if (pass == MOST_PASSES)
            widen_phis(&scan, true);
        scan_body(&scan, &flow->cfg);
    }
    follow_escapes(&scan);

    uint32_t news = scan.does & ~conduct->does;
    conduct->does |= scan.does;
    for (uint32_t i = 0; i < function->argument_count && i < TRACKED_ARGUMENTS; i++) {
        news |= scan.uses[i] & ~conduct->uses[i];
        conduct->uses[i] |= scan.uses[i];
    }
    if (trace)
        conduct_explain(&scan, conduct);
    return news != 0;
}

Conduct conduct_unknown(void)
{
    Conduct conduct = {DOES_ALL, .is_abandoned = true};
    for (uint32_t i = 0; i < TRACKED_ARGUMENTS; i++)
        conduct.uses[i] = USE_ALL;
    return conduct;
}
