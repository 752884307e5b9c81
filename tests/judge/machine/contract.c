#include "machine/contract.h"

#include "machine/memory.h"

static Attr bits_breach(const Machine *machine, const AttrSet *set, Int bits)
{
    if (attrs_have(set, NONNULL) && machine_address_bits(machine, bits) == 0)
        return ATTR_NONNULL;
    if (bits & (((uint64_t)1 << set->align_log2) - 1))
        return ATTR_ALIGN;
    const AttrRange *range = set->range;
    if (range && low_bits(bits - range->first, range->width) >
                     low_bits(range->last - range->first, range->width))
        return ATTR_RANGE;
    return NO_BREACH;
}

Attr contract_poisons(const Machine *machine, const AttrSet *set, Datum datum)
{
    if (datum.state == POISON)
        return NO_BREACH;
    if (datum.state == UNDEF)
        datum = (Datum){.bits = set->range ? set->range->last + 1 : 0, .spread = 1};
    Attr attr = bits_breach(machine, set, datum.bits);
    return attr == NO_BREACH ? bits_breach(machine, set, datum.bits ^ datum.spread) : attr;
}

static Attr demands_definedness(const AttrSet *set)
{
    if (attrs_have(set, NOUNDEF))
        return ATTR_NOUNDEF;
    if (set->dereferenceable)
        return ATTR_DEREFERENCEABLE;
    return set->dereferenceable_or_null ? ATTR_DEREFERENCEABLE_OR_NULL : NO_BREACH;
}

Attr contract_forbids(const Machine *machine, const AttrSet *set, Datum datum)
{
    if (datum.state != DEFINED)
        return datum_is_ill_defined(datum) ? demands_definedness(set) : NO_BREACH;
    if (set->dereferenceable && !memory_holds(machine, datum, set->dereferenceable))
        return ATTR_DEREFERENCEABLE;
    if (set->dereferenceable_or_null && machine_address_bits(machine, datum.bits) &&
        !memory_holds(machine, datum, set->dereferenceable_or_null))
        return ATTR_DEREFERENCEABLE_OR_NULL;
    return NO_BREACH;
}

Datum contract_apply(Machine *machine, const AttrSet *set, Datum datum)
{
    if (set == &no_attrs)
        return datum;
    if (contract_poisons(machine, set, datum) != NO_BREACH)
        datum = POISON_DATUM;
    Attr attr = contract_forbids(machine, set, datum);
    if (attr != NO_BREACH)
        machine_stop(machine, UNDEFINED, attr_spelling[attr]);
    else if (datum.state == MURKY && demands_definedness(set) != NO_BREACH)
        machine_stop(machine, UNDECIDED, "a value that must be defined was computed from undef");
    return datum;
}

static Attr function_breach(const AttrSet *set, const Conduct *conduct, Ending ending)
{
    if (attrs_have(set, WILLRETURN) && (ending != RETURNED && ending != UNWOUND))
        return ATTR_WILLRETURN;
    if (attrs_have(set, NORETURN) && ending == RETURNED)
        return ATTR_NORETURN;
    if (attrs_have(set, NOUNWIND) && ending == UNWOUND)
        return ATTR_NOUNWIND;
    if (attrs_have(set, NOFREE) && conduct->freed)
        return ATTR_NOFREE;
    if (attrs_have(set, NOSYNC) && conduct->synced)
        return ATTR_NOSYNC;
    if (attrs_have(set, NORECURSE) && conduct->recursed)
        return ATTR_NORECURSE;
    return set->memory_denied & conduct->memory ? ATTR_MEMORY : NO_BREACH;
}

static Attr parameter_breach(const AttrSet *set, const ParameterConduct *conduct)
{
    if (attrs_have(set, READNONE) && conduct->access)
        return ATTR_READNONE;
    if (attrs_have(set, READONLY) && conduct->access & MEMORY_WRITE)
        return ATTR_READONLY;
    if (attrs_have(set, WRITEONLY) && conduct->access & MEMORY_READ)
        return ATTR_WRITEONLY;
    if (attrs_have(set, NOFREE) && conduct->freed)
        return ATTR_NOFREE;
    /* By objects rather than bytes: that calls too many runs undefined, never too few. */
    if (attrs_have(set, NOALIAS) && conduct->access && conduct->alias_access &&
        (conduct->access | conduct->alias_access) & MEMORY_WRITE)
        return ATTR_NOALIAS;
    return set->captures_denied & conduct->captures ? ATTR_CAPTURES : NO_BREACH;
}

static bool is_fresh(const Machine *machine, const Frame *frame, Datum pointer)
{
    const Object *object = memory_object(machine, pointer);
    if (!object || pointer.state != DEFINED)
        return true;
    if (pointer.object < frame->first_object || object->is_shared)
        return false;
    uint32_t older_cells = machine->memory.objects[frame->first_object].first_cell;
    for (uint32_t i = 0; object->is_stored && i < older_cells; i++)
        if (machine->memory.cells[i].object == pointer.object)
            return false;
    return true;
}

/* Callers use the argument in place of the result, so the argument must refine it. */
static bool stands_for(Datum argument, Datum result)
{
    if (result.state != DEFINED)
        return result.state == POISON || argument.state != POISON;
    return argument.state == DEFINED && argument.bits == result.bits &&
           argument.object == result.object;
}

Breach contract_conduct(const Machine *machine, const Frame *frame, const AttrList *attrs,
                        Ending ending)
{
    Attr attr = function_breach(attrs->function, &frame->conduct, ending);
    if (attr != NO_BREACH)
        return (Breach){attr, AT_FUNCTION};
    for (uint32_t i = 0; i < MIN_OF(frame->argument_count, attrs->parameter_count); i++) {
        const AttrSet *set = attrs->parameters[i];
        attr = parameter_breach(set, &frame->conduct.parameters[i]);
        if (ending == RETURNED && attrs_have(set, RETURNED) &&
            !stands_for(frame->values[i], frame->result))
            attr = ATTR_RETURNED;
        if (attr != NO_BREACH)
            return (Breach){attr, (Position)i};
    }
    bool aliases = ending == RETURNED && attrs_have(attrs->result, NOALIAS) &&
                   !is_fresh(machine, frame, frame->result);
    return (Breach){aliases ? ATTR_NOALIAS : NO_BREACH, AT_RESULT};
}
