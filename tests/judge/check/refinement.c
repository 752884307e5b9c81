#include "check/refinement.h"

/* Objects that a run makes have other numbers and addresses after a rewrite. */
static bool is_made(const Machine *machine, uint8_t object)
{
    return object >= machine->input_objects && object != CODE_OBJECT;
}

static bool refines(const Machine *source, Datum before, Datum after)
{
    if (before.state != DEFINED)
        return before.state != UNDEF || after.state != POISON;
    if (after.state != DEFINED)
        return !datum_is_ill_defined(after);
    if (is_made(source, before.object))
        return is_made(source, after.object);
    return before.bits == after.bits && before.object == after.object;
}

static Datum cell_datum(Cell cell)
{
    return (Datum){
        .bits = cell.bits, .spread = cell.spread, .state = cell.state, .object = cell.object};
}

static void check_memory(const Machine *source, const Machine *target, const char *kind,
                         Verdict *verdict)
{
    const Function *function = source->frames->function;
    for (uint64_t i = 1; i < source->input_objects; i++)
        if (source->memory.objects[i].life != target->memory.objects[i].life)
            condemn(verdict, kind, function, "only one of the two frees object %u", i);
    if (!memcmp(source->memory.cells, target->memory.cells, source->input_cells * sizeof(Cell)))
        return;
    for (uint64_t i = 0; i < source->input_cells; i++) {
        Datum before = cell_datum(source->memory.cells[i]);
        Datum after = cell_datum(target->memory.cells[i]);
        if (!refines(source, before, after))
            condemn(verdict, kind, function, "byte %u of memory was %x and is %x", i, before,
                    after);
    }
}

void check_refinement(const Machine *source, const Machine *target, const char *kind,
                      Verdict *verdict)
{
    const Function *function = source->frames->function;
    if (source->chose || target->ending == UNDECIDED)
        return;
    if (source->ending != target->ending) {
        condemn(verdict, kind, function, "the input %s, but the output %s: %s",
                ending_spelling[source->ending], ending_spelling[target->ending],
                target->reason ? target->reason : "");
        return;
    }
    for (uint64_t i = 0; i < MIN_OF(source->event_count, target->event_count); i++)
        if (!refines(source, source->events[i], target->events[i]))
            condemn(verdict, kind, function, "event %u was %x and is %x", i, source->events[i],
                    target->events[i]);
    if (source->ending == ENDLESS)
        return;
    if (source->event_count != target->event_count)
        condemn(verdict, kind, function, "the outside world sees another number of events");
    if (source->ending == RETURNED && !refines(source, source->result, target->result))
        condemn(verdict, kind, function, "the result was %x and is %x", source->result,
                target->result);
    check_memory(source, target, kind, verdict);
}
