/* Adds a run-time check of each fact that a running program can observe, and of the user's own
 * claims. A check that fails prints a line and aborts. No block is added. Linear in the module.
 *
 * A fact describes a value unless it is poison, and at run time poison looks like any number. So a
 * fact is checked only where its value cannot be poison in a defined run. */
#ifndef IRF_REWRITE_INSTRUMENT_H
#define IRF_REWRITE_INSTRUMENT_H

#include "ir/edit.h"
#include "solve/solve.h"

typedef enum {
    CHECK_RANGE,   /* value, range; a pointer stands for its address */
    CHECK_BITS,    /* value, bits */
    CHECK_NO_WRAP, /* value, flag: FLAG_NUW or FLAG_NSW */
    CHECK_AT_MOST, /* header, number: of backedges */
    CHECK_EXACTLY, /* header, and `formula` or else `number` */
} CheckKind;

/* Values are those of the function as it was read, but for those within `formula`. */
typedef struct {
    CheckKind kind;
    FunctionId function;
    bool is_claim; /* the user says so; we have not proved it */
    ValueId value;
    ValueId before; /* where to check the value; NO_VALUE for just after its definition */
    BlockId header;
    uint16_t flag;
    Int number;
    AttrRange range;
    Bits bits;
    const Formula *formula;
} Check;

typedef VEC(Check) Checks;

/* Adds the checks of `nonnull`, `align` and `range` in `set`, at a position of the function or of
 * one of its calls. With an `analysis`, only where the value cannot be poison. */
void checks_add_attrs(Checks *checks, const Function *function, NewAttrs attrs, Analysis *analysis,
                      Arena *arena);

/* Those of all the facts about one defined function. The analyses grow in `work`. */
void checks_add_facts(Checks *checks, const Solution *solution, FunctionId id, Arena *arena,
                      Arena *work);

/* The edits live as long as the crew. Fails with ERROR_ARGUMENT for bitcode, for typed pointers,
 * and for a claim that cannot be checked where it stands. */
Edits instrument_module(const Solution *solution, Checks claims, Crew *crew);

#endif
