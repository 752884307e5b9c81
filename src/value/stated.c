#include "value/stated.h"

#include "ir/gep.h"

/* An object never wraps round the end of the address space, and nor does the address past it. */
static Known object_address(unsigned width, bool nonnull, uint64_t size, unsigned align_log2)
{
    Int mask = int_mask(width), low = int_mask(MIN_OF(align_log2, width));
    if (!nonnull && !size && !low)
        return known_nothing(width);
    Known known = {
        range_unsigned(nonnull ? (low + 1) & mask : 0, (mask - MIN_OF(size, mask)) & ~low, width),
        {low, 0},
        1,
        1};
    known_settle(&known);
    return known;
}

static uint64_t size_of(const Function *function, TypeId id)
{
    const Type *type = function_type_at(function, id);
    return type->has_size ? type->size : 0;
}

static Known of_slot(const Function *function, const Value *slot, unsigned width, Trace *trace)
{
    Int count = 1;
    if (slot->operand_count && !value_as_int(function, operand(function, slot, 0), &count))
        count = 0;
    uint64_t size = count ? size_of(function, slot->slot.type) : 0;
    return because(
        trace, RULE_RANGE_OF_OBJECT,
        object_address(width, !null_is_valid(function, slot->type), size, slot->slot.align_log2));
}

/* The low bits of a function's address may be used for other ends, and an alias may name any
 * expression. A declaration does not tell the size of an object. */
static Known of_global(const Function *function, const Value *value, unsigned width, Trace *trace)
{
    const Global *global = global_at(function->module, value->global);
    if (global->is_absolute || global->kind > GLOBAL_FUNCTION)
        return known_nothing(width);
    bool is_variable = global->kind == GLOBAL_VARIABLE;
    bool nonnull = global->linkage != LINKAGE_EXTERN_WEAK && !null_is_valid(function, value->type);
    bool has_size =
        is_variable && global->is_defined && !global_is_replaceable(function->module, global);
    return because(trace, RULE_RANGE_OF_OBJECT,
                   object_address(width, nonnull,
                                  has_size ? size_of(function, global->content_type) : 0,
                                  is_variable && global->has_align ? global->align_log2 : 0));
}

/* A value that breaks one of these attributes is poison, or the run is undefined. */
static Known of_attrs(const Function *function, const Value *value, const AttrSet *set,
                      unsigned width)
{
    if (type_int_width(value->type)) {
        if (!set->range || set->range->width != width)
            return known_nothing(width);
        return known_of_range(range_wrapping(set->range->first, set->range->last, width));
    }
    bool nonnull =
        attrs_have(set, NONNULL) || (set->dereferenceable && !null_is_valid(function, value->type));
    return object_address(width, nonnull,
                          MAX_OF(set->dereferenceable, set->dereferenceable_or_null),
                          set->align_log2);
}

static const Attr bounding_attrs[] = {ATTR_RANGE, ATTR_NONNULL, ATTR_ALIGN, ATTR_DEREFERENCEABLE,
                                      ATTR_DEREFERENCEABLE_OR_NULL};

static Known of_argument(const Values *values, const Value *value, unsigned width, Trace *trace)
{
    const Function *function = values->function;
    Position position = (Position)value_id(function, value).index;
    const AttrSet *set = attrs_at(values->own, position);
    for (size_t i = 0; trace && i < COUNT_OF(bounding_attrs); i++) {
        Attr attr = bounding_attrs[i];
        if (!(attrs_stated(set) >> attr & 1))
            continue;
        AttrSet deduced = attrs_beyond(set, attrs_at(function->attrs, position));
        if (attrs_stated(&deduced) >> attr & 1)
            trace_cite(trace, topic_of_attr(function->id, NO_VALUE, position, attr));
        else
            trace_rule(trace, RULE_RANGE_STATED, NO_VALUE);
    }
    return of_attrs(function, value, set, width);
}

static Known of_vscale(const Function *function, unsigned width, Trace *trace)
{
    const RareAttrs *rare = function->attrs->function->rare;
    Int max = rare && rare->vscale_max ? rare->vscale_max : int_mask(width);
    Int min = rare && rare->vscale_min ? rare->vscale_min : 1;
    return because(trace, RULE_RANGE_STATED,
                   known_of_range(range_unsigned(min, MIN_OF(max, int_mask(width)), width)));
}

static Known of_call(const Values *values, const Value *call, unsigned width, Trace *trace)
{
    if (value_intrinsic(values->function, call) == INTRINSIC_VSCALE)
        return of_vscale(values->function, width, trace);
    AttrSet set = effects_call_attrs(values->effects, call, AT_RESULT);
    for (size_t i = 0; trace && i < COUNT_OF(bounding_attrs); i++)
        if (attrs_stated(&set) >> bounding_attrs[i] & 1)
            effects_cite_attr(values->effects, call, AT_RESULT, bounding_attrs[i], trace);
    if (effects_differ_on_null(values->effects, call))
        set.dereferenceable = 0;
    return of_attrs(values->function, call, &set, width);
}

/* ---- Constant tables ---- */

enum { MOST_TABLE_STEPS = 4, MOST_TABLE_ENTRIES = 1024 };

/* An address that is `offset` plus a multiple of `stride` bytes into a global. */
typedef struct {
    const Global *global;
    int64_t offset;
    uint64_t stride;
} TableAddress;

/* Adds one GEP. Unless it stays within the object, the address may go all the way round, and then
 * only the power of two in a scale survives. With `nusw` alone, a chain of GEPs can do that. */
static bool add_table_step(const Function *function, const Value *gep, TableAddress *address)
{
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);) {
        Int index = 1;
        if (id_exists(term.index) && !value_as_int(function, term.index, &index)) {
            uint64_t scale = gep->flags & FLAG_INBOUNDS ? term.scale : term.scale & -term.scale;
            address->stride = (uint64_t)int_gcd(address->stride, scale);
            continue;
        }
        SignedInt count =
            id_exists(term.index)
                ? int_signed(index, type_int_width(value_at(function, term.index)->type))
                : 1;
        if (term.scale > LARGEST_KEPT_TABLE || count > LARGEST_KEPT_TABLE ||
            count < -LARGEST_KEPT_TABLE)
            return false;
        address->offset += (int64_t)count * (int64_t)term.scale;
    }
    return !walk.failed && address->stride <= LARGEST_KEPT_TABLE;
}

static bool find_table(const Function *function, const Value *load, TableAddress *address)
{
    const Value *steps[MOST_TABLE_STEPS], *base = operand_value(function, load, 0);
    unsigned count = 0;
    for (; base->op == OP_GEP && count < MOST_TABLE_STEPS; base = operand_value(function, base, 0))
        steps[count++] = base;
    if (base->op != OP_GLOBAL || function_type_at(function, base->type)->index_width < 32)
        return false;
    *address = (TableAddress){global_at(function->module, base->global), 0, 0};
    if (!address->global->bytes || !address->global->is_constant ||
        global_is_replaceable(function->module, address->global))
        return false;
    while (count)
        if (!add_table_step(function, steps[--count], address))
            return false;
    return address->offset > INT32_MIN && address->offset < INT32_MAX;
}

static Int read_entry(const uint8_t *bytes, unsigned size, bool big_endian)
{
    Int bits = 0;
    for (unsigned i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

/* It covers nearly all numbers in both readings, as a table of a hash or a cipher soon does. */
static bool is_scattered(Range range)
{
    Int nearly_all = int_mask(range.width) - int_mask(range.width - 4);
    return range.width >= 32 && range.umax - range.umin > nearly_all &&
           (Int)range.smax - (Int)range.smin > nearly_all;
}

/* A load through an address based on a global reads within it, or is undefined. An `i24` has a
 * byte of padding at its end, which is within it and not among the bytes that are kept. */
static Known of_table(const Function *function, const Value *load, unsigned width, Trace *trace)
{
    TableAddress address;
    if (width % 8 || !find_table(function, load, &address))
        return known_nothing(width);
    const Type *table = function_type_at(function, address.global->content_type);
    if (table->size != table->stride)
        return known_nothing(width);
    int64_t last = (int64_t)table->size - width / 8;
    int64_t stride = (int64_t)address.stride, first = address.offset;
    if (stride)
        first = (first % stride + stride) % stride;
    else
        stride = LARGEST_KEPT_TABLE;
    if (first < 0 || first > last || (last - first) / stride >= MOST_TABLE_ENTRIES)
        return known_nothing(width);

    bool big_endian = function->module->types->layout.big_endian;
    Known known = known_empty(width);
    for (int64_t offset = first; offset <= last; offset += stride) {
        Int bits = read_entry(address.global->bytes + offset, width / 8, big_endian);
        known.range = range_union(known.range, range_constant(bits, width));
        known.bits = bits_union(known.bits, bits_constant(bits, width));
        if (!(known.bits.zeros | known.bits.ones) && is_scattered(known.range))
            return known_nothing(width);
    }
    known.unsigned_factor = known.signed_factor = 1;
    known_settle(&known);
    return because(trace, RULE_RANGE_OF_TABLE, known);
}

static Known of_load(const Function *function, const Value *load, unsigned width, Trace *trace)
{
    Known known = type_int_width(load->type) && !(load->flags & FLAG_VOLATILE)
                      ? of_table(function, load, width, trace)
                      : known_nothing(width);
    if (load->access.promises) {
        Known promised = of_attrs(function, load, load_promises(function, load), width);
        known_intersect(&known, &promised);
        trace_rule(trace, RULE_RANGE_STATED, NO_VALUE);
    }
    return known;
}

Known known_as_stated(const Values *values, ValueId id, Trace *trace)
{
    const Function *function = values->function;
    const Value *value = value_at(function, id);
    unsigned width = values_width(values, id);
    switch (value->op) {
    case OP_INT:
        return known_constant(function->integers[value->integer], width);
    case OP_NULL:
        return known_constant(0, width);
    case OP_POISON:
        return known_empty(width);
    case OP_ARGUMENT:
        return of_argument(values, value, width, trace);
    case OP_GLOBAL:
        return of_global(function, value, width, trace);
    case OP_ALLOCA:
        return of_slot(function, value, width, trace);
    case OP_LOAD:
        return of_load(function, value, width, trace);
    case OP_CALL:
    case OP_INVOKE:
        return of_call(values, value, width, trace);
    default:
        return known_nothing(width);
    }
}
