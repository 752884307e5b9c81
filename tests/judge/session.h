/* Trials in a child process, so that a crash or a hang in the library is one more failure. */
#ifndef IRF_JUDGE_SESSION_H
#define IRF_JUDGE_SESSION_H

#include "check/trial.h"
#include "generate/tape.h"

typedef struct {
    uint64_t bounded, tight, below; /* loops with a bound; with the true one; with a false one */
} Score;

typedef struct {
    uint64_t loops;
    Score ours, opt;
} Precision;

/* Shared between the parent and its child. */
typedef struct {
    Tally tally;
    uint64_t seed;      /* of the current trial */
    char kind[64];      /* empty unless it has failed */
    char message[2000]; /* what is false, and on which input */
    Precision precision;
} Record;

/* What to try: the modules of the seeds from `first` until `end`, or else one tape or one file. */
typedef struct {
    uint64_t first, end;
    uint64_t functions; /* stops early once the tally has that many that ran; 0 for no such limit */
    const Tape *tape;
    const char *path;
    /* Called in the child after each trial that passes; may be null. */
    void (*review)(const Court *court, Str text, Record *record);
} Docket;

/* Zeroed. Null if the system refuses. */
Record *record_new(void);

/* True if all trials pass. It stops at the first that fails, which `record` then describes. */
bool session_run(const Docket *docket, Record *record);

/* The tape of a seed, cut down for as long as it fails as `record` says. `record` then describes
 * the failure of that tape. */
void session_reduce(Tape *tape, Record *record);

/* To standard output. */
void session_print_module(Tape *tape);

#endif
