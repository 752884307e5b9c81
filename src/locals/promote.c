/* Writes out the copy: numbers what is kept and what is new, and then maps the operands. */
#include "locals/promote.h"

#include "locals/ssa.h"

typedef struct {
    const Function *original;
    const Slots *slots;
    Ssa ssa;
    ValueId *copies; /* by value of the original, and then by fresh value */
    ValueId *olds;   /* the reverse */
    uint32_t value_count, operand_count, source_count;
} Copier;

/* Marks what goes with NO_VALUE, and all else with zero. */
static void mark_dropped(Copier *copier)
{
    const Slots *slots = copier->slots;
    for (uint32_t v = 0; v < copier->original->instruction_end; v++) {
        uint32_t slot = slots->places[v].slot;
        copier->copies[v].index = slot == NO_INDEX || slots->slots.items[slot].stays ? 0 : NO_INDEX;
    }
    for (uint32_t e = 0; e < slots->events.count; e++) {
        Event event = slots->events.items[e];
        Opcode op = value_at(copier->original, event.instruction)->op;
        bool stays = op == OP_CALL
                         ? slots->slots.items[event.target].stays
                         : slots->parts.items[event.target].stays ||
                               (op == OP_STORE && slots->parts.items[event.target].is_copied);
        if (!stays)
            copier->copies[event.instruction.index] = NO_VALUE;
    }
}

static void number(Copier *copier, uint32_t old, uint32_t operand_count)
{
    copier->copies[old].index = copier->value_count;
    copier->olds[copier->value_count++].index = old;
    copier->operand_count += operand_count;
}

static Block number_block(Copier *copier, BlockId id)
{
    const Function *original = copier->original;
    Block block = *block_at(original, id);
    uint32_t first = copier->value_count;
    uint32_t edges = cfg_predecessors(&copier->slots->flow->cfg, id).count;
    const Fresh *fresh = copier->ssa.fresh.items;
    for (uint32_t phi = copier->ssa.first_phi[id.index]; phi != NO_INDEX; phi = fresh[phi].next) {
        if (fresh[phi].is_live)
            number(copier, original->value_count + phi, edges);
    }
    copier->source_count += block.successor_count + (copier->value_count > first ? edges : 0);
    for (uint32_t v = block.first; v < block.end; v++) {
        if (!id_exists(copier->copies[v]))
            continue;
        number(copier, v, original->values[v].operand_count);
        if (original->values[v].op == OP_PHI)
            copier->source_count += original->values[v].operand_count;
    }
    block.first = first;
    block.end = copier->value_count;
    return block;
}

static void number_constants(Copier *copier)
{
    const Function *original = copier->original;
    for (uint32_t v = original->instruction_end; v < original->value_count; v++)
        number(copier, v, original->values[v].operand_count);
    for (uint32_t f = 0; f < copier->ssa.fresh.count; f++) {
        if (copier->ssa.fresh.items[f].is_live && copier->ssa.fresh.items[f].op != OP_PHI)
            number(copier, original->value_count + f, 0);
    }
    for (uint32_t e = 0; e < copier->slots->events.count; e++) {
        uint32_t load = copier->slots->events.items[e].instruction.index;
        if (id_exists(copier->ssa.read[load]))
            copier->copies[load] = copier->copies[copier->ssa.read[load].index];
    }
}

typedef struct {
    Value *values;
    Origin *origins;
    Block *blocks;
    ValueId *sources;
    ValueId *operands;
    BlockId *block_refs;
    uint32_t operand_count, ref_count;
} Output;

static uint32_t add_refs(Output *output, const BlockId *blocks, uint32_t count)
{
    uint32_t first = output->ref_count;
    for (uint32_t i = 0; i < count; i++)
        output->block_refs[output->ref_count++] = blocks[i];
    return first;
}

static void add_operands(const Copier *copier, Output *output, Value *value, const ValueId *olds)
{
    value->first_operand = output->operand_count;
    for (uint32_t i = 0; i < value->operand_count; i++)
        output->operands[output->operand_count++] = copier->copies[olds[i].index];
}

static void write_kept(const Copier *copier, Output *output, uint32_t at, ValueId old)
{
    const Function *original = copier->original;
    Value *value = &output->values[at];
    *value = original->values[old.index];
    output->sources[at] = old;
    add_operands(copier, output, value, original->operands + value->first_operand);
    if (value->op == OP_PHI) {
        value->first_source =
            add_refs(output, original->block_refs + value->first_source, value->operand_count);
    } else if (op_is_terminator(value->op)) {
        BlockList successors = block_successors(original, value->block);
        output->blocks[value->block.index].first_successor =
            add_refs(output, successors.items, successors.count);
    }
}

/* The new phis of a block stand together, and share one list of sources. */
static void write_fresh(const Copier *copier, Output *output, uint32_t at, const Fresh *fresh)
{
    const Part *part = &copier->slots->parts.items[fresh->part];
    Value *value = &output->values[at];
    *value = (Value){.op = (uint8_t)fresh->op, .type = part->type, .block = fresh->block};
    output->sources[at] = copier->slots->slots.items[part->slot].alloca;
    if (fresh->op != OP_PHI) {
        value->integer = fresh->integer;
        return;
    }
    BlockList sources = cfg_predecessors(&copier->slots->flow->cfg, fresh->block);
    value->operand_count = sources.count;
    add_operands(copier, output, value, fresh->operands);
    value->first_source = at == output->blocks[fresh->block.index].first
                              ? add_refs(output, sources.items, sources.count)
                              : value[-1].first_source;
}

static Body write_body(const Copier *copier, Function *copy, Block *blocks, Arena *out)
{
    const Function *original = copier->original;
    Output output = {.values = NEW_RAW(out, Value, copier->value_count),
                     .origins = NEW_RAW(out, Origin, copy->instruction_end),
                     .blocks = blocks,
                     .sources = NEW_RAW(out, ValueId, copier->value_count),
                     .operands = NEW_RAW(out, ValueId, copier->operand_count),
                     .block_refs = NEW_RAW(out, BlockId, copier->source_count)};
    for (uint32_t at = 0; at < copier->value_count; at++) {
        ValueId old = copier->olds[at];
        if (old.index < original->value_count)
            write_kept(copier, &output, at, old);
        else
            write_fresh(copier, &output, at,
                        &copier->ssa.fresh.items[old.index - original->value_count]);
        if (at < copy->instruction_end)
            output.origins[at] = original->origins[output.sources[at].index];
    }
    copy->value_count = copier->value_count;
    if (copier->ssa.integers.count)
        copy->integers = NEW_COPY(out, Int, copier->ssa.integers.items, copier->ssa.integers.count);
    copy->values = output.values;
    copy->origins = output.origins;
    copy->blocks = blocks;
    copy->operands = output.operands;
    copy->operand_count = output.operand_count;
    copy->block_refs = output.block_refs;
    return (Body){copy, original, output.sources,
                  NEW_COPY(out, ValueId, copier->copies, original->value_count)};
}

Body body_promote(const Function *original, const Flow *flow, Arena *out, Arena scratch)
{
    Slots slots;
    if (!slots_find(&slots, original, flow, &scratch))
        return body_unchanged(original);
    Copier copier = {original, &slots, .ssa = ssa_build(&slots)};
    size_t most = (size_t)original->value_count + copier.ssa.fresh.count;
    copier.copies = NEW_RAW(&scratch, ValueId, most);
    copier.olds = NEW_RAW(&scratch, ValueId, most);
    mark_dropped(&copier);

    Function *copy = NEW_COPY(out, Function, original, 1);
    Block *blocks = NEW_RAW(out, Block, original->block_count);
    for (uint32_t argument = 0; argument < original->argument_count; argument++)
        number(&copier, argument, 0);
    for (uint32_t b = 0; b < original->block_count; b++)
        blocks[b] = number_block(&copier, (BlockId){b});
    copy->instruction_end = copier.value_count;
    number_constants(&copier);
    return write_body(&copier, copy, blocks, out);
}
