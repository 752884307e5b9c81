#include "check/trial.h"

#include "check/refinement.h"
#include "ir/name.h"
#include "padded.h"
#include "rewrite/instrument.h"
#include "rewrite/rewrite.h"

/* A function with few inputs runs each of them again, in other worlds. */
enum { FEWEST_RUNS = 32, SAMPLED_INPUTS = 64 };
/* One module in this many is also instrumented; that output is slow to run. */
enum { INSTRUMENTED_SHARE = 8 };

static void put_input(Buffer *out, const Machine *machine, Ending ending)
{
    const Frame *frame = machine->frames;
    put(out, "\n; on ");
    put_function_name(out, frame->function);
    for (uint32_t i = 0; i < frame->argument_count; i++) {
        put(out, i ? ", " : "(");
        put_datum(out, frame->values[i]);
    }
    put_format(out, "%s, which %s", frame->argument_count ? ")" : "", ending_spelling[ending]);
}

static void compare_with(Court *court, const Machine *source, Machine *target, const Input *input,
                         const char *kind)
{
    if (court->verdict.kind || source->ending >= UNDEFINED || source->chose || !target->is_usable)
        return;
    machine_run(target, input);
    check_refinement(source, target, kind, &court->verdict);
}

/* A bound that rests on nothing must survive if its loop's arithmetic simply wraps. Values from
 * before the loop are taken as the IR states them, so only a loop that holds all others can be
 * tried. */
static void forgive_loop(Court *court, Watch *watch)
{
    const Function *function = watch->function;
    Operation *operations = court->forgiving.routines[function->id.index].operations;
    BlockSet nest = 0;
    for (uint64_t rest = watch->headers; rest; rest &= rest - 1)
        nest |= watch->shape.loops[__builtin_ctzll(rest)];
    for (uint32_t i = function->argument_count;
         watch->has_unconditional_bound && i < function->instruction_end; i++)
        if (blocks_have(nest, function->values[i].block))
            operations[i].flags &= ~(FLAG_NUW | FLAG_NSW | FLAG_INBOUNDS);
}

static void watch_function(Court *court, FunctionId id)
{
    Worker *worker = court->crew->workers;
    if (court->watches[id.index])
        return;
    Watch *watch = watch_new(court->solution, &court->analysed, id, court->seed, worker);
    court->watches[id.index] = watch;
    forgive_loop(court, watch);
    shape_check(&watch->shape, &court->program.flows[id.index], &court->verdict, worker->scratch);
    court->tally->functions_run++;
    court->tally->facts += watch->probe_count;
    court->tally->loops += (uint64_t)__builtin_popcountll(watch->headers);
}

/* Questions are dear, so a function is asked none until a defined run has gone through it. */
static Ending run_watched(Court *court, const Input *input)
{
    for (;;) {
        Ending ending = witness_run(&court->witness, input, &court->verdict);
        if (ending >= UNDEFINED || !court->witness.unwatched_count)
            return ending;
        for (uint32_t i = 0; i < court->witness.unwatched_count; i++)
            watch_function(court, court->witness.unwatched[i]);
    }
}

static void try_input(Court *court, const Input *input)
{
    Verdict *verdict = &court->verdict;
    const Machine *source = &court->analysed;
    Ending ending = run_watched(court, input);
    court->tally->runs[ending]++;
    court->is_exhaustive &= ending != UNDECIDED;
    if (!verdict->kind && court->is_promoted) {
        source = &court->original;
        if (machine_run(&court->original, input) < UNDEFINED && !court->analysed.wants_halt)
            check_refinement(source, &court->analysed, "body_promote", verdict);
    }
    compare_with(court, source, &court->optimised, input, "optimize");
    /* Its counters keep the states of an endless run from repeating. */
    if (ending != ENDLESS)
        compare_with(court, source, &court->instrumented, input, "instrument");
    const Watch *watch = court->watches[input->function.index];
    if (!verdict->kind && ending == UNDEFINED && watch && watch->has_unconditional_bound)
        witness_run(&court->forgiving_witness, input, verdict);
    if (verdict->kind)
        put_input(&verdict->text, &court->analysed, ending);
}

/* Small, near the sign bit, or anything. */
static Datum sampled_integer(uint64_t roll, unsigned width)
{
    Int near = (Int)((roll >> 8) % 9) - 3;
    if (roll % 32 == 0)
        return POISON_DATUM;
    return DATUM(low_bits(roll % 8 < 5    ? near
                          : roll % 8 == 5 ? near + int_sign_bit(width)
                                          : (Int)roll << 61 ^ roll >> 3,
                          width));
}

/* Input number `serial`, counting through each argument's numbers and then poison or undef. */
static Input input_of(const Function *function, uint64_t seed, uint64_t serial, bool is_exhaustive)
{
    Input input = {.function = function->id, .seed = hash_mix(hash_mix(0, seed), serial)};
    for (uint32_t i = 0; i < function->argument_count; i++) {
        unsigned width = type_int_width(function->values[i].type);
        if (width == 0)
            continue;
        if (!is_exhaustive) {
            input.arguments[i] = sampled_integer(hash_mix(input.seed, i), width);
            continue;
        }
        uint64_t numbers = (uint64_t)1 << width, digit = serial % (numbers + 1);
        serial /= numbers + 1;
        input.arguments[i] = digit < numbers        ? DATUM(digit)
                             : input.seed >> 30 & 1 ? UNDEF_DATUM
                                                    : POISON_DATUM;
    }
    return input;
}

static void try_function(Court *court, const Function *function, uint64_t seed)
{
    uint64_t count = 1;
    for (uint32_t i = 0; i < function->argument_count && count <= MOST_INPUTS; i++) {
        unsigned width = type_int_width(function->values[i].type);
        count *= width ? ((uint64_t)1 << MIN_OF(width, 16)) + 1 : 1;
    }
    bool is_exhaustive = count <= MOST_INPUTS;
    count = is_exhaustive ? (FEWEST_RUNS + count - 1) / count * count : SAMPLED_INPUTS;
    court->tally->entries++;
    court->tally->exhaustive += is_exhaustive;
    court->is_exhaustive &= is_exhaustive;
    /* A function whose runs are all too long to tell anything would use up the campaign's time. */
    uint32_t first_step = court->analysed.step;
    for (uint64_t serial = 0; serial < count && !court->verdict.kind; serial++) {
        Input input = input_of(function, seed + function->id.index, serial, is_exhaustive);
        try_input(court, &input);
        if (!is_exhaustive && court->analysed.step - first_step > 4 * MAX_STEPS)
            break;
    }
}

/* Only which names are the library's comes from the product; what they do does not. */
static void load_machine(Court *court, Machine *machine, const Module *module,
                         const Function *const *bodies)
{
    machine->lacks_weak = court->seed & 1;
    machine_load(machine, module, bodies, &court->crew->workers->keep);
    for (uint32_t i = 0; i < court->program.module.function_count; i++)
        machine->routines[i].is_library = court->solution->summaries.of[i].as_library;
}

static void load_rewritten(Court *court, Edits edits, Program *program, Machine *machine)
{
    Arena *keep = &court->crew->workers->keep;
    Buffer out = {.arena = keep};
    program_write(&court->program, &edits, &out, court->crew);
    *program = (Program){0};
    program_load(program, padded(&out), (LoadOptions){USUAL_RELEASE}, court->crew);
    load_machine(court, machine, &program->module, NULL);
}

static void load_machines(Court *court)
{
    const Module *module = &court->program.module;
    Arena *keep = &court->crew->workers->keep;
    const Function **bodies = NEW(keep, const Function *, module->function_count);
    court->is_promoted = false;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const Function *body = court->solution->functions[i].body.function;
        bodies[i] = body ? body : &module->functions[i];
        court->is_promoted |= bodies[i] != &module->functions[i];
    }
    load_machine(court, &court->analysed, module, bodies);
    court->forgiving.forgives = true;
    load_machine(court, &court->forgiving, module, bodies);
    if (court->is_promoted)
        load_machine(court, &court->original, module, NULL);
    load_rewritten(court, rewrite_module(court->solution, REWRITES_OF_OPTIMIZE, court->crew),
                   &court->optimised_program, &court->optimised);
    court->instrumented.is_usable = false;
    if (court->seed % INSTRUMENTED_SHARE == 0 && !module->has_typed_pointers)
        load_rewritten(court, instrument_module(court->solution, (Checks){0}, court->crew),
                       &court->instrumented_program, &court->instrumented);
}

void trial_run(Court *court, Str text, uint64_t seed)
{
    Arena *keep = &court->crew->workers->keep;
    const Module *module = &court->program.module;
    court->verdict = (Verdict){.text = {.arena = keep}};
    court->is_exhaustive = true;
    court->tally->modules++;
    court->program = (Program){0};
    program_load(&court->program, text, (LoadOptions){USUAL_RELEASE}, court->crew);
    court->solution = solve(&court->program, (SolveOptions){0}, court->crew);
    court->seed = seed;
    load_machines(court);
    court->watches = NEW(keep, Watch *, module->function_count);
    if (!court->analysed.is_usable)
        return;
    witness_attach(&court->witness, &court->analysed, court->watches);
    witness_attach(&court->forgiving_witness, &court->forgiving, court->watches);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const Routine *routine = &court->analysed.routines[i];
        court->tally->functions += routine->function->is_defined;
        if (routine->is_runnable && function_global(routine->function)->linkage != LINKAGE_LOCAL)
            try_function(court, routine->function, seed);
    }
}
