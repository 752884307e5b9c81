#include "check/witness.h"

static bool may_halt(const Machine *machine)
{
    for (uint32_t depth = 0; depth < machine->depth; depth++)
        if (attrs_have(machine->frames[depth].function->attrs->function, WILLRETURN))
            return false;
    return true;
}

/* Later undefined behaviour would void the suspicion, so the run stops as soon as it may. */
static void suspect(Witness *witness, Suspicion suspicion)
{
    if (witness->machine->forgives && !suspicion.is_certain)
        return;
    if (!witness->suspicion.question || (suspicion.is_certain && !witness->suspicion.is_certain))
        witness->suspicion = suspicion;
    witness->machine->wants_halt = may_halt(witness->machine);
}

static void suspect_probe(Witness *witness, const Frame *frame, const Probe *probe, Datum seen)
{
    suspect(witness, (Suspicion){.question = probe->question,
                                 .function = frame->function,
                                 .probe = probe,
                                 .seen = {seen, frame->values[probe->other.index]},
                                 .is_certain = probe->is_unconditional &&
                                               witness->machine->forgives && frame->depth == 0});
}

static void run_probes(Witness *witness, Visit *visit, const Probe *probe)
{
    const Frame *frame = visit->moment.frame;
    for (; probe && !witness->suspicion.question; probe = probe->next)
        if (!probe_holds(probe, witness->machine, &visit->moment))
            suspect_probe(witness, frame, probe, frame->values[probe->subject.index]);
}

/* Each of `wanted` must have run after step `since`, or be part of a cycle that never ends. */
static void expect_runs(Witness *witness, const Visit *visit, const char *question, ValueId from,
                        uint32_t wanted, uint32_t since)
{
    const Machine *machine = witness->machine;
    if (machine->ending == ENDLESS)
        since = MIN_OF(since, machine->cycle_start + 1);
    for (; wanted; wanted &= wanted - 1) {
        ValueId value = visit->watch->watched[__builtin_ctz(wanted)];
        if (visit->moment.frame->last_run[value.index] < since)
            suspect(witness, (Suspicion){.question = question,
                                         .function = visit->watch->function,
                                         .from = from,
                                         .missing = value});
    }
}

static const Station *calling_station(const Witness *witness, const Frame *frame)
{
    const Watch *caller = frame->call ? witness->visits[frame->depth - 1].watch : NULL;
    return caller ? &caller->stations[value_id(caller->function, frame->call).index] : NULL;
}

static Attr value_breach(const Machine *machine, const AttrSet *set, Datum datum)
{
    Attr attr = contract_poisons(machine, set, datum);
    return attr == NO_BREACH ? contract_forbids(machine, set, datum) : attr;
}

static Breach entry_breach(const Machine *machine, const Frame *frame, const AttrList *attrs)
{
    for (Position i = 0; i < (Position)frame->argument_count; i++) {
        Attr attr = value_breach(machine, attrs_at(attrs, i), frame->values[i]);
        if (attr != NO_BREACH)
            return (Breach){attr, i};
    }
    return (Breach){NO_BREACH, AT_FUNCTION};
}

static Breach exit_breach(const Machine *machine, const Frame *frame, const AttrList *attrs,
                          Ending ending)
{
    Attr attr =
        ending == RETURNED ? value_breach(machine, attrs->result, frame->result) : NO_BREACH;
    return attr != NO_BREACH ? (Breach){attr, AT_RESULT}
                             : contract_conduct(machine, frame, attrs, ending);
}

/* LLVM takes `dereferenceable` on a parameter to last for the whole call, so ours must. */
static Breach lasting_breach(const Machine *machine, const Frame *frame, const AttrList *attrs)
{
    for (Position i = 0; i < (Position)frame->argument_count; i++) {
        const AttrSet *set = attrs_at(attrs, i), *stated = attrs_at(frame->function->attrs, i);
        Attr attr = contract_forbids(machine, set, frame->values[i]);
        if (attr != NO_BREACH && !stated->dereferenceable && !stated->dereferenceable_or_null)
            return (Breach){attr, i};
    }
    return (Breach){NO_BREACH, AT_FUNCTION};
}

static void suspect_breach(Witness *witness, const Frame *frame, const AttrList *attrs,
                           bool is_of_call, Breach breach)
{
    if (breach.attr == NO_BREACH)
        return;
    const Function *function = (frame - is_of_call)->function;
    Datum seen = breach.position >= 0 ? frame->values[breach.position] : frame->result;
    suspect(witness, (Suspicion){.question = attr_spelling[breach.attr],
                                 .function = function,
                                 .seen = {seen},
                                 .attrs = attrs,
                                 .breach = breach,
                                 .from = is_of_call ? value_id(function, frame->call) : NO_VALUE});
}

static void on_enter(void *context, const Frame *frame)
{
    Witness *witness = context;
    const Machine *machine = witness->machine;
    Visit *visit = &witness->visits[frame->depth];
    const Station *call = calling_station(witness, frame);
    if (call && call->call_attrs)
        suspect_breach(witness, frame, call->call_attrs, true,
                       entry_breach(machine, frame, call->call_attrs));
    Watch *watch = visit->watch =
        frame->runs_body ? witness->watches[frame->function->id.index] : NULL;
    if (!watch && frame->runs_body && frame->function->block_count <= SHAPE_BLOCKS &&
        witness->unwatched_count < MAX_UNWATCHED)
        witness->unwatched[witness->unwatched_count++] = frame->function->id;
    if (!watch)
        return;
    visit->moment = (Moment){frame, visit->rounds, machine->seed >> 16, false};
    visit->has_run = 0;
    Breach breach = entry_breach(machine, frame, watch->attrs);
    suspect_breach(witness, frame, watch->attrs, false, breach);
    if (machine->forgives && breach.attr != NO_BREACH)
        machine_stop(witness->machine, UNDECIDED,
                     "every bound assumes the facts about the arguments");
    run_probes(witness, visit, watch->at_entry);
}

static void on_reach(void *context, const Frame *frame, ValueId instruction)
{
    Witness *witness = context;
    Visit *visit = &witness->visits[frame->depth];
    if (!visit->watch || witness->machine->forgives)
        return;
    const Station *station = &visit->watch->stations[instruction.index];
    run_probes(witness, visit, station->before);
    if (!station->bit)
        return;
    if (visit->has_run & station->bit)
        expect_runs(witness, visit, "context_will_run_on", instruction, station->will_run_on,
                    frame->last_run[instruction.index]);
    visit->has_run |= station->bit;
    expect_runs(witness, visit, "context_has_run", instruction, station->has_run & ~visit->has_run,
                UINT32_MAX);
}

static void on_define(void *context, const Frame *frame, ValueId instruction)
{
    Witness *witness = context;
    Visit *visit = &witness->visits[frame->depth];
    if (visit->watch && !witness->machine->forgives)
        run_probes(witness, visit, visit->watch->stations[instruction.index].after);
}

static void end_round(Witness *witness, const Visit *visit, uint32_t header)
{
    ValueId first = {visit->watch->function->blocks[header].first};
    expect_runs(witness, visit, "context_starts_every_round", first,
                visit->watch->loops[header].every_round, visit->round_step[header] + 1);
}

static void sight(Witness *witness, const Visit *visit, uint32_t header, uint32_t rounds)
{
    const LoopStation *loop = &visit->watch->loops[header];
    if ((rounds > loop->most_rounds || !loop->was_entered) &&
        witness->sighting_count < MAX_SIGHTINGS)
        witness->sightings[witness->sighting_count++] =
            (LoopSighting){visit->watch->function->id.index, header, rounds};
}

static void leave_loop(Witness *witness, Visit *visit, uint32_t header, BlockId from)
{
    uint32_t rounds = visit->backedges[header];
    end_round(witness, visit, header);
    sight(witness, visit, header, rounds);
    for (const Probe *probe = visit->watch->loops[header].probes; probe; probe = probe->next)
        if (!probe_allows_exit(probe, &visit->moment, from, rounds))
            suspect_probe(witness, visit->moment.frame, probe, DATUM(rounds));
}

static void take_backedge(Witness *witness, Visit *visit, uint32_t header)
{
    uint32_t rounds = ++visit->backedges[header];
    visit->rounds[header]++;
    end_round(witness, visit, header);
    for (const Probe *probe = visit->watch->loops[header].probes; probe; probe = probe->next)
        if (probe->kind == PROBE_AT_MOST && rounds > probe->number)
            suspect_probe(witness, visit->moment.frame, probe, DATUM(rounds));
}

static void on_jump(void *context, const Frame *frame, BlockId from, BlockId to)
{
    Witness *witness = context;
    Visit *visit = &witness->visits[frame->depth];
    const Watch *watch = visit->watch;
    if (!watch)
        return;
    const Station *station = &watch->stations[block_terminator(frame->function, from).index];
    for (const Probe *probe = station->on_edge; probe; probe = probe->next)
        if (id_equal(probe->exit, to) && !probe_holds(probe, witness->machine, &visit->moment))
            suspect_probe(witness, frame, probe, frame->values[probe->subject.index]);
    for (BlockSet rest = watch->headers; rest; rest &= rest - 1) {
        uint32_t header = (uint32_t)__builtin_ctzll(rest);
        BlockSet loop = watch->shape.loops[header];
        if (blocks_have(loop, from) && !blocks_have(loop, to))
            leave_loop(witness, visit, header, from);
    }
    if (!blocks_have(watch->headers, to))
        return;
    if (blocks_have(watch->shape.loops[to.index], from)) {
        take_backedge(witness, visit, to.index);
    } else {
        visit->rounds[to.index] = visit->backedges[to.index] = 0;
        visit->entry_step[to.index] = witness->machine->step;
    }
    visit->round_step[to.index] = witness->machine->step;
}

/* The call has ended, or never will, while it is in this loop. */
static void abandon_loop(Witness *witness, const Visit *visit, uint32_t header)
{
    const Machine *machine = witness->machine;
    bool spins = machine->ending == ENDLESS && visit->round_step[header] >= machine->cycle_start &&
                 visit->entry_step[header] < machine->cycle_start &&
                 visit->moment.frame->last_run[visit->watch->function->blocks[header].first] >
                     machine->cycle_start;
    end_round(witness, visit, header);
    sight(witness, visit, header, spins ? UINT32_MAX : visit->rounds[header]);
    for (const Probe *probe = visit->watch->loops[header].probes; probe; probe = probe->next)
        if (spins && (probe->kind == PROBE_ENDS || probe->is_unconditional))
            suspect_probe(witness, visit->moment.frame, probe, DATUM(UINT32_MAX));
}

/* The call has ended, or will not go on from where it is. */
static void abandon_place(Witness *witness, const Visit *visit)
{
    const Frame *frame = visit->moment.frame;
    const Watch *watch = visit->watch;
    for (uint32_t rest = visit->has_run; rest; rest &= rest - 1) {
        ValueId from = watch->watched[__builtin_ctz(rest)];
        const Station *station = &watch->stations[from.index];
        expect_runs(witness, visit, "context_will_run", from,
                    station->will_run | station->will_run_on, frame->last_run[from.index]);
    }
    for (BlockSet rest = watch->headers; rest; rest &= rest - 1)
        if (blocks_have(watch->shape.loops[__builtin_ctzll(rest)], frame->block))
            abandon_loop(witness, visit, (uint32_t)__builtin_ctzll(rest));
}

static void on_mark(void *context, const Frame *frame)
{
    Witness *witness = context;
    witness->at_checkpoint = witness->visits[frame->depth];
}

/* The loops round the checkpoint go on in the round in which they then were. */
static void on_rewind(void *context, const Frame *frame)
{
    Witness *witness = context;
    Visit *visit = &witness->visits[frame->depth];
    if (visit->watch)
        abandon_place(witness, visit);
    Visit *then = &witness->at_checkpoint;
    for (uint32_t header = 0; header < SHAPE_BLOCKS; header++)
        if (then->entry_step[header] == visit->entry_step[header])
            then->backedges[header] = visit->backedges[header];
    *visit = *then;
}

static void on_leave(void *context, const Frame *frame, Ending ending)
{
    Witness *witness = context;
    const Machine *machine = witness->machine;
    const Visit *visit = &witness->visits[frame->depth];
    const Watch *watch = visit->watch;
    if (watch) {
        abandon_place(witness, visit);
        suspect_breach(witness, frame, watch->attrs, false,
                       exit_breach(machine, frame, watch->attrs, ending));
        suspect_breach(witness, frame, watch->attrs, false,
                       lasting_breach(machine, frame, watch->attrs));
    }
    const Station *call = calling_station(witness, frame);
    if (call && call->call_attrs)
        suspect_breach(witness, frame, call->call_attrs, true,
                       exit_breach(machine, frame, call->call_attrs, ending));
}

void witness_attach(Witness *witness, Machine *machine, Watch **watches)
{
    witness->observer =
        (Observer){witness, on_enter, on_reach, on_define, on_jump, on_leave, on_mark, on_rewind};
    witness->machine = machine;
    witness->watches = watches;
    machine->observer = &witness->observer;
}

static void condemn_breach(const Suspicion *suspicion, Verdict *verdict)
{
    if (verdict->kind) /* the first finding stands */
        return;
    Breach breach = suspicion->breach;
    if (id_exists(suspicion->from))
        condemn(verdict, suspicion->question, suspicion->function, "the call %v breaks ",
                suspicion->from);
    else
        condemn(verdict, suspicion->question, suspicion->function, "it breaks ");
    put_attr(&verdict->text, attrs_at(suspicion->attrs, breach.position), breach.attr);
    if (breach.position == AT_FUNCTION)
        return;
    if (breach.position == AT_RESULT)
        put(&verdict->text, " of its result, ");
    else
        put_format(&verdict->text, " of argument %d, ", breach.position);
    put_datum(&verdict->text, suspicion->seen[0]);
}

static void keep_sightings(const Witness *witness)
{
    for (uint32_t i = 0; i < witness->sighting_count; i++) {
        LoopSighting sighting = witness->sightings[i];
        LoopStation *loop = &witness->watches[sighting.function]->loops[sighting.header];
        loop->was_entered = true;
        loop->most_rounds = MAX_OF(loop->most_rounds, sighting.rounds);
    }
}

Ending witness_run(Witness *witness, const Input *input, Verdict *verdict)
{
    const Suspicion *suspicion = &witness->suspicion;
    witness->suspicion = (Suspicion){0};
    witness->sighting_count = 0;
    witness->unwatched_count = 0;
    Ending ending = machine_run(witness->machine, input);
    if (ending < UNDEFINED && !witness->machine->forgives)
        keep_sightings(witness);
    if (!suspicion->question || (ending >= UNDEFINED && !suspicion->is_certain))
        return ending;
    if (suspicion->probe)
        probe_condemn(suspicion->probe, suspicion->function, suspicion->seen, verdict);
    else if (suspicion->attrs)
        condemn_breach(suspicion, verdict);
    else
        condemn(verdict, suspicion->question, suspicion->function, "%v runs without %v",
                suspicion->from, suspicion->missing);
    if (suspicion->is_certain)
        verdict->kind = "bound that claims to rest on nothing";
    return ending;
}
