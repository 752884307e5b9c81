/* A counter that lives in memory: one store writes it on every round, and nothing else in the loop
 * does. A load ahead of that store then plays the part of a header's phi. */
#ifndef IRF_BOUNDS_CELL_H
#define IRF_BOUNDS_CELL_H

#include "effects/alias.h"
#include "value/values.h"

typedef struct {
    LoopId loop;
    ValueId load; /* the first on every round; NO_VALUE if there is no cell */
    ValueId store;
    ValueId start; /* what `load` reads in the first round, or NO_VALUE */
    ValueId next;  /* and what it reads in the next */
} Cell;

#define NO_CELL ((Cell){NO_LOOP, NO_VALUE, NO_VALUE, NO_VALUE, NO_VALUE})

/* The cell from which `tested` comes by a few steps of arithmetic, if any. */
Cell cell_behind(Values *values, Aliases *aliases, LoopId loop, ValueId tested);

/* For a later load of the cell, the earlier value that it equals. NO_VALUE for any other value. */
ValueId cell_value_of(const Cell *cell, const Values *values, ValueId id);

#endif
