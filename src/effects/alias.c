#include "effects/alias.h"

#include "effects/object.h"
#include "effects/tbaa.h"
#include "ir/uses.h"

enum { MOST_WRITES = 96, MOST_DERIVED = 128, MOST_USES = 512 };

struct Aliases {
    const Effects *effects;
    const Function *function;
    const Flow *flow;
    Arena *arena;
    Trace *trace;
    Tbaa tbaa;
    Uses uses;
    Map privacy; /* by object: whether it is private */

    /* What may write or synchronise in any loop, in the order of the loops' blocks. */
    VEC(ValueId) writes;
    uint32_t *first_write, *write_end; /* by BlockId */
};

/* What a load reads. */
typedef struct {
    const Value *load;
    ValueId object;
    unsigned reasons; /* a bit for each Reason that has kept a write away from it */
} Read;

typedef enum { BY_OBJECT, BY_OFFSET, BY_TYPE, BY_PRIVACY, BY_CALL_MEMORY, REASONS } Reason;

static const Rule reason_rules[REASONS] = {
    RULE_WRITES_OTHER_OBJECT, RULE_WRITES_OTHER_BYTES,    RULE_WRITES_OTHER_TYPE,
    RULE_ADDRESS_IS_PRIVATE,  RULE_CALLS_WRITE_ELSEWHERE,
};

Aliases *aliases_new(const Effects *effects, const Flow *flow, Arena *arena, Trace *trace)
{
    Aliases *aliases = NEW_RAW(arena, Aliases, 1);
    *aliases = (Aliases){effects, effects->function, flow, arena, trace};
    aliases->tbaa = (Tbaa){.module = effects->function->module, .arena = arena};
    return aliases;
}

static void list_writes_of(Aliases *aliases, BlockId id)
{
    const Block *block = block_at(aliases->function, id);
    aliases->first_write[id.index] = aliases->writes.count;
    if (aliases->effects->of_block[id.index] & (MAY_WRITE | MAY_SYNC)) {
        for (ValueId at = {block->first}; at.index < block->end; at.index++) {
            if (effects_may(aliases->effects, at, MAY_WRITE | MAY_SYNC))
                vec_push(aliases->arena, &aliases->writes, at);
        }
    }
    aliases->write_end[id.index] = aliases->writes.count;
}

static void list_writes(Aliases *aliases)
{
    const LoopForest *loops = &aliases->flow->loops;
    aliases->first_write = NEW_RAW(aliases->arena, uint32_t, aliases->function->block_count);
    aliases->write_end = NEW_RAW(aliases->arena, uint32_t, aliases->function->block_count);
    for (uint32_t l = 0; l < loops->count; l = loops->loops[l].end) {
        for (uint32_t i = 0; i < loops->loops[l].blocks.count; i++)
            list_writes_of(aliases, loops->loops[l].blocks.items[i]);
    }
}

typedef enum { USE_HARMLESS, USE_DERIVES, USE_LEAKS } UseKind;

static UseKind kind_of_use(const Aliases *aliases, Use use)
{
    enum { PROVENANCE = CAPTURE_PROVENANCE | CAPTURE_PROVENANCE << CAPTURE_RESULT_SHIFT };
    const Value *user = value_at(aliases->function, use.user);
    if (user->op == OP_LOAD || user->op == OP_ICMP || (user->op == OP_STORE && use.operand == 1))
        return USE_HARMLESS;
    if (user->op == OP_GEP || user->op == OP_BITCAST || user->op == OP_PHI || user->op == OP_SELECT)
        return value_is_pointer(aliases->function, use.user) ? USE_DERIVES : USE_LEAKS;
    if (op_is_call(user->op) && use.operand < call_site(aliases->function, user)->argument_count &&
        !(effects_argument_captures(aliases->effects, user, use.operand) & PROVENANCE))
        return USE_HARMLESS;
    return USE_LEAKS;
}

static bool is_listed(const ValueId *list, uint32_t count, ValueId value)
{
    while (count && !id_equal(list[count - 1], value))
        count--;
    return count > 0;
}

static bool never_leaks(const Aliases *aliases, ValueId object)
{
    ValueId derived[MOST_DERIVED] = {object};
    uint32_t count = 1, steps = 0;
    for (uint32_t d = 0; d < count; d++) {
        UseList uses = uses_of(&aliases->uses, derived[d]);
        if ((steps += uses.count) > MOST_USES)
            return false;
        for (uint32_t i = 0; i < uses.count; i++) {
            UseKind kind = kind_of_use(aliases, uses.items[i]);
            ValueId user = uses.items[i].user;
            if (kind == USE_HARMLESS || (kind == USE_DERIVES && is_listed(derived, count, user)))
                continue;
            if (kind == USE_LEAKS || count == MOST_DERIVED ||
                !id_equal(object_of(aliases->function, user), object))
                return false;
            derived[count++] = user;
        }
    }
    return true;
}

/* Is the object local, with no pointer to it but those of which `object_of` says so? */
static bool is_private(Aliases *aliases, ValueId object)
{
    if (!id_exists(object) || !object_is_local(aliases->effects, object))
        return false;
    if (!aliases->uses.first)
        aliases->uses = uses_build(aliases->function, aliases->arena);
    uint32_t *known = map_entry(&aliases->privacy, aliases->arena, object.index);
    if (*known == MAP_ABSENT)
        *known = never_leaks(aliases, object);
    return *known;
}

static bool kept_away(Read *read, Reason reason)
{
    read->reasons |= 1U << reason;
    return true;
}

static bool is_other_object(Aliases *aliases, Read *read, ValueId pointer)
{
    ValueId object = object_of(aliases->function, pointer);
    if (objects_are_distinct(aliases->effects, read->object, object))
        return kept_away(read, BY_OBJECT);
    return !id_equal(read->object, object) && is_private(aliases, read->object) &&
           kept_away(read, BY_PRIVACY);
}

/* The bytes of an access, as a small constant offset from some pointer. */
typedef struct {
    ValueId base;
    int64_t first, end;
} Span;

static Span span_of(const Function *function, const Value *access)
{
    enum { MOST_STEPS = 6, FARTHEST = 1 << 24 };
    const Type *type = function_type_at(function, access_type(function, access));
    Span span = {access_address(function, access), 0, 0};
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        const Value *gep = value_at(function, span.base);
        if (gep->op != OP_GEP || !(gep->flags & FLAG_CONSTANT_OFFSET) ||
            gep->gep.offset > FARTHEST || gep->gep.offset < -FARTHEST ||
            function_type_at(function, gep->type)->index_width < 32)
            break;
        span.first += gep->gep.offset;
        span.base = operand(function, gep, 0);
    }
    if (!type->has_size || type->size > FARTHEST)
        return (Span){NO_VALUE, 0, 0};
    span.end = span.first + (int64_t)type->size;
    return span;
}

bool accesses_coincide(const Function *function, const Value *a, const Value *b)
{
    if (!access_is_plain(function, a) || !access_is_plain(function, b) ||
        !id_equal(access_type(function, a), access_type(function, b)))
        return false;
    Span first = span_of(function, a), second = span_of(function, b);
    return id_exists(first.base) && id_equal(first.base, second.base) &&
           first.first == second.first;
}

/* The common base must be the same on every round. */
static bool is_other_bytes(const Aliases *aliases, const Read *read, const Value *store,
                           LoopId loop)
{
    Span loaded = span_of(aliases->function, read->load),
         stored = span_of(aliases->function, store);
    return id_exists(loaded.base) && id_equal(loaded.base, stored.base) &&
           (loaded.end <= stored.first || stored.end <= loaded.first) &&
           !loop_contains(&aliases->flow->loops, loop,
                          value_at(aliases->function, loaded.base)->block);
}

static bool store_misses(Aliases *aliases, Read *read, const Value *store, LoopId loop)
{
    if (is_other_bytes(aliases, read, store, loop))
        return kept_away(read, BY_OFFSET);
    return is_other_object(aliases, read, access_address(aliases->function, store)) ||
           (tbaa_keeps_apart(&aliases->tbaa, read->load->access.tbaa, store->access.tbaa) &&
            kept_away(read, BY_TYPE));
}

static bool call_misses(Aliases *aliases, Read *read, const Value *call)
{
    enum {
        ELSEWHERE = MEMORY_AT(MEMORY_OTHER, MEMORY_WRITE) | MEMORY_AT(MEMORY_ERRNO, MEMORY_WRITE)
    };
    const Function *function = aliases->function;
    if ((effects_of_call(aliases->effects, call)->memory & ELSEWHERE) &&
        !(is_private(aliases, read->object) && kept_away(read, BY_PRIVACY)))
        return false;
    const CallSite *site = call_site(function, call);
    if (site->argument_count > MOST_WRITES || (site->bundle_count && !site->intrinsic))
        return false;
    for (uint32_t i = 0; i < site->argument_count; i++) {
        ValueId argument = operand(function, call, i);
        if (type_may_point(function->module->types, value_at(function, argument)->type) &&
            (effects_argument_access(aliases->effects, call, i) & MEMORY_WRITE) &&
            !is_other_object(aliases, read, argument))
            return false;
    }
    return kept_away(read, BY_CALL_MEMORY);
}

/* After a synchronisation, the writes of other threads show; after `setjmp`, later ones do. */
static bool misses(Aliases *aliases, Read *read, ValueId write, LoopId loop)
{
    const Value *value = value_at(aliases->function, write);
    if (effects_may(aliases->effects, write, MAY_RETURN_TWICE))
        return false;
    if (effects_may(aliases->effects, write, MAY_SYNC) &&
        !(is_private(aliases, read->object) && kept_away(read, BY_PRIVACY)))
        return false;
    if (op_is_call(value->op))
        return value_intrinsic(aliases->function, value) != INTRINSIC_STACKRESTORE &&
               call_misses(aliases, read, value);
    return value->op != OP_LOAD && id_exists(access_address(aliases->function, value)) &&
           store_misses(aliases, read, value, loop);
}

/* What is read through a `noalias` argument may only be written through it. */
static bool is_never_written(const Aliases *aliases, const Read *read)
{
    if ((read->load->flags & FLAG_INVARIANT) || !id_exists(read->object))
        return read->load->flags & FLAG_INVARIANT;
    const Value *object = value_at(aliases->function, read->object);
    if (object->op == OP_GLOBAL)
        return global_at(aliases->function->module, object->global)->is_constant;
    if (object->op != OP_ARGUMENT || !object_is_local(aliases->effects, read->object))
        return false;
    const AttrSet *set = attrs_at(aliases->function->attrs, (Position)read->object.index);
    return attrs_have(set, NOALIAS) && attrs_have(set, READONLY) && !attrs_have(set, BYVAL);
}

static Read read_of(const Aliases *aliases, ValueId load)
{
    const Value *value = value_at(aliases->function, load);
    return (Read){value, object_of(aliases->function, operand(aliases->function, value, 0)), 0};
}

/* The first instruction of the loop but `except` that may change what is read, the load itself if
 * it is volatile or atomic, or NO_VALUE. */
static ValueId first_change(Aliases *aliases, Read *read, LoopId loop, ValueId except)
{
    if ((read->load->flags & FLAG_VOLATILE) || read->load->access.ordering != NOT_ATOMIC)
        return value_id(aliases->function, read->load);
    if (is_never_written(aliases, read))
        return NO_VALUE;
    if (!aliases->first_write)
        list_writes(aliases);
    BlockList blocks = loop_at(&aliases->flow->loops, loop)->blocks;
    uint32_t first = aliases->first_write[blocks.items[0].index];
    for (uint32_t w = first; w < aliases->write_end[blocks.items[blocks.count - 1].index]; w++) {
        ValueId write = aliases->writes.items[w];
        if (w - first >= MOST_WRITES ||
            (!id_equal(write, except) && !misses(aliases, read, write, loop)))
            return write;
    }
    return NO_VALUE;
}

static void note_reasons(const Aliases *aliases, const Read *read, Rule rule)
{
    ValueId load = value_id(aliases->function, read->load);
    trace_rule(aliases->trace, rule, load);
    for (unsigned reason = 0; aliases->trace && reason < REASONS; reason++) {
        if (read->reasons >> reason & 1)
            trace_rule(aliases->trace, reason_rules[reason], load);
    }
}

bool aliases_load_is_fixed(Aliases *aliases, ValueId load, LoopId loop)
{
    Read read = read_of(aliases, load);
    if (id_exists(first_change(aliases, &read, loop, NO_VALUE)))
        return false;
    bool is_constant = aliases->trace && is_never_written(aliases, &read);
    note_reasons(aliases, &read, is_constant ? RULE_READS_CONSTANT : RULE_LOOP_LEAVES_MEMORY);
    return true;
}

ValueId aliases_only_store(Aliases *aliases, ValueId load, LoopId loop)
{
    const Function *function = aliases->function;
    ValueId base = span_of(function, value_at(function, load)).base;
    if (!id_exists(base) ||
        loop_contains(&aliases->flow->loops, loop, value_at(function, base)->block))
        return NO_VALUE;
    Read read = read_of(aliases, load);
    ValueId store = first_change(aliases, &read, loop, NO_VALUE);
    if (!id_exists(store) || !accesses_coincide(function, read.load, value_at(function, store)) ||
        id_exists(first_change(aliases, &read, loop, store)))
        return NO_VALUE;
    note_reasons(aliases, &read, RULE_LOOP_HAS_ONE_STORE);
    return store;
}

ValueId aliases_value_on_entry(Aliases *aliases, ValueId load, LoopId loop)
{
    enum { MOST_STEPS = 64 };
    const Function *function = aliases->function;
    Read read = read_of(aliases, load);
    uint32_t steps = 0;
    for (BlockId block = loop_at(&aliases->flow->loops, loop)->entering; id_exists(block);) {
        for (ValueId at = {block_at(function, block)->end};
             at.index-- > block_at(function, block)->first;) {
            const Value *value = value_at(function, at);
            if (value->op == OP_STORE && accesses_coincide(function, read.load, value))
                return operand(function, value, 0);
            if (++steps == MOST_STEPS || id_equal(at, span_of(function, read.load).base) ||
                (effects_may(aliases->effects, at, MAY_WRITE | MAY_SYNC) &&
                 !misses(aliases, &read, at, loop)))
                return NO_VALUE;
        }
        BlockList sources = cfg_predecessors(&aliases->flow->cfg, block);
        block = sources.count == 1 ? sources.items[0] : NO_BLOCK;
    }
    return NO_VALUE;
}
