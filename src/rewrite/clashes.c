#include "rewrite/clashes.h"

#include "support/map.h"

/* A bit for each parameter. The last stands for all later ones too. */
typedef uint32_t Positions;

/* What the direct calls of a function say of it. */
typedef struct {
    Positions writable;
    bool result_is_poisoned;
    bool is_in_musttail; /* as the caller or as the callee */
} Calls;

struct Clashes {
    const Solution *solution;
    Calls *calls_of; /* by FunctionId */
    Map poisoned;    /* the function types whose result some indirect call may make poison */
    bool sanitizes_memory;
};

/* The oldest release that we have seen to accept an `align` on one side of a `musttail`. */
enum { RELEASE_OF_FREE_ALIGN = 13 };

static Positions position_bit(Position position)
{
    return (Positions)1 << MIN_OF(position, 31);
}

static void survey_call(Clashes *clashes, const Function *function, const Value *call, Arena *arena)
{
    const CallSite *site = call_site(function, call);
    const AttrSet *result = site->attrs->result;
    bool is_direct = id_exists(site->callee), is_musttail = call->flags & FLAG_MUSTTAIL;
    const AttrSet *known =
        is_direct ? solution_facts(clashes->solution, site->callee)->known->result : &no_attrs;
    bool makes_poison = !attrs_demand_defined(result) && call_poisons_result(function, call, known);
    clashes->calls_of[function->id.index].is_in_musttail |= is_musttail;
    if (!is_direct) {
        if (makes_poison && value_at(function, call_target(function, call))->op != OP_ASM)
            *map_entry(&clashes->poisoned, arena, site->signature.index) = true;
        return;
    }
    Calls *calls = &clashes->calls_of[site->callee.index];
    calls->result_is_poisoned |= makes_poison;
    calls->is_in_musttail |= is_musttail;
    for (uint32_t i = 0; i < site->attrs->parameter_count; i++)
        if (attrs_have(site->attrs->parameters[i], WRITABLE))
            calls->writable |= position_bit((Position)i);
}

static void survey_function(Clashes *clashes, const Function *function, Arena *arena)
{
    clashes->sanitizes_memory |= attrs_have(function->attrs->function, SANITIZE_MEMORY);
    if (!function->is_defined || !function->call_count)
        return;
    for (uint32_t i = function->argument_count; i < function->instruction_end; i++)
        if (op_is_call(function->values[i].op))
            survey_call(clashes, function, &function->values[i], arena);
}

const Clashes *clashes_find(const Solution *solution, Arena *arena)
{
    const Module *module = &solution->program->module;
    Clashes *clashes = NEW_RAW(arena, Clashes, 1);
    *clashes = (Clashes){solution, NEW(arena, Calls, module->function_count)};
    for (uint32_t i = 0; i < module->function_count; i++)
        survey_function(clashes, &module->functions[i], arena);
    return clashes;
}

/* One position of a function or a call, and what stands on the other side of it. */
typedef struct {
    const AttrSet *stated;
    bool meets_poison, is_writable, is_in_musttail;
} Side;

/* A parameter is `noundef` only if all callers are seen to pass it so, or the body demands it. */
static Side side_of_function(const Clashes *clashes, const Function *function, Position position)
{
    const Calls *calls = &clashes->calls_of[function->id.index];
    bool may_meet_indirect = !clashes->solution->is_closed[function->id.index] &&
                             map_get(&clashes->poisoned, function->signature.index) != MAP_ABSENT;
    return (Side){attrs_at(function->attrs, position),
                  position == AT_RESULT && (calls->result_is_poisoned || may_meet_indirect),
                  position >= 0 && calls->writable & position_bit(position), calls->is_in_musttail};
}

/* The facts of a call already allow for the poison that its callee's attributes make. */
static Side side_of_call(const Function *function, const Value *call, Position position)
{
    const CallSite *site = call_site(function, call);
    Side side = {attrs_at(site->attrs, position), .is_in_musttail = call->flags & FLAG_MUSTTAIL};
    if (id_exists(site->callee))
        side.is_writable = attrs_have(
            attrs_at(function_at(function->module, site->callee)->attrs, position), WRITABLE);
    return side;
}

/* `writable` lets a callee store to all the bytes that are said to be dereferenceable, so there
 * must be no more of them. */
static void keep_extent(AttrSet *wanted, const AttrSet *stated, const Function *function)
{
    const Type *pointee = function_type_at(function, stated->pointee);
    uint64_t bytes = MAX_OF(stated->dereferenceable, pointee->has_size ? pointee->size : 0);
    wanted->dereferenceable = MIN_OF(wanted->dereferenceable, bytes);
    wanted->dereferenceable_or_null = MIN_OF(wanted->dereferenceable_or_null, bytes);
}

AttrSet clashes_avoid(const Clashes *clashes, const Function *function, const NewAttrs *news)
{
    AttrSet wanted = *news->added;
    Side side = id_exists(news->call)
                    ? side_of_call(function, value_at(function, news->call), news->position)
                    : side_of_function(clashes, function, news->position);
    if (side.is_writable || attrs_have(side.stated, WRITABLE))
        keep_extent(&wanted, side.stated, function);
    /* Each of these would make the poison from the other side undefined behaviour. */
    if (side.meets_poison && !attrs_demand_defined(side.stated)) {
        wanted.flags &= ~ATTR_BIT(NOUNDEF);
        wanted.dereferenceable = wanted.dereferenceable_or_null = 0;
    }
    /* It is part of that ABI, in the functions that are not checked too. */
    if (clashes->sanitizes_memory)
        wanted.flags &= ~ATTR_BIT(NOUNDEF);
    /* These must match between the parameters of the two sides. */
    if (side.is_in_musttail && news->position >= 0) {
        wanted.flags &= ~ATTR_BIT(RETURNED);
        if (function->module->release < RELEASE_OF_FREE_ALIGN)
            wanted.align_log2 = 0;
    }
    return wanted;
}
