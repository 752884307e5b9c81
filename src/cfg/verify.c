#include "cfg/verify.h"

#include "ir/name.h"

typedef struct {
    uint32_t edges;   /* from this block to the one in hand */
    uint32_t entries; /* of the phi in hand that name this block */
    ValueId value;    /* the last of those */
} Source;

typedef struct {
    const Function *function;
    const Flow *flow;
    Graph predecessors; /* unreachable ones too */
    Source *sources;    /* by BlockId; zero between blocks */
    Arena arena;
} Verifier;

/* In `format`, `$` stands for the value, `^` for the block and `@` for the function. */
__attribute__((cold)) _Noreturn static void reject(Verifier *verifier, const Value *instruction,
                                                   ValueId value, BlockId block, const char *format)
{
    const Function *function = verifier->function;
    Buffer message = {.arena = &verifier->arena};
    for (const char *c = format; *c; c++) {
        if (*c == '$')
            put_value_name(&message, function, value);
        else if (*c == '^')
            put_block_name(&message, function, block);
        else if (*c == '@')
            put_function_name(&message, function);
        else
            put_char(&message, *c);
    }
    uint32_t offset = function->origins[value_id(function, instruction).index].offset;
    fail(verifier->arena.trap, ERROR_INPUT,
         function->offset + (function->module->is_bitcode ? offset / 8 : offset), "%.*s",
         STR_ARGS(buffer_text(&message)));
}

/* Equal constants of these kinds need not share an id. */
static bool may_be_equal(const Function *function, ValueId a, ValueId b)
{
    return id_equal(a, b) ||
           (value_is_constant(function, a) && value_at(function, a)->op >= OP_ASM &&
            value_is_constant(function, b) && value_at(function, b)->op >= OP_ASM);
}

static void check_phi_edges(Verifier *verifier, const Value *phi, BlockList edges)
{
    const Function *function = verifier->function;
    ValueId id = value_id(function, phi);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId block = phi_source(function, phi, i);
        Source *source = &verifier->sources[block.index];
        if (source->entries == source->edges)
            reject(verifier, phi, id, block,
                   source->edges
                       ? "phi `$` of `@` names `^` more often than that block branches here; "
                         "remove an entry"
                       : "phi `$` of `@` names `^`, which does not branch here; remove that entry");
        if (source->entries++ && !may_be_equal(function, source->value, operand(function, phi, i)))
            reject(verifier, phi, id, block,
                   "phi `$` of `@` has two different values for `^`; make them agree");
        source->value = operand(function, phi, i);
    }
    for (uint32_t i = 0; phi->operand_count != edges.count; i++) {
        const Source *source = &verifier->sources[edges.items[i].index];
        if (source->entries != source->edges)
            reject(verifier, phi, id, edges.items[i],
                   "phi `$` of `@` needs a value for each edge from `^`; add an entry");
    }
    for (uint32_t i = 0; i < edges.count; i++)
        verifier->sources[edges.items[i].index].entries = 0;
}

/* Does the result of an instruction of another block exist in `block`? */
static bool reaches(const Verifier *verifier, const Value *definition, BlockId block)
{
    if (definition->op != OP_INVOKE)
        return dom_dominates(&verifier->flow->dom, definition->block, block);
    BlockId normal = block_successor(verifier->function, definition->block, 0);
    return flow_edge_dominates(verifier->flow, definition->block, normal, block);
}

/* A phi uses each value on its edge. */
static void check_phi_uses(Verifier *verifier, const Value *phi)
{
    const Function *function = verifier->function;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId source = phi_source(function, phi, i);
        const Value *value = operand_value(function, phi, i);
        if (!id_exists(value->block) || !cfg_is_reachable(&verifier->flow->cfg, source))
            continue;
        bool exists = value->op == OP_INVOKE && id_equal(value->block, source)
                          ? id_equal(block_successor(function, source, 0), phi->block)
                          : reaches(verifier, value, source);
        if (!exists)
            reject(verifier, phi, value_id(function, value), source,
                   "`$` of `@` is not defined on every path to this phi through `^`; move its "
                   "definition up");
    }
}

/* Returns the first instruction that is no phi. */
static const Value *check_phis(Verifier *verifier, BlockId block)
{
    const Function *function = verifier->function;
    const Value *value = &function->values[block_at(function, block)->first];
    if (value->op != OP_PHI)
        return value;
    if (!verifier->sources)
        verifier->sources = NEW(&verifier->arena, Source, function->block_count);
    BlockList edges = graph_targets(&verifier->predecessors, block);
    for (uint32_t i = 0; i < edges.count; i++)
        verifier->sources[edges.items[i].index].edges++;
    for (; value->op == OP_PHI; value++) {
        check_phi_edges(verifier, value, edges);
        check_phi_uses(verifier, value);
    }
    for (uint32_t i = 0; i < edges.count; i++)
        verifier->sources[edges.items[i].index].edges = 0;
    return value;
}

static void check_uses(Verifier *verifier, const Value *user)
{
    const Function *function = verifier->function;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const Value *value = operand_value(function, user, i);
        if (id_equal(value->block, user->block)
                ? value >= user
                : id_exists(value->block) && !reaches(verifier, value, user->block))
            reject(verifier, user, value_id(function, value), user->block,
                   "`$` of `@` is not defined on every path to its use in `^`; move its "
                   "definition up, or join the values with a phi");
    }
}

/* A quick test for `check_uses` on the instructions from `first` to `last` of one block, without a
 * branch for each. Operands are stored in the order of their users, so a value of the block comes
 * before a use if its own operands do. */
static bool uses_are_plain(const Verifier *verifier, const Value *first, const Value *last)
{
    const Function *function = verifier->function;
    const DomTree *dom = &verifier->flow->dom;
    BlockId block = first->block;
    bool is_plain = true;
    for (uint32_t i = first->first_operand; i < last->first_operand + last->operand_count; i++) {
        const Value *value = &function->values[function->operands[i].index];
        BlockId home = {value->block.index * id_exists(value->block)}; /* or else the entry */
        bool is_later =
            id_equal(value->block, block) & (value->first_operand + value->operand_count > i);
        is_plain &= dom_dominates(dom, home, block) & !is_later & (value->op != OP_INVOKE);
    }
    return is_plain;
}

static void check_block(Verifier *verifier, BlockId id)
{
    const Function *function = verifier->function;
    const Value *first = check_phis(verifier, id);
    const Value *last = value_at(function, block_terminator(function, id));
    bool needs_care =
        cfg_is_reachable(&verifier->flow->cfg, id) && !uses_are_plain(verifier, first, last);
    for (const Value *user = first; user <= last; user++) {
        if (user->op == OP_PHI)
            reject(verifier, user, value_id(function, user), id,
                   "phi `$` of `@` must stand at the top of `^`; move it there");
        if (needs_care)
            check_uses(verifier, user);
    }
}

void flow_verify(const Function *function, const Flow *flow, Arena scratch)
{
    Verifier verifier = {function, flow, flow->cfg.predecessors, .arena = scratch};
    if (flow->cfg.reachable_count < function->block_count) {
        Graph successors = graph_of_function(function, &verifier.arena);
        verifier.predecessors = graph_reverse(&successors, (BlockList){0}, &verifier.arena);
    }
    BlockList into_entry = graph_targets(&verifier.predecessors, ENTRY_BLOCK);
    if (into_entry.count)
        reject(&verifier, value_at(function, block_terminator(function, into_entry.items[0])),
               NO_VALUE, ENTRY_BLOCK,
               "nothing may branch to the entry block `^` of `@`; put a new block before it");
    for (uint32_t b = 0; b < function->block_count; b++)
        check_block(&verifier, (BlockId){b});
}
