#include "deduce/targets.h"

#include "effects/effects.h"

static void add_parameter(Targets *targets, uint64_t key, const AttrSet *set, Arena *keep)
{
    uint32_t *index = map_entry(&targets->by_parameter, keep, key);
    if (*index == MAP_ABSENT) {
        *index = targets->sets.count;
        vec_push(keep, &targets->sets, no_attrs);
    }
    targets->sets.items[*index] = attrs_union(&targets->sets.items[*index], set);
}

Targets targets_find(const Module *module, const bool *is_closed, Arena *keep)
{
    Targets targets = {0};
    for (uint32_t i = 0; i < module->function_count; i++) {
        const Function *function = &module->functions[i];
        if (function->intrinsic || is_closed[i])
            continue;
        for (uint32_t k = 0; k < function->attrs->parameter_count; k++) {
            const AttrSet *set = function->attrs->parameters[k];
            if (attrs_can_poison(set) && !attrs_demand_defined(set) &&
                !(set->flags & ATTRS_OF_COPIES))
                add_parameter(&targets, map_key(function->signature.index, k), set, keep);
        }
    }
    return targets;
}

const AttrSet *targets_parameter(const Targets *targets, const CallSite *site, Position position)
{
    if (id_exists(site->callee))
        return &no_attrs;
    uint32_t index =
        map_get(&targets->by_parameter, map_key(site->signature.index, (uint32_t)position));
    return index == MAP_ABSENT ? &no_attrs : &targets->sets.items[index];
}
