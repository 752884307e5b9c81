/* The reference interpreter: runs one function on one input, with poison, undef and undefined
 * behaviour as the LangRef has them. It knows nothing of the analyses.
 *
 * Each run that it calls defined is one that the LangRef allows. Where it cannot tell, or meets
 * something that it does not model, the run is UNDECIDED and proves nothing. */
#ifndef IRF_JUDGE_MACHINE_H
#define IRF_JUDGE_MACHINE_H

#include "ir/module.h"
#include "machine/arithmetic.h"

enum {
    MAX_DEPTH = 8,
    MAX_ARGUMENTS = 6,
    MAX_VALUES = 2048,
    MAX_OBJECTS = 64,
    MAX_CELLS = 768,
    MAX_EVENTS = 48,
    MAX_TAGS = 16,
    MAX_STEPS = 6000,
};

typedef enum {
    DEFINED,
    MURKY, /* computed from undef: a use may see `bits`, `bits ^ spread`, and perhaps others */
    UNDEF, /* a use may see any value */
    POISON,
    PATCHY, /* a vector or aggregate whose lanes differ: `spread` holds the Definedness of each */
} Definedness;

enum { NO_OBJECT = 0, CODE_OBJECT = 0xff, CODE_ADDRESS = 0x400 };

typedef Int PackedInt __attribute__((aligned(8)));

typedef struct {
    PackedInt bits;
    uint32_t spread;
    /* One bit for each parameter of an active call that a pointer is based on, or whose address an
     * integer depends on. */
    uint16_t tags;
    uint8_t state; /* Definedness */
    uint8_t object;
} Datum;

#define DATUM(number) ((Datum){.bits = (number)})
#define POISON_DATUM ((Datum){.state = POISON})
#define UNDEF_DATUM ((Datum){.state = UNDEF})

enum { FROM_OUTSIDE = 0xff };

/* One byte of memory. */
typedef struct {
    uint8_t bits, spread, state, object;
    uint8_t odd_width; /* of the store, unless whole bytes; FROM_OUTSIDE suits a load of any type */
    uint8_t tbaa;      /* the type under which it has been accessed; 0 for none */
    uint16_t tags;
} Cell;

typedef enum { IN_GLOBAL, IN_CONSTANT, IN_HEAP, IN_STACK } Storage;
typedef enum { ALIVE, DORMANT /* outside its lifetime markers */, GONE } Life;

typedef struct {
    uint64_t address;
    uint16_t first_cell, size;
    uint8_t storage : 4, life : 4;
    bool is_stored;  /* a pointer to it has been put into older memory */
    bool is_shared;  /* code outside the module can reach it */
    bool is_exposed; /* `ptrtoint` has seen a pointer to it */
} Object;

/* All that, with the values of a frame, decides how a run goes on. */
typedef struct {
    uint32_t object_count, cell_count;
    uint32_t ticks;      /* the state of the outside world; it goes round */
    uint32_t checkpoint; /* the step of the call that a `longjmp` would return from; 0 for none */
    Object objects[MAX_OBJECTS];
    Cell cells[MAX_CELLS];
} Memory;

/* JUMPED ends the frames that a `longjmp` passes over, and never a whole run. */
typedef enum { RUNNING, RETURNED, UNWOUND, JUMPED, HALTED, ENDLESS, UNDEFINED, UNDECIDED } Ending;

typedef struct {
    uint16_t tag;
    uint8_t access;       /* MEMORY_READ and MEMORY_WRITE, through the parameter */
    uint8_t alias_access; /* the same, to its object by other pointers */
    uint8_t observed;     /* what integers with its tag tell of its address: CAPTURE bits */
    uint8_t captures;
    bool freed;
} ParameterConduct;

/* What a call has done so far, its callees included, in the terms of attributes. */
typedef struct {
    uint16_t memory, tags;
    uint16_t steered; /* the tags of the branch conditions that it has depended on */
    bool freed, synced, recursed;
    ParameterConduct parameters[MAX_ARGUMENTS];
} Conduct;

typedef struct {
    const Function *function;
    bool is_runnable; /* it has a body that is within our limits */
    bool is_library;  /* its name promises more than its declaration; set by the user of the machine
                       */
    Operation *operations;
    bool *starts_dead; /* by value: a slot that `lifetime.start` names */
    Datum *constants;
} Routine;

typedef struct Frame {
    const Function *function;
    const Value *call; /* in the frame below; null in the first */
    uint32_t depth, argument_count;
    uint32_t first_object; /* this and later objects were made during the call */
    uint32_t first_copy;   /* from here to `first_object` are the copies for `byval` */
    uint32_t first_ticks, first_step;
    bool runs_body; /* false for a declaration, and for a definition that has been replaced */
    BlockId block;
    Conduct conduct;
    Datum result;
    Datum values[MAX_VALUES];
    uint32_t last_run[MAX_VALUES]; /* a step of the machine, above `first_step` if it has run */
} Frame;

/* A state of a frame, kept to see whether it comes again. */
typedef struct {
    uint32_t jumps, step;
    BlockId block;
    Datum values[MAX_VALUES];
    Memory memory;
} Snapshot;

/* The latest call that may return twice, with the values that its frame goes on with if it does. */
typedef struct {
    uint32_t depth;
    ValueId call;
    Datum values[MAX_VALUES];
} Checkpoint;

/* The arguments' bits, and a seed for all else: memory, pointers, the outside world, undef. */
typedef struct {
    FunctionId function;
    uint64_t seed;
    Datum arguments[MAX_ARGUMENTS];
} Input;

typedef struct {
    void *context;
    void (*enter)(void *context, const Frame *frame);
    void (*reach)(void *context, const Frame *frame, ValueId instruction);
    void (*define)(void *context, const Frame *frame, ValueId instruction);
    void (*jump)(void *context, const Frame *frame, BlockId from, BlockId to);
    void (*leave)(void *context, const Frame *frame, Ending ending);
    /* The frame is at a checkpoint; it is about to go back to it. */
    void (*mark)(void *context, const Frame *frame);
    void (*rewind)(void *context, const Frame *frame);
} Observer;

typedef struct {
    const Module *module;
    Routine *routines;       /* by FunctionId */
    uint8_t *global_objects; /* by GlobalId */
    PointerLayout pointers;  /* of the stack's address space; those like it are modelled too */
    uint32_t global_object_count, global_cell_count;
    bool is_usable;
    const Observer *observer; /* or null */
    bool forgives;            /* `mustprogress` and `willreturn` bind nobody */
    bool lacks_weak;          /* `extern_weak` variables are null; set before loading */

    /* The current run. */
    uint64_t seed;
    Ending ending;
    const char *reason; /* of UNDEFINED and UNDECIDED */
    uint32_t depth;     /* active frames */
    uint32_t step, first_step;
    uint32_t last_progress; /* the step of the last observable effect */
    uint32_t cycle_start;   /* in an ENDLESS run, all after this step repeats for ever */
    uint32_t input_objects, input_cells;
    uint16_t stored_tags, exposed_tags;
    bool chose;      /* the run depends on a choice that another compilation may make otherwise */
    bool wants_halt; /* the outside world stops the program at its next chance */
    uint32_t event_count;
    Datum events[MAX_EVENTS]; /* what the outside world has seen */
    Datum result;
    Memory memory;
    Frame frames[MAX_DEPTH];
    Snapshot snapshots[MAX_DEPTH];
    Checkpoint checkpoint;
} Machine;

/* `machine` must be zeroed before its first use, and may then be loaded any number of times.
 * `bodies`, by FunctionId, may be null or give other bodies than the module's own. */
void machine_load(Machine *machine, const Module *module, const Function *const *bodies,
                  Arena *arena);
Ending machine_run(Machine *machine, const Input *input);

/* What an operation gives on the present values of a frame, without any effect on the run. */
Datum machine_try(const Machine *machine, const Frame *frame, const Operation *operation);
/* The same for a `getelementptr` with other flags. */
Datum machine_gep(const Machine *machine, const Frame *frame, const Value *gep, unsigned flags);

/* The width of an integer or pointer that we model; 0 for other types. */
static inline unsigned machine_width(const Machine *machine, TypeId type)
{
    return type_is_pointer(machine->module->types, type) ? machine->pointers.width
                                                         : type_int_width(type);
}

/* A pointer may have bits above its address, which offsets keep and comparisons pass over. */
static inline Int machine_address_bits(const Machine *machine, Int pointer)
{
    return low_bits(pointer, machine->pointers.index_width);
}

static inline void machine_stop(Machine *machine, Ending ending, const char *reason)
{
    if (machine->ending < UNDEFINED) {
        machine->ending = ending;
        machine->reason = reason;
    }
}

/* Can two uses surely see different values, or is it poison? */
static inline bool datum_is_ill_defined(Datum datum)
{
    return datum.state >= UNDEF || datum.spread;
}

static inline Datum datum_advanced(Datum pointer, Int bytes)
{
    pointer.bits += bytes;
    return pointer;
}

static inline bool datum_has_poison(Datum datum)
{
    return datum.state == POISON ||
           (datum.state == PATCHY && memchr(&datum.spread, POISON, sizeof datum.spread));
}

static inline bool datum_has_undef(Datum datum)
{
    if (datum.state == PATCHY)
        return memchr(&datum.spread, UNDEF, sizeof datum.spread);
    return datum.state == UNDEF || datum.spread;
}

/* For a use at which poison and undef are undefined behaviour. False if the run is over. */
static inline bool machine_demand(Machine *machine, Datum datum, const char *reason)
{
    if (datum.state != DEFINED)
        machine_stop(machine, datum_is_ill_defined(datum) ? UNDEFINED : UNDECIDED, reason);
    return datum.state == DEFINED;
}

static inline bool frame_has_run(const Frame *frame, ValueId instruction)
{
    return frame->last_run[instruction.index] > frame->first_step;
}

static inline Datum frame_operand(const Frame *frame, const Value *value, uint32_t index)
{
    return frame->values[operand(frame->function, value, index).index];
}

#endif
