/* Follows a run of the interpreter, and holds each probe against what happens. */
#ifndef IRF_JUDGE_WITNESS_H
#define IRF_JUDGE_WITNESS_H

#include "check/probe.h"
#include "machine/contract.h"

/* The first fact that the run has broken: a probe, an attribute, or else a context. */
typedef struct {
    const char *question; /* null if there is none */
    const Function *function;
    const Probe *probe;
    Datum seen[2];
    const AttrList *attrs;
    Breach breach;
    ValueId from, missing; /* `from` is also the call whose attributes those are, or NO_VALUE */
    bool is_certain;       /* it is false even if the run goes on to undefined behaviour */
} Suspicion;

/* What is kept for one active call. Masks are of watched instructions. */
typedef struct {
    Watch *watch;
    Moment moment;
    uint32_t has_run;
    uint32_t backedges[SHAPE_BLOCKS]; /* as `rounds`, but a `longjmp` takes none back */
    uint32_t rounds[SHAPE_BLOCKS], entry_step[SHAPE_BLOCKS], round_step[SHAPE_BLOCKS];
} Visit;

typedef struct {
    uint32_t function, header, rounds;
} LoopSighting;

enum { MAX_SIGHTINGS = 256, MAX_UNWATCHED = 64 };

typedef struct {
    Observer observer;
    Machine *machine;
    Watch **watches; /* by FunctionId; null where there is none */
    Suspicion suspicion;
    Visit visits[MAX_DEPTH];
    Visit at_checkpoint;
    uint32_t unwatched_count;
    FunctionId unwatched[MAX_UNWATCHED]; /* called in this run, and small enough to watch */
    uint32_t sighting_count;
    LoopSighting sightings[MAX_SIGHTINGS];
} Witness;

void witness_attach(Witness *witness, Machine *machine, Watch **watches);
/* Runs the machine. A suspicion that the run bears out goes into `verdict`. */
Ending witness_run(Witness *witness, const Input *input, Verdict *verdict);

#endif
