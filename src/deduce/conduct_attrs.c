/* From what a function may do to the attributes that deny the rest. */
#include "deduce/conduct.h"

/* What the function's own attributes deny of all its parameters, they deny of each. The result can
 * capture whatever escapes by another way. */
static AttrSet attrs_of_parameter(unsigned uses, const AttrSet *given, const AttrSet *function,
                                  bool is_void)
{
    unsigned access = attrs_access(given) & ~(unsigned)function->memory_denied;
    uses &= access << USE_ACCESS_SHIFT | USE_FREE | captures_possible(function, is_void);
    uses |= (uses & CAPTURE_ELSEWHERE) << CAPTURE_RESULT_SHIFT;
    bool frees = uses & USE_FREE && uses & USE_WRITE && !attrs_have(function, NOFREE);
    return (AttrSet){.flags = (uses & USE_READ ? 0 : ATTR_BIT(WRITEONLY)) |
                              (uses & USE_WRITE ? 0 : ATTR_BIT(READONLY)) |
                              (frees ? 0 : ATTR_BIT(NOFREE)),
                     .captures_denied = (uint8_t)~uses};
}

/* A function that must make progress and cannot, nor wait on a callee, must return. */
static AttrSet attrs_of_function(uint32_t does, const Function *function, bool has_pointer)
{
    static const struct {
        uint32_t unless;
        uint64_t flag;
    } rows[] = {{DOES_UNWIND, ATTR_BIT(NOUNWIND)},
                {DOES_FREE, ATTR_BIT(NOFREE)},
                {DOES_SYNC, ATTR_BIT(NOSYNC)},
                {DOES_RETURN, ATTR_BIT(NORETURN)},
                {DOES_RECURSE, ATTR_BIT(NORECURSE)}};
    /* Callers take it that what writes nothing cannot synchronise, unless it is `convergent`. So
     * some write must be left among those that the function's own attribute allows. */
    unsigned writes = MEMORY_ALL_WRITES & ~function->attrs->function->memory_denied;
    unsigned hidden = MEMORY_AT(MEMORY_INACCESSIBLE, MEMORY_READ | MEMORY_WRITE);
    if (does & DOES_SYNC && !(does & writes) && !attrs_have(function->attrs->function, CONVERGENT))
        does |= writes & hidden ? hidden : writes;
    AttrSet set = {.memory_denied = MEMORY_ALL & ~does};
    if (!has_pointer &&
        (does | MEMORY_AT(MEMORY_ARGUMENT, MEMORY_READ | MEMORY_WRITE)) == (does | MEMORY_ALL))
        set.memory_denied = 0; /* it would deny only what there is none of */
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        set.flags |= does & rows[i].unless ? 0 : rows[i].flag;
    if (!(does & DOES_PROGRESS) && attrs_have(function->attrs->function, MUSTPROGRESS))
        set.flags |= ATTR_BIT(WILLRETURN);
    return set;
}

Summary conduct_summary(const Conduct *conduct, const Function *function, Draft *draft)
{
    const AttrList *stated = function->attrs;
    bool has_pointer = false;
    for (ValueId id = {0}; id.index < function->argument_count; id.index++)
        has_pointer |= value_is_pointer(function, id);
    AttrSet found = attrs_of_function(conduct->does, function, has_pointer);
    AttrSet *whole = draft_at(draft, AT_FUNCTION);
    *whole = attrs_union(stated->function, &found);
    if (!(~whole->memory_denied & MEMORY_ALL_WRITES))
        whole->flags |= ATTR_BIT(NOFREE); /* to free is to write */

    TypeId result = result_type(function);
    *draft_at(draft, AT_RESULT) = *stated->result;
    if (!(conduct->does & DOES_RETURN_ALIAS) && type_is_pointer(function->module->types, result))
        draft_at(draft, AT_RESULT)->flags |= ATTR_BIT(NOALIAS);

    for (uint32_t i = 0; i < function->argument_count && i < TRACKED_ARGUMENTS; i++) {
        if (!value_is_pointer(function, (ValueId){i}))
            continue;
        const AttrSet *given = attrs_at(stated, (Position)i);
        bool is_copy = given->flags & ATTRS_OF_COPIES;
        found = attrs_of_parameter(conduct->uses[i], given, is_copy ? &no_attrs : whole,
                                   id_equal(result, TYPE(VOID)));
        *draft_at(draft, (Position)i) = attrs_union(given, &found);
    }
    return (Summary){.attrs = &draft->list,
                     .is_quiet = !(conduct->does & DOES_PROGRESS),
                     .never_calls_back = !(conduct->does & DOES_CALL_BACK),
                     .is_defined = true,
                     .is_deduced = true};
}
