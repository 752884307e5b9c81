/* The names of one body's values and blocks. A number is an index; other names are hashed. */
#ifndef IRF_TEXT_LOCALS_H
#define IRF_TEXT_LOCALS_H

#include "ir/ids.h"
#include "support/map.h"
#include "support/vec.h"

/* Not `label`, so that no operand of that type can pass for a value. */
#define BLOCK_TYPE ((TypeId){NO_INDEX - 1})

typedef struct {
    uint32_t id; /* of a value or a block; provisional until it is defined */
    TypeId type; /* BLOCK_TYPE for a block; NO_TYPE until the name is met */
} Local;

typedef struct {
    Local local;
    uint32_t hash, length;
    const char *name; /* without quotes or escapes; null for a far-flung number */
} NamedLocal;

typedef struct {
    VEC(Local) numbered;
    uint32_t next_number;
    uint32_t quick_limit; /* the count of `numbered`; 0 when rereading */
    uint32_t dense_limit; /* larger numbers go through `far_numbers`, to keep memory linear */
    Map far_numbers;      /* index into `named` */
    VEC(NamedLocal) named;
    VEC(uint32_t) slots;      /* a hash table over `named` */
    VEC(uint32_t) first_uses; /* the offset of each of the builder's forward references */
    uint32_t pending;         /* forward references without a target */
} Locals;

/* The name that a value or block is about to get. */
typedef struct {
    const char *spelling; /* after any sigil; null if it takes the next number without saying */
    uint32_t number;      /* NO_INDEX if it is not one */
    uint32_t named;       /* or else its index among the named locals */
} NewName;

#endif
