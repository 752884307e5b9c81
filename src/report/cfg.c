#include "report/cfg.h"

#include "cfg/cycles.h"
#include "cfg/frontier.h"
#include "cfg/postdom.h"
#include "ir/name.h"
#include "report/json_ir.h"

typedef struct {
    const Function *function;
    const Flow *flow;
    PostDom returning, all;
    Graph frontiers, controllers; /* without nodes if they are too large */
    CycleForest cycles;           /* only built if some cycle is irreducible */
    bool lists_cycles;
} Facts;

static Facts gather(const Function *function, const Flow *flow, Arena *arena)
{
    uint32_t most = (uint32_t)MIN_OF(16 * (uint64_t)function->block_count + (1 << 18), INT32_MAX);
    Facts facts = {function, flow, .cycles.first = NO_INDEX, .lists_cycles = true};
    facts.returning = postdom_build(function, PATHS_THAT_RETURN, arena);
    bool all_return = facts.returning.search.count == function->block_count + 1;
    for (uint32_t i = 0; i < facts.returning.roots.count; i++)
        all_return &= block_at(function, facts.returning.roots.items[i])->successor_count == 0;
    facts.all = all_return ? facts.returning : postdom_build(function, PATHS_ALL, arena);
    facts.frontiers = frontiers_build(&flow->dom, &flow->cfg.predecessors, most, arena);
    facts.controllers = control_dependence_build(&facts.all, most, arena);
    if (flow->loops.has_irreducible)
        facts.lists_cycles = cycles_build(&facts.cycles, function, most, arena);
    return facts;
}

/* The exit's stand-in is numbered after the blocks. */
static void put_block(Buffer *out, const Facts *facts, BlockId block)
{
    if (!id_exists(block))
        put(out, "none");
    else if (block.index == facts->function->block_count)
        put(out, "exit");
    else
        put_block_name(out, facts->function, block);
}

static BlockId header_of(const Facts *facts, LoopId loop)
{
    return id_exists(loop) ? loop_at(&facts->flow->loops, loop)->header : NO_BLOCK;
}

static BlockList entries_of(const Cycle *cycle)
{
    return (BlockList){cycle->entries.items, cycle->entries.count};
}

/* The first irreducible cycle from this one on, in preorder. */
static uint32_t irreducible_from(const Facts *facts, uint32_t cycle)
{
    while (cycle != NO_INDEX && facts->cycles.cycles[cycle].entries.count == 1)
        cycle = cycle_after(&facts->cycles, cycle);
    return cycle;
}

static uint32_t irreducible_after(const Facts *facts, uint32_t cycle)
{
    return irreducible_from(facts, cycle_after(&facts->cycles, cycle));
}

static void text_list(Buffer *out, const Facts *facts, const char *label, BlockList blocks)
{
    for (uint32_t i = 0, listed = 0; i < blocks.count; i++) {
        if (!cfg_is_reachable(&facts->flow->cfg, blocks.items[i]))
            continue;
        put(out, listed++ ? " " : label);
        put_block(out, facts, blocks.items[i]);
    }
}

static void text_field(Buffer *out, const Facts *facts, const char *label, BlockId block)
{
    put(out, label);
    put_block(out, facts, block);
}

static void text_block(Buffer *out, const Facts *facts, BlockId block)
{
    text_field(out, facts, "  ", block);
    if (!cfg_is_reachable(&facts->flow->cfg, block)) {
        put(out, ": unreachable\n");
        return;
    }
    text_field(out, facts, ": idom ", dom_parent(&facts->flow->dom, block));
    text_field(out, facts, ", ipdom ", postdom_parent(&facts->returning, block));
    text_field(out, facts, ", ipdom-all ", postdom_parent(&facts->all, block));
    if (id_exists(loop_of(&facts->flow->loops, block)))
        text_field(out, facts, ", loop ", header_of(facts, loop_of(&facts->flow->loops, block)));
    if (facts->frontiers.node_count)
        text_list(out, facts, ", frontier ", graph_targets(&facts->frontiers, block));
    if (facts->controllers.node_count)
        text_list(out, facts, ", controlled by ", graph_targets(&facts->controllers, block));
    put_char(out, '\n');
}

static void text_loop(Buffer *out, const Facts *facts, const Loop *loop)
{
    text_field(out, facts, "  loop ", loop->header);
    put_format(out, ": depth %u, %u block%s", loop->depth, loop->blocks.count,
               loop->blocks.count == 1 ? "" : "s");
    if (id_exists(loop->parent))
        text_field(out, facts, ", within ", header_of(facts, loop->parent));
    text_list(out, facts, ", latches ", loop->latches);
    for (uint32_t i = 0; i < loop->exit_count; i++) {
        text_field(out, facts, i ? " " : ", exits ", loop->exits[i].from);
        text_field(out, facts, "->", loop->exits[i].to);
    }
    put(out, loop->has_unlisted_exit ? ", and exits from far within\n" : "\n");
}

void report_cfg_text(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    Facts facts = gather(function, flow, &scratch);
    put_function_name(out, function);
    put_char(out, '\n');
    for (uint32_t b = 0; b < function->block_count; b++)
        text_block(out, &facts, (BlockId){b});
    for (uint32_t l = 0; l < flow->loops.count; l++)
        text_loop(out, &facts, &flow->loops.loops[l]);
    for (uint32_t c = irreducible_from(&facts, facts.cycles.first); c != NO_INDEX;
         c = irreducible_after(&facts, c)) {
        put_format(out, "  irreducible cycle: %u blocks", facts.cycles.cycles[c].block_count);
        text_list(out, &facts, ", entries ", entries_of(&facts.cycles.cycles[c]));
        put_char(out, '\n');
    }
    if (!facts.frontiers.node_count)
        put(out, "  frontiers: too large to list\n");
    if (!facts.controllers.node_count)
        put(out, "  control dependence: too large to list\n");
    if (!facts.lists_cycles)
        put(out, "  irreducible cycles: too large to list\n");
}

static void json_block(Json *json, const Facts *facts, const char *key, BlockId block)
{
    if (!id_exists(block)) {
        json_null(json, key);
        return;
    }
    put_block(json_open_string(json, key), facts, block);
    json_close_string(json);
}

static void json_list(Json *json, const Facts *facts, const char *key, BlockList blocks)
{
    json_open_array(json, key);
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (cfg_is_reachable(&facts->flow->cfg, blocks.items[i]))
            json_block(json, facts, NULL, blocks.items[i]);
    }
    json_close_array(json);
}

static void json_related(Json *json, const Facts *facts, const char *key, const Graph *relation,
                         BlockId block)
{
    if (relation->node_count)
        json_list(json, facts, key, graph_targets(relation, block));
    else
        json_null(json, key);
}

static void json_blocks(Json *json, const Facts *facts)
{
    json_open_array(json, "blocks");
    for (BlockId block = {0}; block.index < facts->function->block_count; block.index++) {
        if (!cfg_is_reachable(&facts->flow->cfg, block))
            continue;
        json_open_object(json, NULL);
        json_block(json, facts, "name", block);
        json_block(json, facts, "idom", dom_parent(&facts->flow->dom, block));
        json_block(json, facts, "ipdom", postdom_parent(&facts->returning, block));
        json_block(json, facts, "ipdom_all", postdom_parent(&facts->all, block));
        json_block(json, facts, "loop", header_of(facts, loop_of(&facts->flow->loops, block)));
        json_related(json, facts, "frontier", &facts->frontiers, block);
        json_related(json, facts, "controlled_by", &facts->controllers, block);
        json_close_object(json);
    }
    json_close_array(json);
}

static void json_cycles(Json *json, const Facts *facts)
{
    if (!facts->lists_cycles) {
        json_null(json, "irreducible_cycles");
        return;
    }
    json_open_array(json, "irreducible_cycles");
    for (uint32_t c = irreducible_from(facts, facts->cycles.first); c != NO_INDEX;
         c = irreducible_after(facts, c)) {
        json_open_object(json, NULL);
        json_list(json, facts, "entries", entries_of(&facts->cycles.cycles[c]));
        json_number(json, "block_count", facts->cycles.cycles[c].block_count);
        json_close_object(json);
    }
    json_close_array(json);
}

void report_cfg_json(Json *json, const Function *function, const Flow *flow, Arena scratch)
{
    Facts facts = gather(function, flow, &scratch);
    json_open_object(json, NULL);
    json_function_name(json, "name", function);
    json_blocks(json, &facts);
    json_open_array(json, "loops");
    for (uint32_t l = 0; l < flow->loops.count; l++) {
        const Loop *loop = &flow->loops.loops[l];
        json_open_object(json, NULL);
        json_block(json, &facts, "header", loop->header);
        json_block(json, &facts, "parent", header_of(&facts, loop->parent));
        json_number(json, "depth", loop->depth);
        json_list(json, &facts, "latches", loop->latches);
        json_close_object(json);
    }
    json_close_array(json);
    json_cycles(json, &facts);
    json_close_object(json);
}

/* Empties `text` into a DOT string. Graphviz reads HTML's entities even there. */
static void put_dot_string(Buffer *out, Buffer *text)
{
    static const char *const escapes[UINT8_MAX + 1] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['&'] = "&amp;"};
    put_char(out, '"');
    for (size_t i = 0; i < text->length; i++) {
        const char *escape = escapes[(uint8_t)text->bytes[i]];
        put_str(out, escape ? str_of(escape) : (Str){text->bytes + i, 1});
    }
    put_char(out, '"');
    text->length = 0;
}

static void dot_block(Buffer *out, const Facts *facts, BlockId block, Buffer *label)
{
    const Flow *flow = facts->flow;
    put_block(label, facts, block);
    text_field(label, facts, "\nidom ", dom_parent(&flow->dom, block));
    text_field(label, facts, "\nipdom ", postdom_parent(&facts->returning, block));
    text_field(label, facts, "\nipdom-all ", postdom_parent(&facts->all, block));
    put_format(out, "  b%u [label=", block.index);
    put_dot_string(out, label);
    put(out, "];\n");
}

/* Each loop is a cluster round its blocks. */
static void dot_loop(Buffer *out, const Facts *facts, LoopId outermost, Buffer *label)
{
    const LoopForest *loops = &facts->flow->loops;
    BlockList blocks = loop_at(loops, outermost)->blocks;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < blocks.count; i++) {
        bool opens = id_exists(loop_headed_by(loops, blocks.items[i]));
        for (; depth + opens > loop_depth(loops, loop_of(loops, blocks.items[i])); depth--)
            put(out, "  }\n");
        if (opens)
            put_format(out, "  subgraph cluster_%u { label=\"loop, depth %u\"; color=blue;\n",
                       blocks.items[i].index, ++depth);
        dot_block(out, facts, blocks.items[i], label);
    }
    while (depth--)
        put(out, "  }\n");
}

/* Backedges are blue, and the other edges that close a cycle red. */
static void dot_edges(Buffer *out, const Facts *facts, BlockId from)
{
    BlockList successors = block_successors(facts->function, from);
    for (uint32_t i = 0; i < successors.count; i++) {
        BlockId to = successors.items[i];
        put_format(out, "  b%u -> b%u", from.index, to.index);
        if (cfg_edge_retreats(&facts->flow->cfg, from, to))
            put(out, dom_dominates(&facts->flow->dom, to, from) ? " [color=blue]" : " [color=red]");
        put(out, ";\n");
    }
}

void report_cfg_dot(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    Facts facts = {function, flow,
                   .returning = postdom_build(function, PATHS_THAT_RETURN, &scratch)};
    facts.all = postdom_build(function, PATHS_ALL, &scratch);
    Buffer label = {.arena = &scratch};
    put_function_name(&label, function);
    put(out, "digraph ");
    put_dot_string(out, &label);
    put(out, " {\n  label=\"\\G\"; labelloc=t;\n  node [shape=box];\n");
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++) {
        if (!id_exists(loop_of(&flow->loops, flow->cfg.order[i])))
            dot_block(out, &facts, flow->cfg.order[i], &label);
    }
    for (LoopId loop = {0}; loop.index < flow->loops.count;
         loop.index = loop_at(&flow->loops, loop)->end)
        dot_loop(out, &facts, loop, &label);
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++)
        dot_edges(out, &facts, flow->cfg.order[i]);
    put(out, "}\n");
}
