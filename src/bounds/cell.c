#include "bounds/cell.h"

enum { MOST_STEPS = 4, MOST_INSTRUCTIONS = 256 };

static bool runs_once_a_round(const Values *values, LoopId loop, ValueId instruction)
{
    BlockId block = value_at(values->function, instruction)->block;
    return id_equal(loop_of(&values->flow->loops, block), loop) &&
           flow_on_every_round(values->flow, loop, block);
}

/* A write that misses one load by its type may still reach a load with another tag. */
static bool reads_alike(const Function *function, const Value *value, ValueId load)
{
    const Value *model = value_at(function, load);
    return value->op == OP_LOAD && id_equal(value->access.tbaa, model->access.tbaa) &&
           accesses_coincide(function, value, model);
}

/* The first load like `load` in the blocks that lead to the store. */
static ValueId first_load(const Values *values, LoopId loop, ValueId load, ValueId store)
{
    const Function *function = values->function;
    ValueId first = NO_VALUE, at = store;
    for (unsigned step = 0; step < MOST_INSTRUCTIONS; step++, at.index--) {
        const Value *value = value_at(function, at);
        if (reads_alike(function, value, load) && runs_once_a_round(values, loop, at))
            first = at;
        if (at.index > block_at(function, value->block)->first)
            continue;
        if (id_equal(value->block, loop_at(&values->flow->loops, loop)->header))
            break;
        at.index = block_at(function, dom_parent(&values->flow->dom, value->block))->end;
    }
    return first;
}

static ValueId load_behind(const Values *values, ValueId id)
{
    for (unsigned step = 0; step < MOST_STEPS && id_exists(id); step++) {
        const Value *value = value_at(values->function, id);
        if (value->op == OP_LOAD)
            return id;
        bool passes_on = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_GEP ||
                         op_info[value->op].form == FORM_CAST;
        id = passes_on ? operand(values->function, value, 0) : NO_VALUE;
    }
    return NO_VALUE;
}

Cell cell_behind(Values *values, Aliases *aliases, LoopId loop, ValueId tested)
{
    const LoopForest *loops = &values->flow->loops;
    ValueId load = load_behind(values, tested);
    if (!id_exists(load) || !loop_contains(loops, loop, value_at(values->function, load)->block) ||
        loop_at(loops, loop)->has_irreducible)
        return NO_CELL;
    TraceMark mark = trace_open(values->trace);
    ValueId store = aliases_only_store(aliases, load, loop);
    trace_discard(values->trace, mark);
    if (!id_exists(store) || !runs_once_a_round(values, loop, store))
        return NO_CELL;
    ValueId first = first_load(values, loop, load, store);
    if (!id_exists(first))
        return NO_CELL;
    return (Cell){loop, first, store, aliases_value_on_entry(aliases, load, loop),
                  operand(values->function, value_at(values->function, store), 0)};
}

/* The store runs just once in a round, so a load that it does not dominate runs ahead of it. */
ValueId cell_value_of(const Cell *cell, const Values *values, ValueId id)
{
    const Function *function = values->function;
    const Value *value = value_at(function, id);
    if (!id_exists(cell->load) || !reads_alike(function, value, cell->load) ||
        !loop_contains(&values->flow->loops, cell->loop, value->block))
        return NO_VALUE;
    if (flow_precedes(function, values->flow, cell->store, id))
        return cell->next;
    return flow_precedes(function, values->flow, cell->load, id) ? cell->load : NO_VALUE;
}
