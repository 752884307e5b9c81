/* What the files on poison share. For this layer only. */
#ifndef IRF_VALUE_POISON_TABLES_H
#define IRF_VALUE_POISON_TABLES_H

#include "ir/uses.h"
#include "value/poison.h"

/* A select or a phi that is poison if `source` is, because each of its choices then is. */
typedef struct {
    ValueId join, source;
    uint32_t next; /* with the same source, or NO_INDEX */
} Join;

typedef struct {
    VEC(Join) items;                           /* those of one join are together */
    uint32_t *first_of_join, *first_of_source; /* by value, or NO_INDEX */
} Joins;

/* Each table is null until it is needed. */
typedef struct Poison {
    Uses uses;
    struct Taints *taints;
    struct Cones *cones;
    struct Dooms *dooms;
    Joins *joins;
} Poison;

static inline Poison *poison_tables(Values *values)
{
    if (!values->poison)
        values->poison = NEW(values->arena, Poison, 1);
    return values->poison;
}

static inline UseList poison_uses(Values *values, ValueId value)
{
    Poison *poison = poison_tables(values);
    if (!poison->uses.first)
        poison->uses = uses_build(values->function, values->arena);
    return uses_of(&poison->uses, value);
}

/* Then one part may be poison while another is not. */
static inline bool has_parts(const Function *function, const Value *value)
{
    TypeKind kind = function_type_at(function, value->type)->kind;
    return kind == TYPE_VECTOR || kind == TYPE_ARRAY || kind == TYPE_STRUCT;
}

/* Is it neither undef nor poison, by its kind or because the module says so? */
bool poison_ruled_out(const Values *values, const Value *value);
/* May the value be poison although no operand is? */
bool poison_can_arise(Values *values, ValueId value);

enum { TAINT_POISON = 1, TAINT_UNDEF = 2 };

/* What the value may be, to judge only by how it is computed. It leaves no notes and asks for no
 * range, so the solver may use it. */
unsigned poison_taints(Values *values, ValueId value);

/* How many of its first operands the value is computed from; 0 if it comes from elsewhere. */
uint32_t poison_input_count(const Function *function, const Value *value);

const Joins *poison_joins(Values *values);

#endif
