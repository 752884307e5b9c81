/* Which values repeat an earlier one. Unoptimised code loads `s->p` anew each time it is named. */
#include "lint/linter.h"

typedef struct {
    const Function *function;
    const Effects *effects;
    ValueId *firsts;
    Map seen;
    Arena *arena;
    uint32_t epoch; /* memory is the same throughout one */
} Numbering;

/* 0 for a value that is taken to be new each time. */
static uint64_t hash_of(const Numbering *numbering, const Value *value)
{
    const Function *function = numbering->function;
    bool is_plain_load = value->op == OP_LOAD && !(value->flags & FLAG_VOLATILE) &&
                         value->access.ordering == NOT_ATOMIC;
    if (!is_plain_load && value->op != OP_GEP && op_info[value->op].form != FORM_CAST)
        return 0;
    uint32_t detail = is_plain_load         ? numbering->epoch
                      : value->op == OP_GEP ? value->gep.source.index
                                            : 0;
    uint64_t hash = hash_mix(value->op, map_key(value->type.index, detail));
    for (uint32_t i = 0; i < value->operand_count; i++)
        hash = hash_mix(hash, numbering->firsts[operand(function, value, i).index].index);
    return hash;
}

static void number_block(Numbering *numbering, const Flow *flow, BlockId id, uint32_t *epochs)
{
    const Function *function = numbering->function;
    const Block *block = block_at(function, id);
    BlockList sources = cfg_predecessors(&flow->cfg, id);
    numbering->epoch = sources.count == 1 ? epochs[sources.items[0].index] : 2 * block->first;
    for (ValueId at = {block->first}; at.index < block->end; at.index++) {
        uint64_t hash = hash_of(numbering, value_at(function, at));
        if (effects_may(numbering->effects, at, MAY_WRITE | MAY_SYNC))
            numbering->epoch = 2 * at.index + 1;
        if (!hash)
            continue;
        uint32_t *known = map_entry(&numbering->seen, numbering->arena, hash);
        if (*known == MAP_ABSENT || !flow_precedes(function, flow, (ValueId){*known}, at))
            *known = at.index;
        numbering->firsts[at.index].index = *known;
    }
    epochs[id.index] = numbering->epoch;
}

ValueId linter_first(Linter *linter, ValueId value)
{
    const Function *function = linter->function;
    if (linter->words.body.original == function || value_at(function, value)->op < OP_TRUNC)
        return value;
    if (!linter->firsts) {
        linter->firsts = NEW_RAW(linter->work, ValueId, function->value_count);
        for (uint32_t i = 0; i < function->value_count; i++)
            linter->firsts[i].index = i;
        Numbering numbering = {function, linter_effects(linter), linter->firsts,
                               .arena = linter->work};
        uint32_t *epochs = NEW_RAW(linter->work, uint32_t, function->block_count);
        for (uint32_t i = 0; i < linter->flow->cfg.reachable_count; i++)
            number_block(&numbering, linter->flow, linter->flow->dom.preorder[i], epochs);
    }
    return linter->firsts[value.index];
}
